-- What a spell's table does.

local conditions = require "bosswright/d20/conditions"
local dice = require "bosswright/d20/dice"
local known = require "bosswright/d20/known"
local space = require "bosswright/d20/space"

local casting = {}

-- The map shows this many of the newest patches of ice and cloud.
local MAX_PATCHES = 8

-- How many more times the owner of `state` can cast `spell`. One with no `slots` never runs out.
---@param state table
---@param spell D20Spell
---@return number
function casting.uses_left(state, spell)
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

-- Those whom `spell` reaches when it is aimed at `aim`. An area reaches foes, or allies if it only heals.
---@param caster Actor
---@param battle Battle
---@param spell D20Spell
---@param aim Point
---@return Actor[]
function casting.reached(caster, battle, spell, aim)
  local is_area = spell.aim == "area"
  if spell.aim ~= "party" and not is_area then
    return { aim --[[@as Actor]] }
  end
  local side, line, reached = known.side[caster], spell.line, {}
  local is_friendly = not is_area or spell.heal and not spell.damage
  local candidates = is_friendly and battle:actors { side = side, alive = (side ~= "party" or not spell.heal) or nil }
    or space.foes(caster, battle)
  for _, actor in ipairs(candidates) do
    if not is_area or line and space.near_line(actor, caster, aim, line.width, line.overshoot)
      or spell.radius and space.within(aim, actor, spell.radius) then
      reached[#reached + 1] = actor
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

-- One cast, with what was rolled for all its targets.
---@class D20Cast
---@field caster Actor
---@field spell D20Spell
---@field amount integer
---@field dc integer?

-- Gives whether one of the spell's statuses took hold.
---@param cast D20Cast
---@param battle Battle
---@param target Actor
---@return boolean?
local function affect(cast, battle, target)
  local caster, spell, amount = cast.caster, cast.spell, cast.amount
  if spell.only and target.state.type ~= spell.only or spell.blocked_by and target:has_status(spell.blocked_by) then
    return battle:emit("unaffected", { actor = target, source = caster })
  end
  if spell.damage or spell.heal then
    target:explain(spell.damage or spell.heal, spell.wisdom and " + WIS" or "", " rolls ", amount)
  end
  local saved = spell.save and require("bosswright/d20/rolls").save(target, battle, spell.save, cast.dc, caster)
  if spell.damage then
    target:damage(saved and math.ceil(amount / 2) or amount,
      { source = caster, element = spell.element, kind = "spell" })
  elseif spell.heal then
    casting.restore(caster, target, amount, "spell")
  end
  if saved or not target.alive then
    return false
  end
  for _, name in ipairs(spell.dispels and target.statuses or {}) do
    target:remove_status(name)
  end
  local holds = false
  for _, name in ipairs(spell.gives or {}) do
    if conditions.inflict(target, battle, name, spell.lasts) then
      holds = true
    else
      battle:emit("unaffected", { actor = target, source = caster, status = name })
    end
  end
  if spell.push then
    target:set(space.along(target, space.heading(caster, target), spell.push))
    battle:emit("push", { actor = target, source = caster, x = space.shown(target.x), y = space.shown(target.y) })
  end
  return holds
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
---@param action table The order to cast it.
function casting.cast(caster, battle, spell, aim, action)
  spend(caster, spell)
  local die, targets = dice.of(caster, battle), casting.reached(caster, battle, spell, aim)
  local notation, amount, faces = spell.damage or spell.heal, 0, nil
  if notation then
    amount, faces = dice.roll(die, notation)
    amount = amount + (spell.wisdom and math.max(1, dice.modifier(caster.wis)) or 0)
  end
  local total = notation and amount
  if spell.pool then
    notation, total, faces = spell.pool, dice.roll(die, spell.pool)
    targets = covered(targets, total)
  end
  local dc, is_area = spell.save and (action.save_dc or spell.save_dc or caster.save_dc), spell.aim == "area"
  battle:emit("cast", {
    actor = caster, spell = action.spell, targets = targets[1] and targets, x = space.shown(aim.x),
    y = space.shown(aim.y), radius = is_area and spell.radius or nil,
    width = is_area and spell.line and spell.line.width or nil,
    dice = notation, faces = faces and faces[1] and faces, total = total, save = spell.save, dc = dc,
  })
  mark_the_scene(battle, spell, aim)
  local cast, held = { caster = caster, spell = spell, amount = amount, dc = dc }, {}
  for place = 1, #targets do
    held[#held + 1] = affect(cast, battle, targets[place]) and targets[place] or nil
  end
  if spell.concentration and held[1] then
    require("bosswright/d20/concentration").begin(caster, battle,
      { spell = action.spell, gives = spell.gives, targets = held })
  end
end

return casting
