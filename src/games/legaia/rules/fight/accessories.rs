//! The counter strike and Final Heal, and losing an accessory in a fight.

use super::Retail;
use super::seat::{self, Command, RetailActor};
use crate::battle::{ActorId, AimedAction, Battle, FaultResult, Side};
use crate::games::legaia::rules::action_kinds;
use crate::games::legaia::rules::party::loadout::Loadout;
use crate::games::legaia::rules::passive::Passive;
use crate::games::legaia::rules::terms::{ItemId, Status};

impl Retail {
    /// Every attack on a hero takes this draw, whether or not the hero can counter.
    pub(super) fn draw_counter(&self, battle: &mut Battle, monster: ActorId, target: Option<ActorId>) {
        self.counterer.set(None);
        let Some(hero) = target else { return };
        if battle[hero].side != Side::Party || battle.roll(2) == 0 {
            return;
        }
        let actor = &battle[hero];
        let can_counter = actor.passives().has(Passive::Counterattack)
            && !battle[monster].has(Status::Confuse.into())
            && actor.is_waiting()
            && battle.can_act(hero)
            && actor.order.is_some_and(|order| action_kinds::is_attack(order.kind));
        if can_counter {
            self.counterer.set(Some(hero));
        }
    }

    /// If a hero won the counter draw, that hero attacks now in place of the monster. Returns whether a hero did.
    pub(super) fn counter(&self, battle: &mut Battle, aimed: &AimedAction) -> FaultResult<bool> {
        let Some(hero) = self.counterer.take() else { return Ok(false) };
        if battle[aimed.actor].side != Side::Monsters || aimed.targets[..] != [hero] {
            return Ok(false);
        }
        let Some(order) = battle[hero].order.take() else { return Ok(false) };
        battle.miss(aimed.actor, hero, "countered");
        battle[hero].stats[seat::INITIATIVE] = 0;
        Command::Attack.put_on(&mut battle[hero]);
        battle.react(hero, order.at(aimed.actor))?;
        Ok(true)
    }

    /// Revives a fallen actor that has the Final Heal passive, and uses up the source of the passive.
    #[cold]
    pub(super) fn final_heal(&self, battle: &mut Battle, id: ActorId) {
        if !battle.revive(id, battle[id].max_hp) {
            return;
        }
        let items = &self.content().items;
        let gives_final_heal =
            |id: ItemId| items.get(id).is_some_and(|item| item.bonus.passives.has(Passive::FinalHeal));
        match self.accessories(battle, id).iter().position(|worn| worn.is_some_and(gives_final_heal)) {
            Some(slot) => {
                let name = self.take_off(battle, id, slot).map_or("", |item| items.name(item));
                battle.say(format!("{}'s {name} is used up", battle.name(id)));
            }
            // The passive comes from a pack's gear or set, which is kept. It works once a fight.
            None => battle[id].stats[seat::PASSIVES] &= !(1 << Passive::FinalHeal as u8),
        }
    }

    pub(super) fn accessories(&self, battle: &Battle, id: ActorId) -> [Option<ItemId>; 3] {
        let party = self.party.borrow();
        battle[id].who().and_then(|who| party.hero(who)).map(|hero| hero.accessories).unwrap_or_default()
    }

    /// Empties an accessory slot, and ends the passives that it gave.
    pub(super) fn take_off(&self, battle: &mut Battle, id: ActorId, slot: usize) -> Option<ItemId> {
        let mut party = self.party.borrow_mut();
        let hero = party.hero_mut(battle[id].who()?)?;
        let item = hero.accessories[slot].take()?;
        battle[id].stats[seat::PASSIVES] &= Loadout::of(self.content(), hero).passives.0.cast_signed();
        Some(item)
    }
}
