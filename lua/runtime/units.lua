-- Runs a pack's files afresh for each fight, and calls the functions that they declare by number.

local host = require "host"
local globals = require "runtime/sandbox"
local iterate = require "runtime/iterate"
local stand_ins = require "runtime/stand_ins"

local chunks, files, running = host.chunks, host.files, host.running

local units = {}

-- One run of the files. Whatever only looks at a fight (a policy, a status display) has a realm of its own, so it
-- shares no file locals with the fight.
---@class Realm
---@field has_run boolean
---@field results table<integer, any>
---@field declared table<integer, Declarations>
---@field callbacks table<integer, function>
---@field order_labels table?
---@field stand_ins table<integer, table<string, table>>? By pack.

-- A file's declarations, in order. Those that are put off leave gaps.
---@class Declarations
---@field [integer] Declaration
---@field count integer
---@field deferred { first: integer, last: integer, make: fun(nth: integer) }[]?

---@class Declaration
---@field kind string
---@field name any
---@field block any
---@field line integer?
---@field chunk string?

-- Both are emptied for each fight, and keep their room.
---@type Realm, Realm
local playing, looking =
  { has_run = false, results = {}, declared = {}, callbacks = {} },
  { has_run = false, results = {}, declared = {}, callbacks = {} }
local realm = playing

-- How often each callback has run, over all the fights of this VM.
---@type table<integer, integer>
units.calls = {}
units.profiling = false
-- By unit, the name that it was given as `...`.
---@type table<integer, string>
units.module_names = {}
-- Set where a test requires a file for its functions alone.
units.ignores_declarations = false
-- Gives a pack's `storage`; set by whoever owns the VM.
---@type fun(pack: integer): table
units.storage = host.storage

local calls = units.calls
local IN_PROGRESS = {}
-- What each unit's `at_load` functions declared. It counts after the rest, whose places must be the same in a fight.
---@type table<integer, Declarations>
local declared_at_load = {}
-- The unit whose `at_load` function is running.
---@type integer|false
local loading = false
local WITHOUT_FUNCTIONS = { creature = true, fight = true, scene = true, refusal = true }

---@param kind string
---@param name any
---@param block any
local function declare(kind, name, block)
  ---@type Declarations|false
  local declared = units.ignores_declarations and { count = 0 } or running.unit and realm.declared[running.unit]
  if not declared then
    error("`" .. kind .. "` can only be declared while a file loads, not inside a callback", 0)
  elseif loading and loading == running.unit then
    if not WITHOUT_FUNCTIONS[kind] then
      error("`at_load` may declare a `creature`, a `fight` or a `scene`; declare this `" .. kind .. "` outside it", 0)
    end
    declared = declared_at_load[loading]
  end
  local declaration = { kind = kind, name = name, block = block }
  if host.is_indexing then
    declaration.chunk, declaration.line = debug.info(3, "sl")
  end
  local count = declared.count + 1
  declared[count], declared.count = declaration, count
  return declaration
end

-- The loader puts a long run of declarations in `make`, so that only those that a fight needs are made.
---@param count integer
---@param make fun(nth: integer)
local function defer(count, make)
  local declared = not units.ignores_declarations and running.unit and realm.declared[running.unit]
  if not declared then
    for nth = 0, count - 1 do
      make(nth)
    end
    return
  end
  declared.deferred = declared.deferred or {}
  table.insert(declared.deferred, { first = declared.count + 1, last = declared.count + count, make = make })
  declared.count = declared.count + count
end

-- Makes a declaration that was put off.
---@param unit integer
---@param declared Declarations
---@param ordinal integer
local function catch_up(unit, declared, ordinal)
  for _, run in ipairs(declared.deferred) do
    if ordinal >= run.first and ordinal <= run.last then
      local outer, count = running.unit, declared.count
      running.unit, declared.count = unit, ordinal - 1
      run.make(ordinal - run.first)
      running.unit, declared.count = outer, count
    end
  end
end

for _, kind in ipairs { "monster", "move", "status", "policy", "ruleset", "creature", "fight", "scene" } do
  ---@param name any
  ---@param given any
  ---@return function
  local function declarer(name, given)
    local declaration = declare(kind, name, given)
    return function(block) declaration.block = block end
  end
  globals[kind] = declarer
end

function globals.hooks(block)
  declare("hooks", nil, block)
end

-- The compiler binds this to `renamed` in each file that calls that global and has no variable of the name.
function globals.__renamed(block)
  declare("renamed", nil, block)
end

---@param subject any
---@param key any
---@param message string
local function refuse(subject, key, message)
  local site = type(subject) == "table" and rawget(subject, "__site") or nil
  declare("refusal", tostring(message), { __site = site, key = type(key) == "string" and key or nil })
end

---@param body fun(refuse: function, unknown: function)
function globals.at_load(body)
  local unit, outer = running.unit, loading
  if not unit or type(body) ~= "function" then
    error("`at_load` takes a function, and only while a file loads", 0)
  elseif host.is_indexing then
    loading, declared_at_load[unit] = unit, declared_at_load[unit] or { count = 0 }
    body(refuse, host.unknown)
    loading = outer
  end
end

globals.param = host.param

---@type table<integer, table>
local scopes = {}

-- A global that nothing sets, as read by the function two levels up.
---@param pack integer
---@param name string
---@param outcomes table<string, string|true> By file and line: an error, or `true` for a stand-in.
---@return table?
local function read_unset(pack, name, outcomes)
  local chunk, line = debug.info(3, "sl")
  local outcome = outcomes[chunk .. ":" .. line]
  if outcome == true then
    realm.stand_ins = realm.stand_ins or {}
    realm.stand_ins[pack] = realm.stand_ins[pack] or stand_ins.new(scopes[pack].__index)
    return realm.stand_ins[pack][name]
  elseif outcome then
    error(outcome, 3)
  end
  return nil
end

-- The metatable of a pack's globals.
---@param pack integer
---@return { __index: table }
function units.scope(pack)
  if not scopes[pack] then
    local shared = table.clone(globals)
    local modules = host.modules[pack]
    local unset ---@type table<string, table<string, string|true>>
    function shared.require(name)
      local found = modules[name]
      if type(found) == "number" then
        return units.run(found, name)
      end
      return rawget(shared, name) or unset[name] and read_unset(pack, name, unset[name]) or error(found, 0)
    end
    shared.__defer = defer
    unset = host.unset_globals(pack, shared)
    setmetatable(shared, {
      __index = function(_, name)
        if name == "storage" then
          if running.unit then
            error("`storage` cannot be used at file level; use it inside a hook", 0)
          end
          return units.storage(pack)
        elseif unset[name] then
          return read_unset(pack, name, unset[name])
        end
      end,
    })
    scopes[pack] = { __index = shared, __metatable = false }
  end
  return scopes[pack]
end

-- A file's code, ready to run with `own` as its globals.
---@param unit integer
---@param own table
---@return function
function units.chunk(unit, own)
  local chunk, pack = chunks[unit], files[unit].pack
  return host.instantiate(chunk.code, setmetatable(own, scopes[pack] or units.scope(pack)), chunk.may_inline)
end

---@param unit integer
---@param name string? What `require` was given.
---@return any
function units.run(unit, name)
  local result = realm.results[unit]
  if result == IN_PROGRESS then
    error("this file is still loading or failed to load; do two files `require` each other?", 0)
  elseif result == nil then
    -- A fight may reach a module by another route than the load did, and must give it the same name.
    local file, outer = files[unit], running.unit
    realm.has_run, realm.results[unit] = true, IN_PROGRESS
    -- The gaps are room for a few declarations.
    realm.declared[unit] = file.may_declare and { nil, nil, nil, nil, count = 0 } or nil
    running.unit, running.has_traces = unit, true
    local chunk = units.chunk(unit, {})
    name = file.name or name
    if name then
      units.module_names[unit] = name
      result = chunk(name)
    else
      result = chunk()
    end
    running.unit = outer
    if result == nil then
      result = true
    end
    realm.results[unit] = result
  end
  return result
end

---@param unit integer
---@return Declarations?
function units.declared(unit)
  local declared, later = realm.declared[unit], declared_at_load[unit]
  return declared and later and table.move(later, 1, #later, #declared + 1, table.clone(declared)) or declared
end

-- The function at `path` among the declarations of `unit`: the number of one, "block", and the keys within that.
---@param unit integer
---@param path any[]
---@return function
function units.find(unit, path)
  if realm.results[unit] ~= true then
    units.run(unit)
  end
  local declared, ordinal = realm.declared[unit], path[1]
  if declared and not declared[ordinal] and declared.deferred then
    catch_up(unit, declared, ordinal)
  end
  ---@type any
  local found = declared and declared[ordinal]
  found = found and found.block
  for index = 3, #path do
    found = type(found) == "table" and found[path[index]]
  end
  if type(found) ~= "function" then
    error("this file declared something else than it did at load; declare the same things on every run", 0)
  end
  return found
end

---@type table<integer, { unit: integer, path: any[] }>
local addresses = {}

-- Fills the caches that outlast a fight, so that a VM's first fight takes no more steps than its next.
function units.prepare()
  for pack = 0, host.pack_count - 1 do
    units.scope(pack)
  end
  for id = 1, host.callback_count do
    local unit, path = host.callback(id)
    addresses[id], calls[id] = { unit = unit, path = path }, 0
  end
end

-- The function as the script wrote it.
---@param id integer
---@return function
function units.written(id)
  local address = addresses[id]
  return units.find(address.unit, address.path)
end

---@param id integer
---@param body function
---@return function
local function profiled(id, body)
  return function(a, b, c)
    host.enter(id)
    local first, second = body(a, b, c)
    host.leave()
    return first, second
  end
end

---@param id integer
---@return function
function units.callback(id)
  local body = realm.callbacks[id]
  if not body then
    local address = addresses[id]
    body = units.find(address.unit, address.path)
    body = units.profiling and profiled(id, body) or body
    realm.callbacks[id] = body
  end
  return body
end

-- A local function, so that Luau inlines it where its results are named.
---@param id integer
---@param body function
---@return any, any
local function call_as(id, body, a, b, c)
  local state = running
  local outer = state.callback
  state.callback = id
  calls[id] = calls[id] + 1
  local first, second = body(a, b, c)
  state.callback = outer
  return first, second
end

-- Calls `body` on behalf of callback `id`.
---@param id integer
---@param body function
---@return any, any
function units.call_as(id, body, a, b)
  return call_as(id, units.profiling and profiled(id, body) or body, a, b)
end

---@param id integer
---@return any, any
function units.call(id, a, b, c)
  local first, second = call_as(id, realm.callbacks[id] or units.callback(id), a, b, c)
  return first, second
end

-- Calls the fight's own copy of a callback, with its file's locals, even from a script that only looks.
---@param id integer
---@return any, any
function units.call_in_fight(id, a, b, c)
  local outer = realm
  realm = playing
  local ok, body = pcall(units.callback, id)
  realm = outer
  if not ok then
    error(body, 0)
  end
  return call_as(id, body, a, b, c)
end

-- A cache for `runtime/orders`. Each realm has its own, so that a fight's steps depend on no look at it.
---@return table
function units.order_labels()
  realm.order_labels = realm.order_labels or {}
  return realm.order_labels
end

---@param is_looking boolean
function units.look(is_looking)
  realm = is_looking and looking or playing
  if not is_looking then
    running.callback, running.unit = 0, false
  end
  iterate.forget()
end

---@param used Realm
local function empty(used)
  if used.has_run then
    used.has_run = false
    table.clear(used.results)
    table.clear(used.declared)
    table.clear(used.callbacks)
  end
  if used.order_labels or used.stand_ins then
    used.order_labels, used.stand_ins = nil, nil
  end
end

function units.reset()
  empty(playing)
  empty(looking)
  realm, running.callback, running.unit = playing, 0, false
  iterate.forget()
end

return units
