//! The numbers of one fight that are worth varying, each with a range to try.

use indexmap::IndexMap;
use serde::Serialize;

use super::{Home, Scenario, TunedParam};
use crate::battle::Side;
use crate::engine::Error;

/// A slider runs from the present value over this to the present value times this.
const REACH: f64 = 3.0;
/// Wide enough that only a figure's own bounds narrow it.
const ANY_VALUE: &str = "-1000000000000..1000000000000";
/// The stats that say where an actor stands.
const POSITION: [&str; 2] = ["x", "y"];

#[derive(Serialize)]
pub(crate) struct Slider {
    /// As `--set` takes it.
    path: String,
    /// The monster's name; `None` for a `param`.
    owner: Option<String>,
    name: String,
    pub(crate) value: f64,
    min: f64,
    max: f64,
    step: f64,
    /// Whether a file of the user's has it.
    has_file: bool,
    #[serde(skip)]
    pub(crate) home: Home,
}

impl Slider {
    pub(crate) fn new(scenario: &Scenario, path: &str) -> Result<Slider, Error> {
        let param = TunedParam::new(scenario.clone(), path, ANY_VALUE.parse().ok())?;
        let value = param.current.ok_or_else(|| Error::usage(format!("`{path}` has no value")))?;
        let at = |tick: i64| param.value(tick).as_f64().unwrap_or_default();
        let (step, ends) = (at(1), if value == 0.0 { [0.0, 100.0] } else { [value / REACH, value * REACH] });
        let on_step = |end: f64| at(((end / step).round() as i64).clamp(*param.ticks.start(), *param.ticks.end()));
        Ok(Slider {
            path: path.to_owned(),
            owner: None,
            name: path.rsplit('.').next().unwrap_or_default().to_owned(),
            value,
            min: on_step(ends[0].min(ends[1])),
            max: on_step(ends[0].max(ends[1])),
            step,
            has_file: !matches!(param.home, Home::BuiltIn),
            home: param.home,
        })
    }
}

/// The main figures of each monster in the line-up, and then every `param`.
pub(crate) fn sliders(scenario: &Scenario) -> Result<Vec<Slider>, Error> {
    let fight = scenario.arena_without_player()?.start(1);
    let (battle, lineup) = (&fight.battle, &scenario.opening.lineup);
    let seated = battle.seats(Side::Monsters).iter().map(|id| battle[*id].template);
    let cast = seated.chain(lineup.waves().concat());
    let cast: IndexMap<_, _> = cast.map(|it| (battle.rules.key(it), battle.rules.name(it))).collect();
    let (main, stats) = (lineup.system().main_figures(), battle.rules.vocabulary().stats.iter());
    let own = ["hp"].into_iter().chain(stats.map(|stat| stat.name.as_str()).filter(|name| !POSITION.contains(name)));
    let figures = if main.is_empty() { own.collect() } else { main.to_vec() };

    let mut found = Vec::new();
    for (key, name) in cast {
        let each = figures.iter().filter_map(|figure| Slider::new(scenario, &format!("monsters.{key}.{figure}")).ok());
        let in_use = each.filter(|slider| slider.value != 0.0 || !main.is_empty());
        found.extend(in_use.map(|slider| Slider { owner: Some(name.to_owned()), ..slider }));
    }
    let params = scenario.game.program().params.keys();
    found.extend(params.filter_map(|name| Slider::new(scenario, &format!("params.{name}")).ok()));
    Ok(found)
}
