local kit = require "lib/kit"

local function lit(rounds)
  local fight = start("post,squire", { level = 30 })
  fight:actor("post"):add_status("fuse", rounds)
  return fight, fight:actor("post")
end

test("a status is applied, counts down and expires", function()
  expect(kit.printed(kit.play(lit(), 3)), { "apply", "round\t1", "remove", "expire" })
end)

test("a status that is removed does not expire", function()
  local fight, post = lit()
  expect({ post:remove_status("fuse"), post:remove_status("fuse") }, { true, false })
  expect(kit.printed(kit.play(fight, 3)), { "apply", "remove" })
end)

test("rounds are given bare or by name", function()
  expect(select(2, lit(5)):status("fuse"), { name = "fuse", rounds = 5 })
  expect(select(2, lit { rounds = 4 }):status("fuse").rounds, 4)
end)

test("adding a status again renews it", function()
  local fight, post = lit()
  kit.play(fight, 1)
  post:add_status("fuse")
  expect(post:status("fuse").rounds, 2)
end)

test("the fallen lose their statuses", function()
  local _, post = lit()
  post:set { hp = 0 }
  expect(post.statuses, {})
end)

test("before_status stops one status and lets another through", function()
  local _, post = lit()
  post:add_status("wakeful")
  expect({ post:add_status("sleep"), post:add_status("venom") }, { false, true })
end)

test("a sleeper loses its turn", function()
  local fight = start("brute", { level = 30 })
  fight:actor("brute"):add_status("sleep", 5)
  expect(kit.kinds(kit.play(fight, 1), "brute"), {})
end)
