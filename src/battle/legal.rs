//! Which orders are legal, once the ruleset, the moves and `can_use` have each had their say.

use serde_json::Value;

use super::{Action, ActionKind, ActorId, Aim, AimedAction, Battle, FaultResult, Hook, Permission, Shape};

impl Battle {
    pub(super) fn permission(&mut self, actor: ActorId, action: &Action) -> FaultResult<Permission> {
        // Waiting is what is left when all else is forbidden.
        if action.kind == ActionKind::Wait {
            return Ok(Permission::Usual);
        }
        self.ask(actor, Hook::CanUse, Permission::Usual, |hooks, battle| hooks.can_use(battle, actor, action))
    }

    /// Why `actor` could not do this, whenever orders are due.
    pub(crate) fn objection(&mut self, actor: ActorId, action: &Action) -> FaultResult<Option<String>> {
        if !self.is_standing(actor) {
            return Ok(Some(format!("{} is out of the fight", self.name(actor))));
        }
        let objection = self.rules_objection(actor, action)?;
        Ok(match self.permission(actor, action)? {
            Permission::Forbidden { reason, .. } => Some(reason),
            Permission::AnyTarget if objection.is_some() && self.lacks_only_a_target(actor, action)? => None,
            _ => objection,
        })
    }

    /// An action that is not yet aimed, with the steps that its name depends on.
    pub(crate) fn preview(&self, mut aimed: AimedAction) -> AimedAction {
        self.rules.fill_steps(self, &mut aimed);
        aimed
    }

    fn rules_objection(&mut self, actor: ActorId, action: &Action) -> FaultResult<Option<String>> {
        match action.kind {
            ActionKind::Wait => Ok(None),
            ActionKind::Move => Ok(self.move_objection(actor, action)),
            _ => self.rules.clone().objection(self, actor, action),
        }
    }

    /// Whether the rules would allow `action` with another aim, and aiming would keep the one that it has.
    fn lacks_only_a_target(&mut self, actor: ActorId, action: &Action) -> FaultResult<bool> {
        let Aim::At(target) = action.aim else { return Ok(false) };
        let is_kept = self.can_reach(actor, target) || self.with_aim(actor, *action, action.aim).at_fallen;
        if !is_kept || !self.takes_one_target(action) {
            return Ok(false);
        }
        for aim in [Aim::Open].into_iter().chain(self.everyone().map(Aim::At)) {
            if self.rules_objection(actor, &Action { aim, ..*action })?.is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn takes_one_target(&self, action: &Action) -> bool {
        self.reach(action).shape.is_none_or(|shape| matches!(shape, Shape::OneEnemy | Shape::OneAlly))
    }

    /// The legal orders of `actor`, as [`super::Ruleset::orders`] gives them.
    pub(crate) fn orders(&mut self, actor: ActorId) -> FaultResult<Vec<Value>> {
        let mut orders = self.rules.clone().orders(self, actor)?;
        let is_new = |order: &Value| !orders.iter().any(|listed| listed["move"] == order["move"]);
        let moves: Vec<Value> = self.menu_moves(actor).filter(is_new).collect();
        orders.extend(moves);
        if !self.wants(actor, Hook::CanUse) {
            orders.retain(|order| order.get("move").is_none() || !has_no_targets(order));
            return Ok(orders);
        }
        orders.into_iter().filter_map(|order| self.permitted_order(actor, order).transpose()).collect()
    }

    /// Whether no move and no hook can add to or take from what the ruleset lists for `actor`.
    pub(crate) fn has_only_rulesets_orders(&self, actor: ActorId) -> bool {
        !self.wants(actor, Hook::CanUse) && !self.config.moves.iter().any(|rules| rules.menu.is_open_to(&self[actor]))
    }

    /// A listed order with the targets that `can_use` leaves or adds; `None` if it has no use.
    fn permitted_order(&mut self, actor: ActorId, mut order: Value) -> FaultResult<Option<Value>> {
        let action = self.read_action(actor, order.as_object().cloned().unwrap_or_default(), None)?;
        let listed = self.listed_targets(&order);
        let needs_target = self.reach(&action).shape.is_some() || action.kind == ActionKind::Move || !listed.is_empty();
        if action.aim != Aim::Open || !needs_target || !self.takes_one_target(&action) {
            let is_forbidden = matches!(self.permission(actor, &action)?, Permission::Forbidden { .. });
            let lacks_target = needs_target && action.aim == Aim::Open && has_no_targets(&order);
            return Ok((!is_forbidden && !lacks_target).then_some(order));
        }
        let mut targets = Vec::new();
        for target in self.everyone() {
            let aimed = action.at(target);
            let is_allowed = match self.permission(actor, &aimed)? {
                Permission::Forbidden { .. } => false,
                Permission::AnyTarget => listed.contains(&target) || self.lacks_only_a_target(actor, &aimed)?,
                Permission::Usual => listed.contains(&target),
            };
            targets.extend(is_allowed.then(|| self.actor_value(target)));
        }
        order["targets"] = targets.into();
        Ok((!has_no_targets(&order)).then_some(order))
    }

    fn listed_targets(&self, order: &Value) -> Vec<ActorId> {
        let aims = order["targets"].as_array().into_iter().flatten().map(|target| self.read_aim(target));
        aims.filter_map(|aim| if let Ok(Aim::At(target)) = aim { Some(target) } else { None }).collect()
    }

    /// Whether a person could choose `action` for `hero` now: it is legal, and the game lists it.
    pub(crate) fn offers(&mut self, hero: ActorId, action: &Action) -> FaultResult<bool> {
        if action.charge || self.objection(hero, action)?.is_some() {
            return Ok(false);
        }
        let any_target = self.permission(hero, action)? == Permission::AnyTarget;
        let listed = if any_target { Action { aim: Aim::Open, ..*action } } else { *action };
        Ok(self.move_rules(action).is_some_and(|rules| rules.menu.is_open_to(&self[hero]))
            || self.rules.clone().lists(self, hero, &listed)?)
    }

    /// Auto-play's order.
    #[inline]
    pub(crate) fn auto_order(&mut self, hero: ActorId) -> FaultResult<Action> {
        let wanted = self.rules.clone().auto(self, hero);
        if self.wants(hero, Hook::CanUse) { self.or_permitted(hero, wanted?) } else { wanted }
    }

    /// `wanted`, unless `can_use` forbids it. Then the same at another target, the ruleset's second choice, the
    /// first order on the list that is for an enemy, or the first of any kind.
    pub(crate) fn or_permitted(&mut self, hero: ActorId, wanted: Action) -> FaultResult<Action> {
        if !matches!(self.permission(hero, &wanted)?, Permission::Forbidden { .. }) {
            return Ok(wanted);
        }
        let mut choices = Vec::new();
        if let Aim::At(target) = wanted.aim {
            choices.extend(self.weakest_first(self.standing(self[target].side)).map(|other| wanted.at(other)));
        }
        choices.extend(self.rules.clone().second_choice(self, hero, &wanted));
        let (foes, mut others) = (self[hero].side.opposite(), Vec::new());
        for order in self.orders(hero)? {
            let action = self.read_action(hero, order.as_object().cloned().unwrap_or_default(), None)?;
            let targets = self.listed_targets(&order);
            let enemies = targets.iter().copied().filter(|target| self[*target].side == foes);
            match self.weakest_first(enemies).next() {
                Some(enemy) => choices.push(action.at(enemy)),
                None if targets.is_empty() => others.push(action),
                None => {}
            }
        }
        for action in choices.into_iter().chain(others) {
            if self.objection(hero, &action)?.is_none() {
                return Ok(action);
            }
        }
        Ok(Action::WAIT)
    }

    fn weakest_first(&self, actors: impl Iterator<Item = ActorId>) -> std::vec::IntoIter<ActorId> {
        let mut actors: Vec<ActorId> = actors.collect();
        actors.sort_by_key(|actor| self[*actor].hp);
        actors.into_iter()
    }
}

fn has_no_targets(order: &Value) -> bool {
    order["targets"].as_array().is_some_and(Vec::is_empty)
}
