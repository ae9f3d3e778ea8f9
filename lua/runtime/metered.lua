-- The `string`, `table` and `utf8` libraries, charged by size: one call can do a lot of work in a single step.

local host = require "host"

local charge, type, select = host.charge, type, select
local find, insert, remove, rep = string.find, table.insert, table.remove, string.rep

-- Work below this many steps is not worth a call into Rust.
local FREE_STEPS = 32

---@param value any
---@return integer
local function size(value)
  local kind = type(value)
  return (kind == "string" or kind == "table") and rawlen(value) or 0
end

---@param text any
---@return number
local function scan(text)
  return size(text) / 16
end

-- Backtracking is counted by the matcher itself; these are the scans that it makes between counts.
---@param text any
---@param pattern any
---@return number
local function search(text, pattern)
  local balanced = type(pattern) == "string" and find(pattern, "%b", 1, true)
  return size(text) / 16 * (1 + size(pattern) / 16 + (balanced and size(text) or 0))
end

---@param list any
---@return number
local function sweep(list)
  return size(list) / 2
end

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
  local is_text = count > FREE_STEPS and type(list) == "table" and type(rawget(list, 1)) == "string"
  return count * 8 + (is_text and host.long_text_bytes(list) / 64 or 0)
end

---@type table<string, table<string, fun(...: any): number>>
local COSTS = {
  string = {
    byte = function(_, first, last) return span(first, last) / 4 end,
    find = search, gmatch = search, gsub = search, match = search,
    lower = scan, upper = scan, reverse = scan, split = search, sub = function(text) return size(text) / 1024 end,
    pack = scan, packsize = scan, unpack = scan,
  },
  utf8 = { len = scan, offset = scan, codepoint = scan },
  table = {
    concat = function(list) return size(list) * 4 end,
    clear = sweep, find = sweep, maxn = sweep,
    unpack = function(list, first, last) return last and span(first, last) / 2 or sweep(list) end,
    sort = sorting,
    move = function(_, first, last) return span(first, last) end,
  },
}

---@param builtin function
---@param cost fun(...: any): number
---@return function
local function metered(builtin, cost)
  return function(...)
    local steps = cost(...)
    if steps > FREE_STEPS then
      charge(steps)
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

---@param list any
---@param position any
local function charge_shift(list, position)
  local moved = size(list) - (tonumber(position) or 0)
  if moved > FREE_STEPS then
    charge(moved / 8)
  end
end

function libraries.table.insert(list, ...)
  if select("#", ...) > 1 then
    charge_shift(list, ...)
  end
  return insert(list, ...)
end

function libraries.table.remove(list, ...)
  if ... then
    charge_shift(list, ...)
  end
  return remove(list, ...)
end

function libraries.string.rep(text, count, separator)
  local times = tonumber(count) or 0
  if separator ~= nil and times >= 2 then
    return libraries.string.rep(text .. separator, times - 1) .. text
  end
  host.reserve(size(text) * times)
  return rep(text, count)
end

local gmatch = libraries.string.gmatch

-- Luau's has no starting place, so the text before it is cut off, and added back to each captured position.
function libraries.string.gmatch(text, pattern, first)
  if first == nil then
    return gmatch(text, pattern)
  end
  local rest = libraries.string.sub(text, first)
  local next_match, skipped = gmatch(rest, pattern), string.len(text) - #rest
  return function()
    ---@type (string|number)[]
    local captures = { next_match() }
    for index, capture in ipairs(captures) do
      captures[index] = type(capture) == "number" and capture + skipped or capture
    end
    return table.unpack(captures)
  end
end

libraries.tonumber = metered(tonumber, scan)

-- These walk a table in address order.
libraries.table.foreach, libraries.table.foreachi = nil, nil

return libraries
