//! What whoever drives a fight may ask of its scripts, in plain data.

use mlua::{IntoLuaMulti, LightUserData, MultiValue, Value as LuaValue};
use rand_pcg::Pcg32;
use serde_json::Value;

use super::scripts::{Scripts, Writes};
use super::vm::Vm;
use crate::battle::{Action, ActorId, Battle, FaultResult};
use crate::script::api::export::{Exporter, Strictness};
use crate::script::declarations::program::{CallbackId, Program};
use crate::script::declarations::signatures::Topic;
use crate::script::sandbox::data;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::{actor_handle, battle_handle};

/// The methods that change nothing. `pick` is one too, unless its rule draws.
const READ_ONLY_METHODS: [&str; 15] = [
    "actor",
    "actors",
    "auto",
    "can",
    "care",
    "count",
    "has_status",
    "is_claimed",
    "is_offered",
    "orders",
    "rounds_since",
    "saw",
    "spell",
    "status",
    "upcoming",
];

/// What a name on an actor or the battle turns out to be.
pub(crate) enum Member {
    Field(Value),
    Method,
}

/// What one `on_encounter` returned.
enum EncounterAnswer {
    NoFight,
    Unchanged,
    Fight(String),
}

/// The handle of an actor, or with `None` of the battle.
fn handle_of(actor: Option<ActorId>) -> LightUserData {
    actor.map_or(battle_handle(), actor_handle)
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
            _ => !READ_ONLY_METHODS.contains(&method),
        }
    }

    /// A field of an actor, or with `None` of the battle.
    pub(crate) fn read(&self, battle: &mut Battle, actor: Option<ActorId>, key: &str) -> FaultResult<Member> {
        self.read_only(battle, None, actor, |vm| match vm.entries.read_member.call((handle_of(actor), key))? {
            LuaValue::Function(_) => Ok(Member::Method),
            value => Ok(Member::Field(vm.state().export_for_display(&value)?)),
        })
    }

    /// The names of the fields and methods of an actor, or with `None` of the battle.
    pub(crate) fn member_names(&self, battle: &mut Battle, actor: Option<ActorId>) -> FaultResult<Vec<String>> {
        self.read_only(battle, None, actor, |vm| Ok(vm.entries.member_names.call(handle_of(actor))?))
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
            let mut lua_arguments = MultiValue::new();
            for argument in arguments {
                lua_arguments.push_back(vm.import(argument)?);
            }
            let results: MultiValue = vm.entries.call_method.call((handle_of(actor), method, lua_arguments))?;
            results.iter().map(|result| vm.state().export_for_display(result)).collect()
        };
        if Self::changes_fight(method, arguments) {
            self.vm()?.lend_battle(battle, None, actor, call)
        } else {
            self.read_only(battle, None, actor, call)
        }
    }

    /// The order that a policy gives, which must be legal. `None` leaves the order to auto-play.
    pub(crate) fn ask_policy(
        &self,
        battle: &mut Battle,
        policy: CallbackId,
        hero: ActorId,
    ) -> FaultResult<Option<Action>> {
        self.look(battle, Writes::Noted, Some(policy), Some(hero), |vm| {
            let action = match vm.call_on(policy, hero, ())? {
                LuaValue::Nil | LuaValue::Boolean(false) => return Ok(None),
                table => vm.read_action(hero, &table)?,
            };
            if let Some(reason) = vm.state().call_kernel(|battle| Ok(battle.objection(hero, &action)?))? {
                return Err(format!("the policy's order is illegal: {reason}; ask `hero:can(action)` first").into());
            }
            if action.charge {
                return Err("an order cannot be charged".into());
            }
            Ok(Some(action))
        })
    }

    /// Shows a rolled encounter to each `on_encounter`. Gives the name of the fight to play and, if a callback named
    /// the fight, that callback. `None` means no fight. `stream` serves `math.random`.
    pub(crate) fn review_encounter(
        &self,
        scene: &str,
        formation: &str,
        stream: &mut Pcg32,
    ) -> FaultResult<Option<(String, Option<CallbackId>)>> {
        let mut fight = formation.to_owned();
        let mut named_by = None;
        for listener in self.pool.listeners(Topic::Encounter) {
            match self.ask_on_encounter(listener.callback, scene, &fight, stream)? {
                EncounterAnswer::NoFight => {
                    self.keep_storage()?;
                    return Ok(None);
                }
                EncounterAnswer::Unchanged => {}
                EncounterAnswer::Fight(name) => {
                    fight = name;
                    named_by = Some(listener.callback);
                }
            }
        }
        self.keep_storage()?;
        Ok(Some((fight, named_by)))
    }

    fn ask_on_encounter(
        &self,
        callback: CallbackId,
        scene: &str,
        fight: &str,
        stream: &mut Pcg32,
    ) -> FaultResult<EncounterAnswer> {
        let vm = self.vm()?;
        let error = match vm.call_outside_fights(callback, (scene, fight), stream) {
            Ok(LuaValue::Boolean(false)) => return Ok(EncounterAnswer::NoFight),
            Ok(LuaValue::Nil | LuaValue::Boolean(true)) => return Ok(EncounterAnswer::Unchanged),
            Ok(LuaValue::String(name)) => return Ok(EncounterAnswer::Fight(name.to_string_lossy())),
            Ok(_) => "`on_encounter` must return the name of a fight, false or nil".into(),
            Err(error) => error.into(),
        };
        Err(vm.state().fault(error, Some(callback)))
    }

    /// Calls a route's `run` with `party` as a table, and gives the table as the call has left it.
    pub(crate) fn edit_party(&self, callback: CallbackId, party: &Value, stream: &mut Pcg32) -> FaultResult<Value> {
        let vm = self.vm()?;
        let mut edit = || -> BindResult<Value> {
            let table = data::import(vm.lua(), party, &|_| None)?;
            vm.call_outside_fights(callback, &table, stream)?;
            Ok(Exporter::new(vm.state(), Strictness::Plain).export(&table, "party")?)
        };
        let edited = edit().map_err(|error| vm.state().fault(error, Some(callback)))?;
        self.keep_storage()?;
        Ok(edited)
    }
}

impl Vm {
    /// Calls a callback that has no battle. `stream` serves `math.random`.
    fn call_outside_fights(
        &self,
        callback: CallbackId,
        arguments: impl IntoLuaMulti,
        stream: &mut Pcg32,
    ) -> mlua::Result<LuaValue> {
        let state = self.state();
        state.meter.begin_call();
        std::mem::swap(stream, &mut state.stream_outside_fights.borrow_mut());
        let returned = state.meter.stopwatch.timed(|| self.entries.call.call((callback.0, arguments)));
        std::mem::swap(stream, &mut state.stream_outside_fights.borrow_mut());
        returned
    }
}
