-- The clock: who acts next, and what the world does until then.

local cache = require "bosswright/d20/cache"
local conditions = require "bosswright/d20/conditions"
local dice = require "bosswright/d20/dice"
local enemies = require "bosswright/d20/enemies"
local units = require "bosswright/d20/units"
local walks = require "bosswright/d20/walks"

local clock = {}

-- How often a monster with no target looks for heroes, in milliseconds.
local PROXIMITY_PERIOD = 450
local ROUND = units.ROUND
local TICK = units.TICK
local STATE = cache.state
local CONDITIONS = cache.conditions

-- `next_actor` runs many times a turn, and a local is quicker to reach than a field or a global.
local first_with = conditions.first_with
local think = enemies.think
local ceil = math.ceil
local max = math.max
local min = math.min
local rawget = rawget

-- The first multiple of `period` after `now`.
---@param now integer
---@param period integer
---@return integer
local function next_multiple(now, period)
  return now - now % period + period
end

---@alias D20Initiative { actor: Actor, total: integer }

-- The higher total goes first. A tie goes to the higher DEX, then to the party, and then to the lower id.
---@param first D20Initiative
---@param second D20Initiative
---@return boolean
local function goes_before(first, second)
  if first.total ~= second.total then
    return first.total > second.total
  elseif first.actor.dex ~= second.actor.dex then
    return first.actor.dex > second.actor.dex
  elseif first.actor.side ~= second.actor.side then
    return first.actor.side == "party"
  end
  return first.actor.id < second.actor.id
end

-- Rolls initiative, and spreads the first turns over one cadence in that order.
---@param battle Battle
function clock.roll_initiative(battle)
  local actors = battle.party
  for _, monster in ipairs(battle.monsters) do
    actors[#actors + 1] = monster
  end
  local entries = {}
  for index, actor in ipairs(actors) do
    local die = dice.of(actor, battle)
    entries[index] = { actor = actor, total = die(20) + dice.modifier(actor.dex) }
  end
  table.sort(entries, goes_before)
  for rank, entry in ipairs(entries) do
    entry.actor.state.ready_at = math.floor((rank - 1) * entry.actor.cadence / #entries)
    battle:emit("initiative", { actor = entry.actor, total = entry.total })
  end
end

-- Deals poison, and ends the statuses and the concentration that have run out. It repeats until nothing is due,
-- because one actor's hooks can make more due for another.
---@param battle Battle
---@param now integer
---@return Actor[] party The heroes who stand afterwards.
---@return Actor[] monsters The monsters who stand afterwards.
---@return number due When upkeep is next due.
---@return boolean is_settled Whether there was nothing to do.
local function upkeep(battle, now)
  local party = battle.party
  local monsters = battle.monsters
  local hero_count = #party
  ---@type number
  local due = next_multiple(now, ROUND)
  local is_settled = true
  for seat = 1, hero_count + #monsters do
    local actor = party[seat] or monsters[seat - hero_count]
    -- The cache has an entry only for an actor with no condition and no timed status.
    if not rawget(CONDITIONS, actor) then
      local actor_due, has_changed = conditions.upkeep(actor, battle, now)
      due = min(due, actor_due)
      if has_changed then
        is_settled = false
      end
    end
    if STATE[actor].concentrating_on and require("bosswright/d20/concentration").drop_if_over(actor, battle) then
      is_settled = false
    end
  end
  if not is_settled then
    party, monsters, due = upkeep(battle, now)
  end
  return party, monsters, due, is_settled
end

-- Finds the next turn, and moves whoever is walking until then. If something else happens first, such as the end of a
-- walk, this returns only that time. The kernel moves its clock there and asks again, so that events get true times.
--
-- `due` is the earliest time found so far at which something happens. `is_settled` stays true as long as asking again
-- before `due` would change nothing.
---@param battle Battle
---@return Actor? actor
---@return number? time
function clock.next_actor(battle)
  local now = battle.time
  local party, monsters, due, is_settled = upkeep(battle, now)
  local hero_count = #party
  if #monsters == 0 or hero_count == 0 then
    return nil
  end

  -- An open dialogue stops the clock.
  local battle_state = battle.state
  if battle_state.open_dialogue then
    local speaker = require("bosswright/d20/dialogue").ask(battle)
    if speaker then
      return speaker, now
    end
  end

  -- Each monster chooses its target and its mode.
  local is_proximity_due = now % PROXIMITY_PERIOD == 0
  for seat = 1, #monsters do
    local monster = monsters[seat]
    local state = STATE[monster]
    local has_turned = think(monster, state, battle, is_proximity_due)
    if has_turned then
      is_settled = false
    end
    local is_patrolling = state.mode == "patrol"
    if is_patrolling or state.plain_chase then
      due = min(due, next_multiple(now, PROXIMITY_PERIOD))
    end
  end
  if battle_state.follow then
    require("bosswright/d20/formations").follow(battle)
    is_settled = false
  end

  -- Each actor either walks or waits for its turn. The earliest turn wins, and a tie goes to the earlier seat.
  local active_walks = nil
  local next_up = nil
  for seat = 1, hero_count + #monsters do
    local actor = party[seat] or monsters[seat - hero_count]
    local state = STATE[actor]
    local statuses = CONDITIONS[actor]
    local is_roaming = state.mode == "patrol" or state.mode == "chase"
    local walk = nil
    if is_roaming or state.goal or state.walking_to then
      local is_rooted = first_with(statuses, "rooted") ~= nil
      walk = walks.update(actor, battle, now, is_rooted)
    end
    if walk then
      active_walks = active_walks or {}
      active_walks[#active_walks + 1] = walk
    elseif not is_roaming and not (statuses[1] and first_with(statuses, "helpless")) then
      local ready_at = state.ready_at or 0
      if ready_at < due then
        local turn_time = max(now, ceil(ready_at))
        if turn_time < due then
          next_up = actor
          due = turn_time
        end
      end
      if due == now then
        break
      end
    end
  end

  -- The walkers move until `due`, or for one tick if the fight is not settled.
  if active_walks and due > now then
    local limit = due
    if not is_settled then
      limit = min(due, next_multiple(now, TICK))
    end
    local time_reached, has_changed = walks.advance(active_walks, monsters, now, limit)
    due = time_reached
    if has_changed then
      is_settled = false
    end
  end

  if not next_up or (due > now and not is_settled) then
    return nil, due
  end
  STATE[next_up].ready_at = due + max(next_up.cadence, TICK)
  return next_up, due
end

return clock
