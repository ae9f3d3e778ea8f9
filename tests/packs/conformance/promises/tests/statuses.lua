local game = require "lib/game"
local kit = require "lib/kit"

local ATTACK = game.attack_stat

local function post_with(name, rounds)
  local fight, post = kit.start("post,squire")
  post:set { [ATTACK] = 100 }
  post:add_status(name, rounds)
  return fight, post
end

test("a status is applied, counts down and expires", function()
  local fight = post_with("fuse")
  fight:play { rounds = 3 }
  expect(kit.printed(fight), { "apply", "round\t1", "remove", "expire" })
end)

test("a status lasts for `rounds` ends of a round, counting this one", function()
  local fight = post_with("fuse")
  fight:play { rounds = 3 }
  expect(kit.column(fight, { event = "status_end" }, "round"), { 2 })
end)

test("a status with no `rounds` stays", function()
  local fight, post = post_with("rage")
  fight:play { rounds = 5 }
  expect(post.statuses, { "rage" })
end)

test("a status that is removed does not expire", function()
  local fight, post = post_with("fuse")
  expect({ post:remove_status("fuse"), post:remove_status("fuse") }, { true, false })
  fight:play { rounds = 3 }
  expect(kit.printed(fight), { "apply", "remove" })
end)

test("`add_status` takes its rounds bare or by name", function()
  local _, post = post_with("fuse", 5)
  post:add_status("rage", { rounds = 4 })
  expect({ post:status("fuse").rounds, post:status("rage").rounds }, { 5, 4 })
end)

test("adding a status again renews it", function()
  local fight, post = post_with("fuse")
  kit.round(fight)
  post:add_status("fuse")
  expect(post:status("fuse").rounds, 2)
end)

test("the fallen lose their statuses", function()
  local _, post = post_with("fuse")
  post:set { hp = 0 }
  expect(post.statuses, {})
end)

test("`before_status` stops one status and lets another through", function()
  local _, post = post_with("wakeful")
  expect({ post:add_status("frozen"), post:add_status("rage") }, { false, true })
end)

for _, names in ipairs { { "rage", "weak" }, { "weak", "rage" } } do
  test("sums come before factors when " .. names[1] .. " comes first, and both end without a trace", function()
    local _, post = post_with(names[1])
    post:add_status(names[2])
    expect(post[ATTACK], 120)
    post:remove_status(names[1])
    post:remove_status(names[2])
    expect(post[ATTACK], 100)
  end)
end

test("`set` changes the stat beneath a status", function()
  local _, post = post_with("rage")
  post:set { [ATTACK] = 200 }
  expect(post[ATTACK], 300)
  post:remove_status("rage")
  expect(post[ATTACK], 200)
end)

test("each application adds a stack, and `stats` apply once a stack", function()
  local _, post = post_with("fury")
  post:add_status("fury")
  expect({ post:status("fury").stacks, post[ATTACK] }, { 2, 120 })
end)

test("stacks stop at the cap", function()
  local _, post = post_with("fury")
  for _ = 1, 4 do
    post:add_status("fury")
  end
  expect({ post:status("fury").stacks, post[ATTACK] }, { 3, 130 })
end)

test("removing a status removes every stack", function()
  local _, post = post_with("fury")
  post:add_status("fury")
  post:remove_status("fury")
  expect({ post.statuses, post[ATTACK] }, { {}, 100 })
end)

test("a status without `stacks` applies its `stats` once", function()
  local _, post = post_with("rage")
  post:add_status("rage")
  expect(post[ATTACK], 150)
end)

test("an attack ends a status with `ends_on_damage`", function()
  local fight, post = post_with("napping")
  kit.round(fight, { vahn = game.attack(post) })
  expect(post.statuses, {})
end)

test("a status's own damage does not end a status with `ends_on_damage`", function()
  local _, post = post_with("napping")
  post:damage(5, { kind = "status" })
  expect(post.statuses, { "napping" })
end)

test("`cannot_act` takes a monster's turns", function()
  local fight, brute = kit.start("brute")
  brute:add_status("frozen")
  fight:play { rounds = 2 }
  expect(kit.kinds(fight, brute), {})
end)

test("`cannot_act` takes a hero's turn, though the hero has an order", function()
  local fight = kit.start("post")
  fight:order("gala", game.attack())
  fight:actor("gala"):add_status("frozen")
  kit.round(fight)
  expect(kit.kinds(fight, "gala"), {})
end)

test("`cannot_act` stops reactions", function()
  local _, post = post_with("frozen")
  expect(post:react(game.monster_attack()), false)
end)

test("a `cannot_act` status of one round costs one turn when it comes before the turn", function()
  local fight, brute = kit.start("brute")
  brute:add_status("staggered")
  fight:play { rounds = 3 }
  expect(kit.column(fight, { event = "action", actor = brute }, "round"), { 2, 3 })
end)

for _, id in ipairs { "brute", "vahn" } do
  test("a `cannot_act` status of one round costs " .. id .. " one turn when it comes after the turn", function()
    local fight = kit.start("brute")
    fight:actor(id):add_status("clumsy")
    fight:play { rounds = 3 }
    expect(kit.column(fight, { event = "action", actor = id }, "round"), { 1, 3 })
  end)
end

test("poison of two rounds bites twice", function()
  local fight = kit.start("post")
  fight:actor("vahn"):add_status(game.poison, 2)
  fight:play { rounds = 4 }
  expect(#fight:events { event = "damage", actor = "vahn", kind = "status" }, 2)
end)
