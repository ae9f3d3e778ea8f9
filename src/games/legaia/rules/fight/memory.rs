//! What a fight remembers beyond its actors, and what it checks as each action ends.

use super::Retail;
use super::seat::{self, RetailActor};
use crate::battle::{ActorId, AimedAction, Battle, Event, Outcome, Side, Template};
use crate::games::legaia::rules::formula::ai::RecentTargets;
use crate::games::legaia::rules::passive::Passive;
use crate::games::legaia::rules::terms::ItemId;

const LAST_CORT: u8 = 181;

#[derive(Debug, Default)]
pub(super) struct Memory {
    /// A counter that all the monsters' scripts share, such as Rogue's current element.
    pub(super) phase: i64,
    /// Songi has charged Genocidal Cannon.
    pub(super) charged: bool,
    /// Mystic Shield has been cast. Read this through [`Retail::is_shield_up`].
    pub(super) shield: bool,
    pub(super) recent: RecentTargets,
    /// The fight is the bees' ambush in town, in which no monster flees and no hero steals.
    pub(super) bee_ambush: bool,
    /// A monster has stolen something.
    pub(super) has_thief: bool,
}

impl Retail {
    pub(super) fn close_action(&self, battle: &mut Battle, aimed: &AimedAction) {
        for &target in &aimed.targets {
            if battle[target].passives().has(Passive::FinalHeal) {
                self.final_heal(battle, target);
            }
        }
        if self.memory.borrow().has_thief {
            self.recover_loot(battle);
        }
        // Asking is what breaks a shield whose time is up.
        self.is_shield_up(battle);
        if self.has_last_cort_fallen(battle) && battle.standing(Side::Party).next().is_some() {
            battle.finish(Outcome::Victory);
        }
    }

    /// Whether Mystic Shield holds. It ends here once the first monster is down to half its HP.
    #[inline]
    pub(super) fn is_shield_up(&self, battle: &mut Battle) -> bool {
        let was_up = self.memory.borrow().shield;
        was_up && self.shield_holds(battle)
    }

    #[cold]
    fn shield_holds(&self, battle: &mut Battle) -> bool {
        let mut memory = self.memory.borrow_mut();
        let is_at_half_hp = |id: &ActorId| battle[*id].hp <= battle[*id].max_hp / 2;
        if battle.seats(Side::Monsters).first().is_some_and(is_at_half_hp) {
            memory.shield = false;
            battle.say("The Mystic Shield breaks");
        }
        memory.shield
    }

    /// Whether the final boss has fallen, which ends the game with no spoils.
    pub(super) fn has_last_cort_fallen(&self, battle: &Battle) -> bool {
        let has_fallen = |id: &ActorId| battle[*id].hp == 0 && self.is_last_cort(battle[*id].template);
        self.has_last_cort.get() && battle.seats(Side::Monsters).iter().any(has_fallen)
    }

    /// A pack's monster that is built on the final boss does not count.
    pub(super) fn is_last_cort(&self, template: Template) -> bool {
        self.content()
            .monster(template)
            .is_some_and(|monster| monster.base == LAST_CORT && monster.label.pack.is_none())
    }

    /// Puts what the fallen thieves stole in the bag.
    pub(super) fn recover_loot(&self, battle: &mut Battle) {
        for id in battle.everyone() {
            if battle[id].hp == 0 && battle[id].stats[seat::LOOT] != 0 {
                let item = std::mem::take(&mut battle[id].stats[seat::LOOT]) as ItemId;
                if self.party.borrow_mut().bag.add(item, 1) > 0 {
                    battle.emit(Event::Give { item: self.content().items.spelling(item).into(), count: 1 });
                }
            }
        }
    }
}
