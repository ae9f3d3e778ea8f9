//! The hooks that are shown an action: they forbid, swap, redirect or watch it.

use std::ops::ControlFlow;

use mlua::Value as LuaValue;

use super::kernel::{Subject, returned_action};
use super::pool::Scripts;
use super::vm::Vm;
use crate::battle::{Action, ActorId, Aim, AimedAction, Battle, FaultResult, Hook, Permission, Targets, Verdict};
use crate::script::api::bind::arguments;
use crate::script::declarations::program::CallbackId;
use crate::script::declarations::signatures::Topic;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::actor_handle;

/// What each handler did, in order. It is kept only while explanations are.
struct Effects(Option<Vec<(CallbackId, String)>>);

impl Effects {
    fn new(battle: &Battle) -> Effects {
        Effects(battle.explanations.as_ref().map(|_| Vec::new()))
    }

    fn note(&mut self, id: u32, effect: impl FnOnce() -> String) {
        if let Some(effects) = &mut self.0 {
            effects.push((CallbackId(id), effect()));
        }
    }
}

fn current(battle: &Battle) -> FaultResult<AimedAction> {
    Ok(battle.current_action().and_then(|aimed| battle.aimed_action(aimed)).ok_or("no action is in progress")?.clone())
}

/// An action as it stands before the rules have aimed it.
fn unaimed(actor: ActorId, action: Action) -> AimedAction {
    match action.aim {
        Aim::At(target) => AimedAction::on(actor, action, target),
        _ => AimedAction::untargeted(actor, action),
    }
}

/// Whether two action tables say the same.
fn is_same(vm: &Vm, returned: &LuaValue, shown: &AimedAction) -> BindResult<bool> {
    Ok(vm.shared().export(returned, "action")? == vm.shared().export(&vm.action_table(shown)?, "action")?)
}

impl Scripts {
    /// Files what the handlers did under `user`'s action, and tells the kernel which of them cancelled it.
    fn conclude(&self, battle: &mut Battle, user: ActorId, effects: Effects, canceller: Option<CallbackId>) {
        for (id, effect) in effects.0.unwrap_or_default() {
            battle.explain_choice(user, |_| self.program().effect(id, &effect));
        }
        battle.cancelled_by = canceller.and_then(|id| Some(self.program().callback(id)?.name.as_str().into()));
    }

    /// Asks each `can_use`. It may only look, since displays and players ask as often as they like.
    pub(in crate::script) fn permission(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        action: &Action,
    ) -> FaultResult<Permission> {
        let (shown, mut permission, mut last) =
            (battle.preview(unaimed(actor, *action)), Permission::Usual, CallbackId(0));
        while let Some(id) = self.listener_after(battle, Topic::Actor(Hook::CanUse), Subject::Actor(actor), last) {
            last = id;
            let answer = self.look(battle, Some(id), Some(actor), |vm| {
                match vm.entries.ask_in_fight.call((id.0, actor_handle(actor), vm.action_table(&shown)?))? {
                    (LuaValue::Nil, _) => Ok(None),
                    (LuaValue::Boolean(true), _) => Ok(Some(Ok(()))),
                    (LuaValue::Boolean(false), LuaValue::Nil) => Ok(Some(Err(None))),
                    (LuaValue::Boolean(false), reason) => Ok(Some(Err(Some(arguments::words(&reason, "the reason")?)))),
                    (other, _) => Err(arguments::refusal("can_use", "true, false and a reason, or nil", &other).into()),
                }
            })?;
            match answer {
                Some(Err(reason)) => {
                    let by = self.program().callback(id).map(|callback| callback.name.clone()).unwrap_or_default();
                    let reason = reason.unwrap_or_else(|| format!("{by} forbids it"));
                    return Ok(Permission::Forbidden { by, reason });
                }
                Some(Ok(())) => permission = Permission::AnyTarget,
                None => {}
            }
        }
        Ok(permission)
    }

    pub(in crate::script) fn review_action(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Verdict<Action>> {
        let (mut shown, mut verdict, mut effects) = (current(battle)?, Verdict::Keep, Effects::new(battle));
        let canceller = self.each(battle, Topic::Actor(Hook::BeforeAction), Subject::Actor(actor), |vm, id| {
            match vm.call_with_action(id, actor, &shown)? {
                LuaValue::Boolean(false) => {
                    effects.note(id, || "cancels it".to_owned());
                    return Ok(ControlFlow::Break(CallbackId(id)));
                }
                LuaValue::Nil | LuaValue::Boolean(true) => effects.note(id, || "leaves it".to_owned()),
                same if is_same(vm, &same, &shown)? => effects.note(id, || "leaves it".to_owned()),
                other => {
                    let action = returned_action(vm, actor, &other)?;
                    (shown, verdict) = (unaimed(actor, action), Verdict::Replace(action));
                    vm.shared()
                        .view(|battle| effects.note(id, || format!("makes it {}", battle.label(&shown).name)))?;
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        self.conclude(battle, actor, effects, canceller);
        Ok(canceller.map_or(verdict, |_| Verdict::Cancel))
    }

    /// `before_targeted` or `before_affected`, for the listeners of `first`.
    pub(in crate::script) fn review_target(
        &self,
        battle: &mut Battle,
        hook: Hook,
        first: ActorId,
    ) -> FaultResult<Verdict<ActorId>> {
        let (mut shown, mut target, mut effects) = (current(battle)?, first, Effects::new(battle));
        let canceller = self.each(battle, Topic::Actor(hook), Subject::Actor(first), |vm, id| {
            let name = |actor| vm.shared().view(|battle| battle.title(actor)).unwrap_or_default();
            match vm.call_with_action(id, first, &shown)? {
                LuaValue::Boolean(false) => {
                    let is_whole = hook == Hook::BeforeTargeted;
                    effects.note(id, || {
                        if is_whole { "cancels it".to_owned() } else { format!("spares {}", name(first)) }
                    });
                    return Ok(ControlFlow::Break(CallbackId(id)));
                }
                LuaValue::Nil | LuaValue::Boolean(true) => {
                    effects.note(id, || format!("leaves it on {}", name(target)))
                }
                other => match arguments::actor(&other, "the returned target")? {
                    other if vm.shared().view(|battle| battle.can_redirect(other))? => {
                        target = other;
                        if shown.single {
                            shown.targets = Targets::from_slice(&[other]);
                        }
                        effects.note(id, || format!("sends it from {} to {}", name(first), name(other)));
                    }
                    other => effects.note(id, || format!("is passed over: {} is out of reach", name(other))),
                },
            }
            Ok(ControlFlow::Continue(()))
        })?;
        self.conclude(battle, shown.actor, effects, canceller.filter(|_| hook == Hook::BeforeTargeted));
        Ok(canceller.map_or(Verdict::Replace(target), |_| Verdict::Cancel))
    }

    pub(in crate::script) fn tell_action(&self, battle: &mut Battle, actor: ActorId) -> FaultResult {
        let shown = current(battle)?;
        let told = self.each::<()>(battle, Topic::Actor(Hook::OnAction), Subject::Actor(actor), |vm, id| {
            vm.call_with_action(id, actor, &shown).map(|_| ControlFlow::Continue(()))
        });
        told.map(drop)
    }
}
