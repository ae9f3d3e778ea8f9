//! An actor's orders as a menu shows them.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::{OrderDetails, Retry, Session};
use crate::battle::{Action, ActorId, Battle, FaultResult, Fields, Order};
use crate::engine::Error;
use crate::script::with_plain_ids;

/// One line of a menu.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct MenuEntry {
    /// The order as `orders` lists it. One that cannot be given now has a `reason`.
    #[schemars(with = "Order")]
    pub order: Value,
    /// What to show beside the order's name.
    pub details: OrderDetails,
}

impl MenuEntry {
    pub(super) fn of(battle: &mut Battle, actor: ActorId, order: Value) -> FaultResult<MenuEntry> {
        let details = battle.rules.clone().order_details(battle, actor, &order)?;
        Ok(MenuEntry { order: with_plain_ids(order), details })
    }
}

fn own_keys(order: &Value) -> Fields {
    Action::own_keys(order.as_object().cloned().unwrap_or_default())
}

/// The legal orders, and then those that cannot be given now.
fn entries(battle: &mut Battle, actor: ActorId) -> FaultResult<Vec<MenuEntry>> {
    let mut entries = Vec::new();
    for order in battle.orders(actor)? {
        entries.push(MenuEntry::of(battle, actor, order)?);
    }
    let unaffordable = battle.rules.unaffordable_orders(battle, actor);
    let mut unavailable = battle.unavailable_orders(actor)?;
    unavailable.retain(|order| !unaffordable.iter().any(|listed| own_keys(listed) == own_keys(order)));
    for order in unaffordable.into_iter().chain(unavailable) {
        entries.push(MenuEntry { order, details: OrderDetails::default() });
    }
    Ok(entries)
}

impl Session {
    pub(super) fn menu(&mut self, actor: Option<String>) -> Result<Vec<MenuEntry>, Error> {
        let actor = self.actor_or_awaited(actor)?;
        self.look(Retry::ListOrders { actor: actor.clone() }, |fight| {
            let actor = fight.battle.require(&actor).map_err(Error::usage)?;
            fight.read_only(|_, battle| entries(battle, actor))
        })
    }
}
