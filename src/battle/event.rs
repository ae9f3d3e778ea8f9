//! What happened, in the compact form that the kernel records.

use std::borrow::Cow;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{ActorId, AimedActionId, Hit, Quantity, Side, Status};

/// How a fight ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// The party won.
    Victory,
    /// The party fell.
    Defeat,
    /// The party got away.
    Escape,
    /// Neither side had won by the last round.
    Stalemate,
}

impl Outcome {
    pub(crate) const ALL: [Outcome; 4] = [Outcome::Victory, Outcome::Defeat, Outcome::Escape, Outcome::Stalemate];

    /// The name that events and scripts use.
    pub fn name(self) -> &'static str {
        match self {
            Outcome::Victory => "victory",
            Outcome::Defeat => "defeat",
            Outcome::Escape => "escape",
            Outcome::Stalemate => "stalemate",
        }
    }
}

/// What a victory pays.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Spoils {
    /// Each survivor's share.
    pub(crate) exp: i64,
    pub(crate) gold: i64,
    /// Item names, one entry for each piece.
    pub(crate) items: Vec<String>,
}

/// An event as the kernel records it. Actors, statuses and actions go by number, so that recording a common event
/// allocates nothing. [`super::NamedEvent`] is the form that users read, and says what each kind means.
#[derive(Clone, Debug)]
pub(crate) enum Event {
    Arrive(ActorId),
    Action(AimedActionId),
    /// The hook named `by` stopped an action.
    Cancel {
        aimed: AimedActionId,
        by: Rc<str>,
        reason: Option<Rc<str>>,
    },
    Damage {
        hit: Hit,
        hp: i64,
    },
    Heal {
        hit: Hit,
        hp: i64,
    },
    /// An action on `actor` had no effect, for this reason.
    Miss {
        actor: ActorId,
        source: ActorId,
        reason: Cow<'static, str>,
    },
    Down(ActorId),
    Revive {
        actor: ActorId,
        hp: i64,
    },
    Flee(ActorId),
    Status {
        actor: ActorId,
        status: Status,
    },
    StatusEnd {
        actor: ActorId,
        status: Status,
    },
    Set {
        actor: ActorId,
        quantity: Quantity,
        value: i64,
    },
    Phase {
        actor: ActorId,
        phase: u32,
        name: Option<Rc<str>>,
    },
    Wave {
        wave: usize,
    },
    Banner(Rc<str>),
    Print(Rc<str>),
    LevelUp {
        actor: ActorId,
        level: i64,
    },
    Learn {
        actor: ActorId,
        kind: &'static str,
        name: Rc<str>,
    },
    /// Items that joined the bag other than as spoils.
    Give {
        item: Rc<str>,
        count: i64,
    },
    Take {
        item: Rc<str>,
        count: i64,
    },
    FightsFor {
        actor: ActorId,
        side: Side,
    },
    Rename {
        actor: ActorId,
        name: Rc<str>,
        was: Rc<str>,
    },
    /// With no `text`, the label is removed.
    Label {
        actor: ActorId,
        key: Rc<str>,
        text: Option<Rc<str>>,
    },
    Interrupt(ActorId),
    Enrage(ActorId),
    /// Any other kind: a ruleset's own, a cue for a host, or a pack's own.
    Other {
        kind: Rc<str>,
        /// A JSON object. The fields of most events are never read, and text is the cheapest form to make and to drop.
        fields: Rc<str>,
    },
    End {
        outcome: Outcome,
        spoils: Box<Spoils>,
        rng: u32,
    },
}

impl Event {
    /// An event of a kind that the kernel does not record itself. `fields` is an object, or null.
    pub(crate) fn other(kind: &str, fields: &Value) -> Event {
        Event::Other { kind: kind.into(), fields: fields.to_string().into() }
    }
}

/// An event with the moment it happened.
#[derive(Clone, Debug)]
pub(crate) struct Logged {
    pub(crate) round: u32,
    /// Milliseconds on the ruleset's clock, or 0 if the ruleset has none.
    pub(crate) time: i64,
    pub(crate) event: Event,
}
