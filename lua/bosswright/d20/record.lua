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
  local kept = storage.d20 or {}
  kept.flags, kept.kills, kept.chests, kept.gold = kept.flags or {}, kept.kills or 0, kept.chests or 0, kept.gold or 0
  storage.d20, battle.state.d20_record = kept, kept
end

---@param battle Battle
---@return D20Record
function record.of(battle)
  return battle.state.d20_record
end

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

-- An `on_spoils` hook. The fight ends with its last monster, so the party strips the corpses that are left. Stand-in.
---@param battle Battle
---@param spoils table
function record.on_victory(battle, spoils)
  local kept, state, hero = record.of(battle), battle.state, battle:actors { side = "party" }[1]
  for _, monster in ipairs(battle:actors { side = "monsters" }) do
    if monster.state.carries and require("bosswright/d20/loot").is_on(monster) then
      require("bosswright/d20/loot").take(battle.party[1] or hero, battle, monster)
    end
  end
  spoils.gold = spoils.gold + (state.gold_looted or 0)
  record.set_flags(battle, state.victory_flags)
  battle:emit("statistics", {
    name = hero.name, class = hero.state.class, kills = kept.kills, chests = kept.chests, gold = kept.gold,
  })
end

return record
