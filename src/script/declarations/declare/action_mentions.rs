//! Checks the actions that a script writes, and the names that it compares an action with.
//!
//! Code may run under any loaded game, so a name is wrong only if every such game refuses it.

use serde_json::Value;

use crate::battle::{Action, Fields};
use crate::script::declarations::program::{ActionTable, Program, RenameSection};
use crate::text::{self, Unknown};

/// The keys that any game's action table may have.
const SHARED_KEYS: [&str; 5] = ["target", "charge", "charge_line", "move", "wait"];
/// The kinds of action that the kernel performs under every game.
const SHARED_KINDS: [&str; 3] = ["move", "wait", "charge"];
/// Joins the names of an action's parts into the action's name.
const PART_SEPARATOR: &str = " + ";

/// The games that the code of one pack may run under.
pub(super) struct Games<'a> {
    program: &'a Program,
    pack_id: Option<&'a str>,
    includes_built_in: bool,
}

impl<'a> Games<'a> {
    pub(super) fn of_pack(program: &'a Program, pack: usize) -> Games<'a> {
        let files = &program.library;
        let pack_id = files.pack_id(Some(pack));
        let scripts_built_in_monster = program.bosses.keys().any(|monster| program.ruleset_of(*monster).is_none());
        let has_built_in_boss = !files.built_in.saved_keys(RenameSection::Bosses, pack_id.unwrap_or("")).is_empty();
        let includes_built_in = !program.has_ruleset[pack] || scripts_built_in_monster || has_built_in_boss;
        Games { program, pack_id, includes_built_in }
    }

    fn action_tables(&self) -> impl Iterator<Item = &'a ActionTable> {
        self.program.rulesets.iter().map(|definition| &definition.actions)
    }

    /// A ruleset that declares no actions takes any table.
    fn take_any_action(&self) -> bool {
        self.action_tables().any(ActionTable::is_empty)
    }

    /// Checks a key of an action table.
    pub(super) fn check_key(&self, key: &str) -> Result<(), String> {
        let mut known = SHARED_KEYS.to_vec();
        for actions in self.action_tables() {
            known.extend(actions.verbs().chain(actions.options()));
        }
        if self.includes_built_in {
            known.extend(self.program.library.built_in.action_keys());
        }
        let is_descriptive = Action::own_keys(one_field(key, true.into())).is_empty();
        if known.contains(&key) || is_descriptive || self.take_any_action() {
            return Ok(());
        }
        Err(text::unknown("key", key, without_repeats(known)))
    }

    /// Checks the literal `value` under `key` in an action table.
    pub(super) fn check_value(&self, key: &str, value: &Value) -> Result<(), String> {
        if self.take_any_action() {
            return Ok(());
        }
        let mut verdicts = Vec::new();
        for actions in self.action_tables() {
            if actions.options().any(|option| option == key) {
                return Ok(());
            }
            if actions.subjects(key).is_some() {
                verdicts.push(actions.check(&one_field(key, value.clone())));
            }
        }
        let built_in = &self.program.library.built_in;
        if self.includes_built_in && built_in.action_keys().contains(&key) {
            verdicts.push(match (key, value.as_str()) {
                ("spell", Some(name)) => built_in.check_spell(name, self.pack_id),
                ("item", Some(name)) => built_in.check_item(name, self.pack_id),
                _ => Ok(()),
            });
        }
        verdicts.into_iter().reduce(Result::or).unwrap_or(Ok(()))
    }

    /// Checks the text that `field` of an action is compared with.
    pub(super) fn check_compared(&self, field: &str, written: &str) -> Result<(), Unknown> {
        let Some(known) = self.texts_of_field(field) else { return Ok(()) };
        let is_known = |name: &str| name.is_empty() || known.iter().any(|text| text == name);
        if is_known(written) {
            return Ok(());
        }
        let Some(unknown_part) = written.split(PART_SEPARATOR).find(|part| !is_known(part)) else { return Ok(()) };
        let noun = match field {
            "name" => "action",
            "kind" => "kind of action",
            verb => verb,
        };
        Err(Unknown::new(noun, unknown_part, without_repeats(known)))
    }

    /// Every text that a field of an action can hold. `None` if there is no telling.
    fn texts_of_field(&self, field: &str) -> Option<Vec<String>> {
        if field == "move" {
            return Some(self.program.move_names().map(str::to_owned).collect());
        }
        if self.take_any_action() {
            return None;
        }
        let mut declared: Vec<&str> = match field {
            "name" => self.program.move_names().chain(["Wait"]).collect(),
            "kind" => SHARED_KINDS.to_vec(),
            _ => Vec::new(),
        };
        for actions in self.action_tables() {
            match field {
                "name" => declared.extend(actions.names()),
                "kind" => declared.extend(actions.kinds()),
                _ if actions.options().any(|option| option == field) => return None,
                verb => declared.extend(actions.subjects(verb).into_iter().flatten()),
            }
        }
        let mut texts: Vec<String> = declared.into_iter().map(str::to_owned).collect();
        if self.includes_built_in {
            texts.extend(self.program.library.built_in.action_texts(field).unwrap_or_default());
        }
        texts.retain(|text| !text.is_empty());
        if texts.is_empty() { None } else { Some(texts) }
    }
}

fn one_field(key: &str, value: Value) -> Fields {
    Fields::from_iter([(key.to_owned(), value)])
}

fn without_repeats<T: Ord>(mut names: Vec<T>) -> Vec<T> {
    names.sort();
    names.dedup();
    names
}
