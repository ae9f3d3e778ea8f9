//! What the party has seen happen in this fight. Monsters of one kind are taken to be alike.

use crate::battle::{ActorId, Battle, Event, Hit, HitKind, Side, Status, Template};
use crate::games::jrpg::data::{RateId, SkillId};

/// How many rounds the party goes by what a script did to a blow. Such a thing may pass, unlike a rate.
const ROUNDS_TRUSTED_IF_CHANGED: u32 = 3;
const ROUNDS_TRUSTED_IF_USELESS: u32 = 6;

#[derive(Default)]
pub(in crate::games::jrpg) struct Memory {
    /// How many of the fight's events have been taken in.
    events_seen: usize,
    lessons: Vec<Lesson>,
    attempts: Vec<AttemptRecord>,
    immunities: Vec<(Template, Attempt)>,
    /// The monsters whose rates a scan has shown.
    scanned: Vec<Template>,
    /// The most HP that a hero has lost at once.
    pub(super) hardest_hit: i64,
    /// The HP that the heroes have lost, to physical blows and to all else.
    pub(super) taken: [i64; 2],
    /// The latest skill with which a monster has dealt damage: a physical one, and any other.
    pub(super) monster_skills: [Option<SkillId>; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    /// The rate of an element.
    Rate(u8),
    /// What a script did to a blow of this element and kind.
    Interference(Option<u8>, HitKind),
    /// An action of this kind was turned aside as a whole.
    TurnedAside(HitKind),
}

struct Lesson {
    monster: Template,
    subject: Subject,
    /// What the damage was multiplied by. A negative factor stands for healing, or for a blow that came back.
    factor: f64,
    /// The last round in which the party goes by this.
    trusted_until: u32,
}

/// Something that either works on a monster or does not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::games::jrpg) enum Attempt {
    Status(Status),
    Death,
    MpDamage,
}

struct AttemptRecord {
    monster: Template,
    attempt: Attempt,
    has_worked: bool,
    /// The failures since it last worked.
    failures: i32,
}

/// The index of a kind of hit in [`Memory::taken`].
pub(super) fn channel_of(kind: HitKind) -> usize {
    usize::from(kind != HitKind::Attack)
}

fn is_on_a_monster(battle: &Battle, hit: &Hit) -> bool {
    battle[hit.target].side == Side::Monsters
}

impl Memory {
    /// Takes in the events since the last call. What is remembered depends on the events alone, and not on when this is
    /// called.
    pub(super) fn catch_up(&mut self, battle: &Battle) {
        for logged in &battle.events[self.events_seen..] {
            match &logged.event {
                Event::Damage { hit, .. } if battle[hit.target].side == Side::Party => {
                    self.hardest_hit = self.hardest_hit.max(hit.lost.into());
                    self.taken[channel_of(hit.kind)] += i64::from(hit.lost);
                }
                // A monster that has plainly changed may have changed in any way.
                Event::Phase { actor, .. } | Event::Rename { actor, .. } => {
                    let monster = battle[*actor].template;
                    self.lessons.retain(|lesson| lesson.monster != monster || lesson.factor > 1.0);
                    self.scanned.retain(|scanned| *scanned != monster);
                    self.immunities.retain(|(immune, _)| *immune != monster);
                }
                Event::StatusEnd { actor, .. } => {
                    let monster = battle[*actor].template;
                    self.lessons.retain(|lesson| {
                        lesson.monster != monster || !matches!(lesson.subject, Subject::TurnedAside(_))
                    });
                }
                _ => {}
            }
        }
        self.events_seen = battle.events.len();
    }

    fn factor(&self, battle: &Battle, monster: ActorId, subject: Subject) -> Option<f64> {
        let monster = battle[monster].template;
        let lesson = self.lessons.iter().find(|lesson| lesson.monster == monster && lesson.subject == subject)?;
        if battle.round <= lesson.trusted_until { Some(lesson.factor) } else { None }
    }

    fn learn(&mut self, battle: &Battle, monster: ActorId, subject: Subject, factor: f64) {
        self.catch_up(battle);
        let trusted_until = match subject {
            Subject::Rate(_) => u32::MAX,
            _ if factor > 0.0 => battle.round + ROUNDS_TRUSTED_IF_CHANGED,
            _ => battle.round + ROUNDS_TRUSTED_IF_USELESS,
        };
        let monster = battle[monster].template;
        self.lessons.retain(|lesson| lesson.monster != monster || lesson.subject != subject);
        self.lessons.push(Lesson { monster, subject, factor, trusted_until });
    }

    /// A blow has shown the rate of its element.
    pub(in crate::games::jrpg) fn note_rate(&mut self, battle: &Battle, hit: &Hit, rate: f64) {
        let Some(element) = hit.element.filter(|_| is_on_a_monster(battle, hit)) else { return };
        self.catch_up(battle);
        let known = self.factor(battle, hit.target, Subject::Rate(element));
        if known == Some(rate) {
            return;
        }
        if known.is_some() {
            // One rate is not what it was, so the others may not be either.
            let monster = battle[hit.target].template;
            self.lessons.retain(|lesson| lesson.monster != monster);
            self.scanned.retain(|scanned| *scanned != monster);
        }
        self.learn(battle, hit.target, Subject::Rate(element), rate);
    }

    /// A blow has done `factor` times what it should have.
    pub(in crate::games::jrpg) fn note_interference(&mut self, battle: &Battle, hit: &Hit, factor: f64) {
        let subject = Subject::Interference(hit.element, hit.kind);
        if is_on_a_monster(battle, hit) && (factor != 1.0 || self.factor(battle, hit.target, subject).is_some()) {
            self.learn(battle, hit.target, subject, factor);
        }
    }

    /// An action of this kind was aimed at `monster`, and did not reach it.
    pub(in crate::games::jrpg) fn note_turned_aside(
        &mut self,
        battle: &Battle,
        monster: ActorId,
        kind: HitKind,
        came_back: bool,
    ) {
        self.learn(battle, monster, Subject::TurnedAside(kind), if came_back { -1.0 } else { 0.0 });
    }

    pub(in crate::games::jrpg) fn note_scan(
        &mut self,
        battle: &Battle,
        monster: ActorId,
        rates_of_elements: &[(RateId, f64)],
    ) {
        for (element, rate) in rates_of_elements {
            self.learn(battle, monster, Subject::Rate(element.0 as u8), *rate);
        }
        self.scanned.push(battle[monster].template);
    }

    /// `user` deals damage with a skill.
    pub(in crate::games::jrpg) fn note_blow(&mut self, battle: &Battle, user: ActorId, skill: SkillId, kind: HitKind) {
        if battle[user].side == Side::Monsters {
            self.monster_skills[channel_of(kind)] = Some(skill);
        }
    }

    pub(in crate::games::jrpg) fn note_attempt(
        &mut self,
        battle: &Battle,
        target: ActorId,
        attempt: Attempt,
        works: bool,
    ) {
        let monster = battle[target].template;
        let known = self.attempts.iter().position(|record| record.monster == monster && record.attempt == attempt);
        let index = known.unwrap_or_else(|| {
            self.attempts.push(AttemptRecord { monster, attempt, has_worked: false, failures: 0 });
            self.attempts.len() - 1
        });
        let record = &mut self.attempts[index];
        record.has_worked |= works;
        record.failures = if works { 0 } else { record.failures + 1 };
    }

    /// A scan has shown that the attempt never works.
    pub(in crate::games::jrpg) fn note_immunity(&mut self, battle: &Battle, target: ActorId, attempt: Attempt) {
        self.catch_up(battle);
        self.immunities.push((battle[target].template, attempt));
    }

    pub(super) fn is_scanned(&self, battle: &Battle, monster: ActorId) -> bool {
        self.scanned.contains(&battle[monster].template)
    }

    /// What the party expects of an action of this kind on `monster`: 1 unless such an action has been turned aside.
    pub(super) fn expected_reach(&self, battle: &Battle, monster: ActorId, kind: HitKind) -> f64 {
        self.factor(battle, monster, Subject::TurnedAside(kind)).unwrap_or(1.0)
    }

    /// What the party expects a blow on `monster` to be multiplied by.
    pub(super) fn expected_factor(&self, battle: &Battle, monster: ActorId, element: Option<u8>, kind: HitKind) -> f64 {
        if self.lessons.is_empty() {
            return 1.0;
        }
        let reach = self.expected_reach(battle, monster, kind);
        let rate = element.and_then(|element| self.factor(battle, monster, Subject::Rate(element))).unwrap_or(1.0);
        if reach <= 0.0 || rate <= 0.0 {
            return reach.min(rate);
        }
        rate * self.factor(battle, monster, Subject::Interference(element, kind)).unwrap_or(1.0)
    }

    /// The chance that an attempt works, from its listed `chance` (0 to 1) and from how it has gone so far. `belief` is
    /// how likely the monster seemed at first to be open to it at all.
    pub(super) fn expected_chance(
        &self,
        battle: &Battle,
        monster: ActorId,
        attempt: Attempt,
        chance: f64,
        belief: f64,
    ) -> f64 {
        /// What has worked once is hardly doubted.
        const BELIEF_ONCE_SEEN: f64 = 0.98;
        let monster = battle[monster].template;
        if self.immunities.contains(&(monster, attempt)) {
            return 0.0;
        }
        let Some(record) = self.attempts.iter().find(|record| record.monster == monster && record.attempt == attempt)
        else {
            return chance * belief;
        };
        let belief = if record.has_worked { BELIEF_ONCE_SEEN } else { belief };
        let mut open_and_unlucky = belief;
        for _ in 0..record.failures {
            open_and_unlucky *= 1.0 - chance;
        }
        chance * open_and_unlucky / (open_and_unlucky + 1.0 - belief)
    }
}
