//! The party between fights: what it uses, buys and wears.
//!
//! ```text
//! let mut camp = Camp::open(&game, &system.camp(), campaign, &cancel)?;   Odo 40/216 HP, Maud 30/40 MP
//! camp.tend(Care::ON_THE_ROAD, seed)?;                                    Maud: Mend on Odo, and then a Tonic
//! let campaign = camp.leave();                                            Odo 216/216 HP, Maud 26/40 MP
//! ```
//!
//! A skill or an item is played by the game's own rules, in a battle that seats only the heroes (`battle/field.rs`).
//! Each use has a battle of its own, which is dropped at once. So trying a use out costs the party nothing, and the
//! thread's one spare VM is free again for the next fight.

mod care;
mod menu;
mod outfit;

use std::sync::Arc;

pub(crate) use self::care::Care;
pub(crate) use self::menu::Use;
pub(crate) use self::outfit::Wearing;
use super::lineup::Lineup;
use super::sheet::SheetFault;
use super::system::GameSystem;
use super::{Arena, Campaign, Error, Fight, Game, PartySheet};
use crate::battle::Battle;
use crate::pack::Diagnostic;
use crate::script::Cancel;

/// The seed of a battle whose dice decide nothing that lasts.
const TRIAL_SEED: u64 = 0;

/// How one hero stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vitals {
    pub(crate) level: i64,
    pub(crate) hp: i64,
    pub(crate) max_hp: i64,
    pub(crate) mp: i64,
    pub(crate) max_mp: i64,
}

impl Vitals {
    /// Each hero's, by seat.
    fn of_party(battle: &Battle) -> Vec<Vitals> {
        let heroes = battle.actors.iter().take(battle.config.party.len());
        heroes
            .map(|hero| Vitals {
                level: hero.level,
                hp: hero.hp,
                max_hp: hero.max_hp,
                mp: hero.mp,
                max_mp: hero.max_mp,
            })
            .collect()
    }
}

pub(crate) struct Camp {
    arena: Arena,
    /// By seat.
    pub(crate) heroes: Vec<Vitals>,
    /// The first fault of a script that was written for fights alone, and failed without one.
    trouble: Option<Error>,
}

impl Camp {
    /// `lineup` is a [`GameSystem::camp`], and `campaign` has a party of that game.
    pub(crate) fn open(game: &Game, lineup: &Arc<Lineup>, campaign: Campaign, cancel: &Cancel) -> Result<Camp, Error> {
        Ok(Camp::in_arena(Arena::for_field(game, lineup, campaign, cancel)?))
    }

    fn in_arena(arena: Arena) -> Camp {
        let mut camp = Camp { arena, heroes: Vec::new(), trouble: None };
        let seated = camp.seat_party(TRIAL_SEED);
        camp.heroes = Vitals::of_party(&seated.battle);
        camp.trouble = seated.fault().cloned();
        camp
    }

    pub(crate) fn campaign(&self) -> &Campaign {
        &self.arena.opening().campaign
    }

    pub(crate) fn leave(self) -> Campaign {
        self.campaign().clone()
    }

    pub(crate) fn system(&self) -> &dyn GameSystem {
        self.arena.opening().lineup.system()
    }

    /// A copy of the party, with every figure spelt out.
    pub(crate) fn sheet(&self) -> PartySheet {
        self.campaign().party.as_deref().cloned().unwrap_or_default()
    }

    /// Tells the user that a skill or an item went unused because its script faulted, if one did.
    pub(crate) fn trouble_note(&self) -> Option<String> {
        let fault = self.trouble.as_ref()?.brief();
        Some(format!("a script faults between fights, so the party does without what needs that script: {fault}"))
    }

    /// A battle with the heroes alone. A script's fault is kept in it.
    fn seat_party(&self, seed: u64) -> Fight {
        let mut seated = self.arena.new_fight(seed, None);
        _ = seated.run(Battle::begin_in_field);
        seated
    }

    /// The camp as it would be with another campaign.
    pub(crate) fn with_campaign(&self, campaign: Campaign) -> Result<Camp, Error> {
        let camp = Camp::in_arena(self.arena.with_campaign(campaign)?);
        Ok(Camp { trouble: self.trouble.clone().or(camp.trouble), ..camp })
    }

    /// The camp as it would be with the party of `sheet`.
    pub(crate) fn with_party(&self, sheet: &PartySheet) -> Result<Camp, Error> {
        let refusal = |fault: SheetFault| Diagnostic::error(format!("the party cannot be so: {fault}"));
        let campaign = self.campaign();
        let level = sheet.highest_level().unwrap_or(1);
        let party = self.system().read_party(sheet, level, Some(&campaign.progress)).map_err(refusal)?;
        self.with_campaign(Campaign { party, ..campaign.clone() })
    }

    /// Fills every hero's HP and MP, and so raises the fallen.
    pub(crate) fn rest(&mut self) -> Result<(), Error> {
        let mut sheet = self.sheet();
        sheet.rest();
        *self = self.with_party(&sheet)?;
        Ok(())
    }
}
