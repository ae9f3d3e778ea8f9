-- luacheck: read globals policy
-- Take Spirit on the count of 1.
policy "dragon_king_answer" {
  on_turn = function(hero, battle)
    if battle:actor("dragon_king").labels.megaflare == "1" then
      return { spirit = true }
    end
  end,
}
