-- These load before the statuses of statuses.lua.
monster "early" { on_turn = function() return { attack = 0 } end }
monster "post" { on_turn = function() return { wait = true } end }
