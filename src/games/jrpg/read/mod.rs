//! Checks a `jrpg.game` block into [`GameData`]. The script layer reads the keys that every declared game has.

mod skills;

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use self::skills::SkillReader;
use super::data::{
    DEATH, GameData, GearTraits, MAX_TP, RateId, Rates, Skill, SkillId, SkillKind, StatusKind, Tick, stat,
};
use super::fight::{label_of, read_hits};
use crate::battle::{Label, MAX_POINTS, OrderTiming, Reach, Status, Statuses};
use crate::script::{NativeAction, NativeGame, Node, Outline, Program, read_rates};
use crate::text;

pub(in crate::games) static NATIVE_GAME: NativeGame = NativeGame {
    module: "jrpg",
    stats: &[
        ("atk", 0),
        ("def", 0),
        ("mat", 0),
        ("mdf", 0),
        ("agi", 0),
        ("hit", 95),
        ("eva", 5),
        ("crit", 4),
        ("tp", 0),
    ],
    guard_status: GUARDING,
    usual_exp_for: |level| 20 * level * (level - 1),
    block_keys: &["turns", "variance", "critical", "tp_gain", "auto"],
    creature_keys: &["boss", "exp", "gold", "drops", "immune"],
    status_keys: &["damage_pct", "heal_pct", "silences", "kind"],
    gear_keys: &["rates", "element"],
    read_block,
    check_creature,
    check_move: |fields| read_hits(fields).map(drop),
};

const GUARDING: &str = "guarding";
const PHYSICAL: &str = "physical";
const PERCENT: std::ops::RangeInclusive<f64> = 0.0..=100.0;
const DEFAULT_VARIANCE: f64 = 20.0;
const DEFAULT_CRITICAL: f64 = 3.0;
const DEFAULT_ROUND_MS: i64 = 6000;
const MAX_ROUND_MS: i64 = 3_600_000;

fn read_block(program: &mut Program, ruleset: usize, body: &Node) -> Outline {
    let elements = program.vocabulary(Some(ruleset)).elements.clone();
    let mut rate_names = elements.clone();
    let other_names: IndexSet<&str> = program.declared_statuses().chain([DEATH]).collect();
    rate_names
        .extend(other_names.into_iter().filter(|name| !elements.iter().any(|known| known == name)).map(str::to_owned));

    let variance = number_at(body, "variance", PERCENT).unwrap_or(DEFAULT_VARIANCE);
    let mut reader = SkillReader { program, ruleset, rate_names: &rate_names, variance, has_formula_function: false };
    let skills = reader.read_all(body);
    let has_formula_function = reader.has_formula_function;
    let owner = format!("ruleset {}", program.ruleset_name(ruleset));
    let auto = body.get("auto").and_then(|auto| program.read_function(&auto, &owner));

    let mut data = GameData {
        skills_by_key: by_key(&skills, &[SkillKind::Physical, SkillKind::Magic]),
        items_by_key: by_key(&skills, &[SkillKind::Item]),
        skills,
        plain_spell: skills::plain_spell(),
        gear: read_gear(body, &rate_names, &elements),
        ticks: Vec::new(),
        silencing: Statuses::NONE,
        stated_kinds: Vec::new(),
        guarding: program.find_status_of(Some(ruleset), GUARDING).unwrap_or(Status(0)),
        death_rate: rate_named(&rate_names, DEATH),
        element_count: elements.len(),
        rate_names,
        gauge_round_ms: read_gauge(body),
        variance,
        critical: number_at(body, "critical", 1.0..=100.0).unwrap_or(DEFAULT_CRITICAL),
        tp_gain: body.whole_at("tp_gain", 0..=MAX_TP).unwrap_or(0),
        auto,
        has_functions_for_players: auto.is_some() || has_formula_function,
    };
    for (name, node) in body.entries_of("statuses") {
        if let Ok(status) = program.find_status_of(Some(ruleset), name) {
            read_status(&mut data, status, &node);
        }
    }
    outline(data, body)
}

fn outline(data: GameData, body: &Node) -> Outline {
    let mut actions = Vec::new();
    for (verb, name) in [("guard", "Guard"), ("escape", "Escape")] {
        let label = Label { kind: verb.to_owned(), name: name.to_owned(), parts: Vec::new() };
        let site = body.site();
        actions.push(NativeAction { verb, subject: String::new(), label, reach: Reach::default(), options: &[], site });
    }
    let mut healing_skills = Vec::new();
    for skill in &data.skills {
        let (verb, subject) = match skill.kind {
            SkillKind::Attack => ("attack", String::new()),
            SkillKind::Physical | SkillKind::Magic => ("skill", skill.key.clone()),
            SkillKind::Item => ("item", skill.key.clone()),
        };
        if verb == "skill" && (skill.heal.is_some() || skill.revive.is_some()) {
            healing_skills.push(skill.key.clone());
        }
        let site = skill.site.clone();
        actions.push(NativeAction {
            verb,
            subject,
            label: label_of(skill),
            reach: skill.reach,
            options: &["hits"],
            site,
        });
    }
    Outline {
        timing: if data.gauge_round_ms.is_some() { OrderTiming::OwnTurn } else { OrderTiming::RoundStart },
        pools: if data.tp_gain > 0 { vec![stat::TP] } else { Vec::new() },
        actions,
        healing_skills,
        rate_names: data.rate_names.clone(),
        usual_element: usual_element(&data),
        data: Arc::new(data),
    }
}

/// A creature has the first element. In a game that lists only `fire` and `ice`, that would set every sword alight,
/// so an element that a spell deals gives way to `physical`, or to none.
fn usual_element(data: &GameData) -> u8 {
    let elements = &data.rate_names[..data.element_count];
    let is_magic = data.skills.iter().any(|skill| skill.is_magic && skill.element == Some(0));
    if !is_magic {
        return 0;
    }
    elements.iter().position(|name| name == PHYSICAL).unwrap_or(elements.len()) as u8
}

fn number_at(table: &Node, key: &str, range: std::ops::RangeInclusive<f64>) -> Option<f64> {
    table.get(key)?.number_in(range)
}

fn by_key(skills: &[Skill], kinds: &[SkillKind]) -> FxHashMap<String, SkillId> {
    let numbered = (0..).map(SkillId).zip(skills);
    numbered.filter(|(_, skill)| kinds.contains(&skill.kind)).map(|(id, skill)| (skill.key.clone(), id)).collect()
}

/// `name` must be among `rate_names`.
pub(super) fn rate_named(rate_names: &[String], name: &str) -> RateId {
    RateId(rate_names.iter().position(|known| known == name).unwrap_or(0) as u16)
}

/// One of `names`, as its index.
fn read_choice(node: &Node, noun: &str, names: &[impl AsRef<str>]) -> Option<usize> {
    let name = node.text()?;
    let index = names.iter().position(|known| known.as_ref().eq_ignore_ascii_case(name));
    index.or_else(|| node.refuse(&text::unknown(noun, name, names)))
}

/// The length of a round, if turns go by gauge.
fn read_gauge(body: &Node) -> Option<i64> {
    let choice = body.get("turns").and_then(|turns| read_choice(&turns, "order of turns", &["round", "gauge"]));
    if choice == Some(1) {
        return Some(body.whole_at("round_ms", 1..=MAX_ROUND_MS).unwrap_or(DEFAULT_ROUND_MS));
    }
    body.get("round_ms")?.refuse("`round_ms` goes with `turns = \"gauge\"`")
}

fn read_gear(body: &Node, rate_names: &[String], elements: &[String]) -> FxHashMap<String, GearTraits> {
    let mut gear = FxHashMap::default();
    for (key, node) in body.entries_of("gear") {
        let written = node.get("rates").map(|rates| read_rates(&rates, rate_names)).unwrap_or_default();
        let rates: Rates = written.into_iter().map(|(name, rate)| (rate_named(rate_names, name), rate)).collect();
        let element = node.get("element").and_then(|element| read_choice(&element, "element", elements));
        if !rates.is_empty() || element.is_some() {
            gear.insert(key.to_owned(), GearTraits { rates, element: element.map(|element| element as u8) });
        }
    }
    gear
}

fn read_status(data: &mut GameData, status: Status, node: &Node) {
    let damage_pct = number_at(node, "damage_pct", PERCENT).unwrap_or(0.0);
    let heal_pct = number_at(node, "heal_pct", PERCENT).unwrap_or(0.0);
    if damage_pct > 0.0 || heal_pct > 0.0 {
        let site = node.get("damage_pct").or_else(|| node.get("heal_pct")).map_or(node.site(), |pct| pct.site());
        data.ticks.push(Tick { status, damage_pct, heal_pct, site });
    }
    if node.flag_at("silences") {
        data.silencing = data.silencing.with(status);
    }
    if let Some(kind) =
        node.get("kind").and_then(|kind| read_choice(&kind, "kind of status", &["good", "bad", "neutral"]))
    {
        data.stated_kinds.push((status, [StatusKind::Good, StatusKind::Bad, StatusKind::Neutral][kind]));
    }
}

fn check_creature(program: &Program, ruleset: usize, creature: &Node) {
    creature.flag_at("boss");
    for key in ["exp", "gold"] {
        creature.whole_at(key, 0..=MAX_POINTS);
    }
    for (item, chance) in creature.entries_of("drops") {
        chance.or_refuse(program.party_rules(ruleset).check_item(item));
        chance.number_in(PERCENT);
    }
    for (name, node) in creature.get("immune").map(|list| list.names()).unwrap_or_default() {
        if name != DEATH {
            node.or_refuse(program.find_status_of(Some(ruleset), name));
        }
    }
}
