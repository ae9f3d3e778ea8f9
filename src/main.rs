//! The `bosswright` command.

/// A fight makes many small allocations, and a Lua ruleset thousands.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    bosswright::main()
}
