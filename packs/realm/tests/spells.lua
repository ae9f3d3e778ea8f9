local BOOK = require "bosswright/d20/spellbook"
local stage = require "lib/stage"

local function range(...)
  local fight = start("catacombs")
  return fight, stage.range(fight, ...)
end

local function threes(count)
  return table.create(count, 3)
end

local function load(actor, ...)
  actor:set { state = { loaded_dice = { ... } } }
end

test("all 26 can be cast, and each leaves a mark", function()
  local count = 0
  for id, spell in pairs(BOOK) do
    local fight, ignis, guard = range("guard")
    ignis:set { x = 50, state = { spells = { id } } }
    guard:add_status("blessed")
    local before = #fight:events()
    stage.act(fight, ignis, { spell = id, target = spell.aim == "ally" and ignis or guard }, table.create(8, 4))
    expect(fight:events { event = "fizzle" }, {}, id)
    expect(#fight:events { event = "action", name = id }, 1, id)
    expect(#fight:events() > before + 1, true, id)
    count = count + 1
  end
  expect(count, 26)
end)

test("magic missile: 1, 2 and 3 leave a guard 7 HP, and a shield stops it", function()
  local fight, ignis, guard = range("guard")
  stage.act(fight, ignis, { spell = "magic-missile", target = guard }, { 1, 2, 3 })
  expect(guard.hp, 7)
  guard:add_status("shielded")
  stage.act(fight, ignis, { spell = "magic-missile", target = guard })
  expect(guard.hp, 7)
end)

test("fireball: eight 3s, and only the skeleton that saves is left", function()
  local fight, ignis, a, b, c = range("skeleton", "skeleton", "skeleton")
  load(a, 15)
  load(b, 2)
  load(c, 2)
  stage.act(fight, ignis, { spell = "fireball", x = 100, y = 0 }, threes(8))
  expect({ a.hp, b.hp, c.hp, ignis.hp }, { 1, 0, 0, 35 })
end)

test("sleep: five 3s cover one hound of two, until it is hurt", function()
  local fight, ignis, first, second = range("hound", "hound")
  stage.act(fight, ignis, { spell = "sleep", target = first }, threes(5))
  expect({ first:has_status("asleep"), second:has_status("asleep") }, { true, false })
  first:damage(1)
  expect(first:has_status("asleep"), false)
end)

test("a save halves upwards, and only a failure is pushed", function()
  local fight, ignis, a, b = range("zombie", "zombie")
  load(a, 20)
  load(b, 1)
  stage.act(fight, ignis, { spell = "thunderwave" }, { 3, 4 })
  expect({ a.hp, a.x, b.hp, b.x }, { 18, 100, 15, 180 })
end)

test("lightning reaches 65 px aside and 50 px past its aim", function()
  local fight, ignis, a, b, c, d = range("golem", "golem", "golem", "golem")
  a:set { y = 65 }
  b:set { y = 66 }
  c:set { x = 350 }
  d:set { x = 351 }
  stage.act(fight, ignis, { spell = "lightning-bolt", x = 300, y = 0 })
  expect(stage.column(fight, { event = "damage" }, "actor"), { a.id, c.id })
end)

test("hold person takes only a humanoid, for three steps", function()
  local fight, ignis, guard, zombie = range("guard", "zombie")
  load(guard, 1)
  stage.act(fight, ignis, { spell = "hold-person", target = guard })
  stage.act(fight, ignis, { spell = "hold-person", target = zombie })
  expect({ guard.statuses, zombie.statuses, ignis.state.slots }, { { "paralyzed" }, {}, { 9, 7, 9 } })
  fight:play { rounds = 2 }
  expect(stage.column(fight, { event = "status_end" }, "clock_ms"), { 9000 })
end)

test("the cloud's poison bites each step for two rounds, but not the undead", function()
  local fight, ignis, guard, zombie = range("guard", "zombie")
  load(guard, 1, 1, 1, 1, 1)
  load(zombie, 1)
  stage.act(fight, ignis, { spell = "stinking-cloud", target = guard }, { 1, 1, 1, 1 })
  fight:play { rounds = 3 }
  expect(stage.column(fight, { event = "damage" }, "clock_ms"), { 0, 3000, 6000, 9000, 12000 })
  expect({ guard.hp, zombie.hp }, { 8, 22 })
end)

test("resistance halves and vulnerability doubles", function()
  local _, _, golem, skeleton = range("golem", "skeleton")
  expect({ golem:damage(5, { element = "bludgeoning" }), skeleton:damage(5, { element = "bludgeoning" }) }, { 3, 10 })
end)

test("one who both resists and is vulnerable takes half, rounded up, and then double", function()
  local _, _, golem = range("golem")
  golem:set { state = { resists = { "acid" }, vulnerable_to = { "acid", "radiant" } } }
  expect({ golem:damage(8, { element = "acid" }), golem:damage(5, { element = "acid" }) }, { 8, 6 })
  expect(golem:damage(5, { element = "radiant" }), 10)
end)

test("cure wounds wakes a hero who is down", function()
  local fight, ignis = range("guard")
  fight:actor("vance"):damage(99)
  stage.act(fight, ignis, { spell = "cure-wounds", target = "vance" }, { 4 })
  expect(fight:actor("vance").hp, 6)
end)

test("an enemy drops a target that vanishes, and an attack ends the spell", function()
  local fight, ignis, guard = range("guard")
  fight:actor("vance"):set { x = -900 }
  guard:damage(1, { source = ignis })
  stage.act(fight, ignis, { spell = "invisibility" })
  fight:play { rounds = 1 }
  expect(guard.state.mode, "patrol")
  stage.act(fight, ignis, { spell = "magic-missile" }, { 1, 1, 1 })
  expect(ignis.statuses, {})
end)

test("the invisible can be targeted only by one who sees them", function()
  local fight, ignis, guard = range("guard")
  guard:add_status("invisible")
  expect({ ignis:can { spell = "magic-missile", target = guard } }, { false, "Corrupted Guard is invisible" })
  stage.act(fight, ignis, { spell = "see-invisibility" })
  expect(ignis:can { spell = "magic-missile", target = guard }, true)
end)

test("sanctuary lets only healing and itself through", function()
  local fight, ignis, guard = range("guard")
  local vance = fight:actor("vance")
  stage.act(fight, ignis, { spell = "sanctuary", target = vance })
  expect(guard:can { attack = true, target = vance }, false)
  expect(ignis:can { spell = "haste", target = vance }, false)
  expect(ignis:can { spell = "healing-word", target = vance }, true)
end)

test("an order that is wrong says why", function()
  local _, ignis = range("guard")
  ignis:set { state = { slots = { 1 } } }
  for why, order in pairs {
    ["unknown spell `firebal`; did you mean `fireball`?"] = { spell = "firebal" },
    ["Ignis has no slot left for fireball"] = { spell = "fireball" },
    ["Ignis does not know tremor-stomp"] = { spell = "tremor-stomp" },
    ["a hero attacks with its own numbers"] = { attack = true, bonus = 99 },
    ["a point needs both `x` and `y`"] = { walk = true, x = 1 },
    ["`x` must be a number"] = { walk = true, x = "far", y = 1 },
    ["Vance is not a foe"] = { attack = true, target = "vance" },
  } do
    expect({ ignis:can(order) }, { false, why })
  end
end)

test("every listed order is legal", function()
  local _, ignis = range("guard")
  expect(#ignis:orders(), 34)
  for _, order in ipairs(ignis:orders()) do
    expect({ ignis:can(order) }, { true }, order.name)
  end
end)

test("a cast gives its dice, total, DC, centre and targets, and the DC is the caster's", function()
  local fight, ignis, golem = range("golem")
  ignis:set { save_dc = 17 }
  load(golem, 17)
  stage.act(fight, ignis, { spell = "fireball", x = 150, y = 20 }, threes(8))
  local cast, save = fight:events({ event = "cast" })[1], fight:events({ event = "saving_throw" })[1]
  expect({ cast.actor, cast.dice, cast.total, cast.save, cast.dc }, { "ignis", "8d6", 24, "dex", 17 })
  expect({ cast.x, cast.y, cast.radius, cast.targets, cast.faces }, { 150, 20, 180, { golem.id }, threes(8) })
  expect({ save.actor, save.source, save.total, save.dc, save.result }, { golem.id, "ignis", 16, 17, "fail" })
end)

test("a monster's cast may carry its own DC, and a hero's may not", function()
  local fight, ignis, guard = range("guard")
  guard:react { spell = "hold-person", target = ignis, save_dc = 30 }
  fight:play { steps = 1 }
  expect({ stage.column(fight, { event = "saving_throw" }, "dc"), ignis.statuses }, { { 30 }, { "paralyzed" } })
  expect({ ignis:can { spell = "fireball", save_dc = 30 } }, { false, "a hero casts with its own `save_dc`" })
  expect({ guard:can { spell = "shield", save_dc = 9 } }, { false, "shield has no save for `save_dc`" })
end)

test("an immunity to a spell's status is reported, and so is a push", function()
  local fight, ignis, zombie = range("zombie")
  load(zombie, 1, 1)
  stage.act(fight, ignis, { spell = "stinking-cloud", target = zombie })
  expect(stage.column(fight, { event = "unaffected" }, "status"), { "poisoned" })
  stage.act(fight, ignis, { spell = "thunderwave" })
  expect(stage.column(fight, { event = "push", actor = zombie }, "x"), { 170 })
end)
