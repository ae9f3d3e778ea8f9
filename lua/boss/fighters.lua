-- What the boss library remembers about each actor during one fight.

local host = require "host"

-- A `monster` block as checked at load. Functions and effects in it are numbers that the host knows them by.
---@class Plan
---@field phases PlanPhase[]
---@field enrage PlanPhase?
---@field immune table<string, boolean>
---@field last_stand { line: integer? }?
---@field timeline integer?

---@class PlanPhase
---@field name string?
---@field when PlanRule? Absent when only `enter_phase` begins it.
---@field changes integer?
---@field heal_pct integer?
---@field summon integer[]
---@field line integer?
---@field cues integer?
---@field on_enter integer?
---@field moves PlanMoves?

-- A threshold that the rule does not name is one that is never met.
---@class PlanRule
---@field hp_below_pct integer
---@field round integer
---@field allies_down integer
---@field callback integer|false

---@class PlanMoves
---@field [integer] PlanMove
---@field weights number[]
---@field total number The sum of the fixed weights.
---@field has_fractions boolean Whether a fixed weight is one.
---@field asked integer[]|false The places of the weights that functions give.
---@field content integer Equal for lists of identical moves.

---@class PlanMove
---@field action integer
---@field content integer Equal for identical moves.
---@field weight number
---@field weight_callback integer?
---@field target_callback integer|false
---@field cooldown integer
---@field charge boolean
---@field charge_line integer?
---@field charge_cues integer?

---@class Fighter
---@field plan Plan
---@field phase integer
---@field moves PlanMoves?
---@field picks integer How often it has picked a move.
---@field ready_at integer[] The pick at which each move's cooldown ends.
---@field all_ready_at integer
---@field enraged boolean
---@field has_stood boolean?
---@field charged_move PlanMove?
---@field charged_action Action?
---@field timeline thread|boolean `true` until it starts, and `false` with none left.

---@type Plan
local NO_PLAN = { phases = {}, immune = {} }
local NO_COOLDOWNS = {}

local fighters = {}

---@type table<Actor, Fighter>
fighters.of = setmetatable({}, {
  __index = function(all, actor)
    local plan = host.plan(actor) or NO_PLAN
    local fighter = {
      plan = plan, phase = 0, moves = nil, enraged = false, timeline = plan.timeline ~= nil,
      picks = 0, ready_at = NO_COOLDOWNS, all_ready_at = 0,
    }
    rawset(all, actor, fighter)
    return fighter
  end,
})

return fighters
