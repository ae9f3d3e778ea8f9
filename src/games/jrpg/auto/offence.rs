//! What a hostile skill is worth against each monster.

use super::outlook::{Outlook, chance_to_land};
use super::{Amounts, Attempt};
use crate::battle::{ActorId, Battle, FaultResult};
use crate::games::jrpg::data::{Figures, Skill, stat};
use crate::games::jrpg::fight::JrpgRules;

/// How likely a monster seems at first to be open to a status, and to instant death. Bosses are known to shrug off most.
const OPEN_TO_STATUS: f64 = 0.9;
const BOSS_OPEN_TO_BEING_STOPPED: f64 = 0.3;
const BOSS_OPEN_TO_DEATH: f64 = 0.02;
/// A status that takes a share of a boss's HP is seldom allowed.
const BOSS_OPEN_TO_POISON: f64 = 0.15;
/// The share of a round's damage that each good status of a monster is taken to cost the party.
const COST_OF_A_GOOD_STATUS: f64 = 0.2;
/// The share by which knowing a monster's rates is taken to raise the party's damage.
const GAIN_FROM_A_SCAN: f64 = 0.08;

impl JrpgRules {
    pub(super) fn worth_against_foes(
        &self,
        battle: &mut Battle,
        outlook: &mut Outlook,
        hero: ActorId,
        skill: &Skill,
    ) -> FaultResult<Amounts> {
        let mut amounts = Amounts::new();
        let has_other_effect = !skill.inflict.is_empty()
            || skill.death > 0.0
            || skill.scans
            || skill.mp_damage.is_some()
            || !self.ended_by(skill).is_empty();
        for foe in outlook.foes.clone() {
            let hp = battle[foe].hp as f64;
            let damage = self.expected_damage(battle, hero, skill, foe)?;
            let mut worth = damage * outlook.weight_of(battle, foe);
            if has_other_effect && damage < hp {
                let lands = chance_to_land(skill, (&battle[hero]).into(), (&battle[foe]).into());
                let reaches = self.memory.borrow().expected_reach(battle, foe, skill.hit_kind());
                worth += lands * reaches * self.worth_of_other_effects(battle, outlook, hero, skill, foe)?;
            }
            amounts.push((foe, worth));
        }
        Ok(amounts)
    }

    /// The HP that `foe` is expected to lose, which is negative if it would be healed.
    fn expected_damage(&self, battle: &mut Battle, hero: ActorId, skill: &Skill, foe: ActorId) -> FaultResult<f64> {
        let Some(formula) = &skill.damage else { return Ok(0.0) };
        let base = self.estimate(battle, formula, hero, foe)?;
        let element = self.element_of(battle, hero, skill);
        let factor = self.memory.borrow().expected_factor(battle, foe, element, skill.hit_kind());
        let user = Figures::from(&battle[hero]);
        let mut target = Figures::from(&battle[foe]);
        let mut without_evasion = battle[foe].stats;
        if battle.is_helpless(foe) {
            without_evasion[stat::EVA] = 0;
            target.stats = &without_evasion;
        }
        let damage = base * factor * self.mean_blows(skill, user, target);
        Ok(damage.min(battle[foe].hp as f64 * chance_to_land(skill, user, target)))
    }

    fn worth_of_other_effects(
        &self,
        battle: &mut Battle,
        outlook: &mut Outlook,
        hero: ActorId,
        skill: &Skill,
        foe: ActorId,
    ) -> FaultResult<f64> {
        let weight = outlook.weight_of(battle, foe);
        let mut worth = self.worth_of_draining(battle, outlook, hero, skill, foe)?;
        let course = outlook.course(self, battle);
        let memory = self.memory.borrow();
        let is_boss = self.traits(battle, foe).is_boss;
        for infliction in &skill.inflict {
            let status = infliction.status;
            let belief = if is_boss && self.data().ticks.iter().any(|tick| tick.status == status) {
                BOSS_OPEN_TO_POISON
            } else if is_boss && self.game.roster.modifiers_of(status).is_empty() {
                BOSS_OPEN_TO_BEING_STOPPED
            } else {
                OPEN_TO_STATUS
            };
            let chance =
                memory.expected_chance(battle, foe, Attempt::Status(status), infliction.chance / 100.0, belief);
            if chance > 0.0 && !self.is_coming_already(battle, hero, status, foe) {
                worth += chance * self.worth_of_status(battle, course, status, foe);
            }
        }
        if skill.death > 0.0 {
            let belief = if is_boss { BOSS_OPEN_TO_DEATH } else { OPEN_TO_STATUS };
            let chance = memory.expected_chance(battle, foe, Attempt::Death, skill.death / 100.0, belief);
            worth += chance * battle[foe].hp as f64 * weight;
        }
        let later_rounds = (course.rounds_left - 1.0).max(0.0);
        let is_ordered_already = self.fellows_orders(battle, hero).any(|(_, ordered, _)| std::ptr::eq(ordered, skill));
        if is_ordered_already {
            return Ok(worth);
        }
        for status in battle[foe].statuses.iter() {
            if self.ended_by(skill).contains(status) && !self.game.roster.bad.contains(status) {
                let rounds =
                    battle[foe].rounds_left(status).map_or(later_rounds, |left| later_rounds.min(f64::from(left - 1)));
                worth += course.output * COST_OF_A_GOOD_STATUS * rounds;
            }
        }
        if skill.scans && self.data().element_count > 1 && !memory.is_scanned(battle, foe) {
            worth += course.output * GAIN_FROM_A_SCAN * later_rounds / weight.max(1.0);
        }
        Ok(worth)
    }

    /// What the MP is worth that the skill would take from `foe` and give to `hero`.
    fn worth_of_draining(
        &self,
        battle: &mut Battle,
        outlook: &mut Outlook,
        hero: ActorId,
        skill: &Skill,
        foe: ActorId,
    ) -> FaultResult<f64> {
        let Some(formula) = skill.mp_damage.as_ref().filter(|_| skill.drain > 0.0) else { return Ok(0.0) };
        let gained = self.estimate(battle, formula, hero, foe)? * skill.drain / 100.0;
        let chance = self.memory.borrow().expected_chance(battle, foe, Attempt::MpDamage, 1.0, OPEN_TO_STATUS);
        Ok(chance * self.worth_of_mp(battle, outlook.course(self, battle), hero, gained))
    }
}
