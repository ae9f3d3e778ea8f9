//! Reviving, healing and curing, which come before all else.

use smallvec::SmallVec;

use super::{Amounts, Options, Urgency};
use crate::battle::{ActorId, Aim, Battle, FaultResult, Shape, Side, Statuses};
use crate::games::jrpg::data::{Skill, SkillKind};
use crate::games::jrpg::fight::{Command, JrpgRules};

/// A skill is spent on healing below this share of the maximum HP.
const HURT: f64 = 0.55;
/// An item is spent on healing below this share, or below [`HURT_WITH_NO_HEALER`] if nobody can heal by skill.
const BADLY_HURT: f64 = 0.35;
const HURT_WITH_NO_HEALER: f64 = 0.45;
/// Up to this share, a hero is healed whenever the hardest hit seen so far would fell it.
const WORTH_TOPPING_UP: f64 = 0.75;
/// Healing that restores less than this share of the maximum HP is no use of a turn.
const TOO_LITTLE: f64 = 0.08;

/// A friend as it will be once the orders that have been given are carried out.
struct Patient {
    actor: ActorId,
    hp: f64,
    max_hp: f64,
    is_down: bool,
    /// Those of its statuses that are worth a turn to cure.
    ailments: Statuses,
    is_hurt: bool,
}

impl JrpgRules {
    pub(super) fn add_care(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        menu: &[Command],
        options: &mut Options,
    ) -> FaultResult {
        let mut patients = self.patients(battle, actor);
        let needs_care = |patient: &Patient| patient.is_down || patient.is_hurt || !patient.ailments.is_empty();
        if !patients.iter().any(needs_care) {
            return Ok(());
        }
        self.allow_for_orders(battle, actor, &mut patients)?;
        for command in menu {
            let Command::Use(id) = *command else { continue };
            let skill = self.data().skill(id);
            if skill.is_hostile() || !skill.helps() {
                continue;
            }
            let is_item = skill.kind == SkillKind::Item;
            let reached =
                patients.iter().filter(|patient| skill.reach.shape != Some(Shape::Caster) || patient.actor == actor);
            if let Some(percent) = skill.revive {
                let fallen: Amounts =
                    reached.filter(|patient| patient.is_down).map(|patient| (patient.actor, 1.0 + percent)).collect();
                options.add(if is_item { Urgency::ReviveByItem } else { Urgency::Revive }, id, skill, &fallen);
                continue;
            }
            let standing: SmallVec<[&Patient; 8]> = reached.filter(|patient| !patient.is_down).collect();
            let healing = self.worth_of_healing(battle, actor, skill, &standing)?;
            options.add(if is_item { Urgency::HealByItem } else { Urgency::Heal }, id, skill, &healing);
            let ended = self.ended_by(skill);
            let cured = standing.iter().filter(|patient| patient.ailments.intersects(ended));
            let cures: Amounts = cured.map(|patient| (patient.actor, if is_item { 0.5 } else { 1.0 })).collect();
            options.add(Urgency::Cure, id, skill, &cures);
        }
        Ok(())
    }

    fn patients(&self, battle: &Battle, carer: ActorId) -> SmallVec<[Patient; 8]> {
        let side = battle[carer].side;
        let mut memory = self.memory.borrow_mut();
        memory.catch_up(battle);
        let hardest_hit = if side == Side::Party { memory.hardest_hit as f64 } else { 0.0 };
        let mut patients = SmallVec::new();
        for &actor in battle.seats(side).iter().filter(|actor| !battle[**actor].fled) {
            let friend = &battle[actor];
            let (hp, max_hp) = (friend.hp as f64, friend.max_hp as f64);
            let is_hurt = hp < max_hp * HURT || (hp <= hardest_hit && hp < max_hp * WORTH_TOPPING_UP);
            let ailments = self.ailments(battle, actor);
            patients.push(Patient { actor, hp, max_hp, is_down: friend.hp == 0, ailments, is_hurt });
        }
        patients
    }

    /// The statuses that are not good for `actor`, and will not run out with this round.
    fn ailments(&self, battle: &Battle, actor: ActorId) -> Statuses {
        let data = self.data();
        let mut ailments = Statuses::NONE;
        for status in battle[actor].statuses.iter() {
            let is_harmless_silence = data.silencing.contains(status)
                && !self.skills_of(actor).into_iter().any(|skill| data.skill(skill).is_magic);
            let is_harmless = self.game.roster.good.contains(status) || status == data.guarding || is_harmless_silence;
            if !is_harmless && battle[actor].rounds_left(status) != Some(1) {
                ailments = ailments.with(status);
            }
        }
        ailments
    }

    /// Counts the care that the other heroes have been ordered to give as given.
    fn allow_for_orders(&self, battle: &mut Battle, carer: ActorId, patients: &mut [Patient]) -> FaultResult {
        for seat in 0..battle.seats(battle[carer].side).len() {
            let fellow = battle.seats(battle[carer].side)[seat];
            let Some(order) = battle[fellow].order.filter(|_| fellow != carer) else { continue };
            let Some(skill) = self.skill_of(&order).filter(|skill| !skill.is_hostile()) else { continue };
            for patient in patients.iter_mut() {
                let named = if let Aim::At(named) = order.aim { named } else { fellow };
                let is_next_fallen = skill.reach.fallen && order.aim == Aim::Open;
                if !skill.is_for_a_group() && patient.actor != named && !is_next_fallen {
                    continue;
                }
                if patient.is_down && skill.revive.is_some() {
                    // It gets up during the round, so nobody can be ordered to tend it yet.
                    patient.is_down = false;
                    patient.hp = patient.max_hp;
                } else if let Some(formula) = &skill.heal {
                    patient.hp =
                        patient.max_hp.min(patient.hp + self.estimate(battle, formula, fellow, patient.actor)?);
                }
                if skill.heal.is_some() || skill.revive.is_some() {
                    patient.is_hurt = patient.hp < patient.max_hp * BADLY_HURT;
                }
                if patient.ailments.intersects(self.ended_by(skill)) {
                    patient.ailments = Statuses::NONE;
                }
            }
        }
        Ok(())
    }

    /// What healing is worth to each patient: more for one who is worse off, and a little less for what is wasted.
    /// Nothing, unless someone is hurt enough for this skill or item.
    fn worth_of_healing(
        &self,
        battle: &mut Battle,
        carer: ActorId,
        skill: &Skill,
        patients: &[&Patient],
    ) -> FaultResult<Amounts> {
        const WASTE_WEIGHT: f64 = 0.05;
        let mut amounts = Amounts::new();
        let Some(formula) = &skill.heal else { return Ok(amounts) };
        let is_due = |patient: &Patient| match skill.kind {
            _ if !patient.is_hurt => false,
            SkillKind::Item if self.has_able_healer(battle) => patient.hp < patient.max_hp * BADLY_HURT,
            SkillKind::Item => patient.hp < patient.max_hp * HURT_WITH_NO_HEALER,
            _ => true,
        };
        let due: SmallVec<[bool; 8]> = patients.iter().map(|patient| is_due(patient)).collect();
        if !due.contains(&true) {
            return Ok(amounts);
        }
        for (patient, is_due) in patients.iter().zip(due) {
            if !is_due && !skill.is_for_a_group() {
                continue;
            }
            let share = self.estimate(battle, formula, carer, patient.actor)? * f64::from(skill.hits) / patient.max_hp;
            let missing_share = 1.0 - patient.hp / patient.max_hp;
            let restored = share.min(missing_share);
            let wasted = (share - restored).min(1.0) + if skill.restore_mp.is_some() { 1.0 } else { 0.0 };
            if share >= TOO_LITTLE || battle[carer].side == Side::Monsters {
                amounts.push((patient.actor, restored * missing_share * (1.0 - WASTE_WEIGHT * wasted)));
            }
        }
        Ok(amounts)
    }

    /// Whether some hero can heal others by a skill, and has not been ordered to do something else.
    fn has_able_healer(&self, battle: &Battle) -> bool {
        battle.standing(Side::Party).any(|hero| {
            let can_heal = |skill: &Skill| {
                let is_for_others = matches!(skill.reach.shape, Some(Shape::OneAlly | Shape::AllAllies));
                skill.heal.is_some() && is_for_others && self.lack(battle, hero, skill).is_none()
            };
            let is_free = !battle.is_helpless(hero) && battle[hero].order.is_none();
            is_free && self.skills_of(hero).into_iter().any(|id| can_heal(self.data().skill(id)))
        })
    }
}
