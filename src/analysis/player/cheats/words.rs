//! How a cheat works, and what would mend it.

use super::exploit::{Exploit, Measures};
use super::leads::{Lead, Scouting};
use crate::analysis::player::study::Form;

/// A sentence on how `lead` works, as its `wins` show, and one on how to mend it.
pub(super) fn explain(scouting: &Scouting, lead: &Lead, wins: &Measures) -> (String, String) {
    let boss = scouting.study.record.boss().map_or("the boss", |boss| &boss.name);
    let order = lead.tactics.last().map_or("", |tactic| tactic.name.as_str());
    let first_entry = lead.tactics.first().and_then(|tactic| scouting.study.menu.entry_for(tactic));
    let status = first_entry.and_then(|entry| entry.on_monsters.statuses.first());
    let immunity = match status {
        Some(status) => format!("add \"{status}\" to the `immune` of {boss}"),
        None => format!("have {boss} shrug {order} off in `before_affected`"),
    };
    let percent = |share: f64| format!("{:.0}%", share.clamp(0.0, 1.0) * 100.0);
    let (how, mend) = match &lead.exploit {
        Exploit::Kill => {
            let subject = match &lead.tactics[..] {
                [first, _] => format!("After {}, {order}", first.name),
                _ => order.to_owned(),
            };
            let blow = if wins.hardest_blow > 0.9 {
                format!("kills {boss} outright")
            } else {
                format!("takes up to {} of {boss}'s HP at a blow", percent(wins.hardest_blow))
            };
            (format!("{subject} {blow}"), format!("{immunity}, or cap what {order} can take"))
        }
        Exploit::Lock => {
            let lost_turns = percent(wins.turns_lost(&scouting.ordinary));
            (
                format!("{order} locks {boss}, who loses {lost_turns} of its turns"),
                format!("{immunity}, or have it resist for some rounds after each time"),
            )
        }
        Exploit::MpDrain => (
            format!("{order} drains the MP that {boss} needs"),
            format!("give {boss} a strong move that costs no MP, or {immunity}"),
        ),
        Exploit::Stacking => {
            let (factor, stat) = wins.stacked.clone().unwrap_or_default();
            (
                format!(
                    "{order} stacks: given again and again, it changes {stat} more than {} times over",
                    factor.floor()
                ),
                format!("cap its stacks, or {immunity}"),
            )
        }
        Exploit::Percentage => (
            format!(
                "{order} takes about {} of {boss}'s HP each round, at any level",
                percent(wins.ticked / wins.rounds)
            ),
            format!("cap the status's damage, or {immunity}"),
        ),
        Exploit::Rebound => (
            format!(
                "{order} turns the enemy's own moves on {boss}, and they deal {} of the damage",
                percent(wins.rebounded / wins.lost)
            ),
            format!("have {boss}'s hardest moves ignore {order}, or cap in `before_damage` what it takes from itself"),
        ),
        Exploit::Shutdown => {
            let lost_harm = percent(wins.harm_spared(&scouting.ordinary));
            (
                format!("{order} stops {lost_harm} of the damage that the enemy deals"),
                format!("give {boss} a move that {order} does not stop"),
            )
        }
        Exploit::PhaseSkip(change) => {
            let monster = &change.monster.name;
            let form = match &change.form {
                Form::Phase(phase) => format!("its phase {phase}"),
                Form::Name(name) => format!("it can act as {name}"),
            };
            (
                format!("A burst from just above {} HP kills {monster} before {form}", percent(change.hp_share)),
                format!("have {monster} survive in `on_lethal` until it has changed"),
            )
        }
    };
    (format!("{how}."), format!("To mend it, {mend}."))
}
