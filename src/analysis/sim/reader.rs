//! Reading a tally into a summary, with the names and source lines that the program knows.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::stats::Histogram;
use super::summary::{Cause, CostRow, FallRow, HP_PERCENTILES, HpRow, Idle, ItemRow, Notable, PhaseRow, Spread};
use super::tally::{Escalation, HP_PARTS, Milestone, MoveName, MoveTally, Tally};
use super::{Line, MoveRow, Scenario, Summary, wilson};
use crate::battle::{Outcome, Template};
use crate::script::Program;

impl Summary {
    /// `seed` is the first of the batch. An interrupted batch's tally holds fewer than `asked_runs` fights.
    pub(super) fn new(scenario: &Scenario, tally: &Tally, seed: u64, asked_runs: u64) -> Summary {
        let program = scenario.game.program();
        let lineup = &scenario.opening.lineup;
        let planned = lineup.waves().concat();
        let seated = planned.iter().chain(&tally.cast).map(|template| program.original(*template));
        let runs = tally.rounds.count();
        let wins = tally.rounds_to_win.count();
        let reader = Reader { program, tally, cast: program.with_summons(seated), runs };
        let phases = reader.phases(lineup.waves().len());
        let moves = reader.moves();
        Summary {
            fight: scenario.opening.fight.clone(),
            title: lineup.title().to_owned(),
            heading: lineup.heading.clone(),
            level: scenario.level(),
            player: scenario.options.player_name().to_owned(),
            played_by: scenario.options.played_by(),
            rules: scenario.rules.clone(),
            seed,
            runs,
            interrupted: runs < asked_runs,
            wins,
            win_rate: wins as f64 / runs as f64,
            win_rate_ci: wilson(wins, runs),
            outcomes: Outcome::ALL.into_iter().map(Outcome::name).zip(tally.outcomes).collect(),
            fled: tally.fled.clone(),
            falls_per_fight: tally.all_falls.mean(runs),
            hp_left: tally.hp_left.mean().divided_by(HP_PARTS as f64),
            rounds: Spread::from(&tally.rounds),
            rounds_to_win: Spread::from(&tally.rounds_to_win),
            actions: tally.actions,
            falls: reader.falls(&moves),
            items: reader.items(),
            never_ran: reader.never_ran(scenario, &phases, &moves),
            phases,
            moves,
            seeds: reader.notable_fights(seed),
            hp: reader.hp(),
            profile: if scenario.options.profiling { Some(reader.profile()) } else { None },
            vs: None,
            difference: None,
        }
    }
}

struct Reader<'a> {
    program: &'a Program,
    tally: &'a Tally,
    /// Everyone who could take a seat, by the template whose scripts they run.
    cast: Vec<Template>,
    runs: u64,
}

impl Reader<'_> {
    /// A row for each milestone that the fight declares, reached or not, and for any other that a fight reached.
    fn phases(&self, wave_count: usize) -> Vec<PhaseRow> {
        let mut milestones: BTreeSet<Milestone> = self.tally.milestones.keys().copied().collect();
        milestones.extend((2..=wave_count).map(Milestone::Wave));
        for &owner in &self.cast {
            let phase_count = self.program.boss(owner).map_or(0, |boss| boss.phases.len() as u32);
            for phase in 1..=phase_count {
                milestones.insert(Milestone::Of(owner, Escalation::Phase(phase)));
            }
            if self.program.can_enrage(owner) {
                milestones.insert(Milestone::Of(owner, Escalation::Enrage));
            }
        }
        milestones.into_iter().map(|milestone| self.phase_row(milestone)).collect()
    }

    fn phase_row(&self, milestone: Milestone) -> PhaseRow {
        let (owner, escalation) = match milestone {
            Milestone::Wave(wave) => (None, format!("wave {wave}")),
            Milestone::Of(owner, Escalation::Enrage) => (Some(owner), "enrage".to_owned()),
            Milestone::Of(owner, Escalation::Phase(phase)) => (Some(owner), format!("phase {phase}")),
        };
        // The phase's name and where it is written. Phases count from 1.
        let declared = match milestone {
            Milestone::Of(owner, Escalation::Phase(phase @ 1..)) => {
                self.program.boss(owner).and_then(|boss| boss.phases.get(phase as usize - 1))
            }
            _ => None,
        };
        let rounds = self.tally.milestones.get(&milestone).cloned().unwrap_or_default();
        PhaseRow {
            actor: owner.map(|owner| self.program.key_of(owner).to_owned()),
            escalation,
            name: declared.and_then(|(name, _)| name.clone()),
            source: declared.and_then(|(_, site)| self.program.place(site)).map(Line::from),
            fights: rounds.count(),
            round: rounds.mean(),
        }
    }

    /// The monsters' moves come before the party's. Each actor's listed moves come as they are written, unused ones
    /// too, and then its other moves, the most used first.
    fn moves(&self) -> Vec<MoveRow> {
        let mut moves: Vec<(MoveName, MoveTally)> = self.tally.moves.clone().into_iter().collect();
        let used: BTreeSet<u32> = moves.iter().filter_map(|(name, _)| name.origin).collect();
        for (origin, listed) in (0..).zip(&self.program.listed_moves) {
            if self.cast.contains(&listed.owner) && !used.contains(&origin) {
                let name = MoveName {
                    is_partys: false,
                    actor: Some(self.program.key_of(listed.owner).to_owned()),
                    origin: Some(origin),
                    kind: "unused".to_owned(),
                    name: String::new(),
                };
                moves.push((name, MoveTally::default()));
            }
        }
        let seat = |name: &MoveName| {
            let is_actor = |template: &Template| Some(self.program.key_of(*template)) == name.actor.as_deref();
            self.cast.iter().position(is_actor).unwrap_or(usize::MAX)
        };
        moves.sort_by_cached_key(|(name, tally)| {
            let by_actor = (name.is_partys, name.actor.is_none(), seat(name), name.actor.clone());
            let by_move = (name.origin.unwrap_or(u32::MAX), Reverse(tally.uses.total));
            // The whole name breaks any tie, so that no trace is left of which thread met a move first.
            (by_actor, by_move, name.clone())
        });
        moves.into_iter().map(|(name, tally)| self.move_row(name, tally)).collect()
    }

    fn move_row(&self, name: MoveName, tally: MoveTally) -> MoveRow {
        let listed = name.origin.and_then(|origin| self.program.listed_moves.get(origin as usize));
        let [damage, healing, own_side_damage, other_side_healing] = tally.flows;
        MoveRow {
            side: if name.is_partys { "party" } else { "monsters" },
            actor: name.actor,
            kind: name.kind,
            name: listed.map_or(name.name, |listed| listed.label.clone()),
            list: listed.map(|listed| listed.list.clone()),
            source: listed.and_then(|listed| self.program.place(&listed.site)).map(Line::from),
            uses: tally.uses.total,
            charges: tally.charges,
            uses_per_fight: tally.uses.mean(self.runs),
            hits_per_fight: tally.flows.iter().map(|flow| flow.count).sum::<u64>() as f64 / self.runs.max(1) as f64,
            failures: tally.failures.total,
            failures_per_fight: tally.failures.mean(self.runs),
            damage: damage.total,
            damage_per_use: damage.mean(),
            healing: healing.total,
            healing_per_use: healing.mean(),
            own_side_damage: own_side_damage.total,
            own_side_damage_per_use: own_side_damage.mean(),
            other_side_healing: other_side_healing.total,
            other_side_healing_per_use: other_side_healing.mean(),
            felled: tally.felled,
        }
    }

    fn falls(&self, moves: &[MoveRow]) -> Vec<FallRow> {
        let mut rows = Vec::new();
        for (hero, falls) in &self.tally.falls {
            let mut causes = Vec::new();
            for row in moves {
                if let Some(&falls) = row.felled.get(hero) {
                    causes.push(Cause { name: row.title(), falls });
                }
            }
            causes.sort_by_key(|cause| Reverse(cause.falls));
            let per_fight = falls.mean(self.runs);
            rows.push(FallRow { hero: hero.clone(), falls: falls.total, fights: falls.fights, per_fight, causes });
        }
        rows
    }

    /// The most used first.
    fn items(&self) -> Vec<ItemRow> {
        let mut rows = Vec::new();
        for (name, spent) in &self.tally.items {
            rows.push(ItemRow { name: name.clone(), spent: spent.total, per_fight: spent.mean(self.runs) });
        }
        rows.sort_by_key(|row| Reverse(row.spent));
        rows
    }

    fn notable_fights(&self, first_seed: u64) -> IndexMap<&'static str, Notable> {
        let mut notable_fights = IndexMap::new();
        for (name, least) in [
            ("quickest_win", self.tally.quickest_win),
            ("closest_win", self.tally.closest_win),
            ("quickest_loss", self.tally.quickest_loss),
        ] {
            let Some((_, example)) = least.0 else { continue };
            let seed = first_seed.wrapping_add(example.run);
            let notable = Notable { seed, rounds: example.rounds, party_hp: example.party_hp, command: String::new() };
            notable_fights.insert(name, notable);
        }
        notable_fights
    }

    fn never_ran(&self, scenario: &Scenario, phases: &[PhaseRow], moves: &[MoveRow]) -> Vec<Idle> {
        let mut idle = Vec::new();
        for row in phases.iter().filter(|row| row.fights == 0) {
            idle.push(Idle { kind: "phase", name: row.title(), source: row.source.clone(), last_line: None });
        }
        for row in moves.iter().filter(|row| row.list.is_some() && row.uses == 0) {
            idle.push(Idle { kind: "move", name: row.title(), source: row.source.clone(), last_line: None });
        }
        idle.extend(self.unused_skills(scenario, moves));
        for index in scenario.opening.lineup.expected_callbacks(&self.cast) {
            let calls = self.tally.costs.get(index).map_or(0, |cost| cost.calls);
            if calls == 0 {
                let callback = &self.program.callbacks[index];
                let source = self.program.callback_place(callback).map(Line::from);
                idle.push(Idle { kind: "hook", name: callback.name.clone(), source, last_line: None });
            }
        }
        if let Some(observer) = &scenario.options.observer {
            for (place, last_line) in self.program.unreached_lines(observer) {
                let first_line = place.line;
                let name = if last_line > first_line {
                    format!("lines {first_line} to {last_line}")
                } else {
                    format!("line {first_line}")
                };
                idle.push(Idle { kind: "line", name, source: Some(Line::from(place)), last_line: Some(last_line) });
            }
        }
        idle
    }

    /// The skills that a fighter knew and never used. A skill in a list of moves has a row of its own already.
    fn unused_skills(&self, scenario: &Scenario, moves: &[MoveRow]) -> Vec<Idle> {
        let mut idle: Vec<Idle> = Vec::new();
        for template in &self.tally.cast {
            let key = self.program.key_of(*template);
            let mut own_rows: Vec<&MoveRow> = moves.iter().collect();
            own_rows.retain(|row| row.actor.as_deref() == Some(key));
            let is_hero = own_rows.iter().any(|row| row.is_partys());
            let level = if is_hero { scenario.level() } else { None };
            for skill in self.program.skill_names(*template, level) {
                let has_row =
                    own_rows.iter().any(|row| row.name == skill || row.name.starts_with(&format!("{skill} ")));
                let name = format!("{skill} ({key})");
                if !has_row && !idle.iter().any(|listed| listed.name == name) {
                    idle.push(Idle { kind: "move", name, source: None, last_line: None });
                }
            }
        }
        idle
    }

    fn hp(&self) -> Vec<HpRow> {
        let bands = |side: &Histogram| HP_PERCENTILES.map(|percent| side.percentile(percent).unwrap_or(0));
        let rows = self.tally.hp.iter().enumerate().map(|(round, [party, monsters])| HpRow {
            round,
            fights: party.count(),
            party: bands(party),
            monsters: bands(monsters),
        });
        rows.collect()
    }

    /// Ranked by steps, which unlike time are the same in every run.
    fn profile(&self) -> Vec<CostRow> {
        let called = self.program.callbacks.iter().zip(&self.tally.costs).filter(|(_, cost)| cost.calls > 0);
        let rows = called.map(|(callback, cost)| CostRow {
            name: callback.name.clone(),
            source: self.program.callback_place(callback).map(Line::from),
            calls: cost.calls,
            steps: cost.steps,
            seconds: cost.time.as_secs_f64(),
        });
        let mut rows: Vec<CostRow> = rows.collect();
        rows.sort_by_key(|row| Reverse((row.steps, row.calls)));
        rows
    }
}
