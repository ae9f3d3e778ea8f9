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
        let (runs, wins) = (results.fights, results.wins);
        WinRate { runs, wins, win_rate: results.win_rate(), win_rate_ci: wilson(wins, runs) }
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
    /// How many the search played.
    pub(crate) fights: u64,
    /// In words, in order of priority.
    pub(crate) rules: Vec<String>,
    /// Lua that declares `policy "solved"`.
    pub(crate) policy: String,
    pub(crate) stand_ins: Vec<String>,
    /// A script's fault that some orders lead to. The search counted those fights as lost.
    #[serde(skip)]
    pub(crate) fault: Option<Error>,
}

/// Searches for a winning strategy, and then plays it and auto-play on `seeds`.
pub(crate) fn solve(trial: &Trial, seeds: Range<u64>) -> Result<Solution, Error> {
    let auto = Arc::new(Strategy::default());
    let usual = trial.play_one_player(auto.clone(), seeds.clone())?.sound()?;
    let found = search(trial, Strategy::default())?;
    let confirmed = match found.strategy.rules.is_empty() {
        true => usual.clone(),
        false => trial.play_one_player(found.strategy.clone(), seeds)?.sound()?,
    };
    let (strategy, confirmed) = if confirmed.wins < usual.wins { (auto, &usual) } else { (found.strategy, &confirmed) };
    Ok(Solution {
        fight: trial.opening.fight.clone(),
        level: trial.opening.level(),
        player: "expert",
        rate: confirmed.into(),
        auto: (&usual).into(),
        fights: found.spent.fights,
        rules: strategy.words(),
        policy: strategy.lua(),
        stand_ins: trial.arena()?.stand_ins(),
        fault: found.spent.fault.map(|(_, fault)| fault),
    })
}
