local function with_tinder_down()
  local fight = start("twins")
  fight:actor("tinder"):set { hp = 0 }
  return fight
end

test("a fallen twin is back after three rounds", function()
  local fight = with_tinder_down()
  fight:play { rounds = 3 }
  expect(fight:events { event = "revive", actor = "tinder" }, {
    { event = "revive", round = 3, actor = "tinder", hp = 2500 },
  })
end)

test("it works both ways", function()
  local fight = start("twins")
  fight:actor("flint"):set { hp = 0 }
  expect(fight:actor("tinder"):has_status("rekindling"), true)
end)

test("felling the other in time ends the fight", function()
  local fight = with_tinder_down()
  fight:play { rounds = 2 }
  fight:actor("flint"):set { hp = 0 }
  expect(fight.outcome, "victory")
  expect(#fight:events { event = "revive", actor = "tinder" }, 0)
end)
