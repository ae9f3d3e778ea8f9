//! `list` and `show` as data. Each game gives a [`Listed`] for each of its entries: a [`Row`], and a way to its facts.
//!
//! ```text
//! game.list(Some(Kind::Monster))    Row  { key: "ogre", name: "Ogre", about: "900 HP, earth" }, ...
//! game.show("monster:ogre", None)   Card { key: "ogre", facts: [hp = 900 from caves/battle.toml:3, ...] }
//! ```

mod data;
mod entries;
mod fact;
mod journal;
mod kind;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

pub use self::fact::Fact;
pub(crate) use self::journal::{Journal, JournalEntry};
pub use self::kind::Kind;
use super::setup::check_level;
use super::{Error, Game, World};
use crate::pack::{Override, Place};
use crate::script::WrittenRoute;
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
    let facts_by_name: IndexMap<&str, &Fact> = facts.iter().map(|fact| (fact.name.as_str(), fact)).collect();
    facts_by_name.serialize(serializer)
}

impl Row {
    pub(crate) fn new(kind: Kind, key: &str, name: &str, about: impl Into<String>) -> Row {
        Row { kind, key: key.to_owned(), name: name.to_owned(), id: None, pack: None, about: about.into() }
    }

    /// Whether `written` is the row's key, with or without its pack, or the row's number in decimal or hex.
    fn has_key(&self, written: &str) -> bool {
        let bare_key = self.key.split_once(':').map_or(self.key.as_str(), |(_, key)| key);
        let is_qualified_key = self.pack.as_ref().is_some_and(|pack| format!("{pack}:{bare_key}") == written);
        let written_id = match written.strip_prefix("0x") {
            Some(digits) => u16::from_str_radix(digits, 16),
            None => written.parse(),
        };
        self.key == written || bare_key == written || is_qualified_key || written_id.is_ok_and(|id| self.id == Some(id))
    }

    /// Whether `written` is the row's name, in any case.
    fn has_name(&self, written: &str) -> bool {
        !written.is_empty() && self.name.to_lowercase() == written.to_lowercase()
    }
}

/// Works out an entry's facts for a party of the given level.
type Facts<'a> = Box<dyn Fn(Option<u8>) -> Option<Vec<Fact>> + 'a>;

/// An entry as a game system gives it.
pub(crate) struct Listed<'a> {
    pub(crate) row: Row,
    /// The entry is there without any pack, so a pack's list leaves the entry out.
    pub(crate) is_built_in: bool,
    /// The entry is of another kind too, so a list of all kinds leaves this one out.
    pub(crate) is_repeat: bool,
    /// Sorts the entries of several systems into load order.
    pub(crate) order: usize,
    pub(crate) facts: Facts<'a>,
}

impl<'a> Listed<'a> {
    pub(crate) fn new(row: Row, facts: impl Fn(Option<u8>) -> Option<Vec<Fact>> + 'a) -> Self {
        Listed { row, is_built_in: false, is_repeat: false, order: 0, facts: Box::new(facts) }
    }
}

impl Game {
    /// What the loaded packs define or, with no pack, what is built in.
    pub(crate) fn list(&self, kind: Option<Kind>) -> Vec<Row> {
        let world = self.world();
        let listed = world.listed(kind).filter(|listed| !listed.is_built_in || world.main.is_none());
        listed.map(|listed| listed.row).collect()
    }

    /// The fights that have a name, each under a key that starts the fight. If there are none, the monsters.
    pub(crate) fn list_fights(&self) -> Vec<Row> {
        let mut rows: Vec<Row> = Vec::new();
        for kind in [Kind::Boss, Kind::Formation, Kind::Fight] {
            for mut row in self.list(Some(kind)) {
                if rows.iter().any(|earlier| earlier.key == row.key) {
                    row.key = format!("{kind}:{}", row.key);
                }
                rows.push(row);
            }
        }
        if rows.is_empty() { self.list(Some(Kind::Monster)) } else { rows }
    }

    /// Everything that `key` names, for a party of `level`. `KIND:KEY` picks one kind.
    pub(crate) fn show(&self, key: &str, level: Option<u8>) -> Result<Vec<Card>, Error> {
        check_level(level)?;
        let mut cards = Vec::new();
        for listed in self.world().named(key).map_err(Error::usage)? {
            let facts = (listed.facts)(level).unwrap_or_default();
            let Row { kind, key, name, id, pack, .. } = listed.row;
            cards.push(Card { kind, key, name, id, pack, facts });
        }
        Ok(cards)
    }
}

fn listed_route(route: &WrittenRoute) -> Listed<'_> {
    let row = Row::new(Kind::Route, &route.key, "", text::counted(route.stops.len(), "stop"));
    Listed::new(row, move |_| {
        let mut facts = Vec::new();
        for (number, stop) in (1..).zip(&route.stops) {
            let source = stop.place.as_ref().map(Place::source).unwrap_or_default();
            facts.push(Fact::new(&format!("stop {number}"), stop.value.errand.to_string(), source));
        }
        Some(facts)
    })
}

impl World {
    fn listed(&self, wanted: Option<Kind>) -> impl Iterator<Item = Listed<'_>> {
        let kinds = Kind::ALL.into_iter().filter(move |(kind, ..)| wanted.is_none_or(|wanted| wanted == *kind));
        kinds.flat_map(move |(kind, ..)| {
            let mut listed = self.listed_by_scripts(kind);
            listed.extend(self.systems.iter().flat_map(|system| system.listed(self, kind)));
            listed.retain(|listed| wanted.is_some() || !listed.is_repeat);
            listed.sort_by_key(|listed| listed.order);
            listed
        })
    }

    /// What scripts declare for every game alike.
    fn listed_by_scripts(&self, kind: Kind) -> Vec<Listed<'_>> {
        let program = &self.program;
        let declared = |name| Listed::new(Row::new(kind, name, "", ""), |_| None);
        let built_in = |name| Listed { is_built_in: true, ..declared(name) };
        match kind {
            Kind::Param => program.params.iter().map(|(name, value)| self.listed_param(name, *value)).collect(),
            Kind::Route => program.routes.iter().map(listed_route).collect(),
            Kind::Data => self.listed_data(),
            Kind::Move => program.move_names().map(declared).collect(),
            Kind::Policy => {
                let mut policies = vec![built_in("auto")];
                policies.extend(program.policy_names().map(declared));
                policies
            }
            Kind::Status => {
                let mut statuses = Vec::new();
                for system in &self.systems {
                    statuses.extend(system.built_in_statuses().iter().map(|name| built_in(name)));
                }
                for name in program.declared_statuses() {
                    statuses.push(match program.find_entry(&["statuses"], name) {
                        Some(entry) => self.listed_entry(kind, entry),
                        None => declared(name),
                    });
                }
                statuses
            }
            _ => Vec::new(),
        }
    }

    fn listed_param<'a>(&'a self, name: &'a str, value: Option<f64>) -> Listed<'a> {
        let about = value.map(|value| value.to_string()).unwrap_or_default();
        Listed::new(Row::new(Kind::Param, name, "", about), move |_| Some(vec![self.param_fact(name, value)]))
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

    /// Every entry that has `written` as its key. Only if there is none, every entry that has `written` as its name.
    fn named(&self, written: &str) -> Result<Vec<Listed<'_>>, String> {
        let (kind, written) = match self.split_kind(written) {
            Some((kind, key)) => (Some(kind), key.trim()),
            None => (None, written.trim()),
        };
        let mut entries: Vec<Listed> = self.listed(kind).collect();
        if entries.iter().any(|entry| entry.row.has_key(written)) {
            entries.retain(|entry| entry.row.has_key(written));
        } else if entries.iter().any(|entry| entry.row.has_name(written)) {
            entries.retain(|entry| entry.row.has_name(written));
        } else {
            let spellings = entries.iter().flat_map(|entry| [&entry.row.key, &entry.row.name]);
            return Err(text::unknown("key", written, spellings.filter(|spelling| !spelling.is_empty())));
        }
        Ok(entries)
    }
}
