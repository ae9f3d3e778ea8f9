-- What tests, set-up files and the prompt are given: `test`, `expect`, `start`, and a fight in scope.

local host = require "host"
local declarers = require "runtime/declarers"
local globals = require "runtime/sandbox"
local iterate = require "runtime/iterate"
local remote = require "runtime/remote"
local show = require "runtime/show"
local units = require "runtime/units"

declarers.are_ignored = true

local driver = { handle_metatable = remote.handle_metatable }

-- What a test file has declared so far, while the file runs. If one test is `wanted`, only that test's body is kept.
-- Otherwise the names of all are.
---@type { names: string[], count: integer, wanted: integer?, body: function? }?
local collected

---@param name string
---@param body function
function globals.test(name, body)
  if not collected then
    error("`test` belongs at the top level of a file in tests/", 0)
  elseif type(name) ~= "string" or type(body) ~= "function" then
    error('write `test("what it shows", function() ... end)`', 0)
  end
  collected.count = collected.count + 1
  if not collected.wanted then
    collected.names[collected.count] = name
  elseif collected.wanted == collected.count then
    collected.body = body
  end
end

-- The compiler turns a long run of `test`s into a call of this, so that running one test does not make them all.
---@param count integer
---@param make fun(nth: integer) Declares one test of the run, counted from 0.
local function defer_tests(count, make)
  local tests = assert(collected)
  local count_before = tests.count
  if not tests.wanted then
    for nth = 0, count - 1 do
      make(nth)
    end
  elseif tests.wanted > count_before and tests.wanted <= count_before + count then
    tests.count = tests.wanted - 1
    make(tests.wanted - count_before - 1)
  end
  tests.count = count_before + count
end

---@param actual any
function globals.expect(actual, ...)
  if select("#", ...) == 0 then
    error("`expect` needs the wanted value too: `expect(actual, wanted)`", 0)
  end
  local wanted, note = ...
  local path, found, expected = show.difference(actual, wanted, "")
  if not path then
    return
  end
  local message = "expected " .. show.text(expected) .. ", got " .. show.text(found)
  if path ~= "" then
    message = message .. " at " .. path .. " of " .. show.text(actual)
  end
  if note then
    message = globals.tostring(note) .. ": " .. message
  end
  error(message, 0)
end

---@param name string
---@param options table?
---@return Fight
function globals.start(name, options)
  return remote.fight(host.request("start", 0, name, options))
end

-- Runs a test file afresh, and gives what it has declared.
---@param unit integer
---@param wanted integer? The number of the one test whose body is needed.
local function collect(unit, wanted)
  local tests = { names = {}, count = 0, wanted = wanted }
  units.reset()
  collected = tests
  units.instantiate(unit, { __defer = defer_tests })()
  collected = nil
  return tests
end

---@param unit integer
---@return string[]
function driver.test_names(unit)
  return collect(unit).names
end

---@param unit integer
---@param index integer
function driver.run_test(unit, index)
  local body = collect(unit, index).body
  if not body then
    error("this file declared fewer tests than it did before; declare the same ones on every run", 0)
  end
  body()
end

-- With no pack loaded, this number names none.
local NO_PACK = 2 ^ 30

-- The number of the fight whose actors a set-up file or the prompt can name.
---@type integer?
local fight_in_scope

-- Each is made once, so that `fight` is the same value each time that it is named.
---@type table<integer, Fight>
local fights_by_number = setmetatable({}, {
  __index = function(fights, number)
    fights[number] = remote.fight(number)
    return fights[number]
  end,
})

-- Globals that fall back on the sandbox's, and then on the fight in scope and its actors.
---@param pack integer?
---@return table
local function new_globals(pack)
  local pack_globals = units.scope(pack or NO_PACK).__index
  return setmetatable({}, {
    __index = function(_, name)
      local value = rawget(pack_globals, name)
      if not fight_in_scope then
        -- In a pack's files `fight` declares a fight. Here it is the fight in scope, or nil.
        return name ~= "fight" and value or nil
      elseif name == "fight" then
        return fights_by_number[fight_in_scope]
      elseif name == "battle" or name == "storage" then
        return fights_by_number[fight_in_scope][name]
      end
      return value or host.request("global", fight_in_scope, name)
    end,
  })
end

---@param chunk function
---@param pack integer?
---@param fight integer
function driver.run_file(chunk, pack, fight)
  units.reset()
  fight_in_scope = fight
  host.instantiate(chunk, new_globals(pack), false)()
end

---@param handle Actor|Battle
---@return string[]
local function member_names(handle)
  local fight = host.owner_of(handle)
  return host.request("names", fight, handle)
end

-- An actor or the battle, written with every field that has a value.
---@param handle Actor|Battle
---@return string
local function inspect(handle)
  local parts = {}
  for _, name in ipairs(member_names(handle)) do
    local value = handle[name]
    if value ~= nil and type(value) ~= "function" then
      table.insert(parts, name .. " = " .. show.text(value))
    end
  end
  return globals.tostring(handle) .. " " .. show.wrapped(parts)
end

-- The prompt's globals, which last from line to line.
local prompt_globals

---@param pack integer?
---@param fight integer?
local function open_prompt(pack, fight)
  fight_in_scope = fight
  prompt_globals = prompt_globals or new_globals(pack)
end

-- Runs a line of the prompt, and gives each of its values as text.
---@param chunk function
---@param pack integer?
---@param fight integer?
---@return string[]
function driver.evaluate(chunk, pack, fight)
  open_prompt(pack, fight)
  -- An earlier line may have failed inside a `require`.
  host.running.unit = false
  local values = table.pack(host.instantiate(chunk, prompt_globals, false)())
  if values.n == 1 and type(values[1]) == "userdata" then
    return { inspect(values[1]) }
  end
  local texts = {}
  for index = 1, values.n do
    texts[index] = show.text(values[index])
  end
  return texts
end

-- Adds to `names` the keys of `subject` that a person might type.
---@param names string[]
---@param subject table
local function add_names(names, subject)
  for key in iterate.pairs(subject) do
    if type(key) == "string" and string.sub(key, 1, 2) ~= "__" then
      table.insert(names, key)
    end
  end
end

---@param path string[] The keys that lead from the prompt's globals to a value.
---@param pack integer?
---@param fight integer?
---@return string[]
function driver.completions(path, pack, fight)
  open_prompt(pack, fight)
  if #path == 0 then
    local names = { "battle" }
    add_names(names, prompt_globals)
    add_names(names, globals)
    return names
  end
  local value = prompt_globals
  for _, key in ipairs(path) do
    value = value[tonumber(key) or key]
  end
  if type(value) == "userdata" then
    return member_names(value --[[@as Actor|Battle]])
  elseif globals.tostring(value) == "fight" then
    return remote.FIGHT_MEMBERS
  end
  local names = {}
  add_names(names, value)
  return names
end

return driver
