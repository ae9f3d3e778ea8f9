local kit = {}

-- Plays one round, in which a hero with no order here guards.
function kit.round(fight, orders)
  for _, hero in ipairs(fight.battle.party) do
    if orders[hero.id] ~= false then
      fight:order(hero, orders[hero.id] or { guard = true })
    end
  end
  fight:play { rounds = 1 }
  return fight
end

-- One field of each matching event.
function kit.column(fight, filter, field)
  local values = {}
  for index, event in ipairs(fight:events(filter)) do
    values[index] = event[field]
  end
  return values
end

function kit.names(orders)
  local names = {}
  for index, order in ipairs(orders) do
    names[index] = order.name
  end
  return names
end

function kit.offers(hero, name)
  return table.find(kit.names(hero:orders()), name) ~= nil
end

return kit
