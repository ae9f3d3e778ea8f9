-- A threat table for any ruleset: a monster turns on whoever has hurt it most, and is slow to change its mind.
--
--   monster "ogre" { on_damage = threat.on_damage, target = threat.target, phases = { ... } }
--
-- The figures are those of crpg-realm (https://github.com/nddipiazza/robos).

local threat = {}

local TAUNT = 60

-- Kept as `state.threat`.
---@class ThreatTable
---@field target Actor?
---@field scores table<string, integer> By actor id.
---@field hurt_by table<string, boolean> The ids of those who have dealt it damage.

---@param self Actor
---@return ThreatTable
local function table_of(self)
  local state = self.state
  state.threat = state.threat or { scores = {}, hurt_by = {} }
  return state.threat
end

-- The threat of one hit.
---@param damage integer
---@return integer
function threat.of_hit(damage)
  return damage * 2 + 10
end

-- The threat that a rival must exceed. The product is a float on purpose: the bar over 100 is 117, not 118.
---@param held integer
---@return integer
function threat.bar(held)
  return math.floor(held * 1.15) + 3
end

-- How much threat `source` holds on `self`.
---@param self Actor
---@param source Actor
---@return integer
function threat.score(self, source)
  local known = self.state.threat
  return known and known.scores[source.id] or 0
end

-- Turns `self` on `target`, or on nobody, and leaves the scores as they are.
---@param self Actor
---@param battle Battle
---@param target Actor?
---@param cause string Shown in the `aggro` event.
function threat.turn(self, battle, target, cause)
  local known = table_of(self)
  if known.target ~= target then
    known.target = target
    battle:emit("aggro", { actor = self, target = target, threat = target and known.scores[target.id], cause = cause })
  end
end

-- Adds threat, and turns `self` on `source` if that is now due.
---@param self Actor
---@param battle Battle
---@param source Actor
---@param amount integer
---@param cause string?
function threat.add(self, battle, source, amount, cause)
  local known, id = table_of(self), source.id
  local scores, current = known.scores, known.target and known.target.id
  scores[id] = (scores[id] or 0) + amount
  if not current
    or (known.hurt_by[id] and not known.hurt_by[current])
    or scores[id] > threat.bar(scores[current] or 0) then
    threat.turn(self, battle, source, cause or "threat")
  end
end

-- Adds threat, and turns `self` on `source` whatever the scores.
---@param self Actor
---@param battle Battle
---@param source Actor
---@param amount integer? 60 if left out.
function threat.taunt(self, battle, source, amount)
  local scores = table_of(self).scores
  scores[source.id] = (scores[source.id] or 0) + (amount or TAUNT)
  threat.turn(self, battle, source, "taunt")
end

-- Tells `ally` that a hit of `damage` has landed on one of its pack.
---@param ally Actor
---@param battle Battle
---@param source Actor
---@param damage integer
---@param linked boolean? Whether the two are friends.
function threat.alert(ally, battle, source, damage, linked)
  threat.add(ally, battle, source, math.floor(damage * 0.75) + (linked and 35 or 20), "alert")
end

-- An `on_damage` hook. A hit with no foe behind it builds nothing.
---@param self Actor
---@param battle Battle
---@param hit Hit
function threat.on_damage(self, battle, hit)
  local source = hit.source
  if source and source.side ~= self.side and self.alive then
    table_of(self).hurt_by[source.id] = true
    threat.add(self, battle, source, threat.of_hit(hit.amount), "damage")
  end
end

---@param _ Actor
---@param foe Actor
---@return boolean
local function is_open(_, foe)
  return foe.alive and foe.targetable
end

-- A `target` rule: the current target or, once that is out of reach, whoever holds the most threat. With an empty
-- table it gives nil, which leaves the choice to the ruleset.
---@param self Actor
---@param battle Battle
---@param may_target (fun(self: Actor, foe: Actor): boolean)? By default, any foe that stands and is targetable.
---@return Actor?
function threat.target(self, battle, may_target)
  local known = self.state.threat
  may_target = may_target or is_open
  if not known or (known.target and may_target(self, known.target)) then
    return known and known.target
  end
  local best, most = nil, 0
  for _, foe in ipairs(self.side == "party" and battle.monsters or battle.party) do
    local score = known.scores[foe.id] or 0
    if score > most and may_target(self, foe) then
      best, most = foe, score
    end
  end
  threat.turn(self, battle, best, "lost its target")
  return best
end

return threat
