//! The requests that change nothing and may take long. Each runs on a thread of its own.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::choice::Choice;
use super::reports::{Reporter, simulation};
use super::{Shared, lock, view};
use crate::analysis::runner::Workers;
use crate::analysis::sim::{Batch, Halt, RUNS_A_LEVEL, interval, percent, route_sliders, sliders};
use crate::engine::Error;
use crate::script::Cancel;
use crate::session::{TestResult, player_sharing, test_results};
use crate::studio::edit::{Change, change_file, editable_data, set_number};
use crate::studio::party::PartyMenu;

/// Enough that the 95% interval of any win rate is within 3 points.
const RUNS: u64 = 1100;
/// For one point of a line.
const RUNS_A_POINT: u32 = 200;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Job {
    /// `brief` plays fewer fights, for a first impression. `beside` is another level than the choice's, for its chart.
    Sim {
        choice: Choice,
        player: String,
        brief: bool,
        beside: Option<u8>,
    },
    Review {
        choice: Choice,
    },
    /// `sets` are as in a [`Choice`].
    Playtest {
        route: String,
        sets: Vec<String>,
    },
    Sliders {
        choice: Choice,
    },
    RouteSliders {
        route: String,
    },
    /// The file to which Apply would write a slider's value, or why it cannot.
    Destination {
        choice: Choice,
        path: String,
        value: f64,
    },
    Party {
        choice: Choice,
    },
    /// The chance to win from one point of the fight's timeline.
    Odds {
        key: String,
        player: String,
    },
    Tests {},
    Data {},
    /// The data as it would be after an edit, which is not written.
    Preview {
        file: String,
        changes: Vec<Change>,
    },
}

impl Job {
    /// A review and a playtest give `send_draft` their answer as it fills in.
    pub(super) fn run(self, shared: &Shared, cancel: Cancel, send_draft: &dyn Fn(Value)) -> Result<Value, Error> {
        let snapshot = Arc::clone(&lock(&shared.snapshot));
        let game = snapshot.game.as_ref().ok_or_else(|| Error::usage("the pack has not loaded"))?;
        match self {
            Job::Sim { choice, player, brief, beside } => {
                let chosen = choice.scenario(shared, game, &player)?;
                let (mut scenario, runs) = match (beside, brief) {
                    (Some(level), true) => (chosen.beside_at_level(level)?, RUNS_A_POINT.into()),
                    (Some(level), false) => (chosen.beside_at_level(level)?, RUNS_A_LEVEL),
                    (None, true) => (chosen, RUNS_A_POINT.into()),
                    (None, false) => (chosen.listing_unreached_lines(), RUNS),
                };
                scenario.options.cancel = Arc::clone(&cancel);
                let played = Batch::new(Workers::stopped_by(cancel)).play(&scenario, None, choice.seed()?, runs);
                match played {
                    Ok(summary) => Ok(simulation(&summary)),
                    Err(Halt { error, seed: Some(seed), .. }) => {
                        Ok(json!({ "halt": view::fault(&error), "seed": seed.to_string() }))
                    }
                    Err(halt) => Err(halt.error),
                }
            }
            Job::Review { choice } => {
                let workers = Workers::stopped_by(cancel);
                let reporter = Reporter::new(game, &snapshot.loader, &choice.sets, workers, send_draft)?;
                reporter.review(&choice, choice.setup(shared)?)
            }
            Job::Playtest { route, sets } => {
                Reporter::new(game, &snapshot.loader, &sets, Workers::stopped_by(cancel), send_draft)?.playtest(&route)
            }
            Job::Sliders { choice } => Ok(json!(sliders(&choice.scenario(shared, game, "auto")?)?)),
            Job::RouteSliders { route } => Ok(json!(route_sliders(&game.find_route(&route, None)?)?)),
            Job::Destination { choice, path, value } => {
                Ok(set_number(&choice.scenario(shared, game, "auto")?, &path, value)?.file.into())
            }
            Job::Party { choice } => {
                Ok(json!(PartyMenu::of(game, &choice.setup(shared)?, &Workers::stopped_by(cancel))?))
            }
            Job::Odds { key, player } => {
                let recording = snapshot.recording.as_ref().ok_or_else(|| Error::usage("no fight has begun"))?;
                let odds =
                    recording.odds(&key, player_sharing(&player, &shared.playing_expert)?, RUNS_A_POINT, cancel)?;
                let words = format!("{} ({})", percent(odds.win_rate), interval(odds.win_rate_ci));
                Ok(json!({ "win_rate": odds.win_rate, "runs": odds.runs, "words": words }))
            }
            Job::Tests {} => Ok(test_results(game, cancel)?.into_iter().map(test_row).collect()),
            Job::Data {} => Ok(editable_data(game)),
            Job::Preview { file, changes } => Ok(editable_data(&change_file(game, &file, &changes)?.game)),
        }
    }
}

fn test_row(result: TestResult) -> Value {
    let error = result.error.map(|error| error.to_string());
    let has_fight = result.last_fight.is_some();
    json!({ "file": result.file, "test": result.test, "passed": result.passed, "error": error, "has_fight": has_fight })
}
