//! What a run costs.
//!
//! A stop costs the HP that the party loses there, healed or not, and more for a wipe. A boss that wipes the party out
//! costs twice what the whole fight would have cost at that rate, so that dying early is never cheap.

use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::playtest::playthrough::{WHOLE, hp_lost, parts};
use crate::analysis::runner::{Worker, Workers};
use crate::battle::{Label, Outcome, Side};
use crate::engine::route::{Happening, Meeting, Route, Traveller, Visit, Witness};
use crate::engine::{Error, Fight};
use crate::pack::Diagnostic;

/// A wipe is costed as if the party had got at least this far, in parts of [`WHOLE`].
const LEAST_PROGRESS: i64 = WHOLE / 5;
const WIPE_FACTOR: i64 = 2;
/// What a wipe on a walk adds. The party is then given a rest, which must not make the wipe a bargain.
const COST_OF_WIPE_ON_A_WALK: i64 = 3 * WHOLE;
/// Added to every cost, so that a fight in which hardly anyone is hurt cannot give a wild ratio.
const LEAST_COST: i64 = WHOLE / 50;

/// Something in a run that has a cost of its own.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    /// By the stop's place in the route.
    Walk(usize),
    Boss(usize),
    /// How many items are used up at a stop. A healing skill may save nothing else.
    Items(usize),
    /// The share of the party's HP that is missing after each fight at a stop. Healing may show nowhere else.
    Wounds(usize),
    /// The cost of a fight of this key. An encounter's wipe is the whole walk's doing, and is not counted here.
    Fight(String),
    /// The rounds that it takes to win a fight of this key.
    Length(String),
}

#[derive(Clone, Default)]
pub(super) struct RunCost {
    /// The total of each part, and how often the run has had that part.
    totals: BTreeMap<Part, (i64, i64)>,
    /// The names of the skills and items that the party used.
    pub(super) used: BTreeSet<String>,
    /// The title of each fight, by its key.
    pub(super) titles: BTreeMap<String, String>,
}

impl RunCost {
    fn add(&mut self, part: Part, cost: i64) {
        let (total, count) = self.totals.entry(part).or_default();
        *total += cost;
        *count += 1;
    }

    /// For a part that a run has only once.
    fn running_total(&mut self, part: Part) -> &mut i64 {
        &mut self.totals.entry(part).or_insert((0, 1)).0
    }

    pub(super) fn of(&self, part: &Part) -> Option<i64> {
        self.totals.get(part).map(|(total, count)| total / count + LEAST_COST)
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = (&Part, i64)> {
        self.totals.keys().filter_map(|part| Some((part, self.of(part)?)))
    }
}

/// The cost of each of `runs`, in order. Only with `notes_names` do they have their `used` and `titles`.
pub(super) fn costs_of(
    traveller: &Traveller,
    runs: &[u64],
    notes_names: bool,
    workers: &Workers,
) -> Result<Vec<RunCost>, Error> {
    let new_worker = || Ok::<_, Error>(CostWorker { traveller, runs, notes_names, workers, costs: Vec::new() });
    let mut costs = workers.run(runs.len() as u64, new_worker)?.concat();
    workers.stop_if_cancelled()?;
    costs.sort_by_key(|(job, _)| *job);
    Ok(costs.into_iter().map(|(_, cost)| cost).collect())
}

struct CostWorker<'a> {
    traveller: &'a Traveller,
    runs: &'a [u64],
    notes_names: bool,
    workers: &'a Workers,
    costs: Vec<(u64, RunCost)>,
}

impl Worker for CostWorker<'_> {
    type Subtotal = Vec<(u64, RunCost)>;
    type Failure = Error;

    fn run_job(&mut self, job: u64) -> Result<(), Error> {
        let run = self.runs[job as usize];
        let route = &self.traveller.route;
        let mut accountant =
            Accountant { route, notes_names: self.notes_names, cost: RunCost::default(), is_done: false };
        self.traveller.play(run, &mut accountant).map_err(|mishap| {
            let stop = route.stop_in_words(mishap.stop);
            let whereabouts =
                format!("that was in run {run}, at {stop}, with a party or orders that --worth was trying");
            mishap.error.and(Diagnostic::error(whereabouts))
        })?;
        self.costs.push((job, accountant.cost));
        self.workers.report_progress(1);
        Ok(())
    }

    fn finish(self) -> Self::Subtotal {
        self.costs
    }
}

struct Accountant<'a> {
    route: &'a Route,
    notes_names: bool,
    cost: RunCost,
    is_done: bool,
}

impl Accountant<'_> {
    fn note_names(&mut self, fight: &Fight) {
        self.cost.used.extend(labels_of_heroes(fight).map(|label| label.name));
        let lineup = &fight.arena.opening().lineup;
        self.cost.titles.insert(lineup.key.clone(), lineup.title().to_owned());
    }

    fn charge(&mut self, stop: usize, meeting: Meeting, fight: &Fight) {
        let key = &fight.arena.opening().lineup.key;
        let is_wipe = matches!(fight.outcome(), Some(Outcome::Defeat | Outcome::Stalemate));
        let lost = hp_lost(fight);
        let fight_cost = if is_wipe && meeting.step.is_none() {
            cost_of_wipe(lost, share_of_hp_missing(fight, Side::Monsters))
        } else {
            lost
        };
        self.cost.add(Part::Fight(key.clone()), fight_cost);
        if fight.outcome() == Some(Outcome::Victory) {
            self.cost.add(Part::Length(key.clone()), i64::from(fight.round()) * WHOLE);
        }
        if meeting.step.is_some() {
            *self.cost.running_total(Part::Walk(stop)) += lost + if is_wipe { COST_OF_WIPE_ON_A_WALK } else { 0 };
        } else {
            self.cost.add(Part::Boss(stop), fight_cost);
        }
        self.cost.add(Part::Wounds(stop), share_of_hp_missing(fight, Side::Party));
        let items_used = labels_of_heroes(fight).filter(|label| label.kind == "item").count();
        *self.cost.running_total(Part::Items(stop)) += items_used as i64 * WHOLE;
        // Another try at the last stop could change no cost.
        self.is_done = is_wipe && meeting.step.is_none() && stop + 1 == self.route.stops.len();
    }
}

/// What each of the heroes' actions is called.
fn labels_of_heroes(fight: &Fight) -> impl Iterator<Item = Label> {
    let battle = &fight.battle;
    battle.aimed_actions.iter().filter(|aimed| battle[aimed.actor].side == Side::Party).map(|aimed| battle.label(aimed))
}

/// Both figures are in parts of [`WHOLE`].
fn cost_of_wipe(hp_lost: i64, progress: i64) -> i64 {
    WIPE_FACTOR * parts(hp_lost.max(WHOLE), progress.max(LEAST_PROGRESS))
}

fn share_of_hp_missing(fight: &Fight, side: Side) -> i64 {
    let battle = &fight.battle;
    let figures =
        || battle.everyone().filter(|actor| battle[*actor].side == side).map(|actor| battle.fighting_hp(actor));
    WHOLE - parts(figures().map(|(hp, _)| hp).sum(), figures().map(|(_, max_hp)| max_hp).sum())
}

impl Witness for Accountant<'_> {
    fn see(&mut self, visit: Visit, happening: Happening) {
        match happening {
            Happening::Used(used) => {
                if self.notes_names {
                    self.cost.used.insert(used.name.clone());
                }
                if visit.earlier_tries == 0 && used.kind == "item" {
                    *self.cost.running_total(Part::Items(visit.stop)) += WHOLE;
                }
            }
            Happening::Fought(meeting, fight) => {
                if self.notes_names {
                    self.note_names(fight);
                }
                if visit.earlier_tries == 0 {
                    self.charge(visit.stop, meeting, fight);
                }
            }
            _ => {}
        }
    }

    fn has_seen_enough(&self) -> bool {
        self.is_done
    }
}
