-- The fields and methods of actors and of the battle. A script holds each as a read-only handle into the kernel.
--
-- Most members are Rust's. This file adds those that need Lua's own tables or functions.

local host = require "host"
local iterate = require "runtime/iterate"
local memory = require "runtime/memory"
local phases = require "boss/phases"
local turns = require "boss/turns"

local BATTLE = host.BATTLE
local actor_fields = host.actor_fields
local actor_methods = host.actor_methods
local battle_fields = host.battle_fields
local battle_methods = host.battle_methods

battle_fields.state = memory.state
actor_fields.state = memory.state
actor_fields.data = memory.data
actor_methods.act = turns.act
actor_methods.enter_phase = phases.enter_named

local set_in_kernel = actor_methods.set

-- Adds the key `state` to the kernel's `set`.
---@param self Actor
---@param changes table
---@return false? made_every_change Nothing if every change was made.
function actor_methods.set(self, changes)
  if type(changes) ~= "table" or changes.state == nil then
    return set_in_kernel(self, changes)
  end
  if type(changes.state) ~= "table" then
    error("`state` must be a table of the keys to change", 0)
  end
  local other_changes = table.clone(changes)
  other_changes.state = nil
  local result = set_in_kernel(self, other_changes)
  local state = memory.state(self)
  for key, value in iterate.pairs(changes.state) do
    state[key] = value
  end
  if result == false then
    return false
  end
end

local react_in_kernel = actor_methods.react

-- Lets the `target` of a reaction be a function.
---@param self Actor
---@param action Action
---@return boolean
function actor_methods.react(self, action)
  return react_in_kernel(self, turns.resolve_target(self, action))
end

local handles = {}

-- The names of a handle's fields and methods, sorted.
---@param handle Actor|Battle
---@return string[]
function handles.member_names(handle)
  local names, groups
  if handle == BATTLE then
    names = table.clone(host.plain_battle_fields)
    groups = { battle_fields, battle_methods }
  else
    names = table.clone(host.plain_actor_fields)
    groups = { actor_fields, actor_methods }
  end
  for _, group in ipairs(groups) do
    for name in pairs(group) do
      table.insert(names, name)
    end
  end
  table.sort(names)
  return names
end

---@param handle Actor|Battle
---@param key any
local function refuse_unknown(handle, key)
  local noun = handle == BATTLE and "battle field" or "actor field"
  error(host.unknown(noun, key, handles.member_names(handle)), 0)
end

handles.metatable = table.freeze {
  __index = host.index_function(actor_methods, actor_fields, battle_methods, battle_fields, refuse_unknown),
  __newindex = memory.refuse_write,
  __tostring = host.handle_name,
  __metatable = false,
}

return handles
