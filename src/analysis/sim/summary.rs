//! A tally as figures with names and source lines. It is what `--json` prints, and what the other reports read.

use std::collections::BTreeMap;
use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;

use super::stats::{Histogram, Sums, tango};
use super::tally::Fled;
use super::{Mean, interval, percent};
use crate::pack::Place;

pub(super) const HP_PERCENTILES: [u8; 5] = [5, 25, 50, 75, 95];
/// How many causes of each hero's falls a table shows.
const MAIN_CAUSES: usize = 3;

#[derive(Serialize)]
pub(crate) struct Summary {
    pub(crate) fight: String,
    pub(crate) title: String,
    /// See [`Lineup::heading`](crate::engine::lineup::Lineup::heading).
    #[serde(skip)]
    pub(crate) heading: String,
    pub(crate) level: Option<u8>,
    pub(crate) player: String,
    /// The player, for people.
    #[serde(skip)]
    pub(crate) played_by: String,
    /// What the player does before auto-play, in order of priority.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rules: Option<Vec<String>>,
    /// The first of the seeds.
    pub(crate) seed: u64,
    pub(crate) runs: u64,
    /// Fewer runs were played than were asked for.
    pub(crate) interrupted: bool,
    pub(crate) wins: u64,
    pub(crate) win_rate: f64,
    pub(crate) win_rate_ci: (f64, f64),
    pub(crate) outcomes: IndexMap<&'static str, u64>,
    pub(crate) fled: Fled,
    pub(crate) falls_per_fight: Mean,
    /// The party's share of its HP as a fight ends.
    pub(crate) hp_left: Mean,
    pub(crate) rounds: Spread,
    pub(crate) rounds_to_win: Spread,
    pub(crate) actions: u64,
    pub(crate) phases: Vec<PhaseRow>,
    pub(crate) moves: Vec<MoveRow>,
    pub(crate) falls: Vec<FallRow>,
    pub(crate) items: Vec<ItemRow>,
    pub(crate) never_ran: Vec<Idle>,
    /// Single fights that are worth a look, such as `closest_win`.
    pub(crate) seeds: IndexMap<&'static str, Notable>,
    pub(crate) hp: Vec<HpRow>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) profile: Option<Vec<CostRow>>,
    /// The other version of the pack, on the same seeds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) vs: Option<Box<Summary>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) difference: Option<Difference>,
}

/// ` at level N`, to follow a fight's name or a win rate, or nothing if there is no level.
pub(crate) fn at_level(level: Option<u8>) -> String {
    match level {
        Some(level) => format!(" at level {level}"),
        None => String::new(),
    }
}

/// A line of a pack.
#[derive(Clone, Serialize)]
pub(crate) struct Line {
    pub(crate) file: String,
    pub(crate) line: usize,
    pub(crate) text: String,
    /// In a sheet, such as `D7`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cell: Option<String>,
}

impl From<Place> for Line {
    fn from(place: Place) -> Line {
        let cell = place.cell.map(|cell| cell.to_string());
        Line { file: place.file, line: place.line, text: place.source_line.trim().to_owned(), cell }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cell {
            Some(cell) => write!(formatter, "{}, cell {cell}", self.file),
            None => write!(formatter, "{}:{}", self.file, self.line),
        }
    }
}

/// How a number of rounds is spread.
#[derive(Serialize)]
pub(crate) struct Spread {
    #[serde(flatten)]
    pub(crate) mean: Mean,
    pub(crate) min: Option<usize>,
    pub(crate) p5: Option<usize>,
    pub(crate) median: Option<usize>,
    pub(crate) p95: Option<usize>,
    pub(crate) max: Option<usize>,
    /// By round, from 0.
    pub(crate) counts: Vec<u64>,
}

impl From<&Histogram> for Spread {
    fn from(rounds: &Histogram) -> Spread {
        let [min, p5, median, p95, max] = [0, 5, 50, 95, 100].map(|percent| rounds.percentile(percent));
        Spread { mean: rounds.mean(), min, p5, median, p95, max, counts: rounds.0.clone() }
    }
}

/// A phase, an enrage or a wave.
#[derive(Serialize)]
pub(crate) struct PhaseRow {
    pub(crate) actor: Option<String>,
    /// Such as `phase 2`, `enrage` or `wave 3`.
    #[serde(rename = "stage")]
    pub(crate) escalation: String,
    pub(crate) name: Option<String>,
    pub(crate) source: Option<Line>,
    pub(crate) fights: u64,
    pub(crate) round: Mean,
}

impl PhaseRow {
    pub(crate) fn title(&self) -> String {
        let mut title = match &self.actor {
            Some(actor) => format!("{actor} {}", self.escalation),
            None => self.escalation.clone(),
        };
        if let Some(name) = &self.name {
            title += &format!(" ({name})");
        }
        title
    }
}

#[derive(Serialize)]
pub(crate) struct MoveRow {
    pub(crate) side: &'static str,
    pub(crate) actor: Option<String>,
    pub(crate) kind: String,
    pub(crate) name: String,
    /// The list of moves that it stands in, such as `phase 2`.
    pub(crate) list: Option<String>,
    pub(crate) source: Option<Line>,
    pub(crate) uses: u64,
    pub(crate) charges: u64,
    pub(crate) uses_per_fight: Mean,
    /// For an effect, how often it moves HP in a fight.
    #[serde(skip)]
    pub(super) hits_per_fight: f64,
    /// The times that it was chosen and did not happen.
    pub(crate) failures: u64,
    pub(crate) failures_per_fight: Mean,
    pub(crate) damage: i128,
    pub(crate) damage_per_use: Mean,
    pub(crate) healing: i128,
    pub(crate) healing_per_use: Mean,
    pub(crate) own_side_damage: i128,
    pub(crate) own_side_damage_per_use: Mean,
    pub(crate) other_side_healing: i128,
    pub(crate) other_side_healing_per_use: Mean,
    /// How often it felled each hero.
    pub(crate) felled: BTreeMap<String, u64>,
}

impl MoveRow {
    pub(crate) fn is_partys(&self) -> bool {
        self.side == "party"
    }

    pub(crate) fn actor_name(&self) -> &str {
        self.actor.as_deref().unwrap_or("nobody")
    }

    /// The move's name, and enough besides to tell the move from the others.
    pub(crate) fn title(&self) -> String {
        match (&self.actor, &self.list) {
            (Some(actor), Some(list)) => format!("{} ({actor}, {list})", self.name),
            (Some(detail), None) | (None, Some(detail)) => format!("{} ({detail})", self.name),
            (None, None) => self.name.clone(),
        }
    }

    /// A table's cells: uses and failures a fight, damage, healing, damage to the own side and healing of the other
    /// side. A figure that does not apply is blank.
    pub(crate) fn figures(&self) -> [String; 6] {
        // An effect has no uses, so its figures are those of its hits, and say so.
        let is_effect = self.kind == "effect";
        let uses = if is_effect { format!("{:.2} hits", self.hits_per_fight) } else { self.uses_per_fight.shown(2) };
        let amount = |total: i128, mean: Mean| match total {
            0 => String::new(),
            _ if is_effect => format!("{} a hit", mean.shown(0)),
            _ => mean.shown(0),
        };
        [
            uses,
            if self.failures == 0 { String::new() } else { self.failures_per_fight.shown(2) },
            amount(self.damage, self.damage_per_use),
            amount(self.healing, self.healing_per_use),
            amount(self.own_side_damage, self.own_side_damage_per_use),
            amount(self.other_side_healing, self.other_side_healing_per_use),
        ]
    }
}

#[derive(Serialize)]
pub(crate) struct FallRow {
    pub(crate) hero: String,
    pub(crate) falls: u64,
    /// How many fights had at least one.
    pub(crate) fights: u64,
    pub(crate) per_fight: Mean,
    /// The commonest first.
    pub(crate) causes: Vec<Cause>,
}

impl FallRow {
    pub(crate) fn main_causes(&self) -> impl Iterator<Item = &Cause> {
        self.causes.iter().take(MAIN_CAUSES)
    }

    /// A cause's part of this hero's falls, for people.
    pub(crate) fn share(&self, cause: &Cause) -> String {
        percent(cause.falls as f64 / self.falls as f64)
    }
}

#[derive(Serialize)]
pub(crate) struct Cause {
    pub(crate) name: String,
    pub(crate) falls: u64,
}

#[derive(Serialize)]
pub(crate) struct ItemRow {
    pub(crate) name: String,
    pub(crate) spent: u64,
    pub(crate) per_fight: Mean,
}

/// A move, phase, hook or stretch of lines that no fight reached.
#[derive(Serialize)]
pub(crate) struct Idle {
    pub(crate) kind: &'static str,
    pub(crate) name: String,
    pub(crate) source: Option<Line>,
    /// Where a stretch of lines ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) last_line: Option<usize>,
}

#[derive(Serialize)]
pub(crate) struct Notable {
    pub(crate) seed: u64,
    pub(crate) rounds: u32,
    pub(crate) party_hp: i64,
    /// The command that opens the fight in the REPL. The command line fills this in.
    pub(crate) command: String,
}

/// The HP left at the end of a round in the fights that had it, in percent, at each of [`HP_PERCENTILES`].
#[derive(Serialize)]
pub(crate) struct HpRow {
    pub(crate) round: usize,
    pub(crate) fights: u64,
    pub(crate) party: [usize; 5],
    pub(crate) monsters: [usize; 5],
}

#[derive(Serialize)]
pub(crate) struct CostRow {
    pub(crate) name: String,
    pub(crate) source: Option<Line>,
    pub(crate) calls: u64,
    pub(crate) steps: u64,
    pub(crate) seconds: f64,
}

impl CostRow {
    /// Its calls, steps and microseconds a fight, for a table.
    pub(crate) fn figures(&self, runs: u64) -> [String; 3] {
        [self.calls as f64, self.steps as f64, self.seconds * 1e6].map(|total| format!("{:.1}", total / runs as f64))
    }
}

/// One scenario less another, over the same seeds.
#[derive(Serialize)]
pub(crate) struct Difference {
    pub(crate) win_rate: f64,
    pub(crate) win_rate_ci: (f64, f64),
    /// Seeds that only the first won.
    pub(crate) gained: u64,
    /// Seeds that only the second won.
    pub(crate) lost: u64,
    pub(crate) rounds: Mean,
}

impl Difference {
    /// Each sample of `wins` is 1 for a seed gained, -1 for a seed lost, and otherwise 0.
    pub(super) fn new(wins: Sums, rounds: Sums) -> Difference {
        // So the squares add up to gained + lost, and the total is gained - lost.
        let gained = ((wins.squares + wins.total) / 2) as u64;
        let lost = ((wins.squares - wins.total) / 2) as u64;
        let win_rate = wins.mean().mean.unwrap_or(0.0);
        Difference { win_rate, win_rate_ci: tango(gained, lost, wins.count), gained, lost, rounds: rounds.mean() }
    }

    /// The difference in win rate and its interval, in percentage points.
    pub(crate) fn shown(&self) -> (String, String) {
        let (low, high) = self.win_rate_ci;
        (percentage_points(self.win_rate), format!("{} to {}", percentage_points(low), percentage_points(high)))
    }
}

/// Such as `+2.5`, with as many decimals as it takes for a small difference not to show as 0.
fn percentage_points(share: f64) -> String {
    for decimals in 1..12 {
        let rounds_to_zero = share.abs() * 10_f64.powi(decimals + 2) <= 0.5;
        if !rounds_to_zero {
            return format!("{:+.*}", decimals as usize, share * 100.0);
        }
    }
    "0".to_owned()
}

impl Summary {
    /// Who fled and how that bears on the win rate, for people, if any monster did.
    pub(crate) fn who_fled(&self) -> Option<String> {
        if self.fled.fights == 0 {
            return None;
        }
        let monsters: Vec<&str> = self.fled.monsters.keys().map(String::as_str).collect();
        let won_outright = self.share(self.wins - self.fled.wins);
        Some(format!("{} fled; {won_outright} of fights were won with no monster fleeing", monsters.join(", ")))
    }

    /// The player's rules as numbered lines and then its fallback, or nothing if the player has no list of rules.
    pub(crate) fn rule_lines(&self) -> Vec<String> {
        let Some(rules) = &self.rules else { return Vec::new() };
        let mut lines: Vec<String> = (1..).zip(rules).map(|(number, rule)| format!("{number}. {rule}")).collect();
        let fallback = if rules.is_empty() { "No rules: it plays as auto-play does." } else { "Otherwise: auto-play." };
        lines.push(fallback.to_owned());
        lines
    }

    /// `fights` as a share of the runs, for people.
    pub(crate) fn share(&self, fights: u64) -> String {
        percent(fights as f64 / self.runs as f64)
    }

    /// The win rate's interval, for people.
    pub(crate) fn interval(&self) -> String {
        interval(self.win_rate_ci)
    }
}
