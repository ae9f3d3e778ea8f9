// Files that tests lay over the pack that `new` writes.

export const SCRIPT = "scripts/bog_troll.lua";

/** A boss in TOML alone, with comments and a layout that an edit must keep. */
export const TOML_BOSS = {
  [SCRIPT]: "",
  "tests/bog_troll.lua": "",
  "battle.toml": `# The keeper of the ford.
[monsters.keeper]
base = { kind = "monster", id = 128 }
name = "Keeper"
hp      = 3000   # about ten rounds
attack  = 100
defence = 40

[[monsters.keeper.script.phases]]
moves = [
    { attack = 0, weight = 3 },  # the usual swing
]

[formations.ford]
monsters = ["keeper"]

[bosses.keeper]
formation = "ford"
`,
};
