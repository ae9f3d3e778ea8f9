//! Buying things, and choosing who wears a piece of gear.

use super::{Camp, TRIAL_SEED};
use crate::engine::save::{SaveQuestions, stow, take_off_surplus};
use crate::engine::system::Ware;
use crate::engine::{Error, PartySheet};

/// Keeps the fractions in a piece's gain.
const GAIN_SCALE: i128 = 1_000_000;

/// When a piece from the bag is put on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wearing {
    /// A piece that was bought may be meant for what no figure shows, such as a resistance.
    UnlessPlainlyWorse,
    OnlyIfBetter,
}

/// A hero who could wear a piece, and the camp as it would be then.
struct Fitting {
    seat: usize,
    camp: Camp,
    gain: i128,
    /// No piece would come off.
    fills_empty_slot: bool,
}

impl Camp {
    /// Buys as many of `wanted` as the party's gold pays for and the bag holds. Returns how many were bought, and
    /// how many more the gold did not pay for.
    pub(crate) fn buy(&mut self, ware: &Ware, wanted: i64) -> Result<(i64, i64), Error> {
        let mut sheet = self.sheet();
        let price = ware.price.unwrap_or(0);
        let affordable = sheet.gold.checked_div(price).map_or(wanted, |most| most.min(wanted));
        let bought = stow(sheet.bag.get_or_insert_default(), &ware.key, affordable, self.system());
        sheet.gold -= bought * price;
        *self = self.with_party(&sheet)?;
        let is_stack_full = bought < affordable;
        Ok((bought, if is_stack_full { 0 } else { wanted - bought }))
    }

    /// Has a hero put on a piece from the bag. Whatever had its slot goes to the bag.
    pub(crate) fn equip(&mut self, seat: usize, piece: &Ware) -> Result<(), Error> {
        let sheet = self.sheet_with(seat, piece).map_err(Error::usage)?;
        *self = self.with_party(&sheet)?;
        Ok(())
    }

    /// Moves a piece that a hero wears to the bag.
    pub(crate) fn unequip(&mut self, seat: usize, piece: &Ware) -> Result<(), Error> {
        let mut sheet = self.sheet();
        let hero = &mut sheet.heroes[seat];
        let gear = hero.gear.get_or_insert_default();
        let Some(index) = gear.iter().position(|worn| *worn == piece.key) else {
            return Err(Error::usage(format!("{} is not wearing {}", self.system().hero_name(&hero.name), piece.name)));
        };
        gear.remove(index);
        put_in_bag(&mut sheet, &piece.key, self.system()).map_err(Error::usage)?;
        *self = self.with_party(&sheet)?;
        Ok(())
    }

    /// Puts one piece from the bag on the hero whom it suits best. Returns that hero's seat, if anyone puts it on.
    pub(crate) fn wear_where_best(&mut self, piece: &Ware, wearing: Wearing) -> Result<Option<usize>, Error> {
        let mut best: Option<Fitting> = None;
        for seat in 0..self.heroes.len() {
            let Some(fitting) = self.fitting(seat, piece, wearing)? else { continue };
            let rank = |fitting: &Fitting| (fitting.gain, fitting.fills_empty_slot);
            if best.as_ref().is_none_or(|best| rank(&fitting) > rank(best)) {
                best = Some(fitting);
            }
        }
        let Some(best) = best else { return Ok(None) };
        *self = best.camp;
        Ok(Some(best.seat))
    }

    /// `None` if the hero cannot wear the piece, has one on already, or is better off without it.
    fn fitting(&self, seat: usize, piece: &Ware, wearing: Wearing) -> Result<Option<Fitting>, Error> {
        let Ok(sheet) = self.sheet_with(seat, piece) else { return Ok(None) };
        let worn_before = self.sheet().heroes.swap_remove(seat).gear.unwrap_or_default();
        if worn_before.contains(&piece.key) {
            return Ok(None);
        }
        let camp = self.with_party(&sheet)?;
        let party_before = self.figures();
        let own_after = camp.figures().swap_remove(seat);

        // A point counts for more the smaller the figure is, and the more the hero leans on that figure. So a rod goes
        // to the caster, though it would raise the fighter's magic by as much.
        let mut gain = 0;
        let mut raises_anything = false;
        for (figure, (before, after)) in party_before[seat].iter().zip(own_after).enumerate() {
            let party_total: i128 = party_before.iter().map(|hero| hero[figure].max(1)).sum();
            gain += (after - before) * (*before).max(1) * GAIN_SCALE / (party_total * party_total);
            raises_anything |= after > *before;
        }
        let fills_empty_slot = sheet.heroes[seat].gear.as_ref().is_some_and(|gear| gear.len() > worn_before.len());
        let is_wanted = match wearing {
            Wearing::UnlessPlainlyWorse => gain >= 0 || raises_anything,
            Wearing::OnlyIfBetter => gain > 0 || (gain == 0 && fills_empty_slot),
        };
        Ok(if is_wanted { Some(Fitting { seat, camp, gain, fills_empty_slot }) } else { None })
    }

    /// Each hero's maximum HP and MP, and its stats.
    fn figures(&self) -> Vec<Vec<i128>> {
        let battle = &self.seat_party(TRIAL_SEED).battle;
        let specs = &battle.rules.vocabulary().stats;
        let mut party = Vec::new();
        for hero in &battle.actors {
            let stats = specs.iter().zip(hero.stats).filter(|(spec, _)| !spec.pool).map(|(_, value)| value);
            party.push([hero.max_hp, hero.max_mp].into_iter().chain(stats).map(i128::from).collect());
        }
        party
    }

    fn sheet_with(&self, seat: usize, piece: &Ware) -> Result<PartySheet, String> {
        let game = self.system();
        let mut sheet = self.sheet();
        let hero = &mut sheet.heroes[seat];
        if game.slot_of(&hero.name, &piece.key).is_none() {
            return Err(format!("{} cannot wear {}", game.hero_name(&hero.name), piece.name));
        }
        match sheet.bag.get_or_insert_default().get_mut(&piece.key) {
            Some(count) if *count > 0 => *count -= 1,
            _ => return Err(format!("the bag has no {}", piece.name)),
        }
        let gear = hero.gear.get_or_insert_default();
        gear.push(piece.key.clone());
        for taken_off in take_off_surplus(&hero.name, gear, game) {
            put_in_bag(&mut sheet, &taken_off, game)?;
        }
        Ok(sheet)
    }
}

fn put_in_bag(sheet: &mut PartySheet, piece: &str, game: &dyn SaveQuestions) -> Result<(), String> {
    match stow(sheet.bag.get_or_insert_default(), piece, 1, game) {
        0 => Err(format!("the bag has no room for another {piece}")),
        _ => Ok(()),
    }
}
