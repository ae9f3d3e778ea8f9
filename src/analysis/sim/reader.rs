//! Reading a tally into a summary, with the names and source lines that the program knows.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::stats::Histogram;
use super::summary::{Cause, CostRow, FallRow, HP_PERCENTILES, HpRow, Idle, ItemRow, Notable, PhaseRow};
use super::tally::{Escalation, HP_PARTS, Least, Milestone, MoveName, MoveTally, PerFight, Tally};
use super::{Line, MoveRow, Scenario, Summary, wilson};
use crate::battle::{Outcome, Template};
use crate::script::Program;

impl Summary {
    pub(super) fn new(scenario: &Scenario, tally: &Tally, seed: u64, asked_runs: u64) -> Summary {
        let program = scenario.game.program();
        let lineup = &scenario.opening.lineup;
        let (planned, waves) = (lineup.waves().concat(), lineup.waves().len().max(1));
        let cast = planned.iter().chain(&tally.cast).map(|template| program.original(*template));
        let cast = program.with_summons(cast);
        let (runs, wins) = (tally.rounds.count(), tally.rounds_to_win.count());
        let reader = Reader { program, tally, cast, runs };
        let (phases, moves) = (reader.phases(waves), reader.moves());
        let notable = |(name, least): (&'static str, Least)| {
            let (_, example) = least.0?;
            let (seed, command) = (seed.wrapping_add(example.run), String::new());
            Some((name, Notable { seed, rounds: example.rounds, party_hp: example.party_hp, command }))
        };
        let examples = [
            ("quickest_win", tally.quickest_win),
            ("closest_win", tally.closest_win),
            ("quickest_loss", tally.quickest_loss),
        ];
        let spent = |(name, spent): (&String, &PerFight)| ItemRow {
            name: name.clone(),
            spent: spent.total,
            per_fight: spent.mean(runs),
        };
        let mut items: Vec<ItemRow> = tally.items.iter().map(spent).collect();
        items.sort_by_key(|item| Reverse(item.spent));
        Summary {
            fight: scenario.opening.fight.clone(),
            title: lineup.title().to_owned(),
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
            hp_left: tally.hp_left.mean().over(HP_PARTS as f64),
            rounds: (&tally.rounds).into(),
            rounds_to_win: (&tally.rounds_to_win).into(),
            actions: tally.actions,
            falls: reader.falls(&moves),
            items,
            never_ran: reader.never_ran(scenario, &phases, &moves),
            phases,
            moves,
            seeds: examples.into_iter().filter_map(notable).collect(),
            hp: reader.hp(),
            profile: scenario.options.profiling.then(|| reader.profile()),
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
    fn phases(&self, waves: usize) -> Vec<PhaseRow> {
        let declared = self.cast.iter().flat_map(|&owner| {
            let phases = self.program.boss(owner).map_or(0, |boss| boss.phases.len() as u32);
            let enrage = self.program.can_enrage(owner).then_some(Escalation::Enrage);
            (1..=phases).map(Escalation::Phase).chain(enrage).map(move |escalation| Milestone::Of(owner, escalation))
        });
        let reached = self.tally.milestones.keys().copied();
        let milestones: BTreeSet<Milestone> = declared.chain((2..=waves).map(Milestone::Wave)).chain(reached).collect();
        milestones.into_iter().map(|milestone| self.phase(milestone)).collect()
    }

    fn phase(&self, milestone: Milestone) -> PhaseRow {
        let (owner, escalation, declared) = match milestone {
            Milestone::Wave(wave) => (None, format!("wave {wave}"), None),
            Milestone::Of(owner, Escalation::Enrage) => (Some(owner), "enrage".to_owned(), None),
            Milestone::Of(owner, Escalation::Phase(phase)) => {
                let declared =
                    self.program.boss(owner).and_then(|boss| boss.phases.get((phase as usize).checked_sub(1)?));
                (Some(owner), format!("phase {phase}"), declared)
            }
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

    /// The monsters' first. Each actor's listed moves come as written, unused ones too, and then its others by use.
    fn moves(&self) -> Vec<MoveRow> {
        let mut moves: Vec<(MoveName, MoveTally)> = self.tally.moves.clone().into_iter().collect();
        let used: BTreeSet<u32> = moves.iter().filter_map(|(name, _)| name.origin).collect();
        for (origin, listed) in (0..).zip(&self.program.listed_moves) {
            if self.cast.contains(&listed.owner) && !used.contains(&origin) {
                let actor = Some(self.program.key_of(listed.owner).to_owned());
                let (kind, name) = ("unused".to_owned(), String::new());
                moves.push((
                    MoveName { is_partys: false, actor, origin: Some(origin), kind, name },
                    MoveTally::default(),
                ));
            }
        }
        let seat = |name: &MoveName| {
            let is_actor = |template: &Template| Some(self.program.key_of(*template)) == name.actor.as_deref();
            self.cast.iter().position(is_actor).unwrap_or(usize::MAX)
        };
        moves.sort_by_cached_key(|(name, tally)| {
            let actor = (name.is_partys, name.actor.is_none(), seat(name), name.actor.clone());
            (actor, name.origin.unwrap_or(u32::MAX), Reverse(tally.uses.total), name.clone())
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
        let rows = self.tally.falls.iter().map(|(hero, falls)| {
            let causes =
                moves.iter().filter_map(|row| Some(Cause { falls: *row.felled.get(hero)?, name: row.title() }));
            let mut causes: Vec<Cause> = causes.collect();
            causes.sort_by_key(|cause| Reverse(cause.falls));
            let per_fight = falls.mean(self.runs);
            FallRow { hero: hero.clone(), falls: falls.total, fights: falls.fights, per_fight, causes }
        });
        rows.collect()
    }

    fn never_ran(&self, scenario: &Scenario, phases: &[PhaseRow], moves: &[MoveRow]) -> Vec<Idle> {
        let phases = phases.iter().filter(|row| row.fights == 0);
        let phases = phases.map(|row| Idle { kind: "phase", name: row.title(), source: row.source.clone() });
        let moves = moves.iter().filter(|row| row.list.is_some() && row.uses == 0);
        let moves = moves.map(|row| Idle { kind: "move", name: row.title(), source: row.source.clone() });
        let hooks = scenario.opening.lineup.expected_callbacks(&self.cast).into_iter();
        let hooks =
            hooks.filter(|index| self.tally.costs.get(*index).is_none_or(|cost| cost.calls == 0)).map(|index| {
                let callback = &self.program.callbacks[index];
                let source = self.program.callback_place(callback).map(Line::from);
                Idle { kind: "hook", name: callback.name.clone(), source }
            });
        phases.chain(moves).chain(hooks).collect()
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
