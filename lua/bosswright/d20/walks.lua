-- Straight walks: the events that open and close one, and the ticks in between.

local enemies = require "bosswright/d20/enemies"
local known = require "bosswright/d20/known"
local space = require "bosswright/d20/space"
local units = require "bosswright/d20/units"

local walks = {}

local STATE, TICK, shown, within = known.state, units.TICK, space.shown, space.within
local min, round, sqrt = math.min, math.round, math.sqrt

-- A walk. One that was ordered is kept as `state.goal`, and its owner takes no turn until it ends.
---@class D20Goal
---@field at Point
---@field short number How far short of `at` it ends.
---@field gives_up integer? When a pursuit ends anyway.

---@class D20Walk: D20Goal
---@field actor Actor
---@field speed number
---@field from Point While it advances, a copy of where its actor is.
---@field to Point The same for `at`.

---@param actor Actor
---@param battle Battle
function walks.halt(actor, battle)
  STATE[actor].walking_to, STATE[actor].walking_speed = nil, nil
  battle:emit("halt", { actor = actor, x = shown(actor.x), y = shown(actor.y) })
end

-- The walk that `actor` is on, if any. Records its setting off, a change of its course or speed, and its halt.
---@param actor Actor
---@param battle Battle
---@param now integer
---@param is_rooted boolean
---@return D20Walk?
function walks.update(actor, battle, now, is_rooted)
  local state, speed = STATE[actor], actor.speed
  local goal, is_stuck, has_arrived = state.goal, is_rooted or speed <= 0, false
  if goal and (is_stuck or now >= (goal.gives_up or math.huge) or within(actor, goal.at, goal.short)) then
    has_arrived, goal, state.goal = not goal.gives_up, nil, nil
  end
  local at, short
  if goal then
    at, short = goal.at, goal.short
  else
    at, short = enemies.course(actor)
  end
  at = not is_stuck and at or nil
  if has_arrived or not at and state.walking_to then
    walks.halt(actor, battle)
  end
  if at and (state.walking_to ~= at or state.walking_speed ~= speed) then
    state.walking_to, state.walking_speed = at, speed
    battle:emit("walk", {
      actor = actor, x = shown(actor.x), y = shown(actor.y), to_x = shown(at.x), to_y = shown(at.y), speed = speed,
      target = type(at) ~= "table" and at or nil, within = short > 0 and short or nil,
    })
  end
  return at and {
    actor = actor, speed = speed, at = at, short = short, gives_up = goal and goal.gives_up, from = actor, to = at,
  }
end

-- Moves `from` towards `to`, and rounds it to thousandths as the kernel does an actor's place.
---@param from Point
---@param to Point
---@param short number
---@param stride number
local function step(from, to, short, stride)
  local dx, dy = to.x - from.x, to.y - from.y
  local length = sqrt(dx * dx + dy * dy)
  if length > short then
    stride = min(length - short, stride)
    from.x = round((from.x + dx / length * stride) * 1000) / 1000
    from.y = round((from.y + dy / length * stride) * 1000) / 1000
  end
end

-- Moves the walkers from `now` to `limit`, or to the first tick at which a walk ends or a monster's mode would change.
-- It works on copies of their places, because `set` is slow.
---@param walking D20Walk[]
---@param monsters Actor[]
---@param now number
---@param limit number
---@return number reached, boolean has_changed
function walks.advance(walking, monsters, now, limit)
  local places, duels = {}, {}
  ---@param point Point
  ---@return { x: number, y: number }
  local function place_of(point)
    local place = places[point] or { x = point.x, y = point.y }
    places[point] = place
    return place
  end
  for index = 1, #walking do
    local walk = walking[index]
    walk.from, walk.to = place_of(walk.actor), place_of(walk.at)
  end
  for seat = 1, #monsters do
    local monster = monsters[seat]
    local state = STATE[monster]
    local target = state.threat and state.threat.target
    if target and (places[monster] or places[target]) then
      duels[#duels + 1] = {
        a = place_of(monster), b = place_of(target), reach = enemies.reach(monster, state),
        is_near = state.mode == "attack",
      }
    end
  end

  local has_changed = false
  repeat
    local tick = min(limit, now - now % TICK + TICK)
    for index = 1, #walking do
      local walk = walking[index]
      step(walk.from, walk.to, walk.short, walk.speed * (tick - now) / 1000)
    end
    now = tick
    for index = 1, #walking do
      local walk = walking[index]
      has_changed = has_changed or walk.gives_up ~= nil and now >= walk.gives_up
        or within(walk.from, walk.to, walk.short)
    end
    for index = 1, #duels do
      local duel = duels[index]
      has_changed = has_changed or within(duel.a, duel.b, duel.reach) ~= duel.is_near
    end
  until has_changed or now >= limit

  for index = 1, #walking do
    walking[index].actor:set(walking[index].from --[[@as Changes]])
  end
  return now, has_changed
end

return walks
