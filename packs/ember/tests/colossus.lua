local function target_of_a_blow_at_the_body(fight)
  fight:order("noa", { attack = true, target = fight:actor("colossus") })
  fight:play { rounds = 1 }
  return fight:events { event = "action", actor = "noa" }[1].targets[1]
end

test("the shield arm covers the body until it falls", function()
  expect(target_of_a_blow_at_the_body(start("colossus")), "shield_arm")
  local fight = start("colossus")
  fight:actor("shield_arm"):set { hp = 0 }
  expect(target_of_a_blow_at_the_body(fight), "colossus")
end)

test("a quarter of an arm's damage reaches the body", function()
  local fight = start("colossus")
  local body = fight:actor("colossus")
  fight:actor("hammer_arm"):damage(400)
  expect(body.max_hp - body.hp, 100)
end)

test("only the hammer arm lets it quake", function()
  local function quakes(hammer_hp)
    local count = 0
    for seed = 1, 5 do
      local fight = start("colossus", { seed = seed })
      fight:actor("hammer_arm"):set { hp = hammer_hp }
      fight:play { rounds = 2 }
      count = count + #fight:events { event = "action", name = "Earthquake" }
    end
    return count
  end
  expect(quakes(5000) > 0, true)
  expect(quakes(0), 0)
end)

test("the arms fall with the body", function()
  local fight = start("colossus")
  fight:actor("colossus"):set { hp = 0 }
  expect(fight.outcome, "victory")
end)
