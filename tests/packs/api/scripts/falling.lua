-- It charges at once, and its second phase summons.
monster "caller" {
  phases = {
    { moves = { { attack = 0, charge = true } } },
    { when = { hp_below_pct = 50 }, summon = { "squire" }, on_enter = function(self) self:damage(self.hp) end },
  },
  on_down = function() print("down") end,
}

status "spiteful" { on_damage = function(self, battle, hit) hit.source:damage(hit.source.hp) end }
