-- The orders: which are legal, what they cost, and carrying them out.

local effects = require "bosswright/jrpg/effects"
local statuses = require "bosswright/jrpg/statuses"

local actions = {}

actions.MAX_HITS = 16
local MAX_TP = 100
local ESCAPE_PERCENT = 50

---@param game JrpgGame
---@param action table
---@return JrpgSkill?
function actions.skill_of(game, action)
  return action.attack and game.attack or game.skills[action.skill] or game.items[action.item]
end

-- Why `actor` cannot pay for a skill, if it cannot.
---@param game JrpgGame
---@param actor Actor
---@param skill JrpgSkill
---@return string?
function actions.lack(game, actor, skill)
  if skill.mp and actor.mp < skill.mp then
    return "not enough MP"
  elseif skill.tp and actor.tp < skill.tp then
    return "not enough TP"
  elseif skill.magic and statuses.is_silenced(game, actor) then
    return "silenced"
  end
end

-- The orders that `hero`'s fellows have been given and are yet to carry out.
---@param hero Actor
---@param battle Battle
---@return table[]
function actions.pending(hero, battle)
  local orders = {}
  for _, other in ipairs(battle.party) do
    orders[#orders + 1] = other ~= hero and other.order or nil
  end
  return orders
end

-- The items that can be used, less those that `pending` orders will use up.
---@param game JrpgGame
---@param battle Battle
---@param pending table[]
---@return string[]
function actions.spare_items(game, battle, pending)
  local keys = {}
  for _, stack in ipairs(battle.bag) do
    local left, item = stack.count, game.items[stack.item]
    for _, order in ipairs(pending) do
      left = left - (order.item == stack.item and 1 or 0)
    end
    keys[#keys + 1] = item and left > 0 and actions.is_usable(item) and stack.item or nil
  end
  return keys
end

-- An item with no effect is only loot.
---@param skill JrpgSkill
---@return boolean
function actions.is_usable(skill)
  return (skill.damage or skill.heal or skill.restore_mp or skill.revive or skill.inflict or skill.cure or skill.run)
    ~= nil
end

---@param battle Battle
---@return boolean
local function faces_a_boss(battle)
  for _, monster in ipairs(battle.monsters) do
    if monster.state.boss then
      return true
    end
  end
  return false
end

---@param game JrpgGame
---@param actor Actor
---@param battle Battle
---@return table[]
function actions.orders(game, actor, battle)
  ---@type table[]
  local orders = { not actions.lack(game, actor, game.attack) and { attack = true } or nil }
  for _, key in ipairs(actor.skills) do
    local skill = game.skills[key]
    orders[#orders + 1] = not actions.lack(game, actor, skill) and { skill = key, cost = skill.mp or skill.tp } or nil
  end
  local is_hero = actor.side == "party"
  for _, key in ipairs(is_hero and actions.spare_items(game, battle, actions.pending(actor, battle)) or {}) do
    orders[#orders + 1] = not actions.lack(game, actor, game.items[key]) and { item = key } or nil
  end
  orders[#orders + 1] = is_hero and not faces_a_boss(battle) and { escape = true, targets = {} } or nil
  orders[#orders + 1] = { guard = true, targets = {} }
  return orders
end

---@param action table
---@return string?
function actions.check(action)
  local hits = action.hits
  if hits ~= nil and not (type(hits) == "number" and hits % 1 == 0 and hits >= 1 and hits <= actions.MAX_HITS) then
    return "`hits` must be a whole number from 1 to " .. actions.MAX_HITS
  end
end

-- A monster's script may use any skill or item, but a hero only its own.
---@param game JrpgGame
---@param hero Actor
---@param battle Battle
---@param action table
---@return string?
local function heros_refusal(game, hero, battle, action)
  if action.hits then
    return "a hero cannot choose `hits`"
  elseif action.skill and not table.find(hero.skills, action.skill) then
    return hero.name .. " does not know " .. action.skill
  elseif action.item and not table.find(actions.spare_items(game, battle, actions.pending(hero, battle)), action.item)
  then
    return "there is no " .. action.item .. " to spare"
  elseif action.escape and faces_a_boss(battle) then
    return "there is no escape from this fight"
  end
end

---@param game JrpgGame
---@param actor Actor
---@param battle Battle
---@param action table
---@return boolean, string?
function actions.can(game, actor, battle, action)
  local skill = actions.skill_of(game, action)
  local refusal = actor.side == "party" and heros_refusal(game, actor, battle, action)
    or skill and actions.lack(game, actor, skill)
  return not refusal, refusal or nil
end

---@param side Actor[]
---@return number
local function mean_agility(side)
  local sum = 0
  for _, actor in ipairs(side) do
    sum = sum + math.max(actor.agi, 1)
  end
  return sum / math.max(#side, 1)
end

---@param actor Actor
---@param battle Battle
local function escape(actor, battle)
  if actor.side == "monsters" then
    actor:flee()
  elseif not faces_a_boss(battle)
    and effects.chance(battle, ESCAPE_PERCENT * mean_agility(battle.party) / mean_agility(battle.monsters)) then
    battle:finish("escape")
  else
    effects.miss(battle, actor, actor, "could not escape")
  end
end

---@param game JrpgGame
---@param actor Actor
---@return boolean
local function knows_tp_skill(game, actor)
  for _, key in ipairs(actor.skills) do
    if game.skills[key].tp then
      return true
    end
  end
  return false
end

-- Takes what a skill costs. Gives what was lacking instead, if anything was.
---@param game JrpgGame
---@param actor Actor
---@param battle Battle
---@param skill JrpgSkill
---@param item string?
---@return string?
local function pay(game, actor, battle, skill, item)
  local lack = actions.lack(game, actor, skill)
  if lack or item and actor.side == "party" and not battle:take(item) then
    return lack or "none left"
  end
  if skill.mp then
    actor:set { mp = actor.mp - skill.mp }
  end
  if skill.tp or game.tp_gain > 0 and actor.tp < MAX_TP and knows_tp_skill(game, actor) then
    actor:set { tp = math.min(MAX_TP, actor.tp - (skill.tp or 0) + game.tp_gain) }
  end
end

---@param game JrpgGame
---@param actor Actor
---@param battle Battle
---@param action table
function actions.perform(game, actor, battle, action)
  if action.guard then
    actor:add_status(statuses.GUARDING, not game.by_gauge and 1 or nil)
    return
  elseif action.escape then
    return escape(actor, battle)
  end
  local skill, complaint = assert(actions.skill_of(game, action)), actions.check(action)
  assert(not complaint, complaint)
  local lack = pay(game, actor, battle, skill, action.item)
  if lack then
    return effects.miss(battle, actor, actor, lack)
  end
  local kind = action.item and "item" or skill.magic and "spell" or "attack"
  local variance = skill.variance or action.item and 0 or game.variance
  -- A last attack begins with its user already down.
  local use, stood = { skill = skill, user = actor, kind = kind, variance = variance }, actor.alive
  for _, target in ipairs(action.targets) do
    for _ = 1, action.hits or skill.hits or 1 do
      if actor.alive == stood and (target.alive or skill.revive) then
        effects.apply(game, battle, use, target)
      end
    end
  end
end

return actions
