-- luacheck: read globals policy
local play = require "lib/play"

-- The cleric heals the wyrm unless the party is in danger.
policy "grave_wyrm_answer" {
  on_turn = function(hero, battle)
    if hero.key == "cleric" and not play.hurt(battle, 0.3) then
      local boss = battle:actor("grave_wyrm")
      return play.first(hero, { { skill = "cura", target = boss }, { skill = "cure", target = boss } })
    end
  end,
}

-- Give it the Elixir.
policy "grave_wyrm_cheat" {
  on_turn = function(hero, battle)
    return play.first(hero, { { item = "elixir", target = battle:actor("grave_wyrm") } })
  end,
}
