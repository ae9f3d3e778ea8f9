//! The weighted draw from a phase's moves, and their cooldowns. It comes every turn, so it calls Lua only for the
//! functions that a list has. A cooldown is kept as the number of the pick at which it ends.

use mlua::Value as LuaValue;
use serde_json::{Value, json};
use smallvec::SmallVec;

use super::kernel::call_on;
use super::pool::Scripts;
use crate::battle::{Action, ActorId, Aim, Battle, Fault, FaultResult};
use crate::pack::limits::DRAW_VALUES;
use crate::script::api::bind::{apply_effect, arguments, say_stock};
use crate::script::declarations::program::{CallbackId, ListedMove, MoveEntry, MoveList, Program};

const LONGEST_WAIT: u32 = 255;

/// Where one actor stands in its moves.
#[derive(Clone, Debug, Default)]
pub(in crate::script) struct MoveState {
    /// A place in [`Program::move_lists`].
    list: Option<usize>,
    picks: u32,
    /// By entry.
    ready_at: SmallVec<[u32; 8]>,
    pub(in crate::script) is_enraged: bool,
    /// The list and the entry that it is charging.
    pub(in crate::script) charged: Option<(usize, usize)>,
}

impl MoveState {
    /// Makes `list` the standing moves. Cooldowns carry over only to a list of the same content.
    pub(in crate::script) fn install(&mut self, program: &Program, list: usize) {
        let lists = &program.move_lists;
        if self.list.replace(list).is_none_or(|earlier| lists[earlier].content != lists[list].content) {
            self.ready_at = SmallVec::from_elem(0, lists[list].entries.len());
        }
    }

    /// The first standing move that is identical to `entry` takes its cooldown.
    fn start_cooldown(&mut self, program: &Program, entry: &MoveEntry) {
        let entries = self.list.map_or(&[][..], |list| &program.move_lists[list].entries);
        if let Some(place) = entries.iter().position(|other| other.content == entry.content) {
            self.ready_at[place] = self.picks + (entry.cooldown + 1).min(LONGEST_WAIT);
        }
    }

    /// This pick's draw is among the moves that are ready or, failing any, ready soonest.
    fn draw(&self, weights: &[f64]) -> Draw {
        let mut draw = Draw { horizon: u32::MAX, total: 0.0, moves: 0 };
        for (_, weight, ready) in self.candidates(weights) {
            if ready < draw.horizon {
                draw = Draw { horizon: ready, total: weight, moves: 1 };
            } else if ready == draw.horizon {
                (draw.total, draw.moves) = (draw.total + weight, draw.moves + 1);
            }
        }
        draw
    }

    /// The place, the weight and the first possible pick of each move that has a weight.
    fn candidates(&self, weights: &[f64]) -> impl Iterator<Item = (usize, f64, u32)> {
        let entries = weights.iter().zip(&self.ready_at).enumerate().filter(|(_, (weight, _))| **weight > 0.0);
        entries.map(|(place, (weight, ready))| (place, *weight, self.picks.max(*ready)))
    }
}

struct Draw {
    /// The pick at which its moves are ready.
    horizon: u32,
    total: f64,
    moves: usize,
}

fn describe(program: &Program, listed: &ListedMove) -> String {
    let aim = if let Aim::By(rule) = listed.aim { format!(", target {}", rule.name()) } else { String::new() };
    format!("{}{aim}{}", listed.label, program.location_suffix(&listed.site))
}

impl Scripts {
    #[inline(never)]
    fn weight(&self, battle: &mut Battle, actor: ActorId, callback: CallbackId) -> FaultResult<f64> {
        let weight = self.vm()?.with_battle(battle, Some(callback), Some(actor), |vm| {
            let weight = arguments::finite(&call_on(vm, callback.0, actor, ())?, "").ok().filter(|it| *it >= 0.0);
            Ok(weight.ok_or("`weight` must return a finite number from 0 up")?)
        })?;
        Ok(weight)
    }

    /// One pick: a draw chooses by weight, unless one move has it all.
    pub(in crate::script) fn pick_move(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Option<Action>> {
        let (program, state) = (self.program(), &self.vm()?.shared().boss);
        let Some(number) = state.moves(actor).list else { return Ok(None) };
        let list = &program.move_lists[number];
        state.moves(actor).picks += 1;
        let mut weights = SmallVec::<[f64; 8]>::new();
        for entry in &list.entries {
            weights.push(entry.weight.map_or_else(|callback| self.weight(battle, actor, callback), Ok)?);
        }
        let (weights, moves) = (&weights[..], state.moves(actor));
        let Draw { horizon, total, moves: count } = moves.draw(weights);
        // `check` warns of fixed weights that are too large for the game's draw, but it cannot see a function's.
        let is_too_large = total > DRAW_VALUES as f64 && list.entries.iter().any(|entry| entry.weight.is_err());
        let is_scaled = weights.iter().any(|weight| *weight != *weight as i64 as f64) || is_too_large;
        let drawn = (count > 1).then(|| match is_scaled {
            true => battle.roll(DRAW_VALUES) as f64 / DRAW_VALUES as f64 * total,
            false => battle.roll(total as i64) as f64,
        });
        let mut reach = 0.0;
        let chosen =
            moves.candidates(weights).filter(|(.., ready)| *ready == horizon).find_map(|(place, weight, _)| {
                reach += weight;
                (drawn.unwrap_or(0.0) < reach).then_some(place)
            });
        battle.explain_choice(actor, |battle| {
            let last = if is_scaled { total } else { total - 1.0 };
            let draw = drawn.map(|drawn| format!("drew {} from 0..{}", rounded(drawn), rounded(last)));
            let draw = draw.unwrap_or_else(|| "no draw: fewer than two moves were ready".to_owned());
            explained(program, &moves, battle[actor].phase, list, weights, chosen) + &draw
        });
        drop(moves);
        match chosen.map(|place| (place, &list.entries[place])) {
            Some((place, entry)) if entry.charge => {
                state.moves(actor).charged = Some((number, place));
                self.announce_charge(battle, actor, entry)?;
                Ok(Some(self.listed_action(battle, actor, entry)?.charged()))
            }
            Some((_, entry)) => self.use_move(battle, actor, entry).map(Some),
            None => Ok(None),
        }
    }

    #[inline(never)]
    fn announce_charge(&self, battle: &mut Battle, actor: ActorId, entry: &MoveEntry) -> FaultResult {
        self.library(battle, actor, |vm| {
            match entry.charge_line {
                Some(line) => apply_effect(vm.shared(), actor, line)?,
                None => say_stock(vm.shared(), actor, "boss_charging")?,
            }
            entry.charge_cues.map_or(Ok(()), |cues| apply_effect(vm.shared(), actor, cues))
        })
    }

    /// The listed move that `actor` has charged, if its charge is one.
    pub(in crate::script) fn release_move(&self, battle: &mut Battle, actor: ActorId) -> FaultResult<Option<Action>> {
        let charged = self.vm()?.shared().boss.moves(actor).charged.take();
        let entry = charged.map(|(list, place)| &self.program().move_lists[list].entries[place]);
        entry.map(|entry| self.use_move(battle, actor, entry)).transpose()
    }

    fn use_move(&self, battle: &mut Battle, actor: ActorId, entry: &MoveEntry) -> FaultResult<Action> {
        if entry.cooldown > 0 {
            self.vm()?.shared().boss.moves(actor).start_cooldown(self.program(), entry);
        }
        let Some(callback) = entry.target else { return self.listed_action(battle, actor, entry) };
        let aim = self.ask_target(battle, actor, entry, callback)?;
        let action = self.listed_action(battle, actor, entry)?;
        Ok(aim.map_or(action, |aim| battle.with_aim(actor, action, aim)))
    }

    #[inline(never)]
    fn ask_target(
        &self,
        battle: &mut Battle,
        actor: ActorId,
        entry: &MoveEntry,
        id: CallbackId,
    ) -> FaultResult<Option<Aim>> {
        self.vm()?.with_battle(battle, Some(id), Some(actor), |vm| match call_on(vm, id.0, actor, ())? {
            LuaValue::Nil | LuaValue::Boolean(false) => Ok(None),
            target @ LuaValue::LightUserData(_) => Ok(Some(Aim::At(arguments::actor(&target, "target")?))),
            other => {
                let (target, site) =
                    (vm.shared().export(&other, "target")?, &self.program().listed_moves[entry.listed].site);
                let aim = vm.shared().view(|battle| battle.read_aim(&target))?;
                Ok(Some(aim.map_err(|refusal| Fault::from(refusal).at(site.clone()))?))
            }
        })
    }

    #[inline]
    fn listed_action(&self, battle: &Battle, actor: ActorId, entry: &MoveEntry) -> FaultResult<Action> {
        let ready = self.vm()?.shared().boss.ready_moves[entry.listed].get();
        ready.map_or_else(|| self.read_listed_action(battle, actor, entry), |action| Ok(*action))
    }

    #[cold]
    fn read_listed_action(&self, battle: &Battle, actor: ActorId, entry: &MoveEntry) -> FaultResult<Action> {
        let shared = self.vm()?.shared();
        let (listed, ready) = (&shared.program.listed_moves[entry.listed], &shared.boss.ready_moves[entry.listed]);
        let read = battle.read_action(actor, listed.fields.clone(), shared.program.library.pack_id(Some(listed.pack)));
        let read = read.map_err(|refusal| Fault::from(refusal).at(listed.site.clone()))?;
        let action = Action { aim: listed.aim, origin: Some(entry.listed as u32), ..read };
        // A Lua ruleset numbers its actions afresh in each fight.
        Ok(if shared.ruleset.is_none() { *ready.get_or_init(|| action) } else { action })
    }

    /// The moves of `actor` that must sit out, as `{ move, turns }`.
    pub(crate) fn cooldowns(&self, actor: ActorId) -> Vec<Value> {
        let (program, Some(vm)) = (self.program(), self.vm.get()) else { return Vec::new() };
        let state = vm.shared().boss.moves(actor);
        let entries = state.list.into_iter().flat_map(|list| &program.move_lists[list].entries).zip(&state.ready_at);
        let waiting = entries.filter(|(_, ready)| **ready > state.picks + 1).map(|(entry, ready)| {
            json!({ "move": describe(program, &program.listed_moves[entry.listed]), "turns": ready - state.picks - 1 })
        });
        waiting.collect()
    }
}

fn rounded(number: f64) -> f64 {
    (number * 1e6).round() / 1e6
}

/// A line for the pick, and one for each move.
fn explained(
    program: &Program,
    state: &MoveState,
    phase: u32,
    list: &MoveList,
    weights: &[f64],
    chosen: Option<usize>,
) -> String {
    let mut text =
        format!("picks from its moves, {}in phase {phase}\n", if state.is_enraged { "enraged, " } else { "" });
    for (place, ((entry, weight), ready)) in list.entries.iter().zip(weights).zip(&state.ready_at).enumerate() {
        let wait = if *ready > state.picks { format!("cooldown {}", ready - state.picks) } else { "ready".to_owned() };
        let (mark, name) =
            (if chosen == Some(place) { '>' } else { ' ' }, describe(program, &program.listed_moves[entry.listed]));
        text += &format!("{mark} weight {:<3} {wait:<11} {name}\n", rounded(*weight));
    }
    text
}
