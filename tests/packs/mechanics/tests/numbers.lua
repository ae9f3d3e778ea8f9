local kit = require "lib/kit"

local function open(name) return kit.open(start(name, { level = 30 })) end

local function struck(options, prepare)
  local fight, post, noa = open("post")
  post:set { attack = 400, intelligence = 400 }
  noa:set { max_hp = 9999, hp = 9999 }
  if prepare then prepare(fight, post, noa) end
  local lost = post:strike(noa, options)
  expect(noa.hp, noa.max_hp - lost)
  return lost
end

for _, kind in ipairs { "attack", "spell" } do
  test("a strike of the kind " .. kind .. " meets power, Spirit, affinity and hooks", function()
    local plain = struck { kind = kind, power = 60 }
    expect(struck { kind = kind, power = 90 } > plain, true)
    expect(struck({ kind = kind, power = 60 }, function(fight) fight:order("noa", { spirit = true }) end) < plain, true)
    expect(struck({ kind = kind, power = 60 }, function(_, _, noa) noa:add_status("doubled") end), 2 * plain)
    local function as_fire(_, _, noa) noa:set { element = "fire" } end
    local function of(element) return struck({ kind = kind, power = 60, element = element }, as_fire) end
    expect(of("water") > of("fire"), true)
  end)
end

test("`hit.lost` leaves out overkill", function()
  local fight, leech, noa = open("leech")
  noa:set { hp = 3 }
  noa:damage(96, { source = leech })
  expect(kit.printed(fight), { "96\t3" })
end)

test("statuses' stats stack in any order, and end without a trace", function()
  for _, order in ipairs { { "rage", "weak" }, { "weak", "rage" } } do
    local _, post = open("post")
    post:set { attack = 101, defence = 50 }
    post:add_status(order[1])
    post:add_status(order[2])
    expect({ post.attack, post.udf, post.ldf }, { 106, 40, 40 })
    post:remove_status(order[1])
    post:remove_status(order[2])
    expect({ post.attack, post.udf }, { 101, 50 })
  end
end)

test("a stat that is set under a status keeps its new value afterwards", function()
  local _, post = open("post")
  post:add_status("rage")
  post:set { attack = 100 }
  expect(post.attack, 150)
  post:remove_status("rage")
  expect(post.attack, 100)
end)

test("scripts count and take what the bag holds", function()
  local battle = open("post").battle
  battle:take("Phoenix", 99)
  expect(battle:give("Phoenix", 3), 3)
  expect({ battle:take("Phoenix", 2), battle:count("Phoenix"), battle:take("Phoenix", 2) }, { 2, 1, 1 })
  expect(battle:count(battle.bag[1].item), battle.bag[1].count)
end)

test("scripts see gear, the stance and who is yet to act", function()
  local fight, post, noa = open("post")
  fight:order(noa, { spirit = true })
  expect({ noa.guarding, post.guarding, #noa.gear > 0, post.gear }, { true, false, true, {} })
  local waiting = fight.battle:upcoming()
  fight:play { steps = 1 }
  expect(fight:events({ event = "action" })[1].actor, waiting[1].id)
  expect(fight.battle:upcoming(), { waiting[2], waiting[3], waiting[4] })
end)
