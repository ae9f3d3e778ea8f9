//! The loop: rounds opening and closing, and the fight's end.

use serde::{Deserialize, Serialize};

use super::seating::Field;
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
        if self.is_over || self.awaited().is_some() {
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
        if let Some(hero) = self.awaiting_order.take() {
            return self.take_turn(hero);
        }
        let (actor, is_extra_turn) = match self.extra_turns.pop_front() {
            Some(actor) => (actor, true),
            None => {
                self.bonus_actions = 0;
                let Some(actor) = self.rules.clone().next_actor(self)? else { return self.close_round() };
                (actor, false)
            }
        };
        // An extra turn spends the order that was meant for the actor's own turn, so the actor is owed another.
        let was_owed_an_order = self[actor].is_owed_an_order;
        self[actor].is_owed_an_order = is_extra_turn && (was_owed_an_order || self[actor].order.is_some());
        let is_asked_now = is_extra_turn || was_owed_an_order || self.timing == OrderTiming::OwnTurn;
        if is_asked_now && self.lacks_order(actor) {
            self.awaiting_order = Some(actor);
            return self.settle();
        }
        self.take_turn(actor)
    }

    #[inline(never)]
    fn open_round(&mut self) -> FaultResult {
        self.send_waves(Field::Contested)?;
        self.round += 1;
        self.step = 0;
        self.announce(Milestone::RoundStart)?;
        self.tell_living(Hook::BeforeRound, |hooks, battle, actor| hooks.before_round(battle, actor))?;
        self.seat_summons()?;
        self.tell_living(Hook::OnRound, |hooks, battle, actor| hooks.on_round(battle, actor))?;
        if self.is_over {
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
        if !self.is_over {
            self.rules.clone().open_round(self)?;
        }
        self.settle()
    }

    fn close_round(&mut self) -> FaultResult {
        self.settle()?;
        if self.is_over {
            return Ok(());
        }
        let events_before = self.events.len();
        self.rules.clone().close_round(self)?;
        self.explain_misses(None);
        self.settle_if_side_down(events_before)?;
        self.for_each_living(Battle::age_statuses)?;
        if self.is_over {
            return Ok(());
        }
        self.announce(Milestone::RoundEnd)?;
        self.settle()?;
        if self.round >= LAST_ROUND {
            self.finish(Outcome::Stalemate);
            return self.settle();
        }
        if self.is_over { Ok(()) } else { self.open_round() }
    }

    /// Runs `hook` for each living actor that has the hook.
    #[inline]
    fn tell_living(&mut self, hook: Hook, tell: fn(&dyn Hooks, &mut Battle, ActorId) -> FaultResult) -> FaultResult {
        self.for_each_living(|battle, actor| battle.ask(actor, hook, (), |hooks, battle| tell(hooks, battle, actor)))
    }

    /// Visits the living in seat order, the party first. Hooks may change the seats on the way.
    fn for_each_living(&mut self, mut visit: impl FnMut(&mut Battle, ActorId) -> FaultResult) -> FaultResult {
        for side in Side::BOTH {
            for seat in 0..self.seats(side).len() {
                let actor = self.seats(side)[seat];
                if self[actor].living() && !self.is_over {
                    let events_before = self.events.len();
                    visit(self, actor)?;
                    self.settle_if_side_down(events_before)?;
                }
            }
        }
        Ok(())
    }

    /// Whether a side is down, and something has happened since the fight had `events_before` events.
    #[inline]
    pub(super) fn is_down_since(&self, events_before: usize) -> bool {
        self.events.len() != events_before && self.is_a_side_down()
    }

    /// Judges the fight after one step of a round's opening or closing, so that the side that falls first loses.
    /// Gives whether the fight is over.
    #[inline]
    pub(crate) fn settle_if_side_down(&mut self, events_before: usize) -> FaultResult<bool> {
        if self.is_down_since(events_before) {
            self.settle()?;
        }
        Ok(self.is_over)
    }

    /// Decides the fight, which ends when the action in progress does. `false` if it was decided otherwise already.
    pub(crate) fn finish(&mut self, outcome: Outcome) -> bool {
        *self.decided.get_or_insert(outcome) == outcome
    }

    /// Resolves whatever is pending after a change: reactions, summons, waves, and the fight's end.
    pub(crate) fn settle(&mut self) -> FaultResult {
        if self.is_over || self.is_in_field {
            return Ok(());
        }
        loop {
            self.play_reactions()?;
            self.seat_summons()?;
            let actors_before = self.actors.len();
            self.judge()?;
            // New arrivals run hooks, which may have left more to settle.
            if self.decided.is_some() || self.actors.len() == actors_before {
                break;
            }
        }
        match self.decided {
            Some(outcome) => self.end(outcome),
            None => Ok(()),
        }
    }

    /// Decides the fight if a side is down, unless another wave of monsters comes.
    fn judge(&mut self) -> FaultResult {
        if self.decided.is_some() {
            return Ok(());
        }
        if self.is_cleared(Side::Party) {
            let one_fled = self.seats(Side::Party).iter().any(|hero| self[*hero].fled);
            self.finish(if one_fled { Outcome::Escape } else { Outcome::Defeat });
        } else if self.is_cleared(Side::Monsters) {
            let actors_before = self.actors.len();
            self.send_waves(Field::Cleared)?;
            if self.actors.len() == actors_before {
                self.is_won_by_empty_field = self.finish(Outcome::Victory);
            }
        }
        Ok(())
    }

    /// Whether the party has won, and not by the flight of the boss: the monster of the line-up that has the most
    /// maximum HP. A victory that a script declares always beats the boss.
    pub(crate) fn is_boss_beaten(&self) -> bool {
        if self.decided != Some(Outcome::Victory) {
            return false;
        }
        if !self.is_won_by_empty_field || !self.actors.iter().any(|actor| actor.fled) {
            return true;
        }
        let is_in_lineup = |template| self.config.waves.iter().any(|wave| wave.monsters.contains(&template));
        let lineup = self.actors.iter().filter(|actor| actor.side == Side::Monsters && is_in_lineup(actor.template));
        // Among equals, one that has fled counts as the boss.
        let boss = lineup.max_by_key(|actor| (actor.max_hp, actor.fled));
        boss.is_none_or(|boss| !boss.fled)
    }

    /// Whether nobody of `side` stands.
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
        self.is_over = true;
        self.awaiting_order = None;
        for seat in 0..self.seats(Side::Party).len() {
            let hero = self.seats(Side::Party)[seat];
            self.withdraw_order(hero);
            self[hero].hp_at_end = Some(self.hp(hero));
        }
        let spoils = if outcome == Outcome::Victory { self.rules.clone().pay(self)? } else { Spoils::default() };
        self.announce(Milestone::BattleEnd(outcome))?;
        self.emit(Event::End { outcome, spoils: Box::new(spoils), rng: self.streams.battle.state });
        Ok(())
    }
}
