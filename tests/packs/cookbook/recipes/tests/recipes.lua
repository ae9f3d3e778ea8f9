-- One test for each recipe of docs/cookbook.md, named after the recipe's file. The recipe's monster is the whelp.

local game = require "lib/game"

-- Gives a fight against a sturdy whelp, the whelp, the hero who has a fire spell, and the other hero.
local function open(monsters)
  local fight = start(monsters or "whelp", { party = game.party })
  local whelp = fight:actor("whelp")
  whelp:set { max_hp = 50000, hp = 50000 }
  return fight, whelp, fight:actor(game.caster), fight.battle.party[2]
end

-- Plays rounds in which the caster has `order`, if one is given, and every other hero who takes orders waits.
local function play(fight, rounds, order)
  for _ = 1, rounds do
    for _, hero in ipairs(fight.battle.party) do
      if hero.fights_for == "party" then
        fight:order(hero, hero.id == game.caster and order or { wait = true })
      end
    end
    fight:play { rounds = 1 }
  end
end

local function count(fight, filter)
  return #fight:events(filter)
end

test("counter", function()
  local fight, _, caster = open()
  play(fight, 1, { attack = true })
  local counters = fight:events { event = "action", reaction = true }
  expect({ #counters, counters[1].targets }, { 1, { caster.id } })
end)

test("reflect", function()
  local fight, whelp, caster = open()
  play(fight, 1, game.fire_spell)
  expect({ whelp.hp, count(fight, { event = "damage", actor = caster, source = caster }) }, { whelp.max_hp, 1 })
end)

test("silence", function()
  local _, whelp, caster = open()
  expect({ caster:can(game.fire_spell) }, { true })
  whelp:react { move = "Hush" }
  expect({ caster:can(game.fire_spell) }, { false, caster.name .. " is silenced" })
end)

test("zombie", function()
  local fight, whelp, caster = open()
  expect({ whelp:heal(40), whelp.hp }, { 0, whelp.max_hp - 40 })
  local revival = { item = game.reviving_item, target = whelp }
  fight.battle:take(game.reviving_item, 99)
  expect(caster:is_offered(revival), false, "with none in the bag")
  fight.battle:give(game.reviving_item)
  expect(caster:is_offered(revival), true)
  play(fight, 1, revival)
  expect(fight.outcome, "victory")
end)

test("charm", function()
  local fight, whelp, caster, friend = open()
  whelp:react { move = "Beguile", target = friend }
  friend:react { attack = true }
  expect(fight:events({ event = "action", actor = friend })[1].targets, { caster.id })
  friend:damage(1)
  expect(friend.fights_for, "party")
end)

test("taunt", function()
  local fight, whelp, caster = open()
  caster:set { max_hp = 9999, hp = 9999 }
  caster:react { move = "Provoke" }
  play(fight, 1)
  for _ = 1, 5 do
    whelp:add_turn()
  end
  play(fight, 1)
  local attacks = fight:events { event = "action", actor = whelp }
  expect(#attacks, 7)
  for _, attack in ipairs(attacks) do
    expect(attack.targets, { caster.id })
  end
end)

test("flee", function()
  local fight, whelp = open()
  play(fight, 1)
  whelp:damage(25001)
  play(fight, 2)
  local ending = fight:events({ event = "end" })[1]
  expect({ count(fight, { event = "flee", round = 3 }), ending.outcome, ending.exp }, { 1, "victory", 0 })
end)

test("steal", function()
  local fight, whelp = open("whelp,slime")
  local bag_before = fight.battle.bag
  whelp:react { move = "Steal" }
  expect(count(fight, { event = "take" }), 1)
  whelp:damage(whelp.hp)
  expect(fight.battle.bag, bag_before)
end)

test("shield", function()
  local fight, whelp = open()
  whelp:damage(1, { element = "fire" })
  play(fight, 1, game.fire_spell)
  whelp:damage(1, { element = "fire" })
  expect(whelp:damage(10), 20)
  play(fight, 2)
  expect({ count(fight, { event = "action", actor = whelp }), whelp.labels.shield }, { 1, "3" })
end)

test("countdown", function()
  local fight, whelp = open()
  play(fight, 3)
  expect({ whelp.labels.countdown, count(fight, { event = "damage" }) }, { "1", 0 })
  play(fight, 1)
  expect(count(fight, { event = "damage", source = whelp }), 2)
end)

test("forms", function()
  local fight, whelp = open()
  whelp:set { hp = 5 }
  play(fight, 1, game.fire_spell)
  expect({ whelp.name, whelp.hp }, { "Moth", 3000 })
  whelp:damage(99999)
  expect(fight.outcome, "victory")
end)

test("last_attack", function()
  local fight, whelp = open()
  whelp:damage(99999)
  expect({ count(fight, { event = "damage", source = whelp }), fight.outcome }, { 2, "victory" })
end)
