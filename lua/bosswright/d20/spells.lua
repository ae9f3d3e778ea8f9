-- Finding a spell, and adding one.

local BOOK = require "bosswright/d20/spellbook"
local dice = require "bosswright/d20/dice"

local spells = {}

-- The spells that packs have added, for the checks at load. A fight reads `battle.state.spells` instead, because a
-- fight may not run the file that added a spell.
---@type table<string, D20Spell>
local added = {}

local KEY_TYPES = {
  aim = "string", range = "number", radius = "number", line = "table", damage = "string", element = "string",
  heal = "string", wisdom = "boolean", save = "string", gives = "table", lasts = "number", push = "number",
  pool = "string", only = "string", blocked_by = "string", dispels = "boolean", leaves = "string",
  reveals_traps = "boolean", says = "string", quick = "boolean", passes_sanctuary = "boolean",
  save_dc = "number", concentration = "boolean",
}

---@param id any
---@param battle Battle?
---@return D20Spell
function spells.find(id, battle)
  local spell = BOOK[id]
  if spell then
    return spell
  end
  local added_to_fight = battle and battle.state.spells
  local pack_spells = added_to_fight or added
  return pack_spells[id]
end

-- Why `id` is no spell, if it is none.
---@param id any
---@param battle Battle?
---@return string?
function spells.fault(id, battle)
  if spells.find(id, battle) then
    return nil
  end
  local prefix = string.lower(string.sub(tostring(id), 1, 3))
  local all_ids = {}
  local similar_ids = {}
  local added_to_fight = battle and battle.state.spells
  for _, book in ipairs { BOOK, added_to_fight or added } do
    for known_id in pairs(book) do
      all_ids[#all_ids + 1] = known_id
      if string.sub(known_id, 1, 3) == prefix then
        similar_ids[#similar_ids + 1] = known_id
      end
    end
  end
  local message = "unknown spell `" .. tostring(id) .. "`; "
  if #similar_ids > 0 then
    return message .. "did you mean `" .. table.concat(similar_ids, "` or `") .. "`?"
  end
  return message .. "use " .. table.concat(all_ids, ", ")
end

-- What is wrong with one key of a spell's table, if anything.
---@param key any
---@param value any
---@return string?
local function key_fault(key, value)
  local wanted_type = KEY_TYPES[key]
  if key == "level" then
    -- A level has either of two types, so `table_fault` checks it.
    return nil
  elseif not wanted_type then
    return "unknown key `" .. key .. "`"
  elseif type(value) ~= wanted_type then
    return "`" .. key .. "` must be a " .. wanted_type
  elseif key == "damage" or key == "heal" or key == "pool" then
    return dice.fault(value)
  end
end

-- What is wrong with a spell's table, if anything.
---@param spell table
---@return string?
local function table_fault(spell)
  for key, value in pairs(spell) do
    local fault = key_fault(key, value)
    if fault then
      return fault
    end
  end
  if spell.level ~= "martial" and type(spell.level) ~= "number" then
    return "`level` must be a number or \"martial\""
  elseif not table.find({ "foe", "ally", "anyone", "self", "party", "area" }, spell.aim or "") then
    return "`aim` must be foe, ally, anyone, self, party or area"
  elseif not table.find({ "dex", "con", "wis" }, spell.save or "dex") then
    return "`save` must be dex, con or wis"
  elseif spell.line and not (spell.range and tonumber(spell.line.width) and tonumber(spell.line.overshoot)) then
    return "a `line` needs a `width`, an `overshoot` and the spell's `range`"
  elseif spell.aim == "area" and not (spell.radius or spell.line) then
    return "an area needs a `radius` or a `line`"
  elseif not spell.range and table.find({ "foe", "ally", "anyone" }, spell.aim) then
    return "a spell with a target needs a `range`"
  elseif spell.gives and not spell.lasts then
    return "`gives` needs `lasts`, in milliseconds"
  elseif spell.save_dc and not spell.save then
    return "`save_dc` needs a `save`"
  elseif spell.concentration and not spell.gives then
    return "`concentration` needs `gives`, the statuses that it keeps up"
  end
end

-- Declares a spell. Call it at the top level of a script.
---@param id string
---@param spell D20Spell
function spells.add(id, spell)
  local fault
  if BOOK[id] or added[id] then
    fault = "it exists already"
  else
    fault = table_fault(spell)
  end
  if fault then
    error("the spell `" .. id .. "`: " .. fault, 2)
  end
  added[id] = spell
  hooks {
    on_battle_start = function(battle)
      battle.state.spells = battle.state.spells or {}
      battle.state.spells[id] = spell
      require("bosswright/d20/audit").spell(battle, id, spell)
    end,
  }
end

return spells
