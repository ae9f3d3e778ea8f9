local game = require "lib/game"
local kit = require "lib/kit"

local function after_rounds(key, rounds, options)
  local fight, first = kit.start(key, options)
  fight:play { rounds = rounds }
  return fight, first
end

test("a status's `on_turn` replaces a hero's order", function()
  local fight = kit.start("post")
  fight:actor("gala"):add_status("rabid")
  kit.round(fight, { gala = game.attack() })
  expect(kit.kinds(fight, "gala"), { "move" })
end)

test("a status's `on_turn` outranks a monster's that loads first", function()
  local fight, brute = kit.start("brute")
  brute:add_status("dazed")
  kit.round(fight)
  expect(kit.kinds(fight, brute), { "wait" })
end)

test("of two statuses that give an action, the first declared wins", function()
  local fight, brute = kit.start("brute")
  brute:add_status("rabid")
  brute:add_status("dazed")
  kit.round(fight)
  expect(kit.kinds(fight, brute), { "wait" })
end)

test("every status has its `on_turn`, though another has taken the turn", function()
  local fight, brute = kit.start("brute")
  brute:add_status("dazed")
  brute:add_status("bleeding")
  fight:play { rounds = 2 }
  expect(brute.hp, brute.max_hp - 2)
end)

test("a charge is announced on one turn and released on the next", function()
  local fight, cannon = after_rounds("cannon", 1)
  expect(cannon.charging, true)
  kit.round(fight)
  expect({ kit.kinds(fight, cannon), cannon.charging }, { { "charge", "attack" }, false })
end)

test("a charge shows its `charge_line`", function()
  local fight, cannon = kit.start("cannon")
  cannon:set { name = "Cannon" }
  kit.round(fight)
  expect(kit.column(fight, { event = "banner" }, "text"), { "Cannon takes aim." })
end)

test("`interrupt` breaks a charge", function()
  local fight, cannon = after_rounds("cannon", 1)
  expect({ cannon:interrupt(), cannon:interrupt() }, { true, false })
  kit.round(fight)
  expect(kit.kinds(fight, cannon), { "charge", "charge" })
end)

test("a charge outlasts a turn that a status takes", function()
  local fight, cannon = after_rounds("cannon", 1)
  cannon:add_status("dazed", 1)
  fight:play { rounds = 2 }
  expect(kit.kinds(fight, cannon), { "charge", "wait", "attack" })
end)

test("a charge outlasts a turn that is lost", function()
  local fight, cannon = after_rounds("cannon", 1)
  cannon:add_status("frozen", 1)
  fight:play { rounds = 2 }
  expect(kit.kinds(fight, cannon), { "charge", "attack" })
end)

test("an order cannot charge", function()
  local fight = kit.start("post")
  expect(kit.refusal("charge", fight.order, fight, "noa", { move = "Bite", charge = true }), "charge")
end)

test("a timeline spends a turn on each `act`, and then the phase's moves take over", function()
  expect(kit.kinds(after_rounds("dancer", 5)), { "wait", "wait", "charge", "move", "spell" })
end)

test("`act` returns on the next turn", function()
  expect(kit.printed(after_rounds("dancer", 3)), { "2", "3" })
end)

test("`on_turn` outranks the timeline, which keeps its place", function()
  local fight, dancer = after_rounds("dancer", 1)
  dancer:set { state = { is_distracted = true } }
  kit.round(fight)
  dancer:set { state = { is_distracted = false } }
  fight:play { rounds = 2 }
  expect(kit.kinds(fight, dancer), { "wait", "move", "wait", "charge" })
end)

test("each actor has a timeline of its own", function()
  local fight = after_rounds("dancer", 2)
  local second = fight.battle:summon("dancer")
  fight:play { rounds = 3 }
  local kinds = kit.kinds(fight, second)
  expect({ kinds[1], kinds[2] }, { "wait", "wait" })
end)

test("`act` is refused outside a timeline", function()
  local fight = kit.start("post")
  local wanted = "legal only in the actor's own `timeline`"
  expect(kit.refusal(wanted, kit.round, fight, { vahn = { move = "Misplaced Act" } }), wanted)
end)

test("weights of 0.9 and 0.1 draw nine to one", function()
  local fight = after_rounds("gambler", 199)
  local bites = #fight:events { event = "action", name = "Bite" }
  local waits = #fight:events { event = "action", actor = "gambler", kind = "wait" }
  expect(bites + waits, 199)
  expect(waits > 8 and waits < 35, true, waits)
end)

test("a move sits out the turns of its `cooldown`", function()
  expect(kit.kinds(after_rounds("cooler", 4)), { "move", "wait", "wait", "move" })
end)

test("functions give weights and targets", function()
  local fight, chooser = after_rounds("chooser", 1)
  chooser:set { state = { mark = fight:actor("gala") } }
  fight:play { rounds = 2 }
  expect(kit.targets(fight, chooser), { {}, { "gala" }, { "gala" } })
end)

test("a policy gives orders, and nil leaves one to auto-play", function()
  local fight = after_rounds("post", 2, { policy = "noa_bites" })
  local auto_played = after_rounds("post", 2, { policy = "autoplay" })
  expect(kit.kinds(fight, "noa"), { "move", "move" })
  expect(kit.kinds(fight, "gala"), kit.kinds(auto_played, "gala"))
end)

test("a policy's draws leave the fight's dice alone", function()
  local fight = after_rounds("brute", 2, { policy = "gambling" })
  local auto_played = after_rounds("brute", 2, { policy = "autoplay" })
  expect(fight:events(), auto_played:events())
end)

for name, wanted in pairs { wordy = "must be a table", meddling = "may only look", forgetful = "readonly" } do
  test("a " .. name .. " policy is refused", function()
    expect(kit.refusal(wanted, after_rounds, "post", 1, { policy = name }), wanted)
  end)
end
