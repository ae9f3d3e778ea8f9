//! Which orders are legal, once the ruleset, the moves and `can_use` have each had their say.

use serde_json::Value;

use super::{Action, ActionKind, ActorId, Aim, AimedAction, Battle, FaultResult, Hook, Permission, Shape};

impl Battle {
    /// What `can_use` says of an action.
    pub(super) fn permission(&mut self, actor: ActorId, action: &Action) -> FaultResult<Permission> {
        // Waiting is what is left when all else is forbidden.
        if action.kind == ActionKind::Wait {
            return Ok(Permission::Usual);
        }
        self.ask(actor, Hook::CanUse, Permission::Usual, |hooks, battle| hooks.can_use(battle, actor, action))
    }

    /// Why `actor` may not take this action, if there is a reason. Whether an order is due is not asked here.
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

    /// Whether the rules would allow `action` with some other aim, and aiming would not replace its present target.
    fn lacks_only_a_target(&mut self, actor: ActorId, action: &Action) -> FaultResult<bool> {
        let Aim::At(target) = action.aim else { return Ok(false) };
        let keeps_target = self.can_reach(actor, target) || self.with_aim(actor, *action, action.aim).at_fallen;
        if !keeps_target || !self.takes_one_target(action) {
            return Ok(false);
        }
        // While nobody is down, a revival has no other aim to try, so a game that can judge it with no aim does so.
        if self.reach(action).fallen && action.kind != ActionKind::Move && self.rules.judges_listed_moves() {
            let unaimed = Action { aim: Aim::Open, ..*action };
            return Ok(self.rules.clone().listed_move_objection(self, actor, &unaimed)?.is_none());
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
        for menu_move in self.menu_moves(actor) {
            if !orders.iter().any(|listed| listed["move"] == menu_move["move"]) {
                orders.push(menu_move);
            }
        }
        if !self.wants(actor, Hook::CanUse) {
            orders.retain(|order| order.get("move").is_none() || !has_no_targets(order));
            return Ok(orders);
        }
        let mut permitted = Vec::new();
        for order in orders {
            if let Some(order) = self.permitted_order(actor, order)? {
                permitted.push(order);
            }
        }
        Ok(permitted)
    }

    /// What `actor` knows or carries, and [`Battle::orders`] leaves out. Each has its `kind`, `name` and `reason`.
    pub(crate) fn unavailable_orders(&mut self, actor: ActorId) -> FaultResult<Vec<Value>> {
        let mut known = self.rules.clone().unlisted_actions(self, actor)?;
        // These include the orders that only `can_use` has taken off the menu.
        for order in [self.rules.clone().orders(self, actor)?, self.menu_moves(actor)].concat() {
            known.push(Action { aim: Aim::Open, ..self.listed_action(actor, &order)? });
        }
        let mut named_so_far = Vec::new();
        for order in self.orders(actor)? {
            named_so_far.push(Action::own_keys(self.write_action(&self.listed_action(actor, &order)?)));
        }
        let mut unavailable = Vec::new();
        for action in known {
            let mut order = self.write_action(&action);
            if named_so_far.contains(&order) {
                continue;
            }
            named_so_far.push(order.clone());
            let label = self.label(&self.preview(AimedAction::untargeted(actor, action)));
            order.insert("kind".to_owned(), label.kind.into());
            order.insert("name".to_owned(), label.name.into());
            order.insert("targets".to_owned(), Value::Array(Vec::new()));
            order.insert("reason".to_owned(), self.why_unlisted(actor, &action)?.into());
            unavailable.push(order.into());
        }
        Ok(unavailable)
    }

    fn why_unlisted(&mut self, actor: ActorId, action: &Action) -> FaultResult<String> {
        if let Some(objection) = self.objection(actor, action)? {
            return Ok(objection);
        }
        let reach = self.reach(action);
        let lacks_target = reach.shape.is_some() && self.within_reach(actor, reach).next().is_none();
        Ok(if lacks_target { "nobody is within its reach" } else { "the rules do not offer it now" }.to_owned())
    }

    /// A listed order with the targets that `can_use` leaves or adds; `None` if the order cannot be given at all.
    fn permitted_order(&mut self, actor: ActorId, mut order: Value) -> FaultResult<Option<Value>> {
        let action = self.listed_action(actor, &order)?;
        let listed = self.listed_targets(&order);
        let needs_target = self.reach(&action).shape.is_some() || action.kind == ActionKind::Move || !listed.is_empty();
        let has_choice_of_target = needs_target && action.aim == Aim::Open && self.takes_one_target(&action);
        if !has_choice_of_target {
            let is_forbidden = self.is_forbidden(actor, &action)?;
            let lacks_target = needs_target && action.aim == Aim::Open && has_no_targets(&order);
            return Ok(if is_forbidden || lacks_target { None } else { Some(order) });
        }
        let mut targets = Vec::new();
        for target in self.everyone() {
            let aimed = action.at(target);
            let is_allowed = match self.permission(actor, &aimed)? {
                Permission::Forbidden { .. } => false,
                Permission::AnyTarget => listed.contains(&target) || self.lacks_only_a_target(actor, &aimed)?,
                Permission::Usual => listed.contains(&target),
            };
            if is_allowed {
                targets.push(self.actor_value(target));
            }
        }
        if targets.is_empty() {
            return Ok(None);
        }
        order["targets"] = targets.into();
        Ok(Some(order))
    }

    /// The action of one of [`Battle::orders`].
    pub(crate) fn listed_action(&self, actor: ActorId, order: &Value) -> Result<Action, String> {
        self.read_action(actor, order.as_object().cloned().unwrap_or_default(), None)
    }

    pub(crate) fn listed_targets(&self, order: &Value) -> Vec<ActorId> {
        let Some(targets) = order["targets"].as_array() else { return Vec::new() };
        let mut actors = Vec::new();
        for target in targets {
            if let Ok(Aim::At(actor)) = self.read_aim(target) {
                actors.push(actor);
            }
        }
        actors
    }

    /// Whether a person could choose `action` for `hero` now: it is legal, and the game lists it.
    pub(crate) fn offers(&mut self, hero: ActorId, action: &Action) -> FaultResult<bool> {
        if action.charge || !self.is_standing(hero) {
            return Ok(false);
        }
        // A search asks this for every rule, so `can_use` is called once, and only if its answer can matter.
        let needs_any_target = self.rules_objection(hero, action)?.is_some();
        if needs_any_target && !(self.wants(hero, Hook::CanUse) && self.lacks_only_a_target(hero, action)?) {
            return Ok(false);
        }
        let allows_any_target = match self.permission(hero, action)? {
            Permission::AnyTarget => true,
            Permission::Usual if !needs_any_target => false,
            _ => return Ok(false),
        };
        if self.move_rules(action).is_some_and(|rules| rules.menu.is_open_to(&self[hero])) {
            return Ok(true);
        }
        let listed = if allows_any_target { Action { aim: Aim::Open, ..*action } } else { *action };
        self.rules.clone().lists(self, hero, &listed)
    }

    /// Auto-play's order.
    #[inline]
    pub(crate) fn auto_order(&mut self, hero: ActorId) -> FaultResult<Action> {
        let wanted = self.rules.clone().auto(self, hero);
        if self.wants(hero, Hook::CanUse) { self.or_permitted(hero, wanted?) } else { wanted }
    }

    /// `wanted`, unless `can_use` forbids it. Then the first legal substitute, or else a wait.
    pub(crate) fn or_permitted(&mut self, hero: ActorId, wanted: Action) -> FaultResult<Action> {
        if !self.is_forbidden(hero, &wanted)? {
            return Ok(wanted);
        }
        Ok(self.first_legal_substitute(hero, wanted)?.unwrap_or(Action::WAIT))
    }

    pub(super) fn first_legal_substitute(&mut self, actor: ActorId, forbidden: Action) -> FaultResult<Option<Action>> {
        for action in self.substitutes(actor, forbidden)? {
            if self.objection(actor, &action)?.is_none() {
                return Ok(Some(action));
            }
        }
        Ok(None)
    }

    /// What auto-play tries in place of a forbidden action, the best first: that action at another target, the
    /// ruleset's second choice, the listed orders that are for an enemy, and the listed orders that take no target.
    pub(super) fn substitutes(&mut self, hero: ActorId, forbidden: Action) -> FaultResult<Vec<Action>> {
        let mut substitutes = Vec::new();
        if let Aim::At(target) = forbidden.aim {
            let mut weakest_first: Vec<ActorId> = self.standing(self[target].side).collect();
            weakest_first.sort_by_key(|actor| self[*actor].hp);
            substitutes.extend(weakest_first.into_iter().map(|other| forbidden.at(other)));
        }
        if let Some(second_choice) = self.rules.clone().second_choice(self, hero, &forbidden) {
            substitutes.push(second_choice);
        }
        let enemy_side = self[hero].side.opposite();
        let mut untargeted = Vec::new();
        for order in self.orders(hero)? {
            let action = self.listed_action(hero, &order)?;
            let targets = self.listed_targets(&order);
            let enemies = targets.iter().copied().filter(|target| self[*target].side == enemy_side);
            if let Some(weakest) = enemies.min_by_key(|enemy| self[*enemy].hp) {
                substitutes.push(action.at(weakest));
            } else if targets.is_empty() {
                untargeted.push(action);
            }
        }
        substitutes.extend(untargeted);
        Ok(substitutes)
    }
}

/// Whether the order has a list of targets, and the list is empty.
fn has_no_targets(order: &Value) -> bool {
    order["targets"].as_array().is_some_and(Vec::is_empty)
}
