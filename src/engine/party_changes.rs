//! Small changes to a party, laid over the usual party or a party file so that everything else in it stays.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::kept_party::KeptParty;
use super::system::GameSystem;
use super::{Error, HeroSheet, PartySheet};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PartyChanges {
    /// The keys of those who fight. With none listed, the party keeps its heroes.
    pub(crate) heroes: Vec<String>,
    /// Counts by item, in place of the bag's.
    pub(crate) bag: BTreeMap<String, i64>,
    /// By hero, the gear to put on in place of whatever has its slot.
    pub(crate) put_on: BTreeMap<String, Vec<String>>,
    /// By hero, the gear to take off.
    pub(crate) take_off: BTreeMap<String, Vec<String>>,
}

impl PartyChanges {
    /// Seats the chosen heroes. One whom `sheet` describes keeps that description.
    pub(super) fn choose_heroes(&self, sheet: &mut PartySheet) {
        if self.heroes.is_empty() {
            return;
        }
        let mut described = std::mem::take(&mut sheet.heroes);
        for key in &self.heroes {
            let hero = match described.iter().position(|hero| hero.name.eq_ignore_ascii_case(key)) {
                Some(index) => described.remove(index),
                None => HeroSheet { name: key.clone(), ..HeroSheet::default() },
            };
            sheet.heroes.push(hero);
        }
    }

    pub(super) fn changes_outfit(&self) -> bool {
        !(self.bag.is_empty() && self.put_on.is_empty() && self.take_off.is_empty())
    }

    /// `party` with the chosen counts and gear.
    pub(super) fn outfit(&self, system: &dyn GameSystem, party: &KeptParty, level: u8) -> Result<KeptParty, Error> {
        let mut sheet = party.to_sheet();
        let bag = sheet.bag.get_or_insert_default();
        bag.extend(self.bag.clone());
        bag.retain(|_, count| *count != 0);
        for hero in &mut sheet.heroes {
            let put_on = self.put_on.get(&hero.name).cloned().unwrap_or_default();
            let take_off = self.take_off.get(&hero.name).cloned().unwrap_or_default();
            if put_on.is_empty() && take_off.is_empty() {
                continue;
            }
            hero.gear.get_or_insert_default().retain(|piece| !take_off.contains(piece) && !put_on.contains(piece));
            hero.equip = put_on;
            // Gear moves the maxima, and a hero who is outfitted anew begins at them.
            hero.hp = None;
            hero.mp = None;
        }
        let outfitted = system.new_party(&sheet, level).map_err(|fault| Error::usage(fault.message))?;
        Ok(outfitted.unwrap_or_else(|| party.clone()))
    }
}
