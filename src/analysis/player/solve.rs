//! A search's result, confirmed on seeds that it never played.

use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::choices::Intended;
use super::expertise::{Effort, Expertise};
use super::search::Stopped;
use super::strategy::Strategy;
use super::study::Study;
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

impl WinRate {
    pub(crate) fn new(wins: u64, runs: u64) -> WinRate {
        WinRate { runs, wins, win_rate: wins as f64 / runs.max(1) as f64, win_rate_ci: wilson(wins, runs) }
    }
}

impl From<&Results> for WinRate {
    fn from(results: &Results) -> WinRate {
        WinRate::new(results.wins, results.fights)
    }
}

/// The best strategy that was found. A better one may exist, so its rate is a lower bound on what good play wins.
#[derive(Clone, Serialize)]
pub(crate) struct Solution {
    pub(crate) fight: String,
    pub(crate) level: Option<u8>,
    player: &'static str,
    /// Of `strategy` or of `intended`, whichever wins more often.
    #[serde(flatten)]
    pub(crate) rate: WinRate,
    /// Of `rules`. This and the next two are on the same seeds.
    pub(crate) strategy: WinRate,
    pub(crate) auto: WinRate,
    /// The author's own answer, if there is one.
    pub(crate) intended: Option<WinRate>,
    pub(crate) intended_policy: Option<String>,
    /// How many fights the search played.
    pub(crate) fights: u64,
    pub(crate) stopped: Stopped,
    /// What the monsters were seen to do.
    pub(crate) seen: Vec<String>,
    /// The rules in words, in order of priority.
    pub(crate) rules: Vec<String>,
    /// For each rule, what the others win without it.
    pub(crate) without_rule: Vec<WinRate>,
    #[serde(skip)]
    pub(crate) ban_count: usize,
    /// A script that declares the strategy as a policy.
    pub(crate) policy: String,
    /// How each cheat works that the strategy leaves out.
    pub(crate) cheats_left_out: Vec<String>,
    pub(crate) stand_ins: Vec<String>,
    /// A script's fault that some orders lead to. The search counted those fights as lost.
    #[serde(skip)]
    pub(crate) fault: Option<Error>,
}

/// The script of a policy with no rules. It shows before a search whether a pack can take a policy of this name.
pub(crate) fn empty_policy(policy_name: &str) -> String {
    Strategy::default().lua(policy_name)
}

/// What `strategy` wins without each of its rules in turn, on the first of `seeds`.
pub(crate) fn rates_without_each_rule(
    trial: &Trial,
    strategy: &Strategy,
    seeds: Range<u64>,
) -> Result<Vec<WinRate>, Error> {
    const MAX_FIGHTS: u64 = 400;
    let shorter: Vec<Arc<Strategy>> =
        (0..strategy.rules().len()).map(|index| Arc::new(strategy.without_rule(index))).collect();
    let first_seeds = seeds.start..seeds.end.min(seeds.start.saturating_add(MAX_FIGHTS));
    Ok(trial.play_strategies(&shorter, first_seeds)?.iter().map(WinRate::from).collect())
}

/// A numbered line for each rule, with what the others win without it. The first `ban_count` rule orders out, and there
/// "without it" would seem to mean the order.
pub(crate) fn rules_with_worth(rules: &[String], without_rule: &[WinRate], ban_count: usize) -> Vec<String> {
    let line = |(number, (rule, without)): (usize, (&String, &WinRate))| {
        let what = if number <= ban_count { "this ban" } else { "it" };
        format!("{number}. {rule} (without {what}: {:.0}%)", without.win_rate * 100.0)
    };
    (1..).zip(rules.iter().zip(without_rule)).map(line).collect()
}

/// Searches for a winning strategy, and then plays that strategy and auto-play on `seeds`. If auto-play wins more
/// often there without a cheat, the solution is auto-play.
pub(crate) fn solve(
    trial: &Trial,
    seeds: Range<u64>,
    policy_name: &str,
    effort: Effort,
    intended: Option<Arc<Intended>>,
) -> Result<Solution, Error> {
    let rate_of =
        |player| Ok::<_, Error>(WinRate::from(&trial.play_one_player(player, seeds.clone())?.fail_on_fault()?));
    let auto_play = Arc::new(Strategy::default());
    let auto = rate_of(auto_play.as_player())?;
    let intended_player = intended.as_ref().map(Intended::as_player);
    let intended_rate = intended_player.clone().map(rate_of).transpose()?;
    let Expertise { found, study, cheats, needs_a_cheat, .. } =
        Expertise::gain(trial, Study::of(trial)?, effort, intended_player.as_ref())?;

    let mut best = (auto_play, auto);
    if found.strategy.has_rules() {
        let rate = rate_of(found.strategy.as_player())?;
        if rate.wins >= auto.wins || !cheats.is_empty() {
            best = (found.strategy, rate);
        }
    }
    let (strategy, strategy_rate) = best;
    Ok(Solution {
        fight: trial.opening.fight.clone(),
        level: trial.opening.level(),
        player: "expert",
        rate: intended_rate.filter(|rate| rate.wins > strategy_rate.wins).unwrap_or(strategy_rate),
        strategy: strategy_rate,
        auto,
        intended: intended_rate,
        intended_policy: intended.map(|intended| intended.name.clone()),
        fights: found.spent.fights,
        stopped: found.stopped,
        seen: study.behaviour(),
        rules: strategy.words(),
        without_rule: rates_without_each_rule(trial, &strategy, seeds)?,
        ban_count: strategy.ban_count(),
        policy: strategy.lua(policy_name),
        cheats_left_out: cheats.into_iter().filter(|_| !needs_a_cheat).map(|cheat| cheat.explanation).collect(),
        stand_ins: trial.arena()?.stand_ins(),
        fault: found.spent.fault.map(|(_, fault)| fault),
    })
}
