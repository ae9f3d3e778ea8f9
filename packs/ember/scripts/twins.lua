-- Twins that revive each other. When one falls the other starts to rekindle it, so they must fall close together.

local TWIN = { flint = "tinder", tinder = "flint" }
local REVIVED_PCT = param("revived_pct", 50)

-- A status is the timer. It ends with its holder, so felling the second twin stops the revival.
status "rekindling" {
  rounds = 3,

  on_expire = function(self, battle)
    local twin = battle:actor(TWIN[self.key])
    if twin and twin:revive(twin.max_hp * REVIVED_PCT / 100) then
      battle:say { text = "A spark leaps between them!" }
    end
  end,
}

---@param self Actor
---@param battle Battle
local function call_for_help(self, battle)
  local twin = battle:actor(TWIN[self.key])
  if twin and twin:add_status("rekindling") then
    battle:say { text = twin.name .. " kneels by " .. self.name .. "..." }
  end
end

monster "flint" {
  intended_policy = "together",
  phases = { { moves = { { attack = 0, hits = 2, weight = 3 }, { attack = 1, hits = 3, cooldown = 2 } } } },
  on_down = call_for_help,
}

monster "tinder" {
  phases = { { moves = { { attack = 0, weight = 2 }, { spell = "Rolling Flare", ignore_mp = true, cooldown = 1 } } } },
  on_down = call_for_help,
}

-- Always hit the twin with more HP, so that they fall close together.
policy "together" {
  on_turn = function(hero, battle)
    local order = hero:auto()
    local first, second = battle.monsters[1], battle.monsters[2]
    if second and order.target and order.target.side == "monsters" then
      order.target = first.hp > second.hp and first or second
    end
    return order
  end,
}
