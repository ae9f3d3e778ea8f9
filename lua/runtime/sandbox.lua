-- The globals that a pack may use. Nothing here reaches a file, a clock or an address, and all of it is frozen.

local host = require "host"
local iterate = require "runtime/iterate"
local libraries = require "runtime/metered"

local running, type, select = host.running, type, select
local format, raw_tostring = string.format, tostring
local pow = host.math.pow

local globals = {
  assert = assert, error = error, getmetatable = getmetatable, ipairs = ipairs, rawequal = rawequal,
  rawget = rawget, rawlen = rawlen, rawset = rawset, select = select, tonumber = libraries.tonumber,
  type = type, typeof = typeof,
  next = iterate.next, unpack = libraries.table.unpack,
  bit32 = bit32, string = libraries.string, table = libraries.table, utf8 = libraries.utf8,
  math = table.clone(math), coroutine = table.clone(coroutine),
  __loop = iterate.loop,
}

-- Metatables that `setmetatable` has passed; `__metatable` may hide them from `getmetatable`.
local hidden_metatables = setmetatable({}, { __mode = "k" })

---@param value any
---@param name string
---@return any
local function metamethod(value, name)
  local meta = type(value) == "table" and (hidden_metatables[value] or getmetatable(value))
  return type(meta) == "table" and rawget(meta, name) or nil
end

---@param value any
---@return string
function globals.tostring(value)
  local kind = type(value)
  if kind == "table" then
    return metamethod(value, "__tostring") and raw_tostring(value) or kind
  elseif kind == "function" or kind == "thread" then
    return kind
  elseif value ~= value then
    -- The sign of a NaN depends on the processor.
    return "nan"
  end
  return raw_tostring(value)
end

---@param subject table
---@param meta table?
---@return table
function globals.setmetatable(subject, meta)
  if type(meta) == "table" then
    host.track_metatable(meta)
  end
  setmetatable(subject, meta)
  hidden_metatables[subject] = type(meta) == "table" and rawget(meta, "__metatable") ~= nil and meta or nil
  return subject
end

local FREE_FORMAT_BYTES = 32

-- Interpolated strings compile to `%*`, which would print an address.
---@param template string
---@return string
function globals.string.format(template, ...)
  local values = table.pack(...)
  for index = 1, values.n do
    local kind = type(values[index])
    if kind ~= "number" and kind ~= "string" then
      values[index] = globals.tostring(values[index])
    elseif values[index] ~= values[index] then
      -- This clears the sign of a NaN, which `%f` would print.
      values[index] = math.abs(values[index])
    end
  end
  local text = format(template, table.unpack(values, 1, values.n))
  if #text > FREE_FORMAT_BYTES then
    host.charge(#text)
  end
  return text
end

function globals.print(...)
  local texts = {}
  for index = 1, select("#", ...) do
    texts[index] = globals.tostring((select(index, ...)))
  end
  host.print(table.concat(texts, "\t"))
end

---@param callback integer
---@param unit integer|false
---@param ok boolean
---@return boolean, any ...
local function recover(callback, unit, ok, ...)
  if ok then
    return true, ...
  end
  local failure = host.caught((...))
  running.callback, running.unit = callback, unit
  return false, failure
end

function globals.pcall(body, ...)
  return recover(running.callback, running.unit, pcall(body, ...))
end

---@param handler function
---@param ok boolean
---@return boolean, any ...
local function handle(handler, ok, ...)
  if ok then
    return true, ...
  end
  return false, handler((...))
end

function globals.xpcall(body, handler, ...)
  return handle(handler, globals.pcall(body, ...))
end

function globals.coroutine.resume(thread, ...)
  return recover(running.callback, running.unit, coroutine.resume(thread, ...))
end

for name, portable in pairs(host.math) do
  globals.math[name] = portable
end
rawset(globals.math, "noise", nil)

globals._VERSION = _VERSION

function globals.__power(base, exponent)
  if type(base) == "number" and type(exponent) == "number" or tonumber(base) and tonumber(exponent) then
    return pow(base, exponent)
  elseif metamethod(base, "__pow") or metamethod(exponent, "__pow") then
    return base ^ exponent
  end
  local kinds = type(base) == type(exponent) and type(base) or type(base) .. " and " .. type(exponent)
  error("attempt to perform arithmetic (pow) on " .. kinds, 2)
end

function globals.pairs(subject)
  local custom = metamethod(subject, "__pairs")
  if custom then
    return custom(subject)
  end
  return iterate.walker(subject), subject
end

function globals.math.random(...)
  if running.unit then
    error("`math.random` cannot be used at file level; call it inside a hook", 0)
  end
  return host.random(...)
end

function globals.math.randomseed()
  error("`math.randomseed` is not needed: the fight's seed decides `math.random`", 0)
end

for _, value in pairs(globals) do
  if type(value) == "table" then
    table.freeze(value)
  end
end

return globals
