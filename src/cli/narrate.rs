//! Printing a fight's events, as the session's sentences or as JSON.

use anstyle::Style;
use serde_json::Value;

use super::terminal::{BOLD, DIM, Done, GREEN, PLAIN, RED, Terminal, YELLOW};
use crate::engine::{Fight, Participant};
use crate::session::narration::{Narrator, Sentence, Tone, round_of};

pub(super) fn style_of(tone: Tone) -> Style {
    match tone {
        Tone::Plain => PLAIN,
        Tone::Quiet => DIM,
        Tone::Good => GREEN,
        Tone::Bad => RED,
        Tone::Notable => YELLOW,
        Tone::Heading => BOLD,
        Tone::Banner => YELLOW.bold(),
        Tone::Won => GREEN.bold(),
        Tone::Lost => RED.bold(),
    }
}

/// Prints all of a fight's events, and on stderr whatever a policy or a set-up script printed.
pub(super) fn print_fight(fight: &mut Fight, as_json: bool, terminal: &mut Terminal) -> Done {
    for line in fight.take_debug_output() {
        terminal.note(line);
    }
    let events: Vec<Value> = fight.events(0).collect();
    if as_json { print_json(&events, terminal) } else { print_events(fight.roster(), &events, terminal) }
}

/// Prints a replay's stored events, which give the actors' names themselves.
pub(super) fn print_recorded(events: &[Value], as_json: bool, terminal: &mut Terminal) -> Done {
    if as_json { print_json(events, terminal) } else { print_events(Vec::new(), events, terminal) }
}

fn print_json(events: &[Value], terminal: &mut Terminal) -> Done {
    for event in events {
        terminal.json(event)?;
    }
    Ok(())
}

/// Prints events as sentences, under a heading for each round.
pub(super) fn print_events(roster: Vec<Participant>, events: &[Value], terminal: &mut Terminal) -> Done {
    let sentences = Narrator::knowing(roster).sentences(events);
    let mut last_round = 0;
    for (event, Sentence { tone, depth, text }) in events.iter().zip(sentences) {
        let round = round_of(event);
        if round != last_round && round > 0 {
            terminal.styled(BOLD, format_args!("Round {round}"))?;
        }
        last_round = round;
        terminal.styled(style_of(tone), format_args!("{}{text}", "  ".repeat(depth)))?;
        if event["event"] == "action"
            && let Some(banner) = event["banner"].as_str()
        {
            terminal.styled(GREEN.bold(), format_args!("{}* {banner}", "  ".repeat(depth + 1)))?;
        }
    }
    Ok(())
}
