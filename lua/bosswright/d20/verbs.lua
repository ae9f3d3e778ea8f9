-- Each kind of action: its keys, whom it is aimed at, how far it reaches and what it does.

local cache = require "bosswright/d20/cache"
local casting = require "bosswright/d20/casting"
local dialogue = require "bosswright/d20/dialogue"
local dice = require "bosswright/d20/dice"
local formations = require "bosswright/d20/formations"
local looting = require "bosswright/d20/loot"
local rolls = require "bosswright/d20/rolls"
local space = require "bosswright/d20/space"
local spells = require "bosswright/d20/spells"
local threat = require "bosswright/threat"
local units = require "bosswright/d20/units"

-- A kind of action. The verb `spell` stands for every action such as `{ spell = "fireball", x = 0, y = 90 }`.
---@class D20Verb
---@field name string The key that marks an action as this kind.
---@field keys table<string, string> The action's other keys, with their types.
---@field fault (fun(action: table, battle: Battle?): string?)? What is wrong with the action, whoever does it.
---@field refusal (fun(actor: Actor, battle: Battle, action: table): string?)? Why this actor cannot do the action.
---@field aim fun(actor: Actor, battle: Battle, action: table): D20Aim
---@field run fun(actor: Actor, battle: Battle, action: table, mark: any) `mark` is the actor, chest or point aimed at.

-- Where an action may go, in the keys of a spell. A `range` of nil is no limit. With a `heal`, the action may be aimed
-- at a hero who is down.
---@alias D20Aim { aim: string, range: number?, heal: string?, passes_sanctuary: boolean? }|D20Spell

local POTION = { aim = "ally", range = 0, heal = "2d4+2", passes_sanctuary = true }
local AIM_AT_FOE = { aim = "foe" }
local AIM_AT_ANYONE_EVEN_DOWN = { aim = "anyone", heal = "" }
local AIM_AT_POINT = { aim = "point" }
local AIM_AT_SELF = { aim = "self" }
local AIM_AT_SPOILS = { aim = "spoils", range = 0 }

local POINT_KEYS = { x = "number", y = "number" }
local NO_KEYS = {}
local STATE = cache.state
local SIDE = cache.side

-- Brings the actor's next turn forward to the next tick.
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

-- Whether the walk that `actor` has been given leads anywhere. Only such a walk refunds the turn, or a player could
-- stand still and be asked again every tick.
---@param actor Actor
---@return boolean
local function has_to_walk(actor)
  local goal = STATE[actor].goal
  return actor.speed > 0 and not space.within(actor, goal.at, goal.short)
end

-- Attacking or casting ends the actor's invisibility. A hostile action also ends its sanctuary.
---@param actor Actor
---@param is_hostile boolean
local function break_cover(actor, is_hostile)
  if cache.conditions[actor][1] then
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
  refusal = function(actor, _, action)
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
  keys = NO_KEYS,
  refusal = function(actor)
    if not STATE[actor].ranged_weapon then
      return actor.name .. " has no ranged weapon"
    end
  end,
  aim = function(actor)
    local weapon = STATE[actor].ranged_weapon
    return { aim = "foe", range = weapon and weapon.range }
  end,
  run = function(actor, battle, _, target)
    local weapon = table.clone(STATE[actor].ranged_weapon)
    weapon.bonus = weapon.bonus + dice.modifier(actor.dex)
    weapon.element = weapon.element or "piercing"
    break_cover(actor, true)
    rolls.attack(actor, battle, target, weapon)
  end,
}

---@type D20Verb
local spell = {
  name = "spell",
  keys = { x = "number", y = "number", save_dc = "number" },
  fault = function(action, battle)
    local fault = spells.fault(action.spell, battle)
    if fault then
      return fault
    elseif action.save_dc and not spells.find(action.spell, battle).save then
      return action.spell .. " has no save for `save_dc`"
    end
  end,
  refusal = function(actor, battle, action)
    if SIDE[actor] == "party" and not table.find(STATE[actor].spells or {}, action.spell) then
      return actor.name .. " does not know " .. action.spell
    elseif SIDE[actor] == "party" and action.save_dc then
      return "a hero casts with its own `save_dc`"
    elseif casting.uses_left(STATE[actor], spells.find(action.spell, battle)) <= 0 then
      return actor.name .. " has no slot left for " .. action.spell
    end
  end,
  aim = function(_, battle, action) return spells.find(action.spell, battle) end,
  run = function(actor, battle, action, mark)
    local definition = spells.find(action.spell, battle)
    local is_hostile = definition.aim == "foe" or definition.aim == "area"
    break_cover(actor, is_hostile)
    if definition.quick then
      take_bonus_action(actor, battle)
    end
    casting.cast(actor, battle, definition, mark, action)
  end,
}

---@type D20Verb
local item = {
  name = "item",
  keys = NO_KEYS,
  fault = function(action)
    if action.item ~= "potion" then
      return "unknown item `" .. tostring(action.item) .. "`; use `potion`"
    end
  end,
  refusal = function(actor)
    if (STATE[actor].potions or 0) <= 0 then
      return actor.name .. " has no potion"
    end
  end,
  aim = function() return POTION end,
  run = function(actor, battle, _, target)
    STATE[actor].potions = STATE[actor].potions - 1
    local amount = dice.roll(dice.of(actor, battle), POTION.heal)
    casting.restore(actor, target, amount, "item")
  end,
}

---@type D20Verb
local taunt = {
  name = "taunt",
  keys = NO_KEYS,
  aim = function() return AIM_AT_FOE end,
  run = function(actor, battle, _, target)
    threat.taunt(target, battle, actor)
  end,
}

---@type D20Verb
local approach = {
  name = "approach",
  keys = { within = "number", x = "number", y = "number" },
  aim = function(_, _, action)
    if action.x then
      return AIM_AT_POINT
    end
    return AIM_AT_ANYONE_EVEN_DOWN
  end,
  run = function(actor, battle, action, mark)
    local stop_distance = math.max(action.within or units.CONTACT, 0)
    STATE[actor].goal = { at = mark, short = stop_distance, gives_up = battle.time + actor.cadence }
    if SIDE[actor] == "monsters" and not action.x and mark.side == "party" then
      threat.turn(actor, battle, mark, "its move")
    end
    if has_to_walk(actor) then
      refund_turn(actor, battle)
    end
  end,
}

---@type D20Verb
local walk = {
  name = "walk",
  keys = POINT_KEYS,
  aim = function() return AIM_AT_POINT end,
  run = function(actor, battle, _, mark)
    STATE[actor].goal = { at = mark, short = 0 }
    if has_to_walk(actor) then
      refund_turn(actor, battle)
    end
  end,
}

---@type D20Verb
local formation = {
  name = "formation",
  keys = POINT_KEYS,
  fault = function(action)
    local names = formations.NAMES
    if not table.find(names, action.formation) then
      return "unknown formation `" .. tostring(action.formation) .. "`; use " .. table.concat(names, ", ")
    end
  end,
  refusal = function(actor)
    if SIDE[actor] ~= "party" then
      return "only the party has formations"
    end
  end,
  aim = function() return AIM_AT_POINT end,
  run = function(actor, battle, action, mark)
    formations.march(actor, battle, action.formation, mark)
    for _, hero in ipairs(battle.party) do
      if has_to_walk(hero) then
        refund_turn(actor, battle)
        return
      end
    end
  end,
}

---@type D20Verb
local lead = {
  name = "lead",
  keys = NO_KEYS,
  refusal = function(actor)
    if SIDE[actor] ~= "party" then
      return "only the party has a leader"
    end
  end,
  aim = function() return { aim = "ally", passes_sanctuary = true } end,
  run = function(actor, battle, _, target)
    formations.appoint(target, battle)
    take_bonus_action(actor, battle)
  end,
}

---@type D20Verb
local loot = {
  name = "loot",
  keys = POINT_KEYS,
  refusal = function(actor)
    if SIDE[actor] ~= "party" then
      return "only the party loots"
    end
  end,
  aim = function() return AIM_AT_SPOILS end,
  run = function(actor, battle, _, holder)
    looting.take(actor, battle, holder)
  end,
}

---@type D20Verb
local say = {
  name = "say",
  keys = NO_KEYS,
  refusal = function(actor, _, action)
    local replies = STATE[actor].pending_replies
    if not replies then
      return "nobody is waiting for " .. actor.name .. " to speak"
    elseif not table.find(replies, action.say) then
      return "unknown reply `" .. tostring(action.say) .. "`; use " .. table.concat(replies, ", ")
    end
  end,
  aim = function() return AIM_AT_SELF end,
  run = function(actor, battle, action)
    dialogue.reply(actor, battle, action.say)
  end,
}

-- An action is of the first verb whose name it has as a key.
return { attack, spell, item, taunt, approach, walk, formation, shoot, lead, loot, say }
