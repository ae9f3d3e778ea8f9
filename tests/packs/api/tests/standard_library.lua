local kit = require "lib/kit"

local MIXED = { "one", [true] = 0, b = 0, a = 0, [2.5] = 0, [-1] = 0, [false] = 0 }
local SORTED = { -1, 1, 2.5, "a", "b", false, true }

local function keys(...)
  local list = {}
  for key in ... do
    list[#list + 1] = key
  end
  return list
end

test("pairs, next and a bare table all give keys in sorted order", function()
  expect({ keys(pairs(MIXED)), keys(next, MIXED), keys(MIXED) }, { SORTED, SORTED, SORTED })
end)

test("next carries on from any key", function()
  expect({ (next(MIXED, "a")), (next(MIXED, -1)), (next(MIXED, true)), (next({})) }, { "b", 1 })
end)

test("keys may be cleared during a loop", function()
  local letters, seen = { a = 1, b = 2, c = 3 }, ""
  for key in pairs(letters) do
    seen, letters[key], letters.b = seen .. key, nil, nil
  end
  expect(seen, "ac")
end)

test("tables and functions as keys come last, in the order they were made", function()
  local first, second = {}, function() end
  local subject = { [second] = 0, [true] = 0, [first] = 0, [print] = 0, [error] = 0, [false] = 0, a = 0, 0 }
  local wanted = { 1, "a", false, true, error, print, first, second }
  for _, found in ipairs { keys(pairs(subject)), keys(next, subject), keys(subject) } do
    expect(#found, #wanted)
    for place, key in ipairs(wanted) do
      expect({ rawequal(found[place], key), rawequal((next(subject, key)), wanted[place + 1]) }, { true, true })
    end
  end
end)

test("text never holds an address", function()
  expect(("%s %s %s"):format({}, print, coroutine.create(print)), "table function thread")
  expect(tostring(setmetatable({}, { __metatable = false })), "table")
end)

test("__tostring is honoured", function()
  expect(tostring(setmetatable({}, { __metatable = false, __tostring = function() return "me" end })), "me")
end)

test("a power keeps the operator's precedence", function()
  expect({ -2 ^ 2, 2 ^ 3 ^ 2, 2 ^ -1, (1 + 1) ^ 2 * 3 }, { -4, 512, 0.5, 12 })
end)

test("randomseed is refused", function()
  expect(kit.refusal("seed decides", math.randomseed, 1), "seed decides")
end)
