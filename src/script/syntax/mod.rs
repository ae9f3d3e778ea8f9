//! Turns a Lua file's text into bytecode, and finds what `check` can say about the file without running it.
//!
//! ```lua
//! for name, hero in party do        -- as the author wrote it
//!   healed[name] = hero:heal(2 ^ level)
//! end
//!
//! for name, hero in __loop(party) do    -- as Luau is given it
//!   __write(healed)[name] = hero:heal(__power(2, level))
//! end
//! ```
//!
//! The rewritten loop visits its keys in sorted order, and the rewritten power is equal on every machine. The
//! *barrier* `__write` lets `lua/runtime/journal.lua` undo the assignment. No edit moves a line. The file also *mentions*
//! the globals `party`, `healed` and `level`, which `check` reports if nothing sets them.
//!
//! | File | Job |
//! |---|---|
//! | `lexer`, `parser`, `tree` | read the text into a syntax tree |
//! | `survey` | keeps what the parser notices on its way |
//! | `rewrite` | makes the edits |
//! | `locals` | tells which assignments reach outside their function |
//! | `deferral` | finds the tests that a run of one test need not build |
//! | `mentions` | finds the names that the file uses |
//! | `compile`, `builtins` | run Luau's compiler |

mod action_words;
mod builtins;
mod compile;
mod deferral;
mod error;
mod lexer;
mod locals;
mod mentions;
mod numbers;
mod parser;
mod rewrite;
mod survey;
mod tree;

pub(super) use action_words::action_words;
pub(super) use compile::{Code, DECLARERS_ON_DEMAND, Options, Probes, compile, compiler};
pub(super) use error::{Position, SourceError};
pub(super) use mentions::{Access, Mention, Noun, Shape, Signatures};
pub(super) use numbers::written_param_default;
pub(crate) use numbers::{with_field, with_param_default};
pub(super) use survey::TableSite;
