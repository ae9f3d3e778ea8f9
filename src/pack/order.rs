//! Joining several packs: the order they load in, and the rules between them.

use std::collections::{BTreeMap, BTreeSet};

use super::document::{ROOT, excerpt};
use super::limits::MAX_SUGGESTIONS;
use super::schema::{Dependency, MANIFEST};
use super::validate::{Link, another_heros};
use super::{Diagnostic, Pack};
use crate::text::unknown;

type ById<'a> = BTreeMap<&'a str, &'a Pack>;

/// Puts each pack after those it requires, and otherwise in id order, whatever order they come in.
pub(crate) fn load_order(mut packs: Vec<Pack>) -> Result<Vec<Pack>, Vec<Diagnostic>> {
    packs.sort_by(|a, b| (a.id(), &a.files.label).cmp(&(b.id(), &b.files.label)));
    let mut faults = Vec::new();
    let mut by_id = ById::new();
    for pack in &packs {
        if let Some(twin) = by_id.insert(pack.id(), pack) {
            let fault = Diagnostic::error(format!("two packs have the id `{}`", pack.id()));
            let fault = fault.at(pack.place(MANIFEST, "id")).also(twin.place(MANIFEST, "id"), "this is the other");
            faults.push(fault.help("load each pack once, and give a copy an `id` of its own"));
        }
    }
    for pack in by_id.values() {
        faults.extend(unmet_requirements(pack, &by_id));
        faults.extend(conflicts(pack, &by_id));
        for link in &pack.links {
            let suggest = faults.len() < MAX_SUGGESTIONS;
            faults.extend(by_id.get(link.pack.as_str()).and_then(|target| broken_link(link, target, suggest)));
        }
    }
    let ranks = rank(&by_id).unwrap_or_else(|cycle| {
        faults.push(cycle);
        BTreeMap::new()
    });
    if !faults.is_empty() {
        Diagnostic::sort(&mut faults);
        return Err(faults);
    }
    packs.sort_by_key(|pack| ranks.get(pack.id()).copied());
    Ok(packs)
}

fn unmet_requirements(pack: &Pack, by_id: &ById<'_>) -> Vec<Diagnostic> {
    let unmet = |(index, needed): (usize, Dependency<'_>)| {
        let requirement = format!("`{}` requires the pack `{}`", pack.id(), needed.id);
        let fault = match by_id.get(needed.id) {
            None => Diagnostic::error(format!("{requirement}, which is not loaded"))
                .help(format!("add `--with` and the folder of `{}`", needed.id)),
            Some(other) if needed.accepts(&other.manifest) => return None,
            Some(other) => {
                Diagnostic::error(format!("{requirement} at {}, not {}", needed.range, other.manifest.version))
                    .help("load a version in that range, or widen the range")
                    .also(other.place(MANIFEST, "version"), "this is the version that is loaded")
            }
        };
        Some(fault.at(pack.place(MANIFEST, &format!("requires[{index}]"))))
    };
    pack.manifest.dependencies().filter_map(unmet).collect()
}

fn conflicts(pack: &Pack, by_id: &ById<'_>) -> Vec<Diagnostic> {
    let conflict = |(index, rival): (usize, Dependency<'_>)| {
        let other = by_id.get(rival.id).filter(|other| rival.accepts(&other.manifest))?;
        let fault = Diagnostic::error(format!("`{}` conflicts with the pack `{}`", pack.id(), other.id()));
        Some(fault.at(pack.place(MANIFEST, &format!("conflicts[{index}]"))).help("load only one of the two"))
    };
    Dependency::each(&pack.manifest.conflicts).filter_map(conflict).collect()
}

fn broken_link(link: &Link, target: &Pack, suggest: bool) -> Option<Diagnostic> {
    let Link { kind, key, .. } = link;
    let document = target.documents.get(kind.file())?;
    let complaint = if document.get(ROOT, kind.section()).and_then(|table| document.get(table, key)).is_none() {
        let candidates = document.keys(*kind).take_while(|_| suggest);
        format!("looks in `{}` for an {}", link.pack, unknown(kind.noun(), &excerpt(key), candidates))
    } else {
        let wanted = link.character?;
        another_heros(target.arts.arts.get(key).filter(|art| art.character != wanted)?.character, wanted)
    };
    let mut fault = link.blame.clone();
    fault.message += &complaint;
    Some(fault)
}

/// Each id's position in the load order. A requirement that is not loaded holds nothing up.
fn rank(by_id: &ById<'_>) -> Result<BTreeMap<String, usize>, Diagnostic> {
    let mut waiting = by_id.clone();
    let mut ranks = BTreeMap::new();
    while let Some(&first) = waiting.values().next() {
        let ready = waiting.values().find(|pack| blocker(pack, &waiting).is_none());
        let id = ready.ok_or_else(|| cycle(first, &waiting))?.id();
        ranks.insert(id.to_owned(), ranks.len());
        waiting.remove(id);
    }
    Ok(ranks)
}

fn blocker<'a>(pack: &Pack, waiting: &ById<'a>) -> Option<&'a Pack> {
    pack.manifest.dependencies().find_map(|(_, needed)| waiting.get(needed.id).copied())
}

/// Every waiting pack is blocked by another, so following blockers from any of them comes round to a cycle.
fn cycle(start: &Pack, waiting: &ById<'_>) -> Diagnostic {
    let trail = |from| std::iter::successors(Some(from), |&pack| blocker(pack, waiting));
    let mut seen = BTreeSet::new();
    let entry = trail(start).find(|pack| !seen.insert(pack.id())).unwrap_or(start);
    let others = trail(entry).skip(1).map(Pack::id).take_while(|&id| id != entry.id());
    let ids: Vec<&str> = [entry.id()].into_iter().chain(others).chain([entry.id()]).collect();
    Diagnostic::error(format!("packs require each other in a circle: {}", ids.join(" -> ")))
        .at(entry.place(MANIFEST, "requires"))
        .help("move what they share into a pack of its own")
}
