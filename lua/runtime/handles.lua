-- The fields and methods of actors and of the battle, which are read-only handles into the kernel.

local host = require "host"
local iterate = require "runtime/iterate"
local memory = require "runtime/memory"
local phases = require "boss/phases"
local turns = require "boss/turns"

local BATTLE = host.BATTLE
local actor_fields, actor_methods = host.actor_fields, host.actor_methods
local battle_fields, battle_methods = host.battle_fields, host.battle_methods

actor_fields.state, battle_fields.state = memory.state, memory.state
actor_fields.data = memory.data
actor_methods.orders = require "runtime/orders"
actor_methods.act, actor_methods.enter_phase = turns.act, phases.enter_named

local set, react = actor_methods.set, actor_methods.react

---@param self Actor
---@param changes table
---@return false?
function actor_methods.set(self, changes)
  if type(changes) ~= "table" or changes.state == nil then
    return set(self, changes)
  elseif type(changes.state) ~= "table" then
    error("`state` must be a table of the keys to change", 0)
  end
  local numbers = table.clone(changes)
  numbers.state = nil
  local is_whole = set(self, numbers)
  local state = memory.state(self)
  for key, value in iterate.pairs(changes.state) do
    state[key] = value
  end
  if is_whole == false then
    return false
  end
end

---@param self Actor
---@param action Action
---@return boolean
function actor_methods.react(self, action)
  return react(self, turns.aimed(self, action))
end

local say, say_text = battle_methods.say, host.say_text

-- Plain words skip the conversion of their table.
---@param self Battle
---@param line Line
function battle_methods.say(self, line)
  local text = self == BATTLE and type(line) == "table" and rawget(line, "text")
  if not (type(text) == "string" and say_text(text)) then
    return say(self, line)
  end
end

local actors, find_actors = battle_methods.actors, host.find_actors
local SIDES = { party = 0, monsters = 1 }

-- A search by `side` and `alive` alone skips the conversion of its table.
---@param self Battle
---@param filter table?
---@return Actor[]
function battle_methods.actors(self, filter)
  if self ~= BATTLE or type(filter) ~= "table" then
    return actors(self, filter)
  end
  local side, alive
  for key, value in next, filter do
    if key == "side" and SIDES[value] then
      side = SIDES[value]
    elseif key == "alive" and type(value) == "boolean" then
      alive = value
    else
      return actors(self, filter)
    end
  end
  return find_actors(side, alive)
end

local handles = {}

---@param handle Actor|Battle
---@return string[]
function handles.names(handle)
  local names = table.clone(host.plain_fields[handle == BATTLE and 2 or 1])
  local groups = handle == BATTLE and { battle_fields, battle_methods } or { actor_fields, actor_methods }
  for _, group in ipairs(groups) do
    for name in pairs(group) do
      names[#names + 1] = name
    end
  end
  table.sort(names)
  return names
end

---@param handle Actor|Battle
---@param key any
local function refuse(handle, key)
  error(host.unknown(handle == BATTLE and "battle field" or "actor field", key, handles.names(handle)), 0)
end

handles.metatable = table.freeze {
  __index = host.index_function(actor_methods, actor_fields, battle_methods, battle_fields, refuse),
  __newindex = memory.refuse_write,
  __tostring = host.handle_name,
  __metatable = false,
}

return handles
