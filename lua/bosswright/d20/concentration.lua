-- Concentration: a caster keeps up one such spell, and may lose it when hurt. The source only marks which spells need
-- it, so the rules are stand-ins after 5e.

local conditions = require "bosswright/d20/conditions"
local rolls = require "bosswright/d20/rolls"

local concentration = {}

local LEAST_DC = 10

-- The spell that a caster keeps up, as its `state.concentrating_on`. Each target's `state.kept_by` names the caster of
-- each status. Giving the status again clears that entry, so the new status outlasts this spell.
---@class D20Concentration
---@field spell string
---@field gives string[]
---@field targets Actor[]

-- The statuses that the caster's spell still keeps up.
---@param caster Actor
---@return { target: Actor, name: string }[]
local function active_effects(caster)
  ---@type D20Concentration
  local held = caster.state.concentrating_on
  local found = {}
  for _, target in ipairs(held.targets) do
    for _, name in ipairs(held.gives) do
      if target.state.kept_by[name] == caster and target:has_status(name) then
        found[#found + 1] = { target = target, name = name }
      end
    end
  end
  return found
end

-- Ends the caster's spell, if it keeps one up.
---@param caster Actor
---@param battle Battle
---@param why string Shown in the `concentration_end` event.
function concentration.drop(caster, battle, why)
  local held = caster.state.concentrating_on
  if not held then
    return
  end
  local effects = active_effects(caster)
  caster.state.concentrating_on = nil
  battle:emit("concentration_end", { actor = caster, spell = held.spell, why = why })
  for _, effect in ipairs(effects) do
    effect.target:remove_status(effect.name)
  end
end

-- Keeps up a spell that has just taken hold, in place of any other.
---@param caster Actor
---@param battle Battle
---@param held D20Concentration
function concentration.begin(caster, battle, held)
  concentration.drop(caster, battle, "another spell")
  caster.state.concentrating_on = held
  for _, target in ipairs(held.targets) do
    target.state.kept_by = target.state.kept_by or {}
    for _, name in ipairs(held.gives) do
      target.state.kept_by[name] = caster
    end
  end
  battle:emit("concentration", { actor = caster, spell = held.spell })
  -- A target's hook may have killed the caster.
  if not caster.alive then
    concentration.drop(caster, battle, "down")
  end
end

-- Ends the spell if its caster is helpless, or if none of its statuses is left.
---@param caster Actor
---@param battle Battle
---@return boolean has_ended
function concentration.drop_if_over(caster, battle)
  local helpless_status = conditions.first_with(caster.statuses, "helpless")
  if helpless_status then
    concentration.drop(caster, battle, helpless_status)
  elseif #active_effects(caster) == 0 then
    concentration.drop(caster, battle, "over")
  end
  return caster.state.concentrating_on == nil
end

-- A caster who is hurt must pass a CON save, or lose the spell.
---@param caster Actor
---@param battle Battle
---@param hit Hit
function concentration.on_damage(caster, battle, hit)
  if caster.hp <= 0 or concentration.drop_if_over(caster, battle) then
    return
  end
  local dc = math.max(LEAST_DC, math.floor(hit.amount / 2))
  if not rolls.save(caster, battle, "con", dc, hit.source) then
    concentration.drop(caster, battle, "damage")
  end
end

return concentration
