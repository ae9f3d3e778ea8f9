//! The damage that the monsters deal, take and regain.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{MIN_SAMPLES_EACH_WAY, MIN_SIGHTINGS, NEARLY_ALWAYS, hp_lost, is_about_the_monsters, rough_percent};
use crate::analysis::player::strategy::{Condition, Named, Question, Sign};
use crate::analysis::player::study::Study;
use crate::analysis::player::study::deed::{Change, Deed, Who};
use crate::battle::{ActorId, Side};
use crate::text::listed;

/// A blow is heavy if it takes this share of the HP of each hero that it hits.
const HEAVY: f64 = 0.4;
/// A monster's state is told if it multiplies the damage taken by this much.
const TELLING_FACTOR: f64 = 3.0;
/// A monster's healing is told if it undoes this share of the damage.
const TELLING_RECOVERY: f64 = 0.25;

impl Study {
    /// The monsters' blows, the heaviest first: the heavy ones that something warns of, and then all the others.
    pub(super) fn heavy_blows(&self) -> (Vec<String>, Vec<String>) {
        let mut blows: IndexMap<Option<(&Named, &Arc<str>)>, Vec<&Deed>> = IndexMap::new();
        for deed in self.record.deeds.iter().filter(|deed| deed.harm() > 0.0) {
            if deed.act.as_ref().is_none_or(|act| act.by.is_monster() && !act.is_reaction) {
                blows.entry(deed.act.as_ref().map(|act| (&act.by.named, &act.name))).or_default().push(deed);
            }
        }
        let mut sentences = Vec::new();
        for (blow, deeds) in blows.into_iter().filter(|(_, deeds)| deeds.len() >= MIN_SIGHTINGS) {
            let mut forces: Vec<f64> = deeds.iter().flat_map(|deed| force_on_each_hero(deed)).collect();
            forces.sort_by(f64::total_cmp);
            let median_force = forces[forces.len() / 2];
            // Late in a fight there may be only one hero left to hit.
            let hits_several =
                3 * deeds.iter().filter(|deed| force_on_each_hero(deed).len() > 1).count() >= deeds.len();
            let outcome = match (median_force >= 1.0, hits_several) {
                (true, true) => "can kill the whole party from full HP".to_owned(),
                (true, false) => "can kill a hero from full HP".to_owned(),
                (false, true) => format!("takes about {} of each hero's HP", rough_percent(median_force)),
                (false, false) => format!("takes about {} of one hero's HP", rough_percent(median_force)),
            };
            let subject = blow.map_or("a script".to_owned(), |(monster, name)| format!("{}'s {name}", monster.name));
            let warning = self.forewarning(&deeds).filter(|_| median_force >= HEAVY);
            let when = warning.map(|condition| format!(", and comes {}", condition.words()));
            let sentence = format!("{subject} {outcome}{}", when.unwrap_or_default());
            let harm: f64 = deeds.iter().map(|deed| deed.harm()).sum();
            sentences.push((harm / deeds.len() as f64, warning.is_some(), sentence));
        }
        sentences.sort_by(|(one, ..), (other, ..)| other.total_cmp(one));
        let [warned, others] = [true, false].map(|wanted| {
            let chosen = sentences.iter().filter(|(_, is_warned, _)| *is_warned == wanted);
            chosen.map(|(.., sentence)| sentence.clone()).collect()
        });
        (warned, others)
    }

    /// What the heroes could see as they gave their last orders before `deeds`, and seldom otherwise.
    fn forewarning(&self, deeds: &[&Deed]) -> Option<&Condition> {
        let struck: BTreeSet<usize> = deeds.iter().filter_map(|deed| deed.moment).collect();
        let moments = &self.record.moments;
        let ends_a_round = |number: &usize| {
            moments
                .get(number + 1)
                .is_none_or(|next| next.round != moments[*number].round || next.fight != moments[*number].fight)
        };
        let rounds_struck: BTreeSet<(usize, u32)> =
            struck.iter().map(|number| (moments[*number].fight, moments[*number].round)).collect();
        let quiet = (0..moments.len())
            .filter(ends_a_round)
            .filter(|number| !rounds_struck.contains(&(moments[*number].fight, moments[*number].round)));
        let samples: Vec<(usize, bool)> =
            struck.iter().map(|number| (*number, true)).chain(quiet.map(|number| (number, false))).collect();
        // What comes in most rounds needs no warning, and almost anything would seem to be one.
        let is_rare = 5 * struck.len() <= 2 * samples.len();
        self.evidence.explanation(&samples, is_about_the_monsters).filter(|_| is_rare)
    }

    pub(super) fn changes_in_damage(&self) -> Vec<String> {
        let inflicted: BTreeSet<&Arc<str>> =
            self.menu.entries.iter().flat_map(|entry| &entry.on_monsters.statuses).collect();
        let is_their_doing = |condition: &Condition| {
            let is_inflicted = matches!(condition.sign(), Some((Sign::Status(name) | Sign::RoundsLeft(name, _), _)) if inflicted.contains(name));
            condition.is_cue()
                && is_about_the_monsters(condition)
                && !is_inflicted
                && !matches!(condition.question, Question::Seen(_))
        };
        let mut sentences = Vec::new();
        for monster in self.record.monsters.keys() {
            let samples = self.record.relative_damage(|who| who.named == *monster);
            let mut best: Option<(f64, f64, &Condition)> = None;
            for observed in self.evidence.observed().iter().filter(|observed| is_their_doing(&observed.condition)) {
                let [during, otherwise] = [true, false].map(|side| {
                    samples
                        .iter()
                        .filter(|(moment, _)| observed.holds[*moment] == side)
                        .map(|(_, damage)| *damage)
                        .collect::<Vec<f64>>()
                });
                if during.len().min(otherwise.len()) < MIN_SAMPLES_EACH_WAY {
                    continue;
                }
                let (low, high) = (mean(&during).max(0.0), mean(&otherwise));
                let strength = (high - low) * ((during.len() * otherwise.len()) as f64).sqrt();
                if high > low * TELLING_FACTOR && best.is_none_or(|(most, ..)| strength > most * 1.05) {
                    best = Some((strength, low / high, &observed.condition));
                }
            }
            if let Some((_, share, condition)) = best {
                let amount = if share < 0.025 {
                    "next to no".to_owned()
                } else {
                    format!("about {} as much", rough_percent(share))
                };
                sentences.push(format!("{}, {} takes {amount} damage", condition.words(), monster.name));
            }
        }
        sentences
    }

    pub(super) fn recoveries(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        for monster in self.record.monsters.keys() {
            let is_this_monster = |who: &Who| who.named == *monster;
            let mut by_action: IndexMap<Option<&Arc<str>>, i64> = IndexMap::new();
            for deed in self.record.deeds.iter().filter(|deed| deed.ordered_act().is_none()) {
                *by_action.entry(deed.act.as_ref().map(|act| &act.name)).or_default() +=
                    deed.hp_gained_by(is_this_monster);
            }
            let lost: i64 = self
                .effects()
                .filter(|(_, effect)| is_this_monster(&effect.on))
                .map(|(_, effect)| hp_lost(effect))
                .sum();
            let regained: i64 = by_action.values().sum();
            let share = regained as f64 / lost.max(1) as f64;
            if share >= TELLING_RECOVERY {
                let main_way = by_action.iter().find(|(_, hp)| **hp as f64 >= regained as f64 * NEARLY_ALWAYS);
                let means = main_way.and_then(|(action, _)| *action).map(|action| format!(", by {action}"));
                sentences.push(format!(
                    "{} regains about {} of the HP that it loses{}",
                    monster.name,
                    rough_percent(share.min(1.0)),
                    means.unwrap_or_default()
                ));
            }
        }
        sentences
    }

    /// The monsters' own moves that hit their side.
    pub(super) fn rebounds(&self) -> Vec<String> {
        let mut samples = Vec::new();
        let mut names = IndexSet::new();
        for deed in &self.record.deeds {
            let (Some(act), Some(moment)) = (deed.monster_act(), deed.moment) else { continue };
            let has_rebounded = deed.hp_lost_by(|who| *who == act.by) > 0;
            if has_rebounded {
                names.insert(&act.name);
            }
            samples.push((moment, has_rebounded));
        }
        let wards = self.evidence.observed().iter().filter(|observed| {
            observed.condition.wanted && matches!(observed.condition.sign(), Some((Sign::Status(_), Side::Party)))
        });
        let cases: Vec<usize> =
            samples.iter().filter(|(_, has_rebounded)| *has_rebounded).map(|(moment, _)| *moment).collect();
        // The ward may be cast in the very round of the move, after the orders were given.
        let nearly_all_cases =
            |holds: &[bool]| cases.iter().filter(|moment| holds[**moment]).count() * 3 >= cases.len() * 2;
        let ward = wards
            .filter(|observed| nearly_all_cases(&observed.holds))
            .min_by_key(|observed| observed.holds.iter().filter(|holds| **holds).count());
        match ward {
            Some(ward) if cases.len() >= MIN_SIGHTINGS && matches!(ward.condition.question, Question::Someone(_)) => {
                vec![format!("{}, {} can come back on the enemy", ward.condition.words(), listed(names, "and"))]
            }
            _ => Vec::new(),
        }
    }
}

/// For each hero that `deed` hurt, the share of its maximum HP that the blows were worth.
fn force_on_each_hero(deed: &Deed) -> Vec<f64> {
    let mut forces: BTreeMap<ActorId, f64> = BTreeMap::new();
    for effect in deed.effects.iter().filter(|effect| !effect.on.is_monster()) {
        if let Change::Lost { force, .. } = effect.change {
            *forces.entry(effect.on.id).or_default() += force;
        }
    }
    forces.into_values().collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
