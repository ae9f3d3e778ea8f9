//! How a blow or a heal came to its amount, for `:why`. Only a fight that keeps explanations runs any of this.
//!
//! ```text
//! formula 4 x atk 44 - 2 x def 40 = 96
//! x3 = 288 critical hit, at a chance of 5%
//! x2 = 576 Ash Dragon's rate for ice
//! -37 = 539 variance, of up to 20% either way
//! x0.5 = 269.5 Ash Dragon is guarding
//! = 269 rounded down
//! ```

use super::JrpgRules;
use super::effects::points;
use crate::battle::{ActorId, Battle, Hit, Status};
use crate::games::jrpg::data::{Figure, Formula, RateId, Sum, stat};

/// Why a blow is more or less than its formula, before rates.
#[derive(Clone, Copy)]
pub(super) enum Power {
    Plain,
    Critical(f64),
    /// What a script's `strike` asks for.
    Scripted(f64),
}

impl Power {
    pub(super) fn factor(self) -> f64 {
        match self {
            Power::Plain => 1.0,
            Power::Critical(factor) | Power::Scripted(factor) => factor,
        }
    }
}

/// The figures of one blow, in the order in which they apply.
pub(super) struct Blow {
    pub(super) base: f64,
    pub(super) power: Power,
    pub(super) rate: f64,
    /// In percent.
    pub(super) variance: f64,
    /// The amount once it has been varied.
    pub(super) varied: f64,
    pub(super) guard: f64,
}

impl JrpgRules {
    /// Notes that `formula` has come to `value` for a hit on `target`, and which stats went into it.
    #[cold]
    pub(super) fn explain_formula(
        &self,
        battle: &mut Battle,
        formula: &Formula,
        user: ActorId,
        target: ActorId,
        value: f64,
    ) {
        match formula {
            Formula::Sum(sum) => explain_sum(battle, sum, user, target, value),
            Formula::Function(callback) => {
                let function = self.game.program.cite(*callback);
                battle.explain_hit(target, |_| function.after(format!("formula {}, by ", shown(value))));
                battle.explain_stats_read(callback.index(), Some(user), target);
            }
        }
    }

    /// Notes each step from a blow's formula to its amount. A step that changes nothing is left out.
    #[cold]
    pub(super) fn explain_blow(&self, battle: &mut Battle, user: ActorId, hit: &Hit, blow: &Blow) {
        let victim = battle.title(hit.target);
        let mut steps = Vec::new();
        let mut value = blow.base * blow.power.factor();
        match blow.power {
            Power::Critical(factor) => {
                let chance = battle[user].stats[stat::CRIT].min(100);
                steps.push(format!("x{factor} = {} critical hit, at a chance of {chance}%", shown(value)));
            }
            Power::Scripted(factor) if factor != 1.0 => {
                steps.push(format!("x{factor} = {} the strike's power", shown(value)));
            }
            _ => {}
        }
        if let Some(element) = hit.element
            && blow.rate != 1.0
        {
            value *= blow.rate.abs();
            let element = self.data().rate_name(RateId(element.into()));
            let absorbs = if blow.rate < 0.0 { ", which it absorbs" } else { "" };
            steps.push(format!(
                "x{} = {} {victim}'s rate for {element}{absorbs}",
                shown(blow.rate.abs()),
                shown(value)
            ));
        }
        steps.extend(variance_step(value, blow.varied, blow.variance));
        let guarded = blow.varied * blow.guard;
        if blow.guard != 1.0 {
            steps.push(format!("x{} = {} {victim} is guarding", blow.guard, shown(guarded)));
        }
        steps.extend(rounding_step(guarded));
        for step in steps {
            battle.explain_hit(hit.target, |_| step);
        }
    }
}

/// Notes how a heal's formula, which came to `base`, was varied.
#[cold]
pub(super) fn explain_heal(battle: &mut Battle, target: ActorId, base: f64, varied: f64, variance: f64) {
    for step in variance_step(base, varied, variance).into_iter().chain(rounding_step(varied)) {
        battle.explain_hit(target, |_| step);
    }
}

/// Notes how the roll for a status went. `chance` is in percent, after the target's rate.
#[cold]
pub(super) fn explain_chance(battle: &mut Battle, target: ActorId, status: Status, chance: f64, is_lucky: bool) {
    battle.explain_effect(target, |battle| {
        let (name, victim) = (battle.status_name(status), battle.title(target));
        let result = if is_lucky { "succeeds" } else { "fails" };
        format!("the roll to give {victim} {name} {result}, at a chance of {}%", shown(chance.clamp(0.0, 100.0))).into()
    });
}

/// Notes that a blow has not landed. `how` is such as `misses`, and `chance` is that of this outcome, in percent.
#[cold]
pub(super) fn explain_miss(battle: &mut Battle, target: ActorId, how: &str, chance: f64) {
    battle.explain_effect(target, |battle| {
        format!("a blow at {} {how}, at a chance of {}%", battle.title(target), shown(chance.clamp(0.0, 100.0))).into()
    });
}

fn variance_step(before: f64, after: f64, variance: f64) -> Option<String> {
    if variance == 0.0 || before == 0.0 {
        return None;
    }
    // The dice move an amount by a whole number.
    let moved = (after - before).round() as i64;
    Some(format!("{moved:+} = {} variance, of up to {variance}% either way", shown(after)))
}

fn rounding_step(amount: f64) -> Option<String> {
    let whole = points(amount);
    if whole as f64 == amount { None } else { Some(format!("= {whole} rounded down")) }
}

/// Notes each term of `sum`, which has come to `value`, and how the stats among them came to be.
#[cold]
pub(super) fn explain_sum(battle: &mut Battle, sum: &Sum, user: ActorId, target: ActorId, value: f64) {
    let mut terms = if sum.base == 0.0 { String::new() } else { shown(sum.base).to_string() };
    for (owner, factors) in [(user, &sum.of_user), (target, &sum.of_target)] {
        for &(figure, factor) in factors {
            terms += match (terms.is_empty(), factor < 0.0) {
                (true, true) => "-",
                (true, false) => "",
                (false, true) => " - ",
                (false, false) => " + ",
            };
            if factor.abs() != 1.0 {
                terms += &format!("{} x ", factor.abs());
            }
            let reading = figure.read(&battle[owner], &battle[owner].stats);
            terms += &format!("{} {reading}", name_of(battle, figure));
            if let Figure::Stat(slot) = figure {
                battle.explain_stat(target, owner, slot);
            }
        }
    }
    let line = if sum.of_user.is_empty() && sum.of_target.is_empty() {
        format!("a flat {}", shown(value))
    } else if value == 0.0 {
        format!("formula {terms} = 0, as no formula is below 0")
    } else {
        format!("formula {terms} = {}", shown(value))
    };
    battle.explain_hit(target, |_| line);
}

fn name_of(battle: &Battle, figure: Figure) -> &str {
    match figure {
        Figure::Stat(slot) => &battle.rules.vocabulary().stats[slot].name,
        Figure::Level => "level",
        Figure::Hp => "hp",
        Figure::MaxHp => "max_hp",
        Figure::Mp => "mp",
        Figure::MaxMp => "max_mp",
    }
}

/// To three decimal places.
fn shown(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}
