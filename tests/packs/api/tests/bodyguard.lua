local kit = require "lib/kit"

local function struck(fight)
  kit.play(fight, 1, { vahn = { arts = "U", target = "ward" } })
  return kit.column(fight, { event = "damage", source = "vahn" }, "actor")
end

test("the bodyguard takes a blow aimed at its ward", function()
  expect(struck(start("ward,squire", { level = 30 })), { "squire" })
end)

test("a fallen bodyguard takes none", function()
  local fight = start("ward,squire", { level = 30 })
  fight:actor("squire"):set { hp = 0 }
  expect(struck(fight), { "ward" })
end)

test("false from before_targeted cancels the action", function()
  local fight = start("ward", { level = 30 })
  fight:actor("ward"):add_status("elusive")
  expect(struck(fight), {})
end)

test("a group spell is not drawn away", function()
  local fight = start("ward,squire,post", { level = 30 })
  fight:actor("post"):react { spell = 0x4A, ignore_mp = true, target = "ward" }
  expect(fight:events({ event = "action", actor = "post" })[1].targets, { "ward", "squire", "post" })
end)
