local kit = require "lib/kit"

local function open(name) return kit.open(start(name, { level = 30 })) end

for name, remove in pairs {
  fallen = function(noa) noa:set { hp = 0 } end,
  fled = function(noa) noa:flee() end,
  hidden = function(noa) noa:set { targetable = false } end,
  petrified = function(noa) noa:add_status("stone") end,
} do
  test("a move aimed at a " .. name .. " enemy goes to another", function()
    local fight, _, noa = open("biter")
    remove(noa)
    local bitten = kit.printed(kit.play(fight, 4))
    expect({ #bitten, table.find(bitten, "noa") }, { 4 })
  end)

  test("a redirection to a " .. name .. " actor is passed over", function()
    local fight = open("guarded,post")
    if name == "petrified" then fight:actor("post"):set { hp = 0 } else remove(fight:actor("post")) end
    kit.play(fight, 1, { noa = { attack = true, target = "guarded" } })
    expect(fight:events({ event = "action", actor = "noa" })[1].targets, { "guarded" })
  end)
end

test("a move with nobody in reach says so", function()
  local fight = open("biter")
  for _, hero in ipairs(fight.battle.party) do hero:set { targetable = false } end
  expect(kit.column(kit.play(fight, 1), { event = "miss", actor = "biter" }, "reason"), { "no target" })
end)

test("a move that names a fallen ally keeps it", function()
  for _, name in ipairs { "Raise", "Old Raise" } do
    local fight, _, noa = open("post")
    noa:set { hp = 0 }
    kit.play(fight, 1, { vahn = { move = name, target = noa } })
    expect(noa.alive, true)
  end
end)

test("`before_affected` spares one target of an area spell", function()
  local fight, post, noa = open("post")
  noa:add_status("shy")
  post:react { spell = "Earthquake", ignore_mp = true }
  expect(kit.column(fight, { event = "damage" }, "actor"), { "vahn", "gala" })
end)

test("`before_affected` puts another in a target's place, once", function()
  local fight, post, noa = open("post")
  noa:add_status("mirror")
  post:add_status("mirror")
  post:react { spell = "Earthquake", ignore_mp = true }
  expect(kit.column(fight, { event = "damage" }, "actor"), { "vahn", "post", "gala" })
end)

test("a charmed hero takes no orders and strikes its own side", function()
  local fight, _, noa = open("post")
  noa:set { fights_for = "monsters" }
  expect(kit.refusal("cannot take an order", fight.order, fight, noa, { wait = true }), "cannot take an order")
  fight:play { rounds = 3 }
  for _, targets in ipairs(kit.column(fight, { event = "action", actor = "noa" }, "targets")) do
    expect(targets[1] == "vahn" or targets[1] == "gala", true)
  end
  expect(#kit.kinds(fight, "noa"), 3)
end)

test("a charmed monster's script and AI both turn on its allies", function()
  for _, name in ipairs { "biter", "early", "leech", "caster" } do
    local fight, monster = open(name .. ",post")
    monster:set { fights_for = "party" }
    expect(kit.column(kit.play(fight, 1), { event = "action", actor = name }, "targets"), { { "post" } }, name)
  end
end)
