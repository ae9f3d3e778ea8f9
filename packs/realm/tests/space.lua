local formations = require "bosswright/d20/formations"
local stage = require "lib/stage"

for _, row in ipairs {
  { "rank", "vance", 600, 500, { vance = { 600, 500 }, elora = { 615.2, 545.5 }, thrumbar = { 554.5, 515.2 } } },
  { "rank", "elora", 800, 450, { elora = { 800, 450 }, vance = { 798.9, 498 }, thrumbar = { 752, 448.9 } } },
  { "wedge", "vance", 850, 600, { vance = { 850, 600 }, elora = { 814.3, 545.6 }, thrumbar = { 798.9, 640.3 } } },
  { "line", "vance", 700, 700, { vance = { 700, 700 }, elora = { 671.8, 738.8 }, thrumbar = { 728.2, 661.2 } } },
  { "column", "vance", 500, 400, { vance = { 500, 400 }, elora = { 493.2, 447.5 }, thrumbar = { 486.4, 495 } } },
  { "square", "thrumbar", 650, 550,
    { thrumbar = { 638.9, 516.8 }, vance = { 661.1, 583.2 }, elora = { 572.5, 538.9 } } },
} do
  test(row[1] .. ", led by " .. row[2], function()
    local fight = stage.hold(start("wolf_pack"))
    stage.act(fight, fight:actor(row[2]), { formation = row[1], x = row[3], y = row[4] })
    stage.hold(fight):play { rounds = 1 }
    local places = {}
    for _, halt in ipairs(fight:events { event = "halt" }) do
      places[halt.actor] = { halt.x, halt.y }
    end
    expect(places, row[5])
  end)
end

test("scatter turns with the march, and a seventh member trails behind", function()
  expect(formations.place("scatter", 1, { x = 0, y = 0 }, { x = 1, y = 0 }), { x = -35, y = -70 })
  expect(formations.place("wedge", 6, { x = 0, y = 0 }, { x = 0, y = -1 }), { x = 0, y = 288 })
end)

test("the wolf closes to 50 px and bites every 2.4 s, while the archer stands off", function()
  local fight = stage.hold(start("wolf_pack"))
  local vance, archer = fight:actor("vance"), fight:actor("archer")
  vance:set { x = 1020, max_hp = 900, hp = 900 }
  fight:play { rounds = 2 }
  expect(stage.column(fight, { event = "action", actor = "wolf" }, "clock_ms"), { 1500, 3900, 6300, 8700, 11100 })
  expect(fight:actor("wolf").x, 1070)
  expect(math.round(math.sqrt((archer.x - 1020) ^ 2 + (archer.y - 540) ^ 2)), 280)
end)

test("an attacker chases again only beyond 65 px", function()
  for gap, mode in pairs { [65] = 1280, [66] = 1264 } do
    local fight = stage.hold(start("wolf_pack"))
    fight:actor("vance"):set { x = 1230, max_hp = 900, hp = 900 }
    fight:play { rounds = 1 }
    fight:actor("vance"):set { x = 1280 - gap }
    fight:play { rounds = 1 }
    expect(fight:actor("wolf").x, mode)
  end
end)

test("proximity is checked every 0.45 s", function()
  local fight = stage.hold(start("wolf_pack"))
  stage.act(fight, fight:actor("vance"), { walk = true, x = 1010, y = 540 })
  stage.hold(fight):play { rounds = 1 }
  expect(stage.column(fight, { event = "aggro", actor = "wolf" }, "clock_ms")[1], 3150, "in range from 2.9 s")
end)

test("a hound patrols, chases within 190 px, and keeps no grudge", function()
  local fight = stage.hold(start("hounds"))
  local vance, walker, sitter = fight:actor("vance"), fight:actor("hound"), fight:actor("hound#2")
  -- A companion would follow Vance past the other hound.
  for _, hero in ipairs(fight.battle.party) do
    hero:set { speed = 0 }
  end
  vance:set { x = 1691, max_hp = 900, hp = 900 }
  sitter:damage(1, { source = vance })
  fight:play { rounds = 1 }
  expect({ walker.y, sitter.state.mode }, { 646, "patrol" }, "it turns back at 5.1 s, the tick after it gets there")
  vance:set { x = 1690 }
  fight:play { rounds = 1 }
  expect({ sitter.x, sitter.state.mode, walker.state.mode }, { 1640, "attack", "patrol" })
end)

test("a companion follows the leader, but not in the tactical battle", function()
  for name, follows in pairs { hounds = true, wolf_pack = false } do
    local fight = stage.hold(start(name))
    stage.act(fight, fight:actor("vance"), { walk = true, x = 480, y = 0 })
    stage.hold(fight):play { rounds = 1 }
    expect(fight:actor("thrumbar").y < 100, follows)
  end
end)

test("a companion who is left behind walks to its slot, though the leader stands still", function()
  local fight = stage.hold(start("hounds"))
  local vance, thrumbar = fight:actor("vance"), fight:actor("thrumbar")
  thrumbar:set { x = vance.x - 300, y = vance.y }
  stage.hold(fight):play { rounds = 1 }
  expect(math.abs(thrumbar.x - vance.x) < 120, true)
end)

test("a hero at 0 HP is unconscious until it is woken", function()
  local fight = stage.hold(start("wolf_pack"))
  local elora = fight:actor("elora")
  elora:damage(999)
  expect(elora.statuses, { "unconscious" })
  elora:revive(1)
  expect(elora.statuses, {})
end)

test("an attack from out of reach becomes a walk", function()
  local fight = stage.hold(start("wolf_pack"))
  stage.act(fight, fight:actor("vance"), { attack = true, target = "wolf" })
  expect(stage.column(fight, { event = "action" }, "kind"), { "approach" })
end)

test("a walk is two events, with its places and times", function()
  local fight = stage.hold(start("wolf_pack"))
  stage.act(fight, fight:actor("vance"), { walk = true, x = 480, y = 0 })
  stage.hold(fight):play { rounds = 1 }
  local walks, halts = fight:events { event = "walk" }, fight:events { event = "halt" }
  local walk, halt = walks[1], halts[1]
  expect({ #walks, walk.x, walk.y, walk.to_x, walk.to_y, walk.speed }, { 1, 480, 540, 480, 0, 180 })
  expect({ #halts, halt.clock_ms, halt.x, halt.y }, { 1, 3000, 480, 0 })
end)

test("a chase names its target, and a walker who falls halts there", function()
  local fight = stage.hold(start("wolf_pack"))
  local wolf = fight:actor("wolf")
  wolf:set { speed = 10 }
  wolf:damage(1, { source = fight:actor("vance") })
  fight:play { rounds = 1 }
  wolf:damage(999)
  local walk = fight:events({ event = "walk", actor = wolf })[1]
  expect({ walk.target, walk.within }, { "vance", 50 })
  expect(stage.column(fight, { event = "halt", actor = wolf }, "x"), { 1220 })
end)

test("the events alone keep track of everyone's place", function()
  for _, name in ipairs { "wolf_pack", "hounds", "forest", "catacombs", "malakor" } do
    local fight, places, is_walking = start(name), {}, {}
    fight:play()
    for _, event in ipairs(fight:events()) do
      local kind, place = event.event, places[event.actor or ""]
      if kind == "walk" and not is_walking[event.actor] then
        expect(math.abs(event.x - place.x) + math.abs(event.y - place.y) <= 0.1, true, name)
      end
      if kind == "arrive" or kind == "walk" or kind == "halt" or kind == "push" then
        places[event.actor] = event
        is_walking[event.actor] = kind == "walk" or kind == "push" and is_walking[event.actor]
      end
    end
    for id, place in pairs(places) do
      local actor = fight:actor(id)
      expect(is_walking[id] or math.abs(actor.x - place.x) + math.abs(actor.y - place.y) <= 0.1, true, id)
    end
  end
end)

test("a new leader is followed, and the old one follows", function()
  local fight = stage.hold(start("hounds"))
  local vance, thrumbar = fight:actor("vance"), fight:actor("thrumbar")
  stage.act(fight, vance, { lead = true, target = thrumbar })
  expect(stage.column(fight, { event = "leader" }, "actor"), { "thrumbar" })
  expect({ vance:is_offered { lead = true }, thrumbar:is_offered { lead = true } }, { true, false })
  stage.act(stage.hold(fight), thrumbar, { walk = true, x = 380, y = 0 })
  stage.hold(fight):play { rounds = 1 }
  expect(vance.y < 150, true)
end)

test("an order that moves nobody spends the turn, and the lead changes for free once a cadence", function()
  for _, row in ipairs {
    { { walk = true, x = 480, y = 540 }, 2400 },
    { { approach = true, target = "vance" }, 2400 },
    { { formation = "rank", x = 480, y = 540 }, 2400 },
    { { formation = "wedge", x = 480, y = 540 }, 150 },
    { { lead = true }, 150 },
  } do
    local fight = stage.hold(start("forest"))
    local vance = fight:actor("vance")
    fight:actor("elora"):set { x = 528, y = 540 }
    vance:set { state = { ready_at = 0 } }
    fight:order(vance, row[1])
    fight:play { steps = 1 }
    expect(vance.state.ready_at, row[2])
    if row[1].lead then
      fight:order(vance, row[1])
      fight:play { steps = 1 }
      expect(vance.state.ready_at, 2550)
    end
  end
end)

test("an approach is offered only towards those who are not yet in contact", function()
  local fight = start("malakor_classic", stage.MET)
  local vance, malakor = fight:actor("vance"), fight:actor("malakor_classic")
  expect(vance:is_offered { approach = true }, false)
  malakor:set { x = 900 }
  local towards = { approach = true, target = malakor }
  expect({ vance:is_offered(towards), vance:is_offered { approach = true, target = vance } }, { true, false })
end)
