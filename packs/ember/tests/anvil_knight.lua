local function in_stance(options)
  local fight = start("anvil_knight", options)
  fight:play { rounds = 2 }
  return fight, fight:actor("anvil_knight")
end

test("the stance lasts for the third round alone", function()
  local fight, knight = in_stance()
  expect(knight:has_status("riposte"), true)
  fight:play { rounds = 1 }
  expect(knight:has_status("riposte"), false)
end)

test("in the stance a blow is halved and answered", function()
  local fight, knight = in_stance()
  expect(knight:damage(100, { source = fight:actor("noa"), kind = "attack" }), 50)
  expect(#fight:events { event = "action", reaction = true, targets = { "noa" } }, 1)
end)

test("a spell is neither halved nor answered", function()
  local fight, knight = in_stance()
  expect(knight:damage(100, { source = fight:actor("noa"), kind = "spell" }), 100)
  expect(#fight:events { event = "action", reaction = true }, 0)
end)

test("auto-play is countered, and the patient policy never is", function()
  local function counters(policy)
    local fight = start("anvil_knight", { policy = policy })
    fight:play()
    return #fight:events { event = "action", reaction = true }
  end
  expect(counters() > 0, true)
  expect(counters("patient"), 0)
end)
