//! Numbered things that are also found by name or key.

use rustc_hash::FxHashMap;

use crate::games::legaia::rules::catalog::parse_id;
use crate::text::{Unknown, UnknownKind};

const MAX_ENTRIES: usize = u16::MAX as usize / 2;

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
        match &self.pack {
            Some(pack) => format!("{pack}:{}", self.key),
            None => self.key.clone(),
        }
    }

    /// How well `written` matches this label for the pack `from`. The lowest rank wins. A pack's monster often keeps
    /// its base's name, so only a pack's own key ranks ahead of retail.
    fn rank(&self, written: &str, from: Option<&str>) -> u8 {
        let Some(pack) = self.pack.as_deref() else { return 1 };
        let is_own_pack = Some(pack) == from;
        let is_key = self.key == written;
        match (is_own_pack, is_key) {
            (true, true) => 0,
            (true, false) => 2,
            (false, true) => 3,
            (false, false) => 4,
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
}

impl<T: AsRef<Label>> Registry<T> {
    /// A registry whose first `retail_ids` places are kept for retail.
    pub(super) fn new(noun: &'static str, retail_ids: usize) -> Self {
        let entries = std::iter::repeat_with(|| None).take(retail_ids).collect();
        Registry { noun, entries, index: FxHashMap::default() }
    }

    pub(super) fn put(&mut self, id: usize, thing: T) {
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
        if self.entries.len() >= MAX_ENTRIES {
            return Err(format!("the packs define too many {}s", self.noun));
        }
        let id = self.entries.len();
        self.put(id, thing);
        Ok(id as u16)
    }

    pub(crate) fn get(&self, id: u16) -> Option<&T> {
        self.entries.get(usize::from(id))?.as_ref()
    }

    /// For changing an entry's figures. A changed label is not indexed: the entry is still found by its old one.
    pub(crate) fn get_mut(&mut self, id: u16) -> Option<&mut T> {
        self.entries.get_mut(usize::from(id))?.as_mut()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u16, &T)> {
        (0..).zip(&self.entries).filter_map(|(id, thing)| Some((id, thing.as_ref()?)))
    }

    /// The entry's name, or `""` if no entry has this id.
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
        let rank = |id: &u16| self.get(*id).map(|thing| thing.as_ref().rank(written, from));
        let best_rank = ids.iter().filter_map(rank).min();
        let best_ids = || ids.iter().filter(|id| rank(id) == best_rank);
        if best_ids().count() == 1
            && let Some(&only) = best_ids().next()
        {
            return Ok(only);
        }
        let choices: Vec<String> = best_ids().map(|id| self.unique_name(*id)).collect();
        let message = format!("several {}s are called `{written}`; use one of: {}", self.noun, choices.join(", "));
        Err(Unknown { message, kind: UnknownKind::Ambiguous })
    }

    /// Text that finds this entry and no other: its name if the name is enough, and otherwise its `pack:key` or id.
    pub(crate) fn spelling(&self, id: u16) -> String {
        let name = self.name(id);
        if self.get(id).is_some() && self.find(name, None) == Ok(id) { name.to_owned() } else { self.unique_name(id) }
    }

    /// The text to store for an entry. A pack's entry is stored as `pack:key`, which survives a change of its name.
    pub(crate) fn lasting_name(&self, id: u16) -> String {
        match self.get(id).map(AsRef::as_ref) {
            Some(label) if label.pack.is_some() => label.qualified(),
            _ => self.spelling(id),
        }
    }

    /// `pack:key` for a pack's entry, and the id for a retail one.
    fn unique_name(&self, id: u16) -> String {
        match self.get(id).map(AsRef::as_ref) {
            Some(label) if label.pack.is_some() => label.qualified(),
            _ => id.to_string(),
        }
    }

    fn unknown(&self, written: &str, from: Option<&str>) -> Unknown {
        let spellings = self.iter().map(|(_, thing)| thing.as_ref()).flat_map(|label| {
            let bare = label.pack.is_none() || (label.pack.as_deref() == from && !written.contains(':'));
            [label.name.clone(), if bare { label.key.clone() } else { label.qualified() }]
        });
        Unknown::new(self.noun, written, spellings)
    }
}
