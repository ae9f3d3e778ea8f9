//! Games written in Lua: their rulesets, creatures, fights and scenes.

use std::collections::BTreeMap;

use super::{ActionTable, CallbackId, Growth, PartyRules, Program};
use crate::battle::{Actor, Fields, Status, Template, Vocabulary};
use crate::pack::Place;
use crate::script::declarations::edits::Edits;
use crate::script::sandbox::data;
use crate::text::Unknown;

#[derive(Debug)]
pub(in crate::script) struct RulesetDefinition {
    pub(in crate::script) name: String,
    pub(in crate::script) vocabulary: Vocabulary,
    /// The stats of a creature that does not give its own.
    pub(in crate::script) defaults: Edits,
    pub(in crate::script) round_ms: i64,
    /// It gave a `round_ms`, so it is known to have a clock before that first moves.
    pub(in crate::script) declares_clock: bool,
    pub(in crate::script) party: PartyRules,
    pub(in crate::script) actions: ActionTable,
    /// Only what `orders` lists is legal.
    pub(in crate::script) strict: bool,
    /// The slot of the stat that `highest_attack` goes by.
    pub(in crate::script) attack_stat: Option<usize>,
    pub(in crate::script) healer: Healer,
    pub(in crate::script) next_actor: CallbackId,
    pub(in crate::script) orders: CallbackId,
    pub(in crate::script) perform: CallbackId,
    pub(in crate::script) auto: CallbackId,
    pub(in crate::script) can: Option<CallbackId>,
    pub(in crate::script) check: Option<CallbackId>,
    pub(in crate::script) describe: Option<CallbackId>,
    pub(in crate::script) strike: Option<CallbackId>,
    pub(in crate::script) upcoming: Option<CallbackId>,
    /// The status of an actor that is guarding.
    pub(in crate::script) guard: Option<Status>,
}

/// What the target rule `healer` goes by.
#[derive(Debug)]
pub(in crate::script) enum Healer {
    /// The slot of a stat.
    Stat(usize),
    /// Those who know one of these skills come first, and then the most MP.
    Skills(Vec<String>),
}

#[derive(Clone, Debug)]
pub(crate) struct Creature {
    pub(crate) key: String,
    pub(crate) name: String,
    pub(crate) ruleset: usize,
    pub(in crate::script) pack: usize,
    /// The creature whose scripts it runs: itself, unless a fight altered it.
    pub(in crate::script) original: Template,
    /// Before growth and gear.
    pub(in crate::script) actor: Actor,
    pub(in crate::script) state: Fields,
    pub(in crate::script) data: Fields,
    pub(in crate::script) growth: Vec<Growth>,
    /// Each with the level that brings it, the earliest first.
    pub(in crate::script) skills: Vec<(String, i64)>,
    pub(in crate::script) gear: Vec<String>,
    /// Where each figure that comes from a data file is written.
    pub(crate) data_places: BTreeMap<String, Place>,
}

/// A fight of a Lua ruleset.
#[derive(Clone, Debug, Default)]
pub(crate) struct LuaFight {
    pub(crate) key: String,
    pub(crate) name: String,
    pub(crate) ruleset: usize,
    /// Empty if it leaves that to the ruleset.
    pub(crate) party: Vec<Template>,
    /// The opening line-up first.
    pub(crate) waves: Vec<Vec<Template>>,
    pub(in crate::script) state: Fields,
}

/// A place where a Lua ruleset's fights come at random.
#[derive(Debug)]
pub(crate) struct LuaScene {
    pub(crate) key: String,
    pub(crate) ruleset: usize,
    pub(crate) level: Option<u8>,
    /// The fewest and the most steps between two fights.
    pub(crate) steps: [u16; 2],
    /// Each with its weight.
    pub(crate) fights: Vec<(LuaFight, u32)>,
}

impl Creature {
    pub(crate) fn template(&self) -> Template {
        self.original
    }
}

impl Program {
    pub(crate) const MAX_HEROES: usize = 64;
    /// Creatures are numbered from here, above any monster.
    pub(in crate::script) const FIRST_CREATURE: usize = 1 << 16;

    pub(crate) fn vocabulary(&self, ruleset: Option<usize>) -> &Vocabulary {
        match ruleset.and_then(|ruleset| self.rulesets.get(ruleset)) {
            Some(definition) => &definition.vocabulary,
            None => self.library.built_in.vocabulary(),
        }
    }

    /// The vocabulary of each Lua ruleset, and then the built-in game's.
    pub(in crate::script) fn vocabularies(&self) -> impl Iterator<Item = &Vocabulary> {
        let of_rulesets = self.rulesets.iter().map(|definition| &definition.vocabulary);
        of_rulesets.chain([self.library.built_in.vocabulary()])
    }

    pub(in crate::script) fn ruleset_named(&self, name: &str) -> Option<usize> {
        self.rulesets.iter().position(|definition| definition.name == name)
    }

    pub(crate) fn ruleset_name(&self, ruleset: usize) -> &str {
        self.rulesets.get(ruleset).map_or("", |rules| &rules.name)
    }

    pub(crate) fn ruleset_of(&self, template: Template) -> Option<usize> {
        self.creature(template).map(|creature| creature.ruleset)
    }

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
        self.figures_of(creature.ruleset, &creature.actor)
    }

    pub(crate) fn figures_of(&self, ruleset: usize, actor: &Actor) -> Fields {
        let stats = self.vocabulary(Some(ruleset)).stats.iter().zip(actor.stats);
        let stats = stats.map(|(spec, value)| (spec.name.clone(), data::number(spec.shown(value))));
        let pools = [("level", actor.level), ("hp", actor.max_hp), ("mp", actor.max_mp)];
        pools.into_iter().map(|(name, value)| (name.to_owned(), value.into())).chain(stats).collect()
    }

    pub(crate) fn find_creature(&self, written: &str) -> Result<&Creature, Unknown> {
        let key = written.split_once(':').map_or(written, |(_, key)| key);
        let found = self.declared_creatures().find(|creature| creature.key == key);
        found.ok_or_else(|| Unknown::new("creature", written, self.declared_creatures().map(|it| &it.key)))
    }

    /// The creature that a fight's name means, unless that is a monster of the pack `from`.
    pub(crate) fn find_foe(&self, name: &str, from: Option<&str>) -> Option<Result<&Creature, Unknown>> {
        let found = self.find_monster(&name.into(), from.and_then(|id| self.library.pack_named(id)));
        let is_monster = found.is_ok_and(|template| self.creature(template).is_none());
        (!is_monster).then(|| self.find_creature(name))
    }

    /// A fight that nobody declared. With no party of the ruleset's, it is the first fight with other monsters.
    pub(crate) fn fight_against(&self, ruleset: usize, key: &str, monsters: Vec<Template>) -> Result<LuaFight, String> {
        let seats = self.vocabulary(Some(ruleset)).monster_seats;
        if monsters.len() > seats {
            return Err(format!("`{key}` has {} monsters, and the ruleset seats {seats}", monsters.len()));
        }
        let first = self.fights.iter().find(|fight| fight.ruleset == ruleset);
        let base = first.filter(|_| self.party_rules(ruleset).heroes.is_empty()).cloned().unwrap_or_default();
        let names = Vec::from_iter(monsters.iter().filter_map(|it| Some(self.creature(*it)?.name.as_str())));
        Ok(LuaFight { key: key.to_owned(), name: names.join(", "), ruleset, waves: vec![monsters], ..base })
    }

    /// The names that the `action` events of a ruleset that declares its `actions` can have.
    pub(crate) fn action_names(&self, ruleset: usize) -> Vec<&str> {
        let actions = &self.rulesets[ruleset].actions;
        actions.names().chain(self.move_names().filter(|_| !actions.is_empty())).collect()
    }

    /// The monster or creature whose scripts `template` runs.
    pub(crate) fn original(&self, template: Template) -> Template {
        self.creature(template).map_or(template, |creature| creature.original)
    }
}
