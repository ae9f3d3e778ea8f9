monster "ward" {
  on_turn = function() return { wait = true } end,
  before_targeted = function(self, battle) return battle:actors({ key = "squire", alive = true })[1] end,
}

status "elusive" { before_targeted = function() return false end }
