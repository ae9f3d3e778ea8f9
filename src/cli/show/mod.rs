//! `bosswright show`

mod facts;
mod fighters;
mod fights;
mod things;

use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use self::facts::{Fact, Inspector};
use super::flags::{LevelFlag, PackFlags};
use super::list::{Kind, Row, Thing, rows, word};
use super::table::{column_width, padded};
use super::terminal::{BOLD, DIM, Done, PLAIN, Terminal, YELLOW};
use crate::game::{Error, World};
use crate::text;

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

/// Everything that `written` names. A key hides whatever merely has it as a name.
fn named(world: &World, written: &str) -> Result<Vec<Row>, String> {
    let narrowed = written.split_once(':').filter(|(prefix, _)| world.packs.iter().all(|pack| pack.id() != *prefix));
    let narrowed = narrowed.and_then(|(kind, key)| Some((Kind::from_str(kind, true).ok()?, key)));
    let kinds = Kind::value_variants().iter().filter(|kind| narrowed.is_none_or(|(wanted, _)| wanted == **kind));
    let written = narrowed.map_or(written, |(_, key)| key).trim();
    let id = written.strip_prefix("0x").map_or(written.parse(), |digits| u16::from_str_radix(digits, 16)).ok();
    let (keyed, others): (Vec<Row>, Vec<Row>) = kinds.flat_map(|kind| rows(world, *kind)).partition(|row| {
        let bare = row.key.split_once(':').map_or(&*row.key, |(_, key)| key);
        let is_qualified = row.pack.as_ref().is_some_and(|pack| format!("{pack}:{bare}") == written);
        bare == written || is_qualified || (id.is_some() && row.id == id)
    });
    if !keyed.is_empty() {
        return Ok(keyed);
    }
    let (found, others): (Vec<Row>, Vec<Row>) =
        others.into_iter().partition(|row| !written.is_empty() && row.name.to_lowercase() == written.to_lowercase());
    let spellings = others.iter().flat_map(|row| [&row.key, &row.name]).filter(|spelling| !spelling.is_empty());
    if found.is_empty() { Err(text::unknown("key", written, spellings)) } else { Ok(found) }
}

impl Show {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let game = self.pack.load()?;
        let inspector = Inspector::new(game.world(), self.level.level);
        for (place, row) in named(game.world(), &self.key).map_err(Error::usage)?.into_iter().enumerate() {
            let facts = match row.thing {
                Thing::Lineup(place) => inspector.lineup(place),
                Thing::Fight(place) => inspector.lua_fight(place),
                Thing::Creature => inspector.creature(&row.key),
                Thing::Monster(template) => inspector.monster(template),
                Thing::Item(id) => inspector.item(id),
                Thing::Spell(id) => inspector.spell(id),
                Thing::Art(who, token) => inspector.art(who, token),
                Thing::Hero(who) => inspector.hero(who),
                Thing::Scene => inspector.scene(&row.key),
                Thing::Param => inspector.param(&row.key),
                Thing::Word => None,
            };
            let facts = facts.unwrap_or_default();
            if self.json {
                let facts = Value::from_iter(facts.iter().map(|fact| (&fact.name, fact.to_json())));
                let Row { kind, key, name, id, pack, .. } = row;
                terminal
                    .json(&json!({ "kind": kind, "key": key, "name": name, "id": id, "pack": pack, "facts": facts }))?;
            } else {
                if place > 0 {
                    terminal.line("")?;
                }
                print_card(&row, &facts, terminal)?;
            }
        }
        Ok(())
    }
}

fn print_card(row: &Row, facts: &[Fact], terminal: &mut Terminal) -> Done {
    let id = row.id.map(|id| format!(" (retail id {id})")).unwrap_or_default();
    let name = if row.name.is_empty() { String::new() } else { format!(": {}", row.name) };
    terminal.styled(BOLD, format_args!("{} {}{name}{id}", word(row.kind), row.key))?;
    let shown: Vec<String> = facts.iter().map(Fact::shown).collect();
    let (names, values) = (column_width(facts.iter().map(|fact| &fact.name)), column_width(shown.iter()));
    facts.iter().zip(&shown).try_for_each(|(fact, value)| {
        let mark = if fact.stand_in { " (stand-in)" } else { "" };
        let start = format!("  {}  {}  ", padded(&fact.name, names), padded(value, values));
        terminal.spans(&[(PLAIN, &start), (DIM, &fact.history()), (YELLOW, mark)])
    })
}
