//! A hero's best attacks and spells, worked out once for a prepared fight. They depend on the party as it enters and on
//! nothing that happens in a fight, so it makes no difference which fight asks first.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashSet;

use crate::battle::Roll;
use crate::games::legaia::rules::arrows::{Arrow, Arrows, Limbs, MAX_ARROWS, Token};
use crate::games::legaia::rules::arts::{ArtBank, ArtSet, Performer};
use crate::games::legaia::rules::catalog::{ArtKind, SpellKind};
use crate::games::legaia::rules::fight::PreparedFight;
use crate::games::legaia::rules::formula::melee::{self, Blow};
use crate::games::legaia::rules::formula::{Fighter, gauges, magic};
use crate::games::legaia::rules::party::loadout::Loadout;
use crate::games::legaia::rules::terms::{MAX_AP, MAX_DAMAGE, Power, SpellId, Who};

/// Packs can define so many short arts that their combinations are not worth listing in full.
const MAX_COMBINATIONS: usize = 4000;
const MAX_RANKINGS_KEPT: usize = 64;
/// What a weight of one whole hit is.
const WHOLE: i64 = 256;

/// Rolls the middle of every range, for estimates.
pub(super) struct Average;

impl Roll for Average {
    fn draw(&mut self) -> u32 {
        0x4000
    }

    fn below(&mut self, n: i64) -> i64 {
        n / 2
    }
}

/// What one standard swing and one standard hit of an art do to some defender.
#[derive(Clone, Copy)]
pub(super) struct HitDamage {
    swing: i64,
    art: i64,
}

impl HitDamage {
    #[inline]
    pub(super) fn new(loadout: &Loadout, attacker: &Fighter, defender: &Fighter) -> Self {
        let defender = Fighter { udf: (defender.udf + defender.ldf) / 2, ..*defender };
        HitDamage {
            swing: average_hit(Power::U20, false, loadout.gear_attack.of_swing(Arrow::Up), attacker, &defender),
            art: average_hit(Power::U20, true, loadout.gear_attack.of_art(), attacker, &defender),
        }
    }
}

#[inline(always)]
fn average_hit(power: Power, art: bool, gear: i64, attacker: &Fighter, defender: &Fighter) -> i64 {
    let rolls = melee::strike(&mut Average, &Blow::new(power, art, gear, 100, false), attacker, defender, false);
    rolls.margin().clamp(1, MAX_DAMAGE)
}

/// Arrows, what they cost, and how many standard hits they are worth.
#[derive(Clone, Copy, Debug)]
pub(super) struct Play {
    pub(super) arrows: Arrows,
    gauge: i64,
    pub(super) ap: i64,
    swings: i64,
    art_hits: i64,
}

impl Play {
    pub(super) fn damage(&self, hit_damage: HitDamage) -> i64 {
        (self.swings * hit_damage.swing + self.art_hits * hit_damage.art) / WHOLE
    }
}

/// A spell as one hero casts it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cast {
    pub(super) spell: SpellId,
    pub(super) level: u8,
    pub(super) mp: i64,
}

/// A summon as one hero casts it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Summon {
    pub(super) spell: SpellId,
    pub(super) mp: i64,
    creature: magic::Creature,
    caster_pct: i64,
    spell_pct: i64,
}

impl Summon {
    /// About what it does to `defender`, affinity aside.
    #[inline]
    pub(super) fn damage(&self, intelligence: i64, defender: &Fighter) -> i64 {
        let rolls = magic::summon(&mut Average, self.creature, intelligence, 100, defender);
        (rolls.margin() * self.caster_pct / 100 * self.spell_pct / 100).min(MAX_DAMAGE)
    }
}

#[derive(Debug, Default)]
pub(super) struct SpellList {
    /// Summons on one enemy and on all, each list from the strongest to the cheapest.
    pub(super) summons: [Vec<Summon>; 2],
    pub(super) heals: Vec<Cast>,
    /// The MP to keep for healing.
    pub(super) reserve: i64,
}

/// For each gauge from 0 to the dearest play's, the plays that it allows and that none beats for the same AP or less.
/// The strongest, and so the dearest in AP, come first.
type Plays = Vec<Vec<Play>>;

/// Arrows, with their cost in AP and their hits in any order.
type Candidate = (Arrows, i64, Vec<Token>);

/// The latest results of a function, newest last.
#[derive(Debug)]
struct Recent<K, V>(Mutex<Vec<(K, Arc<V>)>>);

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Recent(Mutex::default())
    }
}

impl<K: PartialEq, V> Recent<K, V> {
    fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, value)) = kept().iter().rfind(|(known, _)| *known == key) {
            return Arc::clone(value);
        }
        let (value, mut kept) = (Arc::new(make()), kept());
        if kept.len() >= MAX_RANKINGS_KEPT {
            kept.remove(0);
        }
        kept.push((key, Arc::clone(&value)));
        value
    }
}

/// Rankings for one content. Making one costs as much as 25 fights, and a walk or a host prepares each fight afresh.
#[derive(Debug, Default)]
pub(crate) struct Rankings {
    plays: Recent<(Who, Limbs, ArtSet, Loadout), Plays>,
    /// The part of a ranking that outlasts a gain of level.
    candidates: Recent<CandidatesKey, Vec<Candidate>>,
}

/// The hero, its rotten limbs and its arts; the arrows that fill spare gauge; and what each arrow costs.
type CandidatesKey = (Who, Limbs, Performer, [Option<Arrow>; 2], [i64; 4]);

#[derive(Debug, Default)]
pub(crate) struct Playbook {
    /// For each set of rotten limbs.
    plays: [OnceCell<Arc<Plays>>; 8],
    spell_list: OnceCell<SpellList>,
}

impl PreparedFight {
    pub(super) fn best_play(&self, who: Who, rotten: Limbs, gauge: i64, ap: i64) -> Option<&Play> {
        let plays = self.playbooks[who].plays[usize::from(rotten & 7)].get_or_init(|| self.ranking(who, rotten));
        let plays = plays.get(usize::try_from(gauge).ok()?).or(plays.last())?;
        plays.iter().find(|play| play.ap <= ap)
    }

    #[inline]
    pub(super) fn spell_list(&self, who: Who) -> &SpellList {
        self.playbooks[who].spell_list.get_or_init(|| self.rank_spells(who))
    }

    fn ranking(&self, who: Who, rotten: Limbs) -> Arc<Plays> {
        let key =
            (who, rotten, self.party.hero(who).map(|hero| hero.arts).unwrap_or_default(), self.loadouts[who].clone());
        self.rankings.plays.get(key, || self.rank_plays(who, rotten))
    }

    fn rank_plays(&self, who: Who, rotten: Limbs) -> Plays {
        let (bank, loadout) = (&self.content.arts[who], &self.loadouts[who]);
        let performer = loadout.performer(self.party.hero(who).map(|hero| hero.arts).unwrap_or_default(), MAX_AP);
        // The enemy that plays are ranked against has as much defence as the hero has attack.
        let attack = loadout.stats.attack;
        let hero = Fighter { attack, passives: loadout.passives, ..Fighter::default() };
        let foe = Fighter { udf: attack, ldf: attack, ..Fighter::default() };
        let hit_damage = HitDamage::new(loadout, &hero, &foe);
        let weight_of = |token| match (Arrow::from_token(token), bank.clip(token)) {
            (Some(arrow), _) => {
                let hit = average_hit(loadout.power(arrow), false, loadout.gear_attack.of_swing(arrow), &hero, &foe);
                (hit * WHOLE / hit_damage.swing, 0)
            }
            (None, Some(clip)) => {
                let hits =
                    clip.hits.iter().map(|power| average_hit(*power, true, loadout.gear_attack.of_art(), &hero, &foe));
                (0, hits.sum::<i64>() * clip.twist.map_or(100, |twist| twist.damage_pct) / 100 * WHOLE / hit_damage.art)
            }
            (None, None) => (0, 0),
        };
        let weights: Vec<(i64, i64)> = (0..=u8::MAX).map(weight_of).collect();

        let sound = || Arrow::ALL.into_iter().filter(|arrow| arrow.limb() & rotten == 0);
        let (weight, cost) = (
            |arrow: &Arrow| weights[usize::from(arrow.token())].0,
            |arrow: &Arrow| loadout.arrow_costs[*arrow as usize],
        );
        let strongest = sound().max_by_key(weight);
        let cheapest =
            sound().max_by_key(|arrow| (-cost(arrow), weight(arrow))).filter(|arrow| Some(*arrow) != strongest);
        let key = (who, rotten, performer, [strongest, cheapest], loadout.arrow_costs);
        let candidates = self.rankings.candidates.get(key, || candidates(bank, loadout, key));
        let mut plays = Vec::from_iter(candidates.iter().map(|(arrows, ap, tokens)| {
            let hits = tokens.iter().map(|token| weights[usize::from(*token)]);
            let (swings, art_hits) = hits.fold((0, 0), |sum, hit| (sum.0 + hit.0, sum.1 + hit.1));
            Play { arrows: *arrows, gauge: loadout.gauge_cost(*arrows), ap: *ap, swings, art_hits }
        }));
        plays.sort_by_cached_key(|play| (Reverse(play.damage(hit_damage)), play.ap, play.gauge));
        let plays = unbeaten(plays, |better, play| better.gauge <= play.gauge && better.ap <= play.ap);
        let within = |gauge| plays.iter().copied().filter(move |play| play.gauge <= gauge);
        let dearest = plays.iter().map(|play| play.gauge).max().unwrap_or(0);
        (0..=dearest).map(|gauge| unbeaten(within(gauge), |better, play| better.ap <= play.ap)).collect()
    }

    fn rank_spells(&self, who: Who) -> SpellList {
        let (content, loadout) = (&self.content, &self.loadouts[who]);
        let known =
            self.party.hero(who).into_iter().flat_map(|hero| &hero.spells).map(|known| (known.spell, known.level));
        let mut spell_list = SpellList::default();
        let mut summons = [Vec::new(), Vec::new()];
        for (id, level) in known.chain(loadout.lent.iter().map(|id| (*id, 1))) {
            let Some(spell) = content.spells.get(id) else { continue };
            let cast = Cast { spell: id, level, mp: gauges::mp_cost(spell.mp, loadout.passives) };
            if spell.heals() && !spell.target.is_hostile() {
                spell_list.heals.push(cast);
                spell_list.reserve = spell_list.reserve.max(2 * cast.mp);
            } else if spell.kind == SpellKind::Summon && spell.target.is_hostile() {
                let peer = Fighter { intelligence: loadout.stats.intelligence, ..Fighter::default() };
                let record = &content.catalog.heroes[who];
                let summon = Summon {
                    spell: id,
                    mp: cast.mp,
                    creature: spell.creature(level),
                    caster_pct: record.summon_share(spell.element.unwrap_or(record.element)),
                    spell_pct: spell.magnitude(100, level),
                };
                summons[usize::from(spell.target.is_group())].push((summon.damage(peer.intelligence, &peer), summon));
            }
        }
        spell_list.summons = summons.map(|mut casts| {
            casts.sort_by_key(|(damage, cast)| (Reverse(*damage), cast.mp));
            unbeaten(casts.into_iter().map(|(_, cast)| cast), |better, cast| better.mp <= cast.mp)
        });
        spell_list
    }
}

/// Of options sorted from the best down, those that no better one is as cheap as.
fn unbeaten<T>(options: impl IntoIterator<Item = T>, as_cheap: impl Fn(&T, &T) -> bool) -> Vec<T> {
    let mut kept: Vec<T> = Vec::new();
    for option in options {
        if !kept.iter().any(|better| as_cheap(better, &option)) {
            kept.push(option);
        }
    }
    kept
}

/// The arrows worth ranking. Of those with the same hits and costs, the first stands for all.
fn candidates(bank: &ArtBank, loadout: &Loadout, (_, rotten, performer, fillers, _): CandidatesKey) -> Vec<Candidate> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    for core in combinations(bank, &performer, rotten) {
        // Spare gauge goes on swings in front, since a Super must end the queue.
        let padded = fillers.into_iter().flatten().flat_map(|filler| {
            (core.len()..MAX_ARROWS).scan(core, move |arrows, _| {
                *arrows = arrows.preceded_by(filler);
                Some(*arrows)
            })
        });
        for arrows in padded.chain((!core.is_empty()).then_some(core)) {
            let mut queue = bank.queue(arrows, &performer);
            queue.tokens.sort_unstable();
            if seen.insert((queue.tokens.to_vec(), queue.ap_cost, loadout.gauge_cost(arrows))) {
                found.push((arrows, queue.ap_cost, queue.tokens.to_vec()));
            }
        }
    }
    found
}

/// Every way to string the hero's arts together in nine arrows, the empty one included, fewest arts first.
fn combinations(bank: &ArtBank, performer: &Performer, rotten: Limbs) -> Vec<Arrows> {
    let usable = bank.arts().filter(|art| match art.kind {
        ArtKind::Normal => performer.known.has(art.token),
        ArtKind::Super => bank.queue(art.arrows, performer).learned == ArtSet::default(),
        _ => performer.may_perform(art),
    });
    let sound = |arrows: &Arrows| !arrows.is_empty() && arrows.iter().all(|arrow| arrow.limb() & rotten == 0);
    let arts: Vec<Arrows> = usable.map(|art| art.arrows).filter(sound).collect();
    let mut found = vec![Arrows::default()];
    let mut seen = BTreeSet::new();
    let mut next = 0;
    while let Some(&start) = found.get(next).filter(|_| found.len() < MAX_COMBINATIONS) {
        next += 1;
        for art in &arts {
            // An art may begin with the arrows that end the one before.
            for shared in
                (0..art.len().min(start.len() + 1)).filter(|shared| start.len() + art.len() - shared <= MAX_ARROWS)
            {
                let joined: Arrows = start.iter().take(start.len() - shared).chain(art.iter()).collect();
                if joined.starts_with(start) && seen.insert(joined) {
                    found.push(joined);
                }
            }
        }
    }
    found
}
