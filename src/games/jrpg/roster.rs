//! What each creature and status of a game is like, worked out once the whole pack has been read.

use serde_json::Value;

use super::data::{DEATH, GameData, Rates, Skill, StatusKind};
use super::read::rate_named;
use crate::battle::{Fields, MAX_STATUSES, Modifier, Status, Statuses, Template};
use crate::script::{Creature, Program};

pub(super) struct Roster {
    /// By template, from `first_template`.
    creatures: Vec<CreatureTraits>,
    first_template: usize,
    /// By status: the slot of each stat that it changes, with the change.
    modifiers: Vec<Vec<(usize, Modifier)>>,
    pub(super) good: Statuses,
    pub(super) bad: Statuses,
}

#[derive(Default)]
pub(super) struct CreatureTraits {
    pub(super) rates: Rates,
    pub(super) immune: Statuses,
    pub(super) resists_death: bool,
    pub(super) is_boss: bool,
    pub(super) exp: i64,
    pub(super) gold: i64,
    /// Each item with its chance in percent.
    pub(super) drops: Vec<(String, f64)>,
    /// The creature may guard, or use a skill that has a priority, so the order of a round depends on its choice.
    pub(super) chooses_early: bool,
}

impl Roster {
    pub(super) fn new(program: &Program, ruleset: usize, data: &GameData) -> Roster {
        let mut roster = Roster {
            creatures: Vec::new(),
            first_template: program.all_creatures().next().map_or(0, |(template, _)| template.index()),
            modifiers: vec![Vec::new(); MAX_STATUSES],
            good: Statuses::NONE,
            bad: Statuses::NONE,
        };
        for (_, creature) in program.all_creatures() {
            let is_own = creature.ruleset == ruleset;
            roster.creatures.push(if is_own { traits_of(creature, program, data) } else { CreatureTraits::default() });
        }
        let config = program.config(Vec::new(), Vec::new());
        let stats = &program.vocabulary(Some(ruleset)).stats;
        for carried in config.modifiers.iter() {
            if let Some(slot) = stats.iter().position(|stat| stat.name == carried.stat) {
                roster.modifiers[usize::from(carried.status.0)].push((slot, carried.modifier));
            }
        }
        for status in (0..config.statuses.len() as u8).map(Status) {
            let stated = data.stated_kinds.iter().find(|(known, _)| *known == status).map(|(_, kind)| *kind);
            let tick = data.ticks.iter().find(|tick| tick.status == status);
            let hinders = config.helpless.contains(status)
                || data.silencing.contains(status)
                || tick.is_some_and(|tick| tick.damage_pct > tick.heal_pct);
            let helps = config.taunting.contains(status) || tick.is_some_and(|tick| tick.heal_pct > tick.damage_pct);
            match stated.unwrap_or_else(|| roster.apparent_kind(status, helps, hinders)) {
                StatusKind::Good => roster.good = roster.good.with(status),
                StatusKind::Bad => roster.bad = roster.bad.with(status),
                StatusKind::Neutral => {}
            }
        }
        roster
    }

    /// A status that only helps is good, and one that only hinders is bad.
    fn apparent_kind(&self, status: Status, mut helps: bool, mut hinders: bool) -> StatusKind {
        const UNCHANGED_FACTOR: i64 = 1000;
        for (_, modifier) in self.modifiers_of(status) {
            let change = match *modifier {
                Modifier::Add(amount) => amount,
                Modifier::Multiply(factor) => factor - UNCHANGED_FACTOR,
                Modifier::Exactly(value) if value <= 0 => -1,
                Modifier::Exactly(_) => 0,
            };
            helps |= change > 0;
            hinders |= change < 0;
        }
        match (helps, hinders) {
            (true, false) => StatusKind::Good,
            (false, true) => StatusKind::Bad,
            _ => StatusKind::Neutral,
        }
    }

    pub(super) fn creature(&self, template: Template) -> &CreatureTraits {
        &self.creatures[template.index() - self.first_template]
    }

    pub(super) fn modifiers_of(&self, status: Status) -> &[(usize, Modifier)] {
        &self.modifiers[usize::from(status.0)]
    }
}

/// The load has checked every field that this reads.
fn traits_of(creature: &Creature, program: &Program, data: &GameData) -> CreatureTraits {
    let field = |key: &str| creature.game_fields.get(key).unwrap_or(&Value::Null);
    let mut traits = CreatureTraits {
        is_boss: *field("boss") == true,
        exp: field("exp").as_f64().unwrap_or(0.0) as i64,
        gold: field("gold").as_f64().unwrap_or(0.0) as i64,
        chooses_early: chooses_early(creature, program, data),
        ..CreatureTraits::default()
    };
    for (name, rate) in numbers_in(creature.state.get("rates")) {
        traits.rates.push((rate_named(&data.rate_names, name), rate));
    }
    for (item, chance) in numbers_in(Some(field("drops"))) {
        traits.drops.push((item.to_owned(), chance));
    }
    let immunities = field("immune").as_array().map_or(std::slice::from_ref(field("immune")), Vec::as_slice);
    for name in immunities.iter().filter_map(Value::as_str) {
        traits.resists_death |= name == DEATH;
        if let Ok(status) = program.find_status_of(Some(creature.ruleset), name) {
            traits.immune = traits.immune.with(status);
        }
    }
    traits
}

fn numbers_in(record: Option<&Value>) -> impl Iterator<Item = (&str, f64)> {
    let fields = record.and_then(Value::as_object).into_iter().flatten();
    fields.filter_map(|(name, value)| Some((name.as_str(), value.as_f64()?)))
}

fn chooses_early(creature: &Creature, program: &Program, data: &GameData) -> bool {
    let has_priority = |key: &str| {
        let found = data.skills_by_key.get(key).into_iter().chain(data.items_by_key.get(key));
        found.map(|id| data.skill(*id)).any(|skill: &Skill| skill.priority != 0)
    };
    let changes_order = |word: &str| word == "guard" || has_priority(word);
    if data.skill(GameData::ATTACK).priority != 0 || creature.skills.iter().any(|(key, _)| has_priority(key)) {
        return true;
    }
    let Some(boss) = program.boss(creature.template()) else { return false };
    let is_listed_to = |action: &Fields| action.iter().any(|(key, value)| changes_order(value.as_str().unwrap_or(key)));
    program.moves_listed_by(&[creature.template()]).any(|(action, _)| is_listed_to(action))
        || boss.named_actions.iter().any(|word| changes_order(word))
}
