//! What whoever drives a fight may ask of its scripts, in plain data.

use std::ops::ControlFlow;

use mlua::{MultiValue, Value as LuaValue};
use rand_pcg::Pcg32;
use serde_json::Value;

use super::kernel::{call_on, returned_action};
use super::pool::Scripts;
use super::vm::Vm;
use crate::battle::{Action, ActorId, Battle, FaultResult};
use crate::script::declarations::program::{CallbackId, Program};
use crate::script::declarations::signatures::Topic;
use crate::script::sandbox::data::Strictness;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::{actor_handle, battle_handle};

/// The methods that change nothing. `pick` is one too, unless its rule draws.
const LOOKING_METHODS: [&str; 12] = [
    "auto",
    "is_offered",
    "saw",
    "has_status",
    "status",
    "orders",
    "can",
    "actor",
    "actors",
    "spell",
    "count",
    "upcoming",
];

/// What a name on an actor or the battle turns out to be.
pub(crate) enum Member {
    Field(Value),
    Method,
}

fn receiver(actor: Option<ActorId>) -> mlua::LightUserData {
    actor.map_or(battle_handle(), actor_handle)
}

pub(in crate::script) fn displayed(vm: &Vm, value: &LuaValue) -> BindResult<Value> {
    Ok(vm.shared().view(|battle| vm.shared().export_from(battle, value, "result", Strictness::Display))??)
}

impl Program {
    pub(crate) fn reviews_encounters(&self) -> bool {
        self.listeners.iter().any(|listener| listener.topic == Topic::Encounter)
    }
}

impl Scripts {
    /// Whether calling `method` belongs in a fight's history.
    pub(crate) fn changes_fight(method: &str, arguments: &[Value]) -> bool {
        match method {
            "pick" => arguments.first().is_some_and(|rule| rule == "random"),
            _ => !LOOKING_METHODS.contains(&method),
        }
    }

    /// A field of an actor, or with `None` of the battle.
    pub(crate) fn read(&self, battle: &mut Battle, actor: Option<ActorId>, key: &str) -> FaultResult<Member> {
        self.look(battle, None, actor, |vm| match vm.entries.read.call((receiver(actor), key))? {
            LuaValue::Function(_) => Ok(Member::Method),
            value => displayed(vm, &value).map(Member::Field),
        })
    }

    /// The names of the fields and methods of an actor, or with `None` of the battle.
    pub(crate) fn member_names(&self, battle: &mut Battle, actor: Option<ActorId>) -> FaultResult<Vec<String>> {
        self.look(battle, None, actor, |vm| Ok(vm.entries.names.call(receiver(actor))?))
    }

    /// Calls a method of an actor, or with `None` of the battle, as a script would.
    pub(crate) fn invoke(
        &self,
        battle: &mut Battle,
        actor: Option<ActorId>,
        method: &str,
        arguments: &[Value],
    ) -> FaultResult<Vec<Value>> {
        let call = |vm: &Vm| {
            let arguments = arguments.iter().map(|argument| vm.shared().import(vm.lua(), argument));
            let arguments = arguments.collect::<BindResult<MultiValue>>()?;
            let results: MultiValue = vm.entries.invoke.call((receiver(actor), method, arguments))?;
            results.iter().map(|result| displayed(vm, result)).collect()
        };
        if Self::changes_fight(method, arguments) {
            self.vm()?.with_battle(battle, None, actor, call)
        } else {
            self.look(battle, None, actor, call)
        }
    }

    /// The order that a policy gives, checked. `None` leaves it to auto-play.
    pub(crate) fn ask_policy(
        &self,
        battle: &mut Battle,
        policy: CallbackId,
        hero: ActorId,
    ) -> FaultResult<Option<Action>> {
        self.look(battle, Some(policy), Some(hero), |vm| {
            let action = match call_on(vm, policy.0, hero, ())? {
                LuaValue::Nil | LuaValue::Boolean(false) => return Ok(None),
                action => returned_action(vm, hero, &action)?,
            };
            match vm.shared().call_kernel(|battle| Ok(battle.objection(hero, &action)?))? {
                None if action.charge => Err("an order cannot be charged".into()),
                None => Ok(Some(action)),
                Some(reason) => {
                    Err(format!("the policy's order is illegal: {reason}; ask `hero:can(action)` first").into())
                }
            }
        })
    }

    /// Each pack's `storage` at this point of the fight.
    pub(crate) fn storage_now(&self, battle: &mut Battle) -> FaultResult<crate::script::hooks::pool::Storage> {
        let mut storage = (*self.storage()).clone();
        self.look(battle, None, None, |vm| {
            for pair in vm.entries.storages.call::<mlua::Table>(())?.pairs() {
                let (pack, table): (usize, LuaValue) = pair?;
                let id = self.program().library.pack_id(Some(pack)).unwrap_or_default();
                storage.insert(id.to_owned(), displayed(vm, &table)?);
            }
            Ok(())
        })?;
        Ok(storage)
    }

    /// Shows a rolled encounter to `on_encounter`. The result is the fight to play and the pack that named it, if
    /// one did; `None` means no fight. `stream` serves `math.random`.
    pub(crate) fn review_encounter(
        &self,
        scene: &str,
        formation: &str,
        stream: &mut Pcg32,
    ) -> FaultResult<Option<(String, Option<CallbackId>)>> {
        let mut chosen = (formation.to_owned(), None);
        for listener in self.pool.listeners(Topic::Encounter) {
            let (vm, id) = (self.vm()?, listener.callback);
            vm.shared().meter.begin_call();
            std::mem::swap(stream, &mut vm.shared().fallback_stream.borrow_mut());
            let answer = vm.shared().meter.stopwatch.timed(|| vm.entries.call.call((id.0, scene, chosen.0.as_str())));
            std::mem::swap(stream, &mut vm.shared().fallback_stream.borrow_mut());
            let flow = answer.map_err(Into::into).and_then(|answer: LuaValue| match answer {
                LuaValue::Boolean(false) => Ok(ControlFlow::Break(())),
                LuaValue::Nil | LuaValue::Boolean(true) => Ok(ControlFlow::Continue(None)),
                LuaValue::String(name) => Ok(ControlFlow::Continue(Some(name.to_string_lossy()))),
                _ => Err("`on_encounter` must return the name of a fight, false or nil".into()),
            });
            match flow.map_err(|failed| vm.shared().fault(failed, Some(id)))? {
                ControlFlow::Break(()) => return self.keep_storage().map(|()| None),
                ControlFlow::Continue(name) => chosen = name.map_or(chosen, |name| (name, Some(id))),
            }
        }
        self.keep_storage().map(|()| Some(chosen))
    }
}
