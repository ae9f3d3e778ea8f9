-- Calls the functions that a pack's files declare. Each is known by the id that the load gave it.

local host = require "host"
local realms = require "runtime/realms"
local units = require "runtime/units"

local running = host.running

local callbacks = {}

-- Whether each call is reported to the profiler.
callbacks.is_profiling = false

-- By id, how often each callback has run, over all the fights of this VM.
---@type table<integer, integer>
local call_counts = {}
callbacks.call_counts = call_counts

-- By id, where each callback is among the declarations of its file.
---@type table<integer, { unit: integer, path: any[] }>
local addresses = {}

for id = 1, host.callback_count do
  local unit, path = host.callback_address(id)
  addresses[id] = { unit = unit, path = path }
  call_counts[id] = 0
end

function callbacks.forget_call_counts()
  for id = 1, host.callback_count do
    call_counts[id] = 0
  end
end

-- The function as the script wrote it. Its file runs now, if it has not yet in this fight.
---@param id integer
---@return function
function callbacks.as_written(id)
  local address = addresses[id]
  return units.find(address.unit, address.path)
end

---@param id integer
---@param body function
---@return function
local function with_profiling(id, body)
  return function(first, second, third)
    host.profile_enter(id)
    local result, detail = body(first, second, third)
    host.profile_leave()
    return result, detail
  end
end

-- The function to call for a callback.
---@param id integer
---@return function
local function function_of(id)
  local found = realms.current.callbacks
  local body = found[id]
  if not body then
    body = callbacks.as_written(id)
    if callbacks.is_profiling then
      body = with_profiling(id, body)
    end
    found[id] = body
  end
  return body
end

-- Calls `body` with `id` on record as the running callback. No callback takes more than three arguments or gives more
-- than two results, and `...` would be slower.
---@param id integer
---@param body function
---@return any, any
local function call_as(id, body, first, second, third)
  local outer_id = running.callback
  running.callback = id
  call_counts[id] = call_counts[id] + 1
  local result, detail = body(first, second, third)
  running.callback = outer_id
  return result, detail
end

---@param id integer
---@return any, any
function callbacks.call(id, first, second, third)
  local body = realms.current.callbacks[id] or function_of(id)
  -- Luau inlines `call_as` only where its results are named.
  local result, detail = call_as(id, body, first, second, third)
  return result, detail
end

-- Calls `body`, which is the runtime's own, and puts its cost and its errors down to callback `id`.
---@param id integer
---@param body function
---@return any, any
function callbacks.call_on_behalf(id, body, first, second)
  if callbacks.is_profiling then
    body = with_profiling(id, body)
  end
  return call_as(id, body, first, second)
end

-- Calls the fight's own copy of a callback, which sees its file's real locals, even in a read-only call.
---@param id integer
---@return any, any
function callbacks.call_fights_own(id, first, second, third)
  local outer_realm = realms.current
  realms.current = realms.playing
  local ok, body_or_error = pcall(function_of, id)
  realms.current = outer_realm
  if not ok then
    error(body_or_error, 0)
  end
  return call_as(id, body_or_error, first, second, third)
end

return callbacks
