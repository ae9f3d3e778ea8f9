//! A Lua ruleset's orders: listing them, and judging one.

use serde_json::Value;

use super::LuaRules;
use crate::battle::{Action, ActorId, Aim, Battle, FaultResult, Ruleset, targets_of_order};
use crate::script::sandbox::data;

impl LuaRules {
    /// What the ruleset's `orders` returns, completed. An order that can reach nobody is left out.
    pub(super) fn list_orders(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Vec<Value>> {
        let callback = self.definition().orders;
        self.scripts.read_only(battle, Some(callback), Some(actor), |vm| {
            let returned = vm.state().export(&vm.call_on(callback, actor, ())?, "orders")?;
            let mut orders = Vec::new();
            for order in data::list(&returned).ok_or("`orders` must return a list of actions")? {
                if let Some(order) = vm.state().with_battle(|battle| self.complete_order(battle, actor, order))?? {
                    orders.push(order);
                }
            }
            Ok(orders)
        })
    }

    /// `order` with its `kind`, `name` and `targets`. `None` if the order needs a target and can reach nobody.
    fn complete_order(&self, battle: &Battle, actor: ActorId, order: &Value) -> Result<Option<Value>, String> {
        let mut fields = data::record(order.clone(), "an order")?;
        let own_keys = Action::own_keys(fields.clone());
        let declared_actions = &self.definition().actions;
        let is_move = own_keys.contains_key("move");
        if !is_move && !own_keys.contains_key("wait") {
            declared_actions.check(&own_keys)?;
        }

        // An event names an action as it is declared, so a declaration overrules the order's own words.
        let is_declared = declared_actions.find(&own_keys).is_some();
        let label = self.usual_label(&own_keys);
        for (key, text) in [("kind", label.kind), ("name", label.name)] {
            if is_declared || !fields.contains_key(key) {
                fields.insert(key.to_owned(), text.into());
            }
        }

        let reach = self.declared_reach(&own_keys);
        match fields.get_mut("targets") {
            // Lua cannot tell an empty list from an empty record.
            Some(targets) if matches!(data::list(targets), Some([])) => *targets = Value::Array(Vec::new()),
            None if reach.shape.is_some() => {
                let targets = battle.within_reach(actor, reach).map(|target| battle.actor_value(target));
                fields.insert("targets".to_owned(), targets.collect());
            }
            _ => {}
        }

        let order = Value::Object(fields);
        let needs_target = reach.shape.is_some() || (is_move && order["targets"].is_array());
        if needs_target && targets_of_order(&order).is_empty() {
            return Ok(None);
        }
        Ok(Some(order))
    }

    /// The orders of a hero between fights that are for the party, by their `reach` or else by their `targets`.
    pub(super) fn orders_for_friends(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Vec<Action>> {
        let mut actions = Vec::new();
        for order in self.list_orders(battle, hero)? {
            let own_keys = Action::own_keys(order.as_object().cloned().unwrap_or_default());
            let declared = self.definition().actions.find(&own_keys);
            let is_for_friends = match self.declared_reach(&own_keys).shape {
                Some(shape) => !shape.is_hostile(),
                None => !targets_of_order(&order).is_empty(),
            };
            let is_kernels = own_keys.contains_key("move") || own_keys.contains_key("wait");
            if is_for_friends && !is_kernels && !declared.is_some_and(|action| action.is_only_for_fights) {
                actions.push(self.number_action(&own_keys, None)?);
            }
        }
        Ok(actions)
    }

    /// The declared actions, but for the skills that `actor` does not know and the items that the bag lacks.
    pub(super) fn declared_actions_of(&self, battle: &Battle, actor: ActorId) -> FaultResult<Vec<Action>> {
        let knows = |skill: &str| {
            self.party.with_hero(battle, actor, |hero| hero.known_skills(self.scripts.program()).contains(&skill))
        };
        let mut actions = Vec::new();
        for table in self.definition().actions.tables() {
            let is_at_hand = match table.iter().next() {
                Some((verb, Value::String(item))) if verb == "item" => self.party.count(item) > 0,
                Some((_, Value::String(skill))) => knows(skill),
                _ => true,
            };
            if is_at_hand {
                actions.push(self.number_action(&table, None)?);
            }
        }
        Ok(actions)
    }

    /// Whether `action`, with its aim, is among the orders that the ruleset lists for `actor`.
    pub(super) fn is_listed(&self, battle: &mut Battle, actor: ActorId, action: &Action) -> FaultResult<bool> {
        let orders = self.list_orders(battle, actor)?;
        let wanted_keys = Action::own_keys(battle.write_action(action));
        for order in &orders {
            let is_this_action =
                order.as_object().is_some_and(|fields| Action::own_keys(fields.clone()) == wanted_keys);
            if !is_this_action {
                continue;
            }
            let targets = targets_of_order(order);
            let takes_any_aim = targets.is_empty() || action.aim == Aim::Open;
            if takes_any_aim || targets.iter().any(|target| battle.read_aim(target) == Ok(action.aim)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Why `actor` cannot be given `action`, if there is a reason.
    pub(super) fn judge(&self, battle: &mut Battle, actor: ActorId, action: &Action) -> FaultResult<Option<String>> {
        if let Some(refusal) = self.ask_can(battle, actor, action)? {
            return Ok(Some(refusal));
        }
        let reach = self.reach(action);
        if let Some(refusal) = battle.aim_objection(actor, reach, action.aim) {
            return Ok(Some(refusal));
        }
        if reach.shape.is_some() && battle.within_reach(actor, reach).next().is_none() {
            return Ok(Some("nobody is within its reach".to_owned()));
        }
        // A target rule picks among the foes only when the turn comes, so the list cannot judge that aim.
        let aim = if matches!(action.aim, Aim::By(_)) { Aim::Open } else { action.aim };
        if self.definition().strict && !self.is_listed(battle, actor, &Action { aim, ..*action })? {
            return Ok(Some(format!("that is not among the orders of {}", battle.name(actor))));
        }
        Ok(None)
    }

    /// The refusal that the ruleset's `can` gives, if any.
    pub(super) fn ask_can(&self, battle: &mut Battle, actor: ActorId, action: &Action) -> FaultResult<Option<String>> {
        let Some(callback) = self.definition().can else { return Ok(None) };
        let mut fields = battle.write_action(action);
        fields.shift_remove("name");
        self.scripts.read_only(battle, Some(callback), Some(actor), |vm| {
            let table = vm.import(&fields.into())?;
            let (is_allowed, reason): (bool, Option<String>) = vm.call_on(callback, actor, table)?;
            if is_allowed {
                return Ok(None);
            }
            Ok(Some(reason.unwrap_or_else(|| "the ruleset does not allow it".to_owned())))
        })
    }
}
