-- What the boss library remembers about each actor during one fight.

local host = require "host"

-- A `monster` block as checked at load. Functions, effects and lists of moves in it
-- are numbers that the host knows them by.
---@class Plan
---@field phases PlanPhase[]
---@field upcoming (integer|false)[] By phase, from 0: the next that can begin without `enter_phase`.
---@field enrage PlanPhase?
---@field immune table<string, boolean>
---@field last_stand { line: integer? }?
---@field timeline integer?

---@class PlanPhase
---@field name string|false
---@field when PlanRule|false `false` when only `enter_phase` begins it.
---@field changes integer|false
---@field heal_pct integer|false
---@field summon integer[]
---@field line integer|false
---@field cues integer|false
---@field on_enter integer|false
---@field moves integer?

-- A threshold that the rule does not name is one that is never met.
---@class PlanRule
---@field hp_below_pct integer
---@field round integer
---@field allies_down integer
---@field callback integer|false

---@class Fighter
---@field plan Plan
---@field phase integer
---@field enraged boolean
---@field has_stood boolean?
---@field charged_action Action?
---@field timeline thread|boolean `true` until it starts, and `false` with none left.

---@type Plan
local NO_PLAN = { phases = {}, upcoming = {}, immune = {} }

local fighters = {}

---@type table<Actor, Fighter>
fighters.of = setmetatable({}, {
  __index = function(all, actor)
    local plan = host.plans[host.template(actor)] or NO_PLAN
    local fighter = { plan = plan, phase = 0, enraged = false, timeline = plan.timeline ~= nil }
    rawset(all, actor, fighter)
    return fighter
  end,
})

return fighters
