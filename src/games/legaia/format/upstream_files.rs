//! The names and contents of files that the game's own engine refuses.

use super::limits::MAX_ASSET_BYTES;
use crate::pack::limits::MEBIBYTE;
use crate::pack::{Diagnostic, Tree, bundle};

const DISC_FILES: [&str; 5] = ["prot.dat", "dmy.dat", "scus_942.54", "system.cnf", "cdname.txt"];
const DISC_EXTENSIONS: [&str; 28] = [
    "anm", "bin", "ccd", "chd", "cue", "dat", "dpk", "ecm", "exe", "img", "iso", "lzs", "man", "mdf", "mds", "mdt",
    "mes", "pbp", "pch", "seq", "spk", "str", "sub", "tim", "tmd", "vab", "vag", "xa",
];
const PROGRAM_EXTENSIONS: [&str; 37] = [
    "apk", "app", "bash", "bat", "cjs", "class", "cmd", "com", "desktop", "dll", "dylib", "elf", "htm", "html", "jar",
    "js", "lnk", "lua", "mjs", "msi", "php", "pl", "ps1", "py", "pyc", "rb", "scr", "sh", "so", "svg", "ts", "url",
    "vbs", "wasm", "xhtml", "xml", "zsh",
];

/// How the files of the disc's own formats begin: a texture, two kinds of model, and three kinds of sound.
const DISC_SIGNATURES: [&[u8]; 6] = [b"\x10\0\0\0", b"\x41\0\0\0", b"\x02\0\0\x80", b"pBAV", b"pQES", b"VAGp"];
/// Where a disc image has the mark of its file system.
const VOLUME_MARK_OFFSETS: [usize; 2] = [1, 0x8001];
/// The mark of a console's program, and that of a disc's sector.
const DISC_MARKS: [&[u8]; 2] = [b"PS-X EXE", b"\0\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\0"];

struct AssetType {
    extension: &'static str,
    /// What a file of the type must be, to follow `is not`.
    description: &'static str,
    accepts: fn(&[u8]) -> bool,
}

const TEXT: &str = "UTF-8 text with no NUL";
const ASSET_TYPES: [AssetType; 8] = [
    AssetType {
        extension: "png",
        description: "a PNG file inside",
        accepts: |bytes| bytes.starts_with(b"\x89PNG\r\n\x1a\n"),
    },
    AssetType {
        extension: "glb",
        description: "a glTF 2 file inside",
        accepts: |bytes| bytes.starts_with(b"glTF\x02\0\0\0"),
    },
    AssetType { extension: "ogg", description: "an Ogg file inside", accepts: |bytes| bytes.starts_with(b"OggS") },
    AssetType { extension: "wav", description: "a WAVE file inside", accepts: is_wave },
    AssetType { extension: "gltf", description: "a JSON object inside", accepts: is_json_object },
    AssetType { extension: "txt", description: TEXT, accepts: is_text },
    AssetType { extension: "md", description: TEXT, accepts: is_text },
    AssetType { extension: "toml", description: TEXT, accepts: is_text },
];

fn has_at(bytes: &[u8], offset: usize, mark: &[u8]) -> bool {
    bytes.get(offset..).is_some_and(|rest| rest.starts_with(mark))
}

fn is_wave(bytes: &[u8]) -> bool {
    bytes.starts_with(b"RIFF") && has_at(bytes, 8, b"WAVE")
}

fn is_json_object(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok_and(|text| text.trim_start().starts_with('{'))
}

fn is_text(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok_and(|text| !text.contains('\0'))
}

fn is_disc_data(bytes: &[u8]) -> bool {
    DISC_SIGNATURES.iter().any(|signature| bytes.starts_with(signature))
        || VOLUME_MARK_OFFSETS.iter().any(|offset| has_at(bytes, *offset, b"CD001"))
        || DISC_MARKS.iter().any(|mark| bytes.windows(mark.len()).any(|window| window == *mark))
}

/// A file's name and its extension, in small letters. A name such as `.sh` has an extension too.
fn name_and_extension(path: &str) -> (String, String) {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_owned());
    (name, extension.unwrap_or_default())
}

pub(super) fn file_error(tree: &Tree, path: &str, complaint: &str, help: &str) -> Diagnostic {
    Diagnostic::error(format!("`{}` {complaint}", tree.path_of(path))).help(help)
}

pub(super) fn check_name(tree: &Tree, path: &str) -> Option<Diagnostic> {
    let (name, extension) = name_and_extension(path);
    if extension == "lua" || extension == "luau" {
        let help = "`bundle --upstream` writes the pack without it, with its bosses as TOML";
        Some(file_error(tree, path, "is Lua, which the game refuses", help))
    } else if PROGRAM_EXTENSIONS.contains(&extension.as_str()) {
        Some(file_error(tree, path, "is a program or script, which the game refuses", "remove it"))
    } else if DISC_EXTENSIONS.contains(&extension.as_str()) || DISC_FILES.contains(&name.as_str()) {
        Some(file_error(tree, path, "is named like a disc's file, which the game refuses", "remove it"))
    } else {
        bundle::path_fault(&tree.label, path)
    }
}

/// The first fault of an asset whose name is allowed.
pub(super) fn check_asset(tree: &Tree, path: &str, bytes: &[u8]) -> Option<Diagnostic> {
    let (_, extension) = name_and_extension(path);
    let Some(asset_type) = ASSET_TYPES.iter().find(|known| known.extension == extension) else {
        let help = format!("use one of: {}", ASSET_TYPES.map(|known| known.extension).join(", "));
        return Some(file_error(tree, path, "is not a type of asset that the game takes", &help));
    };
    if bytes.len() > MAX_ASSET_BYTES {
        let complaint = format!("is over the game's limit of {} MiB for an asset", MAX_ASSET_BYTES / MEBIBYTE);
        Some(file_error(tree, path, &complaint, "shrink it"))
    } else if is_disc_data(bytes) {
        let help = "remove it; even a text that holds `PS-X EXE` counts";
        Some(file_error(tree, path, "looks like data from a disc, which the game refuses", help))
    } else if !(asset_type.accepts)(bytes) {
        Some(file_error(tree, path, &format!("is not {}", asset_type.description), "export it again as one"))
    } else {
        None
    }
}
