//! `bosswright serve`: a session as JSON Lines, for a host in any language.

use std::io::{self, BufRead, Read};
use std::path::PathBuf;

use clap::Args;

use super::flags::{ChangeFlags, LevelFlag, PlayFlags};
use super::terminal::{Done, Terminal};
use crate::engine::Error;
use crate::pack::Diagnostic;
use crate::session::{Defaults, MAX_REQUEST_BYTES, Server, Session, protocol_schema};

/// Host fights for another program: JSON requests on stdin, events and replies on stdout
#[derive(Args)]
#[command(after_help = "Example:\n  echo '{\"op\": \"start\", \"fight\": \"kiln_tyrant\"}' | bosswright serve ember")]
pub(super) struct Serve {
    /// A pack's folder or bundle, or a built-in name [default: wait for a `load` request]
    pack: Option<PathBuf>,
    #[command(flatten)]
    changes: ChangeFlags,
    #[command(flatten)]
    level: LevelFlag,
    #[command(flatten)]
    play: PlayFlags,
    /// When a script faults, drop the scripts and play on under the ruleset's own AI
    #[arg(long)]
    play_on: bool,
    /// Print the JSON Schema of the requests, replies and events, and stop
    #[arg(long, exclusive = true)]
    schema: bool,
}

impl Serve {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        if self.schema {
            return terminal.line(format_args!("{:#}", protocol_schema()));
        }
        if self.pack.is_none() && !self.changes.is_empty() {
            return Err(Error::usage("--with, --set and --catalog go with a PACK, or in `load`").into());
        }
        let session = match self.pack {
            Some(pack) => Some(Session::new(self.changes.loader(pack))?),
            None => None,
        };
        let defaults = Defaults { play_on: self.play_on, ..self.play.defaults(self.level.level) };
        let mut server = Server::over(session, defaults);
        let mut input = io::stdin().lock();
        let unreadable = |error| Diagnostic::error(format!("cannot read a request: {error}"));
        while !terminal.is_closed() {
            let Some(line) = read_line(&mut input).map_err(unreadable)? else { break };
            // A line that is too long was cut, so it gets an error reply even if what was kept is blank.
            let is_blank = line.len() <= MAX_REQUEST_BYTES && line.trim_ascii().is_empty();
            if !is_blank {
                answer(&mut server, &line, terminal)?;
            }
        }
        Ok(())
    }
}

/// Prints the events that a request brings about, and then its reply.
fn answer(server: &mut Server, request: &[u8], terminal: &mut Terminal) -> Done {
    let (reply, id) = server.reply(request);
    for line in &reply.debug_output {
        terminal.note(line);
    }
    for event in &reply.events {
        terminal.json(event)?;
    }
    terminal.json(&reply.to_json(id))?;
    terminal.flush()
}

/// The next line without its newline, or `None` at the end of the input. A line that is too long is cut to one byte
/// over the limit.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    input.take(MAX_REQUEST_BYTES as u64 + 1).read_until(b'\n', &mut line)?;
    if line.is_empty() {
        return Ok(None);
    }
    if line.ends_with(b"\n") {
        line.pop();
    } else {
        input.skip_until(b'\n')?;
    }
    Ok(Some(line))
}
