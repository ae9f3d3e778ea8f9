//! Values that may be written in more than one form. Serde's untagged enums would lose the place and the cause of a fault.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error, MapAccess, Unexpected, Visitor};

/// A value that may be written as a number, a string or a table. A form whose method is not overridden is refused.
pub(in crate::games::legaia::format) trait Forms: Sized {
    /// Completes "must be ...".
    const EXPECTED: &'static str;

    fn from_number(_: i64) -> Option<Self> {
        None
    }

    fn from_text(_: &str) -> Option<Self> {
        None
    }

    fn from_table<'de, A: MapAccess<'de>>(_: A) -> Result<Self, A::Error> {
        Err(Error::invalid_type(Unexpected::Map, &Self::EXPECTED))
    }
}

/// The serde visitor that hands each form to its method of [`Forms`].
pub(in crate::games::legaia::format) struct AnyForm<T>(pub(in crate::games::legaia::format) PhantomData<T>);

impl<'de, T: Forms> Visitor<'de> for AnyForm<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::EXPECTED)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<T, E> {
        T::from_number(number).ok_or_else(|| E::invalid_type(Unexpected::Signed(number), &self))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<T, E> {
        let value = i64::try_from(number).ok().and_then(T::from_number);
        value.ok_or_else(|| E::invalid_type(Unexpected::Unsigned(number), &self))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        T::from_text(text).ok_or_else(|| E::invalid_type(Unexpected::Str(text), &self))
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<T, A::Error> {
        T::from_table(table)
    }
}

/// Reads a table as `T`, for [`Forms::from_table`].
pub(in crate::games::legaia::format) fn table<'de, T: serde::Deserialize<'de>, A: MapAccess<'de>>(
    table: A,
) -> Result<T, A::Error> {
    T::deserialize(serde::de::value::MapAccessDeserializer::new(table))
}

/// Implements `Deserialize` through [`Forms`], and `JsonSchema` as a choice of the listed types.
macro_rules! written_as {
    ($name:ident: $($form:ty),+) => {
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any(super::forms::AnyForm(std::marker::PhantomData))
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                let forms = [$(generator.subschema_for::<$form>()),+];
                let description = format!("Write {}.", <Self as super::forms::Forms>::EXPECTED);
                schemars::json_schema!({ "description": description, "anyOf": forms })
            }
        }
    };
}
pub(super) use written_as;
