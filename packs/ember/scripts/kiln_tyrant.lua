-- The answer to the boss that battle.toml writes: burn the imps as they come, and guard when it inhales.

monster "kiln_tyrant" { intended_policy = "starve_the_kiln" }

policy "starve_the_kiln" {
  on_turn = function(hero, battle)
    local blaze = { spell = "Gola Gola" }
    if battle.monsters[1].charging then
      return hero:care() or { spirit = true }
    end
    if hero.key == "gala" and hero:can(blaze) then
      return blaze
    end
  end,
}
