local kit = require "lib/kit"

local function ends_once(fight)
  expect({ fight.outcome, kit.printed(fight), #fight:events { event = "end" } }, { "victory", { "down" }, 1 })
  expect(#fight:events { event = "down", actor = "caller" }, 1)
end

test("a boss that falls with a charge and a summon pending does neither", function()
  local fight = kit.play(start("caller", { level = 30 }), 1)
  fight:actor("caller"):set { hp = 10 }
  kit.play(fight, 1)
  expect({ kit.kinds(fight, "caller"), fight:actor("squire") }, { { "charge" } })
  ends_once(fight)
end)

test("a boss felled between the targets of its spell hits no more of them", function()
  local fight = start("caller", { level = 60 })
  fight:actor("vahn"):add_status("spiteful")
  fight:actor("caller"):react { spell = 0x4A, ignore_mp = true }
  expect(#fight:events({ event = "action" })[1].targets, 3)
  expect(kit.column(fight, { event = "damage" }, "actor"), { "vahn", "caller" })
  ends_once(fight)
end)

test("a handle to the fallen never means its seat's next occupant", function()
  local fight = start("squire,post", { level = 30 })
  local first = fight:actor("squire")
  first:set { hp = 0 }
  local second = fight.battle:summon("squire")
  expect(fight.battle.monsters[1], second)
  expect({ first.id, first.alive, first:damage(5), second.id, second.hp }, { "squire", false, 0, "squire#2", 50000 })
end)

test("revive restores all HP, or the HP given bare or by name", function()
  local noa = start("post", { level = 30 }):actor("noa")
  for _, case in ipairs { { noa.max_hp }, { 12, 12 }, { 34, { hp = 34 } } } do
    noa:set { hp = 0 }
    expect({ noa:revive(case[2]), noa.hp }, { true, case[1] })
  end
  expect(noa:revive(), false)
end)

test("a monster that flees does not fall", function()
  local fight = start("caller,post", { level = 30 })
  expect({ fight:actor("caller"):flee(), fight:actor("caller").alive, kit.printed(fight) }, { true, false, {} })
end)
