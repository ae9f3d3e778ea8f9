-- Conditions: statuses that are timed on the clock, and what each one means.

local cache = require "bosswright/d20/cache"
local dice = require "bosswright/d20/dice"
local units = require "bosswright/d20/units"

local conditions = {}

-- What a condition does to its holder.
---@class D20Traits
---@field helpless boolean? It takes no turn.
---@field rooted boolean? It cannot walk.
---@field limp boolean? It fails DEX saves.
---@field clumsy boolean? It makes DEX saves at disadvantage.
---@field poor_melee boolean? Its melee attacks have disadvantage.
---@field poor_ranged boolean? Its ranged attacks have disadvantage.
---@field open_melee boolean? Melee attacks on it have advantage.
---@field open_ranged boolean? Ranged attacks on it have advantage.
---@field doomed boolean? A melee attack on it is critical.
---@field ac integer? Added to its armour class.

-- A condition with no traits has a rule of its own, which looks for it by name.
---@type table<string, D20Traits>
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

local STATE = cache.state
local CONDITIONS = cache.conditions
local NONE = {}

for name in pairs(TRAITS) do
  status(name) {}
end

---@param name any
---@return boolean
function conditions.exists(name)
  return TRAITS[name] ~= nil
end

-- The first of these statuses that has `trait`.
---@param statuses string[]
---@param trait string A field of `D20Traits`.
---@return string?
function conditions.first_with(statuses, trait)
  for index = 1, #statuses do
    local name = statuses[index]
    local traits = TRAITS[name]
    if traits and traits[trait] then
      return name
    end
  end
end

---@param actor Actor
---@return integer
function conditions.armor_class(actor)
  local base = actor.ac
  local bonus = 0
  local statuses = CONDITIONS[actor]
  for index = 1, #statuses do
    local name = statuses[index]
    local traits = TRAITS[name]
    if traits and traits.ac then
      bonus = bonus + traits.ac
    end
    if name == "mage_armor" then
      base = math.max(base, 13 + dice.modifier(actor.dex))
    end
  end
  return base + bonus
end

-- Gives `:why` the statuses that make `armor_class` differ from the actor's own `ac`.
---@param actor Actor
function conditions.explain_armor_class(actor)
  for _, name in ipairs(CONDITIONS[actor]) do
    local traits = TRAITS[name]
    if traits and traits.ac then
      actor:explain("AC gains ", traits.ac, " from ", name)
    end
    if name == "mage_armor" then
      actor:explain("mage_armor makes the base AC at least ", 13 + dice.modifier(actor.dex))
    end
  end
end

-- Gives any status for `duration` milliseconds. Returns whether the status took hold. The time at which each status
-- ends is kept in `state.ends`.
---@param actor Actor
---@param battle Battle
---@param name string
---@param duration number
---@return boolean
function conditions.inflict(actor, battle, name, duration)
  local state = STATE[actor]
  state.ends = state.ends or {}
  local earlier_end = state.ends[name]
  local holds = actor:add_status(name)
  if holds then
    state.ends[name] = battle.time + math.ceil(duration)
  else
    -- `before_status` has cleared the entry.
    state.ends[name] = earlier_end
  end
  return holds
end

-- A `before_status` hook, which refuses a status in `immune_to`. Giving a status again frees it from its earlier end
-- and from any caster's concentration.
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

-- Deals poison damage if it is due, and ends the statuses that have run out.
---@param actor Actor
---@param battle Battle
---@param now integer
---@return number due When the actor next needs upkeep.
---@return boolean has_changed Whether anything happened.
function conditions.upkeep(actor, battle, now)
  local state = STATE[actor]
  local statuses = actor.statuses
  local due = math.huge
  local has_changed = false
  -- The loop restores the time of the next poison damage if the actor is still poisoned.
  local poison_at = state.next_bite
  state.next_bite = nil
  -- The loop clears this entry of the cache if it finds a condition or a timed status.
  CONDITIONS[actor] = NONE
  for index = 1, #statuses do
    local name = statuses[index]
    if TRAITS[name] or (state.ends and state.ends[name]) then
      CONDITIONS[actor] = nil
    end
    if name == "poisoned" then
      if poison_at and poison_at <= now then
        local die = dice.of(actor, battle)
        actor:damage(die(4), { element = "poison", kind = "status", status = name })
        has_changed = true
        poison_at = nil
      end
      state.next_bite = poison_at or now + units.STEP
      due = math.min(due, state.next_bite)
    end
    local ends_at = state.ends and state.ends[name]
    if ends_at and ends_at <= now then
      actor:remove_status(name)
      has_changed = true
    elseif ends_at then
      due = math.min(due, ends_at)
    end
  end
  return due, has_changed
end

-- What shields `target` from being singled out by `actor`, as words that follow the target's name; nil if nothing does.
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
  for index = 1, #statuses do
    local name = statuses[index]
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
---@return integer? amount Nil leaves the hit as it is.
function conditions.before_damage(self, _, hit)
  local state = STATE[self]
  local element = hit.element
  if not element then
    return nil
  elseif state.immune_to and table.find(state.immune_to, element) then
    self:explain("it is immune to ", element)
    return 0
  end
  local amount = nil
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
