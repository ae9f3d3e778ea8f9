//! What the code in `lua/boss/` needs beyond the public API: the plans and the effects that were checked at load.

use std::rc::Rc;

use mlua::{LightUserData, Lua, LuaString, Value as LuaValue};

use super::Binder;
use super::arguments::{self, TwoValues};
use super::battle_changes::read_line;
use crate::battle::{ActorId, Battle, Event, Reason, Site, Template};
use crate::pack::schema::STOCK_LINES;
use crate::script::api::state::VmState;
use crate::script::declarations::program::Effect;
use crate::script::sandbox::data::{self, NO_ACTORS};
use crate::script::sandbox::error::{BindError, BindResult};
use crate::script::sandbox::handles::handle_actor;

/// The wording of each of [`STOCK_LINES`] in a pack that has none of its own.
const STOCK_WORDING: [&str; 3] = ["<name> is enraged!", "<name> is gathering power!", "<name> refuses to fall!"];

pub(super) fn bind(host: &Binder) -> mlua::Result<()> {
    host.set("plans", host.lazy_table(usize::MAX, plan)?)?;
    host.add("template", template)?;
    host.add("begin_phase", begin_phase)?;
    host.add("begin_enrage", begin_enrage)?;
    host.add("apply_effect", |_, state, effect| apply_effect(state, effect))?;
    host.add("apply_phase_changes", apply_phase_changes)?;
    host.add("explain_phase_heal", explain_phase_heal)?;
    host.add("summon_now", summon_now)?;
    host.add("summon_after_turn", summon_after_turn)?;
    host.add("say_or_stock", say_or_stock)?;
    host.add("propose", propose)?;
    host.add("require_writable", |_, state, method: String| state.require_writable(&method))
}

fn actor_of(handle: LightUserData) -> BindResult<ActorId> {
    Ok(handle_actor(handle).ok_or("call a method with a colon, as in `actor:enter_phase(2)`")?)
}

/// `false` for a template that no `monster` block names.
fn plan(lua: &Lua, state: &VmState, template: &u32) -> BindResult<LuaValue> {
    match state.program.boss(Template(*template)) {
        Some(boss) => Ok(data::import(lua, &boss.plan, NO_ACTORS)?),
        None => Ok(LuaValue::Boolean(false)),
    }
}

fn template(_: &Lua, state: &VmState, boss: LightUserData) -> BindResult<u32> {
    let boss = actor_of(boss)?;
    state.with_battle(|battle| battle[boss].template.0)
}

fn begin_phase(
    _: &Lua,
    state: &VmState,
    (boss, phase, name, move_list): (LightUserData, u32, LuaValue, Option<usize>),
) -> BindResult {
    let boss = actor_of(boss)?;
    let name = match name {
        LuaValue::String(name) => Some(Rc::from(&*name.to_str()?)),
        _ => None,
    };
    state.change_fight("enter_phase", 0, |battle| {
        state.boss.moves(boss).begin_phase(&state.program, move_list);
        drop_move_of_earlier_list(battle, boss, move_list);
        battle.begin_phase(boss, phase, name);
        Ok(())
    })
}

fn begin_enrage(_: &Lua, state: &VmState, (boss, move_list): (LightUserData, Option<usize>)) -> BindResult {
    let boss = actor_of(boss)?;
    state.change_fight("enrage", 0, |battle| {
        state.boss.moves(boss).enrage(&state.program, move_list);
        drop_move_of_earlier_list(battle, boss, move_list);
        battle.emit(Event::Enrage(boss));
        Ok(())
    })
}

/// A move that `boss` drew as the round opened does not outlast its list, so the boss draws again at its turn.
fn drop_move_of_earlier_list(battle: &mut Battle, boss: ActorId, new_list: Option<usize>) {
    if new_list.is_some() {
        battle[boss].plan.take_if(|planned| planned.origin.is_some());
    }
}

/// The name and line of the phase of this number, or with `None` of the enrage.
fn cite_phase(state: &VmState, template: Template, number: Option<usize>) -> Reason {
    state.program.boss(template).map(|boss| state.program.cite_phase(boss, number)).unwrap_or_default()
}

fn apply_phase_changes(
    _: &Lua,
    state: &VmState,
    (boss, index, number): (LightUserData, usize, Option<usize>),
) -> BindResult {
    let boss = actor_of(boss)?;
    let Some((Effect::Edits(edits), site)) = state.program.effects.get(index) else {
        return Err("no such effect".into());
    };
    let applied = state.change_fight("set", 0, |battle| {
        let template = battle[boss].template;
        battle.with_cause(|| cite_phase(state, template, number), |battle| edits.apply(battle, boss))?;
        Ok(())
    });
    blamed_on(site, applied)
}

fn explain_phase_heal(_: &Lua, state: &VmState, (boss, number): (LightUserData, Option<usize>)) -> BindResult {
    let boss = actor_of(boss)?;
    state.with_battle_mut(|battle| {
        if battle.is_standing(boss) {
            battle.explain_hit(boss, |battle| cite_phase(state, battle[boss].template, number).after("from "));
        }
    })
}

fn summon_now(_: &Lua, state: &VmState, template: u32) -> BindResult {
    state.change_fight("summon", 0, |battle| {
        battle.summon(Template(template))?;
        Ok(())
    })
}

fn summon_after_turn(_: &Lua, state: &VmState, (summoner, template): (LightUserData, u32)) -> BindResult {
    let summoner = actor_of(summoner)?;
    state.with_battle_mut(|battle| battle.summon_later(summoner, Template(template)))
}

fn say_or_stock(_: &Lua, state: &VmState, (boss, line, stock_key): (LightUserData, LuaValue, LuaString)) -> BindResult {
    let boss = actor_of(boss)?;
    if line.is_nil() {
        say_stock_line(state, boss, &stock_key.to_str()?)
    } else {
        say(state, &read_line(state, &line)?)
    }
}

/// Reads the action that a timeline is about to pause on.
fn propose(lua: &Lua, state: &VmState, (boss, action): TwoValues) -> BindResult {
    let boss = arguments::receiver(&boss)?;
    let action = arguments::action(state, boss, &action)?;
    state.boss.proposed_action.set(Some(action));
    state.with_battle_mut(|battle| {
        battle.explain_choice(boss, |_| match state.running_line(lua) {
            Some(site) => state.program.location_suffix(&site).after("follows its timeline"),
            None => "follows its timeline".into(),
        });
    })
}

fn say(state: &VmState, line: &str) -> BindResult {
    state.change_fight("say", line.len(), |battle| {
        battle.say(line);
        Ok(())
    })
}

/// Shows a stock banner, in the words of the monster's own pack, or of the running pack, or else in ours. As in the
/// game, no other banner has its `<name>` filled in.
pub(in crate::script) fn say_stock_line(state: &VmState, speaker: ActorId, key: &str) -> BindResult {
    let (template, name) = state.with_battle(|battle| (battle[speaker].template, battle.name(speaker).to_owned()))?;
    let index = STOCK_LINES.iter().position(|stock_key| *stock_key == key).ok_or("no such stock line")?;
    let packs = [state.program.pack_of(template), state.running_pack()].into_iter().flatten();
    let rewording = packs.filter_map(|pack| state.program.library.packs.get(pack)).find_map(|pack| pack.lines.get(key));
    say(state, &rewording.map_or(STOCK_WORDING[index], String::as_str).replace("<name>", &name))
}

/// Applies the effect at `index` of `Program::effects`. A fault that names no line is blamed on the effect's line.
pub(in crate::script) fn apply_effect(state: &VmState, index: usize) -> BindResult {
    let (effect, site) = state.program.effects.get(index).ok_or("no such effect")?;
    let applied = match effect {
        Effect::Edits(_) => Err("only a phase has changes".into()),
        Effect::Line(line) => say(state, line),
        Effect::Cues(cues) => state.with_battle_mut(|battle| {
            for (kind, fields) in cues {
                battle.emit(Event::other(kind, &fields.clone().into()));
            }
        }),
    };
    blamed_on(site, applied)
}

/// Gives `site` to a fault that names no line.
fn blamed_on(site: &Site, applied: BindResult) -> BindResult {
    match applied {
        Err(BindError::Fatal(fault)) if fault.0.site.is_none() => Err(BindError::Fatal(fault.at(site.clone()))),
        other => other,
    }
}
