//! The block of a [native game](crate::script::declarations::native), which is a ruleset, its creatures and its statuses
//! in one.

use std::collections::BTreeSet;

use serde_json::Value;

use super::callbacks::{Owner, block_keys};
use super::node::{Node, without_marks};
use super::{Block, creature, party, ruleset};
use crate::battle::{MAX_POINTS, Vocabulary};
use crate::pack::limits::LEVELS;
use crate::script::declarations::edits::Edits;
use crate::script::declarations::native::{NativeAction, NativeGame, Outline};
use crate::script::declarations::program::{
    ActionDefinition, CallbackId, Entry, EntryValue, Healer, NativeRules, Program, RulesetDefinition,
};
use crate::script::declarations::signatures::{ACTOR_HOOKS, BATTLE_HOOKS};
use crate::text;

/// The keys of a game's block that hold entries by key.
pub(super) const SECTIONS: [&str; 7] = ["heroes", "monsters", "classes", "skills", "items", "gear", "statuses"];
/// The keys that describe any entry, and that play no part in a fight but for `name`.
pub(super) const ABOUT_KEYS: [&str; 4] = ["name", "description", "price", "extra"];
const SETTING_KEYS: [&str; 11] = [
    "stats",
    "defaults",
    "fractional",
    "elements",
    "seats",
    "party",
    "bag",
    "exp_curve",
    "exp_for",
    "describe",
    "round_ms",
];
const MAX_ENTRIES: usize = 20_000;

/// What ties a block to the native game that it is a part of.
#[derive(Clone)]
pub(super) struct GamePart<'a> {
    pub(super) game: &'static NativeGame,
    pub(super) game_name: &'a str,
    /// What `lua/bosswright/` has declared: the `module`, the author's `data`, and the totals of its `exp_for`.
    declared: Node<'a>,
    /// The key of a creature or a status. `None` for the game's own block.
    pub(super) key: Option<&'a str>,
}

impl<'a> GamePart<'a> {
    /// The block of the class that `node` names.
    pub(super) fn find_class(&self, node: &Node) -> Option<Node<'a>> {
        let name = node.text()?;
        let data = self.declared.get("data")?;
        let classes = data.get("classes");
        if let Some(class) = classes.as_ref().and_then(|classes| classes.get(name)) {
            return Some(class);
        }
        let known = classes.and_then(|classes| classes.keys()).unwrap_or_default();
        node.refuse(&text::unknown("class", name, known))
    }
}

/// A `game` declaration as a `ruleset` block, and a block for each of its statuses and creatures.
pub(super) fn split<'a>(block: &Block<'a>) -> Option<Vec<Block<'a>>> {
    let declared = Node { is_copied: false, ..block.body.clone() };
    let body = declared.need("data")?.at_its_table();
    let name = Node { spot: body.spot, ..block.name.clone() };
    let module = declared.need("module")?.text()?;
    let games = body.report.library.native_games;
    let Some(game) = games.iter().find(|game| game.module == module) else {
        return body.refuse(&text::unknown("game", module, games.iter().map(|game| game.module)));
    };
    body.keys()?;
    let part = GamePart { game, game_name: name.text()?, declared, key: None };

    let mut blocks = vec![Block { kind: "ruleset", name, body: body.clone(), game_part: Some(part.clone()) }];
    for (section, kind) in [("statuses", "status"), ("heroes", "creature"), ("monsters", "creature")] {
        for (key, node) in body.entries_of(section) {
            let game_part = Some(GamePart { key: Some(key), ..part.clone() });
            blocks.push(Block { kind, name: node.clone(), body: node, game_part });
        }
    }
    Some(blocks)
}

/// Adds the game's ruleset, with all that needs no status and no creature.
pub(super) fn read_settings(program: &mut Program, body: &Node, part: &GamePart) -> Option<()> {
    let game = part.game;
    let hook_keys = block_keys(&[&ACTOR_HOOKS[..], &BATTLE_HOOKS[..]].concat(), &[]);
    body.record(&[&SECTIONS[..], &SETTING_KEYS, game.block_keys, &hook_keys].concat())?;
    for section in SECTIONS {
        let count = body.value[section].as_object().map_or(0, |entries| entries.len());
        if count > MAX_ENTRIES + 1 {
            body.error_at_key(section, &format!("`{section}` is past the limit of {MAX_ENTRIES} entries"));
        }
    }
    let own_stats: Vec<&str> = game.stats.iter().map(|(name, _)| *name).collect();
    let vocabulary = ruleset::read_vocabulary(body, &own_stats);
    let defaults = read_defaults(body, game, &vocabulary);

    let gear_keys = [&ABOUT_KEYS[..], game.gear_keys].concat();
    let items = body.get("items").and_then(|items| items.keys()).unwrap_or_default();
    let items = Some(items.into_iter().map(str::to_owned).collect());
    let mut party = party::read_belongings(body, &vocabulary, items, &gear_keys);
    party.exp_curve = read_exp_curve(body, part);
    for (key, node) in [body.entries_of("items"), body.entries_of("gear")].concat() {
        if let Some(price) = node.value["price"].as_f64() {
            party.prices.insert(key.to_owned(), price as i64);
        }
    }

    let mut definition = RulesetDefinition::new(part.game_name, vocabulary, party);
    definition.defaults = defaults;
    definition.attack_stat = super::action_list::default_attack_stat(&definition.vocabulary);
    program.rulesets.push(definition);
    Some(())
}

fn read_defaults(body: &Node, game: &NativeGame, vocabulary: &Vocabulary) -> Edits {
    let mut defaults = Edits::default();
    for (stat, value) in game.stats {
        body.or_refuse(defaults.add(stat, &Value::from(*value), vocabulary));
    }
    ruleset::add_defaults(&mut defaults, body, vocabulary);
    defaults
}

fn read_exp_curve(body: &Node, part: &GamePart) -> Vec<i64> {
    match (body.get("exp_curve"), body.get("exp_for")) {
        (Some(_), Some(function)) => function.refuse("give `exp_for` or `exp_curve`, not both").unwrap_or_default(),
        (Some(curve), None) => party::read_exp_curve(&curve),
        (None, Some(function)) => match part.declared.get("exp_totals") {
            Some(totals) => party::read_exp_curve(&Node { spot: function.spot, ..totals }),
            None => function.expected("a function").unwrap_or_default(),
        },
        (None, None) => (2..=i64::from(*LEVELS.end())).map(part.game.usual_exp_for).collect(),
    }
}

/// Has the game read its own part of the block. Every status has its name by now.
pub(super) fn read_own_part(program: &mut Program, body: &Node, part: &GamePart) -> Option<()> {
    let ruleset = program.ruleset_named(part.game_name)?;
    let guard_status = part.game.guard_status;
    // Two games of one kind share the status.
    if program.statuses.declared_mut(guard_status).is_none() {
        body.or_refuse(program.statuses.declare(guard_status, program.status_scope(body.pack())));
    }
    let guard = program.find_status_of(Some(ruleset), guard_status).ok();
    let outline = (part.game.read_block)(program, ruleset, body);
    add_outline(&mut program.rulesets[ruleset], part.game, outline);
    program.rulesets[ruleset].guard = guard;
    creature::check_classes(program, body, ruleset);
    for section in SECTIONS {
        for (key, node) in body.entries_of(section) {
            program.add_entry(read_entry(ruleset, section, key, &node));
        }
    }
    Some(())
}

fn add_outline(definition: &mut RulesetDefinition, game: &'static NativeGame, outline: Outline) {
    definition.vocabulary.timing = outline.timing;
    for slot in outline.pools {
        definition.vocabulary.stats[slot].pool = true;
    }
    let mut skills = BTreeSet::new();
    for action in outline.actions {
        if action.verb == "skill" {
            skills.insert(action.subject.clone());
        }
        let options = action.options.iter().map(|option| (*option).to_owned()).collect();
        let NativeAction { label, reach, site, .. } = action;
        let described = ActionDefinition { label, reach, options, is_only_for_fights: false, site };
        definition.actions.add(action.verb, &action.subject, described);
    }
    definition.party.skills = Some(skills);
    definition.healer = Healer::Skills(outline.healing_skills.into_iter().collect());
    let Outline { data, rate_names, usual_element, .. } = outline;
    definition.native = Some(NativeRules { game, data, rate_names, usual_element });
}

/// Checks the [`ABOUT_KEYS`] of an entry, and keeps all that the entry says.
fn read_entry(ruleset: usize, section: &'static str, key: &str, node: &Node) -> Entry {
    let name = node.text_at("name").unwrap_or_default().to_owned();
    if let Some(description) = node.get("description")
        && !description.value.is_string()
    {
        description.expected::<()>("text");
    }
    node.whole_at("price", 0..=MAX_POINTS);
    if let Some(extra) = node.get("extra")
        && !(extra.value.is_object() || extra.value.is_array())
    {
        extra.expected::<()>("a table");
    }
    let mut entry = Entry { ruleset, section, key: key.to_owned(), name, values: Vec::new() };
    add_values(&mut entry.values, node, "");
    entry
}

fn add_values(values: &mut Vec<EntryValue>, node: &Node, path: &str) {
    if node.is_record() {
        for (key, child) in node.entries().unwrap_or_default() {
            let child_path = if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
            add_values(values, &child, &child_path);
        }
        return;
    }
    let value = if node.is_function() { "a function".into() } else { without_marks(node.value) };
    let spot = node.spot;
    values.push(EntryValue { path: path.to_owned(), value, unit: spot.unit, position: spot.position, set: spot.set });
}

impl Program {
    /// Registers the function that `node` must be, as one of `owner`'s, such as `skill fire`.
    pub(crate) fn read_function(&mut self, node: &Node, owner: &str) -> Option<CallbackId> {
        self.read_callback(node, Owner::named(owner))
    }

    /// Checks the keys of a skill or an item, beside those that any entry has.
    pub(crate) fn check_entry_keys(node: &Node, own_keys: &[&str]) -> Option<()> {
        node.record(&[&ABOUT_KEYS[..], own_keys].concat())
    }
}

/// Reads a `rates` table, whose keys must be among `names`.
pub(crate) fn read_rates<'a>(node: &Node<'a>, names: &[String]) -> Vec<(&'a str, f64)> {
    const LARGEST: f64 = 1e9;
    let mut rates = Vec::new();
    for (name, rate) in node.entries().unwrap_or_default() {
        if !names.iter().any(|known| known == name) {
            rate.error(&text::unknown("element or status", name, names));
        } else if let Some(rate) = rate.number_in(-LARGEST..=LARGEST) {
            rates.push((name, rate));
        }
    }
    rates
}
