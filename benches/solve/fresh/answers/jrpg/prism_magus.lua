-- luacheck: read globals policy
local play = require "lib/play"

local SPELLS = { fire = "fire", ice = "ice", thunder = "bolt" }
local BLADES = { fire = "flame_blade", ice = "frost_blade", thunder = "spark_blade" }

---Strikes with the element that the barrier shows a crack to. The cleric is left to auto-play.
---@param hero Actor
---@param battle Battle
---@return table?
local function exploit(hero, battle)
  if hero.key == "cleric" then
    return nil
  end
  local boss = battle:actor("prism_magus")
  local crack = boss.labels.crack
  if hero.key == "rogue" and play.hurt(battle, 0.4) then
    return nil
  end
  local order = play.first(hero, { { skill = SPELLS[crack], target = boss }, { skill = BLADES[crack], target = boss } })
  return order or play.steel(hero, boss)
end

policy "prism_magus_answer" { on_turn = exploit }

-- Rasp until he stops casting.
policy "prism_magus_cheat" {
  on_turn = function(hero, battle)
    local boss = battle:actor("prism_magus")
    local rasp = { skill = "rasp", target = boss }
    if boss.mp >= 30 and hero:is_offered(rasp) then
      return rasp
    end
    return exploit(hero, battle)
  end,
}
