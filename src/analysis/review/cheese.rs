//! Ways to win that the author cannot have meant: stalling, one repeated order, and extras to the usual outfit.

use std::cmp::Reverse;

use super::reviewer::{Case, Entrant, HALF, Reviewer, SELDOM};
use super::verdict::{Finding, FindingKind};
use super::watch::{share_dealt, was_inflicted};
use crate::analysis::player::{Habit, WinRate};
use crate::analysis::sim::{at_level, percent};
use crate::battle::Battle;
use crate::engine::{Error, Extra};

/// A party that takes less than this share of the monsters' HP has not fought.
const NEXT_TO_NO_DAMAGE: f64 = 0.1;
/// Accessories that win are told in one finding, which names this many.
const MAX_NAMED: usize = 4;
const FAULT_FIGHTS: u64 = 8;

fn three_quarters(level: u8) -> u8 {
    (u16::from(level) * 3 / 4) as u8
}

/// `only:Spirit` as the subject of a sentence.
fn habit_words(entrant: &Entrant) -> String {
    match entrant.name().split_once(':') {
        Some(("mostly", order)) => format!("{order} and healing alone"),
        Some((_, order)) => format!("{order} whenever it is offered"),
        None => "Auto-play".to_owned(),
    }
}

/// Those that spend nothing come first, so that they win a tie.
fn habits(case: &Case, order: Option<&str>) -> Result<Vec<Entrant>, Error> {
    let mut habits = Habit::all(&case.trial)?;
    habits.retain(|(_, tactic, _)| order.is_none_or(|order| tactic.name == order));
    habits.sort_by_key(|(_, tactic, _)| ["spell", "item"].contains(&&*tactic.kind));
    Ok(habits.into_iter().map(|(name, _, player)| Entrant { name: Some(name), player }).collect())
}

/// The fight far below some level, where auto-play seldom wins.
#[derive(Clone)]
struct LowLevel {
    case: Case,
    /// The end of a sentence that says so.
    words: String,
}

impl LowLevel {
    fn extras(&self) -> Vec<Extra> {
        let opening = &self.case.trial.opening;
        opening.campaign.party.iter().flat_map(|party| opening.lineup.system().extras(party)).collect()
    }
}

impl Reviewer {
    /// `level` is the intended one, if levels matter, and `auto_level` is what auto-play needs.
    pub(super) fn cheese(&self, level: Option<u8>, auto_level: Option<u8>) -> Result<Vec<Finding>, Error> {
        let (mut stalling, mut findings) = (self.stalling(&self.intended, habits(&self.intended, None)?)?, Vec::new());
        // Just under the level that auto-play needs, any small gain tips the fight. That is no cheat.
        let lowest = self.far_below(level.map(|level| level.min(auto_level.unwrap_or(level))))?;
        if let Some(low) = self.far_below(level)?.or_else(|| lowest.clone()) {
            let winners = self.race(&low.case, habits(&low.case, None)?, HALF)?;
            let (stallers, fighters) =
                self.split_stallers(&low.case, winners.into_iter().map(|(entrant, _)| entrant))?;
            if stalling.is_none() {
                stalling = self.stalling(&low.case, stallers)?;
            }
            findings.extend(self.best(&low.case, fighters)?.map(|(entrant, rate)| {
                let (habit, rate) = (habit_words(&entrant), percent(rate.win_rate));
                self.cheat(format!("One order is enough: {habit} wins {rate}{}.", low.words), &low.case, &entrant)
            }));
            findings.extend(self.afflictions(&low)?);
        }
        findings.extend(lowest.map(|low| self.accessories(&low)).transpose()?.flatten());
        Ok(stalling.into_iter().chain(findings).collect())
    }

    fn far_below(&self, level: Option<u8>) -> Result<Option<LowLevel>, Error> {
        let Some(low) = level.map(three_quarters).filter(|low| *low > 0) else { return Ok(None) };
        let case = self.at_level(low)?;
        let usual = self.rate(&case, &Entrant::auto())?.win_rate;
        let words = format!(" at level {low}, where auto-play with the usual outfit wins {}", percent(usual));
        Ok((usual <= SELDOM).then_some(LowLevel { case, words }))
    }

    fn cheat(&self, text: String, case: &Case, entrant: &Entrant) -> Finding {
        Finding { kind: FindingKind::Cheese, text, command: self.sim_command(case, entrant.name()) }
    }

    /// The first of those that win most often, if that is half their fights.
    fn best(&self, case: &Case, entrants: Vec<Entrant>) -> Result<Option<(Entrant, WinRate)>, Error> {
        Ok(self.race(case, entrants, HALF)?.into_iter().min_by_key(|(_, rate)| Reverse(rate.wins)))
    }

    /// Those who win with next to no damage, and the others.
    fn split_stallers(
        &self,
        case: &Case,
        entrants: impl IntoIterator<Item = Entrant>,
    ) -> Result<(Vec<Entrant>, Vec<Entrant>), Error> {
        let arena = case.trial.arena()?;
        Ok(entrants
            .into_iter()
            .partition(|it| self.most_wins(&arena, it, |battle| share_dealt(battle) < NEXT_TO_NO_DAMAGE)))
    }

    /// Most habits win at the intended level, so only those that stall go on to the race.
    fn stalling(&self, case: &Case, habits: Vec<Entrant>) -> Result<Option<Finding>, Error> {
        // This notes a fault that some habit leads to.
        self.play(case, &habits, FAULT_FIGHTS)?;
        Ok(self.best(case, self.split_stallers(case, habits)?.0)?.map(|(entrant, rate)| {
            let (habit, rate, level) = (habit_words(&entrant), percent(rate.win_rate), at_level(case.level()));
            let text = format!("Stalling works: {habit} wins {rate}{level}, though the party deals next to no damage.");
            self.cheat(text, case, &entrant)
        }))
    }

    /// One finding for each spell or item that wins. Without it its habits are auto-play, so the gain is its own.
    fn afflictions(&self, low: &LowLevel) -> Result<Vec<Finding>, Error> {
        let mut findings = Vec::new();
        for Extra { name, order, status } in low.extras().into_iter().filter(|extra| extra.order.is_some()) {
            let case = low.case.changed(|setup| setup.give(&name))?;
            let Some((entrant, rate)) = self.best(&case, habits(&case, order.as_deref())?)? else { continue };
            // A spell that wins by its damage is only a stronger spell, and one that stalls is told as stalling.
            let works = |battle: &Battle| match &status {
                Some(status) => was_inflicted(battle, status),
                None => share_dealt(battle) >= NEXT_TO_NO_DAMAGE,
            };
            if self.most_wins(&case.trial.arena()?, &entrant, works) {
                let effect = status.map_or("kill outright".to_owned(), |status| format!("inflict {status}"));
                let text = format!("{name}, which may {effect}, wins {}{}.", percent(rate.win_rate), low.words);
                findings.push(self.cheat(text, &case, &entrant));
            }
        }
        Ok(findings)
    }

    /// One finding for all those with which auto-play wins.
    fn accessories(&self, low: &LowLevel) -> Result<Option<Finding>, Error> {
        let mut winners = Vec::new();
        for Extra { name, .. } in low.extras().into_iter().filter(|extra| extra.order.is_none()) {
            let case = low.case.changed(|setup| setup.give(&name))?;
            winners.extend(self.race(&case, vec![Entrant::auto()], HALF)?.pop().map(|(_, rate)| (name, case, rate)));
        }
        winners.sort_by_key(|(.., rate)| Reverse(rate.wins));
        let Some(((name, case, rate), others)) = winners.split_first() else { return Ok(None) };
        let mut names = Vec::from_iter(others.iter().take(MAX_NAMED).map(|(name, ..)| name.clone()));
        names.extend((others.len() > MAX_NAMED).then(|| format!("{} more", others.len() - MAX_NAMED)));
        let also = if names.is_empty() { String::new() } else { format!(" These win half too: {}.", names.join(", ")) };
        let text = format!("With {name} on every hero, auto-play wins {}{}.{also}", percent(rate.win_rate), low.words);
        Ok(Some(self.cheat(text, case, &Entrant::auto())))
    }
}
