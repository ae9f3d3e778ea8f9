//! Builds Luau here and not in `mlua-sys`, so that every way of installing gets the same compiler flags.

use std::path::PathBuf;
use std::{env, fs};

/// Luau's internal assertions double the interpreter's work. A debug build still has them.
const NO_ASSERTIONS: &str = "-DNDEBUG";
/// A fused multiply and subtract would make `%` on fractions differ between processors. MSVC never fuses by default.
const NO_FUSING: &str = "-ffp-contract=off";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Cargo does not know that these folders are embedded in the binary.
    println!("cargo::rerun-if-changed=lua");
    println!("cargo::rerun-if-changed=packs");
    println!("cargo::rerun-if-changed=templates");
    println!("cargo::rerun-if-env-changed=LUAU_CXXFLAGS");

    let no_fusing = if env::var("TARGET")?.ends_with("msvc") { "" } else { NO_FUSING };
    // Scripts spend most of their time in Luau, so it is always optimised, and fully in a release.
    let optimisation = match env::var("OPT_LEVEL")?.as_str() {
        _ if env::var("TARGET")?.ends_with("msvc") => "-O2",
        "0" | "1" => "-O1",
        _ => "-O3",
    };
    let flags = format!("{optimisation} {} {NO_ASSERTIONS} {no_fusing}", env::var("LUAU_CXXFLAGS").unwrap_or_default());
    // The first line is the flags, and the rest is what to link. It saves a build each time that a script is edited.
    let record = PathBuf::from(env::var("OUT_DIR")?).join("luau-link.txt");
    if !fs::read_to_string(&record).is_ok_and(|text| text.lines().next() == Some(&flags)) {
        fs::write(&record, "")?;
        fs::write(&record, format!("{flags}\n{}", build_luau(&flags)))?;
    }
    for line in fs::read_to_string(&record)?.lines().skip(1) {
        println!("{line}");
    }
    Ok(())
}

/// Gives Cargo's instructions to link it.
#[expect(unsafe_code, reason = "`luau0-src` takes its flags from the environment alone")]
fn build_luau(flags: &str) -> String {
    // SAFETY: the build script has no other thread yet.
    unsafe { env::set_var("LUAU_CXXFLAGS", flags) };
    let built = luau0_src::Build::new().use_longjmp(false).build();
    // `mlua` comes after this crate on the linker's command line, where GNU ld would no longer search an archive.
    let libraries = built.libs().iter().map(|name| format!("cargo::rustc-link-lib=static:+whole-archive={name}\n"));
    format!("cargo::rustc-link-search=native={}\n{}", built.lib_dir().display(), libraries.collect::<String>())
}
