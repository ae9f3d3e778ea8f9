//! The flags that carry a campaign from one command to the next.

use std::path::PathBuf;

use clap::Args;

use super::terminal::Terminal;
use crate::battle::Outcome;
use crate::game::{Bout, Campaign, Error, Fight, Game, Opening, Save, Setup};

#[derive(Args)]
pub(super) struct SaveFlags {
    /// Carry the party, its progress and the packs' storage in this file; a missing file starts a campaign
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Fill the saved party's HP and MP first
    #[arg(long, requires = "save")]
    rest: bool,
    /// Start the save over from --level or --party, keeping only the arts and spells learned
    #[arg(long, requires = "save")]
    new_game_plus: bool,
}

impl SaveFlags {
    /// The save and its campaign, if one was asked for. `suited` is the level of a party that gives none.
    pub(super) fn resume(
        &self,
        terminal: &mut Terminal,
        game: &Game,
        setup: &Setup,
        suited: u8,
    ) -> Result<Option<(Save, Campaign)>, Error> {
        let Some(path) = &self.save else { return Ok(None) };
        let mut save = Save::open(path, || terminal.note_wait(path))?;
        let is_new = self.new_game_plus || !save.has_party();
        if self.new_game_plus {
            save.start_over(game, setup, suited)?;
        }
        let mut campaign = save.resume(game, setup, suited)?;
        if self.rest {
            campaign.party.heroes.iter_mut().for_each(|hero| hero.rest(&game.world().content));
        }
        let (path, level) = (path.display(), campaign.party.highest_level());
        if is_new {
            terminal.note(format_args!("note: a new campaign begins at level {level} in {path}"));
        } else if setup.describes_party() {
            terminal.note(format_args!("note: --level and --party are not used: {path} has a party, of level {level}"));
        }
        let absent = save.absent_names();
        if !absent.is_empty() {
            terminal.note(format_args!("note: kept in the save, but not in play: {}", absent.join(", ")));
        }
        Ok(Some((save, campaign)))
    }

    /// Puts the save's campaign into `opening`. A Lua ruleset has its own party, and takes the save's storage alone.
    pub(super) fn resume_fight(
        &self,
        terminal: &mut Terminal,
        game: &Game,
        setup: &Setup,
        opening: &mut Opening,
    ) -> Result<Option<Save>, Error> {
        if let (Bout::Lua(_), Some(path)) = (&opening.bout, &self.save) {
            if self.rest || self.new_game_plus {
                return Err(Error::usage("--rest and --new-game-plus are for fights under the retail rules"));
            }
            let save = Save::open(path, || terminal.note_wait(path))?;
            opening.campaign.storage = save.storage().clone();
            return Ok(Some(save));
        }
        let resumed = self.resume(terminal, game, setup, game.world().suited_level(&opening.bout))?;
        Ok(resumed.map(|(save, campaign)| {
            (opening.campaign, opening.resumed) = (campaign, true);
            save
        }))
    }
}

/// Saves what a fight hands on, which after a fault is nothing.
pub(super) fn store_fight(terminal: &mut Terminal, save: Save, fight: &Fight) -> Result<(), Error> {
    let Some(campaign) = fight.campaign_after() else { return Ok(()) };
    match fight.arena.opening().bout {
        Bout::Lua(_) => Ok(save.store_storage(campaign.storage)?),
        Bout::Retail(_) => store(terminal, save, fight.game(), campaign, fight.outcome() == Some(Outcome::Defeat)),
    }
}

pub(super) fn store(
    terminal: &mut Terminal,
    save: Save,
    game: &Game,
    campaign: Campaign,
    is_defeat: bool,
) -> Result<(), Error> {
    save.store(game, campaign)?;
    if is_defeat {
        terminal.note("note: the fallen are saved with 1 HP; add --rest next time");
    }
    Ok(())
}
