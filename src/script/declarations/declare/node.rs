//! A value inside a declaration, which knows where it was written and reports its own faults.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use serde_json::Value;

use crate::battle::Site;
use crate::pack::boss_rules::Violation;
use crate::pack::{Diagnostic, Place, Severity};
use crate::script::declarations::files::{Role, ScriptFiles};
use crate::script::sandbox::data::{self, FUNCTION_KEY, PAIRS_KEY, SITE_KEY};
use crate::script::sandbox::limits;
use crate::script::syntax::{Position, TableSite};
use crate::text;

/// A position in a unit.
#[derive(Clone, Copy, Debug)]
pub(in crate::script) struct UnitPosition {
    pub(in crate::script) unit: usize,
    pub(in crate::script) position: Position,
}

pub(in crate::script) struct Report<'a> {
    pub(in crate::script) library: &'a ScriptFiles,
    pub(in crate::script) found: RefCell<Vec<Diagnostic>>,
}

impl Report<'_> {
    pub(in crate::script) fn error(&self, spot: UnitPosition, message: &str) -> Diagnostic {
        self.library.error(spot.unit, spot.position, message)
    }

    pub(in crate::script) fn add(&self, diagnostic: Diagnostic) {
        self.found.borrow_mut().push(diagnostic);
    }

    pub(super) fn place(&self, spot: UnitPosition) -> Option<Place> {
        self.library.place(spot.unit, spot.position)
    }

    /// Reports something written twice, with both positions.
    pub(super) fn duplicate(&self, first: UnitPosition, second: UnitPosition, what: &str) {
        let mut error = self.error(second, &format!("{what} is set twice")).help("keep one of the two");
        error.also.extend(self.place(first).map(|place| (place, "it is first set here".to_owned())));
        self.add(error);
    }
}

#[derive(Clone)]
pub(super) struct Node<'a> {
    pub(super) report: &'a Report<'a>,
    pub(super) value: &'a Value,
    /// The unit that made the declaration, which may have taken the table from another.
    pub(super) unit: usize,
    /// The keys that lead here among that unit's declarations.
    pub(super) path: Vec<Value>,
    pub(super) spot: UnitPosition,
    /// One of our modules declared it, from a copy of the author's table less the keys that the module reads itself.
    pub(super) is_copied: bool,
}

impl<'a> Node<'a> {
    pub(super) fn pack(&self) -> usize {
        self.report.library.units[self.unit].pack
    }

    pub(super) fn site(&self) -> Site {
        Site { file: self.report.library.units[self.spot.unit].name.clone(), line: self.spot.position.line }
    }

    /// Where it stands, if that is in TOML and not in Lua.
    pub(super) fn place_in_data(&self) -> Option<Place> {
        (self.report.library.units[self.spot.unit].role == Role::Generated).then(|| self.report.place(self.spot))?
    }

    /// The last key on its path.
    pub(super) fn key(&self) -> &str {
        self.path.iter().rev().find_map(Value::as_str).unwrap_or_default()
    }

    /// Reports `message` here, and gives nothing.
    pub(super) fn refuse<T>(&self, message: &str) -> Option<T> {
        self.report.add(self.report.error(self.spot, message));
        None
    }

    /// Reports `message` where this table's `key` was written, or else where the table was.
    pub(super) fn refuse_key(&self, key: &Value, message: &str) {
        self.report.add(self.report.error(self.key_spot(key.as_str().unwrap_or_default()), message));
    }

    /// Reports a broken boss rule here, unless this was compiled from TOML, whose own check has reported it.
    pub(super) fn violates(&self, severity: Severity, broken: Violation) {
        if self.report.library.units[self.unit].role != Role::Generated {
            let error = self.report.error(self.spot, &format!("`{}` {}", self.key(), broken.complaint));
            self.report.add(Diagnostic { severity, ..error.help(broken.help) });
        }
    }

    pub(super) fn or_refuse<T>(&self, result: Result<T, String>) -> Option<T> {
        result.map_or_else(|message| self.refuse(&message), Some)
    }

    pub(super) fn expected<T>(&self, wanted: &str) -> Option<T> {
        self.refuse(&format!("`{}` must be {wanted}, not {}", self.key(), data::described(self.value)))
    }

    fn table_site(&self, value: &Value) -> Option<(usize, &'a TableSite)> {
        self.report.library.table_site(value.get(SITE_KEY)?.as_u64()?)
    }

    fn key_spot(&self, key: &str) -> UnitPosition {
        let Some((unit, site)) = self.table_site(self.value) else { return self.spot };
        let written = site.keys.iter().rev().find(|(name, _)| name == key);
        UnitPosition { unit, position: written.map_or(site.position, |(_, position)| *position) }
    }

    /// The same, standing where its table was written.
    pub(super) fn at_its_table(self) -> Node<'a> {
        Node { spot: self.key_spot(""), ..self }
    }

    fn child(&self, key: Value, value: &'a Value, spot: UnitPosition) -> Node<'a> {
        Node { value, spot, path: self.path.iter().cloned().chain([key]).collect(), ..*self }
    }

    pub(super) fn get(&self, key: &str) -> Option<Node<'a>> {
        Some(self.child(key.into(), self.value.get(key)?, self.key_spot(key)))
    }

    /// The value of a key that must be there.
    pub(super) fn need(&self, key: &str) -> Option<Node<'a>> {
        self.get(key).or_else(|| self.refuse(&format!("this table needs `{key}`")))
    }

    pub(super) fn is_function(&self) -> bool {
        self.value.get(FUNCTION_KEY).is_some()
    }

    /// The keys of a record, in the order that they are written.
    pub(super) fn keys(&self) -> Option<Vec<&'a str>> {
        let fields = match self.value {
            Value::Object(fields) if fields.contains_key(PAIRS_KEY) => {
                return self.refuse("this table mixes a list with named keys; is a key or a pair of braces missing?");
            }
            Value::Object(fields) if !self.is_function() => fields,
            _ => return self.expected("a table of named keys"),
        };
        let mut keys: Vec<&str> = fields.keys().map(String::as_str).filter(|key| *key != SITE_KEY).collect();
        keys.sort_by_cached_key(|key| (self.key_spot(key).position.line, self.key_spot(key).position.column));
        Some(keys)
    }

    /// Checks that this is a record with no key but those `known`, and none written twice or bound to nil.
    pub(super) fn record(&self, known: &[&str]) -> Option<()> {
        for key in self.keys()?.into_iter().filter(|key| !known.contains(key)) {
            let is_hook = self.get(key).is_some_and(|value| value.is_function());
            let message = text::unknown(if is_hook { "hook" } else { "key" }, key, known);
            self.report.add(self.report.error(self.key_spot(key), &message));
        }
        let Some((unit, site)) = self.table_site(self.value) else { return Some(()) };
        let mut seen = std::collections::BTreeMap::new();
        for (key, position) in &site.keys {
            let spot = UnitPosition { unit, position: *position };
            if let Some(first) = seen.insert(key, spot) {
                self.report.duplicate(first, spot, &format!("`{key}`"));
            } else if self.value.get(key).is_none() && !known.contains(&key.as_str()) && !self.is_copied {
                self.report.add(self.report.error(spot, &text::unknown("key", key, known)));
            } else if self.value.get(key).is_none() && crate::script::declarations::signatures::is_callback(key) {
                let error = self.report.error(spot, &format!("the hook `{key}` is bound to nil"));
                self.report
                    .add(error.help("check the spelling of the function's name, and define it above this block"));
            }
        }
        Some(())
    }

    pub(super) fn items(&self) -> Vec<Node<'a>> {
        let Some(items) = data::list(self.value).or_else(|| self.expected("a list such as `{ a, b }`")) else {
            return Vec::new();
        };
        let spot = |item| {
            self.table_site(item).map_or(self.spot, |(unit, site)| UnitPosition { unit, position: site.position })
        };
        (1u64..).zip(items).map(|(place, item)| self.child(place.into(), item, spot(item))).collect()
    }

    /// The items of the list under `key`; none if it is absent.
    pub(super) fn items_of(&self, key: &str) -> Vec<Node<'a>> {
        self.get(key).map(|list| list.items()).unwrap_or_default()
    }

    /// A name.
    pub(super) fn text(&self) -> Option<&'a str> {
        let text = self.value.as_str().or_else(|| self.expected("text"))?;
        self.or_refuse(limits::check_length(text.len(), self.key()).map(|()| text))
    }

    pub(super) fn flag(&self) -> Option<bool> {
        self.value.as_bool().or_else(|| self.expected("true or false"))
    }

    /// A number, rounded down, within `range`.
    pub(super) fn whole<T: Copy + Into<i64>>(&self, range: RangeInclusive<T>) -> Option<i64> {
        let (least, most) = ((*range.start()).into(), (*range.end()).into());
        let whole =
            self.value.as_f64().map(|number| number.floor() as i64).filter(|whole| (least..=most).contains(whole));
        whole.or_else(|| self.expected(&format!("a number from {least} to {most}")))
    }

    /// The value without the loader's marks. A function in it is refused.
    pub(super) fn plain(&self) -> Option<Value> {
        fn holds_function(value: &Value) -> bool {
            match value {
                Value::Array(items) => items.iter().any(holds_function),
                Value::Object(fields) => fields.contains_key(FUNCTION_KEY) || fields.values().any(holds_function),
                _ => false,
            }
        }
        if holds_function(self.value) {
            return self.refuse(&format!("`{}` takes plain data, not a function", self.key()));
        }
        Some(unmarked(self.value))
    }
}

pub(super) fn unmarked(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(unmarked).collect(),
        Value::Object(fields) => fields
            .iter()
            .filter(|(key, _)| *key != SITE_KEY)
            .map(|(key, value)| (key.clone(), unmarked(value)))
            .collect(),
        other => other.clone(),
    }
}
