-- Distances and directions. An actor is a point too.

local cache = require "bosswright/d20/cache"
local conditions = require "bosswright/d20/conditions"

local space = {}

---@alias Point { x: number, y: number }|Actor

-- Positions are kept to thousandths, so a walk ends this near to its mark.
local ROUNDING = 0.01

local round = math.round
local sqrt = math.sqrt

---@param from Point
---@param to Point
---@return number
function space.distance(from, to)
  local dx = to.x - from.x
  local dy = to.y - from.y
  return sqrt(dx * dx + dy * dy)
end

---@param from Point
---@param to Point
---@param radius number
---@return boolean
function space.within(from, to, radius)
  local dx = to.x - from.x
  local dy = to.y - from.y
  return sqrt(dx * dx + dy * dy) <= radius + ROUNDING
end

-- The unit vector from one point to another, and their distance. Going nowhere counts as up the screen.
---@param from Point
---@param to Point
---@return Point, number
function space.heading(from, to)
  local dx = to.x - from.x
  local dy = to.y - from.y
  local length = sqrt(dx * dx + dy * dy)
  if length > 0 then
    return { x = dx / length, y = dy / length }, length
  end
  return { x = 0, y = -1 }, length
end

-- The point that is `length` pixels from `from`, in the direction of the unit vector `heading`.
---@param from Point
---@param heading Point
---@param length number
---@return { x: number, y: number }
function space.along(from, heading, length)
  return { x = from.x + heading.x * length, y = from.y + heading.y * length }
end

-- Whether `point` is within `width` of the line that runs from `from` to `overshoot` past `mark`.
---@param point Point
---@param from Point
---@param mark Point
---@param width number
---@param overshoot number
---@return boolean
function space.near_line(point, from, mark, width, overshoot)
  local heading, length = space.heading(from, mark)
  local dx = point.x - from.x
  local dy = point.y - from.y
  local ahead = dx * heading.x + dy * heading.y
  local aside = dx * heading.y - dy * heading.x
  return ahead >= 0 and ahead <= length + overshoot and math.abs(aside) <= width
end

-- A coordinate as events give it: to a tenth of a pixel.
---@param value number
---@return number
function space.shown(value)
  return round(value * 10) / 10
end

-- The standing actors whom `actor` fights. For a charmed actor, they are those of its own side who are not charmed.
---@param actor Actor
---@param battle Battle
---@return Actor[]
function space.foes(actor, battle)
  local fights_for = actor.fights_for
  local other_side = fights_for == "party" and battle.monsters or battle.party
  if fights_for == cache.side[actor] then
    return other_side
  end
  local foes = {}
  for _, candidate in ipairs(other_side) do
    if candidate.fights_for ~= fights_for then
      foes[#foes + 1] = candidate
    end
  end
  return foes
end

-- The nearest foe that `actor` may target, if one is within `radius`.
---@param actor Actor
---@param battle Battle
---@param radius number?
---@return Actor?
function space.nearest_foe(actor, battle, radius)
  local foes = space.foes(actor, battle)
  local x = actor.x
  local y = actor.y
  local nearest = nil
  local least_distance = (radius or math.huge) + ROUNDING
  for seat = 1, #foes do
    local foe = foes[seat]
    local dx = foe.x - x
    local dy = foe.y - y
    local distance = sqrt(dx * dx + dy * dy)
    if distance < least_distance and not conditions.cover(actor, foe) then
      nearest = foe
      least_distance = distance
    end
  end
  return nearest
end

return space
