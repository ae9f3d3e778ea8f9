-- The tables that scripts keep during a fight: `state` of the battle and of each actor, each actor's `data`, and each
-- pack's `storage`. Each table is made when a script first asks for it.

local host = require "host"
local journal = require "runtime/journal"

local memory = {}

---@type table<Actor|Battle, table>
local states = {}
---@type table<Actor, table>
local data = {}
---@type table<integer, table>
local storages = {}

memory.states = states
journal.kept_roots = { states, data, storages }

---@param handle Actor|Battle
---@return table
function memory.state(handle)
  local state = states[handle]
  if not state then
    state = journal.make_for_fight(host.initial_state, handle)
    states[handle] = state
  end
  return state
end

---@param actor Actor
---@return table
function memory.data(actor)
  if not data[actor] then
    data[actor] = journal.make_for_fight(host.initial_data, actor)
  end
  return data[actor]
end

---@param pack integer
---@return table
function memory.storage(pack)
  if not storages[pack] then
    storages[pack] = journal.make_for_fight(host.storage, pack)
  end
  return storages[pack]
end

-- The `data` of each actor for which a script has asked.
---@return table<Actor, table>
function memory.used_data()
  return data
end

-- The `storage` of each pack that has asked for its own.
---@return table<integer, table>
function memory.used_storages()
  return storages
end

-- The `__newindex` of a handle.
---@param key any
function memory.refuse_write(_, key)
  local name = type(key) == "string" and key or "key"
  error("`" .. name .. "` is read-only; use `actor:set { " .. name .. " = ... }`, or keep it in `state`", 0)
end

function memory.reset()
  table.clear(states)
  table.clear(data)
  table.clear(storages)
end

return memory
