//! `ruleset` blocks: the rules of a game that is written in Lua.

use std::collections::BTreeSet;

use super::callbacks::{Owner, block_keys};
use super::node::Node;
use super::{Block, action_list, party};
use crate::battle::{MAX_POINTS, OrderTiming, STAT_SLOTS, StatSpec, Statuses, Vocabulary};
use crate::script::declarations::edits::Edits;
use crate::script::declarations::program::{
    ActionTable, Audience, CallbackId, Healer, PartyRules, Program, RulesetDefinition,
};
use crate::script::declarations::signatures::{self, ACTOR_HOOKS, BATTLE_HOOKS};
use crate::text;

const FUNCTION_KEYS: [&str; 11] = [
    "next_actor",
    "orders",
    "perform",
    "auto",
    "can",
    "check",
    "describe",
    "describe_order",
    "describe_map",
    "strike",
    "upcoming",
];
const SETTING_KEYS: [&str; 13] = [
    "stats",
    "defaults",
    "fractional",
    "pools",
    "elements",
    "seats",
    "round_ms",
    "orders_at",
    "actions",
    "strict",
    "target_rules",
    "guard",
    "fallen",
];
const MAX_SEATS: u8 = 64;
const DEFAULT_SEATS: i64 = 8;
const DEFAULT_ROUND_MS: i64 = 6000;
const MAX_ROUND_MS: u32 = 3_600_000;
const MAX_ELEMENTS: usize = 64;
/// Stands for a function that [`read_callbacks`] has yet to number, or that a native game does not have.
const NO_FUNCTION: CallbackId = CallbackId(0);

impl RulesetDefinition {
    pub(super) fn new(name: &str, vocabulary: Vocabulary, party: PartyRules) -> RulesetDefinition {
        RulesetDefinition {
            name: name.to_owned(),
            vocabulary,
            party,
            defaults: Edits::default(),
            round_ms: DEFAULT_ROUND_MS,
            declares_clock: false,
            actions: ActionTable::default(),
            strict: false,
            attack_stat: None,
            healer: Healer::Skills(BTreeSet::new()),
            next_actor: NO_FUNCTION,
            orders: NO_FUNCTION,
            perform: NO_FUNCTION,
            auto: NO_FUNCTION,
            can: None,
            check: None,
            describe: None,
            describe_order: None,
            describe_map: None,
            strike: None,
            upcoming: None,
            guard: None,
            fallen: None,
            native: None,
        }
    }
}

/// Adds the ruleset, with all but its functions and its heroes.
pub(super) fn read_settings(program: &mut Program, block: &Block, name: &str) -> Option<()> {
    let body = &block.body;
    let hook_keys = block_keys(&[&ACTOR_HOOKS[..], &BATTLE_HOOKS[..]].concat(), &[]);
    body.record(&[&SETTING_KEYS[..], &party::RULESET_KEYS, &FUNCTION_KEYS, &hook_keys].concat())?;
    let vocabulary = read_vocabulary(body, &[]);
    let mut defaults = Edits::default();
    add_defaults(&mut defaults, body, &vocabulary);
    let party = party::read_rules(body, &vocabulary);
    let (attack_stat, healer) = action_list::read_target_rules(body, &vocabulary, &party);
    program.rulesets.push(RulesetDefinition {
        defaults,
        round_ms: body.whole_at("round_ms", 1..=MAX_ROUND_MS).unwrap_or(DEFAULT_ROUND_MS),
        declares_clock: body.get("round_ms").is_some(),
        actions: action_list::read_actions(body),
        strict: body.flag_at("strict"),
        attack_stat,
        healer,
        ..RulesetDefinition::new(name, vocabulary, party)
    });
    Some(())
}

/// `own_stats` are those that the game has before any that `body` lists.
pub(super) fn read_vocabulary(body: &Node, own_stats: &[&str]) -> Vocabulary {
    let elements = body.names_of("elements", MAX_ELEMENTS);
    Vocabulary {
        stats: read_stats(body, own_stats),
        stat_groups: Vec::new(),
        elements: elements.into_iter().map(|(name, _)| name.to_owned()).collect(),
        monster_seats: body.whole_at("seats", 1..=MAX_SEATS).unwrap_or(DEFAULT_SEATS) as usize,
        incapacitating: Statuses::NONE,
        helpless: Statuses::NONE,
        timing: body.get("orders_at").and_then(|node| read_timing(&node)).unwrap_or(OrderTiming::OwnTurn),
    }
}

/// Reads `stats`, and the lists `fractional` and `pools` that qualify some of the stats.
fn read_stats(body: &Node, own_stats: &[&str]) -> Vec<StatSpec> {
    let spec_of = |name: &str| StatSpec {
        name: name.to_owned(),
        pool: false,
        least: -MAX_POINTS,
        most: MAX_POINTS,
        continuous: false,
        announced: true,
    };
    let mut stats: Vec<StatSpec> = own_stats.iter().map(|name| spec_of(name)).collect();
    for (name, node) in body.names_of("stats", STAT_SLOTS - own_stats.len()) {
        if !signatures::may_name_a_stat(name) || stats.iter().any(|stat| stat.name == name) {
            node.error(&format!("an actor already has `{name}`; give the stat another name"));
        }
        stats.push(spec_of(name));
    }
    for (_, node) in body.names_of("fractional", STAT_SLOTS) {
        if let Some(slot) = find_stat(&node, &stats) {
            stats[slot].continuous = true;
        }
    }
    for (_, node) in body.names_of("pools", STAT_SLOTS) {
        if let Some(slot) = find_stat(&node, &stats) {
            stats[slot].pool = true;
        }
    }
    stats
}

/// The slot of the stat that `node` names.
pub(super) fn find_stat(node: &Node, stats: &[StatSpec]) -> Option<usize> {
    let name = node.text()?;
    let slot = stats.iter().position(|stat| stat.name == name);
    slot.or_else(|| node.refuse(&text::unknown("stat", name, stats.iter().map(|stat| &stat.name))))
}

fn read_timing(node: &Node) -> Option<OrderTiming> {
    match node.text()? {
        "turn" => Some(OrderTiming::OwnTurn),
        "round_start" => Some(OrderTiming::RoundStart),
        other => node.refuse(&text::unknown("time for orders", other, ["turn", "round_start"])),
    }
}

/// Adds the `defaults` of `body`.
pub(super) fn add_defaults(defaults: &mut Edits, body: &Node, vocabulary: &Vocabulary) -> Option<()> {
    let node = body.get("defaults")?;
    let stat_names: Vec<&str> = vocabulary.stats.iter().map(|stat| stat.name.as_str()).collect();
    node.record(&stat_names)?;
    for name in stat_names {
        if let Some(default) = node.get(name) {
            default.or_refuse(defaults.add(name, default.value, vocabulary));
        }
    }
    Some(())
}

/// Numbers the ruleset's hooks and functions. Also reads `guard` and `fallen`, whose statuses may be declared later.
pub(super) fn read_callbacks(program: &mut Program, block: &Block, name: &str) -> Option<()> {
    let body = &block.body;
    let ruleset = program.ruleset_named(name)?;
    let owner = Owner { name: &format!("ruleset {name}"), template: None, ruleset: Some(ruleset) };
    let hooks = [&ACTOR_HOOKS[..], &BATTLE_HOOKS[..]].concat();
    let listeners = program.read_listeners(body, &hooks, Audience::Ruleset(ruleset), owner);
    program.listeners.extend(listeners);
    program.rulesets[ruleset].describe = program.read_callback_at(body, "describe", owner);
    if block.game_part.is_some() {
        return Some(());
    }

    let [next_actor, orders, perform, auto] =
        ["next_actor", "orders", "perform", "auto"].map(|key| program.read_callback(&body.need(key)?, owner));
    let [can, check, strike, upcoming] =
        ["can", "check", "strike", "upcoming"].map(|key| program.read_callback_at(body, key, owner));
    let [describe_order, describe_map] =
        ["describe_order", "describe_map"].map(|key| program.read_callback_at(body, key, owner));
    let read_status =
        |key| body.get(key).and_then(|node| node.or_refuse(program.find_status_of(Some(ruleset), node.text()?)));
    let (guard, fallen) = (read_status("guard"), read_status("fallen"));

    let definition = &mut program.rulesets[ruleset];
    definition.can = can;
    definition.check = check;
    definition.strike = strike;
    definition.upcoming = upcoming;
    definition.describe_order = describe_order;
    definition.describe_map = describe_map;
    definition.guard = guard;
    definition.fallen = fallen;
    definition.next_actor = next_actor?;
    definition.orders = orders?;
    definition.perform = perform?;
    definition.auto = auto?;
    Some(())
}

/// The ruleset that the `ruleset` key of a creature, a fight or a scene names.
pub(super) fn find_ruleset(program: &Program, body: &Node) -> Option<usize> {
    let node = body.need("ruleset")?;
    let name = node.text()?;
    let known_names = program.rulesets.iter().map(|definition| &definition.name);
    program.ruleset_named(name).or_else(|| node.refuse(&text::unknown("ruleset", name, known_names)))
}
