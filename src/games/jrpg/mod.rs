//! The rules of a classic JRPG, for a game that is given as data.
//!
//! ```lua
//! require("bosswright/jrpg").game "quest" {
//!   heroes = { mage = { hp = 200, mp = 20, atk = 10, mat = 30, skills = { "fire" } } },
//!   monsters = { slime = { hp = 150, atk = 12, mdf = 5 } },
//!   skills = { fire = { mp = 4, magic = true, damage = { base = 50, user = { mat = 2 }, target = { mdf = -2 } } } },
//! }
//! ```
//!
//! As the pack loads, `read` checks the block into [`GameData`], and `roster` adds what the creatures and statuses are
//! like. In `bosswright fight . slime`, `auto` picks `fire` for the mage, `fight/turns.rs` says when the mage acts,
//! `fight/actions.rs` takes the 4 MP, and `fight/effects.rs` deals 50 + 2 * 30 - 2 * 5 = 100 damage, give or take 20%.
//! None of that runs any Lua.
//!
//! The default attack, variance, critical hits, order of turns and chance of escape are those of RPG Maker MV.

mod auto;
mod data;
mod fight;
mod read;
mod roster;
mod schema;

use std::rc::Rc;
use std::sync::Arc;

use self::data::GameData;
use self::fight::JrpgRules;
pub(super) use self::read::NATIVE_GAME;
use self::roster::Roster;
pub(crate) use self::schema::json_schemas;
use super::declared::{DeclaredGame, TurnRules};
use crate::battle::{Ruleset, Status};
use crate::script::{FightingParty, Program};

/// One game, shared by every thread.
struct Jrpg {
    data: Arc<GameData>,
    roster: Roster,
    program: Arc<Program>,
    /// The game's place among the program's rulesets.
    ruleset: usize,
}

/// One game for each `jrpg.game` block.
pub(super) fn games(program: &Arc<Program>) -> impl Iterator<Item = DeclaredGame> {
    program.native_games::<GameData>().map(|(ruleset, data)| {
        let roster = Roster::new(program, ruleset, &data);
        let game = Jrpg { data, roster, program: Arc::clone(program), ruleset };
        DeclaredGame::new(program, ruleset, Arc::new(game))
    })
}

impl TurnRules for Jrpg {
    fn for_fight(self: Arc<Self>, party: FightingParty) -> Rc<dyn Ruleset> {
        Rc::new(JrpgRules::new(self, party))
    }

    fn auto_play_draws(&self) -> bool {
        self.data.has_functions_for_players
    }

    fn guard_kind(&self) -> Option<&'static str> {
        Some("guard")
    }

    fn status_ending_at_turn(&self) -> Option<Status> {
        Some(self.data.guarding)
    }

    fn may_afflict(&self, key: &str) -> bool {
        self.data.skills.iter().filter(|skill| skill.key == key).any(|skill| {
            let can_reach_a_foe = skill.is_hostile() || skill.reach.either_side;
            can_reach_a_foe && (skill.death > 0.0 || !skill.inflict.is_empty() || skill.run.is_some())
        })
    }

    /// Most of it is auto-play's thinking.
    fn steps_per_action(&self) -> u64 {
        400
    }
}
