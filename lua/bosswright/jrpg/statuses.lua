-- A game's statuses, with the keys that this module adds to a `status` block.

local statuses = {}

statuses.GUARDING = "guarding"

status "guarding" {
  on_turn = function(self) self:remove_status("guarding") end,
}

-- A hook that runs `first`, and then `second` if there is one.
---@param first function
---@param second function?
---@return function
function statuses.both(first, second)
  if not second then
    return first
  end
  return function(...)
    first(...)
    return second(...)
  end
end

---@param key string
---@param entry JrpgStatus
local function declare(key, entry)
  local block = table.clone(entry)
  block.damage_pct = nil
  block.heal_pct = nil
  block.silences = nil
  block.ends_on_damage = nil
  if entry.damage_pct then
    block.on_round = statuses.both(function(self)
      self:damage(math.min(self.hp - 1, self.max_hp * entry.damage_pct / 100), { kind = "status" })
    end, block.on_round)
  end
  if entry.heal_pct then
    block.on_round = statuses.both(function(self)
      self:heal(self.max_hp * entry.heal_pct / 100, { kind = "status" })
    end, block.on_round)
  end
  if entry.ends_on_damage then
    block.on_damage = statuses.both(function(self, _, hit)
      if hit.kind ~= "status" then
        self:remove_status(key)
      end
    end, block.on_damage)
  end
  status(key)(block)
end

---@param entries table<string, JrpgStatus>
function statuses.declare(entries)
  for key, entry in pairs(entries) do
    declare(key, entry)
  end
end

---@param game JrpgGame
---@param actor Actor
---@return boolean
function statuses.is_silenced(game, actor)
  for _, key in ipairs(actor.statuses) do
    if game.statuses[key] and game.statuses[key].silences then
      return true
    end
  end
  return false
end

return statuses
