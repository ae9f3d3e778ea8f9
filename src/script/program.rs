//! What the packs' scripts declare. It is checked once at load and shared by every thread.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::Library;
use super::edits::Edits;
use super::signatures::Topic;
use super::statuses::{StatusScope, StatusTable};
use crate::battle::{Actor, Aim, Fields, HookSet, Setting, Site, Status, Template, Vocabulary, Wave};
use crate::pack::Place;
use crate::retail;
use crate::text::Unknown;

/// Numbers a declared function, from 1 and in load order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CallbackId(pub(super) u32);

impl CallbackId {
    pub(crate) fn index(self) -> usize {
        (self.0 as usize).wrapping_sub(1)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Callback {
    pub(super) unit: usize,
    /// The keys that lead to it among its unit's declarations. Empty for the library's work on a boss's behalf.
    pub(super) path: Vec<Value>,
    pub(super) site: Site,
    /// Such as `on_turn of cinder_warden`.
    pub(crate) name: String,
    /// The monster or creature that it belongs to, if it belongs to one.
    pub(crate) owner: Option<Template>,
}

impl Callback {
    /// Whether a script's author wrote it.
    pub(crate) fn is_written(&self) -> bool {
        !self.path.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Audience {
    Everyone,
    Holders(Status),
    Ruleset(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Listener {
    pub(super) topic: Topic,
    pub(super) callback: CallbackId,
    pub(super) audience: Audience,
}

/// All the `monster` blocks for one monster, merged.
#[derive(Debug, Default)]
pub(crate) struct Boss {
    pub(super) listeners: Vec<Listener>,
    pub(super) interest: HookSet,
    /// What the boss library reads.
    pub(super) plan: Value,
    /// What the library's work is counted under.
    pub(super) library: Option<CallbackId>,
    pub(super) has_phases: bool,
    pub(super) has_turns: bool,
    pub(super) has_immunities: bool,
    pub(super) has_last_stand: bool,
    /// The name, if any, and position of each phase.
    pub(crate) phases: Vec<(Option<String>, Site)>,
    pub(crate) summons: Vec<Template>,
}

/// One entry of a list of moves.
#[derive(Debug)]
pub(crate) struct ListedMove {
    pub(crate) owner: Template,
    pub(super) pack: usize,
    pub(super) fields: Fields,
    pub(super) aim: Aim,
    pub(crate) site: Site,
    /// Such as `phase 2` or `enrage`.
    pub(crate) list: String,
    /// Such as `attack 2 x2` or `Fire Breath`.
    pub(crate) label: String,
}

/// Something fixed that a phase does, made ready at load.
#[derive(Debug)]
pub(super) enum Effect {
    Edits(Edits),
    Line(String),
    Cues(Vec<(String, Fields)>),
}

#[derive(Debug)]
pub(super) struct RulesetDefinition {
    pub(super) name: String,
    pub(super) vocabulary: Vocabulary,
    /// The stats of a creature that does not give its own.
    pub(super) defaults: Edits,
    pub(super) round_ms: i64,
    pub(super) next_actor: CallbackId,
    pub(super) orders: CallbackId,
    pub(super) perform: CallbackId,
    pub(super) auto: CallbackId,
    pub(super) can: Option<CallbackId>,
    pub(super) check: Option<CallbackId>,
    pub(super) describe: Option<CallbackId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Creature {
    pub(crate) key: String,
    pub(crate) name: String,
    pub(crate) ruleset: usize,
    pub(super) pack: usize,
    /// The creature whose scripts it runs: itself, unless a fight altered it.
    pub(super) original: Template,
    pub(super) actor: Actor,
    pub(super) state: Fields,
}

/// A fight of a Lua ruleset.
#[derive(Debug)]
pub(crate) struct LuaFight {
    pub(crate) key: String,
    pub(crate) name: String,
    pub(crate) ruleset: usize,
    pub(crate) party: Vec<Template>,
    pub(crate) monsters: Vec<Template>,
    pub(super) state: Fields,
}

pub(crate) struct Program {
    pub(crate) library: Arc<Library>,
    pub(crate) callbacks: Vec<Callback>,
    /// Those that are not one monster's, in load order.
    pub(super) listeners: Vec<Listener>,
    pub(super) bosses: BTreeMap<Template, Boss>,
    pub(crate) listed_moves: Vec<ListedMove>,
    pub(super) effects: Vec<(Effect, Site)>,
    pub(super) statuses: StatusTable,
    /// By pack, whether it or a pack that it requires declares a `ruleset`.
    pub(super) has_ruleset: Vec<bool>,
    pub(crate) move_names: Vec<String>,
    pub(super) move_callbacks: Vec<CallbackId>,
    pub(super) policies: Vec<(String, CallbackId)>,
    pub(super) rulesets: Vec<RulesetDefinition>,
    pub(super) creatures: Vec<Creature>,
    pub(crate) fights: Vec<LuaFight>,
    /// Each `param`, with its value if the script asked for it at load.
    pub(crate) params: BTreeMap<String, Option<f64>>,
    /// By unit, whether it ran at load and so may declare. Empty during the load itself.
    pub(super) indexed: Vec<bool>,
    retail_vocabulary: Vocabulary,
}

impl Program {
    pub(super) fn empty(library: Arc<Library>) -> Program {
        Program {
            library,
            callbacks: Vec::new(),
            listeners: Vec::new(),
            bosses: BTreeMap::new(),
            listed_moves: Vec::new(),
            effects: Vec::new(),
            statuses: StatusTable::new(),
            has_ruleset: Vec::new(),
            move_names: Vec::new(),
            move_callbacks: Vec::new(),
            policies: Vec::new(),
            rulesets: Vec::new(),
            creatures: Vec::new(),
            fights: Vec::new(),
            params: BTreeMap::new(),
            indexed: Vec::new(),
            retail_vocabulary: retail::PreparedFight::vocabulary(),
        }
    }

    pub(crate) fn setting(&self, party: Vec<Template>, waves: Vec<Wave>) -> Setting {
        Setting {
            party,
            waves,
            statuses: self.status_names().map(str::to_owned).collect(),
            moves: self.move_names.clone(),
            revision: self.library.revision,
        }
    }

    pub(super) fn callback(&self, id: CallbackId) -> Option<&Callback> {
        self.callbacks.get(id.index())
    }

    pub(crate) fn place(&self, site: &Site) -> Option<Place> {
        self.library.site_place(site)
    }

    pub(crate) fn callback_place(&self, callback: &Callback) -> Option<Place> {
        self.place(&callback.site)
    }

    /// The id of the pack that declares a callback.
    pub(crate) fn callback_pack(&self, callback: &Callback) -> Option<&str> {
        self.library.pack_id(self.library.units.get(callback.unit).map(|unit| unit.pack))
    }

    /// ` (file:line)`, to follow a name.
    pub(super) fn whereabouts(&self, site: &Site) -> String {
        self.place(site).map(|place| format!(" ({}:{})", place.file, place.line)).unwrap_or_default()
    }

    /// A callback's name and line.
    pub(super) fn cite(&self, id: CallbackId) -> String {
        self.callback(id).map(|callback| callback.name.clone() + &self.whereabouts(&callback.site)).unwrap_or_default()
    }

    pub(super) fn vocabulary(&self, ruleset: Option<usize>) -> &Vocabulary {
        ruleset
            .and_then(|ruleset| self.rulesets.get(ruleset))
            .map_or(&self.retail_vocabulary, |rules| &rules.vocabulary)
    }

    pub(crate) fn boss(&self, template: Template) -> Option<&Boss> {
        self.bosses.get(&self.creature(template).map_or(template, |creature| creature.original))
    }

    /// Creatures are numbered from here, above any monster.
    pub(super) const FIRST_CREATURE: usize = 1 << 16;

    pub(crate) fn creature(&self, template: Template) -> Option<&Creature> {
        self.creatures.get(template.index().checked_sub(Self::FIRST_CREATURE)?)
    }

    /// The creatures as declared, without the variants that fights make of them.
    pub(crate) fn declared_creatures(&self) -> impl Iterator<Item = &Creature> + Clone {
        let numbered = (Self::FIRST_CREATURE..).zip(&self.creatures);
        numbered.filter(|(number, creature)| creature.original.index() == *number).map(|(_, creature)| creature)
    }

    /// A creature's numbers by name.
    pub(crate) fn creature_figures(&self, creature: &Creature) -> Fields {
        let stats = self.vocabulary(Some(creature.ruleset)).stats.iter().zip(creature.actor.stats);
        let stats = stats.map(|(spec, value)| (spec.name.clone(), super::data::number(spec.shown(value))));
        let pools = [("level", creature.actor.level), ("hp", creature.actor.max_hp), ("mp", creature.actor.max_mp)];
        pools.into_iter().map(|(name, value)| (name.to_owned(), value.into())).chain(stats).collect()
    }

    pub(crate) fn find_creature(&self, written: &str) -> Result<&Creature, Unknown> {
        let key = written.split_once(':').map_or(written, |(_, key)| key);
        let found = self.declared_creatures().find(|creature| creature.key == key);
        found.ok_or_else(|| Unknown::new("creature", written, self.declared_creatures().map(|it| &it.key)))
    }

    /// A monster by key, name or id. Creatures are the monsters of a Lua ruleset.
    pub(super) fn find_monster(&self, written: &Value, pack: Option<usize>) -> Result<Template, String> {
        let (content, from) = (&self.library.content, self.library.pack_id(pack));
        let Some(name) = written.as_str() else {
            let id = written.as_i64().or_else(|| written.get("id")?.as_i64());
            return content.retail_monster(id.ok_or("a monster is given by its key, its name or its id")?);
        };
        let monster = content.find_monster(name, from);
        let is_own = |template: &Template| name.contains(':') || (pack.is_some() && self.pack_of(*template) == pack);
        let found = match self.find_creature(name) {
            _ if monster.as_ref().is_ok_and(is_own) => monster,
            Ok(creature) => Ok(creature.original),
            Err(unknown) => monster.map_err(|no_monster| if unknown.has_near_name() { unknown } else { no_monster }),
        };
        Ok(found?)
    }

    /// These monsters, and those that their phases summon, and so on.
    pub(crate) fn with_summons(&self, monsters: impl IntoIterator<Item = Template>) -> Vec<Template> {
        let mut found: indexmap::IndexSet<Template> = monsters.into_iter().collect();
        let mut next = 0;
        while let Some(monster) = found.get_index(next) {
            found.extend(self.boss(*monster).iter().flat_map(|boss| boss.summons.iter().copied()));
            next += 1;
        }
        found.into_iter().collect()
    }

    /// The retail-rules spells in these monsters' lists of moves.
    pub(crate) fn listed_spells(&self, monsters: &[Template]) -> impl Iterator<Item = retail::SpellId> {
        self.listed_moves.iter().filter(|listed| monsters.contains(&listed.owner)).filter_map(|listed| {
            self.library
                .content
                .spells
                .find_value(listed.fields.get("spell")?, self.library.pack_id(Some(listed.pack)))
                .ok()
        })
    }

    pub(crate) fn ruleset_of(&self, template: Template) -> Option<usize> {
        self.creature(template).map(|creature| creature.ruleset)
    }

    /// The pack that defines a monster or creature.
    pub(super) fn pack_of(&self, template: Template) -> Option<usize> {
        match self.creature(template) {
            Some(creature) => Some(creature.pack),
            None => self.library.pack_named(self.monster(template)?.label.pack.as_deref()?),
        }
    }

    pub(super) fn monster(&self, template: Template) -> Option<&retail::Monster> {
        self.library.content.monster(template)
    }

    pub(crate) fn key_of(&self, template: Template) -> &str {
        let creature = self.creature(template).map(|creature| creature.key.as_str());
        creature.or_else(|| Some(&self.monster(template)?.label.key)).unwrap_or_default()
    }

    /// Legaia's statuses, and then those that scripts declare.
    pub(crate) fn status_names(&self) -> impl Iterator<Item = &str> {
        self.statuses.names()
    }

    /// The statuses that scripts declare.
    pub(crate) fn declared_statuses(&self) -> impl Iterator<Item = &str> {
        self.statuses.names_in(StatusScope::LuaRuleset)
    }

    /// Finds a status of a Lua ruleset's fights, or with `None` of Legaia's.
    pub(crate) fn find_status_of(&self, ruleset: Option<usize>, name: &str) -> Result<Status, String> {
        self.statuses.find(name, StatusScope::of(ruleset))
    }

    /// Whose statuses a pack's scripts name, outside any fight.
    pub(super) fn status_scope(&self, pack: usize) -> StatusScope {
        if self.has_ruleset.get(pack) == Some(&true) { StatusScope::LuaRuleset } else { StatusScope::Retail }
    }

    pub(crate) fn policy_names(&self) -> impl Iterator<Item = &str> {
        self.policies.iter().map(|(name, _)| name.as_str())
    }

    pub(crate) fn find_policy(&self, name: &str) -> Option<CallbackId> {
        self.policies.iter().find(|(known, _)| known == name).map(|(_, callback)| *callback)
    }

    pub(crate) fn ruleset_name(&self, ruleset: usize) -> &str {
        self.rulesets.get(ruleset).map_or("", |rules| &rules.name)
    }
}
