//! Whoever gives the orders that a host leaves open, when that is not a policy or auto-play.

use std::fmt;
use std::sync::Arc;

use super::{ArenaOptions, Error, Game, Opening};
use crate::battle::{Action, ActorId, Battle, FaultResult};
use crate::script::CallbackId;

pub(crate) trait Player: Send + Sync {
    /// A legal order, or `None` for auto-play's. A player changes nothing, and draws only from the player stream.
    fn order(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Option<Action>>;

    /// A script's policy that the player follows before its own [`Player::order`].
    fn policy(&self) -> Option<CallbackId> {
        None
    }

    /// In words, the rules that the player tries before auto-play, if the player has such a list.
    fn rules(&self) -> Option<Vec<String>> {
        None
    }
}

/// A player as the user names one, who may have to study a fight before playing it.
pub(crate) trait PlayerChoice: Send + Sync {
    fn name(&self) -> &str;

    /// What `--player` takes for this very player, which may say more than its name.
    fn flag_value(&self) -> String {
        self.name().to_owned()
    }

    /// This player, keeping at other levels to what it learns at `level`. `None` if that would change nothing.
    fn studying_at(&self, _level: u8) -> Option<Arc<dyn PlayerChoice>> {
        None
    }

    /// Whether [`PlayerChoice::prepare`] plays fights, which is too slow to do for each random encounter of a route.
    fn studies(&self) -> bool {
        true
    }

    fn prepare(&self, game: &Game, opening: &Opening, options: &ArenaOptions) -> Result<Arc<dyn Player>, Error>;
}

impl fmt::Debug for dyn PlayerChoice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// A habit laid over whoever gives the orders, such as fleeing, or doing without one skill.
pub(crate) trait Overrule: fmt::Debug + Send + Sync {
    /// The legal order to give in place of `usual`.
    fn order(&self, battle: &mut Battle, hero: ActorId, usual: Action) -> FaultResult<Action>;

    /// The name of the skill or item that the party does without, if there is one.
    fn forgone(&self) -> Option<&str> {
        None
    }
}

/// A player who has already studied the fight.
pub(crate) struct PreparedPlayer {
    pub(crate) name: String,
    pub(crate) player: Arc<dyn Player>,
}

impl PlayerChoice for PreparedPlayer {
    fn name(&self) -> &str {
        &self.name
    }

    fn prepare(&self, _: &Game, _: &Opening, _: &ArenaOptions) -> Result<Arc<dyn Player>, Error> {
        Ok(Arc::clone(&self.player))
    }
}
