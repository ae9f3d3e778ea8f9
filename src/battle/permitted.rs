//! Keeping a turn from being wasted: which moves are worth drawing, and aiming among those whom `can_use` allows.

use super::{
    Action, ActionKind, ActorId, Aim, AimedAction, Battle, FaultResult, Hook, Permission, Shape, Side, TargetRule,
    Targets,
};

impl Battle {
    /// Why a draw must leave out `action`, a move in `actor`'s list, if there is a reason. The move stays in if it
    /// may be used on any one target. With `is_aimed_later`, a script will name the target after the draw.
    #[inline]
    pub(crate) fn listed_move_objection(
        &mut self,
        actor: ActorId,
        action: &Action,
        is_aimed_later: bool,
    ) -> FaultResult<Option<String>> {
        if action.kind == ActionKind::Move
            && let Some(objection) = self.move_objection(actor, &Action { aim: Aim::Open, ..*action })
        {
            return Ok(Some(objection));
        }
        if !self.wants(actor, Hook::CanUse) && !self.rules.judges_listed_moves() {
            return Ok(None);
        }
        self.objection_at_every_target(actor, action, is_aimed_later)
    }

    #[inline(never)]
    fn objection_at_every_target(
        &mut self,
        actor: ActorId,
        action: &Action,
        is_aimed_later: bool,
    ) -> FaultResult<Option<String>> {
        let reach = self.reach(action);
        let is_aimed_by_kernel = action.kind == ActionKind::Move || action.aim != Aim::Open;
        let enemies_first = [self[actor].fights_for().opposite(), self[actor].fights_for()];
        let targets: Targets = match reach.shape {
            Some(Shape::AllEnemies | Shape::AllAllies) => return self.scripts_objection(actor, action),
            None if is_aimed_later => enemies_first.into_iter().flat_map(|side| self.standing(side)).collect(),
            None if !is_aimed_by_kernel => return self.scripts_objection(actor, action),
            _ => self.within_reach(actor, reach).collect(),
        };
        let mut first_objection = None;
        for target in targets {
            let Some(objection) = self.scripts_objection(actor, &action.at(target))? else { return Ok(None) };
            first_objection.get_or_insert(objection);
        }
        Ok(first_objection)
    }

    /// What `can_use`, or else the ruleset, has against an action that a monster's script chooses.
    fn scripts_objection(&mut self, actor: ActorId, action: &Action) -> FaultResult<Option<String>> {
        if let Permission::Forbidden { reason, .. } = self.permission(actor, action)? {
            return Ok(Some(reason));
        }
        match action.kind {
            ActionKind::Wait | ActionKind::Move => Ok(None),
            _ => self.rules.clone().listed_move_objection(self, actor, action),
        }
    }

    pub(crate) fn is_forbidden(&mut self, actor: ActorId, action: &Action) -> FaultResult<bool> {
        Ok(matches!(self.permission(actor, action)?, Permission::Forbidden { .. }))
    }

    /// Those of `candidates` at whom `can_use` lets `user` aim `action`.
    fn permitted_targets(&mut self, user: ActorId, action: &Action, candidates: Targets) -> FaultResult<Targets> {
        let mut permitted = Targets::new();
        for candidate in candidates {
            if !self.is_forbidden(user, &action.at(candidate))? {
                permitted.push(candidate);
            }
        }
        Ok(permitted)
    }

    /// Whether `action` is for the fallen, and `can_use` allows the standing target that it names.
    #[inline(never)]
    pub(super) fn may_revive_the_standing(&mut self, user: ActorId, action: &Action) -> FaultResult<bool> {
        let Aim::At(named) = action.aim else { return Ok(false) };
        if !self.reach(action).fallen || !self.can_reach(user, named) {
            return Ok(false);
        }
        Ok(self.permission(user, action)? == Permission::AnyTarget)
    }

    /// If the rules have chosen a target that `can_use` forbids, chooses again among those that it allows. A target
    /// that was named stays, and so does the first choice if nobody is allowed.
    #[inline]
    pub(super) fn aim_among_permitted(&mut self, aimed: &mut AimedAction) -> FaultResult {
        if self.wants(aimed.actor, Hook::CanUse) { self.replace_forbidden_target(aimed) } else { Ok(()) }
    }

    #[inline(never)]
    fn replace_forbidden_target(&mut self, aimed: &mut AimedAction) -> FaultResult {
        let user = aimed.actor;
        let action = aimed.action;
        let reach = self.reach(&action);
        let Some(target) = aimed.single_target() else { return Ok(()) };
        let is_fixed = action.aim == Aim::At(target) || reach.shape == Some(Shape::Caster);
        if is_fixed || !self.is_forbidden(user, &action.at(target))? {
            return Ok(());
        }
        let mut others: Targets = self.candidates(user, self[target].side, reach).collect();
        others.retain(|other| *other != target && (*other != user || !reach.is_hostile()));
        let permitted = self.permitted_targets(user, &action, others)?;
        let rule = match action.aim {
            Aim::By(rule) => rule,
            Aim::Open | Aim::At(_) => TargetRule::Random,
        };
        if let Some(other) = self.pick_among(permitted, rule) {
            aimed.targets[0] = other;
            self.explain_choice(user, |battle| {
                format!("may not aim at {}, so it aims at {}", battle.title(target), battle.title(other))
            });
        }
        Ok(())
    }

    /// Those of `side` among whom a ruleset may choose as it performs an action that came with no target.
    pub(crate) fn targets_for_action_in_progress(&mut self, side: Side) -> FaultResult<Targets> {
        let candidates = self.targetable(side);
        let Some(aimed) = self.resolving.map(|id| self.aimed(id)) else { return Ok(candidates) };
        let user = aimed.actor;
        let action = aimed.action;
        if !aimed.targets.is_empty() || !self.wants(user, Hook::CanUse) {
            return Ok(candidates);
        }
        let permitted = self.permitted_targets(user, &action, candidates.clone())?;
        // A ruleset counts on a target while the side has anyone standing.
        Ok(if permitted.is_empty() { candidates } else { permitted })
    }

    /// A legal action in place of the AI's choice for a monster, if `can_use` forbids that choice.
    #[inline(never)]
    pub(super) fn substitute_for_ai(&mut self, aimed: &AimedAction) -> FaultResult<Option<Action>> {
        let monster = aimed.actor;
        let chosen = aimed.single_target().map_or(aimed.action, |target| aimed.action.at(target));
        if self[monster].side != Side::Monsters || !self.is_forbidden(monster, &chosen)? {
            return Ok(None);
        }
        self.explain_choice(monster, |battle| format!("may not use {}", battle.label(aimed).name));
        self.first_legal_substitute(monster, chosen)
    }
}
