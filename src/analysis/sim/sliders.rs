//! The numbers of one fight that are worth varying, each with a range to try.

use indexmap::IndexMap;
use serde::Serialize;

use super::tuned_param::range_around;
use super::{Home, Scenario, TunedParam};
use crate::battle::Side;
use crate::engine::Error;

/// A slider reaches this factor below and above the present value.
const REACH: f64 = 3.0;
/// Wide enough that only a figure's own bounds narrow it.
const ANY_VALUE: &str = "-1000000000000..1000000000000";
/// The stats that say where an actor stands, which get no slider.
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
    /// Whether the number is written in a file of the user's.
    has_file: bool,
    #[serde(skip)]
    pub(crate) home: Home,
}

impl Slider {
    pub(crate) fn new(scenario: &Scenario, path: &str) -> Result<Slider, Error> {
        let param = TunedParam::new(scenario.clone(), path, ANY_VALUE.parse().ok())?;
        let value = param.current.ok_or_else(|| Error::usage(format!("`{path}` has no value")))?;
        let value_at = |tick: i64| param.value(tick).as_f64().unwrap_or_default();
        let step = value_at(1);
        let nearest_allowed = |wanted: f64| {
            let tick = (wanted / step).round() as i64;
            value_at(tick.clamp(*param.ticks.start(), *param.ticks.end()))
        };
        let (low, high) = if value == 0.0 { (0.0, 100.0) } else { range_around(value, REACH) };
        Ok(Slider {
            path: path.to_owned(),
            owner: None,
            name: path.rsplit('.').next().unwrap_or_default().to_owned(),
            value,
            min: nearest_allowed(low),
            max: nearest_allowed(high),
            step,
            has_file: !matches!(param.home, Home::BuiltIn),
            home: param.home,
        })
    }
}

/// The main figures of each monster in the line-up, and then every `param`.
pub(crate) fn sliders(scenario: &Scenario) -> Result<Vec<Slider>, Error> {
    let fight = scenario.arena_without_player()?.start(1);
    let battle = &fight.battle;
    let lineup = &scenario.opening.lineup;
    let seated = battle.seats(Side::Monsters).iter().map(|id| battle[*id].template);
    let mut names_by_key = IndexMap::new();
    for template in seated.chain(lineup.waves().concat()) {
        names_by_key.insert(battle.rules.key(template), battle.rules.name(template));
    }

    // A game that names no main figures gets a slider for HP and for each stat that the monster uses.
    let mut figures = lineup.system().main_figures().to_vec();
    let names_main_figures = !figures.is_empty();
    if !names_main_figures {
        let stats = battle.rules.vocabulary().stats.iter().map(|stat| stat.name.as_str());
        figures.push("hp");
        figures.extend(stats.filter(|name| !POSITION.contains(name)));
    }

    let mut sliders = Vec::new();
    for (key, name) in names_by_key {
        for figure in &figures {
            if let Ok(slider) = Slider::new(scenario, &format!("monsters.{key}.{figure}"))
                && (names_main_figures || slider.value != 0.0)
            {
                sliders.push(Slider { owner: Some(name.to_owned()), ..slider });
            }
        }
    }
    for name in scenario.game.program().params.keys() {
        if let Ok(slider) = Slider::new(scenario, &format!("params.{name}")) {
            sliders.push(slider);
        }
    }
    Ok(sliders)
}
