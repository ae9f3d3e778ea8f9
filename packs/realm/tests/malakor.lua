local stage = require "lib/stage"

test("the duel alternates, with his answer 0.6 s after each swing", function()
  local fight = start("malakor_classic", stage.MET)
  fight:actor("vance"):set { attack_bonus = -20, ac = 99 }
  fight:play { rounds = 1 }
  expect(stage.column(fight, { event = "action", actor = "vance" }, "clock_ms"), { 0, 1800, 3600, 5400 })
  expect(stage.column(fight, { event = "action", actor = "malakor_classic" }, "clock_ms"), { 600, 2400, 4200 })
end)

test("the duel is won once", function()
  local fight = start("malakor_classic", stage.MET)
  fight:actor("vance"):set { attack_bonus = 20 }
  expect(fight:play(), "victory")
  expect(#fight:events { event = "end" }, 1)
end)

test("the duel ends when the party is down", function()
  local fight = stage.hold(start("malakor_classic", stage.MET))
  expect(fight:play(), "defeat")
end)

test("turns open in the order of initiative", function()
  for seed = 1, 5 do
    local fight = start("malakor", { seed = seed })
    fight:actor("malakor"):set { range = 900 }
    fight:play { rounds = 1 }
    local totals = stage.column(fight, { event = "initiative" }, "total")
    local order = stage.column(fight, { event = "initiative" }, "actor")
    for place, id in ipairs(order) do
      expect(stage.column(fight, { event = "action", actor = id }, "clock_ms")[1], (place - 1) * 600)
    end
    expect(totals[1] >= totals[2] and totals[2] >= totals[3] and totals[3] >= totals[4], true)
  end
end)

test("below 65% he raises two skeletons and a ward", function()
  local fight = stage.hold(start("malakor"))
  local malakor = fight:actor("malakor")
  expect({ malakor.hp, malakor.ac }, { 58, 16 })
  malakor:damage(21)
  fight:play { steps = 1 }
  expect({ malakor.phase_name, #fight.battle.monsters }, { "necromancer", 3 })
  expect(fight:actor("skeleton").x, malakor.x)
  expect({ malakor:damage(10), malakor:damage(10), malakor:has_status("bone_ward") }, { 0, 5, false })
end)

test("cornered, he drops his guard and charges a cleave", function()
  local fight = stage.hold(start("malakor"))
  fight:actor("vance"):set { max_hp = 900, hp = 900 }
  fight:actor("malakor"):damage(45, { source = fight:actor("vance") })
  fight:play { rounds = 8 }
  expect(fight:actor("malakor").ac, 14)
  expect(#fight:events { event = "action", kind = "charge" } > 0, true)
  expect(#fight:events { event = "damage", source = "malakor", kind = "spell" } > 0, true)
end)
