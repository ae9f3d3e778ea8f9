//! The recent versions of each file, so that an edit reaches the thing that the user was looking at.
//!
//! ```text
//! the page shows     moves = [bite, claw]          and the user types into moves[1].weight
//! an editor saves    moves = [roar, bite, claw]
//! the edit arrives   with the stamp of the first text, and is made at moves[2].weight
//! ```

use std::collections::{BTreeMap, VecDeque};

use serde_json::Value as Json;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::change::{Change, Step, data_files, text_of, values_in};
use super::files::{conflict, stamp};
use crate::engine::{Error, Game};
use crate::games::{ARTS, BATTLE, PROGRESSION};

const MAX_VERSIONS: usize = 64;

/// Who made a version of a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Author {
    Studio,
    /// The user's own editor, or any other program.
    Outside,
}

struct Version {
    stamp: String,
    text: String,
    author: Author,
}

/// By file, the oldest first.
#[derive(Default)]
pub(crate) struct Versions(BTreeMap<String, VecDeque<Version>>);

impl Versions {
    /// Remembers each editable file of `game` that has changed.
    pub(crate) fn note(&mut self, game: &Game, author: Author) {
        for file in data_files(game).into_iter().chain([BATTLE, PROGRESSION, ARTS].map(str::to_owned)) {
            let text = text_of(game, &file);
            let versions = self.0.entry(file).or_default();
            if versions.back().is_none_or(|last| last.text != text) {
                versions.push_back(Version { stamp: stamp(text), text: text.to_owned(), author });
            }
            if versions.len() > MAX_VERSIONS {
                versions.pop_front();
            }
        }
    }

    /// `changes`, which were made to the version with the stamp `seen`, as changes to the latest version.
    pub(crate) fn bring_up_to_date(&self, file: &str, seen: &str, changes: &[Change]) -> Result<Vec<Change>, Error> {
        let mut changes = changes.to_vec();
        let Some(versions) = self.0.get(file) else { return Ok(changes) };
        let refusal = || conflict(file, "what you edited is no longer as you saw it; make the change again");
        let first = versions.iter().rposition(|version| version.stamp == seen).ok_or_else(refusal)?;
        let mut old = values_in(file, &versions[first].text);
        for version in versions.iter().skip(first + 1) {
            let new = values_in(file, &version.text);
            for change in &mut changes {
                follow(&mut change.path, &old, &new, version.author).ok_or_else(refusal)?;
            }
            old = new;
        }
        Ok(changes)
    }
}

/// Makes `path` lead in `new` to what it led to in `old`. `None` if that has gone, or someone else has changed it.
fn follow(path: &mut [Step], old: &Json, new: &Json, author: Author) -> Option<()> {
    let Some((step, rest)) = path.split_first_mut() else {
        return if author == Author::Studio || old == new { Some(()) } else { None };
    };
    match step {
        Step::End => Some(()),
        Step::Key(key) => {
            let (old_child, new_child) = (&old[key.as_str()], &new[key.as_str()]);
            // An edit inside a table that another program has removed would bring back a part of that table.
            let has_gone = author == Author::Outside && !old_child.is_null() && new_child.is_null();
            if has_gone { None } else { follow(rest, old_child, new_child, author) }
        }
        Step::Index(index) => {
            let old_element = old.get(*index)?;
            let (old_list, new_list) = (old.as_array()?, new.as_array()?);
            // The studio never reorders a list.
            if author == Author::Outside || old_list.len() != new_list.len() {
                *index = new_index(old_list, new_list, *index)?;
            }
            let new_element = new.get(*index)?;
            // Another program may have put a different element in the very place of the innermost one.
            let is_innermost = rest.iter().all(|step| matches!(step, Step::Key(_)));
            if author == Author::Outside && is_innermost && old_element != new_element {
                return None;
            }
            follow(rest, old_element, new_element, author)
        }
    }
}

/// Where the element at `index` of `old` stands in `new`. An element that has changed counts only if it changed alone.
fn new_index(old: &[Json], new: &[Json], index: usize) -> Option<usize> {
    for operation in capture_diff_slices(Algorithm::Myers, old, new) {
        let (tag, old_range, new_range) = operation.as_tag_tuple();
        let is_one_for_one = tag == DiffTag::Equal || (old_range.len() == 1 && new_range.len() == 1);
        if old_range.contains(&index) && is_one_for_one {
            return Some(new_range.start + index - old_range.start);
        }
    }
    None
}
