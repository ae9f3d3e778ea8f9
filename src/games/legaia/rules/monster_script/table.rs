//! The retail monsters' scripts.
//!
//! A monster tries its lines from the top, and the first whose tests all hold decides. Tests run from left to right
//! and stop at the first failure, so their order is the order of the draws. Where a draw has several sizes, they go
//! with the line's monsters in order.

use super::Step::*;
use super::Target::*;
use super::Test::*;
use super::{Line, Step, Test};

const fn line(monsters: &'static [u8], tests: &'static [Test], steps: &'static [Step]) -> Line {
    Line { monsters, tests, steps }
}

#[rustfmt::skip]
pub(super) static LINES: &[Line] = &[
    // Zeto: Big Wave, Call Wave
    line(&[75], &[Latched], &[Cast(0x56, Party)]),
    line(&[75], &[Under(10, 4), Mp(100)], &[Cast(0x55, Itself)]),
    // Berserker: Stone Circle
    line(&[77, 173, 174], &[EvenRound, Zero(&[2]), Mp(100), HpShare(2)], &[Cast(0xB9, Party)]),
    // Van Saryu: Jugger Power
    line(&[137], &[NoPhase, Mp(100), HpShare(3)], &[SetPhase(1), Cast(0xBA, Itself)]),
    // Dohati: Chaos Breath
    line(&[138], &[Ap(50)], &[SetAp(50), Cast(0x4E, Party)]),
    // Xain: Terio Punch, Bull Charge
    line(&[139], &[Latched], &[Cast(0x5D, Party)]),
    line(&[139], &[Zero(&[3])], &[Cast(0x5E, Itself)]),
    // The Delilas: Blazing Slash, Megaton Press, Plasma Strike
    line(&[162], &[ThirdRound], &[Cast(0x79, Kept)]),
    line(&[163], &[ThirdRound], &[Cast(0x7A, Kept)]),
    line(&[164], &[ThirdRound], &[Cast(0x7B, Kept)]),
    // Gaza: Neo Star Slash
    line(&[166], &[EvenRound, NotZero(&[3]), Mp(200)], &[Cast(0xA6, Party)]),
    // Lapis: Lapis Wave
    line(&[167], &[PartyHasMp, Mp(255)], &[Cast(0xB5, Party)]),
    // Rogue: Element Change, then Rogue Wind, Thunder or Flame
    line(&[168], &[OddRound], &[Cast(0xAF, Itself)]),
    line(&[168], &[], &[CastByPhase(0xB0)]),
    // Zora: Dark Typhoon. Jette: Shadow Break, Clone
    line(&[169], &[EvenRound, NotZero(&[4]), Mp(200)], &[Cast(0xAA, Party)]),
    line(&[170], &[EvenRound, NotZero(&[4]), Mp(200)], &[Cast(0xAB, Party)]),
    line(&[170], &[SeatsNot(3), Zero(&[3]), Mp(1)], &[Cast(0xAE, Itself)]),
    // Songi: Genocidal Cannon
    line(&[179], &[Charged], &[Cast(0xB3, Party)]),
    line(&[179], &[ChoseAttack, Zero(&[2]), Mp(255), HpShare(2)], &[SetCharged, OneSwing]),
    // Cort: Mystic Shield, Evil Seru Magic, Mystic Circle
    line(&[180], &[Round(1)], &[Cast(0xAC, Itself)]),
    line(&[180], &[NoShield, EvenRound, Zero(&[3]), Mp(255)], &[Cast(0xAD, Party)]),
    line(&[180], &[Zero(&[3]), Mp(100)], &[Cast(0xB7, Party)]),
    // The last Cort: Final Crisis, Ultra Charge, Doomsday
    line(&[181], &[InPhase], &[LowerPhase, Cast(0xB4, Party)]),
    line(&[181], &[Zero(&[4]), Mp(200)], &[SetPhase(1), Cast(0xA5, Itself)]),
    line(&[181], &[EvenRound, Zero(&[2]), Mp(255), HpShare(2)], &[Cast(0xB6, Party)]),
    // Koru: Blade Breath, Thunder Needle, Gigaton Press, Ultra Charge, Dead End Crisis
    line(&[182], &[Round(1)], &[Cast(0xA2, Kept)]),
    line(&[182], &[Round(2)], &[Cast(0xA3, Kept)]),
    line(&[182], &[Round(3)], &[Cast(0xA4, Kept)]),
    line(&[182], &[Round(4)], &[Cast(0xA5, FirstMonster)]),
    line(&[182], &[Round(5)], &[Cast(0xA1, Party)]),

    // Steal, and High Gomboo's Power Up
    line(&[4, 67, 68, 69, 146], &[NoLoot, Zero(&[5])], &[Cast(0x51, Random)]),
    line(&[5], &[NoLoot, Zero(&[4])], &[Cast(0x51, Random)]),
    line(&[6], &[Calm, HpShare(2), Unlatched], &[SetLatch, Cast(0x52, Itself)]),
    line(&[6], &[NoLoot, Zero(&[3])], &[Cast(0x51, Random)]),
    // Divide, Melt Spray
    line(&[7, 8, 9], &[SeatsNot(4), Zero(&[6, 5, 4]), Calm], &[Cast(0x50, Itself)]),
    line(&[9], &[Zero(&[4]), Mp(25), Calm], &[Cast(0x6F, Random)]),
    // Curse, Curse All
    line(&[14], &[DrawHero, Calm, Under(100, 13), Mp(99)], &[Cast(0x40, Drawn)]),
    line(&[15], &[DrawHero, Calm, Under(100, 13), Mp(130)], &[Cast(0x53, Party)]),
    line(&[37, 38, 39], &[Zero(&[3]), HpShare(2)], &[Attack(Random)]),
    // Terror Scream
    line(&[40, 41, 42, 127, 133], &[DrawHero, HeroWaits, Zero(&[5, 4, 3, 3, 3]), Calm, HeroCanMove, Mp(40)],
        &[Cast(0x70, Drawn)]),
    // Water Hazard
    line(&[57], &[Calm, Zero(&[2]), Mp(190)], &[Cast(0x71, Party)]),
    // Power Up
    line(&[71, 72, 104, 105, 106], &[Calm, HpShare(3), Unlatched], &[SetLatch, Cast(0x52, Itself)]),
    // White Shield, Void Accessories
    line(&[84, 85, 111, 112, 147, 148, 149], &[Calm, HpShare(4), Unlatched, Mp(10)], &[SetLatch, Cast(0x60, Itself)]),
    line(&[89, 90, 91], &[Calm, HpShare(4), Unlatched], &[SetLatch, Cast(0x60, Itself)]),
    line(&[89, 90, 91], &[Calm, Mp(85), Zero(&[5])], &[Cast(0x73, Random)]),
    // Rolling Flare
    line(&[98, 99, 100], &[Calm, Zero(&[4, 3, 2]), Mp(90)], &[Cast(0x5A, Random)]),
    // Power Charge
    line(&[107, 108, 109], &[Zero(&[6]), Calm, Mp(35)], &[Cast(0x72, Itself)]),
    line(&[151, 152], &[Confused, ChoseSpell], &[SetLatch, Pass]),
    line(&[151, 152], &[], &[SetLatch]),
    // Paralyzing Wave, Death Game, Thunder Storm
    line(&[153, 154, 155], &[Calm, Zero(&[4, 3, 2]), Mp(200)], &[Cast(0x75, Random)]),
    line(&[156, 157, 158], &[Calm, NotZero(&[3, 4, 5]), Mp(200)], &[Cast(0x76, Random)]),
    line(&[159, 160, 161], &[Calm, Zero(&[4, 3, 2]), Mp(200)], &[Cast(0x77, Party)]),
];
