-- The source's monster records, and three fights that use them. A speed is the record's feet a round, in pixels a
-- second, and a save is the ability's modifier. The fights' line-ups, places and loot are stand-ins.

require "bosswright/d20"

local UNDEAD_IMMUNITIES = { "poison", "poisoned" }

creature "hound" {
  ruleset = "d20", name = "Corrupted Hound", hp = 11, ac = 12, attack_bonus = 4, damage_min = 3, damage_max = 8,
  element = "piercing", speed = 60, dex = 15, wis = 12, dex_save = 2, con_save = 1, wis_save = 1, aggro_radius = 190,
  state = { type = "beast", plain_chase = true },
}

creature "guard" {
  ruleset = "d20", name = "Corrupted Guard", hp = 16, ac = 14, attack_bonus = 4, damage_min = 3, damage_max = 8,
  element = "piercing", speed = 45, dex = 12, wis = 10, dex_save = 1, con_save = 2, wis_save = 0,
  state = { type = "humanoid" },
}

creature "skeleton" {
  ruleset = "d20", name = "Skeleton", hp = 13, ac = 13, attack_bonus = 4, damage_min = 3, damage_max = 8,
  element = "piercing", speed = 45, dex = 14, wis = 8, dex_save = 2, con_save = 2, wis_save = -1,
  state = { type = "undead", vulnerable_to = { "bludgeoning" }, immune_to = UNDEAD_IMMUNITIES },
}

creature "zombie" {
  ruleset = "d20", name = "Zombie", hp = 22, ac = 8, attack_bonus = 3, damage_min = 2, damage_max = 7,
  element = "bludgeoning", speed = 30, dex = 6, wis = 6, dex_save = -2, con_save = 3, wis_save = -2,
  state = { type = "undead", immune_to = UNDEAD_IMMUNITIES },
}

creature "golem" {
  ruleset = "d20", name = "Ancient Stone Golem", hp = 500, ac = 14, attack_bonus = 4, damage_min = 3, damage_max = 8,
  element = "bludgeoning", speed = 105, dex = 9, wis = 11, dex_save = -1, con_save = 4, wis_save = 0,
  state = {
    type = "construct", resists = { "bludgeoning", "piercing", "slashing" },
    immune_to = { "poison", "psychic", "poisoned", "paralyzed", "frightened" },
  },
}

fight "hounds" {
  ruleset = "d20", name = "Hounds in the Square",
  party = {
    {
      creature = "vance", attack_bonus = 8, damage_min = 24, damage_max = 30,
      state = { ranged_weapon = { bonus = 6, damage_min = 24, damage_max = 30, range = 400 } }, -- a stand-in range
    },
    "thrumbar",
  },
  monsters = {
    {
      creature = "hound", x = 1200, y = 400,
      state = { waypoints = { { x = 1200, y = 700 }, { x = 1200, y = 400 } } },
    },
    { creature = "hound", x = 1500, y = 540 },
  },
  state = { follow = true },
}

fight "forest" {
  ruleset = "d20", name = "The Whispering Forest",
  party = { { creature = "vance", attack_bonus = 7, damage_min = 20, damage_max = 30 }, "elora" },
  monsters = { { creature = "hound", x = 1400, y = 300 }, { creature = "hound", x = 1500, y = 700 } },
  state = { follow = true, chests = { { x = 700, y = 800, gold = 25, potions = 1 } } },
}

fight "catacombs" {
  ruleset = "d20", name = "The Catacombs",
  party = { "ignis", { creature = "vance", attack_bonus = 8, damage_min = 22, damage_max = 30 } },
  monsters = {
    { creature = "skeleton", x = 800, y = 480 },
    { creature = "skeleton", x = 800, y = 600 },
    { creature = "skeleton", x = 900, y = 540, range = 720 },
    { creature = "guard", x = 1100, y = 300, state = { friends = { "golem" }, carries = { gold = 12, potions = 1 } } },
    { creature = "zombie", x = 1100, y = 780 },
    { creature = "golem", x = 2200, y = 540, hp = 120 },
  },
  state = { traps = { { x = 650, y = 540 } } },
}
