monster "ghost" {
  on_arrive = function(self) self:set { targetable = false, hp = 1 } end,
  on_turn = function() return { wait = true } end,
}
