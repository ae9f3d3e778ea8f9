-- Fields that the rules read all the time, kept so that reading one is a table look-up and not a call to the kernel.
--
-- `known.state[actor]` is always `actor.state`, and so on. Only the fight's own run of this file keeps anything. A
-- look, a test or another pack's copy sees no hooks, and so reads each field afresh.

---@param field string
---@return table
local function fallback_to(field)
  return setmetatable({}, { __index = function(_, handle) return handle[field] end })
end

local known = {
  ---@type table<Actor, table>
  state = fallback_to "state",
  ---@type table<Actor, string>
  side = fallback_to "side",
  -- Kept only while the list is empty, so that no end of a status has to be heard. Do not change it.
  ---@type table<Actor, string[]>
  statuses = fallback_to "statuses",
}

-- Call as the actor arrives.
---@param actor Actor
function known.add(actor)
  known.state[actor], known.side[actor] = actor.state, actor.side
end

return known
