//! What a `ruleset` says of its actions and target rules.

use super::game::names;
use super::node::Node;
use crate::battle::{Action, Fields, Label, Reach, Shape, Vocabulary};
use crate::script::declarations::program::{ActionDefinition, ActionTable, Healer, PartyRules, label_of, subject_of};
use crate::text;

/// The keys of an entry that describe its action.
const ENTRY_KEYS: [&str; 5] = ["kind", "name", "reach", "fallen", "options"];
const KERNEL_KEYS: [&str; 3] = ["wait", "move", "charge"];
const MAX_NAMES: usize = 1000;

/// The `reach` and `fallen` of a move, or of an entry.
pub(super) fn read_reach(block: &Node) -> Reach {
    let shape = block.get("reach").and_then(|reach| reach.or_refuse(Shape::named(reach.text()?)));
    let fallen = block.get("fallen").filter(|fallen| fallen.flag() == Some(true));
    if let Some(fallen) = fallen.as_ref().filter(|_| shape.is_none_or(|shape| shape == Shape::Caster)) {
        fallen.refuse::<()>("`fallen` needs a `reach` of others, such as \"one_ally\"");
    }
    Reach { shape, fallen: fallen.is_some() }
}

fn read_entry(table: &mut ActionTable, entry: &Node) -> Option<()> {
    let verbs = Vec::from_iter(entry.keys()?.into_iter().filter(|key| !ENTRY_KEYS.contains(key)));
    let [verb] = verbs[..] else {
        return entry.refuse(&format!(
            "an entry of `actions` has one key that says what to do, as in `skill = \"fire\"`, beside {}; this has {}",
            ENTRY_KEYS.join(", "),
            if verbs.is_empty() { "none".to_owned() } else { verbs.join(", ") },
        ));
    };
    let node = entry.get(verb)?;
    let subject = subject_of(node.value).or_else(|| node.expected("a name or true"))?;
    let fields = Action::own_keys(Fields::from_iter([(verb.to_owned(), node.value.clone())]));
    if fields.is_empty() || KERNEL_KEYS.contains(&verb) {
        return node.refuse(&format!("every action may have a `{verb}`; give this one another key"));
    }
    let usual = label_of(&fields);
    let written = |key| entry.get(key).and_then(|node| node.text()).map(str::to_owned);
    let label = Label {
        kind: written("kind").unwrap_or(usual.kind),
        name: written("name").unwrap_or(usual.name),
        parts: Vec::new(),
    };
    let options = names(entry, "options", MAX_NAMES).into_iter().map(|(key, _)| key.to_owned()).collect();
    let is_new = table.add(verb, subject, ActionDefinition { label, reach: read_reach(entry), options });
    is_new.then_some(()).or_else(|| node.refuse("`actions` has this action twice"))
}

pub(super) fn read_actions(body: &Node) -> ActionTable {
    let mut table = ActionTable::default();
    body.items_of("actions").iter().for_each(|entry| _ = read_entry(&mut table, entry));
    table
}

fn read_stat(node: &Node, vocabulary: &Vocabulary) -> Option<usize> {
    let (name, stats) = (node.text()?, vocabulary.stats.iter().map(|stat| &stat.name));
    node.or_refuse(stats.clone().position(|stat| stat == name).ok_or_else(|| text::unknown("stat", name, stats)))
}

/// The stat of `highest_attack`, and what `healer` goes by.
pub(super) fn read_target_rules(body: &Node, vocabulary: &Vocabulary, party: &PartyRules) -> (Option<usize>, Healer) {
    let rules = body.get("target_rules").filter(|rules| rules.record(&["highest_attack", "healer"]).is_some());
    let stats = || vocabulary.stats.iter().map(|stat| stat.name.as_str());
    let attack = match rules.as_ref().and_then(|rules| rules.get("highest_attack")) {
        Some(node) => read_stat(&node, vocabulary),
        None => stats().position(|stat| stat.starts_with("attack")).or_else(|| stats().position(|stat| stat == "atk")),
    };
    let healer = rules.and_then(|rules| match rules.get("healer")? {
        node if node.value.is_string() => read_stat(&node, vocabulary).map(Healer::Stat),
        _ => {
            let skills = names(&rules, "healer", MAX_NAMES).into_iter();
            let known = skills.filter_map(|(name, node)| node.or_refuse(party.check_skill(name).map(|()| name.into())));
            Some(Healer::Skills(known.collect()))
        }
    });
    (attack, healer.unwrap_or(Healer::Skills(Vec::new())))
}
