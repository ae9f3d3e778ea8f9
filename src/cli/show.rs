//! `bosswright show`

use std::path::PathBuf;

use clap::Args;

use super::flags::{LevelFlag, PackFlags};
use super::saving::print_notes;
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
    /// Show a hero as this save has it, or say which of its heroes know an art or a spell
    #[arg(long, value_name = "FILE", conflicts_with = "level")]
    save: Option<PathBuf>,
    /// Print JSON, one thing a line
    #[arg(long)]
    json: bool,
}

impl Show {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let game = self.pack.load()?;
        let mut cards = game.show(&self.key, self.level.level)?;
        if let Some(file) = &self.save {
            let journal = game.journal(file)?;
            print_notes(terminal, &journal.notes);
            for card in &mut cards {
                journal.write_into(card);
            }
        }
        if !self.json {
            return print(&cards, terminal);
        }
        for card in &cards {
            terminal.json(card)?;
        }
        Ok(())
    }
}

/// Prints the cards with a blank line between them.
pub(super) fn print(cards: &[Card], terminal: &mut Terminal) -> Done {
    for (index, card) in cards.iter().enumerate() {
        if index > 0 {
            terminal.line("")?;
        }
        print_card(card, terminal)?;
    }
    Ok(())
}

fn print_card(card: &Card, terminal: &mut Terminal) -> Done {
    let mut title = format!("{} {}", card.kind, card.key);
    if !card.name.is_empty() {
        title += &format!(": {}", card.name);
    }
    if let Some(id) = card.id {
        title += &format!(" (retail id {id})");
    }
    terminal.styled(BOLD, title)?;

    let values: Vec<String> = card.facts.iter().map(Fact::shown).collect();
    let name_width = column_width(card.facts.iter().map(|fact| &fact.name));
    let value_width = column_width(values.iter());
    for (fact, value) in card.facts.iter().zip(&values) {
        let columns = format!("  {}  {}  ", padded(&fact.name, name_width), padded(value, value_width));
        let mark = if fact.stand_in { " (stand-in)" } else { "" };
        terminal.spans(&[(PLAIN, &columns), (DIM, &fact.history()), (YELLOW, mark)])?;
    }
    Ok(())
}
