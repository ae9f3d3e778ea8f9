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

#![warn(missing_docs)]

mod battle;
mod cli;
mod compile;
mod game;
mod pack;
mod retail;
mod script;
mod session;
mod sim;
mod text;

pub use battle::Outcome;
#[doc(hidden)]
pub use cli::main;
pub use game::{Arena, Card, Error, Fact, Fight, Game, Kind, Loader, Row, Setup};

/// Bosses written in Rust, for [`Arena::start_with`].
pub mod native {
    pub use crate::battle::{
        Action, ActorId, Battle, Fault, Hit, Hook, HookSet, Hooks, Side, TargetRule, Template, Verdict,
    };
}
