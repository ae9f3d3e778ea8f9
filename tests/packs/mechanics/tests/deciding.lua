local kit = require "lib/kit"

local function open(name) return kit.open(start(name, { level = 30 })) end

test("a status decides before a script that loads first", function()
  local fight, early = open("early")
  early:add_status("stun")
  expect(kit.kinds(kit.play(fight, 1), "early"), { "wait" })
end)

test("a status that takes the turn leaves another's `on_turn` to run", function()
  local fight, early = open("early")
  early:add_status("stun")
  early:add_status("bleed")
  kit.play(fight, 2)
  expect(early.hp, early.max_hp - 2)
end)

test("a stun holds a charge back, and does not lose it", function()
  local fight, late = open("late")
  kit.play(fight, 1)
  late:add_status("stun", 1)
  expect(kit.kinds(kit.play(fight, 2), "late"), { "charge", "wait", "attack" })
end)

test("`cannot_act` takes turns, orders and reactions", function()
  local fight, early, noa = open("early")
  early:add_status("frozen")
  noa:add_status("frozen")
  expect(early:react { attack = 0 }, false)
  fight:play { rounds = 1 }
  expect({ kit.kinds(fight, "early"), kit.kinds(fight, "noa") }, { {}, {} })
end)

test("weights of 0.9 and 0.1 draw nine to one", function()
  local fight = kit.play(open("gambler"), 199)
  local bites, waits = #fight:events { name = "Bite" }, #fight:events { actor = "gambler", kind = "wait" }
  expect(bites + waits, 199)
  expect(waits > 8 and waits < 35, true, waits)
end)

test("a cancelled action is an event that names the hook", function()
  local fight, _, noa = open("post")
  noa:add_status("gagged")
  kit.play(fight, 1, { noa = { spirit = true } })
  local event = fight:events({ event = "cancel" })[1]
  expect({ event.actor, event.name, event.by }, { "noa", "Spirit", "before_action of status gagged" })
end)
