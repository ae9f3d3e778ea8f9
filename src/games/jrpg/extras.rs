//! What a party lacks, and might cheat with.

use super::Jrpg;
use super::data::{Skill, SkillKind};
use crate::engine::system::Extra;
use crate::script::LuaParty;

/// Each item that is not in the bag, and each skill that a hero will only learn later, if it can stop or kill a foe.
pub(super) fn lacked_by(game: &Jrpg, party: &LuaParty) -> Vec<Extra> {
    let program = &game.program;
    let is_within_reach = |skill: &Skill| {
        if skill.kind == SkillKind::Item {
            return !party.bag.contains_key(&skill.key);
        }
        let is_known = party.heroes.iter().any(|hero| hero.known_skills(program).contains(&skill.key.as_str()));
        let mut creatures = party.heroes.iter().filter_map(|hero| program.creature(hero.template));
        !is_known && creatures.any(|creature| creature.skills.iter().any(|(key, _)| *key == skill.key))
    };
    let mut extras = Vec::new();
    for skill in &game.data.skills {
        let can_reach_a_foe = skill.is_hostile() || skill.reach.either_side;
        let does_more_than_damage = skill.death > 0.0 || !skill.inflict.is_empty() || skill.run.is_some();
        if can_reach_a_foe && does_more_than_damage && is_within_reach(skill) {
            let status = skill.inflict.first().map(|infliction| game.data.rate_name(infliction.rate).to_owned());
            extras.push(Extra { name: skill.key.clone(), order: Some(skill.name.clone()), status });
        }
    }
    extras
}
