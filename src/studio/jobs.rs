//! The requests that change nothing and may take long. Each runs on a thread of its own.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::choice::Choice;
use super::{Shared, lock};
use crate::analysis::review::{Brief, FindingKind, Review, Reviewer};
use crate::analysis::runner::Workers;
use crate::analysis::sim::{Batch, Summary, interval, percent, sliders};
use crate::engine::Error;
use crate::script::Cancel;
use crate::session::{TestResult, test_results};
use crate::studio::edit::{Change, change_file, editable_data, set_number};
use crate::studio::party::PartyMenu;

/// Enough that the 95% interval of any win rate is within 3 points.
const RUNS: u64 = 1100;
/// For one point of a line.
const RUNS_A_POINT: u32 = 200;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Job {
    /// `brief` plays fewer fights, for one point of a line.
    Sim {
        choice: Choice,
        player: String,
        brief: bool,
    },
    Review {
        choice: Choice,
    },
    Sliders {
        choice: Choice,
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
    pub(super) fn run(self, shared: &Shared, cancel: Cancel) -> Result<Value, Error> {
        let snapshot = Arc::clone(&lock(&shared.snapshot));
        let game = snapshot.game.as_ref().ok_or_else(|| Error::usage("the pack has not loaded"))?;
        match self {
            Job::Sim { choice, player, brief } => {
                let mut scenario = choice.scenario(shared, game, &player)?;
                scenario.options.cancel = Arc::clone(&cancel);
                if !brief {
                    scenario = scenario.listing_unreached_lines();
                }
                let runs = if brief { RUNS_A_POINT.into() } else { RUNS };
                let played = Batch::new(Workers::stopped_by(cancel)).play(&scenario, None, choice.seed()?, runs);
                Ok(report(&played.map_err(|halt| halt.error)?))
            }
            Job::Review { choice } => {
                let game = game.with_sets(&choice.sets)?;
                let mut loader = snapshot.loader.clone();
                for set in &choice.sets {
                    loader = loader.set(set);
                }
                let workers = Workers { cancel, ..Workers::default() };
                let reviewer =
                    Reviewer::new(&game, &loader, choice.setup(shared)?, Brief::from_seed(choice.seed()?), &workers)?;
                Ok(verdict(&reviewer.review()?, &choice))
            }
            Job::Sliders { choice } => Ok(json!(sliders(&choice.scenario(shared, game, "auto")?)?)),
            Job::Destination { choice, path, value } => {
                Ok(set_number(&choice.scenario(shared, game, "auto")?, &path, value)?.file.into())
            }
            Job::Party { choice } => {
                Ok(json!(PartyMenu::of(game, &choice.setup(shared)?, &Workers::stopped_by(cancel))?))
            }
            Job::Odds { key, player } => {
                let recording = snapshot.recording.as_ref().ok_or_else(|| Error::usage("no fight has begun"))?;
                let odds = recording.odds(&key, shared.player(&player)?, RUNS_A_POINT, cancel)?;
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
    json!({ "file": result.file, "test": result.test, "passed": result.passed, "error": error })
}

/// What `sim --json` prints, and its figures as the other reports word them.
fn report(summary: &Summary) -> Value {
    let moves = summary.moves.iter().filter(|row| !row.is_partys()).map(|row| {
        let [uses, damage, healing, ..] = row.figures();
        [row.title(), uses, damage, healing, row.source.as_ref().map(ToString::to_string).unwrap_or_default()]
    });
    let seeds = summary.seeds.iter();
    let outliers =
        seeds.map(|(name, fight)| json!({ "name": name, "seed": fight.seed.to_string(), "rounds": fight.rounds }));
    json!({
        "summary": summary,
        "win_rate": percent(summary.win_rate),
        "interval": interval(summary.win_rate_ci),
        "rounds": summary.rounds.mean.shown(1),
        "hp_left": summary.hp_left.shown_in_percent(),
        "moves": moves.collect::<Vec<_>>(),
        "outliers": outliers.collect::<Vec<_>>(),
    })
}

/// A review in words. Each finding has the example that shows it.
fn verdict(review: &Review, reviewed: &Choice) -> Value {
    let findings = review.findings.iter().map(|finding| {
        let command = &finding.command;
        let values_of =
            |flag| command.flags.iter().filter(move |(name, _)| *name == flag).map(|(_, value)| value.clone());
        let choice = Choice {
            level: values_of("level").find_map(|level| level.parse().ok()),
            seed: values_of("seed").next().unwrap_or_else(|| "1".to_owned()),
            give: values_of("give").collect(),
            ..reviewed.clone()
        };
        let usual_player = if command.verb == "solve" { "expert" } else { "auto" };
        let policy = values_of("policy").filter(|_| command.verb != "solve").map(|name| format!("policy:{name}"));
        let player = values_of("player").chain(policy).next().unwrap_or_else(|| usual_player.to_owned());
        // A fault that a search met has no one fight that is known to meet it.
        let has_fight = finding.kind != FindingKind::Fault || command.verb == "fight";
        let example = if has_fight {
            json!({ "choice": choice, "player": player, "first_win": command.verb == "sim" })
        } else {
            Value::Null
        };
        json!({ "kind": finding.kind, "text": finding.text, "command": command, "example": example })
    });
    json!({
        "level_matters": review.level_matters,
        "players": review.player_rows(),
        "remarks": review.remarks(),
        "findings": findings.collect::<Vec<_>>(),
    })
}
