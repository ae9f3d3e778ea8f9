//! The games that scripts declare: their rulesets, creatures, fights and scenes.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{ActionTable, CallbackId, Growth, PartyRules, Program};
use crate::battle::{Actor, Fields, Quantity, Reason, Status, Template, Vocabulary};
use crate::pack::Place;
use crate::script::declarations::edits::Edits;
use crate::script::declarations::native::NativeGame;
use crate::script::sandbox::data;
use crate::text::Unknown;

#[derive(Debug)]
pub(in crate::script) struct RulesetDefinition {
    pub(in crate::script) name: String,
    pub(in crate::script) vocabulary: Vocabulary,
    /// The stats of a creature that does not give its own.
    pub(in crate::script) defaults: Edits,
    pub(in crate::script) round_ms: i64,
    /// Whether the block gives `round_ms`. If so, the ruleset is known to have a clock before any time has passed.
    pub(in crate::script) declares_clock: bool,
    pub(in crate::script) party: PartyRules,
    pub(in crate::script) actions: ActionTable,
    /// Whether only the actions that `orders` lists are legal.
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
    pub(in crate::script) describe_order: Option<CallbackId>,
    pub(in crate::script) describe_map: Option<CallbackId>,
    pub(in crate::script) strike: Option<CallbackId>,
    pub(in crate::script) upcoming: Option<CallbackId>,
    /// The status of an actor that is guarding.
    pub(in crate::script) guard: Option<Status>,
    /// The status of a hero who is down.
    pub(in crate::script) fallen: Option<Status>,
    /// Set if the rules are Rust's. Of the functions above, such a game has only `describe`.
    pub(in crate::script) native: Option<NativeRules>,
}

#[derive(Debug)]
pub(in crate::script) struct NativeRules {
    pub(in crate::script) game: &'static NativeGame,
    /// What the game has made of its block.
    pub(in crate::script) data: Arc<dyn Any + Send + Sync>,
    /// The keys that `rates` may have.
    pub(in crate::script) rate_names: Vec<String>,
    /// The element of a creature that names none.
    pub(in crate::script) usual_element: u8,
}

/// What the target rule `healer` goes by.
#[derive(Debug)]
pub(in crate::script) enum Healer {
    /// The slot of a stat.
    Stat(usize),
    /// Actors who know one of these skills come first, and then those with the most MP.
    Skills(BTreeSet<String>),
}

/// A hero or a monster of a Lua ruleset.
#[derive(Clone, Debug)]
pub(crate) struct Creature {
    pub(crate) key: String,
    pub(crate) name: String,
    pub(crate) ruleset: usize,
    pub(in crate::script) pack: usize,
    /// The creature as declared. A fight's variant has a template of its own, but runs the original's scripts.
    pub(in crate::script) original: Template,
    /// The figures before growth and gear.
    pub(in crate::script) actor: Actor,
    pub(crate) state: Fields,
    /// The keys that a native game reads for itself, such as `drops`.
    pub(crate) game_fields: Fields,
    pub(in crate::script) data: Fields,
    pub(in crate::script) growth: Vec<Growth>,
    /// Each skill with the level at which it is learned, the earliest first.
    pub(crate) skills: Vec<(String, i64)>,
    /// Each piece with the level from which a new hero wears it, the earliest first.
    pub(in crate::script) gear: Vec<(String, i64)>,
    /// The types and the keys of the gear that the creature may wear. With `None` it may wear any.
    pub(in crate::script) wears: Option<Vec<String>>,
    /// The level that an entrant's table gives, which then holds whatever the fight is meant for.
    pub(crate) entrant_level: Option<i64>,
    /// Where each figure that comes from a data file is written.
    pub(crate) data_places: BTreeMap<String, Place>,
    /// ` (FILE:LINE)` of the declaration.
    pub(in crate::script) citation: Reason,
    /// ` (FILE:LINE)` of `growth`.
    pub(in crate::script) growth_citation: Reason,
    /// ` (FILE:LINE)` of each figure that is written. Of two entries for a figure, the later one counts.
    pub(in crate::script) figure_citations: Vec<(Quantity, Reason)>,
}

/// A fight of a Lua ruleset.
#[derive(Clone, Debug, Default)]
pub(crate) struct LuaFight {
    pub(crate) key: String,
    pub(crate) name: String,
    pub(crate) ruleset: usize,
    /// Empty if the fight uses the ruleset's party.
    pub(crate) party: Vec<Template>,
    /// The opening line-up first.
    pub(crate) waves: Vec<Vec<Template>>,
    pub(crate) state: Fields,
}

/// A place where a Lua ruleset's fights come at random.
#[derive(Debug)]
pub(crate) struct LuaScene {
    pub(crate) key: String,
    pub(crate) ruleset: usize,
    pub(crate) level: Option<u8>,
    /// The fewest and the most steps between two fights.
    pub(crate) steps: [u16; 2],
    /// Each fight with its weight.
    pub(crate) fights: Vec<(LuaFight, u32)>,
}

impl Creature {
    pub(crate) fn template(&self) -> Template {
        self.original
    }

    /// The level that the creature is declared with.
    pub(crate) fn level(&self) -> i64 {
        self.actor.level
    }

    /// What a new creature of this level wears. A later piece takes the slot of an earlier one.
    pub(in crate::script) fn gear_at(&self, level: i64, rules: &PartyRules) -> Vec<String> {
        let mut worn = Vec::new();
        for (name, _) in self.gear.iter().filter(|(_, from_level)| *from_level <= level) {
            // Every name was checked at load.
            _ = rules.wear(&mut worn, name, true);
        }
        worn
    }

    pub(in crate::script) fn check_wearer(&self, rules: &PartyRules, gear: &str) -> Result<(), String> {
        let (Some(wears), Some(gear_type)) = (&self.wears, &rules.find_gear(gear)?.gear_type) else { return Ok(()) };
        if wears.iter().any(|allowed| allowed == gear || allowed == gear_type) {
            return Ok(());
        }
        Err(format!("`{}` cannot wear `{gear}`: its `wears` does not list `{gear_type}`", self.key))
    }
}

impl Program {
    pub(crate) const MAX_HEROES: usize = 64;
    /// Creatures are numbered from here, above any monster.
    pub(in crate::script) const FIRST_CREATURE: usize = 1 << 16;

    /// The vocabulary of a Lua ruleset, or with `None` of the built-in game.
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

    /// What events call each skill that a creature knows as an action at `level`, or else at its own level.
    pub(crate) fn skill_names(&self, template: Template, level: Option<u8>) -> Vec<&str> {
        let Some(creature) = self.creature(template) else { return Vec::new() };
        let level = level.map_or(creature.actor.level, i64::from);
        let mut names = Vec::new();
        for (skill, learned_at) in &creature.skills {
            if *learned_at <= level
                && let Some(action) = self.rulesets[creature.ruleset].actions.get("skill", skill)
            {
                names.push(action.label.name.as_str());
            }
        }
        names
    }

    /// The creatures as declared, without the variants that fights make of them.
    pub(crate) fn declared_creatures(&self) -> impl Iterator<Item = &Creature> + Clone {
        let numbered = (Self::FIRST_CREATURE..).zip(&self.creatures);
        numbered.filter(|(number, creature)| creature.original.index() == *number).map(|(_, creature)| creature)
    }

    /// Every creature and variant, each with its own template.
    pub(crate) fn all_creatures(&self) -> impl Iterator<Item = (Template, &Creature)> {
        (Self::FIRST_CREATURE as u32..).map(Template).zip(&self.creatures)
    }

    /// The numbers of the rulesets that are written in Lua.
    pub(crate) fn lua_rulesets(&self) -> impl Iterator<Item = usize> {
        (0..self.rulesets.len()).filter(|ruleset| self.rulesets[*ruleset].native.is_none())
    }

    /// Each native game that has read its block into a `T`, with the number of its ruleset.
    pub(crate) fn native_games<T: Any + Send + Sync>(&self) -> impl Iterator<Item = (usize, Arc<T>)> {
        self.rulesets.iter().enumerate().filter_map(|(ruleset, definition)| {
            let data = Arc::clone(&definition.native.as_ref()?.data);
            Some((ruleset, data.downcast().ok()?))
        })
    }

    pub(crate) fn has_native_game(&self) -> bool {
        self.rulesets.iter().any(|definition| definition.native.is_some())
    }

    /// Checks an action table against the actions that a ruleset declares.
    pub(crate) fn check_action(&self, ruleset: usize, fields: &Fields) -> Result<(), String> {
        self.rulesets[ruleset].actions.check(fields)
    }

    /// Refuses a piece of gear that a creature may not wear.
    pub(crate) fn check_wearer(&self, template: Template, gear: &str) -> Result<(), String> {
        match self.creature(template) {
            Some(creature) => creature.check_wearer(self.party_rules(creature.ruleset), gear),
            None => Ok(()),
        }
    }

    /// A creature's numbers by name.
    pub(crate) fn creature_figures(&self, creature: &Creature) -> Fields {
        self.figures_of(creature.ruleset, &creature.actor)
    }

    /// An actor's level, maximum HP and MP, and stats, by name.
    pub(crate) fn figures_of(&self, ruleset: usize, actor: &Actor) -> Fields {
        let mut figures = Fields::new();
        figures.insert("level".to_owned(), actor.level.into());
        figures.insert("hp".to_owned(), actor.max_hp.into());
        figures.insert("mp".to_owned(), actor.max_mp.into());
        for (stat, stored) in self.vocabulary(Some(ruleset)).stats.iter().zip(actor.stats) {
            figures.insert(stat.name.clone(), data::number(stat.shown(stored)));
        }
        figures
    }

    /// Creatures' keys are unique across packs, so the pack in `PACK:key` is ignored.
    pub(crate) fn find_creature(&self, written: &str) -> Result<&Creature, Unknown> {
        let key = written.split_once(':').map_or(written, |(_, key)| key);
        let found = self.creatures_by_key.get(key).and_then(|template| self.creature(*template));
        found.ok_or_else(|| Unknown::new("creature", written, self.declared_creatures().map(|creature| &creature.key)))
    }

    /// Looks up the creature that `name` means to the pack `from`. `None` if the name means a built-in game's monster.
    pub(crate) fn find_foe(&self, name: &str, from: Option<&str>) -> Option<Result<&Creature, Unknown>> {
        let pack = from.and_then(|id| self.library.pack_named(id));
        let found = self.find_monster(&name.into(), pack);
        let is_monster = found.is_ok_and(|template| self.creature(template).is_none());
        if is_monster { None } else { Some(self.find_creature(name)) }
    }

    /// Makes a fight that no block declares. If the ruleset has no party, its first fight lends a party and a state.
    pub(crate) fn fight_against(&self, ruleset: usize, key: &str, monsters: Vec<Template>) -> Result<LuaFight, String> {
        let seats = self.vocabulary(Some(ruleset)).monster_seats;
        if monsters.len() > seats {
            return Err(format!("`{key}` has {} monsters, and the ruleset seats {seats}", monsters.len()));
        }
        let mut base = LuaFight::default();
        if self.party_rules(ruleset).heroes.is_empty()
            && let Some(first_fight) = self.fights.iter().find(|fight| fight.ruleset == ruleset)
        {
            base = first_fight.clone();
        }
        let creatures = monsters.iter().filter_map(|template| self.creature(*template));
        let names: Vec<&str> = creatures.map(|creature| creature.name.as_str()).collect();
        Ok(LuaFight { key: key.to_owned(), name: names.join(", "), ruleset, waves: vec![monsters], ..base })
    }

    /// Every name that an `action` event can have under a ruleset. Empty if the ruleset declares no `actions`.
    pub(crate) fn action_names(&self, ruleset: usize) -> Vec<&str> {
        let actions = &self.rulesets[ruleset].actions;
        if actions.is_empty() {
            return Vec::new();
        }
        actions.names().chain(self.move_names()).collect()
    }

    /// The monster or creature whose scripts `template` runs.
    pub(crate) fn original(&self, template: Template) -> Template {
        self.creature(template).map_or(template, |creature| creature.original)
    }
}
