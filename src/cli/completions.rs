//! `bosswright completions`: a shell's completion script.

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command};
use clap_complete::Shell;

use super::terminal::{Done, Terminal};
use crate::games::KNOWN_GAMES;

const PLAYERS: [&str; 3] = ["novice", "auto", "expert"];

/// `command`, with the names to offer for each pack and player. It is for the script alone, since a real command line
/// takes other values too.
fn with_suggestions(command: Command, packs: &[&'static str]) -> Command {
    let suggest = |argument: Arg| match argument.get_id().as_str() {
        "pack" if argument.is_positional() => argument.value_parser(PossibleValuesParser::new(packs)),
        "player" => argument.value_parser(PLAYERS),
        _ => argument,
    };
    command.mut_args(suggest).mut_subcommands(|subcommand| with_suggestions(subcommand, packs))
}

pub(super) fn print(shell: Shell, command: Command, terminal: &mut Terminal) -> Done {
    let packs = KNOWN_GAMES.built_in_pack_names();
    let mut bytes = Vec::new();
    clap_complete::generate(shell, &mut with_suggestions(command, &packs), "bosswright", &mut bytes);
    let mut script = String::from_utf8_lossy(&bytes).into_owned();
    let packs = packs.join(" ");
    match shell {
        // With a list of values, zsh would no longer offer folders.
        Shell::Zsh => {
            let packs_or_files = format!(":_alternative \"packs:built-in pack:({packs})\" files:folder:_files'");
            script = script.replace(&format!(":({packs})'"), &packs_or_files);
        }
        // The script for fish has no values for a positional argument.
        Shell::Fish => script += &format!("complete -c bosswright -n \"not __fish_use_subcommand\" -a \"{packs}\"\n"),
        _ => {}
    }
    terminal.line(script.trim_end())
}
