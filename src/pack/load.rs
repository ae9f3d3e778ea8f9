//! From a pack's text to its checked contents.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::decode::Decoder;
use super::document::{Document, ROOT, Value};
use super::limits::SCHEMAS;
use super::schema::{
    ARTS, Art, Arts, BATTLE, Battle, Boss, Chain, DIALOG, Dialog, Encounter, Formation, ITEMS, Item, ItemSet, Items,
    Kind, LevelReward, Line, MANIFEST, Manifest, Monster, PROGRESSION, Progression, SPELLS, Spell, Spells, TOML_FILES,
};
use super::validate::{Link, UnplayedLink, validate};
use super::{Datum, Diagnostic, Override, PackFiles, Place, Severity, Step, absent};

/// A pack that broke no rule of the format. A missing file is an empty section.
#[derive(Debug, Clone)]
pub(crate) struct Pack {
    pub(crate) files: PackFiles,
    pub(crate) manifest: Manifest,
    pub(crate) battle: Battle,
    pub(crate) progression: Progression,
    pub(crate) arts: Arts,
    pub(crate) spells: Spells,
    pub(crate) items: Items,
    pub(crate) dialog: Dialog,
    /// Its data files.
    pub(crate) data: Vec<Datum>,
    pub(super) documents: Arc<BTreeMap<&'static str, Document>>,
    pub(super) links: Vec<Link>,
    pub(super) unplayed_links: Vec<UnplayedLink>,
    /// Upstream's errors for what draws not even a warning here.
    pub(super) tolerated: Vec<Diagnostic>,
}

impl Pack {
    /// Reads and checks `files` as changed by `overrides`. The pack is there unless a diagnostic is an error.
    pub(crate) fn parse(files: PackFiles, overrides: &[Override]) -> (Option<Self>, Vec<Diagnostic>) {
        let mut loader =
            Loader { files: &files, overrides, documents: BTreeMap::new(), found: Vec::new(), tolerated: Vec::new() };
        if let Err(fault) = loader.check_readable() {
            return (None, vec![fault]);
        }
        let strays = overrides.iter().filter(|change| change.file().is_none() && change.data_file().is_none());
        loader.found.extend(strays.map(Override::unknown_section));
        let data = files.data(overrides, &mut loader.found);
        let manifest = loader.load(MANIFEST, |_| {});
        let battle = loader.load(BATTLE, |decoder| {
            decoder.sift::<Monster>(Kind::Monster.section());
            decoder.sift::<Formation>(Kind::Formation.section());
            decoder.sift::<Boss>(Kind::Boss.section());
            decoder.sift::<Encounter>("encounters");
        });
        let progression = loader.load(PROGRESSION, |decoder| decoder.sift::<LevelReward>("level_rewards"));
        let arts = loader.load(ARTS, |decoder| {
            decoder.sift::<Art>(Kind::Art.section());
            decoder.sift::<Chain>(Kind::Chain.section());
        });
        let spells = loader.load(SPELLS, |decoder| decoder.sift::<Spell>(Kind::Spell.section()));
        let items = loader.load(ITEMS, |decoder| {
            decoder.sift::<Item>(Kind::Item.section());
            decoder.sift::<ItemSet>(Kind::Set.section());
        });
        let dialog = loader.load(DIALOG, |decoder| decoder.sift::<Line>(Kind::Line.section()));
        let Loader { documents, mut found, tolerated, .. } = loader;
        let documents = Arc::new(documents);
        let (links, unplayed_links) = (Vec::new(), Vec::new());
        let mut pack = Self {
            files,
            manifest,
            battle,
            progression,
            arts,
            spells,
            items,
            dialog,
            data,
            documents,
            links,
            unplayed_links,
            tolerated,
        };
        let findings = validate(&pack);
        found.extend(findings.found);
        pack.tolerated.extend(findings.tolerated);
        (pack.links, pack.unplayed_links) = (findings.links, findings.unplayed_links);
        Diagnostic::sort(&mut found);
        ((!found.iter().any(Diagnostic::is_error)).then_some(pack), found)
    }

    pub(crate) fn id(&self) -> &str {
        &self.manifest.id
    }

    /// Where `path`, such as `monsters.ogre.script.phases[1]`, stands in `file`, such as `battle.toml`.
    /// A value that was left out stands at its nearest written parent.
    pub(crate) fn place(&self, file: &str, path: &str) -> Place {
        let Some(document) = self.documents.get(file) else {
            return Place::from_span(&self.files.path_of(file), "", 0..0);
        };
        place_of(document, path)
    }

    /// Whether the pack defines the entry that `change` names, or for a setting such as `xp_mul` writes it.
    pub(crate) fn owns(&self, change: &Override) -> bool {
        let document = change.file().and_then(|file| self.documents.get(file));
        document.is_some_and(|document| change.is_defined_in(document)) || self.files.has_data_for(change)
    }
}

fn place_of(document: &Document, path: &str) -> Place {
    let mut id = ROOT;
    for step in Step::split(path).unwrap_or_default() {
        let Some(child) = document.child(id, &step) else { break };
        id = child;
    }
    document.place(id)
}

/// [`Pack::place`] for a TOML file that is no part of a pack.
pub(crate) fn place_in_toml(label: &str, text: &str, path: &str) -> Place {
    Document::parse(label, text)
        .map_or_else(|_| Place::from_span(label, text, 0..0), |document| place_of(&document, path))
}

impl PackFiles {
    /// [`Pack::owns`], before the pack is parsed. A file that is not valid TOML owns nothing.
    pub(crate) fn owns(&self, change: &Override) -> bool {
        change.file().is_some_and(|file| self.document(file).is_ok_and(|document| change.is_defined_in(&document)))
            || self.has_data_for(change)
    }

    fn has_data_for(&self, change: &Override) -> bool {
        change.data_file().is_some_and(|file| self.files.contains_key(&file))
    }

    fn document(&self, file: &str) -> Result<Document, Vec<Diagnostic>> {
        Document::parse(&self.path_of(file), self.files.get(file).map_or("", String::as_str))
    }
}

struct Loader<'a> {
    files: &'a PackFiles,
    overrides: &'a [Override],
    /// Holds no file whose syntax is broken.
    documents: BTreeMap<&'static str, Document>,
    found: Vec<Diagnostic>,
    tolerated: Vec<Diagnostic>,
}

impl Loader<'_> {
    /// Refuses a folder that is no pack, and a pack so new that its unknown keys would only mislead.
    fn check_readable(&self) -> Result<(), Diagnostic> {
        if !self.files.files.contains_key(MANIFEST) {
            let fault = Diagnostic::error(format!("`{}` is missing", self.files.path_of(MANIFEST)));
            return Err(fault.help(if TOML_FILES.iter().any(|&file| self.files.files.contains_key(file)) {
                "every pack needs one, with an `id`, a `name` and a `version`"
            } else {
                "name a pack's own folder, or start a pack with `bosswright new`"
            }));
        }
        let Ok(manifest) = self.files.document(MANIFEST) else { return Ok(()) };
        match manifest.get(ROOT, "schema").map(|id| (id, manifest.value(id))) {
            Some((id, &Value::Integer(schema))) if schema > i128::from(*SCHEMAS.end()) => {
                let message = format!("`schema` {schema} is too new: the newest that can be read is {}", SCHEMAS.end());
                Err(manifest.diagnose(id, Severity::Error, message).help("update Bosswright"))
            }
            _ => Ok(()),
        }
    }

    /// Whatever can be read of one file.
    fn load<T: DeserializeOwned + Default>(&mut self, file: &'static str, sift: impl Fn(&mut Decoder<'_>)) -> T {
        let mut document = match self.files.document(file) {
            Ok(document) => document,
            Err(faults) => {
                self.found.extend(faults);
                return T::default();
            }
        };
        for change in self.overrides.iter().filter(|change| change.file() == Some(file)) {
            self.found.extend(change.apply(&mut document).err());
        }
        absent::mark(&mut document);
        let mut decoder = Decoder::new(&mut document);
        sift(&mut decoder);
        let section = decoder.finish(&mut self.found, &mut self.tolerated);
        self.documents.insert(file, document);
        section.unwrap_or_default()
    }
}
