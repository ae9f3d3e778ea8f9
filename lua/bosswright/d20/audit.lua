-- Checks of the figures that a pack gives the rules. One that the first release passed over gets a `warning` event and
-- not an error, so that such a pack still plays.

local conditions = require "bosswright/d20/conditions"
local units = require "bosswright/d20/units"

local audit = {}

-- Records a warning, once a fight.
---@param battle Battle
---@param text string
local function warn(battle, text)
  local shared = battle.state
  shared.d20_warnings = shared.d20_warnings or {}
  if not shared.d20_warnings[text] then
    shared.d20_warnings[text] = true
    battle:emit("warning", { text = text })
  end
end

-- Stops the fight unless `subject` is a table of the keys of `types`. One whose type ends in `?` may be left out.
---@param subject any
---@param types table<string, string>
---@param name string
function audit.keys(subject, types, name)
  if type(subject) ~= "table" then
    error(name .. " must be a table", 0)
  end
  for key in pairs(subject) do
    if not types[key] then
      error(name .. " has an unknown key `" .. tostring(key) .. "`", 0)
    end
  end
  for key, wanted in pairs(types) do
    local given = subject[key]
    if type(given) ~= wanted and type(given) .. "?" ~= wanted and not (given == nil and wanted:sub(-1) == "?") then
      error(name .. " needs a " .. wanted:gsub("%?", "") .. " as `" .. key .. "`", 0)
    end
  end
end

---@param value any
---@return boolean
local function is_list(value)
  return type(value) == "table" and (value[1] ~= nil or next(value) == nil)
end

---@param flags any
---@param name string
function audit.flags(flags, name)
  if type(flags) ~= "table" or flags[1] ~= nil then
    error(name .. " must give each flag a value, as in { boss_slain = true }", 0)
  end
end

---@param actor Actor
---@param name any
---@return boolean
local function is_status(actor, name)
  return conditions.exists(name) or pcall(actor.has_status, actor, name)
end

---@param actor Actor
---@param battle Battle
---@param key string
---@param list any
local function check_defences(actor, battle, key, list)
  if not is_list(list) then
    return warn(battle, actor.key .. ": `" .. key .. "` must be a list, such as { \"fire\" }")
  end
  for _, name in ipairs(list) do
    if not (table.find(units.ELEMENTS, name) or key == "immune_to" and is_status(actor, name)) then
      warn(battle, actor.key .. ": `" .. tostring(name) .. "` in `" .. key .. "` does nothing, as it is no "
        .. (key == "immune_to" and "status and no " or "") .. "element; use " .. table.concat(units.ELEMENTS, ", "))
    end
  end
end

local DEFENCES = { "immune_to", "resists", "vulnerable_to" }
local WEAPON = { bonus = "number", damage_min = "number", damage_max = "number", range = "number", element = "string?" }
local GOODS = { gold = "number?", potions = "number?", looted = "boolean?" }
local CHEST = { x = "number", y = "number", gold = "number?", potions = "number?", looted = "boolean?" }

-- Looks over an actor as it arrives.
---@param actor Actor
---@param battle Battle
function audit.actor(actor, battle)
  local state = actor.state
  for place = 1, #DEFENCES do
    if state[DEFENCES[place]] then
      check_defences(actor, battle, DEFENCES[place], state[DEFENCES[place]])
    end
  end
  if actor.damage_max < actor.damage_min then
    warn(battle, actor.key .. ": `damage_max` is below `damage_min`, so every hit does " .. actor.damage_min)
  end
  if state.ranged_weapon then
    audit.keys(state.ranged_weapon, WEAPON, "the `ranged_weapon` of " .. actor.key)
  end
  if state.carries then
    audit.keys(state.carries, GOODS, "what " .. actor.key .. " `carries`")
  end
end

-- Looks over the fight's own `state`.
---@param battle Battle
function audit.fight(battle)
  local state = battle.state
  if type(state.leader) == "string" and (battle:actor(state.leader) or {}).side ~= "party" then
    error("the `leader` `" .. state.leader .. "` is no hero of this fight", 0)
  end
  if state.victory_flags then
    audit.flags(state.victory_flags, "`victory_flags`")
  end
  if state.chests and not is_list(state.chests) then
    error("`chests` must be a list, such as { { x = 0, y = 0, gold = 5 } }", 0)
  end
  for place, chest in ipairs(state.chests or {}) do
    audit.keys(chest, CHEST, "chest " .. place)
  end
end

---@param battle Battle
---@param id string
---@param spell D20Spell
function audit.spell(battle, id, spell)
  local is_area = spell.aim == "area"
  for _, row in ipairs {
    { "radius", not is_area, "without `aim = \"area\"`" },
    { "line", not is_area, "without `aim = \"area\"`" },
    { "range", spell.aim == "self" or spell.aim == "party", "without a target or an area" },
    { "element", not spell.damage, "without `damage`" },
    { "heal", spell.damage, "beside `damage`" },
    { "wisdom", not (spell.damage or spell.heal), "without `damage` or `heal`" },
    { "lasts", not spell.gives, "without `gives`" },
    { "gives", spell.gives and not spell.gives[1], "unless it lists statuses" },
  } do
    if spell[row[1]] and row[2] then
      warn(battle, "the spell `" .. id .. "`: `" .. row[1] .. "` does nothing " .. row[3])
    end
  end
end

return audit
