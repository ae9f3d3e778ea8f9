//! What a status or a store of MP is worth, as damage to the monsters.

use super::Amounts;
use super::outlook::{Course, Outlook};
use crate::battle::{
    ActorId, Aim, Battle, FaultResult, MAX_POINTS, Modifier, Reach, STAT_SLOTS, Side, Status, Targets,
};
use crate::games::jrpg::data::{Figures, GameData, Skill, stat};
use crate::games::jrpg::fight::JrpgRules;

/// A healer with MP for fewer casts than this is running dry.
const HEALS_IN_RESERVE: i64 = 3;
/// What a round of having a healer is worth, as a share of the damage that the party takes.
const WORTH_OF_A_HEALER: f64 = 0.5;
/// The share of the party's wounds that a sturdy hero's taunt is taken to spare.
const SPARED_BY_A_TAUNT: f64 = 0.15;

impl JrpgRules {
    /// What a friendly skill is worth to each hero, apart from any healing.
    pub(super) fn worth_to_friends(
        &self,
        battle: &mut Battle,
        outlook: &mut Outlook,
        hero: ActorId,
        skill: &Skill,
    ) -> FaultResult<Amounts> {
        let mut amounts = Amounts::new();
        if skill.inflict.is_empty() && skill.restore_mp.is_none() {
            return Ok(amounts);
        }
        let friends: Targets = battle.within_reach(hero, Reach { either_side: false, ..skill.reach }).collect();
        for friend in friends {
            let mut worth = 0.0;
            for infliction in &skill.inflict {
                if !self.is_coming_already(battle, hero, infliction.status, friend) {
                    let course = outlook.course(self, battle);
                    worth +=
                        infliction.chance / 100.0 * self.worth_of_status(battle, course, infliction.status, friend);
                }
            }
            let is_short_of_mp = battle[friend].mp * 3 < battle[friend].max_mp * 2;
            if let Some(formula) = skill.restore_mp.as_ref().filter(|_| is_short_of_mp)
                && !self
                    .fellows_orders(battle, hero)
                    .any(|(_, ordered, aim)| ordered.restore_mp.is_some() && aim == Aim::At(friend))
            {
                let restored = self.estimate(battle, formula, hero, friend)?;
                // Of two that would do, the one that does nothing else is the one to use up.
                let thrift = if skill.heal.is_some() { 0.9 } else { 1.0 };
                worth += thrift * self.worth_of_mp(battle, outlook.course(self, battle), friend, restored);
            }
            amounts.push((friend, worth));
        }
        Ok(amounts)
    }

    /// Each other hero who has been ordered to use a skill, with the skill and its aim.
    pub(super) fn fellows_orders<'a>(
        &'a self,
        battle: &'a Battle,
        hero: ActorId,
    ) -> impl Iterator<Item = (ActorId, &'a Skill, Aim)> {
        battle.standing(Side::Party).filter(move |fellow| *fellow != hero).filter_map(|fellow| {
            let order = battle[fellow].order?;
            Some((fellow, self.skill_of(&order)?, order.aim))
        })
    }

    /// Whether `target` has all of a status that it can have, or another hero has been ordered to give it that.
    pub(super) fn is_coming_already(&self, battle: &Battle, hero: ActorId, status: Status, target: ActorId) -> bool {
        if battle[target].has(status) {
            return battle[target].stacks_of(status) >= battle.config.stack_limit(status);
        }
        self.fellows_orders(battle, hero).any(|(_, skill, aim)| {
            let is_on_its_side = skill.is_hostile() == (battle[target].side == Side::Monsters);
            let reaches = aim == Aim::At(target) || (skill.is_for_a_group() && is_on_its_side);
            reaches && skill.inflict.iter().any(|infliction| infliction.status == status)
        })
    }

    /// What it is worth to the party that `holder` gains a status. It is negative if the party is the worse for it.
    pub(super) fn worth_of_status(&self, battle: &Battle, course: &Course, status: Status, holder: ActorId) -> f64 {
        let is_hero = battle[holder].side == Side::Party;
        // About half of the present round is over by the time that the status takes hold.
        let lasts = self.game.program.rounds_of(status).map_or(f64::MAX, |rounds| f64::from(rounds) - 0.5);
        let mut rounds = lasts.min(course.rounds_left - 1.0);
        if !is_hero && holder == course.focus {
            rounds = rounds.min(battle[holder].hp as f64 / course.output.max(1.0) - 0.5);
        }
        if rounds <= 0.0 {
            return 0.0;
        }
        let of_stats = self.worth_of_stats(battle, course, status, holder);
        let mut healing = 0.0;
        if let Some(tick) = self.data().ticks.iter().find(|tick| tick.status == status) {
            healing = (tick.heal_pct - tick.damage_pct) / 100.0 * battle[holder].max_hp as f64;
        }
        let all_incoming = course.incoming[0] + course.incoming[1];
        if is_hero {
            let is_sturdiest = battle.standing(Side::Party).all(|hero| battle[hero].hp <= battle[holder].hp);
            let taunts = battle.config.taunting.contains(status) && is_sturdiest && course.blows.len() > 1;
            let spared = if taunts { all_incoming * SPARED_BY_A_TAUNT } else { 0.0 };
            let lost_turn = if battle.config.helpless.contains(status) { course.output } else { 0.0 };
            return rounds * (of_stats + (healing.min(all_incoming) + spared) * course.exchange - lost_turn);
        }
        let mut prevented = 0.0;
        let wakes_at_once = battle.config.ending_on_damage.contains(status) && holder == course.focus;
        if battle.config.helpless.contains(status) && !wakes_at_once && !battle.is_helpless(holder) {
            prevented = all_incoming;
        } else if self.data().silencing.contains(status) {
            prevented = course.incoming[1];
        }
        let monsters = battle.standing(Side::Monsters).count() as f64;
        rounds * (of_stats + prevented / monsters * course.exchange) + (-healing * rounds).min(battle[holder].hp as f64)
    }

    /// What a status's changes to `holder`'s stats are worth in one round.
    fn worth_of_stats(&self, battle: &Battle, course: &Course, status: Status, holder: ActorId) -> f64 {
        let modifiers = self.game.roster.modifiers_of(status);
        if modifiers.is_empty() {
            return 0.0;
        }
        let changed_stats = with_modifiers(battle[holder].stats, modifiers);
        let now = Figures::from(&battle[holder]);
        let changed = Figures { stats: &changed_stats, ..now };
        let mut pace = 1.0;
        if self.data().gauge_round_ms.is_some() {
            pace = changed_stats[stat::AGI].max(1) as f64 / now.stats[stat::AGI].max(1) as f64;
        }
        let is_hero = battle[holder].side == Side::Party;
        let focus = Figures::from(&battle[course.focus]);

        let mut dealt_more = 0.0;
        for &(hero, id, damage) in &course.blows {
            let skill = self.data().skill(id);
            let user = Figures::from(&battle[hero]);
            let (before, after) = if hero == holder {
                (self.rough_damage(skill, now, focus), self.rough_damage(skill, changed, focus) * pace)
            } else if holder == course.focus {
                (self.rough_damage(skill, user, now), self.rough_damage(skill, user, changed))
            } else {
                continue;
            };
            dealt_more += if before > 0.0 { damage * (after / before - 1.0) } else { after };
        }

        let mut taken_less = 0.0;
        let monster_skills = self.memory.borrow().monster_skills;
        for (incoming, seen_skill) in course.incoming.into_iter().zip(monster_skills) {
            let skill = self.data().skill(seen_skill.unwrap_or(GameData::ATTACK));
            let (before, after) = if is_hero {
                (self.rough_damage(skill, focus, now), self.rough_damage(skill, focus, changed))
            } else {
                let victim = Figures::from(&battle[course.blows.first().map_or(holder, |blow| blow.0)]);
                (self.rough_damage(skill, now, victim), self.rough_damage(skill, changed, victim) * pace)
            };
            if before > 0.0 {
                taken_less += incoming * (1.0 - after / before);
            }
        }
        let side_size = battle.standing(battle[holder].side).count() as f64;
        dealt_more + taken_less / side_size * course.exchange
    }

    /// What `gain` more MP are worth to `hero`, who has too few for its best skill or is a healer running dry.
    pub(super) fn worth_of_mp(&self, battle: &Battle, course: &Course, hero: ActorId, gain: f64) -> f64 {
        let mp = battle[hero].mp;
        let gain = gain.min((battle[hero].max_mp - mp) as f64);
        let later_rounds = (course.rounds_left - 1.0).max(0.0);
        if let Some(cost) = self.cheapest_healing(hero).filter(|cost| *cost > 0) {
            let is_running_dry = mp < cost * HEALS_IN_RESERVE;
            let rounds = if is_running_dry { later_rounds.min(gain / cost as f64) } else { 0.0 };
            return rounds * (course.incoming[0] + course.incoming[1]) * WORTH_OF_A_HEALER * course.exchange;
        }
        let (_, damage_now) = self.best_blow(battle, hero, course.focus, mp);
        let (best, damage_then) = self.best_blow(battle, hero, course.focus, mp + gain as i64);
        let casts = later_rounds.min(gain / self.data().skill(best).mp.max(1) as f64);
        let monsters_hp = battle.standing(Side::Monsters).map(|monster| battle[monster].hp as f64).sum();
        ((damage_then - damage_now) * casts).min(monsters_hp)
    }
}

/// Stats as they would roughly be with these modifiers on top.
fn with_modifiers(mut stats: [i64; STAT_SLOTS], modifiers: &[(usize, Modifier)]) -> [i64; STAT_SLOTS] {
    for &(slot, modifier) in modifiers {
        stats[slot] = match modifier {
            Modifier::Exactly(thousandths) => thousandths / 1000,
            Modifier::Add(thousandths) => stats[slot].saturating_add(thousandths / 1000),
            Modifier::Multiply(thousandths) => stats[slot].saturating_mul(thousandths) / 1000,
        }
        .clamp(-MAX_POINTS, MAX_POINTS);
    }
    stats
}
