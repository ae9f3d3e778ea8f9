-- What the API has for Legaia alone. What it promises in every game is in tests/packs/conformance.

local kit = require "lib/kit"

local function open(key)
  local fight = start(key, { level = 30 })
  return fight, fight:actor(key), fight:actor("noa")
end

for kind, action in pairs { spirit = { spirit = true }, escape = { escape = true } } do
  test("a hero can be ordered to " .. kind, function()
    expect(kit.kinds(kit.play(open("post"), 1, { vahn = action }), "vahn"), { kind })
  end)
end

test("Spirit holds from the moment of the order", function()
  local fight, _, noa = open("post")
  fight:order(noa, { spirit = true })
  expect(noa.guarding, true)
end)

test("`on_action` is told the arts", function()
  local fight = open("post")
  fight:actor("vahn"):set { ap = 100 }
  fight:actor("vahn"):add_status("noted")
  kit.play(fight, 1, { vahn = { arts = "UDU" } })
  expect(fight:actor("vahn").state.arts_used, { "Somersault" })
end)

test("true from `can_use` does not allow more arrows than fit", function()
  local _, _, noa = open("post")
  noa:add_status("traitor")
  expect((noa:can { arts = "UUUUUUUUU", target = "vahn" }), false)
end)

test("a monster pays a Seru spell's own cost", function()
  local fight, post = open("post")
  local spell = fight.battle:spell(0x81)
  post:react { spell = spell.name, target = "gala" }
  expect(post.mp, 500 - spell.mp)
end)

test("a reaction with a swing that the monster lacks is still a reaction", function()
  local fight, post = open("post")
  post:react { attack = 7 }
  expect(#fight:events { event = "action", actor = "post", reaction = true }, 1)
end)

for _, stat in ipairs { "ap", "udf", "ldf", "agility", "speed", "intelligence" } do
  test("`set` takes a number or a factor for " .. stat, function()
    local _, _, noa = open("post")
    noa:set { [stat] = 40.9 }
    expect(noa[stat], 40)
    noa:set { [stat] = { mul = 0.5 } }
    expect(noa[stat], 20)
  end)
end

test("`defence` means both defences, in `set` and in a status", function()
  local _, post = open("post")
  post:set { defence = 50 }
  post:add_status("weak")
  expect({ post.udf, post.ldf }, { 40, 40 })
end)

test("a hero learns a spell once", function()
  local vahn = start("post", { level = 1 }):actor("vahn")
  expect({ vahn:learn(0x89), vahn:learn(0x89) }, { true, false })
end)

test("`grow` also takes a stat and an amount", function()
  local _, _, noa = open("post")
  local before = noa.max_hp
  noa:grow("max_hp", 2)
  expect(noa.max_hp, before + 2)
end)

test("a hero has gear, and a monster has none", function()
  local _, post, noa = open("post")
  expect({ #noa.gear > 0, post.gear }, { true, {} })
end)

test("`summon` takes a retail name", function()
  expect(open("post").battle:summon("Gimard").side, "monsters")
end)

test("a name that several share is refused with their ids", function()
  local battle = open("post").battle
  local _, message = pcall(battle.summon, battle, "Cort")
  expect(message:match("%d+, %d+") ~= nil, true)
end)

test("a Lua data key replaces the TOML one", function()
  local _, layered = open("layered")
  expect({ layered:add_status("venom"), layered:add_status("sleep") }, { false, true })
end)

test("a Lua hook adds to a TOML boss", function()
  local fight = kit.play(open("layered"), 1)
  expect({ kit.column(fight, { event = "phase" }, "phase"), kit.printed(fight) }, { { 1 }, { "acted" } })
end)

test("`before_status` stops a retail status", function()
  local _, post = open("post")
  post:add_status("wakeful")
  expect({ post:add_status("sleep"), post:add_status("venom") }, { false, true })
end)

test("a sleeper loses its turn", function()
  local fight, duelist = open("duelist")
  duelist:add_status("sleep", 5)
  expect(kit.kinds(kit.play(fight, 1), "duelist"), {})
end)

test("a move aimed at a petrified hero goes to another", function()
  local fight, post, noa = open("post")
  noa:add_status("stone")
  fight:actor("gala"):set { hp = 0 }
  post:react { move = "Bite", target = noa }
  expect(kit.printed(fight), { "vahn" })
end)

for _, kind in ipairs { "attack", "spell" } do
  test("`strike` of the kind " .. kind .. " meets affinity", function()
    local function struck(element)
      local _, post, noa = open("post")
      post:set { attack = 400, intelligence = 400 }
      noa:set { max_hp = 9999, hp = 9999, element = "fire" }
      return post:strike(noa, { kind = kind, power = 60, element = element })
    end
    expect(struck("water") > struck("fire"), true)
  end)
end
