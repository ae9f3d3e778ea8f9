//! `solve --out`: naming the policy, and writing it without harm to the user's edits or to the pack around the file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::analysis::command_line::shell_word;
use crate::analysis::player::empty_policy;
use crate::cli::terminal::Terminal;
use crate::engine::{CommentSyntax, Error, Loader, Output, SealedKind, Sources};
use crate::games::PACK_FORMAT;
use crate::pack::{Diagnostic, PackFiles};

/// The name of a policy that goes to no file.
pub(super) const DEFAULT_POLICY_NAME: &str = "solved";
const SOLVED_POLICY: SealedKind =
    SealedKind { noun: "a solved policy", writer: "`bosswright solve`", syntax: CommentSyntax::Lua };

/// The file that a solved policy will be written to.
pub(super) struct PolicyFile {
    output: Output,
    policy_name: String,
    /// Loads the packs whose fight is being solved.
    loader: Loader,
}

impl PolicyFile {
    /// Makes every check that [`PolicyFile::write`] will make, so that a refusal costs no search.
    pub(super) fn claim(path: &Path, loader: Loader, terminal: &mut Terminal) -> Result<PolicyFile, Error> {
        let output = Output::claim_sealed(path, SOLVED_POLICY, || terminal.note_wait(path))?;
        let policy_name = match path.file_stem() {
            Some(stem) if !output.is_stream() => stem.to_string_lossy().into_owned(),
            _ => DEFAULT_POLICY_NAME.to_owned(),
        };
        if policy_name == "auto" {
            return Err(Error::usage(
                "a policy takes its file's name, and `auto` means auto-play; choose another name",
            ));
        }
        let policy_file = PolicyFile { output, policy_name, loader };
        policy_file.check_pack_would_load(&empty_policy(&policy_file.policy_name))?;
        Ok(policy_file)
    }

    pub(super) fn policy_name(&self) -> &str {
        &self.policy_name
    }

    pub(super) fn write(self, policy: &str, terminal: &mut Terminal) -> Result<(), Error> {
        self.check_pack_would_load(policy)?;
        let path = self.output.path().to_owned();
        self.output.write(&format!("\n{policy}"))?;
        let name = shell_word(&self.policy_name);
        terminal.note(format_args!("wrote {}; under a pack's scripts/ it is `--policy {name}`", path.display()));
        Ok(())
    }

    /// If the file lies in a pack that loads now, makes sure that the pack still loads with `policy` in the file.
    fn check_pack_would_load(&self, policy: &str) -> Result<(), Error> {
        if self.output.is_stream() {
            return Ok(());
        }
        let Some(place) = PlaceInPack::of(&self.output.target()) else { return Ok(()) };
        // The pack may be one of those being solved, or stand alone, or depend on those being solved.
        let loaders =
            [self.loader.clone(), Loader::new(&place.pack_folder), self.loader.clone().with(&place.pack_folder)];
        for loader in loaders {
            let Ok(game) = loader.load() else { continue };
            if let Err(faults) = place.try_loading(game.world().sources.clone(), policy) {
                let path = self.output.path().display();
                let refusal =
                    Diagnostic::error(format!("the pack would not load with `{path}`, so it was not written"));
                let advice = "write to scripts/NAME.lua, with a NAME that no other policy has";
                return Err(faults.and(refusal.help(advice)));
            }
        }
        Ok(())
    }
}

/// Where in a pack a file lies.
struct PlaceInPack {
    /// The real path of the folder that holds `pack.toml`.
    pack_folder: PathBuf,
    /// The file's path from that folder.
    relative_path: String,
}

impl PlaceInPack {
    /// `None` if `file` lies in no pack. The file need not exist, but its folder must.
    fn of(file: &Path) -> Option<PlaceInPack> {
        let folder = std::path::absolute(file).ok()?.parent()?.canonicalize().ok()?;
        let pack_folder = folder.ancestors().find(|ancestor| ancestor.join("pack.toml").is_file())?;
        let relative_path = folder.strip_prefix(pack_folder).ok()?.join(file.file_name()?);
        Some(PlaceInPack {
            pack_folder: pack_folder.to_owned(),
            relative_path: relative_path.to_string_lossy().replace('\\', "/"),
        })
    }

    /// Loads `sources` as they would be with `text` in this place. Nothing is written.
    fn try_loading(&self, mut sources: Sources, text: &str) -> Result<(), Error> {
        let is_this_pack = |pack: &PackFiles| same_file::is_same_file(&pack.label, &self.pack_folder).unwrap_or(false);
        let pack = match &mut sources.main {
            Some(main) if is_this_pack(main) => Some(main),
            _ => sources.with.iter_mut().find(|pack| is_this_pack(pack)),
        };
        let Some(pack) = pack else { return Ok(()) };

        let mut files: BTreeMap<String, Vec<u8>> =
            pack.files.iter().map(|(path, text)| (path.clone(), text.clone().into_bytes())).collect();
        files.insert(self.relative_path.clone(), text.into());
        // Gathering the files anew applies the rules on their names, which refuse `scripts/plan.LUA`, for one.
        let (changed_pack, _warnings) = PackFiles::from_memory(&pack.label, &files, &PACK_FORMAT)?;
        *pack = changed_pack;
        sources.into_game()?;
        Ok(())
    }
}
