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

-- One pick: the cooldowns tick, then one draw chooses by weight among the moves with the least left to wait.
---@param self Actor
---@param fighter Fighter
---@param list PlanMoves
---@return PlanMove?
function moves.pick(self, fighter, list)
  local waits, weights = fighter.waits, table.create(#list, 0)
  local least, total, candidates, chosen = math.huge, 0, 0, nil
  for index = 1, #list do
    local move, wait = list[index], waits[index]
    if wait > 0 then
      wait = wait - 1
      waits[index] = wait
    end
    local weight = move.weight_callback and ask_weight(self, move) or move.weight
    weights[index] = weight
    if weight > 0 and wait <= least then
      if wait < least then
        least, total, candidates = wait, 0, 0
      end
      total, candidates, chosen = total + weight, candidates + 1, index
    end
  end
  local drawn
  if candidates > 1 then
    drawn = roll(BATTLE, total)
    local left = drawn
    for index = 1, #list do
      if waits[index] == least then
        left = left - weights[index]
        if left < 0 then
          chosen = index
          break
        end
      end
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
      fighter.waits[index] = math.min(move.cooldown + 1, LONGEST_WAIT)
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
