-- Calls the functions that a pack's files declare. Each is known by the id that the load gave it.

local host = require "host"
local units = require "runtime/units"

local running = host.running

local callbacks = {}

-- Whether each call is reported to the profiler.
callbacks.is_profiling = false

-- By id, how often each callback has run, over all the fights of this VM.
---@type table<integer, integer>
local call_counts = {}
callbacks.call_counts = call_counts

-- By id, each function as it was declared when loading ended.
---@type table<integer, function>
local functions = {}

function callbacks.forget_call_counts()
  for id = 1, host.callback_count do
    call_counts[id] = 0
  end
end

callbacks.forget_call_counts()

function callbacks.forget_functions()
  table.clear(functions)
end

function callbacks.find_functions()
  for id = 1, host.callback_count do
    local unit, path = host.callback_address(id)
    -- The work of `lua/boss/` is a callback with no path.
    if #path > 0 then
      functions[id] = units.find(unit, path)
    end
  end
end

-- The function as the script wrote it.
---@param id integer
---@return function
function callbacks.as_written(id)
  return functions[id]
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
  local body = functions[id]
  if callbacks.is_profiling then
    body = with_profiling(id, body)
  end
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

return callbacks
