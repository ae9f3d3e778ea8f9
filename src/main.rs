//! The `bosswright` command.

fn main() -> std::process::ExitCode {
    bosswright::main()
}
