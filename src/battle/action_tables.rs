//! Actions to and from the plain data that scripts and histories hold, and the names that actions go by.

use serde_json::Value;

use super::{Action, ActionKind, ActorId, Aim, AimedAction, Battle, Fields, Label, Order, TargetRule};

impl Battle {
    /// Reads an action table as an action of `actor`. `from` is the id of the pack that wrote the table.
    pub(crate) fn read_action(&self, actor: ActorId, fields: Fields, from: Option<&str>) -> Result<Action, String> {
        // A table with `actor` is one that a hook was given. The hook may have turned the table into another action,
        // so its `name` may be stale.
        let given_name = match fields.get("name") {
            Some(Value::String(name)) if !fields.contains_key("actor") => Some(name.clone()),
            _ => None,
        };
        let order = Order::read(fields)?;
        let aim = match &order.instructions.target {
            Some(target) => self.read_aim(target)?,
            None => Aim::Open,
        };
        let action = order.to_action(&self.config.moves, |game_keys| {
            let action = self.rules.read_action(&self[actor], game_keys, from)?;
            match &given_name {
                Some(name) => self.rules.name_action(action, name),
                None => Ok(action),
            }
        })?;
        Ok(self.with_aim(actor, action, aim))
    }

    /// Reads a `target`: an actor, an actor's id or a target rule's name.
    pub(crate) fn read_aim(&self, target: &Value) -> Result<Aim, String> {
        let name = target.get("$actor").unwrap_or(target).as_str();
        let name = name.ok_or("`target` must be an actor, an actor's id or a target rule")?;
        if let Some(actor) = self.find(name) {
            return Ok(Aim::At(actor));
        }
        if let Ok(rule) = TargetRule::named(name) {
            return Ok(Aim::By(rule));
        }
        let ids = self.everyone().map(|actor| self.id(actor));
        Err(TargetRule::unknown("target", name, ids.chain(TargetRule::names().map(str::to_owned))))
    }

    /// The inverse of `read_action`.
    pub(crate) fn write_action(&self, action: &Action) -> Fields {
        let mut order = Order::default();
        match action.kind {
            ActionKind::Wait => order.instructions.wait = true,
            ActionKind::Move => order.instructions.move_name = Some(self.move_name(action).to_owned()),
            _ => order.game_keys = self.rules.write_action(action),
        }
        order.instructions.target = match action.aim {
            Aim::Open => None,
            Aim::At(target) => Some(self.actor_value(target)),
            Aim::By(rule) => Some(rule.name().into()),
        };
        order.instructions.charge = action.charge;
        order.into_fields()
    }

    fn move_name(&self, action: &Action) -> &str {
        self.move_rules(action).map_or("", |rules| &rules.name)
    }

    /// See [`super::Ruleset::naming_steps`].
    pub(crate) fn naming_steps<'a>(&self, aimed: &'a AimedAction) -> Option<&'a [u8]> {
        match aimed.action.kind {
            ActionKind::Wait | ActionKind::Move => Some(&[]),
            _ => self.rules.naming_steps(aimed),
        }
    }

    /// The `kind` and `name` that events and scripts give an action.
    pub(crate) fn label(&self, aimed: &AimedAction) -> Label {
        let without_parts = |kind: &str, name: &str| Label { kind: kind.into(), name: name.into(), parts: Vec::new() };
        let label = match aimed.action.kind {
            ActionKind::Wait => without_parts("wait", "Wait"),
            ActionKind::Move => without_parts("move", self.move_name(&aimed.action)),
            _ => self.rules.label(self, aimed),
        };
        if aimed.action.charge { without_parts("charge", &label.name) } else { label }
    }
}
