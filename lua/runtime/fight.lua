-- The functions that Rust calls during a fight. `Entries` in `src/script/hooks/vm.rs` lists them.

local host = require "host"
local callbacks = require "runtime/callbacks"
local fighters = require "boss/fighters"
local handles = require "runtime/handles"
local iterate = require "runtime/iterate"
local journal = require "runtime/journal"
local memory = require "runtime/memory"
local phases = require "boss/phases"
local resilience = require "boss/resilience"
local turns = require "boss/turns"
local units = require "runtime/units"

local BATTLE = host.BATTLE
local ELEMENTS = host.elements
local HIT_KINDS = host.hit_kinds
local call = callbacks.call

units.storage = memory.storage
-- The scopes outlast a fight. They are made now, so that a VM's first fight takes no more steps than its next.
for pack = 0, host.pack_count - 1 do
  units.scope(pack)
end

-- The host keeps one table for each action, and a script may change the table that it is given.
---@param original AimedAction
---@return AimedAction
local function copy_action(original)
  local action = table.clone(original)
  action.targets = table.clone(original.targets)
  action.arts_used = table.clone(original.arts_used)
  return action
end

local HIT_FIELDS_THAT_MAY_BE_NIL = { source = true, element = true, lost = true }

-- Few hooks read `hit.action`, so the action's table is made only when it is read.
local hit_metatable = table.freeze {
  __index = function(hit, key)
    if key == "action" then
      local action_id = rawget(hit, "__action_id")
      return action_id and copy_action(host.original_action(action_id))
    elseif not HIT_FIELDS_THAT_MAY_BE_NIL[key] then
      error(host.unknown("hit field", key, host.hit_fields), 0)
    end
  end,
}

local entries = {
  handle_metatable = handles.metatable,
  member_names = handles.member_names,
  load_file = units.run,
  call = call,
  call_counts = callbacks.call_counts,
  forget_call_counts = callbacks.forget_call_counts,
  copy_action = copy_action,
  used_storages = memory.used_storages,
  states = memory.states,
  used_data = memory.used_data,
  enter_next_phase = phases.enter_next,
  enrage = phases.enrage,
  is_immune = resilience.is_immune,
  makes_last_stand = resilience.makes_last_stand,
  ask_on_turn = turns.ask_on_turn,
  release_charge = turns.release_charge,
  play_timeline = turns.play_timeline,
}

-- Whether every file has run, to its end.
local is_loaded = false

-- Forgets the last fight, if there was one. Gives whether the scripts are as loading left them.
---@return boolean
function entries.end_fight()
  units.forget_running()
  memory.reset()
  table.clear(fighters.of)
  return journal.end_fight() and is_loaded
end

function entries.begin_loading()
  is_loaded = false
  units.reset()
  callbacks.forget_functions()
end

function entries.end_loading()
  callbacks.find_functions()
  units.end_loading()
  is_loaded = true
end

---@param is_profiling boolean
function entries.begin_fight(is_profiling)
  callbacks.is_profiling = is_profiling
  journal.begin_fight()
end

-- Begins a call that may only look.
---@param depth integer How many calls from the kernel are in progress.
---@param writes integer
function entries.begin_look(depth, writes)
  if depth == 0 then
    iterate.forget()
  end
  journal.begin_look(depth, writes)
end

---@param depth integer
function entries.end_look(depth)
  journal.end_look(depth)
  if depth == 0 then
    units.forget_running()
  end
end

-- Calls callback `id` with `(actor, battle, hit)`. The other parameters are the hit's fields.
---@param id integer
---@param actor Actor
---@param source Actor?
---@param target Actor
---@param amount integer
---@param element integer?
---@param kind integer
---@param action_id integer?
---@param lost integer?
---@return any
function entries.call_with_hit(id, actor, source, target, amount, element, kind, action_id, lost)
  local hit = {
    source = source,
    target = target,
    amount = amount,
    element = ELEMENTS[element],
    kind = HIT_KINDS[kind],
    lost = lost,
    __action_id = action_id,
  }
  return call(id, actor, BATTLE, table.freeze(setmetatable(hit, hit_metatable)))
end

-- Calls callback `id` with `(actor, battle, action)`.
---@param id integer
---@param actor Actor
---@param original AimedAction
---@return any
function entries.call_with_action(id, actor, original)
  return call(id, actor, BATTLE, copy_action(original))
end

---@param handle Actor|Battle
---@param key string
---@return any
function entries.read_member(handle, key)
  return handle[key]
end

---@param handle Actor|Battle
---@param method string
---@return any ...
function entries.call_method(handle, method, ...)
  return handle[method](handle, ...)
end

return entries
