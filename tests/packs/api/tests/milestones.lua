local kit = require "lib/kit"

test("the battle's hooks run in order, and storage keeps what they write", function()
  local fight = kit.play(start("swarm", { level = 30, storage = { log = {} } }), 1)
  fight:actor("mite"):set { hp = 0 }
  expect(fight.battle.wave, 2)
  fight.battle:finish("escape")
  expect(fight.storage.log, {
    "battle_start 0", "round_start 1", "round_end 1", "round_start 2", "wave 2", "battle_end escape",
  })
end)

test("on_level_up runs for each hero who gains the level", function()
  local fight = start("mite", { level = 1, party = { "vahn", "noa" }, storage = { exp = 2000 } })
  fight:actor("mite"):set { hp = 0 }
  expect(kit.column(fight, { event = "give" }, "count"), { 3, 3 })
end)

test("on_arrive sees the whole line-up, and on_round each round", function()
  local fight = kit.play(start("newcomer,post", { level = 30 }), 1)
  expect(kit.printed(fight), { "arrive\t2", "round\t1", "round\t2" })
end)
