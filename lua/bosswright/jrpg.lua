-- Declares a classic JRPG that is given as data. The rules are Rust's, in `src/games/jrpg/`.
--
--   local jrpg = require "bosswright/jrpg"
--   jrpg.game "quest" {
--     heroes = { mage = { hp = 200, mp = 20, atk = 10, mat = 30, skills = { "fire" } } },
--     monsters = { slime = { hp = 150, atk = 12, mdf = 5 } },
--     skills = { fire = { mp = 4, magic = true, damage = { base = 50, user = { mat = 2 }, target = { mdf = -2 } } } },
--   }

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

---What any entry of a game may say of itself.
---@class JrpgEntry
---@field name? string
---@field description? string
---@field price? integer
---@field extra? table The game's own fields, which no rule reads.

---A skill, or an item.
---@class JrpgSkill: JrpgEntry
---@field reach? "one_enemy"|"all_enemies"|"one_ally"|"all_allies"|"self"
---@field either_side? boolean An order may aim it at the other side too.
---@field mp? integer
---@field tp? integer
---@field magic? boolean It cannot be evaded or be critical, and silence stops it.
---@field damage? JrpgFormula
---@field mp_damage? JrpgFormula
---@field heal? JrpgFormula
---@field restore_mp? JrpgFormula
---@field element? string
---@field hits? integer
---@field accuracy? number In percent.
---@field variance? number In percent, either way.
---@field drain? number The percentage of the HP and MP lost that its user gains.
---@field revive? number The percentage of its HP that a fallen ally gets up with.
---@field inflict? table<string, number> The chance of each status, in percent.
---@field cure? string[]
---@field dispel? "good"|"bad"|"all"
---@field death? number The chance to kill outright, in percent.
---@field scan? boolean It shows the target's rates as labels.
---@field priority? number Higher ones go first in a round.
---@field run? fun(user: Actor, battle: Battle, target: Actor) Comes last, for each target that it lands on.

---@class JrpgStatus: StatusBlock, JrpgEntry
---@field damage_pct? number Of its holder's maximum HP, as each round closes. It leaves at least 1.
---@field heal_pct? number
---@field silences? boolean
---@field kind? "good"|"bad"|"neutral" What a `dispel` takes it for.

---It also takes the hooks of a `ruleset`, and its `party`, `bag`, `elements`, `seats`, `auto` and `describe`.
---@class JrpgBlock
---@field turns? "round"|"gauge"
---@field heroes? table<string, table>
---@field monsters? table<string, table>
---@field classes? table<string, table>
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

local USAGE = 'write a name and then a block: `jrpg.game "name" { ... }`'

local jrpg = {}

---@param name string
---@return fun(spec: JrpgBlock)
function jrpg.game(name)
  assert(type(name) == "string", USAGE)
  return function(spec)
    assert(type(spec) == "table", USAGE)
    -- The runtime has this global for our own modules alone, so the editor stubs leave it out.
    ---@diagnostic disable-next-line: undefined-global
    __game("jrpg", name, spec)
  end
end

return jrpg
