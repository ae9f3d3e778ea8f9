//! `bosswright serve`: the fight driver as JSON Lines, for a host in any language.

use std::io::{self, BufRead, Read};

use clap::Args;
use serde::Deserialize;
use serde_json::{Value, json};

use super::flags::{LevelFlag, PackFlags, PlayFlags};
use super::terminal::{Done, Terminal};
use crate::battle::Fields;
use crate::game::{Error, Fight, Game, PartySheet};
use crate::pack::Diagnostic;
use crate::pack::limits::MEBIBYTE;

const MAX_REQUEST_BYTES: usize = MEBIBYTE;

/// Host fights for another program: JSON requests on stdin, events and replies on stdout
#[derive(Args)]
#[command(after_help = "Example:\n  echo '{\"op\": \"start\", \"fight\": \"kiln_tyrant\"}' | bosswright serve ember")]
pub(super) struct Serve {
    #[command(flatten)]
    pack: PackFlags,
    #[command(flatten)]
    level: LevelFlag,
    #[command(flatten)]
    play: PlayFlags,
    /// When a script faults, drop the scripts and play on under the ruleset's own AI
    #[arg(long)]
    play_on: bool,
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
enum Request {
    Start { fight: String, level: Option<u8>, seed: Option<u64>, policy: Option<String>, party: Option<PartySheet> },
    Orders { actor: Option<String> },
    Order { actor: Option<String>, action: Value },
    Auto {},
    Play {},
    Undo {},
    State {},
}

struct Server {
    flags: Serve,
    game: Game,
    fight: Option<Fight>,
    /// How many of the fight's events the host has.
    sent: usize,
    /// What the request in hand adds to its reply.
    reply: Fields,
}

impl Serve {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let mut server = Server { game: self.pack.load()?, flags: self, fight: None, sent: 0, reply: Fields::new() };
        let mut input = io::stdin().lock();
        let unreadable = |error| Diagnostic::error(format!("cannot read a request: {error}"));
        while !terminal.is_closed()
            && let Some(line) = read_line(&mut input).map_err(unreadable)?
        {
            if !line.trim_ascii().is_empty() || line.len() > MAX_REQUEST_BYTES {
                server.answer(&line, terminal)?;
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

impl Server {
    /// Writes the events that a request brings about, and then its one reply.
    fn answer(&mut self, line: &[u8], terminal: &mut Terminal) -> Done {
        let done = self.read(line).and_then(|request| self.carry_out(request));
        let mut reply = Fields::from_iter([("ok".to_owned(), done.is_ok().into())]);
        reply.append(&mut self.reply);
        reply.extend(done.err().map(|error| ("error".to_owned(), error.brief().into())));
        if let Some(fight) = &mut self.fight {
            fight.take_debug_output().into_iter().for_each(|aside| terminal.note(aside));
            fight.events(self.sent).try_for_each(|event| terminal.json(&event))?;
            self.sent = fight.battle.events.len();
            let position = [
                ("round", json!(fight.round())),
                ("awaiting", json!(fight.awaiting())),
                ("outcome", json!(fight.outcome().map(|outcome| outcome.name()))),
                ("events", json!(self.sent)),
            ];
            reply.extend(position.map(|(key, value)| (key.to_owned(), value)));
        }
        terminal.json(&reply)?;
        terminal.flush()
    }

    fn read(&mut self, line: &[u8]) -> Result<Request, Error> {
        if line.len() > MAX_REQUEST_BYTES {
            return Err(Error::usage(format!("the request is over the limit of {} MiB", MAX_REQUEST_BYTES / MEBIBYTE)));
        }
        let fields = serde_json::from_slice::<Fields>(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line));
        let mut fields =
            fields.map_err(|error| Error::usage(format!("a request is one JSON object a line: {error}")))?;
        self.reply.extend(fields.shift_remove_entry("id"));
        serde_json::from_value(fields.into()).map_err(|error| Error::usage(format!("bad request: {error}")))
    }

    /// A request that fails leaves the fight as it was.
    fn carry_out(&mut self, request: Request) -> Result<(), Error> {
        let mut host = Host { play_on: self.flags.play_on, reply: &mut self.reply };
        if let Request::Start { fight, level, seed, policy, party } = request {
            let mut flags = self.flags.play.clone();
            flags.party.take_if(|_| party.is_some());
            flags.policy = policy.or(flags.policy);
            let mut setup = flags.setup(&fight, level.or(self.flags.level.level));
            setup.party = party;
            let mut fight = self.game.arena(&setup)?.start(seed.unwrap_or(flags.seed));
            host.attempt(&mut fight, Fight::advance)?;
            (self.fight, self.sent) = (Some(fight), 0);
            return Ok(());
        }
        let fight = self.fight.as_mut().ok_or_else(|| Error::usage("no fight has begun; send `start` first"))?;
        let before = fight.mark();
        let done = host.drive(fight, request);
        if done.is_err() && (fight.fault().is_some() || fight.mark() != before) {
            fight.rewind(before);
            self.reply.shift_remove("fault");
        }
        done
    }
}

/// What the host asked for, and is owed.
struct Host<'a> {
    play_on: bool,
    reply: &'a mut Fields,
}

impl Host<'_> {
    fn drive(&mut self, fight: &mut Fight, request: Request) -> Result<(), Error> {
        let awaited = fight.awaiting().ok_or_else(|| Error::usage("the fight is over"));
        match request {
            Request::Orders { actor } => {
                self.reply.insert("orders".into(), fight.orders(&actor.map_or(awaited, Ok)?)?.into());
                return Ok(());
            }
            Request::Start { .. } | Request::State {} => {
                self.reply.insert("actors".into(), fight.actors().into());
                return Ok(());
            }
            Request::Undo {} => {
                return fight.undo().then_some(()).ok_or_else(|| Error::usage("no order can be undone"));
            }
            Request::Order { actor, action } => fight.order(&actor.map_or(awaited, Ok)?, &action)?,
            Request::Auto {} => awaited.and_then(|_| self.attempt(fight, Fight::auto_order))?,
            Request::Play {} => {
                // The first order counts as the host's, so that one `undo` takes back the whole of this.
                awaited.and_then(|_| self.attempt(fight, Fight::auto_order))?;
                self.attempt(fight, |fight| fight.play().map(drop))?;
            }
        }
        self.attempt(fight, Fight::advance)
    }

    fn attempt(&mut self, fight: &mut Fight, play: impl Fn(&mut Fight) -> Result<(), Error>) -> Result<(), Error> {
        match play(fight) {
            Err(fault) if self.play_on && fight.fault().is_some() => {
                self.reply.insert("fault".into(), fault.brief().into());
                fight.drop_scripts();
                play(fight)
            }
            played => played,
        }
    }
}
