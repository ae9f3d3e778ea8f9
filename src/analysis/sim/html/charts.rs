//! The report's charts, as SVG. They hold figures and our own words only: a pack's text stays in the page around them.

use std::error::Error;
use std::ops::Range;

use indexmap::IndexMap;
use maud::PreEscaped;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::analysis::sim::Summary;
use crate::analysis::sim::summary::HpRow;

const SIZE: (u32, u32) = (520, 270);
// The legends in `report.css` repeat these colours.
pub(crate) const PARTY: RGBColor = RGBColor(0x1f, 0x7a, 0x8c);
pub(crate) const MONSTERS: RGBColor = RGBColor(0xd1, 0x55, 0x2b);
pub(crate) const NEUTRAL: RGBColor = RGBColor(0x8a, 0x86, 0x80);
/// Each player's class in `report.css`, and its colour.
pub(crate) const PLAYERS: [(&str, RGBColor); 4] = [
    ("party", PARTY),
    ("monsters", MONSTERS),
    ("violet", RGBColor(0x6b, 0x4f, 0xa3)),
    ("olive", RGBColor(0x6f, 0x7d, 0x1c)),
];
/// About how often a line carries its number.
const NUMBERS_PER_LINE: usize = 5;
const GRID: RGBColor = RGBColor(0xec, 0xe9, 0xe4);
const INK: RGBColor = RGBColor(0x5c, 0x58, 0x52);
/// A round that fewer than one fight in this many reaches is left off the HP chart.
const RAREST_ROUND: u64 = 50;
/// The labels of phase marks take turns among this many heights, to keep apart.
const LABEL_ROWS: usize = 4;

pub(crate) type Drawn<T = ()> = Result<T, Box<dyn Error>>;
pub(crate) type Svg = Drawn<PreEscaped<String>>;
pub(crate) type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

pub(crate) struct Axes {
    pub(crate) x_name: &'static str,
    pub(crate) x: Range<f64>,
    pub(crate) top: f64,
    pub(crate) y_label: fn(&f64) -> String,
}

pub(crate) fn font() -> TextStyle<'static> {
    ("sans-serif", 15).into_font().color(&INK)
}

pub(crate) fn percentage(value: &f64) -> String {
    format!("{}%", (value * 10.0).round() / 10.0)
}

pub(crate) fn chart(axes: Axes, draw: impl FnOnce(&mut Chart) -> Drawn) -> Svg {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin(10)
            .x_label_area_size(38)
            .y_label_area_size(42)
            .build_cartesian_2d(axes.x, 0.0..axes.top)?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(GRID)
            .label_style(font())
            .x_labels(12)
            .y_labels(6)
            .x_desc(axes.x_name)
            .x_label_formatter(&|x| if x.fract() == 0.0 { format!("{x:.0}") } else { String::new() })
            .y_label_formatter(&axes.y_label)
            .draw()?;
        draw(&mut chart)?;
        area.present()?;
    }
    Ok(PreEscaped(svg))
}

/// Shades between a lower and an upper curve, given as `(x, low, high)`.
pub(crate) fn band(
    chart: &mut Chart,
    points: impl DoubleEndedIterator<Item = (f64, f64, f64)> + Clone,
    colour: RGBColor,
) -> Drawn {
    let outline = points.clone().map(|(x, low, _)| (x, low)).chain(points.rev().map(|(x, _, high)| (x, high)));
    chart.draw_series([Polygon::new(outline.collect::<Vec<_>>(), colour.mix(0.16))])?;
    Ok(())
}

pub(crate) fn line(chart: &mut Chart, points: impl Iterator<Item = (f64, f64)>, colour: RGBColor) -> Drawn {
    chart.draw_series(LineSeries::new(points, colour.stroke_width(2)))?;
    Ok(())
}

/// One line of the chart of win rates.
struct Series<'a> {
    name: String,
    class: &'static str,
    colour: RGBColor,
    levels: Vec<&'a Summary>,
}

/// A line for each player, and then one for each in the other version.
fn series<'a>(levels: &[&'a Summary]) -> Vec<Series<'a>> {
    let mut players: IndexMap<&str, Vec<&Summary>> = IndexMap::new();
    for summary in levels {
        players.entry(&summary.played_by).or_default().push(summary);
    }
    let mut all_series = Vec::new();
    for ((player, levels), (class, colour)) in players.iter().zip(PLAYERS.into_iter().cycle()) {
        all_series.push(Series { name: (*player).to_owned(), class, colour, levels: levels.clone() });
    }
    for (player, levels) in &players {
        let rival_levels: Vec<&Summary> = levels.iter().filter_map(|summary| summary.vs.as_deref()).collect();
        if !rival_levels.is_empty() {
            let name = format!("{player}, in the other version");
            all_series.push(Series { name, class: "neutral", colour: NEUTRAL, levels: rival_levels });
        }
    }
    all_series
}

/// The legend of [`win_rates`]: each line's class and name, with its number if there are several.
pub(super) fn win_rate_keys(levels: &[&Summary]) -> Vec<(&'static str, String)> {
    match &series(levels)[..] {
        [only] => vec![(only.class, only.name.clone())],
        all => (1..).zip(all).map(|(number, line)| (line.class, format!("{number}: {}", line.name))).collect(),
    }
}

/// `levels` is in rising order, and the level of `chosen` is marked. Several lines carry numbers, so that colour is
/// not all that tells them apart.
pub(crate) fn win_rates(levels: &[&Summary], chosen: &Summary) -> Svg {
    let lowest = level_of(levels.first().unwrap_or(&chosen));
    let highest = level_of(levels.last().unwrap_or(&chosen));
    let axes = Axes { x_name: "party level", x: lowest - 0.5..highest + 0.5, top: 100.0, y_label: percentage };
    let all_series = series(levels);
    chart(axes, |chart| {
        dashed_vertical(chart, level_of(chosen))?;
        // In reverse, so that the first line is on top.
        for Series { levels, colour, .. } in all_series.iter().rev() {
            let intervals = levels.iter().map(|summary| {
                let (low, high) = summary.win_rate_ci;
                (level_of(summary), low * 100.0, high * 100.0)
            });
            let points = levels.iter().map(|summary| win_rate_point(summary));
            band(chart, intervals, *colour)?;
            line(chart, points.clone(), *colour)?;
            chart.draw_series(points.map(|point| Circle::new(point, 3, colour.filled())))?;
        }
        if all_series.len() > 1 {
            number_lines(chart, &all_series)?;
        }
        Ok(())
    })
}

fn level_of(summary: &Summary) -> f64 {
    f64::from(summary.level.unwrap_or(0))
}

fn win_rate_point(summary: &Summary) -> (f64, f64) {
    (level_of(summary), summary.win_rate * 100.0)
}

/// Marks `x` on a chart of percentages.
fn dashed_vertical(chart: &mut Chart, x: f64) -> Drawn {
    chart.draw_series(DashedLineSeries::new([(x, 0.0), (x, 100.0)], 4, 4, NEUTRAL.into()))?;
    Ok(())
}

/// Puts each line's number on some of its points. The lines take turns, so that where they coincide no number hides
/// another.
fn number_lines(chart: &mut Chart, all_series: &[Series]) -> Drawn {
    let centred = font().pos(Pos::new(HPos::Center, VPos::Center));
    for (index, Series { levels, colour, .. }) in all_series.iter().enumerate() {
        let stride = (levels.len() / NUMBERS_PER_LINE).max(all_series.len());
        let numbered_levels = levels.iter().skip(index % levels.len()).step_by(stride);
        chart.draw_series(numbered_levels.map(|summary| {
            EmptyElement::at(win_rate_point(summary))
                + Circle::new((0, 0), 9, WHITE.filled())
                + Circle::new((0, 0), 9, colour.stroke_width(2))
                + Text::new((index + 1).to_string(), (0, 1), centred.clone())
        }))?;
    }
    Ok(())
}

/// A bar for each round in which fights ended. The wins' bars are drawn over those of all fights.
pub(super) fn rounds(summary: &Summary) -> Svg {
    let all = &summary.rounds;
    let share = |count: u64| count as f64 * 100.0 / summary.runs as f64;
    let shortest = all.min.unwrap_or(0) as f64;
    let longest = all.max.unwrap_or(0) as f64;
    let tallest_bar = share(all.counts.iter().copied().max().unwrap_or(1));
    let top = (tallest_bar * 1.1).min(100.0);
    chart(Axes { x_name: "last round", x: shortest - 0.9..longest + 0.9, top, y_label: percentage }, |chart| {
        for (counts, colour) in [(&all.counts, MONSTERS), (&summary.rounds_to_win.counts, PARTY)] {
            let bars = (0..).map(f64::from).zip(counts).filter(|(_, count)| **count > 0);
            chart.draw_series(bars.map(|(round, count)| {
                Rectangle::new([(round - 0.42, 0.0), (round + 0.42, share(*count))], colour.filled())
            }))?;
        }
        Ok(())
    })
}

/// Each side's HP round by round, and the mean round in which each phase began.
pub(super) fn hp(summary: &Summary) -> Svg {
    let rows: Vec<&HpRow> = summary.hp.iter().filter(|row| row.fights * RAREST_ROUND >= summary.runs).collect();
    let last_round = rows.last().map_or(0, |row| row.round).max(1) as f64;
    chart(Axes { x_name: "end of round", x: 0.0..last_round, top: 100.0, y_label: percentage }, |chart| {
        hp_bands(chart, &rows, |row| row.party, PARTY)?;
        hp_bands(chart, &rows, |row| row.monsters, MONSTERS)?;
        let mut marks_drawn = 0;
        for phase in summary.phases.iter().filter(|phase| phase.escalation != "phase 1") {
            let Some(round) = phase.round.mean else { continue };
            if round > last_round {
                continue;
            }
            dashed_vertical(chart, round)?;
            // Near the right edge, the label goes to the left of its line.
            let across = if round > last_round * 0.85 { -50 } else { 4 };
            let down = -14 * (1 + marks_drawn % LABEL_ROWS) as i32;
            let label = Text::new(phase.escalation.clone(), (across, down), font());
            chart.draw_series([EmptyElement::at((round, 0.0)) + label])?;
            marks_drawn += 1;
        }
        Ok(())
    })
}

/// One side's middle 90%, middle 50% and median.
fn hp_bands(chart: &mut Chart, rows: &[&HpRow], percentiles: fn(&HpRow) -> [usize; 5], colour: RGBColor) -> Drawn {
    let points = rows.iter().map(|row| (row.round as f64, percentiles(row).map(|hp| hp as f64)));
    band(chart, points.clone().map(|(round, [p5, .., p95])| (round, p5, p95)), colour)?;
    band(chart, points.clone().map(|(round, [_, p25, _, p75, _])| (round, p25, p75)), colour)?;
    line(chart, points.map(|(round, [_, _, median, _, _])| (round, median)), colour)
}

/// Each curve is the total EXP that levels 2 and up need.
pub(super) fn exp_curves(own: &[i64], original: &[i64]) -> Svg {
    let top = own.iter().chain(original).copied().max().unwrap_or(1) as f64 * 1.05;
    let x = 1.0..own.len() as f64 + 1.0;
    chart(Axes { x_name: "level", x, top, y_label: |exp| format!("{}M", exp / 1e6) }, |chart| {
        for (curve, colour) in [(original, NEUTRAL), (own, PARTY)] {
            line(chart, (2..).map(f64::from).zip(curve.iter().map(|total| *total as f64)), colour)?;
        }
        Ok(())
    })
}
