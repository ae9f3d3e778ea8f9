-- What outlasts a fight: the story's flags and the victory screen's figures.

local record = {}

---@class D20Record
---@field flags table<string, boolean|number|string>
---@field kills integer
---@field chests integer
---@field gold integer

-- The record is `storage.d20` of the pack whose copy of the ruleset plays. Each pack has its own `storage`, so the
-- others reach it through the fight's `state`.
---@param battle Battle
function record.open(battle)
  local totals = storage.d20 or {}
  totals.flags = totals.flags or {}
  totals.kills = totals.kills or 0
  totals.chests = totals.chests or 0
  totals.gold = totals.gold or 0
  storage.d20 = totals
  battle.state.d20_record = totals
end

---@param battle Battle
---@return D20Record
function record.of(battle)
  return battle.state.d20_record
end

-- Sets flags, and emits a `flag` event for each that changes.
---@param battle Battle
---@param changes table<string, any>?
function record.set_flags(battle, changes)
  local flags = record.of(battle).flags
  for name, value in pairs(changes or {}) do
    if flags[name] ~= value then
      flags[name] = value
      battle:emit("flag", { name = name, value = value })
    end
  end
end

-- An `on_spoils` hook. The fight ends with its last monster, so the party strips the corpses that are left.
-- This rule is a stand-in.
---@param battle Battle
---@param spoils Spoils
function record.on_victory(battle, spoils)
  local first_hero = battle:actors({ side = "party" })[1]
  for _, monster in ipairs(battle:actors { side = "monsters" }) do
    if monster.state.carries then
      local loot = require "bosswright/d20/loot"
      if loot.is_on(monster) then
        loot.take(battle.party[1] or first_hero, battle, monster)
      end
    end
  end
  local state = battle.state
  spoils.gold = spoils.gold + (state.gold_looted or 0)
  record.set_flags(battle, state.victory_flags)
  local totals = record.of(battle)
  battle:emit("statistics", {
    name = first_hero.name, class = first_hero.state.class,
    kills = totals.kills, chests = totals.chests, gold = totals.gold,
  })
end

return record
