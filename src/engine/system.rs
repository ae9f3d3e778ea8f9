//! What a game must say about itself, besides how one turn is played.
//!
//! A native game implements two traits beside the kernel's `Ruleset`: [`GameSystem`], which is built at load and
//! shared by every thread, and `FightRules`, which lasts for one fight. Its line-ups and its [`GameFacts`] are data.
//! For saves, it answers the few [`SaveQuestions`].

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde_json::Value;

use super::kept_party::KeptParty;
pub(crate) use super::lineup::{FightRules, Lineup};
use super::listing::{JournalEntry, Listed};
use super::save::SaveQuestions;
use super::sheet::SheetFault;
use super::{Error, Kind, PartySheet, Progress, Scene, World};
use crate::battle::Template;
use crate::pack::{Override, Place};
use crate::script::Program;
use crate::text::Unknown;

/// One game: its fights, its fighters, its party and its scenes.
///
/// A method with a body is optional: the body answers for a game that has nothing of the kind. A look-up gives `None`
/// when the name is not this game's to judge. `from` is the id of the pack that wrote the name.
pub(crate) trait GameSystem: SaveQuestions + Any + Send + Sync {
    fn facts(&self) -> GameFacts<'_>;

    // Fights.

    /// The fights that have a key.
    fn fights(&self) -> Vec<FightKey<'_>>;

    /// One of [`GameSystem::fights`].
    fn find_fight(self: Arc<Self>, name: FightName, from: Option<&str>) -> Option<Result<Arc<Lineup>, String>>;

    /// The fighters that can be fought by name, with no fight declared for them.
    fn monsters(&self) -> Vec<MonsterKey<'_>>;

    /// One of [`GameSystem::monsters`], by key, name or id.
    fn find_monster(&self, name: &str, from: Option<&str>) -> Option<Result<Template, Unknown>>;

    /// A fight called `name` against monsters that [`GameSystem::find_monster`] gave.
    fn fight_against(self: Arc<Self>, name: &str, monsters: Vec<Template>) -> Result<Arc<Lineup>, String>;

    // The party.

    /// The party that `written` describes, with every figure spelt out. `level` is for heroes who give none.
    /// `progress` is a saved campaign's; without one, every gate on learning counts as open.
    ///
    /// Gives `None` if `written` describes no party and the game keeps none between fights.
    fn read_party(
        &self,
        written: &PartySheet,
        level: u8,
        progress: Option<&Progress>,
    ) -> Result<Option<KeptParty>, SheetFault>;

    /// `party` with the spell or item of this name as well.
    fn give(&self, party: &PartySheet, name: &str) -> Result<PartySheet, String>;

    /// The name for people of the hero that a sheet calls `key`.
    fn hero_name<'a>(&'a self, key: &'a str) -> &'a str {
        key
    }

    // Between fights.

    /// A line-up with no monsters, in which the whole party takes its seats. Its game always keeps a party.
    fn camp(self: Arc<Self>) -> Arc<Lineup>;

    /// The item or piece of gear of this name.
    fn find_ware(&self, name: &str, from: Option<&str>) -> Result<Ware, String>;

    /// What the game's data gives the heroes of `party` for reaching levels, earned or not.
    fn level_rewards(&self, party: &KeptParty) -> Vec<LevelReward>;

    /// What each hero of `party` knows, and could yet learn.
    fn journal(&self, party: &KeptParty, progress: &Progress) -> Vec<JournalEntry>;

    // Scenes.

    fn scene_names(&self) -> Vec<&str> {
        Vec::new()
    }

    /// Those of [`GameSystem::scene_names`] that a pack writes.
    fn written_scene_names(&self) -> Vec<&str> {
        self.scene_names()
    }

    fn find_scene(self: Arc<Self>, _name: &str) -> Option<Result<Scene, Error>> {
        None
    }

    /// The steps to the next fight, once the party's gear has changed the `steps` that a scene drew.
    fn steps_between_fights(&self, _party: &KeptParty, steps: u64) -> u64 {
        steps
    }

    // For editors.

    /// What `list` and `show` say of this game's part of `kind`.
    fn listed<'a>(&'a self, world: &'a World, kind: Kind) -> Vec<Listed<'a>>;

    /// The fighter's figure that a `--set` path names. `owner` is the pack whose TOML defines the entry, if one does.
    fn find_figure(&self, path: &Override, owner: Option<&str>) -> Option<Result<Figure, String>>;

    /// The names that the game's `action` events can have. The list is empty if there is no telling.
    fn action_names(&self) -> Vec<&str> {
        Vec::new()
    }

    /// Lua that plays as the game's own script for this monster does, if the monster has such a script.
    fn built_in_script(&self, _monster: Template) -> Option<String> {
        None
    }

    fn exp_curves(&self) -> Option<ExpCurves> {
        None
    }

    // For players that search.

    /// The orders worth trying, given those that a hero is offered.
    fn tactics(&self, offered: Vec<Value>) -> Vec<Value> {
        offered
    }

    /// Whether a listed order is a skill or an item that a party could do without, and not a plain attack or a guard.
    fn is_optional(&self, order: &Value) -> bool {
        let is_plain = |word: &str| order["kind"] == word || order.get(word).is_some();
        !["attack", "guard", "escape", "wait"].into_iter().any(is_plain)
    }

    /// What `party` lacks, and might cheat with.
    fn extras(&self, _party: &PartySheet) -> Vec<Extra> {
        Vec::new()
    }
}

/// What is simply so of a game. Start from [`GameFacts::new`], and fill in what applies.
pub(crate) struct GameFacts<'a> {
    /// What the packs' scripts declare.
    pub(crate) program: &'a Program,
    /// The Lua ruleset whose hooks and stats the game plays with, by its place in the program.
    pub(crate) ruleset: Option<usize>,
    /// The [`PartySheet::ruleset`] of the game's parties. A save holds one party for each tag.
    pub(crate) party_tag: Option<&'a str>,
    /// Whether a `--catalog` file can change the game's fights.
    pub(crate) reads_catalog: bool,
    /// The keys of the heroes who are not among [`GameSystem::monsters`].
    pub(crate) hero_keys: &'a [&'a str],
    /// The statuses that the game has without any script.
    pub(crate) built_in_statuses: &'a [&'a str],
    /// The figures that most decide how hard a monster is. With none listed, they are its HP and the ruleset's stats.
    pub(crate) main_figures: &'a [&'a str],
    /// The `kind` of the order that guards.
    pub(crate) guard_kind: Option<&'static str>,
    /// The steps of a script that take about as long as choosing and playing one action, without any script.
    pub(crate) steps_per_action: u64,
    /// Tells a player what a save keeps of a defeated party.
    pub(crate) saved_defeat_note: Option<&'static str>,
}

impl<'a> GameFacts<'a> {
    pub(crate) fn new(program: &'a Program) -> GameFacts<'a> {
        GameFacts {
            program,
            ruleset: None,
            party_tag: None,
            reads_catalog: false,
            hero_keys: &[],
            built_in_statuses: &[],
            main_figures: &[],
            guard_kind: None,
            steps_per_action: 130,
            saved_defeat_note: None,
        }
    }
}

/// What follows from a game's answers, and is the same for every game.
impl dyn GameSystem + '_ {
    /// [`GameSystem::read_party`] for a party that comes from no save.
    pub(crate) fn new_party(&self, written: &PartySheet, level: u8) -> Result<Option<KeptParty>, SheetFault> {
        self.read_party(written, level, None)
    }

    /// Whether `party` is one of this game's.
    pub(crate) fn owns(&self, party: &PartySheet) -> bool {
        party.ruleset.as_deref() == self.facts().party_tag
    }

    /// The keys of everyone who can take part in a fight.
    pub(crate) fn fighter_keys(&self) -> Vec<&str> {
        let mut keys: Vec<&str> = self.monsters().iter().map(|monster| monster.key).collect();
        keys.extend(self.facts().hero_keys);
        keys
    }

    pub(crate) fn built_in_statuses(&self) -> &[&str] {
        self.facts().built_in_statuses
    }

    pub(crate) fn main_figures(&self) -> &[&str] {
        self.facts().main_figures
    }

    pub(crate) fn guard_kind(&self) -> Option<&'static str> {
        self.facts().guard_kind
    }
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
    /// `None` if the key means one fight to every pack.
    pub(crate) pack: Option<&'a str>,
    pub(crate) key: &'a str,
    /// The fight's place in load order, among the fights of its kind.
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
    /// The extra works by being worn, and adds no order to the menu.
    pub(crate) is_only_worn: bool,
}

/// Something that the bag can hold.
#[derive(Clone)]
pub(crate) struct Ware {
    /// As a sheet writes it.
    pub(crate) key: String,
    pub(crate) name: String,
    /// `None` if no shop sells it.
    pub(crate) price: Option<i64>,
}

/// A skill or some items that a hero gets on reaching a level.
#[derive(Clone)]
pub(crate) struct LevelReward {
    pub(crate) level: i64,
    /// The name of the hero whom it is for. `None` if every hero gets it.
    pub(crate) hero: Option<String>,
    /// In words, such as `Elixir x2`.
    pub(crate) name: String,
    pub(crate) place: Option<Place>,
    /// A skill may need more than its level, such as a beaten boss.
    pub(crate) is_earned: bool,
}

/// One number of a fighter, as `tune` needs it.
#[derive(Default)]
pub(crate) struct Figure {
    pub(crate) value: Option<f64>,
    /// A value outside the bounds plays as the nearer bound does.
    pub(crate) bounds: Option<RangeInclusive<f64>>,
    /// The Lua declaration that gives the figure, such as `creature "orc"`.
    pub(crate) declaration: Option<String>,
    /// Where the figure is written, if the declaration takes it from a data file.
    pub(crate) data_place: Option<Place>,
    /// The fighter has the figure from its class, so `data_place` is that of the entry to add the figure to.
    pub(crate) is_inherited: bool,
}

/// The total EXP that reaches each level from 2 on.
pub(crate) struct ExpCurves {
    pub(crate) loaded: Vec<i64>,
    /// Without any pack.
    pub(crate) original: Vec<i64>,
    /// The highest total that a pack may write.
    pub(crate) most: i64,
}
