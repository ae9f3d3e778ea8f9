//! What the heroes' orders bring about beside their own effects: backfires, covering, copying and drawing blows.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{MAX_ORDERS_NAMED, MIN_SAMPLES_EACH_WAY, MIN_SIGHTINGS, NEARLY_ALWAYS, hp_lost};
use crate::analysis::player::strategy::{Condition, Named};
use crate::analysis::player::study::Study;
use crate::analysis::player::study::deed::{Change, Deed, Effect, Who};
use crate::battle::ActorId;
use crate::text::listed;

const HEAL_THE_ENEMY: &str = "heal the enemy";

impl Study {
    /// Orders that helped a monster or hurt the party.
    pub(super) fn backfires(&self) -> Vec<String> {
        type Test = fn(&Deed) -> bool;
        // A monster at full HP is healed by nothing, and that is still no damage.
        let heals_a_monster: Test = |deed| {
            let is_healing = |effect: &Effect| effect.on.is_monster() && matches!(effect.change, Change::Healed { .. });
            deed.effects.iter().any(is_healing)
                && deed.hp_gained_by(Who::is_monster) >= deed.hp_lost_by(Who::is_monster)
        };
        let hurts_the_party: Test = |deed| deed.harm() > 0.0;
        let kinds = [
            (true, heals_a_monster, HEAL_THE_ENEMY),
            (true, hurts_the_party, "backfire on the party"),
            (false, hurts_the_party, "hurt a hero"),
        ];
        let mut sentences = Vec::new();
        for (is_hostile, backfires, outcome) in kinds {
            let is_of_kind = |deed: &Deed| {
                self.record.entry_of(deed).is_some_and(|entry| self.menu.entries[entry].is_hostile() == is_hostile)
            };
            let uses: Vec<_> = self.orders_followed().filter(|(_, deed, ..)| is_of_kind(deed)).collect();
            let cases: Vec<&str> =
                uses.iter().filter(|(_, deed, ..)| backfires(deed)).map(|(_, _, order, _)| *order).collect();
            let orders: IndexSet<&str> = cases.iter().copied().collect();
            // An order that backfires on one monster does not on another, and that is no condition of the fight.
            let backfiring = uses.iter().filter(|(_, deed, ..)| backfires(deed));
            let targets: IndexSet<&Named> = backfiring.flat_map(|(_, deed, ..)| targets_of(deed)).collect();
            let is_aimed_alike = |deed: &Deed| !is_hostile || targets_of(deed).any(|target| targets.contains(target));
            let of_those_orders =
                uses.iter().filter(|(_, deed, order, _)| orders.contains(order) && is_aimed_alike(deed));
            let samples: Vec<(usize, bool)> =
                of_those_orders.map(|(_, deed, _, moment)| (*moment, backfires(deed))).collect();
            // The explorer's own odd orders, such as Reflect on a foe, cause a few.
            if cases.len() < 2 * MIN_SIGHTINGS || cases.len() * 5 < samples.len() {
                continue;
            }
            let more = if orders.len() > MAX_ORDERS_NAMED { Some("other orders") } else { None };
            let subject = listed(orders.iter().copied().take(MAX_ORDERS_NAMED).chain(more), "and");
            let when = self
                .evidence
                .explanation(&samples, Condition::is_cue)
                .map(|condition| format!("{}, ", condition.words()));
            let victims = uses
                .iter()
                .flat_map(|(_, deed, ..)| &deed.effects)
                .filter(|effect| !effect.on.is_monster() && hp_lost(effect) > 0);
            let who = shared_status(victims).filter(|_| !is_hostile).map(|status| format!(" who has {status}"));
            let outcome = match targets.first() {
                Some(monster) if outcome == HEAL_THE_ENEMY && targets.len() == 1 => format!("heal {}", monster.name),
                _ => outcome.to_owned(),
            };
            sentences.push(format!(
                "{}the heroes' {subject} can {outcome}{}",
                when.filter(|_| who.is_none()).unwrap_or_default(),
                who.unwrap_or_default()
            ));
        }
        sentences
    }

    /// Monsters who take the blows that are aimed at another.
    pub(super) fn covers(&self) -> Vec<String> {
        let mut fallen = BTreeSet::new();
        // For each kind of monster that was aimed at while it stood: whom the blows reached.
        let mut reached: IndexMap<&Named, Vec<&Named>> = IndexMap::new();
        for deed in &self.record.deeds {
            if let (Some(act), Some(moment)) = (deed.ordered_act(), deed.moment)
                && let (Some(meant), [hit]) = (&self.record.moments[moment].target, &act.targets[..])
                && meant.is_monster()
                && hit.is_monster()
                && !fallen.contains(&(deed.fight, meant.id))
            {
                reached.entry(&meant.named).or_default().push(&hit.named);
            }
            let falls = deed.effects.iter().filter(|effect| matches!(effect.change, Change::Fell));
            fallen.extend(falls.map(|effect| (deed.fight, effect.on.id)));
        }
        let mut sentences = Vec::new();
        for (meant, hit) in reached {
            let others: Vec<&Named> = hit.into_iter().filter(|hit| *hit != meant).collect();
            if others.len() >= 2 * MIN_SIGHTINGS {
                let names: IndexSet<&Arc<str>> = others.iter().map(|other| &other.name).collect();
                sentences.push(format!("{} can take the blows that are aimed at {}", listed(names, "or"), meant.name));
            }
        }
        sentences
    }

    /// Monsters who use an order of the party's only once they have seen it.
    pub(super) fn imitations(&self) -> Vec<String> {
        let is_special = |name: &str| self.menu.tactics().any(|tactic| tactic.is_named() && tactic.name == name);
        let mut shown = BTreeSet::new();
        // For each monster: the orders that it has copied, and whether it ever used one unseen.
        let mut uses: IndexMap<&Named, (IndexSet<&Arc<str>>, bool)> = IndexMap::new();
        for deed in &self.record.deeds {
            let Some(act) = deed.act.as_ref().filter(|act| is_special(&act.name)) else { continue };
            if !act.by.is_monster() {
                shown.insert((deed.fight, &act.name));
                continue;
            }
            let (copied, has_own) = uses.entry(&act.by.named).or_default();
            copied.insert(&act.name);
            *has_own |= !shown.contains(&(deed.fight, &act.name));
        }
        uses.retain(|_, (copied, has_own)| copied.len() > 1 && !*has_own);
        let sentence = |(monster, (copied, _)): (&Named, (IndexSet<&Arc<str>>, bool))| {
            format!("{} copies the party's orders, such as {}", monster.name, listed(copied.iter().take(2), "and"))
        };
        uses.into_iter().map(sentence).collect()
    }

    /// An order that draws the monsters' blows to the hero who gives it, unless it does so by a status of its own.
    pub(super) fn aims(&self) -> Vec<String> {
        let mut latest_orders: BTreeMap<ActorId, usize> = BTreeMap::new();
        let mut fight = 0;
        // For each order that just one hero had last carried out: the blows at one hero, and those at that hero.
        let mut draws: BTreeMap<usize, (usize, usize)> = BTreeMap::new();
        for deed in &self.record.deeds {
            if std::mem::replace(&mut fight, deed.fight) != deed.fight {
                latest_orders.clear();
            }
            if let (Some(act), Some(entry)) = (&deed.act, self.record.entry_of(deed)) {
                latest_orders.insert(act.by.id, entry);
            }
            let Some(act) = deed.monster_act().filter(|act| !act.is_reaction && latest_orders.len() > 2) else {
                continue;
            };
            let [victim] = &act.targets[..] else { continue };
            for (hero, entry) in latest_orders.iter().filter(|_| !victim.is_monster()) {
                if latest_orders.values().filter(|other| *other == entry).count() == 1 {
                    let (blows, drawn) = draws.entry(*entry).or_default();
                    *blows += 1;
                    *drawn += usize::from(*hero == victim.id);
                }
            }
        }
        draws.retain(|_, (blows, drawn)| {
            *blows >= MIN_SAMPLES_EACH_WAY && *drawn as f64 >= *blows as f64 * NEARLY_ALWAYS
        });
        let entries = draws.into_keys().map(|place| &self.menu.entries[place]);
        let plain =
            entries.filter(|entry| entry.users.len() > 1 && (entry.is_stance() || entry.on_party.statuses.is_empty()));
        plain.map(|entry| format!("the enemy aims at a hero who has just used {}", entry.tactic.name)).collect()
    }
}

fn targets_of(deed: &Deed) -> impl Iterator<Item = &Named> {
    deed.act.iter().flat_map(|act| &act.targets).map(|target| &target.named)
}

/// A status that the subject of every one of `effects` had.
fn shared_status<'a>(mut effects: impl Iterator<Item = &'a Effect>) -> Option<&'a Arc<str>> {
    let mut shared: Vec<&Arc<str>> = effects.next()?.statuses.iter().collect();
    for effect in effects {
        shared.retain(|status| effect.statuses.contains(status));
    }
    shared.first().copied()
}
