//! What a Lua ruleset's party takes away from a fight: spoils, levels, skills and growth.

use super::LuaRules;
use crate::battle::{ActorId, Amount, Battle, Change, Event, FaultResult, MAX_POINTS, Milestone, Side, Spoils};
use crate::script::api::party::{Hero, LuaParty};
use crate::script::declarations::program::{find_figure, raise, unit_of};

impl LuaRules {
    /// The party as the fight has left it.
    pub(crate) fn party_after(&self, battle: &Battle) -> LuaParty {
        let mut party = self.party.borrow().clone();
        for (hero, actor) in party.heroes.iter_mut().zip(&battle.actors) {
            (hero.hp, hero.mp) = (actor.hp, actor.mp);
        }
        party
    }

    /// `deed` ends the sentence that refuses anyone else.
    fn change_hero<T>(
        &self,
        battle: &Battle,
        id: ActorId,
        deed: &str,
        change: impl FnOnce(&mut Hero) -> T,
    ) -> Result<T, String> {
        let changed = self.party.borrow_mut().heroes.get_mut(id.index()).map(change);
        changed.ok_or_else(|| format!("{} is not a hero, so it cannot {deed}", battle.name(id)))
    }

    pub(super) fn pay_victory(&self, battle: &mut Battle) -> FaultResult<Spoils> {
        let mut spoils = Spoils::default();
        battle.review_spoils(&mut spoils)?;
        {
            let mut party = self.party.borrow_mut();
            party.gold = (party.gold + spoils.gold).min(MAX_POINTS);
            spoils.items.iter().for_each(|item| party.stock(item, 1));
        }
        for id in Vec::from_iter(battle.living(Side::Party)) {
            self.change_hero(battle, id, "gain EXP", |hero| hero.exp = (hero.exp + spoils.exp).min(MAX_POINTS))?;
            while self.gain_level(battle, id)? {}
        }
        Ok(spoils)
    }

    /// `false` if no level is due.
    fn gain_level(&self, battle: &mut Battle, id: ActorId) -> FaultResult<bool> {
        let (program, definition) = (self.scripts.program(), self.definition());
        let gained = self.change_hero(battle, id, "gain a level", |hero| {
            definition.party.exp_for(hero.level.max(1).saturating_add(1)).filter(|needed| hero.exp >= *needed)?;
            let before = hero.clone();
            hero.level = hero.level.max(1);
            let (gains, known) = (hero.level_up(program), before.known_skills(program));
            let learned = hero.known_skills(program).into_iter().filter(|skill| !known.contains(skill));
            Some((hero.level, gains, Vec::from_iter(learned.map(str::to_owned))))
        })?;
        let Some((level, gains, learned)) = gained else { return Ok(false) };
        battle[id].level = level;
        gains.into_iter().for_each(|(quantity, gain)| raise(&mut battle[id], quantity, gain, &definition.vocabulary));
        battle.emit(Event::LevelUp { actor: id, level });
        learned.iter().for_each(|skill| self.tell_of_skill(battle, id, skill));
        battle.announce(Milestone::LevelUp { hero: id, level }).map(|()| true)
    }

    /// A skill goes by the name of its action, if the ruleset declares one.
    fn tell_of_skill(&self, battle: &mut Battle, actor: ActorId, skill: &str) {
        let name = self.definition().actions.get("skill", skill).map_or(skill, |action| &action.label.name);
        battle.emit(Event::Learn { actor, kind: "skill", name: name.into() });
    }

    pub(super) fn teach(&self, battle: &mut Battle, id: ActorId, skill: &str) -> Result<bool, String> {
        self.definition().party.check_skill(skill)?;
        let is_new = self.change_hero(battle, id, "learn", |hero| {
            let is_new = !hero.known_skills(self.scripts.program()).contains(&skill);
            hero.skills.extend(is_new.then(|| skill.to_owned()));
            is_new
        })?;
        if is_new {
            self.tell_of_skill(battle, id, skill);
        }
        Ok(is_new)
    }

    pub(super) fn raise_for_good(
        &self,
        battle: &mut Battle,
        id: ActorId,
        stat: &str,
        amount: i64,
    ) -> Result<(), String> {
        let (program, vocabulary) = (self.scripts.program(), &self.definition().vocabulary);
        let quantity = find_figure(stat, vocabulary)?;
        let gain = amount * unit_of(quantity, vocabulary);
        self.change_hero(battle, id, "grow", |hero| hero.set(quantity, quantity.read(&hero.bare(program)) + gain))?;
        let amount = Amount::Exactly(quantity.read(&battle[id]) + gain);
        battle.change(id, Change { quantity, amount }).map_err(|fault| fault.to_string())
    }
}
