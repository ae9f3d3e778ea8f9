//! Walking through a scene: playing its encounters, and carrying the party from each to the next.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::arena::stand_in_note;
use super::camp::{Camp, Care, Use};
use super::lineup::Lineup;
use super::scene::{Rolls, Scene};
use super::{Arena, ArenaOptions, Campaign, Error, Fight, Game, Opening, ResumeOptions, Save, Setup};
use crate::battle::{Event, Outcome};

/// What a walk's finished fights add up to.
#[derive(Default)]
pub(crate) struct Totals {
    /// By the fight's title.
    pub(crate) met: BTreeMap<String, u64>,
    pub(crate) wins: u64,
    pub(crate) gold: i64,
    /// By the item's name.
    pub(crate) loot: BTreeMap<String, i64>,
    /// How often each skill and item was used between fights, by its name.
    pub(crate) used: BTreeMap<String, u64>,
    /// See [`Camp::trouble_note`].
    pub(crate) trouble: Option<String>,
    stand_ins: Vec<String>,
    /// The fights whose stand-ins have been listed since a hero last gained a level. A new level may bring more.
    surveyed_fights: BTreeSet<String>,
}

impl Totals {
    fn count(&mut self, fight: &Fight) {
        *self.met.entry(fight.arena.title().to_owned()).or_default() += 1;
        if self.surveyed_fights.insert(fight.arena.opening().fight.clone()) {
            for stand_in in fight.arena.stand_ins() {
                if !self.stand_ins.contains(&stand_in) {
                    self.stand_ins.push(stand_in);
                }
            }
        }
        for logged in &fight.battle.events {
            match &logged.event {
                Event::Give { item, count } => self.add_loot(item, *count),
                Event::LevelUp { .. } => self.surveyed_fights.clear(),
                Event::End { outcome, spoils, .. } => {
                    for item in &spoils.items {
                        self.add_loot(item, 1);
                    }
                    self.gold = self.gold.saturating_add(spoils.gold);
                    if *outcome == Outcome::Victory {
                        self.wins += 1;
                    }
                }
                _ => {}
            }
        }
    }

    fn add_loot(&mut self, item: &str, count: i64) {
        let total = self.loot.entry(item.to_owned()).or_default();
        *total = total.saturating_add(count);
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

/// One fight of a walk, played to its end or to a fault.
pub(crate) struct Encounter {
    pub(crate) step: u64,
    /// What the party used just before the fight.
    pub(crate) uses: Vec<Use>,
    pub(crate) fight: Fight,
}

pub(crate) struct Walk {
    game: Game,
    scene: Scene,
    pub(crate) options: ArenaOptions,
    camp: Arc<Lineup>,
    pub(crate) rolls: Rolls,
    save: Option<Save>,
    campaign_at_start: Campaign,
    campaign: Campaign,
    pub(crate) totals: Totals,
    pub(crate) is_defeated: bool,
}

impl Walk {
    /// A walk with the party of the save, or else of `setup`. Also returns notes for the player.
    pub(crate) fn new(
        game: &Game,
        scene: Scene,
        setup: &Setup,
        mut save: Option<(Save, ResumeOptions)>,
        seed: u64,
    ) -> Result<(Walk, Vec<String>), Error> {
        let level = scene.suited_level;
        let (campaign, mut notes) = match &mut save {
            Some((save, options)) => save.resume(&*scene.system, setup, level, *options)?,
            None => (setup.campaign(&*scene.system, level)?, Vec::new()),
        };
        if save.is_none() && setup.leaves_level_open() {
            notes.push(format!("level {level} {}; choose another with --level", scene.level_reason));
        }
        let options = setup.options()?;
        let walk = Walk {
            game: game.clone(),
            rolls: Rolls::new(game, &scene, &campaign, seed, &options.cancel),
            options,
            camp: Arc::clone(&scene.system).camp(),
            totals: Totals { stand_ins: scene.stand_ins.clone(), ..Totals::default() },
            scene,
            save: save.map(|(save, _)| save),
            campaign_at_start: campaign.clone(),
            campaign,
            is_defeated: false,
        };
        Ok((walk, notes))
    }

    pub(crate) fn has_save(&self) -> bool {
        self.save.is_some()
    }

    /// Writes the campaign to the save, if there is one. Returns a note for the player.
    pub(crate) fn store(&mut self, on_wait: impl FnOnce()) -> Result<Option<String>, Error> {
        let Some(save) = &mut self.save else { return Ok(None) };
        let system = &*self.scene.system;
        save.store(self.campaign.clone(), system, on_wait)?;
        Ok(if self.is_defeated { save.defeat_note(system) } else { None })
    }

    pub(crate) fn levels(&self) -> Vec<HeroLevels<'_>> {
        let Some(party_at_start) = &self.campaign_at_start.party else { return Vec::new() };
        let Some(party) = &self.campaign.party else { return Vec::new() };
        let mut levels = Vec::new();
        for (before, after) in party_at_start.heroes.iter().zip(&party.heroes) {
            if let Some((from, to)) = before.level.zip(after.level) {
                let key = &before.name;
                levels.push(HeroLevels { key, name: self.scene.system.hero_name(key), from, to });
            }
        }
        levels
    }

    /// Walks on to the next fight, tends the party, and plays. There is no next fight after a defeat, or past
    /// `last_step`.
    pub(crate) fn next_fight(&mut self, last_step: u64) -> Result<Option<Encounter>, Error> {
        if self.is_defeated {
            return Ok(None);
        }
        let Some(rolled) = self.rolls.next_fight(&self.scene, &mut self.campaign, last_step)? else { return Ok(None) };
        let uses = self.tend(rolled.seed)?;
        let mut opening = Opening::new(rolled.name, rolled.lineup, self.campaign.clone());
        opening.resumed = self.has_save();
        let mut fight = Arena::new(&self.game, opening, self.options.clone())?.start(rolled.seed);
        self.is_defeated = matches!(fight.play(), Ok(Outcome::Defeat));
        if let Some(campaign) = fight.campaign_after() {
            self.campaign = campaign;
            self.totals.count(&fight);
        }
        Ok(Some(Encounter { step: self.rolls.walked, uses, fight }))
    }

    fn tend(&mut self, seed: u64) -> Result<Vec<Use>, Error> {
        let mut camp = Camp::open(&self.game, &self.camp, self.campaign.clone(), &self.options.cancel)?;
        let uses = camp.tend(Care::ON_THE_ROAD, seed)?;
        for used in &uses {
            *self.totals.used.entry(used.name.clone()).or_default() += 1;
        }
        if self.totals.trouble.is_none() {
            self.totals.trouble = camp.trouble_note();
        }
        self.campaign = camp.leave();
        Ok(uses)
    }
}
