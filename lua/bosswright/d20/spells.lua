-- Finding a spell, and adding one.

local BOOK = require "bosswright/d20/spellbook"
local dice = require "bosswright/d20/dice"

local spells = {}

-- What packs have added, as the checks at load see it. A fight reads `battle.state.spells` instead, because it runs
-- only the files that it needs.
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
  return BOOK[id] or (battle and battle.state.spells or added)[id]
end

-- Why `id` is no spell, if it is none.
---@param id any
---@param battle Battle?
---@return string?
function spells.fault(id, battle)
  if spells.find(id, battle) then
    return nil
  end
  local all, alike = {}, {}
  for _, book in ipairs { BOOK, battle and battle.state.spells or added } do
    for known in pairs(book) do
      all[#all + 1] = known
      alike[#alike + 1] = string.sub(known, 1, 3) == string.lower(string.sub(tostring(id), 1, 3)) and known or nil
    end
  end
  return "unknown spell `" .. tostring(id) .. "`; "
    .. (#alike > 0 and "did you mean `" .. table.concat(alike, "` or `") .. "`?" or "use " .. table.concat(all, ", "))
end

---@param spell table
---@return string?
local function flaw(spell)
  for key, value in pairs(spell) do
    if key ~= "level" and type(value) ~= KEY_TYPES[key] then
      return KEY_TYPES[key] and "`" .. key .. "` must be a " .. KEY_TYPES[key] or "unknown key `" .. key .. "`"
    elseif (key == "damage" or key == "heal" or key == "pool") and dice.fault(value) then
      return dice.fault(value)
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
  local fault = (BOOK[id] or added[id]) and "it exists already" or flaw(spell)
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
