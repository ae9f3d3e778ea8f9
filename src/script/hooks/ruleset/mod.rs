//! A ruleset written in Lua, as the kernel sees one.

mod actions;
mod clock;
mod gains;
mod orders;
mod origins;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::Value as LuaValue;
use serde_json::{Value, json};

use self::actions::KnownActions;
use self::clock::NextTurn;
use super::scripts::{Scripts, Writes};
use super::vm::Vm;
use crate::battle::{
    Action, ActionKind, Actor, ActorId, Aim, AimedAction, Battle, FaultResult, Fields, Label, MAX_POINTS, OrderTiming,
    Reach, Ruleset, Side, Spoils, StatStep, Strike, TargetRule, Template, Vocabulary,
};
use crate::script::api::bind::arguments;
use crate::script::api::party::{Hero, LuaParty};
use crate::script::declarations::program::{Healer, RulesetDefinition};
use crate::script::sandbox::data;
use crate::script::sandbox::error::BindResult;
use crate::script::sandbox::handles::battle_handle;

pub(crate) struct LuaRules {
    scripts: Rc<Scripts>,
    /// An index of `Program::rulesets`.
    ruleset: usize,
    party: Rc<RefCell<LuaParty>>,
    /// Whether the ruleset has declared a clock, or has given a time in this fight.
    has_clock: Cell<bool>,
    known_actions: RefCell<KnownActions>,
    /// A turn that `next_actor` has given, and that falls in a later round.
    postponed_turn: Cell<Option<NextTurn>>,
}

impl LuaRules {
    /// `scripts` must come from the pool of a Lua fight.
    pub(crate) fn new(scripts: Rc<Scripts>, party: LuaParty) -> LuaRules {
        let ruleset = scripts.pool.ruleset.unwrap_or_default();
        let party = Rc::clone(scripts.party.get_or_init(|| Rc::new(RefCell::new(party))));
        let has_clock = Cell::new(scripts.program().rulesets[ruleset].declares_clock);
        LuaRules {
            scripts,
            ruleset,
            party,
            has_clock,
            known_actions: RefCell::default(),
            postponed_turn: Cell::default(),
        }
    }

    fn definition(&self) -> &RulesetDefinition {
        &self.scripts.program().rulesets[self.ruleset]
    }

    fn ask_auto(&self, vm: &Vm, actor: ActorId) -> BindResult<Option<Action>> {
        match vm.call_on(self.definition().auto, actor, ())? {
            LuaValue::Nil => Ok(None),
            table => Ok(Some(vm.read_action(actor, &table)?)),
        }
    }

    /// Runs `read` on the hero or the creature that `actor` is.
    fn with_hero<T>(&self, battle: &Battle, actor: ActorId, read: impl FnOnce(&Hero) -> T) -> T {
        self.party.borrow().with_hero(self.scripts.program(), battle, actor, read)
    }

    /// How strongly the `healer` target rule prefers `actor`.
    fn healer_priority(&self, battle: &Battle, actor: ActorId) -> i64 {
        let healing_skills = match &self.definition().healer {
            Healer::Stat(slot) => return battle[actor].stats[*slot],
            Healer::Skills(skills) => skills,
        };
        let can_heal = self.with_hero(battle, actor, |hero| {
            let known_skills = hero.known_skills(self.scripts.program());
            healing_skills.iter().any(|skill| known_skills.contains(&skill.as_str()))
        });
        // Whoever can heal comes before everyone else, and MP decides the rest.
        if can_heal { MAX_POINTS + 1 + battle[actor].mp } else { battle[actor].mp }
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
        let seat = battle.actors.len();
        let mut actor = match self.party.borrow().heroes.get(seat) {
            Some(hero) => hero.actor(program),
            None => Hero::new(program, template, None).actor(program),
        };
        actor.side = side;
        actor
    }

    fn stat_origin(&self, battle: &Battle, actor: ActorId, slot: usize) -> Vec<StatStep> {
        self.steps_to_stat(battle, actor, slot)
    }

    fn cite_action(&self, battle: &Battle, aimed: &AimedAction) -> Option<String> {
        self.cite_declaration(battle, aimed)
    }

    fn begin(&self, _: &mut Battle) -> FaultResult {
        Ok(())
    }

    fn open_round(&self, _: &mut Battle) -> FaultResult {
        Ok(())
    }

    fn next_actor(&self, battle: &mut Battle) -> FaultResult<Option<ActorId>> {
        self.advance_to_next_turn(battle)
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

    fn judges_listed_moves(&self) -> bool {
        self.definition().can.is_some()
    }

    fn listed_move_objection(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        action: &Action,
    ) -> FaultResult<Option<String>> {
        self.ask_can(battle, actor, action)
    }

    fn orders(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Vec<Value>> {
        self.list_orders(battle, actor)
    }

    fn auto(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Action> {
        let callback = self.definition().auto;
        let action =
            self.scripts.look(battle, Writes::Noted, Some(callback), Some(hero), |vm| self.ask_auto(vm, hero))?;
        Ok(action.unwrap_or(Action::WAIT))
    }

    fn novice(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Action> {
        match self.novice_slip(battle, hero)? {
            Some(slip) => Ok(slip),
            None => self.auto(battle, hero),
        }
    }

    fn lists(&self, battle: &mut Battle, actor: ActorId, action: &Action) -> FaultResult<bool> {
        // A strict ruleset has already refused any action of its own that it does not list.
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
        let action = self.scripts.run_hook(battle, callback, actor, |vm| self.ask_auto(vm, actor))?;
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
        let needs_no_target = aimed.action.aim == Aim::Open && reach.shape.is_none();
        Ok(needs_no_target || battle.aim_within(aimed, reach))
    }

    fn perform(&self, battle: &mut Battle, aimed: &AimedAction) -> FaultResult {
        let callback = self.definition().perform;
        let first_event = battle.events.len();
        let has_failed = self.scripts.run_hook(battle, callback, aimed.actor, |vm| {
            let returned: LuaValue = vm.call_with_action(callback, aimed.actor, aimed)?;
            Ok(returned.as_string().is_some_and(|text| *text == "failed"))
        })?;
        let Some(id) = battle.current_action() else { return Ok(()) };
        battle.aimed_actions[id.0 as usize].has_failed = has_failed;
        let has_declared_reach = self.reach(&aimed.action).shape.is_some();
        if !has_declared_reach {
            actions::infer_targets(battle, id, first_event);
        }
        Ok(())
    }

    fn strike(&self, battle: &mut Battle, strike: Strike) -> FaultResult<i64> {
        let callback = self.definition().strike.ok_or("this ruleset has no `strike`; give it one, or use `damage`")?;
        let element = strike.element.and_then(|element| self.vocabulary().elements.get(usize::from(element)));
        let target = battle.actor_value(strike.target);
        let blow = json!({ "target": target, "kind": strike.kind.name(), "power": strike.power, "element": element });
        self.scripts.run_hook(battle, callback, strike.source, |vm| {
            let lost = vm.call_on(callback, strike.source, vm.import(&blow)?)?;
            Ok(arguments::amount(&lost, "the returned HP lost", 0)?)
        })
    }

    fn order_upcoming(&self, battle: &mut Battle, waiting: &mut Vec<ActorId>) -> FaultResult {
        let Some(callback) = self.definition().upcoming else { return Ok(()) };
        *waiting = self.scripts.read_only(battle, Some(callback), None, |vm| {
            let returned: LuaValue = vm.call(callback, battle_handle())?;
            let list = returned.as_table().ok_or("`upcoming` must return a list of actors")?;
            let mut upcoming = Vec::new();
            for item in list.sequence_values() {
                upcoming.push(arguments::actor(&item?, "each of `upcoming`")?);
            }
            Ok(upcoming)
        })?;
        waiting.retain(|actor| battle.is_standing(*actor));
        Ok(())
    }

    fn gear(&self, battle: &Battle, actor: ActorId) -> Vec<String> {
        self.with_hero(battle, actor, |hero| hero.gear.clone())
    }

    fn is_guarding(&self, battle: &Battle, actor: ActorId) -> bool {
        self.definition().guard.is_some_and(|status| battle[actor].has(status))
    }

    fn target_priority(&self, battle: &Battle, actor: ActorId, rule: TargetRule) -> i64 {
        match rule {
            TargetRule::HighestAttack => self.definition().attack_stat.map_or(0, |slot| battle[actor].stats[slot]),
            _ => self.healer_priority(battle, actor),
        }
    }

    fn pay(&self, battle: &mut Battle) -> FaultResult<Spoils> {
        self.pay_victory(battle)
    }

    fn item_name(&self, item: &Value, _: Option<&str>) -> Result<String, String> {
        let name = item.as_str().ok_or("this ruleset takes items by name")?;
        self.definition().party.check_item(name)?;
        Ok(name.to_owned())
    }

    fn give(&self, item: &Value, count: i64, from: Option<&str>) -> Result<(), String> {
        let name = self.item_name(item, from)?;
        self.party.borrow_mut().stock(&name, count);
        Ok(())
    }

    fn take(&self, item: &Value, count: i64, from: Option<&str>) -> Result<i64, String> {
        let name = self.item_name(item, from)?;
        let mut party = self.party.borrow_mut();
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
            let mut fields = known.fields.clone();
            if let Some(name) = &known.own_name {
                fields.insert("name".to_owned(), name.as_str().into());
            }
            fields
        })
    }

    fn action_text(&self, action: &Action) -> Option<Rc<str>> {
        if !matches!(action.kind, ActionKind::Custom(_)) {
            return None;
        }
        let write_text = || serde_json::to_string(&self.write_action(action)).unwrap_or_default().into();
        Some(self.with_known(action, |known| Rc::clone(known.text.get_or_init(write_text))))
    }

    fn label(&self, _: &Battle, aimed: &AimedAction) -> Label {
        self.with_known(&aimed.action, |known| {
            let usual = self.usual_label(&known.fields);
            Label { name: known.own_name.clone().unwrap_or(usual.name), ..usual }
        })
    }

    fn describe(&self, battle: &mut Battle) -> FaultResult<Vec<String>> {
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
