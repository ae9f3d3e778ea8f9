//! The level of a new party in a fight that has no `intended_level`.
//!
//! No figure of a declared game says at what level a fight can be won, so a note says where the level comes from and
//! never that it suits.

use super::DeclaredGame;
use crate::pack::limits::LEVELS;
use crate::script::{Creature, LuaFight, LuaScene};

/// Follows `level N` in a note.
pub(super) const NONE_KNOWN: &str = "is the heroes' own, since no level is known";

pub(super) struct LevelChoice {
    /// With `None`, each hero has the level that it is declared with.
    pub(super) level: Option<u8>,
    /// Follows `level N` in a note.
    pub(super) reason: String,
}

impl DeclaredGame {
    /// Heroes have their own level, unless a monster is declared with a higher one. They then have the level of the
    /// scene in which that monster is first met, or else the monster's.
    pub(super) fn choose_level(&self, fight: &LuaFight) -> LevelChoice {
        if fight.party.iter().any(|entrant| self.entrant_level(*entrant).is_some()) {
            return LevelChoice { level: None, reason: "is given by the fight's own `party`".to_owned() };
        }
        let monsters = fight.waves.iter().flatten().filter_map(|monster| self.program.creature(*monster));
        let strongest = monsters.clone().max_by_key(|monster| monster.level());
        let scene = monsters.filter_map(|monster| self.first_scene_of(monster)).max_by_key(|(level, _)| *level);
        let heroes_level = i64::from(self.copy_for(fight, None).suited_level());
        let can_gain_levels = self.has_party() && self.rules().exp_for(2).is_some();
        match (strongest.filter(|monster| can_gain_levels && monster.level() > heroes_level), scene) {
            (Some(_), Some((level, scene))) => {
                LevelChoice { level: Some(level), reason: format!("is that of the scene {}", scene.key) }
            }
            (Some(monster), None) => {
                let level = monster.level().min((*LEVELS.end()).into()) as u8;
                LevelChoice { level: Some(level), reason: format!("is that of {}", monster.name) }
            }
            (None, Some((level, scene))) if i64::from(level) != heroes_level => {
                let reason = format!("is the heroes' own, though the scene {} is meant for level {level}", scene.key);
                LevelChoice { level: None, reason }
            }
            (None, _) => LevelChoice { level: None, reason: NONE_KNOWN.to_owned() },
        }
    }

    /// Of the scenes that have a level and hold `monster`, the one with the lowest level.
    fn first_scene_of(&self, monster: &Creature) -> Option<(u8, &LuaScene)> {
        let holds_monster = |scene: &&LuaScene| {
            let mut met = scene.fights.iter().flat_map(|(fight, _)| fight.waves.iter().flatten());
            met.any(|met| self.program.original(*met) == monster.template())
        };
        let with_levels = self.scenes().filter(holds_monster).filter_map(|scene| Some((scene.level?, scene)));
        with_levels.min_by_key(|(level, _)| *level)
    }
}
