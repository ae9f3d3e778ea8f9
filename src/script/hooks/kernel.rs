//! The kernel's [`Hooks`], each passed to the file that answers it or, if it is small, answered here.

use std::ops::ControlFlow;

use mlua::Value as LuaValue;
use serde_json::{Value, json};

use super::listeners::Subject;
use super::scripts::Scripts;
use super::vm::Vm;
use crate::battle::{
    Action, ActorId, AimedAction, Battle, FaultResult, Hit, Hook, HookSet, Hooks, MAX_POINTS, Milestone, Permission,
    Spoils, Verdict,
};
use crate::script::api::bind::arguments;
use crate::script::declarations::signatures::Topic;
use crate::script::sandbox::data;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::{actor_handle, battle_handle};

impl Hooks for Scripts {
    fn interest(&self, battle: &Battle, actor: ActorId) -> HookSet {
        let mut interest = self.pool.interest;
        if let Some(boss) = self.boss(battle, actor) {
            interest = interest.union(boss.interest);
        }
        for status in battle[actor].statuses.iter() {
            if let Some(definition) = self.program().statuses.get(status) {
                interest = interest.union(definition.interest);
            }
        }
        self.pool.field_hooks.map_or(interest, |field_hooks| interest.intersection(field_hooks))
    }

    fn on_arrive(&self, battle: &mut Battle, actor: ActorId) -> FaultResult {
        self.announce(battle, Topic::Actor(Hook::OnArrive), Subject::Actor(actor), &Value::Null)
    }

    fn before_round(&self, battle: &mut Battle, actor: ActorId) -> FaultResult {
        if battle.is_standing(actor) {
            self.begin_due_phases(battle, actor)?;
        }
        Ok(())
    }

    fn on_round(&self, battle: &mut Battle, actor: ActorId) -> FaultResult {
        self.announce(battle, Topic::Actor(Hook::OnRound), Subject::Actor(actor), &Value::Null)
    }

    fn on_turn(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Option<Action>> {
        self.choose_turn(battle, actor)
    }

    fn plan_turn(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Option<Action>> {
        self.choose_own_action(battle, actor)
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
        self.survives(battle, hit)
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
        if self.boss(battle, actor).is_some_and(|boss| boss.has_immunities) {
            let ask = |vm: &Vm| Ok(vm.entries.is_immune.call((actor_handle(actor), status))?);
            if self.call_boss_runtime(battle, actor, ask)? {
                return Ok(false);
            }
        }
        let topic = Topic::Actor(Hook::BeforeStatus);
        let refuser = self.ask_listeners(battle, topic, Subject::Actor(actor), |vm, callback| {
            match vm.call_on(callback, actor, status)? {
                LuaValue::Boolean(false) => Ok(ControlFlow::Break(callback)),
                _ => Ok(ControlFlow::Continue(())),
            }
        })?;
        let Some(refuser) = refuser else { return Ok(true) };
        battle.explain_effect(actor, |_| self.program().effect(refuser, &format!("stops {status}")));
        Ok(false)
    }

    fn on_down(&self, battle: &mut Battle, actor: ActorId) -> FaultResult {
        self.announce(battle, Topic::Actor(Hook::OnDown), Subject::Actor(actor), &Value::Null)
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
        self.run_hook(battle, callback, aimed.actor, |vm| vm.call_on(callback, aimed.actor, actor_handle(target)))
    }

    fn on_spoils(&self, battle: &mut Battle, spoils: &mut Spoils) -> FaultResult {
        self.tell_listeners(battle, Topic::Spoils, Subject::Battle, |vm, callback| {
            let table = vm.import(&json!({ "exp": spoils.exp, "gold": spoils.gold, "items": spoils.items }))?;
            vm.call::<()>(callback, (battle_handle(), &table))?;
            *spoils = read_spoils(vm, &table)?;
            Ok(())
        })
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
            let detail = match milestone {
                Milestone::Wave => battle.wave().into(),
                Milestone::LevelUp { level, .. } => level.into(),
                Milestone::BattleEnd(outcome) => outcome.name().into(),
                _ => Value::Null,
            };
            self.announce(battle, topic, subject, &detail)?;
        }
        if topic == Topic::BattleEnd {
            self.keep_what_lasts()?;
        }
        Ok(())
    }
}

/// The spoils as an `on_spoils` has left them in `table`.
fn read_spoils(vm: &Vm, table: &LuaValue) -> BindResult<Spoils> {
    let state = vm.state();
    let fields = arguments::options(state.export(table, "spoils")?, &["exp", "gold", "items"])?;
    let amount = |key: &str| {
        let value = fields.get(key).unwrap_or(&Value::Null);
        match value.as_f64() {
            Some(number) => Ok((number.floor() as i64).clamp(0, MAX_POINTS)),
            None => Err(format!("`spoils.{key}` must be a number, not {}", data::described(value))),
        }
    };
    let listed = fields.get("items").and_then(data::list).ok_or("`spoils.items` must be a list of items")?;
    let pack_id = state.running_pack_id();
    let mut items = Vec::new();
    for item in listed {
        items.push(state.with_battle(|battle| battle.rules.item_name(item, pack_id))??);
    }
    Ok(Spoils { exp: amount("exp")?, gold: amount("gold")?, items })
}
