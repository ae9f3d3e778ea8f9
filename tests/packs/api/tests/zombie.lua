local kit = require "lib/kit"

local function zombie_vahn()
  local fight = start("post", { level = 30 })
  fight:actor("vahn"):add_status("zombie")
  return fight, fight:actor("vahn")
end

test("a script's heal hurts a zombie, at full HP too", function()
  local _, vahn = zombie_vahn()
  expect(vahn:heal(40), 0)
  expect(vahn.hp, vahn.max_hp - 40)
end)

test("a healing item hurts a zombie", function()
  local fight, vahn = zombie_vahn()
  fight.battle:give("Healing Leaf")
  kit.play(fight, 1, { noa = { item = "Healing Leaf", target = vahn } })
  expect(kit.column(fight, { event = "damage", actor = "vahn" }, "source"), { "noa" })
  expect(fight:events { event = "heal" }, {})
end)

test("a cured zombie heals again", function()
  local _, vahn = zombie_vahn()
  vahn:damage(50)
  vahn:remove_status("zombie")
  expect(vahn:heal(40), 40)
end)
