//! `bosswright tune`

use clap::Args;
use clap::builder::ArgPredicate;
use indicatif::HumanCount;
use serde::Serialize;
use serde_json::Value;

use super::flags::{LevelFlag, PackFlags, PlayFlags, PlayedPartyFlags};
use super::sim::reopener::Reopener;
use super::sim::running::{Runner, ThreadsFlag, run_count};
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
    #[command(flatten)]
    played_party: PlayedPartyFlags,
    /// How many fights to play for each value [default: 4000, or 500 with --arriving]
    #[arg(long, value_name = "N", value_parser = run_count(), hide_default_value = true)]
    #[arg(default_value_t = 4000, default_value_if("arriving", ArgPredicate::IsPresent, "500"))]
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
    #[arg(long, value_name = "PERCENT", value_parser = parse_wanted_share)]
    win: Option<f64>,
    /// The mean length of a fight to reach, won or not
    #[arg(long, value_name = "N", value_parser = parse_amount)]
    rounds: Option<f64>,
    /// The mean number of heroes' falls a fight to reach
    #[arg(long, value_name = "N", value_parser = parse_amount)]
    falls: Option<f64>,
    /// The mean share of its HP that the party should end with; a defeat leaves none
    #[arg(long, value_name = "PERCENT", value_parser = parse_wanted_share)]
    hp_left: Option<f64>,
}

fn parse_amount(written: &str) -> Result<f64, String> {
    match written.parse::<f64>() {
        Ok(number) if number.is_finite() && number >= 0.0 => Ok(number),
        _ => Err("write a number, 0 or more".to_owned()),
    }
}

/// Reads a percentage, with or without its `%`, as a fraction.
fn parse_share(written: &str) -> Result<f64, String> {
    match written.trim_end_matches('%').parse::<f64>() {
        Ok(percentage) if (0.0..=100.0).contains(&percentage) => Ok(percentage / 100.0),
        _ => Err("write a number from 0 to 100".to_owned()),
    }
}

/// Like [`parse_share`], but refuses `0.6`, which was probably meant as 60%.
fn parse_wanted_share(written: &str) -> Result<f64, String> {
    let share = parse_share(written)?;
    if share > 0.0 && share < 0.01 && !written.ends_with('%') {
        return Err(format!("this is a percentage; write {:.0}, or {written}% if you mean that", share * 10_000.0));
    }
    Ok(share)
}

/// Words for what a value does, such as `wins 60.0%`.
fn describe_figure(measure: Measure, figure: f64) -> String {
    match measure {
        Measure::WinRate => format!("wins {}", percent(figure)),
        Measure::Rounds => format!("lasts {figure:.2} rounds"),
        Measure::FallsPerFight => format!("gives {figure:.2} falls a fight"),
        Measure::HpLeft => format!("leaves {} of the party's HP", percent(figure)),
    }
}

fn describe_probe(measure: Measure, probe: &Probe) -> String {
    describe_figure(measure, probe.mean(measure).mean.unwrap_or(0.0))
}

/// The change that would keep the value that was found. `tune` only prints it, and writes no file.
#[derive(Serialize)]
struct Edit {
    /// What to do with `text`.
    action: String,
    source: Option<Line>,
    text: String,
}

/// What `tune` prints, as text or as JSON.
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

/// `line` with `value` as the default in its `param("name", number)`, or `None` if the line has no such call.
fn with_default(line: &str, name: &str, value: &Value) -> Option<String> {
    let spellings = [format!("\"{name}\","), format!("'{name}',")];
    let default_start = spellings.iter().find_map(|spelling| Some(line.find(spelling)? + spelling.len()))?;
    let (before, rest) = line.split_at(default_start);
    let (old_default, after) = rest.split_once(')')?;
    let is_plain_number = old_default.trim().parse::<f64>().is_ok();
    if is_plain_number { Some(format!("{before} {value}){after}")) } else { None }
}

impl Edit {
    fn new(tuned_param: &TunedParam, value: &Value) -> Edit {
        let key = tuned_param.path.rsplit('.').next().unwrap_or_default();
        let (action, place, text) = match &tuned_param.home {
            Home::Level => ("play it with".to_owned(), None, format!("--level {value}")),
            Home::BuiltIn => ("play it with".to_owned(), None, format!("--set {}={value}", tuned_param.path)),
            Home::Toml { place, is_written: true } if place.cell.is_some() => {
                ("change the value".to_owned(), Some(place), value.to_string())
            }
            Home::Toml { place, is_written: false } if place.cell.is_some() => {
                let key_path = tuned_param.path.splitn(4, '.').last().unwrap_or_default();
                (format!("add `{key_path}` to the row"), Some(place), value.to_string())
            }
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
        let mut setup = self.played_party.apply_to(self.play.setup(&self.fight, self.level.level));
        if varies_level && setup.has_played_party() {
            return Err(Error::usage("a party from --save or --arriving has its own level; vary another number").into());
        }
        // The player is chosen again so that an expert searches on the threads that `--threads` allows.
        let player_name = setup.player.as_ref().map_or("auto", |player| player.name());
        setup.player = self.threads.player(player_name)?.0;
        let scenario = Scenario::new(&self.pack.load()?, setup, false)?;
        let tuned_param = TunedParam::new(scenario.clone(), &self.vary, self.range)?;

        let mut noted_setup = scenario.setup.clone();
        if varies_level {
            // Naming any level spares the note on which level was assumed.
            noted_setup.level = Some(1);
        }
        super::saving::print_notes(terminal, scenario.arena_without_player()?.assumptions(&noted_setup));

        let runner = Runner::new(&self.threads, None);
        let tuning = tune(&runner.batch, &tuned_param, goal)
            .map_err(|stopped| runner.explain(terminal, &self.reopener(&scenario, &stopped.value), stopped.halt))?;
        runner.clear();

        let value = if tuning.found { Some(&tuning.nearest.value) } else { None };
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

    /// Opens a fight of `scenario` in which the varied number has this `value`.
    fn reopener(&self, scenario: &Scenario, value: &Value) -> Reopener {
        if self.vary == "level" {
            let at_level = value.as_u64().and_then(|level| scenario.at_level(level as u8).ok());
            return Reopener::new(&self.pack, &self.play, at_level.as_ref().unwrap_or(scenario));
        }
        let mut reopener = Reopener::new(&self.pack, &self.play, scenario);
        reopener.add_change(&format!("{}={value}", self.vary));
        reopener
    }

    fn goal(&self) -> Result<Goal, Error> {
        let (measure, wanted, default_within) = match self.goal {
            GoalFlags { win: Some(wanted), .. } => (Measure::WinRate, wanted, "5"),
            GoalFlags { rounds: Some(wanted), .. } => (Measure::Rounds, wanted, "0.5"),
            GoalFlags { falls: Some(wanted), .. } => (Measure::FallsPerFight, wanted, "0.1"),
            GoalFlags { hp_left: Some(wanted), .. } => (Measure::HpLeft, wanted, "5"),
            _ => return Err(Error::usage("give a goal, such as --win 60")),
        };
        let within = self.within.as_deref().unwrap_or(default_within);
        let tolerance = match measure {
            Measure::WinRate | Measure::HpLeft => parse_share(within),
            Measure::Rounds | Measure::FallsPerFight => parse_amount(within),
        };
        let tolerance = tolerance.map_err(|cause| Error::usage(format!("`--within {within}`: {cause}")))?;
        Ok(Goal { measure, wanted, tolerance, seed: self.play.start.seed, runs: self.runs })
    }

    /// Says why no value was found, and what to try.
    fn refusal(&self, goal: Goal, tuning: &Tuning) -> Diagnostic {
        let Tuning { range: (low, high), nearest, tried, .. } = tuning;
        let value = &nearest.value;
        let result = describe_probe(goal.measure, nearest);
        if tried.iter().any(|probe| probe.value == *value && goal.miss(probe).abs() <= goal.tolerance) {
            return Diagnostic::error(format!("{value} met the goal in the search, but {result} on fresh seeds"))
                .help("raise --runs, so that luck counts for less, or accept more with --within");
        }
        let is_any_above = tried.iter().any(|probe| goal.miss(probe) > 0.0);
        let is_any_below = tried.iter().any(|probe| goal.miss(probe) < 0.0);
        let advice = if value_has_no_effect(goal, tried) {
            "every value gives exactly the same; check that this fight uses the number"
        } else if is_any_above && is_any_below {
            "the result jumps past it; accept more with --within, or vary a finer number"
        } else {
            "try another --range or --level, or vary another number"
        };
        let refusal = Diagnostic::error(format!(
            "the range {low}..{high} holds no value of `{}` that {}; the nearest is {value}, which {result}",
            self.vary,
            describe_figure(goal.measure, goal.wanted),
        ));
        refusal.help(advice)
    }
}

/// Whether every value gave exactly the same figure, although that figure differs from seed to seed.
fn value_has_no_effect(goal: Goal, tried: &[Probe]) -> bool {
    let differs_by_seed = |probe: &Probe| match probe.mean(goal.measure).error {
        Some(error) => error > 0.0,
        None => probe.wins > 0 && probe.wins < probe.runs,
    };
    tried.len() > 1 && tried.iter().all(|probe| differs_by_seed(probe) && goal.miss(probe) == goal.miss(&tried[0]))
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
            table.row([
                probe.value.to_string(),
                percent(probe.win_rate),
                interval(probe.win_rate_ci),
                probe.rounds.shown(2),
                probe.falls_per_fight.shown(2),
                probe.hp_left.shown_in_percent(),
            ]);
        }
        table.print(terminal)?;

        let Some(Edit { action, source, text }) = &self.edit else { return Ok(()) };
        terminal.line("")?;
        let headline = format!("{} {}", nearest.value, describe_probe(self.measure, nearest));
        // A fight is as short when the party is routed as when the boss is, so the win rate is always said.
        let wins = match self.measure {
            Measure::WinRate => String::new(),
            _ => format!(" and {}", describe_probe(Measure::WinRate, nearest)),
        };
        let detail = format!("{wins} ({}) on {runs} seeds that the search did not use.", interval(nearest.win_rate_ci));
        terminal.spans(&[(BOLD, &headline), (PLAIN, &detail)])?;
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
