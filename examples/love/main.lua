-- A battle screen for any pack:  love examples/love [PACK [FIGHT [LEVEL]]]
-- BOSSWRIGHT_LIBRARY is the path of the C library, unless the system can find it.
local love = require("love")
local os = require("os")

-- With BOSSWRIGHT_DEMO set, a stand-in for the player presses the keys.
local demo = os.getenv("BOSSWRIGHT_DEMO") and require("demo")

local game = require("menus")
local session = require("session")
local view = require("view")

local MOVES = { up = -1, down = 1, left = -8, right = 8 }

---@param arguments string[]
function love.load(arguments)
  love.graphics.setNewFont(14)
  love.keyboard.setKeyRepeat(true)
  local function next_seed() return demo and 1 or love.math.random(1000000) end
  game.begin(arguments[1] or "ember", arguments[2], tonumber(arguments[3]), next_seed)
end

---@param seconds number
function love.update(seconds)
  game.playback:update(seconds)
  if demo then demo.update(game) end
end

function love.draw()
  view.draw(game)
end

---@param key string
function love.keypressed(key)
  local menu = game.menu
  if game.playback.queue[1] then
    game.playback:skip()
  elseif MOVES[key] then
    menu.cursor = (menu.cursor - 1 + MOVES[key]) % #menu.items + 1
  elseif key == "return" or key == "space" then
    menu.items[menu.cursor].choose()
  elseif key == "escape" then
    game.menu = menu.back or menu
  end
end

---@param x number
---@param y number
function love.mousepressed(x, y)
  local place = view.item_at(game.menu, x, y)
  if game.playback.queue[1] then
    game.playback:skip()
  elseif place then
    game.menu.items[place].choose()
  end
end

function love.quit()
  session.close()
end
