-- The game. Its figures are in the `data` folder.

local jrpg = require "bosswright/jrpg"

jrpg.game "quest" {
  turns = "round", -- or "gauge"
  elements = { "physical", "fire", "ice", "thunder" },
  tp_gain = 10,
  exp_for = function(level) return 30 * (level - 1) ^ 1.9 + 20 * (level - 1) end,

  party = { "knight", "brawler", "mage", "cleric" },
  bag = { potion = 3, feather = 1 },

  heroes = require "data/heroes",
  monsters = require "data/monsters",
  skills = require "data/skills",
  items = require "data/items",
  gear = require "data/gear",
  statuses = require "data/statuses",
}

fight "lair" { ruleset = "quest", name = "The Lair", monsters = { "dragon" } }

scene "foothills" {
  ruleset = "quest",
  level = 3,
  steps = { 20, 40 },
  encounters = { { fight = "slime,slime", weight = 3 }, { fight = "whelp,slime" } },
}
