-- Auto-play. A monster attacks its target; a hero looks after the party, and then does the most damage that it can.

local casting = require "bosswright/d20/casting"
local conditions = require "bosswright/d20/conditions"
local dice = require "bosswright/d20/dice"
local known = require "bosswright/d20/known"
local space = require "bosswright/d20/space"
local spells = require "bosswright/d20/spells"
local units = require "bosswright/d20/units"

local tactics = {}

-- A hero is healed below this share of its HP.
local IN_DANGER = 0.35
local NONE = {}

-- The party, standing or not, which is the same all through a fight.
---@type Actor[]?
local heroes

---@param notation string
---@return number
local function mean(notation)
  local count, sides, bonus = dice.read(notation)
  return count * (sides + 1) / 2 + bonus
end

-- The hero who most needs healing, if any does.
---@param battle Battle
---@return Actor?
local function patient(battle)
  local worst, least = nil, IN_DANGER
  heroes = heroes or battle:actors { side = "party" }
  for seat = 1, #heroes do
    local hero = heroes[seat]
    local share = hero.hp / hero.max_hp
    if share < least and (hero.alive or share == 0) then
      worst, least = hero, share
    end
  end
  return worst
end

---@param hero Actor
---@param battle Battle
---@param state table The hero's, which a look is slow to read.
---@return table?
local function care(hero, battle, state)
  local hurt = (state.spells or state.potions) and patient(battle)
  if not hurt or conditions.cover(hero, hurt, true) then
    return nil
  end
  local ids = state.spells or NONE
  for place = 1, #ids do
    local spell = spells.find(ids[place], battle)
    if spell.heal and not spell.damage and spell.aim ~= "foe" and casting.uses_left(state, spell) > 0 then
      local mark = spell.range and spell.aim ~= "self" and spell.aim ~= "party" and hurt or nil
      if table.find(casting.reached(hero, battle, spell, mark or hero), hurt) then
        return { spell = ids[place], target = mark }
      end
    end
  end
  return hurt == hero and (state.potions or 0) > 0 and { item = "potion", target = hero } or nil
end

-- The attack or the spell that would take the most HP, were it to land in full.
---@param hero Actor
---@param battle Battle
---@param state table
---@param foe Actor
---@return table
local function offence(hero, battle, state, foe)
  local ids, bow = state.spells or NONE, state.ranged_weapon
  bow = bow and not space.within(hero, foe, math.max(hero.range, units.CONTACT) + units.SLACK) and bow
  ---@type table
  local best = bow and { shoot = true, target = foe } or { attack = true, target = foe }
  local weapon, most = bow or hero, nil
  for place = 1, #ids do
    local spell = spells.find(ids[place], battle)
    if spell.damage and casting.uses_left(state, spell) > 0 then
      local worth, each = 0, mean(spell.damage)
      most = most or math.min(foe.hp, (weapon.damage_min + weapon.damage_max) / 2)
      for _, target in ipairs(casting.reached(hero, battle, spell, spell.range and foe or hero)) do
        worth = worth + math.min(target.hp, each)
      end
      if worth > most then
        best, most = { spell = ids[place], target = spell.range and foe or nil }, worth
      end
    end
  end
  return best
end

---@param actor Actor
---@param battle Battle
---@return table
function tactics.auto(actor, battle)
  local state = known.state[actor]
  if known.side[actor] == "monsters" then
    return { attack = true, target = state.threat and state.threat.target }
  elseif state.pending_replies then
    return { say = state.pending_replies[1] }
  end
  local order = care(actor, battle, state)
  local foe = not order and space.nearest_foe(actor, battle)
  return order or foe and offence(actor, battle, state, foe) or { wait = true }
end

return tactics
