//! Finding the functions that listen to a topic, and calling them in load order.

use std::ops::ControlFlow;

use mlua::Value as LuaValue;
use serde_json::Value;

use super::scripts::Scripts;
use super::vm::Vm;
use crate::battle::{ActorId, Battle, FaultResult, Status};
use crate::script::declarations::program::{Audience, CallbackId, Listener};
use crate::script::declarations::signatures::Topic;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::battle_handle;

/// Sorts before every real callback, since their ids start at 1.
pub(super) const BEFORE_FIRST_CALLBACK: CallbackId = CallbackId(0);

/// Whom a topic concerns.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    Battle,
    Actor(ActorId),
    /// An actor, for the listeners of the actor's statuses alone.
    Statuses(ActorId),
    /// An actor, for every listener but those of statuses.
    WithoutStatuses(ActorId),
    /// One status of an actor, whether or not the actor still has the status.
    Status(ActorId, Status),
}

impl Subject {
    fn actor(self) -> Option<ActorId> {
        match self {
            Subject::Battle => None,
            Subject::Actor(actor) | Subject::Status(actor, _) => Some(actor),
            Subject::Statuses(actor) | Subject::WithoutStatuses(actor) => Some(actor),
        }
    }

    fn is_heard_by(self, audience: Audience, battle: &Battle) -> bool {
        let Audience::Holders(status) = audience else { return !matches!(self, Subject::Statuses(_)) };
        match self {
            Subject::Battle => true,
            Subject::Actor(actor) | Subject::Statuses(actor) => battle[actor].has(status),
            Subject::WithoutStatuses(_) => false,
            Subject::Status(_, concerned) => status == concerned,
        }
    }
}

impl Scripts {
    /// The listener that follows `previous` in load order. Listeners are found one at a time, because `previous` may
    /// have added or removed a status.
    pub(super) fn next_listener(
        &self,
        battle: &Battle,
        topic: Topic,
        subject: Subject,
        previous: CallbackId,
    ) -> Option<CallbackId> {
        let is_due = |listener: &&Listener| {
            listener.topic == topic && listener.callback > previous && subject.is_heard_by(listener.audience, battle)
        };
        let boss = subject.actor().and_then(|actor| self.boss(battle, actor));
        let of_boss = boss.and_then(|boss| boss.listeners.iter().find(is_due));
        let of_everyone = self.pool.listeners(topic).find(is_due);
        match (of_boss, of_everyone) {
            (Some(one), Some(other)) => Some(one.callback.min(other.callback)),
            (Some(only), None) | (None, Some(only)) => Some(only.callback),
            (None, None) => None,
        }
    }

    /// Runs `call` for each listener, until `call` breaks. Gives the value that `call` broke with.
    pub(super) fn ask_listeners<T>(
        &self,
        battle: &mut Battle,
        topic: Topic,
        subject: Subject,
        mut call: impl FnMut(&Vm, CallbackId) -> BindResult<ControlFlow<T>>,
    ) -> FaultResult<Option<T>> {
        let mut previous = BEFORE_FIRST_CALLBACK;
        while let Some(callback) = self.next_listener(battle, topic, subject, previous) {
            previous = callback;
            let events_before = battle.events.len();
            let flow = self.vm()?.lend_battle(battle, Some(callback), subject.actor(), |vm| call(vm, callback))?;
            if let ControlFlow::Break(answer) = flow {
                return Ok(Some(answer));
            }
            if topic.is_a_step_of_its_own() && battle.settle_if_side_down(events_before)? {
                break;
            }
        }
        Ok(None)
    }

    /// Runs `call` for every listener.
    pub(super) fn tell_listeners(
        &self,
        battle: &mut Battle,
        topic: Topic,
        subject: Subject,
        mut call: impl FnMut(&Vm, CallbackId) -> BindResult,
    ) -> FaultResult {
        self.ask_listeners::<()>(battle, topic, subject, |vm, callback| {
            call(vm, callback)?;
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(())
    }

    /// Calls every listener with `(self, battle, detail)`, or with `(battle, detail)` if the subject is the battle.
    #[inline(never)]
    pub(super) fn announce(&self, battle: &mut Battle, topic: Topic, subject: Subject, detail: &Value) -> FaultResult {
        self.tell_listeners(battle, topic, subject, |vm, callback| {
            let detail = if detail.is_null() { LuaValue::Nil } else { vm.import(detail)? };
            match subject.actor() {
                Some(actor) => vm.call_on(callback, actor, detail),
                None => vm.call(callback, (battle_handle(), detail)),
            }
        })
    }
}
