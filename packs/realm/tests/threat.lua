local stage = require "lib/stage"
local threat = require "bosswright/threat"

local function pack()
  local fight = stage.hold(start("wolf_pack"))
  return fight, fight:actor("vance"), fight:actor("wolf"), fight:actor("archer"), fight:actor("stalker")
end

local function target(monster)
  return monster.state.threat and monster.state.threat.target
end

test("a hit draws the wolf, the third arrow turns it, and a taunt turns it back", function()
  local fight, vance, wolf = pack()
  local elora = fight:actor("elora")
  vance:set { x = 1230 }
  elora:set { x = 900 }
  stage.act(fight, vance, { attack = true, target = wolf }, { 10, 1 })
  expect({ target(wolf), threat.score(wolf, vance) }, { vance, 70 })
  for _, wanted in ipairs { { vance, 38 }, { vance, 76 }, { elora, 114 } } do
    stage.act(fight, elora, { attack = true, target = wolf }, { 3 })
    expect({ target(wolf), threat.score(wolf, elora) }, wanted)
  end
  stage.act(fight, vance, { taunt = true, target = wolf })
  expect({ target(wolf), threat.score(wolf, vance) }, { vance, 130 })
end)

test("the bar is worked out in floating point", function()
  expect({ threat.bar(70), threat.bar(100), threat.bar(180), threat.bar(200), threat.bar(220) },
    { 83, 117, 209, 232, 255 })
end)

test("a rival must pass the bar, not meet it", function()
  local fight, vance, wolf = pack()
  wolf:set { max_hp = 900, hp = 900 }
  wolf:damage(45, { source = vance })
  wolf:damage(41, { source = fight:actor("elora") })
  wolf:damage(54, { source = fight:actor("thrumbar") })
  expect(stage.column(fight, { event = "aggro", actor = wolf }, "threat"), { 100, 118 })
end)

test("a hit alerts the pack", function()
  local _, vance, wolf, archer, stalker = pack()
  wolf:damage(30, { source = vance })
  expect({ target(archer), target(stalker) }, { vance, vance })
  expect({ threat.score(archer, vance), threat.score(stalker, vance) }, { 42, 42 })
end)

test("friends are alerted at any distance, whichever names the other", function()
  local _, vance, wolf, archer, stalker = pack()
  wolf:set { state = { friends = { "archer" } } }
  stalker:set { x = 9000, state = { friends = { "wolf" } } }
  wolf:damage(30, { source = vance })
  expect({ threat.score(archer, vance), threat.score(stalker, vance) }, { 57, 57 })
end)

test("damage with no attacker builds nothing", function()
  local fight, _, wolf = pack()
  wolf:damage(30)
  expect(fight:events { event = "aggro" }, {})
end)

test("the wolf notices Vance and rallies only the near archer", function()
  local fight, vance, wolf, archer, stalker = pack()
  stalker:set { x = 2200 }
  vance:set { x = 1060, max_hp = 900, hp = 900 }
  fight:play { steps = 1 }
  expect({ wolf.state.mode, target(wolf), wolf.state.threat.scores }, { "chase", vance, {} })
  expect({ target(archer), threat.score(archer, vance) }, { vance, 25 })
  expect({ stalker.state.mode, target(stalker) }, { "patrol" })
  wolf:damage(1, { source = fight:actor("elora") })
  expect(target(wolf).id, "elora", "the first to deal damage takes it over")
end)

test("a passive wolf ignores Vance, but not his sword", function()
  local fight, vance, wolf, archer, stalker = pack()
  wolf:set { state = { passive = true } }
  vance:set { x = 1060 }
  fight:play { rounds = 1 }
  for _, monster in ipairs { wolf, archer, stalker } do
    expect({ monster.state.mode, target(monster) }, { "patrol" })
  end
  archer:damage(1, { source = vance })
  expect(target(wolf), nil)
  wolf:damage(1, { source = vance })
  expect(target(wolf), vance)
end)
