//! A ruleset written in Lua, as the kernel sees one.

mod actions;
mod gains;
mod orders;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::Value as LuaValue;
use serde_json::{Value, json};

use self::actions::KnownActions;
use super::driving::displayed;
use super::kernel::{call_on, returned_action};
use super::pool::Scripts;
use super::vm::Vm;
use crate::battle::{
    Action, ActionKind, Actor, ActorId, Aim, AimedAction, Battle, FaultResult, Fields, Label, MAX_POINTS, OrderTiming,
    Reach, Ruleset, Side, Spoils, Strike, TargetRule, Template, Vocabulary,
};
use crate::script::api::bind::arguments;
use crate::script::api::party::{Hero, LuaParty, with_hero};
use crate::script::declarations::program::{Healer, RulesetDefinition};
use crate::script::sandbox::data;
use crate::script::sandbox::handles::battle_handle;

pub(crate) struct LuaRules {
    scripts: Rc<Scripts>,
    ruleset: usize,
    party: Rc<RefCell<LuaParty>>,
    has_clock: Cell<bool>,
    known: RefCell<KnownActions>,
    /// What falls in a later round.
    held: Cell<Option<Next>>,
}

/// What `next_actor` answered: a turn or, with no actor, only a time at which to ask again.
#[derive(Clone, Copy)]
struct Next {
    actor: Option<ActorId>,
    time: i64,
}

impl LuaRules {
    /// `scripts` must come from the pool of a Lua fight.
    pub(crate) fn new(scripts: Rc<Scripts>, party: LuaParty) -> LuaRules {
        let ruleset = scripts.pool.ruleset.unwrap_or_default();
        let party = Rc::clone(scripts.party.get_or_init(|| Rc::new(RefCell::new(party))));
        let has_clock = Cell::new(scripts.program().rulesets[ruleset].declares_clock);
        LuaRules { scripts, ruleset, party, has_clock, known: RefCell::default(), held: Cell::default() }
    }

    fn definition(&self) -> &RulesetDefinition {
        &self.scripts.program().rulesets[self.ruleset]
    }

    fn round_end(&self, battle: &Battle) -> i64 {
        i64::from(battle.round) * self.definition().round_ms
    }

    fn ask_next(&self, battle: &mut Battle) -> FaultResult<Option<Next>> {
        let (callback, now) = (self.definition().next_actor, battle.time);
        self.scripts.vm()?.with_battle(battle, Some(callback), None, |vm| {
            let (actor, time): (LuaValue, LuaValue) = vm.call(callback.0, battle_handle())?;
            let actor = (!actor.is_nil()).then(|| arguments::actor(&actor, "the returned actor")).transpose()?;
            if time.is_nil() {
                return Ok(actor.is_some().then_some(Next { actor, time: now }));
            }
            self.has_clock.set(true);
            // A wait must move the clock, or it would never end.
            let time = arguments::amount(&time, "the returned time", now + i64::from(actor.is_none()))?;
            Ok(Some(Next { actor, time }))
        })
    }

    fn ask_auto(vm: &Vm, id: u32, actor: ActorId) -> crate::script::sandbox::error::BindResult<Option<Action>> {
        match call_on(vm, id, actor, ())? {
            LuaValue::Nil => Ok(None),
            action => returned_action(vm, actor, &action).map(Some),
        }
    }
}

impl Ruleset for LuaRules {
    fn vocabulary(&self) -> &Vocabulary {
        &self.definition().vocabulary
    }

    fn key(&self, template: Template) -> &str {
        self.scripts.program().key_of(template)
    }

    fn name(&self, template: Template) -> &str {
        self.scripts.program().creature(template).map_or("", |creature| &creature.name)
    }

    fn create_actor(&self, battle: &Battle, template: Template, side: Side) -> Actor {
        let program = self.scripts.program();
        let hero = self.party.borrow().heroes.get(battle.actors.len()).map(|hero| hero.actor(program));
        let mut actor = hero.unwrap_or_else(|| Hero::new(program, template, None).actor(program));
        actor.side = side;
        actor
    }

    fn begin(&self, _: &mut Battle) -> FaultResult {
        Ok(())
    }

    fn open_round(&self, _: &mut Battle) -> FaultResult {
        Ok(())
    }

    fn next_actor(&self, battle: &mut Battle) -> FaultResult<Option<ActorId>> {
        loop {
            let next = match self.held.take() {
                Some(held) => Some(held),
                None => self.ask_next(battle)?,
            };
            // The callback may have dealt damage, with all that follows from it.
            battle.settle()?;
            let Some(next) = next.filter(|_| battle.outcome().is_none()) else { return Ok(None) };
            battle.time = next.time.min(self.round_end(battle));
            if next.time >= self.round_end(battle) {
                self.held.set(Some(next));
                return Ok(None);
            } else if next.actor.is_some() {
                return Ok(next.actor);
            }
        }
    }

    fn close_round(&self, battle: &mut Battle) -> FaultResult {
        // A ruleset that never gives a time has no clock to wind on.
        if battle.time > 0 {
            battle.time = self.round_end(battle);
        }
        Ok(())
    }

    fn takes_orders(&self, _: &Battle, _: ActorId) -> bool {
        true
    }

    fn objection(&self, battle: &mut Battle, actor: ActorId, action: &Action) -> FaultResult<Option<String>> {
        self.judge(battle, actor, action)
    }

    fn orders(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Vec<Value>> {
        self.list_orders(battle, actor)
    }

    fn auto(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Action> {
        let callback = self.definition().auto;
        let action =
            self.scripts.look(battle, Some(callback), Some(hero), |vm| Self::ask_auto(vm, callback.0, hero))?;
        Ok(action.unwrap_or(Action::WAIT))
    }

    fn novice(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Action> {
        self.slip(battle, hero)?.map_or_else(|| self.auto(battle, hero), Ok)
    }

    fn lists(&self, battle: &mut Battle, actor: ActorId, action: &Action) -> FaultResult<bool> {
        let was_judged = self.definition().strict && matches!(action.kind, ActionKind::Custom(_));
        Ok(was_judged || self.is_listed(battle, actor, action)?)
    }

    fn choose(&self, battle: &mut Battle, aimed: &mut AimedAction) -> FaultResult<bool> {
        let actor = aimed.actor;
        // A hero who could not be asked as the round opened, or whose order was dropped, loses the turn.
        if battle[actor].side == Side::Party
            && !battle[actor].is_charmed
            && self.vocabulary().timing == OrderTiming::RoundStart
        {
            return Ok(false);
        }
        let callback = self.definition().auto;
        let action = self
            .scripts
            .vm()?
            .with_battle(battle, Some(callback), Some(actor), |vm| Self::ask_auto(vm, callback.0, actor))?;
        battle.explain_choice(actor, |_| format!("was told by {}", self.scripts.program().cite(callback)));
        let Some(action) = action else { return Ok(false) };
        aimed.action = action;
        battle.aim(aimed)
    }

    fn reach(&self, action: &Action) -> Reach {
        self.with_known(action, |known| known.reach)
    }

    fn aim(&self, battle: &mut Battle, aimed: &mut AimedAction) -> FaultResult<bool> {
        let reach = self.reach(&aimed.action);
        Ok((aimed.action.aim == Aim::Open && reach.shape.is_none()) || battle.aim_within(aimed, reach))
    }

    fn perform(&self, battle: &mut Battle, aimed: &AimedAction) -> FaultResult {
        let (callback, first) = (self.definition().perform, battle.events.len());
        let perform = |vm: &Vm| vm.call_with_action(callback.0, aimed.actor, aimed).map(drop);
        self.scripts.vm()?.with_battle(battle, Some(callback), Some(aimed.actor), perform)?;
        let is_undeclared = self.reach(&aimed.action).shape.is_none();
        if let Some(id) = battle.current_action().filter(|_| is_undeclared) {
            actions::note_reached(battle, id, first);
        }
        Ok(())
    }

    fn strike(&self, battle: &mut Battle, strike: Strike) -> FaultResult<i64> {
        let callback = self.definition().strike.ok_or("this ruleset has no `strike`; give it one, or use `damage`")?;
        let element = strike.element.and_then(|element| self.vocabulary().elements.get(usize::from(element)));
        let target = battle.actor_value(strike.target);
        let blow = json!({ "target": target, "kind": strike.kind.name(), "power": strike.power, "element": element });
        self.scripts.vm()?.with_battle(battle, Some(callback), Some(strike.source), |vm| {
            let lost = call_on(vm, callback.0, strike.source, vm.shared().import(vm.lua(), &blow)?)?;
            Ok(arguments::amount(&lost, "the returned HP lost", 0)?)
        })
    }

    fn order_upcoming(&self, battle: &mut Battle, waiting: &mut Vec<ActorId>) -> FaultResult {
        let Some(callback) = self.definition().upcoming else { return Ok(()) };
        *waiting = self.scripts.look(battle, Some(callback), None, |vm| {
            let list: LuaValue = vm.call(callback.0, battle_handle())?;
            let list = list.as_table().ok_or("`upcoming` must return a list of actors")?;
            list.sequence_values().map(|actor| Ok(arguments::actor(&actor?, "each of `upcoming`")?)).collect()
        })?;
        waiting.retain(|actor| battle.is_standing(*actor));
        Ok(())
    }

    fn gear(&self, battle: &Battle, actor: ActorId) -> Vec<String> {
        with_hero(&self.party.borrow(), self.scripts.program(), battle, actor, |hero| hero.gear.clone())
    }

    fn is_guarding(&self, battle: &Battle, actor: ActorId) -> bool {
        self.definition().guard.is_some_and(|status| battle[actor].has(status))
    }

    fn target_priority(&self, battle: &Battle, actor: ActorId, rule: TargetRule) -> i64 {
        let (definition, program) = (self.definition(), self.scripts.program());
        match (rule, &definition.healer) {
            (TargetRule::HighestAttack, _) => definition.attack_stat.map_or(0, |slot| battle[actor].stats[slot]),
            (_, Healer::Stat(slot)) => battle[actor].stats[*slot],
            (_, Healer::Skills(skills)) => with_hero(&self.party.borrow(), program, battle, actor, |hero| {
                let heals = hero.known_skills(program).iter().any(|known| skills.iter().any(|it| it == known));
                battle[actor].mp + if heals { MAX_POINTS + 1 } else { 0 }
            }),
        }
    }

    fn pay(&self, battle: &mut Battle) -> FaultResult<Spoils> {
        self.pay_victory(battle)
    }

    fn item_name(&self, item: &Value, _: Option<&str>) -> Result<String, String> {
        let name = item.as_str().ok_or("this ruleset takes items by name")?;
        self.definition().party.check_item(name).map(|()| name.to_owned())
    }

    fn give(&self, item: &Value, count: i64, from: Option<&str>) -> Result<(), String> {
        self.item_name(item, from).map(|name| self.party.borrow_mut().stock(&name, count))
    }

    fn take(&self, item: &Value, count: i64, from: Option<&str>) -> Result<i64, String> {
        let (name, mut party) = (self.item_name(item, from)?, self.party.borrow_mut());
        let taken = party.bag.get(&name).map_or(0, |held| count.min(*held));
        party.stock(&name, -taken);
        Ok(taken)
    }

    fn learn(&self, battle: &mut Battle, hero: ActorId, what: &Value, _: Option<&str>) -> Result<bool, String> {
        self.teach(battle, hero, what.as_str().ok_or("this ruleset takes skills by name")?)
    }

    fn grow(&self, battle: &mut Battle, hero: ActorId, stat: &str, amount: i64) -> Result<(), String> {
        self.raise_for_good(battle, hero, stat, amount)
    }

    fn bag(&self) -> Vec<(String, i64)> {
        self.party.borrow().bag.clone().into_iter().collect()
    }

    fn gold(&self) -> i64 {
        self.party.borrow().gold
    }

    fn has_clock(&self) -> bool {
        self.has_clock.get()
    }

    fn read_action(&self, _: &Actor, fields: &Fields, _: Option<&str>) -> Result<Action, String> {
        self.number_action(fields, None)
    }

    fn name_action(&self, action: Action, name: &str) -> Result<Action, String> {
        self.renamed(action, name)
    }

    fn write_action(&self, action: &Action) -> Fields {
        self.with_known(action, |known| {
            let name = known.own_name.iter().map(|name| ("name".to_owned(), name.as_str().into()));
            known.fields.clone().into_iter().chain(name).collect()
        })
    }

    fn action_text(&self, action: &Action) -> Option<Rc<str>> {
        let text = || serde_json::to_string(&self.write_action(action)).unwrap_or_default().into();
        let is_known = matches!(action.kind, ActionKind::Custom(_));
        is_known.then(|| self.with_known(action, |known| Rc::clone(known.text.get_or_init(text))))
    }

    fn label(&self, _: &Battle, aimed: &AimedAction) -> Label {
        self.with_known(&aimed.action, |known| {
            let usual = self.usual_label(&known.fields);
            Label { name: known.own_name.clone().unwrap_or(usual.name), ..usual }
        })
    }

    fn describe(&self, battle: &mut Battle) -> FaultResult<Vec<String>> {
        let stacks = Vec::from_iter(self.bag().iter().map(|(item, count)| format!("{item} x{count}")));
        let bag = (!stacks.is_empty()).then(|| format!("Bag: {}", stacks.join(", ")));
        let Some(callback) = self.definition().describe else { return Ok(Vec::from_iter(bag)) };
        self.scripts.look(battle, Some(callback), None, |vm| {
            let lines = displayed(vm, &vm.call(callback.0, battle_handle())?)?;
            let lines = data::list(&lines).unwrap_or(std::slice::from_ref(&lines));
            Ok(lines.iter().filter_map(|line| Some(line.as_str()?.to_owned())).chain(bag).collect())
        })
    }
}
