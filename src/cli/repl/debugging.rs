//! `:stack`, `:trace` and `:break`: their lines as requests, and their answers as text.

use super::words::{first_word, unquoted};
use crate::cli::terminal::{BOLD, DIM, Done, PLAIN, Terminal};
use crate::engine::Error;
use crate::session::{Breakpoint, LineRun, Request, Stack, Trace};
use crate::text::counted;

const BREAK_USAGE: &str = "write `:break FILE:LINE [if EXPR]`, `:break clear [FILE:LINE]`, or `:break` for the list";

/// Splits `FILE:LINE` from the front of `text`. The file's name may hold spaces and colons.
fn split_file_and_line(text: &str) -> Option<(String, usize, &str)> {
    for (colon, _) in text.match_indices(':') {
        let (digits, rest) = first_word(&text[colon + 1..]);
        if let Ok(line) = digits.parse() {
            return Some((unquoted(&text[..colon]).to_owned(), line, rest));
        }
    }
    None
}

pub(super) fn trace_request(text: &str) -> Result<Request, Error> {
    let Some((file, line, expression)) = split_file_and_line(text) else {
        return Err(Error::usage("write `:trace FILE:LINE [EXPR]`, as in `:trace boss.lua:12 self.hp`"));
    };
    let lua = if expression.is_empty() { None } else { Some(expression.to_owned()) };
    Ok(Request::Trace { file, line, lua })
}

pub(super) fn break_request(text: &str) -> Result<Request, Error> {
    let (clear, location) = match first_word(text) {
        ("clear", location) => (true, location),
        _ => (false, text),
    };
    if location.is_empty() {
        return Ok(Request::Break { file: None, line: None, condition: None, clear });
    }
    let (file, line, rest) = split_file_and_line(location).ok_or_else(|| Error::usage(BREAK_USAGE))?;
    let condition = match first_word(rest) {
        ("", _) => None,
        ("if", condition) if !clear && !condition.is_empty() => Some(condition.to_owned()),
        _ => return Err(Error::usage(BREAK_USAGE)),
    };
    Ok(Request::Break { file: Some(file), line: Some(line), condition, clear })
}

pub(super) fn print_stack(heading: &str, stack: &Stack, terminal: &mut Terminal) -> Done {
    terminal.styled(BOLD, heading)?;
    for frame in &stack.frames {
        let function = frame.function.as_ref().map(|name| format!(" in {name}")).unwrap_or_default();
        let location = format!("  {}:{}{function}", frame.file, frame.line);
        terminal.spans(&[(PLAIN, &location), (DIM, &format!("  {}", frame.text))])?;
        for local in &frame.locals {
            terminal.line(format_args!("    {} = {}", local.name, local.value))?;
        }
    }
    Ok(())
}

pub(super) fn print_trace(trace: &Trace, terminal: &mut Terminal) -> Done {
    let mut heading = format!("{}:{} has run {}", trace.file, trace.line, counted(trace.count, "time"));
    if trace.count > trace.runs.len() as u64 {
        heading += &format!("; these are the last {}", trace.runs.len());
    }
    terminal.spans(&[(BOLD, &heading), (DIM, &format!("  {}", trace.text))])?;
    for run in &trace.runs {
        terminal.line(format_args!("  round {}, turn {}: {}", run.round, run.turn, what_was_seen(run)))?;
    }
    Ok(())
}

fn what_was_seen(run: &LineRun) -> String {
    if let Some(error) = &run.error {
        return format!("error: {error}");
    }
    if let Some(value) = &run.value {
        return value.clone();
    }
    let locals: Vec<String> = run.locals.iter().map(|local| format!("{} = {}", local.name, local.value)).collect();
    if locals.is_empty() { "no locals".to_owned() } else { locals.join(", ") }
}

pub(super) fn print_breakpoints(breakpoints: &[Breakpoint], terminal: &mut Terminal) -> Done {
    if breakpoints.is_empty() {
        return terminal.line("No breakpoints.");
    }
    for Breakpoint { file, line, condition } in breakpoints {
        let condition = condition.as_ref().map(|condition| format!(" if {condition}")).unwrap_or_default();
        terminal.line(format_args!("Breakpoint at {file}:{line}{condition}"))?;
    }
    Ok(())
}
