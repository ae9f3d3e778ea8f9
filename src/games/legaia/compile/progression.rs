//! The EXP curve, the spoils' multipliers and enemy scaling. Of several packs, the last to set each one decides.

use super::Compiler;
use crate::battle::{scale, thousandths};
use crate::games::legaia::format::schema::{PROGRESSION, Scope, XpCurve};
use crate::games::legaia::rules::{ExpCurve, MAX_EXP, retail_curve};
use crate::pack::Diagnostic;

/// One pack's enemy scaling. Multipliers are in thousandths.
#[derive(Clone, Debug)]
pub(crate) struct Scaling {
    pub(crate) pack: String,
    pub(crate) reaches_all: bool,
    pub(crate) rewards: bool,
    from_level: u8,
    per_level: i64,
    most: i64,
}

impl Scaling {
    /// The multiplier for a party whose highest level is `level`.
    pub(crate) fn at(&self, level: u8) -> i64 {
        let levels_past = i64::from(level.saturating_sub(self.from_level));
        levels_past.saturating_mul(self.per_level).saturating_add(1000).min(self.most)
    }
}

fn curve_of(curve: &XpCurve) -> ExpCurve {
    let retail = retail_curve();
    let mut totals = retail;
    match curve {
        XpCurve::Retail => {}
        XpCurve::Scaled { mul } => totals = retail.map(|total| scale(total, thousandths(*mul), MAX_EXP)),
        XpCurve::Explicit { levels } => {
            totals.iter_mut().zip(levels).for_each(|(total, level)| *total = (*level).into())
        }
        XpCurve::Banded { bands } => {
            let (mut sum, mut before) = (0, 0);
            for (level, (total, retail)) in (2u8..).zip(totals.iter_mut().zip(retail)) {
                let band = bands.iter().rfind(|band| band.from_level <= level);
                sum += scale(retail - before, band.map_or(1000, |band| thousandths(band.mul)), MAX_EXP);
                (*total, before) = (sum, retail);
            }
        }
    }
    let mut before = 0;
    totals.map(|total| {
        before = total.max(before + 1).min(MAX_EXP);
        before
    })
}

impl Compiler<'_> {
    pub(super) fn add_progression(&mut self) {
        let (progression, content) = (&self.pack.progression, &mut self.out.content);
        content.xp_mul = progression.xp_mul.map_or(content.xp_mul, thousandths);
        content.gold_mul = progression.gold_mul.map_or(content.gold_mul, thousandths);
        content.exp_curve = progression.xp_curve.as_ref().map_or(content.exp_curve, curve_of);
        let at_cap = content.exp_curve.iter().filter(|total| **total == MAX_EXP).count();
        if progression.xp_curve.is_some() && at_cap > 1 {
            let message =
                format!("the totals of the last {at_cap} levels are clamped to {MAX_EXP}, so they come all at once");
            self.report(Diagnostic::warning(message).help("use a smaller `mul`"), (PROGRESSION, "xp_curve"));
        }
        self.out.scalings.extend(progression.enemy_scaling.as_ref().map(|scaling| Scaling {
            pack: self.pack.id().to_owned(),
            reaches_all: scaling.scope == Scope::All,
            rewards: scaling.rewards,
            from_level: scaling.from_level,
            per_level: thousandths(scaling.per_level),
            most: thousandths(scaling.max_mul),
        }));
    }
}
