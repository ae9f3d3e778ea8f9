-- Noa, who is faster than the mimic, acts alone.
local function round_of(fight, action)
  fight:order("vahn", { spirit = true })
  fight:order("noa", action)
  fight:order("gala", { spirit = true })
  fight:play { rounds = 1 }
end

test("it casts a hero's spell back", function()
  local fight = start("glass_mimic")
  round_of(fight, { spell = "Nova" })
  expect(#fight:events { event = "action", actor = "glass_mimic", name = "Nova", targets = { "noa" } }, 1)
end)

test("what it has mirrored does about half from then on", function()
  local fight = start("glass_mimic")
  round_of(fight, { spell = "Nova" })
  round_of(fight, { spell = "Nova" })
  local hits = fight:events { event = "damage", actor = "glass_mimic" }
  expect(math.round(hits[1].amount / hits[2].amount), 2)
end)

test("with nothing to copy it swings", function()
  local fight = start("glass_mimic")
  round_of(fight, { spirit = true })
  expect(#fight:events { event = "banner" }, 0)
  expect(#fight:events { event = "action", actor = "glass_mimic", kind = "attack" }, 1)
end)
