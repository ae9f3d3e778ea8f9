//! Turning a Lua error into a message, and finding the line of a script that caused the error.

use crate::battle::{Fault, Site};
use crate::script::declarations::files::{Role, ScriptFiles};
use crate::script::sandbox::limits::{MAX_MESSAGE_BYTES, out_of_memory};

/// The name of a chunk that is no file of a pack (the prompt, a set-up file) begins with this.
pub(in crate::script) const EXTERNAL_CHUNK: &str = "*";
/// The name of one of the runtime's own chunks begins with this. Their lines mean nothing to a modder.
pub(super) const RUNTIME_CHUNK: &str = "<runtime>";

const TRACEBACK_HEADING: &str = "\nstack traceback:";
/// A chunk's name may hold colons itself, so this many are tried as the one before a line number.
const COLONS_TRIED: usize = 4;

/// Who wrote a line of Lua.
enum Author {
    Modder,
    /// The line is in one of the `bosswright/` modules.
    StandardModule,
}

/// `None` for a line of the runtime, and for text that only looks like a line.
fn author_of(files: &ScriptFiles, site: &Site) -> Option<Author> {
    match files.unit_named(&site.file) {
        Some(unit) if files.units[unit].role == Role::Standard => Some(Author::StandardModule),
        Some(_) => Some(Author::Modder),
        None if site.file.starts_with(EXTERNAL_CHUNK) => Some(Author::Modder),
        None => None,
    }
}

/// Splits `chunk:line` from the front of `text`.
fn split_leading_site(text: &str) -> Option<(Site, &str)> {
    for (colon, _) in text.match_indices(':').take(COLONS_TRIED) {
        let after_colon = &text[colon + 1..];
        let digit_count = after_colon.bytes().take_while(u8::is_ascii_digit).count();
        let (digits, rest) = after_colon.split_at(digit_count);
        if let Ok(line) = digits.parse() {
            let site = Site { file: text[..colon].to_owned(), line };
            return Some((site, rest.trim_start_matches(':').trim_start()));
        }
    }
    None
}

/// The innermost line of a traceback that the modder wrote or, failing that, of a standard module.
pub(super) fn site_in_traceback(files: &ScriptFiles, traceback: &str) -> Option<Site> {
    let mut standard_site = None;
    for frame in traceback.lines() {
        let Some((site, _)) = split_leading_site(frame.trim_start()) else { continue };
        match author_of(files, &site) {
            Some(Author::Modder) => return Some(site),
            Some(Author::StandardModule) => standard_site = standard_site.or(Some(site)),
            None => {}
        }
    }
    standard_site
}

/// The lines of a traceback that the modder wrote and that led to `site`, the innermost first.
pub(super) fn callers_in_traceback(files: &ScriptFiles, traceback: &str, site: Option<&Site>) -> Vec<Site> {
    let mut lines = Vec::new();
    for frame in traceback.lines() {
        if let Some((line, _)) = split_leading_site(frame.trim_start())
            && let Some(Author::Modder) = author_of(files, &line)
        {
            lines.push(line);
        }
    }
    // `error(message, 2)` blames a caller, and then the calls within that caller are no part of the fault.
    if let Some(position) = lines.iter().position(|line| Some(line) == site) {
        lines.drain(..=position);
    }
    // A recursion repeats one line.
    lines.dedup();
    lines
}

/// The text of an error, and the stack at the point where the error was raised.
fn text_and_traceback(error: &mlua::Error) -> (String, String) {
    match error {
        mlua::Error::CallbackError { traceback, cause } => {
            let (text, inner_traceback) = text_and_traceback(cause);
            // A traceback from further in has every outer call too, unless the error was raised in a coroutine.
            let outermost_call = traceback.lines().last().unwrap_or_default();
            if inner_traceback.ends_with(outermost_call) {
                return (text, inner_traceback);
            }
            (text, inner_traceback + "\n" + traceback)
        }
        mlua::Error::RuntimeError(report) => {
            let (text, traceback) = report.split_once(TRACEBACK_HEADING).unwrap_or((report, ""));
            (text.to_owned(), traceback.to_owned())
        }
        mlua::Error::MemoryError(_) => (out_of_memory(), String::new()),
        other => (other.to_string(), String::new()),
    }
}

/// The text of an error, as `pcall` shows it.
pub(super) fn message(error: &mlua::Error) -> String {
    text_and_traceback(error).0
}

pub(super) fn is_out_of_memory(message: &str) -> bool {
    message.ends_with("not enough memory") || message == out_of_memory()
}

pub(super) fn fault(files: &ScriptFiles, error: &mlua::Error) -> Fault {
    let (text, traceback) = text_and_traceback(error);
    // Each time that an error is raised again, Lua puts another `chunk:line:` in front. The last is the cause.
    let mut site = None;
    let mut message = text.as_str();
    while let Some((leading_site, rest)) = split_leading_site(message) {
        match author_of(files, &leading_site) {
            Some(Author::Modder) => site = Some(leading_site),
            Some(Author::StandardModule) => {}
            None if leading_site.file.starts_with(RUNTIME_CHUNK) => {}
            None => break,
        }
        message = rest;
    }
    let mut fault = Fault::from(reworded(message));
    fault.0.site = site.or_else(|| site_in_traceback(files, &traceback));
    fault.0.callers = callers_in_traceback(files, &traceback, fault.0.site.as_ref());
    fault
}

/// Luau's message, with no address in it and with advice where the cause is not plain.
fn reworded(message: &str) -> String {
    if let Some((kind @ ("table" | "function" | "thread"), _address)) = message.split_once(": 0x") {
        format!("`error` was given a {kind}; give it text")
    } else if is_out_of_memory(message) {
        out_of_memory()
    } else if message.ends_with("stack overflow") {
        "past the limit on nested calls (stack overflow); look for a recursion that never ends".to_owned()
    } else if message.ends_with("readonly table") {
        format!(
            "{message}: the standard library, a hit (return the new amount) and the data of a `jrpg.game` \
             (use a formula function, or `actor:set`) cannot be changed, \
             and outside a hook `state` is a copy (use `actor:set {{ state = {{ key = value }} }}`)"
        )
    } else if message.len() > MAX_MESSAGE_BYTES {
        format!("{}...", &message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)])
    } else {
        message.to_owned()
    }
}
