//! An order as data: what `orders` lists and `order` takes. A script's action table has the same keys.
//!
//! The doc comments of the fields are published in `docs/protocol.schema.json`.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::{Action, ActionKind, Fields, MoveRules};
use crate::text;

/// The key of [`super::Label::parts`] in action tables. It is the same in every game.
pub(crate) const PARTS_KEY: &str = "arts_used";

/// The keys that every game shares, as read from the types below.
pub(crate) static ORDER_KEYS: LazyLock<OrderKeys> = LazyLock::new(|| OrderKeys {
    instructions: keys_of::<Instructions>(),
    listing: keys_of::<Listing>(),
    in_hooks: keys_of::<HookDetails>(),
});

pub(crate) struct OrderKeys {
    /// The keys that the kernel obeys: those of [`Instructions`].
    pub(crate) instructions: Vec<String>,
    /// The descriptive keys that `orders` adds: those of [`Listing`].
    pub(crate) listing: Vec<String>,
    /// The further descriptive keys that a hook sees: those of [`HookDetails`].
    pub(crate) in_hooks: Vec<String>,
}

impl OrderKeys {
    /// Whether the key only describes an action, so that the kernel ignores the key when an order has it.
    pub(crate) fn is_descriptive(&self, key: &str) -> bool {
        self.listing.iter().chain(&self.in_hooks).any(|descriptive| descriptive == key)
    }
}

fn keys_of<T: JsonSchema>() -> Vec<String> {
    let schema = T::json_schema(&mut schemars::SchemaGenerator::default());
    let properties = schema.get("properties").and_then(Value::as_object).expect("a struct's schema lists its fields");
    properties.keys().cloned().collect()
}

/// Something for an actor to do. Beside these keys, an order has the game's own, such as `spell` or `item`.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Order {
    #[serde(flatten)]
    pub(crate) game_keys: Fields,
    #[serde(flatten)]
    pub(crate) instructions: Instructions,
    #[serde(flatten)]
    pub(crate) listing: Listing,
    #[serde(flatten)]
    pub(crate) in_hooks: HookDetails,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Instructions {
    /// The name of a move that a script defines.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub(crate) move_name: Option<String>,
    /// The actor does nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) wait: bool,
    /// An actor, an actor's id or the name of a target rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) target: Option<Value>,
    /// The turn only announces the action. A hero's order cannot be charged.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) charge: bool,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Listing {
    /// Why the order cannot be given now. Only a list of `all` orders has such an order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<String>,
    /// The `kind` that the action's event will have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) kind: Option<String>,
    /// The `name` that the action's event will have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) name: Option<String>,
    /// What the action costs, in the game's own terms.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cost: Option<Value>,
    /// The actors that may be the `target`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) targets: Option<Vec<Value>>,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct HookDetails {
    /// For hooks: the actor that takes the action.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) actor: Option<Value>,
    /// For hooks: the named techniques that the action is made of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) arts_used: Option<Vec<String>>,
    /// For hooks: whether the action is a reaction.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reaction: Option<bool>,
}

impl Order {
    /// Reads an action table. The descriptive keys are dropped, whatever they hold.
    pub(crate) fn read(mut fields: Fields) -> Result<Order, String> {
        fields.retain(|key, _| !ORDER_KEYS.is_descriptive(key));
        let target = fields.shift_remove("target").filter(|target| !target.is_null());
        let charge = take_flag(&mut fields, "charge")?;
        let wait = take_flag(&mut fields, "wait")?;
        let move_name = match fields.shift_remove("move") {
            None => None,
            Some(_) if wait => return Err("an action cannot have both `wait` and `move`".to_owned()),
            Some(Value::String(name)) => Some(name),
            Some(_) => return Err("`move` must be the name of a move".to_owned()),
        };
        let instructions = Instructions { move_name, wait, target, charge };
        Ok(Order { game_keys: fields, instructions, ..Order::default() })
    }

    /// The order as an action table, with the game's own keys first.
    pub(crate) fn into_fields(mut self) -> Fields {
        // The game's keys are JSON already, so they are moved and not written again.
        let mut fields = std::mem::take(&mut self.game_keys);
        if let Ok(Value::Object(shared_keys)) = serde_json::to_value(self) {
            fields.extend(shared_keys);
        }
        fields
    }

    /// The action, not yet aimed. `read_game_keys` reads an action that is neither a move nor a wait.
    pub(crate) fn to_action(
        &self,
        moves: &[MoveRules],
        read_game_keys: impl FnOnce(&Fields) -> Result<Action, String>,
    ) -> Result<Action, String> {
        let charge = self.instructions.charge;
        let action = if let Some(name) = &self.instructions.move_name {
            let Some(number) = moves.iter().position(|known| known.name == *name) else {
                return Err(text::unknown("move", name, moves.iter().map(|known| &known.name)));
            };
            Action::new(ActionKind::Move, number as u32)
        } else if self.instructions.wait {
            Action::WAIT
        } else {
            return Ok(Action { charge, ..read_game_keys(&self.game_keys)? });
        };
        if let Some(stray_key) = self.game_keys.keys().next() {
            return Err(text::unknown("key", stray_key, &ORDER_KEYS.instructions));
        }
        Ok(Action { charge, ..action })
    }
}

fn take_flag(fields: &mut Fields, key: &str) -> Result<bool, String> {
    match fields.shift_remove(key) {
        None => Ok(false),
        Some(Value::Bool(flag)) => Ok(flag),
        Some(_) => Err(format!("`{key}` must be true or false")),
    }
}

impl Action {
    /// An action table without its target and the descriptive keys.
    pub(crate) fn own_keys(mut fields: Fields) -> Fields {
        fields.retain(|key, _| key != "target" && !ORDER_KEYS.is_descriptive(key));
        fields
    }

    /// Reads an action table with no battle at hand, and so without its `target`.
    pub(crate) fn read(
        fields: Fields,
        moves: &[MoveRules],
        read_game_keys: impl FnOnce(&Fields) -> Result<Action, String>,
    ) -> Result<Action, String> {
        Order::read(fields)?.to_action(moves, read_game_keys)
    }
}
