//! How a monster chooses its action before its script has a say, and how it avoids recent targets.

use arrayvec::ArrayVec;

use crate::battle::Roll;
use crate::games::legaia::rules::one_off::TERROR_SCREAM;
use crate::games::legaia::rules::terms::{Shape, SpellId};

pub(crate) const MAX_SWINGS: usize = 15;
const MAX_FAILURES: u8 = 16;
/// A stand-in: the game would try for ever.
const MAX_PASSES: usize = 64;

/// How three bosses bend the choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Habit {
    Ordinary,
    AlwaysAttacks,
    FirstSpellOnly,
    NeverAttacks,
}

impl Habit {
    pub(crate) fn of(monster: u8, round: u32) -> Habit {
        match (monster, round.is_multiple_of(2)) {
            (137, true) => Habit::AlwaysAttacks,  // Van Saryu
            (136, true) => Habit::FirstSpellOnly, // Songi
            (180, _) => Habit::NeverAttacks,      // Cort
            _ => Habit::Ordinary,
        }
    }
}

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
    /// How many blank slots follow its spells.
    pub(crate) blanks: usize,
    pub(crate) habit: Habit,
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
        for pass in 1.. {
            let slot = roll.below(self.slots() as i64 + 1) as usize;
            let insists = self.habit == Habit::NeverAttacks;
            if !insists && !(1..=self.spells.len()).contains(&slot) {
                break;
            } else if let Some(choice) = self.try_spell(roll) {
                return choice;
            } else if insists && pass == MAX_PASSES {
                break;
            }
        }
        Choice { spell: None, aim: self.any_hero(roll) }
    }

    /// How many slots the first draw is among, besides the attack.
    fn slots(&self) -> usize {
        match self.habit {
            Habit::AlwaysAttacks => 0,
            Habit::FirstSpellOnly => 1,
            Habit::Ordinary | Habit::NeverAttacks => self.spells.len() + self.blanks,
        }
    }

    /// The odds in words.
    pub(crate) fn explained(&self) -> String {
        let (faces, spells) = (self.slots() + 1, self.spells.len().min(self.slots()));
        let otherwise = "and otherwise tries one of its spells";
        match (self.habit, faces - spells) {
            _ if self.spells.is_empty() => "the retail AI attacks: it has no spell to cast".to_owned(),
            (Habit::AlwaysAttacks, _) => "the retail AI always has it attack in an even round".to_owned(),
            (Habit::NeverAttacks, _) => "the retail AI has it cast whenever it can".to_owned(),
            (_, 1) => format!("the retail AI attacks 1 time in {faces}, {otherwise}"),
            (_, attacks) => format!("the retail AI attacks {attacks} times in {faces}, {otherwise}"),
        }
    }

    fn any_hero(&self, roll: &mut impl Roll) -> Aim {
        Aim::Hero(roll.below(self.party_size as i64) as usize)
    }

    /// The game settles on a spell once for each casting animation that it walks past, and keeps the last.
    fn try_spell(&self, roll: &mut impl Roll) -> Option<Choice> {
        let skipped = roll.below(self.spells.len() as i64) as usize;
        let last = if self.habit == Habit::FirstSpellOnly { 1 } else { self.spells.len() };
        let mut number = last.saturating_sub(skipped);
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

/// The last four targets that any monster chose, the newest first.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RecentTargets(pub(crate) [Option<Aim>; 4]);

impl RecentTargets {
    /// Gives the target that stands, which may be another hero if this one was chosen lately, and remembers it.
    pub(crate) fn steer(&mut self, roll: &mut impl Roll, mut aim: Aim, spell: Option<SpellId>, party: usize) -> Aim {
        if let (Aim::Hero(seat), Some(age)) = (aim, self.0.iter().position(|recent| *recent == Some(aim)))
            && party > 1
            && spell != Some(TERROR_SCREAM)
            && roll.below(4 - age as i64) != 0
        {
            aim = if age > 0 && party > 2 {
                let mut draws = std::iter::repeat_with(|| Aim::Hero(roll.below(3) as usize));
                draws.find(|other| *other != aim && Some(*other) != self.0[0]).unwrap_or(aim)
            } else if roll.below(2) == 1 || party == 2 {
                Aim::Hero((seat + 1) % party)
            } else {
                Aim::Hero(seat.saturating_sub(1))
            };
        }
        self.0.rotate_right(1);
        self.0[0] = Some(aim);
        aim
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
