-- A threat table for any ruleset: a monster turns on whoever has hurt it most, and is slow to change its mind.
--
--   local threat = require "bosswright/threat"
--   monster "ogre" {
--     on_damage = threat.on_damage,
--     target = threat.target,
--     phases = { { moves = { { attack = 0 } } } },
--   }
--
--   Ann hits the ogre for 20.   Ann has 50 threat. The ogre turns on Ann.
--   Bob hits it for 25.         Bob has 60, which does not exceed the bar over 50: floor(50 * 1.15) + 3 = 60.
--   Bob hits it for 1.          Bob has 72. The ogre turns on Bob.
--
-- The figures are those of crpg-realm (https://github.com/nddipiazza/robos).

local threat = {}

local TAUNT_THREAT = 60
local ALLY_ALERT_THREAT = 20
local FRIEND_ALERT_THREAT = 35

-- A monster keeps its table as `state.threat`.
---@class ThreatTable
---@field target Actor?
---@field scores table<string, integer> Each foe's threat, by actor id.
---@field hurt_by table<string, boolean> The ids of the foes who have dealt the monster damage.

-- The monster's table, which is made on first use.
---@param self Actor
---@return ThreatTable
local function table_of(self)
  local state = self.state
  if not state.threat then
    state.threat = { scores = {}, hurt_by = {} }
  end
  return state.threat
end

-- The threat of one hit.
---@param damage integer
---@return integer
function threat.of_hit(damage)
  return damage * 2 + 10
end

-- The threat that a rival must exceed. The product is a float on purpose: the bar over 100 is 117, not 118.
---@param held integer The threat of the current target.
---@return integer
function threat.bar(held)
  return math.floor(held * 1.15) + 3
end

-- How much threat `source` holds on `self`.
---@param self Actor
---@param source Actor
---@return integer
function threat.score(self, source)
  local threats = self.state.threat
  if not threats then
    return 0
  end
  return threats.scores[source.id] or 0
end

-- Turns `self` on `target`, or on nobody, and leaves the scores as they are.
---@param self Actor
---@param battle Battle
---@param target Actor?
---@param cause string Shown in the `aggro` event.
function threat.turn(self, battle, target, cause)
  local threats = table_of(self)
  if threats.target == target then
    return
  end
  threats.target = target
  local score = target and threats.scores[target.id]
  battle:emit("aggro", { actor = self, target = target, threat = score, cause = cause })
end

-- Adds threat. `self` then turns on `source` if it has no target, if `source` has hurt it and its target has not, or
-- if `source` exceeds the bar.
---@param self Actor
---@param battle Battle
---@param source Actor
---@param amount integer
---@param cause string?
function threat.add(self, battle, source, amount, cause)
  local threats = table_of(self)
  local scores = threats.scores
  local source_id = source.id
  scores[source_id] = (scores[source_id] or 0) + amount

  local target_id = threats.target and threats.target.id
  local only_source_has_hurt = threats.hurt_by[source_id] and not threats.hurt_by[target_id]
  if not target_id or only_source_has_hurt or scores[source_id] > threat.bar(scores[target_id] or 0) then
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
  scores[source.id] = (scores[source.id] or 0) + (amount or TAUNT_THREAT)
  threat.turn(self, battle, source, "taunt")
end

-- Tells `ally` that a hit of `damage` has landed on one of its pack.
---@param ally Actor
---@param battle Battle
---@param source Actor
---@param damage integer
---@param linked boolean? Whether `ally` is a friend of the monster that was hit.
function threat.alert(ally, battle, source, damage, linked)
  local base = ALLY_ALERT_THREAT
  if linked then
    base = FRIEND_ALERT_THREAT
  end
  threat.add(ally, battle, source, base + math.floor(damage * 0.75), "alert")
end

-- An `on_damage` hook. Only a foe's hit builds threat.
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
local function is_standing_and_targetable(_, foe)
  return foe.alive and foe.targetable
end

-- A `target` rule: the current target or, if `may_target` refuses that foe, whoever holds the most threat.
-- With an empty table the rule gives nil, which leaves the choice to the ruleset.
---@param self Actor
---@param battle Battle
---@param may_target (fun(self: Actor, foe: Actor): boolean)? By default, any foe that stands and is targetable.
---@return Actor?
function threat.target(self, battle, may_target)
  local threats = self.state.threat
  if not threats then
    return nil
  end
  may_target = may_target or is_standing_and_targetable
  if threats.target and may_target(self, threats.target) then
    return threats.target
  end

  local foes
  if self.side == "party" then
    foes = battle.monsters
  else
    foes = battle.party
  end
  local top_foe = nil
  local top_score = 0
  for _, foe in ipairs(foes) do
    local score = threats.scores[foe.id] or 0
    if score > top_score and may_target(self, foe) then
      top_foe = foe
      top_score = score
    end
  end
  threat.turn(self, battle, top_foe, "lost its target")
  return top_foe
end

return threat
