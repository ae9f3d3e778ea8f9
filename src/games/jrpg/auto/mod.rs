//! Auto-play: a sensible person who knows the game and meets these monsters for the first time.
//!
//! It gives each order of a hero's menu a [`Worth`], and takes the highest. Reviving and healing come first (`care`).
//! Every other order is weighed in one unit, the monsters' HP: damage as it is, and a buff, a status or an ether by the
//! damage that it will add or prevent in the rounds that the fight seems to have left (`outlook`, `offence`, `support`).
//! It never reads a monster's rates or immunities. It goes by what the party has seen (`memory`).

mod care;
mod memory;
mod monsters;
mod offence;
mod outlook;
mod support;

use smallvec::SmallVec;

pub(super) use self::memory::{Attempt, Memory};
use self::outlook::Outlook;
use super::data::{Formula, GameData, Skill, SkillId, SkillKind};
use super::fight::{Command, JrpgRules};
use crate::battle::{Action, ActorId, Battle, FaultResult, Side, Without};

/// An order that costs MP or TP must be worth this many times a free one.
const WORTH_PAYING: f64 = 1.25;
/// An item must be worth this many times a free order in a hard fight, and [`WORTH_AN_ITEM_IF_EASY`] in any other.
const WORTH_AN_ITEM: f64 = 1.5;
const WORTH_AN_ITEM_IF_EASY: f64 = 5.0;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Urgency {
    Usual,
    Cure,
    HealByItem,
    Heal,
    ReviveByItem,
    Revive,
}

/// The more urgent order wins, and then the one with the higher amount.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Worth(Urgency, f64);

/// The orders that are worth anything, in the order of the menu.
#[derive(Default)]
struct Options(SmallVec<[(Worth, Action); 16]>);

impl Options {
    /// Adds an order for each of `targets` with its amount, or one order for their sum if the skill reaches a group.
    fn add(&mut self, urgency: Urgency, id: SkillId, skill: &Skill, targets: &[(ActorId, f64)]) {
        let action = Command::Use(id).action();
        if skill.is_for_a_group() {
            self.add_one(Worth(urgency, targets.iter().map(|(_, amount)| amount).sum()), action);
            return;
        }
        for (target, amount) in targets {
            self.add_one(Worth(urgency, *amount), action.at(*target));
        }
    }

    fn add_one(&mut self, worth: Worth, action: Action) {
        if worth.1 > 0.0 {
            self.0.push((worth, action));
        }
    }

    /// Takes out the best order. An earlier one wins a tie.
    fn take_best(&mut self) -> Option<Action> {
        let mut best = 0;
        for (index, (worth, _)) in self.0.iter().enumerate() {
            if *worth > self.0[best].0 {
                best = index;
            }
        }
        if self.0.is_empty() { None } else { Some(self.0.remove(best).1) }
    }

    fn take_best_permitted(
        &mut self,
        battle: &mut Battle,
        hero: ActorId,
        without: Without,
    ) -> FaultResult<Option<Action>> {
        while let Some(action) = self.take_best() {
            if without.allows(battle, hero, action) && !battle.is_forbidden(hero, &action)? {
                return Ok(Some(action));
            }
        }
        Ok(None)
    }
}

type Amounts = SmallVec<[(ActorId, f64); 8]>;

impl JrpgRules {
    pub(super) fn best_order(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Action> {
        let menu = self.menu(battle, hero);
        let mut options = Options::default();
        self.add_care(battle, hero, &menu, &mut options)?;
        if options.0.is_empty() {
            self.add_usual_orders(battle, hero, &menu, &mut options)?;
        }
        Ok(options.take_best().unwrap_or_else(|| self.idle_order(battle, hero, &menu)))
    }

    /// The best order that `can_use` and `without` allow.
    pub(super) fn best_permitted_order(
        &self,
        battle: &mut Battle,
        hero: ActorId,
        without: Without,
    ) -> FaultResult<Option<Action>> {
        if let Some(care) = self.best_care(battle, hero, without)? {
            return Ok(Some(care));
        }
        let mut options = Options::default();
        self.add_usual_orders(battle, hero, &self.menu(battle, hero), &mut options)?;
        options.take_best_permitted(battle, hero, without)
    }

    /// The best order that revives, heals or cures, if anyone needs one.
    pub(super) fn best_care(
        &self,
        battle: &mut Battle,
        hero: ActorId,
        without: Without,
    ) -> FaultResult<Option<Action>> {
        let mut options = Options::default();
        self.add_care(battle, hero, &self.menu(battle, hero), &mut options)?;
        options.take_best_permitted(battle, hero, without)
    }

    /// What a hero does when nothing seems to be of use. A blow that does no harm may at least show that things have
    /// changed.
    fn idle_order(&self, battle: &Battle, hero: ActorId, menu: &[Command]) -> Action {
        let attack = Command::Use(GameData::ATTACK);
        let skill = self.data().skill(GameData::ATTACK);
        let memory = self.memory.borrow();
        let element = self.element_of(battle, hero, skill);
        let mut foes = battle.within_reach(hero, skill.reach).filter(|foe| battle[*foe].side == Side::Monsters);
        match foes.find(|foe| memory.expected_factor(battle, *foe, element, skill.hit_kind()) >= 0.0) {
            Some(foe) if menu.contains(&attack) => attack.action().at(foe),
            _ => Command::Guard.action(),
        }
    }

    fn add_usual_orders(
        &self,
        battle: &mut Battle,
        hero: ActorId,
        menu: &[Command],
        options: &mut Options,
    ) -> FaultResult {
        self.memory.borrow_mut().catch_up(battle);
        let mut outlook = Outlook::new(battle);
        let spare_mp = self.spare_mp(battle, hero);
        for command in menu {
            let Command::Use(id) = *command else { continue };
            let skill = self.data().skill(id);
            if skill.mp > spare_mp.max(0) || skill.reach.fallen {
                continue;
            }
            let mut amounts = if skill.is_hostile() {
                self.worth_against_foes(battle, &mut outlook, hero, skill)?
            } else {
                self.worth_to_friends(battle, &mut outlook, hero, skill)?
            };
            if amounts.is_empty() {
                continue;
            }
            let price = match skill.kind {
                SkillKind::Item if outlook.course(self, battle).is_hard => WORTH_AN_ITEM,
                SkillKind::Item => WORTH_AN_ITEM_IF_EASY,
                _ if skill.mp > 0 || skill.tp > 0 => WORTH_PAYING,
                _ => 1.0,
            };
            for (_, amount) in &mut amounts {
                *amount /= price;
            }
            options.add(Urgency::Usual, id, skill, &amounts);
        }
        Ok(())
    }

    /// The MP that a hero may spend on anything but care. A hero who can heal keeps half its maximum for that.
    fn spare_mp(&self, battle: &Battle, hero: ActorId) -> i64 {
        let kept = if self.cheapest_healing(hero).is_some_and(|mp| mp > 0) { battle[hero].max_mp / 2 } else { 0 };
        battle[hero].mp - kept
    }

    /// The MP of the cheapest skill with which `actor` can heal or revive.
    fn cheapest_healing(&self, actor: ActorId) -> Option<i64> {
        let skills = self.skills_of(actor).into_iter().map(|id| self.data().skill(id));
        skills
            .filter(|skill| !skill.is_hostile() && (skill.heal.is_some() || skill.revive.is_some()))
            .map(|skill| skill.mp)
            .min()
    }

    /// A formula's value, asked so that a hero's thinking leaves no trace. A monster's choice is a part of the fight.
    fn estimate(&self, battle: &mut Battle, formula: &Formula, user: ActorId, target: ActorId) -> FaultResult<f64> {
        match formula {
            Formula::Function(callback) if battle[user].side == Side::Party => {
                Ok(self.party.scripts.estimate(battle, *callback, user, target)?.max(0.0))
            }
            _ => self.work_out(battle, formula, user, target),
        }
    }
}
