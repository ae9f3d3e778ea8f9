-- A d20 game in which all stand on one spot, always hit, and have one turn a round.

require "bosswright/d20"
local roster = require "lib/roster"

local ONE_ROUND = 6000

for key, name in pairs { vahn = "Vahn", noa = "Noa", gala = "Gala" } do
  creature(key) {
    ruleset = "d20", name = name, hp = 5000, mp = 500, cadence = ONE_ROUND,
    state = { always_hits = true, potions = 5, spells = { "magic-missile", "burning-hands", "cure-wounds" } },
  }
end

for _, key in ipairs(roster) do
  creature(key) { ruleset = "d20", hp = 50000, mp = 500, cadence = ONE_ROUND, state = { always_hits = true } }
end
creature "mite" { ruleset = "d20", name = "Mite", hp = 1, cadence = ONE_ROUND }

local PARTY = { "vahn", "noa", "gala" }

-- A fight that is not declared takes its party from the first that is.
fight "practice" { ruleset = "d20", party = PARTY, monsters = { "post" } }
fight "swarm" { ruleset = "d20", party = PARTY, monsters = { "mite" }, waves = { { "mite", "mite" } } }
