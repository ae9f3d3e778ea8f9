-- Conditions: statuses that are timed on the clock, and what each one means.

local dice = require "bosswright/d20/dice"
local known = require "bosswright/d20/known"
local units = require "bosswright/d20/units"

local conditions = {}

-- helpless: takes no turn.   rooted: cannot walk.   limp: fails DEX saves.   clumsy: DEX saves at disadvantage.
-- poor_melee, poor_ranged: its own attacks have disadvantage.   open_melee, open_ranged: attacks on it have advantage.
-- doomed: a melee attack on it is critical.   ac: added to its armour class.
---@type table<string, table<string, any>>
local TRAITS = {
  asleep = { helpless = true, rooted = true },
  blessed = {},
  blinded = { poor_melee = true, poor_ranged = true, open_melee = true, open_ranged = true },
  frightened = { poor_melee = true, poor_ranged = true },
  grappled = { rooted = true },
  hasted = { ac = 2 },
  incapacitated = { helpless = true },
  invisible = {},
  knocked_down = { helpless = true, rooted = true },
  mage_armor = {},
  paralyzed = { helpless = true, rooted = true, limp = true, open_melee = true, open_ranged = true, doomed = true },
  petrified = { helpless = true, rooted = true, limp = true },
  poisoned = { poor_melee = true, poor_ranged = true },
  prone = { poor_melee = true, open_melee = true },
  restrained = { rooted = true, clumsy = true, open_ranged = true },
  sanctuary = {},
  see_invisible = {},
  shielded = { ac = 5 },
  stunned = { helpless = true, rooted = true, limp = true, open_melee = true, open_ranged = true },
  unconscious = { helpless = true, rooted = true, limp = true, open_melee = true, open_ranged = true, doomed = true },
}

local STATE, CONDITIONS, NONE = known.state, known.conditions, {}

-- These have no functions, so a fight need not declare them again.
local to_declare = NONE
at_load(function() to_declare = TRAITS end)
for name in pairs(to_declare) do
  status(name) {}
end

---@param name any
---@return boolean
function conditions.exists(name)
  return TRAITS[name] ~= nil
end

-- The first of these statuses that has `trait`.
---@param statuses string[]
---@param trait string
---@return string?
function conditions.with(statuses, trait)
  for place = 1, #statuses do
    if (TRAITS[statuses[place]] or NONE)[trait] then
      return statuses[place]
    end
  end
end

---@param actor Actor
---@return integer
function conditions.armor_class(actor)
  local base, bonus, statuses = actor.ac, 0, CONDITIONS[actor]
  for place = 1, #statuses do
    local name = statuses[place]
    bonus = bonus + ((TRAITS[name] or NONE).ac or 0)
    if name == "mage_armor" then
      base = math.max(base, 13 + dice.modifier(actor.dex))
    end
  end
  return base + bonus
end

-- Gives any status for `duration` milliseconds, and says whether it holds.
---@param actor Actor
---@param battle Battle
---@param name string
---@param duration number
---@return boolean
function conditions.inflict(actor, battle, name, duration)
  local state = STATE[actor]
  state.ends = state.ends or {}
  local earlier = state.ends[name]
  local holds = actor:add_status(name)
  state.ends[name] = holds and battle.time + math.ceil(duration) or earlier
  return holds
end

-- A `before_status` hook. A status given afresh is free of any earlier deadline or concentration.
---@param self Actor
---@param _ Battle
---@param name string
---@return boolean
function conditions.before_status(self, _, name)
  local state = STATE[self]
  CONDITIONS[self] = nil
  if state.ends then
    state.ends[name] = nil
  end
  if state.kept_by then
    state.kept_by[name] = nil
  end
  return not table.find(state.immune_to or NONE, name)
end

-- Lets poison bite and ends what has run out.
---@param actor Actor
---@param battle Battle
---@param now integer
---@return number due When there is next something to do.
---@return boolean has_acted
function conditions.upkeep(actor, battle, now)
  local state, statuses, due, has_acted = STATE[actor], actor.statuses, math.huge, false
  local bite = state.next_bite
  state.next_bite = nil
  CONDITIONS[actor] = NONE
  for place = 1, #statuses do
    local name = statuses[place]
    if TRAITS[name] or (state.ends or NONE)[name] then
      CONDITIONS[actor] = nil
    end
    if name == "poisoned" then
      if bite and bite <= now then
        actor:damage(dice.of(actor, battle)(4), { element = "poison", kind = "status", status = name })
        has_acted = true
      end
      state.next_bite = bite and bite > now and bite or now + units.STEP
      due = math.min(due, state.next_bite)
    end
    local ends = (state.ends or NONE)[name] or math.huge
    if ends <= now then
      actor:remove_status(name)
      has_acted = true
    else
      due = math.min(due, ends)
    end
  end
  return due, has_acted
end

-- Why `actor` cannot single `target` out, if it cannot.
---@param actor Actor
---@param target Actor
---@param passes_sanctuary boolean?
---@return string?
function conditions.cover(actor, target, passes_sanctuary)
  if actor == target then
    return nil
  elseif not target.targetable then
    return "cannot be targeted"
  end
  local statuses = CONDITIONS[target]
  for place = 1, #statuses do
    local name = statuses[place]
    if name == "invisible" and not actor:has_status("see_invisible") then
      return "is invisible"
    elseif name == "sanctuary" and not passes_sanctuary then
      return "is under sanctuary"
    end
  end
end

---@param actor Actor
---@param foe Actor
---@return boolean
function conditions.may_target(actor, foe)
  return foe.alive and not conditions.cover(actor, foe)
end

-- A `before_damage` hook: immunity, else resistance and then vulnerability.
---@param self Actor
---@param _ Battle
---@param hit Hit
---@return integer?
function conditions.before_damage(self, _, hit)
  local state, element, amount = STATE[self], hit.element, nil
  if not element then
    return nil
  elseif state.immune_to and table.find(state.immune_to, element) then
    self:explain("it is immune to ", element)
    return 0
  end
  if state.resists and table.find(state.resists, element) then
    self:explain("it resists ", element)
    amount = math.ceil(hit.amount / 2)
  end
  if state.vulnerable_to and table.find(state.vulnerable_to, element) then
    self:explain("it is vulnerable to ", element)
    amount = (amount or hit.amount) * 2
  end
  return amount
end

return conditions
