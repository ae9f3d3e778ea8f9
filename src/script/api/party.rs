//! The party of a Lua ruleset, as it stands between fights and changes in one.

use std::collections::BTreeMap;

use mlua::{Table, Value as LuaValue};

use crate::battle::{
    Actor, ActorId, Amount, Battle, Change, FaultResult, Fields, MAX_POINTS, Quantity, Side, Template,
};
use crate::script::declarations::program::{Growth, Program, raise};
use crate::script::hooks::pool::Scripts;
use crate::script::sandbox::data::{self, Exporter, Strictness};
use crate::script::sandbox::handles::actor_handle;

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
    /// Past the maximum is full.
    pub(crate) hp: i64,
    pub(crate) mp: i64,
    /// The figures that are not just what its level gives, before gear.
    pub(crate) stats: Vec<(Quantity, i64)>,
    pub(crate) gear: Vec<String>,
    /// Those that its level does not give.
    pub(crate) skills: Vec<String>,
    pub(crate) data: Fields,
}

impl LuaParty {
    /// Changes an item's count, which stays from 0 up.
    pub(crate) fn stock(&mut self, item: &str, change: i64) {
        let count = self.bag.remove(item).unwrap_or(0).saturating_add(change).min(MAX_POINTS);
        self.bag.extend((count > 0).then(|| (item.to_owned(), count)));
    }
}

/// Runs `read` on what `actor` is made of. The party takes the first seats, and anyone else is as declared.
pub(in crate::script) fn with_hero<T>(
    party: &LuaParty,
    program: &Program,
    battle: &Battle,
    actor: ActorId,
    read: impl FnOnce(&Hero) -> T,
) -> T {
    match party.heroes.get(actor.index()) {
        Some(hero) => read(hero),
        None => read(&Hero::new(program, battle[actor].template, None)),
    }
}

impl Hero {
    /// A creature as it is declared, but for its level if one is given.
    pub(crate) fn new(program: &Program, template: Template, level: Option<i64>) -> Hero {
        let creature = program.creature(template);
        let level = level.or(creature.map(|creature| creature.actor.level)).unwrap_or(1);
        let rules = creature.map(|creature| program.party_rules(creature.ruleset));
        Hero {
            template,
            level,
            exp: rules.and_then(|rules| rules.exp_for(level).or(rules.exp_curve.last().copied())).unwrap_or(0),
            hp: MAX_POINTS,
            mp: MAX_POINTS,
            stats: Vec::new(),
            gear: creature.map(|creature| creature.gear.clone()).unwrap_or_default(),
            skills: Vec::new(),
            data: creature.map(|creature| creature.data.clone()).unwrap_or_default(),
        }
    }

    /// Its figures before gear.
    pub(crate) fn bare(&self, program: &Program) -> Actor {
        let Some(creature) = program.creature(self.template) else { return Actor::new(self.template, Side::Party, 1) };
        let (mut actor, vocabulary) = (creature.actor.clone(), program.vocabulary(Some(creature.ruleset)));
        (actor.template, actor.level) = (self.template, self.level);
        for growth in &creature.growth {
            raise(&mut actor, growth.quantity, growth.total_at(self.level), vocabulary);
        }
        for (quantity, value) in &self.stats {
            Change { quantity: *quantity, amount: Amount::Exactly(*value) }.apply(&mut actor, vocabulary);
        }
        actor
    }

    /// As it takes its seat.
    pub(crate) fn actor(&self, program: &Program) -> Actor {
        let mut actor = self.bare(program);
        if let Some(ruleset) = program.ruleset_of(self.template) {
            let worn = self.gear.iter().filter_map(|name| program.party_rules(ruleset).gear.get(name));
            for (quantity, bonus) in worn.flat_map(|gear| &gear.bonuses) {
                raise(&mut actor, *quantity, *bonus, program.vocabulary(Some(ruleset)));
            }
        }
        (actor.hp, actor.mp) = (self.hp.min(actor.max_hp), self.mp.min(actor.max_mp));
        actor
    }

    /// All that it knows: what its level gives, and then what it has learned.
    pub(crate) fn known_skills<'a>(&'a self, program: &'a Program) -> Vec<&'a str> {
        let listed = program.creature(self.template).into_iter().flat_map(|creature| &creature.skills);
        let due = listed.filter(|(_, level)| *level <= self.level).map(|(name, _)| name);
        due.chain(&self.skills).map(String::as_str).collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// Gives a figure this value before gear, whatever its level would.
    pub(crate) fn set(&mut self, quantity: Quantity, value: i64) {
        self.stats.retain(|(known, _)| *known != quantity);
        self.stats.push((quantity, value));
    }

    /// Goes up a level, and gives what each figure gains.
    pub(in crate::script) fn level_up(&mut self, program: &Program) -> Vec<(Quantity, i64)> {
        self.level += 1;
        let growth = program.creature(self.template).into_iter().flat_map(|creature| &creature.growth);
        let gain = |it: &Growth| it.total_at(self.level).saturating_sub(it.total_at(self.level - 1));
        let gains = Vec::from_iter(growth.map(|growth| (growth.quantity, gain(growth))));
        for (quantity, value) in &mut self.stats {
            *value =
                gains.iter().filter(|(raised, _)| raised == quantity).fold(*value, |sum, it| sum.saturating_add(it.1));
        }
        gains
    }
}

impl Scripts {
    /// Keeps what the scripts have put in the heroes' `data`.
    pub(in crate::script) fn keep_data(&self) -> FaultResult {
        let Some((vm, party)) = self.vm.get().zip(self.party.get()) else { return Ok(()) };
        let used: Table = vm.entries.data.call(()).map_err(|error| vm.shared().fault(error.into(), None))?;
        for (seat, hero) in (0..).zip(&mut party.borrow_mut().heroes) {
            let Ok(table @ LuaValue::Table(_)) = used.raw_get(actor_handle(ActorId(seat))) else { continue };
            let name = format!("{}.data", self.program().key_of(hero.template));
            let kept = Exporter::new(Strictness::Plain, &vm.shared().meter, &|_| None).export(&table, &name)?;
            hero.data = data::record(kept, &format!("`{name}`"))?;
        }
        Ok(())
    }
}
