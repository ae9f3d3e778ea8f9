//! What outlives a fight and what drives one: the loaded packs, the party and its progress, and the fight driver.
//!
//! The engine knows no game. It reaches each one through [`system::GameSystem`]. One command, step by step:
//!
//! ```text
//! bosswright fight ember twins --level 12 --seed 3 --save run.json
//!
//! Loader::load        reads the packs and their scripts             -> Game      shared by every thread
//! Game::opening       finds `twins`, and makes a party of level 12  -> Opening   a Lineup and a Campaign
//! Save::resume_fight  puts the campaign of run.json in the Opening
//! Arena::new          has the game prepare the line-up and party    -> Arena     one thread, any seed
//! Arena::start(3)     seats both sides                              -> Fight
//! Fight::play         runs the kernel, and gives orders when asked  -> Outcome
//! Save::store_fight   writes the Campaign that the fight hands on
//! ```
//!
//! A `Walk` repeats the steps from `Arena::new` for each encounter, and a [`route`] does so for a whole chapter. Between
//! two fights the party is in a [`camp`]. A `Replay` stores the `Opening`, the seed and the `History` of orders.

mod actor_status;
mod arena;
pub(crate) mod camp;
pub(crate) mod campaign;
mod choices;
mod driver;
mod envelope;
mod error;
mod event_filter;
mod fight;
mod history;
mod host_json;
mod hud;
pub(crate) mod kept_party;
pub(crate) mod lineup;
pub(crate) mod listing;
mod loader;
mod output;
mod party_changes;
mod player;
mod replay;
mod roster;
pub(crate) mod route;
pub(crate) mod save;
pub(crate) mod scene;
mod setup;
pub(crate) mod sheet;
pub(crate) mod system;
mod walk;
mod world;

pub use actor_status::{ActorStatus, Countdown};
pub use arena::Arena;
pub(crate) use arena::{ArenaOptions, Opening, find_policy, stand_in_note};
pub(crate) use campaign::{Campaign, Progress};
pub(crate) use driver::LuaDriver;
pub(crate) use envelope::{Envelope, FileFormat};
pub use error::Error;
pub use fight::Fight;
pub(crate) use history::{Command, Entry, History, HistoryPosition, Stop};
pub use listing::{Card, Fact, Kind, Row};
pub use loader::Loader;
pub(crate) use loader::{BuildGame, CatalogFile, Flags, KnownGames, PackSource, Sources};
pub(crate) use output::{CommentSyntax, FileKind, MAX_OUTPUT_BYTES, Output, SealedKind};
pub(crate) use party_changes::PartyChanges;
pub(crate) use player::{Overrule, Player, PlayerChoice, PreparedPlayer};
pub use replay::Difference;
pub(crate) use replay::{OpeningSheet, Playback, Replay, path_of_set};
pub(crate) use roster::Participant;
pub(crate) use save::{Bookmark, ResumeOptions, Save};
pub(crate) use scene::Scene;
pub use setup::Setup;
pub(crate) use sheet::{HeroSheet, PartySheet};
pub(crate) use system::{Extra, Figure};
pub(crate) use walk::{Encounter, HeroLevels, Walk};
pub use world::Game;
pub(crate) use world::World;
