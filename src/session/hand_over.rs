//! Letting another player give the orders for one request.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::{Answer, Request, Session, Span};
use crate::analysis::player::{self, Expert};
use crate::engine::{Arena, ArenaOptions, Error, PlayerChoice};

/// A policy's name or a player; with neither, auto-play.
pub(crate) type PolicyOrPlayer = (Option<String>, Option<Arc<dyn PlayerChoice>>);

/// `name` is what `--player` takes, or `policy:NAME`. The expert is `expert`, which may have made its search already.
pub(crate) fn player_sharing(name: &str, expert: &Expert) -> Result<PolicyOrPlayer, Error> {
    if let Some(policy) = name.strip_prefix("policy:") {
        return Ok((Some(policy.to_owned()), None));
    }
    match expert.called(name)? {
        Some(expert) => Ok((None, Some(Arc::new(expert)))),
        None => Ok((None, player::named(name, None)?)),
    }
}

impl Session {
    /// Plays `span` with `name` in auto-play's place. Afterwards the fight has its own player again, so a reload never
    /// waits for the expert's search.
    pub(super) fn hand_over(&mut self, name: &str, span: Span) -> Result<Answer, Error> {
        let (policy, player) = player_sharing(name, &self.expert)?;
        let own_arena = self.unfinished_fight()?.arena.clone();
        let own_options = own_arena.options();
        let is_auto_play_already = own_options.policy.is_none() && own_options.player.is_none();
        if policy.is_none() && player.is_none() && is_auto_play_already {
            return self.play_span(span);
        }
        let options = ArenaOptions { policy, player, script: None, ..own_options.clone() };
        let lent_arena = Arena::new(own_arena.game(), own_arena.opening().clone(), options)?;
        self.stop_if_cancelled()?;
        self.move_to_arena(&lent_arena)?;
        let answer = self.play_span(span);
        self.move_to_arena(&own_arena)?;
        answer
    }

    fn play_span(&mut self, span: Span) -> Result<Answer, Error> {
        let played = self.answer(match span {
            Span::Order => Request::Auto { hold: false },
            Span::Turn => Request::Step { count: None },
            Span::Round => Request::Round { count: None },
            Span::Fight => Request::Play {},
        });
        // A request that faults is taken back whole, so this goes by rounds and then by turns, to stop just before
        // the fault.
        if span == Span::Fight && played.as_ref().is_err_and(|error| !error.is_usage) {
            while self.answer(Request::Round { count: None }).is_ok() {}
            while self.answer(Request::Step { count: None }).is_ok() {}
        }
        played
    }

    /// Plays the fight's history in `arena`. A cancelled attempt is made again, so that the fight is never left half played.
    fn move_to_arena(&mut self, arena: &Arena) -> Result<(), Error> {
        let seed = self.fight()?.seed;
        let history = self.fight()?.history();
        self.cancel.store(false, Ordering::Relaxed);
        loop {
            *self.fight()? = arena.replay(seed, &history).0;
            if !self.cancel.swap(false, Ordering::Relaxed) {
                return Ok(());
            }
        }
    }
}
