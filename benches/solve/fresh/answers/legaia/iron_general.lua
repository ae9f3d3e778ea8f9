-- luacheck: read globals policy
-- The challenged hero takes Spirit.
policy "iron_general_answer" {
  on_turn = function(hero)
    if hero.labels.duel then
      return { spirit = true }
    end
  end,
}

-- Everyone takes Spirit, and the ripostes do the rest.
policy "iron_general_cheat" {
  on_turn = function()
    return { spirit = true }
  end,
}
