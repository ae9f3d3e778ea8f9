//! Reviving, healing and curing: who needs it, and what does it best.

use arrayvec::ArrayVec;

use crate::battle::{Action, ActionKind, Actor, ActorId, Aim, Battle, Side};
use crate::games::legaia::rules::action_kinds;
use crate::games::legaia::rules::content::Effect;
use crate::games::legaia::rules::fight::Retail;
use crate::games::legaia::rules::fight::seat::Seated;
use crate::games::legaia::rules::formula::magic;
use crate::games::legaia::rules::terms::{Shape, SpellId, Status, Statuses, Who};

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

    /// A quick test that passes whenever there is a benefit.
    fn may_gain_from(&self, remedy: &Remedy) -> bool {
        let cures = self.ailments.0 & remedy.cures.0 != 0;
        if self.hp == 0 { remedy.revives > 0 } else { remedy.hp > 0 || cures || remedy.mp > 0 && self.mp_short > 0 }
    }

    fn after(self, remedy: &Remedy) -> Patient {
        if self.hp == 0 {
            // Whoever is revived this round cannot be aimed at yet, so they count as seen to.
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
        let after = self.after(remedy);
        if self.hp == 0 {
            return if after.hp > 0 { 100 + remedy.revives / 10 } else { 0 };
        }
        let healed = if after.hp > self.hp { (after.hp - self.hp) * 100 / self.max_hp } else { 0 };
        let cured = Statuses(self.ailments.0 & !after.ailments.0).iter().map(|status| match status {
            Status::Stone => 110,
            Status::Confuse | Status::Numb | Status::Sleep => 30,
            Status::Toxic | Status::Rot | Status::Curse => 20,
            Status::Venom => WORTH_A_TURN,
        });
        let refilled = if after.mp_short < self.mp_short { WORTH_A_TURN } else { 0 };
        (if self.is_in_danger() { healed } else { healed / 8 }) + cured.sum::<i64>() + refilled
    }
}

/// The least benefit that is worth giving up an attack for.
const WORTH_A_TURN: i64 = 15;

impl Retail {
    fn spell_remedy(&self, id: SpellId, level: u8) -> Option<Remedy> {
        let spell = self.content().spells.get(id).filter(|spell| spell.heals() && spell.target != Shape::Caster)?;
        let group = spell.target.is_group();
        Some(Remedy { hp: spell.healing(level), cures: magic::heal_cures(level), group, ..Remedy::default() })
    }

    fn remedy(&self, user: &Actor, action: &Action) -> Option<Remedy> {
        if action.kind == ActionKind::Spell {
            let heals = &self.prepared.spell_list(user.who()?).heals;
            let cast = heals.iter().find(|cast| u32::from(cast.spell) == action.subject)?;
            return self.spell_remedy(cast.spell, cast.level);
        }
        let item = self.item_of(action).filter(|_| action.kind == action_kinds::ITEM)?;
        let none = Remedy { group: item.all_party, ..Remedy::default() };
        match *item.effect.as_ref()? {
            Effect::HealHp(hp) => Some(Remedy { hp, ..none }),
            Effect::HealMp(mp) => Some(Remedy { mp, ..none }),
            Effect::Cure(cures) => Some(Remedy { cures, ..none }),
            Effect::Revive { percent, .. } => Some(Remedy { revives: percent, ..none }),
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

    /// The most useful spell or item for the party, leaving out what other heroes' orders already see to.
    pub(super) fn support(&self, battle: &Battle, id: ActorId, who: Who, can_cast: bool) -> Option<Action> {
        let mut patients = ArrayVec::<Patient, 3>::new();
        for &hero in battle.seats(Side::Party).iter().filter(|hero| !battle[**hero].gone).take(3) {
            patients.push(self.patient(hero, &battle[hero]));
        }
        patients.iter().any(Patient::needs_care).then(|| self.care(battle, id, who, can_cast, &mut patients))?
    }

    #[inline(never)]
    fn care(&self, battle: &Battle, id: ActorId, who: Who, can_cast: bool, patients: &mut [Patient]) -> Option<Action> {
        let present = battle.seats(Side::Party).iter().copied().filter(|hero| !battle[*hero].gone);
        for other in present.filter(|other| *other != id) {
            let Some(order) = battle[other].order else { continue };
            let Some(remedy) = self.remedy(&battle[other], &order) else { continue };
            let target = if let Aim::At(target) = order.aim { target } else { other };
            for patient in patients.iter_mut().filter(|patient| remedy.group || patient.id == target) {
                *patient = patient.after(&remedy);
            }
        }
        if !patients.iter().any(Patient::needs_care) {
            return None;
        }

        let hero = &battle[id];
        let heals = self.prepared.spell_list(who).heals.iter().filter(|cast| cast.mp <= hero.mp && can_cast);
        let spells = heals.map(|cast| (Action::spell(cast.spell.into()), cast.mp));
        let party = self.party.borrow();
        let items = party.bag.stacks().map(|stack| (Action::new(action_kinds::ITEM, stack.item.into()), 0));
        let options = spells.chain(items).filter_map(|(action, mp)| {
            let remedy =
                self.remedy(hero, &action).filter(|remedy| patients.iter().any(|it| it.may_gain_from(remedy)))?;
            let (benefit, target) = if remedy.group {
                (patients.iter().map(|patient| patient.benefit(&remedy)).sum(), id)
            } else {
                // The fallen can be aimed at only to revive them, whatever else is on its way.
                let reachable = patients.iter().filter(|patient| (battle[patient.id].hp == 0) == (remedy.revives > 0));
                reachable.map(|patient| (patient.benefit(&remedy), patient.id)).max()?
            };
            let is_spell = action.kind == ActionKind::Spell;
            let worthwhile = benefit >= WORTH_A_TURN && (is_spell || self.spare(battle, id, action.subject as u16));
            // Among options about as good, spend MP before the bag, and the smaller remedy before the greater.
            let thrift = (is_spell, -mp, -remedy.hp, -i64::from(remedy.cures.0.count_ones()));
            worthwhile.then_some(((benefit + if is_spell { benefit / 2 } else { 0 }, thrift), action.at(target)))
        });
        options.max_by_key(|(rank, _)| *rank).map(|(_, action)| action)
    }
}
