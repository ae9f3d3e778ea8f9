//! Rules for the values that name something else.

use std::collections::BTreeSet;

use super::Cursor;
use crate::games::legaia::format::limits::{BGM_IDS, ITEM_IDS, MAX_SUGGESTIONS, MONSTER_IDS, SFX_IDS};
use crate::games::legaia::format::links::Link;
use crate::games::legaia::format::schema::{Gate, ItemGrant, ItemRef, Kind, MonsterRef, RetailMonster};
use crate::games::legaia::rules::{MAX_STACK, Who};
use crate::pack::document::{Document, Health, ROOT, excerpt};
use crate::pack::limits::LEVELS;
use crate::pack::schema::{MANIFEST, Music, Sound};
use crate::pack::{Diagnostic, Reference, Severity};
use crate::text::nearest;

/// How many keys a grouped warning spells out.
const NAMED_KEYS: usize = 3;

/// A reference into an unplayed file that the pack has.
#[derive(Debug, Clone)]
pub(crate) struct UnplayedLink {
    pub(crate) file: &'static str,
    pub(crate) key: String,
    /// The error to report if the file lacks the key.
    pub(crate) fault: Diagnostic,
}

/// The references into one unplayed file that the pack lacks. They share one warning.
pub(super) struct MissingFileReferences {
    warning_at_first: Diagnostic,
    keys: BTreeSet<String>,
}

impl MissingFileReferences {
    pub(super) fn into_warning(self, file: &str) -> Diagnostic {
        let named: Vec<&str> = self.keys.iter().take(NAMED_KEYS).map(String::as_str).collect();
        let mut keys = format!("`{}`", named.join("`, `"));
        if self.keys.len() > NAMED_KEYS {
            keys += &format!(" and {} more", self.keys.len() - NAMED_KEYS);
        }
        let help = format!("Bosswright does not play `{file}`, but the game will look there for {keys}");
        self.warning_at_first.error_when_strict().help(help)
    }
}

/// Whether the author defined `key`, or may have defined `key` in a part of the file that could not be read.
fn may_define(document: &Document, kind: Kind, key: &str) -> bool {
    let holds_key = |table| document.get(table, key).is_some();
    let is_unreadable = |id| document.health(id) == Health::Dropped;
    if let Some(section) = document.get(ROOT, kind.section())
        && (is_unreadable(section) || holds_key(section))
    {
        return true;
    }
    match document.health(ROOT) {
        Health::Sound => false,
        // A definition may sit under a misspelt header, such as `[monster.ogre]`.
        Health::Damaged => document.entries(ROOT).any(|(_, table)| is_unreadable(table) && holds_key(table)),
        Health::Dropped => true,
    }
}

impl Cursor<'_> {
    /// Checks a reference that may point into a required pack. Returns the key if the reference stays in this pack.
    pub(super) fn check_reference<'t>(&self, kind: Kind, text: &'t str) -> Option<&'t str> {
        self.check_reference_of_hero(kind, text, None)
    }

    /// [`Self::check_reference`], for an art that must belong to `character`.
    pub(super) fn check_reference_of_hero<'t>(
        &self,
        kind: Kind,
        text: &'t str,
        character: Option<Who>,
    ) -> Option<&'t str> {
        let Some((pack, key)) = self.foreign_reference(text) else { return self.check_local_reference(kind, text) };
        if self.context.required_packs.contains(pack) {
            let unfinished_error = self.diagnose(Severity::Error, "");
            let link = Link { kind, pack: pack.to_owned(), key: key.to_owned(), character, unfinished_error };
            self.context.links.borrow_mut().push(link);
        } else {
            let pack = excerpt(pack);
            let help = format!("add \"{pack}\" to `requires` in {MANIFEST}");
            self.error(format_args!("points into the pack `{pack}`, which this pack does not require"), help);
        }
        None
    }

    /// Checks a reference that must stay inside this pack, and returns its key.
    pub(super) fn check_local_reference<'t>(&self, kind: Kind, text: &'t str) -> Option<&'t str> {
        let noun = kind.noun();
        if self.foreign_reference(text).is_some() {
            self.error(format_args!("names a {noun} of another pack"), format!("define the {noun} in this pack"));
            return None;
        }
        let pack = &self.contents().pack;
        let key = Reference::parse(text).local_key(pack.id())?;
        let document = pack.document(kind.file())?;
        if !may_define(document, kind, key) {
            let help = self.help_for_undefined(document, kind, key);
            self.error(format_args!("names an unknown {noun} `{}`", excerpt(key)), help);
        }
        Some(key)
    }

    fn help_for_undefined(&self, document: &Document, kind: Kind, key: &str) -> String {
        let seen_before = self.context.undefined_keys_seen.get();
        self.context.undefined_keys_seen.set(seen_before + 1);
        if seen_before < MAX_SUGGESTIONS
            && let Some(near) = nearest(key, document.keys_in(kind.section()))
        {
            return format!("did you mean `{near}`?");
        }
        format!("define `[{}.{}]` in {}", kind.section(), excerpt(key), kind.file())
    }

    /// The pack and the key of a reference into another pack.
    fn foreign_reference<'t>(&self, text: &'t str) -> Option<(&'t str, &'t str)> {
        let reference = Reference::parse(text);
        let named_pack = reference.pack?;
        // Without a readable manifest this pack's own id is unknown, so no pack is known to be another.
        let has_manifest = self.context.root(MANIFEST).is_some();
        if has_manifest && named_pack != self.contents().id() { Some((named_pack, reference.key)) } else { None }
    }

    /// Notes a reference into a file that is never read. All that can be told is whether the pack has the file.
    pub(super) fn check_unplayed_reference(&self, file: &'static str, text: Option<&str>) {
        let pack = &self.contents().pack;
        let Some(key) = text.and_then(|text| Reference::parse(text).local_key(pack.id())) else { return };
        if pack.files.unplayed.contains(file) {
            let fault = self.diagnose(Severity::Error, format_args!("names `{}`, which `{file}` lacks", excerpt(key)));
            let link = UnplayedLink { file, key: key.to_owned(), fault: fault.help("define it there") };
            self.context.unplayed_links.borrow_mut().push(link);
            return;
        }
        let mut missing_files = self.context.missing_files.borrow_mut();
        let references = missing_files.entry(file).or_insert_with(|| {
            let complaint = format!("points into `{file}`, which the pack does not have");
            let warning_at_first = self.diagnose(Severity::Warning, complaint);
            MissingFileReferences { warning_at_first, keys: BTreeSet::new() }
        });
        references.keys.insert(excerpt(key).into_owned());
    }

    pub(super) fn check_retail_monster(&self, monster: &RetailMonster) {
        self.key("id").check_range(monster.id, MONSTER_IDS);
    }

    pub(super) fn check_monsters(&self, key: &str, monsters: &[MonsterRef]) {
        for (at, monster) in self.list_items(key, monsters) {
            match monster {
                MonsterRef::Pack(key) => {
                    at.check_local_reference(Kind::Monster, key);
                }
                MonsterRef::Retail(monster) => at.check_retail_monster(monster),
            }
        }
    }

    pub(super) fn check_item(&self, item: &ItemRef) {
        match item {
            ItemRef::Pack(key) => {
                self.check_reference(Kind::Item, key);
            }
            ItemRef::Retail(id) => self.check_range(*id, ITEM_IDS),
        }
    }

    pub(super) fn check_grants(&self, key: &str, grants: &[ItemGrant]) {
        for (at, grant) in self.list_items(key, grants) {
            at.key("item").check_item(&grant.item);
            at.key("count").warn_if_clamped(grant.count.into(), MAX_STACK.into());
        }
    }

    /// Checks a reference to a line that a fight shows.
    pub(super) fn check_banner(&self, line: Option<&str>) {
        if let Some(line) = line
            && let Some(key) = self.check_reference(Kind::Line, line)
        {
            self.context.banner_keys.borrow_mut().insert(key.to_owned());
        }
    }

    pub(super) fn check_music(&self, music: Option<&Music>) {
        match music {
            Some(Music::Bgm(id)) => self.key("id").check_range(*id, BGM_IDS),
            Some(Music::Track(key)) => self.check_unplayed_reference("audio.toml", Some(key)),
            Some(Music::Silence) | None => {}
        }
    }

    pub(super) fn check_sound(&self, sound: Option<&Sound>) {
        match sound {
            Some(Sound::Sfx(id)) if !SFX_IDS.iter().any(|bank| bank.contains(id)) => {
                let banks = SFX_IDS.map(|bank| format!("from {:#X} to {:#X}", bank.start(), bank.end()));
                let help = format!("use a number {}", banks.join(" or "));
                self.key("id").error(format_args!("is {id:#X}, which is out of range"), help);
            }
            Some(Sound::Sound(key)) => self.check_unplayed_reference("audio.toml", Some(key)),
            Some(Sound::Sfx(_)) | None => {}
        }
    }

    pub(super) fn check_flags(&self, key: &str, flags: &[String]) {
        for (at, flag) in self.list_items(key, flags) {
            at.check_not_blank(flag);
        }
    }

    pub(super) fn check_gate(&self, gate: &Gate) {
        for (at, quest) in self.list_items("quests", &gate.quests) {
            at.check_unplayed_reference("quests.toml", Some(quest));
        }
        self.check_flags("flags", &gate.flags);
        self.check_flags("flags_clear", &gate.flags_clear);
        for (at, key) in self.list_items("bosses", &gate.bosses) {
            let boss = at.check_reference(Kind::Boss, key).and_then(|key| self.contents().battle.bosses.get(key));
            if boss.is_some_and(|boss| !boss.once) {
                let help = "set `once = true` on the boss: only such bosses are recorded as beaten";
                at.warn(format_args!("waits for the repeatable boss `{}`, so it never opens", excerpt(key)), help);
            }
        }
        for (at, key) in self.list_items("bosses_unbeaten", &gate.bosses_unbeaten) {
            at.check_reference(Kind::Boss, key);
        }
        self.key("min_level").check_range(gate.min_level, LEVELS);
    }
}
