-- What any boss's script can do holds under this ruleset too.

local kit = require "lib/kit"

test("a move strikes a whole side by the game's formula, while its MP lasts", function()
  local fight = kit.round(kit.round(start("thief"), { ann = { attack = true } }), {})
  expect(kit.column(fight, { event = "damage", source = "thief" }, "amount"), { 80, 40, 20 })
  expect(kit.column(fight, { event = "action", actor = "thief" }, "name"), { "Sweep", "Attack" })
end)

test("a move in the menu is a hero's order", function()
  local fight = kit.round(start("straw"), { ann = { move = "Shove" } })
  expect(kit.column(fight, { event = "damage", source = "ann" }, "amount"), { 240 })
  expect({ fight:actor("ann").mp, kit.offers(fight:actor("ann"), "Shove") }, { 5, false })
end)

test("can_use forbids an order, in the list and for auto-play", function()
  local fight = start("straw", { party = { heroes = { { name = "bo", level = 2 } } } })
  local bo = fight:actor("bo")
  bo:set { mat = 20 }
  expect(bo:auto().skill, "flame")
  bo:add_status("sealed")
  expect({ bo:can { skill = "flame" } }, { false, "sealed" })
  expect({ kit.offers(bo, "Flame"), bo:auto().attack }, { false, true })
end)

test("before_affected turns one target's share of a group spell", function()
  local fight = start("post,straw")
  fight:actor("post"):add_status("mirror")
  kit.round(fight, { ann = { skill = "quake" } })
  expect(kit.column(fight, { event = "damage", source = "ann" }, "actor"), { "ann", "straw" })
end)

test("a script counts, takes and gives items by their keys", function()
  local battle = start("post").battle
  expect({ battle:take("tonic", 5), battle:take("tonic"), battle:give("blade"), battle:count("blade") },
    { 1, false, 1, 1 })
  expect(select(2, pcall(battle.count, battle, "tonik")):match("did you mean `tonic`") ~= nil, true)
end)

test("upcoming follows the queue and the gauges", function()
  local fight = start("ogre")
  local ann, bo, ogre = fight:actor("ann"), fight:actor("bo"), fight:actor("ogre")
  expect(fight.battle:upcoming(), { ann, ogre, bo })
  fight:order(bo, { guard = true })
  fight:play { steps = 1 }
  expect(fight.battle:upcoming(), { ann, ogre })
  local race = start("tortoise")
  race:play { steps = 1 }
  expect(race.battle:upcoming()[1].id, "hare")
end)

test("a charmed hero attacks its own side", function()
  local fight = start("post")
  fight:actor("ann"):set { fights_for = "monsters" }
  kit.round(fight, { ann = false })
  expect(kit.column(fight, { event = "damage", source = "ann" }, "actor"), { "bo" })
end)

test("the target rules go by atk, and by who knows how to heal", function()
  local fight = start("post")
  fight:actor("bo"):set { mp = 0 }
  expect({ fight.battle:pick("highest_attack").id, fight.battle:pick("healer").id }, { "ann", "bo" })
end)
