//! Orders for heroes, and actions to and from the plain data that scripts and histories hold.

use serde_json::Value;

use super::{
    Action, ActionKind, ActorId, Aim, AimedAction, Battle, FaultResult, Fields, Label, MoveRules, OrderTiming,
    PARTS_KEY, Side, TargetRule,
};

/// Keys that we add to an action for scripts to read, and ignore when a script returns it.
const DESCRIPTIVE_KEYS: [&str; 7] = ["kind", "name", "actor", "targets", PARTS_KEY, "reaction", "cost"];

impl Action {
    /// An action table without its target and the descriptive keys.
    pub(crate) fn own_keys(mut fields: Fields) -> Fields {
        fields.retain(|key, _| !DESCRIPTIVE_KEYS.contains(&key.as_str()) && key != "target");
        fields
    }

    /// Reads the keys that every game shares but `target`, and leaves the others to `read_rest`.
    pub(crate) fn read(
        fields: Fields,
        moves: &[MoveRules],
        read_rest: impl FnOnce(&Fields) -> Result<Action, String>,
    ) -> Result<Action, String> {
        let mut fields = Action::own_keys(fields);
        let mut flag = |key: &str| match fields.shift_remove(key) {
            None => Ok(false),
            Some(value) => value.as_bool().ok_or_else(|| format!("`{key}` must be true or false")),
        };
        let (charge, wait) = (flag("charge")?, flag("wait")?);
        let action = match fields.shift_remove("move") {
            Some(_) if wait => return Err("an action cannot have both `wait` and `move`".to_owned()),
            Some(name) => {
                let name = name.as_str().ok_or("`move` must be the name of a move")?;
                let unknown = || crate::text::unknown("move", name, moves.iter().map(|known| &known.name));
                Action::new(
                    ActionKind::Move,
                    moves.iter().position(|known| known.name == name).ok_or_else(unknown)? as u32,
                )
            }
            None if wait => Action::WAIT,
            None => return Ok(Action { charge, ..read_rest(&fields)? }),
        };
        match fields.keys().next() {
            Some(key) => Err(crate::text::unknown("key", key, ["move", "wait", "target", "charge"])),
            None => Ok(Action { charge, ..action }),
        }
    }
}

impl Battle {
    /// The hero whose order the fight needs before it can go on.
    #[inline]
    pub(crate) fn awaited(&self) -> Option<ActorId> {
        match self.up {
            Some(hero) => self.first_without_order(&[hero]),
            None if self.is_taking_orders() => self.first_without_order(self.seats(Side::Party)),
            None => None,
        }
    }

    fn first_without_order(&self, heroes: &[ActorId]) -> Option<ActorId> {
        heroes.iter().copied().find(|hero| self.lacks_order(*hero))
    }

    fn is_taking_orders(&self) -> bool {
        self.step == 0 && self.round > 0 && self.timing == OrderTiming::RoundStart
    }

    pub(super) fn lacks_order(&self, actor: ActorId) -> bool {
        self[actor].side == Side::Party && self[actor].order.is_none() && self.takes_orders(actor)
    }

    pub(crate) fn takes_orders(&self, hero: ActorId) -> bool {
        self.can_act(hero) && !self[hero].is_charmed && self.rules.takes_orders(self, hero)
    }

    /// Gives a hero an order, replacing any earlier one. An illegal order changes nothing and gives its reason.
    pub(crate) fn order(&mut self, hero: ActorId, action: Action) -> FaultResult<Result<(), String>> {
        let due = self.up == Some(hero) || self.is_taking_orders() || self.timing == OrderTiming::OwnTurn;
        let refusal = if self.over {
            Some("the fight is over".to_owned())
        } else if self[hero].side != Side::Party {
            Some(format!("{} is not in the party, so it takes no orders; use its `react`", self.name(hero)))
        } else if action.charge {
            Some("an order cannot be charged".to_owned())
        } else if !due {
            Some("this round's orders are in; play on to the next round".to_owned())
        } else {
            self.objection(hero, &action)?
        };
        if let Some(reason) = refusal {
            return Ok(Err(reason));
        }
        if !self.takes_orders(hero) {
            return Ok(Err(format!("{} cannot take an order now", self.name(hero))));
        }
        self.give_legal_order(hero, &action);
        Ok(Ok(()))
    }

    pub(crate) fn give_legal_order(&mut self, hero: ActorId, action: &Action) {
        // An order that the ruleset allows at someone who is already down, such as looting, is meant for them.
        let is_open = || action.kind != ActionKind::Move && self.reach(action).shape.is_none();
        let at_fallen = matches!(action.aim, Aim::At(it) if self.has_fallen(it)) && is_open();
        self.withdraw_order(hero);
        self[hero].ordered_at = self.events.len();
        self[hero].order.insert(*action).at_fallen |= at_fallen;
        self.rules.clone().accept(self, hero);
    }

    #[inline]
    pub(super) fn withdraw_order(&mut self, hero: ActorId) -> bool {
        let had_order = self[hero].order.take().is_some();
        if had_order {
            self.rules.clone().withdraw(self, hero);
        }
        had_order
    }

    /// An action table as an action of `actor`. Its `target` is an actor, an actor's id or a rule's name.
    pub(crate) fn read_action(&self, actor: ActorId, fields: Fields, from: Option<&str>) -> Result<Action, String> {
        let aim = match fields.get("target") {
            None | Some(Value::Null) => Aim::Open,
            Some(target) => self.read_aim(target)?,
        };
        // A hook may have made another action of the table that it was given, which has `actor`.
        let name = fields.get("name").filter(|_| !fields.contains_key("actor")).cloned().unwrap_or_default();
        let action = Action::read(fields, &self.config.moves, |rest| {
            let action = self.rules.read_action(&self[actor], rest, from)?;
            name.as_str().map_or(Ok(action), |name| self.rules.name_action(action, name))
        })?;
        Ok(self.with_aim(actor, action, aim))
    }

    pub(crate) fn read_aim(&self, target: &Value) -> Result<Aim, String> {
        let name = target.get("$actor").unwrap_or(target).as_str();
        let name = name.ok_or("`target` must be an actor, an actor's id or a target rule")?;
        self.find(name).map(Aim::At).or_else(|| TargetRule::named(name).ok().map(Aim::By)).ok_or_else(|| {
            let ids = self.everyone().map(|actor| self.id(actor));
            TargetRule::unknown("target", name, ids.chain(TargetRule::names().map(str::to_owned)))
        })
    }

    /// The inverse of `read_action`.
    pub(crate) fn write_action(&self, action: &Action) -> Fields {
        let mut fields = match action.kind {
            ActionKind::Wait => Fields::from_iter([("wait".into(), true.into())]),
            ActionKind::Move => Fields::from_iter([("move".into(), self.move_name(action).into())]),
            _ => self.rules.write_action(action),
        };
        let target = match action.aim {
            Aim::Open => None,
            Aim::At(target) => Some(self.actor_value(target)),
            Aim::By(rule) => Some(rule.name().into()),
        };
        fields.extend(target.map(|target| ("target".into(), target)));
        fields.extend(action.charge.then(|| ("charge".into(), true.into())));
        fields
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

    pub(crate) fn label(&self, aimed: &AimedAction) -> Label {
        let plain = |kind: &str, name: &str| Label { kind: kind.into(), name: name.into(), parts: Vec::new() };
        let label = match aimed.action.kind {
            ActionKind::Wait => plain("wait", "Wait"),
            ActionKind::Move => plain("move", self.move_name(&aimed.action)),
            _ => self.rules.label(self, aimed),
        };
        if aimed.action.charge { plain("charge", &label.name) } else { label }
    }
}
