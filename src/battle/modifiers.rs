//! What statuses do to stats. A stat is worked out afresh from its unmodified value, so the order in which statuses
//! came makes no difference.

use super::{ActorId, Battle, Event, FaultResult, Quantity, Reason, STAT_SLOTS, StatSpec, StatStep, Status, Statuses};

/// Each amount is in thousandths. Modifiers sort into the order in which they apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Modifier {
    Exactly(i64),
    Add(i64),
    Multiply(i64),
}

/// What one status does to one stat, or to a group of them.
#[derive(Clone, Debug)]
pub(crate) struct StatusModifier {
    pub(crate) status: Status,
    /// A name, since one status may serve several games.
    pub(crate) stat: String,
    pub(crate) modifier: Modifier,
    /// ` (FILE:LINE)` where an author wrote the modifier, or else empty.
    pub(crate) citation: Reason,
}

/// A stat under its modifiers. The lowest `Exactly` replaces `own`, then each `Add` applies, and then each `Multiply`.
fn modified(own: i64, mut modifiers: Vec<Modifier>, spec: &StatSpec) -> i64 {
    // The work is in thousandths, which is how a continuous stat is kept already.
    let thousandths_per_unit = if spec.continuous { 1 } else { 1000 };
    modifiers.sort();
    let mut value = match modifiers.first() {
        Some(Modifier::Exactly(lowest)) => *lowest,
        _ => own.saturating_mul(thousandths_per_unit),
    };
    for modifier in modifiers {
        match modifier {
            Modifier::Exactly(_) => {}
            Modifier::Add(amount) => value = value.saturating_add(amount),
            Modifier::Multiply(factor) => value = value.saturating_mul(factor) / 1000,
        }
    }
    let rounded = value.saturating_add(thousandths_per_unit / 2).div_euclid(thousandths_per_unit);
    // A ruleset may have raised a stat past what scripts can set.
    rounded.clamp(spec.least.min(own), spec.most.max(own))
}

impl Battle {
    /// Brings `actor`'s stats in line with its statuses, after `status` has come or gone.
    pub(super) fn follow_status(&mut self, actor: ActorId, status: Status) -> FaultResult {
        let mut changes_stats = false;
        for carried in self.config.modifiers.iter().filter(|carried| carried.status == status) {
            if Quantity::named(&carried.stat, self.rules.vocabulary()).is_empty() {
                let name = self.status_name(status);
                let stat = &carried.stat;
                return Err(format!("the status `{name}` changes `{stat}`, which is no stat of this game").into());
            }
            changes_stats = true;
        }
        if changes_stats {
            let last_told = self[actor].stats;
            self.lift_modifiers(actor);
            self.apply_modifiers(actor, last_told);
        }
        Ok(())
    }

    /// Runs `change` on `actor`'s own stats, and then applies the modifiers of the actor's statuses again.
    #[inline]
    pub(crate) fn beneath_statuses<T>(&mut self, actor: ActorId, change: impl FnOnce(&mut Battle) -> T) -> T {
        if self[actor].own_stats.is_empty() {
            return change(self);
        }
        let mut last_told = self[actor].stats;
        self.lift_modifiers(actor);
        let own_before = self[actor].stats;
        let result = change(self);
        // `change` has told the new value of each stat that it changed.
        for (slot, own_now) in self[actor].stats.into_iter().enumerate() {
            if own_now != own_before[slot] {
                last_told[slot] = own_now;
            }
        }
        self.apply_modifiers(actor, last_told);
        result
    }

    /// The value of a stat without the actor's statuses.
    pub(super) fn own_stat(&self, actor: ActorId, slot: usize) -> i64 {
        match self[actor].own_stats.iter().find(|(modified_slot, _)| usize::from(*modified_slot) == slot) {
            Some((_, own)) => *own,
            None => self[actor].stats[slot],
        }
    }

    /// For `why`: what each modifier of `statuses` makes of the stat in `slot`, in the order in which they apply.
    pub(super) fn status_steps(&self, owner: ActorId, statuses: Statuses, slot: usize, own: i64) -> Vec<StatStep> {
        let vocabulary = self.rules.vocabulary();
        let mut in_force = Vec::new();
        for carried in self.config.modifiers.iter().filter(|carried| statuses.contains(carried.status)) {
            if Quantity::named(&carried.stat, vocabulary).contains(&Quantity::Stat(slot as u8)) {
                let stacks = self[owner].stacks_of(carried.status).unwrap_or(1);
                in_force.extend(std::iter::repeat_n(carried, stacks.into()));
            }
        }
        in_force.sort_by_key(|carried| carried.modifier);
        let mut applied = Vec::new();
        let mut steps = Vec::new();
        for carried in in_force {
            applied.push(carried.modifier);
            let value = modified(own, applied.clone(), &vocabulary.stats[slot]);
            let cause = carried.citation.after(format!("status {}", self.status_name(carried.status)));
            steps.push(StatStep { value, cause });
        }
        steps
    }

    /// Puts `actor`'s stats back to what they are without statuses.
    fn lift_modifiers(&mut self, actor: ActorId) {
        for (slot, own) in std::mem::take(&mut self[actor].own_stats) {
            self[actor].stats[usize::from(slot)] = own;
        }
    }

    /// Applies the modifiers of `actor`'s statuses, and records a `set` for each stat that then differs from
    /// `last_told`.
    fn apply_modifiers(&mut self, actor: ActorId, last_told: [i64; STAT_SLOTS]) {
        let rules = self.rules.clone();
        let vocabulary = rules.vocabulary();
        let mut in_force: Vec<(Quantity, Modifier)> = Vec::new();
        for carried in self.config.modifiers.iter().filter(|carried| self[actor].has(carried.status)) {
            for quantity in Quantity::named(&carried.stat, vocabulary) {
                let stacks = self[actor].stacks_of(carried.status).unwrap_or(1);
                in_force.extend(std::iter::repeat_n((quantity, carried.modifier), stacks.into()));
            }
        }
        for (slot, spec) in vocabulary.stats.iter().enumerate() {
            let quantity = Quantity::Stat(slot as u8);
            let on_this_stat = in_force.iter().filter(|(changed, _)| *changed == quantity);
            let modifiers: Vec<Modifier> = on_this_stat.map(|(_, modifier)| *modifier).collect();
            if !modifiers.is_empty() {
                let own = self[actor].stats[slot];
                self[actor].own_stats.push((slot as u8, own));
                self[actor].stats[slot] = modified(own, modifiers, spec);
            }
            let value = self[actor].stats[slot];
            if value != last_told[slot] && !spec.continuous && !self.is_arriving(actor) {
                self.emit(Event::Set { actor, quantity, value });
            }
        }
    }
}
