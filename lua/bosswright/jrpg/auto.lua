-- Auto-play, and the monsters that have no script.

local actions = require "bosswright/jrpg/actions"
local effects = require "bosswright/jrpg/effects"

-- A skill is spent on healing below this share of the maximum HP.
local HURT = 0.55
-- An item is spent on healing below this share.
local BADLY_HURT = 0.35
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
    if not actions.lack(game, actor, skill) then
      options[#options + 1] = { skill = skill, action = { skill = key } }
    end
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
  local most = 0
  local chosen = nil
  local aim = nil
  for _, option in ipairs(options) do
    local reach = effects.reach(option.skill)
    local sum = 0
    local is_group = reach == "all_enemies" or reach == "all_allies"
    for _, target in ipairs(targets) do
      -- An option that reaches a group is worth the sum over all its targets.
      if not is_group then
        sum = 0
      end
      if reach ~= "self" or target == actor then
        sum = sum + worth(option, target)
      end
      if sum > most then
        most = sum
        chosen = option.action
        aim = target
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

-- What an option is worth to `friend`. Reviving comes first, then healing whoever is worst off, and then curing.
---@param actor Actor
---@param option JrpgOption
---@param friend Actor
---@return number
local function help(actor, option, friend)
  local skill = option.skill
  local hp = friend.hp
  local max_hp = friend.max_hp
  local is_down = hp == 0
  local revives = skill.revive ~= nil
  local heal_below = HURT
  if option.action.item then
    heal_below = BADLY_HURT
  end
  if not is_friendly(skill) or is_down ~= revives then
    return 0
  elseif revives then
    return 100
  elseif skill.heal and hp < max_hp * heal_below then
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
    local needs_help = hp == 0 or (friend.alive and (hp < friend.max_hp * HURT or friend.statuses[1]))
    if needs_help then
      friends[#friends + 1] = friend
    end
  end
  return friends
end

-- An order that revives, heals or cures a friend, if one needs it. A hero tries skills before items, and leaves out the
-- friends at whom another hero has already aimed.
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
  local pending = actions.pending(actor, battle)
  local items = {}
  for _, order in ipairs(pending) do
    local place = order.target and table.find(friends, order.target)
    if place then
      table.remove(friends, place)
    end
  end
  local chosen = best(actor, skills, friends, worth)
  if chosen then
    return chosen
  end
  for _, key in ipairs(actions.spare_items(game, battle, pending)) do
    local item = game.items[key]
    if not actions.lack(game, actor, item) then
      items[#items + 1] = { skill = item, action = { item = key } }
    end
  end
  return best(actor, items, friends, worth)
end

-- The MP that a hero may spend on attacks. A hero who can heal keeps half its maximum for healing.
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
  local options = {}
  local foes = {}
  local mp = spare_mp(hero, skills)
  if not actions.lack(game, hero, game.attack) then
    options[#options + 1] = { skill = game.attack, action = { attack = true } }
  end
  for _, option in ipairs(skills) do
    local skill = option.skill
    local is_affordable = not skill.mp or skill.mp <= mp
    if skill.damage and not is_friendly(skill) and is_affordable then
      options[#options + 1] = option
    end
  end
  for _, monster in ipairs(battle.monsters) do
    if monster.targetable then
      foes[#foes + 1] = monster
    end
  end
  return best(hero, options, foes, function(option, foe)
    local skill = option.skill
    local damage = effects.amount(skill.damage, hero, foe) * effects.rate(game, foe, skill.element) * (skill.hits or 1)
    local worth = math.min(1, damage / foe.hp) * (skill.accuracy or 100)
    if skill.mp or skill.tp then
      return worth / WORTH_PAYING
    end
    return worth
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
    if not tends and monster:can(option.action) then
      choices[#choices + 1] = option.action
    end
  end
  if #choices == 1 then
    return choices[1]
  end
  return choices[battle:roll(#choices) + 1]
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
  if care and actor:can(care) then
    return care
  end
  return improvise(actor, battle, skills)
end
