-- Distances and directions. An actor is a point too.

local conditions = require "bosswright/d20/conditions"
local known = require "bosswright/d20/known"

local space = {}

---@alias Point { x: number, y: number }|Actor

-- Positions are kept to thousandths, so a walk ends this near to its mark.
local ROUNDING = 0.01
local round, sqrt = math.round, math.sqrt

---@param a Point
---@param b Point
---@return number
function space.distance(a, b)
  local dx, dy = b.x - a.x, b.y - a.y
  return sqrt(dx * dx + dy * dy)
end

---@param a Point
---@param b Point
---@param radius number
---@return boolean
function space.within(a, b, radius)
  local dx, dy = b.x - a.x, b.y - a.y
  return sqrt(dx * dx + dy * dy) <= radius + ROUNDING
end

-- The unit vector from one point to another, and their distance. Going nowhere counts as up the screen.
---@param from Point
---@param to Point
---@return Point, number
function space.heading(from, to)
  local dx, dy = to.x - from.x, to.y - from.y
  local length = sqrt(dx * dx + dy * dy)
  return length > 0 and { x = dx / length, y = dy / length } or { x = 0, y = -1 }, length
end

---@param from Point
---@param heading Point
---@param length number
---@return { x: number, y: number }
function space.along(from, heading, length)
  return { x = from.x + heading.x * length, y = from.y + heading.y * length }
end

-- Whether `point` is within `width` of the line that runs from `from` to `overshoot` past `aim`.
---@param point Point
---@param from Point
---@param aim Point
---@param width number
---@param overshoot number
---@return boolean
function space.near_line(point, from, aim, width, overshoot)
  local heading, length = space.heading(from, aim)
  local dx, dy = point.x - from.x, point.y - from.y
  local ahead, aside = dx * heading.x + dy * heading.y, dx * heading.y - dy * heading.x
  return ahead >= 0 and ahead <= length + overshoot and math.abs(aside) <= width
end

-- A coordinate as events give it.
---@param value number
---@return number
function space.shown(value)
  return round(value * 10) / 10
end

---@param actor Actor
---@param battle Battle
---@return Actor[]
function space.foes(actor, battle)
  return known.side[actor] == "party" and battle.monsters or battle.party
end

-- The nearest foe that `actor` may target, if one is within `radius`.
---@param actor Actor
---@param battle Battle
---@param radius number?
---@return Actor?
function space.nearest_foe(actor, battle, radius)
  local foes, nearest, least = space.foes(actor, battle), nil, (radius or math.huge) + ROUNDING
  local x, y = actor.x, actor.y
  for seat = 1, #foes do
    local dx, dy = foes[seat].x - x, foes[seat].y - y
    local gap = sqrt(dx * dx + dy * dy)
    if gap < least and not conditions.cover(actor, foes[seat]) then
      nearest, least = foes[seat], gap
    end
  end
  return nearest
end

return space
