local game = require "lib/game"

local function forbid(kind, reason)
  return function(self, battle, action)
    if action.kind == kind then
      return false, reason
    end
  end
end

status "mute" { can_use = forbid("spell", "silenced") }
status "pacifist" { can_use = forbid("attack", "peaceful") }
status "bound" { can_use = function() return false, "bound" end }
status "meddler" { can_use = function(self) self:damage(1) end }

status "lawless" { can_use = function() return true end }

-- Its holder may aim at nobody but Gala and the squire.
status "fixated" {
  can_use = function(self, battle, action)
    local target = action.target
    if target and target.id ~= "gala" and target.id ~= "squire" then
      return false, "fixated"
    end
  end,
}

local is_sealed = false
status "sealable" {
  on_round = function() is_sealed = true end,
  can_use = function()
    if is_sealed then
      return false, "sealed"
    end
  end,
}

monster "picky" { phases = { { moves = { game.spell(), game.monster_attack() } } } }
