//! What Legaia's TOML files may hold. The doc comments on these types are an editor's hover text.

mod arts;
mod battle;
mod dialog;
pub(super) mod forms;
mod items;
mod progression;
mod script;
mod shared;

pub(crate) use self::{arts::*, battle::*, dialog::*, items::*, progression::*, script::*, shared::*};
use crate::pack::schema::{MANIFEST, Manifest};
use crate::pack::{PackFormat, Section};

pub(crate) const BATTLE: &str = "battle.toml";
pub(crate) const PROGRESSION: &str = "progression.toml";
pub(crate) const ARTS: &str = "arts.toml";
pub(crate) const SPELLS: &str = "spells.toml";
pub(crate) const ITEMS: &str = "items.toml";
pub(crate) const DIALOG: &str = "dialog.toml";

/// The files and top-level keys of a Legaia pack.
pub(crate) static PACK_FORMAT: PackFormat = PackFormat {
    section_files: &[BATTLE, PROGRESSION, ARTS, SPELLS, ITEMS, DIALOG],
    unplayed_files: &["audio.toml", "cards.toml", "cutscenes.toml", "modes.toml", "quests.toml"],
    sections: &[
        Kind::Monster.as_section(),
        Kind::Formation.as_section(),
        Kind::Boss.as_section(),
        Kind::Art.as_section(),
        Kind::Chain.as_section(),
        Kind::Spell.as_section(),
        Kind::Item.as_section(),
        Kind::Set.as_section(),
        Kind::Line.as_section(),
        Section::setting("encounters", BATTLE),
        Section::setting("xp_mul", PROGRESSION),
        Section::setting("gold_mul", PROGRESSION),
        Section::setting("xp_curve", PROGRESSION),
        Section::setting("enemy_scaling", PROGRESSION),
        Section::setting("level_rewards", PROGRESSION),
    ],
};

/// A kind of entry that a pack defines by key. Each kind has keys of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Monster,
    Formation,
    Boss,
    Art,
    Chain,
    Spell,
    Item,
    Set,
    Line,
}

impl Kind {
    /// What messages call one entry.
    pub(crate) fn noun(self) -> &'static str {
        self.as_section().entry_noun.unwrap_or_default()
    }

    /// The key of the top-level table that holds the entries.
    pub(crate) fn section(self) -> &'static str {
        self.as_section().key
    }

    pub(crate) fn file(self) -> &'static str {
        self.as_section().file
    }

    const fn as_section(self) -> Section {
        match self {
            Self::Monster => Section::of_entries("monsters", BATTLE, "monster"),
            Self::Formation => Section::of_entries("formations", BATTLE, "formation"),
            Self::Boss => Section::of_entries("bosses", BATTLE, "boss"),
            Self::Art => Section::of_entries("arts", ARTS, "art"),
            Self::Chain => Section::of_entries("chains", ARTS, "chain"),
            Self::Spell => Section::of_entries("spells", SPELLS, "spell"),
            Self::Item => Section::of_entries("items", ITEMS, "item"),
            Self::Set => Section::of_entries("sets", ITEMS, "set"),
            Self::Line => Section::of_entries("lines", DIALOG, "line"),
        }
    }
}

/// A JSON Schema for each TOML file, by the file's stem.
pub(crate) fn json_schemas() -> Vec<(&'static str, serde_json::Value)> {
    vec![
        json_schema::<Manifest>(MANIFEST),
        json_schema::<Battle>(BATTLE),
        json_schema::<Progression>(PROGRESSION),
        json_schema::<Arts>(ARTS),
        json_schema::<Spells>(SPELLS),
        json_schema::<Items>(ITEMS),
        json_schema::<Dialog>(DIALOG),
    ]
}

fn json_schema<T: schemars::JsonSchema>(file: &'static str) -> (&'static str, serde_json::Value) {
    // Draft 7 is the newest that the common TOML editor extensions read.
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    let schema = generator.into_root_schema_for::<T>();
    (file.trim_end_matches(".toml"), schema.to_value())
}
