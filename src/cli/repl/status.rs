//! `:status` and `:log`

use super::commands::number;
use super::session::Session;
use crate::battle::{Action, ActorId, Battle, Side};
use crate::cli::narrate::{Narrator, words};
use crate::cli::table::{column_width, padded};
use crate::cli::terminal::{BOLD, DIM, Done, GREEN, PLAIN, RED, Terminal, YELLOW};
use crate::game::{Error, Fight};
use crate::text::counted;

const BAR_WIDTH: i64 = 20;

fn bar(hp: i64, max_hp: i64) -> String {
    // Any HP at all shows, and so does any loss.
    let filled = match hp {
        ..=0 => 0,
        _ if hp >= max_hp => BAR_WIDTH,
        _ => (hp.saturating_mul(BAR_WIDTH) / max_hp).clamp(1, BAR_WIDTH - 1),
    };
    "#".repeat(filled as usize) + &".".repeat((BAR_WIDTH - filled) as usize)
}

fn action_name(battle: &Battle, id: ActorId, action: Action) -> String {
    battle.rules.pending_name(battle, id, action)
}

/// Everything about an actor that is worth a glance, after its HP.
fn remarks(battle: &Battle, id: ActorId) -> Vec<String> {
    let actor = &battle[id];
    if !actor.living() {
        return vec![if actor.fled { "fled" } else { "down" }.to_owned()];
    }
    let ap = battle.rules.vocabulary().stats.iter().zip(actor.stats).find(|(spec, _)| spec.pool);
    let statuses = actor.statuses.iter().map(|status| {
        let timer = actor.timers.iter().find(|(timed, _)| *timed == status);
        let left = timer.map(|(_, rounds)| format!(" ({})", counted(rounds, "round")));
        format!("{}{}", battle.status_name(status), left.unwrap_or_default())
    });
    let phase_name = actor.phase_name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
    let figures = [
        (actor.max_mp > 0).then(|| format!("MP {}/{}", actor.mp, actor.max_mp)),
        ap.filter(|_| actor.side == Side::Party).map(|(_, ap)| format!("AP {ap}")),
        (actor.phase > 0).then(|| format!("phase {}{phase_name}", actor.phase)),
        (!actor.targetable).then(|| "untargetable".to_owned()),
        actor.charging.map(|action| format!("charging {}", action_name(battle, id, action))),
        actor.order.map(|action| format!("ordered: {}", action_name(battle, id, action))),
    ];
    figures
        .into_iter()
        .flatten()
        .chain(statuses)
        .chain(actor.labels.iter().map(|(key, text)| format!("[{key}: {text}]")))
        .collect()
}

fn cooldowns(fight: &mut Fight, id: ActorId) -> Result<Vec<String>, Error> {
    if !fight.battle[id].living() {
        return Ok(Vec::new());
    }
    let waiting = fight.look(|scripts, battle| scripts.cooldowns(battle, id))?;
    let line = |waiting: &serde_json::Value| {
        format!("    cooling for {}: {}", counted(&waiting["turns"], "turn"), words(&waiting["move"]))
    };
    Ok(waiting.iter().map(line).collect())
}

impl Session {
    pub(super) fn status(&mut self, _: &str, terminal: &mut Terminal) -> Done {
        let fight = self.fight()?;
        let level = fight.arena.level().map(|level| format!(", level {level}")).unwrap_or_default();
        let clock = Some(fight.battle.time).filter(|ms| *ms > 0).map(|ms| format!(", {:.1}s", ms as f64 / 1000.0));
        let clock = clock.unwrap_or_default();
        terminal.styled(BOLD, format_args!("{}{level}, seed {}{clock}", fight.arena.title(), fight.seed))?;
        let seated: Vec<ActorId> = [Side::Monsters, Side::Party].map(|side| fight.battle.seats(side)).concat();
        let names: Vec<String> = seated.iter().map(|id| fight.battle.id(*id)).collect();
        let width = column_width(names.iter());
        for (id, name) in seated.into_iter().zip(&names) {
            let (battle, (hp, max_hp)) = (&fight.battle, fight.battle.hp(id));
            let colour = match hp.saturating_mul(4) / max_hp.max(1) {
                ..=0 => RED,
                1 => YELLOW,
                _ => GREEN,
            };
            let figures = format!(" {:>11}  {}", format!("{hp}/{max_hp}"), remarks(battle, id).join(", "));
            let name = format!("  {} ", padded(name, width));
            terminal.spans(&[(PLAIN, &name), (colour, &bar(hp, max_hp)), (PLAIN, figures.trim_end())])?;
            cooldowns(fight, id)?.iter().try_for_each(|line| terminal.styled(DIM, line))?;
        }
        let described = fight.look(|_, battle| battle.rules.clone().describe(battle))?;
        described.iter().try_for_each(|line| terminal.line(format_args!("  {line}")))?;
        self.tell_position(terminal)
    }

    pub(super) fn log(&mut self, round: &str, terminal: &mut Terminal) -> Done {
        let round: Option<u64> = Some(round).filter(|round| !round.is_empty()).map(number).transpose()?;
        let fight = self.fight()?;
        let events = fight.events(0).filter(|event| round.is_none_or(|round| event["round"] == round));
        Narrator::new(false).tell_events(&events.collect::<Vec<_>>(), fight, terminal)
    }
}
