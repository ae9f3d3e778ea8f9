-- The measures of the game: time in milliseconds and distance in pixels, and the types of damage.

return {
  ROUND = 6000,
  -- Poison deals its damage once a step, and some spells last a number of steps.
  STEP = 3000,
  -- How often walkers move. This is a stand-in for the source's frames, chosen to divide the other periods.
  TICK = 150,
  FOOT = 9,
  SAVE_DC = 14,
  -- A chase ends this near to its target.
  CONTACT = 50,
  -- An action still lands from this far beyond its range. For a ranged attack the margin is a stand-in.
  SLACK = 15,
  ELEMENTS = {
    "slashing", "piercing", "bludgeoning", "fire", "cold", "lightning", "thunder", "force", "poison", "necrotic",
    "psychic", "acid", "radiant",
  },
}
