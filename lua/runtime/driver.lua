-- What tests, set-up files and the prompt are given: `test`, `expect`, `start`, and a fight in scope.

local host = require "host"
local globals = require "runtime/sandbox"
local iterate = require "runtime/iterate"
local remote = require "runtime/remote"
local show = require "runtime/show"
local units = require "runtime/units"

units.ignores_declarations = true

local driver = { handle_metatable = remote.handle_metatable }

-- While a test file runs: the names of its tests so far, or with `wanted` only their count and that one's body.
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

-- The loader puts a long run of `test`s in `make`, so that running one of them does not make them all.
---@param count integer
---@param make fun(nth: integer)
local function defer(count, make)
  local tests = assert(collected)
  local before = tests.count
  local low, high = 0, count - 1
  if tests.wanted then
    low, high = math.max(low, tests.wanted - before - 1), math.min(high, tests.wanted - before - 1)
  end
  for nth = low, high do
    tests.count = before + nth
    make(nth)
  end
  tests.count = before + count
end

---@param actual any
function globals.expect(actual, ...)
  if select("#", ...) == 0 then
    error("`expect` needs the wanted value too: `expect(actual, wanted)`", 0)
  end
  local wanted, note = ...
  local where, found, expected = show.difference(actual, wanted, "")
  if where then
    error(string.format("%sexpected %s, got %s%s", note and globals.tostring(note) .. ": " or "", show.text(expected),
      show.text(found), where ~= "" and " at " .. where .. " of " .. show.text(actual) or ""), 0)
  end
end

---@param name string
---@param options table?
---@return Fight
function globals.start(name, options)
  return remote.fight(host.request("start", 0, name, options))
end

---@param unit integer
---@param wanted integer?
local function collect(unit, wanted)
  local tests = { names = {}, count = 0, wanted = wanted }
  units.reset()
  collected = tests
  units.chunk(unit, { __defer = defer })()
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

---@type integer?
local in_scope

-- By number, so that `fight` is the same value each time that it is named.
---@type table<integer, Fight>
local lent = setmetatable({}, {
  __index = function(fights, number)
    fights[number] = remote.fight(number)
    return fights[number]
  end,
})

-- Globals that fall back on the sandbox's, and then on the fight in scope and its actors.
---@param pack integer?
---@return table
local function new_globals(pack)
  local shared = units.scope(pack or NO_PACK).__index
  return setmetatable({}, {
    __index = function(_, name)
      if name == "fight" then
        return in_scope and lent[in_scope]
      elseif in_scope and (name == "battle" or name == "storage") then
        return lent[in_scope][name]
      end
      return rawget(shared, name) or in_scope and host.request("global", in_scope, name)
    end,
  })
end

---@param chunk function
---@param pack integer?
---@param fight integer
function driver.run_file(chunk, pack, fight)
  units.reset()
  in_scope = fight
  host.bind(chunk, new_globals(pack))()
end

-- An actor or the battle, with every field that has a value.
---@param handle Actor|Battle
---@return string
local function inspect(handle)
  local names, parts = host.request("names", (host.whose(handle)), handle), {}
  for _, name in ipairs(names) do
    local value = handle[name]
    if value ~= nil and type(value) ~= "function" then
      parts[#parts + 1] = name .. " = " .. show.text(value)
    end
  end
  return globals.tostring(handle) .. " " .. show.wrapped(parts)
end

local prompt_globals

---@param chunk function
---@param pack integer?
---@param fight integer?
---@return string[]
function driver.evaluate(chunk, pack, fight)
  in_scope, prompt_globals = fight, prompt_globals or new_globals(pack)
  host.running.unit = false
  local values, texts = table.pack(host.bind(chunk, prompt_globals)()), {}
  for index = 1, values.n do
    local value = values[index]
    texts[index] = values.n == 1 and type(value) == "userdata" and inspect(value) or show.text(value)
  end
  return texts
end

---@param path string[]
---@param pack integer?
---@param fight integer?
---@return string[]
function driver.completions(path, pack, fight)
  in_scope, prompt_globals = fight, prompt_globals or new_globals(pack)
  local value = prompt_globals
  for _, key in ipairs(path) do
    value = value[tonumber(key) or key]
  end
  if type(value) == "userdata" then
    return host.request("names", (host.whose(value)), value)
  elseif globals.tostring(value) == "fight" then
    return remote.FIGHT_MEMBERS
  end
  local names = #path == 0 and { "battle" } or {}
  for _, keys_of in ipairs { value, #path == 0 and globals or {} } do
    for key in iterate.pairs(keys_of) do
      names[#names + 1] = type(key) == "string" and string.sub(key, 1, 2) ~= "__" and key or nil
    end
  end
  return names
end

return driver
