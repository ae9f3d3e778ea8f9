//! The pack format's rules for boss scripts, written in Rust from the format's description and not from `lua/`.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use bosswright::Game;
use bosswright::native::{Action, ActorId, Battle, Fault, Hit, Hook, HookSet, Hooks, Side, Template};

use super::generate::{AT_ALL, AT_ONE, AT_SELF, Bestiary, KEYS, Move, NUMBING, Phase, SWINGS, Script, Stat, When};

/// The branches that the generated scripts must reach for the comparison to mean something.
pub const RULES: [&str; 14] = [
    "a charge outlives its list",
    "an earlier twin takes the cooldown",
    "cooldowns carry over",
    "enrage",
    "falls back to the retail AI",
    "healer",
    "highest_attack",
    "immune",
    "last stand",
    "lowest_hp",
    "nothing ready",
    "random",
    "several phases in one check",
    "unaffordable",
];

#[derive(Clone, Default)]
struct State {
    phases_entered: usize,
    moves: Vec<Move>,
    counters: Vec<u32>,
    pending: Option<Move>,
    enraged: bool,
    moves_are_final: bool,
    has_stood: bool,
}

pub struct Model {
    bestiary: Rc<Bestiary>,
    minion: Template,
    states: RefCell<BTreeMap<ActorId, State>>,
    pub exercised: RefCell<BTreeSet<&'static str>>,
}

/// A spell's cost, and whether it is cast at one enemy.
fn spell(id: u32) -> Option<(i64, bool)> {
    match id {
        AT_ONE => Some((90, true)),
        NUMBING => Some((160, true)),
        AT_ALL => Some((150, false)),
        AT_SELF => Some((35, false)),
        _ => None,
    }
}

impl Model {
    pub fn new(game: &Game, bestiary: Rc<Bestiary>) -> Model {
        Model {
            bestiary,
            minion: game.monster(KEYS[1]).unwrap(),
            states: RefCell::default(),
            exercised: RefCell::default(),
        }
    }

    fn note(&self, rule: &'static str, reached: bool) {
        self.exercised.borrow_mut().extend(reached.then_some(rule));
    }

    fn script(&self, battle: &Battle, actor: ActorId) -> Option<&Script> {
        KEYS.iter().position(|key| *key == battle.key(actor)).map(|place| &self.bestiary.0[place])
    }

    fn with_state<T>(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        work: impl FnOnce(&mut Battle, &Script, &mut State) -> T,
    ) -> T {
        let mut state = self.states.borrow().get(&actor).cloned().unwrap_or_default();
        let result = work(battle, self.script(battle, actor).unwrap(), &mut state);
        self.states.borrow_mut().insert(actor, state);
        result
    }

    fn check(&self, battle: &mut Battle, actor: ActorId, script: &Script, state: &mut State) {
        let ((hp, max_hp), round, fallen) = (battle.hp(actor), battle.round(), battle.fallen(Side::Monsters));
        let holds = |when: &When| {
            when.hp_below_pct.is_some_and(|percent| hp * 100 < max_hp * percent)
                || when.round.is_some_and(|wanted| round >= wanted)
                || when.allies_down.is_some_and(|wanted| fallen >= wanted)
        };
        let before = state.phases_entered;
        while let Some(phase) =
            script.phases.get(state.phases_entered).filter(|phase| phase.when.as_ref().is_none_or(holds))
        {
            state.phases_entered += 1;
            battle.begin_phase(actor, state.phases_entered as u32, None);
            self.apply(battle, actor, phase, state, None);
        }
        self.note("several phases in one check", before > 0 && state.phases_entered > before + 1);
        if let Some(enrage) =
            script.enrage.as_ref().filter(|enrage| !state.enraged && enrage.when.as_ref().is_some_and(holds))
        {
            self.note("enrage", true);
            self.apply(battle, actor, enrage, state, Some("is enraged!"));
            (state.enraged, state.moves_are_final) = (true, !enrage.moves.is_empty());
        }
    }

    fn apply(&self, battle: &mut Battle, actor: ActorId, phase: &Phase, state: &mut State, stock_line: Option<&str>) {
        for (stat, value) in [("attack", phase.attack), ("defence", phase.defence), ("speed", phase.speed)] {
            match value {
                Some(Stat::Set(exact)) => battle.set_stat(actor, stat, exact).unwrap(),
                Some(Stat::Scale { mul }) => battle.scale_stat(actor, stat, mul).unwrap(),
                None => {}
            }
        }
        phase.element.inspect(|element| battle.set_element(actor, *element));
        phase.heal_pct.inspect(|percent| battle.heal(actor, (battle.hp(actor).1 * percent / 100).max(1)).unwrap());
        phase.summon.iter().for_each(|_| battle.summon_later(actor, self.minion));
        banner(battle, actor, phase.line, stock_line);
        if !phase.moves.is_empty() && !state.moves_are_final {
            let baked = phase.moves.iter().map(|entry| Move { target: entry.target.or(phase.target), ..entry.clone() });
            let baked: Vec<Move> = baked.collect();
            self.note(
                "cooldowns carry over",
                baked == state.moves && state.counters.iter().any(|counter| *counter > 1),
            );
            if baked != state.moves {
                (state.counters, state.moves) = (vec![0; baked.len()], baked);
            }
        }
    }

    fn pick(&self, battle: &mut Battle, state: &mut State) -> Move {
        state.counters.iter_mut().for_each(|counter| *counter = counter.saturating_sub(1));
        let lowest = *state.counters.iter().min().unwrap();
        self.note("nothing ready", lowest > 0);
        let ready: Vec<usize> = (0..state.moves.len()).filter(|place| state.counters[*place] == lowest).collect();
        let mut left =
            if ready.len() > 1 { battle.roll(ready.iter().map(|place| state.moves[*place].weight).sum()) } else { 0 };
        let place = ready.into_iter().find(|place| {
            left -= state.moves[*place].weight;
            left < 0
        });
        let chosen = &state.moves[place.unwrap()];
        self.note(
            "an earlier twin takes the cooldown",
            chosen.cooldown > 0 && state.moves[..place.unwrap()].contains(chosen),
        );
        chosen.clone()
    }

    fn target(&self, battle: &mut Battle, rule: &'static str) -> ActorId {
        self.note(rule, true);
        let living: Vec<ActorId> = battle.standing(Side::Party).collect();
        if rule == "random" {
            return living[battle.roll(living.len() as i64) as usize];
        }
        // At this level every hero knows a healing spell.
        let rank = |hero: &ActorId| match rule {
            "lowest_hp" => battle.hp(*hero).0,
            "highest_attack" => -battle.stat(*hero, "attack").unwrap(),
            _ => -battle.stat(*hero, "mp").unwrap(),
        };
        living.into_iter().min_by_key(rank).unwrap()
    }

    fn perform(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        script: &Script,
        state: &mut State,
        entry: &Move,
    ) -> Option<Action> {
        let standing = state.moves.iter().position(|standing| standing == entry);
        self.note("a charge outlives its list", standing.is_none());
        if let Some(place) = standing.filter(|_| entry.cooldown > 0) {
            state.counters[place] = (entry.cooldown + 1).min(255);
        }
        let is_real = entry.attack.is_some_and(|swing| swing < SWINGS) || entry.spell.and_then(spell).is_some();
        self.note("falls back to the retail AI", !is_real);
        let (action, needs_target) = match entry.spell.and_then(spell) {
            _ if !is_real => return None,
            Some((cost, _)) if entry.ignore_mp != Some(true) && battle.stat(actor, "mp").unwrap() < cost => {
                self.note("unaffordable", true);
                (Action::attack(0, 1), true)
            }
            Some((_, is_single)) => (action_of(entry), is_single),
            None => (action_of(entry), true),
        };
        let rule = entry.target.or(script.target).unwrap_or("random");
        Some(if needs_target { action.at(self.target(battle, rule)) } else { action })
    }
}

fn action_of(entry: &Move) -> Action {
    match entry.spell {
        Some(id) if entry.ignore_mp == Some(true) => Action::spell(id).ignoring_mp(),
        Some(id) => Action::spell(id),
        None => Action::attack(entry.attack.unwrap(), entry.hits.unwrap()),
    }
}

fn banner(battle: &mut Battle, actor: ActorId, line: Option<&str>, stock_line: Option<&str>) {
    match (line, stock_line) {
        (Some(_), _) => battle.say("Roar!"),
        (None, Some(stock)) => battle.say(format!("{} {stock}", battle.key(actor))),
        (None, None) => {}
    }
}

impl Hooks for Model {
    fn interest(&self, battle: &Battle, actor: ActorId) -> HookSet {
        let hooks = [Hook::BeforeRound, Hook::OnTurn, Hook::OnLethal, Hook::BeforeStatus];
        hooks.into_iter().filter(|_| self.script(battle, actor).is_some()).fold(HookSet::NONE, HookSet::with)
    }

    fn before_round(&self, battle: &mut Battle, actor: ActorId) -> Result<(), Fault> {
        self.with_state(battle, actor, |battle, script, state| self.check(battle, actor, script, state));
        Ok(())
    }

    fn on_turn(&self, battle: &mut Battle, actor: ActorId) -> Result<Option<Action>, Fault> {
        Ok(self.with_state(battle, actor, |battle, script, state| {
            self.check(battle, actor, script, state);
            if let Some(released) = state.pending.take() {
                return self.perform(battle, actor, script, state, &released);
            }
            let entry = self.pick(battle, state);
            if !entry.charge {
                return self.perform(battle, actor, script, state, &entry);
            }
            banner(battle, actor, entry.charge_line, Some("hums."));
            Some(action_of(state.pending.insert(entry)).charged())
        }))
    }

    fn on_lethal(&self, battle: &mut Battle, hit: &Hit) -> Result<bool, Fault> {
        Ok(self.with_state(battle, hit.target, |battle, script, state| {
            let last_stand = script.last_stand.as_ref().filter(|_| !std::mem::replace(&mut state.has_stood, true));
            self.note("last stand", last_stand.is_some());
            last_stand
                .inspect(|last_stand| banner(battle, hit.target, last_stand.line, Some("refuses to fall!")))
                .is_some()
        }))
    }

    fn before_status(&self, battle: &mut Battle, actor: ActorId, status: &str) -> Result<bool, Fault> {
        let is_immune = self.script(battle, actor).unwrap().immune.contains(&status);
        self.note("immune", is_immune);
        Ok(!is_immune)
    }
}
