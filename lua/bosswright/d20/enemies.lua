-- What a monster does between its turns: it patrols, notices, chases, and calls its pack.

local cache = require "bosswright/d20/cache"
local conditions = require "bosswright/d20/conditions"
local space = require "bosswright/d20/space"
local threat = require "bosswright/threat"
local units = require "bosswright/d20/units"

local enemies = {}

local RALLY_THREAT = 25
local CONTACT = units.CONTACT
local SLACK = units.SLACK
local STATE = cache.state

local may_target = conditions.may_target
local within = space.within

-- Whom a monster is after. This function also serves as the `target` of a `monster` block.
---@param self Actor
---@return Actor?
function enemies.target(self)
  local threats = STATE[self].threat
  return threats and threats.target
end

-- Whether the `friends` of `self` list `other`, by id or by key.
---@param self Actor
---@param other Actor
---@return boolean
local function names_as_friend(self, other)
  local friends = STATE[self].friends
  if not friends then
    return false
  end
  return table.find(friends, other.id) ~= nil or table.find(friends, other.key) ~= nil
end

-- Visits the allies that answer a call from `self`: its friends anywhere, and the others within `radius`.
---@param self Actor
---@param battle Battle
---@param radius number
---@param visit fun(ally: Actor, is_friend: boolean)
local function call_pack(self, battle, radius, visit)
  local pack = battle.monsters
  for seat = 1, #pack do
    local ally = pack[seat]
    local state = STATE[ally]
    if ally ~= self and not state.passive and not state.plain_chase then
      local is_friend = names_as_friend(self, ally) or names_as_friend(ally, self)
      if is_friend or within(self, ally, radius) then
        visit(ally, is_friend)
      end
    end
  end
end

-- A hero's hit builds threat, and alerts the pack.
---@param self Actor
---@param battle Battle
---@param hit Hit
function enemies.on_damage(self, battle, hit)
  local source = hit.source
  if source and cache.side[source] == "party" and not STATE[self].plain_chase then
    threat.on_damage(self, battle, hit)
    call_pack(self, battle, self.alert_radius, function(ally, is_friend)
      threat.alert(ally, battle, source, hit.amount, is_friend)
    end)
  end
end

-- Turns on the nearest hero within `aggro_radius`, and rallies the allies that have no target.
---@param self Actor
---@param battle Battle
local function look_around(self, battle)
  -- A charmed monster would put an ally in its threat table, and go on attacking that ally after the charm.
  if self.fights_for ~= "monsters" then
    return
  end
  local hero = space.nearest_foe(self, battle, self.aggro_radius)
  if STATE[self].plain_chase then
    -- With no hero near, this gives up the chase.
    threat.turn(self, battle, hero, "proximity")
  elseif hero then
    threat.turn(self, battle, hero, "proximity")
    call_pack(self, battle, self.rally_radius, function(ally)
      if not enemies.target(ally) then
        threat.add(ally, battle, hero, RALLY_THREAT, "rally")
      end
    end)
  end
end

-- How near its target must be for a monster to be in the mode `attack`.
---@param self Actor
---@param state table
---@return number
function enemies.reach(self, state)
  local reach = self.range
  if reach < CONTACT then
    reach = CONTACT
  end
  if state.mode == "attack" then
    return reach + SLACK
  end
  return reach
end

-- Keeps the monster's target and `state.mode` up to date.
---@param self Actor
---@param state table The monster's `state`.
---@param battle Battle
---@param is_proximity_due boolean Whether it is time to look for heroes.
---@return boolean has_turned Whether it noticed a hero or lost sight of one. If so, its pack must think again.
function enemies.think(self, state, battle, is_proximity_due)
  local target = state.threat and state.threat.target
  if not target or not may_target(self, target) then
    target = threat.target(self, battle, may_target)
  end

  local has_turned = false
  local is_looking = is_proximity_due and (not target or state.plain_chase) and not state.passive
  if is_looking and not conditions.first_with(cache.conditions[self], "helpless") then
    look_around(self, battle)
    local new_target = enemies.target(self)
    has_turned = new_target ~= target
    target = new_target
  end

  if not target then
    state.mode = "patrol"
  elseif within(self, target, enemies.reach(self, state)) then
    state.mode = "attack"
  else
    state.mode = "chase"
  end
  return has_turned
end

-- Where a monster walks when it has no order: after its target, or along its `waypoints`.
---@param self Actor
---@return Point? destination
---@return number stop_distance How far short of the destination it stops.
function enemies.course(self)
  local state = STATE[self]
  if state.mode == "chase" then
    return enemies.target(self), math.max(self.range, CONTACT)
  end
  local route = state.waypoints
  if state.mode ~= "patrol" or not route or #route == 0 then
    return nil, 0
  elseif #route == 1 and within(self, route[1], 0) then
    return nil, 0
  end
  state.waypoint = state.waypoint or 1
  local waypoint = route[state.waypoint]
  if not waypoint or within(self, waypoint, 0) then
    state.waypoint = state.waypoint % #route + 1
  end
  return route[state.waypoint], 0
end

-- A monster that is summoned with no place of its own appears beside the first other monster, and takes that monster's
-- target. This rule is a stand-in.
---@param self Actor
---@param battle Battle
function enemies.join(self, battle)
  local pack = battle.monsters
  local neighbour = pack[1]
  if neighbour == self then
    neighbour = pack[2]
  end
  if not neighbour or self.x ~= 0 or self.y ~= 0 then
    return
  end
  -- Arrivals go above and below by turns, each pair further out.
  local offset = CONTACT * math.floor(#pack / 2)
  if #pack % 2 == 0 then
    offset = -offset
  end
  self:set { x = neighbour.x, y = neighbour.y + offset }
  self.state.threat = { target = enemies.target(neighbour), scores = {}, hurt_by = {} }
end

return enemies
