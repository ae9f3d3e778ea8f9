local kit = require "lib/kit"

test("auto-play passes over the untargetable, though it is the weakest", function()
  local fight = start("ghost,post", { level = 30 })
  fight:play { rounds = 3 }
  expect(fight:actor("ghost").hp, 1)
  expect(fight:actor("post").hp < 50000, true)
end)

test("with nothing to target, auto-play bides its time to a stalemate", function()
  local fight = start("ghost", { level = 30 })
  expect(fight:play(), "stalemate")
  expect(fight:events { event = "damage" }, {})
end)

test("auto-play strikes once the target is back", function()
  local fight = start("ghost", { level = 30 })
  fight:play { rounds = 2 }
  fight:actor("ghost"):set { targetable = true }
  expect(fight:play(), "victory")
end)

test("an order at the untargetable is refused", function()
  local fight = start("ghost,post", { level = 30 })
  expect((fight:actor("vahn"):can { arts = "U", target = "ghost" }), false)
end)

test("a monster's blow passes over an untargetable hero", function()
  local fight = start("brute", { level = 30 })
  fight:actor("noa"):set { targetable = false }
  kit.play(fight, 4)
  expect(fight:events { event = "damage", actor = "noa" }, {})
  expect(#kit.kinds(fight, "brute"), 4)
end)

test("a monster with no hero to target hurts none", function()
  local fight = start("mite,duelist", { level = 30 })
  for _, hero in ipairs(fight.battle.party) do
    hero:set { targetable = false }
  end
  expect(kit.play(fight, 3):events { event = "damage" }, {})
end)
