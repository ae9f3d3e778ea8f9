-- Casting a spell: spending its slot, finding its targets, and applying each key of its table.

local cache = require "bosswright/d20/cache"
local conditions = require "bosswright/d20/conditions"
local dice = require "bosswright/d20/dice"
local space = require "bosswright/d20/space"

local casting = {}

-- The map shows this many of the newest patches of ice and cloud.
local MAX_PATCHES = 8
local NONE = {}

-- How many more times the owner of `state` can cast `spell`. A caster with no `slots` never runs out.
---@param state table
---@param spell D20Spell
---@return number
function casting.uses_left(state, spell)
  if spell.level == "martial" then
    return state.martial_uses or math.huge
  end
  if not state.slots then
    return math.huge
  end
  return state.slots[spell.level] or 0
end

---@param caster Actor
---@param spell D20Spell
local function spend_slot(caster, spell)
  local state = cache.state[caster]
  if spell.level == "martial" then
    if state.martial_uses then
      state.martial_uses = state.martial_uses - 1
    end
  elseif state.slots then
    state.slots[spell.level] = state.slots[spell.level] - 1
  end
end

-- The actors whom `spell` reaches when it is aimed at `mark`. An area reaches the foes that are not hidden, or allies
-- if it only heals.
---@param caster Actor
---@param battle Battle
---@param spell D20Spell
---@param mark Point
---@return Actor[]
function casting.reached(caster, battle, spell, mark)
  local is_area = spell.aim == "area"
  if spell.aim ~= "party" and not is_area then
    return { mark --[[@as Actor]] }
  end

  local side = cache.side[caster]
  local only_heals = spell.heal and not spell.damage
  local candidates
  if is_area and not only_heals then
    candidates = space.foes(caster, battle)
  elseif side == "party" and spell.heal then
    -- Healing also reaches the heroes who are down.
    candidates = battle:actors { side = side }
  else
    candidates = battle:actors { side = side, alive = true }
  end
  if not is_area then
    return candidates
  end

  local line = spell.line
  local reached = {}
  for _, actor in ipairs(candidates) do
    local is_on_line = line and space.near_line(actor, caster, mark, line.width, line.overshoot)
    local is_in_area = is_on_line or (spell.radius and space.within(mark, actor, spell.radius))
    if is_in_area and (only_heals or actor.targetable) then
      reached[#reached + 1] = actor
    end
  end
  return reached
end

-- The weakest of `targets`, as many as have no more than `pool` HP between them. A tie goes to the earlier seat.
---@param targets Actor[] Sorted in place.
---@param pool integer
---@return Actor[]
local function weakest_within_pool(targets, pool)
  local seat_order = table.clone(targets)
  table.sort(targets, function(first, second)
    if first.hp ~= second.hp then
      return first.hp < second.hp
    end
    return table.find(seat_order, first) < table.find(seat_order, second)
  end)
  local chosen = {}
  for _, target in ipairs(targets) do
    pool = pool - target.hp
    if pool >= 0 then
      chosen[#chosen + 1] = target
    end
  end
  return chosen
end

-- Heals `target`, and wakes it if it is down.
---@param healer Actor
---@param target Actor
---@param amount integer
---@param kind "spell"|"item"
function casting.restore(healer, target, amount, kind)
  if target.alive then
    target:heal(amount, { source = healer, kind = kind })
  elseif target:revive(amount) then
    target.state.goal = nil
  end
end

-- One cast, with what was rolled for all its targets.
---@class D20Cast
---@field caster Actor
---@field spell D20Spell
---@field amount integer The damage or the healing.
---@field dc integer? What a save must reach.

-- Applies a cast to one target. Returns whether one of the spell's statuses took hold.
---@param cast D20Cast
---@param battle Battle
---@param target Actor
---@return boolean
local function affect(cast, battle, target)
  local caster = cast.caster
  local spell = cast.spell
  local amount = cast.amount
  local is_wrong_type = spell.only and target.state.type ~= spell.only
  if is_wrong_type or (spell.blocked_by and target:has_status(spell.blocked_by)) then
    battle:emit("unaffected", { actor = target, source = caster })
    return false
  end

  local notation = spell.damage or spell.heal
  if notation and spell.wisdom then
    target:explain(notation, " + WIS rolls ", amount)
  elseif notation then
    target:explain(notation, " rolls ", amount)
  end
  local has_saved = spell.save and require("bosswright/d20/rolls").save(target, battle, spell.save, cast.dc, caster)
  if spell.damage then
    if has_saved then
      amount = math.ceil(amount / 2)
    end
    target:damage(amount, { source = caster, element = spell.element, kind = "spell" })
  elseif spell.heal then
    casting.restore(caster, target, amount, "spell")
  end
  if has_saved or not target.alive then
    return false
  end

  if spell.dispels then
    for _, name in ipairs(target.statuses) do
      target:remove_status(name)
    end
  end
  local has_taken_hold = false
  for _, name in ipairs(spell.gives or NONE) do
    if conditions.inflict(target, battle, name, spell.lasts) then
      has_taken_hold = true
    else
      battle:emit("unaffected", { actor = target, source = caster, status = name })
    end
  end
  if spell.push then
    local away = space.heading(caster, target)
    target:set(space.along(target, away, spell.push))
    battle:emit("push", { actor = target, source = caster, x = space.shown(target.x), y = space.shown(target.y) })
  end
  return has_taken_hold
end

-- Applies the keys of a spell that change the scene and no actor.
---@param battle Battle
---@param spell D20Spell
---@param mark Point
local function affect_scene(battle, spell, mark)
  local state = battle.state
  if spell.leaves then
    state.patches = state.patches or {}
    table.insert(state.patches, { of = spell.leaves, x = mark.x, y = mark.y, radius = spell.radius or 0 })
    if #state.patches > MAX_PATCHES then
      table.remove(state.patches, 1)
    end
  end
  if spell.reveals_traps then
    for _, trap in ipairs(state.traps or NONE) do
      if not trap.found then
        trap.found = true
        battle:emit("trap_found", { x = trap.x, y = trap.y })
      end
    end
  end
  if spell.says then
    battle:say { text = spell.says }
  end
end

---@param caster Actor
---@param battle Battle
---@param spell D20Spell
---@param mark Point
---@param action table The order to cast the spell.
function casting.cast(caster, battle, spell, mark, action)
  spend_slot(caster, spell)
  local die = dice.of(caster, battle)
  local targets = casting.reached(caster, battle, spell, mark)
  local cast = { caster = caster, spell = spell, amount = 0 }
  local event = { actor = caster, spell = action.spell, x = space.shown(mark.x), y = space.shown(mark.y) }

  local faces = NONE
  local notation = spell.damage or spell.heal
  if notation then
    cast.amount, faces = dice.roll(die, notation)
    if spell.wisdom then
      cast.amount = cast.amount + math.max(1, dice.modifier(caster.wis))
    end
    event.dice = notation
    event.total = cast.amount
  end
  if spell.pool then
    event.dice = spell.pool
    event.total, faces = dice.roll(die, spell.pool)
    targets = weakest_within_pool(targets, event.total)
  end
  if spell.save then
    cast.dc = action.save_dc or spell.save_dc or caster.save_dc
    event.save = spell.save
    event.dc = cast.dc
  end
  if spell.aim == "area" then
    event.radius = spell.radius
    event.width = spell.line and spell.line.width
  end
  if #faces > 0 then
    event.faces = faces
  end
  if #targets > 0 then
    event.targets = targets
  end
  battle:emit("cast", event)

  affect_scene(battle, spell, mark)
  local earlier_keepers = spell.concentration and require("bosswright/d20/concentration").keepers(targets)
  local status_holders = {}
  -- A caster who has fallen before the cast is making a last attack, which goes on.
  local was_standing = caster.alive
  for index = 1, #targets do
    if was_standing and not caster.alive then
      break
    end
    local target = targets[index]
    if affect(cast, battle, target) then
      status_holders[#status_holders + 1] = target
    end
  end
  if earlier_keepers and #status_holders > 0 then
    local held = { spell = action.spell, gives = spell.gives, targets = status_holders }
    require("bosswright/d20/concentration").begin(caster, battle, held, earlier_keepers)
  end
end

return casting
