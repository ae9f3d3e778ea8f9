//! What `renamed` declares: the keys that a patch has changed, so that saves can follow.

use std::collections::BTreeMap;

/// Each old key with its new one, both as the script wrote them. A chain of renames has been followed to its end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Renames {
    /// The id of the pack that declared the renames.
    pub(crate) pack: String,
    pub(crate) heroes: BTreeMap<String, String>,
    pub(crate) items: BTreeMap<String, String>,
    pub(crate) gear: BTreeMap<String, String>,
    /// Whatever a hero learns: skills, arts and spells.
    pub(crate) skills: BTreeMap<String, String>,
    pub(crate) bosses: BTreeMap<String, String>,
}

/// One of the tables in a `renamed` block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RenameSection {
    Heroes,
    Items,
    Gear,
    Skills,
    Bosses,
}

impl RenameSection {
    pub(in crate::script) const ALL: [RenameSection; 5] = [
        RenameSection::Heroes,
        RenameSection::Items,
        RenameSection::Gear,
        RenameSection::Skills,
        RenameSection::Bosses,
    ];

    /// The section's key in a `renamed` block.
    pub(in crate::script) fn key(self) -> &'static str {
        match self {
            RenameSection::Heroes => "heroes",
            RenameSection::Items => "items",
            RenameSection::Gear => "gear",
            RenameSection::Skills => "skills",
            RenameSection::Bosses => "bosses",
        }
    }

    /// What messages call one entry of the section.
    pub(in crate::script) fn noun(self) -> &'static str {
        match self {
            RenameSection::Heroes => "hero",
            RenameSection::Items => "item",
            RenameSection::Gear => "gear",
            RenameSection::Skills => "skill",
            RenameSection::Bosses => "boss",
        }
    }
}

impl Renames {
    pub(in crate::script) fn section_mut(&mut self, section: RenameSection) -> &mut BTreeMap<String, String> {
        match section {
            RenameSection::Heroes => &mut self.heroes,
            RenameSection::Items => &mut self.items,
            RenameSection::Gear => &mut self.gear,
            RenameSection::Skills => &mut self.skills,
            RenameSection::Bosses => &mut self.bosses,
        }
    }
}
