-- The field as a few lines of text, and what a host's own map shows on it.

local enemies = require "bosswright/d20/enemies"
local space = require "bosswright/d20/space"
local threat = require "bosswright/threat"

local map = {}

local COLUMNS = 56
local MAX_ROWS = 12
-- The fewest pixels to a column. A row covers twice as many, as a terminal's cells are tall.
local FINEST_SCALE = 12
-- There is no X, since `x` marks the fallen.
local LETTERS = { party = "ABCDEFGHIJKLMNOPQRSTUVWYZ", monsters = "abcdefghijklmnopqrstuvwyz" }
-- The pixels that a host's map leaves around the actors: a monster's usual `aggro_radius`, and a little more.
local MARGIN = 300

-- Something to draw on the map.
---@alias D20Piece { at: Point, symbol: string }

-- The part of the field that the map shows. `left` and `top` are the place of its first cell.
---@alias D20View { left: number, top: number, row_count: integer, scale: integer }

-- What an actor is doing, for the legend.
---@param actor Actor
---@param battle Battle
---@return string
local function activity(actor, battle)
  local state = actor.state
  local is_hero = actor.side == "party"
  if not actor.alive and is_hero then
    return "unconscious"
  elseif not actor.alive then
    return "dead"
  elseif state.goal then
    return string.format("walks to %.0f,%.0f", state.goal.at.x, state.goal.at.y)
  elseif is_hero then
    return string.format("ready at %.1fs", math.max(state.ready_at or 0, battle.time) / 1000)
  end
  local target = enemies.target(actor)
  if target then
    return state.mode .. " " .. target.id .. ", threat " .. threat.score(actor, target)
  end
  return state.mode
end

---@param battle Battle
---@param place Point
---@return string
local function ground_symbol(battle, place)
  for _, patch in ipairs(battle.state.patches or {}) do
    if space.within(place, patch, patch.radius) then
      return "~"
    end
  end
  return "."
end

---@param battle Battle
---@return D20Piece[] pieces The found traps and the actors, in the order to draw them.
---@return string[] legend A line for each actor.
local function pieces_and_legend(battle)
  local pieces = {}
  for _, trap in ipairs(battle.state.traps or {}) do
    if trap.found then
      pieces[#pieces + 1] = { at = trap, symbol = "^" }
    end
  end
  local legend = {}
  local last_letter = { party = 0, monsters = 0 }
  for _, actor in ipairs(battle:actors()) do
    local has_fled = not actor.alive and actor.hp ~= 0
    if not has_fled then
      local letters = LETTERS[actor.side]
      local letter = last_letter[actor.side] % #letters + 1
      last_letter[actor.side] = letter
      local symbol = "x"
      if actor.alive then
        symbol = string.sub(letters, letter, letter)
        table.insert(pieces, { at = actor, symbol = symbol })
      else
        -- The fallen are drawn first, so that they hide nobody.
        table.insert(pieces, 1, { at = actor, symbol = symbol })
      end
      local doing = activity(actor, battle)
      legend[#legend + 1] = string.format("%s %s at %.0f,%.0f: %s", symbol, actor.id, actor.x, actor.y, doing)
    end
  end
  return pieces, legend
end

-- The closest view that shows every piece, with a margin of one cell.
---@param pieces D20Piece[]
---@return D20View
local function view_of(pieces)
  local left = math.huge
  local right = -math.huge
  local top = math.huge
  local bottom = -math.huge
  for _, piece in ipairs(pieces) do
    left = math.min(left, piece.at.x)
    right = math.max(right, piece.at.x)
    top = math.min(top, piece.at.y)
    bottom = math.max(bottom, piece.at.y)
  end
  local scale_for_width = (right - left) / (COLUMNS - 3)
  local scale_for_height = (bottom - top) / (MAX_ROWS - 3) / 2
  local scale = math.ceil(math.max(FINEST_SCALE, scale_for_width, scale_for_height))
  local view_top = top - 2 * scale
  return {
    left = (left + right - (COLUMNS - 1) * scale) / 2,
    top = view_top,
    row_count = math.round((bottom - view_top) / scale / 2) + 2,
    scale = scale,
  }
end

-- A heading, the map's rows, and the legend.
---@param battle Battle
---@return string[]
function map.describe(battle)
  local pieces, legend = pieces_and_legend(battle)
  if #pieces == 0 then
    return {}
  end
  local view = view_of(pieces)
  local cells = {}
  for row = 1, view.row_count do
    cells[row] = {}
    for column = 1, COLUMNS do
      local place = { x = view.left + (column - 1) * view.scale, y = view.top + (row - 1) * view.scale * 2 }
      cells[row][column] = ground_symbol(battle, place)
    end
  end
  for _, piece in ipairs(pieces) do
    local row = math.round((piece.at.y - view.top) / view.scale / 2) + 1
    local column = math.round((piece.at.x - view.left) / view.scale) + 1
    cells[row][column] = piece.symbol
  end

  local lines = { string.format("%.1fs, %d px to a column", battle.time / 1000, view.scale) }
  for _, row in ipairs(cells) do
    lines[#lines + 1] = table.concat(row)
  end
  for _, line in ipairs(legend) do
    lines[#lines + 1] = line
  end
  return lines
end

-- The chests, the found traps and the patches of ice and cloud.
---@param battle Battle
---@return MapDetails
function map.describe_map(battle)
  local state = battle.state
  local marks = {}
  for _, patch in ipairs(state.patches or {}) do
    marks[#marks + 1] = { name = patch.of, x = patch.x, y = patch.y, radius = patch.radius }
  end
  for _, trap in ipairs(state.traps or {}) do
    if trap.found then
      marks[#marks + 1] = { name = "trap", x = trap.x, y = trap.y }
    end
  end
  for _, chest in ipairs(state.chests or {}) do
    marks[#marks + 1] = { name = chest.looted and "empty chest" or "chest", x = chest.x, y = chest.y }
  end
  return { margin = MARGIN, marks = marks }
end

return map
