//! From the path of a disc image, or of its cue sheet, to a catalog overlay.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::catalog;
use crate::engine::{CommentSyntax, SealedKind};
pub(crate) use crate::games::legaia::rules::Import;
use crate::pack::{Diagnostic, read_text};

const OWNERSHIP: &str = "# These figures are from your own disc. Do not publish them.";
pub(crate) const OVERLAY: SealedKind =
    SealedKind { noun: "an imported catalog", writer: "`bosswright import disc`", syntax: CommentSyntax::Toml };

/// Reads a raw `.bin`, or the one that a `.cue` names.
pub(crate) fn read(path: &Path) -> Result<Import, Diagnostic> {
    let is_cue = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("cue"));
    let image = if is_cue { image_named_by(path)? } else { path.to_owned() };
    let shown = image.display();
    let unreadable = |error| Diagnostic::error(format!("cannot read `{shown}`: {error}"));
    // Opening a named pipe would wait for a writer, so look first.
    if !image.metadata().map_err(unreadable)?.is_file() {
        return Err(Diagnostic::error(format!("`{shown}` is not a file")).help("give the disc's `.cue` or `.bin`"));
    }
    let import = Import::read(File::open(&image).map_err(unreadable)?, &catalog::built_in())
        .map_err(|refusal| Diagnostic::error(format!("`{shown}` {}", refusal.cause)).help(refusal.help))?;
    Ok(Import { overlay: format!("{OWNERSHIP}\n{}", import.overlay), ..import })
}

/// The name in a line such as `FILE "game.bin" BINARY`.
fn file_name(line: &str) -> Option<&str> {
    let (keyword, rest) = line.trim().split_at_checked("FILE".len())?;
    if !keyword.eq_ignore_ascii_case("FILE") {
        return None;
    }
    let rest = rest.trim();
    if let Some(quoted) = rest.strip_prefix('"') {
        return quoted.split('"').next();
    }
    match rest.rsplit_once(char::is_whitespace) {
        Some((name, _format)) => Some(name.trim()),
        None => Some(rest),
    }
}

/// The file of a cue sheet's first track.
fn image_named_by(cue: &Path) -> Result<PathBuf, Diagnostic> {
    let refuse = |cause: &str| Diagnostic::error(format!("`{}` {cause}", cue.display())).help("give the `.bin` itself");
    let text = read_text(cue)?;
    let name = text.lines().find_map(file_name).unwrap_or_default();
    if name.is_empty() {
        return Err(refuse("has no FILE line"));
    }
    let exact = cue.with_file_name(name.replace('\\', "/"));
    if exact.exists() {
        return Ok(exact);
    }
    // A sheet from Windows may have the name in another case, or in a folder of the machine that made the sheet.
    let found = exact.file_name().and_then(|wanted| find_beside(cue, wanted));
    found.ok_or_else(|| refuse(&format!("names `{name:.200}`, which is missing")))
}

/// The file in the folder of `cue` whose name is `wanted` in any case. Of several, the first in byte order is taken.
fn find_beside(cue: &Path, wanted: &OsStr) -> Option<PathBuf> {
    let entries = fs::read_dir(cue.with_file_name(".")).ok()?;
    let names = entries.filter_map(Result::ok).map(|entry| entry.file_name());
    let name = names.filter(|name| name.eq_ignore_ascii_case(wanted)).min()?;
    Some(cue.with_file_name(name))
}
