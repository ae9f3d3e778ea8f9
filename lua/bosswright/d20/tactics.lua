-- Auto-play. A monster attacks its target; a hero looks after the party, and then does the most damage that it can.

local cache = require "bosswright/d20/cache"
local casting = require "bosswright/d20/casting"
local conditions = require "bosswright/d20/conditions"
local dice = require "bosswright/d20/dice"
local space = require "bosswright/d20/space"
local spells = require "bosswright/d20/spells"
local units = require "bosswright/d20/units"

local tactics = {}

-- A hero is healed below this share of its HP.
local IN_DANGER = 0.35
local NONE = {}

-- Every hero, standing or not. The list is read once, since it does not change during a fight.
---@type Actor[]?
local heroes

---@param notation string
---@return number
local function mean_roll(notation)
  local count, sides, bonus = dice.read(notation)
  return count * (sides + 1) / 2 + bonus
end

-- The hero who most needs healing, if any does.
---@param battle Battle
---@return Actor?
local function hero_most_in_danger(battle)
  heroes = heroes or battle:actors { side = "party" }
  local weakest = nil
  local least_share = IN_DANGER
  for seat = 1, #heroes do
    local hero = heroes[seat]
    local share = hero.hp / hero.max_hp
    -- A hero who has fled is not alive, but still has HP.
    if share < least_share and (hero.alive or share == 0) then
      weakest = hero
      least_share = share
    end
  end
  return weakest
end

-- An order that heals the hero who is most in danger: the first spell that reaches, or a potion for `hero` itself.
---@param hero Actor
---@param battle Battle
---@param state table The hero's `state`, passed in because reading it can be slow.
---@return table?
local function healing_order(hero, battle, state)
  local has_no_means = not state.spells and not state.potions
  if has_no_means or hero.fights_for ~= "party" then
    return nil
  end
  local patient = hero_most_in_danger(battle)
  if not patient or conditions.cover(hero, patient, true) then
    return nil
  end
  local spell_ids = state.spells or NONE
  for index = 1, #spell_ids do
    local id = spell_ids[index]
    local spell = spells.find(id, battle)
    local heals_allies = spell.heal and not spell.damage and spell.aim ~= "foe"
    if heals_allies and casting.uses_left(state, spell) > 0 then
      local target = nil
      if spell.range and spell.aim ~= "self" and spell.aim ~= "party" then
        target = patient
      end
      local reached = casting.reached(hero, battle, spell, target or hero)
      if table.find(reached, patient) then
        return { spell = id, target = target }
      end
    end
  end
  if patient == hero and (state.potions or 0) > 0 then
    return { item = "potion", target = hero }
  end
  return nil
end

-- The attack or the spell that would take the most HP, if every roll were average and no target saved.
---@param hero Actor
---@param battle Battle
---@param state table The hero's `state`.
---@param foe Actor
---@return table
local function attacking_order(hero, battle, state, foe)
  ---@type table, table
  local best_order, weapon
  if state.ranged_weapon and not space.within(hero, foe, math.max(hero.range, units.CONTACT) + units.SLACK) then
    best_order = { shoot = true, target = foe }
    weapon = state.ranged_weapon
  else
    best_order = { attack = true, target = foe }
    -- The hero's own stats have the same names as a weapon's keys.
    weapon = hero
  end

  -- The weapon's damage is worked out only when there is a spell to compare it with.
  local best_damage = nil
  local spell_ids = state.spells or NONE
  for index = 1, #spell_ids do
    local id = spell_ids[index]
    local spell = spells.find(id, battle)
    if spell.damage and casting.uses_left(state, spell) > 0 then
      best_damage = best_damage or math.min(foe.hp, (weapon.damage_min + weapon.damage_max) / 2)
      local target = nil
      if spell.range then
        target = foe
      end
      local damage_each = mean_roll(spell.damage)
      local damage = 0
      for _, victim in ipairs(casting.reached(hero, battle, spell, target or hero)) do
        damage = damage + math.min(victim.hp, damage_each)
      end
      if damage > best_damage then
        best_order = { spell = id, target = target }
        best_damage = damage
      end
    end
  end
  return best_order
end

-- The order of a hero on auto-play, or of a monster with no script.
---@param actor Actor
---@param battle Battle
---@return table
function tactics.auto(actor, battle)
  local state = cache.state[actor]
  if cache.side[actor] == "monsters" then
    return { attack = true, target = state.threat and state.threat.target }
  elseif state.pending_replies then
    return { say = state.pending_replies[1] }
  end
  local healing = healing_order(actor, battle, state)
  if healing then
    return healing
  end
  local foe = space.nearest_foe(actor, battle)
  if foe then
    return attacking_order(actor, battle, state, foe)
  end
  return { wait = true }
end

return tactics
