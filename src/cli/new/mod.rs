//! `bosswright new`

mod editor_files;

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use include_dir::{Dir, include_dir};

use super::terminal::{Done, GREEN, Terminal};
use crate::engine::{Error, Output};
use crate::games::PACK_FORMAT;
use crate::pack::{Diagnostic, PackFiles, limits};
use crate::text::counted;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

const MANIFEST: &str = "pack.toml";
/// The id and name in each template's manifest. A new pack keeps them if its folder's name gives none.
const TEMPLATE_ID: &str = "my-pack";
const TEMPLATE_NAME: &str = "My Pack";

/// Write a working pack: a boss, its script, its tests and editor set-up
#[derive(Args)]
#[command(
    after_help = "Example:\n  bosswright new my-pack\n  bosswright new my-game --game jrpg\n  bosswright new --update my-pack"
)]
pub(super) struct New {
    /// The folder to write in, which also names the pack
    dir: PathBuf,
    /// The rules that it is for [default: legaia, or with --update those that the pack uses]
    #[arg(long, value_enum)]
    game: Option<Starter>,
    /// Refresh the stubs and schemas of an existing pack, and write nothing else
    #[arg(long)]
    update: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Starter {
    /// A boss for Legend of Legaia
    Legaia,
    /// A turn-based game of your own
    Jrpg,
    /// A real-time d20 fight
    D20,
}

impl Starter {
    /// The starter's folder in `templates/`.
    fn folder(self) -> &'static str {
        match self {
            Starter::Legaia => "pack",
            Starter::Jrpg => "jrpg",
            Starter::D20 => "d20",
        }
    }

    /// The key of the starter's boss fight.
    fn fight(self) -> &'static str {
        match self {
            Starter::Legaia => "bog_troll",
            Starter::Jrpg => "lair",
            Starter::D20 => "ogre_mage",
        }
    }
}

impl New {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        if self.update {
            return self.update_pack(terminal);
        }
        let game = self.game.unwrap_or(Starter::Legaia);
        let name = folder_name(&self.dir).unwrap_or_else(|| TEMPLATE_NAME.to_owned());
        let id = pack_id(&name);
        let folder = game.folder();
        let fight = game.fight();
        let template =
            TEMPLATES.get_dir(folder).map(|dir| PackFiles::embedded(folder, dir, &PACK_FORMAT)).unwrap_or_default();
        Output::create_all(&self.dir, &pack_files(template, game, &id, &name))?;
        terminal.styled(GREEN, format_args!("Wrote the pack `{id}` in {}", self.dir.display()))?;
        terminal.line("From that folder, try:")?;
        terminal.line(format_args!("  bosswright fight . {fight}\n  bosswright test .\n  bosswright check ."))?;
        if cfg!(feature = "studio") {
            terminal.line("Or play and balance it in the browser: bosswright studio .")?;
        }
        Ok(())
    }

    fn update_pack(&self, terminal: &mut Terminal) -> Done {
        let (pack, _warnings) = PackFiles::read(&self.dir, &PACK_FORMAT).map_err(Error::from)?;
        if !pack.files.contains_key(MANIFEST) {
            let refusal = Diagnostic::error(format!("`{}` is missing", pack.path_of(MANIFEST)));
            return Err(refusal.help("name a pack's own folder, or leave out `--update` to start a pack").into());
        }
        let changed = editor_files::refresh(&self.dir, &editor_files::games_of(&pack, self.game))?;
        let changes = counted(changed, "file");
        terminal.styled(GREEN, format_args!("The editor set-up in {} is current: {changes} changed", pack.label))?;
        Ok(())
    }
}

fn folder_name(dir: &Path) -> Option<String> {
    let name = match dir.file_name() {
        Some(name) => name.to_owned(),
        // `.` and `..` have a name only once they are resolved.
        None => dir.canonicalize().ok()?.file_name()?.to_owned(),
    };
    let name = name.to_string_lossy().trim().to_owned();
    if name.is_empty() { None } else { Some(name) }
}

/// A valid id that is made from a folder's name: `My Boss!` gives `my-boss`.
fn pack_id(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    let is_separator = |character: char| !character.is_ascii_alphanumeric() && character != '_';
    let words: Vec<&str> = name.split(is_separator).filter(|word| !word.is_empty()).collect();
    let longest = *limits::ID_LENGTH.end();
    let id: String = words.join("-").trim_matches(['_', '-']).chars().take(longest).collect();
    if id.is_empty() { TEMPLATE_ID.to_owned() } else { id }
}

/// The path and text of each file of a new pack, in the order to write them.
fn pack_files(mut template: PackFiles, game: Starter, id: &str, name: &str) -> Vec<(String, String)> {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let manifest = template.files.remove(MANIFEST).unwrap_or_default();
    let manifest = manifest.replace(&quoted(TEMPLATE_ID), &quoted(id));
    let manifest = manifest.replace(&quoted(TEMPLATE_NAME), &quoted(name));

    let mut files: Vec<(String, String)> = template.files.into_iter().collect();
    files.push((editor_files::SETTINGS_FILE.to_owned(), editor_files::SETTINGS.to_owned()));
    files.extend(editor_files::for_games(&[game]));
    // The manifest is written last, so that a half-written folder does not load as a pack.
    files.push((MANIFEST.to_owned(), manifest));
    files
}
