//! What a `ruleset` says of its party: the heroes, the bag, gear, skills and the EXP curve.

use super::Block;
use super::fight::read_side;
use super::node::Node;
use crate::battle::{MAX_POINTS, Quantity, Vocabulary};
use crate::pack::limits::LEVELS;
use crate::script::declarations::program::{Gear, PartyRules, Program, find_figure, unit_of};

pub(super) const RULESET_KEYS: [&str; 6] = ["party", "bag", "items", "skills", "gear", "exp_curve"];
/// The most names in a list of items, skills or gear.
pub(super) const MAX_NAMES: usize = 10_000;

/// Reads all but the heroes. The heroes are creatures, so [`read_heroes`] reads them once the creatures are known.
pub(super) fn read_rules(body: &Node, vocabulary: &Vocabulary) -> PartyRules {
    let mut rules = PartyRules {
        items: read_optional_names(body, "items"),
        skills: read_optional_names(body, "skills"),
        exp_curve: read_exp_curve(body),
        ..PartyRules::default()
    };
    for (key, node) in body.entries_of("gear") {
        if let Some(gear) = read_gear(&node, vocabulary) {
            rules.gear.insert(key.to_owned(), gear);
        }
    }
    for (item, node) in body.entries_of("bag") {
        if node.or_refuse(rules.check_item(item)).is_some()
            && let Some(count) = node.whole(0..=MAX_POINTS)
            && count > 0
        {
            rules.bag.insert(item.to_owned(), count);
        }
    }
    rules
}

pub(super) fn read_heroes(program: &mut Program, block: &Block, ruleset_name: &str) {
    if let Some(ruleset) = program.ruleset_named(ruleset_name)
        && let Some(list) = block.body.get("party")
        && let Some(heroes) = read_side(program, &list, ruleset)
    {
        program.rulesets[ruleset].party.heroes = heroes;
    }
}

/// `None` if `body` lacks the key, which differs from an empty list.
fn read_optional_names(body: &Node, key: &str) -> Option<Vec<String>> {
    body.get(key)?;
    let names = body.names_of(key, MAX_NAMES);
    Some(names.into_iter().map(|(name, _)| name.to_owned()).collect())
}

/// The figure that the key of `node` names, and how many stored units make one point of that figure.
pub(super) fn read_figure_key(node: &Node, vocabulary: &Vocabulary) -> Option<(Quantity, f64)> {
    let quantity = node.or_refuse(find_figure(node.key(), vocabulary))?;
    Some((quantity, unit_of(quantity, vocabulary) as f64))
}

fn read_gear(node: &Node, vocabulary: &Vocabulary) -> Option<Gear> {
    node.record(&["slot", "stats"])?;
    let mut bonuses = Vec::new();
    for (_, bonus) in node.entries_of("stats") {
        if let Some((quantity, unit)) = read_figure_key(&bonus, vocabulary)
            && let Some(points) = bonus.number()
        {
            bonuses.push((quantity, (points * unit).floor() as i64));
        }
    }
    Some(Gear { slot: node.text_at("slot").map(str::to_owned), bonuses, site: node.clone().at_its_table().site() })
}

/// The total EXP that reaches each level from 2 on. Reading stops at the first fault.
fn read_exp_curve(body: &Node) -> Vec<i64> {
    let mut curve = Vec::new();
    for (level, node) in (2..).zip(body.items_of("exp_curve")) {
        if level > usize::from(*LEVELS.end()) {
            node.error(&format!("`exp_curve` runs from level 2 to at most {}", LEVELS.end()));
            break;
        }
        let least = curve.last().copied().unwrap_or(0);
        match node.value.as_f64().map(|total| total.floor() as i64) {
            Some(total) if (least..=MAX_POINTS).contains(&total) => curve.push(total),
            _ => {
                node.error(&format!("the total EXP for level {level} must be a number from {least} to {MAX_POINTS}"));
                break;
            }
        }
    }
    curve
}
