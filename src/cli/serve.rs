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
        } else if self.pack.is_none() && !self.changes.is_empty() {
            return Err(Error::usage("--with, --set and --catalog go with a PACK, or in `load`").into());
        }
        let session = self.pack.map(|pack| Session::new(self.changes.loader(pack))).transpose()?;
        let defaults = Defaults { play_on: self.play_on, ..self.play.defaults(self.level.level) };
        let mut server = Server::over(session, defaults);
        let mut input = io::stdin().lock();
        let unreadable = |error| Diagnostic::error(format!("cannot read a request: {error}"));
        while !terminal.is_closed()
            && let Some(line) = read_line(&mut input).map_err(unreadable)?
        {
            if !line.trim_ascii().is_empty() || line.len() > MAX_REQUEST_BYTES {
                let (reply, id) = server.reply(&line);
                reply.debug_output.iter().for_each(|line| terminal.note(line));
                reply.events.iter().chain([&reply.to_json(id)]).try_for_each(|message| terminal.json(message))?;
                terminal.flush()?;
            }
        }
        Ok(())
    }
}

/// The next line without its end. Of one that is too long, only enough is kept to show that.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    if input.take(MAX_REQUEST_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if line.pop_if(|byte| *byte == b'\n').is_none() {
        input.skip_until(b'\n')?;
    }
    Ok(Some(line))
}
