-- What the tests of several files use.

local game = require "lib/game"

local function wait()
  return { wait = true }
end

policy "idle" { on_turn = wait }
policy "autoplay" { on_turn = function() return nil end }

monster "post" { on_turn = wait }
monster "squire" { on_turn = wait }
monster "brute" { on_turn = function() return game.monster_attack("noa") end }
-- The monster `wild` has no script, so the game's AI plays it.

move "Bite" { run = function(self, battle, target) print(target.id) end }
status "frozen" { cannot_act = true }
status "flat" { before_damage = function() return 7 end }
