//! An aimed action on its way through the hooks that may stop or turn it, and then its effect.

use super::{
    Action, ActionKind, ActorId, AimedAction, AimedActionId, Battle, Event, FaultResult, Hook, Permission, Targets,
    Verdict,
};

impl Battle {
    pub(super) fn resolve(&mut self, aimed: &mut AimedAction) -> FaultResult {
        let (actor, id) = (aimed.actor, AimedActionId(self.aimed_actions.len() as u32));
        let is_watched = self.wants(actor, Hook::BeforeAction)
            || self.wants(actor, Hook::CanUse)
            || aimed.single_target().is_some_and(|target| self.wants(target, Hook::BeforeTargeted));
        self.explain_misses(None);
        self.resolving = Some(id);
        // Hooks read and change the recorded action, and the ruleset plays a copy of it.
        self.aimed_actions.extend_from_slice(std::slice::from_ref(aimed));
        let goes_ahead = if is_watched { self.review(aimed, id)? } else { self.can_act(actor) };
        if goes_ahead {
            self.perform(aimed, id)?;
        }
        self.explain_misses(None);
        self.resolving = None;
        Ok(())
    }

    fn aimed(&self, id: AimedActionId) -> &AimedAction {
        &self.aimed_actions[id.0 as usize]
    }

    /// Shows the action to the hooks that come before it; `false` if nothing is left to do.
    #[inline(never)]
    fn review(&mut self, aimed: &mut AimedAction, id: AimedActionId) -> FaultResult<bool> {
        let actor = aimed.actor;
        let mut in_reach = Targets::from_iter(self.targets_in_reach(id));
        if !(self.review_action(actor, id)? && self.review_use(actor, id)?) {
            return Ok(false);
        }
        in_reach.extend(self.targets_in_reach(id));
        if !(self.review_target(id)? && self.can_act(actor)) {
            return Ok(false);
        }
        *aimed = self.aimed(id).clone();
        // The hooks may have felled or hidden a target.
        let is_lost = |target: &ActorId| in_reach.contains(target) && !self.can_reach(actor, *target);
        if aimed.targets.iter().any(is_lost) {
            let single = aimed.single_target();
            aimed.targets.retain(|target| !is_lost(target));
            match single.filter(|_| aimed.targets.is_empty()) {
                Some(lost) if !self.aim_again(actor, id, aimed.action.at(lost))? => return Ok(false),
                Some(_) => *aimed = self.aimed(id).clone(),
                None => self.aimed_actions[id.0 as usize] = aimed.clone(),
            }
        }
        Ok(true)
    }

    fn targets_in_reach(&self, id: AimedActionId) -> impl Iterator<Item = ActorId> {
        let aimed = self.aimed(id);
        aimed.targets.iter().copied().filter(|target| self.can_reach(aimed.actor, *target))
    }

    fn aim_again(&mut self, actor: ActorId, id: AimedActionId, action: Action) -> FaultResult<bool> {
        let mut aimed = AimedAction::untargeted(actor, action);
        let is_aimed = self.aim(&mut aimed)?;
        if is_aimed {
            self.aimed_actions[id.0 as usize] = aimed;
        }
        Ok(is_aimed)
    }

    fn review_action(&mut self, actor: ActorId, id: AimedActionId) -> FaultResult<bool> {
        match self.ask(actor, Hook::BeforeAction, Verdict::Keep, |hooks, battle| hooks.before_action(battle, actor))? {
            Verdict::Keep => Ok(true),
            Verdict::Cancel => Ok(self.cancel(id, "before_action", None)),
            Verdict::Replace(action) => {
                let reaction = self.aimed(id).action.reaction;
                self.aim_again(actor, id, Action { reaction, ..action })
            }
        }
    }

    /// `can_use` binds scripts and the AI too, and an order that was legal when it was given.
    fn review_use(&mut self, actor: ActorId, id: AimedActionId) -> FaultResult<bool> {
        let aimed = self.aimed(id);
        let action = aimed.single_target().map_or(aimed.action, |target| aimed.action.at(target));
        let Permission::Forbidden { by, reason } = self.permission(actor, &action)? else { return Ok(true) };
        self.explain_choice(actor, |_| format!("is forbidden by {by}: {reason}"));
        Ok(self.cancel(id, &by, Some(&reason)))
    }

    fn review_target(&mut self, id: AimedActionId) -> FaultResult<bool> {
        let Some(target) = self.aimed(id).single_target() else { return Ok(true) };
        let verdict = self
            .ask(target, Hook::BeforeTargeted, Verdict::Keep, |hooks, battle| hooks.before_targeted(battle, target))?;
        match verdict {
            Verdict::Cancel => return Ok(self.cancel(id, "before_targeted", None)),
            Verdict::Replace(other) if self.can_redirect(other) => self.aimed_actions[id.0 as usize].targets[0] = other,
            _ => {}
        }
        Ok(true)
    }

    /// Records that a hook stopped the action, and gives `false`.
    fn cancel(&mut self, aimed: AimedActionId, hook: &str, reason: Option<&str>) -> bool {
        let by = self.cancelled_by.take().unwrap_or_else(|| hook.into());
        self.explain_action(self.aimed(aimed).actor, Some(aimed));
        self.emit(Event::Cancel { aimed, by, reason: reason.map(Into::into) });
        false
    }

    /// Shows each target to its `before_affected`. One who takes another's place is not asked in turn.
    #[cold]
    fn review_affected(&mut self, aimed: &mut AimedAction, id: AimedActionId) -> FaultResult {
        let (actor, mut reached) = (aimed.actor, Targets::new());
        for &target in &aimed.targets {
            let ask = |hooks: &dyn super::Hooks, battle: &mut Battle| hooks.before_affected(battle, target);
            let was_standing = self.is_standing(target);
            match self.ask(target, Hook::BeforeAffected, Verdict::Keep, ask)? {
                Verdict::Cancel => self.miss(actor, target, "spared"),
                Verdict::Replace(other) if other != target && self.can_redirect(other) => {
                    self.miss(actor, target, "deflected");
                    reached.push(other);
                }
                _ if was_standing && !self.is_standing(target) => {}
                _ => reached.push(target),
            }
        }
        self.aimed_actions[id.0 as usize].targets = reached.clone();
        aimed.targets = reached;
        self.explain_action(actor, Some(id));
        Ok(())
    }

    fn perform(&mut self, aimed: &mut AimedAction, id: AimedActionId) -> FaultResult {
        let actor = aimed.actor;
        self.explain_action(actor, Some(id));
        self.emit_with(|| Event::Action(id));
        if aimed.targets.iter().any(|target| self.wants(*target, Hook::BeforeAffected)) {
            self.review_affected(aimed, id)?;
        }
        if !aimed.action.reaction {
            self[actor].last_action = Some(id);
        }
        match aimed.action.kind {
            _ if aimed.action.charge => self[actor].charging = Some(Action { charge: false, ..aimed.action }),
            ActionKind::Wait => {}
            ActionKind::Move => self.perform_move(aimed)?,
            _ => self.rules.clone().perform(self, aimed)?,
        }
        self.rules.clone().after_action(self, aimed);
        if !self[actor].living() {
            return Ok(());
        }
        self.ask(actor, Hook::OnAction, (), |hooks, battle| hooks.on_action(battle, actor))
    }

    /// Records that what `source` did came to nothing for `actor`.
    pub(crate) fn miss(&mut self, source: ActorId, actor: ActorId, reason: &'static str) {
        self.emit(Event::Miss { actor, source, reason: reason.into() });
    }
}
