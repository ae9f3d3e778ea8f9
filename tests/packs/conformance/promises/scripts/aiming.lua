local game = require "lib/game"

monster "ward" {
  on_turn = function() return { wait = true } end,
  before_targeted = function(self, battle) return battle:actor("squire") end,
}

monster "biter" {
  phases = { { moves = { { move = "Bite", target = function(self, battle) return battle:actor("noa") end } } } },
}

-- Each phase has one more target rule that outranks the others.
monster "marksman" {
  target = "lowest_hp",
  phases = {
    { moves = { game.monster_attack() } },
    { name = "own_rule", when = false, target = "highest_attack", moves = { game.monster_attack() } },
    { name = "move_rule", when = false, target = "highest_attack", moves = { game.monster_attack("lowest_hp") } },
  },
}

status "elusive" { before_targeted = function() return false end }
status "shy" { before_affected = function() return false end }
status "mirror" { before_affected = function(self, battle, action) return action.actor end }
status "loud" { taunts = true }
