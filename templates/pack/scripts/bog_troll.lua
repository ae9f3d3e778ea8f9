-- The Bog Troll heals as each round opens, until it is hurt enough to lose its temper.

local REGROWTH = param("regrowth", 100)

monster "bog_troll" {
  phases = {
    { name = "calm", moves = { { attack = 0 } } },
    {
      name = "furious",
      when = { hp_below_pct = 50 },
      line = { text = "The troll bellows!" },
      moves = {
        { attack = 0, hits = 2, weight = 3 },
        { attack = 1, hits = 4, charge = true, cooldown = 2 },
      },
    },
  },

  on_round = function(self, battle)
    if self.phase_name == "calm" and self.hp < self.max_hp then
      self:heal(REGROWTH)
    end
  end,
}
