//! Walking through a scene: rolling its encounters, and carrying the party from each to the next.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rand_pcg::rand_core::Rng;

use super::arena::stand_in_note;
use super::lineup::Lineup;
use super::system::GameSystem;
use super::{Arena, ArenaOptions, Campaign, Error, Fight, Game, Opening, ResumeOptions, Save, Setup};
use crate::battle::{DrawRule, Event, Outcome, Roll, Streams};
use crate::pack::Diagnostic;

/// A place with random encounters.
pub(crate) struct Scene {
    pub(crate) name: String,
    pub(crate) system: Arc<dyn GameSystem>,
    /// A level that suits the hardest fight here.
    pub(crate) suited_level: u8,
    /// Why a new party has that level, in words that follow `level N`.
    pub(crate) level_reason: &'static str,
    /// The fewest and the most steps between two fights.
    pub(crate) steps: [u16; 2],
    /// Whether the party's gear may change the steps drawn.
    pub(crate) gear_changes_steps: bool,
    /// How the scene turns dice into steps and fights.
    pub(crate) draw_rule: DrawRule,
    /// The scene's own fights, all equally likely.
    pub(crate) fights: Vec<Arc<Lineup>>,
    /// A pack's fights, which may take the place of the fight rolled.
    pub(crate) overrides: Option<WeightedFights>,
    /// The scene's unpublished figures that a walk reads.
    pub(crate) stand_ins: Vec<String>,
}

pub(crate) struct WeightedFights {
    pub(crate) fights: Vec<(Arc<Lineup>, u32)>,
    /// Whatever the fights' weights leave of the total is the chance that none of them is picked.
    pub(crate) total_weight: i64,
}

impl Scene {
    /// The steps to the next fight.
    fn draw_steps(&self, dice: &mut impl Roll, campaign: &Campaign) -> u64 {
        let [fewest, most] = self.steps.map(i64::from);
        let steps = (fewest + self.draw_rule.below(dice, most - fewest + 1)).unsigned_abs();
        match &campaign.party {
            Some(party) if self.gear_changes_steps => self.system.steps_between_fights(party, steps),
            _ => steps,
        }
    }

    fn draw_fight(&self, dice: &mut impl Roll) -> Option<&Arc<Lineup>> {
        let own_fight = self.fights.get(self.draw_rule.below(dice, self.fights.len() as i64) as usize);
        let Some(overrides) = &self.overrides else { return own_fight };
        let mut weight_to_pass = self.draw_rule.below(dice, overrides.total_weight);
        for (lineup, weight) in &overrides.fights {
            weight_to_pass -= i64::from(*weight);
            if weight_to_pass < 0 {
                return Some(lineup);
            }
        }
        own_fight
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

/// A line-up, with the name that it was found by.
struct NamedLineup {
    name: String,
    lineup: Arc<Lineup>,
}

impl NamedLineup {
    fn by_key(lineup: Arc<Lineup>) -> NamedLineup {
        NamedLineup { name: lineup.key.clone(), lineup }
    }
}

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
    next_fight_step: u64,
    save: Option<Save>,
    campaign_at_start: Campaign,
    campaign: Campaign,
    pub(crate) totals: Totals,
    pub(crate) walked: u64,
    pub(crate) is_defeated: bool,
    /// What `on_encounter` has printed.
    pub(crate) debug_output: Vec<String>,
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
        let mut streams = Streams::split(seed);
        let walk = Walk {
            game: game.clone(),
            options: setup.options()?,
            next_fight_step: scene.draw_steps(&mut streams.battle, &campaign),
            totals: Totals { stand_ins: scene.stand_ins.clone(), ..Totals::default() },
            scene,
            streams,
            save: save.map(|(save, _)| save),
            campaign_at_start: campaign.clone(),
            campaign,
            walked: 0,
            is_defeated: false,
            debug_output: Vec::new(),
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

    /// Walks on to the next fight and plays it. There is no next fight after a defeat, or past `last_step`.
    pub(crate) fn next_fight(&mut self, last_step: u64) -> Result<Option<Encounter>, Error> {
        while !self.is_defeated {
            self.walked = self.next_fight_step.min(last_step);
            if self.next_fight_step > last_step {
                break;
            }
            self.next_fight_step += self.scene.draw_steps(&mut self.streams.battle, &self.campaign);
            let rolled = self.scene.draw_fight(&mut self.streams.battle).cloned();
            // Drawn for every roll, so that a script which cancels one fight leaves the others as they were.
            let seed = self.streams.player.next_u32().into();
            if let Some(rolled) = rolled
                && let Some(met) = self.run_on_encounter(rolled)?
            {
                return self.play(met, seed).map(Some);
            }
        }
        Ok(None)
    }

    /// The fight that `on_encounter` makes of a roll. A `once` boss that is already beaten is no fight.
    fn run_on_encounter(&mut self, rolled: Arc<Lineup>) -> Result<Option<NamedLineup>, Error> {
        if !self.game.program().reviews_encounters() {
            return Ok(Some(NamedLineup::by_key(rolled)));
        }
        let ruleset = self.scene.system.facts().ruleset;
        let scripts =
            Arena::standalone_scripts(&self.game, ruleset, &self.campaign.storage, self.options.cancel.clone());
        let answer = scripts.review_encounter(&self.scene.name, &rolled.key, &mut self.streams.script);
        self.debug_output.extend(scripts.take_debug_output());

        let program = self.game.program();
        let answer = answer.map_err(|fault| self.fault_in_hook(program.library.diagnose(&fault)))?;
        self.campaign.storage = (*scripts.storage()).clone();
        let (name, callback) = match answer {
            None => return Ok(None),
            Some((name, Some(callback))) if name != rolled.key => (name, &program.callbacks[callback.index()]),
            Some(_) => return Ok(Some(NamedLineup::by_key(rolled))),
        };
        let lineup = self.game.world().find_fight(&name, program.callback_pack(callback)).map_err(|unknown| {
            let fault = Diagnostic::error(unknown);
            match program.callback_place(callback) {
                Some(place) => self.fault_in_hook(fault.at(place)),
                None => self.fault_in_hook(fault),
            }
        })?;
        if lineup.is_cleared(&self.campaign.progress) {
            return Ok(None);
        }
        Ok(Some(NamedLineup { name, lineup }))
    }

    fn fault_in_hook(&self, fault: Diagnostic) -> Diagnostic {
        Diagnostic { message: format!("{} (in on_encounter, step {})", fault.message, self.walked), ..fault }
    }

    fn play(&mut self, met: NamedLineup, seed: u64) -> Result<Encounter, Error> {
        let mut opening = Opening::new(met.name, met.lineup, self.campaign.clone());
        opening.resumed = self.has_save();
        let mut fight = Arena::new(&self.game, opening, self.options.clone())?.start(seed);
        self.is_defeated = matches!(fight.play(), Ok(Outcome::Defeat));
        if let Some(campaign) = fight.campaign_after() {
            self.campaign = campaign;
            self.totals.count(&fight);
        }
        Ok(Encounter { step: self.walked, fight })
    }
}
