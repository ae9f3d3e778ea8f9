-- What a spell's table does.

local conditions = require "bosswright/d20/conditions"
local dice = require "bosswright/d20/dice"
local known = require "bosswright/d20/known"
local rolls = require "bosswright/d20/rolls"
local space = require "bosswright/d20/space"

local casting = {}

-- The map shows this many of the newest patches of ice and cloud.
local MAX_PATCHES = 8

-- How many more times `caster` can cast `spell`. One with no `state.slots` never runs out.
---@param caster Actor
---@param spell D20Spell
---@return number
function casting.uses_left(caster, spell)
  local state = known.state[caster]
  if spell.level == "martial" then
    return state.martial_uses or math.huge
  end
  return state.slots and (state.slots[spell.level] or 0) or math.huge
end

---@param caster Actor
---@param spell D20Spell
local function spend(caster, spell)
  local state = known.state[caster]
  if spell.level == "martial" then
    state.martial_uses = state.martial_uses and state.martial_uses - 1
  elseif state.slots then
    state.slots[spell.level] = state.slots[spell.level] - 1
  end
end

-- Those whom `spell` reaches when it is aimed at `aim`. An area spares the caster's side.
---@param caster Actor
---@param battle Battle
---@param spell D20Spell
---@param aim Point
---@return Actor[]
function casting.reached(caster, battle, spell, aim)
  if spell.aim == "party" then
    return battle:actors { side = caster.side, alive = (caster.side ~= "party" or not spell.heal) or nil }
  elseif spell.aim ~= "area" then
    return { aim --[[@as Actor]] }
  end
  local reached, line = {}, spell.line
  for _, foe in ipairs(space.foes(caster, battle)) do
    if line and space.near_line(foe, caster, aim, line.width, line.overshoot)
      or spell.radius and space.within(aim, foe, spell.radius) then
      reached[#reached + 1] = foe
    end
  end
  return reached
end

-- The weakest of `targets` whose HP `pool` covers. Among equals the earlier seat comes first.
---@param targets Actor[]
---@param pool integer
---@return Actor[]
local function covered(targets, pool)
  local seats, chosen = table.clone(targets), {}
  table.sort(targets, function(a, b)
    return a.hp < b.hp or a.hp == b.hp and table.find(seats, a) < table.find(seats, b)
  end)
  for _, target in ipairs(targets) do
    pool = pool - target.hp
    chosen[#chosen + 1] = pool >= 0 and target or nil
  end
  return chosen
end

-- Heals `target`, and wakes it if it is down.
---@param healer Actor
---@param target Actor
---@param amount integer
---@param kind "spell"|"item"
function casting.restore(healer, target, amount, kind)
  if target.alive then
    target:heal(amount, { source = healer, kind = kind })
  elseif target:revive(amount) then
    target.state.goal = nil
  end
end

---@param caster Actor
---@param battle Battle
---@param spell D20Spell
---@param target Actor
---@param amount integer
local function affect(caster, battle, spell, target, amount)
  if spell.only and target.state.type ~= spell.only or spell.blocked_by and target:has_status(spell.blocked_by) then
    return battle:emit("unaffected", { actor = target })
  end
  if spell.damage or spell.heal then
    target:explain(spell.damage or spell.heal, spell.wisdom and " + WIS" or "", " rolls ", amount)
  end
  local saved = spell.save and rolls.save(target, battle, spell.save)
  if spell.damage then
    target:damage(saved and math.ceil(amount / 2) or amount,
      { source = caster, element = spell.element, kind = "spell" })
  elseif spell.heal then
    casting.restore(caster, target, amount, "spell")
  end
  if saved or not target.alive then
    return
  end
  for _, name in ipairs(spell.dispels and target.statuses or {}) do
    target:remove_status(name)
  end
  for _, name in ipairs(spell.gives or {}) do
    conditions.inflict(target, battle, name, spell.lasts)
  end
  if spell.push then
    target:set(space.along(target, space.heading(caster, target), spell.push))
  end
end

---@param battle Battle
---@param spell D20Spell
---@param aim Point
local function mark_the_scene(battle, spell, aim)
  local state = battle.state
  if spell.leaves then
    state.patches = state.patches or {}
    table.insert(state.patches, { of = spell.leaves, x = aim.x, y = aim.y, radius = spell.radius or 0 })
    if #state.patches > MAX_PATCHES then
      table.remove(state.patches, 1)
    end
  end
  for _, trap in ipairs(spell.reveals_traps and state.traps or {}) do
    if not trap.found then
      trap.found = true
      battle:emit("trap_found", { x = trap.x, y = trap.y })
    end
  end
  if spell.says then
    battle:say { text = spell.says }
  end
end

---@param caster Actor
---@param battle Battle
---@param spell D20Spell
---@param aim Point
function casting.cast(caster, battle, spell, aim)
  spend(caster, spell)
  local die, targets = dice.of(caster, battle), casting.reached(caster, battle, spell, aim)
  local notation = spell.damage or spell.heal
  local amount = notation and dice.roll(die, notation) or 0
  if spell.wisdom then
    amount = amount + math.max(1, dice.modifier(caster.wis))
  end
  mark_the_scene(battle, spell, aim)
  for _, target in ipairs(spell.pool and covered(targets, dice.roll(die, spell.pool)) or targets) do
    affect(caster, battle, spell, target, amount)
  end
end

return casting
