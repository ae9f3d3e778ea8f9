//! Playing one fight into a tally. It reads the kernel's compact events, and makes a name only once.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::stats::grown;
use super::tally::{ByFlow, Escalation, Example, Flow, HP_PARTS, Milestone, MoveName, Tally};
use crate::battle::{
    ActionKind, ActorId, AimedAction, AimedActionId, Battle, Event, Hit, HitCause, HitKind, Outcome, Side, Status,
    Steps, Template,
};
use crate::engine::{Arena, Error};

/// Everything that a [`MoveName`] follows from, but for an action's steps.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Listed { is_partys: bool, origin: u32 },
    Chosen { is_partys: bool, template: Template, kind: ActionKind, subject: u32 },
    Effect { is_partys: bool, template: Option<Template>, effect: Effect },
}

/// What moves HP without being a move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Effect {
    Status(u8),
    /// By the name of the hit's kind.
    Other(&'static str),
}

/// One action of the fight being read.
#[derive(Clone, Copy)]
struct Use {
    /// Its place in the tally's moves.
    slot: usize,
    flows: ByFlow<i64>,
}

/// How one fight ended.
#[derive(Clone, Copy)]
pub(super) struct FightResult {
    pub(super) won: bool,
    pub(super) rounds: u32,
}

/// Plays fights on one thread, and adds each to a tally.
pub(super) struct Recorder {
    arena: Arena,
    tally: Tally,
    /// Places in the tally's moves, each with the steps that it is for. Never iterated.
    slots: FxHashMap<Key, SmallVec<[(Steps, usize); 1]>>,
    /// By action.
    uses: Vec<Option<Use>>,
    reached: Vec<Milestone>,
}

fn entry<V: Default>(map: &mut BTreeMap<String, V>, key: &str, change: impl FnOnce(&mut V)) {
    match map.get_mut(key) {
        Some(value) => change(value),
        None => change(map.entry(key.to_owned()).or_default()),
    }
}

/// The HP that these have left, and their maximum. One who fled keeps it.
fn hp_of(battle: &Battle, actors: impl Iterator<Item = ActorId>) -> (i64, i64) {
    actors.fold((0, 0), |(hp, most), actor| {
        let has_hp = battle.is_standing(actor) || battle[actor].fled;
        (hp + if has_hp { battle[actor].hp } else { 0 }, most + battle[actor].max_hp)
    })
}

impl Recorder {
    pub(super) fn new(arena: Arena) -> Recorder {
        Recorder { arena, tally: Tally::default(), slots: FxHashMap::default(), uses: Vec::new(), reached: Vec::new() }
    }

    pub(super) fn finish(self) -> Tally {
        Tally { costs: self.arena.costs(), ..self.tally }
    }

    /// Plays the fight of `seed`, which is number `run` of its batch, and adds it to the tally.
    pub(super) fn play(&mut self, run: u64, seed: u64) -> Result<FightResult, Error> {
        let mut fight = self.arena.start(seed);
        let mut round = 0;
        let outcome = loop {
            fight.play_to_round(round + 1)?;
            self.sample_hp(&fight.battle, round);
            fight.drop_debug_output();
            match fight.outcome() {
                Some(outcome) if fight.round() <= round => break outcome,
                _ => round += 1,
            }
        };
        self.read_events(&fight.battle, run);
        self.note_outcome(&fight.battle, outcome, run);
        Ok(FightResult { won: outcome == Outcome::Victory, rounds: fight.round() })
    }

    /// Summons are left out, so that the monsters' curve is the one that a boss's phases watch.
    fn sample_hp(&mut self, battle: &Battle, round: u32) {
        let opening = match &battle.config.waves[..] {
            [only] => Some(only.monsters.len()),
            _ => None,
        };
        let seated = |side| hp_of(battle, battle.seats(side).iter().copied());
        let monsters = battle.everyone().filter(|actor| battle[*actor].side == Side::Monsters);
        let monsters = opening.map_or_else(|| seated(Side::Monsters), |count| hp_of(battle, monsters.take(count)));
        for (histogram, (hp, most)) in
            grown(&mut self.tally.hp, round as usize).iter_mut().zip([seated(Side::Party), monsters])
        {
            histogram.add((hp as usize * 100).div_ceil(most.max(1) as usize).min(100));
        }
    }

    fn note_outcome(&mut self, battle: &Battle, outcome: Outcome, run: u64) {
        let (tally, rounds) = (&mut self.tally, battle.round);
        let party_hp = hp_of(battle, battle.standing(Side::Party)).0;
        let example = Example { run, rounds, party_hp };
        tally.outcomes[outcome as usize] += 1;
        tally.rounds.add(rounds as usize);
        let (left, most) = hp_of(battle, battle.seats(Side::Party).iter().copied());
        tally.hp_left.add(left * HP_PARTS / most.max(1));
        let fled = battle.everyone().filter(|actor| battle[*actor].fled && battle[*actor].side == Side::Monsters);
        let fled: BTreeSet<&str> = fled.map(|actor| battle.key(actor)).collect();
        if !fled.is_empty() {
            tally.fled.fights += 1;
            tally.fled.wins += u64::from(outcome == Outcome::Victory);
            fled.into_iter().for_each(|key| entry(&mut tally.fled.monsters, key, |fights| *fights += 1));
        }
        if outcome == Outcome::Victory {
            tally.rounds_to_win.add(rounds as usize);
            tally.quickest_win.offer(rounds.into(), example);
            tally.closest_win.offer(party_hp, example);
        } else if outcome == Outcome::Defeat {
            tally.quickest_loss.offer(rounds.into(), example);
        }
    }

    fn read_events(&mut self, battle: &Battle, run: u64) {
        self.uses.clear();
        self.uses.resize(battle.aimed_actions.len(), None);
        self.reached.clear();
        let (mut last_action, mut last_blow) = (None, None);
        let incapacitating = battle.rules.vocabulary().incapacitating;
        let is_hero = |actor: ActorId| battle[actor].side == Side::Party;
        for logged in &battle.events {
            let blow = last_blow.take();
            match &logged.event {
                Event::Arrive(actor) => _ = self.tally.cast.insert(battle[*actor].template),
                Event::Action(aimed) => last_action = self.note_action(battle, *aimed, run).map(|()| *aimed),
                Event::Damage { hit, .. } => last_blow = Some(self.note_hit(battle, hit, false)),
                Event::Heal { hit, .. } => _ = self.note_hit(battle, hit, true),
                Event::Down(actor) if is_hero(*actor) => self.note_fall(battle, *actor, blow, run),
                Event::Status { actor, status } if incapacitating.contains(*status) && is_hero(*actor) => {
                    let aimed = last_action
                        .filter(|aimed| battle.aimed_action(*aimed).is_some_and(|it| it.targets.contains(actor)));
                    let cause = aimed.and_then(|aimed| self.uses[aimed.0 as usize]).map(|used| used.slot);
                    self.note_fall(battle, *actor, cause, run);
                }
                Event::Phase { actor, phase, .. } => {
                    self.note_escalation(battle, *actor, Escalation::Phase(*phase), logged.round)
                }
                Event::Wave { wave } => self.reach(Milestone::Wave(*wave), logged.round),
                Event::Enrage(actor) => self.note_escalation(battle, *actor, Escalation::Enrage, logged.round),
                _ => {}
            }
        }
        for used in self.uses.iter().flatten() {
            self.tally.moves[used.slot].flows.iter_mut().zip(used.flows).for_each(|(sums, amount)| sums.add(amount));
        }
    }

    fn note_action(&mut self, battle: &Battle, id: AimedActionId, run: u64) -> Option<()> {
        let aimed = battle.aimed_action(id)?;
        let slot = self.slot_of(battle, aimed);
        let (name, tally) = self.tally.moves.get_index_mut(slot)?;
        self.tally.actions += 1;
        if aimed.action.charge {
            tally.charges += 1;
            return None;
        }
        tally.uses.count(run);
        if name.is_partys && name.kind == "item" {
            entry(&mut self.tally.items, &name.name, |spent| spent.count(run));
        }
        self.uses[id.0 as usize] = Some(Use { slot, flows: ByFlow::default() });
        Some(())
    }

    fn slot_of(&mut self, battle: &Battle, aimed: &AimedAction) -> usize {
        let (action, template) = (&aimed.action, battle[aimed.actor].template);
        let is_partys = battle[aimed.actor].side == Side::Party;
        let key = match action.origin {
            Some(origin) => Some((Key::Listed { is_partys, origin }, &[][..])),
            None => {
                let key = Key::Chosen { is_partys, template, kind: action.kind, subject: action.subject };
                battle.naming_steps(aimed).map(|steps| (key, steps))
            }
        };
        self.slot(key, || {
            let mut released = aimed.clone();
            released.action.charge = false;
            let label = battle.label(&released);
            let actor = Some(battle.key(aimed.actor).to_owned());
            MoveName { is_partys, actor, origin: action.origin, kind: label.kind, name: label.name }
        })
    }

    #[inline]
    fn slot(&mut self, key: Option<(Key, &[u8])>, name: impl FnOnce() -> MoveName) -> usize {
        // `==` calls `memcmp`, which some processors take long over for an empty slice.
        let known = key.and_then(|(key, steps)| self.slots.get(&key)?.iter().find(|(known, _)| known.iter().eq(steps)));
        known.map(|(_, slot)| *slot).unwrap_or_else(|| self.add_slot(key, name()))
    }

    #[cold]
    fn add_slot(&mut self, key: Option<(Key, &[u8])>, name: MoveName) -> usize {
        let entry = self.tally.moves.entry(name);
        let slot = entry.index();
        entry.or_default();
        if let Some((key, steps)) = key {
            self.slots.entry(key).or_default().push((Steps::from_slice(steps), slot));
        }
        slot
    }

    /// The row for what no move did. With no `source`, it is put down to `side`.
    fn effect_slot(&mut self, battle: &Battle, source: Option<ActorId>, side: Side, effect: Effect) -> usize {
        let is_partys = source.map_or(side, |source| battle[source].side) == Side::Party;
        let key = Key::Effect { is_partys, template: source.map(|source| battle[source].template), effect };
        self.slot(Some((key, &[])), || MoveName {
            is_partys,
            actor: source.map(|source| battle.key(source).to_owned()),
            origin: None,
            kind: "effect".to_owned(),
            name: match effect {
                Effect::Status(status) => battle.status_name(Status(status)).to_owned(),
                Effect::Other(kind) => format!("{kind} effect"),
            },
        })
    }

    /// Books a hit to its move, and gives that move's place. What a status does, or a hook in answer to a move, is
    /// not the move's.
    fn note_hit(&mut self, battle: &Battle, hit: &Hit, heals: bool) -> usize {
        let receivers = battle[hit.target].side;
        let usual_givers = if heals { receivers } else { receivers.opposite() };
        let is_its_own = |aimed: &AimedAction| match (hit.cause, hit.source) {
            (HitCause::Status(_), _) => false,
            (_, Some(source)) => source == aimed.actor,
            (HitCause::Action, None) => true,
            (HitCause::Hook, None) => battle[aimed.actor].side == usual_givers,
        };
        let aimed = hit
            .aimed
            .filter(|aimed| hit.kind != HitKind::Status && battle.aimed_action(*aimed).is_some_and(is_its_own));
        let giver = aimed.and_then(|aimed| battle.aimed_action(aimed)).map(|aimed| aimed.actor).or(hit.source);
        let flow = match (heals, giver.is_none_or(|giver| battle[giver].side == usual_givers)) {
            (false, true) => Flow::Damage,
            (true, true) => Flow::Healing,
            (false, false) => Flow::OwnSideDamage,
            (true, false) => Flow::OtherSideHealing,
        };
        if let Some(used) = aimed.and_then(|aimed| self.uses[aimed.0 as usize].as_mut()) {
            used.flows[flow as usize] += hit.amount;
            return used.slot;
        }
        let effect = match hit.cause {
            HitCause::Status(status) => Effect::Status(status.0),
            _ => Effect::Other(hit.kind.name()),
        };
        let slot = self.effect_slot(battle, giver, usual_givers, effect);
        self.tally.moves[slot].flows[flow as usize].add(hit.amount);
        slot
    }

    fn note_fall(&mut self, battle: &Battle, hero: ActorId, cause: Option<usize>, run: u64) {
        let unknown = Effect::Other(HitKind::Script.name());
        let cause = cause.unwrap_or_else(|| self.effect_slot(battle, None, Side::Monsters, unknown));
        self.tally.all_falls.count(run);
        entry(&mut self.tally.falls, battle.key(hero), |falls| falls.count(run));
        entry(&mut self.tally.moves[cause].felled, battle.key(hero), |count| *count += 1);
    }

    fn note_escalation(&mut self, battle: &Battle, actor: ActorId, escalation: Escalation, round: u32) {
        let owner = self.arena.game().program().original(battle[actor].template);
        self.reach(Milestone::Of(owner, escalation), round);
    }

    fn reach(&mut self, milestone: Milestone, round: u32) {
        if !self.reached.contains(&milestone) {
            self.reached.push(milestone);
            self.tally.milestones.entry(milestone).or_default().add(round as usize);
        }
    }
}
