//! The one number that `tune` varies: where it is written, what it is now, and the game with another value of it.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::Scenario;
use crate::engine::{Error, Figure, Game};
use crate::pack::{DataContent, Datum, Diagnostic, Override, Pack, Place, Step, limits};
use crate::text;

/// The default range reaches this factor below and above the present value.
const REACH: f64 = 8.0;
/// Multipliers are kept in thousandths.
const TICKS_A_UNIT: f64 = 1000.0;
/// Past this, ticks would not be exact.
const LARGEST: f64 = 1e12;
const PATH_ADVICE: &str = "write `level`, or a path such as monsters.KEY.hp or params.NAME";

/// `A..B`, both ends included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub(crate) low: f64,
    pub(crate) high: f64,
    has_decimal_point: bool,
}

impl FromStr for Span {
    type Err = String;

    fn from_str(written: &str) -> Result<Span, String> {
        let parse_end = |end: &str| match end.trim().parse::<f64>() {
            Ok(number) if number.abs() <= LARGEST => Some(number),
            _ => None,
        };
        let (low, high) = written.split_once("..").ok_or("write a range, such as 40..70")?;
        let has_decimal_point = low.contains('.') || high.contains('.');
        match (parse_end(low), parse_end(high)) {
            (Some(low), Some(high)) if low <= high => Ok(Span { low, high, has_decimal_point }),
            (Some(_), Some(_)) => Err("write the lower end first".to_owned()),
            _ => Err(format!("each end must be a number within ±{LARGEST:e}, as in 40..70")),
        }
    }
}

/// Where the number comes from, and so how a user changes it for good.
pub(crate) enum Home {
    Level,
    /// The place is the value's if it `is_written`, and otherwise that of its table.
    Toml {
        place: Place,
        is_written: bool,
    },
    Param {
        name: String,
        place: Option<Place>,
    },
    /// A Lua declaration, such as `creature "orc"`.
    Script {
        declaration: String,
    },
    /// No file of the user's has it.
    BuiltIn,
}

/// A number to vary. Its values are counted in whole ticks, so that a search can bisect them exactly. A tick is 1 for a
/// whole number, and a thousandth for any other.
pub(crate) struct TunedParam {
    pub(crate) path: String,
    pub(crate) home: Home,
    pub(crate) current: Option<f64>,
    /// The values to search.
    pub(super) ticks: RangeInclusive<i64>,
    ticks_a_unit: f64,
    scenario: Scenario,
}

/// What a path turned out to name.
struct Found {
    home: Home,
    current: Option<f64>,
    is_fractional: bool,
    /// Values past these play the same as these.
    bounds: RangeInclusive<f64>,
}

impl Found {
    fn new(home: Home, current: Option<f64>) -> Found {
        let is_fractional = current.is_some_and(|value| value.fract() != 0.0);
        Found { home, current, is_fractional, bounds: -LARGEST..=LARGEST }
    }
}

impl TunedParam {
    /// `path` is `level`, or what `--set` takes before its `=`.
    pub(crate) fn new(scenario: Scenario, path: &str, range: Option<Span>) -> Result<TunedParam, Error> {
        let refuse = |cause: String| Error::usage(format!("`--vary {path}`: {cause}"));
        let Found { home, current, is_fractional, bounds } = find(&scenario, path, range).map_err(refuse)?;
        let is_level = matches!(home, Home::Level);
        let range_asks_for_fractions = !is_level && range.is_some_and(|range| range.has_decimal_point);
        let is_fractional = is_fractional || range_asks_for_fractions;
        let ticks_a_unit = if is_fractional { TICKS_A_UNIT } else { 1.0 };
        let (low, high) = match (range, current) {
            (Some(range), _) => (range.low, range.high),
            _ if is_level => (*bounds.start(), *bounds.end()),
            (None, Some(0.0)) => (0.0, if is_fractional { 1.0 } else { 100.0 }),
            (None, Some(now)) => range_around(now, REACH),
            (None, None) => return Err(refuse("no value is written for it; give a --range to search".to_owned())),
        };
        let to_tick = |value: f64| (value * ticks_a_unit).round() as i64;
        let ticks = to_tick(low.max(*bounds.start()))..=to_tick(high.min(*bounds.end()));
        if ticks.is_empty() {
            return Err(refuse(format!(
                "it runs from {} to {}, so --range is outside it",
                bounds.start(),
                bounds.end()
            )));
        }
        let mut tuned_param = TunedParam { path: path.to_owned(), home, current, ticks, ticks_a_unit, scenario };
        let is_default_range = range.is_none() && !is_level;
        if is_default_range && let Some(now) = tuned_param.current_tick() {
            let lowest = tuned_param.furthest_legal(now, *tuned_param.ticks.start());
            let highest = tuned_param.furthest_legal(now, *tuned_param.ticks.end());
            tuned_param.ticks = lowest..=highest;
        }
        Ok(tuned_param)
    }

    /// The present value, if there is one and it is in the range to search.
    pub(super) fn current_tick(&self) -> Option<i64> {
        let tick = (self.current? * self.ticks_a_unit).round() as i64;
        if self.ticks.contains(&tick) { Some(tick) } else { None }
    }

    pub(super) fn value(&self, tick: i64) -> serde_json::Value {
        if self.ticks_a_unit == 1.0 { tick.into() } else { (tick as f64 / self.ticks_a_unit).into() }
    }

    /// The tick nearest to `wanted`, coming from `legal`, with which the packs still load. The format has limits of its
    /// own, such as 1 to 99 for a percentage, and only loading knows them.
    fn furthest_legal(&self, mut legal: i64, wanted: i64) -> i64 {
        if self.scenario_at(wanted).is_ok() {
            return wanted;
        }
        let mut refused = wanted;
        while legal.abs_diff(refused) > 1 {
            let middle = legal.midpoint(refused);
            if self.scenario_at(middle).is_ok() {
                legal = middle;
            } else {
                refused = middle;
            }
        }
        legal
    }

    pub(super) fn scenario_at(&self, tick: i64) -> Result<Scenario, Error> {
        if matches!(self.home, Home::Level) {
            return self.scenario.at_level(tick as u8);
        }
        let change = format!("{}={}", self.path, self.value(tick));
        self.scenario.in_game(&load_with(&self.scenario.game, change)?)
    }
}

/// The lower and the upper end of the range from `value / factor` to `value * factor`. `value` may be negative.
pub(super) fn range_around(value: f64, factor: f64) -> (f64, f64) {
    if value < 0.0 { (value * factor, value / factor) } else { (value / factor, value * factor) }
}

/// Finds the number that `path` names.
fn find(scenario: &Scenario, path: &str, range: Option<Span>) -> Result<Found, String> {
    if path == "level" {
        let bounds = f64::from(*limits::LEVELS.start())..=f64::from(*limits::LEVELS.end());
        return Ok(Found { bounds, ..Found::new(Home::Level, scenario.level().map(f64::from)) });
    }
    let world = scenario.game.world();
    let program = scenario.game.program();
    // The parser of `--set` reads the path, with any value.
    let change = match Override::parse(&format!("{path}=0")) {
        Ok(change) if !path.contains('=') => change,
        _ => return Err(PATH_ADVICE.to_owned()),
    };
    let key = change.key(1).unwrap_or_default();
    let steps = change.segments();
    let main = world.main_pack();
    let owner = match main {
        Some(main) if main.owns(&change) => Some(main),
        _ => world.packs.iter().find(|pack| pack.owns(&change)),
    };
    let figure = world.find_figure(&change, owner.map(Pack::id))?;

    let mut found = match (change.key(0), owner, &figure) {
        (Some("params"), ..) if steps.len() == 2 => {
            let current = program.params.get(key).ok_or_else(|| text::unknown("param", key, program.params.keys()))?;
            let current = current.or_else(|| program.written_param_default(key));
            Found::new(Home::Param { name: key.to_owned(), place: program.param_place(key) }, current)
        }
        _ if change.data_name().is_some() => find_in_data(owner.or(main).ok_or("no pack is loaded")?, &change)?,
        (_, None, Some(Figure { data_place: Some(place), value, is_inherited, .. })) => {
            Found::new(Home::Toml { place: place.clone(), is_written: !is_inherited }, *value)
        }
        (_, None, Some(figure)) => {
            let home = figure.declaration.clone().map_or(Home::BuiltIn, |declaration| Home::Script { declaration });
            Found::new(home, figure.value)
        }
        _ => find_in_toml(owner.or(main).ok_or("no pack is loaded")?, &change, path, figure.is_some())?,
    };
    if let Some(Figure { value, bounds: Some(bounds), .. }) = figure {
        found.current = value;
        found.bounds = bounds;
    } else if let Some(set) = world.last_set(|set| set.segments() == steps) {
        // A `--set` has changed the value from what the file says.
        found.current = number(&set.value);
        found.is_fractional |= set.value.is_float();
    }
    let is_multiplier = steps.last().and_then(Step::key).is_some_and(|key| key.ends_with("mul"));
    // A JRPG's rates, and the factors of its formulas, are tables of multipliers.
    let table = steps.iter().rev().nth(1).and_then(Step::key);
    found.is_fractional |= is_multiplier || matches!(table, Some("rates" | "user" | "target"));
    if found.current.is_none() {
        check_path_loads(scenario, path, range)?;
    }
    Ok(found)
}

/// A path with no value may be misspelt, and loading says so better than a plea for a range would. The path is at
/// fault if the packs load with neither 1 nor an end of the `range`.
fn check_path_loads(scenario: &Scenario, path: &str, range: Option<Span>) -> Result<(), String> {
    let load = |value: f64| load_with(&scenario.game, format!("{path}={value}"));
    let Err(error) = load(1.0) else { return Ok(()) };
    if range.is_some_and(|range| load(range.low).is_ok() || load(range.high).is_ok()) {
        return Ok(());
    }
    match error.diagnostics.into_iter().find(Diagnostic::is_error) {
        // The place would be that of the trial's own `--set`, which the user never wrote.
        Some(refusal) => Err(Error::from(Diagnostic { place: None, ..refusal }).brief()),
        None => Ok(()),
    }
}

/// `game` with one more `--set`.
fn load_with(game: &Game, set: String) -> Result<Game, Error> {
    let mut sources = game.world().sources.clone();
    sources.sets.push(set);
    sources.into_game()
}

fn number(value: &toml::Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

/// The place comes from the files as written, since a `--set` leaves the number no place there.
fn find_in_data(pack: &Pack, change: &Override) -> Result<Found, String> {
    let data_as_written = pack.files.data_as_written();
    let (written, unwritten_steps) = follow_in_data(&data_as_written, change)?;
    let home = Home::Toml { place: written.place.clone(), is_written: unwritten_steps.is_empty() };
    let (loaded, []) = follow_in_data(&pack.data, change)? else { return Ok(Found::new(home, None)) };
    match &loaded.content {
        DataContent::Plain(value) if value.is_number() => {
            let is_written_as_fraction = matches!(&written.content, DataContent::Plain(value) if value.is_f64());
            Ok(Found { is_fractional: value.is_f64() || is_written_as_fraction, ..Found::new(home, value.as_f64()) })
        }
        _ => Err("its value is not a number".to_owned()),
    }
}

/// The deepest value that the path of `change` leads to, and the steps that are left.
fn follow_in_data<'a>(data: &'a [Datum], change: &'a Override) -> Result<(&'a Datum, &'a [Step]), String> {
    let name = change.data_name().unwrap_or_default();
    let unknown = || text::unknown("data file", name, data.iter().map(|file| &file.key));
    let file = data.iter().find(|file| file.key == name).ok_or_else(unknown)?;
    file.follow(change.steps_in_data_file())
}

/// A monster's figure may be written as a multiplier of its base's; any other value must be a plain number.
fn find_in_toml(pack: &Pack, change: &Override, path: &str, is_record_figure: bool) -> Result<Found, String> {
    let file = pack.file_of(change).ok_or(PATH_ADVICE)?;
    let document = pack.files.files.get(file).and_then(|text| text.parse().ok()).map(toml::Value::Table);
    let written = document.as_ref().and_then(|document| value_at(document, change.segments()));
    if let Some(value) = written
        && number(value).is_none()
        && !is_record_figure
    {
        let hint = if value.get("mul").is_some() { format!("; vary {path}.mul") } else { String::new() };
        return Err(format!("its value is not a number{hint}"));
    }
    let home = Home::Toml { place: pack.place(file, path), is_written: written.is_some() };
    let is_fractional = written.is_some_and(toml::Value::is_float);
    Ok(Found { is_fractional, ..Found::new(home, written.and_then(number)) })
}

/// Whether the TOML of the pack that owns `path` has a number there.
pub(super) fn is_written_number(game: &Game, path: &str) -> bool {
    let Ok(change) = Override::parse(&format!("{path}=0")) else { return false };
    let Some(pack) = game.world().packs.iter().find(|pack| pack.owns(&change)) else { return false };
    find_in_toml(pack, &change, path, false).is_ok_and(|found| found.current.is_some())
}

fn value_at<'a>(document: &'a toml::Value, steps: &[Step]) -> Option<&'a toml::Value> {
    let mut value = document;
    for step in steps {
        value = match step {
            Step::Key(key) => value.get(key)?,
            Step::Index(index) => value.get(index)?,
        };
    }
    Some(value)
}
