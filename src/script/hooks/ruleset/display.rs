//! What a Lua ruleset tells a menu and a map.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::LuaRules;
use crate::battle::{Action, ActorId, Battle, FaultResult, MapDetails, OrderDetails, Ruleset};
use crate::script::sandbox::data;
use crate::script::sandbox::handles::battle_handle;

/// Reads the table that `function` has returned. A function may also return nothing.
fn read_returned<T: DeserializeOwned + Default>(mut returned: Value, function: &str) -> Result<T, String> {
    if returned.is_null() {
        return Ok(T::default());
    }
    // Lua cannot tell an empty list from an empty record.
    if let Some(fields) = returned.as_object_mut() {
        fields.retain(|_, value| !matches!(data::list(value), Some([])));
    }
    serde_json::from_value(returned).map_err(|error| format!("in what `{function}` returns: {error}"))
}

impl LuaRules {
    /// What `describe_order` says of a listed order. The order's own `cost` and the bag fill in what it leaves out.
    pub(super) fn details_of(&self, battle: &mut Battle, actor: ActorId, order: &Value) -> FaultResult<OrderDetails> {
        let mut details = OrderDetails::default();
        if let Some(callback) = self.definition().describe_order {
            let own_keys = Action::own_keys(order.as_object().cloned().unwrap_or_default());
            details = self.scripts.read_only(battle, Some(callback), Some(actor), |vm| {
                let table = vm.import(&own_keys.into())?;
                let returned = vm.state().export(&vm.call_on(callback, actor, table)?, "details")?;
                Ok(read_returned(returned, "describe_order")?)
            })?;
        }
        if details.cost.is_none() {
            details.cost = self.worded_cost(battle, actor, &order["cost"]);
        }
        if details.count.is_none() {
            details.count = order["item"].as_str().map(|item| self.party.count(item)).filter(|count| *count > 0);
        }
        Ok(details)
    }

    /// A number has a unit only if the actor has just one thing to spend.
    fn worded_cost(&self, battle: &Battle, actor: ActorId, cost: &Value) -> Option<String> {
        if let Some(words) = cost.as_str() {
            return Some(words.to_owned());
        }
        let amount = cost.as_f64().filter(|amount| *amount != 0.0)?;
        let pools = self.vocabulary().stats.iter().filter(|stat| stat.pool);
        let mut units: Vec<String> = pools.map(|stat| stat.name.to_uppercase()).collect();
        if battle[actor].max_mp > 0 {
            units.push("MP".to_owned());
        }
        Some(if let [unit] = &units[..] { format!("{amount} {unit}") } else { format!("costs {amount}") })
    }

    pub(super) fn ask_for_map(&self, battle: &mut Battle) -> FaultResult<MapDetails> {
        let Some(callback) = self.definition().describe_map else { return Ok(MapDetails::default()) };
        self.scripts.read_only(battle, Some(callback), None, |vm| {
            let returned = vm.state().export(&vm.call(callback, battle_handle())?, "map")?;
            Ok(read_returned(returned, "describe_map")?)
        })
    }
}
