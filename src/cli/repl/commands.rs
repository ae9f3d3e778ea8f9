//! The table of `:` commands, which dispatch, `:help` and Tab all read.

use std::path::PathBuf;
use std::str::FromStr;

use super::session::{Session, refusal};
use crate::cli::terminal::{BOLD, Done, Failure, PLAIN, Terminal};
use crate::text;

/// It is given the rest of the line.
type Handler = fn(&mut Session, &str, &mut Terminal) -> Done;

#[derive(Clone, Copy)]
pub(super) enum Effect {
    /// It plays on: its events are told, it can be undone, and a fault puts the fight back.
    Plays(Handler),
    /// It only looks, or it replaces the fight once it has a whole one.
    Other(Handler),
    Quits,
}

use Effect::{Other, Plays, Quits};

/// A name, its arguments and what it does.
type Command = (&'static str, &'static str, &'static str, Effect);

const GROUPS: [(&str, &[Command]); 5] = [
    (
        "Play",
        &[
            ("start", "FIGHT [--level N] [--seed N]", "begin a fight; alone, list the fights", Other(Session::start)),
            ("step", "[N]", "play one turn", Plays(Session::step)),
            ("next", "", "play until an order is awaited", Plays(Session::next)),
            ("round", "[N]", "play to the start of the next round", Plays(Session::round)),
            ("run", "", "play to the end", Plays(Session::run)),
            ("until", "EXPR", "play until a Lua expression is true", Plays(Session::until)),
            ("reseed", "N", "play on with the dice of another seed", Plays(Session::reseed)),
        ],
    ),
    (
        "Orders (HERO defaults to the one awaited; heroes with no order are auto-played)",
        &[
            ("orders", "[HERO]", "list the legal orders", Other(Session::list_orders)),
            ("order", "[HERO] N|{TABLE} [TARGET]", "give a listed order, or an action table", Plays(Session::order)),
            ("attack", "[HERO] [TARGET]", "the best attack that fits", Plays(Session::attack)),
            ("arts", "[HERO] ARROWS|ART [TARGET]", "arrows such as UDU, or an art by name", Plays(Session::arts)),
            ("spell", "[HERO] SPELL [TARGET]", "cast a spell", Plays(Session::spell)),
            ("item", "[HERO] ITEM [TARGET]", "use an item", Plays(Session::item)),
            ("spirit", "[HERO]", "guard, and gain AP", Plays(Session::spirit)),
            ("escape", "[HERO]", "have the party run", Plays(Session::escape)),
            ("auto", "", "leave the awaited order to auto-play", Plays(Session::auto)),
        ],
    ),
    (
        "Look (these never change the fight)",
        &[
            ("status", "", "HP, statuses, phases, cooldowns and charges", Other(Session::status)),
            ("why", "[ACTOR] | hit [N]", "explain the last choice, or the Nth last hit", Other(Session::why)),
            ("odds", "[N]", "the chance to win, from N futures (1000)", Other(Session::odds)),
            ("log", "[ROUND]", "tell the events so far, or one round's", Other(Session::log)),
            ("history", "", "the orders and edits so far, as Lua", Other(Session::history)),
        ],
    ),
    (
        "Time",
        &[
            ("undo", "[N]", "take back the last line that changed the fight", Other(Session::undo)),
            ("rewind", "ROUND", "go to the start of a round that has been played", Other(Session::rewind)),
            ("reload", "", "load your edits, replay to here, show what differs", Other(Session::reload)),
        ],
    ),
    (
        "Files and the prompt",
        &[
            ("record", "FILE", "save a replay", Other(Session::record)),
            ("open", "FILE [ROUND]", "open a replay, at its end or at a round", Other(Session::open)),
            ("export-test", "NAME|FILE.lua", "save the history as a pack test", Other(Session::export_test)),
            ("help", "", "show this", Other(help)),
            ("quit", "", "leave (or Ctrl-D)", Quits),
        ],
    ),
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
pub(super) fn find(line: &str) -> Result<(Effect, &str), String> {
    let (typed, rest) = first_word(line);
    let begun: Vec<&Command> = all().filter(|(name, ..)| name.starts_with(typed)).collect();
    match (begun.iter().find(|(name, ..)| *name == typed), &begun[..]) {
        (Some((name, "", ..)), _) | (None, [(name, "", ..)]) if !rest.is_empty() => {
            Err(format!("`:{name}` takes nothing after it"))
        }
        (Some((.., effect)), _) | (None, [(.., effect)]) => Ok((*effect, rest)),
        (None, []) if text::nearest(typed, names()).is_none() => {
            Err(format!("unknown command `:{typed}`; see `:help`"))
        }
        (None, []) => Err(text::unknown("command", &format!(":{typed}"), names().map(|name| format!(":{name}")))),
        (None, several) => {
            let names: Vec<&str> = several.iter().map(|(name, ..)| *name).collect();
            Err(format!("`:{typed}` could be :{}", names.join(", :")))
        }
    }
}

fn help(_: &mut Session, _: &str, terminal: &mut Terminal) -> Done {
    for (title, commands) in GROUPS {
        terminal.styled(BOLD, title)?;
        for (name, arguments, purpose, _) in commands {
            terminal.spans(&[(PLAIN, &format!("  {:<37}{purpose}", format!(":{name} {arguments}")))])?;
        }
    }
    terminal.line(ABOUT_LUA)
}

pub(super) fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

pub(super) fn last_word(text: &str) -> (&str, &str) {
    text.rsplit_once(char::is_whitespace).map_or(("", text), |(rest, word)| (rest.trim(), word))
}

pub(super) fn unquoted(text: &str) -> &str {
    ['"', '\''].iter().find_map(|quote| text.strip_prefix(*quote)?.strip_suffix(*quote)).unwrap_or(text)
}

pub(super) fn number<T: FromStr>(text: &str) -> Result<T, Failure> {
    let found = if text.is_empty() { String::new() } else { format!(", not `{text}`") };
    text.parse().map_err(|_| refusal(format!("expected a whole number{found}")))
}

/// A count from 1, or `default` if none was typed.
pub(super) fn count(text: &str, default: u32) -> Result<u32, Failure> {
    let count = if text.is_empty() { default } else { number(text)? };
    if count == 0 { Err(refusal("expected a number from 1 up")) } else { Ok(count) }
}

pub(super) fn file(text: &str) -> Result<PathBuf, Failure> {
    let name = unquoted(text);
    if name.is_empty() {
        return Err(refusal("name a file"));
    }
    Ok(name.strip_prefix("~/").and_then(|below| Some(std::env::home_dir()?.join(below))).unwrap_or(name.into()))
}
