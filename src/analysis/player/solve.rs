//! A search's result, confirmed on seeds that it never played.

use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::search::search;
use super::strategy::Strategy;
use super::trial::{Results, Trial};
use crate::analysis::sim::wilson;
use crate::engine::Error;

/// How often one player won.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct WinRate {
    pub(crate) runs: u64,
    pub(crate) wins: u64,
    pub(crate) win_rate: f64,
    pub(crate) win_rate_ci: (f64, f64),
}

impl From<&Results> for WinRate {
    fn from(results: &Results) -> WinRate {
        WinRate {
            runs: results.fights,
            wins: results.wins,
            win_rate: results.win_rate(),
            win_rate_ci: wilson(results.wins, results.fights),
        }
    }
}

/// The best strategy that was found. A better one may exist, so its rate is a lower bound on what good play wins.
#[derive(Clone, Serialize)]
pub(crate) struct Solution {
    pub(crate) fight: String,
    pub(crate) level: Option<u8>,
    player: &'static str,
    #[serde(flatten)]
    pub(crate) rate: WinRate,
    /// Auto-play, on the same seeds.
    pub(crate) auto: WinRate,
    /// How many fights the search played.
    pub(crate) fights: u64,
    /// The rules in words, in order of priority.
    pub(crate) rules: Vec<String>,
    /// A script that declares the strategy as a policy.
    pub(crate) policy: String,
    pub(crate) stand_ins: Vec<String>,
    /// A script's fault that some orders lead to. The search counted those fights as lost.
    #[serde(skip)]
    pub(crate) fault: Option<Error>,
}

/// The script of a policy with no rules. It shows before a search whether a pack can take a policy of this name.
pub(crate) fn empty_policy(policy_name: &str) -> String {
    Strategy::default().lua(policy_name)
}

/// Searches for a winning strategy, and then plays that strategy and auto-play on `seeds`. If auto-play wins more
/// often there, the solution is auto-play.
pub(crate) fn solve(trial: &Trial, seeds: Range<u64>, policy_name: &str) -> Result<Solution, Error> {
    let auto_play = Arc::new(Strategy::default());
    let auto_results = trial.play_one_player(auto_play.as_player(), seeds.clone())?.fail_on_fault()?;
    let found = search(trial, Strategy::default())?;

    let mut best = auto_play;
    let mut best_results = auto_results.clone();
    if found.strategy.has_rules() {
        let results = trial.play_one_player(found.strategy.as_player(), seeds)?.fail_on_fault()?;
        if results.wins >= auto_results.wins {
            best = found.strategy;
            best_results = results;
        }
    }
    Ok(Solution {
        fight: trial.opening.fight.clone(),
        level: trial.opening.level(),
        player: "expert",
        rate: WinRate::from(&best_results),
        auto: WinRate::from(&auto_results),
        fights: found.spent.fights,
        rules: best.words(),
        policy: best.lua(policy_name),
        stand_ins: trial.arena()?.stand_ins(),
        fault: found.spent.fault.map(|(_, fault)| fault),
    })
}
