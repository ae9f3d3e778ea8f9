//! What outlives a fight and what drives one: the loaded packs, the party and its progress, and the fight driver.

mod arena;
mod build;
mod campaign;
mod driver;
mod error;
mod event_filter;
mod fight;
mod history;
mod legaia;
mod listing;
mod loader;
mod lua_game;
mod output;
mod player;
mod replay;
mod roster;
mod save;
mod setup;
mod sheet;
mod system;
#[cfg(test)]
mod tests;
mod walk;
mod world;

pub use arena::Arena;
pub(crate) use arena::{ArenaOptions, Opening, stand_in_note};
pub(crate) use campaign::{Campaign, Progress};
pub(crate) use driver::LuaDriver;
pub use error::Error;
pub use fight::Fight;
pub(crate) use history::{Command, Entry, History, Mark, Stop};
pub use listing::{Card, Fact, Kind, Row};
pub use loader::Loader;
pub(crate) use loader::{Flags, Sources};
pub(crate) use output::{FileKind, MAX_OUTPUT_BYTES, Output};
pub(crate) use player::{Player, PlayerChoice};
pub use replay::Difference;
pub(crate) use replay::{OpeningSheet, Playback, Replay};
pub(crate) use roster::Participant;
pub(crate) use save::{ResumeOptions, Save};
pub use setup::Setup;
pub(crate) use sheet::{HeroSheet, PartySheet};
pub(crate) use system::{Extra, Figure};
pub(crate) use walk::{Encounter, HeroLevels, Scene, Walk};
pub use world::Game;
pub(crate) use world::World;
