-- The tables that scripts keep during a fight: `state` of the battle and of each actor, each actor's `data`, and each
-- pack's `storage`. Each table is made when a script first asks for it.

local host = require "host"
local iterate = require "runtime/iterate"

local memory = {}

---@type table<Actor|Battle, table>
local states = {}
---@type table<Actor, table>
local data = {}
---@type table<integer, table>
local storages = {}

-- A read-only call is given frozen copies, which are kept here by their originals. Nil at any other time.
---@type table<table, table>?
local read_only_copies

-- A deep copy that cannot be changed, and has no metatables.
---@param original any
---@param copies table<table, table> The copies so far, by their originals.
---@return any
local function frozen_copy(original, copies)
  if type(original) ~= "table" then
    return original
  end
  if copies[original] then
    return copies[original]
  end
  local has_metatable = getmetatable(original) ~= nil
  local copy = has_metatable and {} or table.clone(original)
  copies[original] = copy

  local is_first_inner_table = true
  for key, value in next, original do
    if type(value) == "table" then
      -- With an object as a key, `next` goes by addresses. A copy may become a key itself, and keys sort in the order
      -- that they were made, so the inner tables are then copied in sorted order first.
      if is_first_inner_table and host.tracks_creation and iterate.has_object_key(original) then
        for _, inner in iterate.pairs(original) do
          frozen_copy(inner, copies)
        end
      end
      is_first_inner_table = false
      copy[key] = frozen_copy(value, copies)
    elseif has_metatable then
      copy[key] = value
    end
  end
  return table.freeze(copy)
end

memory.frozen_copy = frozen_copy

-- The table itself, or in a read-only call a frozen copy.
---@param kept table
---@return table
local function as_seen_by_script(kept)
  if read_only_copies then
    return frozen_copy(kept, read_only_copies)
  end
  return kept
end

---@param handle Actor|Battle
---@return table
function memory.state(handle)
  local state = states[handle]
  if not state then
    state = host.initial_state(handle)
    states[handle] = state
  end
  return as_seen_by_script(state)
end

---@param actor Actor
---@return table
function memory.data(actor)
  if not data[actor] then
    data[actor] = host.initial_data(actor)
  end
  return as_seen_by_script(data[actor])
end

---@param pack integer
---@return table
function memory.storage(pack)
  if not storages[pack] then
    storages[pack] = host.storage(pack)
  end
  return as_seen_by_script(storages[pack])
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

---@param is_read_only boolean
function memory.set_read_only(is_read_only)
  read_only_copies = is_read_only and {} or nil
end

function memory.reset()
  table.clear(states)
  table.clear(data)
  table.clear(storages)
  read_only_copies = nil
end

return memory
