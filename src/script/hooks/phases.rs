//! When a boss's next phase or its enrage is due. What each does as it begins is in `lua/boss/phases.lua`.

use super::scripts::Scripts;
use crate::battle::{ActorId, Battle, FaultResult, Side};
use crate::script::declarations::program::{Boss, CallbackId, PhaseRule};
use crate::script::sandbox::handles::actor_handle;

/// The figures that the thresholds of a `when` are compared with.
struct Figures {
    hp: i64,
    max_hp: i64,
    round: u32,
    allies_down: usize,
}

impl Figures {
    fn of(battle: &Battle, actor: ActorId, boss: &Boss) -> Figures {
        let (hp, max_hp) = battle.hp(actor);
        // Counting passes every actor, and few bosses ask for the count.
        let mut rules = boss.next_rules.iter().chain([&boss.enrage_rule]).flatten();
        let counts_allies = rules.any(|rule| rule.allies_down != PhaseRule::NEVER.allies_down);
        let allies_down = if counts_allies { battle.fallen(Side::Monsters) } else { 0 };
        Figures { hp, max_hp, round: battle.round, allies_down }
    }

    fn meet(&self, rule: &PhaseRule) -> bool {
        self.hp * 100 < self.max_hp * rule.hp_below_pct
            || self.round >= rule.round
            || self.allies_down >= rule.allies_down as usize
    }
}

impl Scripts {
    /// Begins every phase of `actor` that is due, in order, and then the enrage if that is due.
    pub(super) fn begin_due_phases(&self, battle: &mut Battle, actor: ActorId) -> FaultResult {
        let Some(boss) = self.boss(battle, actor) else { return Ok(()) };
        // The figures are read once, so that a phase's own heal does not hold the next phase back.
        let figures = Figures::of(battle, actor, boss);
        while let Some(Some(rule)) = boss.next_rules.get(battle[actor].phase as usize) {
            let phase = battle[actor].phase;
            if !self.is_due(battle, actor, rule, &figures)? {
                break;
            }
            let may_go_on = self.enter_phase_after(battle, actor, phase)?;
            if !may_go_on {
                return Ok(());
            }
        }
        if let Some(rule) = &boss.enrage_rule
            && !self.is_enraged(actor)
            && self.is_due(battle, actor, rule, &figures)?
        {
            self.enrage(battle, actor)?;
        }
        Ok(())
    }

    #[inline]
    fn is_due(&self, battle: &mut Battle, actor: ActorId, rule: &PhaseRule, figures: &Figures) -> FaultResult<bool> {
        match rule.callback {
            Some(callback) => self.ask_when(battle, actor, callback),
            None => Ok(figures.meet(rule)),
        }
    }

    #[inline(never)]
    fn ask_when(&self, battle: &mut Battle, actor: ActorId, callback: CallbackId) -> FaultResult<bool> {
        self.run_hook(battle, callback, actor, |vm| vm.call_on(callback, actor, ()))
    }

    /// Gives `false` if the new phase's `on_enter` has sent the boss to another phase, or felled the boss.
    #[cold]
    fn enter_phase_after(&self, battle: &mut Battle, actor: ActorId, phase: u32) -> FaultResult<bool> {
        self.call_boss_runtime(battle, actor, |vm| {
            Ok(vm.entries.enter_next_phase.call((actor_handle(actor), phase))?)
        })
    }

    fn is_enraged(&self, actor: ActorId) -> bool {
        self.vm.get().is_some_and(|vm| vm.state().boss.moves(actor).is_enraged)
    }

    #[cold]
    fn enrage(&self, battle: &mut Battle, actor: ActorId) -> FaultResult {
        self.call_boss_runtime(battle, actor, |vm| Ok(vm.entries.enrage.call(actor_handle(actor))?))
    }
}
