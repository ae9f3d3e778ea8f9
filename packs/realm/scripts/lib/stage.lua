-- Helpers for the tests, which hand in the fight that they have started.

local stage = {}

-- A time that no test reaches, in milliseconds.
local NEVER = 10000000

-- Options for `start` that skip Malakor's dialogue.
stage.MET = { storage = { d20 = { flags = { malakor_met = true } } } }

-- Gives an order and plays until it is done.
---@param fight Fight
---@param hero Actor
---@param action table
---@param faces integer[]? What the hero's dice show.
function stage.act(fight, hero, action, faces)
  local done = #fight:events { event = "action", actor = hero }
  hero:set { state = { loaded_dice = faces or {} } }
  fight:order(hero, action)
  hero:add_turn()
  while #fight:events { event = "action", actor = hero } == done do
    fight:play { steps = 1 }
  end
end

-- Keeps every hero from taking a turn of its own.
---@param fight Fight
---@return Fight
function stage.hold(fight)
  for _, hero in ipairs(fight.battle.party) do
    hero:set { state = { ready_at = NEVER } }
  end
  return fight
end

-- Leaves Ignis at the origin against new monsters, who stand in a row 100 px to his right and never act.
---@param fight Fight A fight of `catacombs`.
---@return Actor ignis, Actor ...
function stage.range(fight, ...)
  stage.hold(fight)
  local old_monsters = fight.battle.monsters
  local ignis = fight:actor("ignis")
  ignis:set { x = 0, y = 0, state = { slots = { 9, 9, 9 } } }
  fight:actor("vance"):set { x = 0, y = 40 }
  local new_monsters = {}
  for index, key in ipairs { ... } do
    new_monsters[index] = fight.battle:summon(key)
    new_monsters[index]:set { x = 90 + 10 * index, y = 0, speed = 0, state = { ready_at = NEVER } }
  end
  for _, monster in ipairs(old_monsters) do
    monster:flee()
  end
  return ignis, unpack(new_monsters)
end

-- One field of each event that matches.
---@param fight Fight
---@param filter table
---@param field string
---@return any[]
function stage.column(fight, filter, field)
  local values = {}
  for index, event in ipairs(fight:events(filter)) do
    values[index] = event[field] or 0
  end
  return values
end

return stage
