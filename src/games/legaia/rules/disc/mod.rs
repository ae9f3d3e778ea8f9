//! Reads the game's figures from a disc image, as a file to lay over the catalog.
//!
//! Where each figure lies was found by the contributors to `legend-of-legaia-re`. Every offset and size that the disc
//! supplies is checked before it is used.
//!
//! ```text
//! image.rs        the image's sectors, and the files in its root folder
//!   executable.rs   SCUS_942.54: spells, steals, growth and EXP
//!   archive.rs      PROT.DAT: monsters, heroes, scenes, and the battle code's tables
//! overlay.rs      writes what was read as TOML, such as `[spells]` `39 = { mp = 16, ... }`
//! anchors.rs      compares what was read with published facts of the retail disc
//! ```

mod anchors;
mod animation;
mod archive;
mod bytes;
mod executable;
mod heroes;
mod image;
mod monsters;
mod overlay;
mod scenes;
mod spells;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;

use self::archive::Archive;
use self::bytes::Bytes;
use self::executable::Executable;
use self::image::Image;
use super::catalog::Catalog;
use super::terms::Who;

/// The archive's entry that holds the battle code and its tables.
const BATTLE_ENTRY: usize = 898;
/// The offset of the affinity table in the battle code.
const AFFINITY_TABLE: usize = 0x26BD0;
// The addresses of tables in the executable.
const EXP_DIVISOR_TABLE: usize = 0x8007_0A2C;
const SPELL_XP_TABLE: usize = 0x8007_656C;
const GROWTH_CURVE_TABLE: usize = 0x8007_69CC;

/// Why an image cannot be imported.
#[derive(Debug)]
pub(crate) struct Refusal {
    /// What follows the image's name in a sentence.
    pub(crate) cause: String,
    pub(crate) help: &'static str,
}

type Reading<T> = Result<T, Refusal>;

fn damaged(cause: impl Display) -> Refusal {
    Refusal { cause: format!("is damaged: {cause}"), help: "dump the disc again" }
}

/// The figures as the disc holds them.
struct Disc<'a> {
    executable: Executable,
    archive: Archive<'a>,
    battle_code: Vec<u8>,
    monsters: BTreeMap<u8, monsters::Monster>,
    spells: Vec<spells::Spell>,
    heroes: Vec<heroes::Hero>,
    scenes: BTreeMap<String, scenes::Scene>,
    affinity: Vec<Vec<u8>>,
    spell_xp: Vec<u16>,
    exp_divisors: Vec<u16>,
    growth_curves: Vec<Vec<u8>>,
}

impl<'a> Disc<'a> {
    fn read(image: &'a Image, catalog: &Catalog) -> Reading<Disc<'a>> {
        let executable = Executable::read(image)?;
        let archive = Archive::read(image)?;
        let battle_code = archive.entry(BATTLE_ENTRY)?.whole()?;
        let battle = Bytes::new(&battle_code, "the battle code");
        let rows = |table: &[u8], width| table.chunks(width).map(<[u8]>::to_vec).collect();
        let divisors = executable.at(EXP_DIVISOR_TABLE)?;
        let heroes = Who::ALL.into_iter().map(|who| heroes::read(who, &archive, &executable, battle));
        Ok(Disc {
            monsters: monsters::read(&archive, &executable, catalog.monsters.keys().copied())?,
            spells: spells::read(&executable, battle)?,
            heroes: heroes.collect::<Reading<_>>()?,
            scenes: scenes::read(image, &archive, |name| catalog.scenes.contains_key(name) || name == anchors::TOWN)?,
            affinity: rows(battle.slice(AFFINITY_TABLE, 8 * 8)?, 8),
            spell_xp: executable.at(SPELL_XP_TABLE)?.u16s::<8>(0)?.into(),
            exp_divisors: (1..=98).map(|level| divisors.u16(0x28 * level)).collect::<Reading<_>>()?,
            growth_curves: rows(executable.at(GROWTH_CURVE_TABLE)?.slice(0, 3 * 98)?, 98),
            executable,
            archive,
            battle_code,
        })
    }
}

/// What an image gave.
pub(crate) struct Import {
    /// The TOML to lay over the catalog. It is known to load.
    pub(crate) overlay: String,
    /// For each part of the catalog: its name, and how many stand-ins it has without the overlay and with it.
    pub(crate) stand_ins: Vec<(&'static str, usize, usize)>,
    /// How many known facts of the retail disc were checked.
    pub(crate) anchors: usize,
    /// The facts that this image does not share.
    pub(crate) mismatches: Vec<String>,
    /// The figures that the catalog could not take, each with the reason.
    pub(crate) left_out: Vec<String>,
}

impl Import {
    /// Reads a raw image. `built_in` is the embedded catalog.
    pub(crate) fn read(file: File, built_in: &Catalog) -> Reading<Import> {
        let image = Image::open(file)?;
        let disc = Disc::read(&image, built_in)?;
        let (overlay, left_out) = overlay::write(&disc, built_in)?;
        let imported = Catalog::overlaid(&overlay).map_err(|(flaw, _)| damaged(flaw))?;
        let counts = built_in.stand_in_counts().into_iter().zip(imported.stand_in_counts());
        let stand_ins = counts.map(|((part, before), (_, after))| (part, before, after)).collect();
        let anchors = anchors::check(&disc, built_in, &imported);
        Ok(Import {
            overlay,
            stand_ins,
            anchors: anchors.len(),
            mismatches: anchors.into_iter().flatten().collect(),
            left_out,
        })
    }
}
