//! The moves that scripts define: who may use one, what it costs, and running it for each target.

use serde_json::Value;

use super::order::{Instructions, Listing};
use super::{Action, ActionKind, Actor, ActorId, AimedAction, Battle, FaultResult, Order, Reach, Side, Status};

#[derive(Clone, Debug, Default)]
pub(crate) struct MoveRules {
    pub(crate) name: String,
    pub(crate) reach: Reach,
    pub(crate) mp: i64,
    /// The side that may use the move. With `None`, anyone may.
    pub(crate) users: Option<Side>,
    pub(crate) menu: Menu,
}

/// When a hero's orders list a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Menu {
    #[default]
    Never,
    Always,
    While(Status),
}

impl Menu {
    pub(super) fn is_open_to(self, actor: &Actor) -> bool {
        if actor.side != Side::Party {
            return false;
        }
        match self {
            Menu::Never => false,
            Menu::Always => true,
            Menu::While(status) => actor.has(status),
        }
    }
}

impl Battle {
    /// The rules of the move that `action` is, if the action is a move.
    pub(super) fn move_rules(&self, action: &Action) -> Option<&MoveRules> {
        if action.kind == ActionKind::Move { self.config.moves.get(action.subject as usize) } else { None }
    }

    /// Why `user` may not be told to use this move, if there is a reason.
    pub(super) fn move_objection(&self, user: ActorId, action: &Action) -> Option<String> {
        let rules = self.move_rules(action)?;
        if let Some(users) = rules.users
            && users != self[user].side
        {
            return Some(format!("only the {} can use {}", users.name(), rules.name));
        }
        if rules.mp > self[user].mp {
            return Some(format!(
                "{} costs {} MP, and {} has {}",
                rules.name,
                rules.mp,
                self.name(user),
                self[user].mp
            ));
        }
        self.aim_objection(user, rules.reach, action.aim)
    }

    /// The moves in a hero's menu that the hero can pay for, as orders.
    pub(super) fn menu_moves(&self, hero: ActorId) -> Vec<Value> {
        let mut orders = Vec::new();
        for (number, rules) in self.config.moves.iter().enumerate() {
            let action = Action::new(ActionKind::Move, number as u32);
            if !rules.menu.is_open_to(&self[hero]) || self.move_objection(hero, &action).is_some() {
                continue;
            }
            let instructions = Instructions { move_name: Some(rules.name.clone()), ..Instructions::default() };
            let listing = Listing {
                reason: None,
                kind: Some("move".to_owned()),
                name: Some(rules.name.clone()),
                cost: Some(rules.mp.into()),
                targets: Some(self.within_reach(hero, rules.reach).map(|target| self.actor_value(target)).collect()),
            };
            orders.push(Order { instructions, listing, ..Order::default() }.into_fields().into());
        }
        orders
    }

    /// Settles a move's cost and targets. `false` loses the turn.
    pub(super) fn aim_move(&mut self, aimed: &mut AimedAction) -> bool {
        let user = aimed.actor;
        let Some(&MoveRules { reach, mp, users, .. }) = self.move_rules(&aimed.action) else { return false };
        aimed.cost = mp;
        if users.is_some_and(|users| users != self[user].side) {
            self.miss(user, user, "not a move of its side");
            return false;
        }
        if mp > self[user].mp {
            self.miss(user, user, "not enough MP");
            return false;
        }
        self.aim_within(aimed, reach)
    }

    pub(super) fn perform_move(&mut self, aimed: &AimedAction) -> FaultResult {
        self[aimed.actor].mp = (self[aimed.actor].mp - aimed.cost).max(0);
        for &target in &aimed.targets {
            // Running the move on an earlier target may have felled this target, or the user.
            if self.is_acting(aimed.actor) && (aimed.single || self.is_still_within(aimed, target)) {
                self.hooks.clone().run_move(self, aimed, target)?;
            }
        }
        Ok(())
    }
}
