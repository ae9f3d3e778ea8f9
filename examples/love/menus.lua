-- The choices that the player has, each of which is a request to the session.
local Playback = require("playback")
local session = require("session")

---@class example.Menu
---@field title string
---@field items { text: string, choose: fun() }[]
---@field cursor integer
---@field back example.Menu?

local game = { playback = Playback.new(), title = "", message = "" }

local choose_fight, choose_order

---@param title string
---@param items { text: string, choose: fun() }[]
---@param back example.Menu?
local function open(title, items, back)
  game.menu = { title = title, items = items, cursor = 1, back = back }
end

--- Sends a request that plays. A refusal leaves the menu as it is.
---@param request table
local function play(request)
  local reply, events = session.ask(request)
  game.message = reply.error or ""
  if not reply.ok then return end
  if request.op == "start" then
    game.playback, game.title = Playback.new(), session.ask({ op = "status" }).status.title
  end
  for _, event in ipairs(events) do table.insert(game.playback.queue, event) end
  game.awaiting, game.outcome, game.round = reply.awaiting, reply.outcome, reply.round
  if reply.outcome then
    open("The fight ends in " .. reply.outcome, {
      { text = "Rest, and fight on", choose = function() choose_fight({ carry = true, rest = true }) end },
      { text = "Start afresh", choose = function() choose_fight({ level = game.level }) end },
    })
  else
    choose_order()
  end
end

---@param order table an entry of `orders`
local function choose_target(order)
  if not (order.targets and order.targets[1]) then return play({ op = "order", action = order }) end
  local items = {}
  for place, id in ipairs(order.targets) do
    items[place] = { text = game.playback:name(id), actor = id, choose = function()
      order.target = id
      play({ op = "order", action = order })
    end }
  end
  open(order.name .. ": on whom?", items, game.menu)
end

--- What tells an order from others of its name, such as the arrows of an attack.
---@param order table
---@return string
local function details(order)
  local words = {}
  for key, value in pairs(order) do
    if type(value) == "string" and key ~= "name" and key ~= "kind" and key ~= "cost" then words[#words + 1] = value end
  end
  table.sort(words)
  return " " .. table.concat(words, " ")
end

function choose_order()
  local orders, items, namesakes = session.ask({ op = "orders" }).orders or {}, {}, {}
  for _, order in ipairs(orders) do namesakes[order.name] = (namesakes[order.name] or 0) + 1 end
  for place, order in ipairs(orders) do
    local name = order.name .. (namesakes[order.name] > 1 and details(order) or "")
    local cost = order.cost and order.cost ~= 0 and ("  (%s)"):format(tostring(order.cost)) or ""
    items[place] = { text = name .. cost, choose = function() choose_target(order) end }
  end
  table.insert(items, { text = "Auto", choose = function() play({ op = "auto" }) end })
  open("Orders", items)
end

---@param start table the fields of a `start` request
function choose_fight(start)
  local items = {}
  for place, fight in ipairs(session.ask({ op = "fights" }).fights) do
    items[place] = { text = fight.name ~= "" and fight.name or fight.key, choose = function()
      start.op, start.fight, start.seed = "start", fight.key, game.next_seed()
      play(start)
    end }
  end
  open("Choose a fight", items, game.menu)
end

---@param pack string
---@param fight string?
---@param level integer?
---@param next_seed fun(): integer
function game.begin(pack, fight, level, next_seed)
  local reply = session.ask({ op = "load", pack = pack })
  assert(reply.ok, reply.error)
  game.level, game.next_seed = level, next_seed
  choose_fight({ level = level })
  if fight then play({ op = "start", fight = fight, level = level, seed = next_seed() }) end
end

return game
