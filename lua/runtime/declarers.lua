-- The globals with which a file declares things, such as `monster` and `hooks`, and the lists that they fill.
--
-- At load, Rust reads the lists whole. In a fight's VM a list serves only to find the file's functions.

local host = require "host"
local globals = require "runtime/sandbox"

local running = host.running

---@class Declaration
---@field kind string
---@field name any
---@field block any
---@field line integer?
---@field chunk string?

local declarers = {}

-- Set in the console, where a test requires a file for its functions alone.
declarers.are_ignored = false

-- By unit, what each file that ran during loading has declared, in order.
---@type table<integer|false, Declaration[]>
declarers.declared = {}

local NAMED_KINDS = { "monster", "move", "status", "policy", "ruleset", "creature", "fight", "scene" }
local LAST_LEVEL = 99
-- The tables in a native game's data that no rule reads during a fight.
local AUTHORS_OWN_KEYS = { extra = true, state = true, data = true }

-- It must be called straight from the global that the script called, so that the script is three levels up.
-- Luau might inline a local function, which would take a level away.
---@param kind string
---@param name any
---@param block any
---@return Declaration
function declarers.declare(kind, name, block)
  local list = declarers.are_ignored and {} or declarers.declared[running.unit]
  if not list then
    error("`" .. kind .. "` can only be declared while a file loads, not inside a callback", 0)
  end
  local declaration = { kind = kind, name = name, block = block }
  if host.is_loading_packs then
    declaration.chunk, declaration.line = debug.info(3, "sl")
  end
  table.insert(list, declaration)
  return declaration
end

-- A script writes `monster "name" { ... }` or `monster("name", { ... })`.
---@param kind string
---@return fun(name: any, block: any): fun(block: any)
local function named_declarer(kind)
  local function declarer(name, block)
    local declaration = declarers.declare(kind, name, block)
    return function(later_block)
      declaration.block = later_block
    end
  end
  return declarer
end

for _, kind in ipairs(NAMED_KINDS) do
  globals[kind] = named_declarer(kind)
end

---@param block any
function globals.hooks(block)
  declarers.declare("hooks", nil, block)
end

-- The compiler binds these two to `route` and `renamed`, in each file that calls one and has no variable of the name.
globals.__route = named_declarer("route")

---@param block any
function globals.__renamed(block)
  declarers.declare("renamed", nil, block)
end

-- What the module of a native game calls, such as `bosswright/jrpg`.
---@param module string
---@param name string
---@param data table The author's block.
function globals.__game(module, name, data)
  local block = { module = module, data = data }
  if type(data.exp_for) == "function" then
    block.exp_totals = {}
    for level = 2, LAST_LEVEL do
      -- A nil would end the list, and the levels with it.
      block.exp_totals[level - 1] = data.exp_for(level) or false
    end
  end
  declarers.declare("game", name, block)
end

---@param subject any
local function freeze(subject)
  if type(subject) ~= "table" or table.isfrozen(subject) or getmetatable(subject) ~= nil then
    return
  end
  table.freeze(subject)
  for key, value in pairs(subject) do
    if not AUTHORS_OWN_KEYS[key] then
      freeze(value)
    end
  end
end

-- A native game reads its data once, so a later write would change nothing. This makes such a write an error.
function declarers.freeze_games()
  for _, list in pairs(declarers.declared) do
    for _, declaration in ipairs(list) do
      if declaration.kind == "game" then
        freeze(declaration.block.data)
      end
    end
  end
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
  if not running.unit or type(body) ~= "function" then
    error("`at_load` takes a function, and only while a file loads", 0)
  end
  body(refuse, host.unknown)
end

return declarers
