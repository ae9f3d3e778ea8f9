//! Statuses taking hold, running out and ending. What a status does belongs to a ruleset or a script.

use super::{ActorId, Battle, BattleConfig, Event, FaultResult, Hook, Milestone, Side};

pub(crate) const MAX_STATUSES: usize = 128;

/// An index into [`BattleConfig::statuses`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Status(pub(crate) u8);

/// A set of statuses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Statuses(u128);

impl Statuses {
    pub(crate) const NONE: Statuses = Statuses(0);

    pub(crate) const fn with(self, status: Status) -> Statuses {
        Statuses(self.0 | 1u128.wrapping_shl(status.0 as u32))
    }

    pub(crate) fn union(self, other: Statuses) -> Statuses {
        Statuses(self.0 | other.0)
    }

    fn without(self, status: Status) -> Statuses {
        Statuses(self.0 & !Statuses::NONE.with(status).0)
    }

    pub(crate) fn contains(self, status: Status) -> bool {
        self.intersects(Statuses::NONE.with(status))
    }

    pub(crate) fn intersects(self, other: Statuses) -> bool {
        self.0 & other.0 != 0
    }

    /// Bit `n` is status `n`.
    pub(crate) fn bits(self) -> u128 {
        self.0
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Status> {
        let mut left = self;
        std::iter::from_fn(move || {
            if left.is_empty() {
                return None;
            }
            let lowest = Status(left.0.trailing_zeros() as u8);
            left = left.without(lowest);
            Some(lowest)
        })
    }
}

impl BattleConfig {
    /// `None` for a status that does not stack.
    pub(crate) fn stack_limit(&self, status: Status) -> Option<u8> {
        let (_, limit) = self.stack_limits.iter().find(|(stacking, _)| *stacking == status)?;
        Some(*limit)
    }

    fn status_name(&self, status: Status) -> &str {
        self.statuses.get(usize::from(status.0)).map_or("", String::as_str)
    }
}

impl Battle {
    pub(crate) fn status_name(&self, status: Status) -> &str {
        self.config.status_name(status)
    }

    /// Gives a standing actor a status, unless `before_status` stops it. A status that the actor already has
    /// starts its rounds again, and gains a stack if it stacks.
    pub(crate) fn add_status(&mut self, actor: ActorId, status: Status, rounds: Option<u32>) -> FaultResult<bool> {
        if !self.is_standing(actor) {
            return Ok(false);
        }
        let is_allowed = self.ask(actor, Hook::BeforeStatus, true, |hooks, battle| {
            let config = battle.config.clone();
            hooks.before_status(battle, actor, config.status_name(status))
        })?;
        // `before_status` may itself have felled the actor.
        if !is_allowed || !self.is_standing(actor) {
            return Ok(false);
        }
        self[actor].timers.retain(|(timed, _)| *timed != status);
        if let Some(rounds) = rounds {
            self[actor].timers.push((status, rounds));
        }
        let has_gained_a_stack = self.add_stack(actor, status);
        if !self[actor].has(status) {
            self[actor].statuses = self[actor].statuses.with(status);
            if self.config.helpless.contains(status) {
                self[actor].yet_to_cost_a_turn = self[actor].yet_to_cost_a_turn.with(status);
            }
            self.refresh_interest(actor);
            self.emit(Event::Status { actor, status });
            self.follow_status(actor, status)?;
            if self.is_incapacitated(actor) {
                self.cancel_pending(actor);
            }
            self.announce(Milestone::StatusApplied(actor, status))?;
        } else if has_gained_a_stack {
            self.emit(Event::Status { actor, status });
            self.follow_status(actor, status)?;
        }
        Ok(true)
    }

    /// `false` if the status does not stack, or has all its stacks.
    fn add_stack(&mut self, actor: ActorId, status: Status) -> bool {
        let Some(limit) = self.config.stack_limit(status) else { return false };
        let count = self[actor].stacks_of(status).unwrap_or(0);
        if count >= limit {
            return false;
        }
        self[actor].stacks.retain(|(stacked, _)| *stacked != status);
        self[actor].stacks.push((status, count + 1));
        true
    }

    /// Ends the statuses that a hit ends.
    #[cold]
    pub(super) fn end_statuses_on_damage(&mut self, actor: ActorId) -> FaultResult {
        for status in self.config.ending_on_damage.iter() {
            self.remove_status(actor, status)?;
        }
        Ok(())
    }

    /// Ends a status; `false` if the actor did not have it.
    pub(crate) fn remove_status(&mut self, actor: ActorId, status: Status) -> FaultResult<bool> {
        let held = self.strip(actor, status);
        if held {
            self.emit(Event::StatusEnd { actor, status });
            self.follow_status(actor, status)?;
            self.announce(Milestone::StatusRemoved(actor, status))?;
        }
        Ok(held)
    }

    /// Ends the statuses of a fallen actor. No `status_end` is recorded, since the `down` event implies it.
    pub(super) fn clear_statuses(&mut self, actor: ActorId, statuses: Statuses) -> FaultResult {
        for status in statuses.iter() {
            if self.strip(actor, status) {
                self.follow_status(actor, status)?;
                self.announce(Milestone::StatusRemoved(actor, status))?;
            }
        }
        Ok(())
    }

    /// Gives a hero who is down the game's status for that, and ends it for one who has got up. The status only tells
    /// how the hero is, so no hook hears of it.
    pub(super) fn update_fallen_status(&mut self, actor: ActorId) {
        let Some(status) = self.rules.fallen_status().filter(|_| self[actor].side == Side::Party) else { return };
        let is_down = self[actor].hp == 0;
        if is_down && !self[actor].has(status) {
            self[actor].statuses = self[actor].statuses.with(status);
            self.emit(Event::Status { actor, status });
        } else if !is_down && self.strip(actor, status) {
            self.emit(Event::StatusEnd { actor, status });
        }
    }

    /// Takes a status away without telling anyone; `false` if the actor did not have it.
    fn strip(&mut self, actor: ActorId, status: Status) -> bool {
        let held = self[actor].has(status);
        if held {
            self[actor].statuses = self[actor].statuses.without(status);
            self[actor].timers.retain(|(timed, _)| *timed != status);
            self[actor].stacks.retain(|(stacked, _)| *stacked != status);
            self[actor].yet_to_cost_a_turn = self[actor].yet_to_cost_a_turn.without(status);
            self.refresh_interest(actor);
        }
        held
    }

    /// Takes a round off `actor`'s timed statuses, and ends those that run out.
    pub(super) fn age_statuses(&mut self, actor: ActorId) -> FaultResult {
        if self[actor].timers.is_empty() {
            return Ok(());
        }
        for (_, rounds) in &mut self[actor].timers {
            *rounds = rounds.saturating_sub(1);
        }
        self.expire_statuses(actor)
    }

    /// Notes that `actor` has lost a turn, and ends the statuses that only waited for that.
    #[cold]
    pub(super) fn count_lost_turn(&mut self, actor: ActorId) -> FaultResult {
        self[actor].yet_to_cost_a_turn = Statuses::NONE;
        self.expire_statuses(actor)
    }

    fn expire_statuses(&mut self, actor: ActorId) -> FaultResult {
        let mut expired = Statuses::NONE;
        for &(status, rounds) in &self[actor].timers {
            if rounds == 0 && !self[actor].yet_to_cost_a_turn.contains(status) {
                expired = expired.with(status);
            }
        }
        for status in expired.iter() {
            if self.remove_status(actor, status)? {
                self.announce(Milestone::StatusExpired(actor, status))?;
            }
        }
        Ok(())
    }
}
