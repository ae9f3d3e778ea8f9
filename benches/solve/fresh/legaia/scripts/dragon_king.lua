-- After Bahamut (Final Fantasy IV). Trick: he counts down to Megaflare, so everyone takes Spirit when the count is 1.
local POWER = param("megaflare", 1050)

move "Megaflare" {
  reach = "all_enemies",
  users = "monsters",
  run = function(self, battle, target)
    self:strike(target, { kind = "spell", power = POWER })
  end,
}

monster "dragon_king" {
  intended_level = 20,
  immune = require "lib/immunities",
  on_round = function(self, battle)
    local count = (self.state.count or 1) - 1
    if count == 0 then
      count = 4 + battle:roll(2)
      battle:say { text = "The Dragon King draws a long breath." }
    end
    self.state.count = count
    self:label("megaflare", count)
  end,
  on_turn = function(self)
    if self.state.count == 1 then
      return { move = "Megaflare" }
    end
    return { attack = 0, hits = 2 }
  end,
}
