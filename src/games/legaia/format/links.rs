//! References from one pack into another, which can be checked only once both packs are parsed.

use std::collections::BTreeMap;

use super::LegaiaPack;
use super::limits::MAX_SUGGESTIONS;
use super::schema::Kind;
use crate::games::legaia::rules::Who;
use crate::pack::Diagnostic;
use crate::pack::document::{ROOT, excerpt};
use crate::text::unknown;

/// A reference such as `fen:wart`.
#[derive(Debug, Clone)]
pub(super) struct Link {
    pub(super) kind: Kind,
    pub(super) pack: String,
    pub(super) key: String,
    /// For an art: the hero whose art it must be.
    pub(super) character: Option<Who>,
    /// An error at the reference. Its message is the reference's path, and a complaint is added to the end.
    pub(super) unfinished_error: Diagnostic,
}

/// An error for each link that leads nowhere. A link into a pack that is not loaded is the manifest's fault.
pub(super) fn broken_links(packs: &[LegaiaPack]) -> Vec<Diagnostic> {
    let by_id: BTreeMap<&str, &LegaiaPack> = packs.iter().map(|pack| (pack.id(), pack)).collect();
    let mut faults = Vec::new();
    for link in by_id.values().flat_map(|pack| &pack.links) {
        let Some(target) = by_id.get(link.pack.as_str()) else { continue };
        let may_suggest = faults.len() < MAX_SUGGESTIONS;
        if let Some(complaint) = link.complaint(target, may_suggest) {
            let mut fault = link.unfinished_error.clone();
            fault.message += &complaint;
            faults.push(fault);
        }
    }
    faults
}

impl Link {
    fn complaint(&self, target: &LegaiaPack, may_suggest: bool) -> Option<String> {
        let document = target.pack.document(self.kind.file())?;
        let section = document.get(ROOT, self.kind.section());
        let is_defined = section.is_some_and(|table| document.get(table, &self.key).is_some());
        if !is_defined {
            let candidates = if may_suggest { document.keys_in(self.kind.section()) } else { Vec::new() };
            let unknown_entry = unknown(self.kind.noun(), &excerpt(&self.key), candidates);
            return Some(format!("looks in `{}` for an {unknown_entry}", self.pack));
        }
        let chain_hero = self.character?;
        let art_hero = target.arts.arts.get(&self.key)?.character;
        if art_hero == chain_hero { None } else { Some(wrong_hero_complaint(art_hero, chain_hero)) }
    }
}

pub(super) fn wrong_hero_complaint(art_hero: Who, chain_hero: Who) -> String {
    format!("names an art of {}'s in a chain of {}'s", art_hero.title(), chain_hero.title())
}
