//! The fight driver: playing on, taking orders and edits, and telling what happened.

use std::rc::Rc;
use std::sync::Arc;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::SeedableRng;
use serde_json::{Value, json};

use super::history::Input;
use super::hud::Hud;
use super::system::{FightRules, GameSystem};
use super::{ActorStatus, Arena, Campaign, Command, Error, Game, HistoryPosition, Player};
use crate::battle::{Action, ActorId, Battle, Fault, FaultResult, Fields, Moment, Outcome, Side};
use crate::pack::Diagnostic;
use crate::script::{CallbackId, Scripts};

/// An odd multiplier that sends neighbouring seeds far apart.
const SEED_SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;

const STEPS_PER_ACTION: u64 = 10;

/// One fight. It is a pure function of its arena, its seed and the orders that it is given.
///
/// Orders and events are JSON objects: the action tables and the events of the manual.
pub struct Fight {
    pub(crate) arena: Arena,
    pub(crate) seed: u64,
    /// The seed that the streams were last split from.
    pub(super) dice_seed: u64,
    pub(super) policy: Option<CallbackId>,
    pub(crate) player: Option<Arc<dyn Player>>,
    pub(crate) battle: Battle,
    pub(crate) scripts: Rc<Scripts>,
    rules: Box<dyn FightRules>,
    /// Its hooks are a host's own, whose state no replay can restore.
    pub(super) is_native: bool,
    pub(super) inputs: Vec<(Moment, Input)>,
    /// The last point at which it was whole.
    pub(super) sound: HistoryPosition,
    fault: Option<Error>,
    /// What a set-up script printed.
    pub(super) debug_output: Vec<String>,
    has_ended: bool,
    /// Kept only for a fight that someone watches.
    pub(super) hud: Option<Box<Hud>>,
}

impl Fight {
    pub(super) fn new(
        arena: Arena,
        seed: u64,
        battle: Battle,
        scripts: Rc<Scripts>,
        rules: Box<dyn FightRules>,
        is_native: bool,
    ) -> Fight {
        let (inputs, sound, debug_output) = (Vec::with_capacity(48), HistoryPosition::default(), Vec::new());
        let policy = arena.policy();
        Fight {
            player: arena.player(),
            hud: arena.options().explaining.then(Box::default),
            arena,
            seed,
            dice_seed: seed,
            policy,
            battle,
            scripts,
            rules,
            is_native,
            inputs,
            sound,
            fault: None,
            debug_output,
            has_ended: false,
        }
    }

    pub(crate) fn game(&self) -> &Game {
        self.arena.game()
    }

    pub(crate) fn system(&self) -> &dyn GameSystem {
        self.arena.opening().lineup.system()
    }

    pub(super) fn begin(&mut self) {
        self.arena.cues().iter().for_each(|cue| self.battle.emit(cue.clone()));
        if self.run(Battle::begin).is_ok() {
            self.rules.after_begin(&mut self.battle);
            self.update_hud();
        }
    }

    /// Does something that may run scripts. After a fault the fight only repeats it.
    #[inline]
    pub(super) fn run<T>(&mut self, play: impl FnOnce(&mut Battle) -> FaultResult<T>) -> Result<T, Error> {
        self.begin_change()?;
        let result = play(&mut self.battle).map_err(|fault| self.fail(&fault))?;
        self.end_change();
        Ok(result)
    }

    #[inline]
    fn begin_change(&mut self) -> Result<(), Error> {
        if let Some(fault) = &self.fault {
            std::hint::cold_path();
            return Err(fault.clone());
        }
        self.sound = self.mark();
        Ok(())
    }

    #[inline]
    fn end_change(&mut self) {
        if self.battle.outcome().is_some() && !std::mem::replace(&mut self.has_ended, true) {
            self.rules.after_end(&mut self.battle);
        }
        self.update_hud();
    }

    #[cold]
    fn fail(&mut self, fault: &Fault) -> Error {
        self.fault.insert(self.diagnose(fault)).clone()
    }

    /// The same for something that changes nothing, so that a fault leaves the fight whole.
    pub(crate) fn read_only<T>(
        &mut self,
        look: impl FnOnce(&Scripts, &mut Battle) -> FaultResult<T>,
    ) -> Result<T, Error> {
        self.scripts.reset_read_only_budget();
        look(&self.scripts, &mut self.battle).map_err(|fault| self.diagnose(&fault))
    }

    #[cold]
    fn diagnose(&self, fault: &Fault) -> Error {
        let diagnostic = self.game().program().library.diagnose(fault);
        let hook = fault.0.hook.as_ref().map(|hook| format!("in {hook}, "));
        let circumstances = format!("{}round {}, seed {}", hook.unwrap_or_default(), self.battle.round, self.seed);
        Diagnostic { message: format!("{} ({circumstances})", diagnostic.message), ..diagnostic }.into()
    }

    pub(super) fn fail_unless_failed(&mut self, fault: Error) {
        self.fault.get_or_insert(fault);
    }

    /// The fault that stopped the fight, if one has.
    pub(crate) fn fault(&self) -> Option<&Error> {
        self.fault.as_ref()
    }

    /// The round in progress, from 1; 0 before the first.
    pub fn round(&self) -> u32 {
        self.battle.round
    }

    /// How the fight ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.battle.outcome().filter(|_| self.fault.is_none())
    }

    /// The id of the hero whose order the fight is waiting for.
    pub fn awaiting(&self) -> Option<String> {
        self.battle.awaited().map(|hero| self.battle.id(hero))
    }

    /// The events from number `first` on, counting from 0.
    pub fn events(&self, first: usize) -> impl ExactSizeIterator<Item = Value> {
        let events = self.battle.events.get(first..).unwrap_or_default();
        events.iter().map(|logged| Value::Object(self.battle.journal_entry(logged)))
    }

    /// The events of these kinds, without the cost of spelling out the others.
    pub(crate) fn events_of(&self, kinds: &[&str]) -> impl Iterator<Item = Value> {
        let wanted = self.battle.events.iter().filter(|logged| kinds.contains(&logged.event.kind()));
        wanted.map(|logged| Value::Object(self.battle.journal_entry(logged)))
    }

    /// Those on the field in seat order, the party first. Each has its `id`, `name`, `side`, `hp`, `max_hp`, `mp`,
    /// `max_mp`, `alive`, `statuses`, `phase` (0 for none), `charging`, `labels`, the ruleset's `stats`, `level`,
    /// `element`, `targetable`, `pools`, and the `rounds_left` of each status that runs out.
    pub fn actors(&self) -> Vec<Value> {
        let battle = &self.battle;
        let describe = |id: &ActorId| {
            let actor = &battle[*id];
            let statuses: Vec<&str> = actor.statuses.iter().map(|status| battle.status_name(status)).collect();
            let labels: Fields = actor.labels.iter().map(|(key, text)| (key.to_string(), json!(text))).collect();
            let stats = battle.rules.vocabulary().stats.iter().zip(actor.stats).map(|(spec, value)| {
                (spec.name.clone(), if spec.continuous { json!(spec.shown(value)) } else { json!(value) })
            });
            let ActorStatus { level, element, pools, statuses: timers, .. } = ActorStatus::of(battle, *id);
            let rounds_left: Fields = timers.into_iter().filter_map(|it| Some((it.name, it.left?.into()))).collect();
            json!({
                "id": battle.id(*id), "name": battle.name(*id), "side": actor.side.name(),
                "hp": actor.hp, "max_hp": actor.max_hp, "mp": actor.mp, "max_mp": actor.max_mp,
                "alive": battle.is_standing(*id), "statuses": statuses, "phase": actor.phase,
                "charging": actor.charging.is_some(), "labels": labels, "stats": stats.collect::<Fields>(),
                "level": level, "element": element, "targetable": actor.targetable, "pools": pools,
                "rounds_left": rounds_left,
            })
        };
        Side::BOTH.iter().flat_map(|side| battle.seats(*side)).map(describe).collect()
    }

    /// What policies and the set-up script have printed since this was last asked, and warnings about `storage`. It is
    /// no part of the fight.
    pub(crate) fn take_debug_output(&mut self) -> Vec<String> {
        let scripts = &self.scripts;
        [std::mem::take(&mut self.debug_output), scripts.take_debug_output(), scripts.take_storage_warnings()].concat()
    }

    pub(crate) fn drop_debug_output(&mut self) {
        self.debug_output.clear();
        self.scripts.take_debug_output();
    }

    /// Plays until an order is needed or the fight is over.
    ///
    /// # Errors
    /// When a script faults.
    pub fn advance(&mut self) -> Result<(), Error> {
        self.run(|_| Ok(()))?;
        while self.battle.outcome().is_none() && self.battle.awaited().is_none() {
            self.run(Battle::step)?;
        }
        Ok(())
    }

    /// Auto-plays to the end.
    ///
    /// # Errors
    /// When a script faults.
    pub fn play(&mut self) -> Result<Outcome, Error> {
        loop {
            if let Some(outcome) = self.outcome() {
                return Ok(outcome);
            }
            self.auto_step()?;
        }
    }

    /// Auto-plays until round `round` has opened and its orders are due, or to the end.
    pub(crate) fn play_to_round(&mut self, round: u32) -> Result<(), Error> {
        self.run(|_| Ok(()))?;
        while self.battle.round < round && self.battle.outcome().is_none() {
            self.auto_step()?;
        }
        Ok(())
    }

    /// Takes one step, unless an order is awaited.
    pub(crate) fn step(&mut self) -> Result<(), Error> {
        self.run(Battle::step)
    }

    /// Auto-plays every awaited order, and takes one step: a turn, or the change of round.
    pub(crate) fn auto_step(&mut self) -> Result<(), Error> {
        while let Some(hero) = self.battle.awaited() {
            self.order_automatically(hero)?;
        }
        self.run(Battle::step)
    }

    /// Leaves the awaited order, if there is one, to the policy or to auto-play.
    ///
    /// # Errors
    /// When a script faults.
    pub fn auto_order(&mut self) -> Result<(), Error> {
        let Some(hero) = self.battle.awaited() else { return Ok(()) };
        self.order_automatically(hero)?;
        if let Some((_, Input::Order { by_host, .. })) = self.inputs.last_mut() {
            *by_host = true;
        }
        Ok(())
    }

    /// Each automatic order draws from a stream of its own. A replay runs no policy, so one stream for them all would
    /// stand elsewhere after an undo.
    pub(super) fn reseed_player_rng(&mut self, hero: ActorId) {
        if self.policy.is_none() && !self.arena.auto_play_draws() {
            return;
        }
        let Moment { round, step } = self.battle.moment();
        let occasion = u64::from(round) << 48 | u64::from(step) << 16 | hero.index() as u64;
        self.battle.streams.player = Pcg32::seed_from_u64(self.dice_seed.wrapping_mul(SEED_SPREAD) ^ occasion);
    }

    /// Looks as a player would when asked for `hero`'s order.
    pub(crate) fn read_only_as_player<T>(
        &mut self,
        hero: ActorId,
        look: impl FnOnce(&mut Battle) -> FaultResult<T>,
    ) -> Result<T, Error> {
        self.reseed_player_rng(hero);
        self.read_only(|_, battle| look(battle))
    }

    /// About what the fight has cost to play, in a unit that is the same on every machine: a script's steps, and
    /// for each action the steps that would take as long.
    pub(crate) fn work(&self) -> u64 {
        self.scripts.steps() + STEPS_PER_ACTION * self.battle.aimed_actions.len() as u64
    }

    fn order_automatically(&mut self, hero: ActorId) -> Result<(), Error> {
        self.begin_change()?;
        self.reseed_player_rng(hero);
        let is_left_to_rules = self.policy.is_none() && self.player.is_none();
        match &if is_left_to_rules { self.battle.auto_order(hero) } else { self.ask_for_order(hero) } {
            Ok(action) => {
                self.battle.give_legal_order(hero, action);
                self.end_change();
                self.inputs.push((self.battle.moment(), Input::Order { hero, action: *action, by_host: false }));
                Ok(())
            }
            Err(fault) => Err(self.fail(fault)),
        }
    }

    /// The policy's order, or else the player's, or else auto-play's.
    #[inline(never)]
    fn ask_for_order(&mut self, hero: ActorId) -> FaultResult<Action> {
        let battle = &mut self.battle;
        let mut wanted = self.policy.map_or(Ok(None), |policy| self.scripts.ask_policy(battle, policy, hero))?;
        if let (None, Some(player)) = (wanted, &self.player) {
            wanted = player.order(battle, hero)?;
        }
        wanted.map_or_else(|| battle.auto_order(hero), Ok)
    }

    fn actor(&self, id: &str) -> Result<ActorId, Error> {
        self.battle.require(id).map_err(Error::usage)
    }

    /// The legal orders of an actor, each with its `kind`, `name`, `cost` and possible `targets`.
    ///
    /// # Errors
    /// When there is no such actor, or a Lua ruleset faults.
    pub fn orders(&mut self, actor: &str) -> Result<Vec<Value>, Error> {
        let actor = self.actor(actor)?;
        let orders = self.read_only(|_, battle| battle.orders(actor))?;
        Ok(orders.into_iter().map(crate::script::with_plain_ids).collect())
    }

    /// Gives a hero an order, such as `{"arts": "UDU", "target": "gimard"}` or one of [`Fight::orders`].
    ///
    /// # Errors
    /// When the order is illegal, which changes nothing, or a script faults.
    pub fn order(&mut self, hero: &str, action: &Value) -> Result<(), Error> {
        let fields = action.as_object().ok_or_else(|| Error::usage("an order is a table such as { spirit = true }"))?;
        self.give_order(hero, fields, true)
    }

    pub(super) fn give_order(&mut self, hero: &str, fields: &Fields, by_host: bool) -> Result<(), Error> {
        let hero = self.actor(hero)?;
        let from = self.game().world().main.as_deref();
        let action = self.battle.read_action(hero, fields.clone(), from).map_err(Error::usage)?;
        if self.battle.round == 0 {
            self.run(Battle::step)?;
        }
        self.run(|battle| battle.order(hero, action))?.map_err(Error::usage)?;
        self.inputs.push((self.battle.moment(), Input::Order { hero, action, by_host }));
        Ok(())
    }

    /// Calls a method of an actor, or with `None` of the battle. One that changes the fight enters its history, and
    /// one that fails leaves the fight as it was.
    pub(crate) fn call(&mut self, actor: Option<&str>, method: &str, arguments: &[Value]) -> Result<Vec<Value>, Error> {
        if !Scripts::changes_fight(method, arguments) {
            let actor = actor.map(|id| self.actor(id)).transpose()?;
            return self.read_only(|scripts, battle| scripts.invoke(battle, actor, method, arguments));
        }
        self.run(|_| Ok(()))?;
        let before = self.mark();
        self.edit(actor, method, arguments).inspect_err(|_| self.rewind(before))
    }

    pub(super) fn edit(&mut self, id: Option<&str>, method: &str, arguments: &[Value]) -> Result<Vec<Value>, Error> {
        let actor = id.map(|id| self.actor(id)).transpose()?;
        if self.battle.outcome().is_some() {
            return Err(Error::usage("the fight is over"));
        }
        let (at, scripts) = (self.battle.moment(), Rc::clone(&self.scripts));
        let results = self.run(|battle| {
            let results = scripts.invoke(battle, actor, method, arguments)?;
            battle.settle().map(|()| results)
        })?;
        let call =
            Command::Call { actor: id.map(str::to_owned), method: method.to_owned(), arguments: arguments.to_vec() };
        self.inputs.push((at, Input::Other(call)));
        Ok(results)
    }

    /// What the fight hands on to the next, once it has ended without a fault.
    pub(crate) fn campaign_after(&self) -> Option<Campaign> {
        self.outcome()?;
        let Campaign { party, progress, .. } = &self.arena.opening().campaign;
        let storage = (*self.scripts.storage()).clone();
        let mut campaign = Campaign { party: party.clone(), progress: progress.clone(), storage };
        self.rules.write_campaign(&self.battle, &mut campaign);
        Some(campaign)
    }
}
