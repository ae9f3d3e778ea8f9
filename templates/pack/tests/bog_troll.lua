test("a calm troll heals", function()
  local fight = start("bog_troll")
  fight:play { rounds = 1 }
  expect(#fight:events { event = "heal", actor = "bog_troll" }, 1)
end)

test("below half it is furious, and heals no more", function()
  local fight = start("bog_troll")
  local troll = fight:actor("bog_troll")
  troll:set { hp = troll.max_hp / 2 - 1 }
  fight:play { rounds = 1 }
  expect(troll.phase_name, "furious")
  expect(#fight:events { event = "heal", actor = "bog_troll" }, 0)
end)
