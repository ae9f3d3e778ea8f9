//! What the party takes away from a fight: spoils, levels, skills and growth.

use serde_json::Value;

use super::FightingParty;
use crate::battle::{
    ActorId, Amount, Battle, Change, Event, FaultResult, MAX_POINTS, Milestone, Quantity, Side, Spoils,
};
use crate::script::api::party::{Hero, LuaParty};
use crate::script::declarations::program::{find_figure, raise, unit_of};

/// What a hero gains with one level.
struct LevelUp {
    level: i64,
    gains: Vec<(Quantity, i64)>,
    new_skills: Vec<String>,
}

impl FightingParty {
    /// The party as the fight has left it.
    pub(crate) fn party_after(&self, battle: &Battle) -> LuaParty {
        let mut party = self.party.borrow().clone();
        for (hero, actor) in party.heroes.iter_mut().zip(&battle.actors) {
            hero.hp = actor.hp;
            hero.mp = actor.mp;
        }
        party
    }

    /// Runs `change` on a hero. Anyone else is refused with a message that ends in "cannot `verb`".
    fn change_hero<T>(
        &self,
        battle: &Battle,
        actor: ActorId,
        verb: &str,
        change: impl FnOnce(&mut Hero) -> T,
    ) -> Result<T, String> {
        match self.party.borrow_mut().heroes.get_mut(actor.index()) {
            Some(hero) => Ok(change(hero)),
            None => Err(format!("{} is not a hero, so it cannot {verb}", battle.name(actor))),
        }
    }

    /// Pays `spoils`, once scripts have had their say on them.
    pub(crate) fn pay_victory(&self, battle: &mut Battle, mut spoils: Spoils) -> FaultResult<Spoils> {
        battle.review_spoils(&mut spoils)?;
        self.collect_gold_and_items(&spoils);
        let survivors: Vec<ActorId> = battle.living(Side::Party).collect();
        for actor in survivors {
            self.change_hero(battle, actor, "gain EXP", |hero| hero.exp = (hero.exp + spoils.exp).min(MAX_POINTS))?;
            while let Some(level_up) = self.change_hero(battle, actor, "gain a level", |hero| self.level_up(hero))? {
                self.show_level_up(battle, actor, level_up)?;
            }
        }
        Ok(spoils)
    }

    fn collect_gold_and_items(&self, spoils: &Spoils) {
        let mut party = self.party.borrow_mut();
        party.gold = (party.gold + spoils.gold).min(MAX_POINTS);
        for item in &spoils.items {
            party.stock(item, 1);
        }
    }

    /// Raises `hero` by one level, if the hero has the EXP for it.
    fn level_up(&self, hero: &mut Hero) -> Option<LevelUp> {
        let program = self.scripts.program();
        let old_level = hero.level.max(1);
        let needed_exp = self.definition().party.exp_for(old_level.saturating_add(1))?;
        if hero.exp < needed_exp {
            return None;
        }
        let before = hero.clone();
        let old_skills = before.known_skills(program);
        hero.level = old_level;
        let gains = hero.level_up(program);
        let new_skills = hero.known_skills(program).into_iter().filter(|skill| !old_skills.contains(skill));
        Some(LevelUp { level: hero.level, gains, new_skills: new_skills.map(str::to_owned).collect() })
    }

    /// Gives a hero's new level to its actor, and records the level and the new skills.
    fn show_level_up(&self, battle: &mut Battle, actor: ActorId, level_up: LevelUp) -> FaultResult {
        let LevelUp { level, gains, new_skills } = level_up;
        battle[actor].level = level;
        for (quantity, gain) in gains {
            raise(&mut battle[actor], quantity, gain, &self.definition().vocabulary);
        }
        battle.emit(Event::LevelUp { actor, level });
        for skill in &new_skills {
            self.record_skill(battle, actor, skill);
        }
        battle.announce(Milestone::LevelUp { hero: actor, level })
    }

    /// A skill goes by the name of its action, if the ruleset declares one.
    fn record_skill(&self, battle: &mut Battle, actor: ActorId, skill: &str) {
        let name = self.definition().actions.get("skill", skill).map_or(skill, |action| &action.label.name);
        battle.emit(Event::Learn { actor, kind: "skill", name: name.into() });
    }

    /// Gives whether the skill is new to the hero.
    pub(crate) fn teach(&self, battle: &mut Battle, actor: ActorId, skill: &Value) -> Result<bool, String> {
        let skill = skill.as_str().ok_or("this ruleset takes skills by name")?;
        self.definition().party.check_skill(skill)?;
        let is_new = self.change_hero(battle, actor, "learn", |hero| {
            let is_new = !hero.known_skills(self.scripts.program()).contains(&skill);
            if is_new {
                hero.skills.push(skill.to_owned());
            }
            is_new
        })?;
        if is_new {
            self.record_skill(battle, actor, skill);
        }
        Ok(is_new)
    }

    /// Raises a stat both in this fight and in the party that is kept.
    pub(crate) fn raise_for_good(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        stat: &str,
        amount: i64,
    ) -> Result<(), String> {
        let vocabulary = &self.definition().vocabulary;
        let quantity = find_figure(stat, vocabulary)?;
        let gain = amount * unit_of(quantity, vocabulary);
        self.change_hero(battle, actor, "grow", |hero| {
            let before_gear = quantity.read(&hero.bare(self.scripts.program()));
            hero.set(quantity, before_gear + gain);
        })?;
        let amount = Amount::Exactly(quantity.read(&battle[actor]) + gain);
        battle.change(actor, Change { quantity, amount }).map_err(|fault| fault.to_string())
    }
}
