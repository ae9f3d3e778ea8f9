//! The numbers of one fight that are worth varying, each with a range to try.

use indexmap::IndexMap;
use serde::Serialize;

use super::tuned_param::{is_written_number, range_around};
use super::{Home, Scenario, TunedParam};
use crate::battle::{Side, Template};
use crate::engine::Error;
use crate::script::{Program, WrittenBlock};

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
    /// The name of the monster that the number belongs to, or else of a `param`'s file.
    owner: String,
    name: String,
    pub(crate) value: f64,
    min: f64,
    max: f64,
    step: f64,
    /// The least and the most that the number can be. `min` and `max` are only the ends of the slider.
    pub(crate) allowed: (f64, f64),
    /// If the number is a factor, the figure that it gives.
    product: Option<f64>,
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
            owner: String::new(),
            name: path.rsplit('.').next().unwrap_or_default().to_owned(),
            value,
            min: nearest_allowed(low),
            max: nearest_allowed(high),
            step,
            allowed: (value_at(*param.ticks.start()), value_at(*param.ticks.end())),
            product: None,
            home: param.home,
        })
    }
}

/// A figure that is written `{ mul = 1.5 }` gets a slider for its factor, so that it stays a factor.
fn figure_slider(scenario: &Scenario, key: &str, figure: &str) -> Result<Slider, Error> {
    let path = format!("monsters.{key}.{figure}");
    let outright = Slider::new(scenario, &path)?;
    let factor_path = format!("{path}.mul");
    if !is_written_number(&scenario.game, &factor_path) {
        return Ok(outright);
    }
    let factor = Slider::new(scenario, &factor_path)?;
    Ok(Slider { name: format!("{figure} ×"), product: Some(outright.value), ..factor })
}

/// Whether a fight's own list gives this entrant another `figure` than its creature has.
fn is_set_by_fight(program: &Program, entrant: Template, figure: &str) -> bool {
    let value = |template| program.creature(template).map(|creature| program.creature_figures(creature));
    let (Some(own), Some(declared)) = (value(entrant), value(program.original(entrant))) else { return false };
    own.get(figure) != declared.get(figure)
}

/// Whose a `param` is, judged by the `monster` blocks of the file that asks for it. `None` if that file has only other
/// fights' monsters.
fn owner_of_param(program: &Program, name: &str, cast: &IndexMap<Template, &str>) -> Option<String> {
    let Some(place) = program.param_place(name) else { return Some("Params".to_owned()) };
    let is_in_file = |block: &&WrittenBlock| block.place.as_ref().is_some_and(|own| own.file == place.file);
    let monsters: Vec<Template> =
        program.written_blocks.iter().filter(is_in_file).filter_map(|block| block.monster).collect();
    let name_in_cast = |monster: &Template| cast.iter().find(|(own, _)| program.original(**own) == *monster);
    match (&monsters[..], monsters.iter().find_map(name_in_cast)) {
        ([_, ..], None) => None,
        ([_], Some((_, name))) => Some((*name).to_owned()),
        _ => place.file.rsplit(['/', '\\']).next().map(str::to_owned),
    }
}

/// The main figures of each monster that the line-up has or summons, and then the `param`s that may bear on the fight.
pub(crate) fn sliders(scenario: &Scenario) -> Result<Vec<Slider>, Error> {
    let fight = scenario.arena_without_player()?.start(1);
    let battle = &fight.battle;
    let lineup = &scenario.opening.lineup;
    let program = scenario.game.program();
    let seated = battle.seats(Side::Monsters).iter().map(|id| battle[*id].template);
    let monsters = program.with_summons(seated.chain(lineup.waves().concat()));
    let cast: IndexMap<Template, &str> =
        monsters.iter().map(|monster| (*monster, battle.rules.name(*monster))).collect();

    // A game that names no main figures gets a slider for HP and for each stat that the monster uses.
    let mut figures = lineup.system().main_figures().to_vec();
    let names_main_figures = !figures.is_empty();
    if !names_main_figures {
        let stats = battle.rules.vocabulary().stats.iter().map(|stat| stat.name.as_str());
        figures.push("hp");
        figures.extend(stats.filter(|name| !POSITION.contains(name)));
    }

    let mut sliders: IndexMap<String, Slider> = IndexMap::new();
    for (monster, name) in &cast {
        for figure in figures.iter().filter(|figure| !is_set_by_fight(program, *monster, figure)) {
            if let Ok(slider) = figure_slider(scenario, battle.rules.key(*monster), figure)
                && (names_main_figures || slider.value != 0.0)
            {
                sliders.entry(slider.path.clone()).or_insert(Slider { owner: (*name).to_owned(), ..slider });
            }
        }
    }
    for name in program.params.keys() {
        if let Some(owner) = owner_of_param(program, name, &cast)
            && let Ok(slider) = Slider::new(scenario, &format!("params.{name}"))
        {
            sliders.insert(slider.path.clone(), Slider { owner, ..slider });
        }
    }
    Ok(sliders.into_values().collect())
}
