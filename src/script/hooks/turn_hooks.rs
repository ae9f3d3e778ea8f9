//! Who decides a scripted turn: a status, a charge, `on_turn`, the boss library or `on_choice`.

use std::ops::ControlFlow;

use mlua::{Function, Value as LuaValue};
use serde_json::Value;

use super::kernel::{Subject, call_on, returned_action};
use super::pool::Scripts;
use super::vm::Vm;
use crate::battle::{Action, ActorId, Battle, FaultResult, Fields, Hook, Side};
use crate::script::api::bind::arguments;
use crate::script::declarations::program::{CallbackId, PhaseRule};
use crate::script::declarations::signatures::Topic;
use crate::script::sandbox::data;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::actor_handle;

const ON_TURN: Topic = Topic::Actor(Hook::OnTurn);

impl Scripts {
    /// Asks the library for a phase check, if a rule may hold.
    pub(in crate::script) fn check_phases(&self, battle: &mut Battle, actor: ActorId) -> FaultResult {
        let Some(boss) = self.boss(battle, actor) else { return Ok(()) };
        let ((hp, max_hp), round) = (battle.hp(actor), battle.round);
        let next = boss.next_rules.get(battle[actor].phase as usize).copied().flatten();
        let is_enraged = || self.vm.get().is_some_and(|vm| vm.shared().boss.moves(actor).is_enraged);
        let enrage = boss.enrage_rule.filter(|_| !is_enraged());
        let rules = [next, enrage].map(|rule| rule.unwrap_or(PhaseRule::NEVER));
        let can_fall = rules.iter().any(|rule| rule.allies_down != PhaseRule::NEVER.allies_down);
        let fallen = can_fall.then(|| battle.fallen(Side::Monsters));
        let is_met = |rule: &PhaseRule| {
            hp * 100 < max_hp * rule.hp_below_pct || round >= rule.round || fallen >= Some(rule.allies_down as usize)
        };
        let asked = rules[0].callback;
        let answer = asked.map(|id| self.ask_when(battle, actor, id)).transpose()?;
        if answer != Some(true) && !rules.iter().any(is_met) && rules[1].callback.is_none() {
            return Ok(());
        }
        std::hint::cold_path();
        let (fallen, asked) = (fallen.unwrap_or_else(|| battle.fallen(Side::Monsters)), asked.map(|id| id.0));
        self.library(battle, actor, |vm| {
            Ok(vm.entries.check_phases.call((actor_handle(actor), hp, max_hp, round, fallen, asked, answer))?)
        })
    }

    #[inline(never)]
    fn ask_when(&self, battle: &mut Battle, actor: ActorId, id: CallbackId) -> FaultResult<bool> {
        self.vm()?.with_battle(battle, Some(id), Some(actor), |vm| call_on(vm, id.0, actor, ()))
    }

    #[inline(never)]
    fn library_choice(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        entry: fn(&Vm) -> &Function,
    ) -> FaultResult<Option<Action>> {
        self.library(battle, actor, |vm| read_choice(vm, actor, entry(vm).call(actor_handle(actor))?))
    }

    pub(in crate::script) fn choose_turn(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Option<Action>> {
        let boss = self.boss(battle, actor);
        if boss.is_some_and(|boss| boss.has_phases) {
            self.check_phases(battle, actor)?;
        }
        if !battle[actor].statuses.is_empty() {
            let action = if self.pool.hears(ON_TURN) { self.ask_statuses(battle, actor)? } else { None };
            if action.is_some() || !battle.can_act(actor) {
                return Ok(action);
            }
        }
        if let Some(charged) = battle[actor].charging {
            battle.explain_choice(actor, |_| "releases the move that it charged last turn".to_owned());
            return match self.release_move(battle, actor)? {
                None => Ok(self.library_choice(battle, actor, |vm| &vm.entries.release)?.or(Some(charged))),
                released => Ok(released),
            };
        }
        let subject = Subject::WithoutStatuses(actor);
        let ask = |vm: &Vm, id| Ok(ask_on_turn(vm, id, actor)?.map_or(ControlFlow::Continue(()), ControlFlow::Break));
        let is_heard = self.pool.interest.contains(Hook::OnTurn) || boss.is_some_and(|it| it.has_on_turn);
        let chosen = if is_heard { self.each(battle, ON_TURN, subject, ask)? } else { None };
        if chosen.is_none() && boss.is_some_and(|boss| boss.has_turns) && battle.is_standing(actor) {
            if boss.is_some_and(|boss| boss.has_timeline)
                && let Some(action) = self.library_choice(battle, actor, |vm| &vm.entries.play_timeline)?
            {
                return Ok(Some(action));
            }
            return self.pick_move(battle, actor);
        }
        Ok(self.credit(battle, actor, chosen))
    }

    /// Every status has its `on_turn`, so that a poison still ticks beside a stun. The first action counts.
    #[inline(never)]
    fn ask_statuses(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Option<Action>> {
        let mut chosen = None;
        self.each::<()>(battle, ON_TURN, Subject::Statuses(actor), |vm, id| {
            chosen = chosen.or(ask_on_turn(vm, id, actor)?);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(self.credit(battle, actor, chosen).map(|action| Action { keeps_charge: true, ..action }))
    }

    fn credit(&self, battle: &mut Battle, actor: ActorId, chosen: Option<(Action, CallbackId)>) -> Option<Action> {
        let (action, id) = chosen?;
        battle.explain_choice(actor, |_| format!("was told by {}", self.program().cite(id)));
        Some(action)
    }

    pub(in crate::script) fn review_choice(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        facts: &Value,
        kept: &mut Value,
    ) -> FaultResult<Option<Action>> {
        let mut ask = |vm: &Vm, id| {
            let shown: Fields = [facts, &*kept]
                .into_iter()
                .filter_map(Value::as_object)
                .flatten()
                .map(|(key, value)| (key.clone(), value.clone()))
                .collect();
            let turn = vm.shared().import(vm.lua(), &Value::Object(shown.clone()))?;
            let returned: LuaValue = call_on(vm, id, actor, &turn)?;
            read_turn(vm, &turn, &shown, kept)?;
            if returned.is_nil() {
                return Ok(ControlFlow::Continue(()));
            }
            match returned_action(vm, actor, &returned)? {
                action if action.charge => Err("`on_choice` cannot charge; return the charge from `on_turn`".into()),
                action => Ok(ControlFlow::Break((action, CallbackId(id)))),
            }
        };
        let topic = Topic::Actor(Hook::OnChoice);
        let chosen = match self.each(battle, topic, Subject::Statuses(actor), &mut ask)? {
            None => self.each(battle, topic, Subject::WithoutStatuses(actor), &mut ask)?,
            chosen => chosen,
        };
        Ok(self.credit(battle, actor, chosen))
    }
}

fn ask_on_turn(vm: &Vm, id: u32, actor: ActorId) -> BindResult<Option<(Action, CallbackId)>> {
    let action = read_choice(vm, actor, vm.entries.choose.call((id, actor_handle(actor)))?)?;
    Ok(action.map(|action| (action, CallbackId(id))))
}

/// A choice as `lua/boss/turns.lua` gives it.
fn read_choice(vm: &Vm, actor: ActorId, choice: LuaValue) -> BindResult<Option<Action>> {
    let action = match choice {
        LuaValue::Nil => None,
        LuaValue::Boolean(_) => vm.shared().boss.proposed.take(),
        table => Some(returned_action(vm, actor, &table)?),
    };
    if action.is_some_and(|action| action.charge) {
        vm.shared().boss.moves(actor).charged = None;
    }
    Ok(action)
}

/// Copies into `kept` what `on_choice` has left in those fields of its table.
fn read_turn(vm: &Vm, table: &LuaValue, shown: &Fields, kept: &mut Value) -> BindResult<()> {
    let known: Vec<&str> = shown.keys().map(String::as_str).collect();
    let mut fields = arguments::options(vm.shared().export(table, "turn")?, &known)?;
    for (key, old) in shown {
        let new = fields.shift_remove(key).unwrap_or_default();
        match kept.get_mut(key) {
            Some(place) if std::mem::discriminant(old) == std::mem::discriminant(&new) => *place = new,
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
