-- After the Lavos Core (Chrono Trigger). Trick: the avatar is a puppet that never falls. Break the pod to drop the
-- core's shield, and hit the core until the pod grows back.
local POWER = param("starfall", 170)

move "Starfall" {
  reach = "all_enemies",
  users = "monsters",
  run = function(self, battle, target)
    self:strike(target, { kind = "spell", power = POWER })
  end,
}

status "shielded" {
  before_damage = function(self, battle, hit)
    return hit.amount / 10
  end,
}

status "regrowing" {
  rounds = 4,
  on_expire = function(self, battle)
    battle:actor("star_pod"):revive()
    self:add_status("shielded")
    battle:say { text = "The pod grows back over the core." }
  end,
}

monster "star_core" {
  intended_level = 20,
  immune = require "lib/immunities",
  on_arrive = function(self)
    self:add_status("shielded")
  end,
  on_turn = function(self, battle)
    if battle.round % 3 == 0 or battle.round > 18 then
      return { move = "Starfall" }
    end
    return { wait = true }
  end,
  on_down = function(self, battle)
    battle:finish("victory")
  end,
}

monster "star_avatar" {
  immune = require "lib/immunities",
  phases = { { moves = { { attack = 0, hits = 2 } } } },
  on_lethal = function()
    return true
  end,
  on_damage = function(self, battle)
    if self.hp == 1 then
      battle:say { text = "The core knits its puppet together." }
      self:heal(self.max_hp)
    end
  end,
}

monster "star_pod" {
  immune = require "lib/immunities",
  phases = { { moves = { { attack = 0 } } } },
  on_down = function(self, battle)
    local core = battle:actor("star_core")
    if core.alive then
      core:remove_status("shielded")
      core:add_status("regrowing")
      battle:say { text = "The core's shield goes out!" }
    end
  end,
}
