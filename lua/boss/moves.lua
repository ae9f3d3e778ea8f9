-- Weighted move lists and their cooldowns.

local host = require "host"
local fighters = require "boss/fighters"
local units = require "runtime/units"

local BATTLE, roll = host.BATTLE, host.battle_methods.roll

local LONGEST_WAIT = 255

local moves = { explaining = false }

-- Makes `list` the standing moves. Cooldowns carry over only to a list of the same content.
---@param fighter Fighter
---@param list PlanMoves
function moves.install(fighter, list)
  if not fighter.moves or fighter.moves.content ~= list.content then
    fighter.waits = table.create(#list, 0)
  end
  fighter.moves = list
end

---@param self Actor
---@param move PlanMove
---@return integer
local function ask_weight(self, move)
  local weight = units.call(move.weight_callback, self, BATTLE)
  if type(weight) ~= "number" or not (weight >= 0 and weight < math.huge) then
    host.running.callback = move.weight_callback
    error("`weight` must return a finite number from 0 up", 0)
  end
  return math.floor(weight)
end

---@param self Actor
---@param fighter Fighter
---@param weights integer[]
---@param chosen integer?
---@param draw string
local function explain(self, fighter, weights, chosen, draw)
  local lines = { "picks from its moves, " .. (fighter.enraged and "enraged, " or "") .. "in phase " .. fighter.phase }
  for index, move in ipairs(fighter.moves) do
    local wait = fighter.waits[index]
    lines[#lines + 1] = string.format("%s weight %-3d %-11s %s", index == chosen and ">" or " ", weights[index],
      wait > 0 and "cooldown " .. wait or "ready", host.describe_move(move.action))
  end
  lines[#lines + 1] = draw
  host.explain(self, table.concat(lines, "\n"))
end

-- Ticks the cooldowns, and gives each move's share of the draw: its weight if no move has less left to wait, or 0.
---@param self Actor
---@param fighter Fighter
---@param list PlanMoves
---@return integer[] shares, integer total, integer[] weights
local function tick(self, fighter, list)
  local waits, weights, least = fighter.waits, list.weights, LONGEST_WAIT
  if list.asks_weights then
    weights = table.clone(weights)
  end
  fighter.cooling = false
  for index = 1, #list do
    if list[index].weight_callback then
      weights[index] = ask_weight(self, list[index])
    end
    local wait = waits[index]
    if wait > 0 then
      wait = wait - 1
      waits[index], fighter.cooling = wait, fighter.cooling or wait > 0
    end
    if wait < least and weights[index] > 0 then
      least = wait
    end
  end
  local shares, total = fighter.cooling and table.clone(weights) or weights, 0
  for index = 1, #list do
    if waits[index] > least then
      shares[index] = 0
    end
    total = total + shares[index]
  end
  return shares, total, weights
end

-- One pick: a draw chooses by share, unless one move has it all.
---@param self Actor
---@param fighter Fighter
---@param list PlanMoves
---@return PlanMove?
function moves.pick(self, fighter, list)
  local shares, total, weights = list.weights, list.total, list.weights
  if fighter.cooling or list.asks_weights then
    shares, total, weights = tick(self, fighter, list)
  end
  local chosen, drawn = total > 0 and table.find(shares, total) or nil, nil
  if not chosen and total > 0 then
    drawn, chosen = roll(BATTLE, total), 1
    local reach = shares[1]
    while drawn >= reach do
      chosen = chosen + 1
      reach = reach + shares[chosen]
    end
  end
  if moves.explaining then
    explain(self, fighter, weights, chosen,
      drawn and string.format("drew %d from 0..%d", drawn, total - 1) or "no draw: fewer than two moves were ready")
  end
  return list[chosen]
end

-- The first standing move that is identical to `move` takes its cooldown.
---@param fighter Fighter
---@param move PlanMove
function moves.start_cooldown(fighter, move)
  for index, standing in ipairs(fighter.moves) do
    if standing.content == move.content then
      fighter.waits[index], fighter.cooling = math.min(move.cooldown + 1, LONGEST_WAIT), true
      return
    end
  end
end

-- The moves that must sit out, for a status display.
---@param self Actor
---@return { move: string, turns: integer }[]
function moves.cooldowns(self)
  local fighter, waiting = fighters.of[self], {}
  for index, wait in ipairs(fighter.waits) do
    if wait > 1 then
      waiting[#waiting + 1] = { move = host.describe_move(fighter.moves[index].action), turns = wait - 1 }
    end
  end
  return waiting
end

return moves
