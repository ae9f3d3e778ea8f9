//! Ways to win that the author cannot have meant: stalling, one repeated order, and extras to the usual outfit.

use std::cmp::Reverse;

use super::reviewer::{Case, Entrant, HALF, Reviewer, SELDOM, Winner};
use super::verdict::{Finding, FindingKind};
use crate::analysis::player::{Habit, WinRate, start_fight};
use crate::analysis::sim::{at_level, percent};
use crate::battle::{ActorId, Battle, Event, Outcome, Side};
use crate::engine::{Arena, Error, Extra};

/// A party that takes less than this share of the monsters' HP has not fought.
const NEXT_TO_NO_DAMAGE: f64 = 0.1;
/// All the accessories that win go into one finding, which names the best and this many others.
const MAX_OTHERS_NAMED: usize = 4;
/// How many fights each habit plays in search of a script's fault.
const FAULT_FIGHTS: u64 = 8;
/// How many fights are read to see how a player wins.
const SAMPLE_FIGHTS: u64 = 16;

/// The fight at a level so low that auto-play seldom wins.
#[derive(Clone)]
struct LowLevel {
    case: Case,
    /// The end of a sentence that says so.
    words: String,
}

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

/// An accessory with which auto-play wins.
struct WinningAccessory {
    name: String,
    case: Case,
    rate: WinRate,
}

impl Reviewer {
    /// `level` is the intended one, if levels matter, and `auto_level` is the level that auto-play needs.
    pub(super) fn cheese(&self, level: Option<u8>, auto_level: Option<u8>) -> Result<Vec<Finding>, Error> {
        let mut stalling = self.stalling(&self.intended, habits(&self.intended, None)?)?;
        let mut findings = Vec::new();
        if let Some(level) = level {
            // Just under the level that auto-play needs, any small gain tips the fight, and that is no cheat. So
            // accessories are tried far below that level too.
            let far_below_both = self.far_below(level.min(auto_level.unwrap_or(level)))?;
            let far_below_intended = self.far_below(level)?;
            if let Some(low) = far_below_intended.as_ref().or(far_below_both.as_ref()) {
                let winners = self.winning_at_least(HALF, &low.case, habits(&low.case, None)?)?;
                let winning_habits = winners.into_iter().map(|winner| winner.entrant).collect();
                let (stallers, fighters) = self.split_stallers_from_fighters(&low.case, winning_habits)?;
                if stalling.is_none() {
                    stalling = self.stalling(&low.case, stallers)?;
                }
                findings.extend(self.one_order(low, fighters)?);
                findings.extend(self.afflictions(low)?);
            }
            if let Some(low) = &far_below_both {
                findings.extend(self.accessories(low)?);
            }
        }
        if let Some(stalling) = stalling {
            findings.insert(0, stalling);
        }
        Ok(findings)
    }

    /// The fight at three quarters of `level`, if auto-play seldom wins there.
    fn far_below(&self, level: u8) -> Result<Option<LowLevel>, Error> {
        let low_level = (u16::from(level) * 3 / 4) as u8;
        if low_level == 0 {
            return Ok(None);
        }
        let case = self.intended.at_level(low_level)?;
        let auto_rate = self.win_rate(&case, &Entrant::auto())?.win_rate;
        if auto_rate > SELDOM {
            return Ok(None);
        }
        let words = format!(" at level {low_level}, where auto-play with the usual outfit wins {}", percent(auto_rate));
        Ok(Some(LowLevel { case, words }))
    }

    fn stalling(&self, case: &Case, habits: Vec<Entrant>) -> Result<Option<Finding>, Error> {
        // Only the habits that stall play on, so this is where a fault that any habit leads to is noted.
        self.play(case, &habits, FAULT_FIGHTS)?;
        let (stallers, _) = self.split_stallers_from_fighters(case, habits)?;
        let Some(best) = self.best_winner(case, stallers)? else { return Ok(None) };
        let text = format!(
            "Stalling works: {} wins {}{}, though the party deals next to no damage.",
            habit_words(&best.entrant),
            percent(best.rate.win_rate),
            at_level(case.level()),
        );
        Ok(Some(self.cheese_finding(text, case, &best.entrant)))
    }

    fn one_order(&self, low: &LowLevel, habits: Vec<Entrant>) -> Result<Option<Finding>, Error> {
        let Some(best) = self.best_winner(&low.case, habits)? else { return Ok(None) };
        let habit = habit_words(&best.entrant);
        let text = format!("One order is enough: {habit} wins {}{}.", percent(best.rate.win_rate), low.words);
        Ok(Some(self.cheese_finding(text, &low.case, &best.entrant)))
    }

    /// A finding for each extra spell or item that wins by a status or by killing outright.
    fn afflictions(&self, low: &LowLevel) -> Result<Vec<Finding>, Error> {
        let mut findings = Vec::new();
        for Extra { name, order, status } in low.extras() {
            let Some(order) = order else { continue };
            let case = low.case.with_extra(&name)?;
            // Without the extra, a habit of its order is auto-play, so any gain is the extra's own.
            let Some(best) = self.best_winner(&case, habits(&case, Some(&order))?)? else { continue };
            // A spell that wins by its damage is only a stronger spell, and one that stalls is told as stalling.
            let has_worked = |battle: &Battle| match &status {
                Some(status) => was_inflicted_on_a_monster(battle, status),
                None => !has_stalled(battle),
            };
            if self.holds_in_most_wins(&case.trial.arena()?, &best.entrant, has_worked) {
                let effect = match status {
                    Some(status) => format!("inflict {status}"),
                    None => "kill outright".to_owned(),
                };
                let text = format!("{name}, which may {effect}, wins {}{}.", percent(best.rate.win_rate), low.words);
                findings.push(self.cheese_finding(text, &case, &best.entrant));
            }
        }
        Ok(findings)
    }

    /// One finding for all the accessories with which auto-play wins.
    fn accessories(&self, low: &LowLevel) -> Result<Option<Finding>, Error> {
        let mut accessories = Vec::new();
        for Extra { name, .. } in low.extras().into_iter().filter(|extra| extra.order.is_none()) {
            let case = low.case.with_extra(&name)?;
            if let Some(winner) = self.best_winner(&case, vec![Entrant::auto()])? {
                accessories.push(WinningAccessory { name, case, rate: winner.rate });
            }
        }
        accessories.sort_by_key(|accessory| Reverse(accessory.rate.wins));
        let Some((best, others)) = accessories.split_first() else { return Ok(None) };

        let rate = percent(best.rate.win_rate);
        let mut text = format!("With {} on every hero, auto-play wins {rate}{}.", best.name, low.words);
        if !others.is_empty() {
            let mut names: Vec<String> = others.iter().take(MAX_OTHERS_NAMED).map(|other| other.name.clone()).collect();
            if others.len() > MAX_OTHERS_NAMED {
                names.push(format!("{} more", others.len() - MAX_OTHERS_NAMED));
            }
            text += &format!(" These win half too: {}.", names.join(", "));
        }
        Ok(Some(self.cheese_finding(text, &best.case, &Entrant::auto())))
    }

    fn cheese_finding(&self, text: String, case: &Case, entrant: &Entrant) -> Finding {
        Finding { kind: FindingKind::Cheese, text, command: self.sim_command(case, entrant.name()) }
    }

    /// The entrant that wins most often, if it wins half its fights. A tie goes to the earlier entrant.
    fn best_winner(&self, case: &Case, entrants: Vec<Entrant>) -> Result<Option<Winner>, Error> {
        let winners = self.winning_at_least(HALF, case, entrants)?;
        Ok(winners.into_iter().min_by_key(|winner| Reverse(winner.rate.wins)))
    }

    /// The entrants who win with next to no damage, and the others.
    fn split_stallers_from_fighters(
        &self,
        case: &Case,
        entrants: Vec<Entrant>,
    ) -> Result<(Vec<Entrant>, Vec<Entrant>), Error> {
        let arena = case.trial.arena()?;
        Ok(entrants.into_iter().partition(|entrant| self.holds_in_most_wins(&arena, entrant, has_stalled)))
    }

    /// Whether `test` holds at the end of most of the fights that `entrant` wins, in a small sample.
    fn holds_in_most_wins(&self, arena: &Arena, entrant: &Entrant, test: impl Fn(&Battle) -> bool) -> bool {
        let mut wins = 0;
        let mut wins_that_pass = 0;
        for seed in self.seeds(SAMPLE_FIGHTS) {
            let mut fight = start_fight(arena, &entrant.player, seed);
            if matches!(fight.play(), Ok(Outcome::Victory)) {
                wins += 1;
                if test(&fight.battle) {
                    wins_that_pass += 1;
                }
            }
        }
        2 * wins_that_pass > wins
    }
}

/// Every habit of the party, or only those of one order. Those that spend nothing come first, so that they win a tie.
fn habits(case: &Case, order_name: Option<&str>) -> Result<Vec<Entrant>, Error> {
    let mut habits = Habit::all(&case.trial)?;
    if let Some(order_name) = order_name {
        habits.retain(|habit| habit.tactic.name == order_name);
    }
    habits.sort_by_key(|habit| habit.tactic.is_spell_or_item());
    Ok(habits.into_iter().map(|habit| Entrant { name: Some(habit.name), player: habit.player }).collect())
}

/// A habit such as `only:Spirit` as the subject of a sentence.
fn habit_words(entrant: &Entrant) -> String {
    match entrant.name().split_once(':') {
        Some(("mostly", order)) => format!("{order} and healing alone"),
        Some((_, order)) => format!("{order} whenever it is offered"),
        None => "Auto-play".to_owned(),
    }
}

/// Whether the party has dealt next to no damage. The measure is the largest monster's HP, since the other monsters
/// may be there to be ignored.
fn has_stalled(battle: &Battle) -> bool {
    let is_monster = |actor: ActorId| battle[actor].side == Side::Monsters;
    let mut damage_dealt = 0.0;
    for logged in &battle.events {
        if let Event::Damage { hit, .. } = &logged.event
            && is_monster(hit.target)
            && hit.source.is_some_and(|source| !is_monster(source))
        {
            damage_dealt += hit.amount as f64;
        }
    }
    let largest_hp = battle.everyone().filter(|actor| is_monster(*actor)).map(|actor| battle[actor].max_hp).max();
    damage_dealt / (largest_hp.unwrap_or(1).max(1) as f64) < NEXT_TO_NO_DAMAGE
}

fn was_inflicted_on_a_monster(battle: &Battle, status_name: &str) -> bool {
    battle.events.iter().any(|logged| {
        matches!(logged.event, Event::Status { actor, status }
            if battle[actor].side == Side::Monsters && battle.status_name(status) == status_name)
    })
}
