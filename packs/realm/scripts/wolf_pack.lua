-- The tactical battle: three enemies who share their grudges.

require "bosswright/d20"

creature "wolf" {
  ruleset = "d20", name = "Alpha Wolf", hp = 90, ac = 13, attack_bonus = 4, damage_min = 4, damage_max = 10,
  element = "piercing", speed = 140, x = 1280, y = 540,
}

creature "archer" {
  ruleset = "d20", name = "Skeleton Archer", hp = 18, ac = 12, attack_bonus = 4, damage_min = 3, damage_max = 8,
  element = "piercing", speed = 120, range = 280, x = 1460, y = 420,
}

creature "stalker" {
  ruleset = "d20", name = "Shadow Stalker", hp = 22, ac = 14, attack_bonus = 5, damage_min = 5, damage_max = 12,
  speed = 150, x = 1380, y = 680,
}

fight "wolf_pack" {
  ruleset = "d20", name = "The Wolf Pack",
  party = { "vance", "elora", "thrumbar" },
  monsters = { "wolf", "archer", "stalker" },
}
