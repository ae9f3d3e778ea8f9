//! Running a pack's Lua tests.

use schemars::JsonSchema;
use serde::Serialize;

use super::Session;
use crate::engine::{ArenaOptions, Error, Fight, Game, LuaDriver};
use crate::pack::Diagnostic;
use crate::text;

/// What came of one test.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TestResult {
    /// The test's file, as a path in the pack.
    pub file: String,
    /// The test's name.
    pub test: String,
    /// Whether it passed.
    pub passed: bool,
    /// If not, why.
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    pub error: Option<Diagnostic>,
    /// What it printed.
    pub output: Vec<String>,
    /// The round and the seed of the fight that it used last.
    #[serde(skip)]
    pub(crate) last_fight: Option<(u32, u64)>,
}

/// Runs the tests that `is_wanted` by file and name, and gives `keep` each result and the fight that the test used
/// last. A file that does not load is one failure.
pub(super) fn run(
    game: &Game,
    options: ArenaOptions,
    mut is_wanted: impl FnMut(&str, &str) -> bool,
    mut keep: impl FnMut(TestResult, Option<Fight>),
) -> Result<(), Error> {
    let (driver, console) = LuaDriver::open(game, options)?;
    for (unit, file) in console.test_files() {
        let mut finish = |test: &str, error: Option<Diagnostic>| {
            let (fight, output) = (driver.clear(), console.take_output());
            let last_fight = fight.as_ref().map(|fight| (fight.round(), fight.seed));
            let (file, test) = (file.clone(), test.to_owned());
            keep(TestResult { file, test, passed: error.is_none(), error, output, last_fight }, fight);
        };
        let names = console.test_names(unit).map_err(|fault| finish(UNLOADABLE, Some(fault))).unwrap_or_default();
        for (number, name) in names.iter().enumerate().filter(|(_, name)| is_wanted(&file, name)) {
            console.take_output();
            finish(name, console.run_test(unit, number).err());
        }
    }
    Ok(())
}

/// The name of the failure that a file which does not load counts as.
const UNLOADABLE: &str = "(loading the file)";

impl Session {
    pub(super) fn run_tests(&self, filter: Option<&str>) -> Result<Vec<TestResult>, Error> {
        let holds = |text: &str| filter.is_none_or(|filter| text.to_lowercase().contains(&filter.to_lowercase()));
        let (mut results, options) = (Vec::new(), ArenaOptions { explaining: false, ..self.options() });
        run(&self.game, options, |file, name| holds(file) || holds(name), |result, _| results.push(result))?;
        match filter {
            Some(filter) if results.is_empty() => Err(Diagnostic::error(format!("no test matches `{filter}`")).into()),
            _ => self.stop_if_cancelled().map(|()| results),
        }
    }

    /// Of the tests that `name` is the name of, or else a part of the name of, it opens the first that fails.
    pub(super) fn open_test(&mut self, name: &str) -> Result<TestResult, Error> {
        let (mut names, mut unloadable) = (Vec::new(), None);
        let note_name = |_: &str, known: &str| {
            names.push(known.to_owned());
            false
        };
        run(&self.game, self.options(), note_name, |result, _| unloadable = result.error)?;
        let is_exact = names.iter().any(|known| known == name);
        let is_meant = |_: &str, known: &str| if is_exact { known == name } else { known.contains(name) };
        let mut opened: Option<(TestResult, Option<Fight>)> = None;
        run(&self.game, self.options(), is_meant, |result, fight| {
            if result.test != UNLOADABLE && opened.as_ref().is_none_or(|(kept, _)| kept.passed && !result.passed) {
                opened = Some((result, fight));
            }
        })?;
        let unknown = || unloadable.map_or_else(|| Error::usage(text::unknown("test", name, names)), Into::into);
        let (result, fight) = opened.ok_or_else(unknown)?;
        let Some(mut fight) = fight else {
            let none = Diagnostic::error("that test starts no fight, so there is none to open");
            return Err(Vec::from_iter(result.error.into_iter().chain([none])).into());
        };
        fight.rewind_before_fault()?;
        self.adopt_recorded(fight);
        Ok(result)
    }
}
