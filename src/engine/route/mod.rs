//! A chapter as a list of stops, and playing it through.
//!
//! ```lua
//! route "chapter" {
//!   level = 1,
//!   stops = { { walk = "marsh", steps = 450 }, { rest = true }, { fight = "old_claw" } },
//! }
//! ```
//!
//! | File | Job |
//! |---|---|
//! | `resolve.rs` | looks up what a `route` block names, as the packs load |
//! | `traveller.rs` | who plays a route: the party, the style and the players |
//! | `journey.rs` | one playthrough, told to a [`Witness`] as it happens |
//! | `errands.rs` | the stops that have no fight |
//! | `arrivals.rs` | the parties that reach one fight, for `--arriving` |

mod arrivals;
mod errands;
mod journey;
mod resolve;
mod traveller;

use std::sync::Arc;

pub(crate) use self::arrivals::{Arrivals, Arriving, FIRST_PRIVATE_SEED};
pub(crate) use self::journey::{Happening, Meeting, Mishap, Visit, Witness};
pub(crate) use self::traveller::{Quirk, Style, Substitution, Traveller};
use super::lineup::Lineup;
use super::system::{GameSystem, Ware};
use super::{Game, PartySheet, Scene};
use crate::pack::Place;
use crate::script::CallbackId;

/// How far a scene is walked when it is a route by itself.
pub(crate) const USUAL_STEPS: u64 = 1000;

pub(crate) struct Route {
    pub(crate) game: Game,
    pub(crate) key: String,
    /// The [`GameSystem::camp`] of the route's game.
    camp: Arc<Lineup>,
    /// The party as the route writes it.
    party: PartySheet,
    /// The level of a party that gives none.
    suited_level: u8,
    pub(crate) stops: Vec<Stop>,
    /// The `--steps` of a scene that is a route by itself.
    pub(crate) asked_steps: Option<u64>,
}

pub(crate) struct Stop {
    pub(crate) name: String,
    pub(crate) place: Option<Place>,
    pub(crate) errand: Errand,
}

/// What the party does at a stop.
pub(crate) enum Errand {
    Walk { scene: Scene, steps: u64 },
    Fight { name: String, lineup: Arc<Lineup>, policy: Option<String> },
    Rest,
    Buy(Vec<Purchase>),
    Join { hero: String, level: Option<u8> },
    Leave(String),
    Run(CallbackId),
}

/// One entry of a `buy`.
pub(crate) struct Purchase {
    pub(crate) ware: Ware,
    pub(crate) count: i64,
    pub(crate) place: Option<Place>,
}

impl Route {
    pub(crate) fn system(&self) -> &dyn GameSystem {
        self.camp.system()
    }

    /// The fights that the pack has written for the route's stops, in order. One may come more than once.
    pub(crate) fn written_fights(&self) -> Vec<&Arc<Lineup>> {
        let mut fights = Vec::new();
        for stop in &self.stops {
            match &stop.errand {
                Errand::Walk { scene, .. } => fights.extend(scene.written_fights()),
                Errand::Fight { lineup, .. } => fights.push(lineup),
                _ => {}
            }
        }
        fights
    }

    /// Such as `stop 3 (belfry)`.
    pub(crate) fn stop_in_words(&self, stop: usize) -> String {
        format!("stop {} ({})", stop + 1, self.stops[stop].name)
    }
}

impl Errand {
    /// The key that a route writes.
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Errand::Walk { .. } => "walk",
            Errand::Fight { .. } => "fight",
            Errand::Rest => "rest",
            Errand::Buy(_) => "buy",
            Errand::Join { .. } => "join",
            Errand::Leave(_) => "leave",
            Errand::Run(_) => "run",
        }
    }
}
