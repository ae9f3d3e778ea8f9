//! A session's answers as text.

use serde_json::{Value, json};

use crate::cli::table::{column_width, padded};
use crate::cli::terminal::{BOLD, DIM, Done, GREEN, PLAIN, RED, Terminal, YELLOW};
use crate::pack::lua_text::literal;
use crate::session::narration::{Narrator, words};
use crate::session::{ActorStatus, Explanation, Hint, Odds, Session, Status, TestResult};
use crate::text::counted;

const BAR_WIDTH: i64 = 20;

/// Says where the fight stands, and what it is waiting for.
pub(super) fn position(session: &Session, terminal: &mut Terminal) -> Done {
    let Some(position) = session.position() else { return Ok(()) };
    let awaited = session.roster().into_iter().find(|actor| Some(&actor.id) == position.awaiting.as_ref());
    let state = match (position.outcome, awaited) {
        (Some(outcome), _) => format!("over: {}", outcome.name()),
        (None, Some(hero)) => format!("{} awaits an order", hero.title),
        (None, None) => "no order is awaited".to_owned(),
    };
    let turn = if position.turn == 0 { String::new() } else { format!(", turn {}", position.turn) };
    terminal.styled(DIM, format_args!("[round {}{turn}; {state}]", position.round))
}

fn bar(hp: i64, max_hp: i64) -> String {
    // Any HP at all shows, and so does any loss.
    let filled = match hp {
        ..=0 => 0,
        _ if hp >= max_hp => BAR_WIDTH,
        _ => (hp.saturating_mul(BAR_WIDTH) / max_hp).clamp(1, BAR_WIDTH - 1),
    };
    "#".repeat(filled as usize) + &".".repeat((BAR_WIDTH - filled) as usize)
}

/// Everything about an actor that is worth a glance, after its HP.
fn remarks(actor: &ActorStatus) -> Vec<String> {
    if actor.fled || actor.hp == 0 {
        return vec![if actor.fled { "fled" } else { "down" }.to_owned()];
    }
    let mut remarks = Vec::new();
    if actor.max_mp > 0 {
        remarks.push(format!("MP {}/{}", actor.mp, actor.max_mp));
    }
    for (name, value) in &actor.pools {
        remarks.push(format!("{} {value}", name.to_uppercase()));
    }
    match (actor.phase, &actor.phase_name) {
        (0, _) => {}
        (phase, Some(name)) => remarks.push(format!("phase {phase} ({name})")),
        (phase, None) => remarks.push(format!("phase {phase}")),
    }
    if !actor.targetable {
        remarks.push("untargetable".to_owned());
    }
    if let Some(action) = &actor.charging {
        remarks.push(format!("charging {action}"));
    }
    if let Some(action) = &actor.order {
        remarks.push(format!("ordered: {action}"));
    }
    for status in &actor.statuses {
        let stacks = status.stacks.filter(|count| *count > 1).map(|count| format!(" x{count}")).unwrap_or_default();
        let rounds = status.left.map(|rounds| format!(" ({})", counted(rounds, "round"))).unwrap_or_default();
        remarks.push(format!("{}{stacks}{rounds}", status.name));
    }
    for (key, text) in &actor.labels {
        remarks.push(format!("[{key}: {text}]"));
    }
    remarks
}

/// Prints each line after `indent` spaces.
pub(super) fn print_lines(lines: &[String], indent: usize, terminal: &mut Terminal) -> Done {
    for line in lines {
        terminal.line(format_args!("{:indent$}{line}", ""))?;
    }
    Ok(())
}

pub(super) fn status(status: &Status, terminal: &mut Terminal) -> Done {
    let level = status.level.map(|level| format!(", level {level}")).unwrap_or_default();
    let clock = if status.clock_ms > 0 { format!(", {:.1}s", status.clock_ms as f64 / 1000.0) } else { String::new() };
    terminal.styled(BOLD, format_args!("{}{level}, seed {}{clock}", status.title, status.seed))?;
    let width = column_width(status.actors.iter().map(|actor| &actor.id));
    let (party, monsters): (Vec<_>, Vec<_>) = status.actors.iter().partition(|actor| actor.side == "party");
    for actor in monsters.into_iter().chain(party) {
        let quarters_left = actor.hp.saturating_mul(4) / actor.max_hp.max(1);
        let colour = match quarters_left {
            ..=0 => RED,
            1 => YELLOW,
            _ => GREEN,
        };
        let figures = format!(" {:>11}  {}", format!("{}/{}", actor.hp, actor.max_hp), remarks(actor).join(", "));
        let name = format!("  {} ", padded(&actor.id, width));
        terminal.spans(&[(PLAIN, &name), (colour, &bar(actor.hp, actor.max_hp)), (PLAIN, figures.trim_end())])?;
        for cooling in &actor.cooldowns {
            let turns = counted(cooling.left.unwrap_or(0), "turn");
            terminal.styled(DIM, format_args!("    cooling for {turns}: {}", cooling.name))?;
        }
    }
    print_lines(&status.lines, 2, terminal)
}

/// What a listed order says beyond its kind and name, in brackets.
fn details(order: &Value) -> String {
    let uninformative = [order["name"].clone(), json!(true), json!([]), json!({})];
    let mut parts = Vec::new();
    for (key, value) in order.as_object().into_iter().flatten() {
        let is_free = key == "cost" && *value == 0;
        if key == "kind" || is_free || uninformative.contains(value) {
            continue;
        }
        let shown = if value.is_object() { literal(value) } else { words(value) };
        parts.push(format!("{key} {shown}"));
    }
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join("; ")) }
}

pub(super) fn orders(actor: &str, orders: &[Value], terminal: &mut Terminal) -> Done {
    terminal.styled(BOLD, format_args!("Orders for {actor}"))?;
    let kinds: Vec<String> = orders.iter().map(|order| words(&order["kind"])).collect();
    let width = column_width(kinds.iter());
    for ((place, order), kind) in (1..).zip(orders).zip(&kinds) {
        let title = format!("{place:>3}  {}  {}", padded(kind, width), words(&order["name"]));
        terminal.spans(&[(PLAIN, &title), (DIM, &details(order))])?;
    }
    Ok(())
}

pub(super) fn why(explanation: &Explanation, narrator: &Narrator, terminal: &mut Terminal) -> Done {
    let action = explanation.action.as_ref().map(|action| format!(", {}", narrator.sentence(action).text));
    terminal.styled(BOLD, format_args!("Round {}{}", explanation.round, action.unwrap_or_default()))?;
    print_lines(&explanation.reasons, 2, terminal)?;
    for hit in &explanation.hits {
        terminal.line(format_args!("  {}", narrator.sentence(&hit.hit).text))?;
        print_lines(&hit.reasons, 4, terminal)?;
    }
    print_lines(&explanation.misses, 2, terminal)
}

pub(super) fn odds(odds: &Odds, terminal: &mut Terminal) -> Done {
    let player = if odds.player == "auto" { "Auto-play".to_owned() } else { format!("`{}`", odds.player) };
    terminal.line(format_args!(
        "{player} wins {:.1}% of {} from here (95% interval {:.1}% to {:.1}%)",
        100.0 * odds.win_rate,
        counted(odds.runs, "future"),
        100.0 * odds.win_rate_ci.0,
        100.0 * odds.win_rate_ci.1
    ))
}

pub(super) fn hint(hint: &Hint, terminal: &mut Terminal) -> Done {
    terminal.spans(&[
        (BOLD, &format!("{}: {}", hint.actor, hint.name)),
        (DIM, &format!("  :order {}", literal(&hint.action))),
    ])?;
    match &hint.rule {
        Some(rule) => terminal.line(format_args!("  The expert's rule is: {rule}")),
        None if hint.rules.is_empty() => {
            terminal.line("  This is auto-play's order; the expert found no rule that does better.")
        }
        None => {
            terminal.line("  This is auto-play's order, since none of the expert's rules applies:")?;
            print_lines(&hint.rules, 4, terminal)
        }
    }
}

pub(super) fn test(result: &TestResult, terminal: &mut Terminal) -> Done {
    print_lines(&result.output, 0, terminal)?;
    let (style, verdict) = if result.passed { (GREEN, "passes") } else { (RED, "fails") };
    terminal.styled(style, format_args!("The test `{}` {verdict}.", result.test))?;
    if let Some(fault) = &result.error {
        terminal.report(fault);
    }
    Ok(())
}
