//! `bosswright eject`

use clap::Args;

use super::flags::PackFlags;
use super::terminal::{Done, Terminal};
use crate::engine::{Error, Game};

const LEVEL_REWARDS: &str = "level_rewards";

/// Print a monster's TOML or retail script as Lua
#[derive(Args)]
#[command(after_help = "Example:\n  bosswright eject ember kiln_tyrant > scripts/kiln_tyrant.lua")]
pub(super) struct Eject {
    #[command(flatten)]
    pack: PackFlags,
    /// A monster that has a `script` in battle.toml or a retail script, or `level_rewards`
    monster: String,
}

impl Eject {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let game = self.pack.load()?;
        if self.monster == LEVEL_REWARDS {
            let lua = level_rewards_lua(&game)?;
            terminal.note("note: if you save this under scripts/, delete the TOML's level_rewards, or both will pay");
            return terminal.line(lua.trim_end());
        }
        terminal.line(monster_lua(&game, &self.monster)?.trim_end())
    }
}

fn level_rewards_lua(game: &Game) -> Result<String, Error> {
    let main_pack = game.world().main.as_deref();
    compiled_lua(game, main_pack, LEVEL_REWARDS).ok_or_else(|| Error::usage(no_toml_at(LEVEL_REWARDS)))
}

/// The Lua of the monster's TOML `script`, or else of its built-in script.
fn monster_lua(game: &Game, monster: &str) -> Result<String, Error> {
    let world = game.world();
    let template = game.monster(monster)?;
    let toml_path = format!("monsters.{}.script", world.program.key_of(template));
    if let Some(lua) = compiled_lua(game, world.pack_of(template), &toml_path) {
        return Ok(lua);
    }
    let no_toml = no_toml_at(&toml_path);
    let first_callback = world.program.callbacks.iter().find(|callback| callback.owner == Some(template));
    if let Some(callback) = first_callback
        && let Some(place) = world.program.callback_place(callback)
    {
        return Err(Error::usage(format!("{no_toml}; its script is Lua already, at {}:{}", place.file, place.line)));
    }
    match world.built_in_script(template) {
        Some(lua) => Ok(lua),
        None => Err(Error::usage(format!("{no_toml}, and the monster has no retail script"))),
    }
}

/// The Lua that the TOML at `toml_path` in a pack was compiled to.
fn compiled_lua(game: &Game, pack: Option<&str>, toml_path: &str) -> Option<String> {
    let lua = game.world().program.library.compiled_text(pack?, toml_path)?;
    Some(lua.to_owned())
}

fn no_toml_at(toml_path: &str) -> String {
    format!("there is no TOML at `{toml_path}` to compile")
}
