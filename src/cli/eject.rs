//! `bosswright eject`

use clap::Args;

use super::flags::PackFlags;
use super::terminal::{Done, Terminal};
use crate::engine::Error;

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
        let world = game.world();
        let compiled = |pack: Option<&str>, path: &str| {
            let lua = pack.and_then(|pack| world.program.library.compiled_text(pack, path));
            lua.ok_or_else(|| format!("there is no TOML at `{path}` to compile"))
        };
        if self.monster == "level_rewards" {
            let lua = compiled(world.main.as_deref(), &self.monster).map_err(Error::usage)?;
            terminal.note("note: if you save this under scripts/, delete the TOML's level_rewards, or both will pay");
            return terminal.line(lua.trim_end());
        }
        let template = game.monster(&self.monster)?;
        let pack = world.pack_of(template);
        let lua = compiled(pack, &format!("monsters.{}.script", world.program.key_of(template)));
        let lua = lua.map(|lua| lua.to_string()).or_else(|lack| {
            let first = world.program.callbacks.iter().find(|callback| callback.owner == Some(template));
            match first.and_then(|callback| world.program.callback_place(callback)) {
                Some(place) => Err(format!("{lack}; its script is Lua already, at {}:{}", place.file, place.line)),
                None => world.built_in_script(template).ok_or(format!("{lack}, and the monster has no retail script")),
            }
        });
        let lua = lua.map_err(Error::usage)?;
        terminal.line(lua.trim_end())
    }
}
