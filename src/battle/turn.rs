//! One turn, and the reactions and extra turns that may follow it.

use super::{Action, ActorId, AimedAction, Battle, Event, FaultResult, Hook, Side};

/// Reactions and extra turns that may follow one ordinary turn.
const MAX_BONUS_ACTIONS: u32 = 64;

impl Battle {
    /// Whether `actor` can begin an action: no status stops it and the fight is undecided, or this is its last attack.
    #[inline]
    pub(crate) fn can_act(&self, actor: ActorId) -> bool {
        let is_able = self[actor].living() && !self[actor].statuses.intersects(self.disabling);
        (self.decided.is_none() && is_able) || self.last_attacker == Some(actor)
    }

    /// Whether `actor` can go on with the action in progress: it stands, or this is its last attack.
    pub(crate) fn is_acting(&self, actor: ActorId) -> bool {
        self.is_standing(actor) || self.last_attacker == Some(actor)
    }

    /// Whether `actor` can deal the next blow of a combo: it is acting, and no status has stopped it meanwhile.
    pub(crate) fn can_strike_again(&self, actor: ActorId) -> bool {
        let is_stopped = self[actor].statuses.intersects(self.config.helpless);
        (self.is_standing(actor) && !is_stopped) || self.last_attacker == Some(actor)
    }

    /// Whether a status keeps `actor` from acting.
    pub(crate) fn is_helpless(&self, actor: ActorId) -> bool {
        self[actor].statuses.intersects(self.disabling)
    }

    /// Asks a monster's scripts now for the action of its next turn, in a game whose order of turns depends on it.
    pub(crate) fn ask_for_plan(&mut self, monster: ActorId) -> FaultResult<Option<Action>> {
        self.ask(monster, Hook::OnTurn, None, |hooks, battle| hooks.plan_turn(battle, monster))
    }

    pub(super) fn take_turn(&mut self, actor: ActorId) -> FaultResult {
        self[actor].last_turn = self.round;
        if let Some(status) = self.config.ending_at_turn
            && self[actor].has(status)
        {
            self.remove_status(actor, status)?;
        }
        if self.can_act(actor) {
            if self.wants(actor, Hook::OnTurn) {
                self.take_scripted_turn(actor)?;
            } else {
                self[actor].charging = None;
                self.act_unscripted(actor)?;
            }
        } else if self.decided.is_none() && self.is_standing(actor) {
            self.rules.clone().pass(self, actor)?;
            self.count_lost_turn(actor)?;
        }
        self[actor].plan = None;
        self.explain_action(actor, None);
        self.settle()
    }

    #[inline(never)]
    fn take_scripted_turn(&mut self, actor: ActorId) -> FaultResult {
        let events_before = self.events.len();
        let scripted = self.hooks.clone().on_turn(self, actor)?;
        if scripted.is_some() {
            self.withdraw_order(actor);
        }
        if !scripted.is_some_and(|action| action.keeps_charge) {
            self[actor].charging = None;
        }
        // `on_turn` may itself have stopped the actor, or felled a whole side.
        if self.is_helpless(actor) {
            return self.count_lost_turn(actor);
        }
        if !self.can_act(actor) || self.is_down_since(events_before) {
            return Ok(());
        }
        match scripted {
            Some(action) => self.act(&mut AimedAction::untargeted(actor, action)),
            None => self.act_unscripted(actor),
        }
    }

    /// Has `actor` follow its order or its plan, or else the ruleset's AI.
    fn act_unscripted(&mut self, actor: ActorId) -> FaultResult {
        if let Some(order) = self[actor].order.take().or(self[actor].plan) {
            return self.act(&mut AimedAction::untargeted(actor, order));
        }
        let mut aimed = AimedAction::untargeted(actor, Action::WAIT);
        if !self.rules.clone().choose(self, &mut aimed)? {
            return Ok(());
        }
        if self.wants(actor, Hook::CanUse) {
            self.aim_among_permitted(&mut aimed)?;
            if let Some(substitute) = self.substitute_for_ai(&aimed)? {
                return self.act(&mut AimedAction::untargeted(actor, substitute));
            }
        }
        self.resolve(&mut aimed)
    }

    /// Aims an action, and resolves the action if it finds a target.
    pub(super) fn act(&mut self, aimed: &mut AimedAction) -> FaultResult {
        if self.aim(aimed)? { self.resolve(aimed) } else { Ok(()) }
    }

    /// Those whose turn this round is still to come, in order as far as the ruleset knows it.
    pub(crate) fn upcoming(&mut self) -> FaultResult<Vec<ActorId>> {
        let standing = Side::BOTH.into_iter().flat_map(|side| self.standing(side));
        let mut waiting = standing.filter(|actor| self[*actor].last_turn < self.round).collect();
        self.rules.clone().order_upcoming(self, &mut waiting)?;
        Ok(self.extra_turns.iter().copied().chain(waiting).collect())
    }

    /// Runs a hook of a falling `actor`. A reaction that the hook asks for is the actor's last attack.
    pub(super) fn with_last_attack_allowed<T>(&mut self, actor: ActorId, hook: impl FnOnce(&mut Battle) -> T) -> T {
        let outer = self.falling.replace(actor);
        let result = hook(self);
        self.falling = outer;
        result
    }

    /// Has `actor` take `action` once the action in progress ends; `false` if the actor is in no state to act.
    pub(crate) fn react(&mut self, actor: ActorId, action: Action) -> FaultResult<bool> {
        let is_last = self.falling == Some(actor) && !self.is_over;
        if is_last || self.is_standing(actor) {
            self.count_bonus_action()?;
            self.reactions.push_back((actor, Action { reaction: true, is_last, ..action }));
        }
        Ok(is_last || self.can_act(actor))
    }

    /// Gives `actor` a turn before the ruleset's next; `false` if the actor is out or the fight is decided.
    pub(crate) fn add_turn(&mut self, actor: ActorId) -> FaultResult<bool> {
        if self.is_standing(actor) {
            self.count_bonus_action()?;
            self.extra_turns.push_back(actor);
        }
        Ok(self.is_standing(actor) && self.decided.is_none())
    }

    /// Has `actor` fight for `side`. The actor keeps its seat, and still counts as standing for its own side.
    pub(crate) fn set_allegiance(&mut self, actor: ActorId, side: Side) {
        if self[actor].fights_for() != side {
            self[actor].is_charmed = side != self[actor].side;
            self.withdraw_order(actor);
            self[actor].plan = None;
            self.emit(Event::FightsFor { actor, side });
        }
    }

    fn count_bonus_action(&mut self) -> FaultResult {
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

    pub(super) fn play_reactions(&mut self) -> FaultResult {
        while let Some((actor, action)) = self.reactions.pop_front() {
            let is_last_attack = action.is_last && self.has_fallen(actor);
            self.last_attacker = if is_last_attack { Some(actor) } else { None };
            // A last attack goes ahead even though the attacker's own side is down.
            let enemies = self[actor].fights_for().opposite();
            let is_too_late = if is_last_attack { self.is_cleared(enemies) } else { self.is_a_side_down() };
            if self.can_act(actor) && !is_too_late {
                self.act(&mut AimedAction::untargeted(actor, action))?;
                self.explain_action(actor, None);
            }
            self.last_attacker = None;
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
