local function open(name)
  local fight = start(name, { level = 30 })
  for _, hero in ipairs(fight.battle.party) do fight:order(hero, { spirit = true }) end
  return fight, fight:actor(name), fight:actor("noa")
end

test("counter", function()
  local fight, _, noa = open("fencer")
  fight:order(noa, { attack = true })
  fight:play { rounds = 1 }
  expect(fight:events({ reaction = true })[1].targets, { "noa" })
end)

test("reflect", function()
  local fight, prism = open("prism")
  fight:order("gala", { spell = "Viguro" })
  fight:play { rounds = 1 }
  expect({ prism.hp, #fight:events { event = "damage", actor = "gala", source = "gala" } }, { prism.max_hp, 1 })
end)

test("silence", function()
  local _, post, noa = open("post")
  post:react { move = "Hush" }
  expect({ noa:can { spell = "Vera" } }, { false, "Noa is silenced" })
end)

test("zombie", function()
  local fight, _, noa = open("post")
  noa:add_status("zombie")
  expect({ noa:heal(40), noa.hp }, { 0, noa.max_hp - 40 })
  fight.battle:give("Phoenix")
  fight:order("vahn", { item = "Phoenix", target = noa })
  fight:play { rounds = 1 }
  expect(noa.alive, false)
end)

test("charm", function()
  local _, _, noa = open("post")
  noa:add_status("charm")
  expect(noa.fights_for, "monsters")
  noa:damage(1)
  expect(noa.fights_for, "party")
end)

test("steal", function()
  local fight, thief = open("thief")
  local before = fight.battle.bag
  thief:react { move = "Steal" }
  expect(#fight:events { event = "take", item = thief.state.loot }, 1)
  fight.battle:summon("post")
  thief:damage(thief.hp)
  expect(fight.battle.bag, before)
end)

test("shield", function()
  local fight, bulwark = open("bulwark")
  for _ = 1, 3 do bulwark:damage(1, { element = "fire" }) end
  fight:play { rounds = 2 }
  expect({ #fight:events { event = "action", actor = "bulwark" }, bulwark.labels.shield }, { 0, "3" })
end)

test("countdown", function()
  local fight = open("reactor")
  fight:play { rounds = 4 }
  expect(#fight:events { event = "damage", source = "reactor", round = 4 }, 3)
end)

test("forms", function()
  local fight, larva = open("larva")
  larva:damage(99999)
  expect({ larva.name, larva.hp }, { "Moth", 3000 })
  larva:damage(99999)
  expect(fight.outcome, "victory")
end)

test("last_attack", function()
  local fight, martyr = open("martyr")
  martyr:damage(99999)
  expect({ #fight:events { event = "damage", source = "martyr" }, fight.outcome }, { 3, "victory" })
end)
