//! Every limit on a running script, and what work outside Lua counts for. `docs/sandbox.md` lists them for modders.
//!
//! The limits on a fight itself (events, turns, actors) hold with no script too, so they belong to `battle`. Those on
//! the shape of a source file belong to `syntax`.

use std::time::Duration;

const MIB: usize = 1 << 20;

/// Steps in one callback, with the hooks that it sets off. A step is a function call, a return or one turn of a loop.
pub(in crate::script) const MAX_STEPS_PER_CALL: u64 = 5_000_000;
pub(in crate::script) const MAX_STEPS_PER_FIGHT: u64 = 25_000_000;

/// The processor time that a fight's scripts may take, besides [`NANOS_PER_STEP`].
pub(in crate::script) const BASE_TIME: Duration = Duration::from_secs(3);
/// Each step adds this much to the time allowed, so that only slow steps use the time up.
pub(in crate::script) const NANOS_PER_STEP: u64 = if cfg!(debug_assertions) { 4000 } else { 250 };

/// The memory that a VM may have in use, garbage included.
pub(in crate::script) const MAX_MEMORY: usize = 64 * MIB;
/// The memory that one fight may allocate. Building and dropping big strings takes few steps, but unbounded time.
pub(in crate::script) const MAX_ALLOCATED: usize = 512 * MIB;
/// Garbage above this is collected between fights, so that earlier fights leave the next one its [`MAX_MEMORY`].
pub(in crate::script) const TOLERATED_GARBAGE: usize = 4 * MIB;
/// The distinct actions of one fight under a Lua ruleset. They are kept outside the VM and its [`MAX_MEMORY`].
pub(in crate::script) const MAX_ACTION_BYTES: usize = 8 * MIB;

/// Hooks within hooks.
pub(in crate::script) const MAX_HOOK_DEPTH: usize = 16;

/// The text that `print`, `say`, `emit` and `label` may put out in one fight.
pub(in crate::script) const MAX_OUTPUT_BYTES: usize = MIB;
/// A name is repeated in every event that concerns it, so a long one would get round [`MAX_OUTPUT_BYTES`].
const MAX_NAME_BYTES: usize = 256;
pub(in crate::script) const MAX_LABELS_PER_ACTOR: usize = 16;
/// A longer error message is cut short.
pub(in crate::script) const MAX_MESSAGE_BYTES: usize = 4096;

/// Tables within tables, in a value that becomes plain data.
pub(in crate::script) const MAX_DATA_DEPTH: usize = 32;
/// Keys and values in a value that becomes plain data. A small table that holds others many times can unfold into more.
pub(in crate::script) const MAX_DATA_VALUES: usize = 100_000;
/// Text in a value that becomes plain data.
pub(in crate::script) const MAX_DATA_TEXT_BYTES: usize = 4 * MIB;
/// The block that holds all of a native game's data may be this many times as large.
pub(in crate::script) const GAME_SIZE_FACTOR: usize = 10;

/// A `give` of more items gives this many.
pub(in crate::script) const MAX_ITEMS_GIVEN: i64 = 99;
/// The `power` of a `strike`: far past any game's own, and small enough that no formula overflows.
pub(in crate::script) const MAX_STRIKE_POWER: i64 = 65_535;

/// What work done in Rust counts for, in steps, so that a loop of such work ends about as soon as an empty loop.
/// `lua/runtime/metered.lua` has the prices of Lua's own `string` and `table` functions.
pub(in crate::script) mod price {
    /// Any call from Lua into Rust.
    pub(in crate::script) const CROSSING: u64 = 4;
    /// A call from a script into the kernel, or from the kernel into a script.
    pub(in crate::script) const KERNEL_CALL: u64 = 16;
    /// A key or a value, on its way to or from Lua.
    pub(in crate::script) const VALUE: u64 = 10;
    pub(in crate::script) const LISTED_ORDER: u64 = 100;
    /// A search of a game's items, spells or monsters by name.
    pub(in crate::script) const LOOK_UP: u64 = 200;
    pub(in crate::script) const CAUGHT_ERROR: u64 = 500;
    pub(in crate::script) const DECLARATION: u64 = 1000;
    /// A refused call, which has searched for the nearest name.
    pub(in crate::script) const REFUSAL: u64 = 5000;
    /// A request from a test or a prompt to a fight.
    pub(in crate::script) const REQUEST: u64 = 100;
    /// A request that starts or plays a fight.
    pub(in crate::script) const PLAY_REQUEST: u64 = 1000;

    pub(in crate::script) fn text(bytes: usize) -> u64 {
        bytes as u64 / 8
    }

    /// A search that passes this many events.
    pub(in crate::script) fn event_search(events: usize) -> u64 {
        events as u64 / 16
    }
}

/// Refuses a name or a label of `bytes` bytes if it is too long. `name` is what the refusal calls it.
pub(in crate::script) fn check_length(bytes: usize, name: &str) -> Result<(), String> {
    if bytes > MAX_NAME_BYTES {
        return Err(format!("`{name}` is past the limit of {MAX_NAME_BYTES} bytes for a name or a label"));
    }
    Ok(())
}

pub(in crate::script) fn out_of_memory() -> String {
    format!("past the memory limit of {} MiB", MAX_MEMORY / MIB)
}
