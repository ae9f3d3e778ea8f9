//! `PROT.DAT`, the numbered entries that hold nearly all of the game.

use super::Reading;
use super::bytes::Bytes;
use super::image::{Extent, Image, SECTOR};

const NAME: &str = "PROT.DAT";
pub(super) const ENTRIES: usize = 1233;

pub(super) struct Archive<'a> {
    pub(super) file: Extent<'a>,
    /// The first sector of each entry, and then the end of the last.
    pub(super) starts: Vec<usize>,
}

impl<'a> Archive<'a> {
    pub(super) fn read(image: &'a Image) -> Reading<Archive<'a>> {
        let file = image.file(NAME)?;
        let index = file.read(0, 3 * SECTOR)?;
        let starts = (0..=ENTRIES).map(|entry| Bytes::new(&index, NAME).u32(4 * (entry + 4)));
        Ok(Archive { starts: starts.collect::<Reading<_>>()?, file })
    }

    /// `number` is below [`ENTRIES`].
    pub(super) fn entry(&self, number: usize) -> Reading<Extent<'a>> {
        self.file.sectors(format!("entry {number} of {NAME}"), self.starts[number], self.starts[number + 1])
    }
}
