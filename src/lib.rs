//! Bosswright plays RPG bosses written in Lua or TOML over a deterministic battle kernel.
//!
//! Load a [`Game`], prepare an [`Arena`] from a [`Setup`], and start a [`Fight`] from a seed:
//!
//! ```
//! use bosswright::{Game, Outcome, Setup};
//!
//! let game = Game::load("retail")?;
//! let mut fight = game.arena(&Setup::new("Gimard").level(3))?.start(1);
//! assert_eq!(fight.play()?, Outcome::Victory);
//! assert_eq!(fight.events(0).last().unwrap()["gold"], 15);
//! # Ok::<(), bosswright::Error>(())
//! ```
//!
//! A [`session::Session`] has all that the REPL has: undo, reload, explanations, odds, saves and replays.

#![warn(missing_docs)]
#![cfg_attr(
    not(feature = "studio"),
    allow(dead_code, unused_imports, reason = "some of the crate serves only the commands")
)]

// Luau, which build.rs links, needs the C++ standard library.
extern crate link_cplusplus;

mod analysis;
mod battle;
#[cfg(feature = "cli")]
mod cli;
mod engine;
mod games;
mod pack;
mod script;
pub mod session;
#[cfg(feature = "studio")]
mod studio;
mod text;

pub use battle::Outcome;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use engine::{Arena, Error, Fight, Game, Loader, Setup};
pub use pack::Diagnostic;

/// Bosses written in Rust, for [`Arena::start_with`].
pub mod native {
    pub use crate::battle::{
        Action, ActorId, Battle, Fault, Hit, Hook, HookSet, Hooks, Side, TargetRule, Template, Verdict,
    };
}
