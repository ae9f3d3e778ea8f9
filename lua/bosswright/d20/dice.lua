-- Dice, and the notation that spells write them in.

local STATE = require("bosswright/d20/known").state

local dice = {}

-- Notations that have been read: the count, the sides and the bonus.
---@type table<string, number[]>
local readings = {}

---@alias Die fun(sides: integer): integer

-- The die that `actor` rolls. It shows the faces in `state.loaded_dice` first, so that a test can choose them.
---@param actor Actor
---@param battle Battle
---@return Die
function dice.of(actor, battle)
  local loaded = STATE[actor].loaded_dice
  return function(sides)
    return loaded and table.remove(loaded, 1) or battle:roll(sides) + 1
  end
end

-- Reads "8d6" or "2d4+2"; nil for anything else.
---@param notation any
---@return number? count, number? sides, number? bonus
function dice.read(notation)
  local reading = readings[notation]
  if not reading then
    local count, sides, rest = string.match(tostring(notation), "^(%d%d?)d([1-9]%d?%d?)(.*)$")
    if not (count and (rest == "" or string.match(rest, "^[+-]%d+$"))) then
      return nil
    end
    reading = { tonumber(count), tonumber(sides), tonumber(rest) or 0 }
    readings[notation] = reading
  end
  return reading[1], reading[2], reading[3]
end

-- What is wrong with a notation, if anything.
---@param notation any
---@return string?
function dice.fault(notation)
  if not dice.read(notation) then
    return "`" .. tostring(notation) .. "` is not dice; write them as \"8d6\" or \"2d4+2\""
  end
end

---@param die Die
---@param notation string
---@return integer total, integer[] faces
function dice.roll(die, notation)
  local count, sides, total = dice.read(notation)
  local faces = {}
  for place = 1, count do
    faces[place] = die(sides --[[@as integer]])
    total = total + faces[place]
  end
  return math.max(0, total --[[@as integer]]), faces
end

-- A d20: the higher of two with an `edge` of 1, and the lower with -1.
---@param die Die
---@param edge integer
---@return integer
function dice.d20(die, edge)
  local first = die(20)
  if edge == 0 then
    return first
  end
  return (edge > 0 and math.max or math.min)(first, die(20))
end

-- The modifier of an ability score.
---@param score integer
---@return integer
function dice.modifier(score)
  return math.floor((score - 10) / 2)
end

return dice
