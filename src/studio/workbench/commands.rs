//! What the page can ask, and which part of the workbench answers.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Workbench;
use super::fights::{Example, RouteExample};
use crate::engine::Error;
use crate::session::{Answer, Request};
use crate::studio::choice::Choice;
use crate::studio::edit::Change;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::studio) struct VersionedCommand {
    /// The version of the state that the user was looking at.
    seen: u64,
    command: Command,
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
enum Command {
    Start {
        choice: Choice,
    },
    /// These four open a fight beside the user's own, which `LeaveVisit` goes back to.
    Show(Example),
    ShowFromRoute(RouteExample),
    OpenReplay {
        name: String,
        text: String,
    },
    OpenTest {
        name: String,
    },
    LeaveVisit {},

    Why {
        event: usize,
    },
    Replay {},

    SaveTest {
        name: String,
    },
    /// `stamp` is that of the file as the user saw it.
    Edit {
        file: String,
        stamp: String,
        changes: Vec<Change>,
    },
    Apply {
        choice: Choice,
        path: String,
        value: f64,
    },
    /// Writes the party's level as the fight's `intended_level`.
    SaveLevel {},
    UndoEdit {},
    CopyPack {
        name: String,
    },

    #[serde(untagged)]
    Session(SessionRequest),
}

/// A request that goes to the session as it is.
#[derive(Deserialize)]
#[serde(try_from = "Request")]
struct SessionRequest {
    request: Request,
    is_read_only: bool,
}

impl TryFrom<Request> for SessionRequest {
    type Error = &'static str;

    /// The other requests name files, run Lua or replace the packs, and the page needs none of them.
    fn try_from(request: Request) -> Result<SessionRequest, Self::Error> {
        let is_read_only = match request {
            Request::Order { .. }
            | Request::Next {}
            | Request::HandOver { .. }
            | Request::Undo { .. }
            | Request::Seek { .. } => false,
            Request::PreviewOrder { .. } | Request::Hint {} | Request::Trace { lua: None, .. } => true,
            _ => return Err("the studio does not pass that request on"),
        };
        Ok(SessionRequest { request, is_read_only })
    }
}

impl VersionedCommand {
    pub(super) fn is_read_only(&self) -> bool {
        match &self.command {
            Command::Session(request) => request.is_read_only,
            other => matches!(other, Command::Why { .. } | Command::Replay {}),
        }
    }

    /// Whether the command would mean something else once another tab or a reload has changed things.
    fn needs_what_was_seen(&self) -> bool {
        match &self.command {
            Command::Session(SessionRequest { request, is_read_only }) => {
                !is_read_only && !matches!(request, Request::Seek { .. })
            }
            other => matches!(
                other,
                Command::Why { .. } | Command::SaveTest { .. } | Command::SaveLevel {} | Command::UndoEdit {}
            ),
        }
    }
}

impl Workbench {
    pub(super) fn carry_out(&mut self, versioned: VersionedCommand) -> Result<Value, Error> {
        if versioned.needs_what_was_seen() && versioned.seen != self.version {
            return Err(Error::usage("another tab or a reload changed things first, so that was not done"));
        }
        match versioned.command {
            Command::Start { choice } => self.choose(choice)?,
            Command::Show(example) => self.show(example)?,
            Command::ShowFromRoute(example) => self.show_from_route(example)?,
            Command::OpenReplay { name, text } => self.open_replay(&name, &text)?,
            Command::OpenTest { name } => self.open_test(&name)?,
            Command::LeaveVisit {} => self.leave_visit(),
            Command::Why { event } => return self.why(event),
            Command::Replay {} => return self.session()?.whole_replay_text().map(Value::from),
            Command::SaveTest { name } => return self.save_test(&name).map(Value::from),
            Command::Edit { file, stamp, changes } => self.edit(&file, &stamp, &changes)?,
            Command::Apply { choice, path, value } => return self.apply(choice, &path, value).map(Value::from),
            Command::SaveLevel {} => return self.save_level().map(Value::from),
            Command::UndoEdit {} => return self.undo_edit().map(Value::from),
            Command::CopyPack { name } => self.move_to_copy(&name)?,
            Command::Session(SessionRequest { request, is_read_only: true }) => {
                return Ok(json!(self.session()?.request(request).answer?));
            }
            Command::Session(SessionRequest { request, .. }) => self.play(request)?,
        }
        Ok(Value::Null)
    }

    fn why(&mut self, event: usize) -> Result<Value, Error> {
        let session = self.session()?;
        match session.request(Request::Why { actor: None, hit: None, event: Some(event) }).answer? {
            Answer::Why(ref found) if let [why] = &found[..] => {
                Ok(json!({ "why": why, "sources": session.cited_sources(why) }))
            }
            _ => Err(Error::usage("that has no explanation")),
        }
    }
}
