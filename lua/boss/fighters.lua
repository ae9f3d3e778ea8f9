-- What the boss library remembers about each actor during one fight.

local host = require "host"

-- A `monster` block as checked at load. Functions, effects and lists of moves in it
-- are numbers that the host knows them by.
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
local NO_PLAN = { phases = {}, immune = {} }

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
