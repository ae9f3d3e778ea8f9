//! Running away, for either side.

use super::Fighter;
use crate::battle::Roll;
use crate::games::legaia::rules::passive::{Passive, Passives};

/// The party's escape score and the monsters'. The fallen count too.
pub(crate) fn scores(seats: impl Iterator<Item = Fighter>) -> (i64, i64) {
    let mut party = 0;
    let mut monsters = 0;
    for actor in seats {
        if actor.hero {
            party += actor.speed * 3 / 2 + actor.missing_hp() / 16;
        } else {
            monsters += actor.speed + actor.missing_hp() / 32;
        }
    }
    (party, monsters)
}

/// `head_start` is the first round of a pre-emptive fight.
pub(crate) fn party_escapes(
    roll: &mut impl Roll,
    (party, monsters): (i64, i64),
    passives: Passives,
    head_start: bool,
    scripted: bool,
) -> bool {
    let mut party_roll = roll.below(party.max(1));
    let monster_roll = roll.below(monsters.max(1));
    if passives.has(Passive::EscapeBoost) {
        party_roll += party_roll / 2;
    }
    !scripted && (party_roll >= monster_roll || passives.has(Passive::GreatEscape) || head_start)
}

/// Whether `monster`, one of `seats`, runs off.
pub(crate) fn monster_flees(
    roll: &mut impl Roll,
    monster: &Fighter,
    seats: impl Iterator<Item = Fighter>,
    no_escape: bool,
    scripted: bool,
) -> bool {
    if scripted {
        return false;
    }
    // How dangerous the party looks, against how strong the monsters feel.
    let mut threat: i64 = 0;
    let mut confidence: i64 = 0;
    let mut hero_count: i64 = 0;
    let mut monster_count: i64 = 0;
    let mut fallen_heroes = 0;
    for actor in seats {
        if actor.hero {
            hero_count += 1;
            if actor.is_living() {
                threat += actor.max_hp / 8 + actor.hp / 16 + actor.attack / 8;
            } else {
                fallen_heroes += 1;
            }
        } else {
            monster_count += 1;
            if actor.is_living() {
                confidence += actor.max_hp + actor.hp / 2 + actor.attack;
            }
        }
    }
    threat = threat / hero_count.max(1) + monster.missing_hp() / 32;
    // Each fallen hero doubles the monsters' confidence.
    confidence = (confidence << fallen_heroes) / monster_count.max(1);
    confidence = confidence.max(threat * 3 / 2);

    threat += roll.below((threat + monster.intelligence).max(1));
    confidence += roll.below((confidence - 2 * monster.intelligence).max(1));
    confidence < threat && roll.below(8) == 0 && !no_escape
}
