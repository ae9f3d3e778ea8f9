-- After the Guard Scorpion (Final Fantasy VII). Trick: while its tail is up it answers every hit with a laser on the
-- whole party, so hold fire and mend.
local POWER = param("tail_laser", 320)

move "Tail Laser" {
  reach = "all_enemies",
  users = "monsters",
  run = function(self, battle, target)
    self:strike(target, { kind = "spell", power = POWER })
  end,
}

monster "guard_scorpion" {
  intended_level = 20,
  immune = require "lib/immunities",
  phases = { { moves = { { attack = 0, hits = 2, weight = 2 }, { attack = 0, hits = 3, cooldown = 1 } } } },
  enrage = { when = { round = 15 }, attack = { mul = 3 } },
  on_round = function(self, battle)
    if battle.round < (self.state.turns_at or 3) then
      return
    end
    local raised = not self.labels.tail
    self:label("tail", raised and "up" or nil)
    self.state.turns_at = battle.round + (raised and 1 or 2) + battle:roll(2)
    battle:say { text = raised and "It raises its tail." or "The tail comes down." }
  end,
  on_damage = function(self, battle, hit)
    if self.alive and self.labels.tail and hit.source then
      self:react { move = "Tail Laser" }
    end
  end,
}
