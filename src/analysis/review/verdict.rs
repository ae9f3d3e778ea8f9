//! What a review says, as data and in the sentences that the text and the page share.

use serde::Serialize;

use super::command::Command;
use crate::analysis::player::WinRate;
use crate::analysis::sim::{at_level, interval, percent};

/// The verdict on one fight.
#[derive(Serialize)]
pub(crate) struct Review {
    pub(crate) fight: String,
    pub(crate) title: String,
    /// The intended level. A fight that brings its own party has one only if it was given or stated.
    pub(crate) level: Option<u8>,
    pub(crate) level_source: LevelSource,
    /// Whether `--level` changes the fight. If not, no levels were scanned.
    pub(crate) level_matters: bool,
    /// The lowest at which each player wins 90%.
    pub(crate) levels: ByPlayer<Option<u8>>,
    /// At the intended level.
    pub(crate) players: ByPlayer<WinRate>,
    /// The expert's, at the intended level.
    pub(crate) rules: Vec<String>,
    pub(crate) demands: Vec<Demand>,
    pub(crate) findings: Vec<Finding>,
    pub(crate) stand_ins: Vec<String>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct ByPlayer<T> {
    pub(crate) novice: T,
    pub(crate) auto: T,
    pub(crate) expert: T,
}

/// Who chose the intended level.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LevelSource {
    Given,
    /// By a monster's `intended_level`.
    Stated,
    /// Judged from the monsters' figures.
    Suited,
    /// A party file, or a fight that brings its own party.
    Party,
}

/// How the expert does without one kind of order.
#[derive(Serialize)]
pub(crate) struct Demand {
    /// Such as `spells`, `items` or `guarding`.
    pub(crate) without: String,
    /// The expert wins less than half as often without it.
    pub(crate) needed: bool,
    #[serde(flatten)]
    pub(crate) rate: WinRate,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum), value(rename_all = "snake_case"))]
#[serde(into = "&str")]
pub(crate) enum FindingKind {
    Cheese,
    Unwinnable,
    Trivial,
    UnwarnedWipe,
    Fault,
}

impl From<FindingKind> for &'static str {
    fn from(kind: FindingKind) -> Self {
        kind.name()
    }
}

impl FindingKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            FindingKind::Cheese => "cheese",
            FindingKind::Unwinnable => "unwinnable",
            FindingKind::Trivial => "trivial",
            FindingKind::UnwarnedWipe => "unwarned_wipe",
            FindingKind::Fault => "fault",
        }
    }
}

#[derive(Clone, Serialize)]
pub(crate) struct Finding {
    pub(crate) kind: FindingKind,
    pub(crate) text: String,
    /// A shell command that shows it.
    pub(crate) command: Command,
}

impl Review {
    /// What follows the title.
    pub(crate) fn level_words(&self) -> String {
        let source = match self.level_source {
            LevelSource::Given => ", as asked",
            LevelSource::Stated => ", which the pack states",
            LevelSource::Suited => ", a guess from its figures (state one with `intended_level`, or give --level)",
            LevelSource::Party if self.level.is_some() => ", the party's own",
            LevelSource::Party => " with its own party",
        };
        at_level(self.level) + source
    }

    /// For each player: its name, its win rate, the interval, and the level that it needs.
    pub(crate) fn player_rows(&self) -> [[String; 4]; 3] {
        let (rates, levels) = (&self.players, &self.levels);
        [
            ("novice", rates.novice, levels.novice),
            ("auto", rates.auto, levels.auto),
            ("expert", rates.expert, levels.expert),
        ]
        .map(|(name, rate, level)| {
            let needs = match level {
                Some(level) => format!("wins 90% at level {level}"),
                None if self.level_matters => "wins 90% at no level".to_owned(),
                None => String::new(),
            };
            [name.to_owned(), percent(rate.win_rate), interval(rate.win_rate_ci), needs]
        })
    }

    /// Labelled lines on the levels, the strategy and the demands. A line with no label continues the one before.
    pub(crate) fn remarks(&self) -> Vec<(&'static str, String)> {
        let mut lines = Vec::new();
        lines.extend((!self.level_matters).then(|| ("Levels", "the level changes nothing in this fight".to_owned())));
        lines.extend(self.rules.is_empty().then(|| ("Strategy", "no rules that do better than auto-play".to_owned())));
        let label = |place| if place == 0 { "Strategy" } else { "" };
        lines.extend(
            self.rules.iter().enumerate().map(|(place, rule)| (label(place), format!("{}. {rule}", place + 1))),
        );
        for (label, needed) in [("Demands", true), ("Can spare", false)] {
            let demands = self.demands.iter().filter(|demand| demand.needed == needed);
            let words =
                Vec::from_iter(demands.map(|it| format!("{} ({} without)", it.without, percent(it.rate.win_rate))));
            lines.extend((!words.is_empty()).then(|| (label, words.join(", "))));
        }
        lines
    }
}
