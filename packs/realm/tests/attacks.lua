local stage = require "lib/stage"

-- Vance (+8, 18 to 26) swings at Malakor (AC 14). Gives the roll's result and the damage.
local function swing(faces, own, theirs, changes)
  local fight = stage.hold(start("malakor_classic", stage.MET))
  local vance, malakor = fight:actor("vance"), fight:actor("malakor_classic")
  malakor:set { max_hp = 100, hp = 100 }
  vance:set(changes or {})
  for actor, status in pairs { [vance] = own, [malakor] = theirs } do
    actor:add_status(status)
  end
  stage.act(fight, vance, { attack = true }, faces)
  return { fight:events({ event = "attack_roll" })[1].result, 100 - malakor.hp }
end

local BOW = { range = 300 }

for _, row in ipairs {
  { "a total that meets the AC hits", { "hit", 18 }, { 6, 1 } },
  { "a miss does no damage", { "miss", 0 }, { 5 } },
  { "a natural 1 always misses", { "miss", 0 }, { 1 }, nil, nil, { attack_bonus = 50 } },
  { "a natural 20 rolls damage twice", { "critical", 44 }, { 20, 1, 9 }, nil, nil, { attack_bonus = -50 } },
  { "disadvantage keeps the lower roll", { "miss", 0 }, { 19, 2 }, "frightened" },
  { "advantage keeps the higher roll", { "hit", 18 }, { 2, 19, 1 }, nil, "prone" },
  { "the two cancel", { "miss", 0 }, { 2, 19 }, "poisoned", "stunned" },
  { "bless adds a d4", { "hit", 18 }, { 2, 4, 1 }, "blessed" },
  { "a shield turns a total of 18", { "miss", 0 }, { 10 }, nil, "shielded" },
  { "a shield lets 19 through", { "hit", 18 }, { 11, 1 }, nil, "shielded" },
  { "haste turns a total of 15", { "miss", 0 }, { 7 }, nil, "hasted" },
  { "the paralyzed are hit critically", { "critical", 36 }, { 2, 2, 1, 1 }, nil, "paralyzed" },
  { "the sleeping give no advantage", { "miss", 0 }, { 2, 19 }, nil, "asleep" },
  { "a shot ignores prone", { "miss", 0 }, { 2, 19 }, nil, "prone", BOW },
  { "a shot has advantage on the restrained", { "hit", 18 }, { 2, 19, 1 }, nil, "restrained", BOW },
  { "a shot has no automatic critical", { "hit", 18 }, { 10, 10, 1 }, nil, "paralyzed", BOW },
} do
  test(row[1], function()
    expect(swing(row[3], row[4], row[5], row[6]), row[2])
  end)
end

test("a roll names the attacker and the target", function()
  local fight = start("malakor_classic", stage.MET)
  fight:play { steps = 3 }
  expect(stage.column(fight, { event = "attack_roll" }, "actor"), { "vance", "malakor_classic" })
  expect(stage.column(fight, { event = "attack_roll" }, "target"), { "malakor_classic", "vance" })
end)

-- The hero's rows of the source's table: the total of a 10, and the least and the most damage.
for _, row in ipairs {
  { "hounds", "attack", 18, 24, 30 },
  { "hounds", "shoot", 18, 24, 30 },
  { "forest", "attack", 17, 20, 30 },
  { "catacombs", "attack", 18, 22, 30 },
  { "wolf_pack", "attack", 20, 30, 32 },
} do
  test("Vance's " .. row[2] .. " in " .. row[1], function()
    local fight = stage.hold(start(row[1]))
    local vance, foe = fight:actor("vance"), fight.battle.monsters[1]
    foe:set { max_hp = 100, hp = 100, x = vance.x + (row[2] == "shoot" and 400 or 50), y = vance.y }
    stage.act(fight, vance, { [row[2]] = true, target = foe }, { 10, 1 })
    stage.act(fight, vance, { [row[2]] = true, target = foe }, { 10, row[5] - row[4] + 1 })
    expect(stage.column(fight, { event = "attack_roll", actor = vance }, "total"), { row[3], row[3] })
    expect(stage.column(fight, { event = "damage", source = vance }, "amount"), { row[4], row[5] })
  end)
end

test("auto-play shoots from afar and swings up close, and one with no bow cannot shoot", function()
  local fight = start("hounds")
  local vance = fight:actor("vance")
  vance:set { state = { spells = {} } }
  expect(vance:auto().shoot, true)
  fight:actor("hound"):set { x = vance.x + 50, y = vance.y }
  expect(vance:auto().attack, true)
  expect({ fight:actor("thrumbar"):can { shoot = true } }, { false, "Thrumbar has no ranged weapon" })
end)

-- Each rate must lie within four standard errors of the exact odds.
for _, row in ipairs {
  { "a plain roll", 11 / 20, 1 / 20 },
  { "advantage", 1 - (9 / 20) ^ 2, 1 - (19 / 20) ^ 2, nil, "stunned" },
  { "disadvantage", (11 / 20) ^ 2, (1 / 20) ^ 2, "frightened" },
  { "bless", 13.5 / 20, 1 / 20, "blessed" },
} do
  test("hit rates agree with the exact odds: " .. row[1], function()
    local fight = start("malakor_classic", stage.MET)
    local vance, malakor = fight:actor("vance"), fight:actor("malakor_classic")
    vance:set { attack_bonus = 4, cadence = 150 }
    malakor:set { max_hp = 1000000, hp = 1000000, state = { ready_at = 10000000 } }
    for actor, status in pairs { [vance] = row[4], [malakor] = row[5] } do
      actor:add_status(status)
    end
    fight:play { rounds = 100 }
    local swings = #fight:events { event = "action" }
    expect(swings, 4000)
    for event, odds in pairs { damage = row[2], attack_roll = row[3] } do
      local rate = #fight:events { event = event, result = event == "attack_roll" and "critical" or nil } / swings
      expect(math.abs(rate - odds) < 4 * math.sqrt(odds * (1 - odds) / swings), true, rate .. " against " .. odds)
    end
  end)
end
