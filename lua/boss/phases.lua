-- Phases and the enrage: when they begin, and what they do as they begin.

local host = require "host"
local fighters = require "boss/fighters"
local units = require "runtime/units"

local BATTLE = host.BATTLE

local phases = {}

---@param self Actor
---@param fighter Fighter
---@param phase PlanPhase
---@param at_once boolean Whether summons skip the wait for the end of the turn.
local function take_effect(self, fighter, phase, at_once)
  if phase.changes then
    host.apply(self, phase.changes)
  end
  if phase.heal_pct then
    self:heal(math.max(1, math.floor(self.max_hp * phase.heal_pct / 100)), { source = self })
  end
  for index = 1, #phase.summon do
    if at_once then
      host.summon(phase.summon[index])
    else
      host.summon_later(self, phase.summon[index])
    end
  end
  if phase.line then
    host.apply(self, phase.line)
  elseif phase == fighter.plan.enrage then
    host.say(self, nil, "boss_enraged")
  end
  if phase.cues then
    host.apply(self, phase.cues)
  end
  if phase.on_enter then
    units.call(phase.on_enter, self, BATTLE)
  end
end

---@param self Actor
---@param fighter Fighter
---@param index integer
---@param at_once boolean
local function enter(self, fighter, index, at_once)
  local phase = fighter.plan.phases[index]
  fighter.phase = index
  local enrage = fighter.enraged and fighter.plan.enrage
  host.begin_phase(self, index, phase.name, not (enrage and enrage.moves) and phase.moves or nil)
  take_effect(self, fighter, phase, at_once)
end

---@param rule PlanRule
---@param self Actor
---@param hp integer
---@param max_hp integer
---@param round integer
---@param fallen integer
---@return boolean
local function holds(rule, self, hp, max_hp, round, fallen)
  if rule.callback then
    return units.call(rule.callback, self, BATTLE)
  end
  return hp * 100 < max_hp * rule.hp_below_pct or round >= rule.round or fallen >= rule.allies_down
end

-- Begins every phase that is due, in order, and then the enrage. The figures are sampled once, so a phase's own
-- heal does not hold the next one back.
---@param self Actor
---@param hp integer
---@param max_hp integer
---@param round integer
---@param fallen integer
---@param asked integer? The `when` function that the kernel has just called.
---@param answer boolean?
function phases.check(self, hp, max_hp, round, fallen, asked, answer)
  local fighter = fighters.of[self]
  local plan = fighter.plan
  local index = plan.upcoming[fighter.phase + 1]
  while index do
    local phase = plan.phases[index]
    local rule = phase.when --[[@as PlanRule]]
    if rule.callback ~= asked then
      answer = holds(rule, self, hp, max_hp, round, fallen)
    end
    if not answer then
      break
    end
    enter(self, fighter, index, false)
    if phase.on_enter and (fighter.phase ~= index or not self.alive) then
      return
    end
    index = plan.upcoming[fighter.phase + 1]
  end
  local enrage = plan.enrage
  if enrage and enrage.when and not fighter.enraged and holds(enrage.when, self, hp, max_hp, round, fallen) then
    fighter.enraged = true
    host.enrage(self, enrage.moves)
    take_effect(self, fighter, enrage, false)
  end
end

---@param self Actor
---@param wanted string|integer
---@return boolean entered
function phases.enter_named(self, wanted)
  host.must_change("enter_phase")
  local fighter, names = fighters.of[self], {}
  for index, phase in ipairs(fighter.plan.phases) do
    if wanted == index or (wanted and wanted == phase.name) then
      local stands = self.alive
      if stands then
        enter(self, fighter, index, true)
      end
      return stands
    end
    names[index] = phase.name or tostring(index)
  end
  error(#names == 0 and self.id .. " has no phases" or host.unknown("phase", wanted, names), 0)
end

return phases
