//! What a pack's TOML files may hold. The doc comments on these types are an editor's hover text.

mod arts;
mod battle;
mod dialog;
pub(super) mod forms;
mod items;
mod manifest;
mod progression;
mod script;
mod shared;

pub(crate) use self::{arts::*, battle::*, dialog::*, items::*, manifest::*, progression::*, script::*, shared::*};

pub(crate) const MANIFEST: &str = "pack.toml";
pub(crate) const BATTLE: &str = "battle.toml";
pub(crate) const PROGRESSION: &str = "progression.toml";
pub(crate) const ARTS: &str = "arts.toml";
pub(crate) const SPELLS: &str = "spells.toml";
pub(crate) const ITEMS: &str = "items.toml";
pub(crate) const DIALOG: &str = "dialog.toml";
pub(crate) const TOML_FILES: [&str; 7] = [MANIFEST, BATTLE, PROGRESSION, ARTS, SPELLS, ITEMS, DIALOG];

/// The top-level keys that hold no [`Kind`], each with its file.
pub(super) const UNKEYED: [(&str, &str); 6] = [
    ("encounters", BATTLE),
    ("xp_mul", PROGRESSION),
    ("gold_mul", PROGRESSION),
    ("xp_curve", PROGRESSION),
    ("enemy_scaling", PROGRESSION),
    ("level_rewards", PROGRESSION),
];

/// A kind of thing that a pack defines by key. Each kind has keys of its own.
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
    pub(crate) const ALL: [Self; 9] = [
        Self::Monster,
        Self::Formation,
        Self::Boss,
        Self::Art,
        Self::Chain,
        Self::Spell,
        Self::Item,
        Self::Set,
        Self::Line,
    ];

    pub(crate) fn noun(self) -> &'static str {
        self.names().0
    }

    /// The top-level table that holds them.
    pub(crate) fn section(self) -> &'static str {
        self.names().1
    }

    pub(crate) fn file(self) -> &'static str {
        self.names().2
    }

    fn names(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Monster => ("monster", "monsters", BATTLE),
            Self::Formation => ("formation", "formations", BATTLE),
            Self::Boss => ("boss", "bosses", BATTLE),
            Self::Art => ("art", "arts", ARTS),
            Self::Chain => ("chain", "chains", ARTS),
            Self::Spell => ("spell", "spells", SPELLS),
            Self::Item => ("item", "items", ITEMS),
            Self::Set => ("set", "sets", ITEMS),
            Self::Line => ("line", "lines", DIALOG),
        }
    }
}

/// A JSON Schema for each TOML file, by the file's stem.
pub(crate) fn json_schemas() -> Vec<(&'static str, serde_json::Value)> {
    fn of<T: schemars::JsonSchema>(file: &'static str) -> (&'static str, serde_json::Value) {
        // Draft 7 is the newest that the common TOML editor extensions read.
        let schema = schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<T>();
        (file.trim_end_matches(".toml"), schema.to_value())
    }
    vec![
        of::<Manifest>(MANIFEST),
        of::<Battle>(BATTLE),
        of::<Progression>(PROGRESSION),
        of::<Arts>(ARTS),
        of::<Spells>(SPELLS),
        of::<Items>(ITEMS),
        of::<Dialog>(DIALOG),
    ]
}
