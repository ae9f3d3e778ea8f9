//! How a monster chooses its action before its script has a say, and how it avoids recent targets.

use arrayvec::ArrayVec;

use crate::battle::Roll;
use crate::games::legaia::rules::one_off::TERROR_SCREAM;
use crate::games::legaia::rules::terms::{Shape, SpellId};

pub(crate) const MAX_SWINGS: usize = 15;
/// An attack ends once this many of the swings drawn have not fitted the gauge.
const MAX_FAILURES: u8 = 16;
/// How often a monster that never attacks tries for a spell. A stand-in: the game would try for ever.
const MAX_PASSES: usize = 64;

/// The exceptions to the ordinary choice, which three bosses have.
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

/// Everything that a monster's choice between an attack and a spell reads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Chooser<'a> {
    pub(crate) spells: &'a [SpellSlot],
    /// How many blank slots follow its spells.
    pub(crate) blanks: usize,
    pub(crate) habit: Habit,
    /// How many casting animations the monster has.
    pub(crate) cast_clips: usize,
    pub(crate) mp: i64,
    pub(crate) party_size: usize,
    /// The HP and maximum HP of each monster seat.
    pub(crate) monsters: &'a [(i64, i64)],
    /// The choosing monster's index in `monsters`.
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
        let never_attacks = self.habit == Habit::NeverAttacks;
        for pass in 1.. {
            // Slot 0 is the attack, the spells follow, and the blank slots after them are attacks too.
            let slot = roll.below(self.slots() as i64 + 1) as usize;
            let drew_a_spell = (1..=self.spells.len()).contains(&slot);
            if !drew_a_spell && !never_attacks {
                break;
            }
            if let Some(choice) = self.try_spell(roll) {
                return choice;
            }
            if never_attacks && pass == MAX_PASSES {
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
        let faces = self.slots() + 1;
        let spells = self.spells.len().min(self.slots());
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

    /// Draws a spell and its target. `None` if the monster lacks the MP, or the spell finds no target.
    ///
    /// The game repeats the aiming once for each casting animation from the drawn one on, and keeps the last result.
    fn try_spell(&self, roll: &mut impl Roll) -> Option<Choice> {
        let skipped = roll.below(self.spells.len() as i64) as usize;
        let last = if self.habit == Habit::FirstSpellOnly { 1 } else { self.spells.len() };
        // Counted from 1, and drawn from the last spell backwards.
        let mut spell_number = last.saturating_sub(skipped);
        let mut choice = None;
        for _ in skipped..self.cast_clips.max(self.spells.len()) {
            let index = spell_number.checked_sub(1)?;
            let spell = self.spells.get(index)?;
            if spell.mp > self.mp {
                return None;
            }
            choice = Some(Choice { spell: Some(index), aim: self.aim(roll, spell)? });
            let scanned_allies = spell.target == Shape::OneAlly || (spell.target == Shape::AllAllies && spell.heals);
            if scanned_allies {
                // A bug in the game: its scan of the allies overwrites the spell's number with the loop's counter.
                spell_number = self.monsters.len();
            }
        }
        choice
    }

    fn aim(&self, roll: &mut impl Roll, spell: &SpellSlot) -> Option<Aim> {
        let is_hurt = |hp, max_hp| hp < max_hp / 2;
        match spell.target {
            Shape::OneEnemy => Some(self.any_hero(roll)),
            Shape::AllEnemies => Some(Aim::Party),
            Shape::Caster => Some(Aim::Monster(self.own)),
            Shape::AllAllies if spell.heals => {
                let patient = self.scan(roll, |hp, max_hp, _| is_hurt(hp, max_hp));
                if patient.is_some() { Some(Aim::Monsters) } else { None }
            }
            Shape::AllAllies => Some(Aim::Monsters),
            Shape::OneAlly if spell.heals => {
                let is_weaker = |hp, max_hp, best_hp: Option<i64>| {
                    is_hurt(hp, max_hp) && best_hp.is_none_or(|best_hp| hp < best_hp)
                };
                self.scan(roll, is_weaker).map(Aim::Monster)
            }
            Shape::OneAlly => {
                let is_healthier = |hp, _, best_hp: Option<i64>| best_hp.is_none_or(|best_hp| hp > best_hp);
                Some(Aim::Monster(self.scan(roll, is_healthier).unwrap_or(self.own)))
            }
        }
    }

    /// Goes through the living monsters, and accepts each that passes `test` with odds of 1 in 4. Returns the seat of
    /// the last one accepted. `test` gets a monster's HP, its maximum HP, and the HP of the monster accepted so far.
    fn scan(&self, roll: &mut impl Roll, test: impl Fn(i64, i64, Option<i64>) -> bool) -> Option<usize> {
        let mut best_seat = None;
        let mut best_hp = None;
        for (seat, &(hp, max_hp)) in self.monsters.iter().enumerate() {
            if hp > 0 && test(hp, max_hp, best_hp) && roll.below(4) == 0 {
                best_seat = Some(seat);
                best_hp = Some(hp);
            }
        }
        best_seat
    }
}

/// The last four targets that any monster chose, the newest first.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RecentTargets(pub(crate) [Option<Aim>; 4]);

impl RecentTargets {
    /// Returns the final target, and remembers it. A hero who was chosen lately may be swapped for another.
    pub(crate) fn steer(&mut self, roll: &mut impl Roll, aim: Aim, spell: Option<SpellId>, party_size: usize) -> Aim {
        let mut final_aim = aim;
        if let Aim::Hero(seat) = aim
            && party_size > 1
            && spell != Some(TERROR_SCREAM)
        {
            final_aim = Aim::Hero(self.hero_instead_of(roll, seat, party_size));
        }
        self.0.rotate_right(1);
        self.0[0] = Some(final_aim);
        final_aim
    }

    fn hero_instead_of(&self, roll: &mut impl Roll, seat: usize, party_size: usize) -> usize {
        let Some(age) = self.0.iter().position(|recent| *recent == Some(Aim::Hero(seat))) else { return seat };
        // The newest target is kept 1 time in 4, and the oldest always.
        if roll.below(4 - age as i64) == 0 {
            return seat;
        }
        if age > 0 && party_size > 2 {
            loop {
                let other = roll.below(3) as usize;
                if other != seat && self.0[0] != Some(Aim::Hero(other)) {
                    return other;
                }
            }
        }
        if roll.below(2) == 1 || party_size == 2 { (seat + 1) % party_size } else { seat.saturating_sub(1) }
    }
}

/// Draws swings until the gauge is spent. Each is an index among the monster's `count` swings, priced by `cost`.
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
