//! `bosswright test`

use std::path::PathBuf;

use clap::Args;

use super::flags::PackFlags;
use super::terminal::{Done, Failure, GREEN, PLAIN, RED, Terminal};
use crate::analysis::command_line::shell_word;
use crate::engine::FileKind;
use crate::session::{Answer, Request, Session, TestResult};
use crate::text::counted;

const LCOV: FileKind = FileKind {
    noun: "an LCOV report",
    recognises: |text| text.starts_with("TN:") && text.trim_end().ends_with("end_of_record"),
};

/// Run a pack's tests/*.lua
#[derive(Args)]
#[command(after_help = "Example:\n  bosswright test my-pack \"below half\"")]
pub(super) struct Test {
    #[command(flatten)]
    pack: PackFlags,
    /// Run only the tests whose name or file holds this text
    filter: Option<String>,
    /// Print each test's result as JSON, one a line
    #[arg(long)]
    json: bool,
    /// Write which lines of the pack's scripts ran, as LCOV
    #[arg(long, value_name = "FILE")]
    coverage: Option<PathBuf>,
}

impl Test {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let mut session = Session::new(self.pack.loader())?;
        let results = if let Some(file) = &self.coverage {
            let output = terminal.claim(file, LCOV)?;
            let (results, report) = session.run_tests_with_coverage(self.filter.as_deref())?;
            output.write(&report)?;
            results
        } else {
            let reply = session.request(Request::Test { filter: self.filter.clone() });
            let Answer::Tests(results) = reply.answer? else { return Ok(()) };
            results
        };
        let total = results.len();
        let passed = results.iter().filter(|result| result.passed).count();
        for result in results {
            self.print_result(result, terminal)?;
        }
        if !self.json {
            let summary = format!("{}: {passed} passed, {} failed", counted(total, "test"), total - passed);
            terminal.styled(if passed == total { GREEN } else { RED }, summary)?;
        }
        if passed == total { Ok(()) } else { Err(Failure::Reported) }
    }

    fn print_result(&self, mut result: TestResult, terminal: &mut Terminal) -> Done {
        if let Some(fault) = &mut result.error
            && let Some((round, seed)) = result.last_fight
        {
            let pack = shell_word(&self.pack.pack.display().to_string());
            let command = format!("bosswright repl {pack} --test {}", shell_word(&result.test));
            fault.help = Some(format!("its fight stood at round {round}, seed {seed}; open it with `{command}`"));
        }
        if self.json {
            return terminal.json(&result);
        }
        let verdict = if result.passed { (GREEN, "ok    ") } else { (RED, "FAILED") };
        terminal.spans(&[verdict, (PLAIN, &format!(" {}: {}", result.file, result.test))])?;
        for line in &result.output {
            terminal.note(line);
        }
        if let Some(fault) = &result.error {
            terminal.report(fault);
        }
        Ok(())
    }
}
