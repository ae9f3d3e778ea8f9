policy "guarded" { on_turn = function(hero) return hero.id == "noa" and { spirit = true } end }
policy "wordy" { on_turn = function() return "spirit" end }
policy "meddling" { on_turn = function(hero) hero:heal(1) end }
policy "forgetful" { on_turn = function(hero) hero.state.seen = true end }
policy "gambling" {
  on_turn = function(hero, battle)
    math.random(battle:roll(6) + 1)
    battle:pick("random")
  end,
}
