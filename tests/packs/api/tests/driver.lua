local kit = require "lib/kit"

local function events(seed)
  local fight = start("duelist", { level = 30, seed = seed })
  fight:play { rounds = 3 }
  return fight:events()
end

test("the seed decides the fight", function()
  expect(events(4), events(4))
  expect((pcall(expect, events(4), events(5))), false)
end)

test("play stops where the next round's orders are due", function()
  local fight = start("post", { level = 30 })
  fight:play { rounds = 2 }
  expect({ fight.round, fight:events { event = "action", round = 3 } }, { 3, {} })
end)

test("play takes single turns", function()
  local fight = start("post", { level = 30 })
  fight:play { steps = 2 }
  expect(#fight:events { event = "action" }, 2)
end)

test("a party is a list of heroes", function()
  expect(kit.column(start("post", { party = { "gala" } }), { event = "arrive", side = "party" }, "actor"), { "gala" })
end)

test("an illegal order is refused and changes nothing", function()
  local fight = start("post", { level = 30 })
  expect(kit.refusal("not in the party", fight.order, fight, "post", { wait = true }), "not in the party")
  expect(fight:events { event = "action" }, {})
end)

test("expect says where two tables differ", function()
  local wanted = "expected 3, got 2 at .a[2]"
  expect(kit.refusal(wanted, expect, { a = { 1, 2 } }, { a = { 1, 3 } }), wanted)
end)

test("a misspelt event kind is refused, since it would match nothing", function()
  local fight = start("post", { level = 30 })
  expect(kit.refusal("`damage`", fight.events, fight, { event = "damge" }), "`damage`")
end)
