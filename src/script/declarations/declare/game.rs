//! The declarations of another game: `ruleset`, `creature` and `fight`.

use super::node::Node;
use super::{Block, Owner, action_list, hook_names, party};
use crate::battle::{
    Actor, Fields, MAX_POINTS, OrderTiming, Quantity, STAT_SLOTS, Side, StatSpec, Statuses, Template, Vocabulary,
};
use crate::pack::Override;
use crate::pack::limits::LATER_WAVES;
use crate::script::declarations::edits::{self, Edits};
use crate::script::declarations::program::{Audience, CallbackId, Creature, LuaFight, Program, RulesetDefinition};
use crate::script::declarations::signatures::{ACTOR_HOOKS, BATTLE_HOOKS, BUILT_IN_ACTOR_MEMBERS};
use crate::script::sandbox::data;
use crate::text;

const FUNCTIONS: [&str; 9] =
    ["next_actor", "orders", "perform", "auto", "can", "check", "describe", "strike", "upcoming"];
const SETTINGS: [&str; 12] = [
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
];
const TIMINGS: [(&str, OrderTiming); 2] = [("turn", OrderTiming::OwnTurn), ("round_start", OrderTiming::RoundStart)];
const MAX_SEATS: u8 = 64;
const DEFAULT_SEATS: i64 = 8;
const DEFAULT_ROUND_MS: i64 = 6000;
const MAX_ROUND_MS: u32 = 3_600_000;
const MAX_ELEMENTS: usize = 64;

pub(super) fn names<'a>(block: &Node<'a>, key: &str, most: usize) -> Vec<(&'a str, Node<'a>)> {
    let items = block.items_of(key);
    if let Some(extra) = items.get(most) {
        extra.refuse::<()>(&format!("past the limit of {most} in `{key}`"));
    }
    items.into_iter().take(most).filter_map(|item| Some((item.text()?, item))).collect()
}

fn read_defaults(node: &Node, vocabulary: &Vocabulary) -> Option<Edits> {
    let stats: Vec<&str> = vocabulary.stats.iter().map(|stat| stat.name.as_str()).collect();
    node.record(&stats)?;
    let mut defaults = Edits::default();
    for stat in stats.iter().filter_map(|stat| node.get(stat)) {
        stat.or_refuse(defaults.add(stat.key(), stat.value, vocabulary));
    }
    Some(defaults)
}

fn read_timing(node: &Node) -> Option<OrderTiming> {
    let name = node.text()?;
    let found = TIMINGS.iter().find(|(known, _)| *known == name).map(|(_, timing)| *timing);
    node.or_refuse(found.ok_or_else(|| text::unknown("time for orders", name, TIMINGS.map(|(name, _)| name))))
}

/// Reads all but the functions, which are numbered later, in load order.
pub(super) fn read_ruleset(program: &mut Program, block: &Block, name: &str) -> Option<()> {
    let body = &block.body;
    body.record(
        &SETTINGS
            .into_iter()
            .chain(party::RULESET_KEYS)
            .chain(FUNCTIONS)
            .chain(hook_names(&ACTOR_HOOKS))
            .chain(hook_names(&BATTLE_HOOKS))
            .collect::<Vec<_>>(),
    )?;
    let mut stats: Vec<StatSpec> = Vec::new();
    for (stat, node) in names(body, "stats", STAT_SLOTS) {
        if BUILT_IN_ACTOR_MEMBERS.contains(&stat) || stats.iter().any(|known| known.name == stat) {
            node.refuse::<()>(&format!("an actor already has `{stat}`; give the stat another name"));
        }
        stats.push(StatSpec {
            pool: false,
            name: stat.to_owned(),
            least: -MAX_POINTS,
            most: MAX_POINTS,
            continuous: false,
            announced: true,
        });
    }
    for key in ["fractional", "pools"] {
        for (stat, node) in names(body, key, STAT_SLOTS) {
            let unknown = text::unknown("stat", stat, stats.iter().map(|known| &known.name));
            if let Some(spec) = node.or_refuse(stats.iter_mut().find(|known| known.name == stat).ok_or(unknown)) {
                *if key == "pools" { &mut spec.pool } else { &mut spec.continuous } = true;
            }
        }
    }
    let vocabulary = Vocabulary {
        stats,
        stat_groups: Vec::new(),
        elements: names(body, "elements", MAX_ELEMENTS).into_iter().map(|(element, _)| element.to_owned()).collect(),
        monster_seats: body.get("seats").and_then(|seats| seats.whole(1..=MAX_SEATS)).unwrap_or(DEFAULT_SEATS) as usize,
        incapacitating: Statuses::NONE,
        helpless: Statuses::NONE,
        timing: body.get("orders_at").and_then(|node| read_timing(&node)).unwrap_or(OrderTiming::OwnTurn),
    };
    let defaults = body.get("defaults").and_then(|defaults| read_defaults(&defaults, &vocabulary)).unwrap_or_default();
    let party = party::read_rules(body, &vocabulary);
    let (attack_stat, healer) = action_list::read_target_rules(body, &vocabulary, &party);
    let unset = CallbackId(0);
    program.rulesets.push(RulesetDefinition {
        name: name.to_owned(),
        vocabulary,
        defaults,
        round_ms: body.get("round_ms").and_then(|length| length.whole(1..=MAX_ROUND_MS)).unwrap_or(DEFAULT_ROUND_MS),
        declares_clock: body.get("round_ms").is_some(),
        party,
        actions: action_list::read_actions(body),
        strict: body.get("strict").and_then(|strict| strict.flag()).unwrap_or(false),
        attack_stat,
        healer,
        next_actor: unset,
        orders: unset,
        perform: unset,
        auto: unset,
        can: None,
        check: None,
        describe: None,
        strike: None,
        upcoming: None,
        guard: None,
    });
    Some(())
}

pub(super) fn read_ruleset_callbacks(program: &mut Program, block: &Block, name: &str) -> Option<()> {
    let ruleset = program.rulesets.iter().position(|known| known.name == name)?;
    let owner = Owner { name: &format!("ruleset {name}"), template: None, ruleset: Some(ruleset) };
    let hooks = [&ACTOR_HOOKS[..], &BATTLE_HOOKS[..]].concat();
    let listeners = program.read_listeners(&block.body, &hooks, Audience::Ruleset(ruleset), owner);
    program.listeners.extend(listeners);
    let [next_actor, orders, perform, auto] =
        ["next_actor", "orders", "perform", "auto"].map(|key| program.read_callback(&block.body.need(key)?, owner));
    let [can, check, describe, strike, upcoming] = ["can", "check", "describe", "strike", "upcoming"]
        .map(|key| program.read_callback(&block.body.get(key)?, owner));
    let guard = block.body.get("guard").and_then(|it| it.or_refuse(program.find_status_of(Some(ruleset), it.text()?)));
    let rules = &mut program.rulesets[ruleset];
    (rules.can, rules.check, rules.describe) = (can, check, describe);
    (rules.strike, rules.upcoming, rules.guard) = (strike, upcoming, guard);
    (rules.next_actor, rules.orders, rules.perform, rules.auto) = (next_actor?, orders?, perform?, auto?);
    Some(())
}

pub(super) fn find_ruleset(program: &Program, block: &Node) -> Option<usize> {
    let node = block.need("ruleset")?;
    let (name, known) = (node.text()?, program.rulesets.iter().map(|rules| &rules.name));
    node.or_refuse(known.clone().position(|known| known == name).ok_or_else(|| text::unknown("ruleset", name, known)))
}

fn read_state(block: &Node) -> Option<Fields> {
    let node = block.get("state")?;
    node.or_refuse(data::record(node.plain()?, "`state`"))
}

impl Creature {
    /// Sets one figure. A creature starts with its pools full, so `hp` and `mp` are their maxima.
    fn alter(&mut self, key: &str, value: &serde_json::Value, vocabulary: &Vocabulary) -> Result<(), String> {
        let mut edits = Edits::default();
        match key {
            "level" => self.actor.level = value.as_f64().ok_or("`level` must be a number")?.floor() as i64,
            "hp" => edits.add(Quantity::MaxHp.name(vocabulary), value, vocabulary)?,
            "mp" => edits.add(Quantity::MaxMp.name(vocabulary), value, vocabulary)?,
            _ => edits.add(key, value, vocabulary)?,
        }
        edits.shape(&mut self.actor, vocabulary);
        (self.actor.hp, self.actor.mp) = (self.actor.max_hp, self.actor.max_mp);
        self.name = edits.name.unwrap_or_else(|| self.name.clone());
        Ok(())
    }

    /// Applies every key of `block` but `own_key`.
    fn alter_all(&mut self, block: &Node, own_key: &str, program: &Program) -> Option<()> {
        let vocabulary = program.vocabulary(Some(self.ruleset));
        let known: Vec<&str> = edits::keys(vocabulary).chain([own_key, "level"]).chain(party::CREATURE_KEYS).collect();
        block.record(&known)?;
        for key in block.keys()?.into_iter().filter(|key| known.contains(key) && ![own_key, "state"].contains(key)) {
            // A stat may have the name of one of the later keys.
            if party::CREATURE_KEYS.contains(&key) && Quantity::named(key, vocabulary).is_empty() {
                self.read_part(block, key, program);
            } else if let Some(node) = block.get(key) {
                node.or_refuse(self.alter(key, node.value, vocabulary));
                self.data_places.extend(node.place_in_data().map(|place| (key.to_owned(), place)));
            }
        }
        self.state.extend(read_state(block).unwrap_or_default());
        Some(())
    }
}

fn next_template(program: &Program) -> Template {
    Template((Program::FIRST_CREATURE + program.creatures.len()) as u32)
}

pub(super) fn read_creature(program: &mut Program, block: &Block, key: &str, overrides: &[Override]) -> Option<()> {
    if key.is_empty() || key.contains(['#', ':', ',']) {
        return block.name.refuse("a creature's key cannot be empty or hold `#`, `:` or `,`");
    }
    block.body.keys()?;
    let (ruleset, template) = (find_ruleset(program, &block.body)?, next_template(program));
    block.body.need("hp");
    let mut actor = Actor::new(template, Side::Monsters, 1);
    actor.level = 1;
    let (key, pack) = (key.to_owned(), block.body.pack());
    let (name, (state, data, growth, skills, gear, data_places)) = (key.clone(), Default::default());
    let mut creature = Creature {
        name,
        key,
        ruleset,
        pack,
        original: template,
        actor,
        state,
        data,
        growth,
        skills,
        gear,
        data_places,
    };
    let vocabulary = program.vocabulary(Some(ruleset));
    program.rulesets[ruleset].defaults.shape(&mut creature.actor, vocabulary);
    creature.alter_all(&block.body, "ruleset", program);
    for change in overrides.iter().filter(|change| change.key(1) == Some(&creature.key)).collect::<Vec<_>>() {
        let altered = change.figure().and_then(|(figure, value)| creature.alter(figure, &value, vocabulary));
        altered.unwrap_or_else(|refusal| block.body.report.add(change.fault(refusal)));
    }
    program.creatures.push(creature);
    Some(())
}

/// One fighter of a fight: a creature's key, or a table that names one and alters it for this fight.
fn read_entrant(program: &mut Program, node: &Node, ruleset: usize) -> Option<Template> {
    let key = if node.value.is_string() { node.clone() } else { node.keys().and_then(|_| node.need("creature"))? };
    let mut creature = key.or_refuse(program.find_creature(key.text()?).map_err(String::from))?.clone();
    if creature.ruleset != ruleset {
        return key.refuse(&format!("`{}` belongs to another ruleset", creature.key));
    } else if node.value.is_string() {
        return Some(creature.original);
    }
    creature.alter_all(node, "creature", program);
    let template = next_template(program);
    program.creatures.push(creature);
    Some(template)
}

/// A list of entrants: the `party`, the `monsters` or one of the `waves`.
pub(super) fn read_side(program: &mut Program, list: &Node, ruleset: usize) -> Option<Vec<Template>> {
    let (side, entrants) = (list.key(), list.items());
    let seats = if side == "party" { Program::MAX_HEROES } else { program.vocabulary(Some(ruleset)).monster_seats };
    if !(1..=seats).contains(&entrants.len()) {
        return list.refuse(&format!("`{side}` must list from 1 to {seats} creatures"));
    }
    Some(entrants.iter().filter_map(|entrant| read_entrant(program, entrant, ruleset)).collect())
}

pub(super) fn read_fight(program: &mut Program, block: &Block, key: &str) -> Option<()> {
    let body = &block.body;
    body.record(&["ruleset", "name", "party", "monsters", "waves", "state"])?;
    let ruleset = find_ruleset(program, body)?;
    let party = match body.get("party") {
        None if !program.party_rules(ruleset).heroes.is_empty() => Some(Vec::new()),
        _ => body.need("party").and_then(|list| read_side(program, &list, ruleset)),
    };
    let later = body.items_of("waves");
    if let Some(extra) = later.get(*LATER_WAVES.end()) {
        return extra.refuse(&format!("past the limit of {} in `waves`", LATER_WAVES.end()));
    }
    let lists = body.need("monsters").into_iter().chain(later);
    let waves = Vec::from_iter(lists.filter_map(|list| read_side(program, &list, ruleset)));
    let name = body.get("name").and_then(|name| name.text()).unwrap_or(key).to_owned();
    let state = read_state(body).unwrap_or_default();
    program.fights.push(LuaFight { key: key.to_owned(), name, ruleset, party: party?, waves, state });
    Some(())
}
