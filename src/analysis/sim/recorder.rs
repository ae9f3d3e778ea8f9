//! Playing one fight into a tally.
//!
//! This runs for every fight of a batch, so it reads the kernel's compact events and builds each move's name only once.
//! A "slot" is the index of a move in the tally's `moves`.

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

/// Cheap to hash, and with an action's steps enough to decide its [`MoveName`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum MoveKey {
    /// A move from a boss's list of moves.
    Listed {
        is_partys: bool,
        origin: u32,
    },
    /// Any other action.
    Chosen {
        is_partys: bool,
        template: Template,
        kind: ActionKind,
        subject: u32,
    },
    Effect {
        is_partys: bool,
        template: Option<Template>,
        effect: Effect,
    },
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
struct MoveUse {
    slot: usize,
    /// The HP that the action has moved so far.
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
    /// For each key, the slot of each list of steps. It is never iterated, so the hash order reaches no result.
    slots: FxHashMap<MoveKey, SmallVec<[(Steps, usize); 1]>>,
    /// The actions of the fight being read, by their id. A charge or a failed action has none.
    uses: Vec<Option<MoveUse>>,
    /// The milestones that the fight being read has reached.
    reached: Vec<Milestone>,
}

/// Changes the value under `key`. Unlike `BTreeMap::entry`, it allocates only for a key that is new.
fn update<V: Default>(map: &mut BTreeMap<String, V>, key: &str, change: impl FnOnce(&mut V)) {
    match map.get_mut(key) {
        Some(value) => change(value),
        None => change(map.entry(key.to_owned()).or_default()),
    }
}

/// The HP of several actors together.
#[derive(Clone, Copy, Default)]
struct TotalHp {
    left: i64,
    max: i64,
}

impl TotalHp {
    /// An actor who fled keeps its HP.
    fn of(battle: &Battle, actors: impl Iterator<Item = ActorId>) -> TotalHp {
        let mut total = TotalHp::default();
        for actor in actors {
            let (hp, max_hp) = battle.fighting_hp(actor);
            total.max += max_hp;
            if battle.is_standing(actor) || battle[actor].fled {
                total.left += hp;
            }
        }
        total
    }

    fn of_side(battle: &Battle, side: Side) -> TotalHp {
        TotalHp::of(battle, battle.seats(side).iter().copied())
    }

    /// Rounded up, so that only no HP at all is 0%.
    fn percent_left(self) -> usize {
        (self.left as usize * 100).div_ceil(self.max.max(1) as usize).min(100)
    }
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

    fn sample_hp(&mut self, battle: &Battle, round: u32) {
        let monsters_hp = match &battle.config.waves[..] {
            // Summons are left out, so that the monsters' curve is the one that a boss's phases watch.
            [only_wave] => {
                let monsters = battle.everyone().filter(|actor| battle[*actor].side == Side::Monsters);
                TotalHp::of(battle, monsters.take(only_wave.monsters.len()))
            }
            _ => TotalHp::of_side(battle, Side::Monsters),
        };
        let [party_histogram, monsters_histogram] = grown(&mut self.tally.hp, round as usize);
        party_histogram.add(TotalHp::of_side(battle, Side::Party).percent_left());
        monsters_histogram.add(monsters_hp.percent_left());
    }

    fn note_outcome(&mut self, battle: &Battle, outcome: Outcome, run: u64) {
        let tally = &mut self.tally;
        let rounds = battle.round;
        tally.outcomes[outcome as usize] += 1;
        tally.rounds.add(rounds as usize);
        let seated_hp = TotalHp::of_side(battle, Side::Party);
        tally.hp_left.add(seated_hp.left * HP_PARTS / seated_hp.max.max(1));

        let fled = battle.everyone().filter(|actor| battle[*actor].fled && battle[*actor].side == Side::Monsters);
        let fled_keys: BTreeSet<&str> = fled.map(|actor| battle.key(actor)).collect();
        if !fled_keys.is_empty() {
            tally.fled.fights += 1;
            tally.fled.wins += u64::from(outcome == Outcome::Victory);
            for key in fled_keys {
                update(&mut tally.fled.monsters, key, |fights| *fights += 1);
            }
        }

        let party_hp = TotalHp::of(battle, battle.standing(Side::Party)).left;
        let example = Example { run, rounds, party_hp };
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
        let mut last_action = None;
        let mut last_damage_slot = None;
        let incapacitating = battle.rules.vocabulary().incapacitating;
        let is_hero = |actor: ActorId| battle[actor].side == Side::Party;
        for logged in &battle.events {
            // Damage is the cause of a fall only if the fall is the very next event.
            let damage_slot = last_damage_slot.take();
            match &logged.event {
                Event::Arrive(actor) => {
                    self.tally.cast.insert(battle[*actor].template);
                }
                Event::Action(id) => {
                    self.note_action(battle, *id, run);
                    last_action = Some(*id);
                }
                Event::Cancel { aimed, .. } => {
                    if let Some(cancelled) = battle.aimed_action(*aimed) {
                        self.note_failure(battle, cancelled, run);
                    }
                }
                Event::Damage { hit, .. } => last_damage_slot = Some(self.note_hit(battle, hit, false)),
                Event::Heal { hit, .. } => {
                    self.note_hit(battle, hit, true);
                }
                Event::Down(actor) if is_hero(*actor) => self.note_fall(battle, *actor, damage_slot, run),
                Event::Status { actor, status } if incapacitating.contains(*status) && is_hero(*actor) => {
                    let cause = last_action.and_then(|id| self.slot_if_aimed_at(battle, id, *actor));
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
        for unplayed in &battle.unplayed_actions {
            self.note_failure(battle, unplayed, run);
        }
        for used in self.uses.iter().flatten() {
            for (sums, amount) in self.tally.moves[used.slot].flows.iter_mut().zip(used.flows) {
                sums.add(amount);
            }
        }
    }

    /// The slot of the action `id`, if the action was aimed at `target` and was no charge.
    fn slot_if_aimed_at(&self, battle: &Battle, id: AimedActionId, target: ActorId) -> Option<usize> {
        let aimed = battle.aimed_action(id)?;
        let used = self.uses[id.0 as usize]?;
        if aimed.targets.contains(&target) { Some(used.slot) } else { None }
    }

    fn note_action(&mut self, battle: &Battle, id: AimedActionId, run: u64) {
        let Some(aimed) = battle.aimed_action(id) else { return };
        let slot = self.slot_of(battle, aimed);
        let Some((name, move_tally)) = self.tally.moves.get_index_mut(slot) else { return };
        self.tally.actions += 1;
        if aimed.action.charge {
            move_tally.charges += 1;
            return;
        }
        if aimed.has_failed {
            move_tally.failures.count(run);
            return;
        }
        move_tally.uses.count(run);
        if name.is_partys && name.kind == "item" {
            update(&mut self.tally.items, &name.name, |spent| spent.count(run));
        }
        self.uses[id.0 as usize] = Some(MoveUse { slot, flows: ByFlow::default() });
    }

    #[cold]
    fn note_failure(&mut self, battle: &Battle, aimed: &AimedAction, run: u64) {
        let slot = self.slot_of(battle, aimed);
        self.tally.moves[slot].failures.count(run);
    }

    fn slot_of(&mut self, battle: &Battle, aimed: &AimedAction) -> usize {
        let action = &aimed.action;
        let template = battle[aimed.actor].template;
        let is_partys = battle[aimed.actor].side == Side::Party;
        let key = match action.origin {
            Some(origin) => Some((MoveKey::Listed { is_partys, origin }, &[][..])),
            None => {
                let key = MoveKey::Chosen { is_partys, template, kind: action.kind, subject: action.subject };
                battle.naming_steps(aimed).map(|steps| (key, steps))
            }
        };
        self.slot(key, || {
            // A charge shares the row of the move that it announces.
            let mut released = aimed.clone();
            released.action.charge = false;
            let label = battle.label(&released);
            let actor = Some(battle.key(aimed.actor).to_owned());
            MoveName { is_partys, actor, origin: action.origin, kind: label.kind, name: label.name }
        })
    }

    /// The slot for a key and its steps. `name` is called only if they are new, or if there is no key.
    #[inline]
    fn slot(&mut self, key: Option<(MoveKey, &[u8])>, name: impl FnOnce() -> MoveName) -> usize {
        if let Some((key, steps)) = key
            && let Some(known_slots) = self.slots.get(&key)
        {
            for (known_steps, slot) in known_slots {
                // `==` calls `memcmp`, which some processors take long over for an empty slice.
                if known_steps.iter().eq(steps) {
                    return *slot;
                }
            }
        }
        self.add_slot(key, name())
    }

    #[cold]
    fn add_slot(&mut self, key: Option<(MoveKey, &[u8])>, name: MoveName) -> usize {
        let entry = self.tally.moves.entry(name);
        let slot = entry.index();
        entry.or_default();
        if let Some((key, steps)) = key {
            self.slots.entry(key).or_default().push((Steps::from_slice(steps), slot));
        }
        slot
    }

    /// The slot for an effect that is no move. With no `source`, the effect is put down to `side`.
    fn effect_slot(&mut self, battle: &Battle, source: Option<ActorId>, side: Side, effect: Effect) -> usize {
        let is_partys = source.map_or(side, |source| battle[source].side) == Side::Party;
        let key = MoveKey::Effect { is_partys, template: source.map(|source| battle[source].template), effect };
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

    /// Books a hit to the move or the effect that dealt it, and returns that slot.
    fn note_hit(&mut self, battle: &Battle, hit: &Hit, heals: bool) -> usize {
        let target_side = battle[hit.target].side;
        // Healing usually comes from the target's side, and damage from the other.
        let usual_side = if heals { target_side } else { target_side.opposite() };
        let action = action_behind(battle, hit, usual_side);
        let giver = action.map(|(_, actor)| actor).or(hit.source);
        let is_from_usual_side = giver.is_none_or(|giver| battle[giver].side == usual_side);
        let flow = match (heals, is_from_usual_side) {
            (false, true) => Flow::Damage,
            (true, true) => Flow::Healing,
            (false, false) => Flow::OwnSideDamage,
            (true, false) => Flow::OtherSideHealing,
        };
        if let Some((id, _)) = action
            && let Some(used) = &mut self.uses[id.0 as usize]
        {
            used.flows[flow as usize] += hit.amount;
            return used.slot;
        }
        let effect = match hit.cause {
            HitCause::Status(status) => Effect::Status(status.0),
            _ => Effect::Other(hit.kind.name()),
        };
        let slot = self.effect_slot(battle, giver, usual_side, effect);
        self.tally.moves[slot].flows[flow as usize].add(hit.amount);
        slot
    }

    /// `cause` is the slot of what felled the hero. With none, the fall is put down to a script.
    fn note_fall(&mut self, battle: &Battle, hero: ActorId, cause: Option<usize>, run: u64) {
        let unknown = Effect::Other(HitKind::Script.name());
        let cause = cause.unwrap_or_else(|| self.effect_slot(battle, None, Side::Monsters, unknown));
        self.tally.all_falls.count(run);
        update(&mut self.tally.falls, battle.key(hero), |falls| falls.count(run));
        update(&mut self.tally.moves[cause].felled, battle.key(hero), |count| *count += 1);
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

/// The action that `hit` is part of, and its actor. What a status does, or a hook in answer to an action, is no part of
/// that action. A hook's hit with no source is the action's if the actor is on the `usual_side` for such a hit.
#[inline]
fn action_behind(battle: &Battle, hit: &Hit, usual_side: Side) -> Option<(AimedActionId, ActorId)> {
    let id = hit.aimed?;
    let actor = battle.aimed_action(id)?.actor;
    let is_part_of_action = match (hit.cause, hit.source) {
        (HitCause::Status(_), _) => false,
        (_, Some(source)) => source == actor,
        (HitCause::Action, None) => true,
        (HitCause::Hook, None) => battle[actor].side == usual_side,
    };
    if is_part_of_action && hit.kind != HitKind::Status { Some((id, actor)) } else { None }
}
