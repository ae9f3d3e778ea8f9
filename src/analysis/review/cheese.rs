//! Ways to win that the author cannot have meant: the expert's cheats, stalling, and one repeated order.

use std::sync::Arc;

use super::draft::Drafter;
use super::playing::{Case, Entrant, SELDOM, Winner};
use super::reviewer::{Best, Reviewer};
use super::verdict::{Cheese, Finding, FindingKind};
use crate::analysis::player::{
    Banned, Cheat, Expertise, Exploit, Habit, Measures, PreparedHabit, SELDOM_WITHOUT_CHEATING,
};
use crate::analysis::sim::{HALF, at_level, percent};
use crate::engine::Error;

/// How many fights, of how many rounds at most, are read to see whether a player stalls.
const SAMPLE_FIGHTS: u64 = 3;
const LAST_SAMPLE_ROUND: u32 = 40;
/// A game whose rounds are costly gets fewer of them.
const MOST_SAMPLE_WORK: u64 = 2_000_000;
/// How many fights and rounds each order has, in search of a script's fault.
const FAULT_FIGHTS: u64 = 2;
const LAST_FAULT_ROUND: u32 = 8;
/// How many fights show whether auto-play seldom wins at a level.
const LOW_LEVEL_FIGHTS: u64 = 100;

/// The fight at a level so low that auto-play seldom wins.
#[derive(Clone)]
pub(super) struct LowLevel {
    pub(super) case: Case,
    /// The end of a sentence that says so.
    pub(super) words: String,
}

impl PreparedHabit {
    pub(super) fn entrant(&self) -> Entrant {
        Entrant::named(&self.name, Arc::clone(&self.player))
    }

    /// The habit as the subject of a sentence.
    fn words(&self) -> String {
        let order = &self.tactic.name;
        if self.heals_first { format!("{order} and healing alone") } else { format!("{order} whenever it is offered") }
    }
}

impl Reviewer {
    /// Adds the cheese that is not among the expert's cheats. `auto_level` is the level that auto-play needs.
    pub(super) fn find_cheese(
        &self,
        expertise: &Expertise,
        best: &Best,
        auto_level: Option<u8>,
        drafter: &mut Drafter,
    ) -> Result<(), Error> {
        let mut habits = Habit::all(&expertise.study.menu);
        // Those that spend nothing come first, so that they win a tie.
        habits.sort_by_key(|habit| habit.tactic.is_spell_or_item());
        // A script's fault that any one order leads to is met here, where a command can show it.
        let one_each: Vec<Entrant> =
            habits.iter().filter(|habit| !habit.heals_first).map(PreparedHabit::entrant).collect();
        self.play(&self.intended.up_to_round(LAST_FAULT_ROUND), &one_each, self.seeds(FAULT_FIGHTS))?;
        let mut stalling = self.stalling(&self.intended, &habits)?;
        drafter.add(stalling.clone());
        if let Some(level) = expertise.level {
            // Just under the level that auto-play needs, any small gain tips the fight, and that is no cheat. So
            // accessories are tried far below that level too.
            let far_below_intended = self.far_below(level)?;
            let far_below_both = match auto_level {
                Some(auto_level) if auto_level < level => self.far_below(auto_level)?,
                _ => far_below_intended.clone(),
            };
            if let Some(low) = far_below_intended.as_ref().or(far_below_both.as_ref()) {
                if stalling.is_none() {
                    stalling = self.stalling(&low.case, &habits)?;
                    drafter.add(stalling.clone());
                }
                habits.retain(|habit| !expertise.cheats.iter().any(|cheat| cheat.tactics.contains(&habit.tactic)));
                drafter.add(self.one_order(low, &habits, best)?.filter(|_| stalling.is_none()));
                drafter.add(self.afflictions(low)?);
            }
            if let Some(low) = &far_below_both {
                drafter.add(self.accessories(low, expertise)?);
            }
        }
        Ok(())
    }

    pub(super) fn finding_of(&self, cheat: &Cheat, is_the_only_way: bool) -> Result<Finding, Error> {
        let setup = match cheat.level {
            Some(level) => self.intended.setup.clone().level(level),
            None => self.intended.setup.clone(),
        };
        let case = Case { setup, trial: cheat.trial.clone() };
        let entrant = Entrant::named(&cheat.player, cheat.strategy.as_player());
        let rate = self.win_rate(&case, &entrant)?;
        let how = match cheat.exploit {
            Exploit::Kill if cheat.tactics.len() > 1 => "combination",
            Exploit::Kill => "one_order",
            Exploit::Lock => "lock",
            Exploit::MpDrain => "mp_drain",
            Exploit::Stacking => "stacking",
            Exploit::Percentage => "percentage",
            Exploit::Rebound => "rebound",
            Exploit::Shutdown => "shutdown",
            Exploit::PhaseSkip(_) => "phase_skip",
        };
        let only_way = if is_the_only_way {
            " No other way to win was found; if it is meant, give it as `intended_policy`."
        } else {
            ""
        };
        let text = format!(
            "{} That wins {}{}. {}{only_way}",
            cheat.explanation,
            percent(rate.win_rate),
            at_level(case.level()),
            cheat.mend
        );
        Ok(self.cheese_finding(how, text, &case, &Winner { entrant, rate }, cheat.strategy.words()))
    }

    pub(super) fn cheese_finding(
        &self,
        how: &'static str,
        text: String,
        case: &Case,
        winner: &Winner,
        rules: Vec<String>,
    ) -> Finding {
        let cheese = Cheese { how, level: case.level(), win_rate: winner.rate.win_rate, rules };
        Finding {
            cheese: Some(cheese),
            ..Finding::new(FindingKind::Cheese, text, self.sim_command(case, &winner.entrant))
        }
    }

    /// The fight at three quarters of `level`, if auto-play seldom wins there.
    fn far_below(&self, level: u8) -> Result<Option<LowLevel>, Error> {
        let low_level = (u16::from(level) * 3 / 4) as u8;
        if low_level == 0 {
            return Ok(None);
        }
        let case = self.intended.at_level(low_level)?;
        let auto_rate =
            self.play(&case, &[Entrant::auto()], self.seeds(LOW_LEVEL_FIGHTS))?.pop().unwrap_or_default().win_rate();
        if auto_rate > SELDOM {
            return Ok(None);
        }
        let words = format!(" at level {low_level}, where auto-play with the usual outfit wins {}", percent(auto_rate));
        Ok(Some(LowLevel { case, words }))
    }

    /// The best of `habits` that wins half its fights, and that habit.
    pub(super) fn best_habit<'a>(
        &self,
        case: &Case,
        habits: &[&'a PreparedHabit],
    ) -> Result<Option<(&'a PreparedHabit, Winner)>, Error> {
        let winner = self.best_winner(case, habits.iter().map(|habit| habit.entrant()).collect())?;
        let is_winner = |habit: &&PreparedHabit| {
            winner.as_ref().is_some_and(|winner| Arc::ptr_eq(&winner.entrant.player, &habit.player))
        };
        Ok(habits.iter().copied().find(is_winner).zip(winner))
    }

    /// For each entrant, whether it wins some fights of a sample, and most of those without fighting.
    fn who_stalls(&self, case: &Case, entrants: &[Entrant]) -> Result<Vec<bool>, Error> {
        let players: Vec<_> = entrants.iter().map(|entrant| Arc::clone(&entrant.player)).collect();
        let sample = case.up_to_round(LAST_SAMPLE_ROUND);
        let has_stalled = |battle: &_, is_won| is_won && Measures::of(battle).has_not_fought();
        let played = sample.trial.up_to_work(MOST_SAMPLE_WORK).play_and_read(
            &players,
            self.seeds(SAMPLE_FIGHTS),
            has_stalled,
        )?;
        let mut stalls = Vec::new();
        for (entrant, (results, fights)) in entrants.iter().zip(played) {
            self.note_any_fault(case, entrant, &results);
            stalls.push(2 * fights.iter().filter(|has_stalled| **has_stalled).count() as u64 > results.wins);
        }
        Ok(stalls)
    }

    fn stalling(&self, case: &Case, habits: &[PreparedHabit]) -> Result<Option<Finding>, Error> {
        let harmless: Vec<&PreparedHabit> = habits.iter().filter(|habit| !habit.deals_damage).collect();
        let entrants: Vec<Entrant> = harmless.iter().map(|habit| habit.entrant()).collect();
        let stalls = self.who_stalls(case, &entrants)?;
        let stallers: Vec<&PreparedHabit> =
            harmless.into_iter().zip(stalls).filter(|(_, stalls)| *stalls).map(|(habit, _)| habit).collect();
        let Some((habit, winner)) = self.best_habit(case, &stallers)? else { return Ok(None) };
        let answer: Vec<Entrant> = self.answer.iter().map(Entrant::intended).collect();
        if self.who_stalls(&self.intended, &answer)?.contains(&true) {
            return Ok(None);
        }
        let text = format!(
            "Stalling works: {} wins {}{}, though the party deals next to no damage. \
             To mend it, let the fight end in victory only once the boss has been hurt.",
            habit.words(),
            percent(winner.rate.win_rate),
            at_level(case.level()),
        );
        Ok(Some(self.cheese_finding("stall", text, case, &winner, habit.rules())))
    }

    /// One order that is far better than the best play without it.
    fn one_order(&self, low: &LowLevel, habits: &[PreparedHabit], best: &Best) -> Result<Option<Finding>, Error> {
        let tried: Vec<&PreparedHabit> =
            habits.iter().filter(|habit| habit.tactic.is_named() || habit.only_guards).collect();
        let Some((habit, winner)) = self.best_habit(&low.case, &tried)? else { return Ok(None) };
        if self.may_be_the_trick(habit, low, best)? {
            return Ok(None);
        }
        let text = format!(
            "One order is enough: {} wins {}{}. To mend it, weaken {} or raise its cost.",
            habit.words(),
            percent(winner.rate.win_rate),
            low.words,
            habit.tactic.name,
        );
        Ok(Some(self.cheese_finding("one_order", text, &low.case, &winner, habit.rules())))
    }

    /// An order that the boss cannot be beaten without, or that the author's answer gives, is the boss's trick. Guarding
    /// is part of many tricks, but never attacking is one only if the author's answer does so too.
    fn may_be_the_trick(&self, habit: &PreparedHabit, low: &LowLevel, best: &Best) -> Result<bool, Error> {
        if habit.only_guards {
            let never_attacking = self.answers_wins_without(&Banned::Kind("attack".into()))?;
            return Ok(never_attacking.is_some_and(|rate| rate.win_rate >= HALF));
        }
        let banned = Banned::tactic(&habit.tactic);
        let without = Entrant::unnamed(&Arc::new(best.strategy.without(std::slice::from_ref(&banned))));
        let is_needed = self.win_rate(&self.intended, &without)?.win_rate < HALF;
        let is_meant = self.answers_wins_without(&banned)?.is_some_and(|rate| rate.win_rate < SELDOM);
        Ok(is_needed || is_meant || self.win_rate(&low.case, &without)?.win_rate > SELDOM_WITHOUT_CHEATING)
    }
}
