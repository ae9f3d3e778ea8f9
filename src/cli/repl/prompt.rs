//! Taking a line: parsing it into a request, and wording the reply.

use std::sync::atomic::Ordering;

use serde_json::Value;

use super::commands::{self, Line};
use super::{answers, debugging};
use crate::cli::narrate::print_events;
use crate::cli::replay::note_recording;
use crate::cli::terminal::{Done, Failure, Terminal, YELLOW};
use crate::cli::{list, show};
use crate::engine::Error;
use crate::pack::Diagnostic;
use crate::session::narration::Narrator;
use crate::session::{Answer, Replayed, Reply, Request, Session, Written};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Continue,
    Quit,
}

pub(super) struct Prompt {
    pub(super) session: Session,
    /// The lines of a Lua statement that is still unfinished.
    unfinished: String,
    pub(super) has_failed: bool,
}

impl Prompt {
    pub(super) fn new(mut session: Session) -> Prompt {
        session.defaults.no_fight = "no fight is open; begin one with `:start FIGHT`";
        session.defaults.fight_over = "the fight is over; go back with `:undo` or `:rewind ROUND`, or `:start` another";
        Prompt { session, unfinished: String::new(), has_failed: false }
    }

    /// A line without its `:`, if it is a command. In the middle of a Lua statement no line is.
    pub(super) fn command_in<'a>(&self, line: &'a str) -> Option<&'a str> {
        if self.is_continuing() { None } else { line.strip_prefix(':') }
    }

    pub(super) fn is_continuing(&self) -> bool {
        !self.unfinished.is_empty()
    }

    /// Forgets an unfinished statement; `false` if there was none.
    pub(super) fn abandon_input(&mut self) -> bool {
        !std::mem::take(&mut self.unfinished).is_empty()
    }

    /// Takes each line of what the line editor gave, which after a paste is several.
    pub(super) fn take_pasted(&mut self, text: &str, terminal: &mut Terminal) -> Result<Flow, Failure> {
        for line in text.split('\n') {
            if self.take_line(line, terminal)? == Flow::Quit {
                return Ok(Flow::Quit);
            }
        }
        Ok(Flow::Continue)
    }

    /// Runs one line and reports any fault in it. It fails only when the results cannot be written.
    pub(super) fn take_line(&mut self, line: &str, terminal: &mut Terminal) -> Result<Flow, Failure> {
        let done = match self.command_in(line.trim()) {
            None => self.run_lua(line.trim_end_matches('\r'), terminal),
            Some(typed) => {
                let found = commands::find(typed).map_err(Error::usage);
                match found.and_then(|(parse, rest)| parse(&mut self.session, rest)) {
                    Ok(Line::Ask(request)) => self.ask(request, terminal),
                    Ok(Line::Say(text)) => terminal.line(text),
                    Ok(Line::Help) => commands::help(terminal),
                    Ok(Line::Quit) => return Ok(Flow::Quit),
                    Err(error) => Err(error.into()),
                }
            }
        };
        self.has_failed |= done.is_err();
        let was_interrupted = self.session.cancel_flag().swap(false, Ordering::Relaxed);
        match done {
            Err(Failure::Output(error)) => return Err(error.into()),
            Err(_) if was_interrupted => terminal.note("interrupted; the fight is as it was before that line"),
            Err(Failure::Error(error)) => terminal.report_error(&error),
            Ok(()) | Err(Failure::Reported) => {}
        }
        terminal.flush().map(|()| Flow::Continue)
    }

    fn run_lua(&mut self, line: &str, terminal: &mut Terminal) -> Done {
        let lua = std::mem::take(&mut self.unfinished) + line + "\n";
        let request = Request::Eval { lua: lua.clone() };
        let reply = self.session.request(request.clone());
        let Ok(Answer::Values(values)) = reply.answer.clone() else { return self.tell(&request, reply, terminal) };
        let Some(values) = values else {
            self.unfinished = lua;
            return Ok(());
        };
        self.tell(&request, reply, terminal)?;
        if (values == ["nil"] || values == ["function"]) && commands::names().any(|name| name == lua.trim()) {
            terminal.note(format_args!("note: the command is `:{}`", lua.trim()));
        } else if values.is_empty() && lua.starts_with("local ") && !lua.contains(';') {
            terminal.note("note: a local lasts for its own line; leave out `local` to keep it");
        }
        Ok(())
    }

    pub(super) fn ask(&mut self, request: Request, terminal: &mut Terminal) -> Done {
        let reply = self.session.request(request.clone());
        self.tell(&request, reply, terminal)
    }

    fn tell(&mut self, request: &Request, reply: Reply, terminal: &mut Terminal) -> Done {
        answers::print_lines(&reply.printed, 0, terminal)?;
        if reply.answer.is_err() && *request == (Request::Reload {}) {
            terminal.note("the fight and its code stay as they were, because of this:");
        }
        let narrator = Narrator::knowing(self.session.roster());
        let answer = reply.answer?;
        self.tell_answer(request, &answer, &narrator, terminal)?;
        for note in reply.notes.iter().chain(&reply.debug_output) {
            terminal.note(note);
        }
        match request {
            // A replay that can only be watched opens no fight.
            Request::Open { .. } if !reply.changed => return Ok(()),
            Request::Open { .. } | Request::OpenTest { .. } => return self.ask(Request::Status {}, terminal),
            Request::Undo { .. } | Request::Rewind { .. } | Request::Reload {} | Request::Status {} => {}
            _ if reply.changed => print_events(self.session.roster(), &without_hud(&reply.events), terminal)?,
            _ => return Ok(()),
        }
        if let Answer::Stopped(stack) = &answer {
            debugging::print_stack(&format!("Stopped after {}", stack.reason), stack, terminal)?;
        }
        answers::position(&self.session, terminal)
    }

    fn tell_answer(&self, request: &Request, answer: &Answer, narrator: &Narrator, terminal: &mut Terminal) -> Done {
        match (request, answer) {
            (Request::Start(_), _) => {
                for note in self.session.assumptions() {
                    terminal.note(format_args!("note: {note}"));
                }
            }
            (Request::Orders { actor, .. }, Answer::Orders(orders)) => {
                answers::orders(actor.as_deref().unwrap_or_default(), orders, terminal)?;
            }
            (Request::Reload {}, Answer::Replayed(replayed)) => tell_reload(replayed, narrator, terminal)?,
            (Request::Reload {}, _) => terminal.line("Reloaded.")?,
            (_, Answer::Replayed(replayed)) => tell_opened_replay(replayed, narrator, terminal)?,
            (Request::Record { .. }, Answer::Written(written)) => {
                note_recording(&written.file, written.replaced, false, terminal);
            }
            (Request::Save { .. }, Answer::Written(written)) => {
                terminal.note(format_args!("saved to {}", written.file.display()));
            }
            (_, Answer::Written(Written { file, replaced })) => {
                let older = if *replaced { ", in place of an older export" } else { "" };
                terminal.note(format_args!("wrote a test to {}{older}; it passes", file.display()));
            }
            (_, Answer::Values(None)) => return Err(Error::usage("the action table is unfinished").into()),
            (_, Answer::Values(Some(values))) if !values.is_empty() => terminal.line(values.join("\t"))?,
            (_, Answer::Status(status)) => answers::status(status, terminal)?,
            (_, Answer::Why(found)) => {
                for explanation in found {
                    answers::why(explanation, narrator, terminal)?;
                }
            }
            (_, Answer::Stack(stack)) => debugging::print_stack(&stack.reason, stack, terminal)?,
            (_, Answer::Trace(trace)) => debugging::print_trace(trace, terminal)?,
            (_, Answer::Breakpoints(breakpoints)) => debugging::print_breakpoints(breakpoints, terminal)?,
            (_, Answer::Odds(odds)) => answers::odds(odds, terminal)?,
            (_, Answer::Hint(hint)) => answers::hint(hint, terminal)?,
            (_, Answer::Log(events)) => print_events(self.session.roster(), &without_hud(events), terminal)?,
            (_, Answer::History(lines)) => answers::print_lines(lines, 0, terminal)?,
            (_, Answer::List(rows)) => list::print(rows, terminal)?,
            (_, Answer::Show(cards)) => show::print(cards, terminal)?,
            (_, Answer::Tests(results)) => {
                for result in results {
                    answers::test(result, terminal)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn tell_reload(replayed: &Replayed, narrator: &Narrator, terminal: &mut Terminal) -> Done {
    let departures = narrator.departures(replayed.difference.as_ref(), None);
    if departures.is_empty() {
        terminal.line("Reloaded. Every event so far is the same.")?;
    } else {
        terminal.line(format_args!("Reloaded. {}", departures.join("\n")))?;
    }
    if let Some(reason) = &replayed.stopped {
        terminal.styled(YELLOW, reason)?;
    }
    Ok(())
}

/// A replay of other rules is told as it was recorded, and then compared with how its orders fare today.
fn tell_opened_replay(replayed: &Replayed, narrator: &Narrator, terminal: &mut Terminal) -> Done {
    let departures = narrator.departures(replayed.difference.as_ref(), replayed.stopped.as_deref()).join("\n");
    let Some(recorded) = &replayed.recorded else {
        if !replayed.played_the_same() {
            terminal.report(&Diagnostic::warning(format!("the replay no longer plays as recorded\n{departures}")));
        }
        return Ok(());
    };
    print_events(Vec::new(), &recorded.events, terminal)?;
    terminal.styled(YELLOW, format_args!("That fight was {}.", recorded.note()))?;
    if replayed.played_the_same() {
        terminal.line("Its orders give the same events under today's rules.")
    } else {
        terminal.line(format_args!("Its orders were tried under today's rules. {departures}"))
    }
}

/// The prompt prints no `hud` events, since `:status` shows the same.
fn without_hud(events: &[Value]) -> Vec<Value> {
    events.iter().filter(|event| event["event"] != "hud").cloned().collect()
}
