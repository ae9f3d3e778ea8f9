local kit = require "lib/kit"

local function alone(monsters, hero, bag)
  return start(monsters, { party = { heroes = { hero }, bag = bag or {} } })
end

local function orders_of(fight, id, rounds)
  fight:play { rounds = rounds }
  return kit.column(fight, { event = "action", actor = id }, "name")
end

test("it learns a rate only by seeing it", function()
  expect(orders_of(alone("imp", { name = "ed" }), "ed", 3), { "blaze", "frost", "frost" })
end)

test("it rates an area skill by all its targets, in any seats", function()
  for _, monsters in ipairs { "dummy,imp", "imp,dummy" } do
    local fight = alone(monsters, { name = "flo" })
    fight:actor("imp"):set { hp = 5000 }
    expect(orders_of(fight, "flo", 2), { "flood", "Attack" })
  end
end)

test("it buffs in a long fight, and not in a short one", function()
  expect(orders_of(alone("dummy", { name = "gil" }), "gil", 2), { "hasten", "Attack" })
  expect(orders_of(alone("miser", { name = "gil" }), "gil", 1), { "Attack" })
end)

test("it restores MP, and throws a bomb at a boss", function()
  expect(orders_of(alone("tyrant", { name = "ed", mp = 0 }, { tea = 1 }), "ed", 2), { "tea", "blaze" })
  expect(orders_of(alone("tyrant", { name = "ed" }, { bomb = 1 }), "ed", 1), { "bomb" })
  expect(orders_of(alone("miser", { name = "ed" }, { bomb = 1 }), "ed", 1), { "blaze" })
end)

test("it gives up on what a monster is immune to", function()
  local fight = alone("titan", { name = "di" })
  local tries = 0
  for _, name in ipairs(orders_of(fight, "di", 12)) do
    tries = tries + (name == "doom" and 1 or 0)
  end
  expect(tries, 1)
end)
