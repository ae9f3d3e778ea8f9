//! The party of a Lua ruleset, as it stands between fights and changes in one.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use crate::battle::{Actor, ActorId, Amount, Battle, Change, Fields, MAX_POINTS, Quantity, Side, Template};
use crate::script::declarations::program::{Program, raise};

#[derive(Clone, Debug, Default)]
pub(crate) struct LuaParty {
    /// In a fight, by seat.
    pub(crate) heroes: Vec<Hero>,
    pub(crate) bag: BTreeMap<String, i64>,
    pub(crate) gold: i64,
}

/// One creature, with all that sets it apart from its declaration.
#[derive(Clone, Debug)]
pub(crate) struct Hero {
    pub(crate) template: Template,
    pub(crate) level: i64,
    pub(crate) exp: i64,
    /// Anything above the hero's maximum means full, here and in `mp`.
    pub(crate) hp: i64,
    pub(crate) mp: i64,
    /// The figures that differ from what the hero's level gives, before gear.
    pub(crate) stats: Vec<(Quantity, i64)>,
    pub(crate) gear: Vec<String>,
    /// The skills that the hero has learned, besides those that its level gives.
    pub(crate) skills: Vec<String>,
    pub(crate) data: Fields,
}

impl LuaParty {
    /// Adds `change` to an item's count. An item whose count falls to 0 leaves the bag.
    pub(crate) fn stock(&mut self, item: &str, change: i64) {
        let held = self.bag.remove(item).unwrap_or(0);
        let count = held.saturating_add(change).min(MAX_POINTS);
        if count > 0 {
            self.bag.insert(item.to_owned(), count);
        }
    }

    /// Runs `read` on what `actor` is made of. The party takes the first seats, and anyone else is as declared.
    pub(in crate::script) fn with_hero<T>(
        &self,
        program: &Program,
        battle: &Battle,
        actor: ActorId,
        read: impl FnOnce(&Hero) -> T,
    ) -> T {
        match self.heroes.get(actor.index()) {
            Some(hero) => read(hero),
            None => read(&Hero::new(program, battle[actor].template, None)),
        }
    }
}

impl Hero {
    /// A creature as it is declared, at `level` if one is given.
    pub(crate) fn new(program: &Program, template: Template, level: Option<i64>) -> Hero {
        let mut hero = Hero {
            template,
            level: level.unwrap_or(1),
            exp: 0,
            hp: MAX_POINTS,
            mp: MAX_POINTS,
            stats: Vec::new(),
            gear: Vec::new(),
            skills: Vec::new(),
            data: Fields::new(),
        };
        if let Some(creature) = program.creature(template) {
            let rules = program.party_rules(creature.ruleset);
            let highest_exp = rules.exp_curve.last().copied().unwrap_or(0);
            hero.level = level.unwrap_or(creature.actor.level);
            hero.exp = rules.exp_for(hero.level).unwrap_or(highest_exp);
            hero.gear = creature.gear_at(hero.level, rules);
            hero.data.clone_from(&creature.data);
        }
        hero
    }

    /// The hero as an actor with no gear on.
    pub(crate) fn bare(&self, program: &Program) -> Actor {
        let Some(creature) = program.creature(self.template) else { return Actor::new(self.template, Side::Party, 1) };
        let vocabulary = program.vocabulary(Some(creature.ruleset));
        let mut actor = creature.actor.clone();
        actor.template = self.template;
        actor.level = self.level;
        for growth in &creature.growth {
            raise(&mut actor, growth.quantity, growth.total_at(self.level), vocabulary);
        }
        for (quantity, value) in &self.stats {
            Change { quantity: *quantity, amount: Amount::Exactly(*value) }.apply(&mut actor, vocabulary);
        }
        actor
    }

    /// The hero as it enters a fight.
    pub(crate) fn actor(&self, program: &Program) -> Actor {
        let mut actor = self.bare(program);
        if let Some(ruleset) = program.ruleset_of(self.template) {
            let worn = self.gear.iter().filter_map(|name| program.party_rules(ruleset).gear.get(name));
            for (quantity, bonus) in worn.flat_map(|gear| &gear.bonuses) {
                raise(&mut actor, *quantity, *bonus, program.vocabulary(Some(ruleset)));
            }
        }
        actor.hp = self.hp.min(actor.max_hp);
        actor.mp = self.mp.min(actor.max_mp);
        actor
    }

    /// The skills that the hero's level gives, and then those that it has learned. Each is listed once.
    pub(crate) fn known_skills<'a>(&'a self, program: &'a Program) -> Vec<&'a str> {
        let mut known = IndexSet::new();
        if let Some(creature) = program.creature(self.template) {
            for (skill, level) in &creature.skills {
                if *level <= self.level {
                    known.insert(skill.as_str());
                }
            }
        }
        known.extend(self.skills.iter().map(String::as_str));
        known.into_iter().collect()
    }

    /// Gives a figure this value before gear, whatever the hero's level would give.
    pub(crate) fn set(&mut self, quantity: Quantity, value: i64) {
        self.stats.retain(|(known, _)| *known != quantity);
        self.stats.push((quantity, value));
    }

    /// Goes up a level, and gives what each figure gains.
    pub(in crate::script) fn level_up(&mut self, program: &Program) -> Vec<(Quantity, i64)> {
        self.level += 1;
        let Some(creature) = program.creature(self.template) else { return Vec::new() };
        let mut gains = Vec::new();
        for growth in &creature.growth {
            let gain = growth.total_at(self.level).saturating_sub(growth.total_at(self.level - 1));
            gains.push((growth.quantity, gain));
            // A figure in `stats` no longer follows from the level, so the gain is added to the figure here.
            for (quantity, value) in &mut self.stats {
                if *quantity == growth.quantity {
                    *value = value.saturating_add(gain);
                }
            }
        }
        gains
    }
}
