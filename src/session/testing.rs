//! Running a pack's Lua tests.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::Session;
use crate::engine::{ArenaOptions, Error, Fight, Game, LuaDriver};
use crate::pack::Diagnostic;
use crate::script::Observer;
use crate::text;

/// The name of the failed test that stands for a file which does not load.
const UNLOADABLE: &str = "(loading the file)";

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

/// Runs each test for whose file and name `is_wanted` is true. `on_result` gets the test's result and the fight that
/// the test used last. A file that does not load counts as one failed test.
pub(super) fn run(
    game: &Game,
    options: ArenaOptions,
    mut is_wanted: impl FnMut(&str, &str) -> bool,
    mut on_result: impl FnMut(TestResult, Option<Fight>),
) -> Result<(), Error> {
    let (driver, console) = LuaDriver::open(game, options)?;
    for (unit, file) in console.test_files() {
        let mut report = |test: &str, error: Option<Diagnostic>| {
            let fight = driver.clear();
            let result = TestResult {
                file: file.clone(),
                test: test.to_owned(),
                passed: error.is_none(),
                error,
                output: console.take_output(),
                last_fight: fight.as_ref().map(|fight| (fight.round(), fight.seed)),
            };
            on_result(result, fight);
        };
        let names = match console.test_names(unit) {
            Ok(names) => names,
            Err(fault) => {
                report(UNLOADABLE, Some(fault));
                continue;
            }
        };
        for (index, name) in names.iter().enumerate() {
            if is_wanted(&file, name) {
                // What the file printed as it loaded is no part of the test's output.
                console.take_output();
                report(name, console.run_test(unit, index).err());
            }
        }
    }
    Ok(())
}

impl Session {
    /// Runs every test, or those whose file or name contains `filter`, in any case.
    pub(super) fn run_tests(&self, filter: Option<&str>) -> Result<Vec<TestResult>, Error> {
        self.run_observed_tests(filter, None)
    }

    /// As [`Session::run_tests`], with an LCOV report on the lines that the load and the tests ran.
    pub(crate) fn run_tests_with_coverage(&self, filter: Option<&str>) -> Result<(Vec<TestResult>, String), Error> {
        let observer = Observer::of_coverage();
        let results = self.run_observed_tests(filter, Some(Arc::clone(&observer)))?;
        Ok((results, self.game.program().lcov(&observer)))
    }

    fn run_observed_tests(
        &self,
        filter: Option<&str>,
        observer: Option<Arc<Observer>>,
    ) -> Result<Vec<TestResult>, Error> {
        let lowercase_filter = filter.unwrap_or("").to_lowercase();
        let matches = |text: &str| text.to_lowercase().contains(&lowercase_filter);
        let options = ArenaOptions { explaining: false, observer, ..self.options() };
        let mut results = Vec::new();
        run(&self.game, options, |file, name| matches(file) || matches(name), |result, _| results.push(result))?;
        if let Some(filter) = filter
            && results.is_empty()
        {
            return Err(Diagnostic::error(format!("no test matches `{filter}`")).into());
        }
        self.stop_if_cancelled()?;
        Ok(results)
    }

    /// Opens the fight of the first failing test that matches `name`, or of the first match if none fails. An exact
    /// match beats a substring.
    pub(super) fn open_test(&mut self, name: &str) -> Result<TestResult, Error> {
        // The first pass runs no test. It lists the names, and notes a file that does not load.
        let mut known_names = Vec::new();
        let mut load_fault = None;
        let note_name = |_file: &str, known_name: &str| {
            known_names.push(known_name.to_owned());
            false
        };
        run(&self.game, self.options(), note_name, |result, _| load_fault = result.error)?;

        let has_exact_match = known_names.iter().any(|known_name| known_name == name);
        let is_match = |_file: &str, known_name: &str| {
            if has_exact_match { known_name == name } else { known_name.contains(name) }
        };
        let mut chosen: Option<(TestResult, Option<Fight>)> = None;
        run(&self.game, self.options(), is_match, |result, fight| {
            let is_better_choice = match &chosen {
                Some((earlier, _)) => earlier.passed && !result.passed,
                None => true,
            };
            if is_better_choice && result.test != UNLOADABLE {
                chosen = Some((result, fight));
            }
        })?;

        let Some((result, fight)) = chosen else {
            return Err(match load_fault {
                // The test may be in the file that does not load.
                Some(fault) => fault.into(),
                None => Error::usage(text::unknown("test", name, known_names)),
            });
        };
        let Some(mut fight) = fight else {
            let no_fight = Diagnostic::error("that test starts no fight, so there is none to open");
            return Err(match result.error {
                Some(failure) => Error::from(failure).and(no_fight),
                None => no_fight.into(),
            });
        };
        self.debugger.note_fault_of(&mut fight);
        fight.rewind_before_fault()?;
        self.adopt_recorded(fight);
        Ok(result)
    }
}
