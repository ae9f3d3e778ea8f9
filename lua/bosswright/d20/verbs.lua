-- Each kind of action: its keys, whom it is aimed at, how far it reaches and what it does.

local casting = require "bosswright/d20/casting"
local dice = require "bosswright/d20/dice"
local known = require "bosswright/d20/known"
local rolls = require "bosswright/d20/rolls"
local space = require "bosswright/d20/space"
local spells = require "bosswright/d20/spells"
local threat = require "bosswright/threat"
local units = require "bosswright/d20/units"

---@class D20Verb
---@field name string The key that names it.
---@field keys table<string, string> Its other keys, with their types.
---@field fault (fun(action: table, battle: Battle?): string?)? What is wrong with it, whoever does it.
---@field lack (fun(actor: Actor, battle: Battle, action: table): string?)? Why this actor cannot do it.
---@field aim fun(actor: Actor, battle: Battle, action: table): D20Aim
---@field run fun(actor: Actor, battle: Battle, action: table, aim: any)

-- The part of a spell's table that says where it may go. A `range` of nil is no limit.
---@alias D20Aim { aim: string, range: number?, heal: string?, passes_sanctuary: boolean? }|D20Spell

local POTION = { aim = "ally", range = 0, heal = "2d4+2", passes_sanctuary = true }
local ANY_FOE, ANYONE, POINT = { aim = "foe" }, { aim = "anyone", heal = "" }, { aim = "point" }
local SELF, SPOILS = { aim = "self" }, { aim = "spoils", range = 0 }
local PLACE, NONE = { x = "number", y = "number" }, {}
local STATE, SIDE = known.state, known.side

-- Few fights need it, so it is run on first use.
local function formations() return require "bosswright/d20/formations" end

-- Setting off takes no more than a tick of the actor's cadence.
---@param actor Actor
---@param battle Battle
local function refund_turn(actor, battle)
  STATE[actor].ready_at = battle.time + units.TICK
end

-- A bonus action frees the turn, once a cadence.
---@param actor Actor
---@param battle Battle
local function take_bonus_action(actor, battle)
  local state = STATE[actor]
  if battle.time >= (state.quick_at or 0) then
    state.quick_at = battle.time + actor.cadence
    refund_turn(actor, battle)
  end
end

-- Whether the walk that `actor` has been given leads anywhere. One that does not spends the turn, or a player could
-- repeat it every tick.
---@param actor Actor
---@return boolean
local function has_to_walk(actor)
  local goal = STATE[actor].goal
  return actor.speed > 0 and not space.within(actor, goal.at, goal.short)
end

---@param actor Actor
---@param is_hostile boolean
local function break_cover(actor, is_hostile)
  if known.conditions[actor][1] then
    actor:remove_status("invisible")
    if is_hostile then
      actor:remove_status("sanctuary")
    end
  end
end

---@type D20Verb
local attack = {
  name = "attack",
  keys = { bonus = "number", damage = "string", element = "string", range = "number" },
  fault = function(action) return action.damage and dice.fault(action.damage) end,
  lack = function(actor, _, action)
    if SIDE[actor] == "party" and (action.bonus or action.damage or action.element or action.range) then
      return "a hero attacks with its own numbers"
    end
  end,
  aim = function(actor, _, action) return { aim = "foe", range = action.range or actor.range } end,
  run = function(actor, battle, action, target)
    break_cover(actor, true)
    rolls.attack(actor, battle, target, action)
  end,
}

---@type D20Verb
local shoot = {
  name = "shoot",
  keys = NONE,
  lack = function(actor) return not STATE[actor].ranged_weapon and actor.name .. " has no ranged weapon" or nil end,
  aim = function(actor) return { aim = "foe", range = (STATE[actor].ranged_weapon or NONE).range } end,
  run = function(actor, battle, _, target)
    local weapon = table.clone(STATE[actor].ranged_weapon)
    weapon.bonus, weapon.element = weapon.bonus + dice.modifier(actor.dex), weapon.element or "piercing"
    break_cover(actor, true)
    rolls.attack(actor, battle, target, weapon)
  end,
}

---@type D20Verb
local spell = {
  name = "spell",
  keys = { x = "number", y = "number", save_dc = "number" },
  fault = function(action, battle)
    return spells.fault(action.spell, battle)
      or action.save_dc and not spells.find(action.spell, battle).save and action.spell .. " has no save for `save_dc`"
      or nil
  end,
  lack = function(actor, battle, action)
    if SIDE[actor] == "party" and not table.find(STATE[actor].spells or {}, action.spell) then
      return actor.name .. " does not know " .. action.spell
    elseif SIDE[actor] == "party" and action.save_dc then
      return "a hero casts with its own `save_dc`"
    elseif casting.uses_left(STATE[actor], spells.find(action.spell, battle)) <= 0 then
      return actor.name .. " has no slot left for " .. action.spell
    end
  end,
  aim = function(_, battle, action) return spells.find(action.spell, battle) end,
  run = function(actor, battle, action, aim)
    local cast = spells.find(action.spell, battle)
    break_cover(actor, cast.aim == "foe" or cast.aim == "area")
    if cast.quick then
      take_bonus_action(actor, battle)
    end
    casting.cast(actor, battle, cast, aim, action)
  end,
}

---@type D20Verb
local item = {
  name = "item",
  keys = NONE,
  fault = function(action)
    return action.item ~= "potion" and "unknown item `" .. tostring(action.item) .. "`; use `potion`" or nil
  end,
  lack = function(actor) return (STATE[actor].potions or 0) <= 0 and actor.name .. " has no potion" or nil end,
  aim = function() return POTION end,
  run = function(actor, battle, _, target)
    STATE[actor].potions = STATE[actor].potions - 1
    casting.restore(actor, target, (dice.roll(dice.of(actor, battle), POTION.heal)), "item")
  end,
}

---@type D20Verb
local taunt = {
  name = "taunt",
  keys = NONE,
  aim = function() return ANY_FOE end,
  run = function(actor, battle, _, target) threat.taunt(target, battle, actor) end,
}

---@type D20Verb
local approach = {
  name = "approach",
  keys = { within = "number", x = "number", y = "number" },
  aim = function(_, _, action) return action.x and POINT or ANYONE end,
  run = function(actor, battle, action, at)
    local short = math.max(action.within or units.CONTACT, 0)
    STATE[actor].goal = { at = at, short = short, gives_up = battle.time + actor.cadence }
    if SIDE[actor] == "monsters" and not action.x and at.side == "party" then
      threat.turn(actor, battle, at, "its move")
    end
    if has_to_walk(actor) then
      refund_turn(actor, battle)
    end
  end,
}

---@type D20Verb
local walk = {
  name = "walk",
  keys = PLACE,
  aim = function() return POINT end,
  run = function(actor, battle, _, at)
    STATE[actor].goal = { at = at, short = 0 }
    if has_to_walk(actor) then
      refund_turn(actor, battle)
    end
  end,
}

---@type D20Verb
local formation = {
  name = "formation",
  keys = PLACE,
  fault = function(action)
    if not table.find(formations().NAMES, action.formation) then
      return "unknown formation `" .. tostring(action.formation) .. "`; use " .. table.concat(formations().NAMES, ", ")
    end
  end,
  lack = function(actor) return SIDE[actor] ~= "party" and "only the party has formations" or nil end,
  aim = function() return POINT end,
  run = function(actor, battle, action, at)
    formations().march(actor, battle, action.formation, at)
    for _, hero in ipairs(battle.party) do
      if has_to_walk(hero) then
        return refund_turn(actor, battle)
      end
    end
  end,
}

---@type D20Verb
local lead = {
  name = "lead",
  keys = NONE,
  lack = function(actor) return SIDE[actor] ~= "party" and "only the party has a leader" or nil end,
  aim = function() return { aim = "ally", passes_sanctuary = true } end,
  run = function(actor, battle, _, target)
    formations().appoint(target, battle)
    take_bonus_action(actor, battle)
  end,
}

---@type D20Verb
local loot = {
  name = "loot",
  keys = PLACE,
  lack = function(actor) return SIDE[actor] ~= "party" and "only the party loots" or nil end,
  aim = function() return SPOILS end,
  run = function(actor, battle, _, holder) require("bosswright/d20/loot").take(actor, battle, holder) end,
}

---@type D20Verb
local say = {
  name = "say",
  keys = NONE,
  lack = function(actor, _, action)
    local replies = STATE[actor].pending_replies
    if not replies then
      return "nobody is waiting for " .. actor.name .. " to speak"
    elseif not table.find(replies, action.say) then
      return "unknown reply `" .. tostring(action.say) .. "`; use " .. table.concat(replies, ", ")
    end
  end,
  aim = function() return SELF end,
  run = function(actor, battle, action) require("bosswright/d20/dialogue").reply(actor, battle, action.say) end,
}

return { attack, spell, item, taunt, approach, walk, formation, shoot, lead, loot, say }
