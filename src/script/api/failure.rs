//! Turning a Lua error into a message and the line of a script that caused it.

use crate::battle::{Fault, Site};
use crate::script::declarations::files::{Role, ScriptFiles};
use crate::script::sandbox::meter::out_of_memory;

const TRACEBACK: &str = "\nstack traceback:";
const MAX_MESSAGE_BYTES: usize = 4096;
/// Chunks that are not files of a pack (the prompt, a set-up file) are named with this in front.
pub(in crate::script) const EXTERNAL_CHUNK: &str = "*";
/// The runtime's own chunks, whose lines mean nothing to a modder.
pub(in crate::script) const RUNTIME_CHUNK: &str = "<runtime>";

/// Splits `chunk:line` from the front of `text`.
fn leading_site(text: &str) -> Option<(Site, &str)> {
    text.match_indices(':').take(4).find_map(|(at, _)| {
        let after = &text[at + 1..];
        let digits = after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len());
        let site = Site { file: text[..at].to_owned(), line: after[..digits].parse().ok()? };
        Some((site, after[digits..].trim_start_matches(':').trim_start()))
    })
}

/// How useful this line is in an error, lowest first: the modder's own code, then our public modules.
fn priority(library: &ScriptFiles, site: &Site) -> Option<u8> {
    match library.unit_named(&site.file) {
        Some(unit) => Some(u8::from(library.units[unit].role == Role::Standard)),
        None => site.file.starts_with(EXTERNAL_CHUNK).then_some(0),
    }
}

pub(in crate::script) fn site_in_traceback(library: &ScriptFiles, traceback: &str) -> Option<Site> {
    let sites = traceback.lines().filter_map(|frame| Some(leading_site(frame.trim_start())?.0));
    sites
        .filter_map(|site| Some((priority(library, &site)?, site)))
        .min_by_key(|(priority, _)| *priority)
        .map(|(_, site)| site)
}

/// The text of an error, and the stack at the point where it was raised.
fn unpack(error: &mlua::Error) -> (String, String) {
    match error {
        mlua::Error::CallbackError { traceback, cause } => {
            let (message, inner) = unpack(cause);
            (message, inner + "\n" + traceback)
        }
        mlua::Error::RuntimeError(text) => {
            let (message, traceback) = text.split_once(TRACEBACK).unwrap_or((text, ""));
            (message.to_owned(), traceback.to_owned())
        }
        mlua::Error::MemoryError(_) => (out_of_memory(), String::new()),
        other => (other.to_string(), String::new()),
    }
}

/// The message alone, as `pcall` shows it.
pub(in crate::script) fn message(error: &mlua::Error) -> String {
    unpack(error).0
}

pub(in crate::script) fn is_out_of_memory(message: &str) -> bool {
    message.ends_with("not enough memory") || message == out_of_memory()
}

pub(in crate::script) fn fault(library: &ScriptFiles, error: &mlua::Error) -> Fault {
    let (text, traceback) = unpack(error);
    let (mut site, mut message) = (None, text.as_str());
    while let Some((leading, rest)) = leading_site(message) {
        match priority(library, &leading) {
            Some(0) => site = Some(leading),
            Some(_) => {}
            None if leading.file.starts_with(RUNTIME_CHUNK) => {}
            None => break,
        }
        message = rest;
    }
    let message = match message.split_once(": 0x") {
        Some((kind @ ("table" | "function" | "thread"), _)) => format!("`error` was given a {kind}; give it text"),
        _ if is_out_of_memory(message) => out_of_memory(),
        _ if message.ends_with("stack overflow") => {
            "past the limit on nested calls (stack overflow); look for a recursion that never ends".to_owned()
        }
        _ if message.ends_with("readonly table") => format!(
            "{message}: the standard library and a hit cannot be changed (return the new amount), \
             and outside a hook `state` is a copy (use `actor:set {{ state = {{ key = value }} }}`)"
        ),
        _ if message.len() > MAX_MESSAGE_BYTES => {
            format!("{}...", &message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)])
        }
        _ => message.to_owned(),
    };
    let mut fault = Fault::from(message);
    fault.0.site = site.or_else(|| site_in_traceback(library, &traceback));
    fault
}
