//! `bosswright list`

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::flags::PackFlags;
use super::saving::print_notes;
use super::table::{Column, Table, column_width, padded};
use super::terminal::{BOLD, DIM, Done, PLAIN, Terminal};
use crate::engine::listing::Journal;
use crate::engine::{Error, Kind, Row};

/// List what the loaded packs define, or for `retail` what the catalog holds
#[derive(Args)]
#[command(after_help = "Example:\n  bosswright list ember\n  bosswright list retail scenes")]
pub(super) struct List {
    #[command(flatten)]
    pack: PackFlags,
    /// Only things of this kind
    #[arg(value_parser = kind_parser())]
    kind: Option<Kind>,
    /// List what each hero of this save knows, and what would teach the rest
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print JSON, one thing a line
    #[arg(long)]
    json: bool,
}

/// Accepts a kind in the plural or the singular.
fn kind_parser() -> impl TypedValueParser<Value = Kind> {
    let words = Kind::ALL.map(|(_, singular, plural)| PossibleValue::new(plural).alias(singular));
    PossibleValuesParser::new(words).try_map(|word| word.parse::<Kind>())
}

impl List {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let game = self.pack.load()?;
        if let Some(file) = &self.save {
            return self.print_journal(game.journal(file)?, terminal);
        }
        let rows = game.list(self.kind);
        if !self.json || rows.is_empty() {
            return print(&rows, terminal);
        }
        for row in &rows {
            terminal.json(row)?;
        }
        Ok(())
    }

    fn print_journal(&self, Journal { mut entries, notes, .. }: Journal, terminal: &mut Terminal) -> Done {
        match self.kind {
            Some(Kind::Art | Kind::Spell | Kind::Skill) => entries.retain(|entry| Some(entry.kind) == self.kind),
            Some(Kind::Hero) | None => {}
            Some(_) => return Err(Error::usage("--save lists heroes, arts, spells or skills").into()),
        }
        print_notes(terminal, notes);
        if self.json {
            for entry in &entries {
                terminal.json(entry)?;
            }
            return Ok(());
        }
        for page in entries.chunk_by(|entry, next| entry.hero == next.hero) {
            let columns = [
                (page[0].hero.as_str(), Column::Text),
                ("", Column::Text),
                ("", Column::Text),
                ("", Column::Reference),
            ];
            let mut table = Table::new(&columns);
            for entry in page {
                table.row([entry.kind.to_string(), entry.name.clone(), entry.about.clone(), entry.standing()]);
                if let Some(description) = &entry.description {
                    table.across(format!("    {description}"));
                }
            }
            table.print(terminal)?;
        }
        Ok(())
    }
}

/// A table for each kind, or a note if there are no rows.
pub(super) fn print(rows: &[Row], terminal: &mut Terminal) -> Done {
    if rows.is_empty() {
        terminal.note("note: nothing to list; `bosswright list retail` lists the game's own");
    }
    for rows_of_kind in rows.chunk_by(|row, next| row.kind == next.kind) {
        terminal.styled(BOLD, rows_of_kind[0].kind.plural())?;
        print_table(rows_of_kind, terminal)?;
    }
    Ok(())
}

fn print_table(rows: &[Row], terminal: &mut Terminal) -> Done {
    let key_width = column_width(rows.iter().map(|row| &row.key));
    let name_width = column_width(rows.iter().map(|row| &row.name));
    for row in rows {
        let id = match row.id {
            Some(id) => format!("{id:>3}  "),
            None => String::new(),
        };
        let columns = format!("  {id}{}  {}  ", padded(&row.key, key_width), padded(&row.name, name_width));
        let columns = if row.about.is_empty() { columns.trim_end() } else { &columns };
        terminal.spans(&[(PLAIN, columns), (DIM, &row.about)])?;
    }
    Ok(())
}
