//! The counter strike and Final Heal, and losing an accessory in a fight.

use super::Retail;
use super::seat::{self, Command, Seated};
use crate::battle::{ActorId, AimedAction, Battle, FaultResult, Side};
use crate::games::legaia::rules::action_kinds;
use crate::games::legaia::rules::party::loadout::Loadout;
use crate::games::legaia::rules::passive::Passive;
use crate::games::legaia::rules::terms::{ItemId, Status};

impl Retail {
    /// Every attack on a hero takes this draw, whether or not the hero can counter.
    pub(super) fn draw_counter(&self, battle: &mut Battle, monster: ActorId, target: Option<ActorId>) {
        let hero = target.filter(|target| battle[*target].side == Side::Party && battle.roll(2) == 1);
        self.counterer.set(hero.filter(|hero| {
            let actor = &battle[*hero];
            actor.passives().has(Passive::Counterattack)
                && !battle[monster].has(Status::Confuse.into())
                && actor.is_waiting()
                && battle.can_act(*hero)
                && actor.order.is_some_and(|order| action_kinds::is_attack(order.kind))
        }));
    }

    /// Has the hero who won the draw spend its turn now, in place of the monster's swings. Says whether it did.
    pub(super) fn counter(&self, battle: &mut Battle, aimed: &AimedAction) -> FaultResult<bool> {
        let is_struck = |hero: &ActorId| battle[aimed.actor].side == Side::Monsters && aimed.targets[..] == [*hero];
        let Some(hero) = self.counterer.take().filter(is_struck) else { return Ok(false) };
        let Some(order) = battle[hero].order.take() else { return Ok(false) };
        battle.miss(aimed.actor, hero, "countered");
        battle[hero].stats[seat::INITIATIVE] = 0;
        Command::Attack.put_on(&mut battle[hero]);
        battle.react(hero, order.at(aimed.actor)).map(|_| true)
    }

    /// For an actor that has the passive.
    #[cold]
    pub(super) fn final_heal(&self, battle: &mut Battle, id: ActorId) {
        if !battle.revive(id, battle[id].max_hp) {
            return;
        }
        let items = &self.content().items;
        let is_grail = |item: ItemId| items.get(item).is_some_and(|it| it.bonus.passives.has(Passive::FinalHeal));
        match self.accessories(battle, id).iter().position(|worn| worn.is_some_and(is_grail)) {
            Some(slot) => {
                let name = self.take_off(battle, id, slot).map_or("", |item| items.name(item));
                battle.say(format!("{}'s {name} is used up", battle.name(id)));
            }
            // A pack's gear or set gave it, and gives it once a fight.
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
