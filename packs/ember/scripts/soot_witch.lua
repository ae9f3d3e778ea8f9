-- A boss of curses. Her soot chokes the spells of whoever does not guard against it, her mirror throws spells back,
-- and she charms, drains and steals. Guard when she gathers soot, and cough it up if it lands.

local RAIN_POWER = param("rain_power", 260)
local RAIN_MP = 40

status "sooted" {
  rounds = 4,
  stats = { attack = { mul = 0.7 } },
  can_use = function(self, battle, action)
    if action.kind == "spell" then
      return false, self.name .. " is choking on soot"
    end
  end,
}

status "mirror" {
  rounds = 3,
  before_affected = function(self, battle, action)
    if action.kind == "spell" and action.actor ~= self then
      return action.actor
    end
  end,
}

status "beguiled" {
  rounds = 1,
  on_apply = function(self) self:set { fights_for = "monsters" } end,
  on_remove = function(self) self:set { fights_for = self.side } end,
}

move "Soot Rain" {
  reach = "all_enemies",
  mp = RAIN_MP,
  users = "monsters",
  run = function(self, battle, target)
    self:strike(target, { kind = "spell", power = RAIN_POWER })
    if not target.guarding then
      target:add_status("sooted")
    end
  end,
}

-- The heroes' answer, which is in the menu of those who need it.
move "Cough" {
  reach = "self",
  users = "party",
  menu = "sooted",
  run = function(self) self:remove_status("sooted") end,
}

move "Black Glass" {
  reach = "self",
  users = "monsters",
  run = function(self) self:add_status("mirror") end,
}

-- She charms the hero who would act next, unless that hero wears the right amulet.
move "Beguile" {
  reach = "self",
  users = "monsters",
  run = function(self, battle)
    for _, next_up in ipairs(battle:upcoming()) do
      if next_up.side == "party" and not table.find(next_up.gear, "Pure Amulet") then
        next_up:add_status("beguiled")
        return
      end
    end
    battle:say { text = "Nobody is listening." }
  end,
}

move "Pilfer" {
  users = "monsters",
  run = function(self, battle, target)
    self:strike(target, { power = 28 })
    battle:take("Phoenix")
  end,
}

monster "soot_witch" {
  intended_policy = "clear_lungs",
  immune = { "death", "confuse" },
  phases = {
    {
      moves = {
        { attack = 0, hits = 2, weight = 6 },
        {
          move = "Soot Rain",
          weight = function(self) return self.mp >= RAIN_MP and 6 or 0 end,
          cooldown = 2,
          charge = true,
          charge_line = { text = "Soot gathers overhead." },
        },
        { move = "Pilfer", weight = function(self, battle) return battle:count("Phoenix") > 0 and 2 or 0 end },
        { move = "Black Glass", cooldown = 5 },
        { move = "Beguile", cooldown = 3 },
      },
    },
  },

  -- She drinks half of what her blows really take.
  on_dealt = function(self, battle, hit)
    if hit.kind == "attack" then
      self:heal(hit.lost / 2)
    end
  end,
}

-- Guard against the rain, cough up any soot, and cast nothing at the mirror.
policy "clear_lungs" {
  on_turn = function(hero, battle)
    local witch = battle.monsters[1]
    if witch.charging then
      return hero:care() or { spirit = true }
    end
    if hero:has_status("sooted") then
      return hero:care() or { move = "Cough" }
    end
    if witch:has_status("mirror") then
      return hero:care() or hero:auto { without = { "spell" } }
    end
  end,
}
