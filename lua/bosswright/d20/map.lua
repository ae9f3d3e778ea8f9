-- The field as a few lines of text.

local enemies = require "bosswright/d20/enemies"
local space = require "bosswright/d20/space"
local threat = require "bosswright/threat"

local map = {}

local COLUMNS, MAX_ROWS = 56, 12
-- Pixels to a column at the closest. A row covers twice as many, as a terminal's cells are tall.
local FINEST = 12
local MARKS = { party = "ABCDEFGHIJKLMNOPQRSTUVWYZ", monsters = "abcdefghijklmnopqrstuvwyz" }

---@param actor Actor
---@param battle Battle
---@return string
local function doing(actor, battle)
  local state, target = actor.state, enemies.target(actor)
  if not actor.alive then
    return actor.side == "party" and "unconscious" or "dead"
  elseif state.goal then
    return string.format("walks to %.0f,%.0f", state.goal.at.x, state.goal.at.y)
  elseif actor.side == "party" then
    return string.format("ready at %.1fs", math.max(state.ready_at or 0, battle.time) / 1000)
  end
  return state.mode .. (target and " " .. target.id .. ", threat " .. threat.score(actor, target) or "")
end

---@param battle Battle
---@param place Point
---@return string
local function ground(battle, place)
  for _, patch in ipairs(battle.state.patches or {}) do
    if space.within(place, patch, patch.radius) then
      return "~"
    end
  end
  return "."
end

---@param battle Battle
---@return string[]
function map.describe(battle)
  local pieces, legend, seen = {}, {}, { party = 0, monsters = 0 }
  local left, top, right, bottom = math.huge, math.huge, -math.huge, -math.huge
  for _, trap in ipairs(battle.state.traps or {}) do
    pieces[#pieces + 1] = trap.found and { at = trap, mark = "^" } or nil
  end
  for _, actor in ipairs(battle:actors()) do
    if actor.alive or actor.hp == 0 then
      local count = seen[actor.side] % #MARKS.party + 1
      local mark = actor.alive and string.sub(MARKS[actor.side], count, count) or "x"
      seen[actor.side] = count
      -- The fallen are drawn first, so that they hide nobody.
      table.insert(pieces, actor.alive and #pieces + 1 or 1, { at = actor, mark = mark })
      legend[#legend + 1] = string.format("%s %s at %.0f,%.0f: %s", mark, actor.id, actor.x, actor.y,
        doing(actor, battle))
    end
  end
  if #pieces == 0 then
    return {}
  end
  for _, piece in ipairs(pieces) do
    left, right = math.min(left, piece.at.x), math.max(right, piece.at.x)
    top, bottom = math.min(top, piece.at.y), math.max(bottom, piece.at.y)
  end
  local scale = math.ceil(math.max(FINEST, (right - left) / (COLUMNS - 3), (bottom - top) / (MAX_ROWS - 3) / 2))
  left, top = (left + right - (COLUMNS - 1) * scale) / 2, top - 2 * scale
  local rows = {}
  for row = 1, math.round((bottom - top) / scale / 2) + 2 do
    rows[row] = {}
    for column = 1, COLUMNS do
      rows[row][column] = ground(battle, { x = left + (column - 1) * scale, y = top + (row - 1) * scale * 2 })
    end
  end
  for _, piece in ipairs(pieces) do
    rows[math.round((piece.at.y - top) / scale / 2) + 1][math.round((piece.at.x - left) / scale) + 1] = piece.mark
  end
  local lines = { string.format("%.1fs, %d px to a column", battle.time / 1000, scale) }
  for _, row in ipairs(rows) do
    lines[#lines + 1] = table.concat(row)
  end
  return table.move(legend, 1, #legend, #lines + 1, lines)
end

return map
