//! `bosswright list`

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::flags::PackFlags;
use super::table::{column_width, padded};
use super::terminal::{BOLD, DIM, Done, PLAIN, Terminal};
use crate::engine::{Kind, Row};

/// List what the loaded packs define, or for `retail` what the catalog holds
#[derive(Args)]
#[command(after_help = "Example:\n  bosswright list ember\n  bosswright list retail scenes")]
pub(super) struct List {
    #[command(flatten)]
    pack: PackFlags,
    /// Only things of this kind
    #[arg(value_parser = kind_parser())]
    kind: Option<Kind>,
    /// Print JSON, one thing a line
    #[arg(long)]
    json: bool,
}

fn kind_parser() -> impl TypedValueParser<Value = Kind> {
    let words = Kind::ALL.map(|(_, singular, plural)| PossibleValue::new(plural).alias(singular));
    PossibleValuesParser::new(words).try_map(|word| word.parse::<Kind>())
}

impl List {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let rows = self.pack.load()?.list(self.kind);
        if self.json && !rows.is_empty() {
            rows.iter().try_for_each(|row| terminal.json(row))
        } else {
            print(&rows, terminal)
        }
    }
}

/// A table for each kind, or a note if there are no rows.
pub(super) fn print(rows: &[Row], terminal: &mut Terminal) -> Done {
    if rows.is_empty() {
        terminal.note("note: nothing to list; `bosswright list retail` lists the game's own");
    }
    rows.chunk_by(|row, next| row.kind == next.kind).try_for_each(|rows| {
        terminal.styled(BOLD, rows[0].kind.plural())?;
        print_table(rows, terminal)
    })
}

fn print_table(rows: &[Row], terminal: &mut Terminal) -> Done {
    let (keys, names) = (column_width(rows.iter().map(|row| &row.key)), column_width(rows.iter().map(|row| &row.name)));
    rows.iter().try_for_each(|row| {
        let id = row.id.map(|id| format!("{id:>3}  ")).unwrap_or_default();
        let start = format!("  {id}{}  {}  ", padded(&row.key, keys), padded(&row.name, names));
        terminal.spans(&[(PLAIN, if row.about.is_empty() { start.trim_end() } else { &start }), (DIM, &row.about)])
    })
}
