local kit = require "lib/kit"

local function entered(fight)
  return kit.column(fight, { event = "phase" }, "phase")
end

test("one hit across three thresholds begins each phase in order, once", function()
  local fight, climber = kit.start("climber")
  climber:damage(47500)
  kit.round(fight)
  expect(entered(fight), { 1, 2, 3, 4 })
  climber:heal(50000)
  kit.round(fight)
  climber:damage(47500)
  kit.round(fight)
  expect(entered(fight), { 1, 2, 3, 4 })
end)

for _, case in ipairs {
  { hp = 499, max_hp = 1000, phase = 3 },
  { hp = 50, max_hp = 101, phase = 3 },
  { hp = 500, max_hp = 1000, phase = 2 },
} do
  test(("at %d HP of %d, below half means phase %d"):format(case.hp, case.max_hp, case.phase), function()
    local fight, climber = kit.start("climber")
    climber:set { hp = case.hp, max_hp = case.max_hp }
    kit.round(fight)
    expect(climber.phase, case.phase)
  end)
end

test("phases are checked as a round opens, before `on_round`", function()
  local _, stager = kit.start("stager")
  expect(stager.state.phase_on_round, 1)
end)

test("phases are checked as the monster's turn begins", function()
  local fight, shifter = kit.start("shifter,squire")
  fight:actor("squire"):set { hp = 0 }
  kit.round(fight)
  expect(kit.kinds(fight, shifter), { "move" })
end)

test("a function decides when, and a phase with `when = false` is passed over", function()
  local fight, stager = kit.start("stager")
  stager:set { state = { is_cued = true } }
  kit.round(fight)
  expect(entered(fight), { 1, 3 })
end)

test("a phase summons", function()
  local fight, stager = kit.start("stager")
  stager:enter_phase("cued")
  expect(fight.battle.monsters, { stager, fight:actor("squire") })
end)

test("`enter_phase` acts at once, and `on_enter` runs after the other effects", function()
  local fight, stager = kit.start("stager")
  stager:enter_phase("hidden")
  expect(kit.printed(fight), { "hidden\t5" })
  expect(kit.column(fight, { event = "banner" }, "text"), { "Well met." })
end)

test("`enter_phase` may go back, by number", function()
  local _, stager = kit.start("stager")
  stager:enter_phase("cued")
  stager:enter_phase(1)
  expect(stager.phase_name, "calm")
end)

test("a misspelt phase gets the nearest name", function()
  local _, stager = kit.start("stager")
  expect(kit.refusal("did you mean `hidden`", stager.enter_phase, stager, "hiden"), "did you mean `hidden`")
end)

test("a phase sets pools and the element", function()
  local _, shifter = kit.start("shifter")
  shifter:enter_phase("small")
  expect({ shifter.max_hp, shifter.hp, shifter.max_mp, shifter.mp, shifter.element }, { 900, 800, 70, 60, "thunder" })
end)

test("a phase sets the keys of its `state`, and leaves the others", function()
  local _, shifter = kit.start("shifter")
  shifter:set { state = { mood = "calm", count = 2 } }
  shifter:enter_phase("moody")
  expect({ shifter.state.mood, shifter.state.count }, { "grim", 2 })
end)

test("a first phase with no moves keeps the game's AI", function()
  local fight, zealot = kit.start("zealot")
  kit.round(fight)
  expect(kit.kinds(fight, zealot), { "attack" })
end)

test("the enrage begins on its round, and its moves outlast later phases", function()
  local fight, zealot = kit.start("zealot")
  fight:play { rounds = 3 }
  expect(kit.column(fight, { event = "enrage" }, "round"), { 2 })
  expect({ zealot.phase, kit.kinds(fight, zealot) }, { 2, { "attack", "move", "move" } })
end)

test("the last stand holds once, with its line", function()
  local fight, zealot = kit.start("zealot")
  expect({ zealot:damage(99999), zealot:damage(99999) }, { 49999, 1 })
  expect(kit.column(fight, { event = "banner" }, "text"), { "Not yet." })
end)

test("`immune` stops the statuses that it lists", function()
  local _, zealot = kit.start("zealot")
  expect({ zealot:add_status("dazed"), zealot:add_status("rabid") }, { false, true })
end)

test("a boss that falls with a charge and a summon pending does neither", function()
  local fight, caller = kit.start("caller")
  kit.round(fight)
  caller:set { hp = 10 }
  kit.round(fight)
  expect({ fight.outcome, kit.kinds(fight, caller), fight:actor("squire") }, { "victory", { "charge" } })
end)
