local kit = require "lib/kit"

local function dealt(fight, source)
  return kit.column(fight, { event = "damage", source = source }, "amount")
end

local function wearing(gear)
  return { party = { heroes = { { name = "di", gear = gear } } } }
end

test("a class gives figures, growth and skills, and the hero's own win", function()
  local cy = start("dummy", { level = 3 }):actor("cy")
  expect({ cy.max_hp, cy.atk, cy.skills }, { 320, 15, { "bash", "jeer", "triple" } })
end)

test("a level brings its gear, and a weapon its element", function()
  local fight = kit.round(start("ghost", { level = 5 }), { cy = { attack = true } })
  expect({ fight:actor("cy").gear, dealt(fight, "cy") }, { { "brand" }, { 216 } })
end)

test("a hero cannot wear a type of gear that its class does not list", function()
  local _, refusal = pcall(start, "dummy", { party = { heroes = { { name = "cy", gear = { "wand" } } } } })
  expect(tostring(refusal):match("cannot wear `wand`") ~= nil, true)
end)

test("a fight's level and gear for a member count, unless a level is asked for", function()
  local cy = start("late"):actor("cy")
  expect({ cy.level, cy.gear, start("late", { level = 2 }):actor("cy").level }, { 9, { "knife" }, 2 })
end)

test("a physical blow has its user's element", function()
  local fight = kit.round(kit.round(start("ghost"), { cy = { attack = true } }), { cy = { skill = "triple" } })
  expect(dealt(fight, "cy"), {})
  expect(fight:events({ event = "miss", source = "cy" })[1].reason, "immune")
end)

test("what absorbs goes on absorbing beside other gear", function()
  for _, gear in ipairs { { "ruby" }, { "ruby", "cape" }, { "ruby", "mask" } } do
    local fight = start("dummy", wearing(gear))
    local di = fight:actor("di")
    di:set { hp = 1 }
    fight:actor("dummy"):strike(di, { kind = "spell", element = "fire" })
    expect(di.hp, 101)
  end
end)

test("a phase's rates change some, and its state replaces all", function()
  local fight = start("golem")
  for _, skill in ipairs { "blaze", "blaze", "frost", "frost", "blaze" } do
    kit.round(fight, { di = { skill = skill } })
  end
  expect(dealt(fight, "di"), { 200, 50, 90, 300 })
end)

test("a script reads and writes state.rates", function()
  local fight = start("imp")
  expect(fight:actor("imp").state, { rates = { fire = -1, ice = 2 } })
  fight:actor("imp"):set { state = { rates = { fire = 4 } } }
  expect(dealt(kit.round(fight, { di = { skill = "blaze" } }), "di"), { 400 })
end)

test("the game keeps nothing in state", function()
  local fight = start("miser")
  expect(fight:play(), "victory")
  expect({ fight:events({ event = "end" })[1].exp, fight:actor("cy").state }, { 25, {} })
end)

test("instant death kills, unless the data or a script makes the target immune", function()
  local fight = start("dummy,titan,lich")
  for _, target in ipairs { "dummy", "titan", "lich" } do
    kit.round(fight, { di = { skill = "doom", target = target } })
  end
  expect(kit.column(fight, { event = "down" }, "actor"), { "dummy" })
end)

test("MP damage drains what the target really lost", function()
  local fight = start("dummy")
  fight:actor("di"):set { mp = 0 }
  kit.round(kit.round(fight, { di = { skill = "siphon" } }), { di = { skill = "siphon" } })
  expect({ fight:actor("dummy").mp, fight:actor("di").mp }, { 0, 20 })
end)

test("a skill for either side goes where it is aimed, alone or as a group", function()
  local fight = kit.round(start("dummy,ghost"), { di = { skill = "hasten", target = "dummy" } })
  kit.round(kit.round(fight, { di = { skill = "rain", target = "ghost" } }), { di = { skill = "rain" } })
  expect(kit.column(fight, { event = "action", actor = "di" }, "targets"),
    { { "dummy" }, { "dummy", "ghost" }, { "cy", "di" } })
end)

test("a status stacks up to its cap", function()
  local dummy = kit.round(start("dummy"), { cy = { skill = "triple" } }):actor("dummy")
  expect({ dummy.atk, dummy:status("weakened").stacks }, { 6, 2 })
end)

test("a dispel ends the statuses of its kind", function()
  local fight = start("dummy")
  for _, id in ipairs { "dummy", "di" } do
    for _, status in ipairs { "mighty", "weakened", "marked" } do
      fight:actor(id):add_status(status)
    end
  end
  kit.round(kit.round(fight, { di = { skill = "strip" } }), { di = { skill = "wash" } })
  expect({ fight:actor("dummy").statuses, fight:actor("di").statuses },
    { { "weakened", "marked" }, { "mighty", "marked" } })
end)

test("a scan shows the rates", function()
  local fight = kit.round(start("imp"), { di = { skill = "study" } })
  expect(fight:actor("imp").labels, { weak = "ice", absorbs = "fire" })
end)

test("a taunt draws every blow", function()
  local fight = start("dummy")
  for _ = 1, 6 do
    kit.round(fight, { cy = { skill = "jeer" } })
  end
  expect(kit.column(fight, { event = "damage", source = "dummy" }, "actor"), table.create(6, "cy"))
end)

test("a status of three rounds bites three times", function()
  local fight = kit.round(start("ghost"), { di = { skill = "blight" } })
  for _ = 1, 4 do
    kit.round(fight, {})
  end
  expect(fight:actor("ghost").hp, 9700)
end)

test("a stun of one round costs one turn, before or after its holder has acted", function()
  for hero, rounds in pairs { cy = { 2, 3 }, di = { 1, 3 } } do
    local fight = kit.round(kit.round(kit.round(start("dummy"), { [hero] = { skill = "bash" } }), {}), {})
    expect(kit.column(fight, { event = "action", actor = "dummy" }, "round"), rounds)
  end
end)

test("one who cannot act cannot evade", function()
  local fight = start("dummy")
  fight:actor("dummy"):set { eva = 100 }
  fight:actor("dummy"):add_status("dazed")
  expect(dealt(kit.round(fight, { cy = { attack = true } }), "cy"), { 44 })
end)

test("a monster's guard goes first, from its moves or from on_turn", function()
  for _, monster in ipairs { "crab", "clam" } do
    expect(dealt(kit.round(start(monster), { cy = { attack = true } }), "cy"), { 22 })
  end
end)

test("a timeline's priority counts", function()
  local fight = kit.round(start("wasp"), { cy = { attack = true }, di = { attack = true } })
  expect(fight:events({ event = "action" })[1].actor, "wasp")
end)

test("any other monster chooses at its turn", function()
  expect(kit.round(start("watcher"), { cy = { attack = true } }):actor("watcher").labels.saw, "9956")
end)

local function turns_of(fight, id)
  return #fight:events { event = "action", actor = id }
end

test("a gauge fills at the present agility", function()
  local fight = start("troll")
  fight:play { rounds = 1 }
  local troll = fight:actor("troll")
  troll:add_status("slowed")
  local before = turns_of(fight, "troll")
  fight:play { rounds = 10 }
  expect(turns_of(fight, "troll") - before, 1)
  troll:remove_status("slowed")
  fight:play { rounds = 2 }
  expect(turns_of(fight, "troll") - before, 3)
end)

test("falling empties a gauge", function()
  local fight = start("troll,troll")
  fight:play { rounds = 1 }
  local fell_at = fight.battle.time
  fight:actor("troll"):set { hp = 0 }
  fight:actor("troll"):revive()
  fight:play { rounds = 3 }
  local turns = fight:events { event = "action", actor = "troll" }
  expect(turns[2].clock_ms - fell_at, 6000)
end)

test("by gauge, a guard ends at a turn that is slept through", function()
  local fight = start("troll")
  local hal = fight:actor("hal")
  hal:add_status("guarding")
  hal:add_status("napping")
  fight:play { rounds = 2 }
  expect(hal.guarding, false)
end)

test("a hero is immune to what its class is, and to what it lists itself", function()
  local cy = start("dummy"):actor("cy")
  assert(not cy:add_status("blighted") and not cy:add_status("dazed") and cy:add_status("marked"))
end)

test("a move that was drawn as the round opened does not outlast its phase", function()
  local fight = start("moth")
  fight:actor("moth"):damage(999)
  fight:order("cy", { attack = true })
  fight:play { rounds = 1 }
  assert(fight:events({ event = "action", actor = "moth" })[1].name == "triple")
end)

test("a scan shows what a monster is immune to", function()
  for key, immunities in pairs { titan = "dazed", lich = "death" } do
    local fight = start(key)
    fight:order("di", { skill = "study" })
    fight:play { rounds = 1 }
    assert(string.find(fight:actor(key).labels.immune, immunities))
  end
end)
