local kit = require "lib/kit"

local function post_with(...)
  local fight = start("post", { level = 30 })
  for _, name in ipairs { ... } do
    fight:actor("post"):add_status(name)
  end
  return fight, fight:actor("post")
end

test("a lethal hit runs its hooks in order", function()
  local fight, post = post_with("watched")
  post:damage(99999, { source = fight:actor("noa"), element = "fire" })
  local hit = " noa>post script fire"
  expect(kit.printed(fight), { "before_damage" .. hit, "on_lethal" .. hit, "on_damage" .. hit, "on_down" })
end)

test("before_damage sees each hit of a combo, and the rest see its total", function()
  local fight, post = post_with("flat", "late")
  kit.play(fight, 1, { vahn = { arts = "UU" } })
  expect(kit.printed(fight), { "7", "7" })
  expect(kit.column(fight, { event = "damage", actor = post }, "amount"), { 14 })
end)

test("on_dealt tells the attacker the total and the action", function()
  local fight = post_with("flat")
  fight:actor("vahn"):add_status("watched")
  kit.play(fight, 1, { vahn = { arts = "UU" } })
  expect(fight:actor("vahn").state, { on_dealt = 14, action = "attack" })
end)

test("poison has no source", function()
  local fight = post_with()
  fight:actor("vahn"):add_status("watched")
  fight:actor("vahn"):add_status("venom")
  expect(kit.printed(kit.play(fight, 2))[2], "on_damage nil>vahn status nil")
end)

test("a returned amount rounds down", function()
  local _, post = post_with("halved")
  expect(post:damage(15), 7)
end)

test("false cancels the hit and the handlers after it", function()
  local fight, post = post_with("sealed", "late")
  expect(post:damage(15), 0)
  expect(kit.printed(fight), {})
end)

test("raw damage skips before_damage", function()
  local _, post = post_with("sealed")
  expect(post:damage(15, { raw = true }), 15)
end)

test("true from on_lethal leaves 1 HP", function()
  local _, post = post_with("undying")
  post:damage(99999)
  expect({ post.hp, post.alive }, { 1, true })
end)

test("before_heal changes a heal", function()
  local _, post = post_with("halved")
  post:set { hp = 100 }
  expect(post:heal(50), 25)
end)

test("the heal hooks run at full HP", function()
  local _, post = post_with("watched")
  post:heal(50)
  expect(post.state, { before_heal = 50, on_heal = 0 })
end)
