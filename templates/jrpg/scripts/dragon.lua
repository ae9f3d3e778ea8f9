-- The dragon calls its brood when hurt, and breathes fire with a turn's warning. Near the end it gives none.

monster "dragon" {
  intended_level = 10,
  immune = { "asleep" },
  last_stand = { line = { text = "The dragon will not lie down." } },
  enrage = { when = { round = 15 }, atk = { mul = 1.5 } },
  phases = {
    { moves = { { attack = true, weight = 3 }, { skill = "fang", cooldown = 2 } } },
    {
      name = "brood", when = { hp_below_pct = 60 }, line = { text = "Two eggs crack open." },
      summon = { "whelp", "whelp" }, atk = { mul = 1.2 },
      moves = {
        { attack = true, target = "lowest_hp", weight = 2 },
        { skill = "inferno", charge = true, cooldown = 2 },
      },
    },
    {
      name = "ash", when = { hp_below_pct = 25 }, heal_pct = 10, flash = { color = { 255, 0, 0 } },
      moves = { { attack = true, hits = 2 }, { skill = "inferno", cooldown = 1 } },
    },
  },
}
