//! A report in the words and cells that the terminal and the page share.

use super::Report;
use super::tally::{Conditions, Share, StopTally, mean_of_parts};
use super::worth::Worth;
use crate::analysis::report::ReportTable;
use crate::analysis::sim::{Mean, interval, percent};
use crate::engine::route::{Errand, Stop, Style};
use crate::text::counted;

/// An item of which the parties have fewer than this on average is left out of the table of bags.
const LEAST_SHOWN_COUNT: f64 = 0.05;

/// Nothing for a mean that has no sample, so that an empty column is left out.
fn cell(mean: Mean, shown: impl Fn(Mean) -> String) -> String {
    if mean.mean.is_some() { shown(mean) } else { String::new() }
}

fn condition_cells(conditions: &Conditions) -> [String; 4] {
    [
        cell(mean_of_parts(conditions.level), |level| level.shown(2)),
        cell(mean_of_parts(conditions.hp), Mean::shown_in_percent),
        cell(mean_of_parts(conditions.mp), Mean::shown_in_percent),
        cell(conditions.gold.mean(), |gold| gold.shown(0)),
    ]
}

fn share_cells(share: Share) -> [String; 2] {
    if share.of == 0 { Default::default() } else { [percent(share.share()), interval(share.interval())] }
}

impl Report {
    /// Such as `chapter, straight`.
    pub(crate) fn title(&self) -> String {
        format!("{}, {}", self.route().key, self.style().name())
    }

    /// How many finish, in a sentence.
    pub(crate) fn headline(&self) -> String {
        let is_futile = self.style() == Style::Fleeing && self.tally.has_no_escapes();
        let escapes = if is_futile { "; no party could flee any fight" } else { "" };
        format!(
            "{} of {} finish with no wipe, played by {}{escapes}",
            self.tally.finished_share().shown(),
            counted(self.tally.runs, "run"),
            self.played_by,
        )
    }

    /// What the numbers on the charts' x axis stand for.
    pub(crate) fn stops_in_words(&self) -> String {
        let labels: Vec<String> = self.stops().map(|(label, ..)| label).collect();
        format!("Stops: {}", labels.join(" · "))
    }

    /// A table may have no rows.
    pub(crate) fn tables(&self) -> Vec<ReportTable> {
        vec![
            self.arrivals_table(),
            self.bags_table(),
            self.bosses_table(),
            self.encounters_table(),
            self.rewards_table(),
            self.moved_table(),
            ReportTable {
                title: "Worth",
                headings: &["", "kind", "verdict", "#route without", "#bosses without", "at its best"],
                rows: self.worth.iter().map(Worth::cells).collect(),
            },
        ]
    }

    /// Each stop with its number and name.
    fn stops(&self) -> impl Iterator<Item = (String, &Stop, &StopTally)> {
        let stops = (1..).zip(&self.route().stops).zip(&self.tally.stops);
        stops.map(|((number, stop), seen)| (format!("{number} {}", stop.name), stop, seen))
    }

    fn arrivals_table(&self) -> ReportTable {
        let start_of_row = |label: String, conditions: &Conditions| {
            let mut row = vec![label, percent(self.tally.share_of_runs(conditions.count()).share())];
            row.extend(condition_cells(conditions));
            row
        };
        let mut rows = Vec::new();
        for (label, stop, seen) in self.stops() {
            let mut row = start_of_row(label, &seen.arrival);
            if matches!(stop.errand, Errand::Walk { .. } | Errand::Fight { .. }) {
                row.extend(share_cells(seen.wiped_share()));
                row.extend(seen.mean_scaling().mean.map(|scaling| format!("x{scaling:.3}")));
            }
            rows.push(row);
        }
        rows.push(start_of_row("end".to_owned(), &self.tally.end));
        let headings = &["", "#reached", "#level", "#HP", "#MP", "#gold", "#wiped there", "#interval", "#scaling"];
        ReportTable { title: "On arrival", headings, rows }
    }

    /// A stop whose bag is that of the one before has no row.
    fn bags_table(&self) -> ReportTable {
        let arrivals = self.stops().map(|(label, _, seen)| (label, &seen.arrival));
        let mut rows: Vec<Vec<String>> = Vec::new();
        for (label, conditions) in arrivals.chain([("end".to_owned(), &self.tally.end)]) {
            let mut items = Vec::new();
            for (item, count) in conditions.items().filter(|(_, count)| count.mean >= Some(LEAST_SHOWN_COUNT)) {
                let name = self.route().system().find_ware(item, None).map_or(item.to_owned(), |ware| ware.name);
                items.push(format!("{name} {:.1}", count.mean.unwrap_or(0.0)));
            }
            let bag = if items.is_empty() { "nothing".to_owned() } else { items.join(", ") };
            if conditions.count() > 0 && rows.last().is_none_or(|last| last[1] != bag) {
                rows.push(vec![label, bag]);
            }
        }
        ReportTable { title: "Bag", headings: &["", "on arrival, on average"], rows }
    }

    fn bosses_table(&self) -> ReportTable {
        let mut rows = Vec::new();
        for (index, (_, stop, seen)) in self.stops().enumerate() {
            let Errand::Fight { lineup, .. } = &stop.errand else { continue };
            let Some(bouts) = seen.bouts.get(&lineup.key) else { continue };
            let mut row = vec![
                lineup.heading.clone(),
                lineup.stated_level().map(|level| level.to_string()).unwrap_or_default(),
                mean_of_parts(seen.arrival.level).shown(2),
            ];
            row.extend(share_cells(bouts.win_share()));
            row.push(cell(mean_of_parts(bouts.hp_lost), Mean::shown_in_percent));
            row.push(cell(bouts.rounds.mean(), |rounds| rounds.shown(1)));
            row.push(self.boss_played_by(index, lineup));
            rows.push(row);
        }
        let headings = &["", "#intended level", "#met at", "#wins", "#interval", "#HP lost", "#rounds", "played by"];
        ReportTable { title: "Bosses", headings, rows }
    }

    fn encounters_table(&self) -> ReportTable {
        let mut rows = Vec::new();
        for (label, _, seen) in self.stops().filter(|(_, stop, _)| matches!(stop.errand, Errand::Walk { .. })) {
            for bouts in seen.bouts.values() {
                let times_met = bouts.met.count as f64 / seen.reached() as f64;
                rows.push(vec![
                    label.clone(),
                    bouts.lineup.heading.clone(),
                    Mean { mean: Some(times_met), error: None }.shown(1),
                    cell(mean_of_parts(bouts.hp_lost), Mean::shown_in_percent),
                    cell(bouts.rounds.mean(), |rounds| rounds.shown(1)),
                    percent(bouts.wipes.of(bouts.met.count).share()),
                ]);
            }
        }
        ReportTable { title: "Encounters", headings: &["", "", "#times met", "#HP lost", "#rounds", "#wiped"], rows }
    }

    /// Those that nobody earns are left to their finding.
    fn rewards_table(&self) -> ReportTable {
        let mut rows = Vec::new();
        for (reward, seen) in &self.tally.rewards {
            let Some(stop) = seen.usual_stop() else { continue };
            rows.push(vec![
                reward.name.clone(),
                reward.hero.clone().unwrap_or_else(|| "each hero".to_owned()),
                reward.level.to_string(),
                percent(self.tally.share_of_runs(seen.earned()).share()),
                format!("{} {}", stop + 1, self.route().stops[stop].name),
            ]);
        }
        ReportTable { title: "Level rewards", headings: &["", "for", "#level", "#earned by", "mostly at"], rows }
    }

    fn moved_table(&self) -> ReportTable {
        let mut rows = Vec::new();
        for moved in self.rival.iter().flat_map(|(_, moved)| moved) {
            let (unit, (low, high)) = (moved.unit, moved.change_ci);
            let change = format!("{} to {}", unit.shown_as_change(low), unit.shown_as_change(high));
            rows.push(vec![
                moved.stop.clone(),
                moved.figure.clone(),
                unit.shown(moved.own),
                unit.shown(moved.other),
                change,
            ]);
        }
        ReportTable { title: "Moved", headings: &["", "", "#this version", "#the other", "#change"], rows }
    }
}
