-- The way to the first two bosses, for `bosswright playtest ember foundry_run`.

route "foundry_run" {
  level = 19,
  stops = {
    { walk = "foundry", steps = 400 },
    { rest = true },
    { fight = "kiln_tyrant" },
    { rest = true },
    { buy = { ["Healing Flower"] = 6, Phoenix = 2 } },
    { walk = "foundry", steps = 300 },
    { rest = true },
    { fight = "anvil_knight" },
  },
}
