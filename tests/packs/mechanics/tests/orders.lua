local kit = require "lib/kit"

local function open(name) return kit.open(start(name, { level = 30 })) end

local function listed(actor, name)
  for _, order in ipairs(actor:orders()) do
    if order.name == name or order.kind == name then return order end
  end
end

test("`can_use` takes spells out of `can`, `orders` and auto-play", function()
  local fight, _, noa = open("post")
  for _, hero in ipairs(fight.battle.party) do hero:add_status("silence") end
  expect({ noa:can { spell = "Vera" } }, { false, "silenced" })
  expect(listed(noa, "spell"), nil)
  fight:play { rounds = 5 }
  for _, filter in ipairs { { kind = "spell" }, { kind = "item" }, { event = "cancel" } } do
    expect(fight:events(filter), {})
  end
end)

test("auto-play finds another order when its own is forbidden", function()
  local fight, _, noa = open("post")
  noa:add_status("pacifist")
  noa:set { mp = 0 }
  fight:play { rounds = 3 }
  expect({ #kit.kinds(fight, "noa"), table.find(kit.kinds(fight, "noa"), "attack") }, { 3 })
end)

test("`can_use` stops an order given earlier, and a monster's script", function()
  local fight, early, noa = open("early")
  fight:order(noa, { spell = "Vera", target = noa })
  noa:add_status("silence")
  early:add_status("pacifist")
  fight:play { rounds = 1 }
  expect(#fight:events { event = "cancel", actor = "noa", reason = "silenced" }, 1)
  expect(#fight:events { event = "cancel", actor = "early" }, 1)
end)

test("true from `can_use` allows a target, and nothing else", function()
  local fight, _, noa = open("post")
  expect(noa:can { attack = true, target = "vahn" }, false)
  noa:add_status("traitor")
  expect(#listed(noa, "attack").targets, 4)
  expect(noa:can { arts = "UUUUUUUUU", target = "vahn" }, false)
  kit.play(fight, 1, { noa = { attack = true, target = "vahn" } })
  expect(fight:events({ event = "action", actor = "noa" })[1].targets, { "vahn" })
end)

test("`can_use` sees its file's locals, and may not change the fight", function()
  local fight, _, noa = open("post")
  noa:add_status("sealable")
  kit.play(fight, 1)
  expect({ noa:can { spirit = true } }, { false, "sealed" })
  fight:actor("vahn"):add_status("meddler")
  expect(kit.refusal("may only look", function() fight:actor("vahn"):can { spirit = true } end), "may only look")
end)

test("a move runs once for each that it reaches, and costs MP once", function()
  local fight, caster = open("caster")
  expect(kit.printed(kit.play(fight, 1)), { "vahn", "noa", "gala" })
  expect(caster.mp, caster.max_mp - 200)
  expect(kit.column(kit.play(fight, 2), { event = "miss" }, "reason"), { "not enough MP" })
end)

test("`users` and `menu` say who has a move", function()
  local fight, _, noa = open("post")
  expect({ noa:can { move = "Sweep" } }, { false, "only the monsters can use Sweep" })
  expect({ listed(noa, "Shout").cost, listed(noa, "Shout").targets }, { 1, { noa } })
  fight:actor("vahn"):set { hp = 0 }
  expect({ listed(noa, "Bite"), listed(noa, "Raise") }, {})
  noa:add_status("trained")
  expect(listed(noa, "Raise").targets, { fight:actor("vahn") })
end)
