//! One turn: choosing, aiming and resolving an action, and what may follow it.

use super::{Action, ActionKind, ActorId, Aim, Battle, Deed, DeedId, Event, Hook, Played, Side, TargetRule, Verdict};

/// Reactions and extra turns that may follow one ordinary turn.
const MOST_INTERJECTIONS: u32 = 64;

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
                let deed = match scripted.or_else(|| self[actor].order.take()) {
                    Some(action) => self.aim(actor, action)?,
                    None => self.rules.clone().choose(self, actor)?,
                };
                self.resolve(deed)?;
            }
        }
        self.settle()
    }

    pub(crate) fn aim(&mut self, actor: ActorId, action: Action) -> Played<Option<Deed>> {
        if action.charge || action.kind == ActionKind::Wait {
            return Ok(Some(Deed::untargeted(actor, action)));
        }
        if action.kind != ActionKind::Move {
            // The ruleset may do something else in its place, which is as much a reaction.
            let mut deed = self.rules.clone().aim(self, actor, action)?;
            deed.iter_mut().for_each(|deed| deed.action.reaction = action.reaction);
            return Ok(deed);
        }
        let foes = self[actor].side.opposite();
        let target = match action.aim {
            Aim::At(target) => Some(target),
            Aim::By(rule) => self.pick(foes, rule),
            Aim::Open => self.pick(foes, TargetRule::Random),
        };
        Ok(target.map(|target| Deed::on(actor, action, target)))
    }

    fn resolve(&mut self, deed: Option<Deed>) -> Played {
        let Some(deed) = deed else { return Ok(()) };
        let actor = deed.actor;
        self.resolving = Some(DeedId(self.deeds.len() as u32));
        self.deeds.push(deed);
        if self.review_action(actor)? && self.review_target()? && self.can_act(actor) {
            self.perform(actor)?;
        }
        self.resolving = None;
        Ok(())
    }

    /// Shows the newest deed to `before_action`; `false` if nothing is left to do.
    fn review_action(&mut self, actor: ActorId) -> Played<bool> {
        match self.ask(actor, Hook::BeforeAction, Verdict::Keep, |hooks, battle| hooks.before_action(battle, actor))? {
            Verdict::Keep => Ok(true),
            Verdict::Cancel => Ok(false),
            Verdict::Replace(action) => {
                let reaction = self.deeds.last().is_some_and(|deed| deed.action.reaction);
                let Some(deed) = self.aim(actor, Action { reaction, ..action })? else { return Ok(false) };
                self.deeds.pop();
                self.deeds.push(deed);
                Ok(true)
            }
        }
    }

    /// Shows the newest deed's single target to `before_targeted`; `false` if nothing is left to do.
    fn review_target(&mut self) -> Played<bool> {
        let Some(target) = self.deeds.last().and_then(Deed::single_target) else { return Ok(true) };
        let verdict = self
            .ask(target, Hook::BeforeTargeted, Verdict::Keep, |hooks, battle| hooks.before_targeted(battle, target))?;
        if let (Verdict::Replace(other), Some(deed)) = (verdict, self.deeds.last_mut()) {
            deed.targets[0] = other;
        }
        Ok(verdict != Verdict::Cancel)
    }

    fn perform(&mut self, actor: ActorId) -> Played {
        let (Some(id), Some(deed)) = (self.resolving, self.deeds.last().cloned()) else { return Ok(()) };
        self.emit(Event::Action(id));
        match deed.action.kind {
            _ if deed.action.charge => self[actor].charging = Some(Action { charge: false, ..deed.action }),
            ActionKind::Wait => {}
            ActionKind::Move => self.hooks.clone().run_move(self, &deed)?,
            _ => self.rules.clone().perform(self, &deed)?,
        }
        if !self[actor].living() {
            return Ok(());
        }
        self.ask(actor, Hook::OnAction, (), |hooks, battle| hooks.on_action(battle, actor))
    }

    /// Has `actor` do this once the action in progress ends.
    pub(crate) fn react(&mut self, actor: ActorId, action: Action) -> Played {
        if self.is_standing(actor) {
            self.count_interjection()?;
            self.reactions.push_back((actor, Action { reaction: true, ..action }));
        }
        Ok(())
    }

    /// Gives `actor` a turn before the ruleset's next.
    pub(crate) fn add_turn(&mut self, actor: ActorId) -> Played {
        if self.is_standing(actor) {
            self.count_interjection()?;
            self.extra_turns.push_back(actor);
        }
        Ok(())
    }

    fn count_interjection(&mut self) -> Played {
        self.interjections += 1;
        if self.interjections > MOST_INTERJECTIONS {
            return Err(format!(
                "past the limit of {MOST_INTERJECTIONS} reactions and extra turns in a row; \
                 do not react when `action.reaction` is true, and add a turn only once a round"
            )
            .into());
        }
        Ok(())
    }

    pub(super) fn play_reactions(&mut self) -> Played {
        while let Some((actor, action)) = self.reactions.pop_front() {
            if self.can_act(actor) && !Side::BOTH.iter().any(|side| self.is_cleared(*side)) {
                let deed = self.aim(actor, action)?;
                self.resolve(deed)?;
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
