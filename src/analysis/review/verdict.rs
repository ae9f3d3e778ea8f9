//! What a review says, as data and in the sentences that the text and the page share.

use serde::Serialize;

use super::command::Command;
use crate::analysis::player::{Stopped, WinRate, rules_with_worth};
use crate::analysis::report::FindingCard;
use crate::analysis::sim::{at_level, interval, percent};
use crate::text::listed;

/// The part of a verdict that is known within a moment.
#[derive(Clone, Serialize)]
pub(crate) struct FirstLook {
    pub(crate) fight: String,
    pub(crate) title: String,
    /// See [`Lineup::heading`](crate::engine::lineup::Lineup::heading).
    #[serde(skip)]
    pub(crate) heading: String,
    /// The intended level. A fight that brings its own party has one only if it was given or stated.
    pub(crate) level: Option<u8>,
    pub(crate) level_source: LevelSource,
    /// What the monsters were seen to do.
    pub(crate) seen: Vec<String>,
    /// The name of the author's own answer.
    pub(crate) intended_policy: Option<String>,
    #[serde(skip)]
    pub(super) novice: WinRate,
    #[serde(skip)]
    pub(super) auto: WinRate,
    #[serde(skip)]
    pub(super) intended: Option<WinRate>,
}

/// The verdict on one fight.
#[derive(Serialize)]
pub(crate) struct Review {
    #[serde(flatten)]
    pub(crate) first_look: FirstLook,
    /// Whether `--level` changes the fight. If not, no levels were scanned.
    pub(crate) level_matters: bool,
    pub(crate) levels: Levels,
    pub(crate) players: Players,
    /// Why the search at the intended level ended.
    pub(crate) stopped: Stopped,
    /// The rate of `rules`. The expert's is higher if another player does better.
    pub(crate) strategy: WinRate,
    /// The best honest strategy, at the intended level.
    pub(crate) rules: Vec<String>,
    /// For each rule, what the others win without it.
    pub(crate) without_rule: Vec<WinRate>,
    /// A script that declares `rules` as a policy.
    pub(crate) policy: String,
    #[serde(skip)]
    pub(super) ban_count: usize,
    #[serde(skip)]
    pub(super) leaves_cheats_out: bool,
    pub(crate) demands: Vec<Demand>,
    pub(crate) findings: Vec<Finding>,
    pub(crate) stand_ins: Vec<String>,
}

/// The win rates at the intended level.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Players {
    pub(crate) novice: WinRate,
    pub(crate) auto: WinRate,
    /// The best of all that the review has met.
    pub(crate) expert: WinRate,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) intended: Option<WinRate>,
}

/// The lowest level at which each player was seen to win 90%. `None` if it did so at no level.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Levels {
    pub(crate) novice: Option<u8>,
    pub(crate) auto: Option<u8>,
    pub(crate) expert: Option<u8>,
    /// Absent if the author gives no answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) intended: Option<Option<u8>>,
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
    /// By `--save`.
    Saved,
    /// By `--arriving`.
    Arriving,
}

/// The best that was found without one kind of order.
#[derive(Serialize)]
pub(crate) struct Demand {
    /// Such as `spells`, `items` or `guarding`.
    pub(crate) without: String,
    /// No way was found to win a quarter as often as the expert without it.
    pub(crate) needed: bool,
    #[serde(flatten)]
    pub(crate) rate: WinRate,
}

/// A review lists its findings in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum), value(rename_all = "snake_case"))]
#[serde(into = "&str")]
pub(crate) enum FindingKind {
    Cheese,
    Unsolved,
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
            FindingKind::Unsolved => "unsolved",
            FindingKind::Unwinnable => "unwinnable",
            FindingKind::Trivial => "trivial",
            FindingKind::UnwarnedWipe => "unwarned_wipe",
            FindingKind::Fault => "fault",
        }
    }

    pub(crate) fn heading(self) -> &'static str {
        match self {
            FindingKind::Cheese => "Cheese",
            FindingKind::Unsolved => "Unsolved",
            FindingKind::Unwinnable => "Unwinnable",
            FindingKind::Trivial => "Trivial",
            FindingKind::UnwarnedWipe => "Death with no warning",
            FindingKind::Fault => "Script fault",
        }
    }
}

#[derive(Clone, Serialize)]
pub(crate) struct Finding {
    pub(crate) kind: FindingKind,
    pub(crate) text: String,
    /// A shell command that shows the finding.
    pub(crate) command: Command,
    #[serde(flatten)]
    pub(crate) cheese: Option<Cheese>,
}

/// What only a finding of the kind `cheese` has.
#[derive(Clone, Serialize)]
pub(crate) struct Cheese {
    /// Such as `stall`, `lock` or `phase_skip`.
    pub(crate) how: &'static str,
    pub(crate) level: Option<u8>,
    pub(crate) win_rate: f64,
    pub(crate) rules: Vec<String>,
}

impl Finding {
    pub(super) fn new(kind: FindingKind, text: String, command: Command) -> Finding {
        Finding { kind, text, command, cheese: None }
    }

    /// The rules of the strategy that shows the finding, if a list of rules does.
    pub(crate) fn rules(&self) -> &[String] {
        self.cheese.as_ref().map_or(&[], |cheese| &cheese.rules)
    }

    pub(crate) fn card(&self) -> FindingCard {
        FindingCard {
            heading: self.kind.heading().to_owned(),
            text: self.text.clone(),
            rules: self.rules().to_vec(),
            source: None,
            command: self.command.exact_line().map(str::to_owned),
        }
    }
}

/// One player's figures, in words. As JSON it is a list of four cells, for the studio's table.
#[derive(Clone, Default, Serialize)]
#[serde(into = "[String; 4]")]
pub(crate) struct PlayerRow {
    pub(crate) player: &'static str,
    pub(crate) win_rate: String,
    pub(crate) interval: String,
    /// Empty if the level changes nothing, or is not known yet.
    pub(crate) level_needed: String,
}

impl PlayerRow {
    fn new(player: &'static str, rate: WinRate) -> PlayerRow {
        PlayerRow {
            player,
            win_rate: percent(rate.win_rate),
            interval: interval(rate.win_rate_ci),
            level_needed: String::new(),
        }
    }
}

impl From<PlayerRow> for [String; 4] {
    fn from(row: PlayerRow) -> [String; 4] {
        [row.player.to_owned(), row.win_rate, row.interval, row.level_needed]
    }
}

/// A label, and a line of text. A line with no label continues the one before.
type Remark = (&'static str, String);

fn labelled(label: &'static str, lines: impl IntoIterator<Item = String>) -> impl Iterator<Item = Remark> {
    lines.into_iter().enumerate().map(move |(index, line)| (if index == 0 { label } else { "" }, line))
}

impl FirstLook {
    /// The words after the title, which give the level and say who chose it.
    pub(crate) fn level_words(&self) -> String {
        let source = match self.level_source {
            LevelSource::Given => ", as asked",
            LevelSource::Stated => ", which the pack states",
            LevelSource::Suited => ", a guess from its figures (state one with `intended_level`, or give --level)",
            LevelSource::Saved => ", the saved party's",
            LevelSource::Arriving => ", the typical level of the parties that arrive",
            LevelSource::Party if self.level.is_some() => ", the party's own",
            LevelSource::Party => " with its own party",
        };
        at_level(self.level) + source
    }

    pub(crate) fn remarks(&self) -> Vec<Remark> {
        labelled("Seen", self.seen.iter().cloned()).collect()
    }

    /// Every player but the expert.
    pub(crate) fn player_rows(&self) -> Vec<PlayerRow> {
        let intended = self.intended.map(|rate| PlayerRow::new("intended", rate));
        [PlayerRow::new("novice", self.novice), PlayerRow::new("auto", self.auto)].into_iter().chain(intended).collect()
    }
}

impl Levels {
    /// `rows` are those of [`FirstLook::player_rows`], and then the expert's.
    pub(super) fn fill_in(self, rows: &mut [PlayerRow]) {
        let levels = [self.novice, self.auto].into_iter().chain(self.intended).chain([self.expert]);
        for (row, level) in rows.iter_mut().zip(levels) {
            row.level_needed = match level {
                Some(level) if row.player == "expert" => format!("wins 90% at level {level} at most"),
                Some(level) => format!("wins 90% at level {level}"),
                None if row.player == "expert" => "no level found at which it wins 90%".to_owned(),
                None => "wins 90% at no level".to_owned(),
            };
        }
    }
}

impl Review {
    /// The expert's row is the last.
    pub(crate) fn player_rows(&self) -> Vec<PlayerRow> {
        let mut rows = self.first_look.player_rows();
        rows.push(PlayerRow::new("expert", self.players.expert));
        if self.level_matters {
            self.levels.fill_in(&mut rows);
        }
        rows
    }

    /// The level that each player needs, in one line.
    pub(crate) fn levels_remark(&self) -> Remark {
        if matches!(self.first_look.level_source, LevelSource::Saved | LevelSource::Arriving) {
            return ("Levels", "no others were tried, since the party brings its own".to_owned());
        }
        if !self.level_matters {
            return ("Levels", "the level changes nothing in this fight".to_owned());
        }
        let words = |player: &str, level: Option<u8>| match level {
            Some(level) => format!("{player} {level}"),
            None => format!("{player} none"),
        };
        let mut levels = vec![words("novice", self.levels.novice), words("auto", self.levels.auto)];
        levels.extend(self.levels.intended.map(|level| words("intended", level)));
        levels
            .push(self.levels.expert.map_or("expert none found".to_owned(), |level| format!("expert at most {level}")));
        ("Levels", format!("to win 90%: {}", levels.join(", ")))
    }

    /// The strategy and the demands.
    pub(crate) fn advice(&self) -> Vec<Remark> {
        let mut lines = rules_with_worth(&self.rules, &self.without_rule, self.ban_count);
        if lines.is_empty() {
            let is_won = self.strategy.wins == self.strategy.runs;
            lines.push(
                if is_won { "auto-play needs no rules" } else { "no rules were found that do better than auto-play" }
                    .to_owned(),
            );
        }
        let apart = if self.leaves_cheats_out { "apart from the cheats below, " } else { "" };
        if self.strategy.wins < self.players.expert.wins || self.leaves_cheats_out || !self.rules.is_empty() {
            lines.push(format!(
                "{apart}this wins {} of {} fights",
                percent(self.strategy.win_rate),
                self.strategy.runs
            ));
        }
        let mut remarks: Vec<Remark> = labelled("Strategy", lines).collect();

        let (needed, others): (Vec<&Demand>, Vec<&Demand>) = self.demands.iter().partition(|demand| demand.needed);
        if !needed.is_empty() {
            let words = needed
                .iter()
                .map(|demand| format!("{} (the best wins {})", demand.without, percent(demand.rate.win_rate)));
            remarks.push(("Demands", format!("no way found without {}", listed(words, "or without"))));
        }
        let (missed, spared): (Vec<&Demand>, Vec<&Demand>) =
            others.into_iter().partition(|demand| 2 * demand.rate.wins < self.players.expert.wins);
        for (label, demands) in [("Leans on", missed), ("Can spare", spared)] {
            let words =
                demands.iter().map(|demand| format!("{} ({} without)", demand.without, percent(demand.rate.win_rate)));
            if !demands.is_empty() {
                remarks.push((label, words.collect::<Vec<String>>().join(", ")));
            }
        }
        remarks
    }

    /// What the boss does and how to beat it, for a display that gives each player's level in the player's row.
    pub(crate) fn remarks(&self) -> Vec<Remark> {
        let levels = if self.level_matters { None } else { Some(self.levels_remark()) };
        self.first_look.remarks().into_iter().chain(self.advice()).chain(levels).collect()
    }
}
