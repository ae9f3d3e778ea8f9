-- The clock: who acts next, and what the world does until then.

local conditions = require "bosswright/d20/conditions"
local dice = require "bosswright/d20/dice"
local enemies = require "bosswright/d20/enemies"
local formations = require "bosswright/d20/formations"
local space = require "bosswright/d20/space"
local units = require "bosswright/d20/units"

local clock = {}

local PROXIMITY_PERIOD = 450

-- A walk that was ordered, kept as `state.goal`. Its owner takes no turn until it ends.
---@class D20Goal
---@field at Point
---@field short number How far short of `at` it ends.
---@field gives_up integer? When a pursuit ends anyway.

---@param now integer
---@param period integer
---@return integer
local function next_multiple(now, period)
  return now - now % period + period
end

---@param battle Battle
---@return Actor[]
local function standing(battle)
  local all, monsters = battle.party, battle.monsters
  return table.move(monsters, 1, #monsters, #all + 1, all)
end

-- Rolls initiative, and spreads the first turns over one cadence in that order.
---@param battle Battle
function clock.roll_initiative(battle)
  local entries = {}
  for index, actor in ipairs(standing(battle)) do
    entries[index] = { actor = actor, total = dice.of(actor, battle)(20) + dice.modifier(actor.dex) }
  end
  table.sort(entries, function(a, b)
    if a.total ~= b.total then
      return a.total > b.total
    elseif a.actor.dex ~= b.actor.dex then
      return a.actor.dex > b.actor.dex
    elseif a.actor.side ~= b.actor.side then
      return a.actor.side == "party"
    end
    return a.actor.id < b.actor.id
  end)
  for place, entry in ipairs(entries) do
    entry.actor.state.ready_at = math.floor((place - 1) * entry.actor.cadence / #entries)
    battle:emit("initiative", { actor = entry.actor, total = entry.total })
  end
end

-- Ends the actor's ordered walk if it is over, and gives the walk that is left.
---@param actor Actor
---@param battle Battle
---@param now integer
---@param is_stuck boolean
---@return D20Goal?
local function remaining_goal(actor, battle, now, is_stuck)
  local state = actor.state
  local goal = state.goal
  if goal and (is_stuck or now >= (goal.gives_up or math.huge) or space.within(actor, goal.at, goal.short)) then
    state.goal = nil
    if not goal.gives_up then
      battle:emit("halt", { actor = actor, x = math.round(actor.x * 10) / 10, y = math.round(actor.y * 10) / 10 })
    end
  end
  return state.goal
end

-- Lets every monster think.
---@param battle Battle
---@param now integer
---@return boolean is_engaged, boolean is_watched Whether a proximity check could change anything.
local function think(battle, now)
  local is_engaged, is_watched = false, false
  for _, monster in ipairs(battle.monsters) do
    enemies.think(monster, battle, now % PROXIMITY_PERIOD == 0 and not conditions.with(monster.statuses, "helpless"))
    local state = monster.state
    is_engaged = is_engaged or state.mode ~= "patrol"
    is_watched = is_watched or state.mode == "patrol" or state.plain_chase == true
  end
  return is_engaged, is_watched
end

-- Gives the turn that is due now. If none is, it moves whoever is walking and gives the time at which to look again:
-- one tick on while anything moves, and otherwise the next moment at which anything can happen.
---@param battle Battle
---@return Actor?, integer?
function clock.next_actor(battle)
  local now = battle.time
  ---@type number
  local due = next_multiple(now, units.ROUND)
  for _, actor in ipairs(standing(battle)) do
    due = math.min(due, conditions.upkeep(actor, battle, now))
  end
  if not battle.party[1] or not battle.monsters[1] then
    return nil
  end
  local is_engaged, is_watched = think(battle, now)
  if is_watched then
    due = math.min(due, next_multiple(now, PROXIMITY_PERIOD))
  end
  if battle.state.follow and not is_engaged then
    formations.follow(battle)
  end

  local walks = {}
  for _, actor in ipairs(standing(battle)) do
    local state, statuses = actor.state, actor.statuses
    local is_stuck = actor.speed <= 0 or conditions.with(statuses, "rooted") ~= nil
    local goal = remaining_goal(actor, battle, now, is_stuck)
    if goal then
      walks[#walks + 1] = { actor = actor, at = goal.at, short = goal.short }
    elseif state.mode == "patrol" or state.mode == "chase" then
      local at, short = enemies.course(actor)
      walks[#walks + 1] = at and not is_stuck and { actor = actor, at = at, short = short } or nil
    elseif not conditions.with(statuses, "helpless") then
      if (state.ready_at or 0) <= now then
        state.ready_at = now + math.max(actor.cadence, units.TICK)
        return actor, now
      end
      due = math.min(due, math.ceil(state.ready_at))
    end
  end
  if walks[1] then
    due = math.min(due, next_multiple(now, units.TICK))
  end
  for _, walk in ipairs(walks) do
    space.walk(walk.actor, walk.at, walk.short, due - now)
  end
  return nil, due --[[@as integer]]
end

return clock
