-- Checks of the figures that a pack gives the rules. A figure that the rules cannot play with is an error. A figure
-- that only has no effect, such as a misspelt resistance, gives a `warning` event, and the fight plays on.

local conditions = require "bosswright/d20/conditions"
local units = require "bosswright/d20/units"

local audit = {}

local DEFENCE_KEYS = { "immune_to", "resists", "vulnerable_to" }
local WEAPON_KEYS = {
  bonus = "number", damage_min = "number", damage_max = "number", range = "number", element = "string?",
}
local LOOT_KEYS = { gold = "number?", potions = "number?", looted = "boolean?" }
local CHEST_KEYS = { x = "number", y = "number", gold = "number?", potions = "number?", looted = "boolean?" }

-- Emits a warning, unless this fight has had the same text.
---@param battle Battle
---@param text string
local function warn(battle, text)
  local battle_state = battle.state
  battle_state.d20_warnings = battle_state.d20_warnings or {}
  if not battle_state.d20_warnings[text] then
    battle_state.d20_warnings[text] = true
    battle:emit("warning", { text = text })
  end
end

-- Raises an error unless `subject` is a table with just the keys of `types`.
---@param subject any
---@param types table<string, string> The type of each key. A type that ends in `?` marks an optional key.
---@param name string What the error calls `subject`.
function audit.keys(subject, types, name)
  if type(subject) ~= "table" then
    error(name .. " must be a table", 0)
  end
  for key in pairs(subject) do
    if not types[key] then
      error(name .. " has an unknown key `" .. tostring(key) .. "`", 0)
    end
  end
  for key, declared_type in pairs(types) do
    local is_optional = string.sub(declared_type, -1) == "?"
    local wanted_type = declared_type
    if is_optional then
      wanted_type = string.sub(declared_type, 1, -2)
    end
    local value = subject[key]
    local is_left_out = is_optional and value == nil
    if not is_left_out and type(value) ~= wanted_type then
      error(name .. " needs a " .. wanted_type .. " as `" .. key .. "`", 0)
    end
  end
end

---@param value any
---@return boolean
local function is_list(value)
  return type(value) == "table" and (value[1] ~= nil or next(value) == nil)
end

-- Raises an error unless `flags` is a table of names and values.
---@param flags any
---@param name string What the error calls `flags`.
function audit.flags(flags, name)
  if type(flags) ~= "table" or flags[1] ~= nil then
    error(name .. " must give each flag a value, as in { boss_slain = true }", 0)
  end
end

---@param actor Actor
---@param name any
---@return boolean
local function is_status(actor, name)
  if conditions.exists(name) then
    return true
  end
  -- `has_status` raises an error for a name that no pack declares.
  local is_declared = pcall(actor.has_status, actor, name)
  return is_declared
end

---@param actor Actor
---@param battle Battle
---@param key string One of `DEFENCE_KEYS`.
---@param list any
local function check_defences(actor, battle, key, list)
  if not is_list(list) then
    warn(battle, actor.key .. ": `" .. key .. "` must be a list, such as { \"fire\" }")
    return
  end
  local takes_statuses = key == "immune_to"
  for _, name in ipairs(list) do
    local has_effect = table.find(units.ELEMENTS, name) or (takes_statuses and is_status(actor, name))
    if not has_effect then
      local reason = "it is no element"
      if takes_statuses then
        reason = "it is no status and no element"
      end
      warn(battle, actor.key .. ": `" .. tostring(name) .. "` in `" .. key .. "` does nothing, as " .. reason
        .. "; use " .. table.concat(units.ELEMENTS, ", "))
    end
  end
end

-- Checks an actor as it arrives.
---@param actor Actor
---@param battle Battle
function audit.actor(actor, battle)
  local state = actor.state
  for index = 1, #DEFENCE_KEYS do
    local key = DEFENCE_KEYS[index]
    if state[key] then
      check_defences(actor, battle, key, state[key])
    end
  end
  if actor.damage_max < actor.damage_min then
    warn(battle, actor.key .. ": `damage_max` is below `damage_min`, so every hit does " .. actor.damage_min)
  end
  if state.ranged_weapon then
    audit.keys(state.ranged_weapon, WEAPON_KEYS, "the `ranged_weapon` of " .. actor.key)
  end
  if state.carries then
    audit.keys(state.carries, LOOT_KEYS, "what " .. actor.key .. " `carries`")
  end
end

-- Checks the fight's own `state`.
---@param battle Battle
function audit.fight(battle)
  local state = battle.state
  if type(state.leader) == "string" then
    local leader = battle:actor(state.leader)
    if not leader or leader.side ~= "party" then
      error("the `leader` `" .. state.leader .. "` is no hero of this fight", 0)
    end
  end
  if state.victory_flags then
    audit.flags(state.victory_flags, "`victory_flags`")
  end
  if state.chests and not is_list(state.chests) then
    error("`chests` must be a list, such as { { x = 0, y = 0, gold = 5 } }", 0)
  end
  for index, chest in ipairs(state.chests or {}) do
    audit.keys(chest, CHEST_KEYS, "chest " .. index)
  end
end

-- Warns of each key of a pack's spell that has no effect.
---@param battle Battle
---@param id string
---@param spell D20Spell
function audit.spell(battle, id, spell)
  ---@param key string
  ---@param reason string
  local function warn_if_given(key, reason)
    if spell[key] then
      warn(battle, "the spell `" .. id .. "`: `" .. key .. "` does nothing " .. reason)
    end
  end

  if spell.aim ~= "area" then
    warn_if_given("radius", 'without `aim = "area"`')
    warn_if_given("line", 'without `aim = "area"`')
  end
  if spell.aim == "self" or spell.aim == "party" then
    warn_if_given("range", "without a target or an area")
  end
  if spell.damage then
    warn_if_given("heal", "beside `damage`")
  else
    warn_if_given("element", "without `damage`")
  end
  if not spell.damage and not spell.heal then
    warn_if_given("wisdom", "without `damage` or `heal`")
  end
  if not spell.gives then
    warn_if_given("lasts", "without `gives`")
  elseif not spell.gives[1] then
    warn_if_given("gives", "unless it lists statuses")
  end
end

return audit
