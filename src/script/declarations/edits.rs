//! The table that `actor:set`, a phase and a creature share: stats, `name`, `element`, `targetable` and `fights_for`.

use serde_json::Value;

use crate::battle::{Actor, ActorId, Amount, Battle, Change, FaultResult, Quantity, Side, Vocabulary, thousandths};
use crate::script::sandbox::data::SITE_KEY;
use crate::text;

const OTHER_KEYS: [&str; 5] = ["name", "element", "targetable", "fights_for", "state"];

#[derive(Clone, Debug, Default)]
pub(in crate::script) struct Edits {
    changes: Vec<Change>,
    pub(in crate::script) name: Option<String>,
    element: Option<u8>,
    targetable: Option<bool>,
    fights_for: Option<Side>,
}

pub(in crate::script) fn keys(vocabulary: &Vocabulary) -> impl Iterator<Item = &str> {
    Quantity::names(vocabulary).chain(OTHER_KEYS)
}

pub(in crate::script) fn read_element(value: &Value, vocabulary: &Vocabulary) -> Result<u8, String> {
    let names = &vocabulary.elements;
    let found = match value {
        Value::String(name) => names.iter().position(|known| known.eq_ignore_ascii_case(name)),
        _ => value.as_u64().map(|id| id as usize).filter(|id| *id < names.len()),
    };
    let written = || value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    found.map(|id| id as u8).ok_or_else(|| text::unknown("element", &written(), names))
}

fn read_amount(key: &str, value: &Value, quantity: Quantity, vocabulary: &Vocabulary) -> Result<Amount, String> {
    if let Some(number) = value.as_f64() {
        return Ok(Amount::Exactly(
            quantity.spec(vocabulary).map_or(number.floor() as i64, |spec| spec.stored(number)),
        ));
    }
    let only_mul = value.as_object().filter(|table| table.keys().all(|key| key == "mul" || key == SITE_KEY));
    let multiplier = only_mul.and_then(|table| table.get("mul")?.as_f64());
    multiplier.map(|multiplier| Amount::Thousandths(thousandths(multiplier))).ok_or_else(|| {
        format!("`{key}` must be a number or `{{ mul = x }}`, not {}", crate::script::sandbox::data::described(value))
    })
}

impl Edits {
    pub(in crate::script) fn add(&mut self, key: &str, value: &Value, vocabulary: &Vocabulary) -> Result<(), String> {
        match key {
            "name" => {
                let name = value.as_str().ok_or("`name` must be text")?;
                crate::script::sandbox::limits::check_length(name.len(), key)?;
                self.name = Some(name.to_owned());
            }
            "element" => self.element = Some(read_element(value, vocabulary)?),
            "targetable" => self.targetable = Some(value.as_bool().ok_or("`targetable` must be true or false")?),
            "fights_for" => self.fights_for = Some(super::values::side(value)?),
            _ => {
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

    /// `false` if it asks for HP on an actor that is out of the fight, which takes `revive`.
    pub(in crate::script) fn apply(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<bool> {
        let is_whole = battle[actor].living() || !self.sets_hp();
        self.fights_for.inspect(|side| battle.set_allegiance(actor, *side));
        if let Some(name) = &self.name {
            battle.rename(actor, name);
        }
        self.apply_traits(&mut battle[actor]);
        self.changes.iter().try_for_each(|change| battle.change(actor, *change)).map(|()| is_whole)
    }

    /// The same on an actor that is in no fight. It leaves the name to the caller.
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
