-- A turn that a script's own code decides: an `on_turn` hook, the timeline, or the release of what they charged.
--
-- Each gives the kernel a choice: an action table, or `true` for the action last proposed.

local host = require "host"
local fighters = require "boss/fighters"
local units = require "runtime/units"

local BATTLE, call, fighter_of = host.BATTLE, units.call, fighters.of

local turns = {}

-- `action` with a function as its target replaced by that function's answer.
---@param self Actor
---@param action any
---@return any
function turns.aimed(self, action)
  if type(action) ~= "table" or type(action.target) ~= "function" then
    return action
  end
  local aimed = table.clone(action)
  aimed.target = action.target(self, BATTLE) or nil
  return aimed
end

---@param self Actor
---@param action any
---@return any
local function offer(self, action)
  if type(action) ~= "table" or action.charge ~= true then
    return turns.aimed(self, action)
  end
  local fighter, released = fighter_of[self], table.clone(action)
  released.charge, released.charge_line = nil, nil
  fighter.charged_action = released
  if self.alive then
    host.say(self, action.charge_line, "boss_charging")
  end
  local announced = table.clone(released)
  announced.charge, announced.target = true, nil
  return announced
end

---@param self Actor
---@return any
function turns.release(self)
  local fighter = fighter_of[self]
  local action = fighter.charged_action
  fighter.charged_action = nil
  return turns.aimed(self, action)
end

-- Asks one `on_turn` hook.
---@param id integer
---@param self Actor
---@return any
function turns.choose(id, self)
  local action = call(id, self, BATTLE)
  if not action then
    return nil
  elseif type(action) ~= "table" then
    host.running.callback = id
    error("`on_turn` must return an action table or nil, not a " .. type(action), 0)
  end
  return offer(self, action)
end

-- Marks a yield as coming from `act`.
local ACTED = {}

---@param self Actor
---@param action Action
function turns.act(self, action)
  local thread = coroutine.running()
  if not thread or thread ~= fighter_of[self].timeline then
    error("`act` is legal only in the actor's own `timeline`; return the action from `on_turn`, or use `react`", 0)
  end
  -- Read here, so that a mistake in the action is reported at this line of the timeline.
  host.propose(self, offer(self, action))
  coroutine.yield(ACTED)
end

---@param self Actor
---@param thread thread
---@return boolean acted
local function resume(self, thread)
  local ok, signal = coroutine.resume(thread, self, BATTLE)
  if not ok then
    error(type(signal) == "string" and signal .. "\nstack traceback:\n" .. debug.traceback(thread) or signal, 0)
  elseif coroutine.status(thread) == "dead" then
    fighter_of[self].timeline = false
    return false
  elseif signal ~= ACTED then
    error("a `timeline` pauses with `self:act(action)`, not with `coroutine.yield`", 0)
  end
  return true
end

-- One turn of the timeline, while it lasts.
---@param self Actor
---@return true?
function turns.play_timeline(self)
  local fighter = fighter_of[self]
  local timeline = fighter.plan.timeline --[[@as integer]]
  if fighter.timeline == true then
    fighter.timeline = coroutine.create(units.written(timeline))
  end
  return fighter.timeline and units.call_as(timeline, resume, self, fighter.timeline) or nil
end

return turns
