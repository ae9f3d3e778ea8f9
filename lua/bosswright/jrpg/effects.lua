-- What a skill or an item does to one target.

local effects = {}

---@type JrpgSkill
local SPELL = { magic = true, damage = { base = 100, user = { mat = 2 }, target = { mdf = -2 } } }
local GUARDED = 0.5
local NONE = {}

-- Whether a chance comes off. No die is rolled for 0% or 100%.
---@param battle Battle
---@param percent number
---@return boolean
function effects.chance(battle, percent)
  return percent >= 100 or (percent > 0 and battle:roll(10000) < percent * 100)
end

---@param skill JrpgSkill
---@return string
function effects.reach(skill)
  local helps = skill.heal or skill.revive or skill.cure or skill.restore_mp
  if skill.reach then
    return skill.reach
  elseif helps and not skill.damage then
    return "one_ally"
  end
  return "one_enemy"
end

---@param factors table<string, number>?
---@param actor Actor
---@return number
local function weighted(factors, actor)
  local sum = 0
  for stat, factor in pairs(factors or NONE) do
    sum = sum + actor[stat] * factor
  end
  return sum
end

-- The value of a formula, which is never below 0.
---@param formula JrpgFormula
---@param user Actor
---@param target Actor
---@return number
function effects.amount(formula, user, target)
  if type(formula) == "table" then
    return math.max(0, (formula.base or 0) + weighted(formula.user, user) + weighted(formula.target, target))
  elseif type(formula) == "number" then
    return formula
  end
  return math.max(0, formula(user, target))
end

-- What an element's damage or a status's chance is multiplied by, for `target` and its gear.
---@param game JrpgGame
---@param target Actor
---@param name string?
---@return number
function effects.rate(game, target, name)
  if not name then
    return 1
  end
  local rate = (target.state.rates or NONE)[name] or 1
  for _, piece in ipairs(target.gear) do
    rate = rate * ((game.gear[piece].rates or NONE)[name] or 1)
  end
  return rate
end

-- `amount`, moved by up to `variance` percent either way. Two dice make small moves the likeliest.
---@param battle Battle
---@param amount number
---@param variance number
---@return number
local function varied(battle, amount, variance)
  local spread = math.floor(amount * variance / 100)
  if spread > 0 then
    return amount + battle:roll(spread + 1) + battle:roll(spread + 1) - spread
  end
  return amount
end

---@param battle Battle
---@param user Actor
---@param target Actor
---@param reason string
function effects.miss(battle, user, target, reason)
  battle:emit("miss", { actor = target, source = user, reason = reason })
end

-- One use of a skill or an item.
---@class JrpgUse
---@field skill JrpgSkill
---@field user Actor
---@field kind "attack"|"spell"|"item"
---@field variance number

-- Deals a skill's damage, and returns the HP lost. A negative rate heals instead.
---@param game JrpgGame
---@param battle Battle
---@param use JrpgUse
---@param target Actor
---@param element string?
---@param factor number
---@return integer
local function hurt(game, battle, use, target, element, factor)
  local base = effects.amount(use.skill.damage, use.user, target)
  local rate = effects.rate(game, target, element)
  local guard = 1
  if rate > 0 and target.guarding then
    guard = GUARDED
  end
  local amount = math.floor(varied(battle, base * math.abs(rate) * factor, use.variance) * guard)
  local options = { source = use.user, element = element, kind = use.kind }
  if rate < 0 then
    target:heal(amount, options)
    return 0
  elseif rate == 0 then
    effects.miss(battle, use.user, target, "immune")
    return 0
  elseif amount < 1 then
    effects.miss(battle, use.user, target, "no damage")
    return 0
  end
  target:explain("formula ", base, " x element ", rate, " x power ", factor, " x guard ", guard,
    ", within ", use.variance, "%: ", amount)
  return target:damage(amount, options)
end

---@param battle Battle
---@param use JrpgUse
---@param target Actor
---@return boolean
local function lands(battle, use, target)
  local user = use.user
  local is_blow = use.kind == "attack" and target.side ~= user.fights_for
  local accuracy = use.skill.accuracy or 100
  if is_blow then
    accuracy = accuracy * (user.hit / 100)
  end
  if not effects.chance(battle, accuracy) then
    effects.miss(battle, user, target, "missed")
    return false
  elseif is_blow and effects.chance(battle, target.eva) then
    effects.miss(battle, user, target, "evaded")
    return false
  end
  return true
end

---@param game JrpgGame
---@param battle Battle
---@param use JrpgUse
---@param target Actor
local function change_statuses(game, battle, use, target)
  local skill = use.skill
  local has_changed = false
  for _, key in ipairs(skill.cure or NONE) do
    has_changed = target:remove_status(key) or has_changed
  end
  for key, percent in pairs(skill.inflict or NONE) do
    local takes_hold = effects.chance(battle, percent * effects.rate(game, target, key)) and target:add_status(key)
    has_changed = takes_hold or has_changed
  end
  if not (has_changed or skill.damage or skill.heal or skill.restore_mp or skill.revive or skill.run) then
    if skill.inflict then
      effects.miss(battle, use.user, target, "resisted")
    else
      effects.miss(battle, use.user, target, "no effect")
    end
  end
end

---@param game JrpgGame
---@param battle Battle
---@param use JrpgUse
---@param target Actor
function effects.apply(game, battle, use, target)
  local skill = use.skill
  local user = use.user
  if not lands(battle, use, target) then
    return
  elseif skill.revive and not target:revive(math.max(1, target.max_hp * skill.revive / 100)) then
    return effects.miss(battle, user, target, "no effect")
  end
  if skill.damage then
    local factor = 1
    if use.kind == "attack" and effects.chance(battle, user.crit) then
      factor = game.critical
      battle:emit("critical", { actor = target, source = user })
    end
    local lost = hurt(game, battle, use, target, skill.element, factor)
    if skill.drain and lost > 0 then
      user:heal(lost * skill.drain / 100, { source = user, kind = use.kind })
    end
  end
  if not target.alive then
    return
  end
  if skill.heal then
    local amount = varied(battle, effects.amount(skill.heal, user, target), use.variance)
    target:heal(amount, { source = user, element = skill.element, kind = use.kind })
  end
  if skill.restore_mp then
    target:set { mp = target.mp + effects.amount(skill.restore_mp, user, target) }
  end
  change_statuses(game, battle, use, target)
  if skill.run then
    skill.run(user, battle, target)
  end
end

-- `actor:strike`: `power` percent of a plain attack or a plain spell. It never misses, and is never critical.
---@param game JrpgGame
---@param user Actor
---@param battle Battle
---@param blow Blow
---@return integer
function effects.strike(game, user, battle, blow)
  local skill = game.attack
  if blow.kind == "spell" then
    skill = SPELL
  end
  local use = { skill = skill, user = user, kind = blow.kind, variance = skill.variance or game.variance }
  return hurt(game, battle, use, blow.target, blow.element or skill.element, (blow.power or 100) / 100)
end

return effects
