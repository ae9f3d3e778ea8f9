//! Turning a Lua value into [plain data](crate::script::sandbox::data), within the limits and at a price in steps.

use std::cmp::Ordering;
use std::ffi::c_void;

use mlua::{LightUserData, Table, Value as LuaValue};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::raw_api::{FlatTable, FlatValue};
use super::state::VmState;
use crate::battle::Fields;
use crate::script::sandbox::data::{self, FUNCTION_KEY, PAIRS_KEY, SAME_KEY, SITE_KEY};
use crate::script::sandbox::limits::{GAME_SIZE_FACTOR, MAX_DATA_DEPTH, MAX_DATA_TEXT_BYTES, MAX_DATA_VALUES, price};

/// The key under which a hit holds the number of its action, for the runtime's own use.
const ACTION_ID_KEY: &str = "__action_id";

/// How much an export lets through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::script) enum Strictness {
    /// Numbers, text, booleans, actors and tables of them.
    Plain,
    /// Also functions, and the loader's marks of where each table is written.
    Declaration,
    /// Anything, with a placeholder for what is not plain.
    Display,
}

/// Gives the `{"$actor": id}` for a handle, or `None` where no actor may go.
type NameHandle<'a> = &'a dyn Fn(LightUserData) -> Option<Value>;

/// Why a value is not plain data, in words that follow the value's path.
type Refusal = String;

/// One export of one value.
pub(in crate::script) struct Exporter<'a> {
    state: &'a VmState,
    strictness: Strictness,
    name_handle: NameHandle<'a>,
    function_advice: &'static str,
    /// For kept data, the path at which each table has been written. The map is never iterated.
    written_tables: Option<FxHashMap<*const c_void, Vec<Value>>>,
    /// The keys that lead to the value in progress. After a refusal they lead to the refused value.
    path: Vec<Value>,
    /// The tables that hold the value in progress.
    ancestors: Vec<*const c_void>,
    value_count: usize,
    /// How many times the usual limits the value may hold.
    size_factor: usize,
    text_bytes: usize,
}

/// What a table holds.
#[derive(Default)]
struct Entries {
    /// The keys are plain data already.
    pairs: Vec<(Value, LuaValue)>,
    site_mark: Option<Value>,
    /// If so, `pairs` is incomplete.
    has_object_key: bool,
}

impl<'a> Exporter<'a> {
    pub(in crate::script) fn new(state: &'a VmState, strictness: Strictness) -> Self {
        Exporter {
            state,
            strictness,
            name_handle: &|_| None,
            function_advice: "",
            written_tables: None,
            path: Vec::new(),
            ancestors: Vec::new(),
            value_count: 0,
            size_factor: 1,
            text_bytes: 0,
        }
    }

    /// Lets actors through. Without this call they are refused.
    pub(in crate::script) fn naming_handles(self, name_handle: NameHandle<'a>) -> Self {
        Exporter { name_handle, ..self }
    }

    /// Raises the limits, and lowers the price, for the one block that holds all of a game's data.
    pub(in crate::script) fn of_a_whole_game(self) -> Self {
        Exporter { size_factor: GAME_SIZE_FACTOR, ..self }
    }

    /// Adds `advice` to the message that refuses a function.
    pub(in crate::script) fn function_advice(self, advice: &'static str) -> Self {
        Exporter { function_advice: advice, ..self }
    }

    /// Makes [kept data](crate::script::sandbox::kept): a table that is met again is written as a `$same` marker, and a
    /// table with a metatable is refused, since it would come back without.
    pub(in crate::script) fn keeping_identity(self) -> Self {
        Exporter { written_tables: Some(FxHashMap::default()), ..self }
    }

    /// `value` as plain data. A refusal names the offending key, on a path that starts with `name`.
    pub(in crate::script) fn export(mut self, value: &LuaValue, name: &str) -> Result<Value, String> {
        self.convert(value).map_err(|refusal| format!("`{}` {refusal}", data::written_path(name, &self.path)))
    }

    /// Charges for one key or value, and counts it against the limits.
    pub(super) fn count_value(&mut self, text_bytes: usize) {
        let steps = price::VALUE + price::text(text_bytes);
        self.state.meter.charge(if self.size_factor == 1 { steps } else { 1 });
        self.value_count += 1;
        self.text_bytes += text_bytes;
    }

    fn convert(&mut self, value: &LuaValue) -> Result<Value, Refusal> {
        self.count_value(value.as_string().map_or(0, |text| text.as_bytes().len()));
        let max_values = MAX_DATA_VALUES * self.size_factor;
        let max_text_bytes = MAX_DATA_TEXT_BYTES * self.size_factor;
        if self.value_count > max_values || self.text_bytes > max_text_bytes {
            return Err(format!("is past the limit of {max_values} values or {} MiB", max_text_bytes >> 20));
        }
        match value {
            LuaValue::Nil => Ok(Value::Null),
            LuaValue::Boolean(flag) => Ok((*flag).into()),
            LuaValue::Integer(whole) => Ok(data::number(*whole as f64)),
            LuaValue::Number(float) if float.is_nan() => self.refuse(value, "is not a number (NaN)"),
            LuaValue::Number(float) if float.is_infinite() => self.refuse(value, "is infinite"),
            LuaValue::Number(float) => Ok(data::number(*float)),
            LuaValue::String(text) => match text.to_str() {
                Ok(text) => Ok((*text).into()),
                Err(_) => self.refuse(value, "is not valid UTF-8 text"),
            },
            LuaValue::LightUserData(handle) => match (self.name_handle)(*handle) {
                Some(actor) => Ok(actor),
                None => self.refuse(value, "is an actor or a battle, which cannot be kept here; use its `id`"),
            },
            LuaValue::Table(table) if self.ancestors.contains(&table.to_pointer()) => {
                self.refuse(value, "is a cycle: it holds a table that holds it")
            }
            LuaValue::Table(_) if self.ancestors.len() >= MAX_DATA_DEPTH => {
                self.refuse(value, &format!("nests deeper than {MAX_DATA_DEPTH} tables"))
            }
            LuaValue::Table(table) => self.convert_table(table),
            // The address is only ever compared for equality, to tell whether two moves are identical.
            LuaValue::Function(function) if self.strictness == Strictness::Declaration => {
                Ok(json!({ FUNCTION_KEY: function.to_pointer().addr() }))
            }
            other => {
                let kind = other.type_name();
                let advice = if other.is_function() { self.function_advice } else { "" };
                self.refuse(
                    value,
                    &format!("is a {kind}; only numbers, text, booleans and tables of them can go here{advice}"),
                )
            }
        }
    }

    /// A refusal or, for a display, a placeholder.
    fn refuse(&self, value: &LuaValue, refusal: &str) -> Result<Value, Refusal> {
        match self.strictness {
            Strictness::Display => Ok(format!("<{}>", value.type_name()).into()),
            Strictness::Plain | Strictness::Declaration => Err(refusal.to_owned()),
        }
    }

    fn convert_table(&mut self, table: &Table) -> Result<Value, Refusal> {
        if let Some(written_tables) = &mut self.written_tables {
            if let Some(first_path) = written_tables.get(&table.to_pointer()) {
                return Ok(json!({ SAME_KEY: first_path }));
            }
            if self.strictness != Strictness::Display && table.metatable().is_some() {
                let advice = "keep a plain table here, and give a copy of it the metatable in each fight";
                return Err(format!("has a metatable, which cannot be kept; {advice}"));
            }
            written_tables.insert(table.to_pointer(), self.path.clone());
        } else if let Some(record) = self.convert_flat(table) {
            return Ok(record);
        }

        let Entries { mut pairs, site_mark, has_object_key } = self.read_entries(table)?;
        if has_object_key && self.strictness == Strictness::Display {
            return Ok("<table with unordered keys>".into());
        }
        if has_object_key {
            return Err("has a table or a function as a key".to_owned());
        }
        pairs.sort_by(|(left, _), (right, _)| order_keys(left, right));
        let mut converted_pairs = Vec::with_capacity(pairs.len());
        self.ancestors.push(table.to_pointer());
        for (key, value) in pairs {
            self.path.push(key);
            let converted = self.convert(&value)?;
            let key = self.path.pop().unwrap_or_default();
            converted_pairs.push((key, converted));
        }
        self.ancestors.pop();
        let site_mark = if self.strictness == Strictness::Declaration { site_mark } else { None };
        Ok(assemble(converted_pairs, site_mark))
    }

    fn read_entries(&mut self, table: &Table) -> Result<Entries, Refusal> {
        let mut entries = Entries::default();
        let mut added = Ok(());
        // `for_each` is much cheaper than `pairs`, but only an error stops it.
        let walked = table.for_each(|key: LuaValue, value: LuaValue| {
            added = self.add_entry(&mut entries, &key, value);
            if added.is_err() || entries.has_object_key { Err(mlua::Error::runtime("enough")) } else { Ok(()) }
        });
        added?;
        match walked {
            Err(error) if !entries.has_object_key => Err(error.to_string()),
            _ => Ok(entries),
        }
    }

    fn add_entry(&mut self, entries: &mut Entries, key: &LuaValue, value: LuaValue) -> Result<(), Refusal> {
        match key {
            LuaValue::String(name) if *name == SITE_KEY => entries.site_mark = Some(self.convert(&value)?),
            LuaValue::String(name) if *name == ACTION_ID_KEY => {}
            LuaValue::Table(_) | LuaValue::Function(_) | LuaValue::Thread(_) => entries.has_object_key = true,
            _ => entries.pairs.push((self.convert(key)?, value)),
        }
        Ok(())
    }

    /// A copy of `table`, if it is flat and would be exported as a record with no refusal and no marker.
    pub(super) fn read_flat(&self, table: &Table) -> Option<FlatTable> {
        let has_room_for_lists = self.ancestors.len() + 1 < MAX_DATA_DEPTH;
        if !self.state.uses_quick_paths || !has_room_for_lists {
            return None;
        }
        let flat = FlatTable::read(&self.state.lua.try_upgrade()?, table)?;
        let mut value_count = self.value_count;
        for (key, value) in flat.entries() {
            if data::is_marker(key) || key.starts_with("__") {
                return None;
            }
            value_count += 2;
            if let FlatValue::List(items) = value {
                value_count += 2 * items.len();
            }
        }
        let is_too_large = value_count > MAX_DATA_VALUES || self.text_bytes + flat.text_bytes() > MAX_DATA_TEXT_BYTES;
        if is_too_large { None } else { Some(flat) }
    }

    /// Counts each key and value of a flat table, as the plain path would.
    pub(super) fn count_flat(&mut self, flat: &FlatTable) {
        for (key, value) in flat.entries() {
            self.count_entry(key.len(), value);
        }
    }

    fn count_entry(&mut self, key_bytes: usize, value: &FlatValue) {
        self.count_value(key_bytes);
        match value {
            FlatValue::Text(range) => self.count_value(range.len()),
            FlatValue::List(items) => {
                self.count_value(0);
                for item in items {
                    self.count_entry(0, item);
                }
            }
            FlatValue::Flag(_) | FlatValue::Number(_) | FlatValue::Handle(_) => self.count_value(0),
        }
    }

    /// `None`, with nothing counted, leaves the table to the plain path.
    fn convert_flat(&mut self, table: &Table) -> Option<Value> {
        let flat = self.read_flat(table)?;
        let mut fields = Fields::with_capacity(flat.entries().size_hint().0);
        for (key, value) in flat.entries() {
            fields.insert(key.to_owned(), self.flat_value(&flat, value)?);
        }
        self.count_flat(&flat);
        Some(Value::Object(fields))
    }

    fn flat_value(&self, flat: &FlatTable, value: &FlatValue) -> Option<Value> {
        match value {
            FlatValue::Flag(flag) => Some((*flag).into()),
            FlatValue::Number(number) => Some(data::number(*number)),
            FlatValue::Text(range) => Some(flat.text(range).into()),
            FlatValue::Handle(handle) => (self.name_handle)(*handle),
            FlatValue::List(items) => items.iter().map(|item| self.flat_value(flat, item)).collect(),
        }
    }
}

/// Numbers first, then text, and then any other key by its JSON.
fn order_keys(left: &Value, right: &Value) -> Ordering {
    match (left, right) {
        (Value::String(left), Value::String(right)) => left.cmp(right),
        (Value::Number(left), Value::Number(right)) => {
            left.as_f64().partial_cmp(&right.as_f64()).unwrap_or(Ordering::Equal)
        }
        (Value::Number(_), _) => Ordering::Less,
        (_, Value::Number(_)) => Ordering::Greater,
        (Value::String(_), _) => Ordering::Less,
        (_, Value::String(_)) => Ordering::Greater,
        _ => left.to_string().cmp(&right.to_string()),
    }
}

/// Sorted keys and values as a list, a record or `$pairs`. Only a record has room for a `site_mark`.
fn assemble(pairs: Vec<(Value, Value)>, site_mark: Option<Value>) -> Value {
    let is_list = (1..).zip(&pairs).all(|(position, (key, _))| key.as_u64() == Some(position));
    if is_list && !pairs.is_empty() {
        return pairs.into_iter().map(|(_, value)| value).collect();
    }
    let is_record = pairs.iter().all(|(key, _)| key.as_str().is_some_and(|name| !data::is_marker(name)));
    if !is_record {
        return json!({ PAIRS_KEY: pairs });
    }
    let mut fields = Fields::with_capacity(pairs.len());
    for (key, value) in pairs {
        if let Value::String(name) = key {
            fields.insert(name, value);
        }
    }
    if let Some(site_mark) = site_mark {
        fields.insert(SITE_KEY.to_owned(), site_mark);
    }
    Value::Object(fields)
}
