//! Walking through a scene: rolling its encounters, and carrying the party from each to the next.

use rand_pcg::rand_core::Rng;

use super::{Arena, ArenaOptions, Bout, Campaign, Error, Fight, Game, Opening, World};
use crate::battle::{Outcome, Roll, Streams};
use crate::compile::{EncounterTable, Lineup};
use crate::pack::Diagnostic;
use crate::retail::suited_level;
use crate::text;

/// What a scene rolls: retail's fights, a pack's, or both.
pub(crate) struct Grounds {
    pub(crate) scene: String,
    /// The fewest and the most steps between two fights.
    steps: [u16; 2],
    /// The retail roll's formations; none where a pack owns the rate.
    retail: Vec<Lineup>,
    table: Option<EncounterTable>,
    /// The scene's unpublished figures that a walk reads.
    pub(crate) stand_ins: Vec<String>,
}

impl World {
    /// The packs' scenes, then retail's.
    pub(crate) fn scene_names(&self) -> impl Iterator<Item = &String> {
        let retail = self.content.catalog.scenes.keys().filter(|scene| !self.encounters.contains_key(*scene));
        self.encounters.keys().chain(retail)
    }

    pub(crate) fn grounds(&self, scene: &str) -> Result<Grounds, Error> {
        let (table, scene) = (self.encounters.get(scene).cloned(), scene.to_owned());
        if let Some(steps) = table.as_ref().and_then(|table| table.steps) {
            return Ok(Grounds { scene, steps, retail: Vec::new(), table, stand_ins: Vec::new() });
        }
        let Some(record) = self.content.catalog.scenes.get(&scene) else {
            let no_rate = Diagnostic::error(format!("no fight ever comes in `{scene}`, which has no retail rate"));
            let unknown = || Error::usage(text::unknown("scene", &scene, self.scene_names()));
            return Err(table.map_or_else(unknown, |_| no_rate.help("give its encounters `steps = [40, 120]`").into()));
        };
        let retail = record.formations.iter().map(|ids| self.retail_encounter(ids)).collect::<Result<_, _>>();
        let meets_retail = table.as_ref().is_none_or(|table| table.retail_weight > 0);
        let marks = record.stand_in.iter().filter(|mark| meets_retail || *mark != "formations");
        let stand_ins =
            marks.map(|mark| format!("the {} of {scene}", mark.replace("steps", "encounter rate"))).collect();
        Ok(Grounds { scene, steps: record.steps, retail: retail.map_err(Diagnostic::error)?, table, stand_ins })
    }

    /// Its key is what names it as a fight.
    fn retail_encounter(&self, ids: &[u8]) -> Result<Lineup, String> {
        let monsters = ids.iter().map(|id| self.content.retail_monster((*id).into())).collect::<Result<Vec<_>, _>>()?;
        let names: Vec<String> = monsters.iter().map(|monster| self.content.monster_spelling(*monster)).collect();
        Ok(Lineup { scripted: false, ..self.lineup_of(&names.join(","), monsters)? })
    }
}

impl Grounds {
    /// A level that suits the hardest fight here.
    pub(crate) fn suited_level(&self, world: &World) -> u8 {
        let of_pack = self.table.iter().flat_map(|table| &table.formations).map(|(place, _)| &world.lineups[*place]);
        let retail = self.retail.iter().filter(|_| self.table.as_ref().is_none_or(|table| table.retail_weight > 0));
        suited_level(&world.content, of_pack.chain(retail).flat_map(Lineup::monsters))
    }

    fn draw_gap(&self, dice: &mut impl Roll) -> u64 {
        let [fewest, most] = self.steps.map(i64::from);
        (fewest + dice.below(most - fewest + 1)).unsigned_abs()
    }

    fn draw_fight<'a>(&'a self, world: &'a World, dice: &mut impl Roll) -> Option<&'a Lineup> {
        let retail = self.retail.get(dice.below(self.retail.len() as i64) as usize);
        let Some(table) = &self.table else { return retail };
        let mut left = dice.below(table.total_weight());
        let picked = table.formations.iter().find(|(_, weight)| {
            left -= i64::from(*weight);
            left < 0
        });
        picked.map(|(place, _)| &world.lineups[*place]).or(retail)
    }
}

/// One fight of a walk, played to its end or to a fault.
pub(crate) struct Encounter {
    pub(crate) step: u64,
    pub(crate) fight: Fight,
}

pub(crate) struct Walk {
    game: Game,
    grounds: Grounds,
    options: ArenaOptions,
    /// The battle stream rolls encounters, the script stream serves `on_encounter`, and the third seeds the fights.
    streams: Streams,
    /// The step at which the counter runs out.
    due: u64,
    resumed: bool,
    pub(crate) campaign: Campaign,
    pub(crate) walked: u64,
    pub(crate) is_defeated: bool,
    /// What `on_encounter` has printed.
    pub(crate) debug_output: Vec<String>,
}

impl Walk {
    /// `resumed` is as in an [`Opening`].
    pub(crate) fn new(
        game: &Game,
        grounds: Grounds,
        (campaign, resumed): (Campaign, bool),
        options: ArenaOptions,
        seed: u64,
    ) -> Walk {
        let (game, mut streams) = (game.clone(), Streams::split(seed));
        let due = grounds.draw_gap(&mut streams.battle);
        Walk {
            game,
            grounds,
            options,
            streams,
            due,
            resumed,
            campaign,
            walked: 0,
            is_defeated: false,
            debug_output: vec![],
        }
    }

    /// Walks on to the next fight and plays it. There is none after a defeat, or past step `last`.
    pub(crate) fn next_fight(&mut self, last: u64) -> Result<Option<Encounter>, Error> {
        while !self.is_defeated {
            self.walked = self.due.min(last);
            if self.due > last {
                break;
            }
            self.due += self.grounds.draw_gap(&mut self.streams.battle);
            let rolled = self.grounds.draw_fight(self.game.world(), &mut self.streams.battle).cloned();
            // Drawn for every roll, so that a script which cancels one fight leaves the others as they were.
            let seed = self.streams.player.next_u32().into();
            if let Some((fight, bout)) = rolled.map(|lineup| self.review(lineup)).transpose()?.flatten() {
                return self.play(fight, bout, seed).map(Some);
            }
        }
        Ok(None)
    }

    /// What `on_encounter` makes of a roll. A `once` boss that is already beaten is no fight.
    fn review(&mut self, rolled: Lineup) -> Result<Option<(String, Bout)>, Error> {
        let (world, scene) = (self.game.world(), &self.grounds.scene);
        let scripts = Arena::standalone_scripts(&self.game, &self.campaign.storage, self.options.cancel.clone());
        let answer = scripts.review_encounter(scene, &rolled.key, &mut self.streams.script);
        self.debug_output.extend(scripts.take_debug_output());
        let located = |fault: Diagnostic| Diagnostic {
            message: format!("{} (in on_encounter, step {})", fault.message, self.walked),
            ..fault
        };
        let answer = answer.map_err(|fault| located(world.program.library.diagnose(&fault)))?;
        self.campaign.storage = (*scripts.storage()).clone();
        let (name, callback) = match answer {
            None => return Ok(None),
            Some((name, Some(callback))) if name != rolled.key => (name, &world.program.callbacks[callback.index()]),
            Some(_) => return Ok(Some((rolled.key.clone(), Bout::Retail(rolled)))),
        };
        let bout = world.find_bout(&name, world.program.callback_pack(callback)).map_err(|unknown| {
            located(world.program.callback_place(callback).into_iter().fold(Diagnostic::error(unknown), Diagnostic::at))
        })?;
        let is_beaten = matches!(&bout, Bout::Retail(lineup) if self.campaign.progress.bars(lineup));
        Ok((!is_beaten).then_some((name, bout)))
    }

    fn play(&mut self, fight: String, bout: Bout, seed: u64) -> Result<Encounter, Error> {
        let campaign = self.campaign.clone();
        let opening = Opening { fight, bout, creature_level: None, campaign, resumed: self.resumed };
        let mut fight = Arena::new(&self.game, opening, self.options.clone())?.start(seed);
        self.is_defeated = matches!(fight.play(), Ok(Outcome::Defeat));
        if let Some(campaign) = fight.campaign_after() {
            self.campaign = campaign;
        }
        Ok(Encounter { step: self.walked, fight })
    }
}
