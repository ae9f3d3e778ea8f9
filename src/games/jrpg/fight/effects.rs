//! What a skill or an item does to one target.

use serde_json::json;

use super::JrpgRules;
use super::actions::add_mp;
use super::explain::{Blow, Power, explain_heal, explain_miss, explain_sum};
use crate::battle::{ActorId, Battle, Event, FaultResult, Hit, HitKind, MAX_POINTS, Strike};
use crate::games::jrpg::auto::Attempt;
use crate::games::jrpg::data::{Formula, GameData, RateId, Skill, SkillId, stat};

/// What a guard multiplies damage by.
const GUARDED: f64 = 0.5;
/// A chance is rolled in hundredths of a percent.
const CHANCE_STEPS: i64 = 10_000;

/// Whether a chance in percent comes off. No die is rolled for 0% or 100%.
pub(super) fn comes_off(battle: &mut Battle, percent: f64) -> bool {
    percent >= 100.0 || (percent > 0.0 && (battle.roll(CHANCE_STEPS) as f64) < percent * 100.0)
}

/// `amount`, moved by up to `variance` percent either way. Two dice make small moves the likeliest.
fn varied(battle: &mut Battle, amount: f64, variance: f64) -> f64 {
    let spread = points(amount * variance / 100.0);
    if spread == 0 {
        return amount;
    }
    amount + (battle.roll(spread + 1) + battle.roll(spread + 1) - spread) as f64
}

/// Rounds down to a number of HP or MP.
pub(super) fn points(amount: f64) -> i64 {
    (amount as i64).clamp(0, MAX_POINTS)
}

/// The blows of one skill on one target. Each is rolled and shown to `before_damage`, and then HP is taken once.
struct Combo {
    /// The hit so far.
    hit: Hit,
    variance: f64,
    /// What a negative rate has turned into healing.
    absorbed: Option<i64>,
    /// The blows that were neither missed nor cancelled.
    landed: u8,
}

impl JrpgRules {
    /// A physical blow with no element of its own has its user's.
    pub(in crate::games::jrpg) fn element_of(&self, battle: &Battle, user: ActorId, skill: &Skill) -> Option<u8> {
        let is_blow = skill.hit_kind() == HitKind::Attack;
        skill.element.or_else(|| if is_blow { self.own_element(battle, user) } else { None })
    }

    fn own_element(&self, battle: &Battle, actor: ActorId) -> Option<u8> {
        Some(battle[actor].element).filter(|element| usize::from(*element) < self.data().element_count)
    }

    /// The value of a formula, which is never below 0.
    pub(in crate::games::jrpg) fn work_out(
        &self,
        battle: &mut Battle,
        formula: &Formula,
        user: ActorId,
        target: ActorId,
    ) -> FaultResult<f64> {
        match formula {
            Formula::Sum(sum) => Ok(sum.value((&battle[user]).into(), (&battle[target]).into())),
            Formula::Function(callback) => Ok(self.party.scripts.work_out(battle, *callback, user, target)?.max(0.0)),
        }
    }

    /// The value of a formula that goes into a hit on `target`, which `:why` can then explain.
    #[inline]
    fn work_out_hit(&self, battle: &mut Battle, formula: &Formula, user: ActorId, target: ActorId) -> FaultResult<f64> {
        let value = self.work_out(battle, formula, user, target)?;
        if battle.is_explained() {
            self.explain_formula(battle, formula, user, target, value);
        }
        Ok(value)
    }

    pub(super) fn apply(
        &self,
        battle: &mut Battle,
        user: ActorId,
        id: SkillId,
        target: ActorId,
        hits: u8,
    ) -> FaultResult {
        let skill = self.data().skill(id);
        if let Some(percent) = skill.revive {
            if !lands(battle, user, skill, target) {
                return Ok(());
            }
            if !battle.revive(target, points(battle[target].max_hp as f64 * percent / 100.0)) {
                battle.miss(user, target, "no effect");
                return Ok(());
            }
        }
        let landed = match &skill.damage {
            Some(formula) => self.deal_combo(battle, user, id, formula, target, hits)?,
            None if skill.revive.is_some() => 1,
            None => (0..hits).filter(|_| lands(battle, user, skill, target)).count() as u8,
        };
        if landed == 0 || !battle.is_standing(target) {
            return Ok(());
        }
        let mut is_healing_cancelled = false;
        for _ in 0..landed {
            self.change_mp(battle, user, skill, target)?;
            is_healing_cancelled |= !self.heal(battle, user, skill, target)?;
        }
        if !is_healing_cancelled {
            self.change_statuses(battle, user, skill, target, landed)?;
        }
        if let Some(run) = skill.run
            && battle.is_standing(target)
        {
            self.party.scripts.run_on(battle, run, user, target)?;
        }
        Ok(())
    }

    /// Gives how many blows landed.
    fn deal_combo(
        &self,
        battle: &mut Battle,
        user: ActorId,
        id: SkillId,
        formula: &Formula,
        target: ActorId,
        hits: u8,
    ) -> FaultResult<u8> {
        let skill = self.data().skill(id);
        let element = self.element_of(battle, user, skill);
        let hit = Hit { element, ..battle.hit(Some(user), target, 0, skill.hit_kind()) };
        let mut combo = Combo { hit, variance: skill.variance, absorbed: None, landed: 0 };
        self.memory.borrow_mut().note_blow(battle, user, id, hit.kind);
        for blow in 0..hits {
            // A hook of the last blow may have stopped the user, or felled the target.
            if blow > 0 && !(battle.can_strike_again(user) && battle.is_standing(target)) {
                break;
            }
            if !lands(battle, user, skill, target) {
                continue;
            }
            let mut power = Power::Plain;
            if hit.kind == HitKind::Attack && comes_off(battle, battle[user].stats[stat::CRIT] as f64) {
                power = Power::Critical(self.data().critical);
                battle
                    .emit(Event::other("critical", &json!({ "actor": battle.id(target), "source": battle.id(user) })));
            }
            let base = self.work_out_hit(battle, formula, user, target)?;
            self.roll_blow(battle, &mut combo, user, base, power)?;
        }
        let lost = land(battle, &combo)?;
        if skill.drain > 0.0 && lost > 0 {
            battle.explain_hit(user, |_| format!("drains {}% of the {lost} HP lost", skill.drain));
            battle.restore_hp(battle.hit(Some(user), user, points(lost as f64 * skill.drain / 100.0), hit.kind))?;
        }
        Ok(combo.landed)
    }

    /// Adds one blow to `combo`: its formula's `base` times the rate and `power`, varied, and halved by a guard.
    fn roll_blow(&self, battle: &mut Battle, combo: &mut Combo, user: ActorId, base: f64, power: Power) -> FaultResult {
        let Hit { target, element, .. } = combo.hit;
        let rate = match element {
            Some(element) => self.rate(battle, target, RateId(element.into()))?,
            None => 1.0,
        };
        let guard = if rate > 0.0 && battle[target].has(self.data().guarding) { GUARDED } else { 1.0 };
        let variance = combo.variance;
        let varied = varied(battle, base * rate.abs() * power.factor(), variance);
        let amount = points(varied * guard);
        if battle.is_explained() {
            self.explain_blow(battle, user, &combo.hit, &Blow { base, power, rate, variance, varied, guard });
        }
        self.memory.borrow_mut().note_rate(battle, &combo.hit, rate);
        if rate < 0.0 {
            combo.absorbed = Some(combo.absorbed.unwrap_or(0) + amount);
        } else if amount == 0 {
            battle.miss(user, target, if rate == 0.0 { "immune" } else { "no damage" });
        } else {
            let hp_before = battle[target].hp;
            let reviewed = battle.review_hit(Hit { amount, ..combo.hit })?;
            let healed = (battle[target].hp - hp_before).max(0);
            self.memory.borrow_mut().note_interference(
                battle,
                &combo.hit,
                (reviewed.unwrap_or(0) - healed) as f64 / amount as f64,
            );
            let Some(reviewed) = reviewed else { return Ok(()) };
            combo.hit.amount = (combo.hit.amount + reviewed).min(MAX_POINTS);
        }
        combo.landed += 1;
        Ok(())
    }

    /// `actor:strike`: `power` percent of a plain attack or a plain spell. It never misses, and is never critical.
    pub(super) fn deal_strike(&self, battle: &mut Battle, strike: Strike) -> FaultResult<i64> {
        let Strike { source, target, kind, .. } = strike;
        let data = self.data();
        let attack = data.skill(GameData::ATTACK);
        let (base, variance, usual_element) = match &attack.damage {
            Some(formula) if kind == HitKind::Attack => {
                let base = self.work_out_hit(battle, formula, source, target)?;
                (base, attack.variance, attack.element)
            }
            _ => {
                let base = data.plain_spell.value((&battle[source]).into(), (&battle[target]).into());
                if battle.is_explained() {
                    explain_sum(battle, &data.plain_spell, source, target, base);
                }
                (base, data.variance, None)
            }
        };
        let element = strike.element.or(usual_element).or(self.own_element(battle, source));
        let hit = Hit { element, ..battle.hit(Some(source), target, 0, kind) };
        let mut combo = Combo { hit, variance, absorbed: None, landed: 0 };
        let power = Power::Scripted(strike.power.unwrap_or(100) as f64 / 100.0);
        self.roll_blow(battle, &mut combo, source, base, power)?;
        land(battle, &combo)
    }

    fn change_mp(&self, battle: &mut Battle, user: ActorId, skill: &Skill, target: ActorId) -> FaultResult {
        if let Some(formula) = &skill.mp_damage {
            let base = self.work_out(battle, formula, user, target)?;
            let amount = points(varied(battle, base, skill.variance));
            let lost = -add_mp(battle, target, -amount)?;
            add_mp(battle, user, points(lost as f64 * skill.drain / 100.0))?;
            self.memory.borrow_mut().note_attempt(battle, target, Attempt::MpDamage, lost > 0);
            if lost == 0 && skill.damage.is_none() {
                battle.miss(user, target, "no effect");
            }
        }
        if let Some(formula) = &skill.restore_mp {
            let amount = points(self.work_out(battle, formula, user, target)?);
            add_mp(battle, target, amount)?;
        }
        Ok(())
    }

    /// `false` if a hook has cancelled the healing, and with it any cure.
    fn heal(&self, battle: &mut Battle, user: ActorId, skill: &Skill, target: ActorId) -> FaultResult<bool> {
        let Some(formula) = &skill.heal else { return Ok(true) };
        let base = self.work_out_hit(battle, formula, user, target)?;
        let varied = varied(battle, base, skill.variance);
        let amount = points(varied);
        if battle.is_explained() {
            explain_heal(battle, target, base, varied, skill.variance);
        }
        let hit = Hit { element: skill.element, ..battle.hit(Some(user), target, amount, skill.hit_kind()) };
        Ok(battle.restore_hp(hit)?.is_some())
    }
}

/// Rolls to hit, and records a miss. Only a physical blow at an enemy goes by `hit` and `eva`.
fn lands(battle: &mut Battle, user: ActorId, skill: &Skill, target: ActorId) -> bool {
    let is_blow = skill.hit_kind() == HitKind::Attack && battle[target].side != battle[user].fights_for();
    let mut accuracy = skill.accuracy;
    if is_blow {
        accuracy *= battle[user].stats[stat::HIT] as f64 / 100.0;
    }
    if !comes_off(battle, accuracy) {
        battle.miss(user, target, "missed");
        if battle.is_explained() {
            explain_miss(battle, target, "misses", 100.0 - accuracy);
        }
        return false;
    }
    let evasion = battle[target].stats[stat::EVA] as f64;
    if is_blow && !battle.is_helpless(target) && comes_off(battle, evasion) {
        battle.miss(user, target, "evaded");
        if battle.is_explained() {
            explain_miss(battle, target, "is evaded", evasion);
        }
        return false;
    }
    true
}

/// Gives the combo's total to its target, and returns the HP lost.
fn land(battle: &mut Battle, combo: &Combo) -> FaultResult<i64> {
    if let Some(amount) = combo.absorbed {
        battle.restore_hp(Hit { amount, ..combo.hit })?;
    }
    battle.take_hp(combo.hit)
}
