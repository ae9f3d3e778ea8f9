move "Bite" { run = function(self, battle, target) print(target.id) end }
move "Sweep" { reach = "all_enemies", mp = 200, users = "monsters", run = function(_, _, target) print(target.id) end }
move "Raise" { reach = "one_ally", fallen = true, menu = "trained", run = function(_, _, target) target:revive() end }
move "Old Raise" { run = function(self, battle, target) target:revive() end }
move "Shout" { reach = "self", menu = true, users = "party", mp = 1, run = function(self) self:add_status("rage") end }

monster "late" { on_turn = function() return { attack = 0, charge = true } end }
monster "biter" {
  phases = { { moves = { { move = "Bite", target = function(_, battle) return battle:actor("noa") end } } } },
}
monster "guarded" {
  on_turn = function() return { wait = true } end,
  before_targeted = function(self, battle) return battle:actor("post") end,
}
monster "gambler" {
  phases = { { moves = { { move = "Bite", weight = function() return 0.9 end }, { wait = true, weight = 0.1 } } } },
}
monster "bomber" {
  on_lethal = function(self) if self.state.early then self:react { move = "Bite" } end end,
  on_damage = function(self) self.state.countered = self:react { wait = true } end,
  on_down = function(self) if not self.state.early then self:react { spell = "Earthquake", ignore_mp = true } end end,
}
monster "leech" { on_dealt = function(self, battle, hit) print(hit.amount, hit.lost) end }
monster "caster" { on_turn = function() return { move = "Sweep" } end }
