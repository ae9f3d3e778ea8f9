-- A turn that a script's own code decides: by an `on_turn` hook, by the timeline, or by releasing what either charged.
--
-- Each of the three answers Rust with an action table, with nil for no choice, or with `true` for the action that the
-- timeline has just given to `host.propose`.

local host = require "host"
local fighters = require "boss/fighters"
local callbacks = require "runtime/callbacks"

local BATTLE = host.BATTLE

local turns = {}

-- If the `target` of `action` is a function, gives a copy with the function's answer as its `target`.
---@param self Actor
---@param action any
---@return any
function turns.resolve_target(self, action)
  if type(action) ~= "table" or type(action.target) ~= "function" then
    return action
  end
  local aimed = table.clone(action)
  aimed.target = action.target(self, BATTLE) or nil
  return aimed
end

-- Announces a charge, and keeps its action for the next turn. The target is chosen only then.
---@param self Actor
---@param action Action
---@return Action charge The action for this turn.
local function begin_charge(self, action)
  local to_release = table.clone(action)
  to_release.charge = nil
  to_release.charge_line = nil
  fighters.of[self].charged_action = to_release
  if self.alive then
    host.say_or_stock(self, action.charge_line, "boss_charging")
  end
  local charge = table.clone(to_release)
  charge.charge = true
  charge.target = nil
  return charge
end

-- The action for this turn, from what a script has chosen.
---@param self Actor
---@param action any
---@return any
local function prepare(self, action)
  if type(action) == "table" and action.charge == true then
    return begin_charge(self, action)
  end
  return turns.resolve_target(self, action)
end

---@param self Actor
---@return any
function turns.release_charge(self)
  local fighter = fighters.of[self]
  local action = fighter.charged_action
  fighter.charged_action = nil
  return turns.resolve_target(self, action)
end

---@param id integer The callback.
---@param self Actor
---@return any
function turns.ask_on_turn(id, self)
  local action = callbacks.call(id, self, BATTLE)
  if not action then
    return nil
  end
  if type(action) ~= "table" then
    -- The callback has returned, but the error is to name it.
    host.running.callback = id
    error("`on_turn` must return an action table or nil, not a " .. type(action), 0)
  end
  return prepare(self, action)
end

-- What `act` yields, so that its pause can be told from a script's own `coroutine.yield`.
local ACTED = {}

-- `actor:act(action)`
---@param self Actor
---@param action Action
function turns.act(self, action)
  local thread = coroutine.running()
  if not thread or thread ~= fighters.of[self].timeline then
    error("`act` is legal only in the actor's own `timeline`; return the action from `on_turn`, or use `react`", 0)
  end
  -- The action is read before the pause, so that a mistake in it is reported at this line of the timeline.
  host.propose(self, prepare(self, action))
  coroutine.yield(ACTED)
end

---@param self Actor
---@param thread thread
---@return true? acted
local function resume_timeline(self, thread)
  local ok, result = coroutine.resume(thread, self, BATTLE)
  if not ok then
    if type(result) == "string" then
      result = result .. "\nstack traceback:\n" .. debug.traceback(thread)
    end
    error(result, 0)
  end
  if coroutine.status(thread) == "dead" then
    fighters.of[self].timeline = false
    return nil
  end
  if result ~= ACTED then
    error("a `timeline` pauses with `self:act(action)`, not with `coroutine.yield`", 0)
  end
  return true
end

-- Runs the actor's timeline up to its next `act`.
---@param self Actor
---@return true? acted
function turns.play_timeline(self)
  local fighter = fighters.of[self]
  local id = fighter.plan.timeline --[[@as integer]]
  if fighter.timeline == false then
    return nil
  end
  if fighter.timeline == true then
    fighter.timeline = coroutine.create(callbacks.as_written(id))
  end
  return (callbacks.call_on_behalf(id, resume_timeline, self, fighter.timeline))
end

return turns
