-- The two rolls of a d20: the attack and the saving throw.

local conditions = require "bosswright/d20/conditions"
local dice = require "bosswright/d20/dice"
local known = require "bosswright/d20/known"
local units = require "bosswright/d20/units"

local rolls = {}

local EDGES = { [1] = "advantage", [-1] = "disadvantage" }
local SAVES = { dex = "dex_save", con = "con_save", wis = "wis_save" }

---@param actor Actor
---@param battle Battle
---@param die Die
---@param target Actor
---@param bonus integer
---@param is_ranged boolean
---@return "miss"|"hit"|"critical"
local function roll_to_hit(actor, battle, die, target, bonus, is_ranged)
  local own, theirs = known.conditions[actor], known.conditions[target]
  local open = theirs[1] and conditions.with(theirs, is_ranged and "open_ranged" or "open_melee")
  local poor = own[1] and conditions.with(own, is_ranged and "poor_ranged" or "poor_melee")
  local edge = (open and 1 or 0) - (poor and 1 or 0)
  local face, ac = dice.d20(die, edge), conditions.armor_class(target)
  local blessing = own[1] and table.find(own, "blessed") and die(4) or 0
  local total = face + bonus + blessing
  local doomed = not is_ranged and theirs[1] and conditions.with(theirs, "doomed")
  local result = face == 1 and "miss" or (face == 20 or doomed) and "critical" or total >= ac and "hit" or "miss"
  if open then
    target:explain("advantage: the target is ", open)
  end
  if poor then
    target:explain("disadvantage: the attacker is ", poor)
  end
  target:explain("d20 ", face, " + bonus ", bonus, blessing > 0 and " + bless " .. blessing or "", " = ", total,
    " against AC ", ac, ": ", result)
  battle:emit("attack_roll", {
    actor = known.id[actor], target = known.id[target], d20 = face, total = total, ac = ac, edge = EDGES[edge],
    result = result,
  })
  return result
end

-- One attack, with the actor's own numbers where `weapon` has none.
---@param actor Actor
---@param battle Battle
---@param target Actor
---@param weapon table `bonus`, `range`, `element`, and `damage` dice or `damage_min` and `damage_max`.
function rolls.attack(actor, battle, target, weapon)
  local die, result = dice.of(actor, battle), "hit"
  if known.state[actor].always_hits then
    target:explain("the attacker always hits")
  else
    result = roll_to_hit(actor, battle, die, target, weapon.bonus or actor.attack_bonus,
      (weapon.range or actor.range) > 0)
  end
  if result == "miss" then
    return
  end
  local least, amount = weapon.damage_min or actor.damage_min, 0
  local most = math.max(least, weapon.damage_max or actor.damage_max)
  for _ = 1, result == "critical" and 2 or 1 do
    local rolled = weapon.damage and dice.roll(die, weapon.damage) or least - 1 + die(most - least + 1)
    if weapon.damage then
      target:explain("damage ", weapon.damage, " rolls ", rolled)
    else
      target:explain("damage ", least, " to ", most, " rolls ", rolled)
    end
    amount = amount + rolled
  end
  target:damage(math.max(0, amount), { source = actor, element = weapon.element or actor.element, kind = "attack" })
end

-- Whether `actor` passes a saving throw.
---@param actor Actor
---@param battle Battle
---@param ability "dex"|"con"|"wis"
---@param dc integer? 14 if left out.
---@param source Actor? Who called for it.
---@return boolean
function rolls.save(actor, battle, ability, dc, source)
  local bonus = actor[SAVES[ability] or error("a save is `dex`, `con` or `wis`, not " .. tostring(ability), 0)]
  local statuses = ability == "dex" and known.conditions[actor] or {}
  local limp = conditions.with(statuses, "limp")
  local face = not limp and dice.d20(dice.of(actor, battle), conditions.with(statuses, "clumsy") and -1 or 0) or nil
  local total = face and face + bonus
  dc = dc or units.SAVE_DC
  local result = total and total >= dc and "pass" or "fail"
  if face then
    actor:explain(ability, " save: d20 ", face, " makes ", total, " against DC ", dc, ": ", result)
  else
    actor:explain("no dex save: it is ", limp)
  end
  battle:emit("saving_throw", {
    actor = actor, source = source, ability = ability, d20 = face, total = total, dc = dc, result = result,
  })
  return result == "pass"
end

return rolls
