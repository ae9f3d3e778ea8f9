//! `bundle --upstream`: a pack with Lua, as the game's own engine can load it.
//!
//! ```text
//! monster "ogre" { phases = phases_of(ogre) }    the block, as loading has computed it
//! [[monsters.ogre.script.phases]]                `translation.rs` writes it as TOML, or lists what keeps it out
//! seeds 1 to 100 of each fight with the ogre     `proof.rs` plays both, and compares the events
//! ```

mod nearest;
mod proof;
mod translation;

use toml::{Table, Value};

use self::translation::{Origin, Translation};
use super::Legaia;
use super::format::refusals_of;
use super::format::schema::{BATTLE, DIALOG};
use crate::engine::{Error, Game, Loader};
use crate::pack::document::Document;
use crate::pack::limits::MAX_FILE_BYTES;
use crate::pack::{Diagnostic, Place, Tree, decode_text, parse_toml};
use crate::text::{counted, listed};

/// What only Bosswright reads.
const OWN_FOLDERS: [&str; 3] = ["scripts/", "tests/", "data/"];

/// The first pack of `loader`, with its bosses as TOML and no Lua. Also returns notes for the user.
///
/// # Errors
/// With each line that keeps the pack out of the game.
pub(crate) fn ship(loader: &Loader) -> Result<(Tree, Vec<String>), Error> {
    let original = loader.load()?;
    let mut tree = loader.checked_tree()?;
    tree.files.retain(|path, _| !OWN_FOLDERS.iter().any(|folder| path.starts_with(folder)));
    let others = std::mem::take(&mut tree.others);

    let mut battle = read_table(&tree, BATTLE)?;
    let mut dialog = read_table(&tree, DIALOG)?;
    let translation = Translation::of(Legaia::of(&original)?, &mut battle, &mut dialog);
    // The author's own TOML is judged before it is rewritten, while its lines are still the author's.
    let mut faults = load_strictly(loader, &tree).err().unwrap_or_default();
    faults.extend(translation.obstacles.iter().cloned());
    // A helper's line is at fault once for each call.
    faults.dedup_by_key(|fault| fault.to_string());
    if !faults.is_empty() {
        return Err(faults.into());
    }

    let mut notes = Vec::new();
    if !translation.monsters.is_empty() {
        write_table(&mut tree, BATTLE, &battle)?;
        if translation.origins.iter().any(|origin| origin.file == DIALOG) {
            write_table(&mut tree, DIALOG, &dialog)?;
        }
        let shipped = load_strictly(loader, &tree).map_err(|faults| in_lua(faults, &tree, &translation.origins))?;
        let fights = proof::compare(&original, &shipped, &translation.monsters)?;
        let keys = translation.monsters.iter().map(|monster| original.program().key_of(*monster));
        notes.push(format!(
            "wrote {} as TOML, which played the same events in {}",
            listed(keys, "and"),
            counted(fights, "fight")
        ));
    }
    if !translation.left_out.is_empty() {
        notes.push(format!("left out what the game has no use for: {}", listed(&translation.left_out, "and")));
    }
    Ok((Tree { others, ..tree }, notes))
}

/// A missing file is an empty table.
fn read_table(tree: &Tree, file: &str) -> Result<Table, Error> {
    let Some(bytes) = tree.files.get(file) else { return Ok(Table::new()) };
    let shown = tree.path_of(file);
    Ok(parse_toml(&shown, &decode_text(bytes, &shown, MAX_FILE_BYTES)?)?)
}

fn write_table(tree: &mut Tree, file: &str, table: &Table) -> Result<(), Diagnostic> {
    let text = toml::to_string(table).map_err(|error| Diagnostic::error(format!("cannot write {file}: {error}")))?;
    tree.files.insert(file.to_owned(), text.into_bytes());
    Ok(())
}

/// The table under `key`, which is added if it is missing.
fn table_in<'a>(parent: &'a mut Table, key: &str) -> Option<&'a mut Table> {
    parent.entry(key).or_insert_with(|| Value::Table(Table::new())).as_table_mut()
}

/// Loads `tree` in place of the first pack. It fails with whatever the game's engine would refuse in it.
fn load_strictly(loader: &Loader, tree: &Tree) -> Result<Game, Vec<Diagnostic>> {
    let game = loader.holding(tree).load().map_err(|error| error.diagnostics);
    let mut faults = match &game {
        Ok(game) => {
            let is_own = |warning: &&Diagnostic| warning.file().is_some_and(|file| file.starts_with(&tree.path_of("")));
            game.world().warnings.iter().filter(is_own).map(Diagnostic::to_strict).collect()
        }
        Err(faults) => faults.clone(),
    };
    faults.extend(refusals_of(tree, game.as_ref().ok()));
    faults.retain(Diagnostic::is_error);
    if faults.is_empty() { game } else { Err(faults) }
}

/// Moves each fault of the rewritten TOML to the Lua that the nearest value before it came from.
fn in_lua(faults: Vec<Diagnostic>, tree: &Tree, origins: &[Origin]) -> Vec<Diagnostic> {
    let mut lines = Vec::new();
    for file in [BATTLE, DIALOG] {
        let text = String::from_utf8_lossy(tree.files.get(file).map_or(&[], Vec::as_slice));
        let Ok(document) = Document::parse(&tree.path_of(file), &text) else { continue };
        for origin in origins.iter().filter(|origin| origin.file == file) {
            lines.push((document.place_of_path(&origin.path), origin));
        }
    }
    let in_lua = |fault: Diagnostic| {
        let position_of = |place: &Place| (place.line, place.column);
        let before = lines
            .iter()
            .filter(|(place, _)| fault.file() == Some(&place.file) && Some(position_of(place)) <= fault.position());
        match before.max_by_key(|(place, _)| position_of(place)) {
            Some((_, origin)) => {
                Diagnostic { message: format!("as TOML, {}", fault.message), ..fault }.at(origin.place.clone())
            }
            None => fault,
        }
    };
    faults.into_iter().map(in_lua).collect()
}
