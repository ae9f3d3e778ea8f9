-- The heroes. Distances are in pixels, 9 to a foot, and a stat that is left out takes the ruleset's default.

require "bosswright/d20"

creature "fighter" {
  ruleset = "d20", name = "Fighter", hp = 30, ac = 16, attack_bonus = 6, damage_min = 6, damage_max = 12,
  x = 50, y = 0,
  state = { potions = 1 },
}

creature "cleric" {
  ruleset = "d20", name = "Cleric", hp = 24, ac = 15, attack_bonus = 5, damage_min = 4, damage_max = 10,
  element = "bludgeoning", wis = 16, x = 100, y = 50,
  state = { spells = { "healing-word" }, slots = { 2 } },
}
