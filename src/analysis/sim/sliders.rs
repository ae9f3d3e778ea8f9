//! The numbers of a fight or a route that are worth varying, each with a range to try.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::tuned_param::{is_written_number, range_around};
use super::{Home, Scenario, TunedParam};
use crate::battle::{Side, Template};
use crate::engine::route::Route;
use crate::engine::{Error, Setup};
use crate::script::{Entry, Program, WrittenBlock};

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

/// The entries of the skills that these monsters know, or that their scripts name. A plain attack is everybody's.
fn skills_of(program: &Program, monsters: impl Iterator<Item = Template>) -> Vec<&Entry> {
    let mut keys: IndexSet<&str> = IndexSet::new();
    for monster in monsters {
        let known = program.creature(monster).into_iter().flat_map(|creature| &creature.skills);
        keys.extend(known.map(|(key, _)| key.as_str()));
        keys.extend(program.listed_skills(monster));
        keys.extend(program.boss(monster).into_iter().flat_map(|boss| &boss.named_actions).map(String::as_str));
    }
    keys.shift_remove("attack");
    keys.into_iter().filter_map(|key| program.find_entry(&["skills"], key).filter(|skill| skill.key == key)).collect()
}

/// A slider for each number in a skill's formulas of damage and healing.
fn skill_sliders(scenario: &Scenario, skill: &Entry) -> Vec<Slider> {
    let program = scenario.game.program();
    let knows_the_skill = |template: &Template| {
        program.creature(*template).is_some_and(|hero| hero.skills.iter().any(|(key, _)| *key == skill.key))
    };
    let name = skill.title().unwrap_or(&skill.key);
    let is_shared = program.party_rules(skill.ruleset).heroes.iter().any(knows_the_skill);
    let owner = format!("The skill {name}{}", if is_shared { ", which a hero has too" } else { "" });

    let mut sliders = Vec::new();
    for value in skill.values.iter().filter(|value| value.value.is_number()) {
        let name = match value.path.split('.').collect::<Vec<&str>>()[..] {
            [amount @ ("damage" | "heal")] => amount.to_owned(),
            [amount @ ("damage" | "heal"), "base"] => format!("base {amount}"),
            [amount @ ("damage" | "heal"), whose, stat] => format!("{amount} × {whose}'s {stat}"),
            _ => continue,
        };
        if let Ok(slider) = Slider::new(scenario, &format!("skills.{}.{}", skill.key, value.path)) {
            sliders.push(Slider { owner: owner.clone(), name, ..slider });
        }
    }
    sliders
}

/// The main figures of each monster that the line-up has or summons, the `param`s that may bear on the fight, and the
/// formulas of those monsters' skills.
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
    for skill in skills_of(program, cast.keys().copied()) {
        sliders.extend(skill_sliders(scenario, skill).into_iter().map(|slider| (slider.path.clone(), slider)));
    }
    Ok(sliders.into_values().collect())
}

/// The sliders of each fight that is written for the route, once each.
pub(crate) fn route_sliders(route: &Route) -> Result<Vec<Slider>, Error> {
    let fights: IndexSet<String> =
        route.written_fights().into_iter().map(|lineup| route.game.world().name_of(lineup)).collect();
    let mut by_path = IndexMap::new();
    for fight in fights {
        for slider in sliders(&Scenario::new(&route.game, Setup::new(&fight), false)?)? {
            by_path.entry(slider.path.clone()).or_insert(slider);
        }
    }
    Ok(by_path.into_values().collect())
}
