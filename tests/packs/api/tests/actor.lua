local kit = require "lib/kit"

local function post()
  local fight = start("post", { level = 30 })
  return fight:actor("post"), fight
end

test("an actor tells who it is", function()
  local mite = start("mite,mite", { level = 30 }):actor("mite#2")
  expect({ mite.id, mite.key, mite.name, mite.side, mite.phase }, { "mite#2", "mite", "Mite", "monsters", 0 })
end)

test("a hero has the level that the fight was started at", function()
  expect(start("post", { level = 17 }):actor("gala").level, 17)
end)

for stat in ("hp max_hp mp max_mp ap attack udf ldf agility speed intelligence"):gmatch("%S+") do
  test(stat .. " is set plainly or by a factor", function()
    local vahn = select(2, post()):actor("vahn")
    vahn:set { [stat] = 40.9 }
    expect(vahn[stat], 40)
    vahn:set { [stat] = { mul = 0.5 } }
    expect(vahn[stat], 20)
  end)
end

test("defence sets both defences", function()
  local actor = post()
  actor:set { defence = 9 }
  expect({ actor.udf, actor.ldf }, { 9, 9 })
end)

test("the name, the element and the state can be set", function()
  local actor = post()
  actor:set { name = "Pillar", element = "water", state = { a = 1 } }
  actor:set { state = { b = actor } }
  expect({ actor.name, actor.element, actor.state }, { "Pillar", "water", { a = 1, b = actor } })
end)

test("fields are read-only", function()
  local actor = post()
  expect(kit.refusal("`hp` is read-only", function() actor.hp = 1 end), "`hp` is read-only")
end)

test("a label is shown, and removed with nil", function()
  local actor, fight = post()
  actor:label("fuse", 3)
  actor:label("fuse")
  expect(kit.column(fight, { event = "label" }, "key"), { "fuse", "fuse" })
  expect(kit.column(fight, { event = "label" }, "text"), { "3" })
end)

test("a third of 100 heals 33", function()
  local actor = post()
  actor:set { hp = 1 }
  expect(actor:heal(100 / 3), 33)
end)

test("a hero learns a spell once", function()
  local vahn = start("post", { level = 1 }):actor("vahn")
  expect({ vahn:learn(0x89), vahn:learn(0x89) }, { true, false })
end)

test("a hero grows by a table, or by a stat and an amount", function()
  local vahn = select(2, post()):actor("vahn")
  local before = vahn.max_hp
  vahn:grow { max_hp = 5 }
  vahn:grow("max_hp", 2)
  expect(vahn.max_hp, before + 7)
end)
