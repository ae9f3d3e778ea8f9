//! Reading a [`Document`] into serde types, and carrying on past each fault to find the next.
//!
//! Serde stops at its first error. So the value at fault is reported and dropped, and the reading starts again.

use std::cell::RefCell;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Unexpected, Visitor};

use super::document::{Document, Health, NodeId, ROOT, Value};
use super::limits::MAX_UNREADABLE;
use super::mismatch::{Mismatch, unknown_key};
use super::{Diagnostic, Place, Severity};

/// Reads a whole TOML file, and reports every unknown key and ill-typed value with its place.
///
/// As anywhere in serde, only a type with `deny_unknown_fields` refuses unknown keys.
pub(crate) fn parse_toml<T: DeserializeOwned>(label: &str, text: &str) -> Result<T, Vec<Diagnostic>> {
    let mut document = Document::parse(label, text)?;
    let mut decoder = Decoder::new(&mut document);
    match decoder.read(ROOT) {
        Some((value, _)) if decoder.faults.is_empty() => Ok(value),
        _ => {
            Diagnostic::sort(&mut decoder.faults);
            Err(decoder.faults)
        }
    }
}

/// Where the dotted `path` stands in a TOML file that is no part of a pack.
pub(crate) fn place_in_toml(label: &str, text: &str, path: &str) -> Place {
    match Document::parse(label, text) {
        Ok(document) => document.place_of_path(path),
        Err(_) => Place::from_span(label, text, 0..0),
    }
}

/// The keys that a struct takes.
type Fields = &'static [&'static str];
/// The values that a type passed over, as unknown or absent, each with the keys that it would have taken.
type Ignored = Vec<(NodeId, Fields)>;

/// Reads one document, and collects its faults.
pub(crate) struct Decoder<'a> {
    document: &'a mut Document,
    faults: Vec<Diagnostic>,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(document: &'a mut Document) -> Self {
        Self { document, faults: Vec::new() }
    }

    /// Finds the faults in each entry of a top-level table or list, one entry at a time. A fault then restarts the
    /// reading of that entry alone, and not of the whole file.
    pub(crate) fn check_entries<T: DeserializeOwned>(&mut self, section: &str) {
        let entries = match self.document.get(ROOT, section).map(|id| self.document.value(id)) {
            Some(Value::Table(table)) if table.values().all(|&id| self.is_table(id)) => {
                table.values().copied().collect()
            }
            Some(Value::List(items)) => items.clone(),
            _ => Vec::new(),
        };
        for entry in entries {
            self.read::<T>(entry);
        }
    }

    fn is_table(&self, id: NodeId) -> bool {
        matches!(self.document.value(id), Value::Table(_))
    }

    /// Reads what is left of the whole file, and adds its faults and a warning for each ignored key to `found`.
    /// The known keys that were read as absent, because their values are empty, are added to `absent_keys`.
    pub(super) fn finish<T: DeserializeOwned>(
        mut self,
        found: &mut Vec<Diagnostic>,
        absent_keys: &mut Vec<NodeId>,
    ) -> Option<T> {
        let read = self.read(ROOT);
        found.append(&mut self.faults);
        let Some((value, ignored)) = read else {
            self.document.drop_value(ROOT);
            return None;
        };
        for (id, fields) in ignored {
            let is_known = self.document.key_of(id).is_some_and(|key| fields.contains(&key));
            if is_known {
                absent_keys.push(id);
            } else {
                found.push(unknown_key(self.document, id, fields, Severity::Warning));
            }
        }
        Some(value)
    }

    /// Reads the value `id` again and again, dropping one faulty part each time, until what is left fits `T`.
    fn read<T: DeserializeOwned>(&mut self, id: NodeId) -> Option<(T, Ignored)> {
        while self.faults.len() < MAX_UNREADABLE && self.document.health(id) != Health::Dropped {
            let ignored = RefCell::default();
            let reader = Reader { document: self.document, id, parent_fields: &[], ignored: &ignored };
            let mismatch = match T::deserialize(reader) {
                Ok(value) => return Some((value, ignored.into_inner())),
                Err(mismatch) => mismatch.within(self.document, id),
            };
            let faulty = mismatch.node.unwrap_or(id);
            self.faults.extend(mismatch.cause.explain(self.document, faulty));
            self.document.drop_value(faulty);
            if self.faults.len() == MAX_UNREADABLE {
                let message = format!("stopped reading this file after {MAX_UNREADABLE} faults");
                self.faults.push(self.document.diagnose(faulty, Severity::Error, message));
            }
        }
        None
    }
}

/// The serde `Deserializer` of one value in a document.
#[derive(Clone, Copy)]
struct Reader<'a> {
    document: &'a Document,
    id: NodeId,
    /// The keys that the table around this value takes. Empty if that table is not read as a struct.
    parent_fields: Fields,
    ignored: &'a RefCell<Ignored>,
}

impl<'a> Reader<'a> {
    /// The entries of this table, without the dropped values and the known keys that are absent.
    fn entries(self, fields: Fields) -> Entries<'a, impl Iterator<Item = (&'a str, NodeId)>> {
        let unread = self.document.entries(self.id).filter(move |&(key, id)| {
            // A misspelt key is reported even when it is empty: `spels = []` was meant to do something.
            let is_absent = self.document.is_absent(id) && fields.contains(&key);
            if is_absent {
                self.ignored.borrow_mut().push((id, fields));
            }
            !is_absent && self.document.health(id) != Health::Dropped
        });
        Entries { reader: Self { parent_fields: fields, ..self }, unread }
    }

    /// Reads this value, and pins any error on the value.
    fn read_with<'de, S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Mismatch> {
        seed.deserialize(self).map_err(|mismatch| mismatch.within(self.document, self.id))
    }

    /// The error for a value that is not of the `expected` type.
    fn refuse<T>(self, expected: &dyn de::Expected) -> Result<T, Mismatch> {
        let found = match self.document.value(self.id) {
            Value::Text(text) => Unexpected::Str(text),
            Value::Integer(number) => i64::try_from(*number).map_or(HUGE_NUMBER, Unexpected::Signed),
            Value::Float(number) => Unexpected::Float(*number),
            Value::Boolean(flag) => Unexpected::Bool(*flag),
            Value::Date(_) => Unexpected::Other("a date or time"),
            Value::Unusable(what) => Unexpected::Other(what),
            Value::List(_) => Unexpected::Seq,
            Value::Table(_) => Unexpected::Map,
        };
        Err(de::Error::invalid_type(found, expected))
    }
}

const HUGE_NUMBER: Unexpected<'static> = Unexpected::Other("a number this large");

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.document.value(self.id) {
            Value::Text(text) => visitor.visit_str(text),
            Value::Integer(number) => match (i64::try_from(*number), u64::try_from(*number)) {
                (Ok(number), _) => visitor.visit_i64(number),
                (_, Ok(number)) => visitor.visit_u64(number),
                _ => self.refuse(&visitor),
            },
            Value::Float(number) => visitor.visit_f64(*number),
            Value::Boolean(flag) => visitor.visit_bool(*flag),
            Value::Date(_) | Value::Unusable(_) => self.refuse(&visitor),
            Value::List(items) => visitor.visit_seq(Items { reader: self, unread: items.iter() }),
            Value::Table(_) => visitor.visit_map(self.entries(&[])),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Mismatch> {
        match self.document.value(self.id) {
            Value::List(items) if items.len() != length => {
                Err(de::Error::custom(format!("must list exactly {length} values, not {}", items.len())))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, fields: Fields, visitor: V) -> Result<V::Value, Mismatch> {
        match self.document.value(self.id) {
            Value::Table(_) => visitor.visit_map(self.entries(fields)),
            _ => self.refuse(&visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, names: Fields, visitor: V) -> Result<V::Value, Mismatch> {
        match self.document.value(self.id) {
            Value::Text(text) => visitor.visit_enum(StrDeserializer::new(text)),
            Value::Table(table) if table.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(self.entries(&[])))
            }
            _ => self.refuse(&format!("one of \"{}\"", names.join("\", \"")).as_str()),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        let key = self.document.key_of(self.id);
        if key.is_some_and(|key| !self.parent_fields.contains(&key)) {
            self.ignored.borrow_mut().push((self.id, self.parent_fields));
        }
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 f32 f64 char str string bytes byte_buf
        unit unit_struct seq tuple_struct map identifier
    }
}

struct Items<'a> {
    reader: Reader<'a>,
    unread: std::slice::Iter<'a, NodeId>,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Mismatch;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Mismatch> {
        let Some(&id) = self.unread.next() else { return Ok(None) };
        Reader { id, ..self.reader }.read_with(seed).map(Some)
    }
}

struct Entries<'a, I> {
    /// At the value of the key that was read last.
    reader: Reader<'a>,
    unread: I,
}

impl<'de, 'a, I: Iterator<Item = (&'a str, NodeId)>> de::MapAccess<'de> for Entries<'a, I> {
    type Error = Mismatch;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Mismatch> {
        let Some((key, id)) = self.unread.next() else { return Ok(None) };
        self.reader.id = id;
        let key = seed.deserialize(StrDeserializer::<Mismatch>::new(key));
        key.map(Some).map_err(|mismatch| Mismatch { node: Some(id), ..mismatch })
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Mismatch> {
        self.reader.read_with(seed)
    }
}
