local function as_egg()
  local fight = start("ash_phoenix")
  local phoenix = fight:actor("ash_phoenix")
  phoenix:damage(99999)
  return fight, phoenix
end

test("the first lethal blow leaves a whole egg", function()
  local _, phoenix = as_egg()
  expect({ phoenix.phase_name, phoenix.name, phoenix.hp }, { "egg", "Ash Egg", 5000 })
end)

test("breaking the egg wins", function()
  local fight, phoenix = as_egg()
  phoenix:damage(5000)
  expect(fight.outcome, "victory")
end)

test("left alone it hatches on its third turn, and has no second egg", function()
  local fight, phoenix = as_egg()
  for _, form in ipairs { "egg", "egg", "firebird" } do
    for _, hero in ipairs(fight.battle.party) do
      fight:order(hero, { spirit = true })
    end
    fight:play { rounds = 1 }
    expect(phoenix.phase_name, form)
  end
  phoenix:damage(99999)
  expect(fight.outcome, "victory")
end)
