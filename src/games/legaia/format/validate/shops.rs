//! Shops. They are never played, so only `check --upstream` reads them.

use serde::Deserialize;
use serde::de::MapAccess;

use super::{Checker, Cursor, UnplayedLink};
use crate::games::legaia::format::LegaiaPack;
use crate::games::legaia::format::schema::forms::{AnyForm, Forms, table};
use crate::games::legaia::format::schema::{Gate, ITEMS, ItemRef};
use crate::pack::{Diagnostic, parse_toml};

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
    /// The retail number, where the stock is written as `{ kind = "item", id = N }`.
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

/// The errors that the game's own engine finds in the shops' stock, and the stock's references into unplayed files.
pub(in crate::games::legaia::format) fn check_shops(pack: &LegaiaPack) -> (Vec<Diagnostic>, Vec<UnplayedLink>) {
    let files = &pack.pack.files;
    let text = files.files.get(ITEMS).map_or("", String::as_str);
    let shops = match parse_toml::<Shops>(&files.path_of(ITEMS), text) {
        Ok(file) => file.shops,
        Err(faults) => return (faults, Vec::new()),
    };
    let checker = Checker::new(pack);
    if let Some(root) = checker.root(ITEMS) {
        for (shop_at, shop) in root.list_items("shops", &shops) {
            for (at, Stock(terms)) in shop_at.list_items("stock", &shop.stock) {
                check_stock(&at, terms);
            }
        }
    }
    let findings = checker.finish();
    let errors = findings.found.iter().map(Diagnostic::to_strict).filter(Diagnostic::is_error);
    (errors.collect(), findings.unplayed_links)
}

fn check_stock(at: &Cursor<'_>, terms: &Terms) {
    let item = terms.item.clone().or(terms.id.map(ItemRef::Retail));
    match item {
        Some(item) if at.key("item").is_written() => at.key("item").check_item(&item),
        Some(item) => at.check_item(&item),
        None => at.error("names no item", "add an `item`"),
    }
    at.key("requires").check_gate(&terms.requires);
}
