//! Behaviour tests, through the public API, the binary and Lua.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_names,
    clippy::from_iter_instead_of_collect,
    reason = "these house rules of style are for the product's code"
)]

mod mutation;
#[cfg(feature = "studio")]
mod studio;
mod support;

mod boss_scripts;
mod cheats;
mod command_line;
mod conformance;
mod debugger;
mod disc;
mod edited_files;
mod ember;
mod events;
mod hashes;
mod hosting;
mod identity;
mod layers;
mod legaia_game;
mod lua_api;
mod manual;
mod mechanics;
mod new;
mod outputs;
mod own_game;
mod players;
mod playtest;
mod progress;
mod realm;
mod released;
mod repl;
mod replays;
mod retail_ai;
mod review;
mod sample;
mod serve;
mod session;
mod sim;
mod tune;
mod turns;
mod upstream;
