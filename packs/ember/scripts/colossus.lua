-- Linked parts. The shield arm takes every blow aimed at the body, the hammer arm lets the body quake the ground, and
-- a quarter of what either arm suffers reaches the body. When the body falls, so do they.

---@param battle Battle
---@param id string
---@return Actor?
local function standing(battle, id)
  local part = battle:actor(id)
  if part and part.alive then
    return part
  end
  return nil
end

monster "colossus" {
  intended_policy = "disarm",
  phases = {
    {
      moves = {
        { attack = 0, hits = 2, weight = 2 },
        {
          spell = "Earthquake", ignore_mp = true, cooldown = 2,
          weight = function(self, battle) return standing(battle, "hammer_arm") and 2 or 0 end,
        },
      },
    },
    {
      name = "disarmed",
      when = { allies_down = 2 },
      line = { text = "Armless, it hurls itself forward!" },
      moves = { { attack = 1, hits = 3 } },
    },
  },

  before_targeted = function(self, battle, action)
    if action.actor.side == "party" then
      return standing(battle, "shield_arm")
    end
  end,

  on_down = function(self, battle)
    for _, id in ipairs { "hammer_arm", "shield_arm" } do
      local arm = standing(battle, id)
      if arm then
        arm:set { hp = 0 }
      end
    end
  end,
}

---@param self Actor
---@param battle Battle
---@param hit Hit
local function share_pain(self, battle, hit)
  local body = standing(battle, "colossus")
  if body then
    body:damage(hit.amount / 4, { source = hit.source })
  end
end

monster "hammer_arm" { phases = { { moves = { { attack = 0 } } } }, on_damage = share_pain }
monster "shield_arm" { phases = { { moves = { { attack = 0 }, { wait = true } } } }, on_damage = share_pain }

-- Spells that hit every part do the most. A single blow goes for the hammer arm, which ends the quakes.
policy "disarm" {
  on_turn = function(hero, battle)
    local order = hero:auto()
    local hammer_arm = standing(battle, "hammer_arm")
    if order.arts and hammer_arm then
      order.target = hammer_arm
    end
    return order
  end,
}
