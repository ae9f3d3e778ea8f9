//! What the commands that play many fights share: threads, the progress bar and Ctrl-C.

use std::sync::atomic::Ordering;
use std::sync::{Arc, LazyLock};

use clap::Args;
use clap::builder::RangedU64ValueParser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::reopener::Reopener;
use crate::analysis::player;
use crate::analysis::runner::Workers;
use crate::analysis::sim::{Batch, Halt};
use crate::cli::flags::PlayerFlag;
use crate::cli::terminal::{Failure, Terminal};
use crate::engine::Error;
use crate::script::Cancel;

const MAX_RUNS: u64 = 1_000_000_000_000;
const MAX_THREADS: i64 = 1024;
/// What a shell reports for a process that Ctrl-C ended.
const EXIT_INTERRUPTED: i32 = 130;

static INTERRUPTED: LazyLock<Cancel> = LazyLock::new(Cancel::default);

/// The parser of `--runs`.
pub(in crate::cli) fn run_count() -> RangedU64ValueParser {
    clap::value_parser!(u64).range(1..=MAX_RUNS)
}

#[derive(Args)]
pub(in crate::cli) struct ThreadsFlag {
    /// How many threads play; it never changes the result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
}

impl ThreadsFlag {
    /// The player of this name, who searches on these threads if it searches at all.
    pub(in crate::cli) fn player(&self, name: &str) -> Result<PlayerFlag, Error> {
        player::named(name, self.threads).map(PlayerFlag)
    }
}

/// A count of the fights played, which shows only when stderr is a terminal.
pub(in crate::cli) struct Progress(ProgressBar);

impl Progress {
    /// `runs` is how many will be played in all, if that is known.
    pub(in crate::cli) fn new(runs: Option<u64>) -> Progress {
        let (bar, template) = match runs {
            Some(runs) => (ProgressBar::new(runs), "{bar:40} {human_pos} of {human_len} runs, {eta} left"),
            None => (ProgressBar::no_length().with_message("searching"), "{spinner} {msg}, {human_pos} runs so far"),
        };
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        Progress(bar.with_style(style).with_finish(ProgressFinish::AndClear))
    }

    /// The threads that `flag` asks for, which count their fights on this bar and stop at Ctrl-C.
    pub(in crate::cli) fn workers(&self, flag: &ThreadsFlag) -> Workers {
        let bar = self.0.clone();
        Workers {
            threads: flag.threads,
            cancel: INTERRUPTED.clone(),
            on_progress: Some(Arc::new(move |runs| bar.inc(runs))),
        }
    }

    /// Says what a search is doing now.
    pub(in crate::cli) fn show_stage(&self, stage: &'static str) {
        self.0.set_message(stage);
    }

    /// Takes the count off the screen while `print` writes.
    pub(in crate::cli) fn make_room_for<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }

    pub(in crate::cli) fn clear(&self) {
        self.0.finish_and_clear();
    }
}

/// A batch with its progress bar.
pub(in crate::cli) struct Runner {
    pub(in crate::cli) batch: Batch,
    progress: Progress,
}

impl Runner {
    /// `runs` is as for [`Progress::new`].
    pub(in crate::cli) fn new(flag: &ThreadsFlag, runs: Option<u64>) -> Runner {
        let progress = Progress::new(runs);
        Runner { batch: Batch::new(progress.workers(flag)), progress }
    }

    /// The first Ctrl-C lets the fights in progress end, and a second ends the process.
    pub(in crate::cli) fn stop_at_ctrl_c(terminal: &mut Terminal) {
        let handled = ctrlc::set_handler(|| {
            let is_second_press = INTERRUPTED.swap(true, Ordering::Relaxed);
            if is_second_press {
                std::process::exit(EXIT_INTERRUPTED);
            }
        });
        if let Err(error) = handled {
            terminal.note(format_args!("note: Ctrl-C will give no report: {error}"));
        }
    }

    pub(in crate::cli) fn is_interrupted() -> bool {
        INTERRUPTED.load(Ordering::Relaxed)
    }

    pub(in crate::cli) fn clear(&self) {
        self.progress.clear();
    }

    /// Reports why a batch stopped, and how to open the fight that stopped it.
    pub(in crate::cli) fn explain(&self, terminal: &mut Terminal, reopener: &Reopener, halt: Halt) -> Failure {
        self.clear();
        let Some(seed) = halt.seed else { return halt.error.into() };
        terminal.report_error(&halt.error);
        terminal.note(format_args!(
            "note: seed {seed} is the first that fails; open it with\n  {}",
            reopener.command(seed)
        ));
        Failure::Reported
    }
}
