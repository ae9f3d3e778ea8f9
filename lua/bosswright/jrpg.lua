-- The rules of a classic JRPG, for a game that is given as data. `jrpg.game "name" { ... }` declares its ruleset, its
-- creatures and its statuses.
--
--   local jrpg = require "bosswright/jrpg"
--   jrpg.game "quest" {
--     heroes = { mage = { hp = 200, mp = 20, atk = 10, mat = 30, skills = { "fire" } } },
--     monsters = { slime = { hp = 150, atk = 12, mdf = 5 } },
--     skills = { fire = { mp = 4, magic = true, damage = { base = 50, user = { mat = 2 }, target = { mdf = -2 } } } },
--   }
--   fight "cave" { ruleset = "quest", monsters = { "slime" } }
--
-- As the pack loads, `jrpg/check` checks the block and `jrpg/tables` declares it. In `bosswright fight . cave`, `auto`
-- picks `fire` for the mage, `turns` says when the mage acts, `actions` takes the 4 MP, and `effects` deals
-- 50 + 2 * 30 - 2 * 5 = 100 damage, give or take 20%.

local actions = require "bosswright/jrpg/actions"
local auto = require "bosswright/jrpg/auto"
local effects = require "bosswright/jrpg/effects"
local statuses = require "bosswright/jrpg/statuses"
local turns = require "bosswright/jrpg/turns"

---@class Actor
---@field atk integer jrpg: physical power.
---@field def integer jrpg: physical defence.
---@field mat integer jrpg: magic power.
---@field mdf integer jrpg: magic defence.
---@field agi integer jrpg: how soon or how often it acts.
---@field hit integer jrpg: the percentage of its physical blows that are on target.
---@field eva integer jrpg: the percentage of physical blows that it evades.
---@field crit integer jrpg: the percentage of its physical blows that are critical.
---@field tp integer jrpg: what it builds up in a fight to spend on skills.

---`base`, plus each of the user's and the target's figures times its factor.
---@class JrpgSum
---@field base? number
---@field user? table<string, number>
---@field target? table<string, number>

---@alias JrpgFormula number|JrpgSum|fun(user: Actor, target: Actor): number

---A skill, or an item.
---@class JrpgSkill
---@field name? string
---@field reach? "one_enemy"|"all_enemies"|"one_ally"|"all_allies"|"self"
---@field mp? integer
---@field tp? integer
---@field magic? boolean It cannot be evaded or be critical, and silence stops it.
---@field damage? JrpgFormula
---@field heal? JrpgFormula
---@field restore_mp? JrpgFormula
---@field element? string
---@field hits? integer
---@field accuracy? number In percent.
---@field variance? number In percent, either way.
---@field drain? number The percentage of the HP lost that its user gains.
---@field revive? number The percentage of its HP that a fallen ally gets up with.
---@field inflict? table<string, number> The chance of each status, in percent.
---@field cure? string[]
---@field priority? number Higher ones go first in a round.
---@field run? fun(user: Actor, battle: Battle, target: Actor) Comes last, for each target that it lands on.

---@class JrpgStatus: StatusBlock
---@field damage_pct? number Of its holder's maximum HP, as each round opens. It leaves at least 1.
---@field heal_pct? number
---@field silences? boolean
---@field ends_on_damage? boolean

---It also takes the hooks of a `ruleset`, and its `party`, `bag`, `elements`, `seats`, `auto` and `describe`.
---@class JrpgBlock
---@field turns? "round"|"gauge"
---@field heroes? table<string, table>
---@field monsters? table<string, table>
---@field skills? table<string, JrpgSkill>
---@field items? table<string, JrpgSkill>
---@field statuses? table<string, JrpgStatus>
---@field gear? table<string, table>
---@field stats? string[] More of them.
---@field defaults? table<string, number>
---@field exp_for? fun(level: integer): number The total EXP that reaches a level.
---@field variance? number For skills that give none.
---@field critical? number What a critical hit multiplies.
---@field tp_gain? integer What each action earns.
---@field [string] any

---@class JrpgGame
---@field attack JrpgSkill
---@field skills table<string, JrpgSkill>
---@field items table<string, JrpgSkill>
---@field statuses table<string, JrpgStatus>
---@field gear table<string, table>
---@field variance number
---@field critical number
---@field tp_gain integer
---@field by_gauge boolean

local USAGE = 'write a name and then a block: `jrpg.game "name" { ... }`'
local ATTACK = { name = "Attack", damage = { user = { atk = 4 }, target = { def = -2 } } }
-- The keys of a block that this module reads. The other keys go on to the `ruleset`.
local OWN_KEYS = {
  "turns", "heroes", "monsters", "skills", "items", "statuses", "gear", "stats", "defaults", "exp_for", "variance",
  "critical", "tp_gain",
}

---@param spec JrpgBlock
---@return JrpgGame
local function game_of(spec)
  local skills = spec.skills or {}
  return {
    attack = skills.attack or ATTACK, skills = skills, items = spec.items or {}, statuses = spec.statuses or {},
    gear = spec.gear or {}, variance = spec.variance or 20, critical = spec.critical or 3, tp_gain = spec.tp_gain or 0,
    by_gauge = spec.turns == "gauge",
  }
end

---@param battle Battle
---@param spoils Spoils
local function add_loot(battle, spoils)
  for _, monster in ipairs(battle:actors { side = "monsters" }) do
    local loot = monster.state.loot
    if monster.hp == 0 and loot then
      spoils.exp = spoils.exp + (loot.exp or 0)
      spoils.gold = spoils.gold + (loot.gold or 0)
      for item, chance in pairs(loot.drops or {}) do
        if effects.chance(battle, chance) then
          spoils.items[#spoils.items + 1] = item
        end
      end
    end
  end
end

---@param name string
---@param spec JrpgBlock
local function declare(name, spec)
  at_load(function(refuse, unknown)
    require("bosswright/jrpg/check")(spec, refuse, unknown)
  end)
  ---@type table
  local block = table.clone(spec)
  for _, key in ipairs(OWN_KEYS) do
    block[key] = nil
  end
  local game = game_of(spec)
  local order
  if game.by_gauge then
    order = turns.by_gauge(spec.round_ms or turns.ROUND_MS)
  else
    order = turns.by_round(game)
  end
  block.next_actor = order.next_actor
  block.upcoming = order.upcoming
  block.orders = function(actor, battle) return actions.orders(game, actor, battle) end
  block.can = function(actor, battle, action) return actions.can(game, actor, battle, action) end
  block.check = actions.check
  block.perform = function(actor, battle, action) return actions.perform(game, actor, battle, action) end
  block.strike = function(actor, battle, blow) return effects.strike(game, actor, battle, blow) end
  block.auto = spec.auto or function(actor, battle) return auto(game, actor, battle) end
  block.on_spoils = statuses.both(add_loot, spec.on_spoils)
  ruleset(name)(block)
  statuses.declare(game.statuses)
  at_load(function()
    require("bosswright/jrpg/tables")(name, spec, game, block)
  end)
end

local jrpg = {}

---@param name string
---@return fun(spec: JrpgBlock)
function jrpg.game(name)
  assert(type(name) == "string", USAGE)
  return function(spec)
    assert(type(spec) == "table", USAGE)
    declare(name, spec)
  end
end

return jrpg
