//! Cheese by what the party does not usually have: each spell, item and piece of gear is tried alone.

use std::cmp::Reverse;

use super::cheese::LowLevel;
use super::playing::{Case, Entrant, Winner};
use super::reviewer::Reviewer;
use super::verdict::Finding;
use crate::analysis::player::{Expertise, Habit, Menu, PreparedHabit, Study};
use crate::analysis::sim::percent;
use crate::engine::{Error, Extra};

/// All the accessories that win go into one finding, which names the best and this many others.
const MAX_OTHERS_NAMED: usize = 4;

impl LowLevel {
    /// The spells, items and accessories that the game has beyond the party's usual outfit.
    fn extras(&self) -> Vec<Extra> {
        let opening = &self.case.trial.opening;
        match &opening.campaign.party {
            Some(party) => opening.lineup.system().extras(party),
            None => Vec::new(),
        }
    }
}

impl Reviewer {
    /// A finding for each extra spell or item that wins by more than its damage.
    pub(super) fn afflictions(&self, low: &LowLevel) -> Result<Vec<Finding>, Error> {
        let usual_menu = Menu::of(&low.case.trial)?;
        let mut findings = Vec::new();
        for extra in low.extras().into_iter().filter(|extra| !extra.is_only_worn) {
            let case = low.case.with_extra(&extra.name)?;
            let habits = Habit::all(&Menu::of(&case.trial)?);
            // Without the extra, a habit of its order is auto-play, so any gain is the extra's own.
            let is_new = |habit: &&PreparedHabit| usual_menu.tactics().all(|usual| usual.name != habit.tactic.name);
            let new_habits: Vec<&PreparedHabit> = habits.iter().filter(is_new).collect();
            let Some((habit, winner)) = self.best_habit(&case, &new_habits)? else { continue };
            let Some((effect, immunity)) = Study::of(&case.trial)?.affliction_by(&habit.tactic) else { continue };
            let order = &habit.tactic.name;
            let giver = if order.eq_ignore_ascii_case(&extra.name.replace('_', " ")) {
                String::new()
            } else {
                format!(" from {}", extra.name)
            };
            let text = format!(
                "{order}{giver}, which may {effect}, wins {}{}. To mend it, add \"{immunity}\" to the boss's `immune`.",
                percent(winner.rate.win_rate),
                low.words,
            );
            findings.push(self.cheese_finding("extra", text, &case, &winner, habit.rules()));
        }
        Ok(findings)
    }

    /// One finding for all the accessories with which auto-play wins. One that only feeds another cheat is left out.
    pub(super) fn accessories(&self, low: &LowLevel, expertise: &Expertise) -> Result<Option<Finding>, Error> {
        let mut accessories: Vec<(String, Case, Winner)> = Vec::new();
        for Extra { name, .. } in low.extras().into_iter().filter(|extra| extra.is_only_worn) {
            let case = low.case.with_extra(&name)?;
            let Some(winner) = self.best_winner(&case, vec![Entrant::auto()])? else { continue };
            let honest = Case { trial: expertise.counting_honest_wins(&case.trial), ..case.clone() };
            if expertise.cheats.is_empty() || self.best_winner(&honest, vec![Entrant::auto()])?.is_some() {
                accessories.push((name, case, winner));
            }
        }
        accessories.sort_by_key(|(.., winner)| Reverse(winner.rate.wins));
        let Some(((name, case, winner), others)) = accessories.split_first() else { return Ok(None) };

        let mut text =
            format!("With {name} on every hero, auto-play wins {}{}.", percent(winner.rate.win_rate), low.words);
        if !others.is_empty() {
            let mut names: Vec<String> = others.iter().take(MAX_OTHERS_NAMED).map(|(name, ..)| name.clone()).collect();
            if others.len() > MAX_OTHERS_NAMED {
                names.push(format!("{} more", others.len() - MAX_OTHERS_NAMED));
            }
            text += &format!(" These win half too: {}.", names.join(", "));
        }
        text += " To mend it, keep such gear out of reach until this boss is beaten.";
        Ok(Some(self.cheese_finding("extra", text, case, winner, Vec::new())))
    }
}
