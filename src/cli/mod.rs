//! Arguments and terminal output. Results go to stdout, and everything else to stderr.
//!
//! Each command is one file, with a struct of its flags and a `run`:
//!
//! ```text
//! bosswright fight ember twins --level 20   ->  fight::Fight { .. }.run(terminal)
//! ```

mod bundle;
mod check;
mod completions;
mod eject;
mod fight;
mod flags;
mod html;
mod import;
mod list;
mod narrate;
mod new;
mod player_save;
mod playtest;
mod repl;
mod replay;
mod review;
mod saving;
mod serve;
mod show;
mod sim;
mod solve;
#[cfg(feature = "studio")]
mod studio;
mod table;
mod terminal;
mod test;
mod tune;
mod walk;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::terminal::Terminal;

/// Write RPG bosses in Lua or TOML, play and rewind them, and see whether they are fair.
#[derive(Parser)]
#[command(
    version,
    after_help = "PACK is a folder, a .lxpack bundle or a built-in name: retail (no pack), ember or realm."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    New(new::New),
    Check(check::Check),
    Bundle(bundle::Bundle),
    List(list::List),
    Show(show::Show),
    Fight(fight::Fight),
    Walk(walk::Walk),
    Eject(eject::Eject),
    Test(test::Test),
    Repl(repl::Repl),
    #[cfg(feature = "studio")]
    Studio(studio::Studio),
    Replay(replay::Replay),
    Serve(serve::Serve),
    Sim(sim::Sim),
    Tune(tune::Tune),
    Solve(solve::Solve),
    Review(review::Review),
    Playtest(playtest::Playtest),
    Import(import::Import),
    Export(player_save::Export),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  bosswright completions bash > ~/.local/share/bash-completion/completions/bosswright"
    )]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

/// Runs the command line.
pub fn main() -> ExitCode {
    let terminal = &mut Terminal::new();
    let done = match Arguments::parse().command {
        Command::New(command) => command.run(terminal),
        Command::Check(command) => command.run(terminal),
        Command::Bundle(command) => command.run(terminal),
        Command::List(command) => command.run(terminal),
        Command::Show(command) => command.run(terminal),
        Command::Fight(command) => command.run(terminal),
        Command::Walk(command) => command.run(terminal),
        Command::Eject(command) => command.run(terminal),
        Command::Test(command) => command.run(terminal),
        Command::Repl(command) => command.run(terminal),
        #[cfg(feature = "studio")]
        Command::Studio(command) => command.run(terminal),
        Command::Replay(command) => command.run(terminal),
        Command::Serve(command) => command.run(terminal),
        Command::Sim(command) => command.run(terminal),
        Command::Tune(command) => command.run(terminal),
        Command::Solve(command) => command.run(terminal),
        Command::Review(command) => command.run(terminal),
        Command::Playtest(command) => command.run(terminal),
        Command::Import(command) => command.run(terminal),
        Command::Export(command) => command.run(terminal),
        Command::Completions { shell } => completions::print(shell, Arguments::command(), terminal),
    };
    terminal.finish(done)
}
