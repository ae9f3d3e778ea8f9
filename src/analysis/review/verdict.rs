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
    /// The lowest level at which each player wins 90%.
    pub(crate) levels: ByPlayer<Option<u8>>,
    /// The win rates at the intended level.
    pub(crate) players: ByPlayer<WinRate>,
    /// The expert's rules, at the intended level.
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
    /// By `--level`.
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
    /// A shell command that shows the finding.
    pub(crate) command: Command,
}

/// One player's figures, in words. As JSON it is a list of four cells, for the studio's table.
#[derive(Clone, Serialize)]
#[serde(into = "[String; 4]")]
pub(crate) struct PlayerRow {
    pub(crate) player: &'static str,
    pub(crate) win_rate: String,
    pub(crate) interval: String,
    /// Empty if the level changes nothing.
    pub(crate) level_needed: String,
}

impl From<PlayerRow> for [String; 4] {
    fn from(row: PlayerRow) -> [String; 4] {
        [row.player.to_owned(), row.win_rate, row.interval, row.level_needed]
    }
}

impl Review {
    /// The words after the title, which give the level and say who chose it.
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

    pub(crate) fn player_rows(&self) -> [PlayerRow; 3] {
        [
            self.player_row("novice", self.players.novice, self.levels.novice),
            self.player_row("auto", self.players.auto, self.levels.auto),
            self.player_row("expert", self.players.expert, self.levels.expert),
        ]
    }

    fn player_row(&self, player: &'static str, rate: WinRate, level: Option<u8>) -> PlayerRow {
        let level_needed = match level {
            Some(level) => format!("wins 90% at level {level}"),
            None if self.level_matters => "wins 90% at no level".to_owned(),
            None => String::new(),
        };
        PlayerRow { player, win_rate: percent(rate.win_rate), interval: interval(rate.win_rate_ci), level_needed }
    }

    /// Labelled lines on the levels, the strategy and the demands. A line with no label continues the one before.
    pub(crate) fn remarks(&self) -> Vec<(&'static str, String)> {
        let mut lines = Vec::new();
        if !self.level_matters {
            lines.push(("Levels", "the level changes nothing in this fight".to_owned()));
        }
        if self.rules.is_empty() {
            lines.push(("Strategy", "no rules that do better than auto-play".to_owned()));
        }
        for (number, rule) in (1..).zip(&self.rules) {
            let label = if number == 1 { "Strategy" } else { "" };
            lines.push((label, format!("{number}. {rule}")));
        }
        for (label, needed) in [("Demands", true), ("Can spare", false)] {
            let demands: Vec<String> =
                self.demands.iter().filter(|demand| demand.needed == needed).map(Demand::words).collect();
            if !demands.is_empty() {
                lines.push((label, demands.join(", ")));
            }
        }
        lines
    }
}

impl Demand {
    /// Such as `guarding (12.0% without)`.
    fn words(&self) -> String {
        format!("{} ({} without)", self.without, percent(self.rate.win_rate))
    }
}
