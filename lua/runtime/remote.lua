-- Fights, their battles and their actors as a test or a prompt holds them: every use is a request to the driver.

local host = require "host"
local iterate = require "runtime/iterate"
local memory = require "runtime/memory"

local request = host.request

local remote = {}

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

remote.handle_metatable = table.freeze {
  __index = function(handle, key)
    local fight = host.owner_of(handle)
    local is_method, value = request("read", fight, handle, key)
    if not is_method then
      -- A write to a copy of `state` or `data` would be lost, so the copy refuses writes.
      local is_kept_table = key == "state" or key == "data"
      return is_kept_table and frozen_copy(value, {}) or value
    end
    return function(receiver, ...)
      if receiver ~= handle then
        error("call a method with a colon, as in `actor:heal(10)`", 0)
      end
      return request("invoke", fight, handle, key, ...)
    end
  end,
  __newindex = memory.refuse_write,
  __tostring = function(handle)
    local _, id = host.owner_of(handle)
    return id == "" and "battle" or id
  end,
  __metatable = false,
}

local FIELDS = { "battle", "outcome", "round", "seed", "storage" }
local METHODS = { "actor", "events", "order", "play" }

remote.FIGHT_MEMBERS = table.clone(FIELDS)
for _, method in ipairs(METHODS) do
  table.insert(remote.FIGHT_MEMBERS, method)
end

-- The fight that the driver knows by `number`.
---@param number integer
---@return Fight
function remote.fight(number)
  local fight = {}
  for _, method in ipairs(METHODS) do
    fight[method] = function(self, ...)
      if self ~= fight then
        error("call a method with a colon, as in `fight:play()`", 0)
      end
      return request(method, number, ...)
    end
  end
  local metatable = table.freeze {
    __index = function(_, key)
      if not table.find(FIELDS, key) then
        error(host.unknown("fight field", key, remote.FIGHT_MEMBERS), 0)
      end
      return frozen_copy(request(key, number), {})
    end,
    __tostring = function() return "fight" end,
  }
  return table.freeze(setmetatable(fight, metatable))
end

return remote
