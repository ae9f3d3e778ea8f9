//! A place with random encounters, and rolling them step by step.

use std::collections::BTreeSet;
use std::sync::Arc;

use rand_pcg::rand_core::Rng;

use super::lineup::Lineup;
use super::system::GameSystem;
use super::{Arena, Campaign, Error, Game};
use crate::battle::{DrawRule, Roll, Streams};
use crate::pack::Diagnostic;
use crate::script::Cancel;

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

    /// The fights that a pack has written for the scene, and not those that it inherits.
    pub(crate) fn written_fights(&self) -> Vec<&Arc<Lineup>> {
        match &self.overrides {
            Some(overrides) => overrides.fights.iter().map(|(lineup, _)| lineup).collect(),
            None => self.fights.iter().collect(),
        }
    }

    /// Each fight that the scene can roll, once.
    pub(crate) fn possible_fights(&self) -> Vec<&Arc<Lineup>> {
        let mut possible = Vec::new();
        let mut weight_of_own_fights = 1;
        if let Some(overrides) = &self.overrides {
            weight_of_own_fights = overrides.total_weight;
            for (lineup, weight) in overrides.fights.iter().filter(|(_, weight)| *weight > 0) {
                possible.push(lineup);
                weight_of_own_fights -= i64::from(*weight);
            }
        }
        if weight_of_own_fights > 0 {
            possible.extend(&self.fights);
        }
        let mut seen_keys = BTreeSet::new();
        possible.retain(|lineup| seen_keys.insert(lineup.key.clone()));
        possible
    }
}

/// A fight that a scene has rolled.
pub(crate) struct Rolled {
    /// The name that the line-up was found by.
    pub(crate) name: String,
    pub(crate) lineup: Arc<Lineup>,
    pub(crate) seed: u64,
}

/// The encounters of one walk through a scene. They follow from the seed, whatever happens in the fights.
pub(crate) struct Rolls {
    game: Game,
    cancel: Cancel,
    /// The battle stream rolls encounters, the script stream serves `on_encounter`, and the third seeds the fights.
    streams: Streams,
    next_fight_step: u64,
    pub(crate) walked: u64,
    /// What `on_encounter` has printed.
    pub(crate) debug_output: Vec<String>,
}

impl Rolls {
    pub(crate) fn new(game: &Game, scene: &Scene, campaign: &Campaign, seed: u64, cancel: &Cancel) -> Rolls {
        let mut streams = Streams::split(seed);
        Rolls {
            game: game.clone(),
            cancel: Arc::clone(cancel),
            next_fight_step: scene.draw_steps(&mut streams.battle, campaign),
            streams,
            walked: 0,
            debug_output: Vec::new(),
        }
    }

    /// Walks on to the next fight, if one comes by `last_step`. `on_encounter` may change the campaign's `storage`.
    pub(crate) fn next_fight(
        &mut self,
        scene: &Scene,
        campaign: &mut Campaign,
        last_step: u64,
    ) -> Result<Option<Rolled>, Error> {
        while self.next_fight_step <= last_step {
            self.walked = self.next_fight_step;
            self.next_fight_step += scene.draw_steps(&mut self.streams.battle, campaign);
            let drawn = scene.draw_fight(&mut self.streams.battle).cloned();
            // Drawn for every roll, so that a script which cancels one fight leaves the others as they were.
            let seed = self.streams.player.next_u32().into();
            let Some(lineup) = drawn else { continue };
            let rolled = Rolled { name: lineup.key.clone(), lineup, seed };
            if let Some(met) = self.run_on_encounter(scene, campaign, rolled)? {
                return Ok(Some(met));
            }
        }
        self.walked = last_step;
        Ok(None)
    }

    /// The fight that `on_encounter` makes of a roll. A `once` boss that is already beaten is no fight.
    fn run_on_encounter(
        &mut self,
        scene: &Scene,
        campaign: &mut Campaign,
        rolled: Rolled,
    ) -> Result<Option<Rolled>, Error> {
        let program = self.game.program();
        if !program.reviews_encounters() {
            return Ok(Some(rolled));
        }
        let ruleset = scene.system.facts().ruleset;
        let scripts = Arena::standalone_scripts(&self.game, ruleset, &campaign.storage, self.cancel.clone());
        let answer = scripts.review_encounter(&scene.name, &rolled.name, &mut self.streams.script);
        self.debug_output.extend(scripts.take_debug_output());

        let answer = answer.map_err(|fault| self.fault_in_hook(program.library.diagnose(&fault)))?;
        campaign.storage = (*scripts.storage()).clone();
        let (name, callback) = match answer {
            None => return Ok(None),
            Some((name, Some(callback))) if name != rolled.name => (name, &program.callbacks[callback.index()]),
            Some(_) => return Ok(Some(rolled)),
        };
        let lineup = self.game.world().find_fight(&name, program.callback_pack(callback)).map_err(|unknown| {
            let fault = Diagnostic::error(unknown);
            match program.callback_place(callback) {
                Some(place) => self.fault_in_hook(fault.at(place)),
                None => self.fault_in_hook(fault),
            }
        })?;
        if lineup.is_cleared(&campaign.progress) {
            return Ok(None);
        }
        Ok(Some(Rolled { name, lineup, seed: rolled.seed }))
    }

    fn fault_in_hook(&self, fault: Diagnostic) -> Diagnostic {
        Diagnostic { message: format!("{} (in on_encounter, step {})", fault.message, self.walked), ..fault }
    }
}
