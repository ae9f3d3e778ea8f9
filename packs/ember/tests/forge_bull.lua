local function gored(fight)
  return fight:events({ event = "action", actor = "forge_bull" })[1].targets
end

test("the bull goes for whoever has hurt it most", function()
  for _, hero in ipairs { "vahn", "noa", "gala" } do
    local fight = start("forge_bull")
    fight:actor("forge_bull"):damage(5000, { source = fight:actor(hero) })
    fight:play { rounds = 1 }
    expect(gored(fight), { hero })
  end
end)

test("when its target falls it turns on the next in its table", function()
  local fight = start("forge_bull")
  local bull = fight:actor("forge_bull")
  bull:damage(4000, { source = fight:actor("noa") })
  bull:damage(3000, { source = fight:actor("gala") })
  fight:actor("noa"):set { hp = 0 }
  fight:order("vahn", { wait = true })
  fight:order("gala", { wait = true })
  fight:play { rounds = 1 }
  expect(gored(fight), { "gala" })
end)

test("Spirit taunts it", function()
  local fight = start("forge_bull")
  fight:actor("forge_bull"):damage(100, { source = fight:actor("noa") })
  fight:order("gala", { spirit = true })
  fight:play { rounds = 1 }
  expect(#fight:events { event = "aggro", cause = "taunt", target = "gala" }, 1)
end)
