local kit = require "lib/kit"

test("a timeline spends a turn on each act, and then the phase's moves take over", function()
  local fight = kit.play(start("dancer", { level = 60 }), 5)
  expect(kit.kinds(fight, "dancer"), { "wait", "wait", "charge", "attack", "spell" })
end)

test("act returns on the next turn", function()
  expect(kit.printed(kit.play(start("dancer", { level = 60 }), 3)), { "2", "3" })
end)

test("on_turn goes first, and the timeline keeps its place", function()
  local fight = kit.play(start("dancer", { level = 60 }), 1)
  fight:actor("dancer"):set { state = { distracted = true } }
  kit.play(fight, 1)
  fight:actor("dancer"):set { state = { distracted = false } }
  expect(kit.kinds(kit.play(fight, 2), "dancer"), { "wait", "move", "wait", "charge" })
end)

test("each actor has a timeline of its own", function()
  local fight = kit.play(start("dancer", { level = 60 }), 2)
  fight.battle:summon("dancer")
  expect(kit.kinds(kit.play(fight, 3), "dancer#2"), { "wait", "wait" })
end)

test("act is refused outside a timeline", function()
  local fight, wanted = start("post", { level = 30 }), "legal only in the actor's own `timeline`"
  expect(kit.refusal(wanted, kit.play, fight, 1, { vahn = { move = "misplaced_act" } }), wanted)
end)
