local kit = require "lib/kit"

local function open(name) return kit.open(start(name, { level = 30 })) end

test("the side that falls first loses", function()
  local fight, post = open("post")
  post:add_status("doom")
  post:add_status("arson")
  expect(kit.play(fight, 1).outcome, "victory")
  expect(#fight.battle.party, 3)
end)

test("a last attack happens, from `on_down` or `on_lethal`", function()
  for early, name in pairs { [false] = "Earthquake", [true] = "Bite" } do
    local fight, bomber = open("bomber")
    bomber:set { state = { early = early } }
    bomber:damage(bomber.hp)
    expect(kit.column(fight, { event = "action", actor = "bomber" }, "name"), { name })
    expect(#fight:events { event = "damage", source = "bomber" }, early and 0 or 3)
    expect(fight.outcome, "victory")
  end
end)

test("a last attack that fells the party makes a tie, which is a defeat", function()
  local fight, bomber = open("bomber")
  for _, hero in ipairs(fight.battle.party) do hero:set { hp = 1 } end
  bomber:damage(bomber.hp)
  expect(fight.outcome, "defeat")
end)

test("what cannot happen gives false", function()
  local fight, bomber = open("bomber,post")
  bomber:damage(bomber.hp)
  expect(bomber.state.countered, false)
  expect({ bomber:react { wait = true }, bomber:add_turn(), bomber:set { hp = 5 } }, { false, false, false })
  expect({ fight.battle:take("Vahn Fist"), fight.battle:give("Phoenix", 0) }, { false, false })
end)
