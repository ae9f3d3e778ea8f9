-- The stats of every game, and what a creature has that gives none.

return {
  NAMES = { "atk", "def", "mat", "mdf", "agi", "hit", "eva", "crit", "tp" },
  DEFAULTS = { hit = 95, eva = 5, crit = 4 },
}
