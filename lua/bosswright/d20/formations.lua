-- The party's leader and its formations, which are turned to the direction of travel.

local space = require "bosswright/d20/space"

local formations = {}

-- The way that a leader faces before it has walked. The slots then lie as they are listed.
local FIRST_HEADING = { x = 0, y = -1 }
-- A follower lets its slot get this far away before it walks.
local LEASH = 65
-- The gap between the heroes who trail behind the sixth.
local SPACING = 48

formations.NAMES = { "rank", "wedge", "line", "column", "square", "scatter" }

-- Six slots each, the leader's first. A slot is two numbers: the pixels to the right of the centre, and behind it.
local SLOTS = {
  rank = { 0, 0, 48, 0, 0, 48, 48, 48, 0, 96, 48, 96 },
  wedge = { 0, 0, -48, 44, 48, 44, -96, 88, 96, 88, 0, 75 },
  line = { 0, 0, 48, 0, -48, 0, 96, 0, -96, 0, 144, 0 },
  column = { 0, 0, 0, 48, 0, 96, 0, 144, 0, 192, 0, 240 },
  square = { -35, 0, 35, 0, -35, 70, 35, 70, 0, 35, 0, 100 },
  scatter = { 0, 0, -70, 35, 65, 50, -40, 85, 80, 100, 0, 120 },
}

-- Where slot number `slot`, from 0, lies around `centre`. Slots past the sixth trail behind in a file.
---@param name string
---@param slot integer
---@param centre Point
---@param heading Point The direction of travel, as a unit vector.
---@return Point
function formations.place(name, slot, centre, heading)
  local offsets = SLOTS[name]
  local right = offsets[slot * 2 + 1] or 0
  local behind = offsets[slot * 2 + 2] or SPACING * slot
  return {
    x = centre.x - right * heading.y - behind * heading.x,
    y = centre.y + right * heading.x - behind * heading.y,
  }
end

-- The standing party in slot order.
---@param leader Actor
---@param battle Battle
---@return Actor[]
local function marching_order(leader, battle)
  local members = { leader }
  for _, hero in ipairs(battle.party) do
    if hero ~= leader then
      members[#members + 1] = hero
    end
  end
  return members
end

-- The hero in the fight's `state.leader`, which is an id or an actor. While that hero is down, the first who stands.
---@param battle Battle
---@return Actor
function formations.leader(battle)
  local leader = battle.state.leader
  if type(leader) == "string" then
    leader = battle:actor(leader)
  end
  if leader and leader.alive then
    return leader
  end
  return battle.party[1]
end

---@param leader Actor
---@param battle Battle
function formations.appoint(leader, battle)
  if formations.leader(battle) ~= leader then
    battle:emit("leader", { actor = leader })
  end
  battle.state.leader = leader
end

-- Makes `leader` the leader, and sends the whole party to its places around `point`.
---@param leader Actor
---@param battle Battle
---@param name string
---@param point Point
function formations.march(leader, battle, name, point)
  local heading = space.heading(leader, point)
  formations.appoint(leader, battle)
  battle.state.formation = name
  battle.state.heading = heading
  for index, hero in ipairs(marching_order(leader, battle)) do
    hero.state.goal = { at = formations.place(name, index - 1, point, heading), short = 0 }
  end
end

-- Sends each idle companion who is too far from its slot there. One whose turn has come takes the turn first.
---@param battle Battle
function formations.follow(battle)
  local leader = formations.leader(battle)
  local goal = leader.state.goal
  -- A leader who has stopped still faces the way that it last walked.
  if goal and not space.within(leader, goal.at, 1) then
    battle.state.heading = space.heading(leader, goal.at)
  end
  local name = battle.state.formation or "rank"
  local heading = battle.state.heading or FIRST_HEADING
  for index, hero in ipairs(marching_order(leader, battle)) do
    local place = formations.place(name, index - 1, leader, heading)
    local is_idle = not hero.state.goal and (hero.state.ready_at or 0) > battle.time
    if hero ~= leader and is_idle and not space.within(hero, place, LEASH) then
      hero.state.goal = { at = place, short = 0 }
    end
  end
end

return formations
