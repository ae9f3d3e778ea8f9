//! What a Lua ruleset says of its party: who is in it, what it may carry and wear, and how it grows.

use std::collections::{BTreeMap, BTreeSet};

use super::Program;
use crate::battle::{Actor, Amount, Change, Quantity, Site, Template, Vocabulary};
use crate::text;

#[derive(Debug, Default)]
pub(crate) struct PartyRules {
    /// The party of a new campaign. If this is empty, each fight brings its own.
    pub(crate) heroes: Vec<Template>,
    pub(crate) bag: BTreeMap<String, i64>,
    /// The names that the bag accepts beside gear's; `None` accepts any.
    pub(crate) items: Option<BTreeSet<String>>,
    /// The skills that can be learned; `None` accepts any.
    pub(in crate::script) skills: Option<BTreeSet<String>>,
    pub(crate) gear: BTreeMap<String, Gear>,
    /// What an item or a piece of gear costs in a route's shop.
    pub(crate) prices: BTreeMap<String, i64>,
    /// The total EXP that reaches each level from 2 on.
    pub(in crate::script) exp_curve: Vec<i64>,
}

#[derive(Debug)]
pub(crate) struct Gear {
    /// Only one piece is worn in a slot.
    pub(crate) slot: Option<String>,
    /// What a creature's `wears` calls such pieces. Anyone may wear a piece that has no type.
    pub(in crate::script) gear_type: Option<String>,
    /// Each bonus in the units that an actor stores.
    pub(in crate::script) bonuses: Vec<(Quantity, i64)>,
    pub(in crate::script) site: Site,
}

impl Gear {
    pub(crate) fn has_bonuses(&self) -> bool {
        !self.bonuses.is_empty()
    }
}

/// What one figure gains with each level from 2 on. The last gain repeats.
#[derive(Clone, Debug)]
pub(in crate::script) struct Growth {
    pub(in crate::script) quantity: Quantity,
    pub(in crate::script) gains: Vec<f64>,
}

impl Growth {
    /// The sum of the gains up to `level`, rounded down, in the units that an actor stores.
    pub(in crate::script) fn total_at(&self, level: i64) -> i64 {
        // Ten gains of 0.1 must make 1, though their sum as floats is just under 1.
        const ROUNDING_MARGIN: f64 = 1e-6;
        let level_ups = level.saturating_sub(1).max(0) as usize;
        let listed_total: f64 = self.gains.iter().take(level_ups).sum();
        let repeats = level_ups.saturating_sub(self.gains.len());
        let last_gain = self.gains.last().copied().unwrap_or(0.0);
        (listed_total + repeats as f64 * last_gain + ROUNDING_MARGIN).floor() as i64
    }
}

impl PartyRules {
    pub(crate) fn check_item(&self, name: &str) -> Result<(), String> {
        let Some(items) = &self.items else { return Ok(()) };
        if self.gear.contains_key(name) || items.contains(name) {
            return Ok(());
        }
        Err(text::unknown("item", name, items.iter().chain(self.gear.keys())))
    }

    /// The name of every item, skill and piece of gear that is listed.
    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        self.items.iter().chain(&self.skills).flatten().chain(self.gear.keys())
    }

    pub(crate) fn check_skill(&self, name: &str) -> Result<(), String> {
        let Some(skills) = &self.skills else { return Ok(()) };
        if skills.contains(name) {
            return Ok(());
        }
        Err(text::unknown("skill", name, skills))
    }

    /// Whether the ruleset has a list of `skills` with `name` in it.
    pub(crate) fn lists_skill(&self, name: &str) -> bool {
        self.skills.as_ref().is_some_and(|skills| skills.contains(name))
    }

    pub(crate) fn find_gear(&self, name: &str) -> Result<&Gear, String> {
        self.gear.get(name).ok_or_else(|| text::unknown("gear", name, self.gear.keys()))
    }

    /// Adds a piece to `worn`. If its slot is taken, `replaces` says whether the old piece comes off or this fails.
    pub(crate) fn wear(&self, worn: &mut Vec<String>, name: &str, replaces: bool) -> Result<(), String> {
        if let Some(slot) = &self.find_gear(name)?.slot {
            let has_slot = |other: &String| self.gear.get(other).is_some_and(|gear| gear.slot.as_ref() == Some(slot));
            if !replaces && let Some(other) = worn.iter().find(|other| has_slot(other)) {
                return Err(format!("`{other}` already has the slot `{slot}`"));
            }
            worn.retain(|other| !has_slot(other));
        }
        worn.push(name.to_owned());
        Ok(())
    }

    /// The total EXP that reaches `level`; `None` past the last level.
    pub(crate) fn exp_for(&self, level: i64) -> Option<i64> {
        if level < 2 {
            return Some(0);
        }
        let index = usize::try_from(level - 2).ok()?;
        self.exp_curve.get(index).copied()
    }
}

/// The quantity that a creature's key stands for: `hp` and `mp` are the maxima.
pub(crate) fn find_figure(name: &str, vocabulary: &Vocabulary) -> Result<Quantity, String> {
    let figures = || Quantity::all(vocabulary).filter(|quantity| !matches!(quantity, Quantity::Hp | Quantity::Mp));
    let has_name =
        |quantity: &Quantity| figure_name(*quantity, vocabulary) == name || quantity.name(vocabulary) == name;
    let known_names = figures().map(|quantity| figure_name(quantity, vocabulary));
    figures().find(has_name).ok_or_else(|| text::unknown("stat", name, known_names))
}

/// The key under which a creature writes `quantity`.
pub(crate) fn figure_name(quantity: Quantity, vocabulary: &Vocabulary) -> &str {
    match quantity {
        Quantity::MaxHp => "hp",
        Quantity::MaxMp => "mp",
        _ => quantity.name(vocabulary),
    }
}

/// How many of the units that an actor stores make one point of `quantity`.
pub(crate) fn unit_of(quantity: Quantity, vocabulary: &Vocabulary) -> i64 {
    quantity.spec(vocabulary).map_or(1, |spec| spec.stored(1.0))
}

/// Raises a figure within its bounds.
pub(in crate::script) fn raise(actor: &mut Actor, quantity: Quantity, gain: i64, vocabulary: &Vocabulary) {
    let amount = Amount::Exactly(quantity.read(actor).saturating_add(gain));
    Change { quantity, amount }.apply(actor, vocabulary);
}

impl Program {
    pub(crate) fn party_rules(&self, ruleset: usize) -> &PartyRules {
        &self.rulesets[ruleset].party
    }
}
