//! Rules for the values that name something else.

use std::collections::BTreeSet;

use super::At;
use crate::games::legaia::rules::{MAX_STACK, Who};
use crate::pack::document::{Document, Health, ROOT, excerpt};
use crate::pack::limits::{BGM_IDS, ITEM_IDS, LEVELS, MAX_SUGGESTIONS, MONSTER_IDS, SFX_IDS};
use crate::pack::schema::{Gate, ItemGrant, ItemRef, Kind, MANIFEST, MonsterRef, Music, RetailMonster, Sound};
use crate::pack::{Diagnostic, Reference, Severity};
use crate::text::nearest;

/// How many keys a grouped warning spells out.
const NAMED_KEYS: usize = 3;

/// A reference into another pack, to be checked once that pack is at hand.
#[derive(Debug, Clone)]
pub(crate) struct Link {
    pub(crate) kind: Kind,
    pub(crate) pack: String,
    pub(crate) key: String,
    /// For an art, whose it must be.
    pub(crate) character: Option<Who>,
    /// An error at the reference. Its message ends where the complaint should start.
    pub(crate) blame: Diagnostic,
}

/// A reference into an unplayed file that the pack has.
#[derive(Debug, Clone)]
pub(crate) struct UnplayedLink {
    pub(crate) file: &'static str,
    pub(crate) key: String,
    /// The error, should the file lack the key.
    pub(crate) fault: Diagnostic,
}

/// The references into one unplayed file that the pack lacks.
pub(super) struct Dangling {
    first: Diagnostic,
    keys: BTreeSet<String>,
}

impl Dangling {
    pub(super) fn warning(self, file: &str) -> Diagnostic {
        let named: Vec<&str> = self.keys.iter().take(NAMED_KEYS).map(String::as_str).collect();
        let mut keys = format!("`{}`", named.join("`, `"));
        if self.keys.len() > NAMED_KEYS {
            keys += &format!(" and {} more", self.keys.len() - NAMED_KEYS);
        }
        self.first
            .refused_upstream()
            .help(format!("Bosswright does not play `{file}`, but the game will look there for {keys}"))
    }
}

pub(crate) fn another_heros(owner: Who, wanted: Who) -> String {
    format!("names an art of {}'s in a chain of {}'s", owner.title(), wanted.title())
}

/// Whether the author defined `key`, even where the definition could not be read.
fn defines(document: &Document, kind: Kind, key: &str) -> bool {
    let holds_key = |table| document.get(table, key).is_some();
    let dropped = |id| document.health(id) == Health::Dropped;
    // A definition may sit under a misspelt header, such as `[monster.ogre]`.
    dropped(ROOT)
        || document.get(ROOT, kind.section()).is_some_and(|table| dropped(table) || holds_key(table))
        || document.health(ROOT) == Health::Damaged
            && document.entries(ROOT).any(|(_, id)| dropped(id) && holds_key(id))
}

impl At<'_> {
    /// Checks a reference that may point into a required pack. Returns the key if it points into this one.
    pub(super) fn refers<'t>(&self, kind: Kind, text: &'t str) -> Option<&'t str> {
        self.refers_for(kind, text, None)
    }

    /// [`Self::refers`], for something that must belong to `character`.
    pub(super) fn refers_for<'t>(&self, kind: Kind, text: &'t str, character: Option<Who>) -> Option<&'t str> {
        let Some((pack, key)) = self.foreign(text) else { return self.refers_locally(kind, text) };
        if self.check.required.contains(pack) {
            let blame = self.diagnose(Severity::Error, "");
            self.check.findings.borrow_mut().links.push(Link {
                kind,
                pack: pack.into(),
                key: key.into(),
                character,
                blame,
            });
        } else {
            let pack = excerpt(pack);
            let help = format!("add \"{pack}\" to `requires` in {MANIFEST}");
            self.error(format_args!("points into the pack `{pack}`, which this pack does not require"), help);
        }
        None
    }

    /// Checks a reference that must stay inside this pack, and returns its key.
    pub(super) fn refers_locally<'t>(&self, kind: Kind, text: &'t str) -> Option<&'t str> {
        let noun = kind.noun();
        if self.foreign(text).is_some() {
            self.error(format_args!("names a {noun} of another pack"), format!("define the {noun} in this pack"));
            return None;
        }
        let key = Reference::parse(text).local(self.pack().id())?;
        let document = self.pack().documents.get(kind.file())?;
        if !defines(document, kind, key) {
            let suggested = self.check.suggestions.replace(self.check.suggestions.get() + 1);
            let shown = excerpt(key);
            let help = match (suggested < MAX_SUGGESTIONS).then(|| nearest(key, document.keys(kind))).flatten() {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("define `[{}.{shown}]` in {}", kind.section(), kind.file()),
            };
            self.error(format_args!("names an unknown {noun} `{shown}`"), help);
        }
        Some(key)
    }

    /// The pack and key of a reference into another pack. Without a manifest, no pack is known to be another.
    fn foreign<'t>(&self, text: &'t str) -> Option<(&'t str, &'t str)> {
        let Reference { pack, key } = Reference::parse(text);
        At::root(self.check, MANIFEST)?;
        pack.filter(|&pack| pack != self.pack().id()).map(|pack| (pack, key))
    }

    /// Notes a reference into a file that is never read. All that can be told is whether the pack has the file.
    pub(super) fn refers_unplayed(&self, file: &'static str, text: Option<&str>) {
        let Some(key) = text.and_then(|text| Reference::parse(text).local(self.pack().id())) else { return };
        if self.pack().files.unplayed.contains(file) {
            let fault = self.diagnose(Severity::Error, format_args!("names `{}`, which `{file}` lacks", excerpt(key)));
            let link = UnplayedLink { file, key: key.to_owned(), fault: fault.help("define it there") };
            return self.check.findings.borrow_mut().unplayed_links.push(link);
        }
        let mut dangling = self.check.dangling.borrow_mut();
        let group = dangling.entry(file).or_insert_with(|| Dangling {
            first: self.diagnose(Severity::Warning, format_args!("points into `{file}`, which the pack does not have")),
            keys: BTreeSet::new(),
        });
        group.keys.insert(excerpt(key).into_owned());
    }

    pub(super) fn retail_monster(&self, monster: &RetailMonster) {
        self.key("id").within(monster.id, MONSTER_IDS);
    }

    pub(super) fn monsters(&self, key: &str, monsters: &[MonsterRef]) {
        for (at, monster) in self.each(key, monsters) {
            match monster {
                MonsterRef::Pack(key) => _ = at.refers_locally(Kind::Monster, key),
                MonsterRef::Retail(monster) => at.retail_monster(monster),
            }
        }
    }

    pub(super) fn item(&self, item: &ItemRef) {
        match item {
            ItemRef::Pack(key) => _ = self.refers(Kind::Item, key),
            ItemRef::Retail(id) => self.within(*id, ITEM_IDS),
        }
    }

    pub(super) fn grants(&self, key: &str, grants: &[ItemGrant]) {
        for (at, grant) in self.each(key, grants) {
            at.key("item").item(&grant.item);
            at.key("count").capped(grant.count.into(), MAX_STACK.into());
        }
    }

    /// Checks a reference to a line that a fight shows.
    pub(super) fn banner(&self, line: Option<&str>) {
        let key = line.and_then(|line| self.refers(Kind::Line, line));
        self.check.banners.borrow_mut().extend(key.map(str::to_owned));
    }

    pub(super) fn music(&self, music: Option<&Music>) {
        match music {
            Some(Music::Bgm(id)) => self.key("id").within(*id, BGM_IDS),
            Some(Music::Track(key)) => self.refers_unplayed("audio.toml", Some(key)),
            Some(Music::Silence) | None => {}
        }
    }

    pub(super) fn sound(&self, sound: Option<&Sound>) {
        match sound {
            Some(Sound::Sfx(id)) if !SFX_IDS.iter().any(|bank| bank.contains(id)) => {
                let banks = SFX_IDS.map(|bank| format!("from {:#X} to {:#X}", bank.start(), bank.end()));
                let help = format!("use a number {}", banks.join(" or "));
                self.key("id").error(format_args!("is {id:#X}, which is out of range"), help);
            }
            Some(Sound::Sound(key)) => self.refers_unplayed("audio.toml", Some(key)),
            Some(Sound::Sfx(_)) | None => {}
        }
    }

    pub(super) fn flags(&self, key: &str, flags: &[String]) {
        self.each(key, flags).for_each(|(at, flag)| at.not_blank(flag));
    }

    pub(super) fn gate(&self, gate: &Gate) {
        for (at, quest) in self.each("quests", &gate.quests) {
            at.refers_unplayed("quests.toml", Some(quest));
        }
        self.flags("flags", &gate.flags);
        self.flags("flags_clear", &gate.flags_clear);
        for (at, key) in self.each("bosses", &gate.bosses) {
            let boss = at.refers(Kind::Boss, key).and_then(|key| self.pack().battle.bosses.get(key));
            if boss.is_some_and(|boss| !boss.once) {
                let help = "set `once = true` on the boss: only such bosses are recorded as beaten";
                at.warn(format_args!("waits for the repeatable boss `{}`, so it never opens", excerpt(key)), help);
            }
        }
        for (at, key) in self.each("bosses_unbeaten", &gate.bosses_unbeaten) {
            at.refers(Kind::Boss, key);
        }
        self.key("min_level").within(gate.min_level, LEVELS);
    }
}
