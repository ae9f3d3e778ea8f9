//! The loop: rounds opening and closing, and the fight's end.

use serde::{Deserialize, Serialize};

use super::{ActorId, Battle, Event, FaultResult, Hook, Hooks, Milestone, OrderTiming, Outcome, Side, Spoils};

/// A fight that outlasts this round is a stalemate.
pub(crate) const LAST_ROUND: u32 = 200;
const MAX_STEPS_PER_ROUND: u32 = 10_000;

/// A point between turns. Round 0 is before the first opens; step 0 is just after a round has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Moment {
    pub(crate) round: u32,
    pub(crate) step: u32,
}

impl Battle {
    pub(crate) fn moment(&self) -> Moment {
        Moment { round: self.round, step: self.step }
    }

    /// Plays one turn, or closes a round and opens the next. It does nothing while an order is awaited or once the
    /// fight is over.
    pub(crate) fn step(&mut self) -> FaultResult {
        if self.over || self.awaited().is_some() {
            return Ok(());
        }
        if self.round == 0 {
            return self.open_round();
        }
        self.step += 1;
        if self.step > MAX_STEPS_PER_ROUND {
            return Err(format!("past the limit of {MAX_STEPS_PER_ROUND} turns in one round").into());
        }
        self.check_record()?;
        if let Some(hero) = self.up.take() {
            return self.take_turn(hero);
        }
        let extra = self.extra_turns.pop_front();
        let next = if extra.is_some() {
            extra
        } else {
            self.bonus_actions = 0;
            self.rules.clone().next_actor(self)?
        };
        let Some(actor) = next else { return self.close_round() };
        let is_owed = self[actor].is_owed_an_order;
        self[actor].is_owed_an_order = extra.is_some() && (is_owed || self[actor].order.is_some());
        let asked_now = extra.is_some() || is_owed || self.timing == OrderTiming::OwnTurn;
        if asked_now && self.lacks_order(actor) {
            self.up = Some(actor);
            return self.settle();
        }
        self.take_turn(actor)
    }

    #[inline(never)]
    fn open_round(&mut self) -> FaultResult {
        self.send_waves(false)?;
        self.round += 1;
        self.step = 0;
        self.announce(Milestone::RoundStart)?;
        self.tell_living(Hook::BeforeRound, |hooks, battle, actor| hooks.before_round(battle, actor))?;
        self.seat_summons()?;
        self.tell_living(Hook::OnRound, |hooks, battle, actor| hooks.on_round(battle, actor))?;
        if self.over {
            return Ok(());
        }
        if self.timing == OrderTiming::RoundStart {
            for seat in 0..self.seats(Side::Party).len() {
                let hero = self.seats(Side::Party)[seat];
                self.withdraw_order(hero);
                self[hero].is_owed_an_order = false;
            }
        }
        self.settle()?;
        if !self.over {
            self.rules.clone().open_round(self)?;
        }
        self.settle()
    }

    fn close_round(&mut self) -> FaultResult {
        self.settle()?;
        if self.over {
            return Ok(());
        }
        let recorded = self.events.len();
        self.rules.clone().close_round(self)?;
        self.explain_misses(None);
        self.settle_if_side_down(recorded)?;
        if self.actors.iter().any(|actor| !actor.timers.is_empty()) {
            self.for_each_living(Battle::age_statuses)?;
        }
        if self.over {
            return Ok(());
        }
        self.announce(Milestone::RoundEnd)?;
        self.settle()?;
        if self.round >= LAST_ROUND {
            self.finish(Outcome::Stalemate);
            return self.settle();
        }
        if self.over { Ok(()) } else { self.open_round() }
    }

    #[inline]
    fn tell_living(&mut self, hook: Hook, tell: fn(&dyn Hooks, &mut Battle, ActorId) -> FaultResult) -> FaultResult {
        if !self.actors.iter().any(|actor| actor.interest.contains(hook)) {
            return Ok(());
        }
        self.for_each_living(|battle, actor| battle.ask(actor, hook, (), |hooks, battle| tell(hooks, battle, actor)))
    }

    /// Visits the living in seat order, the party first. Hooks may change the seats on the way.
    fn for_each_living(&mut self, mut visit: impl FnMut(&mut Battle, ActorId) -> FaultResult) -> FaultResult {
        for side in Side::BOTH {
            for seat in 0..self.seats(side).len() {
                let actor = self.seats(side)[seat];
                if self[actor].living() && !self.over {
                    let recorded = self.events.len();
                    visit(self, actor)?;
                    self.settle_if_side_down(recorded)?;
                }
            }
        }
        Ok(())
    }

    /// Whether a side is down, if anything has happened since the fight had `recorded` events.
    #[inline]
    pub(super) fn is_down_since(&self, recorded: usize) -> bool {
        self.events.len() != recorded && self.is_a_side_down()
    }

    /// Judges the fight after one step of a round's opening or closing, so that the side that falls first loses.
    #[inline]
    pub(crate) fn settle_if_side_down(&mut self, recorded: usize) -> FaultResult<bool> {
        if self.is_down_since(recorded) {
            self.settle()?;
        }
        Ok(self.over)
    }

    /// Decides the fight, which ends when the action in progress does. `false` if it was decided otherwise already.
    pub(crate) fn finish(&mut self, outcome: Outcome) -> bool {
        *self.decided.get_or_insert(outcome) == outcome
    }

    /// Resolves whatever is pending after a change: reactions, summons, waves, and its end.
    #[inline]
    pub(crate) fn settle(&mut self) -> FaultResult {
        let is_pending = || !self.reactions.is_empty() || !self.summons.is_empty() || self.decided.is_some();
        if !self.over && (is_pending() || self.is_a_side_down()) { self.settle_pending() } else { Ok(()) }
    }

    #[cold]
    fn settle_pending(&mut self) -> FaultResult {
        loop {
            self.play_reactions()?;
            self.seat_summons()?;
            let arrived = self.actors.len();
            self.judge()?;
            // New arrivals run hooks, which may have left more to settle.
            if self.decided.is_some() || self.actors.len() == arrived {
                break;
            }
        }
        match self.decided {
            Some(outcome) => self.end(outcome),
            None => Ok(()),
        }
    }

    fn judge(&mut self) -> FaultResult {
        if self.decided.is_some() {
            return Ok(());
        }
        if self.is_cleared(Side::Party) {
            let one_fled = self.seats(Side::Party).iter().any(|hero| self[*hero].fled);
            self.finish(if one_fled { Outcome::Escape } else { Outcome::Defeat });
        } else if self.is_cleared(Side::Monsters) {
            let arrived = self.actors.len();
            self.send_waves(true)?;
            if self.actors.len() == arrived {
                self.finish(Outcome::Victory);
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn is_cleared(&self, side: Side) -> bool {
        !self.seats(side).iter().any(|actor| self.is_standing(*actor))
    }

    pub(super) fn is_a_side_down(&self) -> bool {
        self.is_cleared(Side::Party) || self.is_cleared(Side::Monsters)
    }

    /// Lets scripts alter the spoils before the ruleset pays them.
    pub(crate) fn review_spoils(&mut self, spoils: &mut Spoils) -> FaultResult {
        self.hooks.clone().on_spoils(self, spoils)
    }

    fn end(&mut self, outcome: Outcome) -> FaultResult {
        self.over = true;
        self.up = None;
        for seat in 0..self.seats(Side::Party).len() {
            self.withdraw_order(self.seats(Side::Party)[seat]);
        }
        let spoils = if outcome == Outcome::Victory { self.rules.clone().pay(self)? } else { Spoils::default() };
        self.announce(Milestone::BattleEnd(outcome))?;
        self.emit(Event::End { outcome, spoils: Box::new(spoils), rng: self.streams.battle.state });
        Ok(())
    }
}
