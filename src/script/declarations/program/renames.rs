//! What `renamed` declares: the keys that a patch has changed, so that saves can follow.

use std::collections::BTreeMap;

/// Each old key with its new one. A chain of renames has been followed to its end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Renames {
    /// The id of the pack that declared them.
    pub(crate) pack: String,
    pub(crate) heroes: BTreeMap<String, String>,
    pub(crate) items: BTreeMap<String, String>,
    pub(crate) gear: BTreeMap<String, String>,
    /// Skills, and Legaia's arts and spells.
    pub(crate) skills: BTreeMap<String, String>,
    pub(crate) bosses: BTreeMap<String, String>,
}
