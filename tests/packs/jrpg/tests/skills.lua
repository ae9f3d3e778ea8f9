local kit = require "lib/kit"

local function dealt(fight, source)
  return kit.column(fight, { event = "damage", source = source or "ann" }, "amount")
end

local function reasons(fight, source)
  return kit.column(fight, { event = "miss", source = source }, "reason")
end

test("an attack is four times atk less twice def, with gear and statuses", function()
  local fight = start("post", { party = { heroes = { { name = "ann", gear = { "blade" } } } } })
  kit.round(fight, { ann = { attack = true } })
  fight:actor("ann"):add_status("rage")
  kit.round(fight, { ann = { attack = true } })
  expect(dealt(fight), { 80, 180 })
  expect(fight:actor("ann").gear, { "blade" })
end)

test("a rate multiplies an element, and a negative one heals", function()
  local fight = start("post,straw,cinder")
  fight:actor("cinder"):set { hp = 1 }
  for _, target in ipairs { "post", "straw", "cinder" } do
    kit.round(fight, { ann = { skill = "flame", target = target } })
  end
  expect(dealt(fight), { 60, 120 })
  expect({ fight:actor("cinder").hp, fight:actor("ann").mp }, { 61, 15 })
end)

test("gear has rates too", function()
  local fight = start("post", { party = { heroes = { { name = "ann", gear = { "cloak" } } } } })
  expect(fight:actor("post"):strike(fight:actor("ann"), { kind = "spell", element = "fire" }), 50)
end)

test("a group skill reaches all who stand, and its event lists them", function()
  local fight = start("post,rat,straw")
  fight:actor("rat"):set { hp = 0 }
  kit.round(fight, { ann = { skill = "quake" } })
  local event = fight:events({ event = "action", actor = "ann" })[1]
  expect({ event.kind, event.targets, dealt(fight) }, { "spell", { "post", "straw" }, { 30, 30 } })
end)

test("TP builds up, and pays for a skill of three hits", function()
  local fight = start("post")
  local ann = fight:actor("ann")
  expect({ ann:can { skill = "flurry" } }, { false, "not enough TP" })
  for _, order in ipairs { { attack = true }, { attack = true }, { skill = "flurry" } } do
    kit.round(fight, { ann = order })
  end
  expect({ dealt(fight), ann.tp }, { { 60, 60, 45 }, 10 })
end)

test("a drain takes its share of the HP really lost", function()
  local fight = start("rat,post")
  fight:actor("ann"):set { hp = 1 }
  kit.round(fight, { ann = { skill = "leech", target = "rat" } })
  expect(fight:actor("ann").hp, 5)
end)

test("a blow can be missed, evaded or critical", function()
  local fight = start("post")
  local ann, post = fight:actor("ann"), fight:actor("post")
  for _, figures in ipairs { { 0, 0, 0 }, { 100, 100, 0 }, { 100, 0, 100 } } do
    ann:set { hit = figures[1], crit = figures[3] }
    post:set { eva = figures[2] }
    kit.round(fight, { ann = { attack = true } })
  end
  expect({ reasons(fight, "ann"), dealt(fight) }, { { "missed", "evaded" }, { 180 } })
  expect(#fight:events { event = "critical", actor = "post", round = 3 }, 1)
end)

test("accuracy and variance keep to their figures", function()
  local fight = start("post")
  fight:actor("post"):set { max_hp = 1e6, hp = 1e6 }
  for _ = 1, 100 do
    kit.round(fight, { ann = { skill = "wild" } })
  end
  local amounts = dealt(fight)
  table.sort(amounts)
  expect({ #amounts > 35, #amounts < 65 }, { true, true })
  expect({ amounts[1] >= 900, amounts[1] < 970, amounts[#amounts] > 1030, amounts[#amounts] <= 1100 },
    { true, true, true, true })
end)

test("a revival is offered only for the fallen", function()
  local fight = start("post")
  local ann, bo = fight:actor("ann"), fight:actor("bo")
  expect({ kit.offers(bo, "raise"), (bo:can { skill = "raise" }), (bo:can { skill = "raise", target = ann }) },
    { false, false, false })
  ann:set { hp = 0 }
  expect(kit.offers(bo, "raise"), true)
  kit.round(fight, { bo = { skill = "raise" } })
  expect(ann.hp, 50)
end)

test("an item is used up, and two heroes cannot order the last", function()
  local fight = start("post")
  fight:actor("bo"):set { hp = 1, mp = 0 }
  fight:order("ann", { item = "tonic", target = "bo" })
  expect({ fight:actor("bo"):can { item = "tonic" } }, { false, "there is no tonic to spare" })
  kit.round(fight, { ann = false, bo = { item = "ether" } })
  expect({ fight:actor("bo").hp, fight:actor("bo").mp }, { 101, 7 })
  expect({ fight.battle:count("tonic"), fight.battle.bag }, { 0, { { item = "pelt", count = 1 } } })
end)

test("a hero has only its own skills, at targets in their reach", function()
  local fight = start("post")
  local bo = fight:actor("bo")
  expect(kit.names(bo:orders()), { "Attack", "mend", "purge", "jab", "ether", "Tonic", "Escape", "Guard", "Shove" })
  for _, order in ipairs {
    { skill = "flame" }, { skill = "mend", target = "post" }, { attack = true, target = "ann" },
    { attack = true, hits = 9 },
  } do
    expect((bo:can(order)), false)
  end
end)

test("a sleeper loses its turns until it is hurt", function()
  local fight = kit.round(start("ogre,straw"), { ann = { skill = "lull", target = "ogre" } })
  kit.round(fight, { ann = { skill = "lull", target = "straw" } })
  kit.round(fight, { ann = { attack = true, target = "ogre" } })
  expect(kit.column(fight, { event = "action", actor = "ogre" }, "round"), { 3 })
  expect(reasons(fight, "ann"), { "resisted" })
end)

test("poison leaves 1 HP and can be cured, and regeneration heals", function()
  local fight = start("post")
  local ann, bo = fight:actor("ann"), fight:actor("bo")
  ann:set { hp = 30 }
  bo:set { hp = 30 }
  ann:add_status("poison")
  bo:add_status("regen")
  kit.round(fight, {})
  expect({ ann.hp, bo.hp }, { 10, 40 })
  kit.round(kit.round(fight, {}), { bo = { skill = "purge", target = "ann" } })
  expect({ ann.hp, ann.statuses }, { 1, {} })
end)

test("silence stops magic, even once it is ordered", function()
  local fight = start("post")
  fight:order("ann", { skill = "flame" })
  fight:actor("ann"):add_status("mute")
  kit.round(fight, { ann = false })
  expect({ reasons(fight, "ann"), fight:actor("ann").mp }, { { "silenced" }, 30 })
  expect({ kit.offers(fight:actor("ann"), "Flame"), kit.offers(fight:actor("ann"), "leech") }, { false, true })
end)

test("a skill can run Lua", function()
  expect(kit.round(start("post"), { ann = { skill = "mark" } }):actor("post").labels, { mark = "ann" })
end)
