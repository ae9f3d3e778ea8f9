//! Reads a vector's inputs as the types that the formulas take.

use serde_json::Value;

use crate::games::legaia::rules::formula::Fighter;
use crate::games::legaia::rules::formula::melee::Blow;
use crate::games::legaia::rules::passive::Passive;
use crate::games::legaia::rules::*;

/// A vector's inputs, or one table of them.
#[derive(Clone, Copy)]
pub(super) struct Given<'a>(pub(super) &'a Value);

impl<'a> Given<'a> {
    pub(super) fn at(self, key: &str) -> Given<'a> {
        Given(&self.0[key])
    }

    pub(super) fn int(self, key: &str) -> i64 {
        self.0[key].as_i64().unwrap_or_else(|| panic!("no number `{key}`"))
    }

    pub(super) fn flag(self, key: &str) -> bool {
        self.0[key].as_bool().unwrap_or_else(|| panic!("no flag `{key}`"))
    }

    pub(super) fn text(self, key: &str) -> &'a str {
        self.0[key].as_str().unwrap()
    }

    pub(super) fn list(self, key: &str) -> impl Iterator<Item = Given<'a>> + Clone + use<'a> {
        self.0[key].as_array().into_iter().flatten().map(Given)
    }

    pub(super) fn ints(self, key: &str) -> Vec<i64> {
        self.list(key).map(|entry| entry.0.as_i64().unwrap()).collect()
    }

    pub(super) fn statuses(self, key: &str) -> Statuses {
        Statuses::of(&self.list(key).map(|name| Status::find(name.0.as_str().unwrap()).unwrap()).collect::<Vec<_>>())
    }

    /// The passives in the `passives` list, those given as flags, and the guards in `element_guards`.
    pub(super) fn passives(self) -> Passives {
        let mut numbers = Vec::new();
        for name in self.list("passives") {
            numbers.push(passive_number(name.0.as_str().unwrap()).unwrap());
        }
        for (key, value) in self.0.as_object().unwrap() {
            if *value == true
                && let Some(number) = passive_number(key)
            {
                numbers.push(number);
            }
        }
        let mut passives = Passives::numbered(numbers);
        for element in self.ints("element_guards") {
            passives = passives | Passives::guard(Element::ALL[element as usize]);
        }
        passives
    }

    pub(super) fn fighter(self, hero: bool) -> Fighter {
        let int = |key: &str| self.0[key].as_i64().unwrap_or(0);
        Fighter {
            hero,
            hp: int("hp"),
            max_hp: int("max_hp"),
            attack: int("atk"),
            udf: int("udf"),
            ldf: int("ldf"),
            speed: int("spd"),
            intelligence: int("int"),
            statuses: self.statuses("statuses"),
            passives: self.passives(),
            spirit: self.0["spirit"] == true,
        }
    }

    pub(super) fn seats(self) -> impl Iterator<Item = Fighter> {
        let party = self.list("party").map(|hero| hero.fighter(true));
        party.chain(self.list("monsters").map(|monster| monster.fighter(false)))
    }

    pub(super) fn blow(self, art: bool, gear: i64) -> Blow {
        let power = Power::from_byte(self.int("power_byte") as u8).unwrap();
        Blow {
            power,
            multiplier: power.multiplier(),
            art,
            gear,
            affinity: self.0["affinity"].as_i64().unwrap_or(100),
            juggle: self.0["juggle"].as_i64().unwrap_or(1),
            angle: self.int("angle"),
            distance: self.int("distance"),
        }
    }

    pub(super) fn loot(self, item: &str, chance: &str) -> Loot {
        Loot { item: self.int(item) as ItemId, chance: self.int(chance) as u8 }
    }
}

/// The number of a passive that the vectors name in snake case, such as `mp_down_2`.
fn passive_number(name: &str) -> Option<u8> {
    use Passive::*;
    #[rustfmt::skip]
    let used_by_vectors = [
        AllGuard, AmbushDown, ApBoost1, ApBoost2, ArtsPower, BullsEye, Counterattack, EscapeBoost, FirstAttack,
        FirstDraw, GoldBoost, GreatEscape, ItemsUp, LastAttack, MasterGuard, MpDown1, MpDown2, RotGuard,
        ShieldBoost, StealAttack, ZeroDefense,
    ];
    let has_name = |passive: &Passive| format!("{passive:?}").eq_ignore_ascii_case(&name.replace('_', ""));
    used_by_vectors.into_iter().find(has_name).map(|passive| passive as u8)
}
