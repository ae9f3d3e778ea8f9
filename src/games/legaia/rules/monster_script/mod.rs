//! What particular monsters do in place of their ordinary choice: the words of the table, and how it is played.

mod lua;
mod table;

pub(crate) use lua::{as_lua, cite};

use std::sync::LazyLock;

use super::formula::ai::Aim;
use super::terms::{SpellId, Status, Statuses};
use crate::battle::Roll;

struct Line {
    monsters: &'static [u8],
    tests: &'static [Test],
    /// With no action among them, the choice stands.
    steps: &'static [Step],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Test {
    /// A draw of this size gives 0.
    Zero(&'static [i64]),
    NotZero(&'static [i64]),
    /// A draw of the first size is under the second.
    Under(i64, i64),
    /// Draws a hero's seat for the rest of the line, and always holds.
    DrawHero,
    /// The drawn hero's turn is still to come.
    HeroWaits,
    /// The drawn hero is neither Stone nor Numb.
    HeroCanMove,
    PartyHasMp,
    /// It has at least this much.
    Mp(i64),
    Ap(i64),
    /// Its HP is at most its maximum divided by this.
    HpShare(i64),
    Calm,
    Confused,
    Round(u32),
    OddRound,
    EvenRound,
    ThirdRound,
    /// The monsters, the fallen included, do not fill exactly this many seats.
    SeatsNot(usize),
    ChoseAttack,
    ChoseSpell,
    Latched,
    Unlatched,
    InPhase,
    NoPhase,
    Charged,
    NoLoot,
    NoShield,
}

#[derive(Clone, Copy)]
enum Step {
    SetLatch,
    SetCharged,
    SetPhase(i64),
    LowerPhase,
    SetAp(i64),
    OneSwing,
    Cast(SpellId, Target),
    /// One of three spells on the party: this id plus the phase.
    CastByPhase(SpellId),
    Attack(Target),
    Pass,
}

#[derive(Clone, Copy)]
enum Target {
    Party,
    Itself,
    FirstMonster,
    /// Any hero's seat, living or not.
    Random,
    Drawn,
    /// The choice's own.
    Kept,
}

/// What the monster would do without its script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Chosen {
    Attack,
    Spell,
    Flee,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct HeroView {
    pub(crate) hp: i64,
    pub(crate) mp: i64,
    pub(crate) statuses: Statuses,
    /// Its turn is still to come.
    pub(crate) waiting: bool,
}

/// What a script may change.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Notes {
    pub(crate) latch: bool,
    pub(crate) phase: i64,
    pub(crate) charged: bool,
    pub(crate) ap: i64,
    /// This turn's attack is cut to its first swing.
    pub(crate) one_swing: bool,
}

/// What a script may look at.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Situation<'a> {
    pub(crate) monster: u8,
    pub(crate) seat: usize,
    pub(crate) monster_seats: usize,
    pub(crate) hp: i64,
    pub(crate) max_hp: i64,
    pub(crate) mp: i64,
    pub(crate) confused: bool,
    /// From 1.
    pub(crate) round: u32,
    pub(crate) chosen: Chosen,
    pub(crate) loot: bool,
    pub(crate) shield: bool,
    pub(crate) party: &'a [HeroView],
}

/// What takes the choice's place. With no aim, the choice's target is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pick {
    Spell(SpellId, Option<Aim>),
    Attack(Option<Aim>),
    Pass,
}

/// A monster's lines, each with the monster's place among those that share it.
fn lines_of(monster: u8) -> impl Iterator<Item = (&'static Line, usize)> {
    static BY_MONSTER: LazyLock<[Vec<(&Line, usize)>; 256]> = LazyLock::new(|| {
        let mut lines = [const { Vec::new() }; 256];
        for line in table::LINES {
            line.monsters.iter().zip(0..).for_each(|(id, place)| lines[usize::from(*id)].push((line, place)));
        }
        lines
    });
    BY_MONSTER[usize::from(monster)].iter().copied()
}

fn size(sizes: &[i64], place: usize) -> i64 {
    sizes.get(place).copied().unwrap_or(sizes[0])
}

/// The spells that a monster's script may cast.
pub(crate) fn spells_of(monster: u8) -> impl Iterator<Item = SpellId> {
    lines_of(monster).flat_map(|(line, _)| line.steps).flat_map(|step| match *step {
        Step::Cast(spell, _) => spell..spell + 1,
        Step::CastByPhase(first) => first..first + 3,
        _ => 0..0,
    })
}

impl Situation<'_> {
    /// Plays the monster's script. Gives the number of the line that decided, from 1, and what it picked.
    pub(crate) fn decide(&self, roll: &mut impl Roll, notes: &mut Notes) -> Option<(usize, Option<Pick>)> {
        let mut drawn = 0;
        let (number, (line, _)) = (1..).zip(lines_of(self.monster)).find(|(_, (line, place))| {
            line.tests.iter().all(|test| self.holds(*test, *place, roll, notes, &mut drawn))
        })?;
        let mut aim = |target| match target {
            Target::Party => Some(Aim::Party),
            Target::Itself => Some(Aim::Monster(self.seat)),
            Target::FirstMonster => Some(Aim::Monster(0)),
            Target::Random => Some(Aim::Hero(self.any_hero(roll))),
            Target::Drawn => Some(Aim::Hero(drawn)),
            Target::Kept => None,
        };
        let mut pick = None;
        for step in line.steps {
            match *step {
                Step::SetLatch => notes.latch = true,
                Step::SetCharged => notes.charged = true,
                Step::SetPhase(phase) => notes.phase = phase,
                Step::LowerPhase => notes.phase -= 1,
                Step::SetAp(ap) => notes.ap = ap,
                Step::OneSwing => notes.one_swing = true,
                Step::Cast(spell, target) => pick = Some(Pick::Spell(spell, aim(target))),
                Step::CastByPhase(first) => pick = Some(Pick::Spell(first + notes.phase as SpellId, Some(Aim::Party))),
                Step::Attack(target) => pick = Some(Pick::Attack(aim(target))),
                Step::Pass => pick = Some(Pick::Pass),
            }
        }
        Some((number, pick))
    }

    fn any_hero(&self, roll: &mut impl Roll) -> usize {
        roll.below(self.party.len() as i64) as usize
    }

    fn holds(&self, test: Test, place: usize, roll: &mut impl Roll, notes: &Notes, drawn: &mut usize) -> bool {
        let hero = self.party.get(*drawn);
        match test {
            Test::Zero(sizes) => roll.below(size(sizes, place)) == 0,
            Test::NotZero(sizes) => roll.below(size(sizes, place)) != 0,
            Test::Under(size, bound) => roll.below(size) < bound,
            Test::DrawHero => {
                *drawn = self.any_hero(roll);
                true
            }
            Test::HeroWaits => hero.is_some_and(|hero| hero.waiting),
            Test::HeroCanMove => {
                hero.is_some_and(|hero| !hero.statuses.meets(Statuses::of(&[Status::Stone, Status::Numb])))
            }
            Test::PartyHasMp => self.party.iter().any(|hero| hero.hp > 0 && hero.mp > 0),
            Test::Mp(least) => self.mp >= least,
            Test::Ap(least) => notes.ap >= least,
            Test::HpShare(divisor) => self.hp <= self.max_hp / divisor,
            Test::Calm => !self.confused,
            Test::Confused => self.confused,
            Test::Round(round) => self.round == round,
            Test::OddRound => !self.round.is_multiple_of(2),
            Test::EvenRound => self.round.is_multiple_of(2),
            Test::ThirdRound => self.round.is_multiple_of(3),
            Test::SeatsNot(seats) => self.monster_seats != seats,
            Test::ChoseAttack => self.chosen == Chosen::Attack,
            Test::ChoseSpell => self.chosen == Chosen::Spell,
            Test::Latched => notes.latch,
            Test::Unlatched => !notes.latch,
            Test::InPhase => notes.phase != 0,
            Test::NoPhase => notes.phase == 0,
            Test::Charged => notes.charged,
            Test::NoLoot => !self.loot,
            Test::NoShield => !self.shield,
        }
    }
}
