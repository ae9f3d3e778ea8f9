//! What a `ruleset` says of its actions and target rules.

use std::collections::BTreeSet;

use super::node::Node;
use super::ruleset::find_stat;
use crate::battle::{Action, Fields, Label, Reach, Shape, Vocabulary};
use crate::script::declarations::program::{ActionDefinition, ActionTable, Healer, PartyRules, label_of, subject_of};

/// The keys that describe an entry of `actions`. The entry's one other key is its *verb*, such as `skill`.
const ENTRY_KEYS: [&str; 6] = ["kind", "name", "reach", "fallen", "either_side", "options"];
/// The kernel reads these keys of any action, so none can be a ruleset's verb.
const KERNEL_KEYS: [&str; 3] = ["wait", "move", "charge"];
const MAX_NAMES: usize = 1000;

pub(super) fn read_actions(ruleset: &Node) -> ActionTable {
    let mut table = ActionTable::default();
    for entry in ruleset.items_of("actions") {
        add_entry(&mut table, &entry);
    }
    table
}

fn add_entry(table: &mut ActionTable, entry: &Node) -> Option<()> {
    let verb = read_verb(entry)?;
    let verb_node = entry.get(verb)?;
    let Some(subject) = subject_of(verb_node.value) else { return verb_node.expected("a name or true") };
    let mut action = Fields::new();
    action.insert(verb.to_owned(), verb_node.value.clone());
    let action = Action::own_keys(action);
    if action.is_empty() || KERNEL_KEYS.contains(&verb) {
        return verb_node.refuse(&format!("every action may have a `{verb}`; give this one another key"));
    }

    let default_label = label_of(&action);
    let label = Label {
        kind: entry.text_at("kind").map_or(default_label.kind, str::to_owned),
        name: entry.text_at("name").map_or(default_label.name, str::to_owned),
        parts: Vec::new(),
    };
    let options = entry.names_of("options", MAX_NAMES).into_iter().map(|(key, _)| key.to_owned()).collect();
    let site = entry.clone().at_its_table().site();
    let is_only_for_fights = entry.value["field"] == false;
    let definition = ActionDefinition { label, reach: read_reach(entry), options, is_only_for_fights, site };
    if !table.add(verb, subject, definition) {
        return verb_node.refuse("`actions` has this action twice");
    }
    Some(())
}

fn read_verb<'a>(entry: &Node<'a>) -> Option<&'a str> {
    let mut verbs = entry.keys()?;
    verbs.retain(|key| !ENTRY_KEYS.contains(key));
    // `field` describes the entry, unless it is the verb.
    if verbs.len() > 1 && entry.value["field"].is_boolean() {
        verbs.retain(|key| *key != "field");
    }
    let found = match verbs[..] {
        [verb] => return Some(verb),
        [] => "none".to_owned(),
        _ => verbs.join(", "),
    };
    let other_keys = ENTRY_KEYS.join(", ");
    entry.refuse(&format!(
        "an entry of `actions` has one key that says what to do, as in `skill = \"fire\"`, beside {other_keys}; \
         this has {found}"
    ))
}

/// The `reach`, `fallen` and `either_side` of a `move` block, or of an entry of `actions`.
pub(super) fn read_reach(block: &Node) -> Reach {
    let shape = block.get("reach").and_then(|reach| reach.or_refuse(Shape::named(reach.text()?)));
    let fallen = block.flag_at("fallen");
    let reaches_others = shape.is_some_and(|shape| shape != Shape::Caster);
    if fallen && !reaches_others {
        block.error_at_key("fallen", "`fallen` needs a `reach` of others, such as \"one_ally\"");
    }
    let either_side = block.flag_at("either_side");
    if either_side && !reaches_others {
        block.error_at_key("either_side", "`either_side` needs a `reach` of others, such as \"one_ally\"");
    }
    Reach { shape, fallen, either_side }
}

/// Returns the slot of the stat that `highest_attack` goes by, and what `healer` goes by.
pub(super) fn read_target_rules(
    ruleset: &Node,
    vocabulary: &Vocabulary,
    party: &PartyRules,
) -> (Option<usize>, Healer) {
    let mut attack_stat = default_attack_stat(vocabulary);
    let mut healer = Healer::Skills(BTreeSet::new());
    if let Some(rules) = ruleset.get("target_rules")
        && rules.record(&["highest_attack", "healer"]).is_some()
    {
        if let Some(stat) = rules.get("highest_attack") {
            attack_stat = find_stat(&stat, &vocabulary.stats);
        }
        healer = read_healer(&rules, vocabulary, party).unwrap_or(healer);
    }
    (attack_stat, healer)
}

/// The first stat whose name starts with `attack`, or else `atk`.
pub(super) fn default_attack_stat(vocabulary: &Vocabulary) -> Option<usize> {
    let stats = &vocabulary.stats;
    let spelled_out = stats.iter().position(|stat| stat.name.starts_with("attack"));
    spelled_out.or_else(|| stats.iter().position(|stat| stat.name == "atk"))
}

/// `healer` is a stat's name, or a list of healing skills.
fn read_healer(rules: &Node, vocabulary: &Vocabulary, party: &PartyRules) -> Option<Healer> {
    let healer = rules.get("healer")?;
    if healer.value.is_string() {
        return find_stat(&healer, &vocabulary.stats).map(Healer::Stat);
    }
    let mut skills = BTreeSet::new();
    for (name, node) in rules.names_of("healer", MAX_NAMES) {
        if node.or_refuse(party.check_skill(name)).is_some() {
            skills.insert(name.to_owned());
        }
    }
    Some(Healer::Skills(skills))
}
