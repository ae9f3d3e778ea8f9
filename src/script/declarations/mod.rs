//! The packs' Lua files, and what they declare. Nothing here runs Lua.
//!
//! ```lua
//! -- scripts/imp.lua
//! monster "imp" { immune = { "sleep" }, on_down = function(self, battle) battle:say "farewell" end }
//! ```
//!
//! [`files`] holds this file as a *unit*. The load runs the unit once, and [`declare`] checks the block: that `imp` is
//! a monster, `sleep` a status and `farewell` a dialog line. The result goes into a [`program::Program`], which all
//! threads share: `imp` has a boss plan with one immunity, and `on_down` is callback number 1.
//!
//! | File | Job |
//! |---|---|
//! | `files`, `embedded` | the packs' Lua files and the crate's own, with their positions |
//! | `declare/` | checks each kind of block |
//! | `program/` | what the blocks declared |
//! | `built_in` | what the checks must know of the built-in game |
//! | `native` | what they must know of a game whose rules are Rust's and whose data a script declares |
//! | `signatures` | the names of hooks and members |
//! | `unset` | globals that nothing sets |
//! | `edits`, `values` | values that blocks and methods write alike |

pub(super) mod built_in;
pub(super) mod declare;
pub(super) mod edits;
mod embedded;
pub(super) mod files;
pub(super) mod native;
pub(super) mod program;
pub(super) mod signatures;
pub(super) mod unset;
pub(super) mod values;
