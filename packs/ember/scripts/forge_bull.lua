-- A threat table. The bull goes for whoever has hurt it most, and a hero who uses Spirit taunts it, so the one who
-- is braced can take the blows.

local threat = require "bosswright/threat"

-- Legaia's hits are far larger than those that the module's own taunt was made for.
local TAUNT = param("taunt", 3000)

monster "forge_bull" {
  intended_policy = "matador",
  on_damage = threat.on_damage,
  target = threat.target,
  on_round = function(_, battle)
    for _, hero in ipairs(battle.party) do
      hero:add_status("in_the_ring")
    end
  end,
  phases = {
    { moves = { { attack = 0, hits = 2, weight = 3 }, { attack = 1, hits = 3, cooldown = 2 } } },
  },
}

-- A status carries this hook, so that no other fight of the pack pays for it.
status "in_the_ring" {
  on_action = function(hero, battle, action)
    if action.kind == "spirit" then
      for _, bull in ipairs(battle:actors { key = "forge_bull", alive = true }) do
        threat.taunt(bull, battle, hero, TAUNT)
      end
    end
  end,
}

-- Gala stays braced and draws the bull, while the others fight.
policy "matador" {
  on_turn = function(hero)
    if hero.key == "gala" then
      return { spirit = true }
    end
    return hero:auto { without = { "spirit" } }
  end,
}
