//! Reviving, healing and curing: who needs it, and what does it best.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use crate::battle::{Action, ActionKind, Actor, ActorId, Aim, Battle, Side, Without};
use crate::games::legaia::rules::action_kinds;
use crate::games::legaia::rules::content::Effect;
use crate::games::legaia::rules::fight::seat::{PARTY_SEATS, RetailActor};
use crate::games::legaia::rules::fight::{Retail, can_cast};
use crate::games::legaia::rules::formula::magic;
use crate::games::legaia::rules::terms::{ItemId, Shape, SpellId, Status, Statuses, Who};

/// The least benefit that is worth giving up an attack for.
const WORTH_A_TURN: i64 = 15;

/// What an action does for the allies that it reaches.
#[derive(Clone, Copy, Default)]
struct Remedy {
    hp: i64,
    mp: i64,
    cures: Statuses,
    /// The percent of HP that it revives with.
    revives: i64,
    group: bool,
}

/// A hero as the orders given so far will leave them.
#[derive(Clone, Copy)]
struct Patient {
    id: ActorId,
    hp: i64,
    max_hp: i64,
    /// How far below the healing reserve their MP is.
    mp_short: i64,
    ailments: Statuses,
}

impl Patient {
    fn is_in_danger(&self) -> bool {
        self.hp > 0 && self.hp < self.max_hp / 2 && !self.ailments.has(Status::Stone)
    }

    fn needs_care(&self) -> bool {
        self.hp == 0 || self.is_in_danger() || self.ailments != Statuses::NONE || self.mp_short > 0
    }

    /// The hero once `remedy` has been used on them.
    fn after(self, remedy: &Remedy) -> Patient {
        if self.hp == 0 {
            // A hero who will be revived this round cannot be healed yet, so they count as fully healed.
            return Patient { hp: if remedy.revives > 0 { self.max_hp } else { 0 }, ..self };
        }
        let healed = if self.ailments.has(Status::Stone) { 0 } else { remedy.hp };
        let ailments = Statuses(self.ailments.0 & !remedy.cures.0);
        Patient {
            hp: (self.hp + healed).min(self.max_hp),
            mp_short: (self.mp_short - remedy.mp).max(0),
            ailments,
            ..self
        }
    }

    /// What a remedy is worth to this hero, where 100 is a whole bar of HP given to one in danger.
    fn benefit(&self, remedy: &Remedy) -> i64 {
        if self.hp == 0 {
            return if remedy.revives > 0 { 100 + remedy.revives / 10 } else { 0 };
        }
        let mut benefit = 0;
        if remedy.hp > 0 && self.hp < self.max_hp && !self.ailments.has(Status::Stone) {
            let percent_healed = remedy.hp.min(self.max_hp - self.hp) * 100 / self.max_hp;
            benefit += if self.is_in_danger() { percent_healed } else { percent_healed / 8 };
        }
        if remedy.mp > 0 && self.mp_short > 0 {
            benefit += WORTH_A_TURN;
        }
        for status in Statuses(self.ailments.0 & remedy.cures.0).iter() {
            benefit += match status {
                Status::Stone => 110,
                Status::Confuse | Status::Numb | Status::Sleep => 30,
                Status::Toxic | Status::Rot | Status::Curse => 20,
                Status::Venom => WORTH_A_TURN,
            };
        }
        benefit
    }
}

/// How good a remedy is. The fields are compared in order, and the greatest rank wins. Among remedies of one benefit,
/// that means a spell before an item, and then the one that wastes least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    benefit: i64,
    is_spell: bool,
    mp_cost: Reverse<i64>,
    hp_healed: Reverse<i64>,
    statuses_cured: Reverse<u32>,
}

impl Rank {
    fn of_item(remedy: &Remedy, benefit: i64) -> Rank {
        Rank {
            benefit,
            is_spell: false,
            mp_cost: Reverse(0),
            hp_healed: Reverse(remedy.hp),
            statuses_cured: Reverse(remedy.cures.0.count_ones()),
        }
    }

    /// A spell's benefit counts 50% more than an item's, so that MP is spent before the bag.
    fn of_spell(remedy: &Remedy, benefit: i64, mp_cost: i64) -> Rank {
        Rank { is_spell: true, mp_cost: Reverse(mp_cost), ..Rank::of_item(remedy, benefit + benefit / 2) }
    }
}

impl Retail {
    fn spell_remedy(&self, id: SpellId, level: u8) -> Option<Remedy> {
        let spell = self.content().spells.get(id)?;
        if !spell.heals() || spell.target == Shape::Caster {
            return None;
        }
        let group = spell.target.is_group();
        Some(Remedy { hp: spell.healing(level), cures: magic::heal_cures(level), group, ..Remedy::default() })
    }

    #[inline]
    fn item_remedy(&self, id: ItemId) -> Option<Remedy> {
        let item = self.content().items.get(id)?;
        let no_effect = Remedy { group: item.all_party, ..Remedy::default() };
        match *item.effect.as_ref().filter(|_| !item.is_only_for_field)? {
            Effect::HealHp(hp) => Some(Remedy { hp, ..no_effect }),
            Effect::HealMp(mp) => Some(Remedy { mp, ..no_effect }),
            Effect::Cure(cures) => Some(Remedy { cures, ..no_effect }),
            Effect::Revive { percent, .. } => Some(Remedy { revives: percent, ..no_effect }),
            _ => None,
        }
    }

    /// What the order that `hero` has been given will do for the party.
    fn ordered_remedy(&self, hero: &Actor, order: &Action) -> Option<Remedy> {
        match order.kind {
            ActionKind::Spell => {
                let heals = &self.prepared.spell_list(hero.who()?).heals;
                let heal = heals.iter().find(|heal| u32::from(heal.spell) == order.subject)?;
                self.spell_remedy(heal.spell, heal.level)
            }
            action_kinds::ITEM => self.item_remedy(order.subject.try_into().ok()?),
            _ => None,
        }
    }

    #[inline]
    fn patient(&self, id: ActorId, hero: &Actor) -> Patient {
        let reserve = hero.who().map_or(0, |who| self.prepared.spell_list(who).reserve).min(hero.max_mp);
        // Half the reserve is one cast of the dearest heal.
        let mp_short = if hero.mp < reserve / 2 { reserve - hero.mp } else { 0 };
        Patient { id, hp: hero.hp, max_hp: hero.max_hp, mp_short, ailments: hero.ailments() }
    }

    /// The most useful spell or item for the party, leaving out the needs that other heroes' orders already meet.
    pub(in crate::games::legaia::rules::fight) fn support(
        &self,
        battle: &Battle,
        id: ActorId,
        who: Who,
        without: Without,
    ) -> Option<Action> {
        let mut patients = ArrayVec::<Patient, PARTY_SEATS>::new();
        for &hero in battle.seats(Side::Party) {
            if !battle[hero].gone && !patients.is_full() {
                patients.push(self.patient(hero, &battle[hero]));
            }
        }
        self.apply_other_orders(battle, id, &mut patients);
        if !patients.iter().any(Patient::needs_care) {
            return None;
        }
        self.best_remedy(battle, id, who, without, &patients)
    }

    /// Updates the patients with what the heroes other than `id` have been ordered to do.
    fn apply_other_orders(&self, battle: &Battle, id: ActorId, patients: &mut [Patient]) {
        for &other in battle.seats(Side::Party) {
            if other == id || battle[other].gone {
                continue;
            }
            let Some(order) = &battle[other].order else { continue };
            let Some(remedy) = self.ordered_remedy(&battle[other], order) else { continue };
            let target = if let Aim::At(target) = order.aim { target } else { other };
            for patient in patients.iter_mut() {
                if remedy.group || patient.id == target {
                    *patient = patient.after(&remedy);
                }
            }
        }
    }

    #[inline(never)]
    fn best_remedy(
        &self,
        battle: &Battle,
        id: ActorId,
        who: Who,
        without: Without,
        patients: &[Patient],
    ) -> Option<Action> {
        let mut best: Option<(Rank, Action)> = None;
        // Of two equal remedies, the later wins.
        let mut consider = |rank: Rank, action: Action| {
            if best.is_none_or(|(best_rank, _)| rank >= best_rank) && without.allows(battle, id, action) {
                best = Some((rank, action));
            }
        };
        for heal in &self.prepared.spell_list(who).heals {
            if can_cast(&battle[id])
                && heal.mp <= battle[id].mp
                && let Some(remedy) = self.spell_remedy(heal.spell, heal.level)
                && let Some((benefit, target)) = best_use(battle, id, &remedy, patients)
            {
                consider(Rank::of_spell(&remedy, benefit, heal.mp), Action::spell(heal.spell.into()).at(target));
            }
        }
        for stack in self.party.borrow().bag.stacks() {
            if let Some(remedy) = self.item_remedy(stack.item)
                && let Some((benefit, target)) = best_use(battle, id, &remedy, patients)
                && self.has_unclaimed(battle, id, stack.item)
            {
                consider(
                    Rank::of_item(&remedy, benefit),
                    Action::new(action_kinds::ITEM, stack.item.into()).at(target),
                );
            }
        }
        best.map(|(_, action)| action)
    }
}

/// The greatest benefit that `user` can get from a remedy, and the target for that. `None` if it is not worth a turn.
fn best_use(battle: &Battle, user: ActorId, remedy: &Remedy, patients: &[Patient]) -> Option<(i64, ActorId)> {
    let mut best = (0, user);
    if remedy.group {
        let total_benefit = patients.iter().map(|patient| patient.benefit(remedy)).sum();
        best = (total_benefit, user);
    } else {
        for patient in patients {
            // Only a revival can be aimed at a fallen hero, even if another hero's revival is on its way.
            let has_fallen = battle[patient.id].hp == 0;
            if has_fallen == (remedy.revives > 0) {
                best = best.max((patient.benefit(remedy), patient.id));
            }
        }
    }
    let (benefit, _) = best;
    if benefit >= WORTH_A_TURN { Some(best) } else { None }
}
