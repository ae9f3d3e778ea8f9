//! `list` and `show` as data.

mod data;
mod fact;
mod kind;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

pub use self::fact::Fact;
pub use self::kind::Kind;
use super::setup::check_level;
use super::{Error, Game, World};
use crate::pack::Override;
use crate::text;

/// One line of a list.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Row {
    /// What it is.
    pub kind: Kind,
    /// As a request or the command line takes it.
    pub key: String,
    /// Its name for people; empty if it has only a key.
    pub name: String,
    /// Its number in the game's built-in catalog.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<u16>,
    /// The pack whose TOML defines it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pack: Option<String>,
    /// A few words about it.
    pub about: String,
}

/// One entry's final numbers, and where each came from.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Card {
    /// What it is.
    pub kind: Kind,
    /// As a request or the command line takes it.
    pub key: String,
    /// Its name for people; empty if it has only a key.
    pub name: String,
    /// Its number in the game's built-in catalog.
    pub id: Option<u16>,
    /// The pack whose TOML defines it.
    pub pack: Option<String>,
    /// In JSON, an object by name.
    #[serde(serialize_with = "by_name")]
    #[schemars(with = "serde_json::Map<String, serde_json::Value>")]
    pub facts: Vec<Fact>,
}

fn by_name<S: Serializer>(facts: &[Fact], serializer: S) -> Result<S::Ok, S::Error> {
    indexmap::IndexMap::<_, _>::from_iter(facts.iter().map(|fact| (&fact.name, fact))).serialize(serializer)
}

impl Row {
    pub(crate) fn new(kind: Kind, key: &str, name: &str, about: impl Into<String>) -> Row {
        Row { kind, key: key.to_owned(), name: name.to_owned(), id: None, pack: None, about: about.into() }
    }
}

/// Works out an entry's facts for a party of the given level.
type Facts<'a> = Box<dyn Fn(Option<u8>) -> Option<Vec<Fact>> + 'a>;

/// An entry as a game system gives it.
pub(crate) struct Listed<'a> {
    pub(crate) row: Row,
    /// It is there without any pack, so a pack's list leaves it out.
    pub(crate) is_built_in: bool,
    /// Sorts the entries of several systems into load order.
    pub(crate) order: usize,
    pub(crate) facts: Facts<'a>,
}

impl<'a> Listed<'a> {
    pub(crate) fn new(row: Row, facts: impl Fn(Option<u8>) -> Option<Vec<Fact>> + 'a) -> Self {
        Listed { row, is_built_in: false, order: 0, facts: Box::new(facts) }
    }
}

impl Game {
    /// What the loaded packs define or, with no pack, what is built in.
    pub(crate) fn list(&self, kind: Option<Kind>) -> Vec<Row> {
        let world = self.world();
        let listed = world.listed(kind).filter(|listed| !listed.is_built_in || world.main.is_none());
        listed.map(|listed| listed.row).collect()
    }

    /// The fights that have a name, by a key that starts them. If there are none, the monsters.
    pub(crate) fn list_fights(&self) -> Vec<Row> {
        let mut rows = [Kind::Boss, Kind::Formation, Kind::Fight].map(|kind| self.list(Some(kind))).concat();
        for place in 0..rows.len() {
            if rows[..place].iter().any(|earlier| earlier.key == rows[place].key) {
                rows[place].key = format!("{}:{}", rows[place].kind, rows[place].key);
            }
        }
        if rows.is_empty() { self.list(Some(Kind::Monster)) } else { rows }
    }

    /// Everything that `key` names, for a party of `level`. `KIND:KEY` picks one kind.
    pub(crate) fn show(&self, key: &str, level: Option<u8>) -> Result<Vec<Card>, Error> {
        check_level(level)?;
        let cards = self.world().named(key).map_err(Error::usage)?.into_iter().map(|Listed { row, facts, .. }| {
            let Row { kind, key, name, id, pack, .. } = row;
            Card { kind, key, name, id, pack, facts: facts(level).unwrap_or_default() }
        });
        Ok(cards.collect())
    }
}

impl World {
    fn listed(&self, wanted: Option<Kind>) -> impl Iterator<Item = Listed<'_>> {
        let kinds = Kind::ALL.into_iter().filter(move |(kind, ..)| wanted.is_none_or(|wanted| wanted == *kind));
        kinds.flat_map(|(kind, ..)| {
            let mut listed = self.listed_by_scripts(kind);
            listed.extend(self.systems.iter().flat_map(|system| system.listed(self, kind)));
            listed.sort_by_key(|listed| listed.order);
            listed
        })
    }

    /// What scripts declare for every game alike.
    fn listed_by_scripts(&self, kind: Kind) -> Vec<Listed<'_>> {
        let program = &self.program;
        let name_only =
            |name, is_built_in| Listed { is_built_in, ..Listed::new(Row::new(kind, name, "", ""), |_| None) };
        match kind {
            Kind::Param => Vec::from_iter(program.params.iter().map(|(name, value)| {
                let row = Row::new(kind, name, "", value.map(|value| value.to_string()).unwrap_or_default());
                Listed::new(row, move |_| Some(vec![self.param_fact(name, *value)]))
            })),
            Kind::Data => self.listed_data(),
            Kind::Move => program.move_names().map(|name| name_only(name, false)).collect(),
            Kind::Policy => {
                ["auto"].into_iter().chain(program.policy_names()).map(|name| name_only(name, name == "auto")).collect()
            }
            Kind::Status => {
                let built_in = self.systems.iter().flat_map(|system| system.built_in_statuses());
                let declared = program.declared_statuses().map(|name| name_only(name, false));
                built_in.map(|name| name_only(name, true)).chain(declared).collect()
            }
            _ => Vec::new(),
        }
    }

    fn param_fact(&self, name: &str, value: Option<f64>) -> Fact {
        let set = self.cite_set(|change| change.key(0) == Some("params") && change.key(1) == Some(name));
        let source = if value.is_some() { "script" } else { "read inside a callback, so known only in a fight" };
        Fact::new("value", value, set.unwrap_or(source.to_owned()))
    }

    /// The last `--set` that `is_wanted`, as a fact's source.
    pub(crate) fn cite_set(&self, is_wanted: impl Fn(&Override) -> bool) -> Option<String> {
        self.last_set(is_wanted).map(|change| format!("--set {change}"))
    }

    /// Everything that `written` names. A key hides whatever merely has it as a name.
    fn named(&self, written: &str) -> Result<Vec<Listed<'_>>, String> {
        let (kind, written) = self.split_kind(written).map_or((None, written), |(kind, key)| (Some(kind), key));
        let written = written.trim();
        let id = written.strip_prefix("0x").map_or(written.parse(), |digits| u16::from_str_radix(digits, 16)).ok();
        let (keyed, others): (Vec<_>, Vec<_>) = self.listed(kind).partition(|Listed { row, .. }| {
            let bare = row.key.split_once(':').map_or(&*row.key, |(_, key)| key);
            let is_qualified = row.pack.as_ref().is_some_and(|pack| format!("{pack}:{bare}") == written);
            bare == written || is_qualified || (id.is_some() && row.id == id)
        });
        if !keyed.is_empty() {
            return Ok(keyed);
        }
        let name = written.to_lowercase();
        let (found, others): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|listed| !name.is_empty() && listed.row.name.to_lowercase() == name);
        let spellings = others.iter().flat_map(|it| [&it.row.key, &it.row.name]).filter(|it| !it.is_empty());
        if found.is_empty() { Err(text::unknown("key", written, spellings)) } else { Ok(found) }
    }
}
