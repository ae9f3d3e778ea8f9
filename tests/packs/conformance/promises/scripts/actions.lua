local game = require "lib/game"

status "meek" { before_action = function() return { wait = true } end }
status "gagged" { before_action = function() return false end }
status "contrary" {
  before_action = function(self, battle, action)
    action.target = battle:actor("squire")
    return action
  end,
}
status "noted" {
  on_action = function(self, battle, action)
    self.state.seen = { kind = action.kind, actor = action.actor, targets = action.targets, reaction = action.reaction }
  end,
}

status "riposte" {
  on_damage = function(self, battle, hit)
    self:react(game.monster_attack(function() return hit.source end))
    print("queued")
  end,
  on_action = function(self, battle, action) print(action.kind, action.reaction) end,
}

monster "duelist" {
  on_turn = function() return game.monster_attack() end,
  on_action = function(self, battle)
    if self.state.doubled_in ~= battle.round then
      self.state.doubled_in = battle.round
      self:add_turn()
    end
  end,
}

move "Leech" { run = function(self, battle, target) self:heal(target:damage(25, { source = self })) end }
move "Sweep" {
  reach = "all_enemies", mp = 200, users = "monsters",
  run = function(self, battle, target) print(target.id) end,
}
move "Raise" {
  reach = "one_ally", fallen = true, menu = "trained",
  run = function(self, battle, target) target:revive() end,
}
move "Shout" { reach = "self", menu = true, users = "party", mp = 1, run = function() end }
move "Poke" { reach = "one_enemy", run = function(self, battle, target) print(target.id) end }
move "Toss" { reach = "one_enemy", either_side = true, run = function(self, battle, target) print(target.id) end }
status "trained" {}

monster "caster" { on_turn = function() return { move = "Sweep" } end }
