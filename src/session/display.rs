//! What a graphical front end needs beside the requests.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;

use super::{Explanation, MenuEntry, Session, TestResult, testing};
use crate::analysis::player::Expert;
use crate::engine::{ArenaOptions, Error, Game, Loader};
use crate::script::Cancel;

/// How many lines are shown on each side of a cited one.
const CONTEXT_LINES: usize = 1;
/// How many lines are shown of a TOML table whose header is cited.
const MAX_TABLE_LINES: usize = 12;

/// A cited line of a pack's file, with its neighbours.
#[derive(Serialize)]
pub(crate) struct Excerpt {
    file: String,
    line: usize,
    /// Each line's number and its text.
    lines: Vec<(usize, String)>,
}

impl Excerpt {
    /// A table's header says little, so the table is shown with it.
    fn of(file: &str, text: &str, line: usize) -> Excerpt {
        let numbered = (1..).zip(text.lines().map(str::to_owned));
        let is_header = |text: &str| file.ends_with(".toml") && text.trim_start().starts_with('[');
        let cites_header = text.lines().nth(line.saturating_sub(1)).is_some_and(is_header);
        let lines = if cites_header {
            let is_in_table = |(number, text): &(usize, String)| *number == line || !is_header(text);
            numbered.skip(line.saturating_sub(1)).take_while(is_in_table).take(MAX_TABLE_LINES).collect()
        } else {
            numbered.take(line + CONTEXT_LINES).skip(line.saturating_sub(CONTEXT_LINES + 1)).collect()
        };
        Excerpt { file: file.to_owned(), line, lines }
    }
}

pub(crate) fn test_results(game: &Game, cancel: Cancel) -> Result<Vec<TestResult>, Error> {
    let mut results = Vec::new();
    let options = ArenaOptions { cancel, ..ArenaOptions::default() };
    testing::run(game, options, |_, _| true, |result, _| results.push(result))?;
    Ok(results)
}

impl Session {
    /// A session over a game that `loader` has loaded, sharing its cancel flag and its expert with others.
    pub(crate) fn sharing(game: Game, loader: Loader, cancel: Cancel, expert: Expert) -> Session {
        Session { cancel, expert, ..Session::over(game, Some(loader)) }
    }

    pub(crate) fn set_loader(&mut self, loader: Loader) {
        self.loader = Some(loader);
    }

    /// The party's level, and the one that the pack states for the fight.
    pub(crate) fn levels(&self) -> (Option<u8>, Option<u8>) {
        let Some(open) = &self.open else { return (None, None) };
        let arena = &open.fight.arena;
        (arena.level(), arena.opening().lineup.stated_level())
    }

    /// An order for the awaited hero as `menu` would list it, with its name and its cost. It is not given.
    pub(crate) fn preview_order(&mut self, action: &Value) -> Result<MenuEntry, Error> {
        let hero = self.actor_or_awaited(None)?;
        let fight = self.fight()?;
        let fields = action.as_object().ok_or_else(|| Error::usage("an order is a table"))?;
        let hero = fight.battle.require(&hero).map_err(Error::usage)?;
        let from = fight.game().world().main.as_deref();
        let read = fight.battle.read_action(hero, fields.clone(), from).map_err(Error::usage)?;
        if let Some(objection) = fight.read_only(|_, battle| battle.objection(hero, &read))? {
            return Err(Error::usage(objection));
        }
        let listed = fight.battle.rules.as_listed(&fight.battle, hero, &read).unwrap_or_else(|| action.clone());
        fight.read_only(|_, battle| MenuEntry::of(battle, hero, listed))
    }

    /// An excerpt for each line that an explanation cites.
    pub(crate) fn cited_sources(&self, explanation: &Explanation) -> Vec<Excerpt> {
        let cited: BTreeSet<(&str, usize)> =
            explanation.sources.iter().map(|citation| (citation.file.as_str(), citation.line)).collect();
        let mut excerpts = Vec::new();
        for (file, text) in self.game.files() {
            for &(_, line) in cited.iter().filter(|(cited_file, _)| *cited_file == file) {
                excerpts.push(Excerpt::of(&file, text, line));
            }
        }
        excerpts
    }
}
