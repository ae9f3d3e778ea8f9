-- The `string`, `table` and `utf8` libraries, charged by size: one call can do a lot of work in a single step.
-- Each function that changes a table passes the journal's barrier first.

local host = require "host"
local journal = require "runtime/journal"

local write = journal.write

-- Work below this many steps is not worth a call into Rust.
local FREE_STEPS = 32

-- The length of a text or a list, and 0 for anything else.
---@param value any
---@return integer
local function size(value)
  local kind = type(value)
  if kind == "string" or kind == "table" then
    return rawlen(value)
  end
  return 0
end

-- The steps for one pass over a text.
---@param text any
---@return number
local function scan(text)
  return size(text) / 16
end

-- The steps for a search by pattern. The matcher counts its own backtracking, but not the scans between its counts.
---@param text any
---@param pattern any
---@return number
local function search(text, pattern)
  local scans = 1 + size(pattern) / 16
  -- `%b` may scan the rest of the text from every position.
  if type(pattern) == "string" and string.find(pattern, "%b", 1, true) then
    scans = scans + size(text)
  end
  return scan(text) * scans
end

-- The steps for one pass over a list.
---@param list any
---@return number
local function sweep(list)
  return size(list) / 2
end

-- How far apart two positions are.
---@param first any
---@param last any
---@return number
local function span(first, last)
  return math.abs((tonumber(last) or 0) - (tonumber(first) or 0))
end

-- A sort takes no steps of its own, and compares each item about 16 times.
---@param list any
---@return number
local function sorting(list)
  local count = size(list)
  local steps = count * 8
  if count > FREE_STEPS and type(list) == "table" and type(rawget(list, 1)) == "string" then
    steps = steps + host.long_text_bytes(list) / 64
  end
  return steps
end

-- By library and function: the steps that a call costs, from the call's arguments.
---@type table<string, table<string, fun(...: any): number>>
local COSTS = {
  string = {
    byte = function(_, first, last) return span(first, last) / 4 end,
    find = search,
    gmatch = search,
    gsub = search,
    lower = scan,
    match = search,
    pack = scan,
    packsize = scan,
    reverse = scan,
    split = search,
    sub = function(text) return size(text) / 1024 end,
    unpack = scan,
    upper = scan,
  },
  utf8 = { codepoint = scan, len = scan, offset = scan },
  table = {
    clear = sweep,
    concat = function(list) return size(list) * 4 end,
    find = sweep,
    maxn = sweep,
    move = function(_, first, last) return span(first, last) end,
    sort = sorting,
    unpack = function(list, first, last) return last and span(first, last) / 2 or sweep(list) end,
  },
}

---@param builtin function
---@param cost fun(...: any): number
---@return function
local function metered(builtin, cost)
  return function(...)
    local steps = cost(...)
    if steps > FREE_STEPS then
      host.charge(steps)
    end
    return builtin(...)
  end
end

local libraries = { string = table.clone(string), table = table.clone(table), utf8 = table.clone(utf8) }

for name, costs in pairs(COSTS) do
  for key, cost in pairs(costs) do
    libraries[name][key] = metered(libraries[name][key], cost)
  end
end

-- Charges for the items that an insertion or a removal at `position` moves.
---@param list any
---@param position any
local function charge_shift(list, position)
  local moved = size(list) - (tonumber(position) or 0)
  if moved > FREE_STEPS then
    host.charge(moved / 8)
  end
end

function libraries.table.insert(list, ...)
  if select("#", ...) > 1 then
    charge_shift(list, ...)
  end
  return table.insert(write(list), ...)
end

function libraries.table.remove(list, ...)
  if ... then
    charge_shift(list, ...)
  end
  return table.remove(write(list), ...)
end

for _, name in ipairs { "clear", "freeze", "sort" } do
  local change = libraries.table[name]
  libraries.table[name] = function(list, ...)
    return change(write(list), ...)
  end
end

local move = libraries.table.move

function libraries.table.move(source, first, last, position, destination)
  return move(source, first, last, position, write(destination or source))
end

-- Luau's own takes no separator.
function libraries.string.rep(text, count, separator)
  local times = tonumber(count) or 0
  if separator ~= nil and times >= 2 then
    return libraries.string.rep(text .. separator, times - 1) .. text
  end
  host.check_allocation(size(text) * times)
  return string.rep(text, count)
end

local gmatch = libraries.string.gmatch

-- Luau's own takes no starting position. So the text before `first` is cut off, and its length is added to each
-- captured position.
function libraries.string.gmatch(text, pattern, first)
  if first == nil then
    return gmatch(text, pattern)
  end
  local rest = libraries.string.sub(text, first)
  local skipped = string.len(text) - #rest
  local next_match = gmatch(rest, pattern)
  return function()
    ---@type (string|number)[]
    local captures = { next_match() }
    for index, capture in ipairs(captures) do
      if type(capture) == "number" then
        captures[index] = capture + skipped
      end
    end
    return table.unpack(captures)
  end
end

libraries.tonumber = metered(tonumber, scan)

-- These walk a table in address order.
libraries.table.foreach = nil
libraries.table.foreachi = nil

return libraries
