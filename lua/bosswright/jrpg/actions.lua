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
  if action.attack then
    return game.attack
  end
  return game.skills[action.skill] or game.items[action.item]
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
    if other ~= hero then
      orders[#orders + 1] = other.order
    end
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
    local left = stack.count
    local item = game.items[stack.item]
    for _, order in ipairs(pending) do
      if order.item == stack.item then
        left = left - 1
      end
    end
    if item and left > 0 and actions.is_usable(item) then
      keys[#keys + 1] = stack.item
    end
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
  local orders = {}
  if not actions.lack(game, actor, game.attack) then
    orders[1] = { attack = true }
  end
  for _, key in ipairs(actor.skills) do
    local skill = game.skills[key]
    if not actions.lack(game, actor, skill) then
      orders[#orders + 1] = { skill = key, cost = skill.mp or skill.tp }
    end
  end
  if actor.side == "party" then
    for _, key in ipairs(actions.spare_items(game, battle, actions.pending(actor, battle))) do
      if not actions.lack(game, actor, game.items[key]) then
        orders[#orders + 1] = { item = key }
      end
    end
    if not faces_a_boss(battle) then
      orders[#orders + 1] = { escape = true, targets = {} }
    end
  end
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
local function refusal_for_hero(game, hero, battle, action)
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
  local refusal = nil
  if actor.side == "party" then
    refusal = refusal_for_hero(game, actor, battle, action)
  end
  if skill and not refusal then
    refusal = actions.lack(game, actor, skill)
  end
  return refusal == nil, refusal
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

-- Takes what a skill costs. If the actor cannot pay, this takes nothing and returns the reason.
---@param game JrpgGame
---@param actor Actor
---@param battle Battle
---@param skill JrpgSkill
---@param item string?
---@return string?
local function pay(game, actor, battle, skill, item)
  local lack = actions.lack(game, actor, skill)
  if lack then
    return lack
  elseif item and actor.side == "party" and not battle:take(item) then
    return "none left"
  end
  if skill.mp then
    actor:set { mp = actor.mp - skill.mp }
  end
  if skill.tp or (game.tp_gain > 0 and actor.tp < MAX_TP and knows_tp_skill(game, actor)) then
    actor:set { tp = math.min(MAX_TP, actor.tp - (skill.tp or 0) + game.tp_gain) }
  end
end

---@param game JrpgGame
---@param actor Actor
---@param battle Battle
---@param action table
---@return "failed"?
function actions.perform(game, actor, battle, action)
  if action.guard then
    if game.by_gauge then
      -- The status ends itself at the actor's next turn.
      actor:add_status(statuses.GUARDING)
    else
      actor:add_status(statuses.GUARDING, 1)
    end
    return nil
  elseif action.escape then
    escape(actor, battle)
    return nil
  end
  local skill = assert(actions.skill_of(game, action))
  local complaint = actions.check(action)
  assert(not complaint, complaint)
  local lack = pay(game, actor, battle, skill, action.item)
  if lack then
    effects.miss(battle, actor, actor, lack)
    return "failed"
  end
  local use = { skill = skill, user = actor, kind = "attack", variance = skill.variance or game.variance }
  if action.item then
    use.kind = "item"
    use.variance = skill.variance or 0
  elseif skill.magic then
    use.kind = "spell"
  end
  -- The hits stop if the user falls meanwhile. A last attack begins with its user already down, and runs to its end.
  local was_alive = actor.alive
  for _, target in ipairs(action.targets) do
    for _ = 1, action.hits or skill.hits or 1 do
      if actor.alive == was_alive and (target.alive or skill.revive) then
        effects.apply(game, battle, use, target)
      end
    end
  end
end

return actions
