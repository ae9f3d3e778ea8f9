//! The `route` blocks, as they are written. The engine looks up their names once every game is loaded.

use std::fmt;

use serde_json::Value;

use super::CallbackId;
use crate::pack::Place;

/// A value, and where it is written.
#[derive(Clone, Debug)]
pub(crate) struct Written<T> {
    pub(crate) value: T,
    pub(crate) place: Option<Place>,
}

#[derive(Debug)]
pub(crate) struct WrittenRoute {
    pub(crate) key: String,
    pub(crate) place: Option<Place>,
    /// The id of the pack that declares the route.
    pub(crate) pack: Option<String>,
    pub(crate) level: Option<u8>,
    /// A list of heroes, or the keys of a party file.
    pub(crate) party: Option<Written<Value>>,
    pub(crate) stops: Vec<Written<WrittenStop>>,
}

#[derive(Debug)]
pub(crate) struct WrittenStop {
    /// What reports call the stop, if its author says.
    pub(crate) name: Option<String>,
    pub(crate) errand: WrittenErrand,
}

/// What the party does at a stop.
#[derive(Debug)]
pub(crate) enum WrittenErrand {
    Walk {
        scene: String,
        steps: u64,
    },
    Fight {
        fight: String,
        policy: Option<String>,
    },
    Rest,
    /// Each name and count, in the order that they are written.
    Buy(Vec<Written<(String, i64)>>),
    Join {
        hero: String,
        level: Option<u8>,
    },
    Leave(String),
    Run(CallbackId),
}

impl fmt::Display for WrittenErrand {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            WrittenErrand::Walk { scene, steps } => write!(formatter, "walk {steps} steps in {scene}"),
            WrittenErrand::Fight { fight, .. } => write!(formatter, "fight {fight}"),
            WrittenErrand::Rest => formatter.write_str("rest"),
            WrittenErrand::Buy(entries) => {
                let entries = entries.iter().map(|Written { value: (name, count), .. }| format!("{name} x{count}"));
                write!(formatter, "buy {}", entries.collect::<Vec<_>>().join(", "))
            }
            WrittenErrand::Join { hero, .. } => write!(formatter, "{hero} joins"),
            WrittenErrand::Leave(hero) => write!(formatter, "{hero} leaves"),
            WrittenErrand::Run(_) => formatter.write_str("run a function"),
        }
    }
}
