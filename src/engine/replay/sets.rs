//! A recording's `--set`s, which hold when its orders are played under the packs as they are today.

use crate::engine::{Error, Game};
use crate::pack::Diagnostic;

/// The path of a `path=value`.
pub(crate) fn path_of_set(set: &str) -> &str {
    set.split_once('=').map_or(set, |(path, _)| path).trim()
}

impl Game {
    /// Those of a recording's `--set`s whose paths this game does not set itself.
    pub(crate) fn unreplaced_sets(&self, recorded: &[String]) -> Vec<String> {
        let own_paths: Vec<&str> = self.world().sources.sets.iter().map(|set| path_of_set(set)).collect();
        recorded.iter().filter(|set| !own_paths.contains(&path_of_set(set))).cloned().collect()
    }

    /// This game with a recording's `--set`s laid under its own.
    pub(crate) fn with_recorded_sets(&self, recorded: &[String]) -> Result<Game, Error> {
        let kept = self.unreplaced_sets(recorded);
        if kept.is_empty() {
            return Ok(self.clone());
        }
        let explanation = format!("the packs do not load with the recording's --set {}", kept.join(" --set "));
        let mut sources = self.world().sources.clone();
        sources.sets.splice(..0, kept);
        sources.into_game().map_err(|error| error.and(Diagnostic::error(explanation)))
    }
}
