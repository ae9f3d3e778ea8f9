-- What a phase and the enrage do as they begin.

local host = require "host"
local fighters = require "boss/fighters"
local callbacks = require "runtime/callbacks"
local iterate = require "runtime/iterate"

local BATTLE = host.BATTLE

local phases = {}

-- A plan outlasts the fight, so a script must never hold one of its tables.
---@param value any
---@return any
local function deep_copy(value)
  if type(value) ~= "table" then
    return value
  end
  local copy = table.clone(value)
  for key, inner in pairs(value) do
    copy[key] = deep_copy(inner)
  end
  return copy
end

-- A phase's `state` replaces whole keys. Its `rates` replace single rates, and leave the others.
---@param state table
---@param phase PlanPhase
local function change_state(state, phase)
  for key, value in iterate.pairs(phase.state or {}) do
    state[key] = deep_copy(value)
  end
  if phase.rates then
    local rates = type(state.rates) == "table" and table.clone(state.rates) or {}
    for name, rate in iterate.pairs(phase.rates) do
      rates[name] = rate
    end
    state.rates = rates
  end
end

---@param self Actor
---@param number integer? `nil` for the enrage.
---@param phase PlanPhase
---@param summons_at_once boolean Otherwise the summoned monsters arrive when the turn ends.
---@param stock_line string? The key of the banner to show if the phase has no `line`.
local function take_effect(self, number, phase, summons_at_once, stock_line)
  if phase.changes then
    host.apply_phase_changes(self, phase.changes, number)
  end
  if phase.state or phase.rates then
    change_state(self.state, phase)
  end
  if phase.heal_pct then
    local amount = math.max(1, math.floor(self.max_hp * phase.heal_pct / 100))
    host.explain_phase_heal(self, number)
    self:heal(amount, { source = self })
  end
  for _, template in ipairs(phase.summon) do
    if summons_at_once then
      host.summon_now(template)
    else
      host.summon_after_turn(self, template)
    end
  end
  if phase.line then
    host.apply_effect(phase.line)
  elseif stock_line then
    host.say_or_stock(self, nil, stock_line)
  end
  if phase.cues then
    host.apply_effect(phase.cues)
  end
  if phase.on_enter then
    callbacks.call(phase.on_enter, self, BATTLE)
  end
end

---@param self Actor
---@param number integer
---@param phase PlanPhase
---@param summons_at_once boolean
local function enter(self, number, phase, summons_at_once)
  host.begin_phase(self, number, phase.name, phase.moves)
  take_effect(self, number, phase, summons_at_once)
end

-- Begins the phase that follows phase number `current`, now that the `when` of the following phase holds.
---@param self Actor
---@param current integer
---@return boolean may_go_on `false` if the phase's `on_enter` has entered another phase, or felled the actor.
function phases.enter_next(self, current)
  local plan = fighters.of[self].plan
  local number = plan.upcoming[current + 1] --[[@as integer]]
  local phase = plan.phases[number]
  enter(self, number, phase, false)
  if phase.on_enter then
    return self.phase == number and self.alive
  end
  return true
end

---@param self Actor
function phases.enrage(self)
  local enrage = fighters.of[self].plan.enrage --[[@as PlanPhase]]
  host.begin_enrage(self, enrage.moves)
  take_effect(self, nil, enrage, false, "boss_enraged")
end

-- `actor:enter_phase(wanted)`
---@param self Actor
---@param wanted string|integer A phase's name or number.
---@return boolean entered
function phases.enter_named(self, wanted)
  host.require_writable("enter_phase")
  local names = {}
  for number, phase in ipairs(fighters.of[self].plan.phases) do
    if wanted == number or (phase.name and wanted == phase.name) then
      if not self.alive then
        return false
      end
      enter(self, number, phase, true)
      return true
    end
    names[number] = phase.name or tostring(number)
  end
  if #names == 0 then
    error(self.id .. " has no phases", 0)
  end
  error(host.unknown("phase", wanted, names), 0)
end

return phases
