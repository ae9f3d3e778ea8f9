-- luacheck: read globals policy
-- Keep Reflect on her, and aim no spell at her.
local play = require "lib/play"

policy "war_goddess_answer" {
  on_turn = function(hero, battle)
    local boss = battle:actor("war_goddess")
    local reflect = { skill = "reflect", target = boss }
    if not boss:has_status("reflect") and hero:is_offered(reflect) then
      return reflect
    end
    local order = hero:auto()
    if order.target == boss then
      return play.steel(hero, boss)
    end
  end,
}
