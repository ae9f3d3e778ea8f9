-- The first chapter, for `bosswright playtest . chapter`.

route "chapter" {
  level = 3,
  stops = {
    { walk = "foothills", steps = 450 },
    { rest = true },
    { buy = { feather = 1, potion = 1 } },
    { walk = "foothills", steps = 450 },
    { fight = "lair" },
  },
}
