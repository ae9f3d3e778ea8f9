local game = require "lib/game"
local kit = require "lib/kit"

local function post_with(...)
  local fight, post = kit.start("post,squire")
  for _, name in ipairs { ... } do
    post:add_status(name)
  end
  return fight, post
end

test("a lethal hit runs its hooks in order", function()
  local fight, post = post_with("watched")
  post:damage(99999)
  expect(kit.printed(fight), { "before_damage", "on_lethal", "on_damage", "on_down" })
end)

test("a hit has what `damage` was given, overkill included", function()
  local fight, post = post_with("watched")
  local noa = fight:actor("noa")
  post:damage(99999, { source = noa, element = "fire" })
  expect(post.state.on_damage, { source = noa, target = post, amount = 99999, kind = "script", element = "fire" })
end)

test("`hit.lost` leaves out overkill", function()
  local fight, post = post_with("thirsty")
  fight:actor("noa"):set { hp = 3 }
  fight:actor("noa"):damage(96, { source = post })
  expect(kit.printed(fight), { "96\t3" })
end)

test("an attack's hit has its source, its kind and its action", function()
  local fight, post = post_with("watched")
  kit.round(fight, { vahn = game.attack(post) })
  local hit = post.state.on_damage
  expect({ hit.source.id, hit.kind, hit.action }, { "vahn", "attack", "attack" })
end)

test("a spell's hit has its source, its kind and its action", function()
  local fight, post = post_with("watched")
  kit.round(fight, { vahn = game.spell(post) })
  local hit = post.state.on_damage
  expect({ hit.source.id, hit.kind, hit.action }, { "vahn", "spell", "spell" })
end)

test("a plain attack has its user's element", function()
  local fight, post = post_with()
  fight:actor("noa"):add_status("watched")
  post:set { element = "thunder" }
  post:react(game.monster_attack("noa"))
  expect(fight:actor("noa").state.on_damage.element, "thunder")
end)

test("poison has no source", function()
  local fight = post_with()
  local vahn = fight:actor("vahn")
  vahn:add_status("watched")
  vahn:add_status(game.poison)
  fight:play { rounds = 2 }
  expect({ vahn.state.on_damage.kind, vahn.state.on_damage.source }, { "status" })
end)

test("an amount from `before_damage` rounds down", function()
  local _, post = post_with("halved")
  expect(post:damage(15), 7)
end)

test("`before_damage` changes an attack and a spell", function()
  local fight, post = post_with("flat")
  kit.round(fight, { vahn = game.attack(post), noa = game.spell(post) })
  expect(kit.column(fight, { event = "damage" }, "amount"), { 7, 7 })
end)

test("handlers run in load order, and each sees what the one before returned", function()
  local fight, post = post_with("late", "doubled")
  post:damage(15)
  expect(kit.printed(fight), { "30" })
end)

test("false from `before_damage` cancels the hit and the later handlers", function()
  local fight, post = post_with("sealed", "late")
  expect(post:damage(15), 0)
  expect(kit.printed(fight), {})
end)

test("raw damage skips `before_damage`", function()
  local _, post = post_with("sealed")
  expect(post:damage(15, { raw = true }), 15)
end)

test("`on_damage` does not come when no HP is lost", function()
  local fight, post = post_with("watched", "sealed")
  kit.round(fight, { vahn = game.attack(post) })
  expect(kit.printed(fight), { "before_damage" })
end)

test("true from `on_lethal` leaves 1 HP", function()
  local _, post = post_with("undying")
  post:damage(99999)
  expect({ post.hp, post.alive }, { 1, true })
end)

test("`hp = 0` fells an actor past `on_lethal`", function()
  local _, post = post_with("undying")
  post:set { hp = 0 }
  expect(post.alive, false)
end)

test("`before_heal` changes a heal", function()
  local _, post = post_with("halved")
  post:set { hp = 100 }
  expect(post:heal(50), 25)
end)

test("the heal hooks run at full HP", function()
  local _, post = post_with("watched")
  post:heal(50)
  expect({ post.state.before_heal.amount, post.state.on_heal.amount }, { 50, 0 })
end)

for kind, heal in pairs { spell = game.heal, item = game.healing_item } do
  test("a healing " .. kind .. " runs the heal hooks, at full HP too", function()
    local fight = post_with()
    local noa = fight:actor("noa")
    noa:add_status("watched")
    kit.round(fight, { vahn = heal(noa) })
    expect(kit.printed(fight), { "before_heal", "on_heal" })
    expect({ noa.state.on_heal.source.id, noa.state.on_heal.kind }, { "vahn", kind })
  end)

  test("false from `before_heal` cancels a healing " .. kind, function()
    local fight = post_with()
    local noa = fight:actor("noa")
    noa:set { hp = 10 }
    noa:add_status("incurable")
    kit.round(fight, { vahn = heal(noa) })
    expect({ kit.kinds(fight, "vahn"), noa.hp }, { { kind }, 10 })
  end)
end

test("a boss that is felled between the targets of its spell hits no more of them", function()
  local fight, post = post_with()
  fight:actor("vahn"):add_status("spiteful")
  post:react(game.area_spell())
  expect(kit.hurt_by(fight, post), { "vahn" })
end)

for _, kind in ipairs { "attack", "spell" } do
  local function struck(power, prepare)
    local fight, post = post_with()
    local noa = fight:actor("noa")
    noa:set { max_hp = 9999, hp = 9999 }
    if prepare then
      prepare(fight, noa)
    end
    local lost = post:strike(noa, { kind = kind, power = power })
    expect(noa.hp, noa.max_hp - lost)
    return lost
  end

  test("`strike` of the kind " .. kind .. " grows with its power", function()
    expect(struck(120) > struck(60), true)
  end)

  test("`strike` of the kind " .. kind .. " meets `before_damage`", function()
    local function double(_, noa)
      noa:add_status("doubled")
    end
    expect(struck(60, double), 2 * struck(60))
  end)

  test("`strike` of the kind " .. kind .. " is softened by a guard", function()
    local function guard(_, noa)
      noa:react(game.guard())
    end
    expect(struck(60, guard) < struck(60), true)
  end)
end
