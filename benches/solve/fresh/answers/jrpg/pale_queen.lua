-- luacheck: read globals policy
-- While she chants, only attack.
local play = require "lib/play"

policy "pale_queen_answer" {
  on_turn = function(hero, battle)
    local boss = battle:actor("pale_queen")
    if boss.labels.chant then
      return play.first(hero, { { skill = "fire", target = boss } }) or play.steel(hero, boss)
    end
  end,
}
