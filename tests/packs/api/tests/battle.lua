local kit = require "lib/kit"

local function open()
  local fight = start("post,squire", { level = 30 })
  return fight.battle, fight
end

test("the sides list who stands, in seat order", function()
  local battle = open()
  battle:actor("noa"):set { hp = 0 }
  expect(battle.party, { battle:actor("vahn"), battle:actor("gala") })
  expect(battle.monsters, { battle:actor("post"), battle:actor("squire") })
end)

test("a fight opens at round 1, wave 1, with no clock", function()
  local battle = open()
  expect({ battle.round, battle.wave, battle.time, battle.outcome }, { 1, 1, 0 })
end)

test("an absent actor is nil", function()
  expect(open():actor("mite"), nil)
end)

test("actors filters by side, key and life", function()
  local battle = open()
  battle:actor("squire"):set { hp = 0 }
  expect({ #battle:actors(), #battle:actors { side = "monsters" }, #battle:actors { key = "noa" } }, { 5, 2, 1 })
  expect(battle:actors { alive = false }, { battle:actor("squire") })
end)

test("pick follows its rule, on either side", function()
  local battle = open()
  battle:actor("gala"):set { hp = 1 }
  battle:actor("noa"):set { attack = 999 }
  battle:actor("squire"):set { hp = 1 }
  expect({ battle:pick("lowest_hp").id, battle:pick("highest_attack").id }, { "gala", "noa" })
  expect(battle:pick("lowest_hp", "monsters").id, "squire")
end)

test("roll gives every number from 0 to n - 1", function()
  local battle, seen = open(), {}
  for _ = 1, 40 do
    seen[battle:roll(3)] = true
  end
  expect(seen, { [0] = true, true, true })
end)

test("summon gives nil once the seats are full", function()
  local battle = open()
  expect({ battle:summon("mite").id, battle:summon("Gimard").side, battle:summon("mite") }, { "mite", "monsters" })
end)

test("a name that several share is refused with their ids", function()
  local battle = open()
  expect(select(2, pcall(battle.summon, battle, "Cort")):match("%d+, %d+") ~= nil, true)
end)

test("say takes a dialog key or text", function()
  local battle, fight = open()
  battle:say("hello")
  battle:say { text = "Farewell." }
  expect(kit.column(fight, { event = "banner" }, "text"), { "Well met.", "Farewell." })
end)

test("emit records a pack's own event, with actors by id", function()
  local battle, fight = open()
  battle:emit("omen", { over = battle:actor("noa") })
  expect(fight:events { event = "omen" }, { { event = "omen", round = 1, over = "noa" } })
end)

test("emit cannot imitate the fight's own events", function()
  local battle = open()
  expect(kit.refusal("itself records", battle.emit, battle, "damage"), "itself records")
end)

test("finish decides the fight", function()
  local battle, fight = open()
  battle:finish("defeat")
  expect({ fight.outcome, battle.outcome }, { "defeat", "defeat" })
end)
