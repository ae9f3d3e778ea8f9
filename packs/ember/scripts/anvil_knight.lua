-- A counter stance. Every third round the knight raises its guard, and answers each blow with one of its own.
-- Wait it out, or use spells, which it cannot parry.

-- A status holds the whole stance: its hooks run only while it lasts.
status "riposte" {
  rounds = 1,

  before_damage = function(self, battle, hit)
    if hit.kind == "attack" then
      return hit.amount / 2
    end
  end,

  on_damage = function(self, battle, hit)
    if hit.kind == "attack" then
      self:react { attack = 1, hits = 2, target = hit.source }
    end
  end,

  on_turn = function(self, battle)
    return { wait = true }
  end,
}

monster "anvil_knight" {
  intended_policy = "patient",
  phases = {
    { moves = { { attack = 0, hits = 2, weight = 2 }, { attack = 1, hits = 3, cooldown = 1 } } },
  },

  -- A round opens before orders are given, so the player sees the stance in time.
  on_round = function(self, battle)
    if battle.round % 3 == 0 then
      battle:say { text = "The knight raises its guard..." }
      self:add_status("riposte")
    end
  end,
}

-- Auto-play walks into the counter. `--policy patient` plays as someone who has learnt the fight.
policy "patient" {
  on_turn = function(hero, battle)
    for _, foe in ipairs(battle.monsters) do
      if foe:has_status("riposte") then
        return { spirit = true }
      end
    end
  end,
}
