local stage = require "lib/stage"

-- Ignis has blessed himself and Vance.
local function blessed()
  local fight = start("catacombs")
  local ignis = stage.range(fight, "guard")
  stage.act(fight, ignis, { spell = "bless" })
  return fight, ignis, fight:actor("vance")
end

local function endings(fight)
  return stage.column(fight, { event = "concentration_end" }, "why")
end

test("a second such spell ends the first, and another kind does not", function()
  local fight, ignis, vance = blessed()
  stage.act(fight, ignis, { spell = "shield" })
  expect(vance.statuses, { "blessed" })
  stage.act(fight, ignis, { spell = "haste", target = vance })
  expect({ vance.statuses, ignis.statuses, endings(fight) }, { { "hasted" }, { "shielded" }, { "another spell" } })
  expect(stage.column(fight, { event = "concentration" }, "spell"), { "bless", "haste" })
end)

test("damage asks for a CON save against 10, or half the damage", function()
  local fight, ignis, vance = blessed()
  ignis:set { state = { loaded_dice = { 9, 10 } } }
  ignis:damage(1)
  expect(vance.statuses, { "blessed" })
  ignis:damage(25)
  expect(stage.column(fight, { event = "saving_throw", ability = "con" }, "dc"), { 10, 12 })
  expect({ vance.statuses, endings(fight) }, { {}, { "damage" } })
end)

test("it ends when the caster falls or is helpless", function()
  local fight, ignis, vance = blessed()
  ignis:damage(99)
  expect({ vance.statuses, endings(fight), fight:events { event = "saving_throw" } }, { {}, { "down" }, {} })
  fight, ignis, vance = blessed()
  ignis:add_status("stunned")
  fight:play { rounds = 1 }
  expect({ vance.statuses, endings(fight) }, { {}, { "stunned" } })
end)

test("it ends with the spell's time", function()
  local fight = blessed()
  fight:play { rounds = 11 }
  expect(stage.column(fight, { event = "concentration_end", why = "over" }, "clock_ms"), { 60000 })
end)

test("a status that was given again since outlasts it", function()
  local _, ignis, vance = blessed()
  vance:add_status("blessed")
  ignis:damage(99)
  expect(vance.statuses, { "blessed" })
end)

test("casting it again keeps it up, and one that takes no hold ends nothing", function()
  local fight, ignis, vance = blessed()
  stage.act(fight, ignis, { spell = "bless" })
  fight:actor("guard#2"):set { state = { loaded_dice = { 20 } } }
  stage.act(fight, ignis, { spell = "hold-person", target = "guard#2" })
  expect({ vance.statuses, endings(fight) }, { { "blessed" }, { "another spell" } })
  ignis:damage(99)
  expect(vance.statuses, {})
end)
