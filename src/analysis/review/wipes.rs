//! Deaths from full HP that nothing warned of.

use super::playing::Entrant;
use super::reviewer::Reviewer;
use super::verdict::{Finding, FindingKind};
use crate::analysis::player::start_fight;
use crate::analysis::sim::at_level;
use crate::battle::{ActorId, AimedActionId, Battle, Event, Hit, Logged, Quantity, Side};
use crate::engine::{Error, Fight};

const WATCHED_FIGHTS: u64 = 100;
/// A death that comes in fewer of the watched fights is bad luck, and no finding.
const MIN_WIPES: usize = 5;
/// A cue counts as a warning in its own round and for this many more.
const CUE_ROUNDS: u32 = 2;
const CUE_KINDS: [&str; 3] = ["flash", "tint", "sound"];

impl Reviewer {
    pub(super) fn unwarned_wipe(&self) -> Result<Option<Finding>, Error> {
        let case = &self.intended;
        let arena = case.trial.arena()?;
        for (entrant, whose) in [(Entrant::auto(), "auto-play's"), (Entrant::novice(), "the novice's")] {
            let mut deaths = Vec::new();
            for seed in self.seeds(WATCHED_FIGHTS) {
                case.trial.workers.stop_if_cancelled()?;
                if let Some(death) = first_unwarned_death(start_fight(&arena, &entrant.player, seed)) {
                    deaths.push((seed, death));
                }
            }
            if deaths.len() >= MIN_WIPES {
                let (seed, death) = &deaths[0];
                let how_often = format!("{} of {WATCHED_FIGHTS} of {whose} fights", deaths.len());
                let level = at_level(case.level());
                let text = format!("{death}, with no cue before it. Such a death comes in {how_often}{level}.");
                let command = self.fight_command(case, &entrant, *seed);
                return Ok(Some(Finding::new(FindingKind::UnwarnedWipe, text, command)));
            }
        }
        Ok(None)
    }
}

/// A hero's HP at one point of a fight.
struct HeroHp {
    hero: ActorId,
    hp: i64,
    max_hp: i64,
}

/// Plays `fight`, and describes its first death from full HP that had no cue before the party's last orders.
fn first_unwarned_death(mut fight: Fight) -> Option<String> {
    let mut is_warned = false;
    while fight.outcome().is_none() {
        if fight.battle.awaited().is_some() {
            is_warned = shows_a_cue(&fight);
        }
        let first_new_event = fight.battle.events.len();
        let mut unwarned_heroes = Vec::new();
        if !is_warned {
            for hero in fight.battle.standing(Side::Party) {
                let (hp, max_hp) = fight.battle.hp(hero);
                unwarned_heroes.push(HeroHp { hero, hp, max_hp });
            }
        }
        if fight.auto_step().is_err() {
            return None;
        }
        for hero_hp in unwarned_heroes {
            if let Some(death) = death_from_full_hp(&fight.battle, first_new_event, hero_hp) {
                return Some(death);
            }
        }
    }
    None
}

/// Whether a person who gives orders now has been shown anything.
fn shows_a_cue(fight: &Fight) -> bool {
    let battle = &fight.battle;
    // The game's own statuses, such as poison, foretell nothing.
    let built_in_statuses = fight.system().built_in_statuses();
    let shows_something = |id: ActorId| {
        let actor = &battle[id];
        let has_status = actor.statuses.iter().any(|status| !built_in_statuses.contains(&battle.status_name(status)));
        let is_charging_monster = actor.side == Side::Monsters && battle.is_charging(id);
        has_status || is_charging_monster || !actor.labels.is_empty()
    };
    let mut standing = Side::BOTH.into_iter().flat_map(|side| battle.standing(side));
    let mut recent_events = battle.events.iter().rev().take_while(|logged| logged.round + CUE_ROUNDS >= battle.round);
    let stands_enraged =
        |logged: &Logged| matches!(logged.event, Event::Enrage(monster) if battle.is_standing(monster));
    standing.any(shows_something)
        || battle.events.iter().any(stands_enraged)
        || recent_events.any(|logged| is_cue(&logged.event))
}

fn is_cue(event: &Event) -> bool {
    match event {
        Event::Banner(_) | Event::Rename { .. } => true,
        Event::Phase { phase, .. } => *phase > 1,
        Event::Other { kind, .. } => CUE_KINDS.contains(&&**kind),
        _ => false,
    }
}

/// Describes the hero's death in the events from `first_event` on, if one hit or one action took the hero from full HP
/// to none, and the party did not do it. `before` is the hero before those events.
fn death_from_full_hp(battle: &Battle, first_event: usize, before: HeroHp) -> Option<String> {
    let HeroHp { hero, mut hp, mut max_hp } = before;
    // A critical hit is the dice's doing, and no warning could be given of it.
    let is_critical = |logged: &Logged| matches!(&logged.event, Event::Other { kind, .. } if **kind == *"critical");
    if battle.events[first_event..].iter().any(is_critical) {
        return None;
    }
    let mut action_that_met_full_hp: Option<AimedActionId> = None;
    for logged in &battle.events[first_event..] {
        let (new_hp, hit) = match logged.event {
            Event::Damage { hit, hp } | Event::Heal { hit, hp } if hit.target == hero => (hp, Some(hit)),
            Event::Revive { actor, hp } if actor == hero => (hp, None),
            Event::Set { actor, quantity: Quantity::Hp, value } if actor == hero => (value, None),
            Event::Set { actor, quantity: Quantity::MaxHp, value } if actor == hero => {
                max_hp = value;
                continue;
            }
            _ => continue,
        };
        let action = hit.and_then(|hit| hit.aimed);
        let had_full_hp = hp >= max_hp;
        if had_full_hp {
            action_that_met_full_hp = action;
        }
        let is_from_full_hp = had_full_hp || (action.is_some() && action == action_that_met_full_hp);
        let is_by_party = hit.and_then(|hit| hit.source).is_some_and(|source| battle[source].side == Side::Party);
        if new_hp == 0 && is_from_full_hp && !is_by_party {
            let cause = describe_cause(battle, hit);
            return Some(format!("{cause} kills {} from full HP in round {}", battle.title(hero), logged.round));
        }
        hp = new_hp;
    }
    None
}

/// What dealt `hit`, as the subject of a sentence.
fn describe_cause(battle: &Battle, hit: Option<Hit>) -> String {
    let Some(Hit { source: Some(source), aimed, .. }) = hit else { return "A script".to_owned() };
    match aimed.and_then(|id| battle.aimed_action(id)) {
        Some(action) if action.actor == source => format!("{}'s {}", battle.title(source), battle.label(action).name),
        _ => format!("A hit from {}", battle.title(source)),
    }
}
