//! Shops. They are never played, so only `check --upstream` reads them.

use serde::Deserialize;
use serde::de::MapAccess;

use super::{At, Checker, UnplayedLink};
use crate::pack::schema::forms::{AnyForm, Forms, table};
use crate::pack::schema::{Gate, ITEMS, ItemRef};
use crate::pack::{Diagnostic, Pack, parse_toml};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Shops {
    shops: Vec<Shop>,
}

#[derive(Deserialize)]
struct Shop {
    #[serde(default)]
    stock: Vec<Stock>,
}

/// An item, or a table of an `item` and its terms.
struct Stock(Terms);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Terms {
    item: Option<ItemRef>,
    /// Of `{ kind = "item", id = N }`.
    id: Option<u8>,
    requires: Gate,
}

impl Stock {
    fn of(item: ItemRef) -> Self {
        Self(Terms { item: Some(item), ..Terms::default() })
    }
}

impl Forms for Stock {
    const EXPECTED: &'static str = "an item, or a table such as `{ item = 1, price = 20 }`";

    fn from_number(id: i64) -> Option<Self> {
        ItemRef::from_number(id).map(Self::of)
    }

    fn from_text(key: &str) -> Option<Self> {
        ItemRef::from_text(key).map(Self::of)
    }

    fn from_table<'de, A: MapAccess<'de>>(entries: A) -> Result<Self, A::Error> {
        table(entries).map(Self)
    }
}

impl<'de> Deserialize<'de> for Stock {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyForm(std::marker::PhantomData))
    }
}

/// Upstream's errors in the shops' stock, and the stock's references into unplayed files.
pub(in crate::pack) fn shops(pack: &Pack) -> (Vec<Diagnostic>, Vec<UnplayedLink>) {
    let text = pack.files.files.get(ITEMS).map_or("", String::as_str);
    let shops = match parse_toml::<Shops>(&pack.files.path_of(ITEMS), text) {
        Ok(file) => file.shops,
        Err(faults) => return (faults, Vec::new()),
    };
    let check = Checker::new(pack);
    for (at, shop) in At::root(&check, ITEMS).iter().flat_map(|root| root.each("shops", &shops)) {
        for (at, Stock(terms)) in at.each("stock", &shop.stock) {
            match terms.item.clone().or(terms.id.map(ItemRef::Retail)) {
                Some(item) if at.key("item").is_written() => at.key("item").item(&item),
                Some(item) => at.item(&item),
                None => at.error("names no item", "add an `item`"),
            }
            at.key("requires").gate(&terms.requires);
        }
    }
    let findings = check.finish();
    let errors = findings.found.iter().map(Diagnostic::as_upstream).filter(Diagnostic::is_error);
    (errors.collect(), findings.unplayed_links)
}
