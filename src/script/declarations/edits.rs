//! Changes to an actor, as `actor:set`, a phase and a creature all write them:
//! `{ attack = { mul = 1.5 }, name = "Ash" }`.

use serde_json::Value;

use super::values;
use crate::battle::{Actor, ActorId, Amount, Battle, Change, FaultResult, Quantity, Side, Vocabulary, thousandths};
use crate::script::sandbox::data::{self, SITE_KEY};
use crate::script::sandbox::limits;
use crate::text;

/// The keys that are not numbers. The caller reads `state` itself.
const OTHER_KEYS: [&str; 5] = ["name", "element", "targetable", "fights_for", "state"];

#[derive(Clone, Debug, Default)]
pub(in crate::script) struct Edits {
    /// In the order that they must be applied, a maximum before its pool.
    changes: Vec<Change>,
    pub(in crate::script) name: Option<String>,
    element: Option<u8>,
    targetable: Option<bool>,
    fights_for: Option<Side>,
}

/// Every key that a table of changes may have.
pub(in crate::script) fn keys(vocabulary: &Vocabulary) -> impl Iterator<Item = &str> {
    Quantity::names(vocabulary).chain(OTHER_KEYS)
}

/// An element, by its name in any case or by its number.
pub(in crate::script) fn read_element(value: &Value, vocabulary: &Vocabulary) -> Result<u8, String> {
    let names = &vocabulary.elements;
    if let Some(name) = value.as_str() {
        let index = names.iter().position(|known| known.eq_ignore_ascii_case(name));
        return index.map(|index| index as u8).ok_or_else(|| text::unknown("element", name, names));
    }
    match value.as_u64() {
        Some(number) if number < names.len() as u64 => Ok(number as u8),
        _ => Err(text::unknown("element", &value.to_string(), names)),
    }
}

/// A new value such as `120`, or a factor such as `{ mul = 1.5 }`.
fn read_amount(key: &str, value: &Value, quantity: Quantity, vocabulary: &Vocabulary) -> Result<Amount, String> {
    if let Some(number) = value.as_f64() {
        let stored = match quantity.spec(vocabulary) {
            Some(stat) => stat.stored(number),
            None => number.floor() as i64,
        };
        return Ok(Amount::Exactly(stored));
    }
    if let Some(table) = value.as_object()
        && table.keys().all(|key| key == "mul" || key == SITE_KEY)
        && let Some(factor) = value["mul"].as_f64()
    {
        return Ok(Amount::Thousandths(thousandths(factor)));
    }
    Err(format!("`{key}` must be a number or `{{ mul = x }}`, not {}", data::described(value)))
}

impl Edits {
    /// Adds one key of the table.
    pub(in crate::script) fn add(&mut self, key: &str, value: &Value, vocabulary: &Vocabulary) -> Result<(), String> {
        match key {
            "name" => {
                let name = value.as_str().ok_or("`name` must be text")?;
                limits::check_length(name.len(), key)?;
                self.name = Some(name.to_owned());
            }
            "element" => self.element = Some(read_element(value, vocabulary)?),
            "targetable" => self.targetable = Some(value.as_bool().ok_or("`targetable` must be true or false")?),
            "fights_for" => self.fights_for = Some(values::side(value)?),
            _ => {
                // A group such as `defence` names several quantities.
                let quantities = Quantity::named(key, vocabulary);
                if quantities.is_empty() {
                    return Err(text::unknown("stat", key, keys(vocabulary)));
                }
                for quantity in quantities {
                    self.changes.push(Change { quantity, amount: read_amount(key, value, quantity, vocabulary)? });
                }
                self.changes.sort_by_key(|change| change.quantity.rank());
            }
        }
        Ok(())
    }

    pub(in crate::script) fn is_empty(&self) -> bool {
        let has_traits = self.element.is_some() || self.targetable.is_some() || self.fights_for.is_some();
        self.changes.is_empty() && self.name.is_none() && !has_traits
    }

    pub(in crate::script) fn sets_hp(&self) -> bool {
        self.changes.iter().any(|change| change.quantity == Quantity::Hp)
    }

    /// Returns `false` if the edits set HP on an actor that is out of the fight, which only `revive` can do.
    pub(in crate::script) fn apply(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<bool> {
        let is_allowed = battle[actor].living() || !self.sets_hp();
        if let Some(side) = self.fights_for {
            battle.set_allegiance(actor, side);
        }
        if let Some(name) = &self.name {
            battle.rename(actor, name);
        }
        self.apply_traits(&mut battle[actor]);
        for change in &self.changes {
            battle.change(actor, *change)?;
        }
        Ok(is_allowed)
    }

    /// Applies the edits to an actor that is in no fight. Such an actor has no name, so the caller applies `name`.
    pub(in crate::script) fn shape(&self, actor: &mut Actor, vocabulary: &Vocabulary) {
        self.apply_traits(actor);
        for change in &self.changes {
            change.apply(actor, vocabulary);
        }
    }

    fn apply_traits(&self, actor: &mut Actor) {
        actor.element = self.element.unwrap_or(actor.element);
        actor.targetable = self.targetable.unwrap_or(actor.targetable);
    }
}
