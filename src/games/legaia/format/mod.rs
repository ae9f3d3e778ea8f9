//! Legaia's pack format: what its TOML files may hold, and the rules that they must keep.
//!
//! ```toml
//! # battle.toml
//! [monsters.toad]
//! base = { kind = "monster", id = 4 }
//! drop = { item = "fen:wart", chance_pct = 101 }
//! ```
//!
//! [`LegaiaPack::parse`] decodes this file into [`schema::Battle`]. The rules in `validate` then report that 101 is out
//! of range, and note the link to `fen:wart`. Once every pack is parsed, [`join`] checks that the pack `fen` has the
//! item `wart`. `check --upstream` adds [`upstream_findings`]: what the game's own engine would refuse.

mod clips;
mod empty_values;
pub(crate) mod limits;
mod links;
mod markup;
pub(crate) mod schema;
#[cfg(test)]
mod tests;
mod upstream;
mod upstream_files;
mod validate;

pub(crate) use self::clips::clip_name;
use self::empty_values::keeps_empty_value;
use self::links::Link;
use self::schema::{
    ARTS, Art, Arts, BATTLE, Battle, Boss, Chain, DIALOG, Dialog, Encounter, Formation, ITEMS, Item, ItemSet, Items,
    Kind, LevelReward, Line, Monster, PACK_FORMAT, PROGRESSION, Progression, SPELLS, Spell, Spells,
};
pub(crate) use self::upstream::{refusals_of, upstream_findings};
use crate::pack::{Diagnostic, Override, Pack, PackFiles, PackReader, load_order, sort_by_id};

/// A pack, and the contents of Legaia's files in the pack. A missing file is read as an empty one.
#[derive(Debug, Clone)]
pub(crate) struct LegaiaPack {
    pub(crate) pack: Pack,
    pub(crate) battle: Battle,
    pub(crate) progression: Progression,
    pub(crate) arts: Arts,
    pub(crate) spells: Spells,
    pub(crate) items: Items,
    pub(crate) dialog: Dialog,
    /// The references into other packs.
    links: Vec<Link>,
}

impl LegaiaPack {
    /// Reads and checks `files` as changed by `overrides`. There is a pack unless one of the diagnostics is an error.
    pub(crate) fn parse(files: PackFiles, overrides: &[Override]) -> (Option<LegaiaPack>, Vec<Diagnostic>) {
        let reader = match PackReader::open(files, overrides, &PACK_FORMAT) {
            Ok(reader) => reader,
            Err(fault) => return (None, vec![fault]),
        };
        let (mut parsed, mut found) = LegaiaPack::read(reader);
        let findings = validate::validate(&parsed);
        parsed.links = findings.links;
        found.extend(findings.found);
        Diagnostic::sort(&mut found);
        if found.iter().any(Diagnostic::is_error) { (None, found) } else { (Some(parsed), found) }
    }

    /// Decodes whatever can be read of each file.
    fn read(mut reader: PackReader) -> (LegaiaPack, Vec<Diagnostic>) {
        let battle = reader.read_file(BATTLE, keeps_empty_value, |decoder| {
            decoder.check_entries::<Monster>(Kind::Monster.section());
            decoder.check_entries::<Formation>(Kind::Formation.section());
            decoder.check_entries::<Boss>(Kind::Boss.section());
            decoder.check_entries::<Encounter>("encounters");
        });
        let progression = reader.read_file(PROGRESSION, keeps_empty_value, |decoder| {
            decoder.check_entries::<LevelReward>("level_rewards");
        });
        let arts = reader.read_file(ARTS, keeps_empty_value, |decoder| {
            decoder.check_entries::<Art>(Kind::Art.section());
            decoder.check_entries::<Chain>(Kind::Chain.section());
        });
        let spells = reader.read_file(SPELLS, keeps_empty_value, |decoder| {
            decoder.check_entries::<Spell>(Kind::Spell.section());
        });
        let items = reader.read_file(ITEMS, keeps_empty_value, |decoder| {
            decoder.check_entries::<Item>(Kind::Item.section());
            decoder.check_entries::<ItemSet>(Kind::Set.section());
        });
        let dialog: Dialog = reader.read_file(DIALOG, keeps_empty_value, |decoder| {
            decoder.check_entries::<Line>(Kind::Line.section());
        });
        let (mut pack, found) = reader.finish();
        pack.banners = dialog.lines.iter().map(|(key, line)| (key.clone(), line.banner())).collect();
        (LegaiaPack { pack, battle, progression, arts, spells, items, dialog, links: Vec::new() }, found)
    }

    pub(crate) fn id(&self) -> &str {
        self.pack.id()
    }
}

impl AsRef<Pack> for LegaiaPack {
    fn as_ref(&self) -> &Pack {
        &self.pack
    }
}

/// Puts the packs in load order, and checks the references from one pack into another.
pub(crate) fn join(mut packs: Vec<LegaiaPack>) -> Result<Vec<LegaiaPack>, Vec<Diagnostic>> {
    sort_by_id(&mut packs);
    let mut faults = links::broken_links(&packs);
    match load_order(packs) {
        Ok(packs) if faults.is_empty() => return Ok(packs),
        Ok(_) => {}
        Err(order_faults) => faults.extend(order_faults),
    }
    Diagnostic::sort(&mut faults);
    Err(faults)
}
