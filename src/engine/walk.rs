//! Walking through a scene: rolling its encounters, and carrying the party from each to the next.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rand_pcg::rand_core::Rng;

use super::arena::stand_in_note;
use super::system::{GameSystem, Lineup};
use super::{Arena, ArenaOptions, Campaign, Error, Fight, Game, Opening, ResumeOptions, Save, Setup};
use crate::battle::{DrawRule, Event, Outcome, Roll, Streams};
use crate::pack::Diagnostic;
use crate::script::Scripts;

/// A place with random encounters.
pub(crate) struct Scene {
    pub(crate) name: String,
    pub(crate) system: Arc<dyn GameSystem>,
    /// A level that suits the hardest fight here.
    pub(crate) suited_level: u8,
    /// The fewest and the most steps between two fights.
    pub(crate) steps: [u16; 2],
    /// `steps` are the game's, which the party's gear may change, and not a pack's.
    pub(crate) has_own_rate: bool,
    /// The scene's own fights, all equally likely.
    pub(crate) fights: Vec<Arc<Lineup>>,
    /// A pack's fights, which may take the place of the one rolled.
    pub(crate) overrides: Option<WeightedFights>,
    /// The scene's unpublished figures that a walk reads.
    pub(crate) stand_ins: Vec<String>,
}

pub(crate) struct WeightedFights {
    pub(crate) fights: Vec<(Arc<Lineup>, u32)>,
    /// Whatever the fights' weights leave of this is the chance of none.
    pub(crate) total_weight: i64,
}

impl Scene {
    fn draw_rule(&self) -> DrawRule {
        if self.system.ruleset().is_some() { DrawRule::Unbiased } else { DrawRule::Remainder }
    }

    fn draw_gap(&self, dice: &mut impl Roll, campaign: &Campaign) -> u64 {
        let [fewest, most] = self.steps.map(i64::from);
        let steps = (fewest + self.draw_rule().below(dice, most - fewest + 1)).unsigned_abs();
        let party = campaign.party.as_ref().filter(|_| self.has_own_rate);
        party.map_or(steps, |party| self.system.steps_between_fights(party, steps))
    }

    fn draw_fight(&self, dice: &mut impl Roll) -> Option<&Arc<Lineup>> {
        let own = self.fights.get(self.draw_rule().below(dice, self.fights.len() as i64) as usize);
        let Some(overrides) = &self.overrides else { return own };
        let mut left = self.draw_rule().below(dice, overrides.total_weight);
        let picked = overrides.fights.iter().find(|(_, weight)| {
            left -= i64::from(*weight);
            left < 0
        });
        picked.map(|(lineup, _)| lineup).or(own)
    }
}

/// What a walk's finished fights add up to.
#[derive(Default)]
pub(crate) struct Totals {
    /// By the fight's title.
    pub(crate) met: BTreeMap<String, u64>,
    pub(crate) wins: u64,
    pub(crate) gold: i64,
    /// By the item's name.
    pub(crate) loot: BTreeMap<String, i64>,
    stand_ins: Vec<String>,
    /// The fights whose stand-ins are among those. A new level may bring more.
    surveyed: BTreeSet<String>,
}

impl Totals {
    fn count(&mut self, fight: &Fight) {
        *self.met.entry(fight.arena.title().to_owned()).or_default() += 1;
        if self.surveyed.insert(fight.arena.opening().fight.clone()) {
            for stand_in in fight.arena.stand_ins() {
                if !self.stand_ins.contains(&stand_in) {
                    self.stand_ins.push(stand_in);
                }
            }
        }
        let mut gain = |item: &str, count: i64| *self.loot.entry(item.to_owned()).or_default() += count;
        for logged in &fight.battle.events {
            match &logged.event {
                Event::Give { item, count } => gain(item, *count),
                Event::LevelUp { .. } => self.surveyed.clear(),
                Event::End { outcome, spoils, .. } => {
                    spoils.items.iter().for_each(|item| gain(item, 1));
                    self.gold = self.gold.saturating_add(spoils.gold);
                    self.wins += u64::from(*outcome == Outcome::Victory);
                }
                _ => {}
            }
        }
    }

    /// Says which unpublished figures the walk leaned on, if any.
    pub(crate) fn stand_in_note(&self) -> Option<String> {
        stand_in_note(&self.stand_ins)
    }
}

/// A hero's level as a walk began, and now.
pub(crate) struct HeroLevels<'a> {
    pub(crate) key: &'a str,
    pub(crate) name: &'a str,
    pub(crate) from: i64,
    pub(crate) to: i64,
}

/// A line-up, with the name that it was found by.
type NamedLineup = (String, Arc<Lineup>);

/// One fight of a walk, played to its end or to a fault.
pub(crate) struct Encounter {
    pub(crate) step: u64,
    pub(crate) fight: Fight,
}

pub(crate) struct Walk {
    game: Game,
    scene: Scene,
    pub(crate) options: ArenaOptions,
    /// The battle stream rolls encounters, the script stream serves `on_encounter`, and the third seeds the fights.
    streams: Streams,
    /// The step at which the counter runs out.
    due: u64,
    save: Option<Save>,
    start: Campaign,
    campaign: Campaign,
    pub(crate) totals: Totals,
    pub(crate) walked: u64,
    pub(crate) is_defeated: bool,
    /// What `on_encounter` has printed, and warnings about `storage`.
    pub(crate) debug_output: Vec<String>,
    warned: BTreeSet<String>,
}

impl Walk {
    /// A walk with the party of the save, or else of `setup`, and notes for the player.
    pub(crate) fn new(
        game: &Game,
        scene: Scene,
        setup: &Setup,
        mut save: Option<(Save, ResumeOptions)>,
        seed: u64,
    ) -> Result<(Walk, Vec<String>), Error> {
        let (system, level) = (&*scene.system, scene.suited_level);
        let (campaign, notes) = match &mut save {
            Some((save, options)) => save.resume(system, setup, level, *options)?,
            None => {
                let note = format!("level {level} suits this scene; choose another with --level");
                (setup.campaign(system, level)?, Vec::from_iter(setup.leaves_level_open().then_some(note)))
            }
        };
        let mut streams = Streams::split(seed);
        let walk = Walk {
            game: game.clone(),
            options: setup.options()?,
            due: scene.draw_gap(&mut streams.battle, &campaign),
            totals: Totals { stand_ins: scene.stand_ins.clone(), ..Totals::default() },
            scene,
            streams,
            save: save.map(|(save, _)| save),
            start: campaign.clone(),
            campaign,
            walked: 0,
            is_defeated: false,
            debug_output: Vec::new(),
            warned: BTreeSet::new(),
        };
        Ok((walk, notes))
    }

    pub(crate) fn has_save(&self) -> bool {
        self.save.is_some()
    }

    /// Writes the campaign to the save, if there is one. Returns a note for the player.
    pub(crate) fn store(&mut self, on_wait: impl FnOnce()) -> Result<Option<&'static str>, Error> {
        let Some(save) = &mut self.save else { return Ok(None) };
        save.store(self.campaign.clone(), on_wait)?;
        Ok(self.scene.system.facts().saved_defeat_note.filter(|_| self.is_defeated))
    }

    pub(crate) fn levels(&self) -> Vec<HeroLevels<'_>> {
        let [before, after] = [&self.start, &self.campaign].map(|it| it.party.iter().flat_map(|party| &party.heroes));
        Vec::from_iter(before.zip(after).filter_map(|(before, after)| {
            let name = self.scene.system.hero_name(&before.name);
            Some(HeroLevels { key: &before.name, name, from: before.level?, to: after.level? })
        }))
    }

    /// Walks on to the next fight and plays it. There is none after a defeat, or past step `last`.
    pub(crate) fn next_fight(&mut self, last: u64) -> Result<Option<Encounter>, Error> {
        while !self.is_defeated {
            self.walked = self.due.min(last);
            if self.due > last {
                break;
            }
            self.due += self.scene.draw_gap(&mut self.streams.battle, &self.campaign);
            let rolled = self.scene.draw_fight(&mut self.streams.battle).cloned();
            // Drawn for every roll, so that a script which cancels one fight leaves the others as they were.
            let seed = self.streams.player.next_u32().into();
            if let Some((fight, lineup)) = rolled.map(|lineup| self.review(lineup)).transpose()?.flatten() {
                return self.play(fight, lineup, seed).map(Some);
            }
        }
        Ok(None)
    }

    /// What `on_encounter` makes of a roll. A `once` boss that is already beaten is no fight.
    fn review(&mut self, rolled: Arc<Lineup>) -> Result<Option<NamedLineup>, Error> {
        let (world, scene) = (self.game.world(), &self.scene.name);
        if !world.program.reviews_encounters() {
            return Ok(Some((rolled.key.clone(), rolled)));
        }
        let scripts = Arena::standalone_scripts(
            &self.game,
            self.scene.system.ruleset(),
            &self.campaign.storage,
            self.options.cancel.clone(),
        );
        let answer = scripts.review_encounter(scene, &rolled.key, &mut self.streams.script);
        self.debug_output.extend(scripts.take_debug_output());
        Self::warn_once(&scripts, &mut self.warned, &mut self.debug_output);
        let located = |fault: Diagnostic| Diagnostic {
            message: format!("{} (in on_encounter, step {})", fault.message, self.walked),
            ..fault
        };
        let answer = answer.map_err(|fault| located(world.program.library.diagnose(&fault)))?;
        self.campaign.storage = (*scripts.storage()).clone();
        let (name, callback) = match answer {
            None => return Ok(None),
            Some((name, Some(callback))) if name != rolled.key => (name, &world.program.callbacks[callback.index()]),
            Some(_) => return Ok(Some((rolled.key.clone(), rolled))),
        };
        let lineup = world.find_fight(&name, world.program.callback_pack(callback)).map_err(|unknown| {
            located(world.program.callback_place(callback).into_iter().fold(Diagnostic::error(unknown), Diagnostic::at))
        })?;
        Ok((!lineup.is_cleared(&self.campaign.progress)).then_some((name, lineup)))
    }

    fn warn_once(scripts: &Scripts, warned: &mut BTreeSet<String>, output: &mut Vec<String>) {
        output.extend(scripts.take_storage_warnings().into_iter().filter(|warning| warned.insert(warning.clone())));
    }

    fn play(&mut self, fight: String, lineup: Arc<Lineup>, seed: u64) -> Result<Encounter, Error> {
        let opening = Opening { resumed: self.has_save(), ..Opening::new(fight, lineup, self.campaign.clone()) };
        let mut fight = Arena::new(&self.game, opening, self.options.clone())?.start(seed);
        self.is_defeated = matches!(fight.play(), Ok(Outcome::Defeat));
        Self::warn_once(&fight.scripts, &mut self.warned, &mut self.debug_output);
        if let Some(campaign) = fight.campaign_after() {
            self.campaign = campaign;
            self.totals.count(&fight);
        }
        Ok(Encounter { step: self.walked, fight })
    }
}
