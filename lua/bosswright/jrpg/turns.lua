-- Who acts next: everyone once a round, or each whenever its gauge fills.

local actions = require "bosswright/jrpg/actions"

local turns = {}

turns.ROUND_MS = 6000
local GUARD_PRIORITY = 100

---@class JrpgTurns
---@field next_actor fun(battle: Battle): Actor?, number?
---@field upcoming fun(battle: Battle): Actor[]

-- Those who stand, lowest rank first. Ties go to the party, and then to the lower seat.
---@param battle Battle
---@param rank fun(actor: Actor): number
---@return Actor[]
local function ranked(battle, rank)
  local actors = {}
  local ranks = {}
  for _, side in ipairs { battle.party, battle.monsters } do
    for _, actor in ipairs(side) do
      local own = rank(actor)
      local place = #actors + 1
      while place > 1 and ranks[place - 1] > own do
        actors[place] = actors[place - 1]
        ranks[place] = ranks[place - 1]
        place = place - 1
      end
      actors[place] = actor
      ranks[place] = own
    end
  end
  return actors
end

---@param game JrpgGame
---@return JrpgTurns
function turns.by_round(game)
  -- Priority counts for more than any agility.
  local function rank(actor, luck)
    local order = actor.order
    local skill = order and actions.skill_of(game, order)
    local priority = 0
    if order and order.guard then
      priority = GUARD_PRIORITY
    elseif skill and skill.priority then
      priority = skill.priority
    end
    return -(priority * 1e10 + actor.agi + luck)
  end

  return {
    -- The queue is drawn at the first turn, once the orders are in.
    next_actor = function(battle)
      local state = battle.state
      if state.queue_round ~= battle.round then
        state.queue_round = battle.round
        state.queue = ranked(battle, function(actor)
          return rank(actor, battle:roll(5 + math.max(actor.agi, 0) / 4))
        end)
      end
      local actor
      repeat
        actor = table.remove(state.queue, 1)
      until not actor or actor.alive
      return actor
    end,
    upcoming = function(battle)
      local state = battle.state
      if state.queue_round == battle.round and state.queue then
        return state.queue
      end
      return ranked(battle, function(actor) return rank(actor, 0) end)
    end,
  }
end

-- Someone with the opening line-up's mean agility acts once a round.
---@param round_ms integer
---@return JrpgTurns
function turns.by_gauge(round_ms)
  local function wait(actor, pace)
    return math.max(1, math.floor(pace / math.max(actor.agi, 1)))
  end

  local function pace_of(battle)
    local actors = battle:actors { alive = true }
    local sum = 0
    for _, actor in ipairs(actors) do
      sum = sum + math.max(actor.agi, 1)
    end
    return round_ms * sum / #actors
  end

  return {
    next_actor = function(battle)
      local state = battle.state
      local now = battle.time
      state.pace = state.pace or pace_of(battle)
      local first = ranked(battle, function(actor)
        -- Whoever has just arrived or got up starts with a gauge up to half full.
        if (actor.state.due or -1) < now then
          local full = wait(actor, state.pace)
          actor.state.due = now + full - battle:roll(full / 2 + 1)
        end
        return actor.state.due
      end)[1]
      local at = first.state.due
      -- The round closes first, and may change who is next.
      if at >= battle.round * round_ms then
        return nil, battle.round * round_ms
      end
      first.state.due = at + wait(first, state.pace)
      return first, at
    end,
    upcoming = function(battle)
      return ranked(battle, function(actor) return actor.state.due or battle.time + round_ms end)
    end,
  }
end

return turns
