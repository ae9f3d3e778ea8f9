//! A hero's best attacks and spells, worked out once for a prepared fight. They depend on the party as it enters and on
//! nothing that happens in a fight, so it makes no difference which fight asks first.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::sync::Arc;

use super::candidates::CandidateQuery;
use super::spell_list::SpellList;
use crate::battle::Roll;
use crate::games::legaia::rules::arrows::{Arrow, Arrows, Limbs, Token};
use crate::games::legaia::rules::arts::{ArtBank, ArtSet};
use crate::games::legaia::rules::fight::PreparedFight;
use crate::games::legaia::rules::fight::afflict::ALL_LIMBS;
use crate::games::legaia::rules::formula::Fighter;
use crate::games::legaia::rules::formula::melee::{self, Blow};
use crate::games::legaia::rules::party::loadout::Loadout;
use crate::games::legaia::rules::terms::{MAX_AP, MAX_DAMAGE, Power, Who};

/// A [`Weight`] counts hits in 256ths.
const ONE_HIT: i64 = 256;

/// Rolls the middle of every range, for estimates.
pub(super) struct Average;

impl Roll for Average {
    fn draw(&mut self) -> u32 {
        0x4000
    }

    fn below(&mut self, size: i64) -> i64 {
        size / 2
    }
}

/// What one standard swing and one standard hit of an art deal to some defender. A standard hit has the power U20.
#[derive(Clone, Copy)]
pub(super) struct HitDamage {
    swing: i64,
    art: i64,
}

impl HitDamage {
    #[inline]
    pub(super) fn new(loadout: &Loadout, attacker: &Fighter, defender: &Fighter) -> Self {
        // Real attacks mix upper and lower hits, so the standard hit meets the mean of the two defences.
        let defender = Fighter { udf: (defender.udf + defender.ldf) / 2, ..*defender };
        HitDamage {
            swing: average_hit(Power::U20, false, loadout.gear_attack.of_swing(Arrow::Up), attacker, &defender),
            art: average_hit(Power::U20, true, loadout.gear_attack.of_art(), attacker, &defender),
        }
    }
}

#[inline(always)]
fn average_hit(power: Power, is_art: bool, gear: i64, attacker: &Fighter, defender: &Fighter) -> i64 {
    let rolls = melee::strike(&mut Average, &Blow::new(power, is_art, gear, 100, false), attacker, defender, false);
    rolls.margin().clamp(1, MAX_DAMAGE)
}

/// How many standard swings and standard art hits something is worth. With a [`HitDamage`], this estimates the damage
/// to any defender without rolling each hit.
#[derive(Clone, Copy, Debug, Default)]
struct Weight {
    swings: i64,
    art_hits: i64,
}

/// One attack that a hero could be ordered to make.
#[derive(Clone, Copy, Debug)]
pub(super) struct Play {
    pub(super) arrows: Arrows,
    gauge: i64,
    pub(super) ap: i64,
    weight: Weight,
}

impl Play {
    pub(super) fn damage(&self, hit_damage: HitDamage) -> i64 {
        (self.weight.swings * hit_damage.swing + self.weight.art_hits * hit_damage.art) / ONE_HIT
    }
}

/// Entry `n` lists the best plays that fit a gauge of `n`, from the strongest to the cheapest in AP.
/// The last entry also serves every longer gauge.
pub(super) type Plays = Vec<Vec<Play>>;

/// Everything that a hero's [`Plays`] depend on, besides the content.
#[derive(Debug, PartialEq)]
pub(super) struct PlaysQuery {
    who: Who,
    rotten: Limbs,
    known_arts: ArtSet,
    loadout: Loadout,
}

#[derive(Debug, Default)]
pub(crate) struct Playbook {
    /// For each set of rotten limbs.
    plays: [OnceCell<Arc<Plays>>; 8],
    spell_list: OnceCell<SpellList>,
}

impl PreparedFight {
    /// The strongest attack that fits `gauge` and `ap`, and uses no `rotten` limb.
    pub(super) fn best_play(&self, who: Who, rotten: Limbs, gauge: i64, ap: i64) -> Option<&Play> {
        let slot = &self.playbooks[who].plays[usize::from(rotten & ALL_LIMBS)];
        let plays_by_gauge = slot.get_or_init(|| self.shared_plays(who, rotten));
        let plays = plays_by_gauge.get(usize::try_from(gauge).ok()?).or(plays_by_gauge.last())?;
        plays.iter().find(|play| play.ap <= ap)
    }

    #[inline]
    pub(super) fn spell_list(&self, who: Who) -> &SpellList {
        self.playbooks[who].spell_list.get_or_init(|| match self.party.hero(who) {
            Some(hero) => SpellList::of(&self.content, hero, &self.loadouts[who]),
            None => SpellList::default(),
        })
    }

    fn shared_plays(&self, who: Who, rotten: Limbs) -> Arc<Plays> {
        let known_arts = self.party.hero(who).map(|hero| hero.arts).unwrap_or_default();
        let query = PlaysQuery { who, rotten, known_arts, loadout: self.loadouts[who].clone() };
        self.rankings.plays.get_or_make(query, |query| self.rank_plays(query))
    }

    fn rank_plays(&self, query: &PlaysQuery) -> Plays {
        let bank = &self.content.arts[query.who];
        let loadout = &query.loadout;
        // Plays are ranked against an enemy with as much defence as the hero has attack.
        let attack = loadout.stats.attack;
        let hero = Fighter { attack, passives: loadout.passives, ..Fighter::default() };
        let enemy = Fighter { udf: attack, ldf: attack, ..Fighter::default() };
        let hit_damage = HitDamage::new(loadout, &hero, &enemy);
        let weights = token_weights(bank, loadout, &hero, &enemy);

        let candidate_query = CandidateQuery {
            who: query.who,
            rotten: query.rotten,
            performer: loadout.performer(query.known_arts, MAX_AP),
            fillers: fillers(loadout, query.rotten, &weights),
            arrow_costs: loadout.arrow_costs,
        };
        let candidates = self.rankings.candidates.get_or_make(candidate_query, |query| query.candidates(bank));
        let mut plays = Vec::with_capacity(candidates.len());
        for candidate in candidates.iter() {
            let mut weight = Weight::default();
            for &token in &candidate.tokens {
                weight.swings += weights[usize::from(token)].swings;
                weight.art_hits += weights[usize::from(token)].art_hits;
            }
            plays.push(Play { arrows: candidate.arrows, gauge: candidate.gauge_cost, ap: candidate.ap_cost, weight });
        }
        plays.sort_by_cached_key(|play| (Reverse(play.damage(hit_damage)), play.ap, play.gauge));
        let plays = unbeaten(plays, |stronger, play| stronger.gauge <= play.gauge && stronger.ap <= play.ap);

        let longest_gauge = plays.iter().map(|play| play.gauge).max().unwrap_or(0);
        let mut plays_by_gauge = Vec::new();
        for gauge in 0..=longest_gauge {
            let fitting = plays.iter().copied().filter(|play| play.gauge <= gauge);
            plays_by_gauge.push(unbeaten(fitting, |stronger, play| stronger.ap <= play.ap));
        }
        plays_by_gauge
    }
}

/// The weight of each token, indexed by token, when `hero` attacks `enemy`.
fn token_weights(bank: &ArtBank, loadout: &Loadout, hero: &Fighter, enemy: &Fighter) -> Vec<Weight> {
    let standard = HitDamage::new(loadout, hero, enemy);
    let mut weights = Vec::new();
    for token in 0..=Token::MAX {
        let mut weight = Weight::default();
        if let Some(arrow) = Arrow::from_token(token) {
            let damage = average_hit(loadout.power(arrow), false, loadout.gear_attack.of_swing(arrow), hero, enemy);
            weight.swings = damage * ONE_HIT / standard.swing;
        } else if let Some(clip) = bank.clip(token) {
            let gear = loadout.gear_attack.of_art();
            let damage: i64 = clip.hits.iter().map(|power| average_hit(*power, true, gear, hero, enemy)).sum();
            let percent = clip.twist.map_or(100, |modifier| modifier.damage_pct);
            weight.art_hits = damage * percent / 100 * ONE_HIT / standard.art;
        }
        weights.push(weight);
    }
    weights
}

/// The arrows to spend spare gauge on: the hero's strongest, and its cheapest if that is another.
fn fillers(loadout: &Loadout, rotten: Limbs, weights: &[Weight]) -> Vec<Arrow> {
    let usable = || Arrow::ALL.into_iter().filter(|arrow| !arrow.uses(rotten));
    let strength = |arrow: &Arrow| weights[usize::from(arrow.token())].swings;
    let strongest = usable().max_by_key(strength);
    let cheapest = usable().max_by_key(|arrow| (Reverse(loadout.arrow_costs[*arrow as usize]), strength(arrow)));
    let mut fillers: Vec<Arrow> = [strongest, cheapest].into_iter().flatten().collect();
    fillers.dedup();
    fillers
}

/// Takes options sorted from the strongest down, and drops each for which a stronger one `is_as_cheap`.
pub(super) fn unbeaten<T>(options: impl IntoIterator<Item = T>, is_as_cheap: impl Fn(&T, &T) -> bool) -> Vec<T> {
    let mut kept: Vec<T> = Vec::new();
    for option in options {
        if !kept.iter().any(|stronger| is_as_cheap(stronger, &option)) {
            kept.push(option);
        }
    }
    kept
}
