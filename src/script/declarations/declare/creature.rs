//! `creature` blocks: the heroes and monsters of a game that scripts declare.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::Block;
use super::game::{ABOUT_KEYS, read_rates};
use super::node::Node;
use super::party;
use super::ruleset::find_ruleset;
use crate::battle::{Actor, Fields, Quantity, Reason, Side, Template, Vocabulary};
use crate::pack::Override;
use crate::pack::limits::LEVELS;
use crate::script::declarations::edits::{self, Edits};
use crate::script::declarations::program::{Creature, Growth, PartyRules, Program};
use crate::script::sandbox::data;
use crate::text;

/// The keys of a creature that are not single figures. A stat with one of these names takes the key over.
const PART_KEYS: [&str; 5] = ["growth", "skills", "gear", "wears", "data"];
/// The keys of a native game's creature that do not describe how it fights.
const ENTRY_KEYS: [&str; 4] = ["class", "description", "price", "extra"];
/// The level of a skill or a piece of gear that a creature has whatever its own level.
const AT_ANY_LEVEL: i64 = i64::MIN;

/// `overrides` are the `--set`s, some of which may name this creature.
pub(super) fn read_creature(program: &mut Program, block: &Block, key: &str, overrides: &[Override]) -> Option<()> {
    let body = &block.body;
    if key.is_empty() || key.contains(['#', ':', ',']) {
        return block.name.refuse("a creature's key cannot be empty or hold `#`, `:` or `,`");
    }
    // Refuses a block that is not a record.
    body.keys()?;
    let ruleset = match &block.game_part {
        Some(part) => program.ruleset_named(part.game_name)?,
        None => find_ruleset(program, body)?,
    };
    let template = next_template(program);
    let mut creature = Creature::blank(key, ruleset, body.pack(), template);
    let definition = &program.rulesets[ruleset];
    definition.defaults.shape(&mut creature.actor, &definition.vocabulary);
    creature.actor.element = definition.native.as_ref().map_or(0, |native| native.usual_element);
    creature.citation = program.citation(&body.clone().at_its_table().site());

    let class = block.game_part.as_ref().and_then(|part| part.find_class(&body.get("class")?));
    // A creature with no `hp` is reported and still added, so that its uses are not reported too.
    if class.as_ref().is_none_or(|class| class.get("hp").is_none()) {
        body.need("hp");
    }
    match (class, &block.game_part) {
        (Some(class), _) => creature.apply_with_class(body, &class, program),
        (None, Some(_)) => creature.apply_block(body, &ENTRY_KEYS, program),
        (None, None) => {
            creature.apply_block(body, &["ruleset"], program);
            creature.apply_sets(overrides, body, &definition.vocabulary);
        }
    }
    creature.check_gear(body, program);
    program.creatures_by_key.insert(key.to_owned(), template);
    program.creatures.push(creature);
    Some(())
}

/// Reports the faults of each class, even of one that no creature has.
pub(super) fn check_classes(program: &Program, game: &Node, ruleset: usize) {
    for (key, class) in game.entries_of("classes") {
        Creature::blank(key, ruleset, game.pack(), next_template(program)).apply_block(&class, &ABOUT_KEYS, program);
    }
}

/// Adds a variant of `creature` with the changes of one fight's `{ creature = "slime", hp = 80 }`.
pub(super) fn add_variant(program: &mut Program, mut creature: Creature, changes: &Node) -> Template {
    creature.apply_block(changes, &["creature"], program);
    creature.check_gear(changes, program);
    if changes.get("level").is_some() {
        creature.entrant_level = Some(creature.actor.level);
    }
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
            game_fields: Fields::new(),
            wears: None,
            entrant_level: None,
            data: Fields::new(),
            growth: Vec::new(),
            skills: Vec::new(),
            gear: Vec::new(),
            data_places: BTreeMap::new(),
            citation: Reason::default(),
            growth_citation: Reason::default(),
            figure_citations: Vec::new(),
        }
    }

    /// Applies a class and then the creature's own block, whose growth, skills, rates and immunities join the class's.
    fn apply_with_class(&mut self, block: &Node, class: &Node, program: &Program) {
        self.apply_block(class, &ABOUT_KEYS, program);
        let of_class = self.clone();
        self.apply_block(block, &ENTRY_KEYS, program);
        for growth in of_class.growth {
            if self.growth.iter().all(|own| own.quantity != growth.quantity) {
                self.growth.push(growth);
            }
        }
        for (skill, level) in of_class.skills {
            if self.skills.iter().all(|(own, _)| *own != skill) {
                self.skills.push((skill, level));
            }
        }
        self.skills.sort_by_key(|(_, level)| *level);
        if let (Some(inherited), Some(own)) = (class.get("immune"), block.get("immune")) {
            let names = inherited.names().into_iter().chain(own.names()).map(|(name, _)| Value::from(name));
            self.game_fields.insert("immune".to_owned(), names.collect());
        }
    }

    /// Applies every key of `block`, except `callers_keys`, which the caller reads.
    fn apply_block(&mut self, block: &Node, callers_keys: &[&str], program: &Program) {
        let definition = &program.rulesets[self.ruleset];
        let vocabulary = &definition.vocabulary;
        let game_keys = definition.native.as_ref().map_or(&[][..], |native| native.game.creature_keys);
        let mut known: Vec<&str> = edits::keys(vocabulary).chain(["level"]).chain(PART_KEYS).collect();
        known.extend(callers_keys.iter().chain(game_keys));
        if definition.native.is_some() {
            known.push("rates");
        }
        if block.record(&known).is_none() {
            return;
        }
        for (key, node) in block.entries().unwrap_or_default() {
            let is_stat = !Quantity::named(key, vocabulary).is_empty();
            if !known.contains(&key) || (callers_keys.contains(&key) && !is_stat) {
                continue;
            }
            match key {
                "state" => self.state.extend(read_plain_record(block, key)),
                "rates" if !is_stat => {}
                "data" if !is_stat => self.data.extend(read_plain_record(block, key)),
                "growth" if !is_stat => {
                    self.growth = read_growth(block, vocabulary);
                    self.growth_citation = node.citation(program);
                }
                "skills" if !is_stat => self.skills = read_by_level(&node, |name| definition.party.check_skill(name)),
                "gear" if !is_stat => self.gear = read_gear(&node, &definition.party),
                "wears" if !is_stat => self.wears = Some(read_wears(&node, &definition.party)),
                _ if game_keys.contains(&key) && !is_stat => {
                    self.game_fields.insert(key.to_owned(), node.plain().unwrap_or_default());
                }
                _ => {
                    node.or_refuse(self.set_figure(key, node.value, vocabulary));
                    self.cite_figure(key, &node.citation(program), vocabulary);
                    if let Some(place) = node.place_in_data() {
                        warn_of_lost_fraction(&node, key, vocabulary);
                        self.data_places.insert(key.to_owned(), place);
                    }
                }
            }
        }
        if let Some(native) = &definition.native {
            (native.game.check_creature)(program, self.ruleset, block);
            if let Some(rates) = block.get("state").and_then(|state| state.get("rates")) {
                read_rates(&rates, &native.rate_names);
            }
            if let Some(rates) = block.get("rates") {
                self.add_rates(&read_rates(&rates, &native.rate_names));
            }
        }
    }

    /// Rates are kept in `state`, where scripts read and change them.
    fn add_rates(&mut self, rates: &[(&str, f64)]) {
        let mut all_rates = self.state.get("rates").and_then(Value::as_object).cloned().unwrap_or_default();
        for (name, rate) in rates {
            all_rates.insert((*name).to_owned(), data::number(*rate));
        }
        self.state.insert("rates".to_owned(), all_rates.into());
    }

    /// Applies the `--set`s that name this creature.
    fn apply_sets(&mut self, overrides: &[Override], block: &Node, vocabulary: &Vocabulary) {
        for change in overrides {
            if !matches!(change.key(0), Some("monsters" | "creatures")) || change.key(1) != Some(&self.key) {
                continue;
            }
            let outcome = change.figure().and_then(|(figure, value)| self.set_figure(figure, &value, vocabulary));
            if let Err(refusal) = outcome {
                block.report.add(change.fault(refusal));
            }
            self.cite_figure(change.key(2).unwrap_or_default(), &" (--set)".into(), vocabulary);
        }
    }

    fn check_gear(&self, block: &Node, program: &Program) {
        for (name, _) in &self.gear {
            if let Err(refusal) = self.check_wearer(program.party_rules(self.ruleset), name) {
                block.error_at_key("gear", &refusal);
            }
        }
    }

    fn cite_figure(&mut self, key: &str, citation: &Reason, vocabulary: &Vocabulary) {
        for quantity in Quantity::named(key, vocabulary) {
            self.figure_citations.push((quantity, citation.clone()));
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

/// A fraction in a data file is more often a slip, such as `2.400` for 2,400, than meant to be rounded down.
fn warn_of_lost_fraction(node: &Node, key: &str, vocabulary: &Vocabulary) {
    let is_whole_figure = Quantity::named(key, vocabulary)
        .iter()
        .any(|quantity| quantity.spec(vocabulary).is_none_or(|stat| !stat.continuous));
    if let Some(number) = node.value.as_f64().filter(|number| is_whole_figure && number.fract() != 0.0) {
        node.warn(
            &format!("`{key}` is a whole number, so {number} counts as {}", number.floor()),
            "write a whole number",
        );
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

/// Reads `{ "fire" }` or `{ fire = 3 }`, and returns each name that passes `check` with its level, the earliest first.
fn read_by_level(list: &Node, check: impl Fn(&str) -> Result<(), String>) -> Vec<(String, i64)> {
    let has_levels = list.value.is_object();
    let written = if has_levels { list.entries().unwrap_or_default() } else { list.names() };
    let mut names = Vec::new();
    for (name, node) in written {
        if node.or_refuse(check(name)).is_none() {
            continue;
        }
        if !has_levels {
            names.push((name.to_owned(), AT_ANY_LEVEL));
        } else if let Some(level) = node.whole(LEVELS) {
            names.push((name.to_owned(), level));
        }
    }
    names.sort_by_key(|(_, level)| *level);
    names
}

/// Two pieces may share a slot only if they come at different levels.
fn read_gear(list: &Node, rules: &PartyRules) -> Vec<(String, i64)> {
    let gear = read_by_level(list, |name| rules.find_gear(name).map(drop));
    for of_one_level in gear.chunk_by(|(_, earlier), (_, later)| earlier == later) {
        let mut worn = Vec::new();
        for (name, _) in of_one_level {
            list.or_refuse(rules.wear(&mut worn, name, false));
        }
    }
    gear
}

fn read_wears(list: &Node, rules: &PartyRules) -> Vec<String> {
    let types = || rules.gear.values().filter_map(|gear| gear.gear_type.as_deref());
    let mut wears = Vec::new();
    for (name, node) in list.names() {
        if !rules.gear.contains_key(name) && !types().any(|known| known == name) {
            let known: BTreeSet<&str> = types().collect();
            node.error(&format!(
                "{} (a piece of gear gives its own as `type`)",
                text::unknown("type of gear", name, known)
            ));
        }
        wears.push(name.to_owned());
    }
    wears
}
