//! A ruleset written in Lua, as the kernel sees one.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::Value as LuaValue;
use rand_pcg::rand_core::Rng;
use serde_json::Value;

use super::bind::arguments;
use super::driving::displayed;
use super::handles::battle_handle;
use super::hooks::{call_on, returned_action};
use super::program::RulesetDefinition;
use super::{Scripts, data};
use crate::battle::{
    Action, ActionKind, Actor, ActorId, Aim, AimedAction, Battle, Fields, Label, Played, Ruleset, Side, Spoils,
    TargetRule, Template, Vocabulary,
};

/// Actions are kept outside the VM, so its memory limit does not cover them.
const MAX_ACTION_BYTES: usize = 8 << 20;
/// When an action has several keys, one of these names its kind.
const COMMON_KINDS: [&str; 3] = ["attack", "spell", "item"];

/// A novice gives one order in this many at random, and leaves the others to the ruleset's `auto`.
const NOVICE_SLIPS: usize = 3;

pub(crate) struct LuaRules {
    scripts: Rc<Scripts>,
    ruleset: usize,
    party_level: Option<i64>,
    /// The action tables of this fight, by [`Action::subject`].
    actions: RefCell<Vec<Fields>>,
    action_bytes: Cell<usize>,
    /// What falls in a later round.
    held: Cell<Option<Next>>,
}

/// What `next_actor` answered: a turn or, with no actor, only a time at which to ask again.
#[derive(Clone, Copy)]
struct Next {
    actor: Option<ActorId>,
    time: i64,
}

/// The kind and the name of an action table of any ruleset.
pub(super) fn label_of(fields: &Fields) -> Label {
    let common = COMMON_KINDS.iter().find_map(|kind| fields.get_key_value(*kind));
    // In `{ walk = true, dx = 3 }` the number is a detail of the action.
    let verb = || fields.iter().min_by_key(|(key, value)| (!(value.is_string() || **value == true), *key));
    let Some((kind, subject)) = common.or_else(verb) else { return Label::default() };
    let name = match subject {
        Value::String(name) => name.clone(),
        Value::Number(number) => format!("{kind} {number}"),
        _ => kind.clone(),
    };
    Label { kind: kind.clone(), name, parts: Vec::new() }
}

/// Whom a listed order may be aimed at; nobody if it does not say.
fn listed_targets(order: &Value) -> &[Value] {
    order.get("target").map(std::slice::from_ref).or(order["targets"].as_array().map(Vec::as_slice)).unwrap_or_default()
}

impl LuaRules {
    /// `scripts` must come from the pool of a Lua fight. `party_level` replaces the level of the party's creatures.
    pub(crate) fn new(scripts: Rc<Scripts>, party_level: Option<i64>) -> LuaRules {
        let ruleset = scripts.pool.ruleset.unwrap_or_default();
        let (actions, action_bytes, held) = Default::default();
        LuaRules { scripts, ruleset, party_level, actions, action_bytes, held }
    }

    fn definition(&self) -> &RulesetDefinition {
        &self.scripts.program().rulesets[self.ruleset]
    }

    fn round_end(&self, battle: &Battle) -> i64 {
        i64::from(battle.round) * self.definition().round_ms
    }

    fn ask_next(&self, battle: &mut Battle) -> Played<Option<Next>> {
        let (callback, now) = (self.definition().next_actor, battle.time);
        self.scripts.vm()?.with_battle(battle, Some(callback), None, |vm| {
            let (actor, time): (LuaValue, LuaValue) = vm.call(callback.0, battle_handle())?;
            let actor = (!actor.is_nil()).then(|| arguments::actor(&actor, "the returned actor")).transpose()?;
            if time.is_nil() {
                return Ok(actor.is_some().then_some(Next { actor, time: now }));
            }
            // A wait must move the clock, or it would never end.
            let time = arguments::amount(&time, "the returned time", now + i64::from(actor.is_none()))?;
            Ok(Some(Next { actor, time }))
        })
    }

    fn ask_auto(vm: &super::vm::Vm, id: u32, actor: ActorId) -> super::error::BindResult<Option<Action>> {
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

    fn create_actor(&self, _: &Battle, template: Template, side: Side) -> Actor {
        let creature = self.scripts.program().creature(template);
        let mut actor = creature.map_or_else(|| Actor::new(template, side, 1), |creature| creature.actor.clone());
        actor.level = self.party_level.filter(|_| side == Side::Party).unwrap_or(actor.level);
        (actor.template, actor.side) = (template, side);
        actor
    }

    fn begin(&self, _: &mut Battle) -> Played {
        Ok(())
    }

    fn open_round(&self, _: &mut Battle) -> Played {
        Ok(())
    }

    fn next_actor(&self, battle: &mut Battle) -> Played<Option<ActorId>> {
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

    fn close_round(&self, battle: &mut Battle) -> Played {
        // A ruleset that never gives a time has no clock to wind on.
        if battle.time > 0 {
            battle.time = self.round_end(battle);
        }
        Ok(())
    }

    fn can_act(&self, _: &Battle, _: ActorId) -> bool {
        true
    }

    fn takes_orders(&self, _: &Battle, _: ActorId) -> bool {
        true
    }

    fn objection(&self, battle: &mut Battle, actor: ActorId, action: &Action) -> Played<Option<String>> {
        let Some(callback) = self.definition().can else { return Ok(None) };
        let action = Value::Object(battle.write_action(action));
        self.scripts.look(battle, Some(callback), Some(actor), |vm| {
            let (ok, why): (bool, Option<String>) =
                call_on(vm, callback.0, actor, vm.shared().import(vm.lua(), &action)?)?;
            Ok((!ok).then(|| why.unwrap_or_else(|| "the ruleset does not allow it".to_owned())))
        })
    }

    fn orders(&self, battle: &mut Battle, actor: ActorId) -> Played<Vec<Value>> {
        let callback = self.definition().orders;
        self.scripts.look(battle, Some(callback), Some(actor), |vm| {
            let orders = vm.shared().export(&call_on(vm, callback.0, actor, ())?, "orders")?;
            let orders = data::list(&orders).ok_or("`orders` must return a list of actions")?;
            let labelled = orders.iter().map(|order| {
                let mut fields = data::record(order.clone(), "an order")?;
                let label = label_of(&Action::own_keys(fields.clone()));
                fields.entry("kind").or_insert(label.kind.into());
                fields.entry("name").or_insert(label.name.into());
                Ok(Value::Object(fields))
            });
            labelled.collect()
        })
    }

    fn auto(&self, battle: &mut Battle, hero: ActorId) -> Played<Action> {
        let callback = self.definition().auto;
        let action =
            self.scripts.look(battle, Some(callback), Some(hero), |vm| Self::ask_auto(vm, callback.0, hero))?;
        Ok(action.unwrap_or(Action::WAIT))
    }

    fn novice(&self, battle: &mut Battle, hero: ActorId) -> Played<Action> {
        let below = |battle: &mut Battle, count: usize| battle.streams.player.next_u32() as usize % count.max(1);
        let orders = if below(battle, NOVICE_SLIPS) == 0 { self.orders(battle, hero)? } else { Vec::new() };
        let slip = orders.get(below(battle, orders.len())).and_then(|order| {
            let (mut fields, targets) = (order.as_object()?.clone(), listed_targets(order));
            fields.extend(targets.get(below(battle, targets.len())).map(|target| ("target".into(), target.clone())));
            battle.read_action(hero, fields, None).ok()
        });
        match slip {
            Some(slip) if battle.objection(hero, &slip)?.is_none() => Ok(slip),
            _ => self.auto(battle, hero),
        }
    }

    fn lists(&self, battle: &mut Battle, actor: ActorId, action: &Action) -> Played<bool> {
        let (orders, wanted) = (self.orders(battle, actor)?, Action::own_keys(battle.write_action(action)));
        Ok(orders.iter().any(|order| {
            let targets = listed_targets(order);
            let is_among = |target| battle.read_aim(target) == Ok(action.aim);
            order.as_object().is_some_and(|fields| Action::own_keys(fields.clone()) == wanted)
                && (targets.is_empty() || action.aim == Aim::Open || targets.iter().any(is_among))
        }))
    }

    fn choose(&self, battle: &mut Battle, actor: ActorId) -> Played<Option<AimedAction>> {
        let callback = self.definition().auto;
        let action = self
            .scripts
            .vm()?
            .with_battle(battle, Some(callback), Some(actor), |vm| Self::ask_auto(vm, callback.0, actor))?;
        battle.explain_choice(actor, |_| format!("was told by {}", self.scripts.program().cite(callback)));
        action.map_or(Ok(None), |action| battle.aim(actor, action))
    }

    fn aim(&self, battle: &mut Battle, actor: ActorId, action: Action) -> Played<Option<AimedAction>> {
        Ok(match action.aim {
            Aim::Open => Some(AimedAction::untargeted(actor, action)),
            _ => battle.aim_within(actor, action, self.reach(&action)),
        })
    }

    fn perform(&self, battle: &mut Battle, aimed: &AimedAction) -> Played {
        let callback = self.definition().perform;
        let perform = |vm: &super::vm::Vm| vm.call_with_action(callback.0, aimed.actor, aimed).map(drop);
        self.scripts.vm()?.with_battle(battle, Some(callback), Some(aimed.actor), perform)
    }

    fn target_priority(&self, battle: &Battle, actor: ActorId, rule: TargetRule) -> i64 {
        let attack = self.vocabulary().stats.iter().position(|stat| stat.name.starts_with("attack"));
        match rule {
            TargetRule::HighestAttack => attack.map_or(0, |slot| battle[actor].stats[slot]),
            _ => battle[actor].mp,
        }
    }

    fn pay(&self, battle: &mut Battle) -> Played<Spoils> {
        let mut spoils = Spoils::default();
        battle.review_spoils(&mut spoils).map(|()| spoils)
    }

    fn read_action(&self, _: &Actor, fields: &Fields, _: Option<&str>) -> Result<Action, String> {
        let mut actions = self.actions.borrow_mut();
        // Most fights repeat a few actions, so a recent one is likely to be the same.
        let recent = actions.iter().enumerate().rev().take(8).find(|(_, known)| *known == fields);
        if let Some((subject, _)) = recent {
            return Ok(Action::new(ActionKind::Custom(0), subject as u32));
        }
        self.action_bytes.set(self.action_bytes.get() + serde_json::to_string(fields).map_or(0, |text| text.len()));
        if fields.is_empty() {
            return Err("an action needs a key that says what to do".to_owned());
        } else if self.action_bytes.get() > MAX_ACTION_BYTES {
            return Err(format!("past the limit of {} MiB of actions in one fight", MAX_ACTION_BYTES >> 20));
        }
        actions.push(fields.clone());
        Ok(Action::new(ActionKind::Custom(0), actions.len() as u32 - 1))
    }

    fn write_action(&self, action: &Action) -> Fields {
        self.actions.borrow().get(action.subject as usize).cloned().unwrap_or_default()
    }

    fn label(&self, _: &Battle, aimed: &AimedAction) -> Label {
        self.actions.borrow().get(aimed.action.subject as usize).map(label_of).unwrap_or_default()
    }

    fn describe(&self, battle: &mut Battle) -> Played<Vec<String>> {
        let Some(callback) = self.definition().describe else { return Ok(Vec::new()) };
        self.scripts.look(battle, Some(callback), None, |vm| {
            let lines = displayed(vm, &vm.call(callback.0, battle_handle())?)?;
            let lines = data::list(&lines).unwrap_or(std::slice::from_ref(&lines));
            Ok(lines.iter().filter_map(|line| Some(line.as_str()?.to_owned())).collect())
        })
    }
}
