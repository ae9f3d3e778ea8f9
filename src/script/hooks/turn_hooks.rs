//! Who decides a scripted turn: a status, a charge, `on_turn`, a timeline, a phase's moves or `on_choice`.

use std::mem::discriminant;
use std::ops::ControlFlow;

use mlua::{Function, Value as LuaValue};
use serde_json::Value;

use super::listeners::Subject;
use super::scripts::Scripts;
use super::vm::Vm;
use crate::battle::{Action, ActorId, Battle, FaultResult, Fields, Hook};
use crate::script::api::bind::arguments;
use crate::script::declarations::program::CallbackId;
use crate::script::declarations::signatures::Topic;
use crate::script::sandbox::data;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::actor_handle;

const ON_TURN: Topic = Topic::Actor(Hook::OnTurn);
const ON_CHOICE: Topic = Topic::Actor(Hook::OnChoice);

/// An action, and the callback that returned it.
#[derive(Clone, Copy)]
struct Choice {
    action: Action,
    chooser: CallbackId,
}

impl Scripts {
    /// The action that scripts choose for `actor`'s turn. `None` leaves the choice to the game's rules.
    pub(super) fn choose_turn(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Option<Action>> {
        let boss = self.boss(battle, actor);
        if boss.is_some_and(|boss| boss.has_phases) {
            self.begin_due_phases(battle, actor)?;
        }
        if !battle[actor].statuses.is_empty() {
            let forced = if self.pool.hears(ON_TURN) { self.ask_statuses(battle, actor)? } else { None };
            if forced.is_some() || !battle.can_act(actor) {
                return Ok(forced);
            }
        }
        if let Some(charged) = battle[actor].charging {
            return self.release_charge(battle, actor, charged).map(Some);
        }
        if let Some(planned) = battle[actor].plan {
            return Ok(Some(planned));
        }
        self.choose_own_action(battle, actor)
    }

    /// What `actor`'s `on_turn`, timeline or moves choose. Its statuses and a charge have no say here.
    pub(super) fn choose_own_action(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Option<Action>> {
        let boss = self.boss(battle, actor);
        let has_on_turn = self.pool.interest.contains(Hook::OnTurn) || boss.is_some_and(|boss| boss.has_on_turn);
        if has_on_turn && let Some(action) = self.ask_own_listeners(battle, actor)? {
            return Ok(Some(action));
        }
        let Some(boss) = boss else { return Ok(None) };
        if !boss.has_turns || !battle.is_standing(actor) {
            return Ok(None);
        }
        if boss.has_timeline
            && let Some(action) = self.ask_boss_runtime(battle, actor, |vm| &vm.entries.play_timeline)?
        {
            return Ok(Some(action));
        }
        self.pick_move(battle, actor)
    }

    /// Calls the `on_turn` of every status, so that a poison still ticks beside a stun. The first action counts.
    #[inline(never)]
    fn ask_statuses(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Option<Action>> {
        let mut first_choice = None;
        self.tell_listeners(battle, ON_TURN, Subject::Statuses(actor), |vm, callback| {
            let choice = ask_on_turn(vm, callback, actor)?;
            first_choice = first_choice.or(choice);
            Ok(())
        })?;
        let Some(choice) = first_choice else { return Ok(None) };
        Ok(Some(Action { keeps_charge: true, ..self.accept(battle, actor, choice) }))
    }

    /// Calls each `on_turn` that belongs to no status, until one returns an action.
    fn ask_own_listeners(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Option<Action>> {
        let choice = self.ask_listeners(battle, ON_TURN, Subject::WithoutStatuses(actor), |vm, callback| {
            match ask_on_turn(vm, callback, actor)? {
                Some(choice) => Ok(ControlFlow::Break(choice)),
                None => Ok(ControlFlow::Continue(())),
            }
        })?;
        Ok(choice.map(|choice| self.accept(battle, actor, choice)))
    }

    /// The action that `actor` charged last turn. A script's charge is aimed only now; `charged` is the kernel's copy.
    fn release_charge(&self, battle: &mut Battle, actor: ActorId, charged: Action) -> FaultResult<Action> {
        battle.explain_choice(actor, |_| "releases the move that it charged last turn".to_owned());
        if let Some(listed) = self.release_listed_move(battle, actor)? {
            return Ok(listed);
        }
        let scripted = self.ask_boss_runtime(battle, actor, |vm| &vm.entries.release_charge)?;
        Ok(scripted.unwrap_or(charged))
    }

    #[inline(never)]
    fn ask_boss_runtime(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        entry: fn(&Vm) -> &Function,
    ) -> FaultResult<Option<Action>> {
        self.call_boss_runtime(battle, actor, |vm| {
            let answer = entry(vm).call(actor_handle(actor))?;
            read_answer(vm, actor, answer)
        })
    }

    /// Gives the chosen action, and names its chooser in the turn's explanation.
    fn accept(&self, battle: &mut Battle, actor: ActorId, choice: Choice) -> Action {
        battle.explain_choice(actor, |_| self.program().cite(choice.chooser).after("was told by "));
        choice.action
    }

    /// Asks each `on_choice`, those of statuses first. Each is shown a table with the fields of `facts`, which it may
    /// only read, and of `kept`, which it may change.
    pub(super) fn review_choice(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        facts: &Value,
        kept: &mut Value,
    ) -> FaultResult<Option<Action>> {
        for subject in [Subject::Statuses(actor), Subject::WithoutStatuses(actor)] {
            let ask = |vm: &Vm, callback| ask_on_choice(vm, callback, actor, facts, kept);
            if let Some(choice) = self.ask_listeners(battle, ON_CHOICE, subject, ask)? {
                return Ok(Some(self.accept(battle, actor, choice)));
            }
        }
        Ok(None)
    }
}

fn ask_on_turn(vm: &Vm, callback: CallbackId, actor: ActorId) -> BindResult<Option<Choice>> {
    let answer = vm.entries.ask_on_turn.call((callback.0, actor_handle(actor)))?;
    let action = read_answer(vm, actor, answer)?;
    Ok(action.map(|action| Choice { action, chooser: callback }))
}

/// Reads what a function of `lua/boss/turns.lua` returned: nil, an action table, or `true` for a timeline's proposal.
fn read_answer(vm: &Vm, actor: ActorId, answer: LuaValue) -> BindResult<Option<Action>> {
    let action = match answer {
        LuaValue::Nil => None,
        LuaValue::Boolean(_) => vm.state().boss.proposed_action.take(),
        table => Some(vm.read_action(actor, &table)?),
    };
    // A script's charge replaces a listed move's charge that was interrupted.
    if action.is_some_and(|action| action.charge) {
        vm.state().boss.moves(actor).charged = None;
    }
    Ok(action)
}

fn ask_on_choice(
    vm: &Vm,
    callback: CallbackId,
    actor: ActorId,
    facts: &Value,
    kept: &mut Value,
) -> BindResult<ControlFlow<Choice>> {
    let mut shown = Fields::new();
    for part in [facts, kept] {
        if let Some(fields) = part.as_object() {
            shown.extend(fields.clone());
        }
    }
    let turn = vm.import(&Value::Object(shown.clone()))?;
    let returned: LuaValue = vm.call_on(callback, actor, &turn)?;
    copy_changes(vm, &turn, &shown, kept)?;
    if returned.is_nil() {
        return Ok(ControlFlow::Continue(()));
    }
    let action = vm.read_action(actor, &returned)?;
    if action.charge {
        return Err("`on_choice` cannot charge; return the charge from `on_turn`".into());
    }
    Ok(ControlFlow::Break(Choice { action, chooser: callback }))
}

/// Copies into `kept` the changes that an `on_choice` has made to its table `turn`, which began as `shown`.
fn copy_changes(vm: &Vm, turn: &LuaValue, shown: &Fields, kept: &mut Value) -> BindResult {
    let known_keys: Vec<&str> = shown.keys().map(String::as_str).collect();
    let mut fields = arguments::options(vm.state().export(turn, "turn")?, &known_keys)?;
    for (key, old) in shown {
        let new = fields.shift_remove(key).unwrap_or(Value::Null);
        match kept.get_mut(key) {
            Some(kept_value) if discriminant(old) == discriminant(&new) => *kept_value = new,
            Some(_) => {
                let wanted = if old.is_number() { "a number" } else { "true or false" };
                return Err(format!("`turn.{key}` must be {wanted}, not {}", data::described(&new)).into());
            }
            None if new == *old => {}
            None => return Err(format!("`turn.{key}` is read-only").into()),
        }
    }
    Ok(())
}
