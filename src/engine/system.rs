//! What a game must say about itself, besides how one fight is played.
//!
//! A [`GameSystem`] is built at load and shared by every thread. It finds a [`Lineup`] by name, which is prepared
//! once a thread as a [`PreparedLineup`], which gives each fight its [`FightRules`].

use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use super::kept_party::KeptParty;
use super::listing::Listed;
use super::save::{ResumeRequest, Resumed};
use super::sheet::SheetFault;
use super::{ArenaOptions, Campaign, Error, Kind, Opening, PartySheet, Progress, Scene, World};
use crate::battle::{Battle, BattleConfig, Event, Ruleset, Template};
use crate::pack::{Override, Place};
use crate::script::{Pool, Scripts};
use crate::text::Unknown;

/// One game: its fights, its fighters, its party and its scenes. `from` is the id of the pack that wrote a name.
///
/// A look-up gives `None` when the name is not this game's to judge. The defaults are those of a game that has
/// nothing of the kind.
#[allow(unused_variables, reason = "the defaults ignore their arguments")]
pub(crate) trait GameSystem: Send + Sync {
    /// The place in the program of the Lua ruleset that it is, if it is one.
    fn ruleset(&self) -> Option<usize> {
        None
    }

    /// The [`PartySheet::ruleset`] of its parties.
    fn ruleset_name(&self) -> Option<&str> {
        None
    }

    /// The fights that have a key.
    fn fights(&self) -> Vec<FightKey<'_>>;

    /// One of [`GameSystem::fights`].
    fn find_fight(self: Arc<Self>, name: FightName, from: Option<&str>) -> Option<Result<Arc<dyn Lineup>, String>>;

    /// The keys of everyone who can take part in a fight.
    fn fighter_keys(&self) -> Vec<&str>;

    /// The fighters that can be fought by name, with no fight declared for them.
    fn monsters(&self) -> Vec<MonsterKey<'_>> {
        Vec::new()
    }

    /// One of [`GameSystem::monsters`], by key, name or id.
    fn find_monster(&self, name: &str, from: Option<&str>) -> Option<Result<Template, Unknown>> {
        None
    }

    /// A fight called `name` against monsters that [`GameSystem::find_monster`] gave.
    fn fight_against(self: Arc<Self>, name: &str, monsters: Vec<Template>) -> Result<Arc<dyn Lineup>, String> {
        Err(format!("`{name}` is not a fight"))
    }

    /// The party that `written` describes, with every figure spelt out; `level` is for when it gives none. `None` if
    /// it describes none and the game keeps none.
    fn new_party(&self, written: &PartySheet, level: u8) -> Result<Option<KeptParty>, SheetFault>;

    /// The campaign to play on from `saved`.
    fn resume(&self, saved: Campaign, request: &ResumeRequest) -> Result<Resumed, Error>;

    /// What to tell a player whose defeat has been saved.
    fn saved_defeat_note(&self) -> Option<&'static str> {
        None
    }

    /// The name for people of the hero that a sheet calls `key`.
    fn hero_name<'a>(&'a self, key: &'a str) -> &'a str {
        key
    }

    fn scene_names(&self) -> Vec<&str> {
        Vec::new()
    }

    fn find_scene(self: Arc<Self>, name: &str) -> Option<Result<Scene, Error>> {
        None
    }

    /// What `list` and `show` say of this game's part of `kind`.
    fn listed<'a>(&'a self, world: &'a World, kind: Kind) -> Vec<Listed<'a>>;

    /// The statuses that the game has without any script.
    fn built_in_statuses(&self) -> &[&str] {
        &[]
    }

    /// The fighter's figure that a `--set` path names. `owner` is the pack whose TOML defines the entry, if one does.
    fn find_figure(&self, path: &Override, owner: Option<&str>) -> Option<Result<Figure, String>>;

    /// The figures that most decide how hard a monster is. With none, they are its HP and the ruleset's stats.
    fn main_figures(&self) -> &[&str] {
        &[]
    }

    /// The names that its `action` events can have; none if there is no telling.
    fn action_names(&self) -> Vec<&str> {
        Vec::new()
    }

    /// What the party's gear makes of the steps that a scene has drawn.
    fn steps_between_fights(&self, _party: &KeptParty, steps: u64) -> u64 {
        steps
    }

    /// Lua that plays as the game's own script for this monster does, if it has one.
    fn built_in_script(&self, _monster: Template) -> Option<String> {
        None
    }

    /// The orders that a searching player may try, given those that a hero is offered.
    fn tactics(&self, listed: Vec<Value>) -> Vec<Value> {
        listed
    }

    /// The `kind` of the order that guards, if the game says which it is.
    fn guard_kind(&self) -> Option<&'static str> {
        None
    }

    /// What `party` lacks, and might cheat with.
    fn extras(&self, party: &PartySheet) -> Vec<Extra> {
        Vec::new()
    }

    /// `party` with the spell or item of this name as well.
    fn give(&self, party: &PartySheet, name: &str) -> Result<PartySheet, String>;

    /// Takes from `party` whatever orders of this `kind` need, so that auto-play makes do without them.
    fn take_away(&self, party: &mut PartySheet, kind: &str) {}

    fn exp_curves(&self) -> Option<ExpCurves> {
        None
    }
}

/// Whom the party faces in one fight.
pub(crate) trait Lineup: Send + Sync {
    fn system(&self) -> &dyn GameSystem;

    /// What names it as a fight.
    fn key(&self) -> &str;

    /// Its name for people.
    fn title(&self) -> &str;

    /// The highest `intended_level` among its monsters.
    fn stated_level(&self) -> Option<u8>;

    /// The level of a party that gives none: the stated one, if there is one.
    fn suited_level(&self) -> u8;

    /// The highest level of the party that `opening` brings, if that is known before the fight.
    fn party_level(&self, opening: &Opening) -> Option<u8>;

    /// The monsters of each wave, if it comes in waves.
    fn waves(&self) -> Vec<&[Template]> {
        Vec::new()
    }

    /// Whether it can be fought only once, and has been.
    fn is_cleared(&self, _: &Progress) -> bool {
        false
    }

    /// The places in the program's callbacks of those that an author would expect to run in a fight among `cast`.
    fn expected_callbacks(&self, cast: &[Template]) -> Vec<usize>;

    fn prepare(&self, opening: &Opening) -> Result<Rc<dyn PreparedLineup>, Error>;
}

/// A line-up and its party, ready for any seed on one thread.
pub(crate) trait PreparedLineup {
    fn config(&self) -> BattleConfig;

    fn script_pool(&self, options: &ArenaOptions) -> Pool;

    /// The events that open the fight, such as its stage and its music.
    fn cues(&self) -> Vec<Event> {
        Vec::new()
    }

    /// The highest level of the campaign's party, if that is who fights.
    fn level(&self) -> Option<u8> {
        None
    }

    /// The unpublished figures that the fight may lean on.
    fn stand_ins(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether auto-play may draw random numbers.
    fn auto_play_draws(&self) -> bool {
        true
    }

    fn rules(self: Rc<Self>, scripts: &Rc<Scripts>) -> Box<dyn FightRules>;
}

/// The rules of one fight, and what the game does at its two ends.
pub(crate) trait FightRules {
    fn ruleset(&self) -> Rc<dyn Ruleset>;

    /// Both sides have been seated.
    fn after_begin(&self, _: &mut Battle) {}

    /// The fight has just ended.
    fn after_end(&self, _: &mut Battle) {}

    /// Writes what the finished fight changes into the campaign that it began with.
    fn write_campaign(&self, _: &Battle, _: &mut Campaign) {}
}

/// A fight's name as it is typed: `[kind:][pack:]key`.
#[derive(Clone, Copy)]
pub(crate) struct FightName<'a> {
    pub(crate) kind: Option<Kind>,
    pub(crate) pack: Option<&'a str>,
    pub(crate) key: &'a str,
}

pub(crate) struct FightKey<'a> {
    pub(crate) kind: Kind,
    /// `None` if the key is the same for every pack.
    pub(crate) pack: Option<&'a str>,
    pub(crate) key: &'a str,
    /// Its place in load order, among those of its kind.
    pub(crate) order: usize,
}

pub(crate) struct MonsterKey<'a> {
    pub(crate) template: Template,
    pub(crate) pack: Option<&'a str>,
    pub(crate) key: &'a str,
}

/// A spell or an item outside a party's usual outfit.
pub(crate) struct Extra {
    /// As [`GameSystem::give`] takes it.
    pub(crate) name: String,
    /// The name of the order that uses it; `None` if it works by being worn.
    pub(crate) order: Option<String>,
    /// The status that the order inflicts; `None` if it kills outright.
    pub(crate) status: Option<String>,
}

/// One number of a fighter, as `tune` needs it.
#[derive(Default)]
pub(crate) struct Figure {
    pub(crate) value: Option<f64>,
    /// Values past these play the same as these.
    pub(crate) bounds: Option<RangeInclusive<f64>>,
    /// The Lua declaration that gives it, such as `creature "orc"`.
    pub(crate) declaration: Option<String>,
    /// Where it is written, if that declaration takes it from a data file.
    pub(crate) data_place: Option<Place>,
}

/// The total EXP that reaches each level from 2 on.
pub(crate) struct ExpCurves {
    pub(crate) loaded: Vec<i64>,
    /// Without any pack.
    pub(crate) original: Vec<i64>,
}
