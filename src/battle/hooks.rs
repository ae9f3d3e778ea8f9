//! The points at which a script can change a fight.

use serde_json::Value;

use super::{Action, ActorId, AimedAction, AimedActionId, Battle, Fault, FaultResult, Hit, Outcome, Spoils, Status};

/// The hooks that concern one actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named after its method of `Hooks`")]
pub enum Hook {
    OnArrive,
    BeforeRound,
    OnRound,
    OnTurn,
    BeforeAction,
    OnAction,
    BeforeTargeted,
    BeforeDamage,
    OnLethal,
    OnDamage,
    OnDealt,
    BeforeHeal,
    OnHeal,
    BeforeStatus,
    OnDown,
    #[doc(hidden)]
    OnChoice,
    #[doc(hidden)]
    CanUse,
    #[doc(hidden)]
    BeforeAffected,
}

/// A set of [`Hook`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HookSet(u32);

impl HookSet {
    /// No hooks.
    pub const NONE: HookSet = HookSet(0);

    /// This set and `hook`.
    #[must_use]
    pub const fn with(self, hook: Hook) -> HookSet {
        HookSet(self.0 | 1 << hook as u32)
    }

    pub(crate) fn union(self, other: HookSet) -> HookSet {
        HookSet(self.0 | other.0)
    }

    pub(crate) fn intersection(self, other: HookSet) -> HookSet {
        HookSet(self.0 & other.0)
    }

    pub(crate) fn contains(self, hook: Hook) -> bool {
        self.0 & (1 << hook as u32) != 0
    }
}

/// What a `before_` hook makes of the thing it is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict<T> {
    /// Leave it as it is.
    Keep,
    /// Use this instead.
    Replace(T),
    /// It does not happen.
    Cancel,
}

/// What `can_use` makes of an action.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Permission {
    Usual,
    /// The action's target is allowed, even if the rules would refuse it.
    AnyTarget,
    /// `by` names the hook.
    Forbidden {
        by: String,
        reason: String,
    },
}

/// Something a script may watch but not alter.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Milestone {
    BattleStart,
    RoundStart,
    RoundEnd,
    Wave,
    LevelUp { hero: ActorId, level: i64 },
    BattleEnd(Outcome),
    StatusApplied(ActorId, Status),
    StatusExpired(ActorId, Status),
    StatusRemoved(ActorId, Status),
}

/// Behaviour laid over a ruleset. Every default changes nothing and draws nothing.
///
/// A hook may call back into the [`Battle`], which may run more hooks, so keep changing state in cells and hold no
/// borrow across such a call.
#[allow(unused_variables, private_interfaces, reason = "the hidden hooks serve the script layer alone")]
pub trait Hooks {
    /// Which hooks to call for `actor`; no other is. Asked as it arrives and whenever its statuses change.
    fn interest(&self, battle: &Battle, actor: ActorId) -> HookSet {
        HookSet::NONE
    }

    /// `actor` has taken a seat.
    fn on_arrive(&self, battle: &mut Battle, actor: ActorId) -> Result<(), Fault> {
        Ok(())
    }

    /// A round is opening, and deferred summons are yet to be seated.
    fn before_round(&self, battle: &mut Battle, actor: ActorId) -> Result<(), Fault> {
        Ok(())
    }

    /// A round is opening, and initiative is yet to be rolled.
    fn on_round(&self, battle: &mut Battle, actor: ActorId) -> Result<(), Fault> {
        Ok(())
    }

    /// `actor` must choose. `None` leaves it to its order, or to the ruleset's AI.
    fn on_turn(&self, battle: &mut Battle, actor: ActorId) -> Result<Option<Action>, Fault> {
        Ok(None)
    }

    /// One hit on `actor` has been rolled.
    fn before_damage(&self, battle: &mut Battle, hit: &Hit) -> Result<Verdict<i64>, Fault> {
        Ok(Verdict::Keep)
    }

    /// The hit's target would fall. `true` keeps it standing.
    fn on_lethal(&self, battle: &mut Battle, hit: &Hit) -> Result<bool, Fault> {
        Ok(false)
    }

    /// The hit's target lost HP.
    fn on_damage(&self, battle: &mut Battle, hit: &Hit) -> Result<(), Fault> {
        Ok(())
    }

    /// `actor` made another lose HP.
    fn on_dealt(&self, battle: &mut Battle, actor: ActorId, hit: &Hit) -> Result<(), Fault> {
        Ok(())
    }

    /// The hit's target is about to be healed.
    fn before_heal(&self, battle: &mut Battle, hit: &Hit) -> Result<Verdict<i64>, Fault> {
        Ok(Verdict::Keep)
    }

    /// The hit's target was healed.
    fn on_heal(&self, battle: &mut Battle, hit: &Hit) -> Result<(), Fault> {
        Ok(())
    }

    /// The status of this name would take hold. `false` stops it.
    fn before_status(&self, battle: &mut Battle, actor: ActorId, status: &str) -> Result<bool, Fault> {
        Ok(true)
    }

    /// `actor` fell.
    fn on_down(&self, battle: &mut Battle, actor: ActorId) -> Result<(), Fault> {
        Ok(())
    }

    /// `target` is about to be the single target of an action.
    fn before_targeted(&self, battle: &mut Battle, target: ActorId) -> Result<Verdict<ActorId>, Fault> {
        Ok(Verdict::Keep)
    }

    /// `actor`'s action is about to resolve.
    fn before_action(&self, battle: &mut Battle, actor: ActorId) -> Result<Verdict<Action>, Fault> {
        Ok(Verdict::Keep)
    }

    /// `actor`'s action has resolved.
    fn on_action(&self, battle: &mut Battle, actor: ActorId) -> Result<(), Fault> {
        Ok(())
    }

    /// Whether `actor` is immune to whatever kills outright.
    #[doc(hidden)]
    fn resists_death(&self, battle: &Battle, actor: ActorId) -> bool {
        false
    }

    /// What `actor`'s own scripts choose for its next turn, asked before that turn comes.
    #[doc(hidden)]
    fn plan_turn(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Option<Action>> {
        Ok(None)
    }

    /// The ruleset's AI has chosen for `actor`. An action that is returned replaces the choice.
    #[doc(hidden)]
    fn on_choice(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        facts: &Value,
        kept: &mut Value,
    ) -> FaultResult<Option<Action>> {
        Ok(None)
    }

    /// Whether `actor` may take `action`.
    #[doc(hidden)]
    fn can_use(&self, battle: &mut Battle, actor: ActorId, action: &Action) -> FaultResult<Permission> {
        Ok(Permission::Usual)
    }

    /// The action in progress is about to reach `target`, alone or in a group.
    #[doc(hidden)]
    fn before_affected(&self, battle: &mut Battle, target: ActorId) -> FaultResult<Verdict<ActorId>> {
        Ok(Verdict::Keep)
    }

    /// Runs a script's move on one of its targets.
    #[doc(hidden)]
    fn run_move(&self, battle: &mut Battle, aimed: &AimedAction, target: ActorId) -> FaultResult {
        Ok(())
    }

    /// A victory is about to pay `spoils`.
    #[doc(hidden)]
    fn on_spoils(&self, battle: &mut Battle, spoils: &mut Spoils) -> FaultResult {
        Ok(())
    }

    /// Something has happened that a script may watch but not alter.
    #[doc(hidden)]
    fn on_milestone(&self, battle: &mut Battle, milestone: Milestone) -> FaultResult {
        Ok(())
    }
}

pub(crate) struct NoHooks;

impl Hooks for NoHooks {}

impl Battle {
    /// Runs one of `actor`'s hooks, if the actor has that hook. Otherwise the answer is `default`.
    #[inline]
    pub(super) fn ask<T>(
        &mut self,
        actor: ActorId,
        hook: Hook,
        default: T,
        call: impl FnOnce(&dyn Hooks, &mut Battle) -> FaultResult<T>,
    ) -> FaultResult<T> {
        if !self.wants(actor, hook) {
            return Ok(default);
        }
        let hooks = self.hooks.clone();
        call(&*hooks, self)
    }

    /// Whether `hook` is to be called for `actor`.
    pub(crate) fn wants(&self, actor: ActorId, hook: Hook) -> bool {
        self[actor].interest.contains(hook)
    }

    /// Lets scripts replace what the ruleset's AI has chosen. Scripts see the fields of `facts` and of `kept`, and
    /// may change those of `kept`.
    pub(crate) fn review_choice(
        &mut self,
        actor: ActorId,
        facts: &Value,
        kept: &mut Value,
    ) -> FaultResult<Option<Action>> {
        self.ask(actor, Hook::OnChoice, None, |hooks, battle| hooks.on_choice(battle, actor, facts, kept))
    }

    /// Whether a script has made `actor` immune to whatever kills outright.
    pub(crate) fn resists_death(&self, actor: ActorId) -> bool {
        self.hooks.resists_death(self, actor)
    }

    pub(crate) fn announce(&mut self, milestone: Milestone) -> FaultResult {
        self.hooks.clone().on_milestone(self, milestone)
    }

    pub(super) fn refresh_interest(&mut self, actor: ActorId) {
        self[actor].interest = self.hooks.interest(self, actor);
    }

    /// Plays on under the ruleset alone.
    pub(crate) fn drop_hooks(&mut self) {
        self.hooks = std::rc::Rc::new(NoHooks);
        for actor in &mut self.actors {
            actor.interest = HookSet::NONE;
        }
    }

    /// The action that is resolving, or about to.
    pub(crate) fn current_action(&self) -> Option<AimedActionId> {
        self.resolving
    }
}
