test("below 60% the dragon calls two whelps", function()
  local fight = start("lair")
  local dragon = fight:actor("dragon")
  dragon:set { hp = dragon.max_hp * 0.59 }
  fight:play { rounds = 1 }
  expect(dragon.phase_name, "brood")
  expect(#fight.battle:actors { key = "whelp" }, 2)
end)

test("two slimes take a new party to level 2", function()
  local fight = start("slime,slime", { level = 1 })
  expect(fight:play(), "victory")
  expect(fight:actor("mage").level, 2)
end)
