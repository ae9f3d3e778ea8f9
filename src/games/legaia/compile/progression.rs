//! The EXP curve, the spoils' multipliers and enemy scaling. Of several packs, the last to set each one decides.

use super::{Compiler, TomlPath};
use crate::battle::{Reason, scale, thousandths};
use crate::engine::system::LevelReward;
use crate::games::legaia::format::schema::{Band, PROGRESSION, Scope, XpCurve};
use crate::games::legaia::rules::{ExpCurve, MAX_EXP, retail_curve};

/// The multiplier that changes nothing, in thousandths.
const UNSCALED: i64 = 1000;

/// A level reward, after the slot of the one hero who earns it, if only one does.
pub(crate) type EarnedReward = (Option<u8>, LevelReward);

/// One pack's enemy scaling. Multipliers are in thousandths.
#[derive(Clone, Debug)]
pub(crate) struct Scaling {
    pub(crate) pack: String,
    /// Retail fights are scaled too.
    pub(crate) reaches_all: bool,
    /// Experience and gold are scaled too.
    pub(crate) rewards: bool,
    /// ` (FILE:LINE)` of the scaling.
    pub(crate) citation: Reason,
    from_level: u8,
    per_level: i64,
    max_multiplier: i64,
}

impl Scaling {
    /// The multiplier for a party whose highest level is `level`.
    pub(crate) fn at(&self, level: u8) -> i64 {
        let levels_past = i64::from(level.saturating_sub(self.from_level));
        levels_past.saturating_mul(self.per_level).saturating_add(UNSCALED).min(self.max_multiplier)
    }
}

fn curve_of(written: &XpCurve) -> ExpCurve {
    let mut totals = retail_curve();
    match written {
        XpCurve::Retail => {}
        XpCurve::Scaled { mul } => totals = totals.map(|total| scale(total, thousandths(*mul), MAX_EXP)),
        XpCurve::Banded { bands } => scale_steps(&mut totals, bands),
        XpCurve::Explicit { levels } => {
            for (total, &written_total) in totals.iter_mut().zip(levels) {
                *total = written_total.into();
            }
        }
    }
    // Each level takes at least one point more than the level before, until the totals reach the cap.
    let mut previous_total = 0;
    for total in &mut totals {
        *total = (*total).max(previous_total + 1).min(MAX_EXP);
        previous_total = *total;
    }
    totals
}

/// Scales the step into each level by the factor of the level's band. The first total is that of level 2.
fn scale_steps(totals: &mut ExpCurve, bands: &[Band]) {
    let mut previous_unscaled_total = 0;
    let mut scaled_total = 0;
    for (level, total) in (2u8..).zip(totals) {
        let step = *total - previous_unscaled_total;
        previous_unscaled_total = *total;
        let band = bands.iter().rfind(|band| band.from_level <= level);
        let multiplier = band.map_or(UNSCALED, |band| thousandths(band.mul));
        scaled_total += scale(step, multiplier, MAX_EXP);
        *total = scaled_total;
    }
}

impl Compiler<'_> {
    pub(super) fn add_progression(&mut self) {
        let progression = &self.pack.progression;
        if let Some(mul) = progression.xp_mul {
            self.compiled.content.xp_mul = thousandths(mul);
        }
        if let Some(mul) = progression.gold_mul {
            self.compiled.content.gold_mul = thousandths(mul);
        }
        if let Some(curve) = &progression.xp_curve {
            self.set_curve(curve_of(curve));
        }
        if let Some(scaling) = &progression.enemy_scaling {
            let citation = self.citation(&TomlPath::new(PROGRESSION, "enemy_scaling"));
            self.compiled.scalings.push(Scaling {
                citation,
                pack: self.pack.id().to_owned(),
                reaches_all: scaling.scope == Scope::All,
                rewards: scaling.rewards,
                from_level: scaling.from_level,
                per_level: thousandths(scaling.per_level),
                max_multiplier: thousandths(scaling.max_mul),
            });
        }
    }

    fn set_curve(&mut self, curve: ExpCurve) {
        let at_cap = curve.iter().filter(|&&total| total == MAX_EXP).count();
        if at_cap > 1 {
            let message =
                format!("the totals of the last {at_cap} levels are clamped to {MAX_EXP}, so they come all at once");
            self.warn(message, "use a smaller `mul`", &TomlPath::new(PROGRESSION, "xp_curve"));
        }
        self.compiled.content.exp_curve = curve;
    }
}
