//! What the sandbox's standard library needs from Rust: portable maths, seeded randomness, output and metering.

use mlua::{LightUserData, Value as LuaValue};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::{Binder, arguments};
use crate::battle::{Battle, Event, Fault};
use crate::script::api::failure;
use crate::script::api::state::VmState;
use crate::script::sandbox::data;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::meter::{MAX_MEMORY, out_of_memory, price};

type Unary = fn(f64) -> f64;

/// Comparing shorter text takes no longer than a step.
const LONG_TEXT_BYTES: usize = 1024;

/// The C library's versions differ from machine to machine in the last bit.
const PORTABLE: [(&str, Unary); 10] = [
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
    host.table.raw_set("running", &host.shared.running)?;
    let math = host.section("math")?;
    for (name, function) in PORTABLE {
        math.add(name, move |_, _, x: f64| Ok(function(x)))?;
    }
    math.add("atan", move |lua, _, (y, x): (f64, LuaValue)| {
        Ok(if x.is_nil() { libm::atan(y) } else { libm::atan2(y, lua.unpack(x)?) })
    })?;
    math.add("atan2", |_, _, (y, x): (f64, f64)| Ok(libm::atan2(y, x)))?;
    math.add("pow", |_, _, (x, y): (f64, f64)| Ok(libm::pow(x, y)))?;
    math.add("log", |_, _, (x, base): (f64, Option<f64>)| {
        Ok(match base {
            None => libm::log(x),
            Some(2.0) => libm::log2(x),
            Some(10.0) => libm::log10(x),
            Some(base) => libm::log(x) / libm::log(base),
        })
    })?;
    host.add("random", |_, shared, (first, second): (LuaValue, LuaValue)| random(shared, &first, &second))?;
    host.add("print", |_, shared, text: mlua::LuaString| print(shared, text.to_string_lossy()))?;
    host.add("charge", |lua, shared, steps: f64| {
        if shared.meter.charge(steps as u64) {
            shared.check_limits(lua)?;
        }
        Ok(())
    })?;
    host.add(
        "reserve",
        |_, _, bytes: f64| {
            if bytes > MAX_MEMORY as f64 { Err(Fault::from(out_of_memory()).into()) } else { Ok(()) }
        },
    )?;
    host.add("caught", |lua, shared, failure: LuaValue| {
        let text_bytes = failure.as_string().map_or(0, |text| text.as_bytes().len());
        shared
            .meter
            .charge(price::text(text_bytes) + if failure.is_error() { price::REFUSAL } else { price::CAUGHT_ERROR });
        shared.check_limits(lua)?;
        let message = match &failure {
            LuaValue::Error(error) => failure::message(error),
            LuaValue::String(text) => text.to_string_lossy(),
            _ => return Ok(failure),
        };
        if failure::is_out_of_memory(&message) {
            return Err(Fault::from(out_of_memory()).into());
        }
        Ok(if failure.is_string() { failure } else { LuaValue::String(lua.create_string(message)?) })
    })?;
    host.add("track_metatable", |lua, shared, metatable: mlua::Table| Ok(shared.collector.track(lua, metatable)?))?;
    host.add("rank", |_, _, handle: LightUserData| Ok(data::handle_number(handle)))?;
    host.add("creation_rank", |_, shared, object: LuaValue| Ok(shared.creation.rank(object.to_pointer().addr())))?;
    host.add("long_text_bytes", |_, _, list: mlua::Table| {
        let lengths = list.sequence_values().map(|item| item.map_or(0, |text: mlua::LuaString| text.as_bytes().len()));
        Ok(lengths.filter(|bytes| *bytes > LONG_TEXT_BYTES).sum::<usize>())
    })?;
    host.add("unknown", |_, shared, (noun, written, names): (String, LuaValue, Vec<String>)| {
        shared.meter.charge(price::REFUSAL);
        let is_plain = written.is_string() || written.is_integer() || written.is_number();
        let written = if is_plain { written.to_string()? } else { written.type_name().to_owned() };
        Ok(crate::text::unknown(&noun, &written, names))
    })
}

fn print(shared: &VmState, text: String) -> BindResult {
    shared.meter.charge(price::VALUE + price::text(text.len()));
    if shared.looking.get() || shared.view(|_| ()).is_err() {
        shared.meter.output(text.len() + 1).map_err(Fault::from)?;
        shared.debug_output.borrow_mut().push(text);
        return Ok(());
    }
    shared.change("print", text.len(), |battle| {
        battle.emit(Event::Print(text.into()));
        Ok(())
    })
}

/// A number from 0 up to but not including `count`.
pub(super) fn below(stream: &mut Pcg32, count: u64) -> u64 {
    ((u128::from(stream.next_u64()) * u128::from(count)) >> 64) as u64
}

fn random(shared: &VmState, first: &LuaValue, second: &LuaValue) -> BindResult<f64> {
    const FRACTIONS: u64 = 1 << 53;
    let bounds = match (first, second) {
        (LuaValue::Nil, LuaValue::Nil) => None,
        (high, LuaValue::Nil) => Some((1, arguments::whole(high, "high")?)),
        (low, high) => Some((arguments::whole(low, "low")?, arguments::whole(high, "high")?)),
    };
    let count = match bounds {
        Some((low, high)) if low > high => {
            return Err(format!("`math.random` has no number from {low} to {high}").into());
        }
        Some((low, high)) => high.abs_diff(low).saturating_add(1),
        None => FRACTIONS,
    };
    let drawn = shared.battle.touch(|Battle { streams, .. }| {
        below(if shared.looking.get() { &mut streams.player } else { &mut streams.script }, count)
    });
    let drawn = drawn.unwrap_or_else(|| below(&mut shared.fallback_stream.borrow_mut(), count));
    Ok(bounds.map_or(drawn as f64 / FRACTIONS as f64, |(low, _)| low as f64 + drawn as f64))
}
