local kit = require "lib/kit"

local function order(action, status)
  local fight = start("post,squire", { level = 30 })
  fight.battle:give("Healing Leaf")
  fight:actor("vahn"):set { hp = 100, ap = 100 }
  if status then
    fight:actor("vahn"):add_status(status)
  end
  return kit.play(fight, 1, { vahn = action })
end

for kind, action in pairs {
  attack = { arts = "UDU" }, item = { item = "Healing Leaf" }, spirit = { spirit = true }, wait = { wait = true },
  escape = { escape = true }, move = { move = "leech" },
} do
  test("a hero can be ordered to " .. kind, function()
    expect(kit.kinds(order(action), "vahn"), { kind })
  end)
end

test("a custom move runs on its target", function()
  local fight = order { move = "leech", target = "squire" }
  expect({ fight:actor("squire").hp, fight:actor("vahn").hp }, { 49975, 125 })
end)

test("before_action replaces a hero's order", function()
  expect(kit.kinds(order({ arts = "U" }, "meek"), "vahn"), { "spirit" })
end)

test("false from before_action cancels it", function()
  expect(kit.kinds(order({ arts = "U" }, "frozen"), "vahn"), {})
end)

test("before_action may hand back the action with another target", function()
  local fight = order({ arts = "U", target = "post" }, "contrary")
  expect(kit.column(fight, { event = "damage" }, "actor"), { "squire" })
end)

test("on_action is told the kind, the targets and the arts", function()
  local fight = order({ arts = "UDU", target = "squire" }, "noted")
  expect(fight:actor("vahn").state.seen, { "attack", "squire", false, { "Somersault" } })
end)

test("a monster casts a Seru spell, and pays for it", function()
  local fight = start("post", { level = 30 })
  local spell = fight.battle:spell(0x81)
  fight:actor("post"):react { spell = spell.name, target = "gala" }
  expect(kit.column(fight, { event = "damage" }, "actor"), { "gala" })
  expect(fight:actor("post").mp, 500 - spell.mp)
end)

test("every listed order is legal", function()
  local vahn = start("post", { level = 30 }):actor("vahn")
  local orders = vahn:orders()
  expect(#orders > 3, true)
  for _, listed in ipairs(orders) do
    expect({ vahn:can(listed) }, { true }, listed.name)
  end
end)

test("can says why not", function()
  local vahn = start("post", { level = 30 }):actor("vahn")
  vahn:learn(0x81)
  vahn:set { mp = 0 }
  local ok, why = vahn:can { spell = 0x81 }
  expect({ ok, why:match("MP") }, { false, "MP" })
end)

test("a reaction with a swing that the monster lacks is still a reaction", function()
  local fight = start("post", { level = 30 })
  fight:actor("post"):react { attack = 7 }
  fight:play { steps = 1 }
  expect(#fight:events { event = "action", actor = "post", reaction = true }, 1)
end)
