-- Fields that the rules read all the time, kept so that reading one is a table look-up and not a call to the kernel.

-- A table that gives an actor's `field` wherever it holds nothing for that actor.
---@param field string
---@param is_constant boolean?
---@return table
local function reader(field, is_constant)
  return setmetatable({}, {
    __index = function(values, actor)
      local value = actor[field]
      if is_constant then
        values[actor] = value
      end
      return value
    end,
  })
end

-- The ruleset's hooks fill `state` and `conditions`. A look, a test or another pack's copy of this file sees no hooks,
-- and so reads those two afresh.
return {
  ---@type table<Actor, string>
  id = reader("id", true),
  ---@type table<Actor, string>
  side = reader("side", true),
  ---@type table<Actor, table>
  state = reader "state",
  -- An actor's statuses, or an empty list if none is a condition or is timed. Only the empty list is kept, so that no
  -- end of a status has to be heard.
  ---@type table<Actor, string[]>
  conditions = reader "statuses",
}
