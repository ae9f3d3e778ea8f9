//! What the sandbox's standard library needs from Rust: portable maths, seeded randomness, output and metering.

use mlua::{LightUserData, Lua, LuaString, Table, Value as LuaValue};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::Binder;
use super::arguments::{self, TwoValues};
use crate::battle::{Event, Fault};
use crate::script::api::state::VmState;
use crate::script::api::{failure, raw_api};
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::handle_number;
use crate::script::sandbox::limits::{MAX_HOOK_DEPTH, MAX_MEMORY, out_of_memory, price};

type UnaryFunction = fn(f64) -> f64;

/// Comparing shorter text takes no longer than a step.
const LONG_TEXT_BYTES: usize = 1024;
/// How many different fractions `math.random()` can give: all that a float holds evenly from 0 up to 1.
const FRACTIONS: u64 = 1 << 53;

/// The C library's versions of these differ from machine to machine in the last bit.
const PORTABLE_FUNCTIONS: [(&str, UnaryFunction); 10] = [
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("exp", libm::exp),
    ("log10", libm::log10),
];

pub(super) fn bind(host: &Binder) -> mlua::Result<()> {
    bind_math(&host.section("math")?)?;
    host.set("running", &host.state.running)?;
    host.set("journal", raw_api::journal_functions(host.lua)?)?;
    host.set("max_hook_depth", MAX_HOOK_DEPTH)?;
    host.add("random", random)?;
    host.add("print", print)?;
    host.add("charge", charge)?;
    host.add("check_allocation", check_allocation)?;
    host.add("caught", caught)?;
    host.add("track_metatable", |lua, state, metatable: Table| Ok(state.collector.track(lua, metatable)?))?;
    host.add("handle_rank", |_, _, handle: LightUserData| Ok(handle_number(handle)))?;
    host.add("creation_rank", |_, state, object: LuaValue| Ok(state.creation.rank(object.to_pointer().addr())))?;
    host.add("long_text_bytes", long_text_bytes)?;
    host.add("unknown", unknown)
}

fn bind_math(math: &Binder) -> mlua::Result<()> {
    for (name, function) in PORTABLE_FUNCTIONS {
        math.add(name, move |_, _, x: f64| Ok(function(x)))?;
    }
    math.add("atan", |lua, _, (y, x): (f64, LuaValue)| {
        Ok(if x.is_nil() { libm::atan(y) } else { libm::atan2(y, lua.unpack(x)?) })
    })?;
    math.add("atan2", |_, _, (y, x): (f64, f64)| Ok(libm::atan2(y, x)))?;
    math.add("pow", |_, _, (x, y): (f64, f64)| Ok(libm::pow(x, y)))?;
    math.add("log", |_, _, (x, base): (f64, Option<f64>)| match base {
        None => Ok(libm::log(x)),
        Some(2.0) => Ok(libm::log2(x)),
        Some(10.0) => Ok(libm::log10(x)),
        Some(base) => Ok(libm::log(x) / libm::log(base)),
    })
}

/// A number from 0 up to but not including `count`.
pub(super) fn draw_below(stream: &mut Pcg32, count: u64) -> u64 {
    ((u128::from(stream.next_u64()) * u128::from(count)) >> 64) as u64
}

/// Draws from the scripts' stream of the fight, or in a read-only call from the player's.
fn draw_for_script(state: &VmState, count: u64) -> u64 {
    let drawn = state.battle.with_mut(|battle| {
        let streams = &mut battle.streams;
        draw_below(if state.is_read_only.get() { &mut streams.player } else { &mut streams.script }, count)
    });
    drawn.unwrap_or_else(|| draw_below(&mut state.stream_outside_fights.borrow_mut(), count))
}

fn random(_: &Lua, state: &VmState, bounds: TwoValues) -> BindResult<f64> {
    let (low, high) = match &bounds {
        (LuaValue::Nil, LuaValue::Nil) => return Ok(draw_for_script(state, FRACTIONS) as f64 / FRACTIONS as f64),
        (high, LuaValue::Nil) => (1, arguments::whole(high, "high")?),
        (low, high) => (arguments::whole(low, "low")?, arguments::whole(high, "high")?),
    };
    if low > high {
        return Err(format!("`math.random` has no number from {low} to {high}").into());
    }
    let count = high.abs_diff(low).saturating_add(1);
    Ok(low as f64 + draw_for_script(state, count) as f64)
}

/// Records a `print` event. Where no event can be recorded, the text goes to the debug output.
fn print(_: &Lua, state: &VmState, text: LuaString) -> BindResult {
    let text = text.to_string_lossy();
    state.meter.charge(price::VALUE + price::text(text.len()));
    let has_battle = state.with_battle(|_| ()).is_ok();
    if has_battle && !state.is_looking.get() {
        return state.change_fight("print", text.len(), |battle| {
            battle.emit(Event::Print(text.into()));
            Ok(())
        });
    }
    // The line break counts too, or empty lines would be free.
    state.meter.count_output(text.len() + 1).map_err(Fault::from)?;
    state.debug_output.borrow_mut().push(text);
    Ok(())
}

fn charge(lua: &Lua, state: &VmState, steps: f64) -> BindResult {
    if state.meter.charge(steps as u64) {
        state.check_limits(lua)?;
    }
    Ok(())
}

fn check_allocation(_: &Lua, _: &VmState, bytes: f64) -> BindResult {
    if bytes > MAX_MEMORY as f64 {
        return Err(Fault::from(out_of_memory()).into());
    }
    Ok(())
}

/// The value that `pcall` gives for `error`. The error of a limit is raised again.
fn caught(lua: &Lua, state: &VmState, error: LuaValue) -> BindResult<LuaValue> {
    state.meter.charge(match &error {
        LuaValue::Error(_) => price::REFUSAL,
        LuaValue::String(text) => price::CAUGHT_ERROR + price::text(text.as_bytes().len()),
        _ => price::CAUGHT_ERROR,
    });
    state.check_limits(lua)?;
    let message = match &error {
        LuaValue::Error(error) => failure::message(error),
        LuaValue::String(text) => text.to_string_lossy(),
        _ => return Ok(error),
    };
    if failure::is_out_of_memory(&message) {
        return Err(Fault::from(out_of_memory()).into());
    }
    Ok(if error.is_string() { error } else { LuaValue::String(lua.create_string(message)?) })
}

fn long_text_bytes(_: &Lua, _: &VmState, list: Table) -> BindResult<usize> {
    let lengths = list.sequence_values::<LuaString>().flatten().map(|text| text.as_bytes().len());
    Ok(lengths.filter(|bytes| *bytes > LONG_TEXT_BYTES).sum())
}

/// The refusal of a name that is not among `names`, with the nearest of them.
fn unknown(_: &Lua, state: &VmState, (noun, written, names): (String, LuaValue, Vec<String>)) -> BindResult<String> {
    state.meter.charge(price::REFUSAL);
    let written = match written {
        LuaValue::String(_) | LuaValue::Integer(_) | LuaValue::Number(_) => written.to_string()?,
        other => other.type_name().to_owned(),
    };
    Ok(crate::text::unknown(&noun, &written, names))
}
