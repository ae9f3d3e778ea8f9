//! `bosswright show`

use clap::Args;

use super::flags::{LevelFlag, PackFlags};
use super::table::{column_width, padded};
use super::terminal::{BOLD, DIM, Done, PLAIN, Terminal, YELLOW};
use crate::engine::{Card, Fact};

/// Print a thing's final numbers, and where each came from
#[derive(Args)]
#[command(after_help = "Example:\n  bosswright show ember kiln_tyrant --level 30\n  bosswright show retail monster:10")]
pub(super) struct Show {
    #[command(flatten)]
    pack: PackFlags,
    /// A key, name or retail id from `list`; KIND:KEY, as in item:119, picks one kind
    key: String,
    #[command(flatten)]
    level: LevelFlag,
    /// Print JSON, one thing a line
    #[arg(long)]
    json: bool,
}

impl Show {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let cards = self.pack.load()?.show(&self.key, self.level.level)?;
        if self.json { cards.iter().try_for_each(|card| terminal.json(card)) } else { print(&cards, terminal) }
    }
}

pub(super) fn print(cards: &[Card], terminal: &mut Terminal) -> Done {
    cards.iter().enumerate().try_for_each(|(place, card)| {
        if place > 0 {
            terminal.line("")?;
        }
        print_card(card, terminal)
    })
}

fn print_card(Card { kind, key, name, id, facts, .. }: &Card, terminal: &mut Terminal) -> Done {
    let id = id.map(|id| format!(" (retail id {id})")).unwrap_or_default();
    let name = if name.is_empty() { String::new() } else { format!(": {name}") };
    terminal.styled(BOLD, format_args!("{kind} {key}{name}{id}"))?;
    let shown: Vec<String> = facts.iter().map(Fact::shown).collect();
    let (names, values) = (column_width(facts.iter().map(|fact| &fact.name)), column_width(shown.iter()));
    facts.iter().zip(&shown).try_for_each(|(fact, value)| {
        let mark = if fact.stand_in { " (stand-in)" } else { "" };
        let start = format!("  {}  {}  ", padded(&fact.name, names), padded(value, values));
        terminal.spans(&[(PLAIN, &start), (DIM, &fact.history()), (YELLOW, mark)])
    })
}
