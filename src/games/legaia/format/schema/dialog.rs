//! `dialog.toml`: lines and their menus.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::games::legaia::format::markup;

/// What is said in a pack.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Dialog {
    /// Lines, by key. `boss_enraged`, `boss_charging` and `boss_last_stand` reword the stock banners.
    pub(crate) lines: BTreeMap<String, Line>,
}

/// Something said. A battle shows its first page as a banner.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
pub(crate) struct Line {
    /// A newline ends a row and a blank row ends a page. `{c1:00}` is Vahn's name, and `{7b}` and `{7d}` are braces.
    pub(crate) text: String,
    /// A note of who says it. It is never shown.
    pub(crate) speaker: Option<String>,
    /// A menu of two to four answers. Bosswright checks them and does not play them.
    #[serde(default)]
    pub(crate) choices: Vec<Choice>,
}

impl Line {
    /// The first page on one row, with its markup decoded.
    pub(crate) fn banner(&self) -> String {
        let rows = self.text.lines().map(str::trim).skip_while(|row| row.is_empty());
        let page: Vec<&str> = rows.take_while(|row| !row.is_empty()).collect();
        markup::decode(&page.join(" ")).text
    }
}

/// An answer in a menu. It may have at most one of `battle`, `boss` and `mode`.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
pub(crate) struct Choice {
    /// What the menu shows.
    pub(crate) label: String,
    /// What is said back.
    pub(crate) reply: Option<String>,
    /// Pack flags to set.
    #[serde(default)]
    pub(crate) set_flags: Vec<String>,
    /// Pack flags to clear.
    #[serde(default)]
    pub(crate) clear_flags: Vec<String>,
    /// The line that follows.
    pub(crate) next: Option<String>,
    /// A challenge of `quests.toml` to start.
    pub(crate) challenge: Option<String>,
    /// A formation to fight.
    pub(crate) battle: Option<String>,
    /// A boss to fight.
    pub(crate) boss: Option<String>,
    /// A mode of `modes.toml` to start.
    pub(crate) mode: Option<String>,
}
