-- Concentration: a caster keeps up one such spell, and may lose it when hurt. The source only marks which spells need
-- it, so the rules are stand-ins after 5e.

local conditions = require "bosswright/d20/conditions"
local rolls = require "bosswright/d20/rolls"

local concentration = {}

local LEAST_DC = 10

-- Kept as `state.concentrating_on`. A target's `state.kept_by` names the caster for each status, until that is given
-- again.
---@class D20Concentration
---@field spell string
---@field gives string[]
---@field targets Actor[]

-- The statuses that the caster's spell still keeps up.
---@param caster Actor
---@return { target: Actor, name: string }[]
local function effects(caster)
  ---@type D20Concentration, table
  local held, found = caster.state.concentrating_on, {}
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
---@param why string
function concentration.drop(caster, battle, why)
  local held = caster.state.concentrating_on
  if held then
    local ending = effects(caster)
    caster.state.concentrating_on = nil
    battle:emit("concentration_end", { actor = caster, spell = held.spell, why = why })
    for _, effect in ipairs(ending) do
      effect.target:remove_status(effect.name)
    end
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

-- Ends the spell of a caster who is helpless, or that has nothing left to keep up; true if it did.
---@param caster Actor
---@param battle Battle
---@return boolean
function concentration.review(caster, battle)
  local why = conditions.with(caster.statuses, "helpless") or not effects(caster)[1] and "over"
  if why then
    concentration.drop(caster, battle, why)
  end
  return caster.state.concentrating_on == nil
end

---@param caster Actor
---@param battle Battle
---@param hit Hit
function concentration.on_damage(caster, battle, hit)
  if caster.hp > 0 and not concentration.review(caster, battle)
    and not rolls.save(caster, battle, "con", math.max(LEAST_DC, math.floor(hit.amount / 2)), hit.source) then
    concentration.drop(caster, battle, "damage")
  end
end

return concentration
