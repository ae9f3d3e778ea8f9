//! The kernel's hooks, answered by the scripts' listeners and the boss library.

use std::ops::ControlFlow;
use std::rc::Rc;

use mlua::{FromLuaMulti, IntoLuaMulti, Table, Value as LuaValue};
use serde_json::{Value, json};

use super::pool::Scripts;
use super::vm::Vm;
use crate::battle::{
    Action, ActorId, AimedAction, Battle, FaultResult, Hit, Hook, HookSet, Hooks, MAX_POINTS, Milestone, Permission,
    Spoils, Status, Verdict,
};
use crate::script::api::bind::arguments;
use crate::script::declarations::program::{Audience, Boss, CallbackId, Listener};
use crate::script::declarations::signatures::Topic;
use crate::script::sandbox::data::{self, Exporter, Strictness};
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::{actor_handle, battle_handle};

/// Whom a topic concerns.
#[derive(Clone, Copy)]
pub(in crate::script) enum Subject {
    Battle,
    Actor(ActorId),
    /// An actor, for the listeners of its statuses alone.
    Statuses(ActorId),
    /// An actor, for all its other listeners.
    WithoutStatuses(ActorId),
    /// One status of an actor, whether or not it still holds.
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
}

impl Scripts {
    pub(in crate::script) fn boss(&self, battle: &Battle, actor: ActorId) -> Option<&Boss> {
        self.program().boss(battle[actor].template)
    }

    /// The next listener in load order. Each is looked up afresh, since the one before may have changed a status.
    pub(in crate::script) fn listener_after(
        &self,
        battle: &Battle,
        topic: Topic,
        subject: Subject,
        last: CallbackId,
    ) -> Option<CallbackId> {
        let hears = |listener: &&Listener| {
            listener.topic == topic
                && listener.callback > last
                && match (listener.audience, subject) {
                    (Audience::Holders(status), Subject::Status(_, concerned)) => status == concerned,
                    (Audience::Holders(status), Subject::Actor(actor) | Subject::Statuses(actor)) => {
                        battle[actor].has(status)
                    }
                    (Audience::Holders(_), Subject::WithoutStatuses(_)) | (_, Subject::Statuses(_)) => false,
                    _ => true,
                }
        };
        let own = subject.actor().and_then(|actor| self.boss(battle, actor)?.listeners.iter().find(hears));
        own.into_iter().chain(self.pool.listeners(topic).find(hears)).map(|listener| listener.callback).min()
    }

    /// Runs `call` for each listener until one breaks.
    pub(in crate::script) fn each<B>(
        &self,
        battle: &mut Battle,
        topic: Topic,
        subject: Subject,
        mut call: impl FnMut(&Vm, u32) -> BindResult<ControlFlow<B>>,
    ) -> FaultResult<Option<B>> {
        let mut last = CallbackId(0);
        while let Some(callback) = self.listener_after(battle, topic, subject, last) {
            last = callback;
            let recorded = battle.events.len();
            let flow = self.vm()?.with_battle(battle, Some(callback), subject.actor(), |vm| call(vm, callback.0))?;
            if let ControlFlow::Break(result) = flow {
                return Ok(Some(result));
            } else if topic.is_a_step_of_its_own() && battle.settle_if_side_down(recorded)? {
                break;
            }
        }
        Ok(None)
    }

    /// Calls every listener with `(self, battle, extra)`, or `(battle, extra)`, and ignores what they return.
    #[inline(never)]
    fn tell(&self, battle: &mut Battle, topic: Topic, subject: Subject, extra: &Value) -> FaultResult {
        let told = self.each::<()>(battle, topic, subject, |vm, id| {
            let extra = if extra.is_null() { LuaValue::Nil } else { vm.shared().import(vm.lua(), extra)? };
            match subject.actor() {
                Some(actor) => call_on::<()>(vm, id, actor, extra)?,
                None => vm.call::<()>(id, (battle_handle(), extra))?,
            }
            Ok(ControlFlow::Continue(()))
        });
        told.map(drop)
    }

    fn tell_hit(&self, battle: &mut Battle, hook: Hook, actor: ActorId, hit: &Hit) -> FaultResult {
        let told = self.each::<()>(battle, Topic::Actor(hook), Subject::Actor(actor), |vm, id| {
            call_with_hit::<()>(vm, id, actor, hit).map(ControlFlow::Continue)
        });
        told.map(drop)
    }

    fn review_amount(&self, battle: &mut Battle, hook: Hook, first: &Hit) -> FaultResult<Verdict<i64>> {
        let (mut hit, is_explained, mut effects) = (*first, battle.is_explained(), Vec::new());
        let cancelled = self.each(battle, Topic::Actor(hook), Subject::Actor(hit.target), |vm, id| {
            let amount = match call_with_hit(vm, id, hit.target, &hit)? {
                LuaValue::Boolean(false) => None,
                LuaValue::Nil | LuaValue::Boolean(true) => Some(hit.amount),
                amount => Some(arguments::whole(&amount, "the returned amount")?.clamp(0, MAX_POINTS)),
            };
            effects.extend(is_explained.then_some((CallbackId(id), hit.amount, amount)));
            hit.amount = amount.unwrap_or(0);
            Ok(amount.map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(())))
        })?;
        // Noted after them all, or a hit that a later handler deals would take these lines.
        let noun = if hook == Hook::BeforeHeal { "heal" } else { "hit" };
        for (id, before, after) in effects {
            let line = |_: &Battle| match after {
                None => self.program().effect(id, &format!("cancels the {noun}")),
                Some(after) if after == before => self.program().effect(id, &format!("leaves it at {before}")),
                Some(after) => self.program().effect(id, &format!("makes {before} into {after}")),
            };
            match hook {
                Hook::BeforeHeal => battle.explain_effect(hit.target, line),
                _ => battle.explain_hit(hit.target, line),
            }
        }
        Ok(cancelled.map_or(Verdict::Replace(hit.amount), |()| Verdict::Cancel))
    }

    /// Runs the boss library for `actor`.
    pub(in crate::script) fn library<T>(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        call: impl FnOnce(&Vm) -> BindResult<T>,
    ) -> FaultResult<T> {
        let counted_as = self.boss(battle, actor).and_then(|boss| boss.library);
        self.vm()?.with_battle(battle, counted_as, Some(actor), |vm| {
            let shared = vm.shared();
            let Some(id) = counted_as.filter(|_| self.pool.profiling) else { return call(vm) };
            shared.profiler.borrow_mut().cost(id).calls += 1;
            shared.profiler.borrow_mut().enter(id, shared.meter.steps());
            let result = call(vm);
            shared.profiler.borrow_mut().leave(shared.meter.steps());
            result
        })
    }

    /// Keeps what the scripts have put in `storage`.
    #[inline(never)]
    pub(in crate::script) fn keep_storage(&self) -> FaultResult {
        let Some(vm) = self.vm.get().filter(|vm| vm.shared().storage_used.get()) else { return Ok(()) };
        let used = || vm.entries.storages.call::<Table>(())?.pairs().collect::<mlua::Result<Vec<(usize, LuaValue)>>>();
        let mut used = used().map_err(|error| vm.shared().fault(error.into(), None))?;
        used.sort_by_key(|(pack, _)| *pack);
        for (pack, table) in used {
            let id = self.program().library.pack_id(Some(pack)).unwrap_or_default();
            let mut losses = crate::script::sandbox::storage_losses::Losses::default();
            let exporter = Exporter::new(Strictness::Plain, &vm.shared().meter, &|_| None);
            let kept = exporter.noting(&mut losses).export(&table, "storage");
            let warnings = losses.warnings.iter().map(|loss| format!("warning: {loss} (in the pack `{id}`)"));
            self.storage_warnings.borrow_mut().extend(warnings);
            let kept = kept.map_err(|refusal| format!("{refusal} (in the pack `{id}`)"))?;
            Rc::make_mut(&mut self.storage.borrow_mut()).insert(id.to_owned(), kept);
        }
        Ok(())
    }
}

fn call_with_hit<R: FromLuaMulti>(vm: &Vm, id: u32, actor: ActorId, hit: &Hit) -> BindResult<R> {
    let (source, target, aimed) =
        (hit.source.map(actor_handle), actor_handle(hit.target), hit.aimed.map(|aimed| aimed.0));
    let arguments = (
        id,
        actor_handle(actor),
        source,
        target,
        hit.amount,
        hit.element,
        hit.kind as u8,
        aimed,
        (hit.lost > 0).then_some(hit.lost),
    );
    Ok(vm.entries.call_with_hit.call(arguments)?)
}

pub(in crate::script) fn call_on<R: FromLuaMulti>(
    vm: &Vm,
    id: u32,
    actor: ActorId,
    rest: impl IntoLuaMulti,
) -> BindResult<R> {
    vm.call(id, (actor_handle(actor), battle_handle(), rest))
}

/// An action table that a callback returned.
pub(in crate::script) fn returned_action(vm: &Vm, actor: ActorId, action: &LuaValue) -> BindResult<Action> {
    let (shared, pack) = (vm.shared(), vm.shared().running_pack());
    Ok(shared.view(|battle| arguments::action(shared, battle, actor, action, pack))??)
}

fn read_spoils(vm: &Vm, table: &LuaValue) -> BindResult<Spoils> {
    let (shared, from) = (vm.shared(), vm.shared().running_pack_id());
    let fields = arguments::options(shared.export(table, "spoils")?, &["exp", "gold", "items"])?;
    let amount = |key: &str| {
        let value = fields.get(key).unwrap_or(&Value::Null);
        let number =
            value.as_f64().ok_or_else(|| format!("`spoils.{key}` must be a number, not {}", data::described(value)));
        number.map(|number| (number.floor() as i64).clamp(0, MAX_POINTS))
    };
    let items = fields.get("items").and_then(data::list).ok_or("`spoils.items` must be a list of items")?;
    let items = shared
        .view(|battle| items.iter().map(|item| battle.rules.item_name(item, from)).collect::<Result<_, _>>())??;
    Ok(Spoils { exp: amount("exp")?, gold: amount("gold")?, items })
}

impl Hooks for Scripts {
    fn interest(&self, battle: &Battle, actor: ActorId) -> HookSet {
        let own = self.boss(battle, actor).map_or(HookSet::NONE, |boss| boss.interest);
        let statuses = battle[actor].statuses.iter().filter_map(|status| self.program().statuses.get(status));
        statuses.fold(own.union(self.pool.interest), |interest, status| interest.union(status.interest))
    }

    fn on_arrive(&self, battle: &mut Battle, actor: ActorId) -> FaultResult {
        self.tell(battle, Topic::Actor(Hook::OnArrive), Subject::Actor(actor), &Value::Null)
    }

    fn before_round(&self, battle: &mut Battle, actor: ActorId) -> FaultResult {
        if battle.is_standing(actor) { self.check_phases(battle, actor) } else { Ok(()) }
    }

    fn on_round(&self, battle: &mut Battle, actor: ActorId) -> FaultResult {
        self.tell(battle, Topic::Actor(Hook::OnRound), Subject::Actor(actor), &Value::Null)
    }

    fn on_turn(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Option<Action>> {
        self.choose_turn(battle, actor)
    }

    fn on_choice(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        facts: &Value,
        kept: &mut Value,
    ) -> FaultResult<Option<Action>> {
        self.review_choice(battle, actor, facts, kept)
    }

    fn before_damage(&self, battle: &mut Battle, hit: &Hit) -> FaultResult<Verdict<i64>> {
        self.review_amount(battle, Hook::BeforeDamage, hit)
    }

    fn on_lethal(&self, battle: &mut Battle, hit: &Hit) -> FaultResult<bool> {
        let actor = hit.target;
        if self.boss(battle, actor).is_some_and(|boss| boss.has_last_stand)
            && self.library(battle, actor, |vm| Ok(vm.entries.stands_last.call(actor_handle(actor))?))?
        {
            return Ok(true);
        }
        let held = self.each(battle, Topic::Actor(Hook::OnLethal), Subject::Actor(actor), |vm, id| {
            let holds: bool = call_with_hit(vm, id, actor, hit)?;
            Ok(if holds { ControlFlow::Break(CallbackId(id)) } else { ControlFlow::Continue(()) })
        })?;
        held.inspect(|id| battle.explain_hit(actor, |_| self.program().effect(*id, "keeps it standing")));
        Ok(held.is_some())
    }

    fn on_damage(&self, battle: &mut Battle, hit: &Hit) -> FaultResult {
        self.tell_hit(battle, Hook::OnDamage, hit.target, hit)
    }

    fn on_dealt(&self, battle: &mut Battle, actor: ActorId, hit: &Hit) -> FaultResult {
        self.tell_hit(battle, Hook::OnDealt, actor, hit)
    }

    fn before_heal(&self, battle: &mut Battle, hit: &Hit) -> FaultResult<Verdict<i64>> {
        self.review_amount(battle, Hook::BeforeHeal, hit)
    }

    fn on_heal(&self, battle: &mut Battle, hit: &Hit) -> FaultResult {
        self.tell_hit(battle, Hook::OnHeal, hit.target, hit)
    }

    fn resists_death(&self, battle: &Battle, actor: ActorId) -> bool {
        self.boss(battle, actor).is_some_and(|boss| boss.resists_death)
    }

    fn before_status(&self, battle: &mut Battle, actor: ActorId, status: &str) -> FaultResult<bool> {
        if self.boss(battle, actor).is_some_and(|boss| boss.has_immunities)
            && self.library(battle, actor, |vm| Ok(vm.entries.is_immune.call((actor_handle(actor), status))?))?
        {
            return Ok(false);
        }
        let stopped = self.each(battle, Topic::Actor(Hook::BeforeStatus), Subject::Actor(actor), |vm, id| {
            let is_refused = call_on::<LuaValue>(vm, id, actor, status)? == LuaValue::Boolean(false);
            Ok(if is_refused { ControlFlow::Break(CallbackId(id)) } else { ControlFlow::Continue(()) })
        })?;
        stopped.inspect(|id| battle.explain_effect(actor, |_| self.program().effect(*id, &format!("stops {status}"))));
        Ok(stopped.is_none())
    }

    fn on_down(&self, battle: &mut Battle, actor: ActorId) -> FaultResult {
        self.tell(battle, Topic::Actor(Hook::OnDown), Subject::Actor(actor), &Value::Null)
    }

    fn can_use(&self, battle: &mut Battle, actor: ActorId, action: &Action) -> FaultResult<Permission> {
        self.permission(battle, actor, action)
    }

    fn before_action(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Verdict<Action>> {
        self.review_action(battle, actor)
    }

    fn before_targeted(&self, battle: &mut Battle, target: ActorId) -> FaultResult<Verdict<ActorId>> {
        self.review_target(battle, Hook::BeforeTargeted, target)
    }

    fn before_affected(&self, battle: &mut Battle, target: ActorId) -> FaultResult<Verdict<ActorId>> {
        self.review_target(battle, Hook::BeforeAffected, target)
    }

    fn on_action(&self, battle: &mut Battle, actor: ActorId) -> FaultResult {
        self.tell_action(battle, actor)
    }

    fn run_move(&self, battle: &mut Battle, aimed: &AimedAction, target: ActorId) -> FaultResult {
        let callback = *self.program().move_callbacks.get(aimed.action.subject as usize).ok_or("no such move")?;
        let run = |vm: &Vm| call_on(vm, callback.0, aimed.actor, actor_handle(target));
        self.vm()?.with_battle(battle, Some(callback), Some(aimed.actor), run)
    }

    fn on_spoils(&self, battle: &mut Battle, spoils: &mut Spoils) -> FaultResult {
        let told = self.each::<()>(battle, Topic::Spoils, Subject::Battle, |vm, id| {
            let table = json!({ "exp": spoils.exp, "gold": spoils.gold, "items": spoils.items });
            let table = vm.shared().import(vm.lua(), &table)?;
            vm.call::<()>(id, (battle_handle(), &table))?;
            *spoils = read_spoils(vm, &table)?;
            Ok(ControlFlow::Continue(()))
        });
        told.map(drop)
    }

    fn on_milestone(&self, battle: &mut Battle, milestone: Milestone) -> FaultResult {
        let (topic, subject) = match milestone {
            Milestone::BattleStart => (Topic::BattleStart, Subject::Battle),
            Milestone::RoundStart => (Topic::RoundStart, Subject::Battle),
            Milestone::RoundEnd => (Topic::RoundEnd, Subject::Battle),
            Milestone::Wave => (Topic::Wave, Subject::Battle),
            Milestone::LevelUp { hero, .. } => (Topic::LevelUp, Subject::Actor(hero)),
            Milestone::BattleEnd(_) => (Topic::BattleEnd, Subject::Battle),
            Milestone::StatusApplied(actor, status) => (Topic::StatusApplied, Subject::Status(actor, status)),
            Milestone::StatusExpired(actor, status) => (Topic::StatusExpired, Subject::Status(actor, status)),
            Milestone::StatusRemoved(actor, status) => (Topic::StatusRemoved, Subject::Status(actor, status)),
        };
        if self.pool.hears(topic) {
            let extra = match milestone {
                Milestone::Wave => battle.wave().into(),
                Milestone::LevelUp { level, .. } => level.into(),
                Milestone::BattleEnd(outcome) => outcome.name().into(),
                _ => Value::Null,
            };
            self.tell(battle, topic, subject, &extra)?;
        }
        if matches!(milestone, Milestone::BattleEnd(_)) { self.keep_data().and(self.keep_storage()) } else { Ok(()) }
    }
}
