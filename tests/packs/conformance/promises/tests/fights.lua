local game = require "lib/game"
local kit = require "lib/kit"

test("the fight hooks run in order, and `storage` keeps what they write", function()
  local fight, mite = kit.start("swarm", { storage = { log = {} } })
  kit.round(fight)
  mite:set { hp = 0 }
  fight.battle:finish("escape")
  expect(fight.storage.log, {
    "battle_start 0", "round_start 1", "round_end 1", "round_start 2", "wave 2", "battle_end escape",
  })
end)

test("a wave comes once the field is clear", function()
  local fight, mite = kit.start("swarm")
  mite:set { hp = 0 }
  expect({ fight.battle.wave, #fight.battle.monsters, fight.outcome }, { 2, 2 })
end)

test("`on_arrive` sees the whole line-up in round 0, and `on_round` comes each round", function()
  local fight = kit.start("newcomer,post")
  kit.round(fight)
  expect(kit.printed(fight), { "arrive\t0\t2", "round\t1", "round\t2" })
end)

test("`on_round_end` comes after statuses run out, and `on_round_start` before `on_round`", function()
  local fight, post = kit.start("post", { storage = { prints_rounds = true } })
  post:add_status("fuse")
  fight:play { rounds = 2 }
  expect(kit.printed(fight), {
    "round_start", "apply", "round_end", "round_start", "round\t1", "remove", "expire", "round_end", "round_start",
  })
end)

test("`on_round_end` comes after poison", function()
  local fight = kit.start("post", { storage = { prints_rounds = true } })
  fight:actor("vahn"):add_status(game.poison)
  fight:actor("vahn"):add_status("watched")
  kit.round(fight)
  expect(kit.printed(fight), { "round_start", "before_damage", "on_damage", "round_end", "round_start" })
end)

test("the `arrive` event shows what `on_arrive` has set", function()
  local fight = kit.start("post", { storage = { is_hard = true } })
  expect(kit.column(fight, { event = "arrive", actor = "post" }, "hp"), { 100000 })
end)

test("`on_arrive` comes for a summoned monster", function()
  local fight = kit.start("post", { storage = { is_hard = true } })
  expect(fight.battle:summon("squire").max_hp, 100000)
end)

test("an actor hook in `hooks` runs for both sides", function()
  local fight, post = kit.start("post", { storage = { is_hard = true } })
  expect({ fight:actor("vahn"):damage(10), post:damage(10) }, { 20, 20 })
end)

test("`on_spoils` decides what is paid", function()
  local fight, mite = kit.start("mite", { storage = { exp = 5 } })
  mite:set { hp = 0 }
  local ending = fight:events({ event = "end" })[1]
  expect({ ending.gold, ending.exp, ending.items[#ending.items] }, { 777, 5, game.item })
end)

test("`on_level_up` runs for each hero who gains the level", function()
  local fight, mite = kit.start("mite", { level = 1, storage = { exp = 2000 } })
  mite:set { hp = 0 }
  expect(kit.printed(fight), { "vahn", "noa", "gala" })
end)

test("a monster that flees does not fall", function()
  local fight, post = kit.start("post,squire")
  post:add_status("watched")
  expect({ post:flee(), post.alive, kit.printed(fight) }, { true, false, {} })
end)

test("the last monster's flight is a victory that pays nothing", function()
  local fight, mite = kit.start("mite")
  mite:flee()
  local ending = fight:events({ event = "end" })[1]
  expect({ ending.outcome, ending.exp, ending.gold }, { "victory", 0, 0 })
end)

test("the side that is down first loses", function()
  local fight, post = kit.start("post", { storage = { fells_party = true } })
  post:add_status("doom")
  kit.round(fight)
  expect({ fight.outcome, #fight.battle.party }, { "victory", 3 })
end)

test("the fight is judged after a round hook", function()
  local fight = kit.start("post", { storage = { fells_party = true } })
  kit.round(fight)
  expect({ fight.outcome, fight.round }, { "defeat", 1 })
end)

test("nobody acts after the action that decides the fight", function()
  local fight, post = kit.start("post")
  post:set { hp = 1 }
  kit.round(fight, { vahn = game.spell(post), noa = game.spell(post), gala = game.spell(post) })
  expect({ fight.outcome, #fight:events { event = "action", kind = "spell" } }, { "victory", 1 })
end)

for _, hook in ipairs { "on_lethal", "on_down" } do
  test("`react` in `" .. hook .. "` is a last attack, before the fight is judged", function()
    local fight, bomber = kit.start("bomber")
    bomber:set { hp = 1, state = { reacts_in = hook } }
    kit.round(fight, { vahn = game.spell(bomber) })
    expect({ fight.outcome, kit.hurt_by(fight, bomber) }, { "victory", { "vahn", "noa", "gala" } })
  end)
end

test("a last attack that fells the party is a defeat", function()
  local fight, bomber = kit.start("bomber")
  bomber:set { state = { reacts_in = "on_down" } }
  for _, hero in ipairs(fight.battle.party) do
    hero:set { hp = 1 }
  end
  bomber:damage(bomber.hp)
  expect(fight.outcome, "defeat")
end)

test("`react` in `on_damage` is no last attack", function()
  local _, bomber = kit.start("bomber,post")
  bomber:damage(bomber.hp)
  expect(bomber.state.has_countered, false)
end)

test("`finish` ends the fight when the action in progress ends", function()
  local fight, post = kit.start("post")
  post:react { move = "Surrender" }
  expect({ fight.outcome, fight.battle.outcome, kit.printed(fight) }, { "escape", "escape", { "vahn", "noa", "gala" } })
end)

test("a fight is a stalemate after round 200", function()
  local fight, post = kit.start("post", { policy = "autoplay" })
  post:set { targetable = false }
  expect({ fight:play(), fight.round }, { "stalemate", 200 })
end)
