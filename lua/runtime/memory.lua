-- What scripts keep during a fight: each actor's `state` and `data`, and each pack's `storage`.

local host = require "host"
local iterate = require "runtime/iterate"

local memory = {}

---@type table<any, table>, table<any, table>, table<integer, table>
local states, data, storages = {}, {}, {}
-- Whether any of them holds anything.
local is_used = false
-- While a script only looks, it is given frozen copies, kept here by their originals.
---@type table<table, table>?
local copies

---@param original any
---@param made table<table, table>
---@return any
local function frozen_copy(original, made)
  if type(original) ~= "table" then
    return original
  end
  local copy = made[original]
  if copy then
    return copy
  end
  local is_plain, is_ordered = getmetatable(original) == nil, false
  copy = is_plain and table.clone(original) or {}
  made[original] = copy
  for key, value in next, original do
    if type(value) == "table" then
      -- The copies may become keys, so the order in which they are made must not follow addresses.
      if not is_ordered and host.tracks_creation and iterate.has_object_key(original) then
        for _, each in iterate.pairs(original) do
          frozen_copy(each, made)
        end
      end
      copy[key], is_ordered = frozen_copy(value, made), true
    elseif not is_plain then
      copy[key] = value
    end
  end
  return table.freeze(copy)
end

memory.frozen_copy = frozen_copy

-- The `__newindex` of a handle.
---@param key any
function memory.refuse_write(_, key)
  local name = type(key) == "string" and key or "key"
  error("`" .. name .. "` is read-only; use `actor:set { " .. name .. " = ... }`, or keep it in `state`", 0)
end

---@param handle Actor|Battle
---@return table
function memory.state(handle)
  local state = states[handle]
  if not state then
    state = host.initial_state(handle)
    states[handle], is_used = state, true
  end
  return copies and frozen_copy(state, copies) or state
end

---@param actor Actor
---@return table
function memory.data(actor)
  data[actor], is_used = data[actor] or host.initial_data(actor), true
  return copies and frozen_copy(data[actor], copies) or data[actor]
end

-- The `data` of each actor whose own has been used.
---@return table<any, table>
function memory.all_data()
  return data
end

---@param pack integer
---@return table
function memory.storage(pack)
  storages[pack], is_used = storages[pack] or host.storage(pack), true
  return copies and frozen_copy(storages[pack], copies) or storages[pack]
end

-- The `storage` of each pack that has used its own.
---@return table<integer, table>
function memory.storages()
  return storages
end

---@param is_looking boolean
function memory.look(is_looking)
  copies = is_looking and {} or nil
end

function memory.reset()
  if is_used then
    states, data, storages, is_used = {}, {}, {}, false
  end
  copies = nil
end

return memory
