//! What the packs' scripts declare, checked once at load and shared by every thread.
//!
//! A program is plain data. Its lists refer to one another by index, and a Lua function appears as a [`CallbackId`].

mod actions;
mod blocks;
mod bosses;
mod callbacks;
mod citations;
mod entries;
mod lua_games;
mod monsters;
mod parties;
mod renames;
mod routes;
mod statuses;
mod survey;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

pub(in crate::script) use actions::{ActionDefinition, ActionTable, label_of, subject_of};
pub(crate) use blocks::{Declared, WrittenBlock};
pub(in crate::script) use bosses::{Boss, Effect, ListedMove, MoveEntry, MoveList, PhaseRule};
pub(crate) use callbacks::CallbackId;
pub(in crate::script) use callbacks::{Audience, Callback, Listener};
pub(crate) use entries::{Entry, EntryValue};
pub(crate) use lua_games::{Creature, LuaFight, LuaScene};
pub(in crate::script) use lua_games::{Healer, NativeRules, RulesetDefinition};
pub(in crate::script) use parties::{Gear, Growth, raise};
pub(crate) use parties::{PartyRules, figure_name, find_figure, unit_of};
pub(crate) use renames::{RenameSection, Renames};
pub(crate) use routes::{Written, WrittenErrand, WrittenRoute, WrittenStop};
use statuses::StatusTable;

use super::files::ScriptFiles;
use crate::battle::{BattleConfig, MoveRules, Site, Template, Wave};
use crate::pack::Override;

pub(crate) struct Program {
    pub(crate) library: Arc<ScriptFiles>,
    /// By [`CallbackId::index`].
    pub(crate) callbacks: Vec<Callback>,
    /// The hooks that belong to no single monster, in load order.
    pub(in crate::script) listeners: Vec<Listener>,
    pub(in crate::script) bosses: BTreeMap<Template, Boss>,
    /// The moves of every phase of every boss.
    pub(crate) listed_moves: Vec<ListedMove>,
    pub(in crate::script) move_lists: Vec<MoveList>,
    /// Each fixed effect of a phase or a charge, with where it is written.
    pub(in crate::script) effects: Vec<(Effect, Site)>,
    pub(in crate::script) statuses: StatusTable,
    /// By pack, whether the pack declares a `ruleset` or reaches one through `requires`.
    pub(in crate::script) has_ruleset: Vec<bool>,
    /// The `move` blocks.
    pub(crate) moves: Vec<MoveRules>,
    /// The `run` of each of `moves`.
    pub(in crate::script) move_callbacks: Vec<CallbackId>,
    /// Each policy's name and `on_turn`.
    pub(in crate::script) policies: Vec<(String, CallbackId)>,
    pub(in crate::script) rulesets: Vec<RulesetDefinition>,
    /// The `creature` blocks, and then the variants that fights make of them.
    pub(in crate::script) creatures: Vec<Creature>,
    /// The declared creatures by key. It is never iterated.
    pub(in crate::script) creatures_by_key: FxHashMap<String, Template>,
    /// The data of the native games, as it is written.
    pub(crate) entries: Vec<Entry>,
    /// The indices of `entries` by key. It is never iterated.
    entries_by_key: FxHashMap<String, Vec<usize>>,
    /// The `--set`s that have changed a native game's data.
    pub(crate) sets_of_games: Vec<Override>,
    pub(crate) fights: Vec<LuaFight>,
    pub(crate) scenes: Vec<LuaScene>,
    pub(crate) routes: Vec<WrittenRoute>,
    /// What the authors' own Lua declares, but for creatures, of which a game may have thousands.
    pub(crate) written_blocks: Vec<WrittenBlock>,
    /// One entry for each pack that renames anything, in load order.
    pub(crate) renames: Vec<Renames>,
    /// Each `param`, with its value if the script asked for it at load.
    pub(crate) params: BTreeMap<String, Option<f64>>,
    /// Unset during the load itself.
    pub(in crate::script) is_loaded: bool,
    /// The units that ran at load, modules included.
    pub(in crate::script) loaded_units: Vec<usize>,
    /// The part of a battle's configuration that is equal in all fights.
    base_config: OnceLock<BattleConfig>,
}

impl Program {
    pub(in crate::script) fn empty(library: Arc<ScriptFiles>) -> Program {
        let statuses = StatusTable::new(library.built_in.status_names());
        Program {
            library,
            callbacks: Vec::new(),
            listeners: Vec::new(),
            bosses: BTreeMap::new(),
            listed_moves: Vec::new(),
            move_lists: Vec::new(),
            effects: Vec::new(),
            statuses,
            has_ruleset: Vec::new(),
            moves: Vec::new(),
            move_callbacks: Vec::new(),
            policies: Vec::new(),
            rulesets: Vec::new(),
            creatures: Vec::new(),
            creatures_by_key: FxHashMap::default(),
            entries: Vec::new(),
            entries_by_key: FxHashMap::default(),
            sets_of_games: Vec::new(),
            fights: Vec::new(),
            scenes: Vec::new(),
            routes: Vec::new(),
            written_blocks: Vec::new(),
            renames: Vec::new(),
            params: BTreeMap::new(),
            is_loaded: false,
            loaded_units: Vec::new(),
            base_config: OnceLock::new(),
        }
    }

    pub(crate) fn move_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.moves.iter().map(|rules| rules.name.as_str())
    }

    /// The configuration of a battle between `party` and `waves`, with the declared statuses and moves.
    pub(crate) fn config(&self, party: Vec<Template>, waves: Vec<Wave>) -> BattleConfig {
        let base = self.base_config.get_or_init(|| BattleConfig {
            statuses: self.status_names().map(str::to_owned).collect(),
            helpless: self.statuses.helpless,
            taunting: self.statuses.taunting,
            ending_on_damage: self.statuses.ending_on_damage,
            stack_limits: self.statuses.stack_limits[..].into(),
            modifiers: self.statuses.modifiers[..].into(),
            moves: self.moves[..].into(),
            ..BattleConfig::default()
        });
        BattleConfig { party, waves, ..base.clone() }
    }
}
