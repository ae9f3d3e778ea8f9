//! How a monster without a script chooses its action.

use arrayvec::ArrayVec;

use crate::battle::Roll;
use crate::retail::terms::Shape;

pub(crate) const MAX_SWINGS: usize = 15;
const MAX_FAILURES: u8 = 16;

/// One of a monster's spells, as its choice sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SpellSlot {
    pub(crate) target: Shape,
    pub(crate) heals: bool,
    pub(crate) mp: i64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Chooser<'a> {
    pub(crate) spells: &'a [SpellSlot],
    pub(crate) cast_clips: usize,
    pub(crate) mp: i64,
    pub(crate) party_size: usize,
    /// The HP and maximum HP of each monster seat.
    pub(crate) monsters: &'a [(i64, i64)],
    /// Its own place among them.
    pub(crate) own: usize,
}

/// A seat, counted within its side, or a whole side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    Hero(usize),
    Monster(usize),
    Party,
    Monsters,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Choice {
    /// Which of its spells, from 0; none for an attack.
    pub(crate) spell: Option<usize>,
    pub(crate) aim: Aim,
}

impl Chooser<'_> {
    pub(crate) fn choose(&self, roll: &mut impl Roll) -> Choice {
        loop {
            if roll.below(self.spells.len() as i64 + 1) == 0 {
                return Choice { spell: None, aim: self.any_hero(roll) };
            }
            if let Some(choice) = self.try_spell(roll) {
                return choice;
            }
        }
    }

    fn any_hero(&self, roll: &mut impl Roll) -> Aim {
        Aim::Hero(roll.below(self.party_size as i64) as usize)
    }

    /// The game settles on a spell once for each casting animation that it walks past, and keeps the last.
    fn try_spell(&self, roll: &mut impl Roll) -> Option<Choice> {
        let skipped = roll.below(self.spells.len() as i64) as usize;
        let mut number = self.spells.len() - skipped;
        let mut choice = None;
        for _ in skipped..self.cast_clips.max(self.spells.len()) {
            let index = number.checked_sub(1)?;
            let spell = self.spells.get(index).filter(|spell| spell.mp <= self.mp)?;
            choice = Some(Choice { spell: Some(index), aim: self.aim(roll, spell)? });
            if matches!((spell.target, spell.heals), (Shape::OneAlly, _) | (Shape::AllAllies, true)) {
                // The game's scan reuses the variable that held the spell's number.
                number = self.monsters.len();
            }
        }
        choice
    }

    fn aim(&self, roll: &mut impl Roll, spell: &SpellSlot) -> Option<Aim> {
        let hurt = |hp, max_hp| hp < max_hp / 2;
        match (spell.target, spell.heals) {
            (Shape::OneEnemy, _) => Some(self.any_hero(roll)),
            (Shape::AllEnemies, _) => Some(Aim::Party),
            (Shape::Caster, _) => Some(Aim::Monster(self.own)),
            (Shape::AllAllies, false) => Some(Aim::Monsters),
            (Shape::AllAllies, true) => self.scan(roll, |hp, max_hp, _| hurt(hp, max_hp)).map(|_| Aim::Monsters),
            (Shape::OneAlly, true) => self
                .scan(roll, |hp, max_hp, last| hurt(hp, max_hp) && last.is_none_or(|last| hp < last))
                .map(Aim::Monster),
            (Shape::OneAlly, false) => {
                Some(Aim::Monster(self.scan(roll, |hp, _, last| last.is_none_or(|last| hp > last)).unwrap_or(self.own)))
            }
        }
    }

    /// The last living monster to pass `test` and a draw. The test also gets the HP of the last one before.
    fn scan(&self, roll: &mut impl Roll, test: impl Fn(i64, i64, Option<i64>) -> bool) -> Option<usize> {
        let mut accepted = None;
        for (seat, &(hp, max_hp)) in self.monsters.iter().enumerate() {
            if hp > 0 && test(hp, max_hp, accepted.map(|(_, hp)| hp)) && roll.below(4) == 0 {
                accepted = Some((seat, hp));
            }
        }
        accepted.map(|(seat, _)| seat)
    }
}

/// The swings of one attack, as places in a list of `count` whose costs `cost` gives.
pub(crate) fn swings(
    roll: &mut impl Roll,
    mut gauge: i64,
    count: usize,
    cost: impl Fn(usize) -> i64,
) -> ArrayVec<u8, MAX_SWINGS> {
    let mut queued = ArrayVec::new();
    let mut failures = 0;
    while count > 0 && !queued.is_full() && failures < MAX_FAILURES {
        let swing = roll.below(count as i64) as usize;
        if cost(swing) <= gauge {
            gauge -= cost(swing);
            queued.push(swing as u8);
        } else {
            failures += 1;
        }
    }
    queued
}
