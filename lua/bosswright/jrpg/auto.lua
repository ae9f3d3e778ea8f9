-- Auto-play, and the monsters that have no script.

local actions = require "bosswright/jrpg/actions"
local effects = require "bosswright/jrpg/effects"

-- Shares of the maximum HP below which a skill is spent on healing, and an item.
local HURT, BADLY_HURT = 0.55, 0.35
-- A skill that costs something must do this many times a plain attack's damage.
local WORTH_PAYING = 1.25

---@class JrpgOption
---@field skill JrpgSkill
---@field action table

---@param game JrpgGame
---@param actor Actor
---@return JrpgOption[]
local function usable_skills(game, actor)
  local options = {}
  for _, key in ipairs(actor.skills) do
    local skill = game.skills[key]
    options[#options + 1] = not actions.lack(game, actor, skill) and { skill = skill, action = { skill = key } } or nil
  end
  return options
end

-- The option and the target that `worth` rates highest, if it rates any above 0. An earlier option wins a tie.
---@param actor Actor
---@param options JrpgOption[]
---@param targets Actor[]
---@param worth fun(option: JrpgOption, target: Actor): number
---@return table?
local function best(actor, options, targets, worth)
  local most, chosen, aim = 0, nil, nil
  for _, option in ipairs(options) do
    local reach, sum = effects.reach(option.skill), 0
    local is_group = reach == "all_enemies" or reach == "all_allies"
    for _, target in ipairs(targets) do
      sum = (is_group and sum or 0) + ((reach ~= "self" or target == actor) and worth(option, target) or 0)
      if sum > most then
        most, chosen, aim = sum, option.action, target
      end
    end
  end
  if chosen then
    chosen.target = aim
  end
  return chosen
end

---@param skill JrpgSkill
---@return boolean
local function is_friendly(skill)
  local reach = effects.reach(skill)
  return reach ~= "one_enemy" and reach ~= "all_enemies"
end

-- Reviving comes first, then healing whoever is worst off, and then curing.
---@param actor Actor
---@param option JrpgOption
---@param friend Actor
---@return number
local function help(actor, option, friend)
  local skill, hp, max_hp = option.skill, friend.hp, friend.max_hp
  if not is_friendly(skill) or (hp == 0) ~= (skill.revive ~= nil) then
    return 0
  elseif skill.revive then
    return 100
  elseif skill.heal and hp < max_hp * (option.action.item and BADLY_HURT or HURT) then
    return 2 - hp / max_hp + math.min(effects.amount(skill.heal, actor, friend), max_hp - hp) / max_hp
  end
  for _, key in ipairs(skill.cure or {}) do
    if friend:has_status(key) then
      return 0.1
    end
  end
  return 0
end

-- Those of `actor`'s side who are down, hurt or under a status.
---@param actor Actor
---@param battle Battle
---@return Actor[]
local function in_need(actor, battle)
  local friends = {}
  for _, friend in ipairs(battle:actors { side = actor.side }) do
    local hp = friend.hp
    local needs = hp == 0 or friend.alive and (hp < friend.max_hp * HURT or friend.statuses[1])
    friends[#friends + 1] = needs and friend or nil
  end
  return friends
end

---@param game JrpgGame
---@param actor Actor
---@param battle Battle
---@param skills JrpgOption[]
---@return table?
local function tend(game, actor, battle, skills)
  local friends = in_need(actor, battle)
  if not friends[1] then
    return nil
  end
  local function worth(option, friend) return help(actor, option, friend) end
  if actor.side == "monsters" then
    return best(actor, skills, friends, worth)
  end
  local pending, items = actions.pending(actor, battle), {}
  for _, order in ipairs(pending) do
    local place = order.target and table.find(friends, order.target)
    if place then
      table.remove(friends, place)
    end
  end
  local chosen = best(actor, skills, friends, worth)
  for _, key in ipairs(not chosen and actions.spare_items(game, battle, pending) or {}) do
    local item = game.items[key]
    items[#items + 1] = not actions.lack(game, actor, item) and { skill = item, action = { item = key } } or nil
  end
  return chosen or best(actor, items, friends, worth)
end

-- Whoever can heal keeps half its MP for that.
---@param hero Actor
---@param skills JrpgOption[]
---@return number
local function spare_mp(hero, skills)
  for _, option in ipairs(skills) do
    if option.skill.mp and (option.skill.heal or option.skill.revive) then
      return hero.mp - hero.max_mp / 2
    end
  end
  return hero.mp
end

-- The order that takes the greatest share of the monsters' HP.
---@param game JrpgGame
---@param hero Actor
---@param battle Battle
---@param skills JrpgOption[]
---@return table?
local function attack(game, hero, battle, skills)
  local options, foes, mp = {}, {}, spare_mp(hero, skills)
  options[1] = not actions.lack(game, hero, game.attack) and { skill = game.attack, action = { attack = true } } or nil
  for _, option in ipairs(skills) do
    local skill = option.skill
    options[#options + 1] = skill.damage and not is_friendly(skill) and (skill.mp or mp) <= mp and option or nil
  end
  for _, monster in ipairs(battle.monsters) do
    foes[#foes + 1] = monster.targetable and monster or nil
  end
  return best(hero, options, foes, function(option, foe)
    local skill = option.skill
    local damage = effects.amount(skill.damage, hero, foe) * effects.rate(game, foe, skill.element) * (skill.hits or 1)
    return math.min(1, damage / foe.hp) * (skill.accuracy or 100) / ((skill.mp or skill.tp) and WORTH_PAYING or 1)
  end)
end

-- A plain attack or any skill that is not for tending, all equally likely.
---@param monster Actor
---@param battle Battle
---@param skills JrpgOption[]
---@return table
local function improvise(monster, battle, skills)
  local choices = { { attack = true } }
  for _, option in ipairs(skills) do
    local skill = option.skill
    local tends = is_friendly(skill) and (skill.heal or skill.revive or skill.cure)
    choices[#choices + 1] = not tends and monster:can(option.action) and option.action or nil
  end
  return choices[choices[2] and battle:roll(#choices) + 1 or 1]
end

---@param game JrpgGame
---@param actor Actor
---@param battle Battle
---@return table
return function(game, actor, battle)
  if actor.fights_for ~= actor.side then
    return { attack = true }
  end
  local skills = usable_skills(game, actor)
  if actor.side == "party" then
    return tend(game, actor, battle, skills) or attack(game, actor, battle, skills) or { guard = true }
  end
  local care = skills[1] and tend(game, actor, battle, skills)
  return care and actor:can(care) and care or improvise(actor, battle, skills)
end
