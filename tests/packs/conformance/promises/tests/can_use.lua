local game = require "lib/game"
local kit = require "lib/kit"

local function noa_with(status, options)
  local fight = kit.start("post,squire", options)
  local noa = fight:actor("noa")
  noa:add_status(status)
  return fight, noa
end

test("`can` gives the reason of `can_use`", function()
  local _, noa = noa_with("mute")
  expect({ noa:can(game.spell()) }, { false, "silenced" })
end)

test("`orders` leaves out what `can_use` forbids", function()
  local fight, noa = noa_with("mute")
  expect(kit.listed(fight:actor("vahn"), "spell").kind, "spell")
  expect(kit.listed(noa, "spell"), nil)
end)

test("waiting is always allowed", function()
  local _, noa = noa_with("bound")
  expect({ noa:can { wait = true } }, { true })
end)

for status, kind in pairs { mute = "spell", pacifist = "attack" } do
  test("auto-play finds another order when `can_use` forbids each " .. kind, function()
    local fight = noa_with(status, { policy = "autoplay" })
    fight:play { rounds = 3 }
    local kinds = kit.kinds(fight, "noa")
    expect({ #kinds, table.find(kinds, kind) }, { 3 })
  end)
end

test("`can_use` cancels an order that was given earlier", function()
  local fight = kit.start("post")
  fight:order("gala", game.spell())
  fight:actor("gala"):add_status("mute")
  kit.round(fight)
  expect(kit.column(fight, { event = "cancel", actor = "gala" }, "reason"), { "silenced" })
end)

test("`can_use` cancels what a monster's `on_turn` gives", function()
  local fight, brute = kit.start("brute")
  brute:add_status("pacifist")
  kit.round(fight)
  expect(kit.column(fight, { event = "cancel", actor = brute }, "reason"), { "peaceful" })
end)

test("a phase's draw leaves out a move that `can_use` forbids", function()
  local fight, picky = kit.start("picky")
  picky:add_status("mute")
  fight:play { rounds = 5 }
  expect(kit.kinds(fight, picky), table.create(5, "attack"))
end)

test("an action with no target is aimed among those that `can_use` allows", function()
  local fight, duelist = kit.start("duelist")
  duelist:add_status("fixated")
  fight:play { rounds = 2 }
  expect(kit.targets(fight, duelist), table.create(4, { "gala" }))
end)

test("an action that names a forbidden actor is cancelled", function()
  local fight, brute = kit.start("brute")
  brute:add_status("fixated")
  kit.round(fight)
  expect(kit.column(fight, { event = "cancel", actor = brute }, "reason"), { "fixated" })
end)

test("the game's AI takes a legal action in place of a forbidden one", function()
  local fight, wild = kit.start("wild")
  wild:add_status("fixated")
  fight:play { rounds = 3 }
  expect(kit.targets(fight, wild), table.create(3, { "gala" }))
end)

test("`orders` lists only the targets that `can_use` allows", function()
  local fight, noa = noa_with("fixated")
  expect(kit.listed(noa, "attack").targets, { fight:actor("squire") })
end)

test("true from `can_use` allows an attack on an ally", function()
  local fight = noa_with("lawless")
  expect((fight:actor("gala"):can(game.attack("vahn"))), false)
  kit.round(fight, { noa = game.attack("vahn") })
  expect(kit.hurt_by(fight, "noa"), { "vahn" })
end)

for name, revival in pairs {
  ["the game's revival"] = game.revival("post"),
  ["a move for the fallen"] = { move = "Raise", target = "post" },
} do
  test("true from `can_use` allows " .. name .. " on an enemy who stands, though nobody is down", function()
    local fight = noa_with("lawless")
    kit.round(fight, { noa = revival })
    expect(kit.targets(fight, "noa"), { { "post" } })
  end)
end

test("`orders` lists a revival that only `can_use` gives a target", function()
  local _, noa = noa_with("lawless")
  local revival = game.revival()
  local targets = {}
  for _, order in ipairs(noa:orders()) do
    if order.item == revival.item and order.spell == revival.spell then
      targets = order.targets
    end
  end
  expect(#targets, 5)
end)

test("true from `can_use` does not allow a move that the actor cannot pay for", function()
  local _, noa = noa_with("lawless")
  noa:set { mp = 0 }
  expect((noa:can { move = "Shout" }), false)
end)

test("true from `can_use` lists the targets that it allows", function()
  local fight, noa = noa_with("lawless")
  expect(table.find(kit.listed(noa, "attack").targets, fight:actor("vahn")) ~= nil, true)
end)

test("true from `can_use` never allows a hidden enemy", function()
  local fight, noa = noa_with("lawless")
  fight:actor("post"):set { targetable = false }
  expect((noa:can(game.attack("post"))), false)
end)

test("`can_use` sees what hooks have written to its file's locals", function()
  local fight, noa = noa_with("sealable")
  kit.round(fight)
  expect({ noa:can(game.attack()) }, { false, "sealed" })
end)

test("`can_use` may not change the fight", function()
  local _, noa = noa_with("meddler")
  expect(kit.refusal("may only look", noa.can, noa, game.attack()), "may only look")
end)
