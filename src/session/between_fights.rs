//! The party between fights: what a host's field menu and its map need.
//!
//! ```text
//! Encounter { scene: "marsh" }                              -> 31 steps, then "gnat,gnat"
//! Start { fight: "gnat,gnat", carry: true }, Play {}        -> victory
//! Use { actor: "maud", action: { skill: "mend", target: "odo" } }
//! ```

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::campaign::read_save;
use super::{Muster, Session};
use crate::engine::camp::Camp;
use crate::engine::scene::Rolls;
use crate::engine::system::GameSystem;
use crate::engine::{Campaign, Error, PartySheet, ResumeOptions, Save, Setup};
use crate::text::counted;

/// How many changes between two fights can be undone.
const MAX_UNDOABLE: usize = 100;
/// A scene whose `on_encounter` cancels every fight is given up after this many steps.
const MAX_STEPS_TO_A_FIGHT: u64 = 100_000;

/// The party between fights.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Party {
    /// Each hero as an actor, with its `exp`, its `gear` and its `orders`. An order that cannot be given has a `reason`.
    pub heroes: Vec<Value>,
    /// Counts by item.
    pub bag: BTreeMap<String, i64>,
    /// The party's money.
    pub gold: i64,
    /// The events of the skill or item that has just been used.
    pub events: Vec<Value>,
}

/// A fight that a scene has rolled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Encounter {
    /// How far the party walks before it.
    pub steps: u64,
    /// The `fight` to start.
    pub fight: String,
    /// Its name for people.
    pub name: String,
    /// A `seed` to start it with.
    pub seed: u64,
}

/// A campaign between two fights.
pub(super) struct Interlude {
    /// Where the campaign came from, with whatever the loaded packs cannot play.
    save: Save,
    system: Arc<dyn GameSystem>,
    campaign: Campaign,
    /// The campaign before each change, the latest last.
    earlier: Vec<Campaign>,
}

impl Interlude {
    pub(super) fn handed_on(&self) -> Save {
        self.save.holding(self.campaign.clone(), &*self.system)
    }

    /// Writes the campaign to its own save, or to `other_file`. Returns notes for the player.
    pub(super) fn store(&mut self, other_file: Option<&Path>) -> Result<Vec<String>, Error> {
        let Some(file) = other_file else {
            self.save.store(self.campaign.clone(), &*self.system, || {})?;
            return Ok(Vec::new());
        };
        self.save.store_in(file, self.campaign.clone(), &*self.system)
    }

    pub(super) fn undoable(&self) -> usize {
        self.earlier.len()
    }

    pub(super) fn undo(&mut self, steps: usize) -> Result<(), Error> {
        let Some(kept) = self.earlier.len().checked_sub(steps) else {
            if self.earlier.is_empty() {
                return Err(Error::usage("there is nothing to undo: the party has not changed"));
            }
            return Err(Error::usage(format!("only {} can be undone at once", counted(self.undoable(), "change"))));
        };
        self.campaign = self.earlier.split_off(kept).swap_remove(0);
        Ok(())
    }

    fn change_to(&mut self, campaign: Campaign) {
        if campaign == self.campaign {
            return;
        }
        if self.earlier.len() == MAX_UNDOABLE {
            self.earlier.remove(0);
        }
        self.earlier.push(std::mem::replace(&mut self.campaign, campaign));
    }
}

impl Party {
    fn of(camp: &Camp, events: Vec<Value>) -> Result<Party, Error> {
        let PartySheet { bag, gold, .. } = camp.sheet();
        Ok(Party { heroes: camp.heroes_with_menus()?, bag: bag.unwrap_or_default(), gold, events })
    }
}

impl Muster {
    fn of_campaign(campaign: Option<Value>) -> Muster {
        Muster { campaign, ..Muster::default() }
    }

    fn describes_party(&self) -> bool {
        self.level.is_some() || self.party.is_some()
    }

    fn is_for_another_party(&self) -> bool {
        self.save.is_some() || self.campaign.is_some() || self.describes_party()
    }
}

impl Session {
    pub(super) fn muster(&mut self, muster: Muster) -> Result<Party, Error> {
        let rests = muster.rest;
        self.in_camp(muster, |camp| {
            if rests {
                camp.rest()?;
            }
            Party::of(camp, Vec::new())
        })
    }

    pub(super) fn use_order(&mut self, hero: &str, action: Value, campaign: Option<Value>) -> Result<Party, Error> {
        let Value::Object(table) = action else {
            return Err(Error::usage("`action` is an order, such as one of a hero's `orders` with a `target`"));
        };
        let seed = self.next_seed_between_fights();
        let party = self.in_camp(Muster::of_campaign(campaign), |camp| {
            let events = camp.use_order(hero, table, seed)?;
            Party::of(camp, events)
        })?;
        self.rolls_between_fights += 1;
        Ok(party)
    }

    pub(super) fn equip(&mut self, hero: &str, gear: &str, off: bool, campaign: Option<Value>) -> Result<Party, Error> {
        let main_pack = self.game.world().main.clone();
        self.in_camp(Muster::of_campaign(campaign), |camp| {
            let seat = camp.find_hero(hero)?.index();
            let piece = camp.system().find_ware(gear, main_pack.as_deref()).map_err(Error::usage)?;
            if off {
                camp.unequip(seat, &piece)?;
            } else {
                camp.equip(seat, &piece)?;
            }
            Party::of(camp, Vec::new())
        })
    }

    pub(super) fn encounter(
        &mut self,
        scene: &str,
        seed: Option<u64>,
        campaign: Option<Value>,
    ) -> Result<Option<Encounter>, Error> {
        let (game, cancel) = (self.game.clone(), Arc::clone(&self.cancel));
        let scene = game.world().find_scene(scene)?;
        let seed = seed.unwrap_or(self.next_seed_between_fights());
        let (rolled, rolls) = self.in_camp(Muster::of_campaign(campaign), |camp| {
            // `on_encounter` may write to `storage`, which is part of the campaign.
            let mut campaign = camp.campaign().clone();
            let mut rolls = Rolls::new(&game, &scene, &campaign, seed, &cancel);
            let rolled = rolls.next_fight(&scene, &mut campaign, MAX_STEPS_TO_A_FIGHT)?;
            *camp = camp.with_campaign(campaign)?;
            Ok((rolled, rolls))
        })?;
        self.rolls_between_fights += 1;
        self.remarks.printed.extend(rolls.debug_output);
        Ok(rolled.map(|rolled| Encounter {
            steps: rolls.walked,
            fight: game.world().name_of(&rolled.lineup),
            name: rolled.lineup.title().to_owned(),
            seed: rolled.seed,
        }))
    }

    fn next_seed_between_fights(&self) -> u64 {
        self.defaults.seed.wrapping_add(self.rolls_between_fights)
    }

    /// Has `act` work on the party that `muster` names. After an error the session's party is as it was.
    fn in_camp<T>(&mut self, muster: Muster, act: impl FnOnce(&mut Camp) -> Result<T, Error>) -> Result<T, Error> {
        let is_another_party = muster.is_for_another_party();
        let begun = match &self.interlude {
            Some(_) if !is_another_party => None,
            _ => Some(self.begin_interlude(muster)?),
        };
        let interlude =
            begun.as_ref().or(self.interlude.as_ref()).ok_or_else(|| Error::usage(self.defaults.no_fight))?;
        // The packs may have been reloaded since the interlude began.
        let lineup =
            self.likeliest_system(|system| system.facts().party_tag == interlude.system.facts().party_tag)?.camp();
        let mut camp = Camp::open(&self.game, &lineup, interlude.campaign.clone(), &self.cancel)?;
        let answer = act(&mut camp)?;
        self.remarks.notes.extend(camp.trouble_note());
        // Otherwise an order or an undo could go on with the fight, and so drop the party that was opened.
        if is_another_party && self.open.take().is_some() {
            self.remarks.changed = true;
        }
        if let Some(mut interlude) = begun.or(self.interlude.take()) {
            interlude.change_to(camp.leave());
            self.interlude = Some(interlude);
        }
        Ok(answer)
    }

    fn begin_interlude(&mut self, muster: Muster) -> Result<Interlude, Error> {
        let mut options = ResumeOptions::default();
        let mut setup = Setup::default();
        let mut save = match (&muster.save, &muster.campaign, &self.defaults.save) {
            (Some(_), Some(_), _) => return Err(Error::usage("give a `save` or a `campaign`, not both")),
            (Some(file), None, _) => read_save(file)?,
            (None, Some(data), _) => self.campaign_from_data(data)?,
            _ if muster.describes_party() => Save::empty(),
            _ if self.why_not_playing().is_none() => {
                return Err(Error::usage("this is for between fights, and the fight is not over"));
            }
            _ if self.open.is_some() => self.present_campaign()?,
            (None, None, default_save) => {
                setup = self.defaults.setup.clone();
                options.rest = default_save.as_ref().is_some_and(|(_, rests)| *rests);
                default_save.as_ref().map_or(Ok(Save::empty()), |(file, _)| read_save(file))?
            }
        };
        setup.level = muster.level.or(setup.level);
        if let Some(party) = muster.party {
            setup = setup.with_party(PartySheet::from_json(party).map_err(Error::usage)?);
        }
        let system = self
            .likeliest_system(|system| save.party_of(system).is_some())
            .or_else(|_| self.likeliest_system(|_| true))?;
        let lineup = system.camp();
        let (campaign, notes) = save.resume(lineup.system(), &setup, 1, options)?;
        self.remarks.notes.extend(notes);
        Ok(Interlude { save, system: Arc::clone(&lineup.system), campaign, earlier: Vec::new() })
    }

    /// Of the games that `fits` accepts, the open fight's or else the one that the packs are mainly about.
    fn likeliest_system(&self, fits: impl Fn(&dyn GameSystem) -> bool) -> Result<Arc<dyn GameSystem>, Error> {
        let world = self.game.world();
        let open_fight = self.open.as_ref().map(|open| Arc::clone(&open.fight.arena.opening().lineup));
        // A fight's own copy of its game knows the heroes that only the fight lists.
        let first_fight = world.fights().first().and_then(|fight| world.find_fight(fight.key, fight.pack).ok());
        let of_fights = open_fight.iter().chain(&first_fight).map(|lineup| &lineup.system);
        let system = of_fights.chain(world.systems_by_prominence()).find(|system| fits(&***system)).cloned();
        system.ok_or_else(|| Error::usage("the party's game is no longer loaded"))
    }
}
