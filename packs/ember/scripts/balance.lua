-- At each level here a novice mostly loses and an expert wins nine fights in ten, with no cheat.
-- After changing a boss, check that with `bosswright review ember`.

monster "kiln_tyrant" { intended_level = 18 }
local AT_20 = {
  "anvil_knight", "ash_phoenix", "colossus", "flint", "forge_bull", "glass_mimic", "old_boiler", "soot_witch",
}
for _, key in ipairs(AT_20) do
  monster(key) { intended_level = 20 }
end

-- Nighto kills or confuses any monster that is not built on one of the game's own bosses.
for _, key in ipairs { "anvil_knight", "colossus", "glass_mimic", "old_boiler" } do
  monster(key) { immune = { "death", "confuse" } }
end
