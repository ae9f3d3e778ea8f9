//! Seeded damage to JSON, for the tests of what reads it.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

pub struct Mutator(Pcg32);

impl Mutator {
    pub fn new(seed: u64) -> Mutator {
        Mutator(Pcg32::seed_from_u64(seed))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    /// Replaces, removes or repeats one value somewhere inside `value`.
    pub fn damage(&mut self, value: &mut Value) {
        let choice = self.below(12);
        match value {
            Value::Object(fields) if !fields.is_empty() && choice > 0 => {
                let key = fields.keys().nth(self.below(fields.len())).unwrap().clone();
                if choice == 1 { drop(fields.remove(&key)) } else { self.damage(&mut fields[&key]) }
            }
            Value::Array(items) if !items.is_empty() && choice > 0 => match (self.below(items.len()), choice) {
                (place, 1) => drop(items.remove(place)),
                (place, 2) => items.push(items[place].clone()),
                (place, _) => self.damage(&mut items[place]),
            },
            Value::Number(_) if choice > 2 => {
                let numbers = json!([0, 1, 2, 99, 255, 65535, u32::MAX, i64::MAX, u64::MAX, -1, 0.5]);
                *value = numbers[self.below(11)].clone();
            }
            _ => {
                let others = json!([null, true, 7, "", "dummy", "noa", "vahn#0", "\u{1b}é", [], {}, { "$actor": "x" }]);
                *value = others[self.below(11)].clone();
            }
        }
    }
}
