//! The rules as the kernel plays them: [`Retail`] implements `Ruleset`, and hands each call to one file here.
//!
//! ```text
//! Vahn is ordered to attack Gimard with the arrows UDU:
//!   orders.rs    checks that the arrows fit his gauge
//!   round.rs     gives him the turn when his initiative is the highest left
//!   aim.rs       picks a new target if Gimard has fallen
//!   queues.rs    turns UDU into two swings and Somersault
//!   strike.rs    rolls each hit with `formula::melee`, and takes the total from Gimard's HP
//!   gains.rs     pays EXP, gold and the drop when no monster is left
//! ```

mod accessories;
mod action_tables;
mod afflict;
mod aim;
mod auto;
mod cast;
mod consume;
mod gains;
mod gambles;
mod memory;
mod menu;
mod monster_turn;
mod one_offs;
mod orders;
mod origins;
mod prepared;
mod queues;
mod round;
mod scripted_strike;
pub(super) mod seat;
mod stand_ins;
mod strike;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use serde_json::Value;

pub(crate) use auto::Rankings;
use memory::Memory;
pub(crate) use prepared::{Capture, Conditions, PreparedFight, VOCABULARY};
use seat::{Command, RetailActor};

use super::content::{Content, Monster};
use super::formula::order::Advantage;
use super::formula::{escape, gauges};
use super::party::Party;
use super::terms::{MAX_STACK, Stat, Status, Statuses, Who};
use crate::battle::{
    self, Action, ActionKind, Actor, ActorId, AimedAction, Battle, FaultResult, Fields, Label, OrderDetails, Outcome,
    Reach, Reason, Ruleset, Side, Spoils, StatStep, Strike, TargetRule, Template, Vocabulary, Without,
};
use crate::games::legaia::rules::action_kinds;

/// `Battle::explain_hit` for a formula. A closure that borrowed the formula's terms would keep them out of registers.
macro_rules! explain {
    ($battle:expr, $target:expr, |$seen:ident| $text:expr) => {
        if $battle.is_explained() {
            $battle.explain_hit($target, move |$seen| $text);
        }
    };
}
use explain;

const ADVANTAGE_EVENT: &str = "advantage";
const SPELL_LEVEL_EVENT: &str = "spell_level";

/// The ruleset of one fight.
pub(crate) struct Retail {
    pub(crate) prepared: Rc<PreparedFight>,
    /// The bag, and what the heroes know and have earned. Their HP, MP and AP are on the actors.
    /// Hooks re-enter the ruleset, so no borrow may last across a call into the battle.
    pub(crate) party: RefCell<Party>,
    advantage: Cell<Advantage>,
    memory: RefCell<Memory>,
    /// The hero who counters the attack that was aimed last.
    counterer: Cell<Option<ActorId>>,
    /// The latest round for which initiative has been rolled.
    rolled_round: Cell<u32>,
    /// The final boss has taken a seat.
    has_last_cort: Cell<bool>,
}

impl Retail {
    pub(crate) fn new(prepared: Rc<PreparedFight>) -> Self {
        let party = RefCell::new(prepared.party.clone());
        Retail {
            prepared,
            party,
            advantage: Cell::default(),
            memory: RefCell::default(),
            counterer: Cell::default(),
            rolled_round: Cell::default(),
            has_last_cort: Cell::default(),
        }
    }

    /// The party as the fight leaves it: statuses and buffs end, and the fallen have 1 HP.
    pub(crate) fn party_after(&self, battle: &Battle) -> Party {
        let mut party = self.party.borrow().clone();
        for &id in battle.seats(Side::Party) {
            let actor = &battle[id];
            let Some(hero) = actor.who().and_then(|who| party.hero_mut(who)) else { continue };
            let maxima = hero.stats(self.content());
            hero.hp = actor.hp.min(maxima.hp).max(1);
            hero.mp = actor.mp.min(maxima.mp);
            // Only fighting earns AP.
            if !battle.is_in_field {
                hero.ap = actor.stats[seat::AP];
            }
        }
        party
    }

    pub(super) fn content(&self) -> &Content {
        &self.prepared.content
    }

    fn monster(&self, actor: &Actor) -> Option<&Monster> {
        self.content().monster(actor.template)
    }

    fn is_scripted(&self) -> bool {
        self.prepared.conditions.scripted
    }

    /// The side that does not act this round.
    fn surprised(&self, battle: &Battle) -> Option<Side> {
        match self.advantage.get() {
            Advantage::BackAttack if battle.round() == 1 => Some(Side::Party),
            Advantage::Preemptive if battle.round() == 1 => Some(Side::Monsters),
            _ => None,
        }
    }

    /// A monster always gets away. The party must win a roll.
    fn try_to_escape(&self, battle: &mut Battle, actor: ActorId) {
        if battle[actor].side == Side::Monsters {
            battle.flee(actor);
            return;
        }
        let scores = escape::scores(seat::fighters(battle));
        let passives = seat::party_passives(battle);
        let head_start = self.surprised(battle) == Some(Side::Monsters);
        if escape::party_escapes(battle.dice(), scores, passives, head_start, self.is_scripted()) {
            battle.finish(Outcome::Escape);
        } else {
            battle.miss(actor, actor, "cannot escape");
        }
    }
}

fn can_cast(actor: &Actor) -> bool {
    !actor.has(Status::Curse.into())
}

impl Ruleset for Retail {
    fn naming_steps<'a>(&self, aimed: &'a AimedAction) -> Option<&'a [u8]> {
        // Arts are named after what was performed, which the arrows alone do not decide.
        Some(if aimed.action.kind == action_kinds::ARTS { &aimed.steps } else { &[] })
    }

    fn event_kinds(&self) -> &[&str] {
        &[ADVANTAGE_EVENT, SPELL_LEVEL_EVENT]
    }

    fn vocabulary(&self) -> &Vocabulary {
        &VOCABULARY
    }

    fn key(&self, template: Template) -> &str {
        match Who::of_template(template) {
            Some(who) => who.name(),
            None => self.content().monster(template).map_or("", |monster| &monster.label.key),
        }
    }

    fn name(&self, template: Template) -> &str {
        match Who::of_template(template) {
            Some(who) => &self.content().catalog.heroes[who].name,
            None => self.content().monster(template).map_or("", |monster| &monster.label.name),
        }
    }

    fn create_actor(&self, _: &Battle, template: Template, side: Side) -> Actor {
        if self.is_last_cort(template) {
            self.has_last_cort.set(true);
        }
        self.prepared.create_actor(template, side)
    }

    fn begin(&self, battle: &mut Battle) -> FaultResult {
        self.roll_advantage(battle);
        Ok(())
    }

    fn open_round(&self, battle: &mut Battle) -> FaultResult {
        self.start_round(battle)
    }

    fn next_actor(&self, battle: &mut Battle) -> FaultResult<Option<ActorId>> {
        Ok(round::next_actor(battle))
    }

    fn close_round(&self, battle: &mut Battle) -> FaultResult {
        round::shake_off_numbness(battle)
    }

    /// A Numb monster takes all of its turn's draws before it passes.
    fn pass(&self, battle: &mut Battle, id: ActorId) -> FaultResult {
        if battle[id].side == Side::Monsters && battle[id].has(Status::Numb.into()) {
            self.unscripted_action(battle, &mut AimedAction::untargeted(id, Action::WAIT))?;
        }
        Ok(())
    }

    fn takes_orders(&self, battle: &Battle, hero: ActorId) -> bool {
        !battle[hero].has(Status::Confuse.into()) && self.surprised(battle) != Some(Side::Party)
    }

    fn objection(&self, battle: &mut Battle, actor: ActorId, action: &Action) -> FaultResult<Option<String>> {
        Ok(self.check(battle, actor, action).err())
    }

    fn accept(&self, battle: &mut Battle, hero: ActorId) {
        self.take_order(battle, hero);
    }

    fn withdraw(&self, battle: &mut Battle, hero: ActorId) {
        Command::Other.put_on(&mut battle[hero]);
    }

    fn orders(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Vec<Value>> {
        Ok(self.list_orders(battle, actor))
    }

    fn unlisted_actions(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Vec<Action>> {
        Ok(self.whole_menu(&battle[actor]))
    }

    fn field_actions(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Vec<Action>> {
        Ok(self.field_menu(&battle[hero]))
    }

    fn auto(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Action> {
        Ok(self.auto_order(battle, hero, Without::default()))
    }

    fn auto_without(&self, battle: &mut Battle, hero: ActorId, without: Without) -> FaultResult<Option<Action>> {
        Ok(Some(self.auto_order(battle, hero, without)))
    }

    fn care(&self, battle: &mut Battle, hero: ActorId, without: Without) -> FaultResult<Option<Action>> {
        Ok(battle[hero].who().and_then(|who| self.support(battle, hero, who, without)))
    }

    fn second_choice(&self, battle: &mut Battle, hero: ActorId, refused: &Action) -> Option<Action> {
        if refused.kind != ActionKind::Spell {
            return None;
        }
        if battle[hero].side == Side::Monsters {
            return Some(Action::new(action_kinds::AUTO_ATTACK, 0));
        }
        Some(self.auto_order(battle, hero, Without(&["spell"])))
    }

    fn novice(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Action> {
        Ok(self.novice_order(battle, hero))
    }

    fn choose(&self, battle: &mut Battle, aimed: &mut AimedAction) -> FaultResult<bool> {
        self.unscripted_action(battle, aimed)
    }

    fn reach(&self, action: &Action) -> Reach {
        Reach { shape: self.shape_of(action), fallen: self.revives(action), either_side: false }
    }

    fn fill_steps(&self, battle: &Battle, aimed: &mut AimedAction) {
        let hero = &battle[aimed.actor];
        if aimed.action.kind == action_kinds::ARTS
            && let Some(who) = hero.who()
        {
            self.fill_queue(aimed, hero, who);
        }
    }

    fn aim(&self, battle: &mut Battle, aimed: &mut AimedAction) -> FaultResult<bool> {
        if let Ok(is_aimed) = self.aim_action(battle, aimed) {
            return Ok(is_aimed);
        }
        let reason = "it has no such swing or command, so the retail AI chooses";
        battle.explain_choice(aimed.actor, |_| reason.to_owned());
        self.unscripted_action(battle, aimed)
    }

    fn perform(&self, battle: &mut Battle, aimed: &AimedAction) -> FaultResult {
        let kind = aimed.action.kind;
        match kind {
            ActionKind::Attack | action_kinds::AUTO_ATTACK | action_kinds::ARTS => self.attack(battle, aimed)?,
            ActionKind::Spell => self.cast_spell(battle, aimed)?,
            action_kinds::ITEM => self.use_item(battle, aimed)?,
            action_kinds::SPIRIT => Command::Spirit.put_on(&mut battle[aimed.actor]),
            action_kinds::ESCAPE => self.try_to_escape(battle, aimed.actor),
            ActionKind::Custom(_) | ActionKind::Wait | ActionKind::Move => {}
        }
        let actor = &mut battle[aimed.actor];
        let cost = if kind == action_kinds::ARTS { aimed.cost } else { 0 };
        actor.stats[seat::AP] =
            gauges::ap_after_acting(actor.stats[seat::AP], cost, kind == action_kinds::SPIRIT, actor.passives());
        Ok(())
    }

    fn after_action(&self, battle: &mut Battle, aimed: &AimedAction) {
        self.close_action(battle, aimed);
    }

    fn target_priority(&self, battle: &Battle, actor: ActorId, rule: TargetRule) -> i64 {
        let actor = &battle[actor];
        if rule != TargetRule::Healer {
            return actor.stat(Stat::Attack);
        }
        let is_for_allies = |id| self.content().spells.get(id).is_some_and(|spell| !spell.target.is_hostile());
        let is_healer = self.knows_spell_that(actor, is_for_allies);
        // Every healer ranks above every other actor. MP breaks ties.
        if is_healer { battle::MAX_POINTS + 1 + actor.mp } else { actor.mp }
    }

    fn stat_origin(&self, battle: &Battle, actor: ActorId, slot: usize) -> Vec<StatStep> {
        self.steps_to_stat(battle, actor, slot)
    }

    fn cite_action(&self, battle: &Battle, aimed: &AimedAction) -> Option<Reason> {
        self.cite_declaration(battle, aimed)
    }

    fn strike(&self, battle: &mut Battle, strike: Strike) -> FaultResult<i64> {
        self.scripted_strike(battle, strike)
    }

    fn order_upcoming(&self, battle: &mut Battle, waiting: &mut Vec<ActorId>) -> FaultResult {
        if self.rolled_round.get() == battle.round() {
            waiting.retain(|actor| battle[*actor].is_waiting());
            waiting.sort_by_key(|actor| -battle[*actor].stats[seat::INITIATIVE]);
        }
        Ok(())
    }

    fn gear(&self, battle: &Battle, actor: ActorId) -> Vec<String> {
        let party = self.party.borrow();
        let Some(hero) = battle[actor].who().and_then(|who| party.hero(who)) else { return Vec::new() };
        hero.worn().map(|item| self.content().items.spelling(item)).collect()
    }

    fn is_guarding(&self, battle: &Battle, actor: ActorId) -> bool {
        Command::Spirit.is_on(&battle[actor])
    }

    fn before_script_damage(&self, battle: &mut Battle, actor: ActorId) -> FaultResult {
        afflict::cure(battle, actor, Statuses::FRAGILE)?;
        Ok(())
    }

    fn inflict(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        status: battle::Status,
        rounds: Option<u32>,
    ) -> FaultResult<bool> {
        match Status::ALL.get(usize::from(status.0)) {
            Some(status) => afflict::inflict(battle, actor, *status, None, rounds),
            None => battle.add_status(actor, status, rounds),
        }
    }

    fn pay(&self, battle: &mut Battle) -> FaultResult<Spoils> {
        self.pay_victory(battle)
    }

    fn read_action(&self, actor: &Actor, fields: &Fields, from: Option<&str>) -> Result<Action, String> {
        self.content().read_action(actor.who(), fields, from)
    }

    fn write_action(&self, action: &Action) -> Fields {
        self.content().write_action(action)
    }

    fn label(&self, battle: &Battle, aimed: &AimedAction) -> Label {
        self.content().label(battle[aimed.actor].who(), aimed)
    }

    fn banner(&self, battle: &Battle, aimed: &AimedAction) -> Option<&'static str> {
        let who = battle[aimed.actor].who()?;
        if self.content().arts[who].has_super(&aimed.steps) { Some("SUPER") } else { None }
    }

    fn unaffordable_orders(&self, battle: &Battle, actor: ActorId) -> Vec<Value> {
        self.arts_that_lack_ap(battle, actor)
    }

    fn order_details(&self, battle: &mut Battle, actor: ActorId, order: &Value) -> FaultResult<OrderDetails> {
        Ok(self.details_of(battle, actor, order)?)
    }

    fn as_listed(&self, battle: &Battle, actor: ActorId, action: &Action) -> Option<Value> {
        self.listed(battle, actor, action)
    }

    fn pending_name(&self, battle: &Battle, actor: ActorId, action: Action) -> String {
        self.name_in_menu(battle, actor, action)
    }

    fn spell(&self, spell: &Value, from: Option<&str>) -> Result<Value, String> {
        self.content().spell_facts(spell, from)
    }

    fn item_name(&self, item: &Value, from: Option<&str>) -> Result<String, String> {
        let items = &self.content().items;
        items.find_value(item, from).map(|id| items.spelling(id))
    }

    fn give(&self, item: &Value, count: i64, from: Option<&str>) -> Result<(), String> {
        let item = self.content().items.find_value(item, from)?;
        self.party.borrow_mut().bag.add(item, count.clamp(0, MAX_STACK.into()) as u8);
        Ok(())
    }

    fn take(&self, item: &Value, count: i64, from: Option<&str>) -> Result<i64, String> {
        let item = self.content().items.find_value(item, from)?;
        let bag = &mut self.party.borrow_mut().bag;
        let mut taken = 0;
        while taken < count && bag.take(item) {
            taken += 1;
        }
        Ok(taken)
    }

    fn bag(&self) -> Vec<(String, i64)> {
        let party = self.party.borrow();
        party.bag.stacks().map(|stack| (self.content().items.spelling(stack.item), stack.count.into())).collect()
    }

    fn learn(&self, battle: &mut Battle, hero: ActorId, what: &Value, from: Option<&str>) -> Result<bool, String> {
        self.teach(battle, hero, what, from)
    }

    fn grow(&self, battle: &mut Battle, hero: ActorId, stat: &str, amount: i64) -> Result<(), String> {
        self.raise_for_good(battle, hero, stat, amount)
    }

    fn gold(&self) -> i64 {
        self.party.borrow().gold
    }

    fn describe(&self, battle: &mut Battle) -> FaultResult<Vec<String>> {
        Ok(self.status_lines(battle))
    }
}
