//! The `.lxpack` bundle: a whole pack in one file. `docs/packs.md` has the layout.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use flate2::write::DeflateEncoder;
use flate2::{Compression, Decompress, FlushDecompress, Status};
use sha2::{Digest, Sha256};

use super::Diagnostic;
use super::document::excerpt;
use super::limits::{MAX_BUNDLE_BYTES, MAX_BUNDLE_ENTRIES, MAX_ENTRY_BYTES, MAX_PATH_BYTES, MEBIBYTE};
use super::text_file::unreadable;
use super::tree::Contents;

const MAGIC: [u8; 8] = *b"LXPACK\x1a\n";
const VERSION: u16 = 1;
const STORED: u8 = 0;
const DEFLATED: u8 = 1;
const HEADER_BYTES: usize = 16;
/// One file's record, without the file's path.
const RECORD_BYTES: usize = 44;
const HASH_BYTES: usize = 32;
/// A full bundle with nothing compressed.
const MAX_PACKED_BYTES: usize =
    HEADER_BYTES + MAX_BUNDLE_ENTRIES * (RECORD_BYTES + MAX_PATH_BYTES) + MAX_BUNDLE_BYTES + HASH_BYTES;

/// Why a bundle cannot be read or written, in the format's five classes. The message follows the bundle's name.
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("is not a bundle: it does not start with `LXPACK`")]
    NotABundle,
    #[error("has the unsupported version {0}; only version {VERSION} can be read")]
    UnsupportedVersion(u16),
    #[error("is too large: {0}")]
    TooLarge(String),
    #[error("holds the bad path `{}`", excerpt(.0))]
    BadPath(String),
    #[error("is corrupt: {0}")]
    Corrupt(String),
}

impl Refusal {
    pub(super) fn into_diagnostic(self, label: &str) -> Diagnostic {
        let help = match self {
            Self::NotABundle => "name a pack's folder, or a file that `bosswright bundle` wrote".to_owned(),
            Self::UnsupportedVersion(_) => "update Bosswright".to_owned(),
            Self::TooLarge(_) => "take some files out of the pack".to_owned(),
            Self::BadPath(_) => format!(
                "a path is up to {MAX_PATH_BYTES} bytes of UTF-8, with no `\\` or `:` and no empty, `.` or `..` part"
            ),
            Self::Corrupt(_) => "get a fresh copy, or bundle the pack's folder again".to_owned(),
        };
        Diagnostic::error(format!("`{label}` {self}")).help(help)
    }
}

fn corrupt(cause: &str) -> Refusal {
    Refusal::Corrupt(cause.to_owned())
}

/// Counts files against a bundle's limits, before their bytes are read.
#[derive(Default)]
pub(super) struct SizeCheck {
    entries: usize,
    bytes: u64,
}

impl SizeCheck {
    pub(super) fn add(&mut self, path: &str, bytes: u64) -> Result<(), Refusal> {
        check_path(path)?;
        self.entries += 1;
        self.bytes = self.bytes.saturating_add(bytes);
        if bytes > MAX_ENTRY_BYTES as u64 {
            let limit = MAX_ENTRY_BYTES / MEBIBYTE;
            return Err(Refusal::TooLarge(format!("`{path}` is over the limit of {limit} MiB for one file")));
        }
        check_count(self.entries)?;
        if self.bytes > MAX_BUNDLE_BYTES as u64 { Err(too_many_bytes()) } else { Ok(()) }
    }
}

fn check_path(path: &str) -> Result<(), Refusal> {
    let is_bad_part = |part: &str| matches!(part, "" | "." | "..") || part.contains(['\\', ':', '\0']);
    if path.len() > MAX_PATH_BYTES || path.split('/').any(is_bad_part) {
        return Err(Refusal::BadPath(path.to_owned()));
    }
    Ok(())
}

/// The error for a path that no bundle can hold, in the pack that messages call `label`.
pub(crate) fn path_fault(label: &str, path: &str) -> Option<Diagnostic> {
    check_path(path).err().map(|refusal| refusal.into_diagnostic(label))
}

fn check_count(entries: usize) -> Result<(), Refusal> {
    if entries > MAX_BUNDLE_ENTRIES {
        return Err(Refusal::TooLarge(format!("it is over the limit of {MAX_BUNDLE_ENTRIES} files")));
    }
    Ok(())
}

fn too_many_bytes() -> Refusal {
    Refusal::TooLarge(format!("it is over the limit of {} MiB in all", MAX_BUNDLE_BYTES / MEBIBYTE))
}

pub(super) fn has_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lxpack"))
}

/// Whether `path` is a file that begins as a bundle does.
pub(crate) fn has_magic(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == MAGIC
}

/// Whether `path` is meant as a bundle, sound or not.
pub(crate) fn is_bundle(path: &Path) -> bool {
    (path.is_file() && has_extension(path)) || has_magic(path)
}

/// The files of the bundle at `path`, each checked against its hash.
pub(crate) fn read(path: &Path) -> Result<Contents, Diagnostic> {
    let label = path.display().to_string();
    let failed = |error: io::Error| unreadable(&label, &error);
    let file = File::open(path).map_err(failed)?;
    if !has_magic(path) {
        return Err(Refusal::NotABundle.into_diagnostic(&label));
    }
    if file.metadata().map_err(failed)?.len() > MAX_PACKED_BYTES as u64 {
        return Err(too_many_bytes().into_diagnostic(&label));
    }
    let mut bytes = Vec::new();
    file.take(MAX_PACKED_BYTES as u64).read_to_end(&mut bytes).map_err(failed)?;
    unpack(&bytes).map_err(|refusal| refusal.into_diagnostic(&label))
}

/// Reads a bundle's bytes from front to back.
struct ByteReader<'a> {
    unread: &'a [u8],
}

impl<'a> ByteReader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], Refusal> {
        self.unread.split_off(..count).ok_or_else(|| corrupt("it is cut short"))
    }

    /// A little-endian number of `width` bytes.
    fn number(&mut self, width: usize) -> Result<usize, Refusal> {
        let mut number = 0;
        for &byte in self.take(width)?.iter().rev() {
            number = (number << 8) | usize::from(byte);
        }
        Ok(number)
    }
}

/// What a bundle's table of contents says of one file.
struct Record<'a> {
    path: &'a str,
    is_deflated: bool,
    length: usize,
    stored_length: usize,
    hash: &'a [u8],
}

fn unpack(bytes: &[u8]) -> Result<Contents, Refusal> {
    let (body, checksum) = bytes.split_at(bytes.len().saturating_sub(HASH_BYTES));
    let mut reader = ByteReader { unread: body };
    reader.take(MAGIC.len())?;
    let version = reader.number(2)? as u16;
    let flags = reader.number(2)?;
    let file_count = reader.number(4)?;
    if version != VERSION {
        return Err(Refusal::UnsupportedVersion(version));
    }
    if !has_hash(body, checksum) {
        return Err(corrupt("its checksum does not match, so it was damaged or cut short"));
    }
    if flags != 0 {
        return Err(corrupt("it sets unknown flags"));
    }
    check_count(file_count)?;

    let mut sizes = SizeCheck::default();
    let mut records = Vec::new();
    for _ in 0..file_count {
        records.push(read_record(&mut reader, &mut sizes)?);
    }
    if !records.is_sorted_by(|a, b| a.path < b.path) {
        return Err(corrupt("its paths are repeated or out of order"));
    }
    let mut stored_files = Vec::new();
    for record in &records {
        stored_files.push(reader.take(record.stored_length)?);
    }
    if !reader.unread.is_empty() {
        return Err(corrupt("it has bytes left over after its last file"));
    }

    let mut files = Contents::new();
    for (record, stored) in records.iter().zip(stored_files) {
        files.insert(record.path.to_owned(), restore_file(record, stored)?);
    }
    Ok(files)
}

fn has_hash(bytes: &[u8], hash: &[u8]) -> bool {
    Sha256::digest(bytes)[..] == *hash
}

fn read_record<'a>(reader: &mut ByteReader<'a>, sizes: &mut SizeCheck) -> Result<Record<'a>, Refusal> {
    let path_length = reader.number(2)?;
    let method = reader.number(1)? as u8;
    let reserved = reader.number(1)?;
    let length = reader.number(4)?;
    let stored_length = reader.number(4)?;
    let hash = reader.take(HASH_BYTES)?;
    let path = reader.take(path_length)?;
    let path = str::from_utf8(path).map_err(|_| Refusal::BadPath(String::from_utf8_lossy(path).into_owned()))?;
    sizes.add(path, length as u64)?;
    if ![STORED, DEFLATED].contains(&method) || reserved != 0 {
        return Err(corrupt(&format!("`{path}` is stored by an unknown method")));
    }
    Ok(Record { path, is_deflated: method == DEFLATED, length, stored_length, hash })
}

fn restore_file(record: &Record<'_>, stored: &[u8]) -> Result<Vec<u8>, Refusal> {
    let restored = if record.is_deflated { inflate(stored, record.length) } else { Some(stored.to_vec()) };
    match restored {
        Some(bytes) if bytes.len() == record.length && has_hash(&bytes, record.hash) => Ok(bytes),
        _ => Err(corrupt(&format!("`{}` does not match its recorded length and checksum", record.path))),
    }
}

/// `None` unless `stored` is exactly one DEFLATE stream. Inflating stops just past `length`, however much more the
/// stream would give.
fn inflate(stored: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut inflater = Decompress::new(false);
    let mut inflated = Vec::with_capacity(length + 1);
    let status = inflater.decompress_vec(stored, &mut inflated, FlushDecompress::Finish).ok()?;
    let is_one_whole_stream = status == Status::StreamEnd && inflater.total_in() == stored.len() as u64;
    if is_one_whole_stream { Some(inflated) } else { None }
}

/// The bundle of `files`. Equal files give equal bytes.
pub(super) fn pack(files: &Contents) -> Result<Vec<u8>, Refusal> {
    let flags: u16 = 0;
    let mut bundle = MAGIC.to_vec();
    bundle.extend(VERSION.to_le_bytes());
    bundle.extend(flags.to_le_bytes());
    bundle.extend((files.len() as u32).to_le_bytes());
    let mut sizes = SizeCheck::default();
    let mut data = Vec::new();
    for (path, raw) in files {
        sizes.add(path, raw.len() as u64)?;
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
        let (method, stored) = match encoder.write_all(raw).and_then(|()| encoder.finish()) {
            Ok(deflated) if deflated.len() < raw.len() => (DEFLATED, Cow::Owned(deflated)),
            _ => (STORED, Cow::Borrowed(&raw[..])),
        };
        bundle.extend((path.len() as u16).to_le_bytes());
        bundle.extend([method, 0]);
        bundle.extend((raw.len() as u32).to_le_bytes());
        bundle.extend((stored.len() as u32).to_le_bytes());
        bundle.extend_from_slice(&Sha256::digest(raw));
        bundle.extend(path.as_bytes());
        data.extend_from_slice(&stored);
    }
    bundle.append(&mut data);
    let trailer = Sha256::digest(&bundle);
    bundle.extend_from_slice(&trailer);
    Ok(bundle)
}
