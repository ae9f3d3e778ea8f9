//! `bosswright new`

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use include_dir::{Dir, include_dir};

use super::terminal::{Done, GREEN, Terminal};
use crate::engine::Output;
use crate::games::{PACK_FORMAT, json_schemas};
use crate::pack::{PackFiles, limits};
use crate::script::lua_files;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

const MANIFEST: &str = "pack.toml";
const EDITOR_SETTINGS: (&str, &str) = (".luarc.json", include_str!("../../templates/pack/.luarc.json"));
/// What the template's manifest says, and so what a pack is called when its folder's name is of no use.
const TEMPLATE_ID: &str = "my-pack";
const TEMPLATE_NAME: &str = "My Pack";
const EDITOR_FOLDER: &str = ".bosswright";
/// The stubs of what only the runtime can reach.
const PRIVATE_STUBS: &str = "types/host.lua";

/// Write a working pack: a boss, its script, its tests and editor set-up
#[derive(Args)]
#[command(after_help = "Example:\n  bosswright new my-pack\n  bosswright new my-game --game jrpg")]
pub(super) struct New {
    /// The folder to write in, which also names the pack
    dir: PathBuf,
    /// The rules that it is for
    #[arg(long, value_enum, default_value = "legaia")]
    game: Starter,
}

#[derive(Clone, Copy, ValueEnum)]
enum Starter {
    /// A boss for Legend of Legaia
    Legaia,
    /// A turn-based game of your own
    Jrpg,
    /// A real-time d20 fight
    D20,
}

impl Starter {
    /// Its folder among the templates, and its boss fight.
    fn folder_and_fight(self) -> (&'static str, &'static str) {
        match self {
            Starter::Legaia => ("pack", "bog_troll"),
            Starter::Jrpg => ("jrpg", "lair"),
            Starter::D20 => ("d20", "ogre_mage"),
        }
    }
}

impl New {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let name = folder_name(&self.dir).unwrap_or_else(|| TEMPLATE_NAME.to_owned());
        let id = pack_id(&name);
        let (folder, fight) = self.game.folder_and_fight();
        let template =
            TEMPLATES.get_dir(folder).map(|dir| PackFiles::embedded(folder, dir, &PACK_FORMAT)).unwrap_or_default();
        Output::create_all(&self.dir, &Vec::from_iter(files(template, &id, &name)))?;
        terminal.styled(GREEN, format_args!("Wrote the pack `{id}` in {}", self.dir.display()))?;
        terminal.line("From that folder, try:")?;
        terminal.line(format_args!("  bosswright fight . {fight}\n  bosswright test .\n  bosswright check ."))?;
        if cfg!(feature = "studio") {
            terminal.line("Or play and balance it in the browser: bosswright studio .")
        } else {
            Ok(())
        }
    }
}

fn folder_name(dir: &Path) -> Option<String> {
    // `.` and `..` have a name only once they are resolved.
    let name = dir.file_name().map(Into::into).or_else(|| Some(dir.canonicalize().ok()?.file_name()?.to_owned()))?;
    Some(name.to_string_lossy().trim().to_owned()).filter(|name| !name.is_empty())
}

fn pack_id(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let joined = words.collect::<Vec<_>>().join("-");
    let id: String = joined.trim_matches(['_', '-']).chars().take(*limits::ID_LENGTH.end()).collect();
    if id.is_empty() { TEMPLATE_ID.to_owned() } else { id }
}

/// Each file of a new pack, by its path in the pack. The manifest is last: until it is there, a folder is no pack.
fn files(mut template: PackFiles, id: &str, name: &str) -> impl Iterator<Item = (String, String)> {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let manifest = template.files.remove(MANIFEST).unwrap_or_default();
    let manifest = manifest.replace(&quoted(TEMPLATE_ID), &quoted(id)).replace(&quoted(TEMPLATE_NAME), &quoted(name));
    let lua = ["types", "bosswright"].into_iter().flat_map(lua_files).filter(|(path, _)| path != PRIVATE_STUBS);
    let schemas = json_schemas().into_iter();
    template
        .files
        .into_iter()
        .chain([(EDITOR_SETTINGS.0.to_owned(), EDITOR_SETTINGS.1.to_owned())])
        .chain(lua.map(|(path, text)| (format!("{EDITOR_FOLDER}/lua/{path}"), text.to_owned())))
        .chain(schemas.map(|(name, schema)| (format!("{EDITOR_FOLDER}/schemas/{name}.json"), format!("{schema:#}\n"))))
        .chain([(MANIFEST.to_owned(), manifest)])
}
