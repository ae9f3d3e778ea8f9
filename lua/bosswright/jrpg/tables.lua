-- At load only: a game's data as the settings of its `ruleset`, and as its creatures.

local actions = require "bosswright/jrpg/actions"
local effects = require "bosswright/jrpg/effects"
local stats = require "bosswright/jrpg/stats"
local statuses = require "bosswright/jrpg/statuses"
local turns = require "bosswright/jrpg/turns"

local LAST_LEVEL = 99

---@param level integer
---@return number
local function usual_exp_for(level)
  return 20 * (level - 1) * level
end

---@param entries table?
---@return string[]
local function keys_of(entries)
  local keys = {}
  for key in pairs(entries or {}) do
    keys[#keys + 1] = key
  end
  return keys
end

---@param game JrpgGame
---@param block table
local function add_actions(game, block)
  local list, healing = { { guard = true, name = "Guard" }, { escape = true, name = "Escape" } }, {}
  local function add(action, skill, kind)
    action.kind, action.name, action.options = kind, skill.name, { "hits" }
    action.reach, action.fallen = effects.reach(skill), skill.revive ~= nil
    list[#list + 1] = action
  end
  add({ attack = true }, game.attack, "attack")
  block.skills, block.items = {}, keys_of(game.items)
  for key, skill in pairs(game.skills) do
    if key ~= "attack" then
      add({ skill = key }, skill, skill.magic and "spell" or "skill")
      block.skills[#block.skills + 1] = key
      healing[#healing + 1] = (skill.heal or skill.revive) and key or nil
    end
  end
  for key, item in pairs(game.items) do
    if actions.is_usable(item) then
      add({ item = key }, item, "item")
    end
  end
  block.actions, block.target_rules = list, { highest_attack = "atk", healer = healing }
end

---@param name string
---@param key string
---@param entry table
local function add_creature(name, key, entry)
  local block = table.clone(entry)
  block.ruleset, block.state = name, table.clone(entry.state or {})
  block.state.rates, block.state.boss = entry.rates, entry.boss
  block.state.loot = { exp = entry.exp, gold = entry.gold, drops = entry.drops }
  block.rates, block.boss, block.exp, block.gold, block.drops = nil, nil, nil, nil, nil
  creature(key)(block)
end

---@param name string
---@param spec JrpgBlock
---@param game JrpgGame
---@param block table
return function(name, spec, game, block)
  local more = spec.stats or {}
  block.stats = table.move(more, 1, #more, #stats.NAMES + 1, table.clone(stats.NAMES))
  block.defaults = table.clone(spec.defaults or {})
  for stat, value in pairs(stats.DEFAULTS) do
    block.defaults[stat] = block.defaults[stat] or value
  end
  block.pools, block.guard = game.tp_gain > 0 and { "tp" } or nil, statuses.GUARDING
  block.orders_at = game.by_gauge and "turn" or "round_start"
  block.round_ms = game.by_gauge and (spec.round_ms or turns.ROUND_MS) or nil
  block.party, block.gear = spec.party or keys_of(spec.heroes), {}
  for key, piece in pairs(game.gear) do
    block.gear[key] = table.clone(piece)
    block.gear[key].rates = nil
  end
  if not spec.exp_curve then
    block.exp_curve = {}
    for level = 2, LAST_LEVEL do
      -- A nil would end the list, and the levels with it.
      block.exp_curve[level - 1] = (spec.exp_for or usual_exp_for)(level) or false
    end
  end
  add_actions(game, block)
  for _, side in ipairs { spec.heroes or {}, spec.monsters or {} } do
    for key, entry in pairs(side) do
      add_creature(name, key, entry)
    end
  end
end
