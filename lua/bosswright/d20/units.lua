-- The measures of the game: time in milliseconds and distance in pixels, and the types of damage.

return {
  ROUND = 6000,
  -- Poison bites, and some spells are timed, in steps.
  STEP = 3000,
  -- How often whatever walks is moved. A stand-in for the source's frames, which divides its other periods.
  TICK = 150,
  FOOT = 9,
  SAVE_DC = 14,
  -- A chase ends this near to its target...
  CONTACT = 50,
  -- ...and a blow still lands from this much further. For a ranged attack the margin is a stand-in.
  SLACK = 15,
  ELEMENTS = {
    "slashing", "piercing", "bludgeoning", "fire", "cold", "lightning", "thunder", "force", "poison", "necrotic",
    "psychic", "acid", "radiant",
  },
}
