-- Looting corpses and chests.

local record = require "bosswright/d20/record"
local space = require "bosswright/d20/space"
local units = require "bosswright/d20/units"

local loot = {}

-- A chest is one of these with an `x` and a `y`; a creature's is its `state.carries`.
---@class D20Loot
---@field gold integer?
---@field potions integer?
---@field looted boolean?

-- Whether `actor` is a corpse with something on it.
---@param actor Actor
---@return boolean
function loot.is_on(actor)
  local goods = actor.hp == 0 and actor.side == "monsters" and actor.state.carries
  return goods and not goods.looted or false
end

-- The corpses that have something on them.
---@param battle Battle
---@return Actor[]
function loot.corpses(battle)
  local corpses = {}
  for _, monster in ipairs(battle:actors { side = "monsters", alive = false }) do
    corpses[#corpses + 1] = loot.is_on(monster) and monster or nil
  end
  return corpses
end

-- The corpse or the chest that an order means: its target, the one at its point, or else the nearest.
---@param actor Actor
---@param battle Battle
---@param action table
---@return Point?, string?
function loot.find(actor, battle, action)
  local target = action.target
  if target and action.x then
    return nil, "give a `target` or a point, not both"
  elseif target and not loot.is_on(target) then
    return nil, target.name .. (target.alive and " still stands" or " has nothing to take")
  elseif target then
    return target
  end
  local holders = loot.corpses(battle)
  for _, chest in ipairs(battle.state.chests or {}) do
    holders[#holders + 1] = not chest.looted and chest or nil
  end
  local nearest, least = nil, action.x and units.CONTACT or math.huge
  for _, holder in ipairs(holders) do
    local distance = space.distance(action.x and action or actor, holder)
    if distance < least then
      nearest, least = holder, distance
    end
  end
  return nearest, not nearest and "there is nothing to loot" .. (action.x and " there" or "") or nil
end

---@param hero Actor
---@param battle Battle
---@param holder any A corpse or a chest.
function loot.take(hero, battle, holder)
  local is_chest, kept = type(holder) == "table", record.of(battle)
  ---@type D20Loot
  local goods = is_chest and holder or holder.state.carries
  local gold, potions = goods.gold or 0, goods.potions or 0
  goods.looted = true
  kept.gold, kept.chests = kept.gold + gold, kept.chests + (is_chest and 1 or 0)
  battle.state.gold_looted = (battle.state.gold_looted or 0) + gold
  hero.state.potions = (hero.state.potions or 0) + potions
  battle:emit("loot", {
    actor = hero, target = not is_chest and holder or nil, x = space.shown(holder.x), y = space.shown(holder.y),
    gold = gold, potions = potions,
  })
end

return loot
