-- The benchmark boss as straight-line code.

monster "boss" {
  phases = {
    {},
    { when = { hp_below_pct = 66 }, line = "calls", attack = { mul = 1.2 }, summon = { "minion", "minion" } },
    { when = { hp_below_pct = 33 }, line = "rages", speed = { mul = 1.25 } },
  },
  timeline = function(self, battle)
    local cooling = 0
    while self.phase == 1 do
      if cooling > 0 or battle:roll(4) < 3 then
        cooling = cooling - 1
        self:act { attack = 0 }
      else
        cooling = 2
        self:act { spell = 0x5A }
      end
    end
    while self.phase == 2 do
      self:act(battle:roll(3) < 2 and { attack = 1, hits = 2, target = "lowest_hp" } or { spell = 0x5A })
    end
    while true do
      self:act(battle:roll(4) < 3 and { attack = 2, hits = 2 } or { spell = 0x4A })
    end
  end,
}
