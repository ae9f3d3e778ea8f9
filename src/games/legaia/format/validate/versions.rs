//! A fight may hold only one version of each retail monster.
//!
//! The game fights a pack monster under its base's id, so a fight has room for one set of numbers for each base.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::Cursor;
use crate::games::legaia::format::LegaiaPack;
use crate::games::legaia::format::limits::{MAX_PHASES, MAX_SUMMONS, MONSTER_IDS};
use crate::games::legaia::format::schema::{Formation, Kind, MonsterRef};
use crate::pack::Reference;
use crate::pack::document::excerpt;

/// A retail monster as it is, or a pack's monster that is built on one.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Version<'a> {
    base: u16,
    pack_key: Option<&'a str>,
}

impl<'a> Version<'a> {
    /// `None` if `monster` names nothing in this pack, which another rule reports.
    fn of(monster: &'a MonsterRef, pack: &LegaiaPack) -> Option<Version<'a>> {
        match monster {
            MonsterRef::Retail(retail) => Some(Version { base: retail.id, pack_key: None }),
            MonsterRef::Pack(reference) => {
                let key = Reference::parse(reference).local_key(pack.id())?;
                Some(Version { base: pack.battle.monsters.get(key)?.base.id, pack_key: Some(key) })
            }
        }
    }

    fn name(self) -> String {
        match self.pack_key {
            Some(key) => format!("`{}`", excerpt(key)),
            None => "the retail one".to_owned(),
        }
    }
}

/// Looks at every monster that can enter the formation's fight: at the start, in a wave, or by a summons.
pub(super) fn check_one_version_of_each_base<'a>(
    root: &Cursor<'a>,
    formation_at: &Cursor<'a>,
    formation: &'a Formation,
) {
    let mut arrivals: VecDeque<_> = formation_at.list_items("monsters", &formation.monsters).collect();
    for (wave_at, wave) in formation_at.list_items("waves", &formation.waves) {
        arrivals.extend(wave_at.list_items("monsters", &wave.monsters));
    }
    let mut first_versions: BTreeMap<u16, (Version, Cursor)> = BTreeMap::new();
    let mut reported_bases = BTreeSet::new();
    while let Some((at, monster)) = arrivals.pop_front() {
        let Some(version) = Version::of(monster, root.contents()) else { continue };
        if let Some((first, first_at)) = first_versions.get(&version.base) {
            if version != *first && reported_bases.insert(version.base) {
                let complaint = format!(
                    "brings a second version of retail monster {} into `{}`: {} beside {}",
                    version.base,
                    formation_at.path(),
                    version.name(),
                    first.name()
                );
                let help = "a fight holds one version of each base monster: give one another `base`";
                at.report_clash(complaint, help, first_at);
            }
        } else if MONSTER_IDS.contains(&version.base) {
            // Only the summonses of a base's first version are followed, so the retail roster bounds the search.
            first_versions.insert(version.base, (version, at));
            if let Some(key) = version.pack_key {
                arrivals.extend(summoned_by(root, key));
            }
        }
    }
}

/// The monsters that the script of the pack's monster `key` summons, each with its position.
fn summoned_by<'a>(root: &Cursor<'a>, key: &str) -> Vec<(Cursor<'a>, &'a MonsterRef)> {
    let monster = root.contents().battle.monsters.get(key);
    let Some(script) = monster.and_then(|monster| monster.script.as_ref()) else { return Vec::new() };
    let script_at = root.key(Kind::Monster.section()).key(key).key("script");
    let mut phases: Vec<_> = script_at.list_items("phases", &script.phases).take(MAX_PHASES).collect();
    if let Some(enrage) = &script.enrage {
        phases.push((script_at.key("enrage"), enrage));
    }
    let mut summoned = Vec::new();
    for (phase_at, phase) in phases {
        summoned.extend(phase_at.list_items("summon", &phase.summon).take(MAX_SUMMONS));
    }
    summoned
}
