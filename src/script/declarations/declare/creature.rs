//! `creature` blocks: the heroes and monsters of a Lua ruleset.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Block;
use super::node::Node;
use super::party::{self, MAX_NAMES};
use super::ruleset::find_ruleset;
use crate::battle::{Actor, Fields, Quantity, Side, Template, Vocabulary};
use crate::pack::Override;
use crate::pack::limits::LEVELS;
use crate::script::declarations::edits::{self, Edits};
use crate::script::declarations::program::{Creature, Growth, PartyRules, Program};
use crate::script::sandbox::data;

/// The keys of a creature that are not single figures. A stat with one of these names takes the key over.
const PART_KEYS: [&str; 4] = ["growth", "skills", "gear", "data"];
/// The level of a skill that a creature knows whatever its own level.
const ALWAYS_KNOWN: i64 = i64::MIN;

/// `overrides` are the `--set`s, some of which may name this creature.
pub(super) fn read_creature(program: &mut Program, block: &Block, key: &str, overrides: &[Override]) -> Option<()> {
    let body = &block.body;
    if key.is_empty() || key.contains(['#', ':', ',']) {
        return block.name.refuse("a creature's key cannot be empty or hold `#`, `:` or `,`");
    }
    // Refuses a block that is not a record.
    body.keys()?;
    let ruleset = find_ruleset(program, body)?;
    // A creature with no `hp` is reported and still added, so that its uses are not reported too.
    body.need("hp");

    let mut creature = Creature::blank(key, ruleset, body.pack(), next_template(program));
    let vocabulary = program.vocabulary(Some(ruleset));
    program.rulesets[ruleset].defaults.shape(&mut creature.actor, vocabulary);
    creature.citation = program.citation(&body.clone().at_its_table().site());
    creature.apply_block(body, "ruleset", program);
    for change in overrides.iter().filter(|change| change.key(1) == Some(key)) {
        let outcome = change.figure().and_then(|(figure, value)| creature.set_figure(figure, &value, vocabulary));
        if let Err(refusal) = outcome {
            body.report.add(change.fault(refusal));
        }
        creature.cite_figure(change.key(2).unwrap_or_default(), " (--set)", vocabulary);
    }
    program.creatures.push(creature);
    Some(())
}

/// Adds a variant of `creature` with the changes of one fight's `{ creature = "slime", hp = 80 }`.
pub(super) fn add_variant(program: &mut Program, mut creature: Creature, changes: &Node) -> Template {
    creature.apply_block(changes, "creature", program);
    let template = next_template(program);
    program.creatures.push(creature);
    template
}

fn next_template(program: &Program) -> Template {
    Template((Program::FIRST_CREATURE + program.creatures.len()) as u32)
}

/// The record of plain data under an optional key, such as `state`.
pub(super) fn read_plain_record(block: &Node, key: &str) -> Fields {
    let Some(node) = block.get(key) else { return Fields::new() };
    let Some(value) = node.plain() else { return Fields::new() };
    node.or_refuse(data::record(value, &format!("`{key}`"))).unwrap_or_default()
}

impl Creature {
    fn blank(key: &str, ruleset: usize, pack: usize, template: Template) -> Creature {
        let mut actor = Actor::new(template, Side::Monsters, 1);
        actor.level = 1;
        Creature {
            key: key.to_owned(),
            name: key.to_owned(),
            ruleset,
            pack,
            original: template,
            actor,
            state: Fields::new(),
            data: Fields::new(),
            growth: Vec::new(),
            skills: Vec::new(),
            gear: Vec::new(),
            data_places: BTreeMap::new(),
            citation: String::new(),
            growth_citation: String::new(),
            figure_citations: Vec::new(),
        }
    }

    /// Applies every key of `block`, except `callers_key`, which the caller has read.
    fn apply_block(&mut self, block: &Node, callers_key: &str, program: &Program) -> Option<()> {
        let vocabulary = program.vocabulary(Some(self.ruleset));
        let known: Vec<&str> = edits::keys(vocabulary).chain([callers_key, "level"]).chain(PART_KEYS).collect();
        block.record(&known)?;
        for (key, node) in block.entries()? {
            if key == callers_key || !known.contains(&key) {
                continue;
            }
            let is_stat = !Quantity::named(key, vocabulary).is_empty();
            match key {
                "state" => self.state.extend(read_plain_record(block, key)),
                "data" if !is_stat => self.data.extend(read_plain_record(block, key)),
                "growth" if !is_stat => {
                    self.growth = read_growth(block, vocabulary);
                    self.growth_citation = program.citation(&node.site());
                }
                "skills" if !is_stat => self.skills = read_skills(block, program.party_rules(self.ruleset)),
                "gear" if !is_stat => self.gear = read_worn_gear(block, program.party_rules(self.ruleset)),
                _ => {
                    node.or_refuse(self.set_figure(key, node.value, vocabulary));
                    self.cite_figure(key, &program.citation(&node.site()), vocabulary);
                    if let Some(place) = node.place_in_data() {
                        self.data_places.insert(key.to_owned(), place);
                    }
                }
            }
        }
        Some(())
    }

    fn cite_figure(&mut self, key: &str, citation: &str, vocabulary: &Vocabulary) {
        for quantity in Quantity::named(key, vocabulary) {
            self.figure_citations.push((quantity, citation.to_owned()));
        }
    }

    /// A creature starts with full HP and MP, so `hp` and `mp` set the maxima too.
    fn set_figure(&mut self, key: &str, value: &Value, vocabulary: &Vocabulary) -> Result<(), String> {
        let mut edits = Edits::default();
        match key {
            "level" => self.actor.level = value.as_f64().ok_or("`level` must be a number")?.floor() as i64,
            "hp" => edits.add(Quantity::MaxHp.name(vocabulary), value, vocabulary)?,
            "mp" => edits.add(Quantity::MaxMp.name(vocabulary), value, vocabulary)?,
            _ => edits.add(key, value, vocabulary)?,
        }
        edits.shape(&mut self.actor, vocabulary);
        self.actor.hp = self.actor.max_hp;
        self.actor.mp = self.actor.max_mp;
        if let Some(name) = edits.name {
            self.name = name;
        }
        Ok(())
    }
}

/// Reads `growth = { hp = 12, attack = { 2, 2, 3 } }`.
fn read_growth(block: &Node, vocabulary: &Vocabulary) -> Vec<Growth> {
    let mut growth = Vec::new();
    for (_, node) in block.entries_of("growth") {
        let Some((quantity, unit)) = party::read_figure_key(&node, vocabulary) else { continue };
        let gain_nodes = if node.value.is_array() { node.items() } else { vec![node] };
        let gains = gain_nodes.iter().filter_map(Node::number).map(|gain| gain * unit).collect();
        growth.push(Growth { quantity, gains });
    }
    growth
}

/// Reads `skills = { "fire" }` or `skills = { fire = 3 }`, and returns each skill with its level, the earliest first.
fn read_skills(block: &Node, rules: &PartyRules) -> Vec<(String, i64)> {
    let is_list = block.value["skills"].is_array();
    let written = if is_list { block.names_of("skills", MAX_NAMES) } else { block.entries_of("skills") };
    let mut skills = Vec::new();
    for (name, node) in written {
        if node.or_refuse(rules.check_skill(name)).is_none() {
            continue;
        }
        if is_list {
            skills.push((name.to_owned(), ALWAYS_KNOWN));
        } else if let Some(level) = node.whole(LEVELS) {
            skills.push((name.to_owned(), level));
        }
    }
    skills.sort_by_key(|(_, level)| *level);
    skills
}

fn read_worn_gear(block: &Node, rules: &PartyRules) -> Vec<String> {
    let mut worn = Vec::new();
    for (name, node) in block.names_of("gear", MAX_NAMES) {
        node.or_refuse(rules.wear(&mut worn, name, false));
    }
    worn
}
