//! Finds the actions that a monster's `on_turn` or timeline may choose, by reading their source.
//!
//! A native game whose order of turns depends on the actions must know whom to ask as a round opens, and asking a
//! script runs it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use crate::battle::Hook;
use crate::script::declarations::program::{Boss, CallbackId, Program};
use crate::script::declarations::signatures::Topic;
use crate::script::syntax::action_words;

/// The unit and the first line of each callback's function.
pub(super) type CallbackStarts = BTreeMap<CallbackId, (usize, usize)>;

/// The words of one file.
#[derive(Default)]
struct FileWords {
    /// Those inside each callback, by the callback's first line.
    of_callbacks: BTreeMap<usize, BTreeSet<String>>,
    /// The actions that are written outside any callback, as in a helper or a list.
    shared: BTreeSet<String>,
}

/// Fills in each boss's `named_actions`.
pub(super) fn note(program: &mut Program, starts: &CallbackStarts) {
    let mut files: BTreeMap<usize, FileWords> = BTreeMap::new();
    let mut bosses = std::mem::take(&mut program.bosses);
    for boss in bosses.values_mut() {
        for (unit, line) in choosers_of(boss).iter().filter_map(|callback| starts.get(callback)) {
            let words = files.entry(*unit).or_insert_with(|| read_words(program, *unit, starts));
            boss.named_actions.extend(words.shared.iter().cloned());
            boss.named_actions.extend(words.of_callbacks.get(line).into_iter().flatten().cloned());
        }
    }
    program.bosses = bosses;
}

fn choosers_of(boss: &Boss) -> Vec<CallbackId> {
    let on_turns = boss.listeners.iter().filter(|listener| listener.topic == Topic::Actor(Hook::OnTurn));
    on_turns.map(|listener| listener.callback).chain(boss.timeline).collect()
}

fn read_words(program: &Program, unit: usize, starts: &CallbackStarts) -> FileWords {
    let mut words = FileWords::default();
    let Ok(code) = program.library.code(unit) else { return words };
    let first_lines: BTreeSet<usize> = starts.values().filter(|start| start.0 == unit).map(|start| start.1).collect();
    let callbacks: Vec<&RangeInclusive<usize>> =
        code.function_lines.iter().filter(|lines| first_lines.contains(lines.start())).collect();
    for found in action_words(&program.library.units[unit].chunk.text) {
        let mut is_in_a_callback = false;
        for lines in callbacks.iter().filter(|lines| lines.contains(&found.line)) {
            is_in_a_callback = true;
            words.of_callbacks.entry(*lines.start()).or_default().insert(found.word.to_owned());
        }
        if found.is_in_action && !is_in_a_callback {
            words.shared.insert(found.word.to_owned());
        }
    }
    words
}
