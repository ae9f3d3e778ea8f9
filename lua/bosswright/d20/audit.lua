-- Checks of what a pack keeps in `state` for the rules to read.

local audit = {}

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

local WEAPON = { bonus = "number", damage_min = "number", damage_max = "number", range = "number", element = "string?" }
local GOODS = { gold = "number?", potions = "number?", looted = "boolean?" }
local CHEST = { x = "number", y = "number", gold = "number?", potions = "number?", looted = "boolean?" }

-- Looks over an actor as it arrives.
---@param actor Actor
---@param battle Battle
function audit.actor(actor, battle)
  local state = actor.state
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

return audit
