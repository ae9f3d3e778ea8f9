-- Judging, aiming and performing an action of any kind.

local VERBS = require "bosswright/d20/verbs"
local conditions = require "bosswright/d20/conditions"
local enemies = require "bosswright/d20/enemies"
local known = require "bosswright/d20/known"
local space = require "bosswright/d20/space"
local units = require "bosswright/d20/units"

local actions = {}

local FURTHEST = 100000
local SIDE, CONTACT, SLACK = known.side, units.CONTACT, units.SLACK

---@param action table
---@return D20Verb?
local function verb_of(action)
  for place = 1, #VERBS do
    if action[VERBS[place].name] then
      return VERBS[place]
    end
  end
end

-- What is wrong with the table itself, if anything.
---@param action table
---@param battle Battle?
---@return string?
function actions.check(action, battle)
  local verb = verb_of(action)
  if not verb then
    local names = {}
    for place, each in ipairs(VERBS) do
      names[place] = each.name
    end
    return "an action needs one of " .. table.concat(names, ", ") .. " or wait"
  end
  -- The keys that any action may arrive with go first, since `pairs` sorts what it is given.
  local own = table.clone(action)
  own[verb.name], own.target, own.targets, own.kind, own.name = nil, nil, nil, nil, nil
  own.actor, own.arts_used, own.reaction = nil, nil, nil
  if own.cost ~= nil then
    own.cost = nil
  end
  for key, value in pairs(own) do
    local wanted = verb.keys[key]
    if wanted and type(value) ~= wanted then
      return "`" .. key .. "` must be a " .. wanted
    elseif not wanted then
      return "`" .. verb.name .. "` takes no `" .. tostring(key) .. "`"
    end
  end
  if (action.x == nil) ~= (action.y == nil) then
    return "a point needs both `x` and `y`"
  elseif action.x and math.max(math.abs(action.x), math.abs(action.y)) > FURTHEST then
    return "a point must lie within " .. FURTHEST .. " px of the origin"
  end
  return verb.fault and verb.fault(action, battle)
end

-- Why `target` is no target for this, if it is none.
---@param actor Actor
---@param aim D20Aim
---@param target Actor
---@return string?
local function unfit(actor, aim, target)
  local is_ally = SIDE[target] == SIDE[actor]
  if not target.alive and not (aim.heal and is_ally and SIDE[target] == "party" and target.hp == 0) then
    return "is down"
  elseif aim.aim == "ally" and not is_ally then
    return "is not an ally"
  elseif aim.aim == "foe" and is_ally then
    return "is not a foe"
  end
  return conditions.cover(actor, target, aim.passes_sanctuary)
end

-- The actor or the point that an action is aimed at, or why there is none.
---@param actor Actor
---@param battle Battle
---@param action table
---@param aim D20Aim
---@return Point?, string?
local function mark_of(actor, battle, action, aim)
  local kind = aim.aim
  if kind == "self" or kind == "party" or kind == "area" and not aim.range then
    return actor
  elseif kind == "spoils" and type(action.target) ~= "string" then
    return require("bosswright/d20/loot").find(actor, battle, action)
  elseif action.x then
    if kind == "area" or kind == "point" then
      return { x = action.x, y = action.y }
    end
    return nil, "this takes a `target`, not a point"
  elseif kind == "point" then
    return nil, "say where, with `x` and `y`"
  elseif type(action.target) == "string" then
    -- A target rule, which is drawn only when the turn comes.
    return actor
  end
  local target = action.target or kind == "ally" and actor or enemies.target(actor) or space.nearest_foe(actor, battle)
  if not target then
    return nil, "there is no foe to be seen"
  end
  local why = unfit(actor, aim, target)
  if why then
    return nil, target.name .. " " .. why
  end
  return target
end

-- How near `actor` must walk to `mark` first, if it is out of range.
---@param actor Actor
---@param mark Point
---@param range number?
---@return number?
local function must_close_to(actor, mark, range)
  local reach = range and (range > CONTACT and range or CONTACT)
  return reach and not space.within(actor, mark, reach + SLACK) and reach or nil
end

---@param actor Actor
---@param battle Battle
---@param action table
---@param verb D20Verb
---@return Point? mark, string? objection, number? close_to
local function plan(actor, battle, action, verb)
  local lack = verb.lack and verb.lack(actor, battle, action)
  if lack then
    return nil, lack
  end
  local aim = verb.aim(actor, battle, action)
  local mark, why = mark_of(actor, battle, action, aim)
  return mark, why, mark and must_close_to(actor, mark, aim.range)
end

---@param actor Actor
---@param battle Battle
---@param action table
---@return boolean, string?
function actions.can(actor, battle, action)
  local why = actions.check(action, battle) or select(2, plan(actor, battle, action, verb_of(action) --[[@as D20Verb]]))
  return why == nil, why --[[@as string?]]
end

-- A `before_action` hook: what is out of range becomes a walk into range.
---@param actor Actor
---@param battle Battle
---@param action table
---@return table?
function actions.before_action(actor, battle, action)
  if action.wait or action.move or action.charge then
    return nil
  end
  local fault = actions.check(action, battle)
  if fault then
    error(fault, 0)
  end
  -- Most actions are attacks on someone in reach, and `perform` judges the rest of them.
  local foe = action.attack and action.target
  if foe and not must_close_to(actor, foe, action.range or actor.range) then
    return nil
  end
  local mark, _, close_to = plan(actor, battle, action, verb_of(action) --[[@as D20Verb]])
  if mark and close_to and not action.reaction then
    return type(mark) == "table" and { approach = true, within = close_to, x = mark.x, y = mark.y }
      or { approach = true, within = close_to, target = mark }
  end
end

-- An order may have waited for its turn, so it is judged again here. One that no longer holds wastes the turn.
---@param actor Actor
---@param battle Battle
---@param action table
function actions.perform(actor, battle, action)
  local verb = verb_of(action) or error(actions.check(action, battle), 0)
  local fault = verb.fault and verb.fault(action, battle)
  if fault then
    error(fault, 0)
  end
  local mark, why, close_to = plan(actor, battle, action, verb)
  local helpless = not action.say and conditions.with(known.conditions[actor], "helpless")
  why = why or helpless and actor.name .. " is " .. helpless or close_to and "out of range" or nil
  if why then
    battle:emit("fizzle", { actor = actor, why = why })
  else
    verb.run(actor, battle, action, mark)
  end
end

-- Everyone at whom a legal order is worth aiming; nil if there is nobody, or it takes no target.
---@param actor Actor
---@param battle Battle
---@param order table
---@return Actor[]?
function actions.targets(actor, battle, order)
  local aim, targets = (verb_of(order) --[[@as D20Verb]]).aim(actor, battle, order), {}
  for _, target in ipairs((aim.range or order.taunt or order.approach) and battle:actors() or {}) do
    local is_idle = order.approach and space.within(actor, target, CONTACT)
    targets[#targets + 1] = not is_idle and not unfit(actor, aim, target) and target or nil
  end
  return targets[1] and targets
end

return actions
