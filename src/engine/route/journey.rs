//! One playthrough of a route.
//!
//! Each try at each stop has dice of its own. So a change to one stop leaves the encounters of the others as they
//! were, and two versions of a pack can be compared run for run.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::{Errand, Purchase, Style, Traveller};
use crate::battle::{Event, Outcome};
use crate::engine::camp::{Camp, Care, Use, Vitals};
use crate::engine::fight::SEED_SPREAD;
use crate::engine::scene::{Rolled, Rolls};
use crate::engine::system::Ware;
use crate::engine::{Arena, ArenaOptions, Campaign, Error, Fight, HeroSheet, Opening, Scene};

/// One try at one stop.
#[derive(Clone, Copy, Default)]
pub(crate) struct Visit {
    pub(crate) stop: usize,
    /// How often the party has been at this stop before. It comes again after a wipe.
    pub(crate) earlier_tries: u32,
}

/// One fight of a playthrough.
#[derive(Clone, Copy)]
pub(crate) struct Meeting {
    /// From 1, over the whole playthrough.
    pub(crate) number: u64,
    pub(crate) seed: u64,
    /// How far the party has walked in the scene, if the fight is a random encounter.
    pub(crate) step: Option<u64>,
    /// See [`Camp::is_dry`].
    pub(crate) is_dry: bool,
    /// The fight is one of a grinder's extra ones.
    pub(crate) is_grinding: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Happening<'a> {
    Arrived(&'a Camp),
    Used(&'a Use),
    /// A fight is about to begin.
    Met(Meeting, &'a Arena),
    Fought(Meeting, &'a Fight),
    /// One for each entry of a `buy`, in order.
    Bought {
        purchase: &'a Purchase,
        bought: i64,
        unaffordable: i64,
    },
    Wore {
        hero: &'a str,
        piece: &'a Ware,
    },
    Wiped {
        gives_up: bool,
    },
    /// The party has passed the last stop.
    Finished(&'a Camp),
    /// See [`Camp::trouble_note`].
    Trouble(&'a str),
}

/// Is told what happens in a playthrough.
pub(crate) trait Witness {
    fn see(&mut self, visit: Visit, happening: Happening);

    /// Ends the playthrough before the next fight is played.
    fn has_seen_enough(&self) -> bool {
        false
    }
}

/// An error that has stopped a playthrough.
pub(crate) struct Mishap {
    pub(crate) error: Error,
    pub(crate) stop: usize,
    /// The [`Meeting::number`] of the fight in which a script faulted, if it faulted in one.
    pub(crate) fight: Option<u64>,
}

/// How a stop or a fight has ended.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Passed,
    Wiped,
    SeenEnough,
}

/// All that a rest keeps for another try.
#[derive(Clone)]
pub(super) struct Company {
    pub(super) campaign: Campaign,
    /// The heroes who have left the party, as they were then.
    pub(super) bench: Vec<HeroSheet>,
}

pub(super) struct Journey<'a> {
    pub(super) traveller: &'a Traveller,
    witness: &'a mut dyn Witness,
    pub(super) company: Company,
    pub(super) visit: Visit,
    /// The dice of the visit.
    pub(super) dice: Pcg32,
    fights_begun: u64,
    is_in_fight: bool,
}

impl Traveller {
    /// Plays the route once. A party that is wiped out tries again from its last rest, or from the start.
    pub(crate) fn play(&self, seed: u64, witness: &mut dyn Witness) -> Result<(), Mishap> {
        let mut journey = Journey {
            traveller: self,
            witness,
            company: Company { campaign: self.start.clone(), bench: Vec::new() },
            visit: Visit::default(),
            dice: Pcg32::seed_from_u64(seed),
            fights_begun: 0,
            is_in_fight: false,
        };
        journey.play(seed).map_err(|error| Mishap {
            error,
            stop: journey.visit.stop,
            fight: if journey.is_in_fight { Some(journey.fights_begun) } else { None },
        })
    }
}

impl Journey<'_> {
    fn play(&mut self, seed: u64) -> Result<(), Error> {
        let stops = &self.traveller.route.stops;
        let mut tries = vec![0; stops.len()];
        let mut wipes = vec![0; stops.len()];
        let mut last_rest = (0, self.company.clone());
        let mut stop = 0;
        while stop < stops.len() {
            self.visit = Visit { stop, earlier_tries: tries[stop] };
            let occasion = ((stop as u64) << 32) | u64::from(tries[stop]);
            self.dice = Pcg32::seed_from_u64(seed.wrapping_mul(SEED_SPREAD) ^ occasion);
            tries[stop] += 1;
            match self.make_stop(&stops[stop].errand)? {
                Ending::SeenEnough => return Ok(()),
                Ending::Passed => {
                    if matches!(stops[stop].errand, Errand::Rest) {
                        last_rest = (stop + 1, self.company.clone());
                    }
                    stop += 1;
                }
                Ending::Wiped => {
                    wipes[stop] += 1;
                    let gives_up = wipes[stop] >= self.traveller.most_wipes;
                    self.tell(Happening::Wiped { gives_up });
                    if self.traveller.is_forgiven {
                        self.rest()?;
                        stop += usize::from(gives_up);
                    } else if gives_up {
                        return Ok(());
                    } else {
                        (stop, self.company) = last_rest.clone();
                    }
                }
            }
        }
        let camp = self.open_camp()?;
        self.tell(Happening::Finished(&camp));
        Ok(())
    }

    pub(super) fn tell(&mut self, happening: Happening) {
        self.witness.see(self.visit, happening);
    }

    pub(super) fn open_camp(&self) -> Result<Camp, Error> {
        self.traveller.open_camp(self.company.campaign.clone())
    }

    fn make_stop(&mut self, errand: &Errand) -> Result<Ending, Error> {
        let mut camp = self.open_camp()?;
        self.tell(Happening::Arrived(&camp));
        if self.witness.has_seen_enough() {
            return Ok(Ending::SeenEnough);
        }
        match errand {
            Errand::Walk { scene, steps } => {
                let on_arrival = camp.heroes.clone();
                // A fight takes the VM that the camp gives up.
                drop(camp);
                return self.cross(scene, *steps, &on_arrival);
            }
            Errand::Fight { lineup, .. } if lineup.is_cleared(&self.company.campaign.progress) => {}
            Errand::Fight { name, lineup, .. } => {
                drop(camp);
                let boss = Rolled { name: name.clone(), lineup: lineup.clone(), seed: self.dice.next_u32().into() };
                return self.fight(boss, self.traveller.options_for_boss(lineup, self.visit.stop), None, false);
            }
            Errand::Rest => camp.rest()?,
            Errand::Buy(purchases) => self.buy(&mut camp, purchases)?,
            Errand::Join { hero, level } => self.join(&mut camp, hero, *level)?,
            Errand::Leave(hero) => self.leave(&mut camp, hero)?,
            Errand::Run(callback) => {
                let after = self.run(camp, *callback)?.leave();
                let before = std::mem::replace(&mut self.company.campaign, after);
                self.wear_loot(&before)?;
                return Ok(Ending::Passed);
            }
        }
        self.company.campaign = camp.leave();
        Ok(Ending::Passed)
    }

    fn cross(&mut self, scene: &Scene, steps: u64, on_arrival: &[Vitals]) -> Result<Ending, Error> {
        // Both are drawn in every style, so that all styles meet the same encounters on the way through.
        let (seed, grinding_seed) = (self.dice.next_u64(), self.dice.next_u64());
        if self.traveller.style == Style::Grinding {
            let ending = self.walk(scene, steps, grinding_seed, true)?;
            if ending != Ending::Passed {
                return Ok(ending);
            }
            self.tire_as(on_arrival)?;
        }
        self.walk(scene, steps, seed, false)
    }

    /// Gives each hero the shares of HP and MP that it had `earlier`. Grinding thus brings levels and gold, and no rest
    /// that the route lacks.
    fn tire_as(&mut self, earlier: &[Vitals]) -> Result<(), Error> {
        let camp = self.open_camp()?;
        let mut sheet = camp.sheet();
        for ((hero, now), earlier) in sheet.heroes.iter_mut().zip(&camp.heroes).zip(earlier) {
            hero.hp = Some((now.max_hp * earlier.hp / earlier.max_hp.max(1)).max(earlier.hp.min(1)));
            hero.mp = (now.max_mp * earlier.mp).checked_div(earlier.max_mp);
        }
        self.company.campaign = camp.with_party(&sheet)?.leave();
        Ok(())
    }

    fn walk(&mut self, scene: &Scene, steps: u64, seed: u64, is_grinding: bool) -> Result<Ending, Error> {
        let game = &self.traveller.route.game;
        let mut rolls = Rolls::new(game, scene, &self.company.campaign, seed, self.traveller.cancel());
        while let Some(rolled) = rolls.next_fight(scene, &mut self.company.campaign, steps)? {
            rolls.debug_output.clear();
            let options = self.traveller.options_for_encounter(&rolled.lineup, rolled.seed);
            let ending = self.fight(rolled, options, Some(rolls.walked), is_grinding)?;
            match ending {
                Ending::Passed => {}
                Ending::Wiped if self.traveller.is_forgiven => self.rest()?,
                Ending::Wiped | Ending::SeenEnough => return Ok(ending),
            }
        }
        Ok(Ending::Passed)
    }

    fn rest(&mut self) -> Result<(), Error> {
        let mut camp = self.open_camp()?;
        camp.rest()?;
        self.company.campaign = camp.leave();
        Ok(())
    }

    /// Gets the party ready, and plays. `step` is as in [`Meeting`].
    fn fight(
        &mut self,
        rolled: Rolled,
        options: ArenaOptions,
        step: Option<u64>,
        is_grinding: bool,
    ) -> Result<Ending, Error> {
        let Rolled { name, lineup, seed } = rolled;
        let care = if step.is_some() { Care::ON_THE_ROAD } else { Care::BEFORE_A_BOSS };
        let is_dry = self.get_ready(care, seed, is_grinding)?;
        self.fights_begun += 1;
        let meeting = Meeting { number: self.fights_begun, seed, step, is_dry, is_grinding };
        let opening = Opening { resumed: true, ..Opening::new(name, lineup, self.company.campaign.clone()) };
        let arena = Arena::new(&self.traveller.route.game, opening, options)?;
        self.tell(Happening::Met(meeting, &arena));
        if self.witness.has_seen_enough() {
            return Ok(Ending::SeenEnough);
        }

        self.is_in_fight = true;
        let mut fight = arena.start(seed);
        let outcome = fight.play()?;
        self.is_in_fight = false;
        fight.drop_debug_output();
        self.tell(Happening::Fought(meeting, &fight));
        if matches!(outcome, Outcome::Defeat | Outcome::Stalemate) {
            return Ok(Ending::Wiped);
        }
        let before = std::mem::replace(&mut self.company.campaign, fight.campaign_now());
        let has_loot = fight.battle.events.iter().any(|logged| brings_items(&logged.event));
        drop((fight, arena));
        if has_loot {
            self.wear_loot(&before)?;
        }
        Ok(Ending::Passed)
    }

    /// Returns whether the party has run dry.
    fn get_ready(&mut self, care: Care, seed: u64, may_rest: bool) -> Result<bool, Error> {
        let mut camp = self.open_camp()?;
        if may_rest {
            camp.rest()?;
        }
        for used in camp.tend(care.without(self.traveller.forgone()), seed)? {
            self.tell(Happening::Used(&used));
        }
        if let Some(note) = camp.trouble_note() {
            self.tell(Happening::Trouble(&note));
        }
        let is_dry = camp.is_dry();
        self.company.campaign = camp.leave();
        Ok(is_dry)
    }
}

fn brings_items(event: &Event) -> bool {
    match event {
        Event::Give { .. } => true,
        Event::End { spoils, .. } => !spoils.items.is_empty(),
        _ => false,
    }
}
