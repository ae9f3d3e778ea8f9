-- After Nizbel (Chrono Trigger). Trick: his hide turns every blow until a thunder spell shocks it soft for three
-- rounds. He lets the current out as it hardens again.
local POWER = param("discharge", 220)

move "Discharge" {
  reach = "all_enemies",
  users = "monsters",
  run = function(self, battle, target)
    self:strike(target, { kind = "spell", power = POWER })
  end,
}

status "shocked" {
  rounds = 3,
  on_apply = function(self, battle)
    self:label("hide", "soft")
    battle:say { text = "The shock slackens his muscles!" }
  end,
  on_expire = function(self)
    self:label("hide", "hard")
    self.state.discharge = true
  end,
}

monster "thunder_brute" {
  intended_level = 20,
  immune = require "lib/immunities",
  phases = { { moves = { { attack = 0, hits = 2, weight = 2 }, { attack = 0, hits = 3, cooldown = 2 } } } },
  enrage = { when = { round = 18 }, attack = { mul = 3 } },
  on_arrive = function(self, battle)
    self:label("hide", "hard")
    battle:say { text = "Only lightning ever made me flinch!" }
  end,
  on_turn = function(self)
    if self.state.discharge then
      self.state.discharge = false
      return { move = "Discharge" }
    end
  end,
  before_damage = function(self, battle, hit)
    if not self:has_status("shocked") then
      return hit.amount / 8
    end
  end,
  on_damage = function(self, battle, hit)
    if self.alive and hit.kind == "spell" and hit.element == "thunder" and not self:has_status("shocked") then
      self:add_status("shocked")
    end
  end,
}
