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

-- Called for a lethal blow. An actor with a last stand survives the first.
---@param self Actor
---@return boolean survives
function resilience.makes_last_stand(self)
  local fighter = fighters.of[self]
  local last_stand = fighter.plan.last_stand
  if not last_stand or fighter.has_made_last_stand then
    return false
  end
  fighter.has_made_last_stand = true
  if last_stand.line then
    host.apply_effect(last_stand.line)
  else
    host.say_or_stock(self, nil, "boss_last_stand")
  end
  return true
end

return resilience
