//! The effects of a skill that deal no HP by formula: statuses, instant death and a scan. Also what statuses do as a
//! round closes.

use super::JrpgRules;
use super::effects::{comes_off, points};
use super::explain::explain_chance;
use crate::battle::{ActorId, Battle, FaultResult, Hit, HitCause, HitKind, Ruleset, Statuses, Targets};
use crate::games::jrpg::auto::Attempt;
use crate::games::jrpg::data::{Dispel, RateId, Skill, Tick};

type RateTest = fn(f64) -> bool;

/// The labels that a scan leaves, each with the rates that it lists.
const SCAN_LABELS: [(&str, RateTest); 4] = [
    ("weak", |rate| rate > 1.0),
    ("resists", |rate| rate > 0.0 && rate < 1.0),
    ("immune", |rate| rate == 0.0),
    ("absorbs", |rate| rate < 0.0),
];

impl JrpgRules {
    /// The statuses that a skill ends.
    pub(in crate::games::jrpg) fn ended_by(&self, skill: &Skill) -> Statuses {
        let roster = &self.game.roster;
        match skill.dispel {
            None => skill.cure,
            Some(Dispel::Good) => skill.cure.union(roster.good),
            Some(Dispel::Bad) => skill.cure.union(roster.bad),
            Some(Dispel::All) => skill.cure.union(roster.good).union(roster.bad),
        }
    }

    /// Each of the `landed` blows has its own chance to inflict a status, or to kill.
    pub(super) fn change_statuses(
        &self,
        battle: &mut Battle,
        user: ActorId,
        skill: &Skill,
        target: ActorId,
        landed: u8,
    ) -> FaultResult {
        let mut has_changed = false;
        for status in battle[target].statuses.iter() {
            if self.ended_by(skill).contains(status) {
                has_changed |= battle.remove_status(target, status)?;
            }
        }
        for infliction in &skill.inflict {
            let status = infliction.status;
            let chance = infliction.chance * self.rate(battle, target, infliction.rate)?;
            for _ in 0..landed {
                let rounds = self.game.program.rounds_of(status);
                let is_lucky = comes_off(battle, chance);
                if battle.is_explained() {
                    explain_chance(battle, target, status, chance, is_lucky);
                }
                let takes_hold = is_lucky && self.inflict(battle, target, status, rounds)?;
                self.memory.borrow_mut().note_attempt(battle, target, Attempt::Status(status), takes_hold);
                has_changed |= takes_hold;
            }
        }
        if skill.scans {
            self.scan(battle, target)?;
        }
        if skill.death > 0.0 {
            has_changed |= self.try_to_kill(battle, user, skill, target, landed)?;
        }
        let has_other_effect = skill.damage.is_some()
            || skill.mp_damage.is_some()
            || skill.heal.is_some()
            || skill.restore_mp.is_some()
            || skill.revive.is_some()
            || skill.run.is_some()
            || skill.scans;
        if !has_changed && !has_other_effect {
            let has_chance = !skill.inflict.is_empty() || skill.death > 0.0;
            battle.miss(user, target, if has_chance { "resisted" } else { "no effect" });
        }
        Ok(())
    }

    /// Instant death is a hit for all of the target's HP that nothing lessens. A last stand or `on_lethal` survives it.
    fn try_to_kill(
        &self,
        battle: &mut Battle,
        user: ActorId,
        skill: &Skill,
        target: ActorId,
        tries: u8,
    ) -> FaultResult<bool> {
        let is_immune = battle.resists_death(target) || self.traits(battle, target).resists_death;
        let chance = skill.death * self.rate(battle, target, self.data().death_rate)?;
        let kills = !is_immune && (0..tries).any(|_| comes_off(battle, chance));
        self.memory.borrow_mut().note_attempt(battle, target, Attempt::Death, kills);
        if kills {
            battle.explain_hit(target, |_| format!("instant death, with a chance of {}%", chance.min(100.0)));
            battle.take_hp(battle.hit(Some(user), target, battle[target].hp, skill.hit_kind()))?;
        }
        Ok(kills)
    }

    /// Shows the target's rates and immunities as labels, which stay as they are if the rates change later.
    fn scan(&self, battle: &mut Battle, target: ActorId) -> FaultResult {
        let data = self.data();
        let mut rates = Vec::new();
        for id in (0..data.rate_names.len() as u16).map(RateId) {
            let attempt = match data.rate_name(id) {
                _ if id == data.death_rate => Some(Attempt::Death),
                name => self.game.program.find_status_of(Some(self.game.ruleset), name).ok().map(Attempt::Status),
            };
            let is_immune = self.game.program.is_immune(battle[target].template, data.rate_name(id))
                || match attempt {
                    Some(Attempt::Status(status)) => self.traits(battle, target).immune.contains(status),
                    _ => id == data.death_rate && self.traits(battle, target).resists_death,
                };
            let rate = if is_immune { 0.0 } else { self.rate(battle, target, id)? };
            if let Some(attempt) = attempt.filter(|_| rate <= 0.0) {
                self.memory.borrow_mut().note_immunity(battle, target, attempt);
            }
            rates.push((id, rate));
        }
        for (label, is_listed) in SCAN_LABELS {
            let listed = rates.iter().filter(|(_, rate)| is_listed(*rate));
            let names: Vec<&str> = listed.map(|(id, _)| data.rate_name(*id)).collect();
            let text = match names.join(", ") {
                text if !text.is_empty() => Some(text),
                _ if label == "weak" => Some("none".to_owned()),
                _ => None,
            };
            battle.set_label(target, label, text.as_deref());
        }
        self.memory.borrow_mut().note_scan(battle, target, &rates[..data.element_count]);
        Ok(())
    }

    /// Plays each `damage_pct` and `heal_pct`. Statuses run out only afterwards, so one of n rounds bites n times.
    pub(super) fn tick_statuses(&self, battle: &mut Battle) -> FaultResult {
        if self.data().ticks.is_empty() {
            return Ok(());
        }
        let holders: Targets = battle.seated().filter(|actor| !battle[*actor].statuses.is_empty()).collect();
        for holder in holders {
            for tick in &self.data().ticks {
                if !battle.is_standing(holder) || !battle[holder].has(tick.status) {
                    continue;
                }
                let events_before = battle.events.len();
                self.tick(battle, holder, tick)?;
                if battle.settle_if_side_down(events_before)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn tick(&self, battle: &mut Battle, holder: ActorId, tick: &Tick) -> FaultResult {
        let stacks = battle[holder].stacks_of(tick.status).unwrap_or(1);
        let full_share = (battle[holder].max_hp * i64::from(stacks)) as f64;
        let hit = Hit { cause: HitCause::Status(tick.status), ..battle.hit(None, holder, 0, HitKind::Status) };
        let explain = |battle: &mut Battle, percent: f64| {
            battle.explain_hit(holder, |battle| {
                let citation = self.game.program.citation(&tick.site);
                let percent = percent * f64::from(stacks);
                let name = battle.status_name(tick.status);
                citation.after(format!("status {name}: {percent}% of {} HP", battle[holder].max_hp))
            });
        };
        if tick.damage_pct > 0.0 {
            explain(battle, tick.damage_pct);
            let amount = points(full_share * tick.damage_pct / 100.0).min(battle[holder].hp - 1);
            battle.inflict_damage(Hit { amount, ..hit }, false)?;
        }
        if tick.heal_pct > 0.0 && battle.is_standing(holder) {
            explain(battle, tick.heal_pct);
            battle.restore_hp(Hit { amount: points(full_share * tick.heal_pct / 100.0), ..hit })?;
        }
        Ok(())
    }
}
