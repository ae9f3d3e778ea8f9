//! `bosswright eject`

use clap::Args;

use super::flags::PackFlags;
use super::terminal::{Done, Terminal};
use crate::game::Error;

/// Print the Lua that a monster's TOML script compiles to
#[derive(Args)]
#[command(after_help = "Example:\n  bosswright eject ember kiln_tyrant > scripts/kiln_tyrant.lua")]
pub(super) struct Eject {
    #[command(flatten)]
    pack: PackFlags,
    /// A monster that has a `script` in battle.toml, or `level_rewards`
    monster: String,
}

impl Eject {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let game = self.pack.load()?;
        let world = &game.0;
        let (pack, path) = if self.monster == "level_rewards" {
            (world.main.as_deref(), self.monster.clone())
        } else {
            let label = world.content.monster(game.monster(&self.monster)?).map(|monster| &monster.label);
            (
                label.and_then(|label| label.pack.as_deref()),
                format!("monsters.{}.script", label.map_or("", |label| &label.key)),
            )
        };
        let lua = pack.and_then(|pack| world.program.library.compiled_text(pack, &path));
        let lua = lua.ok_or_else(|| Error::usage(format!("there is no TOML at `{path}` to compile")))?;
        terminal.line(lua.trim_end())
    }
}
