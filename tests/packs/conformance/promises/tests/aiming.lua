local game = require "lib/game"
local kit = require "lib/kit"

for gone, remove in pairs {
  fallen = function(actor) actor:set { hp = 0 } end,
  fled = function(actor) actor:flee() end,
  hidden = function(actor) actor:set { targetable = false } end,
} do
  test("a move aimed at a " .. gone .. " enemy goes to another", function()
    local fight = kit.start("biter")
    remove(fight:actor("noa"))
    fight:play { rounds = 4 }
    local bitten = kit.printed(fight)
    expect({ #bitten, table.find(bitten, "noa") }, { 4 })
  end)

  test("an order whose target has since " .. gone .. " goes to another of its side", function()
    local fight, post = kit.start("post,squire")
    fight:order("gala", game.attack(post))
    remove(post)
    kit.round(fight)
    expect(kit.hurt_by(fight, "gala"), { "squire" })
  end)

  test("a redirection to a " .. gone .. " actor is passed over", function()
    local fight, ward = kit.start("ward,squire")
    remove(fight:actor("squire"))
    kit.round(fight, { noa = game.attack(ward) })
    expect(kit.hurt_by(fight, "noa"), { "ward" })
  end)
end

test("a move with nobody in reach loses the turn, and says so", function()
  local fight = kit.start("biter")
  for _, hero in ipairs(fight.battle.party) do
    hero:set { targetable = false }
  end
  kit.round(fight)
  expect(kit.column(fight, { event = "miss", actor = "biter" }, "reason"), { "no target" })
end)

test("a friendly action with no target goes to its user", function()
  local fight = kit.start("post")
  kit.round(fight, { noa = game.heal() })
  expect(kit.targets(fight, "noa"), { { "noa" } })
end)

for name, revival in pairs {
  ["the game's revival"] = game.revival("noa"),
  ["a move for the fallen"] = { move = "Raise", target = "noa" },
} do
  test(name .. " keeps a target who was already down", function()
    local fight = kit.start("post")
    fight:actor("noa"):set { hp = 0 }
    kit.round(fight, { vahn = revival })
    expect(fight:actor("noa").alive, true)
  end)
end

test("a move with no `reach` keeps an ally who was already down", function()
  local fight = kit.start("post")
  fight:actor("noa"):set { hp = 0 }
  kit.round(fight, { vahn = { move = "Bite", target = "noa" } })
  expect(kit.printed(fight), { "noa" })
end)

test("a phase's target rule wins over the monster's, and a move's over both", function()
  local fight, marksman = kit.start("marksman")
  fight:actor("gala"):set { hp = 2000 }
  fight:actor("noa"):set { [game.attack_stat] = 999 }
  kit.round(fight)
  marksman:enter_phase("own_rule")
  kit.round(fight)
  marksman:enter_phase("move_rule")
  kit.round(fight)
  expect(kit.targets(fight, marksman), { { "gala" }, { "noa" }, { "gala" } })
end)

for kind, action in pairs { attack = game.attack, spell = game.spell } do
  test("`before_targeted` turns a single " .. kind .. " to another", function()
    local fight, ward = kit.start("ward,squire")
    kit.round(fight, { vahn = action(ward) })
    expect(kit.hurt_by(fight, "vahn"), { "squire" })
  end)

  test("false from `before_targeted` cancels a single " .. kind, function()
    local fight, post = kit.start("post")
    post:add_status("elusive")
    kit.round(fight, { vahn = action(post) })
    expect({ kit.hurt_by(fight, "vahn"), #fight:events { event = "cancel" } }, { {}, 1 })
  end)

  test("false from `before_affected` spares the target of a single " .. kind, function()
    local fight, post = kit.start("post")
    post:add_status("shy")
    kit.round(fight, { vahn = action(post) })
    expect({ kit.kinds(fight, "vahn"), kit.hurt_by(fight, "vahn") }, { { kind }, {} })
  end)

  test("`before_affected` sends a single " .. kind .. " back at its user", function()
    local fight, post = kit.start("post")
    post:add_status("mirror")
    kit.round(fight, { vahn = action(post) })
    expect(kit.hurt_by(fight, "vahn"), { "vahn" })
  end)
end

test("`before_targeted` comes for an attack that names no target", function()
  local fight, post = kit.start("post")
  post:add_status("elusive")
  kit.round(fight, { vahn = game.attack() })
  expect(kit.hurt_by(fight, "vahn"), {})
end)

test("`before_targeted` does not come for an area spell", function()
  local fight = kit.start("ward,squire")
  kit.round(fight, { vahn = game.area_spell() })
  expect(kit.hurt_by(fight, "vahn"), { "ward", "squire" })
end)

test("`before_affected` spares one target of an area spell", function()
  local fight, post = kit.start("post")
  fight:actor("noa"):add_status("shy")
  post:react(game.area_spell())
  expect(kit.hurt_by(fight, post), { "vahn", "gala" })
end)

test("`before_affected` puts another in the place of an area spell's target, once", function()
  local fight, post = kit.start("post")
  fight:actor("noa"):add_status("mirror")
  post:add_status("mirror")
  post:react(game.area_spell())
  expect(kit.hurt_by(fight, post), { "vahn", "post", "gala" })
end)

test("an area spell passes over a hidden enemy", function()
  local fight, post = kit.start("post,squire")
  post:set { targetable = false }
  kit.round(fight, { vahn = game.area_spell() })
  expect(kit.hurt_by(fight, "vahn"), { "squire" })
end)

test("an order at a hidden enemy is refused", function()
  local fight, post = kit.start("post,squire")
  post:set { targetable = false }
  expect((fight:actor("vahn"):can(game.attack(post))), false)
end)

test("auto-play passes over a hidden enemy, though it is the weakest", function()
  local fight, post = kit.start("post,squire", { policy = "autoplay" })
  post:set { targetable = false, hp = 1 }
  fight:play { rounds = 2 }
  expect({ post.hp, fight:actor("squire").hp < 50000 }, { 1, true })
end)

test("auto-play strikes once a hidden enemy is back", function()
  local fight, post = kit.start("post", { policy = "autoplay" })
  post:set { targetable = false, hp = 1 }
  expect(fight:play { rounds = 2 }, nil)
  post:set { targetable = true }
  expect(fight:play { rounds = 2 }, "victory")
end)

test("a monster's attack passes over a hidden hero", function()
  local fight = kit.start("brute")
  fight:actor("noa"):set { targetable = false }
  fight:play { rounds = 4 }
  local hurt = kit.hurt_by(fight, "brute")
  expect({ #hurt > 0, table.find(hurt, "noa") }, { true })
end)

test("a monster hurts nobody when every hero is hidden", function()
  local fight = kit.start("wild,duelist")
  for _, hero in ipairs(fight.battle.party) do
    hero:set { targetable = false }
  end
  fight:play { rounds = 3 }
  expect(fight:events { event = "damage" }, {})
end)

for chooser, key in pairs {
  ["a script's attack"] = "brute",
  ["an attack by a target rule"] = "marksman",
  ["a move"] = "biter",
  ["the game's AI"] = "wild",
} do
  test("a taunt draws " .. chooser, function()
    local fight = kit.start(key)
    fight:actor("gala"):add_status("loud")
    fight:play { rounds = 3 }
    expect(kit.targets(fight, key), { { "gala" }, { "gala" }, { "gala" } })
  end)
end

test("a taunt draws an attack that names no target", function()
  local fight = kit.start("duelist")
  fight:actor("gala"):add_status("loud")
  fight:play { rounds = 2 }
  expect(kit.targets(fight, "duelist"), table.create(4, { "gala" }))
end)

test("a taunt draws a hero's order", function()
  local fight, post = kit.start("post,squire")
  fight:order("gala", game.spell(post))
  fight:actor("squire"):add_status("loud")
  kit.round(fight)
  expect(kit.hurt_by(fight, "gala"), { "squire" })
end)

test("a taunt leaves an area spell alone", function()
  local fight = kit.start("post,squire")
  fight:actor("squire"):add_status("loud")
  kit.round(fight, { vahn = game.area_spell() })
  expect(kit.hurt_by(fight, "vahn"), { "post", "squire" })
end)

test("a taunt leaves a reaction alone", function()
  local fight, post = kit.start("post")
  fight:actor("gala"):add_status("loud")
  post:react(game.monster_attack("noa"))
  expect(kit.targets(fight, post), { { "noa" } })
end)

test("a taunt leaves a friendly action alone", function()
  local fight, post = kit.start("post")
  post:add_status("loud")
  fight:actor("gala"):add_status("loud")
  kit.round(fight, { vahn = game.heal("noa") })
  expect(kit.targets(fight, "vahn"), { { "noa" } })
end)

test("a hidden actor's taunt draws nothing", function()
  local fight = kit.start("brute")
  fight:actor("gala"):add_status("loud")
  fight:actor("gala"):set { targetable = false }
  kit.round(fight)
  expect(kit.targets(fight, "brute"), { { "noa" } })
end)

test("a charmed hero takes no orders", function()
  local fight = kit.start("post")
  fight:actor("noa"):set { fights_for = "monsters" }
  expect(kit.refusal("cannot take an order", fight.order, fight, "noa", { wait = true }), "cannot take an order")
end)

test("a charmed hero attacks its own side", function()
  local fight = kit.start("post")
  fight:actor("noa"):set { fights_for = "monsters" }
  fight:actor("gala"):set { hp = 0 }
  fight:play { rounds = 2 }
  expect(kit.hurt_by(fight, "noa"), { "vahn", "vahn" })
end)

local function charmed_for_a_round(key)
  local fight, charmed = kit.start(key .. ",post")
  charmed:set { fights_for = "party" }
  kit.round(fight)
  return fight
end

for chooser, key in pairs { move = "biter", ["area move"] = "caster" } do
  test("a charmed monster's " .. chooser .. " turns on its allies", function()
    expect(kit.printed(charmed_for_a_round(key)), { "post" })
  end)
end

for chooser, key in pairs { attack = "duelist", AI = "wild" } do
  test("a charmed monster's " .. chooser .. " turns on its allies", function()
    expect(kit.hurt_by(charmed_for_a_round(key), key)[1], "post")
  end)
end

test("a charmed monster's area spell turns on its allies", function()
  local fight, post = kit.start("post,squire")
  post:set { fights_for = "party" }
  post:react(game.area_spell())
  expect(kit.hurt_by(fight, post), { "squire" })
end)

test("a side is not beaten while a charmed member stands", function()
  local fight, post = kit.start("post,squire")
  post:set { fights_for = "party" }
  fight:actor("squire"):set { hp = 0 }
  expect(fight:play { rounds = 1 }, nil)
end)
