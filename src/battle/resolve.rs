//! An aimed action on its way through the hooks that may stop or turn it, and then its effect.

use super::{
    Action, ActionKind, ActorId, AimedAction, AimedActionId, Battle, Event, FaultResult, Hook, Hooks, Permission,
    Targets, Verdict,
};

impl Battle {
    /// Plays one aimed action, from the hooks that come before it to `on_action`.
    pub(super) fn resolve(&mut self, aimed: &mut AimedAction) -> FaultResult {
        if !self.config.taunting.is_empty() {
            self.follow_taunt(aimed)?;
        }
        let id = AimedActionId(self.aimed_actions.len() as u32);
        self.explain_misses(None);
        self.resolving = Some(id);
        // Hooks read and change the recorded action. The ruleset plays `aimed`, which `review` keeps equal to it.
        self.aimed_actions.push(aimed.clone());
        let goes_ahead = if self.has_reviewer(aimed) { self.review(aimed, id)? } else { self.can_act(aimed.actor) };
        if goes_ahead {
            self.perform(aimed, id)?;
        }
        self.explain_misses(None);
        self.resolving = None;
        Ok(())
    }

    /// An action that this battle has recorded.
    pub(crate) fn aimed(&self, id: AimedActionId) -> &AimedAction {
        &self.aimed_actions[id.0 as usize]
    }

    fn aimed_mut(&mut self, id: AimedActionId) -> &mut AimedAction {
        &mut self.aimed_actions[id.0 as usize]
    }

    /// Whether any of the hooks that `review` runs is declared for this action's actor or target.
    fn has_reviewer(&self, aimed: &AimedAction) -> bool {
        self.wants(aimed.actor, Hook::BeforeAction)
            || self.wants(aimed.actor, Hook::CanUse)
            || aimed.single_target().is_some_and(|target| self.wants(target, Hook::BeforeTargeted))
    }

    /// Shows the action to the hooks that come before it; `false` if nothing is left to do.
    #[inline(never)]
    fn review(&mut self, aimed: &mut AimedAction, id: AimedActionId) -> FaultResult<bool> {
        let actor = aimed.actor;
        let mut once_in_reach: Targets = self.targets_in_reach(id).collect();
        if !self.review_action(actor, id)? || !self.review_use(actor, id)? {
            return Ok(false);
        }
        // `before_action` may have replaced the action with one that has other targets.
        once_in_reach.extend(self.targets_in_reach(id));
        if !self.review_target(id)? || !self.can_act(actor) || !self.drop_lost_targets(id, &once_in_reach)? {
            return Ok(false);
        }
        *aimed = self.aimed(id).clone();
        Ok(true)
    }

    /// Takes out the targets that hooks have felled or hidden. An action that so loses its single target is aimed
    /// again; `false` if it then finds nobody.
    fn drop_lost_targets(&mut self, id: AimedActionId, once_in_reach: &[ActorId]) -> FaultResult<bool> {
        let aimed = self.aimed(id);
        let is_lost = |target: &ActorId| once_in_reach.contains(target) && !self.can_reach(aimed.actor, *target);
        let remaining: Targets = aimed.targets.iter().copied().filter(|target| !is_lost(target)).collect();
        if remaining.is_empty()
            && let Some(lost) = aimed.single_target()
        {
            return self.aim_again(aimed.actor, id, aimed.action.at(lost));
        }
        self.aimed_mut(id).targets = remaining;
        Ok(true)
    }

    fn targets_in_reach(&self, id: AimedActionId) -> impl Iterator<Item = ActorId> {
        let aimed = self.aimed(id);
        aimed.targets.iter().copied().filter(|target| self.can_reach(aimed.actor, *target))
    }

    /// Aims `action`, and records it in place of action `id`; `false` if it finds no target.
    fn aim_again(&mut self, actor: ActorId, id: AimedActionId, action: Action) -> FaultResult<bool> {
        let mut aimed = AimedAction::untargeted(actor, action);
        let is_aimed = self.aim(&mut aimed)?;
        if is_aimed {
            self.follow_taunt(&mut aimed)?;
            *self.aimed_mut(id) = aimed;
        }
        Ok(is_aimed)
    }

    /// Runs `before_action`; `false` if the action is not to go ahead.
    fn review_action(&mut self, actor: ActorId, id: AimedActionId) -> FaultResult<bool> {
        match self.ask(actor, Hook::BeforeAction, Verdict::Keep, |hooks, battle| hooks.before_action(battle, actor))? {
            Verdict::Keep => Ok(true),
            Verdict::Cancel => {
                self.cancel(id, "before_action", None);
                Ok(false)
            }
            Verdict::Replace(action) => {
                let reaction = self.aimed(id).action.reaction;
                self.aim_again(actor, id, Action { reaction, ..action })
            }
        }
    }

    /// Runs `can_use`; `false` if the action is forbidden. The hook binds scripts and the AI too, and also an order
    /// that was legal when it was given.
    fn review_use(&mut self, actor: ActorId, id: AimedActionId) -> FaultResult<bool> {
        let aimed = self.aimed(id);
        let action = aimed.single_target().map_or(aimed.action, |target| aimed.action.at(target));
        let Permission::Forbidden { by, reason } = self.permission(actor, &action)? else { return Ok(true) };
        self.explain_choice(actor, |_| format!("is forbidden by {by}: {reason}"));
        self.cancel(id, &by, Some(&reason));
        Ok(false)
    }

    /// Runs `before_targeted`; `false` if the action is not to go ahead.
    fn review_target(&mut self, id: AimedActionId) -> FaultResult<bool> {
        let Some(target) = self.aimed(id).single_target() else { return Ok(true) };
        let verdict = self
            .ask(target, Hook::BeforeTargeted, Verdict::Keep, |hooks, battle| hooks.before_targeted(battle, target))?;
        match verdict {
            Verdict::Cancel => {
                self.cancel(id, "before_targeted", None);
                return Ok(false);
            }
            Verdict::Replace(other) if self.can_redirect(other) => self.aimed_mut(id).targets[0] = other,
            _ => {}
        }
        Ok(true)
    }

    /// Records that a hook stopped the action.
    fn cancel(&mut self, aimed: AimedActionId, hook: &str, reason: Option<&str>) {
        let by = self.cancelled_by.take().unwrap_or_else(|| hook.into());
        self.explain_action(self.aimed(aimed).actor, Some(aimed));
        self.emit(Event::Cancel { aimed, by, reason: reason.map(Into::into) });
    }

    /// Shows each target to its `before_affected`. An actor to whom the action is deflected is not asked.
    #[cold]
    fn review_affected(&mut self, aimed: &mut AimedAction, id: AimedActionId) -> FaultResult {
        let actor = aimed.actor;
        let mut reached = Targets::new();
        for &target in &aimed.targets {
            let before_affected = |hooks: &dyn Hooks, battle: &mut Battle| hooks.before_affected(battle, target);
            let was_standing = self.is_standing(target);
            match self.ask(target, Hook::BeforeAffected, Verdict::Keep, before_affected)? {
                Verdict::Cancel => self.miss(actor, target, "spared"),
                Verdict::Replace(other) if other != target && self.can_redirect(other) => {
                    self.miss(actor, target, "deflected");
                    reached.push(other);
                }
                // The hook itself has felled the target.
                _ if was_standing && !self.is_standing(target) => {}
                _ => reached.push(target),
            }
        }
        self.aimed_mut(id).targets = reached.clone();
        aimed.targets = reached;
        self.explain_action(actor, Some(id));
        Ok(())
    }

    fn perform(&mut self, aimed: &mut AimedAction, id: AimedActionId) -> FaultResult {
        let actor = aimed.actor;
        self.explain_action(actor, Some(id));
        self.emit(Event::Action(id));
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

    /// Notes that the actor could not take the action in progress after all, so that reports count no use of it.
    pub(crate) fn mark_action_failed(&mut self) {
        if let Some(id) = self.resolving {
            self.aimed_mut(id).has_failed = true;
        }
    }

    /// Records that what `source` did came to nothing for `actor`.
    pub(crate) fn miss(&mut self, source: ActorId, actor: ActorId, reason: &'static str) {
        self.emit(Event::Miss { actor, source, reason: reason.into() });
    }
}
