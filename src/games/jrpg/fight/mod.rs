//! The rules of one fight, as the kernel sees them.

mod actions;
mod effects;
mod explain;
mod statuses;
mod turns;

use std::cell::RefCell;
use std::sync::Arc;

use serde_json::Value;
use smallvec::SmallVec;

pub(super) use self::actions::{Command, label_of, read_hits};
use self::turns::TurnOrder;
use super::Jrpg;
use super::auto::Memory;
use super::data::{GameData, RateId, Rates, SkillId, joined_rate};
use super::roster::CreatureTraits;
use crate::battle::{
    Action, ActionKind, Actor, ActorId, AimedAction, Battle, FaultResult, Fields, Label, OrderDetails, Reach, Reason,
    Ruleset, Side, Spoils, StatStep, Status, Strike, TargetRule, Template, Vocabulary, Without,
};
use crate::script::{FightingParty, Hero, ScriptedRate};

pub(super) type Skills = SmallVec<[SkillId; 16]>;

pub(super) struct JrpgRules {
    pub(super) game: Arc<Jrpg>,
    pub(super) party: FightingParty,
    /// By actor.
    fighters: RefCell<Vec<Fighter>>,
    turn_order: RefCell<TurnOrder>,
    /// What the party has seen happen.
    pub(super) memory: RefCell<Memory>,
}

/// What an actor has besides the kernel's numbers.
#[derive(Default)]
struct Fighter {
    skills: Skills,
    knows_tp_skill: bool,
    gear_rates: Rates,
}

impl JrpgRules {
    pub(super) fn new(game: Arc<Jrpg>, party: FightingParty) -> JrpgRules {
        JrpgRules {
            game,
            party,
            fighters: RefCell::default(),
            turn_order: RefCell::default(),
            memory: RefCell::default(),
        }
    }

    pub(super) fn data(&self) -> &GameData {
        &self.game.data
    }

    pub(super) fn traits(&self, battle: &Battle, actor: ActorId) -> &CreatureTraits {
        self.game.roster.creature(battle[actor].template)
    }

    pub(super) fn skills_of(&self, actor: ActorId) -> Skills {
        Skills::from_slice(&self.fighters.borrow()[actor.index()].skills)
    }

    fn fighter_of(&self, hero: &Hero) -> Fighter {
        let data = self.data();
        let mut fighter = Fighter::default();
        for key in hero.known_skills(&self.game.program) {
            fighter.skills.extend(data.skills_by_key.get(key).copied());
        }
        fighter.knows_tp_skill = fighter.skills.iter().any(|skill| data.skill(*skill).tp > 0);
        for piece in hero.gear.iter().filter_map(|name| data.gear.get(name)) {
            fighter.gear_rates.extend_from_slice(&piece.rates);
        }
        fighter
    }

    /// What an element's damage or a status's chance is multiplied by, for `target` and its gear.
    fn rate(&self, battle: &Battle, target: ActorId, wanted: RateId) -> FaultResult<f64> {
        let mut rate = match self.party.scripts.scripted_rate(battle, target, self.data().rate_name(wanted))? {
            ScriptedRate::Given(rate) => rate,
            ScriptedRate::Absent => 1.0,
            ScriptedRate::AsDeclared => {
                let declared = self.traits(battle, target).rates.iter().find(|(id, _)| *id == wanted);
                declared.map_or(1.0, |(_, rate)| *rate)
            }
        };
        for (id, of_gear) in &self.fighters.borrow()[target.index()].gear_rates {
            if *id == wanted {
                rate = joined_rate(rate, *of_gear);
            }
        }
        Ok(rate)
    }

    /// What the fallen monsters pay. Those who fled pay nothing.
    fn spoils(&self, battle: &mut Battle) -> Spoils {
        let mut spoils = Spoils::default();
        for monster in battle.everyone() {
            if battle[monster].side != Side::Monsters || battle[monster].hp > 0 {
                continue;
            }
            let traits = self.traits(battle, monster);
            spoils.exp += traits.exp;
            spoils.gold += traits.gold;
            for (item, chance) in &traits.drops {
                if effects::comes_off(battle, *chance) {
                    spoils.items.push(item.clone());
                }
            }
        }
        spoils
    }
}

impl Ruleset for JrpgRules {
    fn vocabulary(&self) -> &Vocabulary {
        self.game.program.vocabulary(Some(self.game.ruleset))
    }

    fn key(&self, template: Template) -> &str {
        self.game.program.key_of(template)
    }

    fn name(&self, template: Template) -> &str {
        self.party.name(template)
    }

    fn create_actor(&self, battle: &Battle, template: Template, side: Side) -> Actor {
        self.party.with_newcomer(battle, template, |hero| {
            self.fighters.borrow_mut().push(self.fighter_of(hero));
            let mut actor = hero.actor(&self.game.program);
            actor.side = side;
            let element_of_gear = hero.gear.iter().find_map(|name| self.data().gear.get(name)?.element);
            actor.element = element_of_gear.unwrap_or(actor.element);
            actor
        })
    }

    fn begin(&self, _: &mut Battle) -> FaultResult {
        Ok(())
    }

    fn open_round(&self, _: &mut Battle) -> FaultResult {
        Ok(())
    }

    fn next_actor(&self, battle: &mut Battle) -> FaultResult<Option<ActorId>> {
        match self.data().gauge_round_ms {
            Some(round_ms) => Ok(self.next_by_gauge(battle, round_ms)),
            None => self.next_by_round(battle),
        }
    }

    fn close_round(&self, battle: &mut Battle) -> FaultResult {
        self.tick_statuses(battle)
    }

    fn order_upcoming(&self, battle: &mut Battle, waiting: &mut Vec<ActorId>) -> FaultResult {
        *waiting = self.turns_to_come(battle);
        Ok(())
    }

    fn has_clock(&self) -> bool {
        self.data().gauge_round_ms.is_some()
    }

    fn takes_orders(&self, _: &Battle, _: ActorId) -> bool {
        true
    }

    fn objection(&self, battle: &mut Battle, actor: ActorId, action: &Action) -> FaultResult<Option<String>> {
        Ok(self.judge(battle, actor, action))
    }

    fn judges_listed_moves(&self) -> bool {
        true
    }

    fn listed_move_objection(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        action: &Action,
    ) -> FaultResult<Option<String>> {
        Ok(self.command_objection(battle, actor, action))
    }

    fn orders(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Vec<Value>> {
        Ok(self.list_orders(battle, actor))
    }

    fn unlisted_actions(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Vec<Action>> {
        let is_hero = battle[actor].side == Side::Party;
        let usable = if is_hero { self.belongings(actor) } else { self.skills_of(actor) };
        let mut commands = vec![Command::Use(GameData::ATTACK)];
        commands.extend(usable.into_iter().map(Command::Use));
        if is_hero {
            commands.push(Command::Escape);
        }
        commands.push(Command::Guard);
        Ok(commands.into_iter().map(Command::action).collect())
    }

    fn field_actions(&self, _: &mut Battle, hero: ActorId) -> FaultResult<Vec<Action>> {
        let mut usable = self.belongings(hero);
        usable.retain(|id| self.data().skill(*id).has_field_use());
        Ok(usable.into_iter().map(|id| Command::Use(id).action()).collect())
    }

    fn lists(&self, battle: &mut Battle, actor: ActorId, action: &Action) -> FaultResult<bool> {
        Ok(matches!(action.kind, ActionKind::Custom(_)) && self.menu(battle, actor).contains(&Command::of(action)))
    }

    fn auto(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Action> {
        match self.data().auto {
            Some(auto) => self.party.scripts.ask_auto_for_order(battle, auto, hero),
            None => self.best_order(battle, hero),
        }
    }

    fn second_choice(&self, battle: &mut Battle, actor: ActorId, _: &Action) -> Option<Action> {
        if battle[actor].side != Side::Party || self.data().auto.is_some() {
            return None;
        }
        // A script's fault here comes up again as the kernel tries its own substitutes.
        self.best_permitted_order(battle, actor, Without::default()).ok().flatten()
    }

    fn auto_without(&self, battle: &mut Battle, hero: ActorId, without: Without) -> FaultResult<Option<Action>> {
        if self.data().auto.is_some() { Ok(None) } else { self.best_permitted_order(battle, hero, without) }
    }

    fn care(&self, battle: &mut Battle, hero: ActorId, without: Without) -> FaultResult<Option<Action>> {
        if self.data().auto.is_some() {
            return battle.usual_order_for_party(hero, without);
        }
        self.best_care(battle, hero, without)
    }

    fn novice(&self, battle: &mut Battle, hero: ActorId) -> FaultResult<Action> {
        match battle.novice_slip(hero, Some("escape"))? {
            Some(slip) => Ok(slip),
            None => self.auto(battle, hero),
        }
    }

    fn choose(&self, battle: &mut Battle, aimed: &mut AimedAction) -> FaultResult<bool> {
        let actor = &battle[aimed.actor];
        // A hero who could not be asked as the round opened, or whose order was dropped, loses the turn.
        if actor.side == Side::Party && !actor.is_charmed && self.data().gauge_round_ms.is_none() {
            return Ok(false);
        }
        let Some(action) = self.unscripted_action(battle, aimed.actor)? else { return Ok(false) };
        aimed.action = action;
        battle.aim(aimed)
    }

    fn action_key(&self, action: &Action) -> Option<&str> {
        self.skill_of(action).map(|skill| skill.key.as_str())
    }

    fn reach(&self, action: &Action) -> Reach {
        self.skill_of(action).map(|skill| skill.reach).unwrap_or_default()
    }

    fn aim(&self, battle: &mut Battle, aimed: &mut AimedAction) -> FaultResult<bool> {
        Ok(self.skill_of(&aimed.action).is_none_or(|skill| battle.aim_within(aimed, skill.reach)))
    }

    fn perform(&self, battle: &mut Battle, aimed: &AimedAction) -> FaultResult {
        self.carry_out(battle, aimed)
    }

    fn strike(&self, battle: &mut Battle, strike: Strike) -> FaultResult<i64> {
        self.deal_strike(battle, strike)
    }

    fn inflict(&self, battle: &mut Battle, actor: ActorId, status: Status, rounds: Option<u32>) -> FaultResult<bool> {
        if self.traits(battle, actor).immune.contains(status) {
            return Ok(false);
        }
        battle.add_status(actor, status, rounds)
    }

    fn is_guarding(&self, battle: &Battle, actor: ActorId) -> bool {
        battle[actor].has(self.data().guarding)
    }

    fn target_priority(&self, battle: &Battle, actor: ActorId, rule: TargetRule) -> i64 {
        self.party.target_priority(battle, actor, rule)
    }

    fn stat_origin(&self, battle: &Battle, actor: ActorId, slot: usize) -> Vec<StatStep> {
        self.party.stat_origin(battle, actor, slot)
    }

    fn cite_action(&self, _: &Battle, aimed: &AimedAction) -> Option<Reason> {
        let skill = self.skill_of(&aimed.action)?;
        Some(self.game.program.citation(&skill.site).after(skill.name.as_str()))
    }

    fn gear(&self, battle: &Battle, actor: ActorId) -> Vec<String> {
        self.party.gear(battle, actor)
    }

    fn pay(&self, battle: &mut Battle) -> FaultResult<Spoils> {
        let spoils = self.spoils(battle);
        self.party.pay_victory(battle, spoils)
    }

    fn read_action(&self, _: &Actor, fields: &Fields, _: Option<&str>) -> Result<Action, String> {
        self.read_command(fields)
    }

    fn write_action(&self, action: &Action) -> Fields {
        self.write_command(action)
    }

    fn label(&self, _: &Battle, aimed: &AimedAction) -> Label {
        self.label_of_command(Command::of(&aimed.action))
    }

    fn naming_steps<'a>(&self, _: &'a AimedAction) -> Option<&'a [u8]> {
        Some(&[])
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

    fn order_details(&self, battle: &mut Battle, actor: ActorId, order: &Value) -> FaultResult<OrderDetails> {
        Ok(self.details_of(&battle.listed_action(actor, order)?))
    }

    fn item_title(&self, item: &str) -> Option<String> {
        self.party.item_title(item)
    }

    fn bag(&self) -> Vec<(String, i64)> {
        self.party.bag()
    }

    fn learn(&self, battle: &mut Battle, hero: ActorId, what: &Value, _: Option<&str>) -> Result<bool, String> {
        let is_new = self.party.teach(battle, hero, what)?;
        self.fighters.borrow_mut()[hero.index()] = self.party.with_hero(battle, hero, |hero| self.fighter_of(hero));
        Ok(is_new)
    }

    fn grow(&self, battle: &mut Battle, hero: ActorId, stat: &str, amount: i64) -> Result<(), String> {
        self.party.raise_for_good(battle, hero, stat, amount)
    }

    fn gold(&self) -> i64 {
        self.party.gold()
    }

    fn describe(&self, battle: &mut Battle) -> FaultResult<Vec<String>> {
        self.party.describe(battle)
    }
}
