-- What the boss runtime remembers about each actor during one fight.
--
-- The boss runtime is the code in this folder. It plays what a `monster` block declares. Rust decides when a phase is
-- due and which listed move is drawn, since those questions come on every turn.

local host = require "host"

-- A `monster` block as it was checked at load. Each function, effect and list of moves in the block is a number, by
-- which the host knows it.
---@class Plan
---@field phases PlanPhase[]
---@field upcoming (integer|false)[] At 1 plus a phase's number: the next phase that can begin without `enter_phase`.
---@field enrage PlanPhase?
---@field immune table<string, boolean>
---@field last_stand { line: integer? }?
---@field timeline integer?

---@class PlanPhase
---@field name string|false
---@field changes integer|false
---@field state table|false
---@field rates table<string, number>|false
---@field heal_pct integer|false
---@field summon integer[]
---@field line integer|false
---@field cues integer|false
---@field on_enter integer|false
---@field moves integer?

---@class Fighter
---@field plan Plan
---@field has_made_last_stand boolean?
---@field charged_action Action? What a script has charged, to be released on the actor's next turn.
---@field timeline thread|boolean `true` until the timeline starts, and `false` if there is none or it has ended.

---@type Plan
local NO_PLAN = { phases = {}, upcoming = {}, immune = {} }

local fighters = {}

-- An actor's entry is made when it is first read.
---@type table<Actor, Fighter>
fighters.of = setmetatable({}, {
  __index = function(by_actor, actor)
    local plan = host.plans[host.template(actor)] or NO_PLAN
    local fighter = { plan = plan, timeline = plan.timeline ~= nil }
    rawset(by_actor, actor, fighter)
    return fighter
  end,
})

return fighters
