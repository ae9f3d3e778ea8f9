//! How the fight seems to be going: who deals what, and how many rounds are left.

use smallvec::SmallVec;

use super::memory::channel_of;
use crate::battle::{ActorId, Battle, HitKind, Side, Targets};
use crate::games::jrpg::data::{Figures, Formula, GameData, Skill, SkillId, stat};
use crate::games::jrpg::fight::JrpgRules;

/// Nobody plans further ahead than this.
const HORIZON_ROUNDS: f64 = 20.0;
/// A fight is hard if it seems set to take this share of the heroes' HP.
const HARD_LOSS: f64 = 0.5;

pub(super) struct Outlook {
    /// The monsters that can be aimed at.
    pub(super) foes: Targets,
    /// The mean HP of `foes`.
    mean_hp: f64,
    /// Worked out only if some order needs it.
    course: Option<Course>,
}

pub(super) struct Course {
    /// Each hero who stands, with the skill that it will mostly use and the damage of one use.
    pub(super) blows: SmallVec<[(ActorId, SkillId, f64); 6]>,
    /// The monster that the party is likely to be hitting.
    pub(super) focus: ActorId,
    /// The damage that the party deals in a round.
    pub(super) output: f64,
    /// The damage that the party takes in a round, from physical blows and from all else.
    pub(super) incoming: [f64; 2],
    pub(super) rounds_left: f64,
    /// How much damage to the monsters is as good as one point that the party does not take.
    pub(super) exchange: f64,
    pub(super) is_hard: bool,
}

impl Outlook {
    pub(super) fn new(battle: &Battle) -> Outlook {
        let foes = battle.targetable(Side::Monsters);
        let total_hp: i64 = foes.iter().map(|foe| battle[*foe].hp).sum();
        Outlook { mean_hp: total_hp as f64 / foes.len().max(1) as f64, foes, course: None }
    }

    /// Damage counts for more on a monster that is nearer its end, since a fallen monster deals none.
    pub(super) fn weight_of(&self, battle: &Battle, foe: ActorId) -> f64 {
        self.mean_hp / battle[foe].hp as f64
    }

    pub(super) fn course(&mut self, rules: &JrpgRules, battle: &Battle) -> &Course {
        self.course.get_or_insert_with(|| rules.course(battle, &self.foes))
    }
}

impl JrpgRules {
    /// The mean damage of one use of `skill` on one target, before any rate. A formula that is a function is reckoned
    /// as the game's plain one, since this is asked too often to run Lua.
    pub(super) fn rough_damage(&self, skill: &Skill, user: Figures, target: Figures) -> f64 {
        let base = match &skill.damage {
            None => return 0.0,
            Some(Formula::Sum(sum)) => sum.value(user, target),
            Some(Formula::Function(_)) if skill.is_magic => self.data().plain_spell.value(user, target),
            Some(Formula::Function(_)) => (4 * user.stats[stat::ATK] - 2 * target.stats[stat::DEF]).max(1) as f64,
        };
        base * self.mean_blows(skill, user, target)
    }

    /// What misses, critical hits and the number of hits multiply a skill's damage by.
    pub(super) fn mean_blows(&self, skill: &Skill, user: Figures, target: Figures) -> f64 {
        let mut blows = chance_to_land(skill, user, target) * f64::from(skill.hits);
        if skill.hit_kind() == HitKind::Attack {
            blows *= 1.0 + share(user.stats[stat::CRIT]) * (self.data().critical - 1.0);
        }
        blows
    }

    /// The skill with which `hero` deals the most to `foe` for at most `mp`, and the damage of one use.
    pub(super) fn best_blow(&self, battle: &Battle, hero: ActorId, foe: ActorId, mp: i64) -> (SkillId, f64) {
        let memory = self.memory.borrow();
        let mut best = (GameData::ATTACK, 0.0);
        for id in [GameData::ATTACK].into_iter().chain(self.skills_of(hero)) {
            let skill = self.data().skill(id);
            if skill.damage.is_none() || !skill.is_hostile() || skill.mp > mp.max(0) || skill.tp > 0 {
                continue;
            }
            let factor = memory.expected_factor(battle, foe, self.element_of(battle, hero, skill), skill.hit_kind());
            let damage = self.rough_damage(skill, (&battle[hero]).into(), (&battle[foe]).into()) * factor;
            if damage > best.1 {
                best = (id, damage);
            }
        }
        best
    }

    fn course(&self, battle: &Battle, foes: &[ActorId]) -> Course {
        let weakest = foes.iter().copied().min_by_key(|foe| battle[*foe].hp);
        let focus = weakest.or(battle.standing(Side::Monsters).next()).unwrap_or(ActorId(0));
        let mut blows = SmallVec::new();
        let mut output = 0.0;
        let mut party_hp = 0.0;
        for hero in battle.standing(Side::Party) {
            let (skill, damage) = self.best_blow(battle, hero, focus, self.spare_mp(battle, hero));
            blows.push((hero, skill, damage));
            output += damage;
            party_hp += battle[hero].hp as f64;
        }
        let monsters_hp = battle.standing(Side::Monsters).map(|monster| battle[monster].hp as f64).sum::<f64>();
        let rounds_left = (monsters_hp / output.max(1.0)).min(HORIZON_ROUNDS);
        let incoming = self.incoming(battle);
        let all_incoming = (incoming[0] + incoming[1]).max(1.0);
        Course {
            blows,
            focus,
            output,
            incoming,
            rounds_left,
            // In a close race, to take a tenth less is as good as to deal a tenth more. In an easy one it is worth less.
            exchange: (output / all_incoming).min(monsters_hp / party_hp.max(1.0)),
            is_hard: self.faces_a_boss(battle) || rounds_left * all_incoming > party_hp * HARD_LOSS,
        }
    }

    /// The mean of the rounds so far, and of one round of plain attacks for what the party expected at first.
    fn incoming(&self, battle: &Battle) -> [f64; 2] {
        let mut incoming = self.memory.borrow().taken.map(|taken| taken as f64);
        if let Some(hero) = battle.standing(Side::Party).next() {
            let attack = self.data().skill(GameData::ATTACK);
            for monster in battle.standing(Side::Monsters) {
                let damage = self.rough_damage(attack, (&battle[monster]).into(), (&battle[hero]).into());
                incoming[channel_of(attack.hit_kind())] += damage;
            }
        }
        incoming.map(|total| total / f64::from(battle.round.max(1)))
    }
}

/// A percentage as a share from 0 to 1.
fn share(percent: i64) -> f64 {
    percent.clamp(0, 100) as f64 / 100.0
}

/// The chance that one blow of a hostile skill lands, from 0 to 1.
pub(super) fn chance_to_land(skill: &Skill, user: Figures, target: Figures) -> f64 {
    if skill.hit_kind() != HitKind::Attack {
        return skill.accuracy / 100.0;
    }
    let on_target = (skill.accuracy / 100.0 * user.stats[stat::HIT] as f64 / 100.0).clamp(0.0, 1.0);
    on_target * (1.0 - share(target.stats[stat::EVA]))
}
