//! `bosswright tune`

use clap::Args;
use indicatif::HumanCount;
use serde::Serialize;
use serde_json::Value;

use super::flags::{LevelFlag, PackFlags, PlayFlags};
use super::sim::running::{Reopener, Runner, ThreadsFlag, run_count};
use super::table::Column::Number;
use super::table::Table;
use super::terminal::{BOLD, DIM, Done, GREEN, PLAIN, Terminal};
use crate::analysis::sim::{
    Goal, Home, Line, Measure, Probe, Scenario, Span, TunedParam, Tuning, interval, percent, tune,
};
use crate::engine::Error;
use crate::pack::Diagnostic;

/// Find the value of one number that gives a wanted win rate, length, number of falls or HP left
#[derive(Args)]
#[command(after_help = "Examples:
  bosswright tune ember kiln_tyrant --level 20 --vary monsters.kiln_tyrant.hp --win 60
  bosswright tune ember kiln_tyrant --vary level --win 90 --within 10
  bosswright tune ember kiln_tyrant --vary monsters.kiln_tyrant.attack --hp-left 40 --player expert")]
pub(super) struct Tune {
    #[command(flatten)]
    pack: PackFlags,
    /// A boss, a formation, or monsters joined by commas
    fight: String,
    /// `level`, or a path as --set takes it: monsters.KEY.hp, params.NAME
    #[arg(long, value_name = "PATH")]
    vary: String,
    #[command(flatten)]
    goal: GoalFlags,
    /// How far from the goal will do [default: 5 percentage points, 0.5 rounds or 0.1 falls]
    #[arg(long, value_name = "N")]
    within: Option<String>,
    /// The values to search; a decimal point allows fractions [default: an eighth to eight times the present one]
    #[arg(long, value_name = "A..B", allow_hyphen_values = true)]
    range: Option<Span>,
    #[command(flatten)]
    level: LevelFlag,
    #[command(flatten)]
    play: PlayFlags,
    /// How many fights to play for each value
    #[arg(long, value_name = "N", default_value_t = 4000, value_parser = run_count())]
    runs: u64,
    #[command(flatten)]
    threads: ThreadsFlag,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
struct GoalFlags {
    /// The win rate to reach
    #[arg(long, value_name = "PERCENT", value_parser = wanted_share)]
    win: Option<f64>,
    /// The mean length of a fight to reach, won or not
    #[arg(long, value_name = "N", value_parser = amount)]
    rounds: Option<f64>,
    /// The mean number of heroes' falls a fight to reach
    #[arg(long, value_name = "N", value_parser = amount)]
    falls: Option<f64>,
    /// The mean share of its HP that the party should end with; a defeat leaves none
    #[arg(long, value_name = "PERCENT", value_parser = wanted_share)]
    hp_left: Option<f64>,
}

fn amount(written: &str) -> Result<f64, String> {
    let number = written.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or_else(|| "write a number, 0 or more".to_owned())
}

/// A figure of `measure` as what a value does, such as `wins 60.0%`.
fn worded(measure: Measure, figure: f64) -> String {
    match measure {
        Measure::WinRate => format!("wins {}", percent(figure)),
        Measure::Rounds => format!("lasts {figure:.2} rounds"),
        Measure::FallsPerFight => format!("gives {figure:.2} falls a fight"),
        Measure::HpLeft => format!("leaves {} of the party's HP", percent(figure)),
    }
}

fn result(measure: Measure, probe: &Probe) -> String {
    worded(measure, probe.mean(measure).mean.unwrap_or(0.0))
}

fn share(written: &str) -> Result<f64, String> {
    let percentage = written.trim_end_matches('%').parse().ok().filter(|number| (0.0..=100.0).contains(number));
    percentage.map(|number: f64| number / 100.0).ok_or_else(|| "write a number from 0 to 100".to_owned())
}

fn wanted_share(written: &str) -> Result<f64, String> {
    let rate = share(written)?;
    if rate > 0.0 && rate < 0.01 && !written.ends_with('%') {
        return Err(format!("this is a percentage; write {:.0}, or {written}% if you mean that", rate * 10_000.0));
    }
    Ok(rate)
}

/// How to keep the value.
#[derive(Serialize)]
struct Edit {
    /// What to do with `text`.
    action: String,
    source: Option<Line>,
    text: String,
}

#[derive(Serialize)]
struct Answer<'a> {
    vary: &'a str,
    player: &'a str,
    measure: Measure,
    goal: f64,
    current: Option<f64>,
    value: Option<&'a Value>,
    edit: Option<Edit>,
    #[serde(flatten)]
    tuning: &'a Tuning,
}

/// `line` with another default in its `param(name, number)`.
fn with_default(line: &str, name: &str, value: &Value) -> Option<String> {
    let quoted = ['"', '\''].map(|quote| format!("{quote}{name}{quote},"));
    let (front, rest) = line.split_at(quoted.iter().find_map(|quoted| Some(line.find(quoted)? + quoted.len()))?);
    let (default, back) = rest.split_once(')')?;
    default.trim().parse::<f64>().ok().map(|_| format!("{front} {value}){back}"))
}

impl Edit {
    fn new(tuned_param: &TunedParam, value: &Value) -> Edit {
        let key = tuned_param.path.rsplit('.').next().unwrap_or_default();
        let (action, place, text) = match &tuned_param.home {
            Home::Level => ("play it with".to_owned(), None, format!("--level {value}")),
            Home::BuiltIn => ("play it with".to_owned(), None, format!("--set {}={value}", tuned_param.path)),
            Home::Toml { place, is_written } => {
                let action = if *is_written { "change the value" } else { "add this to the table" };
                (action.to_owned(), Some(place), format!("{key} = {value}"))
            }
            Home::Param { name, place } => {
                let line = place.as_ref().and_then(|place| with_default(place.source_line.trim(), name, value));
                ("change the default".to_owned(), place.as_ref(), line.unwrap_or(format!("param({name:?}, {value})")))
            }
            Home::Script { declaration } => {
                (format!("in the script's `{declaration}`, write"), None, format!("{key} = {value}"))
            }
        };
        Edit { action, source: place.cloned().map(Line::from), text }
    }
}

impl Tune {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let varies_level = self.vary == "level";
        if varies_level && self.level.level.is_some() {
            return Err(Error::usage("`--vary level` chooses the level; bound it with --range, not --level").into());
        }
        let goal = self.goal()?;
        let mut setup = self.play.setup(&self.fight, self.level.level);
        setup.player = self.threads.player(setup.player.as_ref().map_or("auto", |player| player.name()))?.0;
        let scenario = Scenario::new(&self.pack.load()?, setup, false)?;
        let tuned_param = TunedParam::new(scenario.clone(), &self.vary, self.range)?;
        let noted = if varies_level { scenario.setup.clone().level(1) } else { scenario.setup.clone() };
        super::saving::print_notes(terminal, scenario.arena_without_player()?.assumptions(&noted));

        let runner = Runner::new(&self.threads, None);
        let tuning = tune(&runner.batch, &tuned_param, goal).map_err(|(value, halt)| {
            let level = value.as_u64().filter(|_| varies_level).and_then(|level| scenario.at_level(level as u8).ok());
            let mut reopener =
                Reopener::new(&self.pack.pack, &self.pack.changes, &self.play, level.as_ref().unwrap_or(&scenario));
            reopener.add("set", (!varies_level).then(|| format!("{}={value}", self.vary)));
            runner.explain(terminal, &reopener, halt)
        })?;
        runner.clear();

        let value = tuning.found.then_some(&tuning.nearest.value);
        let edit = value.map(|value| Edit::new(&tuned_param, value));
        let answer = Answer {
            vary: &self.vary,
            player: scenario.options.player_name(),
            measure: goal.measure,
            goal: goal.wanted,
            current: tuned_param.current,
            value,
            edit,
            tuning: &tuning,
        };
        let printed =
            if self.json { terminal.json(&answer) } else { answer.print(terminal, &scenario.options.played_by()) };
        if tuning.found { printed } else { Err(self.refusal(goal, &tuning).into()) }
    }

    fn goal(&self) -> Result<Goal, Error> {
        let GoalFlags { win, rounds, falls, hp_left } = self.goal;
        let goals = [
            (win, Measure::WinRate, "5"),
            (rounds, Measure::Rounds, "0.5"),
            (falls, Measure::FallsPerFight, "0.1"),
            (hp_left, Measure::HpLeft, "5"),
        ];
        let given = goals.into_iter().find_map(|(wanted, measure, within)| Some((wanted?, measure, within)));
        let (wanted, measure, within) = given.ok_or_else(|| Error::usage("give a goal, such as --win 60"))?;
        let within = self.within.as_deref().unwrap_or(within);
        let tolerance =
            if matches!(measure, Measure::WinRate | Measure::HpLeft) { share(within) } else { amount(within) };
        let tolerance = tolerance.map_err(|cause| Error::usage(format!("`--within {within}`: {cause}")))?;
        Ok(Goal { measure, wanted, tolerance, seed: self.play.start.seed, runs: self.runs })
    }

    fn refusal(&self, goal: Goal, Tuning { range: (low, high), nearest, tried, .. }: &Tuning) -> Diagnostic {
        let (value, result) = (&nearest.value, result(goal.measure, nearest));
        if tried.iter().any(|it| it.value == *value && goal.miss(it).abs() <= goal.tolerance) {
            return Diagnostic::error(format!("{value} met the goal in the search, but {result} on fresh seeds"))
                .help("raise --runs, so that luck counts for less, or accept more with --within");
        }
        let refusal = Diagnostic::error(format!(
            "the range {low}..{high} holds no value of `{}` that {}; the nearest is {value}, which {result}",
            self.vary,
            worded(goal.measure, goal.wanted),
        ));
        let is_crossed = tried.iter().any(|it| goal.miss(it) > 0.0) && tried.iter().any(|it| goal.miss(it) < 0.0);
        // Results that luck moves, and the value does not.
        let is_idle = |it: &Probe| {
            let has_spread = it.mean(goal.measure).error.map_or((1..it.runs).contains(&it.wins), |error| error > 0.0);
            has_spread && goal.miss(it) == goal.miss(&tried[0])
        };
        refusal.help(if tried.len() > 1 && tried.iter().all(is_idle) {
            "every value gives exactly the same; check that this fight uses the number"
        } else if is_crossed {
            "the result jumps past it; accept more with --within, or vary a finer number"
        } else {
            "try another --range or --level, or vary another number"
        })
    }
}

impl Answer<'_> {
    fn print(&self, terminal: &mut Terminal, player: &str) -> Done {
        let Tuning { range: (low, high), nearest, tried, .. } = self.tuning;
        let runs = HumanCount(nearest.runs);
        let now = self.current.map(|now| format!(", now {now}")).unwrap_or_default();
        let searched = format!("{now}; searched {low}..{high} with {runs} runs a value, played by {player}");
        terminal.spans(&[(BOLD, self.vary), (DIM, &searched)])?;
        let headings = ["value", "wins", "95% interval", "rounds", "falls", "HP left"];
        let mut table = Table::new(&headings.map(|heading| (heading, Number)));
        for probe in tried {
            let wins = [probe.value.to_string(), percent(probe.win_rate), interval(probe.win_rate_ci)];
            let means = [probe.rounds.shown(2), probe.falls_per_fight.shown(2), probe.hp_left.shown_in_percent()];
            table.row(wins.into_iter().chain(means));
        }
        table.print(terminal)?;
        let Some(Edit { action, source, text }) = &self.edit else { return Ok(()) };
        terminal.line("")?;
        // A fight is as short when the party is routed as when the boss is, so the win rate is always said.
        let wins = match self.measure {
            Measure::WinRate => String::new(),
            _ => format!(" and {}", result(Measure::WinRate, nearest)),
        };
        terminal.spans(&[
            (BOLD, &format!("{} {}", nearest.value, result(self.measure, nearest))),
            (
                PLAIN,
                &format!("{wins} ({}) on {runs} seeds that the search did not use.", interval(nearest.win_rate_ci)),
            ),
        ])?;
        match source {
            Some(source) => {
                terminal.line(format_args!("To keep it, {action} at {source}:"))?;
                terminal.styled(DIM, format_args!("  now   {}", source.text))?;
                terminal.styled(GREEN, format_args!("  write {text}"))
            }
            None => terminal.spans(&[(PLAIN, &format!("To keep it, {action} ")), (GREEN, text)]),
        }
    }
}
