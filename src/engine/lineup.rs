//! The three steps from a fight's name to its rules.
//!
//! | Step | Made | Holds |
//! |---|---|---|
//! | [`Lineup`] | once, for every thread | whom the party faces |
//! | [`PreparedLineup`] | once on each thread | a line-up and a party, ready for any seed |
//! | [`FightRules`] | for each seed | the rules of one fight |

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexSet;

use super::system::GameSystem;
use super::{ArenaOptions, Campaign, Error, Opening, Progress};
use crate::battle::{Battle, BattleConfig, Event, Ruleset, Template};
use crate::script::{Pool, Scripts};
use crate::text::listed;

type Prepare = dyn Fn(&Opening, &ArenaOptions) -> Result<PreparedLineup, Error> + Send + Sync;
type NewRules = dyn Fn(&Rc<Scripts>) -> Box<dyn FightRules>;

/// Whom the party faces in one fight.
pub(crate) struct Lineup {
    pub(crate) system: Arc<dyn GameSystem>,
    /// What names the line-up as a fight.
    pub(crate) key: String,
    /// The name for people.
    pub(crate) title: String,
    /// What heads a report: the title, or the monsters' names if the pack gave no title but a key.
    pub(crate) heading: String,
    /// The monsters of each wave.
    pub(crate) waves: Vec<Vec<Template>>,
    /// The highest `intended_level` among the monsters.
    pub(crate) stated_level: Option<u8>,
    /// The level of a party that gives none. It is the stated level, if there is one.
    pub(crate) suited_level: u8,
    /// Why a party has `suited_level` if no level is stated, in words that follow `level N`.
    pub(crate) level_reason: String,
    /// For a fight that can be won only once, the name by which [`Progress::cleared`] records the victory.
    pub(crate) cleared_as: Option<String>,
    /// Sets the party of an opening against this line-up.
    pub(crate) prepare: Box<Prepare>,
}

impl Lineup {
    pub(crate) fn system(&self) -> &dyn GameSystem {
        &*self.system
    }

    pub(crate) fn title(&self) -> &str {
        &self.title
    }

    pub(crate) fn waves(&self) -> &[Vec<Template>] {
        &self.waves
    }

    pub(crate) fn stated_level(&self) -> Option<u8> {
        self.stated_level
    }

    /// The name of the policy by which the author means the fight to be won.
    pub(crate) fn intended_policy(&self) -> Option<&str> {
        self.system.facts().program.intended_policy(self.waves.iter().flatten().copied())
    }

    /// Whether the fight can be won only once, and has been.
    pub(crate) fn is_cleared(&self, progress: &Progress) -> bool {
        self.cleared_as.as_ref().is_some_and(|name| progress.cleared.contains(name))
    }

    /// The callbacks that an author would expect to run in a fight among `cast`, by their places in the program.
    pub(crate) fn expected_callbacks(&self, cast: &[Template]) -> Vec<usize> {
        let facts = self.system.facts();
        facts.program.expected_callbacks(facts.ruleset, cast)
    }
}

/// The [`Lineup::heading`] of an untitled fight among monsters of these names.
pub(crate) fn heading_of<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let distinct: IndexSet<&str> = names.collect();
    listed(distinct, "and")
}

/// A line-up and its party, ready for any seed on one thread.
pub(crate) struct PreparedLineup {
    pub(crate) config: Rc<BattleConfig>,
    pub(crate) script_pool: Rc<Pool>,
    /// The events that open the fight, such as its stage and its music.
    pub(crate) cues: Vec<Event>,
    /// The highest level in the campaign's party, if that party is who fights.
    pub(crate) level: Option<u8>,
    /// How much stronger the party's level makes the monsters, in thousandths, if a pack scales them.
    pub(crate) enemy_scaling: Option<i64>,
    /// Whether auto-play may draw random numbers.
    pub(crate) auto_play_draws: bool,
    /// Lists the unpublished figures that the fight may lean on. The list is slow to make, and few callers want it.
    pub(crate) list_stand_ins: Box<dyn Fn() -> Vec<String>>,
    /// Makes the rules of one fight.
    pub(crate) new_rules: Box<NewRules>,
}

/// The rules of one fight, and what the game does as the fight begins and ends.
pub(crate) trait FightRules {
    fn ruleset(&self) -> Rc<dyn Ruleset>;

    /// Runs when both sides have been seated.
    fn after_begin(&self, _battle: &mut Battle) {}

    /// Runs when the fight has just ended.
    fn after_end(&self, _battle: &mut Battle) {}

    /// Writes what the finished fight changes into the campaign that the fight began with.
    fn write_campaign(&self, battle: &Battle, campaign: &mut Campaign);
}
