//! Reading fights event by event: how they were won, and who died with no warning.

use super::reviewer::{Entrant, Reviewer};
use super::verdict::{Finding, FindingKind};
use crate::analysis::player::start_fight;
use crate::analysis::sim::at_level;
use crate::battle::{ActorId, AimedActionId, Battle, Event, Outcome, Quantity, Side};
use crate::engine::{Arena, Error, Fight};

const SAMPLE_FIGHTS: u64 = 16;
const WIPE_FIGHTS: u64 = 100;
/// Fewer are strays.
const MIN_WIPES: usize = 5;
/// A cue counts in its own round and for this many more.
const CUE_ROUNDS: u32 = 2;
const CUE_KINDS: [&str; 3] = ["flash", "tint", "sound"];

/// The damage that the party dealt, as a share of the monsters' HP.
pub(super) fn share_dealt(battle: &Battle) -> f64 {
    let is_on = |actor: ActorId, side| battle[actor].side == side;
    let dealt = battle.events.iter().map(|logged| match &logged.event {
        Event::Damage { hit, .. }
            if is_on(hit.target, Side::Monsters) && hit.source.is_some_and(|it| is_on(it, Side::Party)) =>
        {
            hit.amount as f64
        }
        _ => 0.0,
    });
    // Against the largest, since the others may be there to be ignored.
    let largest =
        battle.everyone().filter(|actor| is_on(*actor, Side::Monsters)).map(|actor| battle[actor].max_hp).max();
    dealt.sum::<f64>() / largest.unwrap_or(1).max(1) as f64
}

/// Whether the status of this name took hold of a monster.
pub(super) fn was_inflicted(battle: &Battle, name: &str) -> bool {
    battle.events.iter().any(|logged| {
        matches!(logged.event, Event::Status { actor, status }
            if battle[actor].side == Side::Monsters && battle.status_name(status) == name)
    })
}

/// Whether a person who gives orders now has been shown anything. The game's own statuses foretell nothing.
fn shows_a_cue(fight: &Fight) -> bool {
    let (battle, built_in) = (&fight.battle, fight.system().built_in_statuses());
    let shows = |actor: ActorId| {
        let has_status = battle[actor].statuses.iter().any(|status| !built_in.contains(&battle.status_name(status)));
        has_status
            || !battle[actor].labels.is_empty()
            || (battle[actor].side == Side::Monsters && battle.is_charging(actor))
    };
    let mut recent = battle.events.iter().rev().take_while(|logged| logged.round + CUE_ROUNDS >= battle.round);
    Side::BOTH.into_iter().flat_map(|side| battle.standing(side)).any(shows)
        || recent.any(|logged| match &logged.event {
            Event::Banner(_) | Event::Enrage(_) | Event::Rename { .. } => true,
            Event::Phase { phase, .. } => *phase > 1,
            Event::Other { kind, .. } => CUE_KINDS.contains(&&**kind),
            _ => false,
        })
}

/// What killed `hero` from full HP in the events from `first` on, as it had `hp` before them.
fn killing_blow(battle: &Battle, first: usize, hero: ActorId, (mut hp, mut max_hp): (i64, i64)) -> Option<String> {
    // The action that found the hero at full HP.
    let mut opener: Option<AimedActionId> = None;
    for logged in &battle.events[first..] {
        let (left, hit) = match logged.event {
            Event::Damage { hit, hp } | Event::Heal { hit, hp } if hit.target == hero => (hp, Some(hit)),
            Event::Revive { actor, hp } | Event::Set { actor, quantity: Quantity::Hp, value: hp } if actor == hero => {
                (hp, None)
            }
            Event::Set { actor, quantity: Quantity::MaxHp, value } if actor == hero => {
                max_hp = value;
                continue;
            }
            _ => continue,
        };
        let (aimed, source) = (hit.and_then(|hit| hit.aimed), hit.and_then(|hit| hit.source));
        if hp >= max_hp {
            opener = aimed;
        }
        let is_from_full = hp >= max_hp || (aimed.is_some() && aimed == opener);
        if left == 0 && is_from_full && source.is_none_or(|source| battle[source].side == Side::Monsters) {
            let action = aimed.and_then(|id| battle.aimed_action(id)).filter(|aimed| Some(aimed.actor) == source);
            let what = match (source, action) {
                (Some(source), Some(action)) => format!("{}'s {}", battle.title(source), battle.label(action).name),
                (Some(source), None) => format!("A hit from {}", battle.title(source)),
                (None, _) => "A script".to_owned(),
            };
            return Some(format!("{what} kills {} from full HP in round {}", battle.title(hero), logged.round));
        }
        hp = left;
    }
    None
}

/// The fight's first death from full HP with no cue before the party's last orders.
fn first_unwarned_death(mut fight: Fight) -> Option<String> {
    let mut is_warned = false;
    while fight.outcome().is_none() {
        if fight.battle.awaited().is_some() {
            is_warned = shows_a_cue(&fight);
        }
        let (battle, first) = (&fight.battle, fight.battle.events.len());
        let heroes =
            Vec::from_iter(battle.standing(Side::Party).filter(|_| !is_warned).map(|hero| (hero, battle.hp(hero))));
        fight.auto_step().ok()?;
        if let Some(blow) = heroes.into_iter().find_map(|(hero, hp)| killing_blow(&fight.battle, first, hero, hp)) {
            return Some(blow);
        }
    }
    None
}

impl Reviewer {
    /// Whether `test` holds at the end of most of the fights that `entrant` wins, in a small sample.
    pub(super) fn most_wins(&self, arena: &Arena, entrant: &Entrant, test: impl Fn(&Battle) -> bool) -> bool {
        let results = Vec::from_iter(self.seeds(SAMPLE_FIGHTS).filter_map(|seed| {
            let mut fight = start_fight(arena, &entrant.player, seed);
            (fight.play().ok()? == Outcome::Victory).then(|| test(&fight.battle))
        }));
        2 * results.iter().filter(|holds| **holds).count() > results.len()
    }

    pub(super) fn unwarned_wipe(&self) -> Result<Option<Finding>, Error> {
        let (case, arena) = (&self.intended, self.intended.trial.arena()?);
        for (entrant, whose) in [(Entrant::auto(), "auto-play's"), (Entrant::novice(), "the novice's")] {
            let death = |seed| Some((seed, first_unwarned_death(start_fight(&arena, &entrant.player, seed))?));
            let deaths = Vec::from_iter(self.seeds(WIPE_FIGHTS).filter_map(death));
            if let Some((seed, blow)) = deaths.first().filter(|_| deaths.len() >= MIN_WIPES) {
                let (count, level) = (deaths.len(), at_level(case.level()));
                let text = format!(
                    "{blow}, with no cue before it. Such a death comes in {count} of {WIPE_FIGHTS} of {whose} fights{level}."
                );
                let command = self.fight_command(case, entrant.name(), *seed);
                return Ok(Some(Finding { kind: FindingKind::UnwarnedWipe, text, command }));
            }
        }
        Ok(None)
    }
}
