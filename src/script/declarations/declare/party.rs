//! What a `ruleset` says of its party: the heroes, the bag, gear, skills and the EXP curve.

use std::collections::{BTreeMap, BTreeSet};

use super::Block;
use super::fight::read_side;
use super::node::Node;
use crate::battle::{MAX_POINTS, Quantity, Template, Vocabulary};
use crate::pack::limits::LEVELS;
use crate::script::declarations::program::{Gear, PartyRules, Program, find_figure, unit_of};

pub(super) const RULESET_KEYS: [&str; 7] = ["party", "bag", "items", "skills", "gear", "prices", "exp_curve"];
/// The most names in a list of items, skills or gear.
const MAX_NAMES: usize = 10_000;

/// Reads all but the heroes. The heroes are creatures, so [`read_heroes`] reads them once the creatures are known.
pub(super) fn read_rules(body: &Node, vocabulary: &Vocabulary) -> PartyRules {
    let mut rules = read_belongings(body, vocabulary, read_optional_names(body, "items"), &[]);
    rules.skills = read_optional_names(body, "skills");
    for (item, node) in body.entries_of("prices") {
        if node.or_refuse(rules.check_item(item)).is_some()
            && let Some(price) = node.whole(0..=MAX_POINTS)
        {
            rules.prices.insert(item.to_owned(), price);
        }
    }
    rules.exp_curve = body.get("exp_curve").map(|curve| read_exp_curve(&curve)).unwrap_or_default();
    rules
}

/// Reads `gear` and `bag`. A piece of gear may also have `other_gear_keys`, which the caller reads.
pub(super) fn read_belongings(
    body: &Node,
    vocabulary: &Vocabulary,
    items: Option<BTreeSet<String>>,
    other_gear_keys: &[&str],
) -> PartyRules {
    let mut rules = PartyRules { items, ..PartyRules::default() };
    let gear_keys = [&["slot", "type", "stats"], other_gear_keys].concat();
    let mut slot_spellings = BTreeMap::new();
    for (key, node) in body.entries_of("gear") {
        let Some(gear) = read_gear(&node, vocabulary, &gear_keys) else { continue };
        if let Some(slot) = &gear.slot {
            let first_spelling = slot_spellings.entry(slot.to_lowercase()).or_insert_with(|| slot.clone());
            if first_spelling != slot {
                let message =
                    format!("the slots `{first_spelling}` and `{slot}` differ, so a hero can wear a piece in each");
                node.warn(&message, &format!("write `{first_spelling}` if they are one slot"));
            }
        }
        rules.gear.insert(key.to_owned(), gear);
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

pub(super) fn read_heroes(program: &mut Program, block: &Block, ruleset_name: &str) -> Option<()> {
    let ruleset = program.ruleset_named(ruleset_name)?;
    program.rulesets[ruleset].party.heroes = match block.body.get("party") {
        Some(list) => read_side(program, &list, ruleset)?,
        None if block.game_part.is_some() => all_heroes(program, &block.body.get("heroes")?)?,
        None => Vec::new(),
    };
    Some(())
}

/// The party of a native game that lists none: every hero, in the order of their keys.
fn all_heroes(program: &Program, heroes: &Node) -> Option<Vec<Template>> {
    let mut keys = heroes.keys()?;
    if keys.len() > Program::MAX_HEROES {
        return heroes.refuse(&format!("a party holds at most {}; list its heroes in `party`", Program::MAX_HEROES));
    }
    keys.sort_unstable();
    Some(keys.into_iter().filter_map(|key| Some(program.find_creature(key).ok()?.original)).collect())
}

/// `None` if `body` lacks the key, which differs from an empty list.
fn read_optional_names(body: &Node, key: &str) -> Option<BTreeSet<String>> {
    body.get(key)?;
    let names = body.names_of(key, MAX_NAMES);
    Some(names.into_iter().map(|(name, _)| name.to_owned()).collect())
}

/// The figure that the key of `node` names, and how many stored units make one point of that figure.
pub(super) fn read_figure_key(node: &Node, vocabulary: &Vocabulary) -> Option<(Quantity, f64)> {
    let quantity = node.or_refuse(find_figure(node.key(), vocabulary))?;
    Some((quantity, unit_of(quantity, vocabulary) as f64))
}

fn read_gear(node: &Node, vocabulary: &Vocabulary, keys: &[&str]) -> Option<Gear> {
    node.record(keys)?;
    let mut bonuses = Vec::new();
    for (_, bonus) in node.entries_of("stats") {
        if let Some((quantity, unit)) = read_figure_key(&bonus, vocabulary)
            && let Some(points) = bonus.number()
        {
            bonuses.push((quantity, (points * unit).floor() as i64));
        }
    }
    Some(Gear {
        slot: node.text_at("slot").map(str::to_owned),
        gear_type: node.text_at("type").map(str::to_owned),
        bonuses,
        site: node.clone().at_its_table().site(),
    })
}

/// The total EXP that reaches each level from 2 on. Reading stops at the first fault.
pub(super) fn read_exp_curve(list: &Node) -> Vec<i64> {
    let mut curve = Vec::new();
    for (level, node) in (2..).zip(list.items()) {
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
