-- A JRPG in which no blow varies, misses or is critical. All have the same `agi`, so each has one turn a round.

local jrpg = require "bosswright/jrpg"
local roster = require "lib/roster"

local function hero(name)
  return { name = name, hp = 5000, mp = 500, atk = 20, skills = { "flurry", "flame", "quake", "mend" } }
end

local monsters = { mite = { name = "Mite", hp = 1, exp = 30, gold = 20 } }
for _, key in ipairs(roster) do
  monsters[key] = { hp = 50000, mp = 500, atk = 10 }
end

jrpg.game "quest" {
  turns = require "lib/turns",
  elements = { "physical", "fire", "thunder" },
  variance = 0,
  defaults = { hit = 100, eva = 0, crit = 0, agi = 10, mat = 10 },
  party = { "vahn", "noa", "gala" },
  bag = { potion = 5, feather = 5 },
  seats = 4,
  heroes = { vahn = hero("Vahn"), noa = hero("Noa"), gala = hero("Gala") },
  monsters = monsters,
  skills = {
    flurry = { hits = 2, damage = 30 },
    flame = { name = "Flame", magic = true, mp = 5, element = "fire", damage = 200 },
    quake = { magic = true, mp = 9, reach = "all_enemies", damage = 40 },
    mend = { magic = true, mp = 3, heal = 60 },
  },
  items = { potion = { heal = 100 }, feather = { revive = 50 } },
  statuses = { poison = { damage_pct = 1 } },
}

fight "swarm" { ruleset = "quest", monsters = { "mite" }, waves = { { "mite", "mite" } } }
