local stage = require "lib/stage"

test("victory sets the source's flags and gives the statistics, added to earlier ones", function()
  local fight = start("malakor_classic", { storage = { d20 = { kills = 4, chests = 2, gold = 70 } } })
  fight:actor("vance"):set { ac = 99, max_hp = 900, hp = 900 }
  expect(fight:play(), "victory")
  expect(fight.storage.d20.flags, { malakor_met = true, malakor_slain = true, quest_stage = 5 })
  local screen = fight:events({ event = "statistics" })[1]
  expect({ screen.name, screen.class, screen.kills, screen.chests, screen.gold }, { "Vance", "fighter", 5, 2, 70 })
end)

test("a defeat sets neither", function()
  local fight = start("malakor_classic")
  fight:actor("vance"):set { damage_min = 0, damage_max = 0 }
  expect(fight:play(), "defeat")
  expect({ fight.storage.d20.flags, fight:events { event = "statistics" } }, { { malakor_met = true }, {} })
end)

test("a corpse is looted once, from beside it", function()
  local fight = stage.hold(start("catacombs"))
  local vance, guard = fight:actor("vance"), fight:actor("guard")
  expect({ vance:can { loot = true, target = guard } }, { false, "Corrupted Guard still stands" })
  expect({ vance:can { loot = true } }, { false, "there is nothing to loot" })
  guard:damage(99)
  stage.act(fight, vance, { loot = true })
  vance:set { x = guard.x, y = guard.y + 50 }
  stage.act(fight, vance, { loot = true, target = guard })
  expect(stage.column(fight, { event = "action", actor = vance }, "kind"), { "approach", "loot" })
  expect({ vance.state.potions, fight.storage.d20.gold, fight.storage.d20.kills }, { 2, 12, 1 })
  expect({ vance:can { loot = true, target = guard } }, { false, "Corrupted Guard has nothing to take" })
end)

test("a chest is opened once, and counted", function()
  local fight = stage.hold(start("forest"))
  local vance = fight:actor("vance")
  expect({ vance:can { loot = true, x = 0, y = 0 } }, { false, "there is nothing to loot there" })
  stage.act(fight, vance, { loot = true })
  stage.hold(fight):play { rounds = 1 }
  stage.act(fight, vance, { loot = true, x = 700, y = 800 })
  expect({ fight.storage.d20.chests, fight.storage.d20.gold, (vance:can { loot = true }) }, { 1, 25, false })
end)

test("the victors strip the corpses that are left", function()
  local fight = start("catacombs")
  for _, monster in ipairs(fight.battle.monsters) do
    monster:damage(999)
  end
  expect(fight:play(), "victory")
  local screen = fight:events({ event = "statistics" })[1]
  expect({ screen.kills, screen.gold, fight:events({ event = "end" })[1].gold }, { 6, 12, 12 })
end)
