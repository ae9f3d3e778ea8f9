-- A form change. The first lethal blow turns the phoenix into an egg. Break the egg in time, or it hatches into
-- a firebird, which is fiercer than before and has no second egg.

local EGG_HP = param("egg_hp", 5000)
local TURNS_TO_HATCH = 3

monster "ash_phoenix" {
  intended_policy = "crack_the_egg",

  -- Each form is a phase. `when = false` leaves it to `enter_phase`.
  phases = {
    {
      name = "bird",
      moves = { { attack = 0, hits = 2, weight = 2 }, { spell = "Rolling Flare", ignore_mp = true, cooldown = 1 } },
    },
    {
      name = "egg",
      when = false,
      line = { text = "An egg glows among the ashes." },
      element = "earth",
      moves = { { wait = true } },
      on_enter = function(self, battle)
        self:set { name = "Ash Egg", max_hp = EGG_HP, hp = EGG_HP, state = { turns = 0 } }
      end,
    },
    {
      name = "firebird",
      when = false,
      line = { text = "The shell bursts into flame!" },
      element = "neutral",
      heal_pct = 50,
      attack = { mul = 1.25 },
      moves = { { attack = 1, hits = 3, weight = 2 }, { spell = "Gola Gola", ignore_mp = true, cooldown = 1 } },
      on_enter = function(self, battle)
        self:set { name = "Firebird" }
      end,
    },
  },

  on_lethal = function(self, battle, hit)
    self.state.burnt_out = self.phase_name == "bird"
    return self.state.burnt_out
  end,

  -- The blow has landed by now, so it does not come off the egg's HP.
  on_damage = function(self, battle, hit)
    if self.state.burnt_out and self.phase_name == "bird" then
      self:enter_phase("egg")
    end
  end,

  on_turn = function(self, battle)
    if self.phase_name == "egg" then
      self.state.turns = self.state.turns + 1
      if self.state.turns >= TURNS_TO_HATCH then
        self:enter_phase("firebird")
      end
    end
  end,
}

-- Spend MP on nothing but healing until the egg appears.
policy "crack_the_egg" {
  on_turn = function(hero, battle)
    if battle.monsters[1].phase_name == "bird" then
      return hero:care() or hero:auto { without = { "spell" } }
    end
  end,
}
