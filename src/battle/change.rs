//! Setting and scaling an actor's numbers.

use serde_json::Value;

use super::{Actor, ActorId, Battle, Event, Fault, FaultResult, StatSpec, Vocabulary};

/// The most HP or MP that an actor can have, or one hit can move.
pub(crate) const MAX_POINTS: i64 = 1_000_000_000;

/// A multiplier as whole thousandths, so that what follows is integer arithmetic. A negative or infinite
/// multiplier, or a NaN, gives 0.
pub(crate) fn thousandths(multiplier: f64) -> i64 {
    if multiplier.is_finite() { (multiplier * 1000.0).round().max(0.0) as i64 } else { 0 }
}

/// `value` times `thousandths / 1000`, rounded to the nearest and at most `cap` in size. Zero stays zero, and no other
/// value becomes zero.
pub(crate) fn scale(value: i64, thousandths: i64, cap: i64) -> i64 {
    let product = value.saturating_abs().saturating_mul(thousandths);
    let rounded = product.saturating_add(500) / 1000;
    rounded.min(cap).max(1) * value.signum()
}

/// A number on an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    MaxHp,
    Hp,
    MaxMp,
    Mp,
    Stat(u8),
}

impl Quantity {
    /// The maxima come first, so that changes sorted in this order can raise both.
    const POOLS: [Quantity; 4] = [Quantity::MaxHp, Quantity::Hp, Quantity::MaxMp, Quantity::Mp];

    pub(crate) fn all(vocabulary: &Vocabulary) -> impl Iterator<Item = Quantity> + use<> {
        Self::POOLS.into_iter().chain((0..vocabulary.stats.len() as u8).map(Quantity::Stat))
    }

    /// The quantity of this name, or those of a group; none if the name is unknown.
    pub(crate) fn named(name: &str, vocabulary: &Vocabulary) -> Vec<Quantity> {
        match vocabulary.stat_groups.iter().find(|(group, _)| group == name) {
            Some((_, slots)) => slots.iter().map(|slot| Quantity::Stat(*slot as u8)).collect(),
            None => Self::all(vocabulary).filter(|quantity| quantity.name(vocabulary) == name).collect(),
        }
    }

    /// Every name that `named` knows.
    pub(crate) fn names(vocabulary: &Vocabulary) -> impl Iterator<Item = &str> {
        let groups = vocabulary.stat_groups.iter().map(|(name, _)| name.as_str());
        Self::all(vocabulary).map(|quantity| quantity.name(vocabulary)).chain(groups)
    }

    pub(crate) fn name(self, vocabulary: &Vocabulary) -> &str {
        match self {
            Quantity::MaxHp => "max_hp",
            Quantity::Hp => "hp",
            Quantity::MaxMp => "max_mp",
            Quantity::Mp => "mp",
            Quantity::Stat(_) => self.spec(vocabulary).map_or("", |spec| &spec.name),
        }
    }

    pub(crate) fn spec(self, vocabulary: &Vocabulary) -> Option<&StatSpec> {
        match self {
            Quantity::Stat(slot) => vocabulary.stats.get(usize::from(slot)),
            _ => None,
        }
    }

    /// The quantity's place in the order that changes are made.
    pub(crate) fn rank(self) -> usize {
        match self {
            Quantity::Stat(slot) => Self::POOLS.len() + usize::from(slot),
            pool => Self::POOLS.iter().position(|other| *other == pool).unwrap_or(0),
        }
    }

    pub(crate) fn read(self, actor: &Actor) -> i64 {
        match self {
            Quantity::MaxHp => actor.max_hp,
            Quantity::Hp => actor.hp,
            Quantity::MaxMp => actor.max_mp,
            Quantity::Mp => actor.mp,
            Quantity::Stat(slot) => actor.stats[usize::from(slot)],
        }
    }

    fn slot_in(self, actor: &mut Actor) -> &mut i64 {
        match self {
            Quantity::MaxHp => &mut actor.max_hp,
            Quantity::Hp => &mut actor.hp,
            Quantity::MaxMp => &mut actor.max_mp,
            Quantity::Mp => &mut actor.mp,
            Quantity::Stat(slot) => &mut actor.stats[usize::from(slot)],
        }
    }
}

impl StatSpec {
    /// A stored value as scripts and events show it.
    pub(crate) fn shown(&self, stored: i64) -> f64 {
        if self.continuous { stored as f64 / 1000.0 } else { stored as f64 }
    }

    /// A stored value as JSON, in which only a continuous stat has a fraction.
    pub(crate) fn to_json(&self, stored: i64) -> Value {
        if self.continuous { self.shown(stored).into() } else { stored.into() }
    }

    /// The inverse of `shown`, within the stat's bounds.
    pub(crate) fn stored(&self, shown: f64) -> i64 {
        let value = if self.continuous { (shown * 1000.0).round() } else { shown.floor() };
        (value as i64).clamp(self.least, self.most)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Amount {
    Exactly(i64),
    Thousandths(i64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Change {
    pub(crate) quantity: Quantity,
    pub(crate) amount: Amount,
}

impl Change {
    /// Makes the change within the quantity's bounds, and gives the new value if it differs.
    pub(crate) fn apply(self, actor: &mut Actor, vocabulary: &Vocabulary) -> Option<i64> {
        let (least, most) = match self.quantity {
            Quantity::MaxHp => (1, MAX_POINTS),
            Quantity::MaxMp => (0, MAX_POINTS),
            Quantity::Hp => (0, actor.max_hp),
            Quantity::Mp => (0, actor.max_mp),
            Quantity::Stat(_) => {
                let spec = self.quantity.spec(vocabulary)?;
                (spec.least, spec.most)
            }
        };
        let before = self.quantity.read(actor);
        let wanted = match self.amount {
            Amount::Exactly(value) => value,
            Amount::Thousandths(thousandths) => scale(before, thousandths, most),
        };
        let value = wanted.min(most).max(least);
        *self.quantity.slot_in(actor) = value;
        actor.hp = actor.hp.min(actor.max_hp);
        actor.mp = actor.mp.min(actor.max_mp);
        if value == before { None } else { Some(value) }
    }
}

impl Battle {
    /// Changes one of `actor`'s numbers for this fight. HP set to 0 kills it; HP cannot be set on the dead.
    pub(crate) fn change(&mut self, actor: ActorId, change: Change) -> FaultResult {
        match change.quantity {
            Quantity::Stat(_) => self.beneath_statuses(actor, |battle| battle.change_own(actor, change)),
            _ => self.change_own(actor, change),
        }
    }

    /// Makes the change, with any modifiers of the actor's statuses already lifted.
    fn change_own(&mut self, actor: ActorId, change: Change) -> FaultResult {
        let sets_hp = change.quantity == Quantity::Hp;
        if sets_hp && !self[actor].living() {
            return Ok(());
        }
        let vocabulary = self.rules.vocabulary();
        let Some(value) = change.apply(&mut self.actors[actor.index()], vocabulary) else { return Ok(()) };
        // An actor still arriving has no event to correct: `arrive` shows the result.
        let is_continuous = change.quantity.spec(vocabulary).is_some_and(|spec| spec.continuous);
        if !is_continuous && !self.is_arriving(actor) {
            self.emit(Event::Set { actor, quantity: change.quantity, value });
        }
        if let Quantity::Stat(slot) = change.quantity {
            self.explain_stat_change(actor, slot.into());
        }
        if sets_hp { self.after_hp_loss(actor, None) } else { Ok(()) }
    }

    /// The stat of this name, or `hp`, `max_hp`, `mp` or `max_mp`; `None` if the ruleset has no such stat.
    pub fn stat(&self, actor: ActorId, stat: &str) -> Option<i64> {
        let vocabulary = self.rules.vocabulary();
        let quantity = Quantity::all(vocabulary).find(|quantity| quantity.name(vocabulary) == stat)?;
        Some(quantity.read(&self[actor]))
    }

    /// Gives `actor` another name for this fight.
    pub(crate) fn rename(&mut self, actor: ActorId, name: &str) {
        let was = self.title(actor);
        self[actor].renamed = Some(name.into());
        let name = self.title(actor);
        if name != was && !self.is_arriving(actor) {
            self.emit(Event::Rename { actor, name: name.into(), was: was.into() });
        }
    }

    /// Multiplies the stat of this name, for this fight.
    ///
    /// # Errors
    /// When the ruleset has no such stat.
    pub fn scale_stat(&mut self, actor: ActorId, stat: &str, multiplier: f64) -> Result<(), Fault> {
        self.change_named(actor, stat, Amount::Thousandths(thousandths(multiplier)))
    }

    /// Sets the stat of this name, for this fight.
    ///
    /// # Errors
    /// When the ruleset has no such stat.
    pub fn set_stat(&mut self, actor: ActorId, stat: &str, value: i64) -> Result<(), Fault> {
        self.change_named(actor, stat, Amount::Exactly(value))
    }

    /// Gives `actor` the ruleset's element of this number, if there is one.
    pub fn set_element(&mut self, actor: ActorId, element: u8) {
        if usize::from(element) < self.rules.vocabulary().elements.len() {
            self[actor].element = element;
        }
    }

    fn change_named(&mut self, actor: ActorId, stat: &str, amount: Amount) -> FaultResult {
        let quantities = Quantity::named(stat, self.rules.vocabulary());
        if quantities.is_empty() {
            return Err(crate::text::unknown("stat", stat, Quantity::names(self.rules.vocabulary())).into());
        }
        for quantity in quantities {
            self.with_cause(|| "set by the host".into(), |battle| battle.change(actor, Change { quantity, amount }))?;
        }
        Ok(())
    }
}
