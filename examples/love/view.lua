-- Draws the field, the log and the menu.
local graphics = require("love").graphics

local view = {}

local WHITE, GREY, GOLD = { 0.93, 0.93, 0.96 }, { 0.6, 0.62, 0.7 }, { 1, 0.82, 0.35 }
local GREEN, BLUE, RED = { 0.3, 0.7, 0.4 }, { 0.3, 0.5, 0.9 }, { 0.95, 0.4, 0.35 }
local PANEL, TROUGH = { 0.14, 0.15, 0.22 }, { 0.05, 0.05, 0.08 }
local WIDTH, CARD_HEIGHT, ROW, ROWS = 960, 135, 20, 8
local MENU_X, MENU_Y, MENU_WIDTH = 20, 420, 380

---@param colour number[]
---@param words string
---@param x number
---@param y number
---@param width number
local function text(colour, words, x, y, width)
  graphics.setColor(colour)
  graphics.printf(words, math.floor(x), math.floor(y), width)
end

---@param colour number[]
---@param mode "fill"|"line"
---@param ... number x, y, width and height
local function box(colour, mode, ...)
  graphics.setColor(colour)
  graphics.rectangle(mode, ...)
end

---@param pairs_of_values table[] each a name and a value
---@param format string
---@return string[]
local function worded(pairs_of_values, format)
  local words = {}
  for place, pair in ipairs(pairs_of_values) do words[place] = format:format(pair[1], pair[2]) end
  return words
end

---@param playback example.Playback
---@param id string
---@param x number
---@param y number
---@param width number
local function card(playback, id, x, y, width)
  local actor = playback.actors[id]
  box(PANEL, "fill", x, y, width, CARD_HEIGHT)
  local title = playback:name(id) .. (actor.level > 0 and "   Lv " .. actor.level or "")
  text(actor.alive and WHITE or GREY, title, x + 8, y + 6, width - 16)
  for row, bar in ipairs({ { "HP", actor.hp, actor.max_hp, GREEN }, { "MP", actor.mp, actor.max_mp, BLUE } }) do
    if bar[3] > 0 then
      box(TROUGH, "fill", x + 8, y + 8 + row * ROW, width - 16, 17)
      box(bar[4], "fill", x + 8, y + 8 + row * ROW, (width - 16) * math.min(1, bar[2] / bar[3]), 17)
      text(WHITE, ("%s %d / %d"):format(bar[1], bar[2], bar[3]), x + 12, y + 8 + row * ROW, width)
    end
  end
  local notes = worded(actor.pools, "%s %d")
  notes[#notes + 1] = actor.element or nil
  notes[#notes + 1] = actor.charging and "charging " .. actor.charging or nil
  notes[#notes + 1] = not actor.targetable and "out of reach" or nil
  for _, status in ipairs(actor.statuses) do
    notes[#notes + 1] = status.name .. (status.left and (" (%d)"):format(status.left) or "")
  end
  for _, label in ipairs(actor.labels) do notes[#notes + 1] = label[2] end
  text(GOLD, table.concat(notes, ", "), x + 8, y + 72, width - 16)
  for _, popup in ipairs(playback.popups) do
    local colour = popup.heals and GREEN or RED
    if popup.actor == id then text(colour, popup.text, x + width - 50, y + 6 - popup.age * 25, 80) end
  end
end

---@param playback example.Playback
---@param side string
---@param y number
---@param marked string? the id of the actor to outline
local function line_up(playback, side, y, marked)
  local ids = {}
  for _, id in ipairs(playback.shared.seats) do ids[#ids + 1] = playback.actors[id].side == side and id or nil end
  local step = math.min(250, (WIDTH - 30) / math.max(1, #ids))
  for place, id in ipairs(ids) do
    local x = (WIDTH - step * #ids) / 2 + step * (place - 1) + 5
    card(playback, id, x, y, step - 10)
    if id == marked then box(GOLD, "line", x, y, step - 10, CARD_HEIGHT) end
  end
end

---@param menu example.Menu
---@return integer
local function rows_above(menu)
  return math.floor((menu.cursor - 1) / ROWS) * ROWS
end

--- The place in the menu of the item at a point of the window.
---@param menu example.Menu
---@param x number
---@param y number
---@return integer?
function view.item_at(menu, x, y)
  local row = math.floor((y - MENU_Y) / ROW) + 1
  local is_inside = x >= MENU_X and x < MENU_X + MENU_WIDTH and row >= 1 and row <= ROWS
  return is_inside and menu.items[rows_above(menu) + row] and rows_above(menu) + row or nil
end

---@param game table
function view.draw(game)
  local playback, menu = game.playback, game.menu
  local is_playing = playback.queue[1] ~= nil
  local marked = is_playing and playback.acting or menu.items[menu.cursor].actor or game.awaiting
  graphics.clear(0.08, 0.08, 0.13)
  if playback.round > 0 then
    text(WHITE, ("%s, round %d"):format(game.title, is_playing and playback.round or game.round), 20, 10, 500)
    local bag = table.concat(worded(playback.shared.bag, "%s x%d"), ", ")
    text(GREY, ("%d gold    %s"):format(playback.shared.gold, bag), 20, 348, WIDTH - 40)
  end
  text(GREY, "Arrows or mouse to choose, Enter to confirm, Esc to go back", 500, 10, 450)
  line_up(playback, "monsters", 45, marked)
  line_up(playback, "party", 202, marked)

  box(PANEL, "fill", MENU_X, MENU_Y - 30, MENU_WIDTH, 200)
  box(PANEL, "fill", 410, MENU_Y - 30, 530, 200)
  for row = 1, ROWS do
    text(WHITE, playback.log[math.max(0, #playback.log - ROWS) + row] or "", 420, MENU_Y - 44 + row * ROW, 2000)
  end
  text(RED, game.message, 420, MENU_Y + 136, 510)
  if is_playing then return end
  local whose = game.awaiting and playback:name(game.awaiting) .. ". " or ""
  text(GOLD, ("%s%s  [%d of %d]"):format(whose, menu.title, menu.cursor, #menu.items), MENU_X + 10, MENU_Y - 24, 2000)
  for row = 1, math.min(ROWS, #menu.items - rows_above(menu)) do
    local place, y = rows_above(menu) + row, MENU_Y + (row - 1) * ROW
    if place == menu.cursor then box(BLUE, "fill", MENU_X + 4, y, MENU_WIDTH - 8, ROW) end
    text(WHITE, menu.items[place].text, MENU_X + 10, y + 1, 2000)
  end
end

return view
