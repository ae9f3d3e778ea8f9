//! The kernel's hooks, answered by the scripts' listeners and the boss library.

use std::ops::ControlFlow;
use std::rc::Rc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Table, Value as LuaValue};
use serde_json::{Value, json};

use super::bind::{action_value, arguments};
use super::data::{self, Exporter, Strictness};
use super::error::BindResult;
use super::handles::{actor_handle, battle_handle};
use super::program::{Audience, Boss, Listener};
use super::signatures::Topic;
use super::vm::Vm;
use super::{CallbackId, Scripts};
use crate::battle::{
    Action, ActorId, Aim, AimedAction, Battle, Fields, Hit, Hook, HookSet, Hooks, MAX_POINTS, Milestone, Played, Side,
    Spoils, Status, Verdict,
};

/// Whom a topic concerns.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    Battle,
    Actor(ActorId),
    /// One status of an actor, whether or not it still holds.
    Status(ActorId, Status),
}

impl Subject {
    fn actor(self) -> Option<ActorId> {
        match self {
            Subject::Battle => None,
            Subject::Actor(actor) | Subject::Status(actor, _) => Some(actor),
        }
    }
}

impl Scripts {
    pub(super) fn boss(&self, battle: &Battle, actor: ActorId) -> Option<&Boss> {
        self.program().boss(battle[actor].template)
    }

    /// The next listener in load order. Each is looked up afresh, since the one before may have changed a status.
    fn listener_after(&self, battle: &Battle, topic: Topic, subject: Subject, last: CallbackId) -> Option<CallbackId> {
        let hears = |listener: &&Listener| {
            listener.topic == topic
                && listener.callback > last
                && match (listener.audience, subject) {
                    (Audience::Holders(status), Subject::Status(_, concerned)) => status == concerned,
                    (Audience::Holders(status), Subject::Actor(actor)) => battle[actor].has(status),
                    _ => true,
                }
        };
        let own = subject.actor().and_then(|actor| self.boss(battle, actor)?.listeners.iter().find(hears));
        own.into_iter().chain(self.pool.listeners.iter().find(hears)).map(|listener| listener.callback).min()
    }

    /// Runs `call` for each listener until one breaks.
    pub(super) fn each<B>(
        &self,
        battle: &mut Battle,
        topic: Topic,
        subject: Subject,
        mut call: impl FnMut(&Vm, u32) -> BindResult<ControlFlow<B>>,
    ) -> Played<Option<B>> {
        let mut last = CallbackId(0);
        while let Some(callback) = self.listener_after(battle, topic, subject, last) {
            last = callback;
            let flow = self.vm()?.with_battle(battle, Some(callback), subject.actor(), |vm| call(vm, callback.0))?;
            if let ControlFlow::Break(result) = flow {
                return Ok(Some(result));
            }
        }
        Ok(None)
    }

    /// Calls every listener with `(self, battle, extra)`, or `(battle, extra)`, and ignores what they return.
    fn tell(&self, battle: &mut Battle, topic: Topic, subject: Subject, extra: &Value) -> Played {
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

    fn tell_hit(&self, battle: &mut Battle, hook: Hook, actor: ActorId, hit: &Hit) -> Played {
        let told = self.each::<()>(battle, Topic::Actor(hook), Subject::Actor(actor), |vm, id| {
            call_with_hit::<()>(vm, id, actor, hit).map(ControlFlow::Continue)
        });
        told.map(drop)
    }

    fn review_amount(&self, battle: &mut Battle, hook: Hook, hit: &Hit) -> Played<Verdict<i64>> {
        let mut hit = *hit;
        let cancelled = self.each(battle, Topic::Actor(hook), Subject::Actor(hit.target), |vm, id| {
            match call_with_hit(vm, id, hit.target, &hit)? {
                LuaValue::Boolean(false) => return Ok(ControlFlow::Break(())),
                LuaValue::Nil | LuaValue::Boolean(true) => {}
                amount => hit.amount = arguments::whole(&amount, "the returned amount")?.clamp(0, MAX_POINTS),
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(cancelled.map_or(Verdict::Replace(hit.amount), |()| Verdict::Cancel))
    }

    /// Runs the boss library for `actor`.
    fn library<T>(&self, battle: &mut Battle, actor: ActorId, call: impl FnOnce(&Vm) -> BindResult<T>) -> Played<T> {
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

    /// Asks the library for a phase check, unless it has said that nothing can be due.
    fn check_phases(&self, battle: &mut Battle, actor: ActorId) -> Played {
        let ((hp, max_hp), round, fallen) = (battle.hp(actor), battle.round, battle.fallen(Side::Monsters));
        let watch = self.vm.get().and_then(|vm| vm.shared().boss.watches.borrow().get(actor.index()).copied());
        let watch = watch.unwrap_or_default();
        let ask =
            |id: CallbackId| self.vm()?.with_battle(battle, Some(id), Some(actor), |vm| call_on(vm, id.0, actor, ()));
        let (asked, answer): (_, Option<bool>) = (watch.when.map(|id| id.0), watch.when.map(ask).transpose()?);
        let is_met = hp * 100 < max_hp * watch.hp_below_pct || round >= watch.round || fallen >= watch.allies_down;
        if !is_met && answer != Some(true) {
            return Ok(());
        }
        self.library(battle, actor, |vm| {
            Ok(vm.entries.check_phases.call((actor_handle(actor), hp, max_hp, round, fallen, asked, answer))?)
        })
    }

    fn library_choice(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        entry: fn(&Vm) -> &Function,
    ) -> Played<Option<Action>> {
        self.library(battle, actor, |vm| read_choice(vm, actor, entry(vm).call(actor_handle(actor))?))
    }

    /// Keeps what the scripts have put in `storage`.
    pub(super) fn keep_storage(&self) -> Played {
        let Some(vm) = self.vm.get().filter(|vm| vm.shared().storage_used.get()) else { return Ok(()) };
        let used = || vm.entries.storages.call::<Table>(())?.pairs().collect::<mlua::Result<Vec<(usize, LuaValue)>>>();
        let mut used = used().map_err(|error| vm.shared().fault(error.into(), None))?;
        used.sort_by_key(|(pack, _)| *pack);
        for (pack, table) in used {
            let id = self.program().library.pack_id(Some(pack)).unwrap_or_default();
            let kept = Exporter::new(Strictness::Plain, &vm.shared().meter, &|_| None).export(&table, "storage");
            let kept = kept.map_err(|refusal| format!("{refusal} (in the pack `{id}`)"))?;
            Rc::make_mut(&mut self.storage.borrow_mut()).insert(id.to_owned(), kept);
        }
        Ok(())
    }
}

fn call_with_hit<R: FromLuaMulti>(vm: &Vm, id: u32, actor: ActorId, hit: &Hit) -> BindResult<R> {
    let (source, target, aimed) =
        (hit.source.map(actor_handle), actor_handle(hit.target), hit.aimed.map(|aimed| aimed.0));
    let arguments = (id, actor_handle(actor), source, target, hit.amount, hit.element, hit.kind as u8, aimed);
    Ok(vm.entries.call_with_hit.call(arguments)?)
}

pub(super) fn call_on<R: FromLuaMulti>(vm: &Vm, id: u32, actor: ActorId, rest: impl IntoLuaMulti) -> BindResult<R> {
    vm.call(id, (actor_handle(actor), battle_handle(), rest))
}

/// An action table that a callback returned.
pub(super) fn returned_action(vm: &Vm, actor: ActorId, action: &LuaValue) -> BindResult<Action> {
    let (shared, pack) = (vm.shared(), vm.shared().running_pack());
    Ok(shared.view(|battle| arguments::action(shared, battle, actor, action, pack))??)
}

/// A choice as `lua/boss/turns.lua` gives it.
fn read_choice(vm: &Vm, actor: ActorId, choice: (LuaValue, LuaValue, Option<bool>)) -> BindResult<Option<Action>> {
    let shared = vm.shared();
    let number = match &choice.0 {
        LuaValue::Nil => return Ok(None),
        LuaValue::Boolean(_) => return Ok(shared.boss.proposed.take()),
        LuaValue::Integer(number) => *number as usize,
        table => return returned_action(vm, actor, table).map(Some),
    };
    let (listed, ready) =
        shared.program.listed_moves.get(number).zip(shared.boss.ready_moves.get(number)).ok_or("no such move")?;
    let mut action = match ready.get() {
        Some(action) => *action,
        None => {
            let from = shared.program.library.pack_id(Some(listed.pack));
            let read = shared.view(|battle| battle.read_action(actor, listed.fields.clone(), from))??;
            let action = Action { aim: listed.aim, origin: Some(number as u32), ..read };
            // A Lua ruleset numbers its actions afresh in each fight.
            if shared.ruleset.is_none() { *ready.get_or_init(|| action) } else { action }
        }
    };
    action.charge = choice.2 == Some(true);
    action.aim = match &choice.1 {
        LuaValue::Nil | LuaValue::Boolean(false) => action.aim,
        LuaValue::LightUserData(_) => Aim::At(arguments::actor(&choice.1, "target")?),
        other => {
            let target = shared.export(other, "target")?;
            let aim = shared.view(|battle| battle.read_aim(&target))?;
            aim.map_err(|refusal| crate::battle::Fault::from(refusal).at(listed.site.clone()))?
        }
    };
    Ok(Some(action))
}

fn current_action(battle: &Battle) -> Value {
    battle.current_action().and_then(|aimed| battle.aimed_action(aimed)).map(|aimed| action_value(battle, aimed)).into()
}

/// Whether two action tables say the same. An empty list comes back from Lua as an empty record.
fn same_action(vm: &Vm, returned: &LuaValue, shown: &Value) -> BindResult<bool> {
    let shared = vm.shared();
    Ok(shared.export(returned, "action")? == shared.export(&shared.import(vm.lua(), shown)?, "action")?)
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

    fn on_arrive(&self, battle: &mut Battle, actor: ActorId) -> Played {
        self.tell(battle, Topic::Actor(Hook::OnArrive), Subject::Actor(actor), &Value::Null)
    }

    fn before_round(&self, battle: &mut Battle, actor: ActorId) -> Played {
        if battle.is_standing(actor) { self.check_phases(battle, actor) } else { Ok(()) }
    }

    fn on_round(&self, battle: &mut Battle, actor: ActorId) -> Played {
        self.tell(battle, Topic::Actor(Hook::OnRound), Subject::Actor(actor), &Value::Null)
    }

    fn on_turn(&self, battle: &mut Battle, actor: ActorId) -> Played<Option<Action>> {
        let boss = self.boss(battle, actor);
        if boss.is_some_and(|boss| boss.has_phases) {
            self.check_phases(battle, actor)?;
        }
        if let Some(charged) = battle[actor].charging {
            battle.explain_choice(actor, |_| "releases the move that it charged last turn".to_owned());
            return Ok(self.library_choice(battle, actor, |vm| &vm.entries.release)?.or(Some(charged)));
        }
        let chosen = self.each(battle, Topic::Actor(Hook::OnTurn), Subject::Actor(actor), |vm, id| {
            let action = read_choice(vm, actor, vm.entries.choose.call((id, actor_handle(actor)))?)?;
            Ok(action.map_or(ControlFlow::Continue(()), |action| ControlFlow::Break((action, CallbackId(id)))))
        })?;
        if let Some((action, id)) = chosen {
            battle.explain_choice(actor, |_| format!("was told by {}", self.program().cite(id)));
            return Ok(Some(action));
        }
        if boss.is_some_and(|boss| boss.has_turns) && battle.is_standing(actor) {
            return self.library_choice(battle, actor, |vm| &vm.entries.take_turn);
        }
        Ok(None)
    }

    fn on_choice(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        facts: &Value,
        kept: &mut Value,
    ) -> Played<Option<Action>> {
        let chosen = self.each(battle, Topic::Actor(Hook::OnChoice), Subject::Actor(actor), |vm, id| {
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
        })?;
        if let Some((_, id)) = chosen {
            battle.explain_choice(actor, |_| format!("was told by {}", self.program().cite(id)));
        }
        Ok(chosen.map(|(action, _)| action))
    }

    fn before_damage(&self, battle: &mut Battle, hit: &Hit) -> Played<Verdict<i64>> {
        self.review_amount(battle, Hook::BeforeDamage, hit)
    }

    fn on_lethal(&self, battle: &mut Battle, hit: &Hit) -> Played<bool> {
        let actor = hit.target;
        if self.boss(battle, actor).is_some_and(|boss| boss.has_last_stand)
            && self.library(battle, actor, |vm| Ok(vm.entries.stands_last.call(actor_handle(actor))?))?
        {
            return Ok(true);
        }
        let held = self.each(battle, Topic::Actor(Hook::OnLethal), Subject::Actor(actor), |vm, id| {
            let holds: bool = call_with_hit(vm, id, actor, hit)?;
            Ok(if holds { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(held.is_some())
    }

    fn on_damage(&self, battle: &mut Battle, hit: &Hit) -> Played {
        self.tell_hit(battle, Hook::OnDamage, hit.target, hit)
    }

    fn on_dealt(&self, battle: &mut Battle, actor: ActorId, hit: &Hit) -> Played {
        self.tell_hit(battle, Hook::OnDealt, actor, hit)
    }

    fn before_heal(&self, battle: &mut Battle, hit: &Hit) -> Played<Verdict<i64>> {
        self.review_amount(battle, Hook::BeforeHeal, hit)
    }

    fn on_heal(&self, battle: &mut Battle, hit: &Hit) -> Played {
        self.tell_hit(battle, Hook::OnHeal, hit.target, hit)
    }

    fn resists_death(&self, battle: &Battle, actor: ActorId) -> bool {
        self.boss(battle, actor).is_some_and(|boss| boss.resists_death)
    }

    fn before_status(&self, battle: &mut Battle, actor: ActorId, status: &str) -> Played<bool> {
        if self.boss(battle, actor).is_some_and(|boss| boss.has_immunities)
            && self.library(battle, actor, |vm| Ok(vm.entries.is_immune.call((actor_handle(actor), status))?))?
        {
            return Ok(false);
        }
        let stopped = self.each(battle, Topic::Actor(Hook::BeforeStatus), Subject::Actor(actor), |vm, id| {
            let is_refused = call_on::<LuaValue>(vm, id, actor, status)? == LuaValue::Boolean(false);
            Ok(if is_refused { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(stopped.is_none())
    }

    fn on_down(&self, battle: &mut Battle, actor: ActorId) -> Played {
        self.tell(battle, Topic::Actor(Hook::OnDown), Subject::Actor(actor), &Value::Null)
    }

    fn before_targeted(&self, battle: &mut Battle, first: ActorId) -> Played<Verdict<ActorId>> {
        let (mut action, mut target) = (current_action(battle), first);
        let cancelled = self.each(battle, Topic::Actor(Hook::BeforeTargeted), Subject::Actor(first), |vm, id| {
            match call_on(vm, id, first, vm.shared().import(vm.lua(), &action)?)? {
                LuaValue::Boolean(false) => return Ok(ControlFlow::Break(())),
                LuaValue::Nil | LuaValue::Boolean(true) => {}
                other => {
                    target = arguments::actor(&other, "the returned target")?;
                    action["target"] = vm.shared().view(|battle| battle.actor_value(target))?;
                    action["targets"] = json!([action["target"]]);
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(cancelled.map_or(Verdict::Replace(target), |()| Verdict::Cancel))
    }

    fn before_action(&self, battle: &mut Battle, actor: ActorId) -> Played<Verdict<Action>> {
        let (mut shown, mut verdict) = (current_action(battle), Verdict::Keep);
        let cancelled = self.each(battle, Topic::Actor(Hook::BeforeAction), Subject::Actor(actor), |vm, id| {
            match call_on(vm, id, actor, vm.shared().import(vm.lua(), &shown)?)? {
                LuaValue::Boolean(false) => return Ok(ControlFlow::Break(())),
                LuaValue::Nil | LuaValue::Boolean(true) => {}
                same if same_action(vm, &same, &shown)? => {}
                other => {
                    let action = returned_action(vm, actor, &other)?;
                    let aimed = match action.aim {
                        Aim::At(target) => AimedAction::on(actor, action, target),
                        _ => AimedAction::untargeted(actor, action),
                    };
                    shown = vm.shared().view(|battle| action_value(battle, &aimed))?;
                    verdict = Verdict::Replace(action);
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(cancelled.map_or(verdict, |()| Verdict::Cancel))
    }

    fn on_action(&self, battle: &mut Battle, actor: ActorId) -> Played {
        let action = current_action(battle);
        self.tell(battle, Topic::Actor(Hook::OnAction), Subject::Actor(actor), &action)
    }

    fn run_move(&self, battle: &mut Battle, aimed: &AimedAction) -> Played {
        let callback = *self.program().move_callbacks.get(aimed.action.subject as usize).ok_or("no such move")?;
        let target = aimed.single_target().map(actor_handle);
        self.vm()?
            .with_battle(battle, Some(callback), Some(aimed.actor), |vm| call_on(vm, callback.0, aimed.actor, target))
    }

    fn on_spoils(&self, battle: &mut Battle, spoils: &mut Spoils) -> Played {
        let told = self.each::<()>(battle, Topic::Spoils, Subject::Battle, |vm, id| {
            let table = json!({ "exp": spoils.exp, "gold": spoils.gold, "items": spoils.items });
            let table = vm.shared().import(vm.lua(), &table)?;
            vm.call::<()>(id, (battle_handle(), &table))?;
            *spoils = read_spoils(vm, &table)?;
            Ok(ControlFlow::Continue(()))
        });
        told.map(drop)
    }

    fn on_milestone(&self, battle: &mut Battle, milestone: Milestone) -> Played {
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
