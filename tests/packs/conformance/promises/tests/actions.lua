local game = require "lib/game"
local kit = require "lib/kit"

-- Plays a round in which Vahn, who holds `status` if one is given, has this order.
local function ordered(action, status)
  local fight = kit.start("post,squire")
  local vahn = fight:actor("vahn")
  vahn:set { hp = 100 }
  if status then
    vahn:add_status(status)
  end
  kit.round(fight, { vahn = action })
  return fight, vahn
end

for kind, action in pairs {
  attack = game.attack(),
  spell = game.spell(),
  item = game.healing_item(),
  wait = { wait = true },
  move = { move = "Leech" },
} do
  test("a hero's order gives an action of the kind " .. kind, function()
    expect(kit.kinds(ordered(action), "vahn"), { kind })
  end)
end

test("a hero who guards is `guarding`", function()
  local fight = kit.start("post")
  local noa = fight:actor("noa")
  expect(noa.guarding, false)
  noa:react(game.guard())
  expect(noa.guarding, true)
end)

test("`order` is what a hero has been told to do", function()
  local fight, post = kit.start("post")
  local gala = fight:actor("gala")
  expect(gala.order, nil)
  fight:order(gala, game.spell(post))
  expect(gala.order, game.spell(post))
end)

test("`interrupt` drops a hero's order", function()
  local fight, post = kit.start("post")
  fight:order("gala", game.attack(post))
  expect(fight:actor("gala"):interrupt(), true)
  kit.round(fight)
  expect(kit.hurt_by(fight, "gala"), {})
end)

test("`last_action` leaves out reactions", function()
  local _, vahn = ordered(game.spell())
  vahn:react { move = "Bite" }
  expect(vahn.last_action, game.spell_name)
end)

test("`before_action` replaces a hero's order", function()
  expect(kit.kinds(ordered(game.attack(), "meek"), "vahn"), { "wait" })
end)

test("`before_action` may hand back the action with another target", function()
  expect(kit.hurt_by(ordered(game.attack("post"), "contrary"), "vahn"), { "squire" })
end)

test("false from `before_action` gives a `cancel` event that names the hook", function()
  local fight = ordered(game.spell(), "gagged")
  expect(kit.kinds(fight, "vahn"), {})
  local event = fight:events({ event = "cancel" })[1]
  expect({ event.actor, event.name, event.by }, { "vahn", game.spell_name, "before_action of status gagged" })
end)

test("`on_action` is told the kind, the actor and the targets", function()
  local fight, vahn = ordered(game.attack("squire"), "noted")
  expect(vahn.state.seen, { kind = "attack", actor = vahn, targets = { fight:actor("squire") }, reaction = false })
end)

test("`on_action` is told every target of an area spell", function()
  local fight, vahn = ordered(game.area_spell(), "noted")
  expect(vahn.state.seen.targets, fight.battle.monsters)
end)

test("`on_action` does not come for an actor that its action has felled", function()
  local fight, post = kit.start("post")
  post:add_status("spiteful")
  fight:actor("vahn"):add_status("noted")
  kit.round(fight, { vahn = game.attack(post) })
  expect({ fight:actor("vahn").alive, fight:actor("vahn").state.seen }, { false })
end)

test("every listed order is legal", function()
  local vahn = kit.start("post"):actor("vahn")
  local orders = vahn:orders()
  expect(#orders > 3, true)
  for _, order in ipairs(orders) do
    expect({ vahn:can(order) }, { true }, order.name)
  end
end)

test("`auto` gives a legal order", function()
  local vahn = kit.start("post"):actor("vahn")
  expect({ vahn:can(vahn:auto()) }, { true })
end)

test("`can` says that a spell needs MP", function()
  local vahn = kit.start("post"):actor("vahn")
  vahn:set { mp = 0 }
  local is_legal, reason = vahn:can(game.spell())
  expect(is_legal, false)
  expect(reason:match("MP"), "MP")
end)

test("a monster pays MP for a spell", function()
  local fight, post = kit.start("post")
  post:react(game.spell("gala"))
  expect(kit.hurt_by(fight, post), { "gala" })
  expect(post.mp < post.max_mp, true)
end)

test("`add_turn` gives a boss two turns a round", function()
  local fight = kit.start("duelist")
  fight:play { rounds = 2 }
  expect(kit.column(fight, { event = "action", actor = "duelist" }, "round"), { 1, 1, 2, 2 })
end)

test("an extra turn comes before anyone else's", function()
  local fight = kit.start("duelist")
  kit.round(fight)
  local actors = kit.column(fight, { event = "action" }, "actor")
  expect(actors[table.find(actors, "duelist") + 1], "duelist")
end)

test("a hero's extra turn is played too", function()
  local fight = kit.start("post")
  fight:actor("noa"):add_turn()
  kit.round(fight)
  expect(#kit.kinds(fight, "noa"), 2)
end)

local function riposte()
  local fight, post = kit.start("post")
  post:add_status("riposte")
  kit.round(fight, { noa = game.attack(post) })
  return fight
end

test("a reaction waits for the action in progress, and is marked", function()
  local printed = kit.printed(riposte())
  expect(printed[table.find(printed, "queued") + 1], "attack\ttrue")
end)

test("a reaction finds its target and costs no turn", function()
  local fight = riposte()
  expect(kit.column(fight, { event = "action", reaction = true }, "targets"), { { "noa" } })
  expect(#fight:events { event = "action", actor = "post", kind = "wait" }, 1)
end)

test("a move runs on its target", function()
  local fight, vahn = ordered { move = "Leech", target = "squire" }
  expect({ fight:actor("squire").hp, vahn.hp }, { 49975, 125 })
end)

test("a move runs once for each that it reaches, and costs MP once", function()
  local fight, caster = kit.start("caster")
  kit.round(fight)
  expect(kit.printed(fight), { "vahn", "noa", "gala" })
  expect(caster.mp, 300)
end)

test("a script's turn is lost on a move that it cannot pay for", function()
  local fight, caster = kit.start("caster")
  caster:set { mp = 199 }
  kit.round(fight)
  expect(kit.column(fight, { event = "miss" }, "reason"), { "not enough MP" })
end)

test("`users` keeps a move from the other side", function()
  local noa = kit.start("post"):actor("noa")
  expect({ noa:can { move = "Sweep" } }, { false, "only the monsters can use Sweep" })
end)

test("`menu = true` lists a move, with its cost and targets", function()
  local noa = kit.start("post"):actor("noa")
  local shout = kit.listed(noa, "Shout")
  expect({ shout.cost, shout.targets }, { 1, { noa } })
  expect(kit.listed(noa, "Bite"), nil)
end)

test("a status's name in `menu` lists a move for its holder", function()
  local fight = kit.start("post")
  local noa = fight:actor("noa")
  fight:actor("vahn"):set { hp = 0 }
  expect(kit.listed(noa, "Raise"), nil)
  noa:add_status("trained")
  expect(kit.listed(noa, "Raise").targets, { fight:actor("vahn") })
end)

test("a move for one enemy is refused at an ally", function()
  local noa = kit.start("post"):actor("noa")
  expect((noa:can { move = "Poke", target = "gala" }), false)
end)

test("a move with `either_side` reaches an ally", function()
  expect(kit.printed(ordered { move = "Toss", target = "gala" }), { "gala" })
end)

test("a move with `either_side` and no target goes to the side of its `reach`", function()
  local fight = kit.start("post")
  kit.round(fight, { vahn = { move = "Toss" }, noa = { move = "Toss" }, gala = { move = "Toss" } })
  expect(kit.printed(fight), { "post", "post", "post" })
end)
