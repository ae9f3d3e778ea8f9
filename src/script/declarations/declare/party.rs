//! What a `ruleset` and its creatures say of a party: the bag, gear, skills and growth.

use super::game::{names, read_side};
use super::node::Node;
use super::{Block, Program};
use crate::battle::{MAX_POINTS, Quantity, Vocabulary};
use crate::pack::limits::LEVELS;
use crate::script::declarations::program::{Creature, Gear, Growth, PartyRules, find_figure, unit_of};
use crate::script::sandbox::data;

pub(super) const RULESET_KEYS: [&str; 6] = ["party", "bag", "items", "skills", "gear", "exp_curve"];
pub(super) const CREATURE_KEYS: [&str; 4] = ["growth", "skills", "gear", "data"];
const MAX_NAMES: usize = 10_000;

/// Each key of the record under `key`, with its value.
fn entries<'a>(block: &Node<'a>, key: &str) -> Vec<(&'a str, Node<'a>)> {
    let Some(record) = block.get(key) else { return Vec::new() };
    record.keys().unwrap_or_default().into_iter().filter_map(|key| Some((key, record.get(key)?))).collect()
}

fn number(node: &Node) -> Option<f64> {
    node.value.as_f64().or_else(|| node.expected("a number"))
}

/// The quantity that `node` is filed under, and how many kept units make one of it.
fn figure(node: &Node, vocabulary: &Vocabulary) -> Option<(Quantity, f64)> {
    let quantity = node.or_refuse(find_figure(node.key(), vocabulary))?;
    Some((quantity, unit_of(quantity, vocabulary) as f64))
}

fn read_gear(node: &Node, vocabulary: &Vocabulary) -> Option<Gear> {
    node.record(&["slot", "stats"])?;
    let bonuses = entries(node, "stats").into_iter().filter_map(|(_, bonus)| {
        let (quantity, unit) = figure(&bonus, vocabulary)?;
        Some((quantity, (number(&bonus)? * unit).floor() as i64))
    });
    Some(Gear { slot: node.get("slot").and_then(|slot| slot.text()).map(str::to_owned), bonuses: bonuses.collect() })
}

fn read_exp_curve(body: &Node) -> Vec<i64> {
    let mut curve = Vec::new();
    for (level, node) in (2..).zip(body.items_of("exp_curve")) {
        if level > usize::from(*LEVELS.end()) {
            node.refuse::<()>(&format!("`exp_curve` runs from level 2 to at most {}", LEVELS.end()));
            break;
        }
        let least = curve.last().copied().unwrap_or(0);
        let total =
            node.value.as_f64().map(|total| total.floor() as i64).filter(|it| (least..=MAX_POINTS).contains(it));
        let refusal = || format!("the total EXP for level {level} must be a number from {least} to {MAX_POINTS}");
        let Some(total) = total.or_else(|| node.refuse(&refusal())) else { break };
        curve.push(total);
    }
    curve
}

/// All but the heroes, which are creatures and so are read later.
pub(super) fn read_rules(body: &Node, vocabulary: &Vocabulary) -> PartyRules {
    let list =
        |key| body.get(key).map(|_| names(body, key, MAX_NAMES).into_iter().map(|(name, _)| name.to_owned()).collect());
    let gear = entries(body, "gear").into_iter();
    let mut rules = PartyRules {
        items: list("items"),
        skills: list("skills"),
        gear: gear.filter_map(|(key, node)| Some((key.to_owned(), read_gear(&node, vocabulary)?))).collect(),
        exp_curve: read_exp_curve(body),
        ..PartyRules::default()
    };
    for (item, count) in entries(body, "bag") {
        let count = count.or_refuse(rules.check_item(item)).and_then(|()| count.whole(0..=MAX_POINTS));
        rules.bag.extend(count.filter(|count| *count > 0).map(|count| (item.to_owned(), count)));
    }
    rules
}

pub(super) fn read_heroes(program: &mut Program, block: &Block, name: &str) -> Option<()> {
    let ruleset = program.rulesets.iter().position(|known| known.name == name)?;
    program.rulesets[ruleset].party.heroes = read_side(program, &block.body.get("party")?, ruleset)?;
    Some(())
}

fn read_growth(node: &Node, vocabulary: &Vocabulary) -> Option<Growth> {
    let (quantity, unit) = figure(node, vocabulary)?;
    let gains = if node.value.is_array() { node.items() } else { vec![node.clone()] };
    Some(Growth { quantity, gains: gains.iter().filter_map(|gain| Some(number(gain)? * unit)).collect() })
}

/// A list of names, or a level by name.
fn read_skills(block: &Node, rules: &PartyRules) -> Vec<(String, i64)> {
    let is_list = block.value["skills"].is_array();
    let written = if is_list { names(block, "skills", MAX_NAMES) } else { entries(block, "skills") };
    let mut skills = Vec::from_iter(written.into_iter().filter_map(|(name, node)| {
        node.or_refuse(rules.check_skill(name))?;
        Some((name.to_owned(), if is_list { i64::MIN } else { node.whole(LEVELS)? }))
    }));
    skills.sort_by_key(|(_, level)| *level);
    skills
}

impl Creature {
    /// Reads one of [`CREATURE_KEYS`] from its block.
    pub(super) fn read_part(&mut self, block: &Node, key: &str, program: &Program) -> Option<()> {
        let (rules, vocabulary) = (program.party_rules(self.ruleset), program.vocabulary(Some(self.ruleset)));
        match key {
            "growth" => {
                self.growth = entries(block, key).iter().filter_map(|(_, it)| read_growth(it, vocabulary)).collect()
            }
            "skills" => self.skills = read_skills(block, rules),
            "gear" => {
                self.gear.clear();
                for (name, node) in names(block, key, MAX_NAMES) {
                    node.or_refuse(rules.wear(&mut self.gear, name, false));
                }
            }
            _ => {
                let node = block.get(key)?;
                self.data.extend(node.or_refuse(data::record(node.plain()?, "`data`"))?);
            }
        }
        Some(())
    }
}
