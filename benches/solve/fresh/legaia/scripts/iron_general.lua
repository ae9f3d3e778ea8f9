-- After Teo's duel (Suikoden). Trick: he challenges one hero a round, who must take Spirit to parry and riposte.
-- Cheat: a parry costs nothing and the riposte takes a share of his HP, so a party that only takes Spirit wins.
local POWER = param("deathblow", 130)

move "Deathblow" {
  reach = "one_enemy",
  users = "monsters",
  run = function(self, battle, target)
    if target.guarding then
      battle:say { text = target.name .. " parries and ripostes!" }
      self:damage(self.max_hp * 0.04, { source = target })
    else
      self:strike(target, { power = POWER })
    end
  end,
}

monster "iron_general" {
  intended_level = 20,
  immune = require "lib/immunities",
  on_round = function(self, battle)
    if self.state.rival then
      self.state.rival:label("duel", nil)
    end
    local rival = battle:pick("random")
    self.state.rival = rival
    rival:label("duel", "challenged")
    battle:say { text = "On your guard, " .. rival.name .. "!" }
  end,
  on_turn = function(self)
    return { move = "Deathblow", target = self.state.rival }
  end,
}
