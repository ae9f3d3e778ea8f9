//! An actor's fields and methods.

use std::collections::BTreeMap;

use arrayvec::ArrayVec;
use mlua::{IntoLua, LightUserData, Lua, Value as LuaValue, Variadic};
use serde_json::{Value, json};

use super::Binder;
use super::arguments::{self, receiver};
use crate::battle::{
    Action, ActorId, AimedActionId, Battle, Event, Fields, Hit, HitCause, HitKind, Side, Status, Strike,
};
use crate::script::api::state::VmState;
use crate::script::declarations::edits::{self, Edits};
use crate::script::sandbox::data;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::handle_actor;
use crate::script::sandbox::meter::price;
use crate::text;

const MAX_LABELS: usize = 16;
/// Far past any game's own, and small enough that no formula overflows.
const MAX_POWER: i64 = 65_535;
/// How many events a search of the record passes for the price of one step.
const EVENTS_PER_STEP: u64 = 16;

type Two = (LuaValue, LuaValue);
type Three = (LuaValue, LuaValue, LuaValue);

pub(super) fn bind(host: &Binder) -> mlua::Result<()> {
    let fields = host.section("actor_fields")?;
    bind_fields(&fields)?;
    super::party::bind(host, &fields)?;
    let methods = host.section("actor_methods")?;
    bind_health(&methods)?;
    bind_statuses(&methods)?;
    bind_turns(&methods)?;
    bind_growth(&methods)?;

    let vocabulary = host.shared.vocabulary();
    host.table
        .raw_set("elements", host.lua.create_table_from(vocabulary.elements.iter().map(String::as_str).enumerate())?)?;
    host.table.raw_set("hit_kinds", host.lua.create_table_from(HitKind::ALL.map(|kind| (kind as u8, kind.name())))?)?;
    host.table.raw_set("hit_fields", crate::script::declarations::signatures::HIT_FIELDS)?;
    host.add("action", |lua, shared, aimed: u32| {
        let aimed = shared.view(|battle| battle.aimed_action(AimedActionId(aimed)).cloned())?;
        aimed.map(|aimed| shared.original_action(lua, &aimed)).transpose()
    })?;
    host.add("handle_name", |_, shared, handle: LightUserData| {
        shared.view(|battle| handle_actor(handle).map_or_else(|| "battle".to_owned(), |actor| battle.id(actor)))
    })?;
    host.add("initial_state", |lua, shared, handle: LightUserData| {
        let state = match handle_actor(handle) {
            Some(actor) => shared.program.creature(shared.view(|battle| battle[actor].template)?).map(|it| &it.state),
            None => return Ok(data::import_fields(lua, &shared.battle_state.borrow(), &|_| None)?),
        };
        Ok(data::import_fields(lua, state.unwrap_or(&Fields::new()), &|_| None)?)
    })
}

fn field<R: IntoLua + 'static>(fields: &Binder, name: &str, read: fn(&Battle, ActorId) -> R) -> mlua::Result<()> {
    fields.add(name, move |_, shared, handle: LightUserData| {
        let actor = handle_actor(handle).ok_or("not an actor")?;
        shared.view(|battle| read(battle, actor))
    })
}

fn bind_fields(fields: &Binder) -> mlua::Result<()> {
    field(fields, "gear", |battle, actor| battle.rules.gear(battle, actor))?;
    field(fields, "last_action", Battle::last_action)?;
    fields.add("order", |lua, shared, handle: LightUserData| {
        let actor = handle_actor(handle).ok_or("not an actor")?;
        shared.import(lua, &shared.view(|battle| battle[actor].order.map(|order| battle.write_action(&order)))?.into())
    })?;
    field(fields, "labels", |battle, actor| {
        BTreeMap::from_iter(battle[actor].labels.iter().map(|(key, text)| (key.to_string(), text.to_string())))
    })
}

/// What the running script's hits are put down to.
fn running_cause(shared: &VmState) -> HitCause {
    shared.running_callback().and_then(|id| shared.program.callback(id)).map_or(HitCause::Action, |it| it.cause)
}

fn read_strike(shared: &VmState, (source, target, options): &Three) -> BindResult<Strike> {
    let (source, target) = (receiver(source)?, arguments::actor(target, "target")?);
    let options = arguments::options(shared.export(options, "options")?, &["kind", "power", "element"])?;
    let kinds = [HitKind::Attack, HitKind::Spell];
    let kind = options.get("kind").map_or(Ok(HitKind::Attack), |name| {
        let unknown = || text::unknown("kind of strike", name.as_str().unwrap_or_default(), kinds.map(HitKind::name));
        kinds.into_iter().find(|kind| name == kind.name()).ok_or_else(unknown)
    })?;
    let power = options.get("power").map(|power| {
        let whole = power.as_f64().map(|power| power.floor() as i64).filter(|power| (1..=MAX_POWER).contains(power));
        whole.ok_or_else(|| format!("`power` must be a number from 1 to {MAX_POWER}, not {}", data::described(power)))
    });
    let element = options.get("element").map(|element| edits::read_element(element, shared.vocabulary()));
    Ok(Strike { source, target, kind, power: power.transpose()?, element: element.transpose()? })
}

/// The hit that `damage` or `heal` describes, and whether it is raw.
fn read_hit(shared: &VmState, (target, amount, options): &Three, known: &[&str]) -> BindResult<(Hit, bool)> {
    let (target, amount) = (receiver(target)?, arguments::amount(amount, "amount", 0)?);
    let mut hit = shared.view(|battle| battle.hit(None, target, amount, HitKind::Script))?;
    // A ruleset's `strike` works for whichever script called it.
    hit.cause = Some(running_cause(shared)).filter(|cause| *cause != HitCause::Action).unwrap_or(hit.cause);
    let mut raw = false;
    let options = match options {
        LuaValue::Nil => return Ok((hit, raw)),
        LuaValue::Table(options) => options,
        other => return Err(arguments::refusal("options", "a table such as `{ source = self }`", other).into()),
    };
    // `for_each` is much cheaper than `pairs`. It stops at one key too many, so one of those gathered is unknown.
    let mut pairs = ArrayVec::<Two, 6>::new();
    _ = options.for_each(|key, value| pairs.try_push((key, value)).map_err(|_| mlua::Error::runtime("")));
    for (key, value) in pairs {
        shared.meter.charge(price::VALUE);
        match arguments::words(&key, "an option's key")?.as_str() {
            key if !known.contains(&key) => return Err(text::unknown("key", key, known).into()),
            "source" => hit.source = Some(arguments::actor(&value, "source")?),
            "element" => {
                hit.element = Some(edits::read_element(&shared.export(&value, "element")?, shared.vocabulary())?)
            }
            "status" => hit.cause = HitCause::Status(status_named(shared, &value)?),
            "kind" => {
                let name = arguments::words(&value, "kind")?;
                let kind = HitKind::ALL.into_iter().find(|kind| kind.name() == name);
                hit.kind = kind.ok_or_else(|| text::unknown("kind", &name, HitKind::ALL.map(HitKind::name)))?;
            }
            _ => raw = value.as_boolean().ok_or_else(|| arguments::refusal("raw", "true or false", &value))?,
        }
    }
    Ok((hit, raw))
}

/// An argument that may be written `3` or `{ key = 3 }`.
fn bare_or_named(shared: &VmState, argument: LuaValue, key: &str) -> BindResult<LuaValue> {
    let LuaValue::Table(table) = &argument else { return Ok(argument) };
    arguments::options(shared.export(&argument, "")?, &[key])?;
    Ok(table.raw_get(key)?)
}

fn bind_health(methods: &Binder) -> mlua::Result<()> {
    methods.add("damage", |_, shared, call: Three| {
        let (hit, raw) = read_hit(shared, &call, &["source", "element", "kind", "raw", "status"])?;
        shared.change("damage", 0, |battle| Ok(battle.inflict_damage(hit, raw)?))
    })?;
    methods.add("strike", |_, shared, call: Three| {
        let (strike, cause) = (read_strike(shared, &call)?, running_cause(shared));
        shared.change("strike", 0, |battle| Ok(battle.strike(strike, cause)?))
    })?;
    methods.add("heal", |_, shared, call: Three| {
        let (hit, _) = read_hit(shared, &call, &["source", "element", "kind", "status"])?;
        shared.change("heal", 0, |battle| Ok(battle.restore_hp(hit)?.unwrap_or(0)))
    })?;
    // Nothing here may fail or cost steps only while explanations are kept, or a fight would play differently then.
    methods.add("explain", |_, shared, (actor, parts): (LuaValue, Variadic<LuaValue>)| {
        let actor = receiver(&actor)?;
        if let Some(part) = parts.iter().find(|part| !(part.is_string() || part.is_number() || part.is_integer())) {
            return Err(arguments::refusal("part", "text or a number", part).into());
        }
        let bytes = parts.iter().map(|part| part.as_string().map_or(1, |text| text.as_bytes().len())).sum();
        let text = |_: &Battle| parts.iter().filter_map(|part| part.to_string().ok()).collect();
        shared.change("explain", bytes, |battle| {
            battle.explain_hit(actor, text);
            Ok(())
        })
    })?;
    methods.add("revive", |_, shared, (actor, hp): Two| {
        let (actor, hp) = (receiver(&actor)?, bare_or_named(shared, hp, "hp")?);
        let hp = if hp.is_nil() { i64::MAX } else { arguments::amount(&hp, "hp", 0)? };
        shared.change("revive", 0, |battle| Ok(battle.revive(actor, hp)))
    })?;
    methods.add("flee", |_, shared, actor: LuaValue| {
        let actor = receiver(&actor)?;
        shared.change("flee", 0, |battle| Ok(battle.flee(actor)))
    })?;
    methods.add("set", |_, shared, (actor, changes): Two| {
        let (actor, mut edits) = (receiver(&actor)?, Edits::default());
        for (key, value) in &shared.export_record(&changes, "the argument of `set`")? {
            edits.add(key, value, shared.vocabulary())?;
        }
        let is_whole = shared
            .change("set", edits.name.as_ref().map_or(0, String::len), |battle| Ok(edits.apply(battle, actor)?))?;
        // It gives nothing when it works, so that the prompt prints nothing.
        Ok(Variadic::from_iter((!is_whole).then_some(false)))
    })?;
    methods.add("label", |_, shared, (actor, key, note): Three| {
        let (actor, key) = (receiver(&actor)?, arguments::words(&key, "key")?);
        let note = match &note {
            LuaValue::Nil => None,
            LuaValue::Integer(_) | LuaValue::Number(_) => Some(note.to_string()?),
            _ => Some(arguments::words(&note, "text")?),
        };
        shared.change("label", key.len() + note.as_ref().map_or(0, String::len), |battle| {
            label(battle, actor, &key, note)
        })
    })
}

fn label(battle: &mut Battle, actor: ActorId, key: &str, note: Option<String>) -> BindResult {
    let labels = &mut battle[actor].labels;
    labels.retain(|(known, _)| **known != *key);
    if labels.len() >= MAX_LABELS {
        return Err(format!("past the limit of {MAX_LABELS} labels on one actor").into());
    }
    labels.extend(note.as_deref().map(|note| (key.into(), note.into())));
    battle.emit(Event::Label { actor, key: key.into(), text: note.map(Into::into) });
    Ok(())
}

fn status_named(shared: &VmState, name: &LuaValue) -> BindResult<Status> {
    let name = name.as_string().ok_or_else(|| arguments::refusal("status", "the name of a status", name))?;
    Ok(shared.program.find_status_of(shared.ruleset, &name.to_str()?)?)
}

fn read_status(shared: &VmState, (actor, name): (&LuaValue, &LuaValue)) -> BindResult<(ActorId, Status)> {
    Ok((receiver(actor)?, status_named(shared, name)?))
}

fn bind_statuses(methods: &Binder) -> mlua::Result<()> {
    methods.add("has_status", |_, shared, (actor, name): Two| {
        let (actor, status) = read_status(shared, (&actor, &name))?;
        shared.view(|battle| battle[actor].has(status))
    })?;
    methods.add("status", |lua, shared, (actor, name): Two| {
        let (actor, status) = read_status(shared, (&actor, &name))?;
        let found = shared.view(|battle| {
            let rounds = battle[actor].timers.iter().find(|(timed, _)| *timed == status).map(|(_, rounds)| *rounds);
            battle[actor].has(status).then(|| json!({ "name": battle.status_name(status), "rounds": rounds }))
        })?;
        shared.import(lua, &found.into())
    })?;
    methods.add("add_status", |_, shared, (actor, name, options): Three| {
        let (actor, status) = read_status(shared, (&actor, &name))?;
        let rounds = bare_or_named(shared, options, "rounds")?;
        let rounds = match rounds {
            LuaValue::Nil => shared.program.statuses.get(status).and_then(|status| status.rounds),
            _ => Some(arguments::amount(&rounds, "rounds", 1)? as u32),
        };
        shared.change("add_status", 0, |battle| Ok(battle.rules.clone().inflict(battle, actor, status, rounds)?))
    })?;
    methods.add("remove_status", |_, shared, (actor, name): Two| {
        let (actor, status) = read_status(shared, (&actor, &name))?;
        shared.change("remove_status", 0, |battle| Ok(battle.remove_status(actor, status)?))
    })
}

pub(super) fn read_action(shared: &VmState, (actor, action): &Two) -> BindResult<(ActorId, Action)> {
    let (actor, pack) = (receiver(actor)?, shared.running_pack());
    Ok((actor, shared.view(|battle| arguments::action(shared, battle, actor, action, pack))??))
}

fn bind_turns(methods: &Binder) -> mlua::Result<()> {
    methods.add("react", |_, shared, call: Two| {
        let (actor, action) = read_action(shared, &call)?;
        if action.charge {
            return Err("a reaction cannot be charged; return the charge from `on_turn`".into());
        }
        shared.change("react", 0, |battle| Ok(battle.react(actor, action)?))
    })?;
    methods.add("add_turn", |_, shared, actor: LuaValue| {
        let actor = receiver(&actor)?;
        shared.change("add_turn", 0, |battle| Ok(battle.add_turn(actor)?))
    })?;
    methods.add("interrupt", |_, shared, actor: LuaValue| {
        let actor = receiver(&actor)?;
        shared.change("interrupt", 0, |battle| {
            let stopped = battle.interrupt(actor);
            if stopped {
                battle.emit(Event::Interrupt(actor));
            }
            Ok(stopped)
        })
    })?;
    methods.add("orders", |lua: &Lua, shared, actor: LuaValue| {
        let actor = receiver(&actor)?;
        let orders = shared.call_kernel(|battle| Ok(battle.orders(actor)?))?;
        shared.meter.charge(price::LISTED_ORDER * (1 + orders.len() as u64));
        shared.import(lua, &orders.into())
    })?;
    methods.add("auto", |lua: &Lua, shared, hero: LuaValue| {
        let hero = receiver(&hero)?;
        if shared.view(|battle| battle[hero].side != Side::Party)? {
            return Err("`auto` is a hero's order, and this is a monster".into());
        }
        let order =
            shared.call_kernel(|battle| Ok(battle.usual_order(hero).map(|order| battle.write_action(&order))?))?;
        shared.meter.charge(price::LISTED_ORDER);
        shared.import(lua, &order.into())
    })?;
    methods.add("is_offered", |_, shared, call: Two| {
        let (hero, action) = read_action(shared, &call)?;
        shared.call_kernel(|battle| Ok(battle.offers(hero, &action)?))
    })?;
    methods.add("saw", |_, shared, (hero, cue): Two| {
        let (hero, cue) = (receiver(&hero)?, arguments::words(&cue, "cue")?);
        shared.view(|battle| {
            shared.meter.charge(battle.events.len() as u64 / EVENTS_PER_STEP);
            battle.cues_since_order(hero).any(|seen| seen == cue)
        })
    })?;
    methods.add("can", |_, shared, call: Two| {
        let (actor, action) = read_action(shared, &call)?;
        let objection = shared.call_kernel(|battle| Ok(battle.objection(actor, &action)?))?;
        Ok((objection.is_none(), objection))
    })
}

fn bind_growth(methods: &Binder) -> mlua::Result<()> {
    methods.add("learn", |_, shared, (hero, what): Two| {
        let (hero, what, from) =
            (receiver(&hero)?, arguments::catalog_name(shared, &what, "name")?, shared.running_pack_id());
        shared.change("learn", 0, |battle| Ok(battle.rules.clone().learn(battle, hero, &what, from)?))
    })?;
    methods.add("grow", |_, shared, (hero, what, gain): Three| {
        let hero = receiver(&hero)?;
        let gains = match shared.export(&what, "")? {
            Value::String(stat) => [(stat, shared.export(&gain, "amount")?)].into_iter().collect(),
            gains => data::record(gains, "the argument of `grow`")?,
        };
        shared.change("grow", 0, |battle| {
            gains.iter().try_for_each(|(stat, gain)| {
                let refusal = || format!("`{stat}` must be a number, not {}", data::described(gain));
                let gain = gain.as_f64().ok_or_else(refusal)?.floor() as i32;
                Ok(battle.rules.clone().grow(battle, hero, stat, gain.into())?)
            })
        })
    })
}
