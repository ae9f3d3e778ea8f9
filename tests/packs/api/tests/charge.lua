local kit = require "lib/kit"

local function charging()
  local fight = start("cannon", { level = 30 })
  fight:actor("cannon"):set { name = "Cannon" }
  return kit.play(fight, 1), fight:actor("cannon")
end

test("a charge is announced on one turn and released on the next", function()
  local fight, cannon = charging()
  expect(cannon.charging, true)
  expect(kit.column(fight, { event = "banner" }, "text"), { "Cannon takes aim." })
  expect(kit.kinds(kit.play(fight, 1), "cannon"), { "charge", "attack" })
end)

test("damage short of the stagger leaves the charge", function()
  local _, cannon = charging()
  cannon:damage(param("stagger", 300) - 1)
  expect(cannon.charging, true)
end)

test("enough damage breaks the charge", function()
  local fight, cannon = charging()
  cannon:damage(param("stagger", 300))
  expect(kit.kinds(kit.play(fight, 1), "cannon"), { "charge", "charge" })
end)

test("interrupt says whether there was anything to stop", function()
  local _, cannon = charging()
  expect({ cannon:interrupt(), cannon:interrupt() }, { true, false })
end)
