//! A value inside a declaration, which knows where it was written and reports its own faults.
//!
//! A method that returns `None` for a bad value has already reported the fault, so the caller only has to carry on.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde_json::Value;

use super::report::{AppliedSet, Report, UnitPosition};
use crate::battle::{Reason, Site};
use crate::pack::boss_rules::Violation;
use crate::pack::{Diagnostic, Place, Severity};
use crate::script::declarations::files::Role;
use crate::script::declarations::program::{Program, Written};
use crate::script::declarations::signatures;
use crate::script::sandbox::data::{self, FUNCTION_KEY, PAIRS_KEY, SITE_KEY};
use crate::script::sandbox::limits;
use crate::script::syntax::TableSite;
use crate::text;

#[derive(Clone)]
pub(crate) struct Node<'a> {
    pub(super) report: &'a Report<'a>,
    pub(crate) value: &'a Value,
    /// The unit that made the declaration. The table itself may be written in another unit.
    pub(super) unit: usize,
    /// The keys that lead to the value among the declarations of `unit`.
    pub(super) path: Vec<Value>,
    /// Where the value is written.
    pub(super) spot: UnitPosition,
    /// A `bosswright/` module made the declaration, from a copy of the author's table that lacks the module's own keys.
    pub(super) is_copied: bool,
}

/// Where the value stands.
impl<'a> Node<'a> {
    /// The pack that made the declaration.
    pub(super) fn pack(&self) -> usize {
        self.report.library.units[self.unit].pack
    }

    /// Whether the declaration was compiled from TOML.
    pub(super) fn is_generated(&self) -> bool {
        self.report.library.units[self.unit].role == Role::Generated
    }

    pub(crate) fn site(&self) -> Site {
        Site { file: self.report.library.units[self.spot.unit].name.clone(), line: self.spot.position.line }
    }

    pub(super) fn place(&self) -> Option<Place> {
        self.report.place(self.spot)
    }

    /// `value`, with this node's place.
    pub(super) fn written<T>(&self, value: T) -> Written<T> {
        Written { value, place: self.place() }
    }

    /// Where the value is written, if that is in a data file and not in Lua.
    pub(super) fn place_in_data(&self) -> Option<Place> {
        match self.report.library.units[self.spot.unit].role {
            Role::Generated => self.report.place(self.spot),
            _ => None,
        }
    }

    /// The key that the value is under. For an item of a list, the key of the list.
    pub(crate) fn key(&self) -> &str {
        self.path.iter().rev().find_map(Value::as_str).unwrap_or_default()
    }

    /// This node, placed at the opening brace of its table.
    pub(crate) fn at_its_table(self) -> Node<'a> {
        Node { spot: self.table_spot(self.value), ..self }
    }

    /// The unit and the constructor that made the table `value`, going by the table's mark.
    fn table_site(&self, value: &Value) -> Option<(usize, &'a TableSite)> {
        let mark = value.get(SITE_KEY)?.as_u64()?;
        self.report.library.table_site(mark)
    }

    /// Where the table `value` is written, or else where this node is.
    fn table_spot(&self, value: &Value) -> UnitPosition {
        match self.table_site(value) {
            Some((unit, site)) => UnitPosition::new(unit, site.position),
            None => self.spot,
        }
    }

    /// Where this table's `key` is written, or else where the table is.
    fn key_spot(&self, key: &str) -> UnitPosition {
        let mut spot = self.spot;
        if let Some((unit, site)) = self.table_site(self.value) {
            spot = UnitPosition::new(unit, site.position_of(key).unwrap_or(site.position));
        }
        let sets = self.report.sets.borrow();
        let leads_to_key = |set: &AppliedSet| {
            set.unit == self.unit
                && set.path.split_last().is_some_and(|(last, parent)| last == key && parent == self.path)
        };
        UnitPosition { set: sets.iter().rposition(leads_to_key).or(spot.set), ..spot }
    }

    /// ` (FILE:LINE)` or ` (--set)`, to follow a name in `:why`.
    pub(super) fn citation(&self, program: &Program) -> Reason {
        if self.spot.set.is_some() { " (--set)".into() } else { program.citation(&self.site()) }
    }
}

/// Reporting faults.
impl Node<'_> {
    pub(crate) fn error(&self, message: &str) {
        self.report.add_error(self.spot, message);
    }

    /// How many faults the load has found so far.
    pub(crate) fn fault_count(&self) -> usize {
        self.report.count()
    }

    /// Reports an error here, and returns `None` for the caller to return.
    pub(crate) fn refuse<T>(&self, message: &str) -> Option<T> {
        self.error(message);
        None
    }

    /// Reports an error where this table's `key` is written.
    pub(crate) fn error_at_key(&self, key: &str, message: &str) {
        self.report.add_error(self.key_spot(key), message);
    }

    pub(super) fn warn(&self, message: &str, help: &str) {
        let error = self.report.error(self.spot, message).help(help);
        self.report.add(Diagnostic { severity: Severity::Warning, ..error });
    }

    /// Reports a broken boss rule here. TOML has a check of its own, which has already reported the rule.
    pub(super) fn violates(&self, severity: Severity, violation: Violation) {
        if !self.is_generated() {
            let error = self.report.error(self.spot, &format!("`{}` {}", self.key(), violation.complaint));
            self.report.add(Diagnostic { severity, ..error.help(violation.help) });
        }
    }

    /// The value of `result`. An error is reported here.
    pub(crate) fn or_refuse<T>(&self, result: Result<T, String>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(message) => self.refuse(&message),
        }
    }

    /// Refuses the value for not being what is `wanted`, such as "a number".
    pub(crate) fn expected<T>(&self, wanted: &str) -> Option<T> {
        self.refuse(&format!("`{}` must be {wanted}, not {}", self.key(), data::described(self.value)))
    }
}

/// Reading tables. A *record* is a table of named keys.
impl<'a> Node<'a> {
    fn child(&self, key: Value, value: &'a Value, spot: UnitPosition) -> Node<'a> {
        let mut path = self.path.clone();
        path.push(key);
        Node { value, spot, path, ..*self }
    }

    /// The value of an optional key.
    pub(crate) fn get(&self, key: &str) -> Option<Node<'a>> {
        let value = self.value.get(key)?;
        Some(self.child(key.into(), value, self.key_spot(key)))
    }

    /// The value of a key that must be there.
    pub(crate) fn need(&self, key: &str) -> Option<Node<'a>> {
        self.get(key).or_else(|| self.refuse(&format!("this table needs `{key}`")))
    }

    /// The keys of a record, in the order that they are written.
    pub(crate) fn keys(&self) -> Option<Vec<&'a str>> {
        let fields = match self.value {
            Value::Object(fields) if fields.contains_key(PAIRS_KEY) => {
                let mixed = "this table mixes a list with named keys; is a key or a pair of braces missing?";
                return self.refuse(data::reserved_key_refusal(self.value).as_deref().unwrap_or(mixed));
            }
            Value::Object(fields) if !self.is_function() => fields,
            _ => return self.expected("a table of named keys"),
        };
        let mut keys: Vec<&str> = fields.keys().map(String::as_str).filter(|key| *key != SITE_KEY).collect();
        keys.sort_by_cached_key(|key| {
            let position = self.key_spot(key).position;
            (position.line, position.column)
        });
        Some(keys)
    }

    /// The keys of a record with their values, in the order that they are written.
    pub(crate) fn entries(&self) -> Option<Vec<(&'a str, Node<'a>)>> {
        let entries = self.keys()?.into_iter().filter_map(|key| Some((key, self.get(key)?)));
        Some(entries.collect())
    }

    /// The entries of the record under an optional key.
    pub(crate) fn entries_of(&self, key: &str) -> Vec<(&'a str, Node<'a>)> {
        self.get(key).and_then(|record| record.entries()).unwrap_or_default()
    }

    /// Checks that this is a record whose keys are all `known`, and that no key is written twice.
    ///
    /// Returns `None` only if this is no record at all. After other faults, the known keys can still be read.
    pub(crate) fn record(&self, known: &[&str]) -> Option<()> {
        for key in self.keys()? {
            if !known.contains(&key) {
                let is_hook = self.get(key).is_some_and(|value| value.is_function());
                let noun = if is_hook { "hook" } else { "key" };
                self.error_at_key(key, &text::unknown(noun, key, known));
            }
        }
        self.report_repeated_keys();
        for (key, spot) in self.keys_bound_to_nil() {
            if !known.contains(&key) && !self.is_copied {
                self.report.add_error(spot, &text::unknown("key", key, known));
            } else if signatures::is_callback(key) {
                let error = self.report.error(spot, &format!("the hook `{key}` is bound to nil"));
                let help = "check the spelling of the function's name, and define it above this block";
                self.report.add(error.help(help));
            }
        }
        Some(())
    }

    /// Each named key in the source of this table. Lua itself keeps no trace of a repeated key or of `key = nil`.
    fn written_keys(&self) -> Vec<(&'a str, UnitPosition)> {
        let Some((unit, site)) = self.table_site(self.value) else { return Vec::new() };
        site.keys.iter().map(|(key, position)| (key.as_str(), UnitPosition::new(unit, *position))).collect()
    }

    pub(super) fn report_repeated_keys(&self) {
        let mut seen = BTreeMap::new();
        for (key, spot) in self.written_keys() {
            if let Some(first) = seen.insert(key, spot) {
                self.report.add_duplicate(first, spot, &format!("`{key}`"));
            }
        }
    }

    /// The keys that are written in this table and have no value.
    pub(super) fn keys_bound_to_nil(&self) -> Vec<(&'a str, UnitPosition)> {
        let mut keys = self.written_keys();
        keys.retain(|(key, _)| self.value.get(key).is_none());
        keys
    }

    /// The items of a list.
    pub(crate) fn items(&self) -> Vec<Node<'a>> {
        let Some(items) = data::list(self.value) else {
            return self.expected("a list such as `{ a, b }`").unwrap_or_default();
        };
        let numbered = (1u64..).zip(items);
        numbered.map(|(number, item)| self.child(number.into(), item, self.table_spot(item))).collect()
    }

    /// The items of the list under an optional key.
    pub(super) fn items_of(&self, key: &str) -> Vec<Node<'a>> {
        self.get(key).map(|list| list.items()).unwrap_or_default()
    }

    /// The names in the list under an optional key, each with its node. The list may have at most `limit` items.
    pub(super) fn names_of(&self, key: &str, limit: usize) -> Vec<(&'a str, Node<'a>)> {
        let items = self.items_of(key);
        if let Some(first_extra) = items.get(limit) {
            first_extra.error(&format!("past the limit of {limit} in `{key}`"));
        }
        items.into_iter().take(limit).filter_map(|item| Some((item.text()?, item))).collect()
    }
}

/// Reading single values.
impl<'a> Node<'a> {
    /// The names of a list, each with its node. One name alone counts as a list, as in a cell of a sheet.
    pub(crate) fn names(&self) -> Vec<(&'a str, Node<'a>)> {
        let items = if self.value.is_string() { vec![self.clone()] } else { self.items() };
        items.into_iter().filter_map(|item| Some((item.text()?, item))).collect()
    }

    /// A number within `range`.
    pub(crate) fn number_in(&self, range: RangeInclusive<f64>) -> Option<f64> {
        match self.value.as_f64() {
            Some(number) if range.contains(&number) => Some(number),
            _ => self.expected(&format!("a number from {} to {}", range.start(), range.end())),
        }
    }

    /// Whether this is a table of named keys, or an empty one.
    pub(crate) fn is_record(&self) -> bool {
        self.value.is_object() && !self.is_function() && self.value.get(PAIRS_KEY).is_none()
    }

    pub(crate) fn is_function(&self) -> bool {
        self.value.get(FUNCTION_KEY).is_some()
    }

    /// Text that is short enough for a name.
    pub(crate) fn text(&self) -> Option<&'a str> {
        let Some(text) = self.value.as_str() else { return self.expected("text") };
        self.or_refuse(limits::check_length(text.len(), self.key()))?;
        Some(text)
    }

    /// The text under an optional key.
    pub(crate) fn text_at(&self, key: &str) -> Option<&'a str> {
        self.get(key)?.text()
    }

    pub(crate) fn flag(&self) -> Option<bool> {
        self.value.as_bool().or_else(|| self.expected("true or false"))
    }

    /// The boolean under an optional key, which is `false` by default.
    pub(crate) fn flag_at(&self, key: &str) -> bool {
        self.get(key).and_then(|flag| flag.flag()).unwrap_or(false)
    }

    pub(crate) fn number(&self) -> Option<f64> {
        self.value.as_f64().or_else(|| self.expected("a number"))
    }

    /// A number, rounded down, within `range`.
    pub(crate) fn whole<T: Copy + Into<i64>>(&self, range: RangeInclusive<T>) -> Option<i64> {
        let least: i64 = (*range.start()).into();
        let most: i64 = (*range.end()).into();
        match self.value.as_f64().map(|number| number.floor() as i64) {
            Some(whole) if (least..=most).contains(&whole) => Some(whole),
            _ => self.expected(&format!("a number from {least} to {most}")),
        }
    }

    /// The number under an optional key, as [`Node::whole`] reads it.
    pub(crate) fn whole_at<T: Copy + Into<i64>>(&self, key: &str, range: RangeInclusive<T>) -> Option<i64> {
        self.get(key)?.whole(range)
    }

    /// The value as plain data: without the loader's marks, and with no function inside.
    pub(super) fn plain(&self) -> Option<Value> {
        if holds_function(self.value) {
            return self.refuse(&format!("`{}` takes plain data, not a function", self.key()));
        }
        Some(without_marks(self.value))
    }
}

fn holds_function(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(holds_function),
        Value::Object(fields) => fields.contains_key(FUNCTION_KEY) || fields.values().any(holds_function),
        _ => false,
    }
}

/// A copy of `value` without the marks that say where each table is written.
pub(super) fn without_marks(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_marks).collect(),
        Value::Object(fields) => {
            let own_fields = fields.iter().filter(|(key, _)| *key != SITE_KEY);
            own_fields.map(|(key, value)| (key.clone(), without_marks(value))).collect()
        }
        other => other.clone(),
    }
}
