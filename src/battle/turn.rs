//! One turn: choosing, aiming and resolving an action, and what may follow it.

use super::{
    Action, ActionKind, ActorId, Aim, AimedAction, AimedActionId, Battle, Event, Hook, Played, Side, TargetRule,
    Verdict,
};

/// Reactions and extra turns that may follow one ordinary turn.
const MAX_BONUS_ACTIONS: u32 = 64;

impl Battle {
    pub(super) fn can_act(&self, actor: ActorId) -> bool {
        self.decided.is_none() && self.is_standing(actor) && self.rules.can_act(self, actor)
    }

    pub(super) fn take_turn(&mut self, actor: ActorId) -> Played {
        if self.can_act(actor) {
            let scripted = self.ask(actor, Hook::OnTurn, None, |hooks, battle| hooks.on_turn(battle, actor))?;
            if scripted.is_some() {
                self.withdraw_order(actor);
            }
            self[actor].charging = None;
            if self.can_act(actor) {
                let aimed = match scripted.or_else(|| self[actor].order.take()) {
                    Some(action) => self.aim(actor, action)?,
                    None => self.rules.clone().choose(self, actor)?,
                };
                self.resolve(aimed)?;
            }
        } else if self.decided.is_none() && self.is_standing(actor) {
            self.rules.clone().pass(self, actor)?;
        }
        self.explain_action(actor, None);
        self.settle()
    }

    pub(crate) fn aim(&mut self, actor: ActorId, action: Action) -> Played<Option<AimedAction>> {
        if action.charge || action.kind == ActionKind::Wait {
            return Ok(Some(AimedAction::untargeted(actor, action)));
        }
        if action.kind != ActionKind::Move {
            // The ruleset may do something else in its place, which is as much a reaction.
            let mut aimed = self.rules.clone().aim(self, actor, action)?;
            aimed.iter_mut().for_each(|aimed| aimed.action.reaction = action.reaction);
            return Ok(aimed);
        }
        let foes = self[actor].side.opposite();
        let target = match action.aim {
            Aim::At(target) => Some(target),
            Aim::By(rule) => self.pick(foes, rule),
            Aim::Open => self.pick(foes, TargetRule::Random),
        };
        Ok(target.map(|target| AimedAction::on(actor, action, target)))
    }

    fn resolve(&mut self, aimed: Option<AimedAction>) -> Played {
        let Some(aimed) = aimed else { return Ok(()) };
        let actor = aimed.actor;
        self.explain_misses(None);
        self.resolving = Some(AimedActionId(self.aimed_actions.len() as u32));
        self.aimed_actions.push(aimed);
        if self.review_action(actor)? && self.review_target()? && self.can_act(actor) {
            self.perform(actor)?;
        }
        self.explain_misses(None);
        self.resolving = None;
        Ok(())
    }

    /// Shows the newest action to `before_action`; `false` if nothing is left to do.
    fn review_action(&mut self, actor: ActorId) -> Played<bool> {
        match self.ask(actor, Hook::BeforeAction, Verdict::Keep, |hooks, battle| hooks.before_action(battle, actor))? {
            Verdict::Keep => Ok(true),
            Verdict::Cancel => Ok(false),
            Verdict::Replace(action) => {
                let reaction = self.aimed_actions.last().is_some_and(|aimed| aimed.action.reaction);
                let Some(aimed) = self.aim(actor, Action { reaction, ..action })? else { return Ok(false) };
                self.aimed_actions.pop();
                self.aimed_actions.push(aimed);
                Ok(true)
            }
        }
    }

    /// Shows the newest action's single target to `before_targeted`; `false` if nothing is left to do.
    fn review_target(&mut self) -> Played<bool> {
        let Some(target) = self.aimed_actions.last().and_then(AimedAction::single_target) else { return Ok(true) };
        let verdict = self
            .ask(target, Hook::BeforeTargeted, Verdict::Keep, |hooks, battle| hooks.before_targeted(battle, target))?;
        if let (Verdict::Replace(other), Some(aimed)) = (verdict, self.aimed_actions.last_mut()) {
            aimed.targets[0] = other;
        }
        Ok(verdict != Verdict::Cancel)
    }

    fn perform(&mut self, actor: ActorId) -> Played {
        let (Some(id), Some(aimed)) = (self.resolving, self.aimed_actions.last().cloned()) else { return Ok(()) };
        self.explain_action(actor, Some(id));
        self.emit(Event::Action(id));
        if !aimed.action.reaction {
            self[actor].last_action = Some(id);
        }
        match aimed.action.kind {
            _ if aimed.action.charge => self[actor].charging = Some(Action { charge: false, ..aimed.action }),
            ActionKind::Wait => {}
            ActionKind::Move => self.hooks.clone().run_move(self, &aimed)?,
            _ => self.rules.clone().perform(self, &aimed)?,
        }
        self.rules.clone().after_action(self, &aimed);
        if !self[actor].living() {
            return Ok(());
        }
        self.ask(actor, Hook::OnAction, (), |hooks, battle| hooks.on_action(battle, actor))
    }

    /// Has `actor` do this once the action in progress ends.
    pub(crate) fn react(&mut self, actor: ActorId, action: Action) -> Played {
        if self.is_standing(actor) {
            self.count_bonus_action()?;
            self.reactions.push_back((actor, Action { reaction: true, ..action }));
        }
        Ok(())
    }

    /// Gives `actor` a turn before the ruleset's next.
    pub(crate) fn add_turn(&mut self, actor: ActorId) -> Played {
        if self.is_standing(actor) {
            self.count_bonus_action()?;
            self.extra_turns.push_back(actor);
        }
        Ok(())
    }

    fn count_bonus_action(&mut self) -> Played {
        self.bonus_actions += 1;
        if self.bonus_actions > MAX_BONUS_ACTIONS {
            return Err(format!(
                "past the limit of {MAX_BONUS_ACTIONS} reactions and extra turns in a row; \
                 do not react when `action.reaction` is true, and add a turn only once a round"
            )
            .into());
        }
        Ok(())
    }

    pub(super) fn play_reactions(&mut self) -> Played {
        while let Some((actor, action)) = self.reactions.pop_front() {
            if self.can_act(actor) && !Side::BOTH.iter().any(|side| self.is_cleared(*side)) {
                let aimed = self.aim(actor, action)?;
                self.resolve(aimed)?;
            }
        }
        Ok(())
    }

    /// Whether `actor` spent its last turn announcing an action that is still to come.
    pub fn is_charging(&self, actor: ActorId) -> bool {
        self[actor].charging.is_some()
    }

    /// Breaks `actor`'s charge and drops its order; `false` if it had neither.
    pub(crate) fn interrupt(&mut self, actor: ActorId) -> bool {
        let was_charging = self[actor].charging.take().is_some();
        self.withdraw_order(actor) || was_charging
    }
}
