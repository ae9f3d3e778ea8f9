//! `bosswright test`

use clap::Args;
use serde_json::json;

use super::flags::PackFlags;
use super::terminal::{Done, Failure, GREEN, PLAIN, RED, Terminal};
use crate::game::{ArenaOptions, Error, LuaDriver};
use crate::pack::Diagnostic;
use crate::text::counted;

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
}

impl Test {
    pub(super) fn run(self, terminal: &mut Terminal) -> Done {
        let (driver, console) = LuaDriver::open(&self.pack.load()?, ArenaOptions::default())?;
        let is_wanted =
            |text: &str| self.filter.as_ref().is_none_or(|filter| text.to_lowercase().contains(&filter.to_lowercase()));
        let mut results = Vec::new();
        for (file, path) in console.test_files() {
            let names = console.test_names(file).unwrap_or_else(|fault| {
                results.push(self.tell(terminal, &path, "(loading the file)", Some(&fault), &[]));
                Vec::new()
            });
            for (number, name) in names.iter().enumerate().filter(|(_, name)| is_wanted(name) || is_wanted(&path)) {
                console.take_output();
                let fault = console.run_test(file, number).err();
                let last_fight = driver.clear().filter(|_| fault.is_some());
                let fault = fault.map(|fault| match &last_fight {
                    Some(fight) => fault.help(format!(
                        "its fight stood at round {}, seed {}; open it with `bosswright repl {} --test {name:?}`",
                        fight.round(),
                        fight.seed,
                        self.pack.pack.display()
                    )),
                    None => fault,
                });
                results.push(self.tell(terminal, &path, name, fault.as_ref(), &console.take_output()));
            }
        }
        let results = results.into_iter().collect::<Result<Vec<bool>, _>>()?;
        let failed = results.iter().filter(|passed| !**passed).count();
        if let Some(filter) = self.filter.as_ref().filter(|_| results.is_empty()) {
            return Err(Error::from(Diagnostic::error(format!("no test matches `{filter}`"))).into());
        } else if !self.json {
            let summary =
                format!("{}: {} passed, {failed} failed", counted(results.len(), "test"), results.len() - failed);
            terminal.styled(if failed == 0 { GREEN } else { RED }, summary)?;
        }
        if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
    }

    /// Prints one test's result, and gives whether it passed.
    fn tell(
        &self,
        terminal: &mut Terminal,
        file: &str,
        name: &str,
        fault: Option<&Diagnostic>,
        output: &[String],
    ) -> Result<bool, Failure> {
        if self.json {
            terminal.json(
                &json!({ "file": file, "test": name, "passed": fault.is_none(), "error": fault, "output": output }),
            )?;
        } else {
            let verdict = if fault.is_none() { (GREEN, "ok    ") } else { (RED, "FAILED") };
            terminal.spans(&[verdict, (PLAIN, &format!(" {file}: {name}"))])?;
            output.iter().for_each(|line| terminal.note(line));
            fault.inspect(|fault| terminal.report(fault));
        }
        Ok(fault.is_none())
    }
}
