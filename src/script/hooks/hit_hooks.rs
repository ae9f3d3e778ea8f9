//! The hooks that are shown a hit or a heal: they change its amount, survive it or watch it.

use std::ops::ControlFlow;

use mlua::{FromLuaMulti, Value as LuaValue};

use super::listeners::Subject;
use super::scripts::Scripts;
use super::vm::Vm;
use crate::battle::{ActorId, Battle, FaultResult, Hit, Hook, MAX_POINTS, Verdict};
use crate::script::api::bind::arguments;
use crate::script::declarations::program::CallbackId;
use crate::script::declarations::signatures::Topic;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::actor_handle;

/// What one listener made of an amount.
struct AmountChange {
    callback: CallbackId,
    before: i64,
    /// `None` if the listener cancelled the hit.
    after: Option<i64>,
}

impl Scripts {
    pub(super) fn tell_hit(&self, battle: &mut Battle, hook: Hook, actor: ActorId, hit: &Hit) -> FaultResult {
        self.tell_listeners(battle, Topic::Actor(hook), Subject::Actor(actor), |vm, callback| {
            call_with_hit(vm, callback, actor, hit)
        })
    }

    /// Asks each `before_damage` or `before_heal`. Each sees the amount that the one before it returned.
    pub(super) fn review_amount(&self, battle: &mut Battle, hook: Hook, original: &Hit) -> FaultResult<Verdict<i64>> {
        let mut hit = *original;
        let is_explained = battle.is_explained();
        let mut changes = Vec::new();
        let cancelled =
            self.ask_listeners(battle, Topic::Actor(hook), Subject::Actor(hit.target), |vm, callback| {
                let after = match call_with_hit(vm, callback, hit.target, &hit)? {
                    LuaValue::Boolean(false) => None,
                    LuaValue::Nil | LuaValue::Boolean(true) => Some(hit.amount),
                    amount => Some(arguments::whole(&amount, "the returned amount")?.clamp(0, MAX_POINTS)),
                };
                if is_explained {
                    changes.push(AmountChange { callback, before: hit.amount, after });
                }
                let Some(after) = after else { return Ok(ControlFlow::Break(())) };
                hit.amount = after;
                Ok(ControlFlow::Continue(()))
            })?;
        // The lines are added last, or a hit that a later listener deals would take them for its own.
        for change in changes {
            self.explain_change(battle, hook, hit.target, &change);
        }
        Ok(if cancelled.is_some() { Verdict::Cancel } else { Verdict::Replace(hit.amount) })
    }

    fn explain_change(&self, battle: &mut Battle, hook: Hook, target: ActorId, change: &AmountChange) {
        if change.after == Some(change.before) && self.program().is_standard_callback(change.callback) {
            return;
        }
        let is_heal = hook == Hook::BeforeHeal;
        let effect = match change.after {
            None if is_heal => "cancels the heal".to_owned(),
            None => "cancels the hit".to_owned(),
            Some(after) if after == change.before => format!("leaves it at {after}"),
            Some(after) => format!("makes {} into {after}", change.before),
        };
        let line = self.program().effect(change.callback, &effect);
        battle.explain_hit(target, |_| line);
    }

    /// Whether a last stand or an `on_lethal` keeps the target of `hit` standing.
    pub(super) fn survives(&self, battle: &mut Battle, hit: &Hit) -> FaultResult<bool> {
        let actor = hit.target;
        if self.boss(battle, actor).is_some_and(|boss| boss.has_last_stand) {
            let ask = |vm: &Vm| Ok(vm.entries.makes_last_stand.call(actor_handle(actor))?);
            if self.call_boss_runtime(battle, actor, ask)? {
                return Ok(true);
            }
        }
        let saver =
            self.ask_listeners(battle, Topic::Actor(Hook::OnLethal), Subject::Actor(actor), |vm, callback| {
                let survives: bool = call_with_hit(vm, callback, actor, hit)?;
                Ok(if survives { ControlFlow::Break(callback) } else { ControlFlow::Continue(()) })
            })?;
        let Some(saver) = saver else { return Ok(false) };
        battle.explain_hit(actor, |_| self.program().effect(saver, "keeps it standing"));
        Ok(true)
    }
}

/// Calls `callback` with `(actor, battle, hit)`. Lua builds the hit's table, which is quicker than building it here.
fn call_with_hit<R: FromLuaMulti>(vm: &Vm, callback: CallbackId, actor: ActorId, hit: &Hit) -> BindResult<R> {
    let source = hit.source.map(actor_handle);
    let target = actor_handle(hit.target);
    let action_id = hit.aimed.map(|aimed| aimed.0);
    let lost = if hit.lost > 0 { Some(hit.lost) } else { None };
    let arguments =
        (callback.0, actor_handle(actor), source, target, hit.amount, hit.element, hit.kind as u8, action_id, lost);
    Ok(vm.entries.call_with_hit.call(arguments)?)
}
