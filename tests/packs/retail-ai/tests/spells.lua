local kit = require "lib/kit"

local function after(spell, equip)
  local fight, vahn, caster = kit.duel(start, "caster", equip)
  kit.cast(caster, spell)
  return fight, vahn, caster
end

test("Divide seats a copy with the caster's HP, up to four", function()
  local fight, _, caster = kit.duel(start, "caster")
  caster:set { hp = 77 }
  for _ = 1, 5 do kit.cast(caster, "Divide") end
  expect({ #fight.battle.monsters, fight:actor("caster#4").hp }, { 4, 77 })
end)

test("Clone leaves one of the two a decoy", function()
  local pair = after("Clone").battle.monsters
  table.sort(pair, function(a, b) return a.hp < b.hp end)
  expect({ pair[1].hp, pair[1].attack, pair[1].agility, pair[2].hp }, { 1, 1, 32, 60000 })
end)

test("felling a thief brings back its loot", function()
  local fight, vahn, caster = kit.duel(start, "caster")
  kit.repeat_until(function() return #fight:events { event = "banner" } > 0 end, function()
    kit.cast(caster, "Steal")
  end)
  caster:set { hp = 1 }
  vahn:react { spell = "Gimard" }
  expect(fight:events({ event = "give" })[1].item, "Phoenix")
end)

test("the buffs", function()
  expect(select(3, after("Power Up")).agility, 150)
  expect(select(3, after("White Shield")).udf, 150)
  expect(select(3, after("Power Charge")).attack, 156)
  local _, _, caster = after("Jugger Power")
  expect({ caster.ldf, caster.speed, caster.agility }, { 250, 125, 150 })
end)

test("Melt Spray takes a fifth, and leaves at least 1", function()
  local _, vahn, caster = kit.duel(start, "caster")
  vahn:set { attack = 100, speed = 1 }
  kit.cast(caster, "Melt Spray")
  expect({ vahn.attack, vahn.speed }, { 79, 1 })
end)

test("Terror Scream takes the turn", function()
  local fight, vahn, caster = kit.duel(start, "caster")
  fight:order(vahn, { arts = "U" })
  kit.cast(caster, "Terror Scream")
  fight:play { rounds = 1 }
  expect(#fight:events { event = "action", actor = "vahn" }, 0)
end)

test("Kiss of Death numbs, or deals 1", function()
  local _, vahn, caster = kit.duel(start, "caster")
  for _ = 1, 8 do
    local before = vahn.hp
    kit.cast(caster, "Kiss of Death")
    expect(before - vahn.hp, vahn:remove_status("numb") and 0 or 1)
  end
end)

test("Paralyzing Wave numbs", function()
  expect(select(2, after("Paralyzing Wave")).statuses, { "numb" })
end)

test("Void Accessories ends an accessory's passive", function()
  local fight, _, caster = kit.duel(start, "caster", { "Lost Grail" })
  kit.repeat_until(function() return #fight:events { event = "banner" } > 0 end, function()
    kit.cast(caster, "Void Accessories")
  end)
  kit.cast(caster, "Dead End Crisis")
  expect(fight.outcome, "defeat")
end)

test("Lapis Wave empties MP", function()
  local _, vahn = after("Lapis Wave")
  expect({ vahn.mp, vahn.max_mp }, { 0, 0 })
end)

test("Terio Punch spends Bull Charge", function()
  local fight, _, xain = kit.duel(start, "Xain")
  kit.cast(xain, "Bull Charge")
  kit.play(fight, 1)
  expect(xain.last_action, "Terio Punch")
  kit.play(fight, 1)
  assert(xain.last_action ~= "Terio Punch")
end)

test("the specials of several hits", function()
  local hits = { ["Hyper Lightning"] = 4, ["Spore Gas"] = 4, ["Evil Seru Magic"] = 2, ["Blazing Slash"] = 6,
    ["Megaton Press"] = 6, ["Plasma Strike"] = 1 }
  for spell, count in pairs(hits) do
    expect(#after(spell):events { event = "damage" }, count, spell)
  end
end)

test("only the last hit of Hyper Lightning or Evil Seru Magic fells", function()
  for _, spell in ipairs { "Hyper Lightning", "Evil Seru Magic" } do
    local fight, vahn, caster = kit.duel(start, "caster")
    vahn:set { hp = 5 }
    kit.cast(caster, spell)
    expect(kit.column(fight, "damage", "vahn", "hp"), { 1, 0 })
  end
end)

test("Spore Gas rots, and Chaos Breath poisons", function()
  local _, vahn, caster = kit.duel(start, "caster")
  for status, spell in pairs { rot = "Spore Gas", venom = "Chaos Breath", toxic = "Chaos Breath" } do
    kit.repeat_until(function() return vahn:has_status(status) end, function()
      vahn:heal(9999)
      kit.cast(caster, spell)
    end)
  end
end)

test("the Delilas' specials strike the first hero", function()
  local fight = start("caster", { level = 60 })
  kit.cast(fight:actor("caster"), "Plasma Strike", "gala")
  expect(kit.column(fight, "damage", nil, "actor"), { "vahn" })
end)

test("Astral Slash is a melee attack", function()
  local fight, vahn, caster = kit.duel(start, "caster")
  vahn:add_status("numb")
  kit.cast(caster, 0xB8)
  expect(kit.column(fight, "damage", "vahn", "kind"), { "attack" })
end)

-- Casts `spell` many times, and gives each pair of HP that it left the caster and the target.
local function gamble(name, spell, target)
  local fight = start(name .. ",caster", { level = 60 })
  local caster, seen = fight.battle.monsters[1], {}
  target = fight:actor(target)
  for _ = 1, 60 do
    for _, actor in ipairs { caster, target } do
      actor:revive()
      actor:set { max_hp = 1000, hp = 800 }
    end
    kit.cast(caster, spell, target)
    seen[caster.hp .. " " .. target.hp] = true
  end
  return seen
end

test("Death Game deals its four cards, and spares the immune", function()
  expect(gamble("156", "Death Game", "noa"), { ["800 0"] = true, ["0 800"] = true, ["600 600"] = true,
    ["1000 1000"] = true })
  expect(gamble("158", "Death Game", "noa"), { ["800 0"] = true, ["0 800"] = true })
  expect(gamble("dealer", "Death Game", "noa")["0 800"], nil)
end)

test("Fatal Decision halves HP or fells, and spares the immune", function()
  expect(gamble("119", "Fatal Decision", "noa"), { ["800 800"] = true, ["800 400"] = true, ["800 0"] = true })
  expect(gamble("119,dealer", "Fatal Decision", "dealer"), { ["800 800"] = true, ["800 400"] = true })
end)
