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

test("a misspelt filter is refused, since it would match nothing", function()
  local fight = start("post", { level = 30 })
  for _, case in ipairs {
    { "`damage`", { event = "damge" } },
    { "`targets`", { event = "action", target = "vahn" } },
    { "`vahn`", { actor = "Vahn" } },
    { "`post`", { event = "damage", source = "psot" } },
    { "`sleep`", { event = "status", status = "slep" } },
    { "`Healing Leaf`", { event = "action", name = "Healing Lef" } },
  } do
    expect(kit.refusal(case[1], fight.events, fight, case[2]), case[1])
  end
end)

test("a filter may name what has not happened", function()
  local fight = start("post", { level = 30 })
  for _, filter in ipairs {
    { event = "roar", loudness = 3 },
    { event = "down", actor = "post#2" },
    { event = "arrive", actor = "gimard", attack = 1 },
    { event = "action", name = "Healing Leaf", reaction = true },
  } do
    expect(fight:events(filter), {})
  end
end)

test("every field of a recorded event may be filtered by", function()
  local fight = start("duelist", { level = 30 })
  fight:play()
  for _, event in ipairs(fight:events()) do
    event.round = -1
    expect(fight:events(event), {})
  end
end)

test("a misspelt actor is refused, and an absent one is nil", function()
  local fight = start("post", { level = 30 })
  expect(kit.refusal("`vahn`", fight.actor, fight, "vhan"), "`vahn`")
  expect(fight:actor("post#2"), nil)
end)
