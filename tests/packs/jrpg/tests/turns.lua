local kit = require "lib/kit"

local function actors(fight, round)
  return kit.column(fight, { event = "action", round = round }, "actor")
end

test("a round goes by priority and then agility", function()
  local fight = kit.round(start("ogre"), { ann = { attack = true }, bo = { attack = true } })
  kit.round(fight, { ann = { attack = true }, bo = { skill = "jab" } })
  expect({ actors(fight, 1), actors(fight, 2) }, { { "ann", "ogre", "bo" }, { "bo", "ann", "ogre" } })
end)

test("guarding comes first, halves damage and ends with the round", function()
  local fight = start("ogre", { party = { "bo" } })
  fight:order("bo", { guard = true })
  fight:play { steps = 1 }
  expect(fight:actor("bo").guarding, true)
  fight:play { rounds = 1 }
  kit.round(fight, { bo = { attack = true } })
  expect(kit.column(fight, { event = "damage", actor = "bo" }, "amount"), { 20, 40 })
end)

test("a hero who is woken in mid-round has no order, and does nothing", function()
  local fight = start("ogre", { party = { "bo" } })
  fight:actor("bo"):add_status("asleep")
  fight:actor("bo"):interrupt()
  fight:play { rounds = 1 }
  expect({ actors(fight, 1), fight:actor("bo").statuses }, { { "ogre" }, {} })
end)

test("by gauge, three times the agility is three times the turns", function()
  local fight = start("tortoise")
  fight:play { rounds = 40 }
  expect(#fight:events { event = "action", actor = "hare" }, 60)
  expect(#fight:events { event = "action", actor = "tortoise" }, 20)
  expect(fight:events()[1].clock_ms, 0)
end)

test("there is no escape from a boss, and a quick party gets away from others", function()
  expect((start("ogre"):actor("ann"):can { escape = true }), false)
  expect(kit.round(start("post"), { ann = { escape = true } }).outcome, "escape")
end)

test("those who fell pay, and a level brings growth and skills", function()
  local fight = start("rat,rat,rat")
  fight:actor("rat#3"):flee()
  fight:play()
  local ending = fight:events({ event = "end" })[1]
  expect({ ending.exp, ending.gold, ending.items }, { 50, 6, { "pelt", "pelt" } })
  expect({ fight:actor("ann").level, fight:actor("ann").max_hp, fight.battle:count("pelt") }, { 2, 210, 3 })
  expect(kit.column(fight, { event = "learn", actor = "bo" }, "name"), { "Flame" })
end)

test("auto-play revives, then heals, and otherwise hits hardest", function()
  local fight = start("straw", { party = { heroes = { { name = "ann" }, { name = "bo", level = 2 } } } })
  local ann, bo = fight:actor("ann"), fight:actor("bo")
  bo:set { mat = 20 }
  expect(bo:auto().skill, "flame")
  bo:set { mp = 16 }
  expect(bo:auto().attack, true)
  ann:set { hp = 50 }
  expect({ bo:auto().skill, bo:auto().target, ann:auto().item }, { "mend", ann, "tonic" })
  fight:order("ann", { item = "tonic", target = ann })
  expect(bo:auto().attack, true)
  ann:set { hp = 0 }
  expect(bo:auto().skill, "raise")
end)

test("a monster with no script heals itself when hurt", function()
  local fight = start("witch")
  fight:actor("witch"):set { hp = 10 }
  expect(kit.round(fight, {}):actor("witch").hp, 70)
end)
