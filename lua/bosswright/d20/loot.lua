-- Looting corpses and chests.

local record = require "bosswright/d20/record"
local space = require "bosswright/d20/space"
local units = require "bosswright/d20/units"

local loot = {}

-- What a creature has as `state.carries`. A chest has the same keys, and an `x` and a `y`.
---@class D20Loot
---@field gold integer?
---@field potions integer?
---@field looted boolean?

-- Whether `actor` is a corpse with something on it.
---@param actor Actor
---@return boolean
function loot.is_on(actor)
  if actor.hp ~= 0 or actor.side ~= "monsters" then
    return false
  end
  local goods = actor.state.carries
  if not goods then
    return false
  end
  return not goods.looted
end

-- The corpses that have something on them.
---@param battle Battle
---@return Actor[]
function loot.corpses(battle)
  local corpses = {}
  for _, monster in ipairs(battle:actors { side = "monsters", alive = false }) do
    if loot.is_on(monster) then
      corpses[#corpses + 1] = monster
    end
  end
  return corpses
end

-- The corpse or the full chest that is nearest to `point`, if one is less than `radius` away.
---@param battle Battle
---@param point Point
---@param radius number
---@return Point?
local function nearest_holder(battle, point, radius)
  local holders = loot.corpses(battle)
  for _, chest in ipairs(battle.state.chests or {}) do
    if not chest.looted then
      holders[#holders + 1] = chest
    end
  end
  local nearest = nil
  local least_distance = radius
  for _, holder in ipairs(holders) do
    local distance = space.distance(point, holder)
    if distance < least_distance then
      nearest = holder
      least_distance = distance
    end
  end
  return nearest
end

-- The corpse or the chest that an order means: its target, the one at its point, or else the nearest.
---@param actor Actor
---@param battle Battle
---@param action table
---@return Point? holder
---@return string? refusal Why there is none.
function loot.find(actor, battle, action)
  local target = action.target
  if target then
    if action.x then
      return nil, "give a `target` or a point, not both"
    elseif loot.is_on(target) then
      return target
    elseif target.alive then
      return nil, target.name .. " still stands"
    end
    return nil, target.name .. " has nothing to take"
  end

  if action.x then
    local holder = nearest_holder(battle, action, units.CONTACT)
    if not holder then
      return nil, "there is nothing to loot there"
    end
    return holder
  end
  local holder = nearest_holder(battle, actor, math.huge)
  if not holder then
    return nil, "there is nothing to loot"
  end
  return holder
end

---@param hero Actor
---@param battle Battle
---@param holder any A corpse, which is an actor, or a chest, which is a table.
function loot.take(hero, battle, holder)
  local totals = record.of(battle)
  local corpse = nil
  ---@type D20Loot
  local goods
  if type(holder) == "table" then
    goods = holder
    totals.chests = totals.chests + 1
  else
    corpse = holder
    goods = holder.state.carries
  end
  goods.looted = true

  local gold = goods.gold or 0
  local potions = goods.potions or 0
  totals.gold = totals.gold + gold
  battle.state.gold_looted = (battle.state.gold_looted or 0) + gold
  hero.state.potions = (hero.state.potions or 0) + potions
  battle:emit("loot", {
    actor = hero, target = corpse, x = space.shown(holder.x), y = space.shown(holder.y), gold = gold, potions = potions,
  })
end

return loot
