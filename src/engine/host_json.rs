//! Reading JSON that has been through a host's JSON library.
//!
//! Lua has one kind of table, so an empty one comes back as `[]` or `{}` at the library's whim. Other languages write
//! an empty list as `null`, or have only floats and write 3 as `3.0`. The type that is read decides what was meant.

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, IntoDeserializer, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};
use serde_json::{Error, Map, Value};

/// Up to this size, a float holds every whole number exactly.
const MAX_EXACT_FLOAT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// Reads `value` as a `T`. A fault names the key.
pub(crate) fn read<T: DeserializeOwned>(value: Value) -> Result<T, String> {
    serde_path_to_error::deserialize(Lenient(value)).map_err(|error| error.to_string())
}

/// One spelling for all the values that differ only as JSON libraries do.
pub(crate) fn canonical(value: Value) -> Value {
    match value {
        Value::Object(fields) if fields.is_empty() => Value::Array(Vec::new()),
        Value::Object(mut fields) => {
            fields.sort_keys();
            fields.into_iter().map(|(key, field)| (key, canonical(field))).collect()
        }
        Value::Array(items) => items.into_iter().map(canonical).collect(),
        scalar => without_decimal_point(scalar),
    }
}

/// Turns `3.0` into `3`, and leaves any other value as it is.
fn without_decimal_point(value: Value) -> Value {
    match value.as_f64() {
        Some(number) if value.is_f64() && number.fract() == 0.0 && number.abs() <= MAX_EXACT_FLOAT => {
            Value::from(number as i64)
        }
        _ => value,
    }
}

fn is_empty_table(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        _ => false,
    }
}

struct Lenient(Value);

impl IntoDeserializer<'_, Error> for Lenient {
    type Deserializer = Lenient;

    fn into_deserializer(self) -> Lenient {
        self
    }
}

impl<'de> Deserializer<'de> for Lenient {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Array(items) => visitor.visit_seq(SeqDeserializer::new(items.into_iter().map(Lenient))),
            Value::Object(fields) => {
                let fields = fields.into_iter().map(|(key, field)| (key, Lenient(field)));
                visitor.visit_map(MapDeserializer::new(fields))
            }
            scalar => without_decimal_point(scalar).deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if is_empty_table(&self.0) {
            return Lenient(Value::Array(Vec::new())).deserialize_any(visitor);
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if is_empty_table(&self.0) {
            return Lenient(Value::Object(Map::new())).deserialize_any(visitor);
        }
        if self.0.is_object() {
            return self.deserialize_any(visitor);
        }
        // serde would read a list as a struct's fields in order. `Value` refuses anything but an object here.
        self.0.deserialize_map(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_map(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit unit_struct newtype_struct tuple tuple_struct enum identifier ignored_any
    }
}
