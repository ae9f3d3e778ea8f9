-- At each level here a novice mostly loses and an expert wins nine fights in ten, with no cheat.
-- After changing a boss, check that with `bosswright review ember`.

local LEVELS = {
  anvil_knight = 17,
  ash_phoenix = 17,
  colossus = 17,
  flint = 16,
  forge_bull = 16,
  glass_mimic = 16,
  kiln_tyrant = 18,
  old_boiler = 18,
}
for key, level in pairs(LEVELS) do
  monster(key) { intended_level = level }
end

-- Nighto kills or confuses any monster that is not built on one of the game's own bosses.
for _, key in ipairs { "anvil_knight", "colossus", "glass_mimic", "old_boiler" } do
  monster(key) { immune = { "death", "confuse" } }
end
