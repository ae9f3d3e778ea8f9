//! What a declared game's party lacks, and might cheat with.

use super::DeclaredGame;
use crate::engine::system::Extra;
use crate::script::LuaParty;

/// A review plays some fights for each extra, so a very large game offers only so many of each sort.
const MAX_EXTRAS: usize = 120;

impl DeclaredGame {
    /// Each listed item that is not in the bag, each skill that a hero will only learn later, and each piece of gear
    /// that nobody wears and that adds to no stat. Gear that does add to one is simply better gear.
    pub(super) fn lacked_by(&self, party: &LuaParty) -> Vec<Extra> {
        let rules = self.rules();
        let mut usable: Vec<&String> =
            rules.items.iter().flatten().filter(|item| !party.bag.contains_key(*item)).collect();
        for creature in party.heroes.iter().filter_map(|hero| self.program.creature(hero.template)) {
            for (skill, _) in &creature.skills {
                let is_known =
                    party.heroes.iter().any(|hero| hero.known_skills(&self.program).contains(&skill.as_str()));
                if !is_known && rules.lists_skill(skill) && !usable.contains(&skill) {
                    usable.push(skill);
                }
            }
        }
        usable.retain(|key| self.turn_rules.may_afflict(key));

        let is_worn = |key: &String| party.heroes.iter().any(|hero| hero.gear.contains(key));
        let charms = rules.gear.iter().filter(|(key, gear)| !gear.has_bonuses() && !is_worn(key)).map(|(key, _)| key);
        let sheet = self.sheet_of(party);
        let worn = charms
            .filter(|key| self.with_gift(&sheet, key).is_ok())
            .map(|key| Extra { name: key.clone(), is_only_worn: true });
        let used = usable.into_iter().map(|key| Extra { name: key.clone(), is_only_worn: false });
        used.take(MAX_EXTRAS).chain(worn.take(MAX_EXTRAS)).collect()
    }
}
