//! The benchmark boss written in Rust: the baseline that scripts are measured against.

use std::cell::Cell;

use bosswright::native::{Action, ActorId, Battle, Fault, Hook, HookSet, Hooks, TargetRule, Template};

const FLARE: Action = Action::spell(0x5A);
const QUAKE: Action = Action::spell(0x4A);

pub struct Boss {
    minion: Template,
    phase: Cell<u32>,
    /// Turns until it may cast again in the first phase.
    cooling: Cell<u32>,
}

impl Boss {
    pub fn new(minion: Template) -> Boss {
        Boss { minion, phase: Cell::new(0), cooling: Cell::new(0) }
    }

    fn check_phases(&self, battle: &mut Battle, boss: ActorId) -> Result<(), Fault> {
        let (hp, max_hp) = battle.hp(boss);
        let due = 1 + u32::from(hp * 100 < max_hp * 66) + u32::from(hp * 100 < max_hp * 33);
        for phase in self.phase.get() + 1..=due {
            self.phase.set(phase);
            battle.begin_phase(boss, phase, None);
            if phase == 2 {
                battle.scale_stat(boss, "attack", 1.2)?;
                battle.summon_later(boss, self.minion);
                battle.summon_later(boss, self.minion);
                battle.say("To me!");
            } else if phase == 3 {
                battle.scale_stat(boss, "speed", 1.25)?;
                battle.say("Enough!");
            }
        }
        Ok(())
    }
}

impl Hooks for Boss {
    fn interest(&self, battle: &Battle, actor: ActorId) -> HookSet {
        if battle.key(actor) == "boss" {
            HookSet::NONE.with(Hook::BeforeRound).with(Hook::OnTurn)
        } else {
            HookSet::NONE
        }
    }

    fn before_round(&self, battle: &mut Battle, boss: ActorId) -> Result<(), Fault> {
        self.check_phases(battle, boss)
    }

    fn on_turn(&self, battle: &mut Battle, boss: ActorId) -> Result<Option<Action>, Fault> {
        self.check_phases(battle, boss)?;
        let cooling = self.cooling.replace(self.cooling.get().saturating_sub(1));
        Ok(Some(match self.phase.get() {
            1 if cooling > 0 || battle.roll(4) < 3 => Action::attack(0, 1),
            1 => {
                self.cooling.set(2);
                FLARE
            }
            2 if battle.roll(3) < 2 => Action::attack(1, 2).by(TargetRule::LowestHp),
            2 => FLARE,
            _ if battle.roll(4) < 3 => Action::attack(2, 2),
            _ => QUAKE,
        }))
    }
}
