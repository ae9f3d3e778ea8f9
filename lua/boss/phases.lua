-- Phases and the enrage: when they begin, and what they do as they begin.

local host = require "host"
local fighters = require "boss/fighters"
local units = require "runtime/units"

local BATTLE = host.BATTLE

local phases = {}

-- The next phase that can begin without `enter_phase`.
---@param fighter Fighter
---@return integer?, PlanRule?
local function upcoming(fighter)
  local list = fighter.plan.phases
  for index = fighter.phase + 1, #list do
    if list[index].when then
      return index, list[index].when
    end
  end
end

---@type PlanRule
local NO_RULE = { hp_below_pct = 0, round = math.huge, allies_down = math.huge, callback = false }

-- Tells the kernel which thresholds and function to watch, so that it asks for a phase check only when one is met.
---@param self Actor
---@param fighter Fighter
local function watch(self, fighter)
  local _, rule = upcoming(fighter)
  local enrage = not fighter.enraged and fighter.plan.enrage
  local a, b = rule or NO_RULE, enrage and enrage.when or NO_RULE
  host.watch(self, math.max(a.hp_below_pct, b.hp_below_pct), b.callback and 0 or math.min(a.round, b.round),
    math.min(a.allies_down, b.allies_down), a.callback or nil)
end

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
    host.summon(self, phase.summon[index], at_once)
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
  local moved = fighter.phase == 0
  local index, rule = upcoming(fighter)
  while index and rule do
    if rule.callback ~= asked then
      answer = holds(rule, self, hp, max_hp, round, fallen)
    end
    if not answer then
      break
    end
    enter(self, fighter, index, false)
    moved = true
    if fighter.plan.phases[index].on_enter and (fighter.phase ~= index or not self.alive) then
      return watch(self, fighter)
    end
    index, rule = upcoming(fighter)
  end
  local enrage = fighter.plan.enrage
  if enrage and enrage.when and not fighter.enraged and holds(enrage.when, self, hp, max_hp, round, fallen) then
    fighter.enraged, moved = true, true
    host.enrage(self, enrage.moves)
    take_effect(self, fighter, enrage, false)
  end
  if moved then
    watch(self, fighter)
  end
end

---@param self Actor
---@param wanted string|integer
---@return boolean entered
function phases.enter_named(self, wanted)
  host.must_change("enter_phase")
  local fighter, names = fighters.of[self], {}
  for index, phase in ipairs(fighter.plan.phases) do
    if wanted == index or (wanted ~= nil and wanted == phase.name) then
      local stands = self.alive
      if stands then
        enter(self, fighter, index, true)
        watch(self, fighter)
      end
      return stands
    end
    names[index] = phase.name or tostring(index)
  end
  error(#names == 0 and self.id .. " has no phases" or host.unknown("phase", wanted, names), 0)
end

return phases
