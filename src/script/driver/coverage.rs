//! Which of the author's lines have run: as LCOV, and as the stretches that no fight reached.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::loading::load_again;
use crate::pack::Place;
use crate::script::api::observer::{Coverage, FileCoverage, Observer};
use crate::script::declarations::program::Program;
use crate::script::syntax::{Position, Probes};

/// The first and last line of a function, or of a stretch of statements.
type Lines = RangeInclusive<usize>;

impl Program {
    /// The load is observed only on demand, so that other commands pay nothing for coverage.
    fn coverage_of_load(&self) -> Option<Coverage> {
        let observer = Observer::of_coverage();
        load_again(&self.library, &observer).ok()?;
        Some(observer.coverage())
    }

    /// An LCOV report on the main pack's scripts, over the load and all that `observer` has seen.
    pub(crate) fn lcov(&self, observer: &Observer) -> String {
        let files = &self.library;
        let mut observed = observer.coverage();
        let mut at_load = self.coverage_of_load().unwrap_or_default();
        let mut report = String::new();
        for (unit, file) in files.handwritten_units().filter(|(_, file)| Some(file.pack) == files.main_pack) {
            let Some(mut coverage) = FileCoverage::of_unrun_file(files, unit, Probes::Counters) else { continue };
            coverage.add(at_load.remove(&unit).unwrap_or_default());
            coverage.add(observed.remove(&unit).unwrap_or_default());
            // A top-level statement counts once, however many VMs have run its file.
            for count in coverage.top_level.values_mut() {
                *count = (*count).min(1);
            }
            let counts = coverage.all_lines();
            report += &format!("TN:\nSF:{}\n", file.chunk.label);
            for (line, count) in &counts {
                report += &format!("DA:{line},{count}\n");
            }
            let reached = counts.values().filter(|count| **count > 0).count();
            report += &format!("LF:{}\nLH:{reached}\nend_of_record\n", counts.len());
        }
        report
    }

    /// The first place and the last line of each stretch of statements that the observed fights might have run, and
    /// that neither they nor the load did run.
    pub(crate) fn unreached_lines(&self, observer: &Observer) -> Vec<(Place, usize)> {
        let mut observed = observer.coverage();
        observed.retain(|_, file| file.lines_in_functions().values().any(|count| *count == 0));
        if observed.is_empty() {
            return Vec::new();
        }
        let Some(mut at_load) = self.coverage_of_load() else { return Vec::new() };
        let mut stretches = Vec::new();
        for (unit, in_fights) in observed {
            let Ok(code) = self.library.code(unit) else { continue };
            let file = JudgedFile {
                text: &self.library.units[unit].chunk.text,
                functions: &code.function_lines,
                in_fights,
                at_load: at_load.remove(&unit).unwrap_or_default(),
            };
            for stretch in file.unreached_stretches() {
                if let Some(place) = self.library.place(unit, Position::of_line(*stretch.start())) {
                    stretches.push((place, *stretch.end()));
                }
            }
        }
        stretches
    }
}

struct JudgedFile<'a> {
    text: &'a str,
    functions: &'a [Lines],
    in_fights: FileCoverage,
    at_load: FileCoverage,
}

fn has_run(coverage: &FileCoverage, function: &Lines) -> bool {
    let first_line = *function.start();
    let mut same_start = coverage.functions.range((first_line, 0)..=(first_line, *function.end()));
    same_start.any(|(_, counts)| counts.values().any(|count| *count > 0))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|character: char| !character.is_alphanumeric() && character != '_')
}

impl JudgedFile<'_> {
    fn unreached_stretches(&self) -> Vec<Lines> {
        let fights_functions = self.fights_functions();
        let mut coverage = self.in_fights.clone();
        coverage.add(self.at_load.clone());
        let mut stretches: Vec<Lines> = Vec::new();
        // The last line of the function in which the open stretch began.
        let mut open_until = 0;
        for (line, count) in coverage.all_lines() {
            if count > 0 {
                open_until = 0;
            } else if line <= open_until
                && let Some(stretch) = stretches.last_mut()
            {
                *stretch = *stretch.start()..=line;
            } else if fights_functions.iter().any(|function| function.contains(&line))
                && let Some(function) = self.innermost_function(line)
            {
                stretches.push(line..=line);
                open_until = *function.end();
            }
        }
        stretches
    }

    fn innermost_function(&self, line: usize) -> Option<&Lines> {
        let enclosing = self.functions.iter().filter(|function| function.contains(&line));
        enclosing.min_by_key(|function| function.end() - function.start())
    }

    /// The functions that belong to these fights. A hook that never ran is not among them: it is either another
    /// fight's, or listed whole as a hook.
    fn fights_functions(&self) -> Vec<&Lines> {
        let mut called = Vec::new();
        let mut others = Vec::new();
        for function in self.functions {
            if has_run(&self.in_fights, function) && !has_run(&self.at_load, function) {
                called.push(function);
            } else {
                others.push(function);
            }
        }
        let lines: Vec<&str> = self.text.lines().collect();
        let mut named_by_called = BTreeSet::new();
        for function in &called {
            for line in lines.get(function.start() - 1..*function.end()).unwrap_or_default() {
                named_by_called.extend(words(line));
            }
        }
        // A local function belongs to the fights as well if a function that they called names it.
        for function in others {
            let heading = lines.get(function.start() - 1).copied().unwrap_or_default();
            if let Some(rest) = heading.trim_start().strip_prefix("local function ")
                && words(rest).next().is_some_and(|name| named_by_called.contains(name))
            {
                called.push(function);
            }
        }
        called
    }
}
