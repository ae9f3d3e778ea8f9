//! Where a creature's stats come from, for `:why`.

use crate::battle::{Quantity, StatStep};
use crate::script::api::party::Hero;
use crate::script::declarations::program::{Program, raise};

/// The steps that [`Hero::actor`] takes: the declaration, growth, the party's own figure, and each piece of gear.
pub(super) fn steps_to_stat(program: &Program, hero: &Hero, slot: usize) -> Vec<StatStep> {
    let Some(creature) = program.creature(hero.template) else { return Vec::new() };
    let vocabulary = program.vocabulary(Some(creature.ruleset));
    let quantity = Quantity::Stat(slot as u8);

    let mut actor = creature.actor.clone();
    let base = match creature.figure_citations.iter().rfind(|(written, _)| *written == quantity) {
        Some((_, citation)) => StatStep { value: actor.stats[slot], cause: citation.after("base") },
        None => StatStep::default_base(actor.stats[slot]),
    };
    let mut steps = vec![base];

    for growth in creature.growth.iter().filter(|growth| growth.quantity == quantity) {
        raise(&mut actor, quantity, growth.total_at(hero.level), vocabulary);
        let cause = creature.growth_citation.after(format!("growth to level {}", hero.level));
        steps.push(StatStep { value: actor.stats[slot], cause });
    }

    actor = hero.bare(program);
    steps.push(StatStep { value: actor.stats[slot], cause: "as the party's sheet or save has it".into() });

    for name in &hero.gear {
        let Some(gear) = program.party_rules(creature.ruleset).gear.get(name) else { continue };
        for (_, bonus) in gear.bonuses.iter().filter(|(raised, _)| *raised == quantity) {
            raise(&mut actor, quantity, *bonus, vocabulary);
            let cause = program.citation(&gear.site).after(format!("gear {name}"));
            steps.push(StatStep { value: actor.stats[slot], cause });
        }
    }
    steps
}
