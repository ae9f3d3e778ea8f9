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

local WEAPON = { bonus = "number", damage_min = "number", damage_max = "number", range = "number", element = "string?" }

-- Looks over an actor as it arrives.
---@param actor Actor
---@param battle Battle
function audit.actor(actor, battle)
  local state = actor.state
  if state.ranged_weapon then
    audit.keys(state.ranged_weapon, WEAPON, "the `ranged_weapon` of " .. actor.key)
  end
end

-- Looks over the fight's own `state`.
---@param battle Battle
function audit.fight(battle)
  local state = battle.state
  if type(state.leader) == "string" and (battle:actor(state.leader) or {}).side ~= "party" then
    error("the `leader` `" .. state.leader .. "` is no hero of this fight", 0)
  end
end

return audit
