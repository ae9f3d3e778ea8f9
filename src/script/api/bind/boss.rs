//! What the boss library in `lua/boss/` needs beyond the public API: the plans and effects checked at load.

use mlua::{LightUserData, Value as LuaValue};

use super::{Binder, actor, arguments};
use crate::battle::{ActorId, Event, Template};
use crate::pack::schema::STOCK_LINES;
use crate::script::api::state::VmState;
use crate::script::declarations::program::{CallbackId, Effect};
use crate::script::sandbox::data;
use crate::script::sandbox::error::{BindError, BindResult};
use crate::script::sandbox::handles::handle_actor;

/// The wording of each of [`STOCK_LINES`] in a pack that has none of its own.
const STOCK_WORDING: [&str; 3] = ["<name> is enraged!", "<name> is gathering power!", "<name> refuses to fall!"];

fn owner(handle: LightUserData) -> BindResult<ActorId> {
    Ok(handle_actor(handle).ok_or("call a method with a colon, as in `actor:enter_phase(2)`")?)
}

pub(super) fn bind(host: &Binder) -> mlua::Result<()> {
    let plans = host.shared.cache(host.lua, usize::MAX, |lua, shared, template: &u32| {
        let plan = shared.program.boss(Template(*template)).map(|boss| data::import(lua, &boss.plan, &|_| None));
        Ok(plan.transpose()?.unwrap_or(LuaValue::Boolean(false)))
    });
    host.table.raw_set("plans", plans?)?;
    // Its quick answer does the work, unless this has an error to raise.
    host.add("begin_phase", |_, shared, ()| shared.change("enter_phase", 0, |_| Ok(())))?;
    host.add("apply", |_, shared, (handle, effect): (LightUserData, usize)| {
        apply_effect(shared, owner(handle)?, effect)
    })?;
    host.add("enrage", |_, shared, (handle, moves): (LightUserData, Option<usize>)| {
        let actor = owner(handle)?;
        moves.inspect(|list| shared.boss.moves(actor).install(&shared.program, *list));
        shared.boss.moves(actor).is_enraged = true;
        shared.change("enrage", 0, |battle| {
            battle.emit(Event::Enrage(actor));
            Ok(())
        })
    })?;
    host.add("summon", |_, shared, template: u32| {
        shared.change("summon", 0, |battle| Ok(battle.summon(Template(template)).map(drop)?))
    })?;
    host.add("say", |_, shared, (handle, line, stock): (LightUserData, LuaValue, mlua::LuaString)| {
        let actor = owner(handle)?;
        match line {
            LuaValue::Nil => say_stock(shared, actor, &stock.to_str()?),
            _ => say(
                shared,
                actor,
                &arguments::line(&shared.program.library, shared.running_pack(), &shared.export(&line, "line")?)?,
            ),
        }
    })?;
    host.add("propose", |lua, shared, call| {
        let (actor, action) = actor::read_action(shared, &call)?;
        shared.boss.proposed.set(Some(action));
        shared.touch(|battle| {
            battle.explain_choice(actor, |_| {
                let line = shared.running_line(lua).map(|site| shared.program.location_suffix(&site));
                format!("follows its timeline{}", line.unwrap_or_default())
            });
        })
    })?;
    host.add("must_change", |_, shared, method: String| shared.must_change(&method))?;
    bind_profiler(host)
}

fn bind_profiler(host: &Binder) -> mlua::Result<()> {
    host.add("enter", |_, shared, id: u32| {
        shared.profiler.borrow_mut().enter(CallbackId(id), shared.meter.steps());
        Ok(())
    })?;
    host.add("leave", |_, shared, ()| {
        shared.profiler.borrow_mut().leave(shared.meter.steps());
        Ok(())
    })
}

fn say(shared: &VmState, actor: ActorId, line: &str) -> BindResult {
    shared.change("say", line.len(), |battle| {
        if line.contains("<name>") {
            battle.say(line.replace("<name>", battle.name(actor)));
        } else {
            battle.say(line);
        }
        Ok(())
    })
}

/// Shows a stock banner in the words of the monster's own pack, or else of the pack that scripts it.
pub(in crate::script) fn say_stock(shared: &VmState, actor: ActorId, key: &str) -> BindResult {
    let program = &shared.program;
    let home = program.pack_of(shared.view(|battle| battle[actor].template)?);
    let worded = |pack: Option<usize>| program.library.packs.get(pack?)?.lines.get(key).map(String::as_str);
    let ours = STOCK_LINES.into_iter().zip(STOCK_WORDING).find(|(known, _)| *known == key).map(|(_, line)| line);
    say(shared, actor, worded(home).or_else(|| worded(shared.running_pack())).or(ours).unwrap_or_default())
}

pub(in crate::script) fn apply_effect(shared: &VmState, actor: ActorId, number: usize) -> BindResult {
    let (effect, site) = shared.program.effects.get(number).ok_or("no such effect")?;
    let applied = match effect {
        Effect::Edits(edits) => shared.change("set", 0, |battle| Ok(edits.apply(battle, actor).map(drop)?)),
        Effect::Line(line) => say(shared, actor, line),
        Effect::Cues(cues) => {
            let ready = || cues.iter().map(|(kind, fields)| Event::other(kind, &fields.clone().into())).collect();
            let cues = shared.boss.ready_cues[number].get_or_init(ready);
            shared.touch(|battle| cues.iter().for_each(|cue| battle.emit(cue.clone())))
        }
    };
    applied.map_err(|failed| match failed {
        BindError::Fatal(fault) if fault.0.site.is_none() => BindError::Fatal(fault.at(site.clone())),
        other => other,
    })
}
