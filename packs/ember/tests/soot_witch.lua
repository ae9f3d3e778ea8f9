local function open(options)
  local fight = start("soot_witch", options)
  return fight, fight:actor("soot_witch"), fight:actor("noa")
end

test("soot costs her MP, and chokes all but those who guard", function()
  local fight, witch, noa = open()
  local attack = noa.attack
  fight:order("vahn", { spirit = true })
  witch:react { move = "Soot Rain" }
  expect({ witch.mp, fight:actor("vahn").statuses, noa.statuses }, { witch.max_mp - 40, {}, { "sooted" } })
  expect({ noa.attack < attack, noa:can { spell = "Vera" } }, { true, false, "Noa is choking on soot" })
end)

test("a choking hero is offered Cough, which ends it", function()
  local _, _, noa = open()
  expect(noa:is_offered { move = "Cough" }, false)
  noa:add_status("sooted")
  expect(noa:is_offered { move = "Cough" }, true)
  noa:react { move = "Cough" }
  expect(noa.statuses, {})
end)

test("her mirror throws a spell back", function()
  local _, witch, noa = open()
  witch:react { move = "Black Glass" }
  noa:react { spell = "Gimard" }
  expect({ witch.hp, noa.hp < noa.max_hp }, { witch.max_hp, true })
end)

test("she charms the next hero, unless it wears a Pure Amulet", function()
  for side, equip in pairs { monsters = {}, party = { "Pure Amulet" } } do
    local _, witch, noa = open { party = { heroes = { { name = "noa", equip = equip } } } }
    witch:react { move = "Beguile" }
    expect(noa.fights_for, side)
  end
end)

test("she steals a Phoenix, and drinks only the HP that was there", function()
  local fight, witch, noa = open()
  local held = fight.battle:count("Phoenix")
  witch:set { hp = 100 }
  noa:set { hp = 10 }
  witch:react { move = "Pilfer", target = noa }
  expect({ fight.battle:count("Phoenix"), witch.hp }, { held - 1, 105 })
end)
