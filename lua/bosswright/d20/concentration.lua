-- Concentration: a caster keeps up one such spell, and may lose it when hurt. The source only marks which spells need
-- it, so the rules are stand-ins after 5e.

local conditions = require "bosswright/d20/conditions"
local rolls = require "bosswright/d20/rolls"

local concentration = {}

local LEAST_DC = 10

-- The spell that a caster keeps up, as its `state.concentrating_on`. Each target's `state.kept_by` lists the keepers of
-- each status, which lasts while any of them goes on. Giving the status in any other way clears that list, so the new
-- status outlasts these spells.
---@class D20Concentration
---@field spell string
---@field gives string[]
---@field targets Actor[]

---@class D20Keeper
---@field caster Actor
---@field ends number? When this caster's spell runs out.

local NONE = {}

---@param keepers D20Keeper[]
---@param caster Actor
---@return D20Keeper[]
local function other_keepers(keepers, caster)
  local others = {}
  for _, keeper in ipairs(keepers) do
    if keeper.caster ~= caster and keeper.caster.state.concentrating_on then
      others[#others + 1] = keeper
    end
  end
  return others
end

-- Has `keepers` keep up a status until the last of their spells runs out.
---@param target Actor
---@param name string
---@param keepers D20Keeper[]
local function set_keepers(target, name, keepers)
  local state = target.state
  state.kept_by = state.kept_by or {}
  state.kept_by[name] = keepers
  local latest_end = 0
  for _, keeper in ipairs(keepers) do
    if not keeper.ends then
      return
    end
    latest_end = math.max(latest_end, keeper.ends)
  end
  state.ends[name] = latest_end
end

-- The statuses that the caster's spell keeps up, each with the time at which the spell runs out.
---@param caster Actor
---@return { target: Actor, name: string, ends: number? }[]
local function active_effects(caster)
  ---@type D20Concentration
  local held = caster.state.concentrating_on
  local found = {}
  for _, target in ipairs(held.targets) do
    for _, name in ipairs(held.gives) do
      for _, keeper in ipairs(target.state.kept_by[name] or NONE) do
        if keeper.caster == caster and target:has_status(name) then
          found[#found + 1] = { target = target, name = name, ends = keeper.ends }
        end
      end
    end
  end
  return found
end

-- Who keeps up each status that `targets` have now. A spell must ask before it gives its statuses again.
---@param targets Actor[]
---@return table<string, table<string, D20Keeper[]>> keepers By the target's id, and then by status.
function concentration.keepers(targets)
  local found = {}
  for _, target in ipairs(targets) do
    local by_status = {}
    for name, keepers in pairs(target.state.kept_by or NONE) do
      if target:has_status(name) then
        by_status[name] = keepers
      end
    end
    found[target.id] = by_status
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
    local others = other_keepers(effect.target.state.kept_by[effect.name] or NONE, caster)
    if others[1] then
      set_keepers(effect.target, effect.name, others)
    else
      effect.target:remove_status(effect.name)
    end
  end
end

-- Keeps up a spell that has just taken hold, in place of any other.
---@param caster Actor
---@param battle Battle
---@param held D20Concentration
---@param earlier_keepers table<string, table<string, D20Keeper[]>> From `concentration.keepers`.
function concentration.begin(caster, battle, held, earlier_keepers)
  concentration.drop(caster, battle, "another spell")
  caster.state.concentrating_on = held
  for _, target in ipairs(held.targets) do
    local ends = target.state.ends or NONE
    for _, name in ipairs(held.gives) do
      local keepers = other_keepers(earlier_keepers[target.id][name] or NONE, caster)
      keepers[#keepers + 1] = { caster = caster, ends = ends[name] }
      set_keepers(target, name, keepers)
    end
  end
  battle:emit("concentration", { actor = caster, spell = held.spell })
  -- A target's hook may have killed the caster.
  if not caster.alive then
    concentration.drop(caster, battle, "down")
  end
end

-- Whether none of the spell's statuses is left, or only another caster's later spell keeps them up.
---@param caster Actor
---@param battle Battle
---@return boolean
local function has_run_out(caster, battle)
  for _, effect in ipairs(active_effects(caster)) do
    local is_shared = #effect.target.state.kept_by[effect.name] > 1
    local is_outlasted = is_shared and effect.ends and effect.ends <= battle.time
    if not is_outlasted then
      return false
    end
  end
  return true
end

-- Ends the spell if its caster is helpless, or if the spell has run out.
---@param caster Actor
---@param battle Battle
---@return boolean has_ended
function concentration.drop_if_over(caster, battle)
  local helpless_status = conditions.first_with(caster.statuses, "helpless")
  if helpless_status then
    concentration.drop(caster, battle, helpless_status)
  elseif has_run_out(caster, battle) then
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
