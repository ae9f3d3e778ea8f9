//! What a session answers.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::{
    Breakpoint, Encounter, Explanation, Hint, MenuEntry, Odds, Party, RoundSummaries, Simulation, Stack, Status,
    TestResult, Trace,
};
use crate::battle::{Outcome, RULES};
use crate::engine::{Card, Difference, Error, Replay, Row};

/// All that came of one request.
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Reply {
    /// What was asked for. After an error the fight is as it was before the request.
    pub answer: Result<Answer, Error>,
    /// The fight's last events, which no earlier reply gave. Keep the first `position.events - events.len()` of those
    /// that you hold, and add these. A `quiet` fight gives none.
    pub events: Vec<Value>,
    /// Where the fight stands, once one has begun.
    pub position: Option<Position>,
    /// Whether the request changed or replaced the fight.
    pub changed: bool,
    /// What the user should know, beside the answer.
    pub notes: Vec<String>,
    /// What the request's own Lua printed.
    pub printed: Vec<String>,
    /// What policies and a set-up file printed. It is no part of the fight.
    pub debug_output: Vec<String>,
    /// The script fault that the session played on from, if it is set to.
    pub fault: Option<Error>,
}

/// Where a fight stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The round in progress, from 1.
    pub round: u32,
    /// How many turns of it have been taken.
    pub turn: u32,
    /// The id of the hero whose order is needed.
    pub awaiting: Option<String>,
    /// How the fight ended, once it has.
    pub outcome: Option<Outcome>,
    /// How many events the fight has.
    pub events: usize,
}

/// The data that a request asked for. In JSON it is the field of the variant's name.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Answer {
    /// The request was carried out, and has no data of its own.
    Done,
    /// The legal orders, as [`Fight::orders`](crate::Fight::orders) gives them.
    Orders(Vec<Value>),
    /// One order, as `Menu` would list it.
    Entry(MenuEntry),
    /// Each round in a few figures.
    Timeline(RoundSummaries),
    /// The legal orders and then the others, each with what a menu shows beside it.
    Menu(Vec<MenuEntry>),
    /// The party between fights.
    Party(Party),
    /// The fight that a scene has rolled; `None` if none came.
    Encounter(Option<Encounter>),
    /// The actors, as [`Fight::actors`](crate::Fight::actors) gives them.
    Actors(Vec<Value>),
    /// What a display shows.
    Status(Status),
    /// One explanation, or two if the latest hit came after the latest boss action.
    Why(Vec<Explanation>),
    /// The chance to win from here.
    Odds(Odds),
    /// The expert's order.
    Hint(Hint),
    /// Events.
    Log(Vec<Value>),
    /// Lua statements.
    History(Vec<String>),
    /// The values of a line of Lua, written readably; `None` if it is unfinished and did not run.
    Values(Option<Vec<String>>),
    /// How a history or a replay played, against how it did before.
    Replayed(Replayed),
    /// One row for each definition.
    List(Vec<Row>),
    /// One card for each definition that the key names.
    Show(Vec<Card>),
    /// The result of many fights.
    Sim(Simulation),
    /// Everything that `bosswright review --json` prints.
    Review(Value),
    /// One result for each test.
    Tests(Vec<TestResult>),
    /// The fights that can be started.
    Fights(Vec<Row>),
    /// The contents of a save.
    Campaign(Value),
    /// A fight in progress and its campaign, as a text to keep as it is.
    Suspended(String),
    /// The file that was written.
    Written(Written),
    /// The calls of the last script fault.
    Stack(Stack),
    /// The times that a line has run.
    Trace(Trace),
    /// Every breakpoint.
    Breakpoints(Vec<Breakpoint>),
    /// The calls at the breakpoint that stopped the request.
    Stopped(Stack),
}

/// How a history played, against how it did before. With no `difference` and no `stopped`, it played the same.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Replayed {
    /// The first event that differs.
    pub difference: Option<Difference>,
    /// Why the history could not be played to its end.
    pub stopped: Option<String>,
    /// The recording, if it was made under other rules than this release's. Its orders were then only tried.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded: Option<Recorded>,
    /// The campaign that a suspended fight began from, if no part of that fight could be played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub campaign: Option<Value>,
}

/// A fight as it went under the rules of another release.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Recorded {
    /// The number of those rules.
    pub rules: u32,
    /// Every event that the recording holds.
    pub events: Vec<Value>,
}

impl Replayed {
    pub(crate) fn played_the_same(&self) -> bool {
        self.difference.is_none() && self.stopped.is_none()
    }
}

impl Recorded {
    /// `None` for a replay of this release's rules.
    pub(crate) fn of(replay: &Replay) -> Option<Recorded> {
        Some(Recorded { rules: replay.other_rules()?, events: replay.events.clone() })
    }

    /// What the user must know of such a recording.
    pub(crate) fn note(&self) -> String {
        format!("recorded under rules {}, and this release plays rules {RULES}, so it is not verified", self.rules)
    }
}

/// A file that a request wrote.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Written {
    /// Its path.
    pub file: PathBuf,
    /// Whether it took the place of an older file of its kind.
    pub replaced: bool,
}
