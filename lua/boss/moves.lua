-- Weighted move lists and their cooldowns. A cooldown is kept as the number of the pick at which it ends.

local host = require "host"
local fighters = require "boss/fighters"
local units = require "runtime/units"

local BATTLE, roll, call = host.BATTLE, host.roll, units.call

local LONGEST_WAIT = 255
-- How many values one draw of the dice can have.
local DRAW_VALUES = 32768
local has_fractional_weights = host.has_fractional_weights

local moves = { explaining = false }

-- Makes `list` the standing moves. Cooldowns carry over only to a list of the same content.
---@param fighter Fighter
---@param list PlanMoves
function moves.install(fighter, list)
  if not fighter.moves or fighter.moves.content ~= list.content then
    fighter.ready_at, fighter.all_ready_at = table.create(#list, 0), 0
  end
  fighter.moves = list
end

-- Brings the weights that functions give up to date. Every pick does, so none outlives its pick.
---@param self Actor
---@param list PlanMoves
---@param asked integer[]
---@return number total Their sum.
---@return boolean has_fractions
local function ask_weights(self, list, asked)
  local total, has_fractions = 0, false
  for place = 1, #asked do
    local index = asked[place]
    local callback = list[index].weight_callback --[[@as integer]]
    local weight = call(callback, self, BATTLE)
    if type(weight) ~= "number" or not (weight >= 0 and weight < math.huge) then
      host.running.callback = callback
      error("`weight` must return a finite number from 0 up", 0)
    end
    if weight % 1 ~= 0 then
      weight, has_fractions = has_fractional_weights and weight or math.floor(weight), has_fractional_weights
    end
    list.weights[index], total = weight, total + weight
  end
  return total, has_fractions
end

---@param self Actor
---@param fighter Fighter
---@param weights number[]
---@param chosen integer?
---@param draw string
local function explain(self, fighter, weights, chosen, draw)
  local lines = { "picks from its moves, " .. (fighter.enraged and "enraged, " or "") .. "in phase " .. fighter.phase }
  for index, move in ipairs(fighter.moves) do
    local wait = fighter.ready_at[index] - fighter.picks
    lines[#lines + 1] = string.format("%s weight %-3s %-11s %s", index == chosen and ">" or " ",
      tostring(weights[index]), wait > 0 and "cooldown " .. wait or "ready", host.describe_move(move.action))
  end
  lines[#lines + 1] = draw
  host.explain(self, table.concat(lines, "\n"))
end

-- The moves in the draw are those ready by `pick`, or failing any, those ready soonest.
---@param weights number[]
---@param ready_at integer[]
---@param pick integer
---@return number horizon The pick by which they are ready.
---@return number total Their weight.
local function in_the_draw(weights, ready_at, pick)
  local horizon, total = math.huge, 0
  for index = 1, #weights do
    local weight, ready = weights[index], math.max(ready_at[index], pick)
    if weight > 0 and ready < horizon then
      horizon, total = ready, weight
    elseif ready == horizon then
      total = total + weight
    end
  end
  return horizon, total
end

-- One pick: a draw chooses by weight, unless one move has it all.
---@param self Actor
---@param fighter Fighter
---@param list PlanMoves
---@return PlanMove?
function moves.pick(self, fighter, list)
  local ready_at, pick = fighter.ready_at, fighter.picks + 1
  fighter.picks = pick
  ---@type number[], number, number
  local weights, horizon, total = list.weights, pick, list.total
  local asked, is_scaled = list.asked, list.has_fractions
  if asked then
    local sum, has_fractions = ask_weights(self, list, asked)
    total = total + sum
    is_scaled = is_scaled or has_fractions or (has_fractional_weights and total > DRAW_VALUES)
  end
  if pick < fighter.all_ready_at then
    horizon, total = in_the_draw(weights, ready_at, pick)
  end
  local chosen, drawn
  if total > 0 then
    chosen = 1
    while weights[chosen] == 0 or ready_at[chosen] > horizon do
      chosen = chosen + 1
    end
    local reach = weights[chosen]
    if reach < total then
      drawn = is_scaled and roll(DRAW_VALUES) / DRAW_VALUES * total or roll(total --[[@as integer]])
      while drawn >= reach do
        chosen = chosen + 1
        if ready_at[chosen] <= horizon then
          reach = reach + weights[chosen]
        end
      end
    end
  end
  if moves.explaining then
    local draw = drawn and string.format("drew %.10g from 0..%.10g", drawn, is_scaled and total or total - 1)
    explain(self, fighter, weights, chosen, draw or "no draw: fewer than two moves were ready")
  end
  return list[chosen]
end

-- The first standing move that is identical to `move` takes its cooldown.
---@param fighter Fighter
---@param move PlanMove
function moves.start_cooldown(fighter, move)
  local list, ready = fighter.moves or {}, fighter.picks + math.min(move.cooldown + 1, LONGEST_WAIT)
  for index = 1, #list do
    if list[index].content == move.content then
      fighter.ready_at[index], fighter.all_ready_at = ready, math.max(fighter.all_ready_at, ready)
      return
    end
  end
end

-- The moves that must sit out, for a status display.
---@param self Actor
---@return { move: string, turns: integer }[]
function moves.cooldowns(self)
  local fighter, waiting = fighters.of[self], {}
  for index, ready in ipairs(fighter.ready_at) do
    local turns = ready - fighter.picks - 1
    if turns > 0 then
      waiting[#waiting + 1] = { move = host.describe_move(fighter.moves[index].action), turns = turns }
    end
  end
  return waiting
end

return moves
