-- What a monster does between its turns: it patrols, notices, chases, and calls its pack.

local conditions = require "bosswright/d20/conditions"
local known = require "bosswright/d20/known"
local space = require "bosswright/d20/space"
local threat = require "bosswright/threat"
local units = require "bosswright/d20/units"

local enemies = {}

local RALLY_THREAT = 25
local STATE, NONE, CONTACT, SLACK = known.state, {}, units.CONTACT, units.SLACK
local may_target, within = conditions.may_target, space.within

-- Whom a monster is after. It also serves as the `target` of a `monster` block.
---@param self Actor
---@return Actor?
function enemies.target(self)
  local grudges = STATE[self].threat
  return grudges and grudges.target
end

---@param a Actor
---@param b Actor
---@return boolean
local function names_as_friend(a, b)
  local friends = STATE[a].friends
  return friends ~= nil and (table.find(friends, b.id) or table.find(friends, b.key)) ~= nil
end

-- Visits the allies that answer a call from `self`: its friends anywhere, and the others within `radius`.
---@param self Actor
---@param battle Battle
---@param radius number
---@param visit fun(ally: Actor, linked: boolean)
local function call_pack(self, battle, radius, visit)
  local pack = battle.monsters
  for seat = 1, #pack do
    local ally = pack[seat]
    local state = STATE[ally]
    if ally ~= self and not state.passive and not state.plain_chase then
      local linked = names_as_friend(self, ally) or names_as_friend(ally, self)
      if linked or within(self, ally, radius) then
        visit(ally, linked)
      end
    end
  end
end

---@param self Actor
---@param battle Battle
---@param hit Hit
function enemies.on_damage(self, battle, hit)
  local source = hit.source
  if source and known.side[source] == "party" and not STATE[self].plain_chase then
    threat.on_damage(self, battle, hit)
    call_pack(self, battle, self.alert_radius, function(ally, linked)
      threat.alert(ally, battle, source, hit.amount, linked)
    end)
  end
end

---@param self Actor
---@param battle Battle
local function look_around(self, battle)
  local hero, is_plain = space.nearest_foe(self, battle, self.aggro_radius), STATE[self].plain_chase
  if hero or is_plain then
    threat.turn(self, battle, hero, "proximity")
  end
  if hero and not is_plain then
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
  local range = self.range
  return (range > CONTACT and range or CONTACT) + (state.mode == "attack" and SLACK or 0)
end

-- Keeps the monster's target and `state.mode` up to date. True if it has noticed a hero or lost sight of one, after
-- which it and its pack must think again.
---@param self Actor
---@param state table
---@param battle Battle
---@param is_watching boolean Whether a proximity check is due.
---@return boolean
function enemies.think(self, state, battle, is_watching)
  local target, has_turned = state.threat and state.threat.target, false
  if not (target and may_target(self, target)) then
    target = threat.target(self, battle, may_target)
  end
  if is_watching and (not target or state.plain_chase) and not state.passive
    and not conditions.with(known.conditions[self], "helpless") then
    look_around(self, battle)
    target, has_turned = enemies.target(self), enemies.target(self) ~= target
  end
  state.mode = target and (within(self, target, enemies.reach(self, state)) and "attack" or "chase") or "patrol"
  return has_turned
end

-- Where the monster is walking to, if anywhere, and how far short of it it stops.
---@param self Actor
---@return Point?, number
function enemies.course(self)
  local state = STATE[self]
  if state.mode == "chase" then
    return enemies.target(self), math.max(self.range, CONTACT)
  end
  local route = state.mode == "patrol" and state.waypoints or NONE
  if #route == 0 or #route == 1 and within(self, route[1], 0) then
    return nil, 0
  end
  state.waypoint = state.waypoint or 1
  if not route[state.waypoint] or within(self, route[state.waypoint], 0) then
    state.waypoint = state.waypoint % #route + 1
  end
  return route[state.waypoint], 0
end

-- A monster summoned with no place of its own appears beside the first of its side, and joins its fight. Stand-in.
---@param self Actor
---@param battle Battle
function enemies.join(self, battle)
  local pack = battle.monsters
  local host = pack[1] ~= self and pack[1] or pack[2]
  if host and self.x == 0 and self.y == 0 then
    local rank = math.floor(#pack / 2)
    self:set { x = host.x, y = host.y + CONTACT * (#pack % 2 == 0 and -rank or rank) }
    self.state.threat = { target = enemies.target(host), scores = {}, hurt_by = {} }
  end
end

return enemies
