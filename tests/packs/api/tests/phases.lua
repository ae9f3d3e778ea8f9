local kit = require "lib/kit"

local function open(key)
  local fight = start(key, { level = 30 })
  return fight, fight:actor(key)
end

local function entered(fight)
  return kit.column(fight, { event = "phase" }, "phase")
end

test("one hit across three thresholds begins each phase in order, once", function()
  local fight, climber = open("climber")
  climber:damage(47500)
  expect(entered(kit.play(fight, 1)), { 1, 2, 3, 4 })
  climber:heal(50000)
  kit.play(fight, 1)
  climber:damage(47500)
  expect(entered(kit.play(fight, 1)), { 1, 2, 3, 4 })
end)

for _, case in ipairs { { 499, 1000, 3 }, { 50, 101, 3 }, { 500, 1000, 2 } } do
  test(("at %d of %d, below half means phase %d"):format(unpack(case)), function()
    local fight, climber = open("climber")
    climber:set { hp = case[1], max_hp = case[2] }
    kit.play(fight, 1)
    expect(climber.phase, case[3])
  end)
end

test("a function decides when, and a phase with `when = false` is passed over", function()
  local fight, stager = open("stager")
  stager:set { state = { cue = true } }
  expect(entered(kit.play(fight, 1)), { 1, 3 })
  expect(fight:actor("squire").alive, true)
end)

test("enter_phase acts at once", function()
  local fight, stager = open("stager")
  stager:enter_phase("hidden")
  expect({ stager.phase, stager.attack, kit.printed(fight) }, { 2, 5, { "hidden" } })
  expect(kit.column(fight, { event = "banner" }, "text"), { "Well met." })
end)

test("enter_phase may go back, by number", function()
  local _, stager = open("stager")
  stager:enter_phase("cued")
  stager:enter_phase(1)
  expect(stager.phase_name, "calm")
end)

test("a misspelt phase gets the nearest name", function()
  local _, stager = open("stager")
  expect(kit.refusal("did you mean `hidden`", stager.enter_phase, stager, "hiden"), "did you mean `hidden`")
end)

test("functions give weights and targets", function()
  local fight, chooser = open("chooser")
  kit.play(fight, 1)
  chooser:set { state = { mark = "gala" } }
  kit.play(fight, 2)
  expect(kit.column(fight, { event = "action", actor = chooser }, "targets"), { {}, { "gala" }, { "gala" } })
end)

test("a first phase with no moves keeps the ruleset's AI", function()
  expect(kit.kinds(kit.play(open("zealot"), 1), "zealot"), { "attack" })
end)

test("the enrage begins on its round", function()
  local fight = open("zealot")
  expect(kit.column(kit.play(fight, 3), { event = "enrage" }, "round"), { 2 })
end)

test("the last stand holds once", function()
  local _, zealot = open("zealot")
  expect({ zealot:damage(99999), zealot:damage(99999) }, { 49999, 1 })
end)

test("a Lua data key replaces the TOML one", function()
  local _, layered = open("layered")
  expect({ layered:add_status("venom"), layered:add_status("sleep") }, { false, true })
end)

test("a Lua hook adds to a TOML boss", function()
  local fight = kit.play((open("layered")), 1)
  expect({ entered(fight), kit.printed(fight) }, { { 1 }, { "acted" } })
end)
