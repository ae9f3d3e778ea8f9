//! A ruleset written in Lua, as the kernel sees one.

mod actions;
mod clock;
mod display;
mod orders;
mod origins;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::Value as LuaValue;
use serde_json::{Value, json};

use self::actions::KnownActions;
use self::clock::NextTurn;
use super::party::FightingParty;
use super::scripts::Scripts;
use crate::battle::{
    Action, ActionKind, Actor, ActorId, Aim, AimedAction, Battle, FaultResult, Fields, Label, MapDetails, OrderDetails,
    OrderTiming, Reach, Reason, Ruleset, Side, Spoils, StatStep, Status, Strike, TargetRule, Template, Vocabulary,
};
use crate::script::api::bind::arguments;
use crate::script::declarations::program::RulesetDefinition;
use crate::script::sandbox::handles::battle_handle;

pub(crate) struct LuaRules {
    scripts: Rc<Scripts>,
    party: FightingParty,
    /// Whether the ruleset has declared a clock, or has given a time in this fight.
    has_clock: Cell<bool>,
    known_actions: RefCell<KnownActions>,
    /// A turn that `next_actor` has given, and that falls in a later round.
    postponed_turn: Cell<Option<NextTurn>>,
}

impl LuaRules {
    pub(crate) fn new(party: FightingParty) -> LuaRules {
        LuaRules {
            scripts: Rc::clone(&party.scripts),
            has_clock: Cell::new(party.definition().declares_clock),
            party,
            known_actions: RefCell::default(),
            postponed_turn: Cell::default(),
        }
    }

    fn definition(&self) -> &RulesetDefinition {
        self.party.definition()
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
        self.party.name(template)
    }

    fn create_actor(&self, battle: &Battle, template: Template, side: Side) -> Actor {
        self.party.create_actor(battle, template, side)
    }

    fn stat_origin(&self, battle: &Battle, actor: ActorId, slot: usize) -> Vec<StatStep> {
        self.party.stat_origin(battle, actor, slot)
    }

    fn cite_action(&self, battle: &Battle, aimed: &AimedAction) -> Option<Reason> {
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

    fn unlisted_actions(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Vec<Action>> {
        self.declared_actions_of(battle, actor)
    }

    fn field_actions(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Vec<Action>> {
        self.orders_for_friends(battle, hero)
    }

    fn auto(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Action> {
        self.scripts.ask_auto_for_order(battle, self.definition().auto, hero)
    }

    fn novice(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Action> {
        let escape_kind = if self.definition().actions.is_empty() { None } else { Some("escape") };
        match battle.novice_slip(hero, escape_kind)? {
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
        let action = self.scripts.ask_auto_for_turn(battle, self.definition().auto, actor)?;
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
        let has_declared_reach = self.reach(&aimed.action).shape.is_some();
        // `before_affected` has spared the target. `perform` would take that for no aim, and pick a target itself.
        if !has_declared_reach && aimed.single && aimed.targets.is_empty() {
            return Ok(());
        }
        let callback = self.definition().perform;
        let first_event = battle.events.len();
        let has_failed = self.scripts.run_hook(battle, callback, aimed.actor, |vm| {
            let returned: LuaValue = vm.call_with_action(callback, aimed.actor, aimed)?;
            Ok(returned.as_string().is_some_and(|text| *text == "failed"))
        })?;
        if has_failed {
            battle.mark_action_failed();
        }
        let Some(id) = battle.current_action() else { return Ok(()) };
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
        self.party.gear(battle, actor)
    }

    fn fallen_status(&self) -> Option<Status> {
        self.definition().fallen
    }

    fn is_guarding(&self, battle: &Battle, actor: ActorId) -> bool {
        self.definition().guard.is_some_and(|status| battle[actor].has(status))
    }

    fn target_priority(&self, battle: &Battle, actor: ActorId, rule: TargetRule) -> i64 {
        self.party.target_priority(battle, actor, rule)
    }

    fn pay(&self, battle: &mut Battle) -> FaultResult<Spoils> {
        self.party.pay_victory(battle, Spoils::default())
    }

    fn item_name(&self, item: &Value, _: Option<&str>) -> Result<String, String> {
        self.party.item_name(item)
    }

    fn give(&self, item: &Value, count: i64, _: Option<&str>) -> Result<(), String> {
        self.party.give(item, count)
    }

    fn take(&self, item: &Value, count: i64, _: Option<&str>) -> Result<i64, String> {
        Ok(self.party.take(&self.party.item_name(item)?, count))
    }

    fn learn(&self, battle: &mut Battle, hero: ActorId, what: &Value, _: Option<&str>) -> Result<bool, String> {
        self.party.teach(battle, hero, what)
    }

    fn grow(&self, battle: &mut Battle, hero: ActorId, stat: &str, amount: i64) -> Result<(), String> {
        self.party.raise_for_good(battle, hero, stat, amount)
    }

    fn order_details(&self, battle: &mut Battle, actor: ActorId, order: &Value) -> FaultResult<OrderDetails> {
        self.details_of(battle, actor, order)
    }

    fn map_details(&self, battle: &mut Battle) -> FaultResult<MapDetails> {
        self.ask_for_map(battle)
    }

    fn bag(&self) -> Vec<(String, i64)> {
        self.party.bag()
    }

    fn gold(&self) -> i64 {
        self.party.gold()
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
        self.party.describe(battle)
    }
}
