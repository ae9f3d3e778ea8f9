-- What the tests share.

local game = require "lib/game"

local kit = {}

-- Starts a fight with the game's party, and gives the fight and its first monster. Heroes with no order wait, unless
-- `options` names another policy.
function kit.start(monsters, options)
  options = table.clone(options or {})
  options.party = options.party or game.party
  options.policy = options.policy or "idle"
  local fight = start(monsters, options)
  return fight, fight.battle.monsters[1]
end

-- Gives each order of `orders`, a table by hero id, and plays one round.
function kit.round(fight, orders)
  for hero, action in pairs(orders or {}) do
    fight:order(hero, action)
  end
  fight:play { rounds = 1 }
end

-- One field of each event that matches the filter.
function kit.column(fight, filter, field)
  local values = {}
  for index, event in ipairs(fight:events(filter)) do
    values[index] = event[field]
  end
  return values
end

function kit.printed(fight)
  return kit.column(fight, { event = "print" }, "text")
end

-- The kind of each action that `actor` has taken.
function kit.kinds(fight, actor)
  return kit.column(fight, { event = "action", actor = actor }, "kind")
end

-- The targets of each action that `actor` has taken.
function kit.targets(fight, actor)
  return kit.column(fight, { event = "action", actor = actor }, "targets")
end

-- The id of the actor that was hurt, for each `damage` event that `source` has caused.
function kit.hurt_by(fight, source)
  return kit.column(fight, { event = "damage", source = source }, "actor")
end

-- The first of the actor's `orders()` that has this name or kind.
function kit.listed(actor, name)
  for _, order in ipairs(actor:orders()) do
    if order.name == name or order.kind == name then
      return order
    end
  end
end

-- `part` if calling `body` fails with `part` in the message, and otherwise what happened.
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
