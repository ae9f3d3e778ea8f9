-- Judging, aiming and performing an action of any kind.

local VERBS = require "bosswright/d20/verbs"
local cache = require "bosswright/d20/cache"
local conditions = require "bosswright/d20/conditions"
local enemies = require "bosswright/d20/enemies"
local space = require "bosswright/d20/space"
local units = require "bosswright/d20/units"

local actions = {}

local SIDE = cache.side
local CONTACT = units.CONTACT
local SLACK = units.SLACK
local MAX_COORDINATE = 100000

---@param action table
---@return D20Verb?
local function verb_of(action)
  for index = 1, #VERBS do
    local verb = VERBS[index]
    if action[verb.name] then
      return verb
    end
  end
end

-- What is wrong with an action's table, whoever does the action; nil if nothing is.
---@param action table
---@param battle Battle?
---@return string?
function actions.check(action, battle)
  local verb = verb_of(action)
  if not verb then
    local names = {}
    for index, known_verb in ipairs(VERBS) do
      names[index] = known_verb.name
    end
    return "an action needs one of " .. table.concat(names, ", ") .. " or wait"
  end

  -- The kernel may add these keys to any action. Removing them is quicker than skipping them in the loop, because
  -- `pairs` sorts the keys.
  local options = table.clone(action)
  options[verb.name] = nil
  options.target = nil
  options.targets = nil
  options.kind = nil
  options.name = nil
  options.actor = nil
  options.arts_used = nil
  options.reaction = nil
  -- Few actions have a `cost`, and assigning nil to an absent key can make the table grow.
  if options.cost ~= nil then
    options.cost = nil
  end
  for key, value in pairs(options) do
    local wanted_type = verb.keys[key]
    if not wanted_type then
      return "`" .. verb.name .. "` takes no `" .. tostring(key) .. "`"
    elseif type(value) ~= wanted_type then
      return "`" .. key .. "` must be a " .. wanted_type
    end
  end

  if (action.x == nil) ~= (action.y == nil) then
    return "a point needs both `x` and `y`"
  elseif action.x and math.max(math.abs(action.x), math.abs(action.y)) > MAX_COORDINATE then
    return "a point must lie within " .. MAX_COORDINATE .. " px of the origin"
  end
  return verb.fault and verb.fault(action, battle)
end

-- Why `target` is on the wrong side for an order, as words that follow the target's name; nil if it is not. Only an
-- order is judged by side, because `can_use` and the hooks that redirect may send an action to either side.
---@param actor Actor
---@param aim D20Aim
---@param target Actor
---@return string?
local function side_refusal(actor, aim, target)
  local is_ally = target == actor or SIDE[target] == actor.fights_for
  if aim.aim == "ally" and not is_ally then
    return "is not an ally"
  elseif aim.aim == "foe" and is_ally then
    return "is not a foe"
  end
end

-- Why `actor` cannot reach `target`, as words that follow the target's name; nil if it can.
---@param actor Actor
---@param aim D20Aim
---@param target Actor
---@return string?
local function target_refusal(actor, aim, target)
  if not target.alive then
    local wakes_a_hero = aim.heal and SIDE[actor] == "party" and SIDE[target] == "party" and target.hp == 0
    if not wakes_a_hero then
      return "is down"
    end
  end
  return conditions.cover(actor, target, aim.passes_sanctuary)
end

-- An action's mark: the actor, the chest or the point that it is aimed at.
---@param actor Actor
---@param battle Battle
---@param action table
---@param aim D20Aim
---@return Point? mark
---@return string? refusal Why there is no mark.
local function mark_of(actor, battle, action, aim)
  local kind = aim.aim
  if kind == "self" or kind == "party" or (kind == "area" and not aim.range) then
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
    -- The string is a target rule, which picks its target only when the turn comes. Until then the actor stands in.
    return actor
  end

  local target = action.target
  if not target and kind == "ally" then
    target = actor
  elseif not target and actor.fights_for ~= SIDE[actor] then
    -- A charmed monster's threat table still holds heroes.
    target = space.nearest_foe(actor, battle)
  elseif not target then
    target = enemies.target(actor) or space.nearest_foe(actor, battle)
  end
  if not target then
    return nil, "there is no foe to be seen"
  end
  local refusal = target_refusal(actor, aim, target)
  if refusal then
    return nil, target.name .. " " .. refusal
  end
  return target
end

-- How near to `mark` the actor must walk first; nil if the mark is in range.
---@param actor Actor
---@param mark Point
---@param range number? Nil is no limit.
---@return number?
local function approach_distance(actor, mark, range)
  if not range then
    return nil
  end
  local reach = CONTACT
  if range > CONTACT then
    reach = range
  end
  if space.within(actor, mark, reach + SLACK) then
    return nil
  end
  return reach
end

---@param actor Actor
---@param battle Battle
---@param action table
---@param verb D20Verb
---@return Point? mark
---@return string? refusal Why the actor cannot do the action.
---@return number? approach_to How near the actor must walk first, if the mark is out of range.
local function plan(actor, battle, action, verb)
  local actor_refusal = verb.refusal and verb.refusal(actor, battle, action)
  if actor_refusal then
    return nil, actor_refusal
  end
  local aim = verb.aim(actor, battle, action)
  local mark, mark_refusal = mark_of(actor, battle, action, aim)
  if not mark then
    return nil, mark_refusal
  end
  return mark, nil, approach_distance(actor, mark, aim.range)
end

-- Whether `actor` may be given this order, and if not, why. Being out of range is no bar.
---@param actor Actor
---@param battle Battle
---@param action table
---@return boolean, string?
function actions.can(actor, battle, action)
  local fault = actions.check(action, battle)
  if fault then
    return false, fault
  end
  local verb = verb_of(action) --[[@as D20Verb]]
  local _, refusal = plan(actor, battle, action, verb)
  if refusal then
    return false, refusal
  end
  local target = action.target
  if type(target) == "userdata" then
    ---@cast target Actor
    local wrong_side = side_refusal(actor, verb.aim(actor, battle, action), target)
    if wrong_side then
      return false, target.name .. " " .. wrong_side
    end
  end
  return true
end

-- `action` aimed at `usual_foe` or, if `can_use` forbids that, at the nearest allowed foe; nil if there is none.
---@param actor Actor
---@param battle Battle
---@param action table An action with no target.
---@param usual_foe Actor
---@return table?
local function aimed_at_allowed_foe(actor, battle, action, usual_foe)
  local aimed = table.clone(action)
  aimed.target = usual_foe
  if actor:can(aimed) then
    return aimed
  end
  local nearest = nil
  for _, foe in ipairs(battle:actors { side = SIDE[usual_foe], alive = true }) do
    aimed.target = foe
    local is_nearer = not nearest or space.distance(actor, foe) < space.distance(actor, nearest)
    if is_nearer and actor:can(aimed) then
      nearest = foe
    end
  end
  if not nearest then
    return nil
  end
  aimed.target = nearest
  return aimed
end

-- A `before_action` hook: an action with no target is given its foe, so that the hooks of that foe see it coming, and
-- an action that is out of range becomes a walk into range.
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
  -- Most actions are attacks on a foe in reach. They need no plan here, since `perform` makes one.
  local foe = action.attack and action.target
  if foe and not approach_distance(actor, foe, action.range or actor.range) then
    return nil
  end
  local verb = verb_of(action) --[[@as D20Verb]]
  local mark, _, approach_to = plan(actor, battle, action, verb)
  local turned = nil
  local has_chosen_foe = not action.target and type(mark) == "userdata" and mark ~= actor
  if has_chosen_foe then
    turned = aimed_at_allowed_foe(actor, battle, action, mark --[[@as Actor]])
  end
  if turned then
    mark, _, approach_to = plan(actor, battle, turned, verb)
  end
  if not mark or not approach_to or action.reaction then
    return turned
  end
  -- A point or a chest is a table, and an actor is userdata.
  if type(mark) == "table" then
    return { approach = true, within = approach_to, x = mark.x, y = mark.y }
  end
  return { approach = true, within = approach_to, target = mark }
end

-- An order may have waited for its turn, so it is judged again here. One that no longer holds wastes the turn.
---@param actor Actor
---@param battle Battle
---@param action table
---@return "failed"?
function actions.perform(actor, battle, action)
  local verb = verb_of(action)
  if not verb then
    error(actions.check(action, battle), 0)
  end
  local fault = verb.fault and verb.fault(action, battle)
  if fault then
    error(fault, 0)
  end
  local mark, refusal, approach_to = plan(actor, battle, action, verb)
  if not refusal then
    local helpless_status = conditions.first_with(cache.conditions[actor], "helpless")
    if helpless_status and not action.say then
      refusal = actor.name .. " is " .. helpless_status
    elseif approach_to then
      refusal = "out of range"
    end
  end
  if refusal then
    battle:emit("fizzle", { actor = actor, why = refusal })
    return "failed"
  end
  verb.run(actor, battle, action, mark)
end

-- Everyone at whom a legal order is worth aiming; nil if there is nobody, or the order takes no target.
---@param actor Actor
---@param battle Battle
---@param order table
---@return Actor[]?
function actions.targets(actor, battle, order)
  local verb = verb_of(order) --[[@as D20Verb]]
  local aim = verb.aim(actor, battle, order)
  local takes_target = aim.range or order.taunt or order.approach
  if not takes_target then
    return nil
  end
  local targets = {}
  for _, target in ipairs(battle:actors()) do
    local is_there_already = order.approach and space.within(actor, target, CONTACT)
    local is_refused = side_refusal(actor, aim, target) or target_refusal(actor, aim, target)
    if not is_there_already and not is_refused then
      targets[#targets + 1] = target
    end
  end
  if #targets == 0 then
    return nil
  end
  return targets
end

return actions
