//! Tiny fights under the retail rules.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use serde_json::Value;

use super::RETAIL;
use crate::battle::{Action, ActorId, Battle, BattleConfig, Hooks, NoHooks, Outcome, Ruleset, Streams, Wave};
use crate::games::legaia::rules::fight::seat::{self, RetailActor};
use crate::games::legaia::rules::*;

pub(super) const VAHN: ActorId = ActorId(0);
pub(super) const NOA: ActorId = ActorId(1);
pub(super) const GALA: ActorId = ActorId(2);
/// The first monster, beside a party of three.
pub(super) const FOE: ActorId = ActorId(3);

static SHARED: LazyLock<Arc<Content>> = LazyLock::new(|| Arc::new(RETAIL.clone()));

/// Ranking attacks is most of what a short fight costs, so the fights on the unchanged content share the results.
static RANKINGS: LazyLock<Arc<Rankings>> = LazyLock::new(Arc::default);

/// A fight to be: change what the test is about, then `start` it.
pub(super) struct Plan {
    pub(super) content: Arc<Content>,
    pub(super) party: Party,
    pub(super) conditions: Conditions,
    pub(super) monsters: Vec<String>,
    pub(super) hooks: Rc<dyn Hooks>,
}

impl Plan {
    /// A scripted fight, so that nobody is surprised and nobody flees.
    pub(super) fn new(level: u8, monsters: &str) -> Plan {
        Plan {
            content: SHARED.clone(),
            party: Party::at_level(&RETAIL, level),
            conditions: Conditions { scripted: true, ..Conditions::default() },
            monsters: monsters.split(',').map(str::to_owned).collect(),
            hooks: Rc::new(NoHooks),
        }
    }

    pub(super) fn random(mut self) -> Plan {
        self.conditions.scripted = false;
        self
    }

    pub(super) fn content(&mut self) -> &mut Content {
        Arc::make_mut(&mut self.content)
    }

    pub(super) fn monster(&mut self) -> &mut Monster {
        let first = self.content.find_monster(&self.monsters[0], None).unwrap();
        self.content().monster_mut(first).unwrap()
    }

    /// Puts an accessory on Vahn.
    pub(super) fn wearing(mut self, accessory: &str) -> Plan {
        self.party.heroes[0].equip(&self.content, item(accessory)).unwrap();
        self
    }

    pub(super) fn prepared(&self) -> Rc<PreparedFight> {
        let mut prepared = PreparedFight::new(self.content.clone(), self.party.clone(), self.conditions.clone());
        if Arc::ptr_eq(&self.content, &SHARED) {
            prepared.rankings = Arc::clone(&RANKINGS);
        }
        Rc::new(prepared)
    }

    /// The fight with its first round open.
    pub(super) fn start(&self, seed: u64) -> Duel {
        self.start_on(self.prepared(), seed)
    }

    pub(super) fn start_on(&self, prepared: Rc<PreparedFight>, seed: u64) -> Duel {
        let monsters = self.monsters.iter().map(|name| self.content.find_monster(name, None).unwrap()).collect();
        let config = BattleConfig {
            party: prepared.party_templates(),
            waves: vec![Wave { monsters, refill: None }],
            statuses: Status::NAMES.iter().map(|name| (*name).to_owned()).collect(),
            ..BattleConfig::default()
        };
        let rules = Rc::new(Retail::new(prepared));
        let mut battle = Battle::new(rules.clone(), self.hooks.clone(), Rc::new(config), Streams::split(seed));
        battle.begin().unwrap();
        battle.step().unwrap();
        Duel { battle, rules }
    }

    /// In how many of `runs` seeds `happens`.
    pub(super) fn count(&self, runs: u64, mut happens: impl FnMut(&mut Duel) -> bool) -> usize {
        let prepared = self.prepared();
        (0..runs).filter(|seed| happens(&mut self.start_on(prepared.clone(), *seed))).count()
    }
}

pub(super) fn item(name: &str) -> ItemId {
    RETAIL.items.find(name, None).unwrap()
}

pub(super) fn spell(name: &str) -> SpellId {
    RETAIL.spells.find(name, None).unwrap()
}

pub(super) struct Duel {
    pub(super) battle: Battle,
    pub(super) rules: Rc<Retail>,
}

impl Duel {
    fn read(&self, actor: ActorId, action: &Value) -> Result<Action, String> {
        self.battle.read_action(actor, action.as_object().unwrap().clone(), None)
    }

    pub(super) fn order(&mut self, hero: ActorId, action: Value) -> Result<(), String> {
        let action = self.read(hero, &action)?;
        self.battle.order(hero, action).unwrap()
    }

    /// Has `actor` do this at once, as a script's reaction would.
    pub(super) fn act(&mut self, actor: ActorId, action: Value) -> &mut Duel {
        let action = self.read(actor, &action).unwrap();
        self.battle.react(actor, action).unwrap();
        self.battle.settle().unwrap();
        self
    }

    pub(super) fn inflict(&mut self, actor: ActorId, status: Status) -> bool {
        self.rules.inflict(&mut self.battle, actor, status.into(), None).unwrap()
    }

    pub(super) fn has(&self, actor: ActorId, status: Status) -> bool {
        self.battle[actor].ailments().has(status)
    }

    pub(super) fn stat(&self, actor: ActorId, stat: Stat) -> i64 {
        self.battle[actor].stat(stat)
    }

    pub(super) fn ap(&mut self, actor: ActorId) -> &mut i64 {
        &mut self.battle[actor].stats[seat::AP]
    }

    /// Gives auto-play's order, which must be legal and draw nothing, and returns it as a table.
    pub(super) fn auto(&mut self, hero: ActorId) -> Value {
        let dice = self.battle.streams.battle;
        let action = self.rules.auto(&mut self.battle, hero).unwrap();
        assert_eq!((self.battle.order(hero, action).unwrap(), self.battle.streams.battle), (Ok(()), dice));
        self.battle.write_action(&action).into()
    }

    fn play_round(&mut self, mut order: impl FnMut(&mut Duel, ActorId)) -> &mut Duel {
        let round = self.battle.round();
        while self.battle.round() == round && self.battle.outcome().is_none() {
            match self.battle.awaited() {
                Some(hero) => order(self, hero),
                None => self.battle.step().unwrap(),
            }
        }
        self
    }

    /// Plays to the opening of the next round. Heroes with no order wait.
    pub(super) fn round(&mut self) -> &mut Duel {
        self.play_round(|duel, hero| duel.battle.give_legal_order(hero, &Action::WAIT))
    }

    /// Auto-plays to the end.
    pub(super) fn finish(&mut self) -> Outcome {
        loop {
            if let Some(outcome) = self.play_round(|duel, hero| drop(duel.auto(hero))).battle.outcome() {
                return outcome;
            }
        }
    }

    pub(super) fn events(&self, kind: &str) -> Vec<Value> {
        let all = self.battle.events.iter().map(|logged| Value::from(self.battle.journal_entry(logged)));
        all.filter(|event| event["event"] == kind).collect()
    }

    /// One field of each event of a kind.
    pub(super) fn column(&self, kind: &str, field: &str) -> Vec<Value> {
        self.events(kind).iter().map(|event| event[field].clone()).collect()
    }

    pub(super) fn lost(&self, actor: ActorId) -> i64 {
        self.battle[actor].max_hp - self.battle[actor].hp
    }

    pub(super) fn party(&self) -> Party {
        self.rules.party_after(&self.battle)
    }
}
