-- Dice, and the notation that spells write them in.

local STATE = require("bosswright/d20/cache").state

local dice = {}

-- Each notation that has been read.
---@type table<string, { count: number?, sides: number?, bonus: number }>
local readings = {}

-- Rolls from 1 to `sides`.
---@alias Die fun(sides: integer): integer

-- The die that `actor` rolls. It shows the faces in `state.loaded_dice` first, so that a test can choose them.
---@param actor Actor
---@param battle Battle
---@return Die
function dice.of(actor, battle)
  local loaded = STATE[actor].loaded_dice
  return function(sides)
    local loaded_face = loaded and table.remove(loaded, 1)
    return loaded_face or battle:roll(sides) + 1
  end
end

-- Reads "8d6" or "2d4+2"; nil for anything else.
---@param notation any
---@return number? count, number? sides, number? bonus
function dice.read(notation)
  local reading = readings[notation]
  if not reading then
    local count, sides, bonus = string.match(tostring(notation), "^(%d%d?)d([1-9]%d?%d?)(.*)$")
    if not count then
      return nil
    elseif bonus ~= "" and not string.match(bonus, "^[+-]%d+$") then
      return nil
    end
    reading = { count = tonumber(count), sides = tonumber(sides), bonus = tonumber(bonus) or 0 }
    readings[notation] = reading
  end
  return reading.count, reading.sides, reading.bonus
end

-- What is wrong with a notation, if anything.
---@param notation any
---@return string?
function dice.fault(notation)
  if not dice.read(notation) then
    return "`" .. tostring(notation) .. "` is not dice; write them as \"8d6\" or \"2d4+2\""
  end
end

-- Rolls a notation. The total is never below 0.
---@param die Die
---@param notation string
---@return integer total, integer[] faces
function dice.roll(die, notation)
  local count, sides, bonus = dice.read(notation)
  local total = bonus
  local faces = {}
  for index = 1, count do
    faces[index] = die(sides --[[@as integer]])
    total = total + faces[index]
  end
  return math.max(0, total --[[@as integer]]), faces
end

-- One d20, or the higher of two at advantage, or the lower of two at disadvantage.
---@param die Die
---@param edge integer 1 is advantage, -1 is disadvantage, and 0 is neither.
---@return integer
function dice.d20(die, edge)
  local first = die(20)
  if edge > 0 then
    return math.max(first, die(20))
  elseif edge < 0 then
    return math.min(first, die(20))
  end
  return first
end

-- The modifier of an ability score.
---@param score integer
---@return integer
function dice.modifier(score)
  return math.floor((score - 10) / 2)
end

return dice
