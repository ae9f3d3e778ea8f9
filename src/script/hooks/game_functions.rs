//! The functions that an author gives a game's rules to call: a formula, a skill's `run`, and `auto`.

use mlua::Value as LuaValue;

use super::scripts::{Scripts, Writes};
use super::vm::Vm;
use crate::battle::{Action, ActorId, Battle, FaultResult};
use crate::script::api::bind::arguments;
use crate::script::declarations::program::CallbackId;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::actor_handle;

/// What `actor.state.rates` says of one name.
pub(crate) enum ScriptedRate {
    /// No script has touched the actor's `state`, so its rates are as declared.
    AsDeclared,
    Absent,
    Given(f64),
}

fn call_formula(vm: &Vm, callback: CallbackId, user: ActorId, target: ActorId) -> BindResult<f64> {
    let returned: LuaValue = vm.call(callback, (actor_handle(user), actor_handle(target)))?;
    Ok(arguments::finite(&returned, "the returned amount")?)
}

fn call_auto(vm: &Vm, callback: CallbackId, actor: ActorId) -> BindResult<Option<Action>> {
    match vm.call_on(callback, actor, ())? {
        LuaValue::Nil => Ok(None),
        table => Ok(Some(vm.read_action(actor, &table)?)),
    }
}

impl Scripts {
    /// Calls `callback(user, target)` as a part of the fight.
    pub(crate) fn work_out(
        &self,
        battle: &mut Battle,
        callback: CallbackId,
        user: ActorId,
        target: ActorId,
    ) -> FaultResult<f64> {
        self.run_hook(battle, callback, user, |vm| call_formula(vm, callback, user, target))
    }

    /// Calls `callback(user, target)` for a player, so that the call leaves no trace.
    pub(crate) fn estimate(
        &self,
        battle: &mut Battle,
        callback: CallbackId,
        user: ActorId,
        target: ActorId,
    ) -> FaultResult<f64> {
        self.read_only(battle, Some(callback), Some(user), |vm| call_formula(vm, callback, user, target))
    }

    /// Calls `callback(user, battle, target)`.
    pub(crate) fn run_on(
        &self,
        battle: &mut Battle,
        callback: CallbackId,
        user: ActorId,
        target: ActorId,
    ) -> FaultResult {
        self.run_hook(battle, callback, user, |vm| vm.call_on(callback, user, actor_handle(target)))
    }

    /// The order that an `auto` function gives a hero. The function only looks.
    pub(crate) fn ask_auto_for_order(
        &self,
        battle: &mut Battle,
        auto: CallbackId,
        hero: ActorId,
    ) -> FaultResult<Action> {
        let action = self.look(battle, Writes::Noted, Some(auto), Some(hero), |vm| call_auto(vm, auto, hero))?;
        Ok(action.unwrap_or(Action::WAIT))
    }

    /// The action that an `auto` function chooses for an actor who takes no orders.
    pub(crate) fn ask_auto_for_turn(
        &self,
        battle: &mut Battle,
        auto: CallbackId,
        actor: ActorId,
    ) -> FaultResult<Option<Action>> {
        let action = self.run_hook(battle, auto, actor, |vm| call_auto(vm, auto, actor))?;
        battle.explain_choice(actor, |_| self.program().cite(auto).after("was told by "));
        Ok(action)
    }

    /// Reads `actor.state.rates[name]`, without running any script.
    pub(crate) fn scripted_rate(&self, battle: &Battle, actor: ActorId, name: &str) -> FaultResult<ScriptedRate> {
        let Some(vm) = self.vm.get() else { return Ok(ScriptedRate::AsDeclared) };
        let read = || -> mlua::Result<Option<LuaValue>> {
            let LuaValue::Table(state) = vm.states.raw_get(actor_handle(actor))? else { return Ok(None) };
            match state.raw_get("rates")? {
                LuaValue::Table(rates) => Ok(Some(rates.raw_get(name)?)),
                _ => Ok(Some(LuaValue::Nil)),
            }
        };
        match read().map_err(|error| vm.state().fault(error.into(), None))? {
            None => Ok(ScriptedRate::AsDeclared),
            Some(LuaValue::Nil) => Ok(ScriptedRate::Absent),
            Some(rate) => {
                let path = || format!("{}.state.rates.{name}", battle.id(actor));
                let rate = arguments::finite(&rate, "").map_err(|_| format!("`{}` must be a number", path()))?;
                Ok(ScriptedRate::Given(rate))
            }
        }
    }
}
