//! `renamed` blocks: the keys that a patch has changed.

use std::collections::{BTreeMap, BTreeSet};

use super::Block;
use super::node::Node;
use crate::script::declarations::program::{Program, RenameSection, Renames};
use crate::script::sandbox::data::{self, PAIRS_KEY};
use crate::text;

/// How often one key may have been renamed in turn. The limit keeps a load short.
const MAX_CHAIN_LENGTH: usize = 100;

/// One `old = "new"`.
struct Rename<'a> {
    section: RenameSection,
    old: &'a str,
    new: &'a str,
    node: Node<'a>,
}

/// The keys of one section that a pack's games have today.
struct DeclaredKeys<'a> {
    keys: BTreeSet<&'a str>,
    /// A ruleset with no list of `items` or `skills` accepts any name, so no new key can be called unknown.
    accepts_any: bool,
}

/// Every rename of every pack.
struct RenameTable<'a> {
    program: &'a Program,
    /// By pack, the names of the rulesets that the pack declares or requires.
    rulesets_by_pack: &'a [BTreeSet<&'a str>],
    /// By section and old key. Packs that share no game may each rename the key in their own way.
    renames: BTreeMap<(RenameSection, &'a str), Vec<Rename<'a>>>,
}

/// Reads and checks the `renamed` blocks among `blocks`. All other declarations must have been read.
pub(super) fn read_all(program: &Program, blocks: &[Block], rulesets_by_pack: &[BTreeSet<&str>]) -> Vec<Renames> {
    // After an error some keys may be missing, and a rename to one of those keys is no further fault.
    let are_keys_known = blocks.first().is_some_and(|block| !block.body.report.has_error());
    let mut table = RenameTable { program, rulesets_by_pack, renames: BTreeMap::new() };
    for block in blocks.iter().filter(|block| block.kind == "renamed") {
        table.add_block(&block.body);
    }

    let mut declared_keys = BTreeMap::new();
    let mut renames_by_pack: BTreeMap<usize, Renames> = BTreeMap::new();
    for rename in table.renames.values().flatten() {
        let pack = rename.node.pack();
        let Some(last) = table.end_of_chain(rename) else { continue };
        if are_keys_known {
            let declared = declared_keys
                .entry((pack, rename.section))
                .or_insert_with(|| table.declared_keys(pack, rename.section));
            table.check_keys(rename, declared);
        }
        let id = &program.library.packs[pack].id;
        let renames = renames_by_pack.entry(pack).or_insert_with(|| Renames { pack: id.clone(), ..Renames::default() });
        renames.section_mut(rename.section).insert(rename.old.to_owned(), last.new.to_owned());
    }
    renames_by_pack.into_values().collect()
}

impl<'a> RenameTable<'a> {
    fn add_block(&mut self, block: &Node<'a>) {
        if block.record(&RenameSection::ALL.map(RenameSection::key)).is_none() {
            return;
        }
        for section in RenameSection::ALL {
            if let Some(entries) = block.get(section.key()) {
                self.add_section(section, &entries);
            }
        }
    }

    fn add_section(&mut self, section: RenameSection, entries: &Node<'a>) {
        let is_filled_list = data::list(entries.value).is_some_and(|items| !items.is_empty());
        if is_filled_list || entries.value.get(PAIRS_KEY).is_some() {
            let key = section.key();
            entries.error(&format!("every key of `{key}` must be text, as in `{key} = {{ old = \"new\" }}`"));
            return;
        }
        entries.report_repeated_keys();
        for (old, spot) in entries.keys_bound_to_nil() {
            entries.report.add_error(spot, &format!("`{old}` is bound to nil; write its new key in quotes"));
        }
        for (old, node) in entries.entries().unwrap_or_default() {
            let Some(new) = node.text() else { continue };
            let old = self.without_own_pack(old, node.pack());
            let new = self.without_own_pack(new, node.pack());
            self.add(Rename { section, old, new, node });
        }
    }

    /// In the built-in game, a pack's `tea` and `PACK:tea` are one key.
    fn without_own_pack(&self, key: &'a str, pack: usize) -> &'a str {
        match key.split_once(':') {
            Some((id, bare_key)) if !self.program.has_ruleset[pack] && id == self.program.library.packs[pack].id => {
                bare_key
            }
            _ => key,
        }
    }

    fn add(&mut self, rename: Rename<'a>) {
        let node = &rename.node;
        match self.find(rename.section, rename.old, node.pack()) {
            Some(earlier) if earlier.new != rename.new => {
                let noun = rename.section.noun();
                let message =
                    format!("the {noun} `{}` is renamed to both `{}` and `{}`", rename.old, earlier.new, rename.new);
                let mut error = node.report.error(node.spot, &message).help("keep one of the two");
                if let Some(place) = node.report.place(earlier.node.spot) {
                    error.also.push((place, "it is first renamed here".to_owned()));
                }
                node.report.add(error);
            }
            Some(earlier) if earlier.node.pack() == node.pack() => {}
            _ => self.renames.entry((rename.section, rename.old)).or_default().push(rename),
        }
    }

    /// The rename of `old` that holds for `pack`: the pack's own, or that of a pack with which it shares a ruleset.
    fn find(&self, section: RenameSection, old: &'a str, pack: usize) -> Option<&Rename<'a>> {
        let candidates = self.renames.get(&(section, old))?;
        candidates.iter().find(|rename| {
            let other_pack = rename.node.pack();
            other_pack == pack || !self.rulesets_by_pack[other_pack].is_disjoint(&self.rulesets_by_pack[pack])
        })
    }

    /// Follows `a = "b"` and `b = "c"` to the last rename. Reports a chain that never ends.
    fn end_of_chain<'t>(&'t self, first: &'t Rename<'a>) -> Option<&'t Rename<'a>> {
        let mut visited_keys = vec![first.old];
        let mut last = first;
        while visited_keys.len() <= MAX_CHAIN_LENGTH {
            let is_cycle = visited_keys.contains(&last.new);
            visited_keys.push(last.new);
            if is_cycle {
                let cycle = visited_keys.join("` to `");
                return first
                    .node
                    .refuse(&format!("these renames go round in a circle: `{cycle}`; delete one of them"));
            }
            match self.find(first.section, last.new, first.node.pack()) {
                Some(next) => last = next,
                None => return Some(last),
            }
        }
        let old = first.old;
        first
            .node
            .refuse(&format!("`{old}` is past the limit of {MAX_CHAIN_LENGTH} renames in a row; name its last key"))
    }

    fn declared_keys(&self, pack: usize, section: RenameSection) -> DeclaredKeys<'a> {
        let program = self.program;
        let mut declared = DeclaredKeys { keys: BTreeSet::new(), accepts_any: false };
        let has_own_heroes = section == RenameSection::Heroes && program.has_ruleset[pack];
        if !has_own_heroes {
            declared.keys.extend(program.library.built_in.saved_keys(section, &program.library.packs[pack].id));
        }
        for (ruleset, definition) in program.rulesets.iter().enumerate() {
            if self.rulesets_by_pack[pack].contains(definition.name.as_str()) {
                declared.add_ruleset(program, ruleset, section);
            }
        }
        declared
    }

    /// Checks that the old key is gone, and that the new key exists or is renamed in its turn.
    fn check_keys(&self, rename: &Rename<'a>, declared: &DeclaredKeys) {
        let Rename { section, old, new, node } = rename;
        let noun = section.noun();
        let is_declared = |key: &str| declared.keys.contains(key) || self.is_qualified_key(*section, key);
        if is_declared(old) {
            let message = format!("the {noun} `{old}` is renamed, but the packs still declare it");
            let help = "saves could not tell the two apart; delete the rename, or stop using the old key";
            node.report.add(node.report.error(node.spot, &message).help(help));
        }
        let is_renamed_again = self.find(*section, new, node.pack()).is_some();
        if !is_renamed_again && !declared.accepts_any && !is_declared(new) {
            let error = node.report.error(node.spot, &text::unknown(noun, new, &declared.keys));
            node.report.add(error.help("write `old = \"new\"`, where `new` is a key that the pack declares today"));
        }
    }

    /// Whether `key` is the `PACK:key` of something that a loaded pack adds to the built-in game.
    fn is_qualified_key(&self, section: RenameSection, key: &str) -> bool {
        let Some((pack_id, bare_key)) = key.split_once(':') else { return false };
        section != RenameSection::Heroes
            && self.program.library.built_in.saved_keys(section, pack_id).contains(&bare_key)
    }
}

impl<'a> DeclaredKeys<'a> {
    fn add_ruleset(&mut self, program: &'a Program, ruleset: usize, section: RenameSection) {
        let party = program.party_rules(ruleset);
        let gear = party.gear.keys().map(String::as_str);
        let creatures = program.declared_creatures().filter(|creature| creature.ruleset == ruleset);
        let creature_keys = creatures.map(|creature| creature.key.as_str());
        match section {
            RenameSection::Heroes => self.keys.extend(creature_keys),
            RenameSection::Items => {
                self.add_list(party.items.as_ref());
                // The bag holds gear too.
                self.keys.extend(gear);
            }
            RenameSection::Gear => self.keys.extend(gear),
            RenameSection::Skills => self.add_list(party.skills.as_ref()),
            RenameSection::Bosses => {
                let fights = program.fights.iter().filter(|fight| fight.ruleset == ruleset);
                self.keys.extend(fights.map(|fight| fight.key.as_str()));
                self.keys.extend(creature_keys);
            }
        }
    }

    /// Adds a ruleset's `items` or `skills`, which is `None` if the ruleset has no such list.
    fn add_list(&mut self, list: Option<&'a BTreeSet<String>>) {
        match list {
            Some(names) => self.keys.extend(names.iter().map(String::as_str)),
            None => self.accepts_any = true,
        }
    }
}
