local kit = require "lib/kit"

test("a boss acts twice a round", function()
  local fight = kit.play(start("duelist", { level = 30 }), 2)
  expect(kit.column(fight, { event = "action", actor = "duelist" }, "round"), { 1, 1, 2, 2 })
end)

test("a hero's extra turn is played too", function()
  local fight = start("post", { level = 30 })
  fight:actor("noa"):add_turn()
  expect(#kit.kinds(kit.play(fight, 1), "noa"), 2)
end)

local function riposte()
  local fight = start("post", { level = 30 })
  fight:actor("post"):add_status("riposte")
  return kit.play(fight, 1, { noa = { arts = "UD" } })
end

test("a reaction waits for the action in progress, and is marked", function()
  expect({ unpack(kit.printed(riposte()), 1, 2) }, { "queued", "attack\ttrue" })
end)

test("a reaction costs no turn and finds its target", function()
  expect(kit.column(riposte(), { event = "action", actor = "post" }, "targets"), { { "noa" }, {} })
end)
