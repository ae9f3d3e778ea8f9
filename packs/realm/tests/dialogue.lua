local stage = require "lib/stage"

local function reply(fight, ...)
  for _, say in ipairs { ... } do
    fight:order(fight:actor("vance"), { say = say })
    fight:play { steps = 2 }
  end
end

test("the talk comes first, takes no time, and sets its flags", function()
  local fight = start("malakor_classic")
  local vance = fight:actor("vance")
  fight:play { steps = 1 }
  expect({ vance:orders()[1].say, vance:orders()[2].say, #vance:orders() }, { "defy", "ask", 2 })
  expect({ vance:can { say = "plead" } }, { false, "unknown reply `plead`; use defy, ask" })
  reply(fight, "ask", "plead", "continue")
  expect(stage.column(fight, { event = "dialogue_end" }, "clock_ms"), { 0 })
  expect(fight:events({ event = "dialogue" })[3].choices, { { say = "continue", text = "Continue." } })
  expect(fight.storage.d20.flags, { malakor_met = true, malakor_offered_mercy = true })
  expect({ vance:can { say = "continue" } }, { false, "nobody is waiting for Vance to speak" })
end)

test("any other order ends the talk, and spends the turn", function()
  local fight = start("malakor_classic")
  local vance = fight:actor("vance")
  vance:set { attack_bonus = -20, ac = 99 }
  fight:order(vance, { attack = true })
  fight:play { rounds = 1 }
  expect(stage.column(fight, { event = "action", actor = vance }, "clock_ms"), { 0, 1800, 3600, 5400 })
  expect({ #fight:events { event = "dialogue_end" }, fight.storage.d20.flags }, { 1, {} })
end)
