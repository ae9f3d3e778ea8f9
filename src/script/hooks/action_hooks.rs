//! The hooks that are shown an action: they forbid, swap, redirect or watch it.

use std::ops::ControlFlow;

use mlua::Value as LuaValue;

use super::listeners::{BEFORE_FIRST_CALLBACK, Subject};
use super::scripts::{Scripts, Writes};
use super::vm::Vm;
use crate::battle::{Action, ActorId, Aim, AimedAction, Battle, FaultResult, Hook, Permission, Targets, Verdict};
use crate::script::api::bind::arguments;
use crate::script::declarations::program::CallbackId;
use crate::script::declarations::signatures::Topic;
use crate::script::sandbox::error::BindResult;

/// What each listener did to an action, in order. It stays empty unless the battle keeps explanations.
struct Effects {
    is_explained: bool,
    lines: Vec<(CallbackId, String)>,
}

impl Effects {
    fn new(battle: &Battle) -> Effects {
        Effects { is_explained: battle.is_explained(), lines: Vec::new() }
    }

    fn note(&mut self, callback: CallbackId, effect: impl FnOnce() -> String) {
        if self.is_explained {
            self.lines.push((callback, effect()));
        }
    }
}

/// The effect of a `before_action` that changes nothing.
const LEAVES_IT: &str = "leaves it";

/// What one `can_use` returned.
enum UseAnswer {
    NoOpinion,
    Allowed,
    Forbidden { reason: Option<String> },
}

impl Scripts {
    /// Asks each `can_use`. The calls are read-only, because displays and players ask as often as they like.
    pub(super) fn permission(&self, battle: &mut Battle, actor: ActorId, action: &Action) -> FaultResult<Permission> {
        let shown = battle.preview(not_yet_aimed(actor, *action));
        let topic = Topic::Actor(Hook::CanUse);
        let mut permission = Permission::Usual;
        let mut previous = BEFORE_FIRST_CALLBACK;
        while let Some(callback) = self.next_listener(battle, topic, Subject::Actor(actor), previous) {
            previous = callback;
            let ask = |vm: &Vm| ask_can_use(vm, callback, actor, &shown);
            match self.look(battle, Writes::Refused, Some(callback), Some(actor), ask)? {
                UseAnswer::NoOpinion => {}
                UseAnswer::Allowed => permission = Permission::AnyTarget,
                UseAnswer::Forbidden { reason } => {
                    let by = self.callback_name(callback).to_owned();
                    let reason = reason.unwrap_or_else(|| format!("{by} forbids it"));
                    return Ok(Permission::Forbidden { by, reason });
                }
            }
        }
        Ok(permission)
    }

    /// Asks each `before_action`. Each sees the action that the one before it returned.
    pub(super) fn review_action(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Verdict<Action>> {
        let mut shown = action_in_progress(battle)?;
        let mut verdict = Verdict::Keep;
        let mut effects = Effects::new(battle);
        let topic = Topic::Actor(Hook::BeforeAction);
        let canceller = self.ask_listeners(battle, topic, Subject::Actor(actor), |vm, callback| {
            match vm.call_with_action(callback, actor, &shown)? {
                LuaValue::Boolean(false) => {
                    effects.note(callback, || "cancels it".to_owned());
                    return Ok(ControlFlow::Break(callback));
                }
                LuaValue::Nil | LuaValue::Boolean(true) => effects.note(callback, || LEAVES_IT.to_owned()),
                returned if is_unchanged(vm, &returned, &shown)? => effects.note(callback, || LEAVES_IT.to_owned()),
                returned => {
                    let action = vm.read_action(actor, &returned)?;
                    shown = not_yet_aimed(actor, action);
                    verdict = Verdict::Replace(action);
                    vm.state().with_battle(|battle| {
                        effects.note(callback, || format!("makes it {}", battle.label(&shown).name));
                    })?;
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        self.report_effects(battle, actor, effects, canceller);
        Ok(if canceller.is_some() { Verdict::Cancel } else { verdict })
    }

    /// Asks each `before_targeted` or `before_affected` of `original`, the actor that an action is about to reach.
    pub(super) fn review_target(
        &self,
        battle: &mut Battle,
        hook: Hook,
        original: ActorId,
    ) -> FaultResult<Verdict<ActorId>> {
        let mut shown = action_in_progress(battle)?;
        let mut target = original;
        let mut effects = Effects::new(battle);
        // `false` from `before_affected` spares one target, and the action goes on.
        let cancels_action = hook == Hook::BeforeTargeted;
        let refuser = self.ask_listeners(battle, Topic::Actor(hook), Subject::Actor(original), |vm, callback| {
            let title = |actor| vm.state().with_battle(|battle| battle.title(actor)).unwrap_or_default();
            match vm.call_with_action(callback, original, &shown)? {
                LuaValue::Boolean(false) => {
                    if cancels_action {
                        effects.note(callback, || "cancels it".to_owned());
                    } else {
                        effects.note(callback, || format!("spares {}", title(original)));
                    }
                    return Ok(ControlFlow::Break(callback));
                }
                LuaValue::Nil | LuaValue::Boolean(true) => {
                    effects.note(callback, || format!("leaves it on {}", title(target)));
                }
                returned => {
                    let wanted = arguments::actor(&returned, "the returned target")?;
                    if vm.state().with_battle(|battle| battle.can_redirect(wanted))? {
                        target = wanted;
                        if shown.single {
                            shown.targets = Targets::from_slice(&[wanted]);
                        }
                        effects.note(callback, || format!("sends it from {} to {}", title(original), title(wanted)));
                    } else {
                        effects.note(callback, || format!("is passed over: {} is out of reach", title(wanted)));
                    }
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        let canceller = if cancels_action { refuser } else { None };
        self.report_effects(battle, shown.actor, effects, canceller);
        Ok(if refuser.is_some() { Verdict::Cancel } else { Verdict::Replace(target) })
    }

    /// Shows the action in progress to each `on_action`.
    pub(super) fn tell_action(&self, battle: &mut Battle, actor: ActorId) -> FaultResult {
        let shown = action_in_progress(battle)?;
        self.tell_listeners(battle, Topic::Actor(Hook::OnAction), Subject::Actor(actor), |vm, callback| {
            vm.call_with_action(callback, actor, &shown)?;
            Ok(())
        })
    }

    /// Adds `effects` to the explanation of `user`'s action, and tells the kernel which listener cancelled the action.
    fn report_effects(&self, battle: &mut Battle, user: ActorId, effects: Effects, canceller: Option<CallbackId>) {
        for (callback, effect) in effects.lines {
            if effect == LEAVES_IT && self.program().is_standard_callback(callback) {
                continue;
            }
            battle.explain_choice(user, |_| self.program().effect(callback, &effect));
        }
        battle.cancelled_by = canceller.map(|callback| self.callback_name(callback).into());
    }

    fn callback_name(&self, callback: CallbackId) -> &str {
        self.program().callback(callback).map_or("", |declared| &declared.name)
    }
}

fn ask_can_use(vm: &Vm, callback: CallbackId, actor: ActorId, shown: &AimedAction) -> BindResult<UseAnswer> {
    let action = vm.action_table(shown)?;
    match vm.call_on(callback, actor, action)? {
        (LuaValue::Nil, _) => Ok(UseAnswer::NoOpinion),
        (LuaValue::Boolean(true), _) => Ok(UseAnswer::Allowed),
        (LuaValue::Boolean(false), LuaValue::Nil) => Ok(UseAnswer::Forbidden { reason: None }),
        (LuaValue::Boolean(false), reason) => {
            let reason = arguments::short_text(&reason, "the reason")?;
            Ok(UseAnswer::Forbidden { reason: Some(reason) })
        }
        (other, _) => Err(arguments::refusal("can_use", "true, false and a reason, or nil", &other).into()),
    }
}

fn action_in_progress(battle: &Battle) -> FaultResult<AimedAction> {
    let aimed = battle.current_action().and_then(|id| battle.aimed_action(id));
    Ok(aimed.ok_or("no action is in progress")?.clone())
}

/// An action as it stands before the rules have aimed it.
fn not_yet_aimed(actor: ActorId, action: Action) -> AimedAction {
    match action.aim {
        Aim::At(target) => AimedAction::on(actor, action, target),
        _ => AimedAction::untargeted(actor, action),
    }
}

/// Whether a listener has returned the action that it was shown, with nothing changed.
fn is_unchanged(vm: &Vm, returned: &LuaValue, shown: &AimedAction) -> BindResult<bool> {
    let returned = vm.state().export(returned, "action")?;
    let shown = vm.state().export(&vm.action_table(shown)?, "action")?;
    Ok(returned == shown)
}
