local function guard_for(fight, rounds)
  for _ = 1, rounds do
    for _, hero in ipairs(fight.battle.party) do
      fight:order(hero, { spirit = true })
    end
    fight:play { rounds = 1 }
  end
end

local function blast_on_gala(fight)
  return fight:events { event = "damage", actor = "gala", kind = "script" }[1].amount
end

test("it counts down from three and bursts in round 5", function()
  local fight = start("old_boiler", { level = 40 })
  guard_for(fight, 5)
  for turns = 1, 3 do
    expect(fight:events { event = "label", round = 5 - turns }[1].text, "bursts in " .. turns)
  end
  expect(#fight:events { event = "action", name = "Burst", round = 5 }, 1)
  expect(blast_on_gala(fight), 1100)
end)

test("damage during the countdown weakens the blast", function()
  local fight = start("old_boiler", { level = 40 })
  guard_for(fight, 2)
  fight:actor("old_boiler"):damage(3000)
  guard_for(fight, 3)
  expect(blast_on_gala(fight), 800)
end)
