-- The stats of every game, and their values for a creature that leaves them out.

return {
  NAMES = { "atk", "def", "mat", "mdf", "agi", "hit", "eva", "crit", "tp" },
  DEFAULTS = { hit = 95, eva = 5, crit = 4 },
}
