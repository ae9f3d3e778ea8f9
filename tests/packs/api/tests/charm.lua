local kit = require "lib/kit"

local function charmed()
  local fight = start("post", { level = 30 })
  fight:actor("vahn"):add_status("charm")
  return fight
end

test("a charmed hero strikes a friend in place of his order", function()
  local fight = kit.play(charmed(), 1)
  expect(kit.column(fight, { event = "damage", source = "vahn" }, "actor"), { "gala" })
end)

test("the charm wears off after its rounds", function()
  expect(kit.kinds(kit.play(charmed(), 3), "vahn"), { "attack", "attack", "wait" })
end)

test("a blow breaks the charm", function()
  local vahn = charmed():actor("vahn")
  vahn:damage(1)
  expect(vahn:has_status("charm"), false)
end)
