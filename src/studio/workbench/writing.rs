//! The commands that write to the pack's folder.

use std::path::PathBuf;

use super::Workbench;
use crate::engine::{Error, Game};
use crate::pack::Diagnostic;
use crate::session::{Request, Session};
use crate::studio::choice::Choice;
use crate::studio::edit::{Author, Change, Draft, Editor, change_file, copy_pack, path_inside, set_level, set_number};
use crate::studio::watch::Watch;

const MAX_NAME_BYTES: usize = 64;

/// A name that can only be one file or folder.
fn plain_name(name: &str) -> Result<&str, Error> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if !is_plain || !(1..=MAX_NAME_BYTES).contains(&name.len()) {
        return Err(Error::usage(format!("a name is 1 to {MAX_NAME_BYTES} letters, digits, `_` and `-`")));
    }
    Ok(name)
}

impl Workbench {
    fn folder(&self) -> Result<PathBuf, Error> {
        let refusal = || Error::usage("a built-in pack or a bundle is read-only; copy it first");
        self.loader.folder().map(PathBuf::from).ok_or_else(refusal)
    }

    /// The pack as it is saved at this moment. While it does not load, the page could not show an edit.
    fn saved_game(&mut self) -> Result<Game, Error> {
        self.reload(Author::Outside);
        if !self.is_loaded {
            let refusal = Diagnostic::error("the saved files do not load, so nothing was written");
            return Err(refusal.help("mend the fault that is shown above, and make the change again").into());
        }
        self.game()
    }

    fn write(&mut self, draft: Draft) -> Result<(), Error> {
        self.editor.write(&self.folder()?, draft)?;
        self.reload(Author::Studio);
        Ok(())
    }

    pub(super) fn edit(&mut self, file: &str, stamp: &str, changes: &[Change]) -> Result<(), Error> {
        path_inside(&self.folder()?, file)?;
        let game = self.saved_game()?;
        let changes = self.versions.bring_up_to_date(file, stamp, changes)?;
        self.write(change_file(&game, file, &changes)?)
    }

    /// Writes a slider's value, and gives the file's name.
    pub(super) fn apply(&mut self, choice: Choice, path: &str, value: f64) -> Result<String, Error> {
        let folder = self.folder()?;
        let game = self.saved_game()?;
        let scenario = Choice { sets: Vec::new(), ..choice }.scenario(&self.shared, &game, "auto")?;
        let draft = set_number(&scenario, path, value)?;
        let file = draft.file.clone();
        self.editor.write(&folder, draft)?;
        // The pack now holds the figure, so no `--set` of the fight may hide it.
        if let Some(visit) = &mut self.visit {
            visit.forget_set(path);
        }
        self.reload(Author::Studio);
        Ok(file)
    }

    /// Gives the name of the file that now states the fight's level, or `None` if the pack stated that level already.
    pub(super) fn save_level(&mut self) -> Result<Option<String>, Error> {
        let game = self.saved_game()?;
        let (level, stated_level) = self.own.session.as_ref().map(Session::levels).unwrap_or_default();
        let level = level.ok_or_else(|| Error::usage("type a level first"))?;
        if stated_level == Some(level) {
            return Ok(None);
        }
        let draft = set_level(&game, &self.own.choice.fight, level)?;
        let file = draft.file.clone();
        self.write(draft)?;
        // The fight now follows the file, so that a later change to `intended_level` there takes effect.
        let following = Choice { level: None, ..self.own.choice.clone() };
        if following.setup(&self.shared)?.leaves_level_open() {
            self.own.choice = following;
        }
        Ok(Some(file))
    }

    pub(super) fn undo_edit(&mut self) -> Result<String, Error> {
        self.reload(Author::Outside);
        let words = self.editor.undo(&self.folder()?)?;
        self.reload(Author::Studio);
        Ok(words)
    }

    /// Writes the fight as a new test, and gives the file's name.
    pub(super) fn save_test(&mut self, name: &str) -> Result<String, Error> {
        let file = format!("tests/{}.lua", plain_name(name)?);
        if path_inside(&self.folder()?, &file)?.exists() {
            return Err(Diagnostic::error(format!("{file} already exists")).help("give a new name").into());
        }
        if self.visit.as_ref().is_some_and(|visit| visit.origin.has_sliders()) {
            let refusal = Diagnostic::error("this fight has sliders that the files do not, so its test would fail");
            return Err(refusal.help("press Apply beside each under Balance first").into());
        }
        self.session()?.request(Request::ExportTest { file: name.into() }).answer?;
        self.reload(Author::Outside);
        Ok(file)
    }

    /// Copies a read-only pack into the current folder, and works on the copy from then on.
    pub(super) fn move_to_copy(&mut self, name: &str) -> Result<(), Error> {
        // With `./`, a copy may be called `retail`.
        let folder = PathBuf::from(".").join(plain_name(name)?);
        if self.loader.folder().is_some() {
            return Err(Error::usage("this pack is a folder already"));
        }
        copy_pack(&self.loader, &folder)?;
        self.loader = self.loader.clone().moved_to(folder);
        self.watch = Watch::new(&self.loader, self.shared.workbench.clone());
        self.editor = Editor::default();
        self.reload(Author::Outside);
        Ok(())
    }
}
