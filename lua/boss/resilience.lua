-- Immunities and the last stand.

local host = require "host"
local fighters = require "boss/fighters"

local resilience = {}

---@param self Actor
---@param status string
---@return boolean
function resilience.is_immune(self, status)
  return fighters.of[self].plan.immune[status] == true
end

-- Whether this lethal blow is the one that the actor survives.
---@param self Actor
---@return boolean
function resilience.stands_last(self)
  local fighter = fighters.of[self]
  local last_stand = fighter.plan.last_stand
  if not last_stand or fighter.has_stood then
    return false
  end
  fighter.has_stood = true
  if last_stand.line then
    host.apply(self, last_stand.line)
  else
    host.say(self, nil, "boss_last_stand")
  end
  return true
end

return resilience
