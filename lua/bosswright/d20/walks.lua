-- Straight walks: the events that open and close one, and the ticks in between.

local cache = require "bosswright/d20/cache"
local enemies = require "bosswright/d20/enemies"
local space = require "bosswright/d20/space"
local units = require "bosswright/d20/units"

local walks = {}

local STATE = cache.state
local TICK = units.TICK

local shown = space.shown
local within = space.within
local min = math.min
local round = math.round
local sqrt = math.sqrt

-- A walk that was ordered, kept as `state.goal`. The actor takes no turn until the walk ends.
---@class D20Goal
---@field at Point The destination.
---@field short number How far short of the destination the walk ends.
---@field gives_up integer? The time at which a pursuit ends anyway.

-- A walk in progress: an order, a chase or a patrol.
---@class D20Walk: D20Goal
---@field actor Actor
---@field speed number
---@field from Point In `advance`, a copy of the actor's place.
---@field to Point In `advance`, a copy of the destination's place.

-- Emits a `halt`. `state.walking_to` and `state.walking_speed` hold what its last `walk` event said.
---@param actor Actor
---@param battle Battle
function walks.halt(actor, battle)
  local state = STATE[actor]
  state.walking_to = nil
  state.walking_speed = nil
  battle:emit("halt", { actor = actor, x = shown(actor.x), y = shown(actor.y) })
end

-- The walk that `actor` is on, if any. Emits an event when it sets off, changes course or speed, or halts.
---@param actor Actor
---@param battle Battle
---@param now integer
---@param is_rooted boolean
---@return D20Walk?
function walks.update(actor, battle, now, is_rooted)
  local state = STATE[actor]
  local speed = actor.speed
  local is_stuck = is_rooted or speed <= 0

  local goal = state.goal
  -- The end of a walk to a point always emits `halt`. A pursuit may run on into a monster's chase.
  local must_halt = false
  if goal then
    local has_given_up = goal.gives_up and now >= goal.gives_up
    if is_stuck or has_given_up or within(actor, goal.at, goal.short) then
      must_halt = not goal.gives_up
      goal = nil
      state.goal = nil
    end
  end

  local destination, stop_distance
  if goal then
    destination = goal.at
    stop_distance = goal.short
  else
    destination, stop_distance = enemies.course(actor)
  end
  if is_stuck then
    destination = nil
  end
  if must_halt or (state.walking_to and not destination) then
    walks.halt(actor, battle)
  end
  if not destination then
    return nil
  end

  if state.walking_to ~= destination or state.walking_speed ~= speed then
    state.walking_to = destination
    state.walking_speed = speed
    -- A point is a table, and an actor is userdata.
    local followed_actor = nil
    if type(destination) ~= "table" then
      followed_actor = destination
    end
    local shown_distance = nil
    if stop_distance > 0 then
      shown_distance = stop_distance
    end
    battle:emit("walk", {
      actor = actor, x = shown(actor.x), y = shown(actor.y), to_x = shown(destination.x), to_y = shown(destination.y),
      speed = speed, target = followed_actor, within = shown_distance,
    })
  end
  return {
    actor = actor, speed = speed, at = destination, short = stop_distance, gives_up = goal and goal.gives_up,
    from = actor, to = destination,
  }
end

-- Moves `from` up to `stride` pixels towards `to`, and rounds it to thousandths as the kernel does an actor's place.
---@param from Point
---@param to Point
---@param stop_distance number
---@param stride number
local function step(from, to, stop_distance, stride)
  local dx = to.x - from.x
  local dy = to.y - from.y
  local length = sqrt(dx * dx + dy * dy)
  if length > stop_distance then
    stride = min(length - stop_distance, stride)
    from.x = round((from.x + dx / length * stride) * 1000) / 1000
    from.y = round((from.y + dy / length * stride) * 1000) / 1000
  end
end

-- Moves the walkers from `now` to `limit`, or to the first tick at which a walk ends or a monster's mode would change.
-- The ticks move copies of the walkers' places, because `actor:set` is slow.
---@param active_walks D20Walk[]
---@param monsters Actor[]
---@param now number
---@param limit number
---@return number time_reached
---@return boolean has_changed Whether a walk ended or a mode would change.
function walks.advance(active_walks, monsters, now, limit)
  -- Each actor has one copy, so that a pursuer follows its quarry's steps.
  local copies = {}
  ---@param point Point
  ---@return { x: number, y: number }
  local function copy_of(point)
    local copy = copies[point] or { x = point.x, y = point.y }
    copies[point] = copy
    return copy
  end
  for index = 1, #active_walks do
    local walk = active_walks[index]
    walk.from = copy_of(walk.actor)
    walk.to = copy_of(walk.at)
  end

  -- A duel is a monster and its target, of whom at least one may move.
  local duels = {}
  for seat = 1, #monsters do
    local monster = monsters[seat]
    local state = STATE[monster]
    local target = state.threat and state.threat.target
    if target and (copies[monster] or copies[target]) then
      duels[#duels + 1] = {
        monster = copy_of(monster),
        target = copy_of(target),
        reach = enemies.reach(monster, state),
        was_in_reach = state.mode == "attack",
      }
    end
  end

  local has_changed = false
  repeat
    local next_tick = min(limit, now - now % TICK + TICK)
    for index = 1, #active_walks do
      local walk = active_walks[index]
      step(walk.from, walk.to, walk.short, walk.speed * (next_tick - now) / 1000)
    end
    now = next_tick
    for index = 1, #active_walks do
      local walk = active_walks[index]
      if (walk.gives_up and now >= walk.gives_up) or within(walk.from, walk.to, walk.short) then
        has_changed = true
        break
      end
    end
    for index = 1, #duels do
      if has_changed then
        break
      end
      local duel = duels[index]
      local is_in_reach = within(duel.monster, duel.target, duel.reach)
      has_changed = is_in_reach ~= duel.was_in_reach
    end
  until has_changed or now >= limit

  for index = 1, #active_walks do
    local walk = active_walks[index]
    walk.actor:set(walk.from --[[@as Changes]])
  end
  return now, has_changed
end

return walks
