//! A chart as plain data. Its JSON is the `ChartData` of `src/studio/page/core/chart.js`.

use serde::{Serialize, Serializer};

/// An x and a y, and then the two ends of each band around the y.
pub(crate) type Point = Vec<f64>;

#[derive(Serialize)]
pub(crate) struct Chart {
    pub(crate) title: &'static str,
    x_name: &'static str,
    x: (f64, f64),
    /// With none, the axis has round numbers.
    pub(crate) x_ticks: Option<Vec<(f64, String)>>,
    /// The y axis runs from 0 to this.
    top: f64,
    unit: Unit,
    /// In the order of the legend. An earlier series is drawn over a later one.
    series: Vec<Series>,
    pub(crate) marks: Vec<Mark>,
    pub(crate) goals: Vec<Goal>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Unit {
    /// From 0 to 1, shown as a percentage.
    Share,
    Count,
}

#[derive(Serialize)]
pub(crate) struct Series {
    pub(crate) name: String,
    pub(crate) look: Look,
    pub(crate) shape: Shape,
    pub(crate) points: Vec<Point>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Shape {
    Line,
    /// A line with a dot on each point.
    Dots,
    Bars,
    /// A ring on each point, and no line.
    Rings,
}

/// An upright line with a label.
#[derive(Serialize)]
pub(crate) struct Mark {
    pub(crate) x: f64,
    pub(crate) text: String,
}

/// A level line with a label.
#[derive(Serialize)]
pub(crate) struct Goal {
    pub(crate) y: f64,
    pub(crate) text: String,
}

/// A colour and a dash. As JSON it is their classes in `chart.css`.
#[derive(Clone, Copy)]
pub(crate) struct Look {
    /// `None` is grey.
    ink: Option<usize>,
    dash: usize,
}

impl Look {
    /// How many colours, and how many dashes, `chart.css` has.
    const VARIETY: usize = 5;
    pub(crate) const PARTY: Look = Look::numbered(0);
    pub(crate) const MONSTERS: Look = Look::numbered(1);

    /// The first 25 numbers all look different.
    pub(crate) const fn numbered(number: usize) -> Look {
        Look { ink: Some(number % Look::VARIETY), dash: (number + number / Look::VARIETY) % Look::VARIETY }
    }

    /// The same dash in grey, for what a series is compared with.
    pub(crate) fn greyed(self) -> Look {
        Look { ink: None, ..self }
    }
}

impl Serialize for Look {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.ink {
            Some(ink) => serializer.collect_str(&format_args!("ink-{ink} dash-{}", self.dash)),
            None => serializer.collect_str(&format_args!("ink-grey dash-{}", self.dash)),
        }
    }
}

impl Series {
    pub(crate) fn new(name: impl Into<String>, look: Look, shape: Shape, points: Vec<Point>) -> Series {
        Series { name: name.into(), look, shape, points }
    }
}

impl Chart {
    /// A chart whose y axis runs to 100%. A series with no points is left out.
    pub(crate) fn of_shares(
        title: &'static str,
        x_name: &'static str,
        x: (f64, f64),
        mut series: Vec<Series>,
    ) -> Chart {
        series.retain(|series| !series.points.is_empty());
        let (marks, goals) = (Vec::new(), Vec::new());
        Chart { title, x_name, x, x_ticks: None, top: 1.0, unit: Unit::Share, series, marks, goals }
    }

    /// A chart whose y axis ends just above its highest point.
    pub(crate) fn of_counts(title: &'static str, x_name: &'static str, x: (f64, f64), series: Vec<Series>) -> Chart {
        let chart = Chart::of_shares(title, x_name, x, series);
        Chart { top: round_top(chart.highest()), unit: Unit::Count, ..chart }
    }

    /// Ends the y axis of a chart of shares just above its highest point.
    pub(crate) fn zoomed(self) -> Chart {
        Chart { top: round_top(self.highest() * 100.0).min(100.0) / 100.0, ..self }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.series.is_empty()
    }

    fn highest(&self) -> f64 {
        let points = self.series.iter().flat_map(|series| &series.points);
        points.flat_map(|point| point.iter().skip(1).copied()).fold(0.0, f64::max)
    }
}

/// The first round number from `highest` up whose half is whole, since the axis has a label halfway.
fn round_top(highest: f64) -> f64 {
    let mut scale = 1.0;
    while 100.0 * scale < highest {
        scale *= 10.0;
    }
    let tops = [2, 4, 6, 8, 10, 12, 16, 20, 24, 30, 40, 50, 60, 80].map(|top| f64::from(top) * scale);
    tops.into_iter().find(|top| *top >= highest).unwrap_or(100.0 * scale)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_ends_at_a_round_number_above_the_highest_point() {
        assert_eq!([0.0, 19.3, 81.0, 100.0, 101.0, 6993.0].map(round_top), [2.0, 20.0, 100.0, 100.0, 120.0, 8000.0]);
    }
}
