//! The table of `:` commands, which dispatch, `:help` and Tab all read. Each turns its line into a request.

use super::debugging;
use super::orders::{self, actor_named};
use super::words::{file, first_word, last_word, number, optional, unquoted};
use crate::cli::flags::LevelFlag;
use crate::cli::terminal::{BOLD, Done, Terminal};
use crate::engine::Error;
use crate::session::{Request, Session, Start};
use crate::text;

/// What a line asks for.
#[allow(clippy::large_enum_variant, reason = "there is one at a time")]
pub(super) enum Line {
    Ask(Request),
    /// Text to print, with no request.
    Say(String),
    Help,
    Quit,
}

use Line::Ask;

/// Turns the rest of a command's line into what the line asks for.
type Parser = fn(&mut Session, &str) -> Result<Line, Error>;

/// A name, its arguments and what it does.
type Command = (&'static str, &'static str, &'static str, Parser);

#[rustfmt::skip]
const GROUPS: [(&str, &[Command]); 6] = [
    ("Play", &[
        ("start", "[FIGHT] [--level N] [--seed N]", "begin a fight, or this one afresh", start),
        ("step", "[N]", "play one turn", |_, text| Ok(Ask(Request::Step { count: optional(text)? }))),
        ("next", "", "play until an order is awaited", next),
        ("round", "[N]", "play to the start of the next round",
            |_, text| Ok(Ask(Request::Round { count: optional(text)? }))),
        ("run", "", "play to the end", |_, _| Ok(Ask(Request::Play {}))),
        ("until", "EXPR", "play until a Lua expression is true", until),
        ("reseed", "N", "play on with the dice of another seed",
            |_, text| Ok(Ask(Request::Reseed { seed: number(text)? }))),
    ]),
    ("Orders (HERO defaults to the one awaited; heroes with no order are auto-played)", &[
        ("orders", "[HERO]", "list the legal orders", |session, text| orders::list(session, text).map(Ask)),
        ("order", "[HERO] N|{TABLE} [TARGET]", "give a listed order, or an action table",
            |session, text| orders::any(session, text).map(Ask)),
        ("attack", "[HERO] [TARGET]", "the best attack that fits",
            |session, text| orders::plain(session, "attack", text).map(Ask)),
        ("arts", "[HERO] ARROWS|ART [TARGET]", "arrows such as UDU, or an art by name",
            |session, text| orders::named(session, "arts", text).map(Ask)),
        ("spell", "[HERO] SPELL [TARGET]", "cast a spell",
            |session, text| orders::named(session, "spell", text).map(Ask)),
        ("skill", "[HERO] SKILL [TARGET]", "use a skill of a JRPG or a Lua ruleset",
            |session, text| orders::named(session, "skill", text).map(Ask)),
        ("item", "[HERO] ITEM [TARGET]", "use an item", |session, text| orders::named(session, "item", text).map(Ask)),
        ("spirit", "[HERO]", "in Legaia, guard and gain AP",
            |session, text| orders::plain(session, "spirit", text).map(Ask)),
        ("guard", "[HERO]", "in a JRPG, guard", |session, text| orders::plain(session, "guard", text).map(Ask)),
        ("escape", "[HERO]", "have the party run", |session, text| orders::plain(session, "escape", text).map(Ask)),
        ("auto", "", "leave the awaited order to auto-play",
            |session, _| orders::hero_and_rest(session, "").map(|_| Ask(Request::Auto { hold: true }))),
    ]),
    ("Look (these never change the fight)", &[
        ("status", "", "HP, statuses, phases, cooldowns and charges", |_, _| Ok(Ask(Request::Status {}))),
        ("why", "[ACTOR] | hit [N]", "explain the last choice, or the Nth last hit", why),
        ("odds", "[N]", "the chance to win, from N futures (1000)",
            |_, text| Ok(Ask(Request::Odds { futures: optional(text)? }))),
        ("hint", "", "the expert's order here, and why",
            |session, _| orders::hero_and_rest(session, "").map(|_| Ask(Request::Hint {}))),
        ("log", "[ROUND]", "tell the events so far, or one round's",
            |_, text| Ok(Ask(Request::Log { round: optional(text)? }))),
        ("history", "", "the orders and edits so far, as Lua", |_, _| Ok(Ask(Request::History {}))),
        ("list", "[KIND]", "what the packs define", list),
        ("show", "KEY", "a definition's numbers, and where each came from",
            |_, text| Ok(Ask(Request::Show { key: unquoted(text).to_owned(), level: None }))),
    ]),
    ("Debug (these never change the fight)", &[
        ("stack", "", "the last fault's calls, with their locals", |_, _| Ok(Ask(Request::Stack {}))),
        ("trace", "FILE:LINE [EXPR]", "every time that a line has run so far",
            |_, text| debugging::trace_request(text).map(Ask)),
        ("break", "[FILE:LINE [if EXPR]]", "stop playing at a line; `:break clear` removes",
            |_, text| debugging::break_request(text).map(Ask)),
    ]),
    ("Time", &[
        ("undo", "[N]", "take back the last line that changed the fight",
            |_, text| Ok(Ask(Request::Undo { count: optional(text)? }))),
        ("rewind", "ROUND", "go to the start of a round that has been played",
            |_, text| Ok(Ask(Request::Rewind { round: number(text)? }))),
        ("reload", "", "load your edits, replay to here, show what differs", |_, _| Ok(Ask(Request::Reload {}))),
    ]),
    ("Files and the prompt", &[
        ("record", "FILE", "save a replay", |_, text| Ok(Ask(Request::Record { file: file(text)? }))),
        ("open", "FILE [ROUND]", "open a replay, at its end or at a round", open),
        ("save", "[FILE]", "write the finished fight's campaign to --save, or to FILE", save),
        ("export-test", "NAME|FILE.lua", "save the history as a pack test",
            |_, text| Ok(Ask(Request::ExportTest { file: file(text)? }))),
        ("help", "", "show this", |_, _| Ok(Line::Help)),
        ("quit", "", "leave (or Ctrl-D)", |_, _| Ok(Line::Quit)),
    ]),
];

const ABOUT_LUA: &str = "Any other line is Lua, with `fight`, `battle` and each actor's id in scope:
  battle.monsters[1].hp                           read a field
  battle.monsters[1]:set { hp = 500 }             change the fight; :undo takes it back
  fight:actor(\"imp#2\"):set { state = { n = 1 } }  `state` is a copy here, so change it with `set`
  fight:events { event = \"phase\" }                the events that match
A fault or Ctrl-C leaves the fight as it was before the line.";

fn all() -> impl Iterator<Item = &'static Command> {
    GROUPS.iter().flat_map(|(_, commands)| *commands)
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    all().map(|(name, ..)| *name)
}

/// The command that a line without its `:` names, in full or by a prefix that only it has, and the rest of the line.
pub(super) fn find(line: &str) -> Result<(Parser, &str), String> {
    let (typed, rest) = first_word(line);
    let (name, arguments, _, parser) = command_named(typed)?;
    if arguments.is_empty() && !rest.is_empty() {
        return Err(format!("`:{name}` takes nothing after it"));
    }
    Ok((*parser, rest))
}

fn command_named(typed: &str) -> Result<&'static Command, String> {
    if let Some(exact) = all().find(|(name, ..)| *name == typed) {
        return Ok(exact);
    }
    let with_prefix: Vec<&Command> = all().filter(|(name, ..)| name.starts_with(typed)).collect();
    match with_prefix[..] {
        [only] => Ok(only),
        [] if text::nearest(typed, names()).is_none() => Err(format!("unknown command `:{typed}`; see `:help`")),
        [] => Err(text::unknown("command", &format!(":{typed}"), names().map(|name| format!(":{name}")))),
        _ => {
            let names: Vec<&str> = with_prefix.iter().map(|(name, ..)| *name).collect();
            Err(format!("`:{typed}` could be :{}", names.join(", :")))
        }
    }
}

pub(super) fn help(terminal: &mut Terminal) -> Done {
    for (title, commands) in GROUPS {
        terminal.styled(BOLD, title)?;
        for (name, arguments, purpose, _) in commands {
            terminal.line(format_args!("  {:<39}{purpose}", format!(":{name} {arguments}")))?;
        }
    }
    terminal.line(ABOUT_LUA)
}

#[derive(clap::Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct StartLine {
    fight: Vec<String>,
    #[command(flatten)]
    level: LevelFlag,
    #[arg(long)]
    seed: Option<u64>,
}

fn start(session: &mut Session, text: &str) -> Result<Line, Error> {
    let line: Option<StartLine> = clap::Parser::try_parse_from(text.split_whitespace()).ok();
    let line = line.ok_or_else(|| Error::usage("write `:start FIGHT [--level 1..99] [--seed N]`"))?;
    let fight = if line.fight.is_empty() { None } else { Some(unquoted(&line.fight.join(" ")).to_owned()) };
    if fight.is_none() && session.position().is_none() {
        let fights = session.game().world().fight_names();
        let listed = if fights.is_empty() { String::new() } else { format!("{}, or ", fights.join(", ")) };
        return Ok(Line::Say(format!("Fights: {listed}monsters joined by commas")));
    }
    Ok(Ask(Request::Start(Start { fight, level: line.level.level, seed: line.seed, hold: true, ..Start::default() })))
}

fn next(session: &mut Session, _: &str) -> Result<Line, Error> {
    match session.position().and_then(|position| position.awaiting) {
        Some(hero) => {
            Err(Error::usage(format!("{hero} awaits an order; see `:orders`, or leave it to `:auto` or `:step`")))
        }
        None => Ok(Ask(Request::Next {})),
    }
}

fn until(_: &mut Session, expression: &str) -> Result<Line, Error> {
    if expression.is_empty() {
        return Err(Error::usage("give a Lua expression, as in `:until battle.monsters[1].phase == 2`"));
    }
    Ok(Ask(Request::Until { lua: expression.to_owned() }))
}

fn why(session: &mut Session, text: &str) -> Result<Line, Error> {
    let (actor, hit) = match first_word(text) {
        ("", _) => (None, None),
        ("hit", back) => (None, optional(back)?.or(Some(1))),
        _ => (actor_named(&session.roster(), text).or_else(|| Some(text.to_owned())), None),
    };
    Ok(Ask(Request::Why { actor, hit, event: None }))
}

fn list(_: &mut Session, kind: &str) -> Result<Line, Error> {
    let kind = if kind.is_empty() { None } else { Some(kind.parse()?) };
    Ok(Ask(Request::List { kind }))
}

fn save(_: &mut Session, text: &str) -> Result<Line, Error> {
    let file = if text.is_empty() { None } else { Some(file(text)?) };
    Ok(Ask(Request::Save { file }))
}

fn open(_: &mut Session, text: &str) -> Result<Line, Error> {
    let (front, word) = last_word(text);
    match word.parse() {
        Ok(round) if !front.is_empty() => Ok(Ask(Request::Open { file: file(front)?, round: Some(round) })),
        _ => Ok(Ask(Request::Open { file: file(text)?, round: None })),
    }
}
