//! Leads: the orders, and pairs of orders, that show signs of an exploit in a few short fights.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::exploit::{Exploit, Measures};
use crate::analysis::player::search::{keep_up, on_monster, rule_for};
use crate::analysis::player::strategy::{Condition, Filter, Named, Question, Rule, Sign, Strategy, Tactic, Target};
use crate::analysis::player::study::{Entry, Findings, FormChange, Study};
use crate::analysis::player::trial::{FIRST_PRIVATE_SEED, Trial};
use crate::battle::Side;
use crate::engine::Error;

const FIRST_SEED: u64 = FIRST_PRIVATE_SEED + (1 << 19);
/// An order is tried for this many rounds of this many fights, and so is a pair. A ward on the party is tried for
/// longer, since it may matter only against the boss's last moves.
const SINGLE_TRIAL: (u32, u64) = (6, 3);
const WARD_TRIAL: (u32, u64) = (20, 3);
const PAIR_TRIAL: (u32, u64) = (4, 3);
/// The pairs may take this much work in all.
const PAIR_WORK: u64 = 40_000_000;
const ORDINARY_FIGHTS: u64 = 16;
const ORDINARY_ROUNDS: u32 = 12;
/// A short fight with no other rules shows an exploit only in part. This [`Exploit::degree`] is enough to follow it up.
const PROMISING: f64 = 0.7;
const MAX_LEADS_OF_A_KIND: usize = 2;
/// A burst from above a line of HP is tried from these margins, in percent of the monster's HP.
const BURST_MARGINS: [i64; 4] = [1, 3, 6, 10];
/// The party goes gently for this many percent before the burst.
const APPROACHES: [i64; 3] = [0, 6, 14];
const MAX_BURST_ORDERS: usize = 3;

/// Something that may be a cheat.
#[derive(Clone)]
pub(super) struct Lead {
    pub(super) exploit: Exploit,
    /// The orders that cause it, in the order that they are given.
    pub(super) tactics: Vec<Arc<Tactic>>,
    /// Strategies to search from.
    pub(super) starts: Vec<Strategy>,
    degree: f64,
}

/// What a fight at one level offers to a cheat.
pub(super) struct Scouting {
    pub(super) trial: Trial,
    pub(super) study: Study,
    /// Of a party that only attacks and heals.
    pub(super) ordinary: Measures,
    pub(super) leads: Vec<Lead>,
}

/// Rules to try, and the orders that they are about.
struct Probe {
    tactics: Vec<Arc<Tactic>>,
    rules: Vec<Rule>,
}

impl Probe {
    fn of(entry: &Entry, rule: Rule) -> Probe {
        Probe { tactics: vec![Arc::clone(&entry.tactic)], rules: vec![rule] }
    }
}

impl Lead {
    /// What `--player cheat:NAME` calls it.
    pub(super) fn name(&self) -> String {
        match &self.exploit {
            Exploit::PhaseSkip(change) => format!("burst+{}", change.monster.key),
            _ => self.tactics.iter().map(|tactic| tactic.name.as_str()).collect::<Vec<_>>().join("+"),
        }
    }
}

/// The rule by which every hero attacks, unless the party needs healing. It keeps auto-play's own tricks out of a probe.
fn plain_attack(study: &Study) -> Option<Rule> {
    let attack = study.menu.entries.iter().find(|entry| entry.reaches_monsters && entry.is_hostile())?;
    Some(Rule::always(attack.plain_order()).after_healing())
}

/// Of a party that only attacks and heals. The harm is auto-play's if that suffers less, and the hardest blow is that
/// of attacks on the boss if the others never reach it.
pub(super) fn ordinary_measures(trial: &Trial, study: &Study) -> Result<Measures, Error> {
    let attack = plain_attack(study);
    let boss = study.record.boss().map(|boss| Target::among(Filter::of(Side::Monsters, boss)));
    let at_boss = attack.clone().zip(boss).map(|(attack, boss)| attack.changing(|order| order.target = boss));
    let strategies = [attack, None, at_boss].map(|rule| Strategy::new(rule.into_iter().collect()));
    let players = strategies.map(|strategy| Arc::new(strategy).as_player());
    let seeds = FIRST_SEED..FIRST_SEED + ORDINARY_FIGHTS;
    let fights = trial.up_to_round(ORDINARY_ROUNDS).play_and_read(&players, seeds, |battle, _| Measures::of(battle))?;
    let pooled: Vec<Measures> = fights.iter().map(|(_, fights)| Measures::pooled(fights)).collect();
    let [plain, auto, at_boss] = &pooled[..] else { return Ok(Measures::default()) };
    let mut ordinary = plain.clone();
    ordinary.harm = plain.harm.min(auto.harm / auto.rounds * plain.rounds);
    ordinary.hardest_blow = plain.hardest_blow.max(at_boss.hardest_blow);
    Ok(ordinary)
}

impl Scouting {
    pub(super) fn of(trial: Trial) -> Result<Scouting, Error> {
        let study = Study::of(&trial)?;
        let ordinary = ordinary_measures(&trial, &study)?;
        let mut scouting = Scouting { trial, study, ordinary, leads: Vec::new() };
        let Some(boss) = scouting.study.record.boss().cloned() else { return Ok(scouting) };

        let (mut leads, work_per_fight) =
            scouting.try_probes(scouting.singles(&boss), SINGLE_TRIAL, &Exploit::BY_ORDERS)?;
        leads.extend(
            scouting
                .try_probes(scouting.wards(), WARD_TRIAL, &[Exploit::Stacking, Exploit::Rebound, Exploit::Shutdown])?
                .0,
        );
        let mut pairs = scouting.pairs(&boss);
        let kills_alone = |tactic: &Arc<Tactic>| {
            leads.iter().any(|lead| lead.exploit == Exploit::Kill && lead.tactics.contains(tactic))
        };
        pairs.retain(|pair| !pair.tactics.iter().any(kills_alone));
        pairs.truncate((PAIR_WORK / work_per_fight / PAIR_TRIAL.1) as usize);
        leads.extend(scouting.try_probes(pairs, PAIR_TRIAL, &[Exploit::Kill])?.0);

        leads.sort_by(|one, other| other.degree.total_cmp(&one.degree));
        let mut names = BTreeSet::new();
        leads.retain(|lead| names.insert(lead.name()));
        for exploit in &Exploit::BY_ORDERS {
            scouting
                .leads
                .extend(leads.iter().filter(|lead| lead.exploit == *exploit).take(MAX_LEADS_OF_A_KIND).cloned());
        }
        for change in scouting.study.record.forms_by_hp() {
            let lead = scouting.burst_past(change);
            let is_new = |lead: &Lead| scouting.leads.iter().all(|earlier| earlier.name() != lead.name());
            scouting.leads.extend(lead.filter(is_new));
        }
        Ok(scouting)
    }

    /// The orders that are more than an attack or a guard.
    fn special_entries(&self) -> impl Iterator<Item = &Entry> {
        let first_attack =
            self.study.menu.entries.iter().position(|entry| entry.reaches_monsters && entry.is_hostile());
        let entries = self.study.menu.entries.iter().enumerate();
        entries.filter(move |(place, entry)| Some(*place) != first_attack && !entry.is_stance()).map(|(_, entry)| entry)
    }

    /// The ways to put `entry`'s statuses on the boss, and to keep them there.
    fn upkeep_on(&self, entry: &Entry, boss: &Named) -> Vec<(Rule, Sign)> {
        let signs = entry.on_monsters.statuses.iter().cloned().map(Sign::Status);
        signs.map(|sign| (keep_up(&self.study, entry, &Filter::of(Side::Monsters, boss), sign.clone()), sign)).collect()
    }

    /// Each order given to the boss whenever it can be, and whenever its status is lacking.
    fn singles(&self, boss: &Named) -> Vec<Probe> {
        let mut probes = Vec::new();
        for entry in self.special_entries().filter(|entry| entry.reaches_monsters) {
            let upkeep = self.upkeep_on(entry, boss).into_iter().map(|(rule, _)| rule);
            probes.extend(upkeep.chain([on_monster(&self.study, entry, boss)]).map(|rule| Probe::of(entry, rule)));
        }
        probes
    }

    /// The same for each order that is for the party, and does more than restore it.
    fn wards(&self) -> Vec<Probe> {
        let study = &self.study;
        let mut probes = Vec::new();
        for entry in self.special_entries().filter(|entry| !entry.is_hostile()) {
            let Findings { heals, revives, restores_mp, statuses, .. } = &entry.on_party;
            if (*heals || *revives || *restores_mp || entry.tactic.kind == "item") && statuses.is_empty() {
                continue;
            }
            let signs = statuses.iter().cloned().map(Sign::Status);
            let upkeep = signs.map(|sign| keep_up(study, entry, &Filter::any(Side::Party), sign));
            let target = if entry.plain_order().target == Target::None { Target::None } else { Target::Own };
            probes.extend(upkeep.chain([rule_for(study, entry, target)]).map(|rule| Probe::of(entry, rule)));
        }
        probes
    }

    /// An order that sets the boss up, and then any other on the boss. The likeliest are first.
    fn pairs(&self, boss: &Named) -> Vec<Probe> {
        let study = &self.study;
        let mut openers: Vec<(&Entry, Rule, Condition)> = Vec::new();
        for entry in self.special_entries().filter(|entry| entry.reaches_monsters) {
            for (rule, sign) in self.upkeep_on(entry, boss) {
                openers.push((
                    entry,
                    rule,
                    Question::Someone(Filter::of(Side::Monsters, boss).showing(sign, true)).yes(),
                ));
            }
            // An order that seems to do nothing may do something that does not show.
            if entry.on_monsters.statuses.is_empty() && entry.on_monsters.damage == 0 {
                openers.push((
                    entry,
                    on_monster(study, entry, boss).when(Question::UpToRound(1).yes()),
                    Question::UpToRound(1).no(),
                ));
            }
        }
        let mut probes = Vec::new();
        for (first, opening_rule, is_open) in openers {
            for second in
                self.special_entries().filter(|second| second.reaches_monsters && second.tactic != first.tactic)
            {
                let unlikeliness =
                    usize::from(second.on_monsters.damage > 0) + usize::from(first.on_monsters.statuses.is_empty());
                let rules = vec![on_monster(study, second, boss).when(is_open.clone()), opening_rule.clone()];
                probes.push((
                    unlikeliness,
                    Probe { tactics: vec![Arc::clone(&first.tactic), Arc::clone(&second.tactic)], rules },
                ));
            }
        }
        probes.sort_by_key(|(unlikeliness, _)| *unlikeliness);
        probes.into_iter().map(|(_, probe)| probe).collect()
    }

    /// The leads to any of `exploits` among `probes`, and the mean work of their fights.
    fn try_probes(
        &self,
        probes: Vec<Probe>,
        (rounds, fights): (u32, u64),
        exploits: &[Exploit],
    ) -> Result<(Vec<Lead>, u64), Error> {
        let attack: Vec<Rule> = plain_attack(&self.study).into_iter().collect();
        let with_attack = |probe: &Probe| Strategy::new([&probe.rules[..], &attack].concat());
        let players: Vec<_> = probes.iter().map(|probe| Arc::new(with_attack(probe)).as_player()).collect();
        let played =
            self.trial
                .up_to_round(rounds)
                .play_and_read(&players, FIRST_SEED..FIRST_SEED + fights, |battle, _| Measures::of(battle))?;
        let work: u64 = played.iter().map(|(results, _)| results.work).sum();

        let mut leads: Vec<Lead> = Vec::new();
        for (probe, (_, measures)) in probes.iter().zip(&played) {
            let pooled = Measures::pooled(measures);
            let mut degrees = exploits.iter().map(|exploit| (exploit, exploit.degree(&pooled, &self.ordinary)));
            let Some((exploit, degree)) = degrees.find(|(_, degree)| *degree >= PROMISING) else { continue };
            let starts = vec![Strategy::new(probe.rules.clone()), with_attack(probe)];
            match leads.iter_mut().find(|lead| lead.tactics == probe.tactics) {
                Some(lead) => lead.starts.extend(starts),
                None => leads.push(Lead { exploit: exploit.clone(), tactics: probe.tactics.clone(), starts, degree }),
            }
        }
        Ok((leads, (work / (fights * probes.len().max(1) as u64)).max(1)))
    }

    /// Wearing a monster down to just above the line of a form, and then striking with everything. `None` if one round
    /// of the party's hardest blows is far from enough.
    fn burst_past(&self, change: FormChange) -> Option<Lead> {
        /// Preparing and luck may make a round this much harder than the blows seemed.
        const ALLOWANCE: f64 = 1.6;
        let study = &self.study;
        let mut blows: Vec<&Entry> = study.menu.entries.iter().filter(|entry| entry.on_monsters.damage > 0).collect();
        blows.sort_by_key(|entry| Reverse(entry.on_monsters.damage));
        let hardest_of = |hero: &Named| blows.iter().copied().find(|entry| entry.users.contains(hero));
        let hardest: Vec<&Entry> = study.record.heroes.iter().filter_map(hardest_of).collect();
        let round_damage: i64 = hardest.iter().map(|entry| entry.on_monsters.damage).sum();
        let hp_at_line = change.hp_share * *study.record.monsters.get(&change.monster)? as f64;
        if change.hp_share < 0.01 || (round_damage as f64) * ALLOWANCE < hp_at_line {
            return None;
        }

        let monster = Filter::of(Side::Monsters, &change.monster);
        let below = |percent: i64| Question::Someone(monster.showing(Sign::HpBelow(percent), true)).yes();
        let line = (change.hp_share * 100.0).ceil() as i64;
        let mut bursts: Vec<Vec<&Entry>> = blows.iter().take(MAX_BURST_ORDERS).map(|entry| vec![*entry]).collect();
        bursts.push(
            hardest
                .iter()
                .copied()
                .enumerate()
                .filter(|(place, entry)| !hardest[..*place].iter().any(|earlier| earlier.tactic == entry.tactic))
                .map(|(_, entry)| entry)
                .collect(),
        );
        let guard = study.menu.entries.iter().find(|entry| entry.is_stance());
        let mut starts = Vec::new();
        for burst in &bursts {
            for (margin, approach) in
                BURST_MARGINS.into_iter().flat_map(|margin| APPROACHES.map(|approach| (margin, approach)))
            {
                let mut rules: Vec<Rule> = burst
                    .iter()
                    .map(|entry| on_monster(study, entry, &change.monster).when(below(line + margin)))
                    .collect();
                if let Some((guard, hero)) = guard.zip(study.record.heroes.first()).filter(|_| approach > 0) {
                    let holding_back = Rule::always(guard.plain_order()).when(below(line + margin + approach));
                    rules.push(holding_back.when(Question::Hero(hero.clone()).no()).after_healing());
                }
                rules.extend(plain_attack(study));
                starts.push(Strategy::new(rules));
            }
        }
        Some(Lead { exploit: Exploit::PhaseSkip(change), tactics: Vec::new(), starts, degree: 1.0 })
    }
}
