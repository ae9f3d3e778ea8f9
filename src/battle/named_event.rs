//! Events as users read them. The JSON of an event, its schema, the fields that a filter may name and the kinds that
//! no script may emit all come from [`NamedEvent`].
//!
//! The doc comments of the variants and fields are published in `docs/protocol.schema.json`.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Fields, Outcome};

/// Text that is borrowed from the battle when an event is written, and owned when an event is read.
type Text<'a> = Cow<'a, str>;

/// An event with its actors, statuses and actions named. Fields are written in the order that they are declared.
///
/// `x-scripts-may-emit` marks the kinds that `battle:emit` accepts, unless the game reserves them. `serde(default)`
/// marks the fields that a stored replay or a script may leave out.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(crate) enum NamedEvent<'a> {
    /// An actor takes a seat. The event also has each stat that the game announces.
    Arrive {
        actor: Text<'a>,
        #[serde(default)]
        name: Text<'a>,
        /// `party` or `monsters`.
        #[serde(default)]
        side: Text<'a>,
        hp: i64,
        #[serde(default)]
        max_hp: i64,
        #[serde(flatten)]
        stats: Fields,
    },
    /// One side has the first round to itself.
    #[schemars(extend("x-scripts-may-emit" = true))]
    Advantage {
        /// `preemptive` or `back_attack`.
        #[serde(default)]
        kind: Text<'a>,
        side: Text<'a>,
    },
    /// An actor takes a turn, or reacts.
    Action(NamedAction<'a>),
    /// A hook stops an action.
    #[schemars(extend("x-scripts-may-emit" = true))]
    Cancel {
        #[serde(flatten)]
        action: NamedAction<'a>,
        /// The hook's name.
        by: Text<'a>,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<Text<'a>>,
    },
    /// An actor is hurt. The amount includes overkill.
    Damage(NamedHit<'a>),
    /// An actor is healed. The amount is what the actor gained.
    Heal(NamedHit<'a>),
    /// What `source` did came to nothing for `actor`.
    Miss {
        actor: Text<'a>,
        #[serde(default)]
        source: Text<'a>,
        reason: Text<'a>,
    },
    /// The next hit on `actor` is critical.
    #[schemars(extend("x-scripts-may-emit" = true))]
    Critical { actor: Text<'a>, source: Option<Text<'a>> },
    /// An actor falls. Its statuses end, with no `status_end`.
    Down { actor: Text<'a> },
    /// An actor leaves the fight undefeated.
    Flee { actor: Text<'a> },
    /// A fallen actor gets up.
    Revive { actor: Text<'a>, hp: i64 },
    /// A status takes hold.
    Status { actor: Text<'a>, status: Text<'a> },
    /// A status runs out or is removed.
    StatusEnd { actor: Text<'a>, status: Text<'a> },
    /// A stat or a pool is changed outright.
    Set { actor: Text<'a>, stat: Text<'a>, value: i64 },
    /// A boss begins a phase.
    Phase {
        actor: Text<'a>,
        /// From 1.
        phase: u32,
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<Text<'a>>,
    },
    /// A boss enrages.
    Enrage { actor: Text<'a> },
    /// An actor loses its charge or its order.
    Interrupt { actor: Text<'a> },
    /// An actor takes another name.
    Rename { actor: Text<'a>, name: Text<'a>, was: Text<'a> },
    /// A note on an actor is set or, with no `text`, removed.
    Label {
        actor: Text<'a>,
        key: Text<'a>,
        #[serde(skip_serializing_if = "Option::is_none")]
        text: Option<Text<'a>>,
    },
    /// A line for the player. It stands for `frames`, at 60 a second, and a later one waits its turn.
    Banner { text: Text<'a>, frames: u32 },
    /// A line that a script printed.
    Print { text: Text<'a> },
    /// A wave after the first begins. Its words stand for `frames`, in the queue of banners.
    Wave { wave: usize, of: usize, frames: u32 },
    /// A cue: the backdrop of the fight.
    #[schemars(extend("x-scripts-may-emit" = true))]
    Stage {
        scene: Text<'a>,
        #[serde(skip_serializing_if = "Option::is_none")]
        index: Option<u32>,
    },
    /// A cue: the music changes.
    #[schemars(extend("x-scripts-may-emit" = true))]
    Music(AudioCue<'a>),
    /// A cue: a sound plays.
    #[schemars(extend("x-scripts-may-emit" = true))]
    Sound(AudioCue<'a>),
    /// A cue: the whole screen flashes.
    #[schemars(extend("x-scripts-may-emit" = true))]
    Flash(ColorCue),
    /// A cue: a colour is held over the fight from now on.
    #[schemars(extend("x-scripts-may-emit" = true))]
    Tint {
        #[serde(flatten)]
        cue: ColorCue,
        /// `add` or `subtract`.
        mode: Text<'a>,
    },
    /// Items join the bag other than as spoils.
    Give { item: Text<'a>, count: i64 },
    /// A script takes items from the bag.
    #[schemars(extend("x-scripts-may-emit" = true))]
    Take { item: Text<'a>, count: i64 },
    /// A charm begins or ends.
    #[schemars(extend("x-scripts-may-emit" = true))]
    FightsFor { actor: Text<'a>, side: Text<'a> },
    /// A hero gains a level.
    LevelUp { actor: Text<'a>, level: i64 },
    /// A hero's spell gains a level.
    #[schemars(extend("x-scripts-may-emit" = true))]
    SpellLevel { actor: Text<'a>, name: Text<'a>, level: i64 },
    /// A hero learns something for good.
    Learn {
        actor: Text<'a>,
        /// `art`, `spell`, or a Lua ruleset's `skill`.
        kind: Text<'a>,
        name: Text<'a>,
    },
    /// The fight ends. This event is always the last.
    End {
        outcome: Outcome,
        /// Each survivor's share.
        #[serde(default)]
        exp: i64,
        #[serde(default)]
        gold: i64,
        #[serde(default)]
        items: Cow<'a, [String]>,
        /// The state of the fight's random generator.
        #[serde(default)]
        rng: u32,
    },
    /// A change to what a display shows. Only a session has these events.
    Hud,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct NamedAction<'a> {
    pub(crate) actor: Text<'a>,
    /// `attack`, `spell`, `item`, `move`, `charge`, `wait`, or a kind of the game's own.
    #[serde(default)]
    pub(crate) kind: String,
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) targets: Vec<Text<'a>>,
    /// The named techniques that the action is made of, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) arts_used: Vec<String>,
    /// What the game shows as the action is performed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) banner: Option<Text<'a>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) reaction: bool,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct NamedHit<'a> {
    pub(crate) actor: Text<'a>,
    /// Null when nobody dealt the hit, as with poison.
    pub(crate) source: Option<Text<'a>>,
    pub(crate) amount: i64,
    /// The actor's HP after the hit.
    pub(crate) hp: i64,
    /// `attack`, `spell`, `item`, `status` or `script`.
    #[serde(default)]
    pub(crate) kind: Text<'a>,
    /// The status that caused the hit, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) status: Option<Text<'a>>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct AudioCue<'a> {
    pub(crate) kind: Text<'a>,
    /// A number or a name, as the pack wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) id: Option<Value>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct ColorCue {
    /// Red, green and blue.
    pub(crate) color: [u8; 3],
    /// How long the change takes.
    frames: u32,
}
