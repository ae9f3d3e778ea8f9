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
  local wanted = { { attack = true }, state.ranged_weapon and { shoot = true } }
  for _, id in ipairs(state.spells or {}) do
    wanted[#wanted + 1] = { spell = id }
  end
  return table.move({ { item = "potion" }, { taunt = true }, { approach = true } }, 1, 3, #wanted + 1, wanted)
end

-- Adds to `legal` what only a hero may do.
---@param hero Actor
---@param battle Battle
---@param legal table[]
local function add_party_orders(hero, battle, legal)
  for _, name in ipairs(formations.NAMES) do
    legal[#legal + 1] = { formation = name, x = hero.x, y = hero.y }
  end
  legal[#legal + 1] = formations.leader(battle) ~= hero and { lead = true } or nil
  if loot.find(hero, battle, {}) then
    local corpses = loot.corpses(battle)
    legal[#legal + 1] = { loot = true, targets = corpses[1] and corpses }
  end
end

---@param actor Actor
---@param battle Battle
---@return table[]
function menu.orders(actor, battle)
  local legal, state = {}, actor.state
  if state.pending_replies then
    for place, reply in ipairs(state.pending_replies) do
      legal[place] = { say = reply }
    end
    return legal
  end
  for _, order in ipairs(aimed_orders(state)) do
    if actions.can(actor, battle, order) then
      order.targets = actions.targets(actor, battle, order)
      local spell = order.spell and spells.find(order.spell, battle)
      order.cost = spell and casting.uses_left(state, spell) < math.huge and "slot " .. spell.level or nil
      legal[#legal + 1] = (order.targets or not order.approach) and order or nil
    end
  end
  legal[#legal + 1] = { walk = true, x = actor.x, y = actor.y }
  if actor.side == "party" then
    add_party_orders(actor, battle, legal)
  end
  legal[#legal + 1] = { wait = true }
  return legal
end

return menu
