//! Letting another player give the orders for one request.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::{Reply, Request, Session};
use crate::engine::{Arena, ArenaOptions, Error, PlayerChoice};

impl Session {
    /// Carries out `request` with a policy or a player in auto-play's place. Afterwards the fight has its own player
    /// again, so a reload never waits for the expert's search.
    pub(crate) fn request_as(
        &mut self,
        (policy, player): (Option<String>, Option<Arc<dyn PlayerChoice>>),
        request: Request,
    ) -> Result<Reply, Error> {
        if policy.is_none() && player.is_none() {
            return Ok(self.request(request));
        }
        let own_arena = self.unfinished_fight()?.arena.clone();
        let options = ArenaOptions { policy, player, script: None, ..own_arena.options().clone() };
        let lent_arena = Arena::new(own_arena.game(), own_arena.opening().clone(), options)?;
        self.stop_if_cancelled()?;
        self.move_to_arena(&lent_arena)?;
        let reply = self.request(request);
        self.move_to_arena(&own_arena)?;
        Ok(reply)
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
