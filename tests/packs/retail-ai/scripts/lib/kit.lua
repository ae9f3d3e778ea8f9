-- What the tests share.
local kit = {}

-- A fight of a level 60 Vahn alone, who wears `equip`. Only a test file has `start`.
function kit.duel(start, name, equip)
  local party = { level = 60, gold = 1000, bag = { Phoenix = 1 }, heroes = { { name = "vahn", equip = equip } } }
  local fight = start(name, { party = party })
  return fight, fight:actor("vahn"), fight.battle.monsters[1]
end

function kit.cast(caster, spell, target)
  caster:react { spell = spell, ignore_mp = true, target = target }
end

-- Plays rounds in which every hero has this order, or waits, and begins with full HP.
function kit.play(fight, rounds, order)
  for _ = 1, rounds do
    for _, hero in ipairs(fight.battle.party) do
      hero:heal(9999)
      fight:order(hero, order or { wait = true })
    end
    fight:play { rounds = 1 }
  end
end

-- One field of each event of a kind about `actor`.
function kit.column(fight, event, actor, field)
  local values = {}
  for index, found in ipairs(fight:events { event = event, actor = actor }) do
    values[index] = found[field]
  end
  return values
end

-- Repeats `try` until `done` holds, and fails if it never does.
function kit.repeat_until(done, try)
  for _ = 1, 60 do
    try()
    if done() then return end
  end
  error("it never happened")
end

return kit
