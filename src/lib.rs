//! Bosswright plays RPG bosses written in Lua or TOML over a deterministic battle kernel.

mod text;

mod battle;

mod retail;

mod pack;
