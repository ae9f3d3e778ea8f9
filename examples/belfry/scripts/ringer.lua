local function itself(self) return self end

move "mend" {
  run = function(self) self:heal(self.max_hp / 2) end,
}

monster "ringer" {
  phases = {
    { moves = { { attack = 0 } } },
    {
      name = "cracked",
      when = { hp_below_pct = 50 },
      moves = {
        { attack = 0, hits = 2, target = "lowest_hp" },
        { move = "mend", target = itself, weight = 9 },
      },
    },
  },
}
