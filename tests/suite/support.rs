//! Tiny packs on disk, and the real binary run on them.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use bosswright::{Game, Setup};
use serde_json::Value;
use tempfile::TempDir;

/// A sturdy, feeble monster on Gimard's base, with a boss fight of its own name.
pub const DUMMY: &str = r#"
[monsters.dummy]
base = { kind = "monster", id = 10 }
name = "Dummy"
hp = 60000
attack = 10
spells = []

[formations.dummy]
monsters = ["dummy"]

[bosses.dummy]
formation = "dummy"
"#;

/// A pack in a temporary folder.
pub struct Pack(TempDir);

impl Pack {
    /// A pack with nothing but a manifest.
    pub fn named(id: &str) -> Pack {
        let manifest = format!(
            "id = \"{id}\"\nname = \"Test\"\nversion = \"1.0.0\"\ndescription = \"d\"\nauthors = [\"a\"]\nlicense = \"MIT\"\n"
        );
        Pack(TempDir::new().unwrap()).file("pack.toml", manifest)
    }

    /// The pack `test`, with [`DUMMY`] and `lua` as `scripts/boss.lua`.
    pub fn scripted(lua: &str) -> Pack {
        Pack::named("test").file("battle.toml", DUMMY).file("scripts/boss.lua", lua)
    }

    pub fn file(self, path: &str, contents: impl AsRef<[u8]>) -> Pack {
        self.write(path, contents);
        self
    }

    /// Adds `text` to the end of a file.
    pub fn append(self, path: &str, text: &str) -> Pack {
        let before = std::fs::read_to_string(self.path().join(path)).unwrap_or_default();
        self.file(path, before + text)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// The folder, as an argument.
    pub fn arg(&self) -> &str {
        self.path().to_str().unwrap()
    }

    pub fn game(&self) -> Game {
        Game::load(self.path()).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Runs `bosswright COMMAND . ARGUMENTS` in the pack's folder.
    pub fn run(&self, command: &str, arguments: &[&str]) -> Ran {
        Ran::of(binary([command, "."].iter().chain(arguments)).current_dir(self.path()), "")
    }
}

/// What a run of the binary did.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// Runs `command` to its end, with `input` on stdin.
    pub fn of(command: &mut Command, input: &str) -> Ran {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_owned());
        let feeder = std::thread::spawn(move || _ = stdin.write_all(input.as_bytes()));
        let output = child.wait_with_output().unwrap();
        feeder.join().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn ok(self) -> Ran {
        assert_eq!(self.status, 0, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts the exit status, and that stderr holds each of `parts`.
    #[track_caller]
    pub fn fails(self, status: i32, parts: &[&str]) -> Ran {
        assert_eq!(self.status, status, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        for part in parts {
            assert!(self.stderr.contains(part), "stderr lacks {part:?}:\n{}", self.stderr);
        }
        self
    }

    /// Stdout as JSON Lines.
    pub fn json(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// The binary of this build or, so that slow tests can run a release build, the one that `BOSSWRIGHT` names.
pub fn binary(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let program = std::env::var_os("BOSSWRIGHT").unwrap_or(env!("CARGO_BIN_EXE_bosswright").into());
    let mut command = Command::new(program);
    command.args(arguments).env_remove("CLICOLOR_FORCE").env_remove("BOSSWRIGHT_CATALOG");
    command
}

pub fn run(arguments: &[&str]) -> Ran {
    Ran::of(&mut binary(arguments), "")
}

/// The events of one auto-played fight.
pub fn play(game: &Game, setup: &Setup, seed: u64) -> Vec<Value> {
    let mut fight = game.arena(setup).unwrap_or_else(|error| panic!("{error}")).start(seed);
    fight.play().unwrap_or_else(|error| panic!("{error}"));
    fight.events(0).collect()
}

/// A session's events, less those that only a session has.
pub fn without_hud(events: &[Value]) -> Vec<Value> {
    events.iter().filter(|event| event["event"] != "hud").cloned().collect()
}

pub fn of_kind<'a>(events: &'a [Value], kind: &str) -> Vec<&'a Value> {
    events.iter().filter(|event| event["event"] == kind).collect()
}

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The language and the text of each fenced block of a page of `docs`.
pub fn blocks(page: &str) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(checkout().join("docs").join(page)).unwrap().replace("\r\n", "\n");
    let fenced = text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    fenced.map(|(language, body)| (language.to_owned(), body.to_owned())).collect()
}

/// What the comment that opens a block says: the file that it belongs in.
pub fn heading(block: &str) -> &str {
    block.lines().next().unwrap().trim_start_matches(['#', '-', ' '])
}

/// The pack that others wrote. A test that needs it is `#[ignore]`d.
pub fn sample_pack() -> PathBuf {
    shared("real-packs/sample")
}

/// A path in the reference folder beside the checkout. A test that needs it is `#[ignore]`d.
pub fn shared(path: &str) -> PathBuf {
    let path = checkout().join("../shared").join(path);
    assert!(path.exists(), "this test needs {}", path.display());
    path
}

/// The data of each chart on a page that `--html` wrote.
pub fn charts_in(page: &str) -> Vec<Value> {
    let mut charts = Vec::new();
    for rest in page.split(" data-chart=\"").skip(1) {
        let escaped = rest.split('"').next().unwrap();
        charts.push(serde_json::from_str(&escaped.replace("&quot;", "\"")).unwrap());
    }
    charts
}
