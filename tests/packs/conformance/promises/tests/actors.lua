local game = require "lib/game"
local kit = require "lib/kit"

test("an actor tells who it is", function()
  local mite = kit.start("mite,mite"):actor("mite#2")
  expect({ mite.id, mite.key, mite.name, mite.side, mite.phase }, { "mite#2", "mite", "Mite", "monsters", 0 })
end)

test("a hero has the level that the fight was started at", function()
  expect(kit.start("post", { level = 17 }):actor("gala").level, 17)
end)

for _, stat in ipairs { "hp", "max_hp", "mp", "max_mp", game.attack_stat } do
  test("`set` takes a number or a factor for " .. stat, function()
    local vahn = kit.start("post"):actor("vahn")
    vahn:set { [stat] = 40.9 }
    expect(vahn[stat], 40)
    vahn:set { [stat] = { mul = 0.5 } }
    expect(vahn[stat], 20)
  end)
end

test("`set` changes the name and the element", function()
  local _, post = kit.start("post")
  post:set { name = "Pillar", element = "thunder" }
  expect({ post.name, post.element }, { "Pillar", "thunder" })
end)

test("`set` changes keys of `state`, and leaves the others", function()
  local _, post = kit.start("post")
  post:set { state = { count = 1 } }
  post:set { state = { friend = post } }
  expect({ post.state.count, post.state.friend }, { 1, post })
end)

test("the game keeps nothing in `state`", function()
  local fight, wild = kit.start("wild", { policy = "autoplay" })
  fight:play { rounds = 2 }
  expect({ wild.state, fight:actor("vahn").state, fight.battle.state }, { {}, {}, {} })
end)

test("fields are read-only", function()
  local _, post = kit.start("post")
  expect(kit.refusal("`hp` is read-only", function() post.hp = 1 end), "`hp` is read-only")
end)

test("a label is text, and nil removes it", function()
  local _, post = kit.start("post")
  post:label("fuse", 3)
  expect(post.labels, { fuse = "3" })
  post:label("fuse", nil)
  expect(post.labels, {})
end)

test("`heal` rounds down, and gives the HP gained", function()
  local _, post = kit.start("post")
  post:damage(50)
  expect({ post:heal(100 / 3), post:heal(100) }, { 33, 17 })
end)

test("`revive` restores all HP, or the HP given bare or by name", function()
  local noa = kit.start("post"):actor("noa")
  for _, case in ipairs { { hp = noa.max_hp }, { given = 12, hp = 12 }, { given = { hp = 34 }, hp = 34 } } do
    noa:set { hp = 0 }
    expect({ noa:revive(case.given), noa.hp }, { true, case.hp })
  end
end)

test("`revive` is false for one who stands", function()
  expect(kit.start("post"):actor("noa"):revive(), false)
end)

test("a revived monster acts again", function()
  local fight, brute = kit.start("brute,post")
  brute:set { hp = 0 }
  brute:revive()
  fight:play { rounds = 2 }
  expect(#kit.kinds(fight, brute) > 0, true)
end)

test("the fallen cannot react, take a turn, enter a phase or be given HP", function()
  local _, stager = kit.start("stager,post")
  stager:set { hp = 0 }
  expect(stager:react { wait = true }, false)
  expect(stager:add_turn(), false)
  expect(stager:enter_phase("hidden"), false)
  expect(stager:set { hp = 5 }, false)
end)

test("a fallen actor never stands for its seat's next occupant", function()
  local fight, first = kit.start("squire,post")
  first:set { hp = 0 }
  local second = fight.battle:summon("squire")
  expect({ first.id, first.alive, first:damage(5), second.id, second.hp }, { "squire", false, 0, "squire#2", 50000 })
end)

test("`grow` adds to a hero's stat", function()
  local vahn = kit.start("post"):actor("vahn")
  local before = vahn[game.attack_stat]
  vahn:grow { [game.attack_stat] = 5 }
  expect(vahn[game.attack_stat], before + 5)
end)

test("`saw` tells of a banner since the hero's last order", function()
  local fight = kit.start("post")
  local vahn = fight:actor("vahn")
  fight.battle:say { text = "Beware." }
  expect(vahn:saw("Beware."), true)
  kit.round(fight)
  expect(vahn:saw("Beware."), false)
end)
