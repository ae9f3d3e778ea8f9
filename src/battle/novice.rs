//! A first-timer's slips, for a game that has no novice of its own.

use rand_pcg::rand_core::Rng;
use serde_json::Value;

use super::{Action, ActorId, Battle, FaultResult};

/// A novice gives one order in this many at random, and leaves the others to auto-play.
const SLIP_ODDS: usize = 3;

/// Whom a listed order may be aimed at. Empty if the order does not say.
pub(crate) fn targets_of_order(order: &Value) -> &[Value] {
    match (order.get("target"), order.get("targets")) {
        (Some(target), _) => std::slice::from_ref(target),
        (None, Some(Value::Array(targets))) => targets,
        _ => &[],
    }
}

impl Battle {
    /// A number below `count` from the player's stream, which never moves the fight's dice. It is 0 if `count` is.
    fn player_draw(&mut self, count: usize) -> usize {
        self.streams.player.next_u32() as usize % count.max(1)
    }

    /// Some of the time, a legal order at random. `escape_kind` is the kind of the order that runs away, which is no
    /// slip and would count against the fight's difficulty.
    pub(crate) fn novice_slip(&mut self, hero: ActorId, escape_kind: Option<&str>) -> FaultResult<Option<Action>> {
        let slips = self.player_draw(SLIP_ODDS) == 0;
        let mut orders = if slips { self.orders(hero)? } else { Vec::new() };
        orders.retain(|order| escape_kind.is_none_or(|kind| order["kind"] != kind));
        // This draw is made even with no slip. To skip it would change what every seed plays.
        let Some(order) = orders.get(self.player_draw(orders.len())) else { return Ok(None) };
        let Some(mut fields) = order.as_object().cloned() else { return Ok(None) };
        let targets = targets_of_order(order);
        if let Some(target) = targets.get(self.player_draw(targets.len())) {
            fields.insert("target".to_owned(), target.clone());
        }
        let Ok(action) = self.read_action(hero, fields, None) else { return Ok(None) };
        match self.objection(hero, &action)? {
            Some(_) => Ok(None),
            None => Ok(Some(action)),
        }
    }
}
