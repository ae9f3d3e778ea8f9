//! From a pack's text to its parsed files.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::absent::{self, EmptyKey, KeepsEmptyValue};
use super::decode::Decoder;
use super::document::{Document, NodeId, ROOT, Value};
use super::limits::SCHEMAS;
use super::schema::{MANIFEST, Manifest};
use super::{Datum, Diagnostic, NewKey, Override, PackFiles, PackFormat, Place, Severity, manifest_rules};

/// What a parsed pack has in every game. A game keeps the contents of its own section files beside the `Pack`.
#[derive(Debug, Clone)]
pub(crate) struct Pack {
    pub(crate) files: PackFiles,
    pub(crate) manifest: Manifest,
    /// The data files that the pack's scripts require.
    pub(crate) data: Vec<Datum>,
    /// The keys that `--set`s added to `data`, and that may be misspelt.
    pub(crate) new_data_keys: Vec<NewKey>,
    /// The banners that a boss's script can show, by key. The game that reads the pack's dialog fills them in.
    pub(crate) banners: BTreeMap<String, String>,
    /// The `--set`s that were made in this pack.
    pub(crate) overrides: Vec<Override>,
    format: &'static PackFormat,
    /// By file name. A missing file is an empty document, and a file whose syntax is broken has no document.
    documents: Arc<BTreeMap<&'static str, Document>>,
    /// The keys that were read as absent because their values are empty, each with its file.
    absent_keys: Vec<(&'static str, NodeId)>,
}

impl Pack {
    pub(crate) fn id(&self) -> &str {
        &self.manifest.id
    }

    pub(crate) fn document(&self, file: &str) -> Option<&Document> {
        self.documents.get(file)
    }

    /// Each key that was read as absent because its value is empty.
    pub(crate) fn absent_keys(&self) -> impl Iterator<Item = (&Document, NodeId)> {
        self.absent_keys.iter().filter_map(|&(file, id)| Some((self.document(file)?, id)))
    }

    /// Where `path`, such as `monsters.ogre.script.phases[1]`, stands in `file`, such as `battle.toml`.
    /// A value that was left out stands at its nearest written parent.
    pub(crate) fn place(&self, file: &str, path: &str) -> Place {
        match self.document(file) {
            Some(document) => document.place_of_path(path),
            None => Place::from_span(&self.files.path_of(file), "", 0..0),
        }
    }

    /// The section file that the path of `change` leads into, if any.
    pub(crate) fn file_of(&self, change: &Override) -> Option<&'static str> {
        Some(change.section(self.format)?.file)
    }

    /// Whether the pack defines the entry that `change` names, or writes the setting, such as `xp_mul`.
    pub(crate) fn owns(&self, change: &Override) -> bool {
        let Some(section) = change.section(self.format) else { return self.files.has_data_for(change) };
        self.document(section.file).is_some_and(|document| change.is_defined_in(document, section))
    }
}

impl AsRef<Pack> for Pack {
    fn as_ref(&self) -> &Pack {
        self
    }
}

impl PackFiles {
    /// [`Pack::owns`], before the pack is parsed. A file that is not valid TOML owns nothing.
    pub(crate) fn owns(&self, change: &Override, format: &PackFormat) -> bool {
        let Some(section) = change.section(format) else { return self.has_data_for(change) };
        self.parse_document(section.file).is_ok_and(|document| change.is_defined_in(&document, section))
    }

    fn has_data_for(&self, change: &Override) -> bool {
        change.data_name().is_some_and(|name| self.data_path(name).is_some())
    }

    fn parse_document(&self, file: &str) -> Result<Document, Vec<Diagnostic>> {
        let text = self.files.get(file).map_or("", String::as_str);
        Document::parse(&self.path_of(file), text)
    }
}

/// Parses one pack, carrying on past every fault. A game opens the reader, reads each of its files, and finishes.
pub(crate) struct PackReader {
    /// The pack's `documents` stay empty until [`PackReader::finish`].
    pack: Pack,
    documents: BTreeMap<&'static str, Document>,
    found: Vec<Diagnostic>,
}

impl PackReader {
    /// Reads the manifest and the data files. Fails only if reading any further would mislead.
    pub(crate) fn open(
        files: PackFiles,
        overrides: &[Override],
        format: &'static PackFormat,
    ) -> Result<PackReader, Diagnostic> {
        check_has_manifest(&files, format)?;
        check_schema_is_known(&files)?;
        let mut found = Vec::new();
        for change in overrides {
            if change.section(format).is_none() && change.data_name().is_none() {
                found.push(change.unknown_section(format));
            }
        }
        let (data, new_data_keys) = files.data(overrides, &mut found);
        let pack = Pack {
            data,
            new_data_keys,
            files,
            manifest: Manifest::default(),
            banners: BTreeMap::new(),
            overrides: overrides.to_vec(),
            format,
            documents: Arc::default(),
            absent_keys: Vec::new(),
        };
        let mut reader = PackReader { pack, documents: BTreeMap::new(), found };
        reader.pack.manifest = reader.read_file(MANIFEST, is_required_in_manifest, |_| {});
        Ok(reader)
    }

    /// Whatever can be read of one file, after its `--set`s. `check_entries` should call
    /// [`Decoder::check_entries`] for each section that may be long.
    pub(crate) fn read_file<T: DeserializeOwned + Default>(
        &mut self,
        file: &'static str,
        keeps_empty_value: KeepsEmptyValue,
        check_entries: fn(&mut Decoder<'_>),
    ) -> T {
        let mut document = match self.pack.files.parse_document(file) {
            Ok(document) => document,
            Err(faults) => {
                self.found.extend(faults);
                return T::default();
            }
        };
        for change in &self.pack.overrides {
            if let Some(section) = change.section(self.pack.format)
                && section.file == file
                && let Err(fault) = change.apply(&mut document, section)
            {
                self.found.push(fault);
            }
        }
        absent::mark(&mut document, keeps_empty_value);

        let mut decoder = Decoder::new(&mut document);
        check_entries(&mut decoder);
        let mut absent_keys = Vec::new();
        let contents = decoder.finish(&mut self.found, &mut absent_keys);
        self.pack.absent_keys.extend(absent_keys.into_iter().map(|id| (file, id)));
        self.documents.insert(file, document);
        contents.unwrap_or_default()
    }

    /// Checks the manifest. The pack is sound only if none of the diagnostics, which are not sorted, is an error.
    pub(crate) fn finish(self) -> (Pack, Vec<Diagnostic>) {
        let pack = Pack { documents: Arc::new(self.documents), ..self.pack };
        let mut found = self.found;
        found.extend(manifest_rules::check(&pack));
        (pack, found)
    }
}

fn is_required_in_manifest(key: &EmptyKey<'_>) -> bool {
    matches!(key.path, ["id" | "name" | "version"])
}

fn check_has_manifest(files: &PackFiles, format: &PackFormat) -> Result<(), Diagnostic> {
    if files.files.contains_key(MANIFEST) {
        return Ok(());
    }
    let looks_like_a_pack = format.section_files.iter().any(|&file| files.files.contains_key(file));
    let help = if looks_like_a_pack {
        "every pack needs one, with an `id`, a `name` and a `version`"
    } else {
        "name a pack's own folder, or start a pack with `bosswright new`"
    };
    Err(Diagnostic::error(format!("`{}` is missing", files.path_of(MANIFEST))).help(help))
}

/// Refuses a pack so new that errors about its unknown keys would only mislead.
fn check_schema_is_known(files: &PackFiles) -> Result<(), Diagnostic> {
    let newest = *SCHEMAS.end();
    if let Ok(manifest) = files.parse_document(MANIFEST)
        && let Some(id) = manifest.get(ROOT, "schema")
        && let Value::Integer(schema) = *manifest.value(id)
        && schema > i128::from(newest)
    {
        let message = format!("`schema` {schema} is too new: the newest that can be read is {newest}");
        return Err(manifest.diagnose(id, Severity::Error, message).help("update Bosswright"));
    }
    Ok(())
}
