//! The stats that statuses carry. A stat is worked out afresh from its own value, so the order of statuses never shows.

use super::{ActorId, Battle, Event, FaultResult, Quantity, STAT_SLOTS, StatSpec, Status};

/// Each amount is in thousandths.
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
}

/// The lowest fixed value stands for `own`; then come the sums, and then the factors.
fn modified(own: i64, mut modifiers: Vec<Modifier>, spec: &StatSpec) -> i64 {
    let unit = if spec.continuous { 1 } else { 1000 };
    modifiers.sort();
    let start = if let Some(Modifier::Exactly(value)) = modifiers.first() { *value } else { own.saturating_mul(unit) };
    let value = modifiers.iter().fold(start, |value, modifier| match *modifier {
        Modifier::Exactly(_) => value,
        Modifier::Add(amount) => value.saturating_add(amount),
        Modifier::Multiply(factor) => value.saturating_mul(factor) / 1000,
    });
    // A ruleset may have raised a stat past what scripts can set.
    value.saturating_add(unit / 2).div_euclid(unit).clamp(spec.least.min(own), spec.most.max(own))
}

impl Battle {
    /// Brings `actor`'s stats in line with its statuses, after `status` has come or gone.
    pub(super) fn follow_status(&mut self, actor: ActorId, status: Status) -> FaultResult {
        let vocabulary = self.rules.vocabulary();
        let carried = || self.config.modifiers.iter().filter(|it| it.status == status);
        if let Some(unknown) = carried().find(|it| Quantity::named(&it.stat, vocabulary).is_empty()) {
            let name = self.status_name(status);
            return Err(format!("the status `{name}` changes `{}`, which is no stat of this game", unknown.stat).into());
        } else if carried().next().is_some() {
            let shown = self[actor].stats;
            self.lift_modifiers(actor);
            self.apply_modifiers(actor, shown);
        }
        Ok(())
    }

    /// Runs `change` on `actor`'s own stats, beneath what its statuses make of them.
    #[inline]
    pub(crate) fn beneath_statuses<T>(&mut self, actor: ActorId, change: impl FnOnce(&mut Battle) -> T) -> T {
        if self[actor].own_stats.is_empty() {
            return change(self);
        }
        let before = self[actor].stats;
        self.lift_modifiers(actor);
        let own = self[actor].stats;
        let result = change(self);
        let now = self[actor].stats;
        self.apply_modifiers(actor, std::array::from_fn(|it| if now[it] == own[it] { before[it] } else { now[it] }));
        result
    }

    fn lift_modifiers(&mut self, actor: ActorId) {
        for (slot, own) in std::mem::take(&mut self[actor].own_stats) {
            self[actor].stats[usize::from(slot)] = own;
        }
    }

    /// `shown` is what events have last said of each stat.
    fn apply_modifiers(&mut self, actor: ActorId, shown: [i64; STAT_SLOTS]) {
        let (rules, setting, statuses) = (self.rules.clone(), self.config.clone(), self[actor].statuses);
        let vocabulary = rules.vocabulary();
        let held = setting.modifiers.iter().filter(|it| statuses.contains(it.status));
        let held: Vec<_> = held.map(|it| (Quantity::named(&it.stat, vocabulary), it.modifier)).collect();
        for (slot, spec) in (0..).zip(&vocabulary.stats) {
            let (quantity, place) = (Quantity::Stat(slot), usize::from(slot));
            let modifiers = Vec::from_iter(held.iter().filter(|(stats, _)| stats.contains(&quantity)).map(|it| it.1));
            if !modifiers.is_empty() {
                let own = self[actor].stats[place];
                self[actor].own_stats.push((slot, own));
                self[actor].stats[place] = modified(own, modifiers, spec);
            }
            let value = self[actor].stats[place];
            if value != shown[place] && !spec.continuous && !self.is_arriving(actor) {
                self.emit(Event::Set { actor, quantity, value });
            }
        }
    }
}
