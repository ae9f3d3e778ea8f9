-- The two rolls of a d20: the attack and the saving throw.

local cache = require "bosswright/d20/cache"
local conditions = require "bosswright/d20/conditions"
local dice = require "bosswright/d20/dice"
local units = require "bosswright/d20/units"

local rolls = {}

local EDGE_NAMES = { [1] = "advantage", [-1] = "disadvantage" }
local SAVE_STATS = { dex = "dex_save", con = "con_save", wis = "wis_save" }

---@param actor Actor
---@param battle Battle
---@param die Die
---@param target Actor
---@param bonus integer
---@param is_ranged boolean
---@return "miss"|"hit"|"critical"
local function roll_to_hit(actor, battle, die, target, bonus, is_ranged)
  local attacker_statuses = cache.conditions[actor]
  local target_statuses = cache.conditions[target]
  local advantage_trait = "open_melee"
  local disadvantage_trait = "poor_melee"
  if is_ranged then
    advantage_trait = "open_ranged"
    disadvantage_trait = "poor_ranged"
  end

  -- Most actors have no status, so each search is skipped for an empty list.
  local advantage_status = target_statuses[1] and conditions.first_with(target_statuses, advantage_trait)
  local disadvantage_status = attacker_statuses[1] and conditions.first_with(attacker_statuses, disadvantage_trait)
  local is_blessed = attacker_statuses[1] and table.find(attacker_statuses, "blessed")
  local is_doomed = not is_ranged and target_statuses[1] and conditions.first_with(target_statuses, "doomed")

  local edge = 0
  if advantage_status then
    edge = edge + 1
    target:explain("advantage: the target is ", advantage_status)
  end
  if disadvantage_status then
    edge = edge - 1
    target:explain("disadvantage: the attacker is ", disadvantage_status)
  end
  local face = dice.d20(die, edge)
  local total = face + bonus
  local blessing_text = ""
  if is_blessed then
    local blessing = die(4)
    total = total + blessing
    blessing_text = " + bless " .. blessing
  end

  local ac = conditions.armor_class(target)
  if target_statuses[1] then
    conditions.explain_armor_class(target)
  end
  local result
  if face == 1 then
    result = "miss"
  elseif face == 20 or is_doomed then
    result = "critical"
  elseif total >= ac then
    result = "hit"
  else
    result = "miss"
  end
  target:explain("d20 ", face, " + bonus ", bonus, blessing_text, " = ", total, " against AC ", ac, ": ", result)
  battle:emit("attack_roll", {
    actor = cache.id[actor], target = cache.id[target], d20 = face, total = total, ac = ac,
    edge = EDGE_NAMES[edge], result = result,
  })
  return result
end

-- One attack, with the actor's own numbers where `weapon` has none.
---@param actor Actor
---@param battle Battle
---@param target Actor
---@param weapon table `bonus`, `range`, `element`, and `damage` dice or `damage_min` and `damage_max`.
function rolls.attack(actor, battle, target, weapon)
  local die = dice.of(actor, battle)
  local result = "hit"
  if cache.state[actor].always_hits then
    target:explain("the attacker always hits")
  else
    local bonus = weapon.bonus or actor.attack_bonus
    local range = weapon.range or actor.range
    result = roll_to_hit(actor, battle, die, target, bonus, range > 0)
  end
  if result == "miss" then
    return
  end

  local damage_rolls = 1
  if result == "critical" then
    damage_rolls = 2
  end
  local least = weapon.damage_min or actor.damage_min
  local most = math.max(least, weapon.damage_max or actor.damage_max)
  local amount = 0
  for _ = 1, damage_rolls do
    local rolled
    if weapon.damage then
      rolled = dice.roll(die, weapon.damage)
      target:explain("damage ", weapon.damage, " rolls ", rolled)
    else
      rolled = least - 1 + die(most - least + 1)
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
---@param source Actor? Who forced the save.
---@return boolean
function rolls.save(actor, battle, ability, dc, source)
  local stat = SAVE_STATS[ability]
  if not stat then
    error("a save is `dex`, `con` or `wis`, not " .. tostring(ability), 0)
  end
  dc = dc or units.SAVE_DC
  local limp_status = nil
  local edge = 0
  if ability == "dex" then
    local statuses = cache.conditions[actor]
    limp_status = conditions.first_with(statuses, "limp")
    if conditions.first_with(statuses, "clumsy") then
      edge = -1
    end
  end

  local face = nil
  local total = nil
  local result = "fail"
  if limp_status then
    actor:explain("no dex save: it is ", limp_status)
  else
    face = dice.d20(dice.of(actor, battle), edge)
    total = face + actor[stat]
    if total >= dc then
      result = "pass"
    end
    actor:explain(ability, " save: d20 ", face, " makes ", total, " against DC ", dc, ": ", result)
  end
  battle:emit("saving_throw", {
    actor = actor, source = source, ability = ability, d20 = face, total = total, dc = dc, result = result,
  })
  return result == "pass"
end

return rolls
