//! Numbered things that are also found by name or key.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::games::legaia::rules::catalog::parse_id;
use crate::text::{Unknown, UnknownKind};

/// What a monster, spell, item or art is called.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Label {
    /// The pack that defines it; none for retail.
    pub(crate) pack: Option<String>,
    /// A pack's key, or the retail name in snake case.
    pub(crate) key: String,
    pub(crate) name: String,
}

impl Label {
    pub(crate) fn retail(name: &str) -> Self {
        let plain = name.to_lowercase().replace('\'', "");
        let words: Vec<&str> = plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        Label { pack: None, key: words.join("_"), name: name.to_owned() }
    }

    pub(crate) fn in_pack(pack: &str, key: &str, name: &str) -> Self {
        Label { pack: Some(pack.to_owned()), key: key.to_owned(), name: name.to_owned() }
    }

    /// `pack:key`, or a retail thing's key.
    pub(crate) fn qualified(&self) -> String {
        self.pack.as_ref().map_or_else(|| self.key.clone(), |pack| format!("{pack}:{}", self.key))
    }

    /// How well `written` names it for the pack `from`; the lowest wins. A pack monster often keeps its base's
    /// name, so only a key goes ahead of retail.
    fn rank(&self, written: &str, from: Option<&str>) -> u8 {
        match self.pack.as_deref() {
            None => 1,
            pack if pack == from => 2 * u8::from(self.key != written),
            _ => 3 + u8::from(self.key != written),
        }
    }
}

/// Retail things at their ids, and the packs' things after them.
#[derive(Clone, Debug)]
pub(crate) struct Registry<T> {
    noun: &'static str,
    entries: Vec<Option<T>>,
    /// Lower-case names, keys and qualified keys. Never iterated.
    index: FxHashMap<String, Vec<u16>>,
    /// What `spelling` has worked out, by id, since the last thing was added.
    spellings: OnceLock<Vec<OnceLock<String>>>,
}

impl<T: AsRef<Label>> Registry<T> {
    /// A registry whose first `retail_ids` places are kept for retail.
    pub(super) fn new(noun: &'static str, retail_ids: usize) -> Self {
        let entries = std::iter::repeat_with(|| None).take(retail_ids).collect();
        Registry { noun, entries, index: FxHashMap::default(), spellings: OnceLock::new() }
    }

    pub(super) fn put(&mut self, id: usize, thing: T) {
        self.spellings.take();
        let label = thing.as_ref();
        for spelling in [label.name.to_lowercase(), label.key.clone(), label.qualified()] {
            let ids = self.index.entry(spelling).or_default();
            if ids.last() != Some(&(id as u16)) {
                ids.push(id as u16);
            }
        }
        self.entries.resize_with(self.entries.len().max(id + 1), || None);
        self.entries[id] = Some(thing);
    }

    /// Adds a pack's thing, and returns its id.
    pub(crate) fn push(&mut self, thing: T) -> Result<u16, String> {
        let id = u16::try_from(self.entries.len()).ok().filter(|id| *id < u16::MAX / 2);
        let id = id.ok_or_else(|| format!("the packs define too many {}s", self.noun))?;
        self.put(id.into(), thing);
        Ok(id)
    }

    pub(crate) fn get(&self, id: u16) -> Option<&T> {
        self.entries.get(usize::from(id))?.as_ref()
    }

    /// For changing its figures. It is still found by the label that it came with.
    pub(crate) fn get_mut(&mut self, id: u16) -> Option<&mut T> {
        self.entries.get_mut(usize::from(id))?.as_mut()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u16, &T)> {
        (0..).zip(&self.entries).filter_map(|(id, thing)| Some((id, thing.as_ref()?)))
    }

    /// Its name, or nothing for an empty place.
    pub(crate) fn name(&self, id: u16) -> &str {
        self.get(id).map_or("", |thing| &thing.as_ref().name)
    }

    /// Checks a retail id. Pack things have no number that a user may rely on.
    pub(crate) fn find_id(&self, id: i64) -> Result<u16, String> {
        let is_retail = |id: &u16| self.get(*id).is_some_and(|thing| thing.as_ref().pack.is_none());
        u16::try_from(id).ok().filter(is_retail).ok_or_else(|| format!("no retail {} has the id {id}", self.noun))
    }

    /// Finds a thing by key, `pack:key`, name in any case, or retail id. The keys of the pack `from` win.
    pub(crate) fn find(&self, written: &str, from: Option<&str>) -> Result<u16, String> {
        Ok(self.look_up(written, from)?)
    }

    /// As [`Self::find`], with an error that says which way the name failed.
    pub(super) fn look_up(&self, written: &str, from: Option<&str>) -> Result<u16, Unknown> {
        let written = written.trim();
        let Some(ids) = self.index.get(written).or_else(|| self.index.get(&written.to_lowercase())) else {
            let id = parse_id(written).ok_or_else(|| self.unknown(written, from))?;
            return self.find_id(id.into()).map_err(|message| Unknown { message, kind: UnknownKind::NoMatch });
        };
        let labelled = || ids.iter().filter_map(|id| Some((*id, self.get(*id)?.as_ref())));
        let best = labelled().map(|(_, label)| label.rank(written, from)).min();
        let mut matches = labelled().filter(|(_, label)| Some(label.rank(written, from)) == best);
        if let (Some((id, _)), None) = (matches.clone().next(), matches.clone().nth(1)) {
            return Ok(id);
        }
        let spell_out =
            |(id, label): (u16, &Label)| if label.pack.is_some() { label.qualified() } else { id.to_string() };
        let choices: Vec<String> = matches.by_ref().map(spell_out).collect();
        let message = format!("several {}s are called `{written}`; use one of: {}", self.noun, choices.join(", "));
        Err(Unknown { message, kind: UnknownKind::Ambiguous })
    }

    /// Its name if that alone finds it, and otherwise what does.
    pub(crate) fn spelling(&self, id: u16) -> String {
        let spell = || match self.get(id).map(AsRef::as_ref) {
            Some(label) if self.find(&label.name, None) == Ok(id) => label.name.clone(),
            Some(label) if label.pack.is_some() => label.qualified(),
            _ => id.to_string(),
        };
        let known = self.spellings.get_or_init(|| vec![OnceLock::new(); self.entries.len()]);
        known.get(usize::from(id)).map_or_else(spell, |known| known.get_or_init(spell).clone())
    }

    fn unknown(&self, written: &str, from: Option<&str>) -> Unknown {
        let spellings = self.iter().map(|(_, thing)| thing.as_ref()).flat_map(|label| {
            let bare = label.pack.is_none() || (label.pack.as_deref() == from && !written.contains(':'));
            [label.name.clone(), if bare { label.key.clone() } else { label.qualified() }]
        });
        Unknown::new(self.noun, written, spellings)
    }
}
