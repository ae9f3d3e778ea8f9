local game = require "lib/game"
local kit = require "lib/kit"

-- Each gives the fight, the attacker, the target, and a function that plays the attacker's combo of two blows.
local COMBOS = {
  hero = function()
    local fight, post = kit.start("post,squire")
    return fight, fight:actor("vahn"), post, function() kit.round(fight, { vahn = game.combo(post) }) end
  end,
  monster = function()
    local fight, post = kit.start("post,squire")
    return fight, post, fight:actor("noa"), function() post:react(game.monster_combo("noa")) end
  end,
}

for user, open in pairs(COMBOS) do
  local combo = "a " .. user .. "'s combo "

  test(combo .. "gives one `damage` event, with the total", function()
    local fight, _, target, play = open()
    target:add_status("flat")
    play()
    expect(kit.column(fight, { event = "damage" }, "amount"), { 14 })
  end)

  test(combo .. "runs `before_damage` for each blow, and `on_damage` once", function()
    local fight, _, target, play = open()
    target:add_status("flat")
    target:add_status("watched")
    play()
    expect(kit.printed(fight), { "before_damage", "before_damage", "on_damage" })
    expect(target.state.on_damage.amount, 14)
  end)

  test(combo .. "runs `on_dealt` once, with the total", function()
    local fight, attacker, target, play = open()
    target:add_status("flat")
    attacker:add_status("thirsty")
    play()
    expect(kit.printed(fight), { "14\t14" })
  end)

  test(combo .. "runs `on_lethal` once, with the total", function()
    local fight, _, target, play = open()
    target:set { hp = 3 }
    target:add_status("flat")
    target:add_status("watched")
    play()
    expect(kit.printed(fight), { "before_damage", "before_damage", "on_lethal", "on_damage", "on_down" })
    expect(target.state.on_lethal.amount, 14)
  end)

  test(combo .. "stops when its user can no longer act", function()
    local fight, _, target, play = open()
    target:add_status("flat")
    target:add_status("stunning")
    play()
    expect(kit.column(fight, { event = "damage" }, "amount"), { 7 })
  end)

  test(combo .. "stops when its user falls", function()
    local fight, _, target, play = open()
    target:add_status("late")
    target:add_status("fatal")
    play()
    expect(#kit.printed(fight), 1)
  end)
end

test("a last stand outlasts a combo", function()
  local fight, zealot = kit.start("zealot")
  zealot:set { hp = 3 }
  zealot:add_status("flat")
  kit.round(fight, { vahn = game.combo(zealot) })
  expect(zealot.hp, 1)
end)

test("a counter answers a combo once", function()
  local fight, post = kit.start("post")
  post:add_status("riposte")
  kit.round(fight, { vahn = game.combo(post) })
  expect(#fight:events { event = "action", reaction = true }, 1)
end)
