-- What is on the screen. It is built from events alone, which are shown one at a time.

---@class example.Playback
---@field actors table<string, table> by id, with the fields of their `hud` events
---@field shared table `seats`, `bag` and `gold`
---@field queue table[] the events yet to be shown
---@field log string[]
---@field popups { actor: string, text: string, heals: boolean, age: number }[]
---@field acting string? an actor's id
---@field round integer
---@field pause number seconds until the next event
local Playback = {}
Playback.__index = Playback

local SECONDS_PER_LINE = 0.35

--- Each `$field` is the event's, and an id in one becomes a name.
local SENTENCES = {
  action = "$actor: $name", damage = "$actor takes $amount", heal = "$actor recovers $amount",
  miss = "$source misses $actor", down = "$actor falls", revive = "$actor gets up", flee = "$actor flees",
  status = "$actor has $status", banner = "$text", level_up = "$actor reaches level $level",
  learn = "$actor learns $name", ["end"] = "The fight ends in $outcome: $exp EXP and $gold gold",
}

---@return example.Playback
function Playback.new()
  local playback = { actors = {}, queue = {}, log = {}, popups = {}, round = 0, pause = 0 }
  playback.shared = { seats = {}, bag = {}, gold = 0 }
  return setmetatable(playback, Playback)
end

---@param id string
---@return string
function Playback:name(id)
  return self.actors[id] and self.actors[id].name .. (id:match("#%d+$") or "") or id
end

---@param event table
function Playback:show(event)
  local kind, id = event.event, event.actor
  self.round = event.round
  if kind == "hud" or kind == "arrive" then
    if id then self.actors[id] = self.actors[id] or {} end
    for key, value in pairs(event) do (id and self.actors[id] or self.shared)[key] = value end
  elseif kind == "damage" or kind == "heal" then
    self.actors[id].hp = event.hp
    table.insert(self.popups, { actor = id, text = tostring(event.amount), heals = kind == "heal", age = 0 })
  elseif kind == "action" then
    self.acting = id
  end
  if SENTENCES[kind] then
    self.pause = SECONDS_PER_LINE
    self.log[#self.log + 1] = SENTENCES[kind]:gsub("%$(%a+)", function(key)
      return (key == "actor" or key == "source") and self:name(event[key]) or tostring(event[key])
    end)
  end
end

---@param seconds number
function Playback:update(seconds)
  for _, popup in ipairs(self.popups) do popup.age = popup.age + seconds end
  while self.popups[1] and self.popups[1].age > 1 do table.remove(self.popups, 1) end
  self.pause = self.pause - seconds
  while self.pause <= 0 and self.queue[1] do self:show(table.remove(self.queue, 1)) end
end

function Playback:skip()
  while self.queue[1] do self:show(table.remove(self.queue, 1)) end
  self.popups = {}
end

return Playback
