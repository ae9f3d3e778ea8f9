-- A countdown. The boiler builds pressure for three turns and then bursts. Damage dealt in the meantime lets steam
-- out, so a party that keeps hitting takes a smaller blast.

-- Try `--set params.blast=900`.
local BLAST = param("blast", 1100)
local DAMAGE_PER_POINT_VENTED = 10

move "Burst" {
  run = function(self, battle)
    for _, hero in ipairs(battle.party) do
      hero:damage(self.state.pressure or 0, { source = self, element = "fire" })
    end
  end,
}

monster "old_boiler" {
  intended_policy = "let_off_steam",

  -- A timeline reads from top to bottom: each `act` spends one turn.
  timeline = function(self, battle)
    while true do
      self:act { attack = 0, hits = 2 }

      battle:say { text = "The needle climbs into the red!" }
      self.state.pressure = BLAST
      for turns = 3, 1, -1 do
        self:label("countdown", "bursts in " .. turns)
        self:act { attack = 1 }
      end

      self:label("countdown", nil)
      self:act { move = "Burst", target = self }
    end
  end,

  on_damage = function(self, battle, hit)
    if self.state.pressure then
      self.state.pressure = math.max(0, self.state.pressure - hit.amount / DAMAGE_PER_POINT_VENTED)
    end
  end,
}

-- Never pause while the needle climbs, and be healed before it bursts.
policy "let_off_steam" {
  on_turn = function(hero, battle)
    local countdown = battle.monsters[1].labels.countdown
    local healing = { spell = "Orb" }
    local is_hurt = hero.hp < hero.max_hp * 0.8
    if countdown == "bursts in 2" and is_hurt and not hero:is_claimed(healing) and hero:can(healing) then
      return healing
    end
    if countdown then
      return hero:auto { without = { "spirit" } }
    end
  end,
}
