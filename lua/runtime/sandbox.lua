-- The globals that a pack may use. Nothing here reaches a file, a clock or an address, and all of it is frozen.

local host = require "host"
local iterate = require "runtime/iterate"
local journal = require "runtime/journal"
local libraries = require "runtime/metered"

local raw_metatable = host.journal.raw_metatable
local running = host.running
local write = journal.write

local globals = {
  _VERSION = _VERSION,
  assert = assert,
  error = error,
  getmetatable = getmetatable,
  ipairs = ipairs,
  next = iterate.next,
  rawequal = rawequal,
  rawget = rawget,
  rawlen = rawlen,
  select = select,
  tonumber = libraries.tonumber,
  type = type,
  typeof = typeof,
  unpack = libraries.table.unpack,

  bit32 = bit32,
  coroutine = table.clone(coroutine),
  math = table.clone(math),
  string = libraries.string,
  table = libraries.table,
  utf8 = libraries.utf8,

  __assign = journal.assign,
  __loop = iterate.loop,
  __write = write,
}

---@param value any
---@param name string
---@return any
local function metamethod(value, name)
  if type(value) ~= "table" then
    return nil
  end
  local metatable = raw_metatable(value)
  if not metatable then
    return nil
  end
  return rawget(metatable, name)
end

-- Luau's own would show an address.
---@param value any
---@return string
function globals.tostring(value)
  local kind = type(value)
  if kind == "table" then
    return metamethod(value, "__tostring") and tostring(value) or "table"
  elseif kind == "function" or kind == "thread" then
    return kind
  elseif value ~= value then
    -- The sign of a NaN depends on the processor.
    return "nan"
  end
  return tostring(value)
end

---@param subject table
---@param metatable table?
---@return table
function globals.setmetatable(subject, metatable)
  if type(metatable) == "table" then
    -- The collector must know of each metatable, to keep a `__mode` in it from taking effect.
    host.track_metatable(metatable)
  end
  return setmetatable(write(subject), metatable)
end

function globals.rawset(subject, ...)
  return rawset(write(subject), ...)
end

-- An iterator that tells the journal when it moves on.
---@param iterator function
---@return function
local function with_barrier(iterator)
  -- The journal is told of `guarded`, which is always new. Every empty table has the same `iterator`.
  local function guarded(...)
    journal.advance(guarded)
    return iterator(...)
  end
  return guarded
end

local gmatch = globals.string.gmatch

function globals.string.gmatch(...)
  return with_barrier(gmatch(...))
end

---@param ok boolean
---@return any ...
local function results_or_error(ok, ...)
  if not ok then
    error((...), 0)
  end
  return ...
end

-- Luau's own would put a line of this file in front of an error's message.
function globals.coroutine.wrap(body)
  local thread = coroutine.create(body)
  return function(...)
    journal.advance(thread)
    return results_or_error(coroutine.resume(thread, ...))
  end
end

function globals.coroutine.close(...)
  journal.advance((...))
  return coroutine.close(...)
end

local FREE_FORMAT_BYTES = 32

-- Interpolated strings compile to `%*`, which would print an address.
---@param template string
---@return string
function globals.string.format(template, ...)
  local values = table.pack(...)
  for index = 1, values.n do
    local value = values[index]
    if type(value) ~= "number" and type(value) ~= "string" then
      values[index] = globals.tostring(value)
    elseif value ~= value then
      -- This clears the sign of a NaN, which `%f` would print.
      values[index] = math.abs(value)
    end
  end
  local text = string.format(template, table.unpack(values, 1, values.n))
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

-- Ends a protected call. After an error it puts back which callback and which file were running before the call.
-- The error of a limit is raised again.
---@param callback integer
---@param unit integer|false
---@param ok boolean
---@return boolean, any ...
local function finish_protected_call(callback, unit, ok, ...)
  if ok then
    return true, ...
  end
  local failure = host.caught((...))
  running.callback = callback
  running.unit = unit
  return false, failure
end

function globals.pcall(body, ...)
  return finish_protected_call(running.callback, running.unit, pcall(body, ...))
end

---@param handler function
---@param ok boolean
---@return boolean, any ...
local function pass_error_to(handler, ok, ...)
  if ok then
    return true, ...
  end
  return false, handler((...))
end

-- The handler runs after the stack has unwound, so that it never sees the error of a limit.
function globals.xpcall(body, handler, ...)
  return pass_error_to(handler, globals.pcall(body, ...))
end

function globals.coroutine.resume(thread, ...)
  journal.advance(thread)
  return finish_protected_call(running.callback, running.unit, coroutine.resume(thread, ...))
end

for name, portable in pairs(host.math) do
  globals.math[name] = portable
end
rawset(globals.math, "noise", nil)
-- Libraries use each value of `math` as a key, which NaN cannot be. So `math.nan` can be read, but no loop meets it.
setmetatable(globals.math, table.freeze { __index = table.freeze { nan = math.abs(0 / 0) } })
rawset(globals.math, "nan", nil)

-- The compiler turns `a ^ b` into a call of this, since the operator would use the machine's C library.
function globals.__power(base, exponent)
  if tonumber(base) and tonumber(exponent) then
    return host.math.pow(base, exponent)
  elseif metamethod(base, "__pow") or metamethod(exponent, "__pow") then
    return base ^ exponent
  end
  local kinds = type(base) --[[@as string]]
  if type(exponent) ~= type(base) then
    kinds = kinds .. " and " .. type(exponent)
  end
  error("attempt to perform arithmetic (pow) on " .. kinds, 2)
end

function globals.pairs(subject)
  local custom = metamethod(subject, "__pairs")
  if custom then
    return custom(subject)
  end
  return with_barrier(iterate.walker(subject)), subject
end

-- The compiler turns `for k, v in pairs(t)` into `for k, v in __pairs_loop(pairs)(t)`. No script can keep the iterator
-- of such a loop, so the iterator needs no barrier.
local function pairs_for_loop(subject)
  local custom = metamethod(subject, "__pairs")
  if custom then
    return custom(subject)
  end
  return iterate.walker(subject), subject
end

function globals.__pairs_loop(called)
  return rawequal(called, globals.pairs) and pairs_for_loop or called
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
