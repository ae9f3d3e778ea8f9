-- The functions that the kernel calls during a fight.

local host = require "host"
local fighters = require "boss/fighters"
local handles = require "runtime/handles"
local memory = require "runtime/memory"
local phases = require "boss/phases"
local resilience = require "boss/resilience"
local turns = require "boss/turns"
local units = require "runtime/units"

local BATTLE, call, elements, hit_kinds = host.BATTLE, units.call, host.elements, host.hit_kinds
local running = host.running

units.storage = memory.storage
units.prepare()

local clone = table.clone

-- The host keeps one table for each action, and a script may change the one that it is given.
---@param original AimedAction
---@return AimedAction
local function copy_action(original)
  local action = clone(original)
  action.targets, action.arts_used = clone(original.targets), clone(original.arts_used)
  return action
end

-- Few hooks read `hit.action`, so it is built on demand.
local hit_metatable = table.freeze {
  __index = function(hit, key)
    if key == "action" then
      local action_id = rawget(hit, "__deed")
      return action_id and copy_action(host.action(action_id))
    elseif key ~= "source" and key ~= "element" and key ~= "lost" then
      error(host.unknown("hit field", key, host.hit_fields), 0)
    end
  end,
}

local entries = {
  handle_metatable = handles.metatable,
  names = handles.names,
  calls = units.calls,
  call = call,
  callback = units.callback,
  copy_action = copy_action,
  storages = memory.storages,
  data = memory.all_data,
  check_phases = phases.check,
  is_immune = resilience.is_immune,
  stands_last = resilience.stands_last,
  choose = turns.choose,
  release = turns.release,
  play_timeline = turns.play_timeline,
}

---@param profiling boolean
function entries.reset(profiling)
  if running.has_traces then
    running.has_traces = false
    units.reset()
    memory.reset()
  end
  table.clear(fighters.of)
  units.profiling = profiling
end

function entries.forget_calls()
  for id = 1, host.callback_count do
    units.calls[id] = 0
  end
end

---@param is_looking boolean
function entries.look(is_looking)
  running.has_traces = true
  units.look(is_looking)
  memory.look(is_looking)
end

---@param id integer
---@param actor Actor
---@param source Actor?
---@param target Actor
---@param amount integer
---@param element integer?
---@param kind integer
---@param action_id integer?
---@param lost integer?
---@return any
function entries.call_with_hit(id, actor, source, target, amount, element, kind, action_id, lost)
  local hit = {
    source = source, target = target, amount = amount, element = elements[element], kind = hit_kinds[kind],
    lost = lost, __deed = action_id,
  }
  return call(id, actor, BATTLE, table.freeze(setmetatable(hit, hit_metatable)))
end

---@param id integer
---@param actor Actor
---@param original AimedAction
---@return any
function entries.call_with_action(id, actor, original)
  return call(id, actor, BATTLE, copy_action(original))
end

---@param id integer
---@param actor Actor
---@param action AimedAction
---@return any, any
function entries.ask_in_fight(id, actor, action)
  return units.call_in_fight(id, actor, BATTLE, action)
end

---@param handle Actor|Battle
---@param key string
---@return any
function entries.read(handle, key)
  return handle[key]
end

---@param handle Actor|Battle
---@param method string
---@return any ...
function entries.invoke(handle, method, ...)
  running.has_traces = true
  return handle[method](handle, ...)
end

return entries
