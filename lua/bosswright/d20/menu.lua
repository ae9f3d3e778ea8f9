-- The orders that an actor may give now.

local actions = require "bosswright/d20/actions"
local casting = require "bosswright/d20/casting"
local formations = require "bosswright/d20/formations"
local loot = require "bosswright/d20/loot"
local spells = require "bosswright/d20/spells"

local menu = {}

-- The orders that must be judged one by one, since they need a target or a resource.
---@param state table
---@return table[]
local function aimed_orders(state)
  local orders = { { attack = true } }
  if state.ranged_weapon then
    orders[#orders + 1] = { shoot = true }
  end
  for _, id in ipairs(state.spells or {}) do
    orders[#orders + 1] = { spell = id }
  end
  orders[#orders + 1] = { item = "potion" }
  orders[#orders + 1] = { taunt = true }
  orders[#orders + 1] = { approach = true }
  return orders
end

-- Adds to `legal` what only a hero may do.
---@param hero Actor
---@param battle Battle
---@param legal table[]
local function add_party_orders(hero, battle, legal)
  for _, name in ipairs(formations.NAMES) do
    legal[#legal + 1] = { formation = name, x = hero.x, y = hero.y }
  end
  if formations.leader(battle) ~= hero then
    legal[#legal + 1] = { lead = true }
  end
  if loot.find(hero, battle, {}) then
    local order = { loot = true }
    local corpses = loot.corpses(battle)
    if #corpses > 0 then
      order.targets = corpses
    end
    legal[#legal + 1] = order
  end
end

---@param actor Actor
---@param battle Battle
---@return table[]
function menu.orders(actor, battle)
  local state = actor.state
  local legal = {}
  if state.pending_replies then
    for index, reply in ipairs(state.pending_replies) do
      legal[index] = { say = reply }
    end
    return legal
  end
  for _, order in ipairs(aimed_orders(state)) do
    if actions.can(actor, battle, order) then
      order.targets = actions.targets(actor, battle, order)
      local spell = order.spell and spells.find(order.spell, battle)
      if spell and casting.uses_left(state, spell) < math.huge then
        order.cost = "slot " .. spell.level
      end
      local has_nobody_to_approach = order.approach and not order.targets
      if not has_nobody_to_approach then
        legal[#legal + 1] = order
      end
    end
  end
  legal[#legal + 1] = { walk = true, x = actor.x, y = actor.y }
  if actor.side == "party" then
    add_party_orders(actor, battle, legal)
  end
  legal[#legal + 1] = { wait = true }
  return legal
end

-- What a menu shows beside an order: how many uses it has left, and the ground that an area spell covers.
---@param actor Actor
---@param battle Battle
---@param order table
---@return OrderDetails?
function menu.describe_order(actor, battle, order)
  if order.item then
    return { count = actor.state.potions }
  end
  local spell = order.spell and spells.find(order.spell, battle)
  if not spell then
    return nil
  end
  local details = {}
  local uses_left = casting.uses_left(actor.state, spell)
  if uses_left < math.huge then
    details.count = math.floor(uses_left)
    details.cost = spell.level == "martial" and "martial use" or "level " .. spell.level .. " slot"
  end
  if spell.aim == "area" then
    details.area = { takes_point = spell.range ~= nil, radius = spell.radius }
    if spell.line then
      -- A line reaches `width` to each side.
      details.area.width = 2 * spell.line.width
      details.area.overshoot = spell.line.overshoot
    end
  end
  return details
end

return menu
