//! Which release a disc is, and the tables in its executable.

use super::bytes::Bytes;
use super::image::{Image, SECTOR};
use super::{Reading, Refusal, damaged};

pub(super) const NAME: &str = "SCUS_942.54";
const HEADER: usize = 0x800;
/// How the names of other executables start, and what their discs are.
const OTHER_RELEASES: [(&str, &str); 6] = [
    ("SCUS_943.66", "the American demo"),
    ("SCPS", "a Japanese disc"),
    ("SLP", "a Japanese disc"),
    ("SCES", "a European disc"),
    ("SLES", "a European disc"),
    ("", "another game"),
];

pub(super) struct Executable {
    pub(super) file: Vec<u8>,
    /// The address that the first byte after the header is loaded at.
    base: usize,
    length: usize,
}

fn wrong_disc(what: &str) -> Refusal {
    Refusal {
        cause: format!("is {what}"),
        help: "only the North American Legend of Legaia, SCUS-94254, can be read: other releases have other figures",
    }
}

/// The file that a line such as `BOOT = cdrom:\SCUS_942.54;1` names.
fn boot_file(line: &str) -> Option<&str> {
    let (key, value) = line.split_once('=')?;
    if key.trim() != "BOOT" {
        return None;
    }
    let path = value.split(';').next()?;
    let file_name = path.rsplit([':', '\\']).next()?;
    Some(file_name.trim())
}

impl Executable {
    pub(super) fn read(image: &Image) -> Reading<Executable> {
        let config =
            image.find("SYSTEM.CNF")?.ok_or_else(|| wrong_disc("not the game's disc: it has no SYSTEM.CNF"))?;
        let config = String::from_utf8_lossy(&config.read_up_to(0, SECTOR)?).to_ascii_uppercase();
        let boot = config.lines().find_map(boot_file).ok_or_else(|| damaged("SYSTEM.CNF has no BOOT line"))?;
        if let Some((_, release)) = OTHER_RELEASES.iter().find(|(start, _)| boot != NAME && boot.starts_with(start)) {
            return Err(wrong_disc(&format!("{release} ({boot:.16})")));
        }
        let file = image.file(NAME)?.whole()?;
        let header = Bytes::new(&file, NAME);
        if !file.starts_with(b"PS-X EXE") {
            return Err(header.fault("is not a PlayStation executable"));
        }
        Ok(Executable { base: header.u32(0x18)?, length: header.u32(0x1C)?, file })
    }

    /// What lies in memory from `address` on.
    pub(super) fn at(&self, address: usize) -> Reading<Bytes<'_>> {
        let after_header = Bytes::new(&self.file, NAME).skip(HEADER)?;
        let loaded = after_header.part(0, self.length.min(self.file.len() - HEADER))?;
        let offset = address.checked_sub(self.base).ok_or_else(|| loaded.fault("is loaded past its own tables"))?;
        loaded.skip(offset)
    }
}
