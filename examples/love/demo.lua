-- Plays one fight by sending LÖVE the events of a keyboard and a mouse. It exits with 0 after a victory.
-- The first orders are the menu's first, and the rest are "Auto". BOSSWRIGHT_DEMO names a PNG file for a screenshot.
local io = require("io")
local love = require("love")
local os = require("os")

local demo = {}

local ORDERS_BY_HAND = 4
local MAX_FRAMES = 20000
local frames, orders = 0, 0

--- The usual handler shows the error and waits for a key.
---@param message any
function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message)), "\n")
  os.exit(1)
end

---@param ... string
local function press(...)
  for _, key in ipairs({ ... }) do love.event.push("keypressed", key) end
end

---@param image table
local function keep(image)
  local file = assert(io.open(os.getenv("BOSSWRIGHT_DEMO"), "wb"))
  file:write(image:encode("png"):getString())
  file:close()
end

---@param game table
function demo.update(game)
  frames = frames + 1
  assert(game.message == "", game.message)
  assert(frames < MAX_FRAMES, "the fight does not end")
  if game.playback.queue[1] then
    press("space")
  elseif game.outcome then
    print(("%s after %d orders, in round %d"):format(game.outcome, orders, game.playback.round))
    love.event.quit(game.outcome == "victory" and 0 or 1)
  elseif game.menu.title ~= "Orders" then
    love.event.push("mousepressed", 40, 425, 1)
  else
    orders = orders + 1
    if orders == ORDERS_BY_HAND then love.graphics.captureScreenshot(keep) end
    if orders > ORDERS_BY_HAND then press("up", "return") else press("down", "up", "return") end
  end
end

return demo
