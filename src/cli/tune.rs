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
use crate::game::Error;
use crate::pack::Diagnostic;
use crate::sim::{Goal, Home, Line, Scenario, Span, TunedParam, Tuning, interval, percent, tune};

/// Find the value of one number that gives a wanted win rate
#[derive(Args)]
#[command(after_help = "Examples:
  bosswright tune ember kiln_tyrant --level 20 --vary monsters.kiln_tyrant.hp --win 60
  bosswright tune ember kiln_tyrant --vary level --win 90 --within 10")]
pub(super) struct Tune {
    #[command(flatten)]
    pack: PackFlags,
    /// A boss, a formation, or monsters joined by commas
    fight: String,
    /// `level`, or a path as --set takes it: monsters.KEY.hp, params.NAME
    #[arg(long, value_name = "PATH")]
    vary: String,
    /// The win rate to reach
    #[arg(long, value_name = "PERCENT", value_parser = win_rate)]
    win: f64,
    /// How many percentage points from it will do
    #[arg(long, value_name = "POINTS", value_parser = share, default_value = "5")]
    within: f64,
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

fn share(written: &str) -> Result<f64, String> {
    let percentage = written.trim_end_matches('%').parse().ok().filter(|number| (0.0..=100.0).contains(number));
    percentage.map(|number: f64| number / 100.0).ok_or_else(|| "write a number from 0 to 100".to_owned())
}

fn win_rate(written: &str) -> Result<f64, String> {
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
        let scenario = Scenario::new(&self.pack.load()?, self.play.setup(&self.fight, self.level.level), false)?;
        let tuned_param = TunedParam::new(scenario.clone(), &self.vary, self.range)?;
        let noted = if varies_level { scenario.setup.clone().level(1) } else { scenario.setup.clone() };
        super::saving::print_notes(terminal, scenario.arena()?.assumptions(&noted));

        let runner = Runner::new(&self.threads, None)?;
        let goal = Goal { win_rate: self.win, tolerance: self.within, seed: self.play.start.seed, runs: self.runs };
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
        let answer =
            Answer { vary: &self.vary, goal: self.win, current: tuned_param.current, value, edit, tuning: &tuning };
        let printed = if self.json { terminal.json(&answer) } else { answer.print(terminal) };
        if tuning.found { printed } else { Err(self.refusal(&tuning).into()) }
    }

    fn refusal(&self, Tuning { range: (low, high), nearest, tried, .. }: &Tuning) -> Diagnostic {
        let is_crossed = tried.iter().any(|it| it.win_rate > self.win) && tried.iter().any(|it| it.win_rate < self.win);
        if tried.iter().any(|it| it.value == nearest.value && (it.win_rate - self.win).abs() <= self.within) {
            let (value, rate) = (&nearest.value, percent(nearest.win_rate));
            return Diagnostic::error(format!("{value} met the goal in the search, but wins {rate} on fresh seeds"))
                .help("raise --runs, so that luck counts for less, or accept more with --within");
        }
        let refusal = Diagnostic::error(format!(
            "the range {low}..{high} holds no value of `{}` that wins {}; the nearest is {}, which wins {}",
            self.vary,
            percent(self.win),
            nearest.value,
            percent(nearest.win_rate)
        ));
        let is_idle =
            tried.len() > 1 && tried.iter().all(|it| it.wins == tried[0].wins && (1..it.runs).contains(&it.wins));
        refusal.help(if is_idle {
            "every value wins exactly as often; check that this fight uses the number"
        } else if is_crossed {
            "the win rate jumps past it; accept more with --within, or vary a finer number"
        } else {
            "try another --range or --level, or vary another number"
        })
    }
}

impl Answer<'_> {
    fn print(&self, terminal: &mut Terminal) -> Done {
        let Tuning { range: (low, high), nearest, tried, .. } = self.tuning;
        let runs = HumanCount(nearest.runs);
        let now = self.current.map(|now| format!(", now {now}")).unwrap_or_default();
        terminal
            .spans(&[(BOLD, self.vary), (DIM, &format!("{now}; searched {low}..{high} with {runs} runs a value"))])?;
        let mut table = Table::new(&[("value", Number), ("wins", Number), ("95% interval", Number)]);
        tried.iter().for_each(|probe| {
            table.row([probe.value.to_string(), percent(probe.win_rate), interval(probe.win_rate_ci)])
        });
        table.print(terminal)?;
        let Some(Edit { action, source, text }) = &self.edit else { return Ok(()) };
        terminal.line("")?;
        terminal.spans(&[
            (BOLD, &format!("{} wins {}", nearest.value, percent(nearest.win_rate))),
            (PLAIN, &format!(" ({}) on {runs} seeds that the search did not use.", interval(nearest.win_rate_ci))),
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
