-- The post never acts, and the brute always swings at Noa.
local function idle()
  return { wait = true }
end

monster "post" { on_turn = idle }
monster "squire" { on_turn = idle }
monster("brute", { on_turn = function() return { attack = 0, target = "noa" } end })
