-- Runs a pack's files. A unit is one file as one pack runs it, and is known by a number.

local host = require "host"
local declarers = require "runtime/declarers"
local globals = require "runtime/sandbox"
local iterate = require "runtime/iterate"
local journal = require "runtime/journal"
local stand_ins = require "runtime/stand_ins"

local running = host.running

local units = {}

-- Whether a file that runs now may declare. A module that a callback is the first to require may not.
local is_loading = true
-- Gives a pack's `storage`. A fight's VM replaces this with a function that keeps the table.
---@type fun(pack: integer): table
units.storage = host.storage

globals.param = host.param

-- Stands for the result of a file that has not finished running.
local IN_PROGRESS = {}

-- By unit, what each file that has run returned.
---@type table<integer, any>
local results = {}
-- By pack.
---@type table<integer, table<string, table>>
local stand_ins_by_pack = {}

-- By pack, the metatable of each file's globals.
---@type table<integer, { __index: table }>
local scopes = {}

-- What a module gets for a global that nothing sets. The module's code must be three levels up the stack.
-- Luau might inline a local function, which would take a level away.
---@param pack integer
---@param name string
---@param outcomes table<string, string|boolean> By `file:line`: an error, `true` for a stand-in, `false` to refuse.
---@return any
function units.read_unset_global(pack, name, outcomes)
  local chunk, line = debug.info(3, "sl")
  local outcome = outcomes[chunk .. ":" .. line]
  if outcome == nil then
    return nil
  end
  if outcome == false then
    return stand_ins.refusing(name)
  end
  if outcome ~= true then
    error(outcome, 3)
  end
  if not stand_ins_by_pack[pack] then
    journal.save(stand_ins_by_pack)
    stand_ins_by_pack[pack] = stand_ins.new(scopes[pack].__index)
  end
  return stand_ins_by_pack[pack][name]
end

-- The globals that all the files of a pack share: the sandbox's, and the pack's own `require` and `storage`.
---@param pack integer
---@return table
local function new_pack_globals(pack)
  local pack_globals = table.clone(globals)
  local modules = host.modules[pack]
  ---@type table<string, table<string, string|boolean>>
  local unset_globals

  function pack_globals.require(name)
    local unit_or_refusal = modules[name]
    if type(unit_or_refusal) == "number" then
      return units.run(unit_or_refusal, name)
    end
    -- The name is that of one of Lua's libraries, which the sandbox either has or withholds.
    local library = rawget(pack_globals, name)
    if not library and unset_globals[name] then
      library = units.read_unset_global(pack, name, unset_globals[name])
    end
    if not library then
      error(unit_or_refusal, 0)
    end
    return library
  end
  unset_globals = host.unset_globals(pack, pack_globals)

  return setmetatable(pack_globals, {
    __index = function(_, name)
      if name == "storage" then
        if running.unit then
          error("`storage` cannot be used at file level; use it inside a hook", 0)
        end
        return units.storage(pack)
      elseif unset_globals[name] then
        return units.read_unset_global(pack, name, unset_globals[name])
      end
    end,
  })
end

-- The metatable of the globals of each file of a pack.
---@param pack integer
---@return { __index: table }
function units.scope(pack)
  if not scopes[pack] then
    scopes[pack] = { __index = new_pack_globals(pack), __metatable = false }
  end
  return scopes[pack]
end

-- A file's code, ready to run with `file_globals` as its own globals.
---@param unit integer
---@param file_globals table
---@return function
function units.instantiate(unit, file_globals)
  local chunk = host.chunks[unit]
  setmetatable(file_globals, units.scope(host.files[unit].pack))
  return host.instantiate(chunk.code, file_globals, chunk.may_inline)
end

-- Runs a file, unless it has run, and gives what it returned.
---@param unit integer
---@param required_as string? What `require` was given.
---@return any
function units.run(unit, required_as)
  local result = results[unit]
  if result == IN_PROGRESS then
    error("this file is still loading or failed to load; do two files `require` each other?", 0)
  elseif result ~= nil then
    return result
  end

  -- A module that a fight or a look is the first to require is forgotten as that fight or look ends.
  journal.save(results)
  results[unit] = IN_PROGRESS
  if is_loading then
    declarers.declared[unit] = {}
  end
  local outer_unit = running.unit
  running.unit = unit
  local code = units.instantiate(unit, {})
  if required_as then
    result = code(required_as)
  else
    result = code()
  end
  running.unit = outer_unit

  if result == nil then
    result = true
  end
  results[unit] = result
  return result
end

-- Nil if the file did not run during loading.
---@param unit integer
---@return Declaration[]?
function units.declared_by(unit)
  return declarers.declared[unit]
end

-- The function at `path` among the declarations of `unit`.
---@param unit integer
---@param path any[] The number of a declaration, then "block", and then the keys within the block.
---@return function
function units.find(unit, path)
  ---@type any
  local found = declarers.declared[unit]
  for _, key in ipairs(path) do
    found = type(found) == "table" and found[key]
  end
  if type(found) ~= "function" then
    error("this file declared something else than it did at load; declare the same things on every run", 0)
  end
  return found
end

-- Lets go of the declarations, once their functions have been found.
function units.end_loading()
  is_loading = false
  declarers.freeze_games()
  table.clear(declarers.declared)
  units.forget_running()
end

-- Forgets what was running, which an error may have cut short.
function units.forget_running()
  running.callback = 0
  running.unit = false
  iterate.forget()
end

-- Forgets every file that has run.
function units.reset()
  table.clear(results)
  table.clear(stand_ins_by_pack)
  table.clear(declarers.declared)
  is_loading = true
  units.forget_running()
end

return units
