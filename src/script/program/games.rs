//! Games written in Lua: their rulesets, creatures and fights.

use super::{CallbackId, Program};
use crate::battle::{Actor, Fields, Template, Vocabulary};
use crate::script::data;
use crate::script::edits::Edits;
use crate::text::Unknown;

#[derive(Debug)]
pub(in crate::script) struct RulesetDefinition {
    pub(in crate::script) name: String,
    pub(in crate::script) vocabulary: Vocabulary,
    /// The stats of a creature that does not give its own.
    pub(in crate::script) defaults: Edits,
    pub(in crate::script) round_ms: i64,
    pub(in crate::script) next_actor: CallbackId,
    pub(in crate::script) orders: CallbackId,
    pub(in crate::script) perform: CallbackId,
    pub(in crate::script) auto: CallbackId,
    pub(in crate::script) can: Option<CallbackId>,
    pub(in crate::script) check: Option<CallbackId>,
    pub(in crate::script) describe: Option<CallbackId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Creature {
    pub(crate) key: String,
    pub(crate) name: String,
    pub(crate) ruleset: usize,
    pub(in crate::script) pack: usize,
    /// The creature whose scripts it runs: itself, unless a fight altered it.
    pub(in crate::script) original: Template,
    pub(in crate::script) actor: Actor,
    pub(in crate::script) state: Fields,
}

/// A fight of a Lua ruleset.
#[derive(Debug)]
pub(crate) struct LuaFight {
    pub(crate) key: String,
    pub(crate) name: String,
    pub(crate) ruleset: usize,
    pub(crate) party: Vec<Template>,
    pub(crate) monsters: Vec<Template>,
    pub(in crate::script) state: Fields,
}

impl Program {
    /// Creatures are numbered from here, above any monster.
    pub(in crate::script) const FIRST_CREATURE: usize = 1 << 16;

    pub(in crate::script) fn vocabulary(&self, ruleset: Option<usize>) -> &Vocabulary {
        ruleset
            .and_then(|ruleset| self.rulesets.get(ruleset))
            .map_or(&self.retail_vocabulary, |rules| &rules.vocabulary)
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
        let stats = self.vocabulary(Some(creature.ruleset)).stats.iter().zip(creature.actor.stats);
        let stats = stats.map(|(spec, value)| (spec.name.clone(), data::number(spec.shown(value))));
        let pools = [("level", creature.actor.level), ("hp", creature.actor.max_hp), ("mp", creature.actor.max_mp)];
        pools.into_iter().map(|(name, value)| (name.to_owned(), value.into())).chain(stats).collect()
    }

    pub(crate) fn find_creature(&self, written: &str) -> Result<&Creature, Unknown> {
        let key = written.split_once(':').map_or(written, |(_, key)| key);
        let found = self.declared_creatures().find(|creature| creature.key == key);
        found.ok_or_else(|| Unknown::new("creature", written, self.declared_creatures().map(|it| &it.key)))
    }

    /// The monster or creature whose scripts `template` runs.
    pub(crate) fn original(&self, template: Template) -> Template {
        self.creature(template).map_or(template, |creature| creature.original)
    }
}
