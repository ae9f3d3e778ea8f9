//! The moves that scripts define: who may use one, what it costs, and running it for each target.

use serde_json::{Value, json};

use super::{Action, ActionKind, Actor, ActorId, AimedAction, Battle, FaultResult, Reach, Side, Status};

#[derive(Clone, Debug, Default)]
pub(crate) struct MoveRules {
    pub(crate) name: String,
    pub(crate) reach: Reach,
    pub(crate) mp: i64,
    /// With none, anyone may use it.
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
        actor.side == Side::Party
            && if let Menu::While(status) = self { actor.has(status) } else { self == Menu::Always }
    }
}

impl Battle {
    pub(super) fn move_rules(&self, action: &Action) -> Option<&MoveRules> {
        self.config.moves.get(action.subject as usize).filter(|_| action.kind == ActionKind::Move)
    }

    pub(super) fn move_objection(&self, user: ActorId, action: &Action) -> Option<String> {
        let (rules, name, mp) = (self.move_rules(action)?, self.name(user), self[user].mp);
        if let Some(users) = rules.users.filter(|users| *users != self[user].side) {
            return Some(format!("only the {} can use {}", users.name(), rules.name));
        } else if rules.mp > mp {
            return Some(format!("{} costs {} MP, and {name} has {mp}", rules.name, rules.mp));
        }
        self.aim_objection(user, rules.reach, action.aim)
    }

    /// The moves in a hero's menu that it can pay for, as orders.
    pub(super) fn menu_moves(&self, hero: ActorId) -> impl Iterator<Item = Value> {
        let listed = (0..).zip(&*self.config.moves).filter(move |(_, rules)| rules.menu.is_open_to(&self[hero]));
        listed.filter_map(move |(number, rules)| {
            let action = Action::new(ActionKind::Move, number);
            let targets = Vec::from_iter(self.within_reach(hero, rules.reach).map(|target| self.actor_value(target)));
            self.move_objection(hero, &action).is_none().then(|| {
                json!({ "move": rules.name, "kind": "move", "name": rules.name, "cost": rules.mp, "targets": targets })
            })
        })
    }

    pub(super) fn aim_move(&mut self, aimed: &mut AimedAction) -> bool {
        let user = aimed.actor;
        let Some(&MoveRules { reach, mp, users, .. }) = self.move_rules(&aimed.action) else { return false };
        aimed.cost = mp;
        let lack = match () {
            () if users.is_some_and(|users| users != self[user].side) => "not a move of its side",
            () if mp > self[user].mp => "not enough MP",
            () => return self.aim_within(aimed, reach),
        };
        self.miss(user, user, lack);
        false
    }

    pub(super) fn perform_move(&mut self, aimed: &AimedAction) -> FaultResult {
        self[aimed.actor].mp = (self[aimed.actor].mp - aimed.cost).max(0);
        for &target in &aimed.targets {
            // An earlier target's run may have felled this one, or the user.
            if self.is_acting(aimed.actor) && (aimed.single || self.is_still_within(aimed, target)) {
                self.hooks.clone().run_move(self, aimed, target)?;
            }
        }
        Ok(())
    }
}
