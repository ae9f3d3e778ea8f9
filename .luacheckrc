std = "lua51"
max_line_length = 120
-- Hooks are written with their whole signature, used or not.
unused_args = false
exclude_files = { "target/" }

-- What Luau adds to Lua 5.1.
stds.luau = {
  read_globals = {
    "bit32", "rawlen", "typeof", "utf8",
    coroutine = { fields = { "close" } },
    debug = { fields = { "info" } },
    math = { fields = { "clamp", "round", "sign" } },
    string = { fields = { "pack", "packsize", "split", "unpack" } },
    table = { fields = { "clear", "clone", "create", "find", "freeze", "isfrozen", "move", "pack", "unpack" } },
  },
}
stds.bosswright = {
  read_globals = {
    "at_load", "creature", "fight", "hooks", "monster", "move", "param", "policy", "renamed", "route", "ruleset",
    "scene", "status",
  },
  globals = { "storage" },
}
stds.driver = { read_globals = { "expect", "start", "test" } }

files["lua"] = { std = "lua51+luau" }
files["lua/bosswright"] = { std = "lua51+luau+bosswright" }
files["lua/bosswright/jrpg.lua"] = { read_globals = { "__game" } }
files["lua/types"] = { ignore = { "1..", "2.." } }
files["**/scripts"] = { std = "lua51+luau+bosswright" }
files["**/tests"] = { std = "lua51+luau+bosswright+driver" }
