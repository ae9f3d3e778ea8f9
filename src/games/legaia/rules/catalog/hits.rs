//! The hits of one swing, which a file gives as one power or as a list.

use std::fmt;

use serde::de::{self, IntoDeserializer, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::games::legaia::rules::arrows::MAX_CLIP_HITS;
use crate::games::legaia::rules::terms::Power;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hits([Option<Power>; MAX_CLIP_HITS]);

impl Hits {
    pub(crate) fn iter(self) -> impl Iterator<Item = Power> {
        self.0.into_iter().flatten()
    }
}

/// Hits past the fourth are dropped.
impl FromIterator<Power> for Hits {
    fn from_iter<I: IntoIterator<Item = Power>>(powers: I) -> Self {
        let mut powers = powers.into_iter().fuse();
        Hits(std::array::from_fn(|_| powers.next()))
    }
}

impl fmt::Display for Hits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<String> = self.iter().map(|power| power.to_string()).collect();
        if names.is_empty() { f.write_str("no hit") } else { f.write_str(&names.join("+")) }
    }
}

impl Serialize for Hits {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            [Some(only), None, ..] => only.serialize(serializer),
            _ => serializer.collect_seq(self.iter()),
        }
    }
}

/// Reads either form by hand, because an untagged enum would lose a bad power's own message and position.
struct HitsVisitor;

fn single<'de, E: de::Error>(written: impl IntoDeserializer<'de, E>) -> Result<Hits, E> {
    Power::deserialize(written.into_deserializer()).map(|power| std::iter::once(power).collect())
}

impl<'de> Visitor<'de> for HitsVisitor {
    type Value = Hits;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a power such as \"U20\", or a list of up to {MAX_CLIP_HITS}")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Hits, E> {
        single(name)
    }

    fn visit_i64<E: de::Error>(self, byte: i64) -> Result<Hits, E> {
        single(byte)
    }

    fn visit_u64<E: de::Error>(self, byte: u64) -> Result<Hits, E> {
        single(byte)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Hits, A::Error> {
        let powers = Vec::<Power>::deserialize(de::value::SeqAccessDeserializer::new(list))?;
        if powers.len() > MAX_CLIP_HITS {
            return Err(de::Error::invalid_length(powers.len(), &self));
        }
        Ok(powers.into_iter().collect())
    }
}

impl<'de> Deserialize<'de> for Hits {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Hits, D::Error> {
        deserializer.deserialize_any(HitsVisitor)
    }
}
