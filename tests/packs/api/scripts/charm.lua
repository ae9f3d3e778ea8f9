status "charm" {
  rounds = 2,
  on_turn = function(self, battle) return { arts = "U", target = battle:actor("gala") } end,
  on_damage = function(self) self:remove_status("charm") end,
}
