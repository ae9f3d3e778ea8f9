//! Running away, for either side.

use super::Fighter;
use crate::battle::Roll;
use crate::games::legaia::rules::passive::{Passive, Passives};

/// The party's score and the monsters', over all seats, the fallen included.
pub(crate) fn scores(seats: impl Iterator<Item = Fighter>) -> (i64, i64) {
    seats.fold((0, 0), |(party, monsters), actor| match actor.hero {
        true => (party + actor.speed * 3 / 2 + actor.lost() / 16, monsters),
        false => (party, monsters + actor.speed + actor.lost() / 32),
    })
}

/// `head_start` is the first round of a pre-emptive fight.
pub(crate) fn party_escapes(
    roll: &mut impl Roll,
    (party, monsters): (i64, i64),
    has: Passives,
    head_start: bool,
    scripted: bool,
) -> bool {
    let mut ours = roll.below(party.max(1));
    let theirs = roll.below(monsters.max(1));
    if has.has(Passive::EscapeBoost) {
        ours += ours / 2;
    }
    !scripted && (ours >= theirs || has.has(Passive::GreatEscape) || head_start)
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
    let (mut threat, mut nerve, mut heroes, mut monsters, mut fallen_heroes) = (0, 0, 0, 0, 0);
    for actor in seats {
        *(if actor.hero { &mut heroes } else { &mut monsters }) += 1;
        match (actor.hero, actor.is_living()) {
            (true, true) => threat += actor.max_hp / 8 + actor.hp / 16 + actor.attack / 8,
            (true, false) => fallen_heroes += 1,
            (false, true) => nerve += actor.max_hp + actor.hp / 2 + actor.attack,
            (false, false) => {}
        }
    }
    let threat = threat / i64::max(heroes, 1) + monster.lost() / 32;
    let nerve = ((nerve << fallen_heroes) / i64::max(monsters, 1)).max(threat * 3 / 2);
    let threat = threat + roll.below((threat + monster.intelligence).max(1));
    let nerve = nerve + roll.below((nerve - 2 * monster.intelligence).max(1));
    nerve < threat && roll.below(8) == 0 && !no_escape
}
