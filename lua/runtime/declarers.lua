-- The globals with which a file declares things, such as `monster` and `hooks`, and the lists that they fill.
--
-- At load, Rust reads the lists whole. In a fight a file runs again, and its list serves only to find its functions.

local host = require "host"
local globals = require "runtime/sandbox"
local realms = require "runtime/realms"

local running = host.running

---@class Declaration
---@field kind string
---@field name any
---@field block any
---@field line integer?
---@field chunk string?

-- One file's declarations, in order. Those that are deferred leave gaps.
---@class Declarations
---@field [integer] Declaration
---@field count integer
---@field deferred DeferredRun[]?

---@class DeferredRun
---@field first integer The number of the run's first declaration in its file.
---@field last integer
---@field make fun(nth: integer) Makes one declaration of the run, counted from 0.

local declarers = {}

-- Set in the console, where a test requires a file for its functions alone.
declarers.are_ignored = false

local NAMED_KINDS = { "monster", "move", "status", "policy", "ruleset", "creature", "fight", "scene" }
-- An `at_load` function does not run in a fight, so it may declare only what holds no function.
local KINDS_WITHOUT_FUNCTIONS = { creature = true, fight = true, scene = true, refusal = true }

-- By unit, what `at_load` functions have declared. These count after the file's other declarations, whose numbers must
-- be the same in a fight as at load.
---@type table<integer, Declarations>
local declared_at_load = {}
-- The unit whose `at_load` function is running.
---@type integer|false
local at_load_unit = false

-- The list that a declaration of `kind` joins now.
---@param kind string
---@return Declarations
local function list_for(kind)
  local unit = running.unit
  local list = realms.current.declared[unit]
  if declarers.are_ignored then
    list = { count = 0 }
  end
  if not list then
    error("`" .. kind .. "` can only be declared while a file loads, not inside a callback", 0)
  end
  if not at_load_unit or at_load_unit ~= unit then
    return list
  end
  if not KINDS_WITHOUT_FUNCTIONS[kind] then
    error("`at_load` may declare a `creature`, a `fight` or a `scene`; declare this `" .. kind .. "` outside it", 0)
  end
  return declared_at_load[at_load_unit]
end

-- It must be called straight from the global that the script called, so that the script is three levels up.
-- Luau might inline a local function, which would take a level away.
---@param kind string
---@param name any
---@param block any
---@return Declaration
function declarers.declare(kind, name, block)
  local list = list_for(kind)
  local declaration = { kind = kind, name = name, block = block }
  if host.is_loading_packs then
    declaration.chunk, declaration.line = debug.info(3, "sl")
  end
  list.count = list.count + 1
  list[list.count] = declaration
  return declaration
end

for _, kind in ipairs(NAMED_KINDS) do
  -- A script writes `monster "name" { ... }` or `monster("name", { ... })`.
  ---@param name any
  ---@param block any
  ---@return fun(block: any)
  local function declarer(name, block)
    local declaration = declarers.declare(kind, name, block)
    return function(later_block)
      declaration.block = later_block
    end
  end
  globals[kind] = declarer
end

---@param block any
function globals.hooks(block)
  declarers.declare("hooks", nil, block)
end

-- The compiler binds this to `renamed` in each file that calls that global and has no variable of the name.
---@param block any
function globals.__renamed(block)
  declarers.declare("renamed", nil, block)
end

-- What an `at_load` function calls to report a fault in `subject`, or in its `key`.
---@param subject any
---@param key any
---@param message string
local function refuse(subject, key, message)
  local place = {}
  if type(subject) == "table" then
    place.__site = rawget(subject, "__site")
  end
  if type(key) == "string" then
    place.key = key
  end
  declarers.declare("refusal", tostring(message), place)
end

---@param body fun(refuse: function, unknown: function)
function globals.at_load(body)
  local unit = running.unit
  if not unit or type(body) ~= "function" then
    error("`at_load` takes a function, and only while a file loads", 0)
  end
  if not host.is_loading_packs then
    return
  end
  local outer_unit = at_load_unit
  at_load_unit = unit
  declared_at_load[unit] = declared_at_load[unit] or { count = 0 }
  body(refuse, host.unknown)
  at_load_unit = outer_unit
end

-- The compiler turns a long run of declarations into a call of this, so that a fight makes only those that it needs.
---@param count integer
---@param make fun(nth: integer)
function declarers.defer(count, make)
  local list = realms.current.declared[running.unit]
  if declarers.are_ignored or not list then
    for nth = 0, count - 1 do
      make(nth)
    end
    return
  end
  list.deferred = list.deferred or {}
  table.insert(list.deferred, { first = list.count + 1, last = list.count + count, make = make })
  list.count = list.count + count
end

-- Makes declaration number `ordinal` of `unit`, which was deferred, as if the file were running and had reached it.
---@param unit integer
---@param list Declarations
---@param ordinal integer
function declarers.make_deferred(unit, list, ordinal)
  for _, run in ipairs(list.deferred) do
    if ordinal >= run.first and ordinal <= run.last then
      local outer_unit = running.unit
      local full_count = list.count
      running.unit = unit
      list.count = ordinal - 1
      run.make(ordinal - run.first)
      running.unit = outer_unit
      list.count = full_count
    end
  end
end

-- All that a file has declared at load. Nil if the file has not run.
---@param unit integer
---@return Declaration[]?
function declarers.declared_by(unit)
  local list = realms.current.declared[unit]
  local later = declared_at_load[unit]
  if not list or not later then
    return list
  end
  return table.move(later, 1, #later, #list + 1, table.clone(list))
end

return declarers
