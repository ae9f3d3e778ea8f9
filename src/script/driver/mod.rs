//! What runs Lua outside any fight: the load of the packs, and the console for tests, set-up files and the prompt.
//!
//! ```lua
//! test("the golem stands through round one", function()
//!   local fight = start("golem", { level = 12 })
//!   fight:play(1)
//!   expect(fight:actor("golem").alive, true)
//! end)
//! ```
//!
//! The `console` runs this file in a VM of its own. `start`, `play` and the read of `alive` each become one of the
//! `requests`, in plain data, to a `Driver` that holds the real fight. `coverage` reads which lines the load and the
//! fights have run.

pub(super) mod console;
mod coverage;
mod loading;
mod named_actions;
pub(super) mod requests;
