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
  local list = { { guard = true, name = "Guard" }, { escape = true, name = "Escape" } }
  local healing = {}
  local function add(action, skill, kind)
    -- With the mark of the author's table, `:why` cites the skill and not this file.
    rawset(action, "__site", rawget(skill, "__site"))
    action.kind = kind
    action.name = skill.name
    action.options = { "hits" }
    action.reach = effects.reach(skill)
    action.fallen = skill.revive ~= nil
    list[#list + 1] = action
  end
  add({ attack = true }, game.attack, "attack")
  block.skills = {}
  block.items = keys_of(game.items)
  for key, skill in pairs(game.skills) do
    if key ~= "attack" then
      if skill.magic then
        add({ skill = key }, skill, "spell")
      else
        add({ skill = key }, skill, "skill")
      end
      block.skills[#block.skills + 1] = key
      if skill.heal or skill.revive then
        healing[#healing + 1] = key
      end
    end
  end
  for key, item in pairs(game.items) do
    if actions.is_usable(item) then
      add({ item = key }, item, "item")
    end
  end
  block.actions = list
  block.target_rules = { highest_attack = "atk", healer = healing }
end

---@param name string
---@param key string
---@param entry table
local function add_creature(name, key, entry)
  local block = table.clone(entry)
  block.ruleset = name
  block.state = table.clone(entry.state or {})
  block.state.rates = entry.rates
  block.state.boss = entry.boss
  block.state.loot = { exp = entry.exp, gold = entry.gold, drops = entry.drops }
  block.rates = nil
  block.boss = nil
  block.exp = nil
  block.gold = nil
  block.drops = nil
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
  block.guard = statuses.GUARDING
  if game.tp_gain > 0 then
    block.pools = { "tp" }
  end
  if game.by_gauge then
    block.orders_at = "turn"
    block.round_ms = spec.round_ms or turns.ROUND_MS
  else
    block.orders_at = "round_start"
    block.round_ms = nil
  end
  block.party = spec.party or keys_of(spec.heroes)
  block.gear = {}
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
