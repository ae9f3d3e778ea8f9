//! The creatures and the bag of one fight, in a game that scripts declare. A Lua ruleset and a native game both play
//! with these.

mod gains;
mod origins;

use std::cell::RefCell;
use std::rc::Rc;

use serde_json::Value;

use super::scripts::Scripts;
use crate::battle::{Actor, ActorId, Battle, FaultResult, MAX_POINTS, Side, StatStep, TargetRule, Template};
use crate::script::api::party::{Hero, LuaParty};
use crate::script::declarations::program::{Healer, Program, RulesetDefinition};
use crate::script::sandbox::data;
use crate::script::sandbox::handles::battle_handle;

#[derive(Clone)]
pub(crate) struct FightingParty {
    pub(crate) scripts: Rc<Scripts>,
    party: Rc<RefCell<LuaParty>>,
}

impl FightingParty {
    /// `scripts` must come from the pool of a declared game's fight.
    pub(crate) fn new(scripts: Rc<Scripts>, party: LuaParty) -> FightingParty {
        let party = Rc::clone(scripts.party.get_or_init(|| Rc::new(RefCell::new(party))));
        FightingParty { scripts, party }
    }

    pub(crate) fn program(&self) -> &Program {
        self.scripts.program()
    }

    pub(super) fn definition(&self) -> &RulesetDefinition {
        &self.program().rulesets[self.scripts.pool.ruleset.unwrap_or_default()]
    }

    /// Runs `read` on the hero or the creature that `actor` is.
    pub(crate) fn with_hero<T>(&self, battle: &Battle, actor: ActorId, read: impl FnOnce(&Hero) -> T) -> T {
        self.party.borrow().with_hero(self.program(), battle, actor, read)
    }

    /// Runs `read` on the hero or the creature who is about to take a seat.
    pub(crate) fn with_newcomer<T>(&self, battle: &Battle, template: Template, read: impl FnOnce(&Hero) -> T) -> T {
        match self.party.borrow().heroes.get(battle.actors.len()) {
            Some(hero) => read(hero),
            None => read(&Hero::new(self.program(), template, None)),
        }
    }

    pub(crate) fn create_actor(&self, battle: &Battle, template: Template, side: Side) -> Actor {
        let mut actor = self.with_newcomer(battle, template, |hero| hero.actor(self.program()));
        actor.side = side;
        actor
    }

    pub(crate) fn name(&self, template: Template) -> &str {
        self.program().creature(template).map_or("", |creature| &creature.name)
    }

    pub(crate) fn gear(&self, battle: &Battle, actor: ActorId) -> Vec<String> {
        self.with_hero(battle, actor, |hero| hero.gear.clone())
    }

    pub(crate) fn stat_origin(&self, battle: &Battle, actor: ActorId, slot: usize) -> Vec<StatStep> {
        self.with_hero(battle, actor, |hero| origins::steps_to_stat(self.program(), hero, slot))
    }

    pub(crate) fn target_priority(&self, battle: &Battle, actor: ActorId, rule: TargetRule) -> i64 {
        match rule {
            TargetRule::HighestAttack => self.definition().attack_stat.map_or(0, |slot| battle[actor].stats[slot]),
            _ => self.healer_priority(battle, actor),
        }
    }

    fn healer_priority(&self, battle: &Battle, actor: ActorId) -> i64 {
        let healing_skills = match &self.definition().healer {
            Healer::Stat(slot) => return battle[actor].stats[*slot],
            Healer::Skills(skills) => skills,
        };
        let can_heal = self.with_hero(battle, actor, |hero| {
            hero.known_skills(self.program()).into_iter().any(|skill| healing_skills.contains(skill))
        });
        // Whoever can heal comes before everyone else, and MP decides the rest.
        if can_heal { MAX_POINTS + 1 + battle[actor].mp } else { battle[actor].mp }
    }

    pub(crate) fn item_name(&self, item: &Value) -> Result<String, String> {
        let name = item.as_str().ok_or("this ruleset takes items by name")?;
        self.definition().party.check_item(name)?;
        Ok(name.to_owned())
    }

    /// The `name` of an item or a piece of gear, if it declares one.
    pub(crate) fn item_title(&self, key: &str) -> Option<String> {
        self.program().item_title(key).map(str::to_owned)
    }

    pub(crate) fn give(&self, item: &Value, count: i64) -> Result<(), String> {
        let name = self.item_name(item)?;
        self.party.borrow_mut().stock(&name, count);
        Ok(())
    }

    /// Takes up to `count` of an item, and gives how many it took.
    pub(crate) fn take(&self, item: &str, count: i64) -> i64 {
        let taken = count.min(self.count(item));
        self.party.borrow_mut().stock(item, -taken);
        taken
    }

    pub(crate) fn count(&self, item: &str) -> i64 {
        self.party.borrow().bag.get(item).copied().unwrap_or(0)
    }

    /// Calls `visit` with each item of the bag and its count, in order of name.
    pub(crate) fn visit_bag(&self, mut visit: impl FnMut(&str, i64)) {
        for (item, count) in &self.party.borrow().bag {
            visit(item, *count);
        }
    }

    pub(crate) fn bag(&self) -> Vec<(String, i64)> {
        self.party.borrow().bag.clone().into_iter().collect()
    }

    pub(crate) fn gold(&self) -> i64 {
        self.party.borrow().gold
    }

    /// The lines of the game's `describe`, and then the bag.
    pub(crate) fn describe(&self, battle: &mut Battle) -> FaultResult<Vec<String>> {
        let mut lines = Vec::new();
        if let Some(callback) = self.definition().describe {
            let returned = self.scripts.read_only(battle, Some(callback), None, |vm| {
                vm.state().export_for_display(&vm.call(callback, battle_handle())?)
            })?;
            // `describe` returns a list of lines, or one line.
            let items = data::list(&returned).unwrap_or(std::slice::from_ref(&returned));
            lines.extend(items.iter().filter_map(Value::as_str).map(str::to_owned));
        }
        let stacks: Vec<String> = self.bag().iter().map(|(item, count)| format!("{item} x{count}")).collect();
        if !stacks.is_empty() {
            lines.push(format!("Bag: {}", stacks.join(", ")));
        }
        Ok(lines)
    }
}
