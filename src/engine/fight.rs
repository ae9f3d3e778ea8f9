//! The fight driver: playing on, taking orders and edits, and telling what happened.

use std::rc::Rc;
use std::sync::Arc;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::SeedableRng;
use serde_json::Value;

use super::actor_status::ActorView;
use super::history::Input;
use super::hud::Hud;
use super::system::{FightRules, GameSystem};
use super::{Arena, Campaign, Command, Error, Game, History, HistoryPosition, Player};
use crate::battle::{Action, ActorId, Battle, Event, Fault, FaultResult, Fields, Moment, Outcome};
use crate::pack::Diagnostic;
use crate::script::{CallbackId, Scripts};

/// An odd multiplier that sends neighbouring seeds far apart.
pub(super) const SEED_SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;

/// Room for the orders of a common fight.
const USUAL_INPUTS: usize = 48;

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
    /// The fight's hooks are a host's own, whose state no replay can restore.
    pub(super) is_native: bool,
    /// Every order and edit so far, with the moment at which it came.
    pub(super) inputs: Vec<(Moment, Input)>,
    /// Where the history stood before the latest change. After a fault, the fight is rewound to this mark.
    pub(super) last_good_mark: HistoryPosition,
    fault: Option<Error>,
    /// The latest edit that a script's fault has undone: the history before the edit, the edit and the fault.
    pub(crate) faulted_edit: Option<Box<(History, Command, Error)>>,
    /// What a set-up script printed.
    pub(super) debug_output: Vec<String>,
    /// The game has been told that the fight is over.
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
        Fight {
            player: arena.player(),
            policy: arena.policy(),
            hud: if arena.options().explaining { Some(Box::default()) } else { None },
            arena,
            seed,
            dice_seed: seed,
            battle,
            scripts,
            rules,
            is_native,
            inputs: Vec::with_capacity(USUAL_INPUTS),
            last_good_mark: HistoryPosition::default(),
            fault: None,
            faulted_edit: None,
            debug_output: Vec::new(),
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
        for cue in self.arena.cues() {
            self.battle.emit(cue.clone());
        }
        if self.run(Battle::begin).is_ok() {
            self.rules.after_begin(&mut self.battle);
            self.update_hud();
        }
    }

    /// Fails if the fight has faulted, and otherwise changes nothing.
    fn require_no_fault(&mut self) -> Result<(), Error> {
        self.run(|_| Ok(()))
    }

    /// Makes a change that may run scripts. Once the fight has faulted, this only returns that fault again.
    #[inline]
    pub(super) fn run<T>(&mut self, play: impl FnOnce(&mut Battle) -> FaultResult<T>) -> Result<T, Error> {
        self.begin_change()?;
        let result = play(&mut self.battle).map_err(|fault| self.fail(&fault))?;
        self.end_change();
        Ok(result)
    }

    /// Fails if the fight has faulted. Otherwise marks the point to rewind to, should the coming change fault.
    #[inline]
    fn begin_change(&mut self) -> Result<(), Error> {
        if let Some(fault) = &self.fault {
            std::hint::cold_path();
            return Err(fault.clone());
        }
        self.last_good_mark = self.mark();
        Ok(())
    }

    #[inline]
    fn end_change(&mut self) {
        if self.battle.outcome().is_some() && !self.has_ended {
            self.has_ended = true;
            self.rules.after_end(&mut self.battle);
        }
        self.update_hud();
    }

    #[cold]
    fn fail(&mut self, fault: &Fault) -> Error {
        let error = self.diagnose(fault);
        self.fault = Some(error.clone());
        error
    }

    /// Asks something that may run scripts but changes nothing. A fault is returned, and does not stop the fight.
    pub(crate) fn read_only<T>(
        &mut self,
        ask: impl FnOnce(&Scripts, &mut Battle) -> FaultResult<T>,
    ) -> Result<T, Error> {
        self.scripts.reset_read_only_budget();
        ask(&self.scripts, &mut self.battle).map_err(|fault| self.diagnose(&fault))
    }

    #[cold]
    fn diagnose(&self, fault: &Fault) -> Error {
        let diagnostic = self.game().program().library.diagnose(fault);
        let mut circumstances = format!("round {}, seed {}", self.battle.round, self.seed);
        if let Some(hook) = &fault.0.hook {
            circumstances = format!("in {hook}, {circumstances}");
        }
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
        if self.fault.is_some() { None } else { self.battle.outcome() }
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

    /// The wanted events, without the cost of spelling out the others.
    pub(crate) fn events_where(&self, is_wanted: fn(&Event) -> bool) -> impl Iterator<Item = Value> {
        let wanted = self.battle.events.iter().filter(move |logged| is_wanted(&logged.event));
        wanted.map(|logged| Value::Object(self.battle.journal_entry(logged)))
    }

    /// Those on the field in seat order, the party first. Each has its `id`, `name`, `side`, `hp`, `max_hp`, `mp`,
    /// `max_mp`, `alive`, `statuses`, `phase` (0 for none), `charging`, `labels`, the ruleset's `stats`, `level`,
    /// `element`, `targetable`, `pools`, and the `rounds_left` of each status that runs out.
    pub fn actors(&self) -> Vec<Value> {
        self.battle.seated().map(|actor| ActorView::of(&self.battle, actor).into_state()).collect()
    }

    /// What policies and the set-up script have printed since this was last asked. It is no part of the fight.
    pub(crate) fn take_debug_output(&mut self) -> Vec<String> {
        let mut lines = std::mem::take(&mut self.debug_output);
        lines.extend(self.scripts.take_debug_output());
        lines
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
        self.require_no_fault()?;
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
        self.require_no_fault()?;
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

    /// Gives each automatic order a random stream of its own. An undo replays the orders without running the policy, so
    /// a stream that all orders shared would be in a different state afterwards.
    pub(super) fn reseed_player_rng(&mut self, hero: ActorId) {
        if self.followed_policy().is_none() && !self.arena.auto_play_draws() {
            return;
        }
        let Moment { round, step } = self.battle.moment();
        let occasion = (u64::from(round) << 48) | (u64::from(step) << 16) | hero.index() as u64;
        self.battle.streams.player = Pcg32::seed_from_u64(self.dice_seed.wrapping_mul(SEED_SPREAD) ^ occasion);
    }

    /// As [`Fight::read_only`], with the random stream that a player would have when asked for `hero`'s order.
    pub(crate) fn read_only_as_player<T>(
        &mut self,
        hero: ActorId,
        ask: impl FnOnce(&mut Battle) -> FaultResult<T>,
    ) -> Result<T, Error> {
        self.reseed_player_rng(hero);
        self.read_only(|_, battle| ask(battle))
    }

    /// About what the fight has cost to play, in a unit that is the same on every machine: a script's steps, and
    /// for each action the steps that would take as long in this game.
    pub(crate) fn work(&self) -> u64 {
        self.scripts.steps() + self.system().facts().steps_per_action * self.battle.aimed_actions.len() as u64
    }

    fn order_automatically(&mut self, hero: ActorId) -> Result<(), Error> {
        self.begin_change()?;
        self.reseed_player_rng(hero);
        let action = self.ask_for_order(hero).map_err(|fault| self.fail(&fault))?;
        self.battle.give_legal_order(hero, &action);
        self.end_change();
        self.inputs.push((self.battle.moment(), Input::Order { hero, action, by_host: false }));
        Ok(())
    }

    /// Has the awaited order chosen as [`Fight::auto_order`] would, but gives no order. A debugger's replay thus
    /// runs the policy, whose choices are all that a history keeps.
    pub(crate) fn rehearse_auto_order(&mut self) {
        let Some(hero) = self.battle.awaited() else { return };
        self.scripts.reset_read_only_budget();
        self.reseed_player_rng(hero);
        // The history has the order, so a fault in choosing again stops nothing.
        _ = self.ask_for_order(hero);
    }

    fn followed_policy(&self) -> Option<CallbackId> {
        self.policy.or_else(|| self.player.as_ref()?.policy())
    }

    fn ask_for_order(&mut self, hero: ActorId) -> FaultResult<Action> {
        let mut action = self.ask_for_usual_order(hero)?;
        for overrule in &self.arena.options().overrules {
            action = overrule.order(&mut self.battle, hero, action)?;
        }
        Ok(action)
    }

    /// The policy's order, or else the player's, or else auto-play's.
    fn ask_for_usual_order(&mut self, hero: ActorId) -> FaultResult<Action> {
        if let Some(policy) = self.followed_policy()
            && let Some(action) = self.scripts.ask_policy(&mut self.battle, policy, hero)?
        {
            return Ok(action);
        }
        if let Some(player) = &self.player
            && let Some(action) = player.order(&mut self.battle, hero)?
        {
            return Ok(action);
        }
        self.battle.auto_order(hero)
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

    /// The orders of an actor that cannot be given now, each with its `kind`, `name` and `reason`.
    pub(crate) fn unavailable_orders(&mut self, actor: &str) -> Result<Vec<Value>, Error> {
        let actor = self.actor(actor)?;
        self.read_only(|_, battle| battle.unavailable_orders(actor))
    }

    /// Gives a hero an order, such as `{"arts": "UDU", "target": "gimard"}` or one of [`Fight::orders`].
    ///
    /// # Errors
    /// When the order is illegal, which changes nothing, or a script faults. A fight with a host's own hooks cannot be
    /// copied, so there even an illegal order opens round 1.
    pub fn order(&mut self, hero: &str, action: &Value) -> Result<(), Error> {
        let fields = action.as_object().ok_or_else(|| Error::usage("an order is a table such as { spirit = true }"))?;
        self.give_order(hero, fields, true)
    }

    pub(super) fn give_order(&mut self, hero: &str, fields: &Fields, by_host: bool) -> Result<(), Error> {
        if self.battle.round == 0 && !self.is_native {
            self.try_order_on_copy(hero, fields)?;
        }
        self.open_and_order(hero, fields, by_host)
    }

    /// An order is judged once round 1 has opened. Opening that round on a copy leaves this fight as it is, should the
    /// order be illegal. A fault is not reported here, because it must stop this fight too.
    #[cold]
    fn try_order_on_copy(&mut self, hero: &str, fields: &Fields) -> Result<(), Error> {
        self.require_no_fault()?;
        let (mut copy, _) = self.arena.replay(self.seed, &self.history());
        let verdict = copy.open_and_order(hero, fields, true);
        if copy.fault.is_some() { Ok(()) } else { verdict }
    }

    /// Gives an order, after opening round 1 if no round has opened yet.
    fn open_and_order(&mut self, hero: &str, fields: &Fields, by_host: bool) -> Result<(), Error> {
        let hero = self.actor(hero)?;
        let from = self.game().world().main.as_deref();
        let action = self.battle.read_action(hero, fields.clone(), from).map_err(Error::usage)?;
        if self.battle.round == 0 {
            self.run(Battle::step)?;
        }
        let verdict = self.run(|battle| battle.order(hero, action))?;
        verdict.map_err(Error::usage)?;
        self.inputs.push((self.battle.moment(), Input::Order { hero, action, by_host }));
        Ok(())
    }

    /// Calls a method of an actor, or with `None` of the battle. A call that changes the fight enters the history, and
    /// a call that fails leaves the fight as it was.
    pub(crate) fn call(&mut self, actor: Option<&str>, method: &str, arguments: &[Value]) -> Result<Vec<Value>, Error> {
        if !Scripts::changes_fight(method, arguments) {
            let actor = actor.map(|id| self.actor(id)).transpose()?;
            return self.read_only(|scripts, battle| scripts.invoke(battle, actor, method, arguments));
        }
        self.require_no_fault()?;
        let before = self.mark();
        let results = self.edit(actor, method, arguments);
        if results.is_err() {
            let fault = self.fault.clone();
            self.rewind(before);
            if let Some(fault) = fault {
                let edit = Command::Call {
                    actor: actor.map(str::to_owned),
                    method: method.to_owned(),
                    arguments: arguments.to_vec(),
                };
                self.faulted_edit = Some(Box::new((self.history(), edit, fault)));
            }
        }
        results
    }

    pub(super) fn edit(&mut self, id: Option<&str>, method: &str, arguments: &[Value]) -> Result<Vec<Value>, Error> {
        let actor = id.map(|id| self.actor(id)).transpose()?;
        if self.battle.outcome().is_some() {
            return Err(Error::usage("the fight is over"));
        }
        let moment = self.battle.moment();
        let scripts = Rc::clone(&self.scripts);
        let results = self.run(|battle| {
            let results = scripts.invoke(battle, actor, method, arguments)?;
            battle.settle()?;
            Ok(results)
        })?;
        let call =
            Command::Call { actor: id.map(str::to_owned), method: method.to_owned(), arguments: arguments.to_vec() };
        self.inputs.push((moment, Input::Other(call)));
        Ok(results)
    }

    /// What the fight hands on to the next, once it has ended without a fault.
    pub(crate) fn campaign_after(&self) -> Option<Campaign> {
        self.outcome()?;
        Some(self.campaign_now())
    }

    pub(super) fn campaign_now(&self) -> Campaign {
        let Campaign { party, progress, .. } = &self.arena.opening().campaign;
        let storage = (*self.scripts.storage()).clone();
        let mut campaign = Campaign { party: party.clone(), progress: progress.clone(), storage };
        self.rules.write_campaign(&self.battle, &mut campaign);
        campaign
    }
}
