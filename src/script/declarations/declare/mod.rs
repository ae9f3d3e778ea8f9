//! Checks what the scripts declare, and adds it to a [`Program`].
//!
//! ```lua
//! status "venom" { rounds = 3, on_round = function(self) self:damage(5) end }
//! ```
//!
//! The load runs this line, and hands it over as a [`Declaration`] of the kind `status`. `order.rs` decides when each
//! declaration is read. `status.rs` then reads this one through a `Node`, which reports a bad `rounds` at its own line.
//! The function becomes a numbered callback, by which a fight finds the function again.

mod action_list;
mod action_mentions;
mod boss;
mod callbacks;
mod creature;
mod cues;
mod fight;
mod game;
mod game_sets;
mod mentions;
mod moves;
mod node;
mod order;
mod party;
mod phase;
mod renames;
mod report;
mod route;
mod ruleset;
mod scene;
mod small_blocks;
mod status;
mod written;

use serde_json::Value;

use self::game::GamePart;
pub(crate) use self::game::read_rates;
pub(crate) use self::game_sets::{CREATURE_SECTIONS, sections_named};
pub(in crate::script) use self::mentions::{CallbackLines, check as check_mentions};
pub(crate) use self::node::Node;
pub(in crate::script) use self::report::{Report, UnitPosition};
use super::files::Role;
use super::program::Program;
use crate::pack::{Diagnostic, Override, PackFiles};
use crate::script::sandbox::limits;
use crate::script::syntax::{self, Options};

/// One call of `monster`, `hooks` or the like.
pub(in crate::script) struct Declaration {
    /// The unit that was loading when the call was made.
    pub(in crate::script) unit: usize,
    /// The declaration's number within `unit`, from 1.
    pub(in crate::script) ordinal: usize,
    pub(in crate::script) kind: String,
    pub(in crate::script) name: Value,
    pub(in crate::script) block: Value,
    /// Where the call is written, which may be in a module that `unit` calls.
    pub(in crate::script) spot: UnitPosition,
}

/// A declaration's name and block, ready to read.
struct Block<'a> {
    kind: &'a str,
    name: Node<'a>,
    body: Node<'a>,
    /// Set if the block is a native game's own, or one of that game's creatures or statuses.
    game_part: Option<GamePart<'a>>,
}

impl<'a> Block<'a> {
    /// `None` if the name is no text, which is reported.
    fn read_name(&self) -> Option<&'a str> {
        match self.game_part.as_ref().and_then(|part| part.key) {
            Some(key) => self.name.or_refuse(limits::check_length(key.len(), "key")).map(|()| key),
            None => self.name.text(),
        }
    }
}

/// Adds `declarations` to `program`, and reports their faults. Returns whether every declared name could be read.
pub(in crate::script) fn read_declarations(
    program: &mut Program,
    mut declarations: Vec<Declaration>,
    report: &Report,
    overrides: &[Override],
) -> bool {
    game_sets::apply(program, &mut declarations, report, overrides);
    let mut blocks = Vec::new();
    for declaration in &declarations {
        let block = declaration.to_block(report);
        match block.kind {
            "game" => blocks.extend(game::split(&block).unwrap_or_default()),
            _ => blocks.push(block),
        }
    }
    let are_all_names_known = order::read_all(program, &blocks, overrides);
    for block in &blocks {
        written::keep(program, block);
    }
    are_all_names_known
}

impl Declaration {
    fn to_block<'a>(&'a self, report: &'a Report<'a>) -> Block<'a> {
        let is_copied = report.library.units[self.spot.unit].role == Role::Standard;
        let node = |key: &str, value| Node {
            report,
            value,
            unit: self.unit,
            path: vec![self.ordinal.into(), key.into()],
            spot: self.spot,
            is_copied,
        };
        let mut body = node("block", &self.block);
        if is_copied {
            // A fault belongs at the author's table, not at the module's call.
            body = body.at_its_table();
        }
        Block { kind: &self.kind, name: node("name", &self.name), body, game_part: None }
    }
}

impl Program {
    /// The syntax errors in a pack's scripts, for when the pack's TOML is too broken for a load.
    pub(crate) fn syntax_errors(files: &PackFiles) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        for (path, text) in files.lua("scripts") {
            if let Err(error) = syntax::compile(text, Options::default()) {
                errors.push(error.in_file(&files.path_of(path), text));
            }
        }
        errors
    }
}
