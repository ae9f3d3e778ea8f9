local kit = require "lib/kit"

local function played(policy)
  local fight = start("brute", { level = 30, policy = policy })
  fight:play { rounds = 2 }
  return fight
end

test("a policy gives orders, and leaves the rest to auto-play", function()
  local fight = played("guarded")
  expect(kit.kinds(fight, "noa"), { "spirit", "spirit" })
  expect(kit.kinds(fight, "gala"), kit.kinds(played(), "gala"))
end)

test("a policy's draws leave the fight's dice alone", function()
  expect(played("gambling"):events(), played():events())
end)

for policy, wanted in pairs { wordy = "must be a table", meddling = "may only look", forgetful = "readonly" } do
  test("a " .. policy .. " policy is refused", function()
    expect(kit.refusal(wanted, played, policy), wanted)
  end)
end
