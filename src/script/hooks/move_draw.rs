//! The weighted draw from a phase's moves. It comes on every turn, so it calls Lua only for the functions in a list.

use mlua::Value as LuaValue;
use serde_json::{Value, json};
use smallvec::SmallVec;

use super::scripts::Scripts;
use crate::battle::{Action, ActorId, Aim, Battle, Fault, FaultResult, Reason};
use crate::pack::limits::DRAW_VALUES;
use crate::script::api::bind::{apply_effect, arguments, say_stock_line};
use crate::script::api::state::MoveState;
use crate::script::declarations::program::{CallbackId, MoveEntry, MoveList, Program};

/// By entry of a list of moves.
type Weights = SmallVec<[f64; 8]>;

/// One draw. It is among the moves that are ready or, if none is, among those that will be ready soonest.
struct Draw<'a> {
    list: &'a MoveList,
    weights: &'a [f64],
    moves: &'a MoveState,
    /// The number of the pick at which the moves in the draw are ready.
    ready_at: u32,
    total_weight: f64,
    move_count: usize,
}

impl<'a> Draw<'a> {
    fn new(list: &'a MoveList, weights: &'a [f64], moves: &'a MoveState) -> Draw<'a> {
        let mut draw = Draw { list, weights, moves, ready_at: u32::MAX, total_weight: 0.0, move_count: 0 };
        for (weight, ready_at) in weights.iter().zip(&moves.ready_at) {
            let ready_at = moves.picks.max(*ready_at);
            if *weight <= 0.0 || ready_at > draw.ready_at {
                continue;
            }
            if ready_at < draw.ready_at {
                draw = Draw { ready_at, total_weight: 0.0, move_count: 0, ..draw };
            }
            draw.total_weight += weight;
            draw.move_count += 1;
        }
        draw
    }

    /// Whether the roll is a fraction of the total weight. Otherwise the roll is a whole number below the total.
    fn is_scaled(&self) -> bool {
        let has_fraction = self.weights.iter().any(|weight| *weight != *weight as i64 as f64);
        // `check` warns of fixed weights that are too large for the game's draw, but it cannot see a function's.
        let has_function = || self.list.entries.iter().any(|entry| entry.weight.is_err());
        has_fraction || (self.total_weight > DRAW_VALUES as f64 && has_function())
    }

    /// A number from 0 up to the total weight. With fewer than two moves there is no roll, and the dice stay as they are.
    fn roll(&self, battle: &mut Battle) -> Option<f64> {
        if self.move_count < 2 {
            None
        } else if self.is_scaled() {
            Some(battle.roll(DRAW_VALUES) as f64 / DRAW_VALUES as f64 * self.total_weight)
        } else {
            Some(battle.roll(self.total_weight as i64) as f64)
        }
    }

    /// The index of the entry that `roll` chooses.
    fn chosen_by(&self, roll: f64) -> Option<usize> {
        let mut weight_so_far = 0.0;
        for (index, (weight, ready_at)) in self.weights.iter().zip(&self.moves.ready_at).enumerate() {
            if *ready_at <= self.ready_at {
                weight_so_far += weight;
                if roll < weight_so_far {
                    return Some(index);
                }
            }
        }
        None
    }

    /// A heading, a line for each move, and a line for the roll.
    fn explanation(&self, program: &Program, phase: u32, roll: Option<f64>, chosen: Option<usize>) -> Reason {
        let mood = if self.moves.is_enraged { "enraged, " } else { "" };
        let mut text = Reason::from(format!("picks from its moves, {mood}in phase {phase}\n"));
        for (index, (weight, ready_at)) in self.weights.iter().zip(&self.moves.ready_at).enumerate() {
            let mark = if chosen == Some(index) { '>' } else { ' ' };
            let wait = match ready_at.saturating_sub(self.moves.picks) {
                0 => "ready".to_owned(),
                picks => format!("cooldown {picks}"),
            };
            text.push(format!("{mark} weight {:<3} {wait:<11} ", rounded(*weight)));
            text.push(cite(program, &self.list.entries[index]));
            text.push("\n");
        }
        let Some(roll) = roll else {
            text.push("no draw: fewer than two moves were ready");
            return text;
        };
        let highest = if self.is_scaled() { self.total_weight } else { self.total_weight - 1.0 };
        text.push(format!("drew {} from 0..{}", rounded(roll), rounded(highest)));
        text
    }
}

impl Scripts {
    /// Draws `actor`'s action from its list of moves. `None` if it has no list, or no move that it may use has
    /// any weight.
    pub(super) fn pick_move(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Option<Action>> {
        let program = self.program();
        let bosses = &self.vm()?.state().boss;
        let Some(list_index) = bosses.moves(actor).list else { return Ok(None) };
        let list = &program.move_lists[list_index];
        bosses.moves(actor).picks += 1;
        let mut weights = Weights::new();
        for entry in &list.entries {
            match entry.weight {
                Ok(fixed) => weights.push(fixed),
                Err(callback) => weights.push(self.ask_weight(battle, actor, callback)?),
            }
        }

        // Only the move that is drawn is judged, since most moves may be used. Drawing again without a refused move
        // gives the others the odds that they would have had if it had been left out from the start.
        let mut first_ready_at = None;
        loop {
            let chosen = {
                let moves = bosses.moves(actor);
                let draw = Draw::new(list, &weights, &moves);
                // A refusal is no reason to cut another move's cooldown short.
                if draw.ready_at > *first_ready_at.get_or_insert(draw.ready_at) {
                    return Ok(None);
                }
                let roll = draw.roll(battle);
                let chosen = draw.chosen_by(roll.unwrap_or(0.0));
                battle.explain_choice(actor, |battle| draw.explanation(program, battle[actor].phase, roll, chosen));
                chosen
            };
            let Some(entry_index) = chosen else { return Ok(None) };
            let entry = &list.entries[entry_index];
            let action = self.listed_action(battle, actor, entry)?;
            if let Some(reason) = battle.listed_move_objection(actor, &action, entry.target.is_some())? {
                battle.explain_choice(actor, |_| {
                    let mut text = cite(program, entry).after("leaves out ");
                    text.push(format!(": {reason}"));
                    text
                });
                weights[entry_index] = 0.0;
                continue;
            }
            if !entry.charge {
                return self.use_move(battle, actor, entry, action).map(Some);
            }
            bosses.moves(actor).charged = Some((list_index, entry_index));
            self.announce_charge(battle, actor, entry)?;
            return Ok(Some(action.charged()));
        }
    }

    #[inline(never)]
    fn ask_weight(&self, battle: &mut Battle, actor: ActorId, callback: CallbackId) -> FaultResult<f64> {
        self.run_hook(battle, callback, actor, |vm| {
            let returned = vm.call_on(callback, actor, ())?;
            match arguments::finite(&returned, "weight") {
                Ok(weight) if weight >= 0.0 => Ok(weight),
                _ => Err("`weight` must return a finite number from 0 up".into()),
            }
        })
    }

    #[inline(never)]
    fn announce_charge(&self, battle: &mut Battle, actor: ActorId, entry: &MoveEntry) -> FaultResult {
        self.call_boss_runtime(battle, actor, |vm| {
            match entry.charge_line {
                Some(line) => apply_effect(vm.state(), line)?,
                None => say_stock_line(vm.state(), actor, "boss_charging")?,
            }
            if let Some(cues) = entry.charge_cues {
                apply_effect(vm.state(), cues)?;
            }
            Ok(())
        })
    }

    /// The listed move that `actor` has charged. `None` if the charge came from elsewhere.
    pub(super) fn release_listed_move(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Option<Action>> {
        let charged = self.vm()?.state().boss.moves(actor).charged.take();
        let Some((list_index, entry_index)) = charged else { return Ok(None) };
        let entry = &self.program().move_lists[list_index].entries[entry_index];
        let action = self.listed_action(battle, actor, entry)?;
        self.use_move(battle, actor, entry, action).map(Some)
    }

    /// Starts the cooldown of `entry`, and gives its `action`, aimed by its `target` function if it has one.
    fn use_move(&self, battle: &mut Battle, actor: ActorId, entry: &MoveEntry, action: Action) -> FaultResult<Action> {
        if entry.cooldown > 0 {
            self.vm()?.state().boss.moves(actor).start_cooldown(self.program(), entry);
        }
        let aim = match entry.target {
            Some(callback) => self.ask_target(battle, actor, entry, callback)?,
            None => None,
        };
        match aim {
            Some(aim) => Ok(battle.with_aim(actor, action, aim)),
            None => Ok(action),
        }
    }

    #[inline(never)]
    fn ask_target(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        entry: &MoveEntry,
        callback: CallbackId,
    ) -> FaultResult<Option<Aim>> {
        self.run_hook(battle, callback, actor, |vm| match vm.call_on(callback, actor, ())? {
            LuaValue::Nil | LuaValue::Boolean(false) => Ok(None),
            handle @ LuaValue::LightUserData(_) => Ok(Some(Aim::At(arguments::actor(&handle, "target")?))),
            other => {
                let target = vm.state().export(&other, "target")?;
                let aim = vm.state().with_battle(|battle| battle.read_aim(&target))?;
                let site = &self.program().listed_moves[entry.listed].site;
                Ok(Some(aim.map_err(|refusal| Fault::from(refusal).at(site.clone()))?))
            }
        })
    }

    #[inline]
    fn listed_action(&self, battle: &Battle, actor: ActorId, entry: &MoveEntry) -> FaultResult<Action> {
        match self.vm()?.state().boss.listed_actions[entry.listed].get() {
            Some(action) => Ok(*action),
            None => self.read_listed_action(battle, actor, entry),
        }
    }

    #[cold]
    fn read_listed_action(&self, battle: &Battle, actor: ActorId, entry: &MoveEntry) -> FaultResult<Action> {
        let state = self.vm()?.state();
        let listed = &state.program.listed_moves[entry.listed];
        let pack_id = state.program.library.pack_id(Some(listed.pack));
        let read = battle.read_action(actor, listed.fields.clone(), pack_id);
        let read = read.map_err(|refusal| Fault::from(refusal).at(listed.site.clone()))?;
        let action = Action { aim: listed.aim, origin: Some(entry.listed as u32), ..read };
        // A Lua ruleset numbers its actions afresh in each fight, so its actions cannot be kept.
        if battle.rules.action_text(&action).is_none() && state.uses_quick_paths {
            state.boss.listed_actions[entry.listed].get_or_init(|| action);
        }
        Ok(action)
    }

    /// The moves that `actor` cannot use on its next pick, each as `{ move, turns }`.
    pub(crate) fn cooldowns(&self, actor: ActorId) -> Vec<Value> {
        let Some(vm) = self.vm.get() else { return Vec::new() };
        let moves = vm.state().boss.moves(actor);
        let Some(list_index) = moves.list else { return Vec::new() };
        let next_pick = moves.picks + 1;
        let mut cooldowns = Vec::new();
        for (entry, ready_at) in self.program().move_lists[list_index].entries.iter().zip(&moves.ready_at) {
            if *ready_at > next_pick {
                let name = &self.program().listed_moves[entry.listed].label;
                cooldowns.push(json!({ "move": name, "turns": ready_at - next_pick }));
            }
        }
        cooldowns
    }
}

/// A move's name, its target rule and where it is written.
fn cite(program: &Program, entry: &MoveEntry) -> Reason {
    let listed = &program.listed_moves[entry.listed];
    let location = program.location_suffix(&listed.site);
    match listed.aim {
        Aim::By(rule) => location.after(format!("{}, target {}", listed.label, rule.name())),
        _ => location.after(listed.label.to_string()),
    }
}

/// To six decimal places.
fn rounded(number: f64) -> f64 {
    (number * 1e6).round() / 1e6
}
