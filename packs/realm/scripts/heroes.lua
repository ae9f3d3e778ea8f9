-- The party. Figures are from crpg-realm (https://github.com/nddipiazza/robos), but for those marked as stand-ins.

require "bosswright/d20"

creature "vance" {
  ruleset = "d20", name = "Vance", hp = 12, ac = 16, attack_bonus = 10, damage_min = 30, damage_max = 32,
  dex = 14, wis = 12, dex_save = 2, con_save = 2, wis_save = 1, x = 480, y = 540,
  state = {
    type = "humanoid", class = "fighter", spells = { "tremor-stomp", "crushing-cleave", "rallying-stomp" },
    martial_uses = 3,
    potions = 1, -- stand-in
  },
}

creature "elora" {
  ruleset = "d20", name = "Elora", level = 2, hp = 16, ac = 14, damage_min = 12, damage_max = 16,
  element = "piercing", x = 380, y = 440,
  range = 720, dex = 16, -- stand-ins
  state = { type = "humanoid", class = "rogue", always_hits = true },
}

creature "thrumbar" {
  ruleset = "d20", name = "Thrumbar", level = 2, hp = 20, ac = 16, damage_min = 16, damage_max = 24, x = 380, y = 640,
  element = "bludgeoning", wis = 16, -- stand-ins
  state = {
    type = "humanoid", class = "cleric", always_hits = true, spells = { "cure-wounds" },
    slots = { 3 }, -- stand-in
  },
}

-- Knows every spell, so that each can be tried. All but his HP and slots are stand-ins.
creature "ignis" {
  ruleset = "d20", name = "Ignis", level = 5, hp = 35, ac = 12, attack_bonus = 3, damage_min = 1, damage_max = 6,
  element = "bludgeoning", dex = 14, wis = 14, x = 400, y = 540,
  state = {
    type = "humanoid", class = "wizard", slots = { 4, 3, 2 },
    spells = {
      "magic-missile", "healing-word", "cure-wounds", "shield", "sleep", "mage-armor", "burning-hands", "thunderwave",
      "bless", "sanctuary", "hold-person", "invisibility", "see-invisibility", "spiritual-weapon", "find-traps",
      "knock", "fireball", "lightning-bolt", "blizzard", "stinking-cloud", "haste", "counterspell", "dispel-magic",
    },
  },
}
