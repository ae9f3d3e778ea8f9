local game = require "lib/game"
local kit = require "lib/kit"

local function open()
  local fight = kit.start("post,squire")
  return fight.battle, fight
end

test("the sides list who stands, in seat order", function()
  local battle = open()
  battle:actor("noa"):set { hp = 0 }
  expect(battle.party, { battle:actor("vahn"), battle:actor("gala") })
  expect(battle.monsters, { battle:actor("post"), battle:actor("squire") })
end)

test("a fight opens at round 1 and wave 1, with no outcome", function()
  local battle = open()
  expect({ battle.round, battle.wave, battle.outcome }, { 1, 1 })
end)

test("an actor that has not arrived is nil", function()
  expect(open():actor("mite"), nil)
end)

test("`actors` filters by side, key and life", function()
  local battle = open()
  battle:actor("squire"):set { hp = 0 }
  expect({ #battle:actors(), #battle:actors { side = "monsters" }, #battle:actors { key = "noa" } }, { 5, 2, 1 })
  expect(battle:actors { alive = false }, { battle:actor("squire") })
end)

test("`pick` follows its rule, on either side", function()
  local battle = open()
  battle:actor("gala"):set { hp = 1 }
  battle:actor("noa"):set { [game.attack_stat] = 999 }
  battle:actor("squire"):set { hp = 1 }
  expect({ battle:pick("lowest_hp").id, battle:pick("highest_attack").id }, { "gala", "noa" })
  expect(battle:pick("lowest_hp", "monsters").id, "squire")
end)

test("`pick` passes over the hidden", function()
  local battle = open()
  battle:actor("squire"):set { hp = 1, targetable = false }
  expect(battle:pick("lowest_hp", "monsters").id, "post")
end)

test("`roll` gives every number from 0 to n - 1", function()
  local battle = open()
  local seen = {}
  for _ = 1, 40 do
    seen[battle:roll(3)] = true
  end
  expect(seen, { [0] = true, [1] = true, [2] = true })
end)

test("`summon` gives nil once the seats are full", function()
  local battle = open()
  local last
  for _ = 1, 20 do
    last = battle:summon("mite")
  end
  expect({ battle:actor("mite#2").alive, last }, { true })
end)

test("`say` takes a key of dialog.toml, or text", function()
  local battle, fight = open()
  battle:say("hello")
  battle:say { text = "Farewell." }
  expect(kit.column(fight, { event = "banner" }, "text"), { "Well met.", "Farewell." })
end)

test("`emit` records a pack's own event, with actors by id", function()
  local battle, fight = open()
  battle:emit("omen", { over = battle:actor("noa") })
  expect(kit.column(fight, { event = "omen", round = 1 }, "over"), { "noa" })
end)

test("`emit` cannot imitate the fight's own events", function()
  local battle = open()
  expect(kit.refusal("itself records", battle.emit, battle, "damage"), "itself records")
end)

test("`give` and `take` say how many items moved", function()
  local battle = open()
  expect({ battle:give(game.item, 3), battle:take(game.item, 2), battle:count(game.item) }, { 3, 2, 6 })
  expect({ battle:take(game.item, 99), battle:take(game.item), battle:give(game.item, 0) }, { 6, false, false })
end)

test("`give` and `take` are events", function()
  local battle, fight = open()
  battle:give(game.item, 3)
  battle:take(game.item, 2)
  expect(kit.column(fight, { item = game.item }, "count"), { 3, 2 })
end)

test("`bag` lists what `count` counts", function()
  local battle = open()
  expect(battle:count(battle.bag[1].item), battle.bag[1].count)
end)

test("using an item takes it from the bag", function()
  local battle, fight = open()
  kit.round(fight, { vahn = game.healing_item("noa") })
  expect(battle:count(game.item), 4)
end)

test("`upcoming` lists those who are yet to act this round, the next first", function()
  local battle, fight = open()
  -- Where a hero is asked at its turn, the asking is a step of its own.
  while #fight:events { event = "action" } == 0 do
    fight:play { steps = 1 }
  end
  local upcoming = {}
  for index, actor in ipairs(battle:upcoming()) do
    upcoming[index] = actor.id
  end
  kit.round(fight)
  local acted = kit.column(fight, { event = "action", round = 1 }, "actor")
  table.remove(acted, 1)
  expect(upcoming, acted)
end)
