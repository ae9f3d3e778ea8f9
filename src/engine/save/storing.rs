//! Writing a campaign to a file, without losing what the file held.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::contents::{Contents, MAX_BYTES};
use super::{Save, claim, read_if_present, refusal};
use crate::battle::Outcome;
use crate::engine::system::GameSystem;
use crate::engine::{Campaign, Error, Fight};
use crate::pack::Diagnostic;
use crate::pack::limits::MEBIBYTE;

fn unwritten(path: &Path, cause: impl Display) -> Diagnostic {
    refusal(path, format_args!("was not written: {cause}"))
}

impl Save {
    /// Stores what `fight` hands on. A fight hands on nothing before its end or after a fault. Returns notes for the
    /// player. `on_wait` runs if another command has the file.
    pub(crate) fn store_fight(&mut self, fight: &Fight, on_wait: impl FnOnce()) -> Result<Vec<String>, Error> {
        let Some(campaign) = fight.campaign_after() else { return Ok(Vec::new()) };
        self.store(campaign, fight.system(), on_wait)?;
        Ok(self.notes_on_outcome(fight))
    }

    /// Replaces the save's file with `campaign`, which `system` has played, and unlocks the file.
    pub(crate) fn store(
        &mut self,
        campaign: Campaign,
        system: &dyn GameSystem,
        on_wait: impl FnOnce(),
    ) -> Result<(), Diagnostic> {
        self.write(self.contents_with(campaign, system), on_wait)
    }

    /// [`Save::store_in`] for what `fight` hands on.
    pub(crate) fn store_fight_in(&mut self, path: &Path, fight: &Fight) -> Result<Vec<String>, Error> {
        let Some(campaign) = fight.campaign_after() else { return Ok(Vec::new()) };
        let mut notes = self.store_in(path, campaign, fight.system())?;
        notes.extend(self.notes_on_outcome(fight));
        Ok(notes)
    }

    /// Stores `campaign` in a file that is not this save's own. Returns notes for the player.
    ///
    /// | The file holds | Then |
    /// |---|---|
    /// | nothing, or an earlier state of this campaign | It is replaced. |
    /// | what may be a later state of this campaign | It is refused. |
    /// | any other save | It is replaced, and a copy is kept beside it. |
    pub(crate) fn store_in(
        &mut self,
        path: &Path,
        campaign: Campaign,
        system: &dyn GameSystem,
    ) -> Result<Vec<String>, Error> {
        let contents = self.contents_with(campaign, system);
        let new_digest = contents.digest();
        let mut target = Save::open(path, || {})?;
        let old_digest = target.contents.digest();
        let mut notes = Vec::new();
        if let Some(old_text) = &target.text
            && old_digest != new_digest
            && !self.lineage.ancestors.contains(&old_digest)
        {
            if self.lineage.is_detached && !self.lineage.seen_in_session.contains(&old_digest) {
                let cause = "it holds progress that this campaign lacks, since something else changed it";
                return Err(unwritten(path, cause).help("save to another file, or delete this one first").into());
            }
            let backup = keep_copy(path, old_text)?;
            notes.push(format!("{} held other progress, which is now in {}", path.display(), backup.display()));
        }
        target.write(contents, || {})?;
        self.lineage.ancestors.insert(new_digest);
        Ok(notes)
    }

    fn write(&mut self, contents: Contents, on_wait: impl FnOnce()) -> Result<(), Diagnostic> {
        let path = &self.path;
        let lock = match self.lock.take() {
            Some(lock) => lock,
            None => claim(path, on_wait)?,
        };
        let text = serde_json::to_string_pretty(&contents).map_err(|error| unwritten(path, error))? + "\n";
        if text.len() > MAX_BYTES {
            return Err(unwritten(path, format_args!("it would pass the limit of {} MiB", MAX_BYTES / MEBIBYTE)));
        }
        if read_if_present(path)? != self.text {
            return Err(unwritten(path, "something else changed it while this command ran"));
        }
        lock.write(&text)?;
        self.lineage.ancestors.insert(contents.digest());
        self.text = Some(text);
        self.contents = contents;
        Ok(())
    }

    fn notes_on_outcome(&self, fight: &Fight) -> Vec<String> {
        let mut notes = Vec::new();
        if fight.outcome() == Some(Outcome::Defeat) {
            notes.extend(self.defeat_note(fight.system()));
        }
        notes
    }

    /// What to tell a player whose defeat has been saved.
    pub(crate) fn defeat_note(&self, system: &dyn GameSystem) -> Option<String> {
        let what_is_saved = system.facts().saved_defeat_note?;
        let advice = if self.is_for_command_line { "add --rest next time" } else { "rest before the next fight" };
        Some(format!("{what_is_saved}; {advice}"))
    }
}

/// Writes `text` to the first of `FILE.1.bak`, `FILE.2.bak` and so on that is free, and returns that path.
fn keep_copy(path: &Path, text: &str) -> Result<PathBuf, Diagnostic> {
    let mut number = 1_u64;
    loop {
        let backup = path.with_added_extension(format!("{number}.bak"));
        if backup.symlink_metadata().is_err() {
            claim(&backup, || {})?.write(text)?;
            return Ok(backup);
        }
        number += 1;
    }
}
