//! An actor's methods that deal damage, heal, or take the actor in and out of the fight.

use arrayvec::ArrayVec;
use mlua::{Lua, Table, Value as LuaValue, Variadic};
use serde_json::Value;

use super::Binder;
use super::arguments::{self, ThreeValues, TwoValues, receiver};
use crate::battle::{Hit, HitCause, HitKind, Strike};
use crate::script::api::state::VmState;
use crate::script::declarations::edits;
use crate::script::sandbox::data;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::limits::{MAX_STRIKE_POWER, price};
use crate::text;

const DAMAGE_OPTIONS: [&str; 5] = ["source", "element", "kind", "raw", "status"];
const HEAL_OPTIONS: [&str; 4] = ["source", "element", "kind", "status"];
const STRIKE_KINDS: [HitKind; 2] = [HitKind::Attack, HitKind::Spell];

pub(super) fn bind(methods: &Binder) -> mlua::Result<()> {
    methods.add("damage", damage)?;
    methods.add("heal", heal)?;
    methods.add("strike", strike)?;
    methods.add("explain", explain)?;
    methods.add("revive", revive)?;
    methods.add("flee", flee)
}

/// What the hits that the running script deals are put down to.
fn running_cause(state: &VmState) -> HitCause {
    match state.running_callback().and_then(|id| state.program.callback(id)) {
        Some(callback) => callback.cause,
        None => HitCause::Action,
    }
}

fn damage(lua: &Lua, state: &VmState, call: ThreeValues) -> BindResult<i64> {
    let (hit, is_raw) = read_hit(state, &call, &DAMAGE_OPTIONS)?;
    state.change_fight("damage", 0, |battle| {
        if battle.is_explained() {
            state.explain_call(lua, battle, hit.source, hit.target, &format!("deals {}", hit.amount));
        }
        Ok(battle.inflict_damage(hit, is_raw)?)
    })
}

fn heal(lua: &Lua, state: &VmState, call: ThreeValues) -> BindResult<i64> {
    let (hit, _) = read_hit(state, &call, &HEAL_OPTIONS)?;
    state.change_fight("heal", 0, |battle| {
        if battle.is_explained() {
            state.explain_call(lua, battle, hit.source, hit.target, &format!("heals {}", hit.amount));
        }
        Ok(battle.restore_hp(hit)?.unwrap_or(0))
    })
}

/// The hit that a call of `damage` or `heal` describes, and its `raw` option.
fn read_hit(state: &VmState, (target, amount, options): &ThreeValues, known_keys: &[&str]) -> BindResult<(Hit, bool)> {
    let target = receiver(target)?;
    let amount = arguments::amount(amount, "amount", 0)?;
    let mut hit = state.with_battle(|battle| battle.hit(None, target, amount, HitKind::Script))?;
    // A ruleset's callbacks have no cause of their own. Its `strike` works for whichever script called that.
    let cause = running_cause(state);
    if cause != HitCause::Action {
        hit.cause = cause;
    }
    let options = match options {
        LuaValue::Nil => return Ok((hit, false)),
        LuaValue::Table(options) => options,
        other => return Err(arguments::refusal("options", "a table such as `{ source = self }`", other).into()),
    };
    let mut is_raw = false;
    for (key, value) in first_options(options) {
        state.meter.charge(price::VALUE);
        match arguments::short_text(&key, "an option's key")?.as_str() {
            key if !known_keys.contains(&key) => return Err(text::unknown("key", key, known_keys).into()),
            "source" => hit.source = Some(arguments::actor(&value, "source")?),
            "element" => {
                let name = state.export(&value, "element")?;
                hit.element = Some(edits::read_element(&name, state.vocabulary())?);
            }
            "status" => hit.cause = HitCause::Status(arguments::status(state, &value)?),
            "kind" => hit.kind = find_kind(&arguments::short_text(&value, "kind")?, "kind", &HitKind::ALL)?,
            _ => is_raw = value.as_boolean().ok_or_else(|| arguments::refusal("raw", "true or false", &value))?,
        }
    }
    Ok((hit, is_raw))
}

/// The entries of `options`, up to one more than `damage` takes. If any are left out, one of these is an unknown key.
fn first_options(options: &Table) -> ArrayVec<TwoValues, { DAMAGE_OPTIONS.len() + 1 }> {
    let mut entries = ArrayVec::new();
    // `for_each` is much cheaper than `pairs`, but only an error stops it.
    _ = options.for_each(|key, value| entries.try_push((key, value)).map_err(|_| mlua::Error::runtime("enough")));
    entries
}

fn find_kind(name: &str, noun: &str, kinds: &[HitKind]) -> Result<HitKind, String> {
    match kinds.iter().find(|kind| kind.name() == name) {
        Some(kind) => Ok(*kind),
        None => Err(text::unknown(noun, name, kinds.iter().map(|kind| kind.name()))),
    }
}

fn strike(lua: &Lua, state: &VmState, (source, target, options): ThreeValues) -> BindResult<i64> {
    let source = receiver(&source)?;
    let target = arguments::actor(&target, "target")?;
    let options = arguments::options(state.export(&options, "options")?, &["kind", "power", "element"])?;
    let mut strike = Strike { source, target, kind: HitKind::Attack, power: None, element: None };
    if let Some(kind) = options.get("kind") {
        strike.kind = find_kind(kind.as_str().unwrap_or_default(), "kind of strike", &STRIKE_KINDS)?;
    }
    if let Some(power) = options.get("power") {
        strike.power = Some(read_power(power)?);
    }
    if let Some(element) = options.get("element") {
        strike.element = Some(edits::read_element(element, state.vocabulary())?);
    }
    let cause = running_cause(state);
    state.change_fight("strike", 0, |battle| {
        if battle.is_explained() {
            state.explain_call(lua, battle, Some(source), target, "strikes");
        }
        let lost = battle.strike(strike, cause)?;
        // A strike that misses must not leave its lines to the next hit.
        battle.explain_misses(Some(target));
        Ok(lost)
    })
}

fn read_power(power: &Value) -> Result<i64, String> {
    match power.as_f64().map(|number| number.floor() as i64) {
        Some(whole @ 1..=MAX_STRIKE_POWER) => Ok(whole),
        _ => Err(format!("`power` must be a number from 1 to {MAX_STRIKE_POWER}, not {}", data::described(power))),
    }
}

/// Nothing here may fail or cost steps only while explanations are kept, or a fight would play differently then.
fn explain(_: &Lua, state: &VmState, (actor, parts): (LuaValue, Variadic<LuaValue>)) -> BindResult {
    let actor = receiver(&actor)?;
    let mut text_bytes = 0;
    for part in parts.iter() {
        text_bytes += match part {
            LuaValue::String(text) => text.as_bytes().len(),
            LuaValue::Integer(_) | LuaValue::Number(_) => 1,
            other => return Err(arguments::refusal("part", "text or a number", other).into()),
        };
    }
    state.change_fight("explain", text_bytes, |battle| {
        battle.explain_hit(actor, |_| parts.iter().filter_map(|part| part.to_string().ok()).collect::<String>());
        Ok(())
    })
}

fn revive(_: &Lua, state: &VmState, (actor, hp): TwoValues) -> BindResult<bool> {
    let actor = receiver(&actor)?;
    let hp = match arguments::bare_or_named(state, hp, "hp")? {
        LuaValue::Nil => i64::MAX,
        hp => arguments::amount(&hp, "hp", 0)?,
    };
    state.change_fight("revive", 0, |battle| Ok(battle.revive(actor, hp)))
}

fn flee(_: &Lua, state: &VmState, actor: LuaValue) -> BindResult<bool> {
    let actor = receiver(&actor)?;
    state.change_fight("flee", 0, |battle| Ok(battle.flee(actor)))
}
