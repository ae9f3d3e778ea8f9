//! What a graphical front end needs beside the requests.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::{Explanation, Session, TestResult, testing};
use crate::analysis::player::Expert;
use crate::engine::{ArenaOptions, Error, Game, Loader, Replay};
use crate::script::{Cancel, with_plain_ids};

/// How many lines are shown on each side of a cited one.
const CONTEXT_LINES: usize = 2;

/// Lines of a pack's file.
#[derive(Serialize)]
pub(crate) struct Excerpt {
    file: String,
    /// Each line's number, its text and whether it is cited.
    lines: Vec<(usize, String, bool)>,
}

pub(crate) fn test_results(game: &Game, cancel: Cancel) -> Result<Vec<TestResult>, Error> {
    let (mut results, options) = (Vec::new(), ArenaOptions { cancel, ..ArenaOptions::default() });
    testing::run(game, options, |_, _| true, |result, _| results.push(result))?;
    Ok(results)
}

impl Session {
    /// A session over a game that `loader` has loaded, sharing its cancel flag and its expert with others.
    pub(crate) fn sharing(game: Game, loader: Loader, cancel: Cancel, expert: Arc<Expert>) -> Session {
        Session { cancel, expert, ..Session::over(game, Some(loader)) }
    }

    pub(crate) fn set_loader(&mut self, loader: Loader) {
        self.loader = Some(loader);
    }

    /// The party's level, and the one that the pack states for the fight.
    pub(crate) fn levels(&self) -> (Option<u8>, Option<u8>) {
        let arena = self.open.as_ref().map(|open| &open.fight.arena);
        arena.map(|arena| (arena.level(), arena.opening().lineup.stated_level())).unwrap_or_default()
    }

    /// An order for the awaited hero as `orders` would list it, with its name and its cost. It is not given.
    pub(crate) fn preview_order(&mut self, action: &Value) -> Result<Value, Error> {
        let (hero, fight) = (self.actor_or_awaited(None)?, self.fight()?);
        let fields = action.as_object().ok_or_else(|| Error::usage("an order is a table"))?;
        let (hero, from) = (fight.battle.require(&hero).map_err(Error::usage)?, fight.game().world().main.as_deref());
        let read = fight.battle.read_action(hero, fields.clone(), from).map_err(Error::usage)?;
        if let Some(objection) = fight.read_only(|_, battle| battle.objection(hero, &read))? {
            return Err(Error::usage(objection));
        }
        Ok(fight.battle.rules.as_listed(&fight.battle, hero, &read).map_or_else(|| action.clone(), with_plain_ids))
    }

    /// What `record` would write.
    pub(crate) fn replay_text(&mut self) -> Result<String, Error> {
        let text = serde_json::to_string(&Replay::of(self.fight()?));
        Ok(text.map_err(|error| Error::usage(error.to_string()))? + "\n")
    }

    /// The source lines that an explanation cites, with their neighbours.
    pub(crate) fn cited_sources(&self, explanation: &Explanation) -> Vec<Excerpt> {
        let of_hits = explanation.hits.iter().flat_map(|hit| &hit.reasons);
        let reasons = Vec::from_iter(explanation.reasons.iter().chain(of_hits).chain(&explanation.misses));
        let excerpt = |(file, text): (String, &str)| {
            let prefix = format!("{file}:");
            let after = reasons.iter().flat_map(|reason| reason.split(&prefix).skip(1));
            let cited: Vec<usize> =
                after.filter_map(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()).collect();
            let is_near = |number: usize| cited.iter().any(|line| line.abs_diff(number) <= CONTEXT_LINES);
            let near = (1..).zip(text.lines()).filter(|(number, _)| is_near(*number));
            let lines = Vec::from_iter(near.map(|(number, line)| (number, line.to_owned(), cited.contains(&number))));
            (!lines.is_empty()).then_some(Excerpt { file, lines })
        };
        self.game.files().filter_map(excerpt).collect()
    }
}
