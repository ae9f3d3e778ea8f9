//! Mastering one fight: studying it, finding its cheats, and searching for the best strategy apart from them.

use std::ops::Range;
use std::sync::Arc;

use super::cheats::{self, Cheat, Exploit};
use super::repertoire::Repertoire;
use super::search::{Found, Stopped, Task, healing_habits};
use super::strategy::{Banned, Rule, Strategy};
use super::study::{Entry, Study};
use super::trial::{FIRST_PRIVATE_SEED, Referee, Trial};
use crate::analysis::sim::HALF;
use crate::engine::{Error, Player};

/// The work of the main search, for each unit of effort. See [`crate::Fight::work`].
const MAIN_WORK: u64 = 900_000_000;
/// Each later search of the fight does one part in this many of that. One under a handicap also does that part of the
/// work that the main search has left undone.
const FALLBACK_DIVISOR: u64 = 2;
const HANDICAP_DIVISOR: u64 = 9;
const LEVEL_DIVISOR: u64 = 16;
const SPARE_WORK_DIVISOR: u64 = 3;
/// A search that wins less than this is tried again with fewer orders kept from it.
const GOOD: f64 = 0.9;
/// A search for a reliable strategy goes on to this rate, to leave room for luck.
pub(crate) const SAFELY_RELIABLE: f64 = 0.95;
/// A search under a handicap that wins less than this is not given more work.
const HOPELESS: f64 = 0.06;
/// The second search must win this much more often to be worth its nearness to a cheat.
const CLEAR_GAIN: f64 = 0.08;
/// A strategy from another search replaces the main search's only by this lead in win rate.
pub(crate) const CLEAR_LEAD: f64 = 0.03;
/// The seeds on which strategies from different searches, and the author's answer, are compared.
pub(super) const COMPARING_SEEDS: Range<u64> = FIRST_PRIVATE_SEED..FIRST_PRIVATE_SEED + 400;

/// How many times the usual work a search may do.
#[derive(Clone, Copy)]
pub(crate) struct Effort(pub(crate) u32);

impl Effort {
    pub(crate) const MOST: u32 = 1000;
}

impl Default for Effort {
    fn default() -> Effort {
        Effort(1)
    }
}

/// What keeps a search from cheating.
#[derive(Clone, Default)]
struct Scruples {
    /// No rule gives these.
    banned: Vec<Banned>,
    /// Those of them that auto-play might give.
    withheld: Vec<Banned>,
    referee: Option<Referee>,
}

impl Scruples {
    fn against(cheats: &[Cheat], trial: &Trial, study: &Study) -> Result<Scruples, Error> {
        let mut tactics: Vec<_> = cheats.iter().flat_map(|cheat| &cheat.tactics).cloned().collect();
        let banned = cheats::banned(&tactics);
        // Auto-play never turns a friendly order on the enemy, so it may go on using one for the party.
        let is_turned_on_the_enemy = |entry: &Entry| !entry.is_hostile() && entry.reaches_monsters;
        tactics.retain(|tactic| !study.menu.entry_for(tactic).is_none_or(is_turned_on_the_enemy));
        Ok(Scruples {
            banned,
            withheld: cheats::banned(&tactics),
            referee: cheats::honest_referee(trial, study, cheats)?,
        })
    }
}

pub(crate) struct Expertise {
    trial: Trial,
    /// The party's level, if the level matters.
    pub(crate) level: Option<u8>,
    pub(crate) study: Study,
    effort: Effort,
    pub(crate) cheats: Vec<Cheat>,
    scruples: Scruples,
    /// The best strategy. Its counts are of all the searches for it.
    pub(crate) found: Found,
    /// No way to win was found but by a cheat, so `found` may play one.
    pub(crate) needs_a_cheat: bool,
    /// The author's own answer.
    pub(super) intended: Option<Arc<dyn Player>>,
    /// Present if the fight was hard enough that other levels have been searched already.
    repertoire: Option<Arc<Repertoire>>,
}

impl Expertise {
    /// `intended` is the author's own answer. What it does is no cheat.
    pub(crate) fn gain(
        trial: &Trial,
        study: Study,
        effort: Effort,
        intended: Option<&Arc<dyn Player>>,
    ) -> Result<Expertise, Error> {
        let level = trial.level_if_it_matters()?;
        let mut cheats = cheats::find(trial, level)?;
        if let Some(intended) = intended.filter(|_| !cheats.is_empty()) {
            cheats::drop_intended(&mut cheats, trial, &study, intended)?;
        }
        let scruples = Scruples::against(&cheats, trial, &study)?;
        let found =
            Task { level, ends_with_healing: true, ..task(trial, &study, &scruples, effort, &[], &[]) }.search()?;
        let mut expertise = Expertise {
            trial: trial.clone(),
            level,
            study,
            effort,
            cheats,
            scruples,
            found,
            needs_a_cheat: false,
            intended: intended.cloned(),
            repertoire: None,
        };
        if !expertise.cheats.is_empty() {
            expertise.relax_scruples()?;
        } else if expertise.found.win_rate < HALF && expertise.found.stopped == Stopped::Budget {
            // A fight that is not won has no demands to search for, so the search can have that work too.
            expertise.search_again(Scruples::default(), &[])?;
        }
        if expertise.found.win_rate < 1.0 {
            expertise.take_second_look()?;
        }
        Ok(expertise)
    }

    /// What the expert knows of the fight at other levels, or `None` if the level changes nothing. `trial` is the
    /// mastered fight again, since the threads that first searched it may have been stopped.
    pub(crate) fn repertoire(&self, trial: &Trial) -> Result<Option<Arc<Repertoire>>, Error> {
        match (&self.repertoire, self.level) {
            (Some(known), _) => Ok(Some(Arc::clone(known))),
            (None, Some(level)) => Ok(Some(Arc::new(Repertoire::gain(self, trial, level)?))),
            (None, None) => Ok(None),
        }
    }

    /// Pruning has few fights, so it may have dropped a rule that pays. And a strategy that is found at another level may
    /// be the best at this level too.
    fn take_second_look(&mut self) -> Result<(), Error> {
        let honest_trial = self.counting_honest_wins(&self.trial);
        let rate_of = |strategy: &Arc<Strategy>| {
            Ok::<_, Error>(honest_trial.play_one_player(strategy.as_player(), COMPARING_SEEDS)?.win_rate())
        };
        self.found.win_rate = rate_of(&self.found.strategy)?;
        if self.found.win_rate >= SAFELY_RELIABLE {
            return Ok(());
        }
        // Each candidate is a strategy to show, and the fuller one that later searches start from.
        let mut candidates = vec![(Arc::clone(&self.found.unpruned), Arc::clone(&self.found.unpruned))];
        self.repertoire = self.repertoire(&self.trial)?;
        for found in self.repertoire.iter().flat_map(|repertoire| &repertoire.found) {
            self.found.spent.add(found.spent.clone());
            self.found.tried += found.tried;
            candidates.push((Arc::clone(&found.strategy), Arc::clone(&found.unpruned)));
        }
        candidates.retain(|(strategy, _)| *strategy != self.found.strategy);
        let mut rate_to_beat = self.found.win_rate + CLEAR_LEAD;
        for (strategy, unpruned) in candidates {
            let win_rate = rate_of(&strategy)?;
            if win_rate > rate_to_beat {
                rate_to_beat = win_rate;
                self.found = Found { strategy, unpruned, win_rate, ..self.found.clone() };
            }
        }
        Ok(())
    }

    /// Where honest play falls short, something that looked like a cheat may be the boss's trick, or a part of it.
    fn relax_scruples(&mut self) -> Result<(), Error> {
        let has_degrees = |cheat: &Cheat| !matches!(cheat.exploit, Exploit::Kill | Exploit::Shutdown);
        let honest_rate = self.found.win_rate;
        let tricks: Vec<Cheat> = self.cheats.extract_if(.., |cheat| honest_rate < cheat.least_honest_rate).collect();
        if !tricks.is_empty() {
            let fewer = Scruples::against(&self.cheats, &self.trial, &self.study)?;
            self.search_again(fewer, &strategies_of(&tricks))?;
        } else if honest_rate < GOOD && self.cheats.iter().all(has_degrees) {
            // The honest answer may need a little of what the cheat overdoes, such as one stun to break a charge.
            let by_events_alone = Scruples { referee: self.scruples.referee.clone(), ..Scruples::default() };
            self.search_again(by_events_alone, &[])?;
        }
        if self.found.win_rate < HALF && !self.cheats.is_empty() {
            self.needs_a_cheat = self.search_again(Scruples::default(), &strategies_of(&self.cheats))?;
        }
        Ok(())
    }

    /// Searches with other `scruples`, from the best so far and from `starts`. Returns whether that did clearly better.
    fn search_again(&mut self, scruples: Scruples, starts: &[Arc<Strategy>]) -> Result<bool, Error> {
        let mut rules = self.found.unpruned.rules().to_vec();
        rules.retain(|rule| *rule != Rule::never(self.scruples.withheld.clone()));
        let best = Arc::new(Strategy::new(rules));
        let mut again = task(&self.trial, &self.study, &scruples, self.effort, &[], &[&[best], starts].concat());
        again.work /= FALLBACK_DIVISOR;
        let mut found = again.search()?;
        let is_better = found.win_rate >= self.found.win_rate + CLEAR_GAIN;
        if is_better {
            std::mem::swap(&mut found, &mut self.found);
            self.scruples = scruples;
        }
        self.found.spent.add(found.spent);
        self.found.tried += found.tried;
        Ok(is_better)
    }

    /// Searches for a strategy that wins the share `goal` of its fights, and never gives these orders.
    pub(crate) fn search_without(&self, banned: &[Banned], goal: f64) -> Result<Found, Error> {
        // Most often the orders are missed for healing, so other ways to heal are tried from the start.
        let mut starts = vec![Arc::clone(&self.found.unpruned), Arc::clone(&self.found.strategy)];
        let own_rule_count = self.found.strategy.rules().len();
        for habit in healing_habits(&self.study, banned) {
            starts.extend([0, own_rule_count].map(|place| Arc::new(self.found.strategy.inserting(place, &habit))));
        }
        let first = self.handicapped(banned, goal, &starts).search()?;
        if first.win_rate >= self.found.win_rate * HALF || first.win_rate < HOPELESS {
            return Ok(first);
        }
        // A search that falls short says that the fight demands something, so one that shows promise goes on.
        let mut second = self.handicapped(banned, goal, &[first.unpruned]).search()?;
        second.spent.add(first.spent);
        Ok(second)
    }

    fn handicapped(&self, banned: &[Banned], goal: f64, starts: &[Arc<Strategy>]) -> Task<'_> {
        let whole = task(&self.trial, &self.study, &self.scruples, self.effort, banned, starts);
        let work = (whole.work + whole.work.saturating_sub(self.found.spent.work)) / HANDICAP_DIVISOR;
        // Only a strategy that is better than the expert's own is ever read.
        Task { goal, work, least_worth_pruning: self.found.win_rate.next_up(), ..whole }
    }

    /// Searches from `starts`, with the party of `trial` at another level. The first such search has a part of the
    /// work that the main search has left undone, and the others are brief.
    pub(super) fn search_at_level(
        &self,
        trial: &Trial,
        level: u8,
        starts: &[Arc<Strategy>],
        is_first: bool,
    ) -> Result<Found, Error> {
        let trial = trial.at_level(level)?;
        // At a higher level the heroes may have orders that the study never saw.
        let newer_study = if Some(level) > self.level { Some(Study::of(&trial)?) } else { None };
        let study = newer_study.as_ref().unwrap_or(&self.study);
        let mut at_level = task(&trial, study, &self.scruples, self.effort, &[], starts);
        let spare_work = if is_first { at_level.work.saturating_sub(self.found.spent.work) } else { 0 };
        at_level.work = (spare_work / SPARE_WORK_DIVISOR).max(at_level.work / LEVEL_DIVISOR);
        // Only a strategy that may replace the expert's own is ever read.
        let least_worth_pruning = if self.found.win_rate < SAFELY_RELIABLE { 0.0 } else { f64::INFINITY };
        Task { goal: SAFELY_RELIABLE, least_worth_pruning, ..at_level }.search()
    }

    /// `trial`, counting only the wins that the expert would.
    pub(crate) fn counting_honest_wins(&self, trial: &Trial) -> Trial {
        trial.refereed_by(self.scruples.referee.clone())
    }
}

fn strategies_of(cheats: &[Cheat]) -> Vec<Arc<Strategy>> {
    cheats.iter().map(|cheat| Arc::clone(&cheat.strategy)).collect()
}

/// A search from auto-play and from `starts`, which keeps to `scruples` and gives none of the `handicap`.
fn task<'a>(
    trial: &Trial,
    study: &'a Study,
    scruples: &Scruples,
    Effort(effort): Effort,
    handicap: &[Banned],
    starts: &[Arc<Strategy>],
) -> Task<'a> {
    let banned = [&scruples.banned[..], handicap].concat();
    let withheld = [&scruples.withheld[..], handicap].concat();
    let mut starts: Vec<Strategy> = starts.iter().map(|start| start.without(&withheld)).collect();
    starts.retain(|start| !banned.iter().any(|ban| start.gives(ban)));
    starts.push(Strategy::default().without(&withheld));
    Task {
        starts,
        banned,
        fixed_rule: if withheld.is_empty() { None } else { Some(Rule::never(withheld)) },
        patience: effort,
        ..Task::new(&trial.refereed_by(scruples.referee.clone()), study, MAIN_WORK * u64::from(effort))
    }
}
