-- The clock: who acts next, and what the world does until then.

local conditions = require "bosswright/d20/conditions"
local dice = require "bosswright/d20/dice"
local enemies = require "bosswright/d20/enemies"
local known = require "bosswright/d20/known"
local units = require "bosswright/d20/units"
local walks = require "bosswright/d20/walks"

local clock = {}

local PROXIMITY_PERIOD = 450
local STATE, CONDITIONS, with = known.state, known.conditions, conditions.with
local ROUND, TICK, think = units.ROUND, units.TICK, enemies.think
local ceil, max, min, rawget = math.ceil, math.max, math.min, rawget

---@param now integer
---@param period integer
---@return integer
local function next_multiple(now, period)
  return now - now % period + period
end

-- Rolls initiative, and spreads the first turns over one cadence in that order.
---@param battle Battle
function clock.roll_initiative(battle)
  local entries, party, monsters = {}, battle.party, battle.monsters
  for index, actor in ipairs(table.move(monsters, 1, #monsters, #party + 1, party)) do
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

-- Does everyone's upkeep until none is due, since the hooks of one can bring on another.
---@param battle Battle
---@param now integer
---@return Actor[] party, Actor[] monsters Those who then stand.
---@return number due When more is due.
---@return boolean is_settled Whether there was nothing to do.
local function upkeep(battle, now)
  local party, monsters = battle.party, battle.monsters
  ---@type number
  local due, is_settled, heroes = next_multiple(now, ROUND), true, #party
  for seat = 1, heroes + #monsters do
    local actor = seat <= heroes and party[seat] or monsters[seat - heroes]
    -- An entry there means that it has nothing to keep up.
    if not rawget(CONDITIONS, actor) then
      local next_due, has_acted = conditions.upkeep(actor, battle, now)
      due, is_settled = min(due, next_due), is_settled and not has_acted
    end
    if STATE[actor].concentrating_on and require("bosswright/d20/concentration").review(actor, battle) then
      is_settled = false
    end
  end
  if not is_settled then
    party, monsters, due = upkeep(battle, now)
  end
  return party, monsters, due, is_settled
end

-- Gives the next turn, and moves whoever is walking until then. If something else happens first, it gives only that
-- time, since an event takes its time from the clock.
---@param battle Battle
---@return Actor?, number?
function clock.next_actor(battle)
  local now = battle.time
  -- While the fight is settled, asking again before `due` would change nothing.
  local party, monsters, due, is_settled = upkeep(battle, now)
  local heroes = #party
  if #monsters == 0 or heroes == 0 then
    return nil
  end
  local shared = battle.state
  local speaker = shared.open_dialogue and require("bosswright/d20/dialogue").ask(battle)
  if speaker then
    return speaker, now
  end
  local is_engaged = false
  for seat = 1, #monsters do
    local state = STATE[monsters[seat]]
    local has_turned = think(monsters[seat], state, battle, now % PROXIMITY_PERIOD == 0)
    is_settled, is_engaged = is_settled and not has_turned, is_engaged or state.mode ~= "patrol"
    if state.mode == "patrol" or state.plain_chase then
      due = min(due, next_multiple(now, PROXIMITY_PERIOD))
    end
  end
  if not is_engaged and shared.follow then
    require("bosswright/d20/formations").follow(battle)
    is_settled = false
  end

  local walking, next_up = nil, nil
  for seat = 1, heroes + #monsters do
    local actor = seat <= heroes and party[seat] or monsters[seat - heroes]
    local state, statuses = STATE[actor], CONDITIONS[actor]
    local is_roaming = state.mode == "patrol" or state.mode == "chase"
    local walk = (is_roaming or state.goal or state.walking_to)
      and walks.update(actor, battle, now, with(statuses, "rooted") ~= nil)
    if walk then
      walking = walking or {}
      walking[#walking + 1] = walk
    elseif not is_roaming and not (statuses[1] and with(statuses, "helpless")) then
      local ready_at = state.ready_at or 0
      if ready_at < due then
        ready_at = ready_at > now and ceil(ready_at) or now
      end
      if ready_at < due then
        next_up, due = actor, ready_at
      end
      if due == now then
        break
      end
    end
  end

  if walking and due > now then
    local limit = is_settled and due or min(due, next_multiple(now, TICK))
    local reached, has_changed = walks.advance(walking, monsters, now, limit)
    due, is_settled = reached, is_settled and not has_changed
  end
  if not next_up or due > now and not is_settled then
    return nil, due
  end
  STATE[next_up].ready_at = due + max(next_up.cadence, TICK)
  return next_up, due
end

return clock
