//! `:why`: the reasons that the fight kept beside its events.

use std::ops::Range;

use serde_json::Value;

use super::commands::{count, first_word};
use super::orders::actor_named;
use super::session::{Session, refusal};
use crate::battle::{ActorId, Event, Explanation, Side};
use crate::cli::narrate::Narrator;
use crate::cli::terminal::{BOLD, Done, PLAIN, Terminal};
use crate::game::Fight;

struct Inquiry<'a> {
    fight: &'a Fight,
    events: Vec<Value>,
    reasons: &'a [Explanation],
    narrator: Narrator,
}

impl Session {
    pub(super) fn why(&mut self, text: &str, terminal: &mut Terminal) -> Done {
        let fight = &*self.fight()?;
        let reasons = fight.battle.explanations.as_deref().unwrap_or_default();
        let inquiry = Inquiry { fight, events: fight.events(0).collect(), reasons, narrator: Narrator::of(fight) };
        match first_word(text) {
            ("", _) => inquiry.tell_latest(terminal),
            ("hit", back) => {
                let hit = inquiry.hits(0..inquiry.events.len()).nth_back(count(back, 1)? as usize - 1);
                inquiry.tell_lone_hit(hit.ok_or_else(|| refusal("there has been no such hit yet"))?, terminal)
            }
            _ => {
                let id = actor_named(fight, text).unwrap_or_else(|| text.to_owned());
                let actor = fight.battle.require(&id).map_err(refusal)?;
                let turn = inquiry.last_action(|other| other == actor);
                inquiry.tell_turn(turn.ok_or_else(|| refusal(format!("{id} has not acted yet")))?, terminal)
            }
        }
    }
}

impl Inquiry<'_> {
    /// Who acts in the event at `place`, if it is an action.
    fn doer(&self, place: usize) -> Option<ActorId> {
        match self.fight.battle.events.get(place)?.event {
            Event::Action(aimed) => self.fight.battle.aimed_action(aimed).map(|aimed| aimed.actor),
            _ => None,
        }
    }

    fn victim(&self, place: usize) -> Option<ActorId> {
        match &self.fight.battle.events.get(place)?.event {
            Event::Damage { hit, .. } => Some(hit.target),
            _ => None,
        }
    }

    fn last_action(&self, is_wanted: impl Fn(ActorId) -> bool) -> Option<usize> {
        (0..self.events.len()).rfind(|place| self.doer(*place).is_some_and(&is_wanted))
    }

    fn action_before(&self, place: usize) -> Option<usize> {
        (0..place).rfind(|earlier| self.doer(*earlier).is_some())
    }

    fn hits(&self, places: Range<usize>) -> impl DoubleEndedIterator<Item = usize> {
        places.filter(|place| self.victim(*place).is_some())
    }

    /// The last turn of a boss, or else of any monster, and then the last hit if that came later.
    fn tell_latest(&self, terminal: &mut Terminal) -> Done {
        let battle = &self.fight.battle;
        let is_monster = |actor: ActorId| battle[actor].side == Side::Monsters;
        let turn = self.last_action(|actor| is_monster(actor) && battle[actor].phase > 0);
        let turn = turn.or_else(|| self.last_action(is_monster));
        turn.iter().try_for_each(|turn| self.tell_turn(*turn, terminal))?;
        match self.hits(turn.map_or(0, |turn| self.end_of_action(turn))..self.events.len()).next_back() {
            Some(hit) => self.tell_lone_hit(hit, terminal),
            None if turn.is_none() => Err(refusal("no monster has acted yet; try after `:round`")),
            None => Ok(()),
        }
    }

    fn end_of_action(&self, action: usize) -> usize {
        let is_later =
            |place: &usize| self.doer(*place).is_some() || self.events[*place]["round"] != self.events[action]["round"];
        (action + 1..self.events.len()).find(is_later).unwrap_or(self.events.len())
    }

    fn tell_turn(&self, action: usize, terminal: &mut Terminal) -> Done {
        self.tell_heading(action, terminal)?;
        let since = self.action_before(action).map_or(0, |earlier| earlier + 1);
        let is_its_choice = |reason: &&Explanation| reason.is_choice && Some(reason.actor) == self.doer(action);
        self.tell_reasons(self.reasons_at(since..action + 1).filter(is_its_choice), 1, terminal)?;
        let end = self.end_of_action(action);
        self.hits(action..end).try_for_each(|hit| self.tell_hit(hit, terminal))?;
        // Blows that were all blocked, out of reach or cancelled leave reasons but no `damage` event.
        let is_unhurt = |actor| self.hits(action..end).all(|hit| self.victim(hit) != Some(actor));
        let fruitless =
            self.reasons_at(action + 1..end + 1).filter(|reason| !reason.is_choice && is_unhurt(reason.actor));
        self.tell_reasons(fruitless.filter(|reason| self.victim(reason.position).is_none()), 1, terminal)
    }

    fn tell_lone_hit(&self, hit: usize, terminal: &mut Terminal) -> Done {
        let cause =
            self.action_before(hit).filter(|action| self.events[*action]["actor"] == self.events[hit]["source"]);
        match cause {
            Some(action) => self.tell_heading(action, terminal)?,
            None => terminal.styled(BOLD, format_args!("Round {}", self.events[hit]["round"]))?,
        }
        self.tell_hit(hit, terminal)
    }

    fn tell_heading(&self, action: usize, terminal: &mut Terminal) -> Done {
        let event = &self.events[action];
        terminal.styled(BOLD, format_args!("Round {}, {}", event["round"], self.narrator.sentence(event).2))
    }

    fn tell_hit(&self, hit: usize, terminal: &mut Terminal) -> Done {
        terminal.line(format_args!("  {}", self.narrator.sentence(&self.events[hit]).2))?;
        let is_boundary = |place: &usize| self.doer(*place).is_some() || self.victim(*place) == self.victim(hit);
        let since = (0..hit).rfind(is_boundary).map_or(0, |earlier| earlier + 1);
        let is_its_term = |reason: &&Explanation| !reason.is_choice && Some(reason.actor) == self.victim(hit);
        self.tell_reasons(self.reasons_at(since..hit + 1).filter(is_its_term), 2, terminal)
    }

    /// The reasons that were noted just before the events at `places`.
    fn reasons_at(&self, places: Range<usize>) -> impl Iterator<Item = &Explanation> {
        self.reasons.iter().filter(move |reason| places.contains(&reason.position))
    }

    fn tell_reasons<'r>(
        &self,
        reasons: impl Iterator<Item = &'r Explanation>,
        depth: usize,
        terminal: &mut Terminal,
    ) -> Done {
        let mut lines = reasons.flat_map(|reason| reason.text.lines());
        lines.try_for_each(|line| terminal.spans(&[(PLAIN, &"  ".repeat(depth)), (PLAIN, line)]))
    }
}
