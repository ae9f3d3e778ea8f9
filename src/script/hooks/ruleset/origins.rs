//! Where a creature's stats and a ruleset's actions come from, for `:why`.

use super::LuaRules;
use crate::battle::{ActionKind, ActorId, AimedAction, Battle, Quantity, StatStep};
use crate::script::api::party::Hero;
use crate::script::declarations::program::{Program, raise};

impl LuaRules {
    pub(super) fn steps_to_stat(&self, battle: &Battle, actor: ActorId, slot: usize) -> Vec<StatStep> {
        self.with_hero(battle, actor, |hero| steps_to_stat(self.scripts.program(), hero, slot))
    }

    /// The action's entry in `actions`. If a `bosswright/` module declares the action, the actor's declaration.
    pub(super) fn cite_declaration(&self, battle: &Battle, aimed: &AimedAction) -> Option<String> {
        if !matches!(aimed.action.kind, ActionKind::Custom(_)) {
            return None;
        }
        let program = self.scripts.program();
        let name = battle.label(aimed).name;
        let citation = self.with_known(&aimed.action, |known| match self.definition().actions.find(&known.fields) {
            Some(action) => program.citation(&action.site),
            None => String::new(),
        });
        if !citation.is_empty() {
            return Some(name + &citation);
        }
        let creature = program.creature(battle[aimed.actor].template)?;
        Some(format!("{name}, by the creature {}{}", creature.key, creature.citation))
    }
}

/// The steps that [`Hero::actor`] takes: the declaration, growth, the party's own figure, and each piece of gear.
fn steps_to_stat(program: &Program, hero: &Hero, slot: usize) -> Vec<StatStep> {
    let Some(creature) = program.creature(hero.template) else { return Vec::new() };
    let vocabulary = program.vocabulary(Some(creature.ruleset));
    let quantity = Quantity::Stat(slot as u8);

    let mut actor = creature.actor.clone();
    let base = match creature.figure_citations.iter().rfind(|(written, _)| *written == quantity) {
        Some((_, citation)) => StatStep { value: actor.stats[slot], cause: format!("base{citation}") },
        None => StatStep::default_base(actor.stats[slot]),
    };
    let mut steps = vec![base];

    for growth in creature.growth.iter().filter(|growth| growth.quantity == quantity) {
        raise(&mut actor, quantity, growth.total_at(hero.level), vocabulary);
        let cause = format!("growth to level {}{}", hero.level, creature.growth_citation);
        steps.push(StatStep { value: actor.stats[slot], cause });
    }

    actor = hero.bare(program);
    steps.push(StatStep { value: actor.stats[slot], cause: "as the party's sheet or save has it".to_owned() });

    for name in &hero.gear {
        let Some(gear) = program.party_rules(creature.ruleset).gear.get(name) else { continue };
        for (_, bonus) in gear.bonuses.iter().filter(|(raised, _)| *raised == quantity) {
            raise(&mut actor, quantity, *bonus, vocabulary);
            let cause = format!("gear {name}{}", program.citation(&gear.site));
            steps.push(StatStep { value: actor.stats[slot], cause });
        }
    }
    steps
}
