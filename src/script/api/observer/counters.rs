//! Reading the counters that Luau keeps in a file's code.

use std::collections::BTreeMap;

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, LuaOptions, StdLib};

use crate::script::declarations::files::ScriptFiles;
use crate::script::syntax::Probes;

/// By unit.
pub(in crate::script) type Coverage = BTreeMap<usize, FileCoverage>;

/// By line, how often a statement that begins there has run. Luau stops counting at 8,388,607 in each VM.
pub(in crate::script) type LineCounts = BTreeMap<usize, u64>;

#[derive(Clone, Debug, Default)]
pub(in crate::script) struct FileCoverage {
    /// The statements outside any function.
    pub(in crate::script) top_level: LineCounts,
    /// By a function's first line and the line of its last statement. Inner functions are listed apart.
    pub(in crate::script) functions: BTreeMap<(usize, usize), LineCounts>,
}

fn add_counts(total: &mut LineCounts, counts: &LineCounts) {
    for (line, count) in counts {
        *total.entry(*line).or_default() += count;
    }
}

impl FileCoverage {
    pub(super) fn of_code(code: &Function) -> FileCoverage {
        let mut coverage = FileCoverage::default();
        code.coverage(|function| {
            let mut counts = LineCounts::new();
            for (line, count) in function.hits.iter().enumerate() {
                // A line with no statement has the count -1.
                if let Ok(count) = u64::try_from(*count) {
                    counts.insert(line, count);
                }
            }
            let Some((&last_line, _)) = counts.last_key_value() else { return };
            if function.depth == 0 {
                coverage.top_level = counts;
            } else {
                let first_line = function.line_defined.max(0) as usize;
                add_counts(coverage.functions.entry((first_line, last_line)).or_default(), &counts);
            }
        });
        coverage
    }

    /// The statements of a file, each with the count 0. `None` if the file cannot take `probes`.
    pub(in crate::script) fn of_unrun_file(files: &ScriptFiles, unit: usize, probes: Probes) -> Option<FileCoverage> {
        let code = files.probed_code(unit, probes)?;
        // The code is loaded, but never run.
        let lua = Lua::new_with(StdLib::NONE, LuaOptions::default()).ok()?;
        let loaded = lua.load(code.marked_bytecode.as_slice()).set_mode(ChunkMode::Binary).into_function().ok()?;
        Some(FileCoverage::of_code(&loaded))
    }

    pub(in crate::script) fn add(&mut self, other: FileCoverage) {
        add_counts(&mut self.top_level, &other.top_level);
        for (lines, counts) in other.functions {
            add_counts(self.functions.entry(lines).or_default(), &counts);
        }
    }

    /// The counts of the statements within functions.
    pub(in crate::script) fn lines_in_functions(&self) -> LineCounts {
        let mut total = LineCounts::new();
        for counts in self.functions.values() {
            add_counts(&mut total, counts);
        }
        total
    }

    pub(in crate::script) fn all_lines(&self) -> LineCounts {
        let mut total = self.lines_in_functions();
        add_counts(&mut total, &self.top_level);
        total
    }
}
