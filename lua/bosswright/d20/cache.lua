-- Actors' fields that the rules read all the time. `cache.side[actor]` gives what `actor.side` does, but by a table
-- look-up and not a call to the kernel.

-- A table by actor. For an actor that has no entry, it reads `field` from the kernel.
---@param field string
---@param is_constant boolean? Whether to keep what was read as the entry.
---@return table
local function cache_of(field, is_constant)
  return setmetatable({}, {
    __index = function(entries, actor)
      local value = actor[field]
      if is_constant then
        entries[actor] = value
      end
      return value
    end,
  })
end

-- Only the ruleset's hooks write entries in `state` and `conditions`. A test and another pack each have their own
-- copy of this file, which no hook reaches, so they read those two fields from the kernel every time.
return {
  ---@type table<Actor, string>
  id = cache_of("id", true),
  ---@type table<Actor, string>
  side = cache_of("side", true),
  ---@type table<Actor, table>
  state = cache_of("state"),
  -- An actor's statuses, or an empty list if none is a condition or is timed. Only the empty list is ever an entry, so
  -- the end of a status cannot make an entry stale.
  ---@type table<Actor, string[]>
  conditions = cache_of("statuses"),
}
