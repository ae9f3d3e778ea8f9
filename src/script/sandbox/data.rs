//! Lua values to and from plain data.
//!
//! Plain data is JSON. What JSON lacks is an object with one marked key: `{"$actor": id}`, `{"$pairs": [[k, v]]}`
//! for a table that is neither a list nor a record, and `{"$function": n}` where functions are allowed.

use std::borrow::Cow;
use std::ffi::c_void;

use mlua::{LightUserData, Lua, Table, Value as LuaValue};
use serde_json::{Value, json};
use smallvec::SmallVec;

use super::meter::{Meter, price};
use super::raw_api;
use super::storage_losses::Losses;
use crate::battle::{Fields, Targets};

const MAX_DEPTH: usize = 32;
/// Shared subtables can make a small table unfold into a vast one.
const MAX_VALUES: usize = 100_000;
const MAX_TEXT_BYTES: usize = 4 << 20;
/// A table with more keys or longer text than this is read the slow way.
const MAX_FLAT_KEYS: usize = 32;
const MAX_FLAT_TEXT_BYTES: usize = 1024;
/// Above this a float no longer holds every whole number.
const LARGEST_WHOLE: f64 = 9_007_199_254_740_992.0;

pub(in crate::script) const SITE_KEY: &str = "__site";
pub(in crate::script) const FUNCTION_KEY: &str = "$function";
pub(in crate::script) const PAIRS_KEY: &str = "$pairs";

/// An actor or a battle as Lua holds it: a bare number, which has no address to leak.
pub(in crate::script) fn handle(number: usize) -> LightUserData {
    LightUserData(std::ptr::without_provenance_mut(number))
}

pub(in crate::script) fn handle_number(handle: LightUserData) -> usize {
    handle.0.addr()
}

/// A value that crosses to or from Lua without becoming plain data.
pub(in crate::script) enum Plain<'a> {
    Nil,
    Flag(bool),
    Number(f64),
    Text(Cow<'a, str>),
    Handle(LightUserData),
    Actors(Targets),
    Names(SmallVec<[&'a str; 4]>),
    /// No item is itself a list.
    List(Vec<Plain<'a>>),
}

impl Plain<'_> {
    /// `None` for a value that plain data cannot hold.
    fn to_value(&self, name_handle: &dyn Fn(usize) -> Option<Value>) -> Option<Value> {
        match self {
            Plain::Flag(flag) => Some((*flag).into()),
            Plain::Number(float) => Some(number(*float)),
            Plain::Text(text) => Some((**text).into()),
            Plain::Handle(handle) => name_handle(handle_number(*handle)),
            Plain::List(items) => items.iter().map(|item| item.to_value(name_handle)).collect(),
            _ => None,
        }
    }
}

/// How much a conversion lets through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::script) enum Strictness {
    /// Numbers, text, booleans, actors and tables of them.
    Plain,
    /// Also functions and the loader's position marks.
    Declaration,
    /// Anything, with a placeholder for what is not plain.
    Display,
}

pub(in crate::script) struct Exporter<'a> {
    strictness: Strictness,
    meter: &'a Meter,
    name_handle: &'a dyn Fn(usize) -> Option<Value>,
    function_advice: &'static str,
    losses: Option<&'a mut Losses>,
    ancestors: Vec<*const c_void>,
    values: usize,
    text_bytes: usize,
}

/// Why a value is not plain data, and the keys that lead to it, innermost first.
struct Refusal {
    cause: String,
    keys: Vec<Value>,
}

impl<T: Into<String>> From<T> for Refusal {
    fn from(cause: T) -> Self {
        Refusal { cause: cause.into(), keys: Vec::new() }
    }
}

impl<'a> Exporter<'a> {
    pub(in crate::script) fn new(
        strictness: Strictness,
        meter: &'a Meter,
        name_handle: &'a dyn Fn(usize) -> Option<Value>,
    ) -> Self {
        Exporter {
            strictness,
            meter,
            name_handle,
            function_advice: "",
            losses: None,
            ancestors: Vec::new(),
            values: 0,
            text_bytes: 0,
        }
    }

    /// Adds `advice` to the message that refuses a function.
    pub(in crate::script) fn function_advice(self, advice: &'static str) -> Self {
        Exporter { function_advice: advice, ..self }
    }

    /// Notes in `losses` what the plain data lacks.
    pub(in crate::script) fn noting(self, losses: &'a mut Losses) -> Self {
        Exporter { losses: Some(losses), ..self }
    }

    /// `value` as plain data. A refusal names the offending key, starting from `name`.
    pub(in crate::script) fn export(mut self, value: &LuaValue, name: &str) -> Result<Value, String> {
        let worded =
            |refusal: Refusal| format!("`{}` {}", written_path(name, refusal.keys.iter().rev()), refusal.cause);
        self.convert(value).map_err(worded)
    }

    fn convert(&mut self, value: &LuaValue) -> Result<Value, Refusal> {
        let text_bytes = value.as_string().map_or(0, |text| text.as_bytes().len());
        self.meter.charge(price::VALUE + price::text(text_bytes));
        self.values += 1;
        self.text_bytes += text_bytes;
        if self.values > MAX_VALUES || self.text_bytes > MAX_TEXT_BYTES {
            return Err(format!("is past the limit of {MAX_VALUES} values or {} MiB", MAX_TEXT_BYTES >> 20).into());
        }
        let cause = match value {
            LuaValue::Nil => return Ok(Value::Null),
            LuaValue::Boolean(flag) => return Ok((*flag).into()),
            LuaValue::Integer(whole) => return Ok(number(*whole as f64)),
            LuaValue::Number(float) if float.is_finite() => return Ok(number(*float)),
            LuaValue::Number(float) => {
                (if float.is_nan() { "is not a number (NaN)" } else { "is infinite" }).to_owned()
            }
            LuaValue::String(text) => match text.to_str() {
                Ok(text) => return Ok((*text).into()),
                Err(_) => "is not valid UTF-8 text".to_owned(),
            },
            LuaValue::LightUserData(handle) => match (self.name_handle)(handle_number(*handle)) {
                Some(named) => return Ok(named),
                None => "is an actor or a battle, which cannot be kept here; use its `id`".to_owned(),
            },
            LuaValue::Table(table) if self.ancestors.contains(&table.to_pointer()) => {
                "is a cycle: it holds a table that holds it".to_owned()
            }
            LuaValue::Table(_) if self.ancestors.len() >= MAX_DEPTH => format!("nests deeper than {MAX_DEPTH} tables"),
            LuaValue::Table(table) => return self.convert_table(table),
            LuaValue::Function(function) if self.strictness == Strictness::Declaration => {
                // Only ever compared for equality, to tell whether two moves are identical.
                return Ok(json!({ FUNCTION_KEY: function.to_pointer().addr() }));
            }
            other => {
                let (kind, advice) = (other.type_name(), if other.is_function() { self.function_advice } else { "" });
                format!("is a {kind}; only numbers, text, booleans and tables of them can go here{advice}")
            }
        };
        match self.strictness {
            Strictness::Display => Ok(format!("<{}>", value.type_name()).into()),
            _ => Err(cause.into()),
        }
    }

    /// Shows `visit` the entries of a table that has only a few plain values and lists under ordinary names, in no set
    /// order, at the price of `convert_table`. `None`, at no price, for any other table or if `visit` gives that.
    pub(in crate::script) fn each_flat(
        &mut self,
        table: &Table,
        mut visit: impl FnMut(&str, &Plain) -> Option<()>,
    ) -> Option<()> {
        let (mut keys, mut entries, mut text_bytes, mut steps) = (0, 0, 0, 0);
        raw_api::visit_flat(table, |key, value| {
            let items = if let Plain::List(items) = value { &items[..] } else { &[] };
            for part in items.iter().chain([value]) {
                match part {
                    Plain::Text(text) => {
                        (text_bytes, steps) = (text_bytes + text.len(), steps + price::text(text.len()))
                    }
                    Plain::Number(float) if !float.is_finite() => return None,
                    _ => {}
                }
            }
            (keys, entries) = (keys + 1, entries + 1 + items.len());
            (text_bytes, steps) = (text_bytes + key.len(), steps + price::text(key.len()));
            let is_too_deep = !items.is_empty() && self.ancestors.len() + 1 >= MAX_DEPTH;
            let is_small = keys <= MAX_FLAT_KEYS && text_bytes < MAX_FLAT_TEXT_BYTES && !is_too_deep;
            (is_small && !key.starts_with('$') && !key.starts_with("__")).then(|| visit(key, value))?
        })?;
        let (values, text_bytes) = (self.values + 2 * entries, self.text_bytes + text_bytes);
        if values > MAX_VALUES || text_bytes > MAX_TEXT_BYTES {
            return None;
        }
        (self.values, self.text_bytes) = (values, text_bytes);
        self.meter.charge(steps + 2 * price::VALUE * entries as u64);
        Some(())
    }

    /// The common case of `convert_table`.
    pub(in crate::script) fn flat_fields(&mut self, table: &Table) -> Option<Vec<(String, Value)>> {
        if self.losses.is_some() {
            return None;
        }
        let (mut pairs, name_handle) = (Vec::with_capacity(8), self.name_handle);
        self.each_flat(table, |key, value| {
            pairs.push((key.to_owned(), value.to_value(name_handle)?));
            Some(())
        })?;
        pairs.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        Some(pairs)
    }

    fn convert_table(&mut self, table: &Table) -> Result<Value, Refusal> {
        if let Some(flat) = self.flat_fields(table) {
            return Ok(Value::Object(flat.into_iter().collect()));
        }
        let (mut pairs, mut site, mut cut_short) = (Vec::new(), None, None);
        // `for_each` is much cheaper than `pairs`, but only an error stops it.
        let walked = table.for_each(|key: LuaValue, value: LuaValue| {
            let read = match &key {
                LuaValue::String(name) if *name == SITE_KEY => {
                    self.convert(&value).map(|mark| site = Some(mark)).map_err(Err)
                }
                LuaValue::String(name) if *name == "__deed" => Ok(()),
                LuaValue::Table(_) | LuaValue::Function(_) | LuaValue::Thread(_) => match self.strictness {
                    Strictness::Display => Err(Ok("<table with unordered keys>".into())),
                    _ => Err(Err("has a table or a function as a key".into())),
                },
                _ => self.convert(&key).map(|key| pairs.push((key, value))).map_err(Err),
            };
            read.map_err(|result| {
                cut_short = Some(result);
                mlua::Error::runtime("")
            })
        });
        if let Err(error) = walked {
            return cut_short.unwrap_or_else(|| Err(error.to_string().into()));
        }
        pairs.sort_by(|(a, _), (b, _)| order_keys(a, b));
        self.ancestors.push(table.to_pointer());
        self.losses.iter_mut().for_each(|losses| losses.visit(table));
        let converted = pairs.into_iter().map(|(key, value)| match self.convert_under(&key, &value) {
            Ok(value) => Ok((key, value)),
            Err(mut refusal) => {
                refusal.keys.push(key);
                Err(refusal)
            }
        });
        let pairs = converted.collect::<Result<Vec<_>, _>>()?;
        self.ancestors.pop();
        Ok(assemble(pairs, site.filter(|_| self.strictness == Strictness::Declaration)))
    }

    fn convert_under(&mut self, key: &Value, value: &LuaValue) -> Result<Value, Refusal> {
        let Some(losses) = self.losses.as_mut().filter(|_| value.is_table()) else { return self.convert(value) };
        losses.path.push(key.clone());
        let converted = self.convert(value);
        self.losses.iter_mut().for_each(|losses| _ = losses.path.pop());
        converted
    }
}

/// `name.key[2]`, for keys from the outermost in.
pub(in crate::script) fn written_path<'a>(name: &str, keys: impl Iterator<Item = &'a Value>) -> String {
    let steps = keys.take(8).map(|key| match key.as_str() {
        Some(key) => format!(".{key}"),
        None => format!("[{key}]"),
    });
    (name.to_owned() + &steps.collect::<String>()).trim_start_matches('.').to_owned()
}

fn order_keys(a: &Value, b: &Value) -> std::cmp::Ordering {
    match (a, b) {
        (Value::String(a), Value::String(b)) => a.cmp(b),
        _ => match (a.as_f64(), b.as_f64()) {
            (Some(a), Some(b)) => a.total_cmp(&b),
            (a_number, b_number) => (a_number.is_none(), !a.is_string(), a.to_string()).cmp(&(
                b_number.is_none(),
                !b.is_string(),
                b.to_string(),
            )),
        },
    }
}

fn assemble(pairs: Vec<(Value, Value)>, site: Option<Value>) -> Value {
    let is_list = pairs.iter().zip(1u64..).all(|((key, _), place)| key.as_u64() == Some(place));
    if is_list && !pairs.is_empty() {
        return pairs.into_iter().map(|(_, value)| value).collect();
    }
    if !pairs.iter().all(|(key, _)| key.as_str().is_some_and(|key| !key.starts_with('$'))) {
        return json!({ PAIRS_KEY: pairs });
    }
    let named = pairs.into_iter().filter_map(|(key, value)| match key {
        Value::String(key) => Some((key, value)),
        _ => None,
    });
    Value::Object(named.chain(site.map(|site| (SITE_KEY.to_owned(), site))).collect())
}

/// A Lua number as JSON, whole when it can be.
pub(in crate::script) fn number(float: f64) -> Value {
    if float.fract() == 0.0 && float.abs() <= LARGEST_WHOLE { (float as i64).into() } else { float.into() }
}

/// Gives the handle of an `{"$actor": id}`.
type FindHandle<'a> = &'a dyn Fn(&str) -> Option<usize>;

/// Plain data as a Lua value.
pub(in crate::script) fn import(lua: &Lua, value: &Value, find_handle: FindHandle) -> mlua::Result<LuaValue> {
    match value {
        Value::Null => Ok(LuaValue::Nil),
        Value::Bool(flag) => Ok(LuaValue::Boolean(*flag)),
        Value::Number(number) => Ok(LuaValue::Number(number.as_f64().unwrap_or_default())),
        Value::String(text) => lua.create_string(text).map(LuaValue::String),
        Value::Array(items) => {
            let table = lua.create_table()?;
            (1..).zip(items).try_for_each(|(place, item)| table.raw_set(place, import(lua, item, find_handle)?))?;
            Ok(LuaValue::Table(table))
        }
        Value::Object(fields) => import_fields(lua, fields, find_handle),
    }
}

pub(in crate::script) fn import_fields(lua: &Lua, fields: &Fields, find_handle: FindHandle) -> mlua::Result<LuaValue> {
    if let Some(id) = actor_id(fields) {
        let found = find_handle(id).map(|number| LuaValue::LightUserData(handle(number)));
        return found.ok_or_else(|| mlua::Error::runtime(format!("there is no actor `{id}` in this fight")));
    }
    let (table, import) = (lua.create_table()?, |value| import(lua, value, find_handle));
    match fields.get(PAIRS_KEY).and_then(Value::as_array) {
        Some(pairs) => pairs.iter().try_for_each(|pair| table.raw_set(import(&pair[0])?, import(&pair[1])?))?,
        None => fields.iter().try_for_each(|(key, value)| table.raw_set(key.as_str(), import(value)?))?,
    }
    Ok(LuaValue::Table(table))
}

/// What `import` costs, in steps.
pub(in crate::script) fn import_price(value: &Value) -> u64 {
    price::VALUE
        + match value {
            Value::String(text) => price::text(text.len()),
            Value::Array(items) => items.iter().map(import_price).sum(),
            Value::Object(fields) => fields.values().map(|value| price::VALUE + import_price(value)).sum(),
            _ => 0,
        }
}

/// The id in an `{"$actor": id}`. The battle's own is empty.
pub(in crate::script) fn actor_id(fields: &Fields) -> Option<&str> {
    // Hashing the key would take longer than passing the few that a table has.
    fields.iter().find(|(key, _)| *key == "$actor")?.1.as_str()
}

/// The fields of a record; `what` names it in the refusal.
pub(in crate::script) fn record(value: Value, what: &str) -> Result<Fields, String> {
    match value {
        Value::Object(fields) if fields.keys().all(|key| !key.starts_with('$')) => Ok(fields),
        _ => Err(format!("{what} must be a table of named keys, such as `{{ key = value }}`")),
    }
}

/// What a value is, for a message that refuses it.
pub(in crate::script) fn described(value: &Value) -> String {
    match value {
        Value::Null => "nil".to_owned(),
        Value::String(text) => format!("the text {:?}", text.chars().take(40).collect::<String>()),
        Value::Array(_) => "a list".to_owned(),
        Value::Object(fields) if fields.contains_key(FUNCTION_KEY) => "a function".to_owned(),
        Value::Object(fields) if actor_id(fields).is_some() => "an actor".to_owned(),
        Value::Object(_) => "a table".to_owned(),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

/// `value` with each actor as its bare id, as events name them.
pub(crate) fn with_plain_ids(mut value: Value) -> Value {
    fn replace(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(replace),
            Value::Object(fields) => match actor_id(fields) {
                Some(id) => *value = id.into(),
                None => fields.values_mut().for_each(replace),
            },
            _ => {}
        }
    }
    replace(&mut value);
    value
}

/// The items of a list. Lua's empty table is a list as much as a record.
pub(in crate::script) fn list(value: &Value) -> Option<&[Value]> {
    match value {
        Value::Array(items) => Some(items),
        Value::Object(fields) if fields.keys().all(|key| key == SITE_KEY) => Some(&[]),
        _ => None,
    }
}
