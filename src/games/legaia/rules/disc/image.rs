//! A raw image: its sectors, and the files in the root of its ISO 9660 file system.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use super::bytes::Bytes;
use super::{Reading, Refusal, damaged};

/// The data bytes of a sector.
pub(super) const SECTOR: usize = 2048;
const RAW_SECTOR: usize = 2352;
const DATA_OFFSET: usize = 24;
const SYNC: &[u8] = b"\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0";
const VOLUME_SECTOR: usize = 16;
const VOLUME_MARK: &[u8] = b"\x01CD001";
/// Nothing that is read in one piece is near this size.
const MAX_READ: usize = 8 << 20;

const UNPACK: &str = "unpack it, and give the `.cue` or the `.bin` inside";
const DUMP_RAW: &str = "dump the disc as a `.bin` and `.cue`, with sectors of 2352 bytes";
/// Where each format has its mark, the mark, the format's name, and what to do.
const OTHER_FORMATS: [(usize, &[u8], &str, &str); 8] = [
    (0, b"MComprHD", "a CHD file", "convert it with `chdman extractcd`"),
    (0, b"\0PBP", "a PBP file", DUMP_RAW),
    (0, b"ECM\0", "an ECM file", "convert it with `unecm`"),
    (0, b"PK\x03\x04", "a zip archive", UNPACK),
    (0, b"7z\xBC\xAF", "a 7z archive", UNPACK),
    (0, b"Rar!", "a RAR archive", UNPACK),
    (0, b"\x1F\x8B", "a gzip archive", UNPACK),
    (VOLUME_SECTOR * SECTOR, VOLUME_MARK, "an ISO with sectors of 2048 bytes", DUMP_RAW),
];

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Refusal { cause: format!("cannot be read: {error}"), help: "check the file and the drive that it is on" }
    }
}

pub(super) struct Image {
    file: File,
    sectors: usize,
    root: Vec<u8>,
}

/// A run of sectors that lies within the image.
pub(super) struct Extent<'a> {
    file: &'a File,
    name: String,
    first_sector: usize,
    pub(super) size: usize,
}

impl Image {
    pub(super) fn open(file: File) -> Reading<Image> {
        let mut start = Vec::new();
        (&file).take(((VOLUME_SECTOR + 1) * SECTOR) as u64).read_to_end(&mut start)?;
        if !start.starts_with(SYNC) {
            let has_mark = |at: usize, mark: &[u8]| start.get(at..).is_some_and(|rest| rest.starts_with(mark));
            let known = OTHER_FORMATS.iter().find(|(at, mark, ..)| has_mark(*at, mark));
            return Err(match known {
                Some((_, _, format, help)) => Refusal { cause: format!("is {format}, not a raw disc image"), help },
                None => Refusal { cause: "is not a raw disc image".to_owned(), help: DUMP_RAW },
            });
        }
        let sectors = usize::try_from(file.metadata()?.len() / RAW_SECTOR as u64).unwrap_or(usize::MAX);
        let mut image = Image { file, sectors, root: Vec::new() };
        let volume = image.extent("the volume descriptor", VOLUME_SECTOR, SECTOR)?.whole()?;
        if !volume.starts_with(VOLUME_MARK) {
            return Err(Refusal { cause: "has no PlayStation file system".to_owned(), help: DUMP_RAW });
        }
        image.root = image.described("the root folder", Bytes::new(&volume[156..], "the root folder"))?.whole()?;
        Ok(image)
    }

    fn extent(&self, name: &str, first_sector: usize, size: usize) -> Reading<Extent<'_>> {
        if first_sector.saturating_add(size.div_ceil(SECTOR)) > self.sectors {
            return Err(damaged(format_args!("it is cut short, and ends before {name} does")));
        }
        Ok(Extent { file: &self.file, name: name.to_owned(), first_sector, size })
    }

    /// What a directory record describes.
    fn described(&self, name: &str, record: Bytes) -> Reading<Extent<'_>> {
        self.extent(name, record.u32(2)?, record.u32(10)?)
    }

    pub(super) fn find(&self, name: &str) -> Reading<Option<Extent<'_>>> {
        for mut rest in self.root.chunks(SECTOR) {
            // Each directory record starts with its length. A length of 0 ends the sector's records.
            while let Some(length @ 1..) = rest.first().copied() {
                let length = usize::from(length);
                let record = Bytes::new(rest, "the root folder").part(0, length)?;
                let written = record.slice(33, record.u8(32)?.into())?;
                let is_folder = record.u8(25)? & 2 != 0;
                if !is_folder && written.strip_suffix(b";1").unwrap_or(written).eq_ignore_ascii_case(name.as_bytes()) {
                    return self.described(name, record).map(Some);
                }
                rest = &rest[length..];
            }
        }
        Ok(None)
    }

    pub(super) fn file(&self, name: &str) -> Reading<Extent<'_>> {
        self.find(name)?.ok_or_else(|| damaged(format_args!("it has no {name}")))
    }
}

impl<'a> Extent<'a> {
    fn check(&self, at: usize, length: usize) -> Reading<()> {
        let fits = at.saturating_add(length) <= self.size;
        if fits { Ok(()) } else { Err(damaged(format_args!("{} is too short for what it should hold", self.name))) }
    }

    /// Its sectors from `first` up to but not including `end`.
    pub(super) fn sectors(&self, name: String, first: usize, end: usize) -> Reading<Extent<'a>> {
        let count = end.checked_sub(first).ok_or_else(|| damaged(format_args!("{name} ends before it starts")))?;
        self.check(0, end.saturating_mul(SECTOR))?;
        Ok(Extent { file: self.file, name, first_sector: self.first_sector + first, size: count * SECTOR })
    }

    pub(super) fn whole(&self) -> Reading<Vec<u8>> {
        self.read(0, self.size)
    }

    /// Like [`Self::read`], but stops at the end of the extent and does not fail there.
    pub(super) fn read_up_to(&self, at: usize, length: usize) -> Reading<Vec<u8>> {
        let at = at.min(self.size);
        self.read(at, length.min(self.size - at))
    }

    pub(super) fn read(&self, at: usize, length: usize) -> Reading<Vec<u8>> {
        self.check(at, length)?;
        if length > MAX_READ {
            return Err(damaged(format_args!("{} claims to be {length} bytes long", self.name)));
        }
        let mut file = self.file;
        let skipped = at % SECTOR;
        let mut raw = vec![0; (skipped + length).div_ceil(SECTOR) * RAW_SECTOR];
        file.seek(SeekFrom::Start((self.first_sector + at / SECTOR) as u64 * RAW_SECTOR as u64))?;
        file.read_exact(&mut raw)?;
        let mut data = Vec::new();
        for sector in raw.chunks(RAW_SECTOR) {
            data.extend_from_slice(&sector[DATA_OFFSET..][..SECTOR]);
        }
        Ok(data[skipped..][..length].to_vec())
    }
}
