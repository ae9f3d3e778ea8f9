-- After Hein (Final Fantasy III). Trick: his barrier shifts every round. Use the element that it shows a crack to;
-- the others heal him. Cheat: all that he does costs MP and he has no fallback, so Rasp leaves him helpless.
local ELEMENTS = { "fire", "ice", "thunder" }

monster "prism_magus" {
  intended_level = 20,
  on_round = function(self, battle)
    local weak = ELEMENTS[battle:roll(#ELEMENTS) + 1]
    local rates = { physical = 0.25, light = 0.25, fire = -1, ice = -1, thunder = -1 }
    rates[weak] = 2
    self:set { state = { rates = rates } }
    self:label("crack", weak)
  end,
  on_turn = function(self, battle)
    if self.mp < 30 then
      return { wait = true }
    elseif battle.round >= 16 then
      return { skill = "prism_storm" }
    end
    return { skill = battle:roll(2) == 0 and "prism_ray" or "prism_lance" }
  end,
}

fight "prism_magus" { ruleset = "fresh", monsters = { "prism_magus" } }
