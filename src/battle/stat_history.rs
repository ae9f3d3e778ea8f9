//! How each stat came to be, for `why`. Only a fight that keeps explanations has a history.
//!
//! ```text
//! Toad's attack 111:
//!   30 base (battle.toml:4)
//!   +7 = 37 scripted-fight boost
//!   +37 = 74 phase 2 (scripts/toad.lua:9)
//!   +37 = 111 status rage (scripts/toad.lua:2)
//! ```
//!
//! The history holds an actor's own values. The steps of statuses are worked out as the stat is told, because
//! statuses apply afresh on top of every other change.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::{ActorId, Battle, Reason, StatSpec, Statuses};

/// A stat's later changes are told as one step, so that telling a stat takes a bounded time.
const MAX_STEPS_KEPT: usize = 1000;
/// A longer chain is told as its first steps, one line for the middle, and its last steps.
const MAX_STEPS_TOLD: usize = 20;
const FIRST_STEPS_TOLD: usize = 8;

const DEFAULT_BASE: &str = "base, by default";

/// One step on the way to a stat's value.
#[derive(Clone, Debug)]
pub(crate) struct StatStep {
    /// The value after the step, as an actor stores it.
    pub(crate) value: i64,
    /// What made the step, with any `(FILE:LINE)`.
    pub(crate) cause: Reason,
}

impl StatStep {
    /// The base of a stat that no author wrote.
    pub(crate) fn default_base(value: i64) -> StatStep {
        StatStep { value, cause: DEFAULT_BASE.into() }
    }
}

/// An actor, and the slot of one of its stats.
type ActorStat = (ActorId, usize);

/// A stat as it stood when a formula or a script used it.
#[derive(Clone, Copy, Debug)]
struct Reading {
    /// The value without statuses.
    own_value: i64,
    statuses: Statuses,
    /// How many steps the stat's history had.
    step_count: usize,
}

#[derive(Debug, Default)]
pub(super) struct StatHistory {
    steps: BTreeMap<ActorStat, Vec<StatStep>>,
    /// What is changing stats at this moment. With `None`, the action in progress is.
    cause: Option<Reason>,
    /// What each script function, by its number, has read in its latest call.
    readings: RefCell<BTreeMap<(usize, ActorStat), Reading>>,
}

impl StatHistory {
    pub(super) fn forget_readings(&mut self) {
        self.readings.get_mut().clear();
    }

    fn steps_of(&self, stat: ActorStat) -> &[StatStep] {
        self.steps.get(&stat).map_or(&[], Vec::as_slice)
    }
}

/// Pools and positions change all the time, and a list of their changes would bury the other stats.
fn has_history(spec: &StatSpec) -> bool {
    !spec.pool && !spec.continuous
}

impl Battle {
    /// Starts the history of an actor that has just been made.
    #[cold]
    pub(super) fn begin_stat_history(&mut self, actor: ActorId) {
        let rules = self.rules.clone();
        for slot in 0..rules.vocabulary().stats.len() {
            let mut steps = rules.stat_origin(self, actor, slot);
            steps.dedup_by_key(|step| step.value);
            if steps.is_empty() {
                steps.push(StatStep::default_base(self[actor].stats[slot]));
            }
            if let Some(explanations) = &mut self.explanations {
                explanations.stat_history.steps.insert((actor, slot), steps);
            }
        }
    }

    /// Runs `change`, and puts the stats that change meanwhile down to `cause`. `cause` runs only when explanations
    /// are kept.
    #[inline]
    pub(crate) fn with_cause<T>(&mut self, cause: impl FnOnce() -> Reason, change: impl FnOnce(&mut Battle) -> T) -> T {
        let mut outer_cause = None;
        if let Some(explanations) = &mut self.explanations {
            outer_cause = explanations.stat_history.cause.replace(cause());
        }
        let result = change(self);
        if let Some(explanations) = &mut self.explanations {
            explanations.stat_history.cause = outer_cause;
        }
        result
    }

    /// Notes that `actor`'s own value in `slot` has just changed.
    #[inline]
    pub(crate) fn explain_stat_change(&mut self, actor: ActorId, slot: usize) {
        if self.is_explained() {
            self.add_stat_step(actor, slot);
        }
    }

    #[cold]
    fn add_stat_step(&mut self, actor: ActorId, slot: usize) {
        let Some(explanations) = &self.explanations else { return };
        let history = &explanations.stat_history;
        let is_full = history.steps_of((actor, slot)).len() >= MAX_STEPS_KEPT;
        if is_full || !self.rules.vocabulary().stats.get(slot).is_some_and(has_history) {
            return;
        }
        let cause = history.cause.clone().unwrap_or_else(|| self.action_as_cause());
        let step = StatStep { value: self.own_stat(actor, slot), cause };
        if let Some(explanations) = &mut self.explanations {
            explanations.stat_history.steps.entry((actor, slot)).or_default().push(step);
        }
    }

    fn action_as_cause(&self) -> Reason {
        let Some(aimed) = self.resolving.and_then(|id| self.aimed_action(id)) else { return "the rules".into() };
        let action = self.rules.cite_action(self, aimed).unwrap_or_else(|| self.label(aimed).name.into());
        action.after(format!("{}'s ", self.title(aimed.actor)))
    }

    /// Notes that the stat of `owner` in `slot`, as it stands now, goes into a hit on `target`.
    #[cold]
    pub(crate) fn explain_stat(&mut self, target: ActorId, owner: ActorId, slot: usize) {
        if let Some(reading) = self.reading_of((owner, slot)) {
            self.explain_reading(target, (owner, slot), reading);
        }
    }

    /// Notes that the script function of the number `reader` has read a stat, which may then go into a hit.
    #[cold]
    pub(crate) fn note_stat_read(&self, reader: usize, owner: ActorId, slot: usize) {
        if let Some(explanations) = &self.explanations
            && let Some(reading) = self.reading_of((owner, slot))
        {
            explanations.stat_history.readings.borrow_mut().insert((reader, (owner, slot)), reading);
        }
    }

    /// Notes that the script function `reader` is called afresh, so that what it read before goes into no later hit.
    #[cold]
    pub(crate) fn forget_stats_read(&self, reader: usize) {
        if let Some(explanations) = &self.explanations {
            explanations.stat_history.readings.borrow_mut().retain(|(read_by, _), _| *read_by != reader);
        }
    }

    /// Notes that the stats which `reader` has read go into a hit on `target`. The stats of `target`'s allies are left
    /// out, since those were read for the hits on the allies.
    #[cold]
    pub(crate) fn explain_stats_read(&mut self, reader: usize, source: Option<ActorId>, target: ActorId) {
        let Some(explanations) = &self.explanations else { return };
        let mut used = Vec::new();
        for (&(read_by, (owner, slot)), &reading) in explanations.stat_history.readings.borrow().iter() {
            let is_ally = owner != target && Some(owner) != source && self[owner].side == self[target].side;
            if read_by == reader && !is_ally {
                used.push((owner, slot, reading));
            }
        }
        used.sort_by_key(|(owner, _, _)| *owner == target);
        for (owner, slot, reading) in used {
            self.explain_reading(target, (owner, slot), reading);
        }
    }

    /// `None` if the stat has no history.
    fn reading_of(&self, (owner, slot): ActorStat) -> Option<Reading> {
        let history = &self.explanations.as_ref()?.stat_history;
        if !has_history(self.rules.vocabulary().stats.get(slot)?) {
            return None;
        }
        let step_count = history.steps_of((owner, slot)).len();
        Some(Reading { own_value: self.own_stat(owner, slot), statuses: self[owner].statuses, step_count })
    }

    fn explain_reading(&mut self, target: ActorId, (owner, slot): ActorStat, reading: Reading) {
        if !self.has_room_to_explain() {
            return;
        }
        let chain = self.chain_of((owner, slot), reading);
        let Some(last) = chain.last() else { return };
        let name = &self.rules.vocabulary().stats[slot].name;
        let heading = format!("{}'s {name} {}:", self.title(owner), last.value);
        let text = match &chain[..] {
            [only] if only.cause.text() == DEFAULT_BASE => return,
            [only] => only.cause.after(heading + " "),
            _ => chain_as_lines(&chain).after(heading),
        };
        self.explain_figure(target, text);
    }

    /// The steps from a stat's base to its value at `reading`.
    fn chain_of(&self, (owner, slot): ActorStat, reading: Reading) -> Vec<StatStep> {
        let Some(explanations) = &self.explanations else { return Vec::new() };
        let own_steps = &explanations.stat_history.steps_of((owner, slot))[..reading.step_count];
        let mut chain = with_repeats_joined(own_steps);
        if chain.last().is_none_or(|step| step.value != reading.own_value) {
            chain.push(StatStep { value: reading.own_value, cause: "later changes".into() });
        }
        if chain.len() > MAX_STEPS_TOLD {
            let middle_end = chain.len() - (MAX_STEPS_TOLD - FIRST_STEPS_TOLD - 1);
            let cause = format!("{} more steps", middle_end - FIRST_STEPS_TOLD).into();
            let middle = StatStep { value: chain[middle_end - 1].value, cause };
            chain.splice(FIRST_STEPS_TOLD..middle_end, [middle]);
        }
        chain.extend(self.status_steps(owner, reading.statuses, slot, reading.own_value));
        chain
    }
}

/// Makes one step of each run of steps that have one cause.
fn with_repeats_joined(steps: &[StatStep]) -> Vec<StatStep> {
    let mut joined = Vec::new();
    for run in steps.chunk_by(|earlier, later| earlier.cause == later.cause) {
        let mut step = run[run.len() - 1].clone();
        if run.len() > 1 {
            step.cause.push(format!(", {} times", run.len()));
        }
        joined.push(step);
    }
    joined
}

/// Each line starts with a line break.
fn chain_as_lines(chain: &[StatStep]) -> Reason {
    let mut text = Reason::default();
    let mut previous_value = None;
    for StatStep { value, cause } in chain {
        text.push(match previous_value {
            None => format!("\n  {value} "),
            Some(previous) => format!("\n  {:+} = {value} ", value.saturating_sub(previous)),
        });
        text.push(cause.clone());
        previous_value = Some(*value);
    }
    text
}
