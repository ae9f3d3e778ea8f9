local kit = require "lib/kit"

test("Big Wave always follows Call Wave, for Zeto and for a monster on his base", function()
  for _, name in ipairs { "zeto", "wave_heir" } do
    local fight = kit.duel(start, name)
    kit.play(fight, 16)
    local names, waves = kit.column(fight, "action", name, "name"), 0
    for turn = 2, #names do
      expect(names[turn] == "Big Wave", names[turn - 1] == "Call Wave")
      waves = waves + (names[turn] == "Big Wave" and 1 or 0)
    end
    assert(waves > 0)
  end
end)

test("Cort opens with his shield", function()
  local fight = kit.duel(start, "180")
  kit.play(fight, 1)
  expect(kit.column(fight, "action", "cort", "name"), { "Mystic Shield" })
end)

test("the shield halves damage until half HP", function()
  local function dealt(shielded, hp, action)
    local fight, vahn, cort = kit.duel(start, "180")
    kit.cast(cort, shielded and "Mystic Shield" or "Ultra Charge")
    cort:set { hp = hp }
    vahn:react(action)
    return kit.column(fight, "damage", "cort", "amount")[1]
  end
  for _, action in ipairs { { arts = "U" }, { spell = "Gimard" } } do
    local plain = dealt(false, 25001, action)
    expect(dealt(true, 25001, action), math.floor(plain / 2))
    expect(dealt(true, 25000, action), plain)
  end
end)

test("Dohati opens with the breath, which empties his AP", function()
  local fight, _, dohati = kit.duel(start, "Dohati")
  kit.play(fight, 1)
  expect({ dohati.last_action, dohati.ap }, { "Chaos Breath", 8 })
end)

test("Rogue changes element, never to wind first, and casts it", function()
  local fight, _, rogue = kit.duel(start, "Rogue")
  kit.play(fight, 2)
  expect(rogue.last_action, assert(({ thunder = "Rogue Thunder", fire = "Rogue Flame" })[rogue.element]))
end)

test("Songi fires the cannon once for each wind-up", function()
  local fight, _, songi = kit.duel(start, "179")
  songi:set { hp = 100 }
  kit.repeat_until(function() return songi.last_action == "Genocidal Cannon" end, function() kit.play(fight, 1) end)
  kit.play(fight, 1)
  assert(songi.last_action ~= "Genocidal Cannon")
end)

test("Tetsu passes in round 2", function()
  local fight = kit.duel(start, "79")
  kit.play(fight, 2)
  expect(fight:actor("tetsu").last_action, "Wait")
end)

test("a Numb monster's script runs before it passes", function()
  local fight, _, dohati = kit.duel(start, "Dohati")
  dohati:add_status("numb")
  kit.play(fight, 1)
  expect({ dohati.ap, #fight:events { event = "action", actor = "dohati" } }, { 50, 0 })
end)

test("the last Cort's fall wins the fight, with no spoils", function()
  local fight, vahn, cort = kit.duel(start, "181,Gimard")
  cort:set { hp = 1 }
  vahn:react { arts = "U", target = cort }
  local ending = fight:events({ event = "end" })[1]
  expect({ ending.outcome, ending.exp, ending.gold }, { "victory", 0, 0 })
end)

test("Lapis always ambushes, outside a scripted fight", function()
  expect(kit.duel(start, "lapis_heir"):events({ event = "advantage" })[1].kind, "back_attack")
end)

test("a Lost Grail is spent, and revives", function()
  local fight, vahn, caster = kit.duel(start, "caster", { "Lost Grail" })
  kit.cast(caster, "Dead End Crisis")
  expect({ vahn.hp, #fight:events { event = "revive" } }, { vahn.max_hp, 1 })
  kit.cast(caster, "Dead End Crisis")
  expect(fight.outcome, "defeat")
end)

test("a counter cancels the swings, and is the hero's turn", function()
  local fight = kit.duel(start, "caster", { "Warrior Icon" })
  kit.play(fight, 12, { arts = "U" })
  local counters = fight:events { event = "miss", reason = "countered" }
  assert(#counters > 0 and #counters < 12)
  expect(#fight:events { event = "action", actor = "vahn" }, 12)
  for _, counter in ipairs(counters) do
    expect(#fight:events { event = "damage", actor = "vahn", round = counter.round }, 0)
    expect(fight:events({ event = "action", actor = "vahn", round = counter.round })[1].reaction, true)
  end
end)

test("Attack x2 plays the queue twice, and lands once", function()
  local function dealt(equip, arrows)
    local fight, vahn = kit.duel(start, "caster", equip)
    vahn:react { arts = arrows }
    return kit.column(fight, "damage", "caster", "amount")
  end
  expect(dealt({ "War God Icon" }, "U"), dealt(nil, "UU"))
end)
