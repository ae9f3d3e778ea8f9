local HARD = { level = 30, storage = { hard = true } }

test("the arrive event shows what on_arrive set", function()
  expect(start("post", HARD):events({ event = "arrive", actor = "post" })[1].hp, 100000)
end)

test("a summoned monster is hardened too", function()
  expect(start("post", HARD).battle:summon("squire").max_hp, 100000)
end)

test("a pack-wide hook runs for heroes", function()
  expect(start("post", HARD):actor("vahn"):damage(10), 20)
end)

test("on_spoils decides what is paid", function()
  local fight = start("mite", HARD)
  fight:play()
  local ending = fight:events({ event = "end" })[1]
  expect({ ending.gold, ending.exp, ending.items[#ending.items] }, { 777, 5, "Healing Leaf" })
end)
