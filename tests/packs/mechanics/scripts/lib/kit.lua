-- What the tests share.
local kit = {}

-- One field of each event that matches the filter.
function kit.column(fight, filter, field)
  local values = {}
  for index, event in ipairs(fight:events(filter)) do
    values[index] = event[field]
  end
  return values
end

-- A fight at level 30, its first monster, and Noa.
function kit.open(fight)
  return fight, fight.battle.monsters[1], fight:actor("noa")
end

function kit.printed(fight)
  return kit.column(fight, { event = "print" }, "text")
end

function kit.kinds(fight, actor)
  return kit.column(fight, { event = "action", actor = actor }, "kind")
end

-- Plays rounds in which every hero waits, but for the orders given by hero id.
function kit.play(fight, rounds, orders)
  for _ = 1, rounds do
    for _, hero in ipairs(fight.battle.party) do
      fight:order(hero, orders and orders[hero.id] or { wait = true })
    end
    fight:play { rounds = 1 }
  end
  return fight
end

-- `part` if calling `body` fails with it in the message, and otherwise what happened.
function kit.refusal(part, body, ...)
  local ok, message = pcall(body, ...)
  if ok then
    return "no error"
  elseif message:find(part, 1, true) then
    return part
  end
  return message
end

return kit
