//! What particular monsters do in place of their ordinary choice. `table.rs` holds the scripts, and this file plays
//! them.
//!
//! ```text
//! line(&[75], &[Under(10, 4), Mp(100)], &[Cast(0x55, Itself)])
//! ```
//!
//! reads: monster 75 (Zeto), if a draw of 10 is under 4 and he has at least 100 MP, casts spell 0x55 on himself.

mod lua;
mod table;

pub(crate) use lua::{as_lua, cite};

use super::formula::ai::Aim;
use super::terms::{SpellId, Status, Statuses};
use crate::battle::Roll;

/// One rule of a script: if all the tests hold, the steps are taken.
struct Line {
    monsters: &'static [u8],
    tests: &'static [Test],
    /// If no step is an action, the monster's ordinary choice stands.
    steps: &'static [Step],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Test {
    /// A draw gives 0. The list holds one size of draw for all the line's monsters, or a size for each.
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
    /// The monster has at least this much MP.
    Mp(i64),
    /// The monster has at least this much AP.
    Ap(i64),
    /// The monster's HP is at most its maximum divided by this.
    HpShare(i64),
    /// The monster is not Confused.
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
    /// The hero that [`Test::DrawHero`] drew.
    Drawn,
    /// The target of the monster's ordinary choice.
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
    /// The hero's turn is still to come.
    pub(crate) waiting: bool,
}

/// What a script may change.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScriptState {
    /// The monster's own flag, as for a move that it uses once or winds up for.
    pub(crate) latch: bool,
    /// A counter that all the fight's monsters share.
    pub(crate) phase: i64,
    /// Songi has charged Genocidal Cannon.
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
    /// The monster holds something that it stole.
    pub(crate) loot: bool,
    /// Mystic Shield is up.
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
    table::LINES.iter().filter_map(move |line| {
        let place = line.monsters.iter().position(|id| *id == monster)?;
        Some((line, place))
    })
}

/// The size of a draw for the monster at `place` among a line's monsters.
fn size(sizes: &[i64], place: usize) -> i64 {
    sizes.get(place).copied().unwrap_or(sizes[0])
}

/// The spells that a monster's script may cast.
pub(crate) fn spells_of(monster: u8) -> impl Iterator<Item = SpellId> {
    let mut spells = Vec::new();
    for (line, _) in lines_of(monster) {
        for step in line.steps {
            match *step {
                Step::Cast(spell, _) => spells.push(spell),
                Step::CastByPhase(first) => spells.extend(first..first + 3),
                _ => {}
            }
        }
    }
    spells.into_iter()
}

impl Situation<'_> {
    /// Plays the monster's script. Returns the number of the line that decided, from 1, and that line's action if it
    /// has one.
    pub(crate) fn decide(&self, roll: &mut impl Roll, state: &mut ScriptState) -> Option<(usize, Option<Pick>)> {
        let mut drawn_seat = 0;
        for (index, (line, place)) in lines_of(self.monster).enumerate() {
            if line.tests.iter().all(|test| self.holds(*test, place, roll, state, &mut drawn_seat)) {
                return Some((index + 1, self.take_steps(line, roll, state, drawn_seat)));
            }
        }
        None
    }

    fn take_steps(
        &self,
        line: &Line,
        roll: &mut impl Roll,
        state: &mut ScriptState,
        drawn_seat: usize,
    ) -> Option<Pick> {
        let mut aim = |target| match target {
            Target::Party => Some(Aim::Party),
            Target::Itself => Some(Aim::Monster(self.seat)),
            Target::FirstMonster => Some(Aim::Monster(0)),
            Target::Random => Some(Aim::Hero(self.any_hero(roll))),
            Target::Drawn => Some(Aim::Hero(drawn_seat)),
            Target::Kept => None,
        };
        let mut pick = None;
        for step in line.steps {
            match *step {
                Step::SetLatch => state.latch = true,
                Step::SetCharged => state.charged = true,
                Step::SetPhase(phase) => state.phase = phase,
                Step::LowerPhase => state.phase -= 1,
                Step::SetAp(ap) => state.ap = ap,
                Step::OneSwing => state.one_swing = true,
                Step::Cast(spell, target) => pick = Some(Pick::Spell(spell, aim(target))),
                Step::CastByPhase(first) => pick = Some(Pick::Spell(first + state.phase as SpellId, Some(Aim::Party))),
                Step::Attack(target) => pick = Some(Pick::Attack(aim(target))),
                Step::Pass => pick = Some(Pick::Pass),
            }
        }
        pick
    }

    fn any_hero(&self, roll: &mut impl Roll) -> usize {
        roll.below(self.party.len() as i64) as usize
    }

    fn holds(
        &self,
        test: Test,
        place: usize,
        roll: &mut impl Roll,
        state: &ScriptState,
        drawn_seat: &mut usize,
    ) -> bool {
        let hero = self.party.get(*drawn_seat);
        match test {
            Test::Zero(sizes) => roll.below(size(sizes, place)) == 0,
            Test::NotZero(sizes) => roll.below(size(sizes, place)) != 0,
            Test::Under(size, bound) => roll.below(size) < bound,
            Test::DrawHero => {
                *drawn_seat = self.any_hero(roll);
                true
            }
            Test::HeroWaits => hero.is_some_and(|hero| hero.waiting),
            Test::HeroCanMove => {
                hero.is_some_and(|hero| !hero.statuses.overlaps(Statuses::of(&[Status::Stone, Status::Numb])))
            }
            Test::PartyHasMp => self.party.iter().any(|hero| hero.hp > 0 && hero.mp > 0),
            Test::Mp(least) => self.mp >= least,
            Test::Ap(least) => state.ap >= least,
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
            Test::Latched => state.latch,
            Test::Unlatched => !state.latch,
            Test::InPhase => state.phase != 0,
            Test::NoPhase => state.phase == 0,
            Test::Charged => state.charged,
            Test::NoLoot => !self.loot,
            Test::NoShield => !self.shield,
        }
    }
}
