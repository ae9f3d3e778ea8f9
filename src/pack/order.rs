//! Joining several packs: the order they load in, and the rules between their manifests.

use std::collections::BTreeMap;

use super::schema::MANIFEST;
use super::{Diagnostic, Pack};

type PacksById<'a> = BTreeMap<&'a str, &'a Pack>;

/// Puts each pack after the packs that it requires, and otherwise in id order, whatever order the packs come in.
pub(crate) fn load_order<P: AsRef<Pack>>(mut packs: Vec<P>) -> Result<Vec<P>, Vec<Diagnostic>> {
    sort_by_id(&mut packs);
    let mut faults = Vec::new();
    let mut by_id = PacksById::new();
    for pack in packs.iter().map(P::as_ref) {
        if let Some(other) = by_id.insert(pack.id(), pack) {
            faults.push(repeated_id(pack, other));
        }
    }
    for pack in by_id.values() {
        check_requirements(pack, &by_id, &mut faults);
        check_conflicts(pack, &by_id, &mut faults);
    }
    match load_positions(&by_id) {
        Ok(positions) if faults.is_empty() => {
            packs.sort_by_key(|pack| positions.get(pack.as_ref().id()).copied());
            return Ok(packs);
        }
        Ok(_) => {}
        Err(circle) => faults.push(circle),
    }
    Diagnostic::sort(&mut faults);
    Err(faults)
}

/// Sorts by id and then by folder, so that no message depends on the order in which the user named the packs.
pub(crate) fn sort_by_id<P: AsRef<Pack>>(packs: &mut [P]) {
    fn id_and_label(pack: &Pack) -> (&str, &str) {
        (pack.id(), &pack.files.label)
    }
    packs.sort_by(|a, b| id_and_label(a.as_ref()).cmp(&id_and_label(b.as_ref())));
}

fn repeated_id(pack: &Pack, other: &Pack) -> Diagnostic {
    Diagnostic::error(format!("two packs have the id `{}`", pack.id()))
        .at(pack.place(MANIFEST, "id"))
        .also(other.place(MANIFEST, "id"), "this is the other")
        .help("load each pack once, and give a copy an `id` of its own")
}

fn check_requirements(pack: &Pack, by_id: &PacksById<'_>, faults: &mut Vec<Diagnostic>) {
    for (index, needed) in pack.manifest.dependencies() {
        let requirement = format!("`{}` requires the pack `{}`", pack.id(), needed.id);
        let fault = match by_id.get(needed.id) {
            Some(loaded) if needed.accepts(&loaded.manifest) => continue,
            Some(loaded) => {
                Diagnostic::error(format!("{requirement} at {}, not {}", needed.range, loaded.manifest.version))
                    .help("load a version in that range, or widen the range")
                    .also(loaded.place(MANIFEST, "version"), "this is the version that is loaded")
            }
            None => Diagnostic::error(format!("{requirement}, which is not loaded"))
                .help(format!("add `--with` and the folder of `{}`", needed.id)),
        };
        faults.push(fault.at(pack.place(MANIFEST, &format!("requires[{index}]"))));
    }
}

fn check_conflicts(pack: &Pack, by_id: &PacksById<'_>, faults: &mut Vec<Diagnostic>) {
    for (index, rival) in pack.manifest.rivals() {
        if let Some(loaded) = by_id.get(rival.id)
            && rival.accepts(&loaded.manifest)
        {
            let fault = Diagnostic::error(format!("`{}` conflicts with the pack `{}`", pack.id(), loaded.id()));
            let place = pack.place(MANIFEST, &format!("conflicts[{index}]"));
            faults.push(fault.at(place).help("load only one of the two"));
        }
    }
}

/// Each id's position in the load order. A requirement that is not loaded holds nothing up.
fn load_positions(by_id: &PacksById<'_>) -> Result<BTreeMap<String, usize>, Diagnostic> {
    let mut waiting = by_id.clone();
    let mut positions = BTreeMap::new();
    while let Some(&first) = waiting.values().next() {
        let Some(&ready) = waiting.values().find(|pack| waits_for(pack, &waiting).is_none()) else {
            return Err(circle_of_requirements(first, &waiting));
        };
        positions.insert(ready.id().to_owned(), positions.len());
        waiting.remove(ready.id());
    }
    Ok(positions)
}

/// The first of the `waiting` packs that `pack` requires.
fn waits_for<'a>(pack: &Pack, waiting: &PacksById<'a>) -> Option<&'a Pack> {
    pack.manifest.dependencies().find_map(|(_, needed)| waiting.get(needed.id).copied())
}

/// Every waiting pack waits for another, so following the requirements from any pack comes round to a circle.
fn circle_of_requirements<'a>(start: &'a Pack, waiting: &PacksById<'a>) -> Diagnostic {
    let mut trail = Vec::new();
    let mut pack = start;
    while !trail.contains(&pack.id()) {
        trail.push(pack.id());
        pack = waits_for(pack, waiting).unwrap_or(pack);
    }
    // `pack` is the first to be met twice. The packs before its first meeting only lead to the circle.
    let mut circle: Vec<&str> = trail.into_iter().skip_while(|&id| id != pack.id()).collect();
    circle.push(pack.id());
    Diagnostic::error(format!("packs require each other in a circle: {}", circle.join(" -> ")))
        .at(pack.place(MANIFEST, "requires"))
        .help("move what they share into a pack of its own")
}
