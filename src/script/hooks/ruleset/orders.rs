//! A Lua ruleset's orders: listing them, judging one, and a novice's choice.

use rand_pcg::rand_core::Rng;
use serde_json::Value;

use super::LuaRules;
use crate::battle::{Action, ActorId, Aim, Battle, FaultResult, Ruleset};
use crate::script::declarations::program::Program;
use crate::script::hooks::kernel::call_on;
use crate::script::sandbox::data;

/// A novice gives one order in this many at random, and leaves the others to the ruleset's `auto`.
const NOVICE_SLIPS: usize = 3;

/// Whom a listed order may be aimed at; nobody if it does not say.
fn listed_targets(order: &Value) -> &[Value] {
    order.get("target").map(std::slice::from_ref).or(order["targets"].as_array().map(Vec::as_slice)).unwrap_or_default()
}

impl Program {
    /// What `orders` returned, each with its `kind`, `name` and `targets`. One that can reach nobody is left out.
    pub(in crate::script) fn complete_orders(
        &self,
        ruleset: usize,
        battle: &Battle,
        actor: ActorId,
        orders: &Value,
    ) -> Result<Vec<Value>, String> {
        let mut completed = Vec::new();
        for order in data::list(orders).ok_or("`orders` must return a list of actions")? {
            let mut fields = data::record(order.clone(), "an order")?;
            let own = Action::own_keys(fields.clone());
            let (label, reach) = self.describe_action(ruleset, &own);
            let declared = &self.rulesets[ruleset].actions;
            if !own.contains_key("move") && !own.contains_key("wait") {
                declared.check(&own)?;
            }
            for (key, text) in [("kind", label.kind), ("name", label.name)] {
                // An event goes by the declaration, and the two must agree.
                if !fields.contains_key(key) || declared.find(&own).is_some() {
                    fields.insert(key.to_owned(), text.into());
                }
            }
            match fields.get_mut("targets") {
                // Lua cannot tell an empty list from an empty record.
                Some(targets) if data::list(targets).is_some_and(<[_]>::is_empty) => {
                    *targets = Value::Array(Vec::new())
                }
                None if reach.shape.is_some() => {
                    let targets = battle.within_reach(actor, reach).map(|target| battle.actor_value(target));
                    fields.insert("targets".to_owned(), targets.collect());
                }
                _ => {}
            }
            let order = Value::Object(fields);
            let needs_target = reach.shape.is_some() || (own.contains_key("move") && order["targets"].is_array());
            completed.extend(Some(order).filter(|order| !needs_target || !listed_targets(order).is_empty()));
        }
        Ok(completed)
    }
}

impl LuaRules {
    pub(super) fn list_orders(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Vec<Value>> {
        let callback = self.definition().orders;
        self.scripts.look(battle, Some(callback), Some(actor), |vm| {
            let (shared, program) = (vm.shared(), self.scripts.program());
            let orders = shared.export(&call_on(vm, callback.0, actor, ())?, "orders")?;
            Ok(shared.view(|battle| program.complete_orders(self.ruleset, battle, actor, &orders))??)
        })
    }

    pub(super) fn is_listed(&self, battle: &mut Battle, actor: ActorId, action: &Action) -> FaultResult<bool> {
        let (orders, wanted) = (self.list_orders(battle, actor)?, Action::own_keys(battle.write_action(action)));
        Ok(orders.iter().any(|order| {
            let targets = listed_targets(order);
            let is_among = |target| battle.read_aim(target) == Ok(action.aim);
            order.as_object().is_some_and(|fields| Action::own_keys(fields.clone()) == wanted)
                && (targets.is_empty() || action.aim == Aim::Open || targets.iter().any(is_among))
        }))
    }

    pub(super) fn judge(&self, battle: &mut Battle, actor: ActorId, action: &Action) -> FaultResult<Option<String>> {
        let reach = self.reach(action);
        if let Some(refusal) =
            self.ask_can(battle, actor, action)?.or_else(|| battle.aim_objection(actor, reach, action.aim))
        {
            return Ok(Some(refusal));
        } else if reach.shape.is_some() && battle.within_reach(actor, reach).next().is_none() {
            return Ok(Some("nobody is within its reach".to_owned()));
        }
        // A target rule picks among the foes only when the turn comes.
        let listed = if matches!(action.aim, Aim::By(_)) { Action { aim: Aim::Open, ..*action } } else { *action };
        let is_refused = self.definition().strict && !self.is_listed(battle, actor, &listed)?;
        Ok(is_refused.then(|| format!("that is not among the orders of {}", battle.name(actor))))
    }

    fn ask_can(&self, battle: &mut Battle, actor: ActorId, action: &Action) -> FaultResult<Option<String>> {
        let Some(callback) = self.definition().can else { return Ok(None) };
        let mut fields = battle.write_action(action);
        fields.shift_remove("name");
        self.scripts.look(battle, Some(callback), Some(actor), |vm| {
            let (ok, why): (bool, Option<String>) =
                call_on(vm, callback.0, actor, vm.shared().import(vm.lua(), &fields.into())?)?;
            Ok((!ok).then(|| why.unwrap_or_else(|| "the ruleset does not allow it".to_owned())))
        })
    }

    /// A legal order at random, some of the time.
    pub(super) fn slip(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Option<Action>> {
        let below = |battle: &mut Battle, count: usize| battle.streams.player.next_u32() as usize % count.max(1);
        let mut orders = if below(battle, NOVICE_SLIPS) == 0 { battle.orders(hero)? } else { Vec::new() };
        // Running away is no slip, and would count against the fight's difficulty.
        orders.retain(|order| order["kind"] != "escape" || self.definition().actions.is_empty());
        let slip = orders.get(below(battle, orders.len())).and_then(|order| {
            let (mut fields, targets) = (order.as_object()?.clone(), listed_targets(order));
            fields.extend(targets.get(below(battle, targets.len())).map(|target| ("target".into(), target.clone())));
            battle.read_action(hero, fields, None).ok()
        });
        let Some(slip) = slip else { return Ok(None) };
        Ok(battle.objection(hero, &slip)?.is_none().then_some(slip))
    }
}
