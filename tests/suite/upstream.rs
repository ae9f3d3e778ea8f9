//! Packs as upstream's tools write them and as its engine judges them.

use std::fs;
use std::path::Path;

use bosswright::{Game, Loader, Setup};
use serde_json::Value;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::mutation::Mutator;
use crate::support::{DUMMY, Pack, Ran, binary, of_kind, play, run, sample_pack};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n....";
const PHASE: &str = "[[monsters.dummy.script.phases]]\n";

fn dummy(more: &str) -> Pack {
    Pack::named("test").file("battle.toml", format!("{DUMMY}{more}"))
}

/// Each finding of `check`, as `severity: message`.
fn findings(pack: &Pack, flags: &[&str]) -> Vec<String> {
    let report = pack.run("check", &[flags, &["--json"]].concat()).json().remove(0);
    let said = |it: &Value| format!("{}: {}", it["severity"].as_str().unwrap(), it["message"].as_str().unwrap());
    report["diagnostics"].as_array().unwrap().iter().map(said).collect()
}

#[track_caller]
fn assert_finds(found: &[String], severity: &str, wanted: &[&str]) {
    let found = Vec::from_iter(found.iter().filter(|finding| finding.starts_with(severity)));
    for words in wanted {
        assert!(found.iter().any(|finding| finding.contains(words)), "no {words:?} in {found:#?}");
    }
    assert_eq!(found.len(), wanted.len(), "{found:#?}");
}

/// For the tables at each path, where `*` is any key or index: what a serialiser writes for the keys left out.
const DEFAULTS: [(&str, &str); 16] = [
    ("monsters.*", "drop = {}\nsteal = {}\nmp = {}"),
    ("monsters.*.script", "target = 'random'\nimmune = []\nphases = []\nenrage = { when = {}, moves = [] }"),
    ("monsters.*.script.last_stand", "line = ''"),
    ("monsters.*.script.phases.*", "when = {}\nline = ''\nsummon = []\nmoves = []\nmusic = {}\nflash = {}\ntint = {}"),
    (
        "monsters.*.script.phases.*.moves.*",
        "weight = 1\nhits = 1\ncooldown = 0\ncharge = false\nignore_mp = false\ncharge_line = ''\ncharge_sound = {}",
    ),
    ("formations.*", "label = ''\nscripted = false\nwaves = []\nstage = { scene = '', tint = [] }"),
    ("encounters.*", "retail_weight = 0\nsteps = []"),
    ("encounters.*.formations.*", "weight = 1"),
    ("bosses.*", "once = false\nno_escape = true\nreward_items = []\nreward_gold = 0\nintro = ''\noutro = ''"),
    ("xp_curve", "bands = []\nlevels = []"),
    ("arts.*", "description = ''\ncommands = ''\nap = 0\nrider = {}\nlearn = { requires = { bosses = [] } }"),
    ("arts.*.segments.*", "power = []\nbeats = []"),
    ("spells.*", "description = ''\ngrowth = 0\nstatus = {}\ncharacters = []\ntarget = ''"),
    ("spells.*.learn", "capture = ''\nitem = ''\nrequires = {}"),
    (
        "items.*",
        "characters = []\npassives = []\nset = ''\neffect = {}\nattack = 0\nudf = 0\nall_party = false\nfield = true\nbattle = true",
    ),
    ("lines.*", "speaker = ''\nchoices = []"),
];

fn spell_out(value: &mut toml::Value, path: &[&str], defaults: &toml::Table) {
    match (value, path) {
        (toml::Value::Table(table), []) => {
            defaults.iter().for_each(|(key, default)| _ = table.entry(key).or_insert(default.clone()));
        }
        (toml::Value::Table(table), [step, rest @ ..]) => {
            let inner = table.iter_mut().filter(|(key, _)| *step == "*" || key == step);
            inner.for_each(|(_, value)| spell_out(value, rest, defaults));
        }
        (toml::Value::Array(items), ["*", rest @ ..]) => items.iter_mut().for_each(|it| spell_out(it, rest, defaults)),
        _ => {}
    }
}

#[track_caller]
fn assert_same_when_spelt_out(folder: &Path, fights: &[&str]) {
    let spelt = Pack::named("spelt");
    for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let mut top = toml::Value::Table(fs::read_to_string(file.path()).unwrap().parse().unwrap());
        for (path, defaults) in DEFAULTS {
            spell_out(&mut top, &Vec::from_iter(path.split('.')), &defaults.parse().unwrap());
        }
        spelt.write(file.file_name().to_str().unwrap(), toml::to_string(&top).unwrap());
    }
    let summary = |ran: Ran| ran.ok().stdout.rsplit(": ").next().unwrap().to_owned();
    assert_eq!(summary(spelt.run("check", &[])), summary(run(&["check", folder.to_str().unwrap()])));
    let games = [Game::load(folder).unwrap(), spelt.game()];
    for fight in fights {
        let [plain, spelt] = games.each_ref().map(|game| play(game, &Setup::new(*fight).level(50), 3));
        assert_eq!(plain, spelt, "{fight}");
    }
}

#[test]
fn a_pack_with_every_default_spelt_out_plays_the_same() {
    let script = format!(
        "[monsters.dummy.script.last_stand]\n{PHASE}moves = [{{ attack = 0 }}, {{ spell = 0x25 }}]\n{PHASE}when.round = 2\n"
    );
    let pack = dummy(&script).file("items.toml", "[items.tea]\nname = 'Tea'\neffect = { kind = 'cure_all' }");
    assert_same_when_spelt_out(pack.path(), &["dummy"]);
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn so_does_the_sample_pack() {
    let sample = sample_pack();
    assert_same_when_spelt_out(&sample, &["cinder_warden", "iron_regent"]);
}

#[test]
fn an_empty_label_is_the_key_but_some_empty_values_mean_something() {
    let battle = "[monsters.imp]\nbase = { kind = 'monster', id = 10 }\nhp = 1\nscript.last_stand.line = ''\n\
        [formations.den]\nlabel = ''\nmonsters = ['imp']\n\
        [[encounters]]\nscene = 'bylon'\nformations = []\nretail_weight = 1";
    let progression = "xp_curve = { kind = 'banded', bands = [] }\nlevel_rewards = [{ level = 2, items = [] }]";
    let pack = Pack::named("test").file("battle.toml", battle).file("progression.toml", progression);
    assert_eq!(findings(&pack, &[]), [""; 0]);
    assert_eq!(pack.run("list", &["formations", "--json"]).ok().json()[0]["name"], "den");
    assert_eq!(of_kind(&play(&pack.game(), &Setup::new("den"), 1), "banner").len(), 1, "the last stand");
    let shown = |flags: &[&str]| pack.run("show", &[&["imp"], flags].concat()).ok().stdout;
    assert_ne!(shown(&[]), shown(&["--set", "monsters.imp.spells=[]"]));
    assert_finds(&findings(&pack, &["--set", "monsters.imp.spels=[]"]), "error", &["unknown key `spels`"]);
}

#[test]
fn weights_reach_a_u32_and_what_one_draw_cannot_reach_is_a_warning() {
    let moves = "moves = [{ attack = 0, weight = 4294967295 }, { attack = 0, hits = 2, weight = 4294967295 }]\n";
    let table = "[[encounters]]\nscene = 'bylon'\nretail_weight = 4294967295\n\
        formations = [{ formation = 'dummy', weight = 4294967295 }]";
    let pack = dummy(&format!("{PHASE}{moves}{table}"));
    let wanted =
        ["moves[0]` takes the total", "moves[1]` is never drawn", "formations[0]` takes", "retail_weight` is never"];
    assert_finds(&findings(&pack, &[]), "warning", &wanted);
    let asked =
        Ran::of(binary(["repl", pack.arg(), "dummy"]).env("NO_COLOR", "1"), "fight:play { rounds = 1 }\n:why dummy\n");
    assert!(asked.stdout.contains("> weight 4294967295") && asked.stdout.contains("from 0..8589934589"), "{asked:?}");
    assert!(pack.run("walk", &["bylon", "--steps", "130", "--level", "99"]).ok().stdout.contains("dummy"));
    pack.run("check", &["--set", "encounters[0].retail_weight=4294967296"]).fails(1, &["nothing over 4294967295"]);

    let lua = |first: u32| {
        let moves = format!("{{ attack = 0, weight = {first} }}, {{ attack = 0, hits = 2 }}");
        findings(&Pack::scripted(&format!("monster 'dummy' {{ phases = {{ {{ moves = {{ {moves} }} }} }} }}")), &[])
    };
    assert_eq!(lua(32767), [""; 0]);
    assert_finds(&lua(32768), "warning", &["has an entry that is never drawn"]);
    assert_finds(&lua(u32::MAX), "warning", &["as if its weight were 32768", "never drawn"]);
}

#[test]
fn check_warns_of_an_empty_name_a_clamped_figure_and_a_scene_with_no_rate() {
    let more = format!(
        "reward_items = [{{ item = 0x79, count = 100 }}]\n{PHASE}speed = 40000\nmoves = [{{ attack = 0 }}]\n\
        [monsters.imp]\nbase = {{ kind = 'monster', id = 4 }}\nname = ''\nhp = 65536\nmp = 65535\nattack.mul = 9000\n\
        [[encounters]]\nscene = 'bilon'\nformations = [{{ formation = 'dummy' }}]"
    );
    let pack = dummy(&more).file("progression.toml", "xp_curve = { kind = 'scaled', mul = 2 }");
    let wanted = [
        "name` is empty",
        "hp: 65536 is clamped to 65535",
        "is clamped to 16383",
        "is 40000, which is clamped to 32766",
        "is 100, which is clamped to 99",
        "clamped to 9999999",
        "no retail rate",
    ];
    assert_finds(&findings(&pack, &["--upstream"]), "warning", &wanted);
    pack.run("check", &[]).ok();
}

#[test]
fn upstream_refuses_what_plain_check_lets_by() {
    let utf16 = Vec::from_iter("\u{feff}xp_mul = 2".encode_utf16().flat_map(u16::to_le_bytes));
    let items = "[items.tea]\nname = 'Thé'\neffect = { kind = 'cure_all' }\n\
        [[shops]]\nid = 'a'\nname = 'A'\nstock = ['tea', 'tae', { item = 1, requires.bosses = ['nobody'] }]";
    let script = "line = ''\nsound = { kind = 'sound', id = 'gong' }\nmusic = { kind = 'track', id = 'dirge' }\n\
        moves = [{ spell = 0x25, hits = 1 }]";
    let pack = dummy(&format!("intro = 'hello'\n{PHASE}when = {{}}\n{script}"))
        .append("pack.toml", "cover = 'front.jpg'\nmin_engine = 'soon'")
        .file("progression.toml", utf16)
        .file("dialog.toml", "[lines.a]\ntext = 'Olé'")
        .file("items.toml", items)
        .file("audio.toml", "[sounds.gong]")
        .file("maps/a.toml", "a = ")
        .file("scripts/a.lua", "")
        .file("notes/run.SH", "")
        .file("game.iso", "")
        .file("assets/a.jpg", "")
        .file("assets/b.png", "text")
        .file("assets/c.txt", vec![b' '; (8 << 20) + 1]);
    pack.run("check", &[]).ok();
    let wanted = [
        "`cover` is not a PNG",
        "`min_engine` is not",
        "progression.toml` is UTF-16",
        "lines.a.text` holds 'é'",
        "unknown item `tae`",
        "unknown boss `nobody`",
        "points into `cutscenes.toml`",
        "`dirge`, which `audio.toml` lacks",
        "line` is empty",
        "hits` needs `attack`",
        "invalid TOML",
        "a.lua` is Lua",
        "run.SH` is a program",
        "game.iso` is named like",
        "a.jpg` is not a type",
        "b.png` is not a PNG",
        "limit of 8 MiB",
    ];
    let found = findings(&pack, &["--upstream"]);
    assert_finds(&found, "error", &wanted);
    assert_finds(&found, "warning", &["name` holds 'é'"]);
}

#[test]
fn upstream_takes_what_its_editor_writes_and_wants_the_cover() {
    let pack = dummy(&format!("{PHASE}summon = []\nwhen = {{}}\nmoves = [{{ attack = 0, charge = false }}]"))
        .append("pack.toml", "cover = 'assets/front.png'");
    let flags = ["--upstream", "--set", "formations.dummy.label=''"];
    pack.run("check", &flags).fails(1, &["`cover` names a file that the pack does not have"]);
    pack.write("assets/front.png", [PNG, &vec![0; 1 << 20]].concat());
    pack.run("check", &flags).fails(1, &["`cover` is over 1 MiB"]);
    pack.write("assets/front.png", PNG);
    assert_eq!(findings(&pack, &flags), [""; 0]);
    run(&["check", "ember", "--upstream"]).fails(1, &["is Lua"]);
}

/// A file's path, its method, the bytes that it should give, and the bytes that are stored.
type Entry<'a> = (&'a str, u8, &'a [u8], &'a [u8]);

/// A bundle without its trailer, laid out by hand.
fn body(entries: &[Entry]) -> Vec<u8> {
    let mut bytes = [&b"LXPACK\x1a\n\x01\0\0\0"[..], &(entries.len() as u32).to_le_bytes()].concat();
    for (path, method, raw, stored) in entries {
        bytes.extend((path.len() as u16).to_le_bytes().into_iter().chain([*method, 0]));
        bytes.extend([raw, stored].into_iter().flat_map(|it| (it.len() as u32).to_le_bytes()));
        bytes.extend(Sha256::digest(raw).iter().chain(path.as_bytes()));
    }
    bytes.extend(entries.iter().flat_map(|entry| entry.3));
    bytes
}

fn sealed(body: &[u8]) -> Vec<u8> {
    [body, &Sha256::digest(body)[..]].concat()
}

fn load(bytes: &[u8]) -> Result<Game, String> {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("a.lxpack");
    fs::write(&file, bytes).unwrap();
    Loader::new(file).load().map_err(|error| error.to_string())
}

fn bundled(pack: &Pack) -> Vec<u8> {
    pack.run("bundle", &["--out", "a.lxpack"]).ok();
    fs::read(pack.path().join("a.lxpack")).unwrap()
}

#[test]
fn a_bundle_has_the_formats_layout_and_the_same_bytes_each_time() {
    // Too short to shrink, so each is stored.
    let manifest = b"id='a'\nname=\"B\"\nversion='1.2.3'";
    let files: [(&str, &[u8]); 5] = [
        ("LICENSE", b"x"),
        ("assets/a/b.ogg", b"OggS"),
        ("audio.toml", b""),
        ("maps/m.toml", b"#"),
        ("pack.toml", manifest),
    ];
    let pack = files.iter().fold(Pack::named("a"), |pack, (path, bytes)| pack.file(path, bytes));
    let pack = pack.file("my.save", "private").file("assets/.DS_Store", "");
    let expected = sealed(&body(&files.map(|(path, bytes)| (path, 0, bytes, bytes))));
    assert_eq!([bundled(&pack), bundled(&pack)], [expected.clone(), expected]);
    assert!(pack.run("bundle", &["--out", "a.lxpack"]).stderr.contains("my.save"));
    pack.run("bundle", &["--out", "my.save"]).fails(1, &["is not a bundle, so it was left alone"]);
    pack.run("bundle", &["--out", "b.lxpack", "--set", "xp_mul=2"]).fails(2, &["--set"]);
    pack.write("battle.toml", "oops");
    pack.run("bundle", &["--out", "b.lxpack"]).fails(1, &["invalid TOML"]);
    assert!(!pack.path().join("b.lxpack").exists());
}

#[cfg(unix)]
#[test]
fn a_bundle_takes_nothing_from_outside_its_folder() {
    let (pack, outside) = (dummy(""), Pack::named("outside"));
    std::os::unix::fs::symlink(outside.path(), pack.path().join("assets")).unwrap();
    pack.run("bundle", &["--out", "a.lxpack"]).fails(1, &["leads outside the pack"]);
}

#[test]
fn a_bundle_loads_wherever_a_folder_does() {
    let pack = Pack::scripted("monster 'dummy' { on_turn = function() print('packed') end }");
    pack.write("battle.toml", DUMMY.replace("60000", "3000"));
    bundled(&pack);
    let cli =
        |line: &str| Ran::of(binary(line.split(' ')).current_dir(pack.path()), "print(fight.round)\n").ok().stdout;
    let played = cli("fight . dummy --level 5 --json --record r.replay");
    assert!(played.contains("packed"));
    assert_eq!(cli("fight a.lxpack dummy --level 5 --json"), played);
    assert_eq!(cli("fight retail dummy --level 5 --json --with a.lxpack"), played);
    assert_eq!(cli("repl a.lxpack dummy"), cli("repl . dummy"));
    cli("replay r.replay --against a.lxpack");
    cli("sim . dummy --runs 2 --vs a.lxpack");
    cli("bundle a.lxpack --out b.lxpack");
    assert_eq!(fs::read(pack.path().join("b.lxpack")).unwrap(), bundled(&pack));
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn a_bundle_of_the_sample_plays_the_same_bytes_as_its_folder() {
    let sample = sample_pack();
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("sample.lxpack");
    let packs = [sample.to_str().unwrap(), file.to_str().unwrap()];
    run(&["bundle", packs[0], "--out", packs[1]]).ok();
    let [plain, packed] =
        packs.map(|pack| run(&["fight", pack, "cinder_warden", "--level", "50", "--json"]).ok().stdout);
    assert_eq!(plain, packed);
}

#[test]
fn a_bad_bundle_is_refused_by_name() {
    let stored = |path| -> Entry { (path, 0, b"a", b"a") };
    let sound = body(&[stored("a")]);
    let patched = |at: usize, bytes: &[u8]| sealed(&[&sound[..at], bytes, &sound[at + bytes.len()..]].concat());
    let mut many = body(&["1", "2", "3", "4", "5", "6", "7", "8", "9"].map(stored));
    (0..9).for_each(|n| many[20 + 45 * n..][..4].copy_from_slice(&(64u32 << 20).to_le_bytes()));
    // One DEFLATE block that holds `ab` as it is.
    let ab = b"\x01\x02\0\xfd\xffab";
    let cases = [
        (b"PK\x03\x04".to_vec(), "is not a bundle"),
        (sealed(&sound)[..20].to_vec(), "cut short"),
        (sealed(&sound)[..70].to_vec(), "checksum does not match"),
        (patched(8, &[2]), "unsupported version 2"),
        (patched(10, &[1]), "unknown flags"),
        (patched(12, &[1, 64]), "limit of 16384 files"),
        (patched(18, &[2]), "unknown method"),
        (patched(20, &[255; 4]), "limit of 64 MiB"),
        (sealed(&many), "limit of 512 MiB"),
        (sealed(&[&sound[..], b"!"].concat()), "left over"),
        (sealed(&body(&[stored("b"), stored("a")])), "out of order"),
        (sealed(&body(&[stored("a"), stored("a")])), "repeated"),
        (sealed(&body(&[("a", 0, b"a", b"b")])), "`a` does not match"),
        (sealed(&body(&[("a", 1, b"", ab)])), "`a` does not match"),
        (sealed(&body(&[("a", 1, b"ab", &[&ab[..], b"!"].concat())])), "`a` does not match"),
        (sealed(&body(&[("a", 1, b"ab", ab), ("b", 1, b"", b"\x03\0")])), "pack.toml` is missing"),
    ];
    let long = "a".repeat(256);
    let paths = ["", "/a", "../a", "a/./b", "a\\b", "c:a", "a\0", &long]
        .map(|path| (sealed(&body(&[(path, 0, b"", b"")])), "bad path"));
    for (bytes, words) in cases.into_iter().chain(paths) {
        let error = load(&bytes).err().unwrap();
        assert!(error.contains(words) && error.contains("a.lxpack"), "wanted {words:?} in {error}");
    }
}

#[test]
fn a_damaged_bundle_is_refused_or_holds_the_same_files() {
    let sound = bundled(&dummy(""));
    let (mut random, mut refused) = (Mutator::new(13), 0);
    for _ in 0..400 {
        let mut damaged = sound[..sound.len() - 32].to_vec();
        let at = random.below(damaged.len());
        match random.below(4) {
            0 => damaged.truncate(at),
            1 => damaged.insert(at, random.below(256) as u8),
            _ => damaged[at] ^= 1 << random.below(8),
        }
        assert!(load(&[&damaged, &sound[sound.len() - 32..]].concat()).is_err());
        // A fresh trailer lets the damage reach the later checks. Only a path, or a spare bit, can pass them.
        match load(&sealed(&damaged)) {
            Ok(game) => assert!(game.monster("dummy").is_ok() || !damaged.windows(11).any(|it| it == b"battle.toml")),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 360, "{refused}");
}

#[test]
fn a_super_and_a_chain_show_a_banner_that_is_no_cue() {
    let art = "character = 'vahn'\nsegments = [{ art = 0x27 }]";
    let arts = format!(
        "[arts.jab]\n{art}\nname = 'Jab'\ncommands = 'RRR'\n[arts.end]\n{art}\nname = 'End'\n\
        [arts.poke]\n{art}\nname = 'Poke'\ncommands = 'LL'\n[chains.c]\ncharacter = 'vahn'\narts = ['jab']\nfinisher = 'end'"
    );
    let pack = dummy("").file("arts.toml", arts);
    let log = |arrows: &str, flags: &[&str]| {
        let input = format!(
            "vahn:set {{ ap = 100 }}\nfight:order('vahn', {{ arts = '{arrows}' }})\nfight:play {{ rounds = 1 }}\n"
        );
        let ask = "print('saw', noa:saw('SUPER'), #fight:events { event = 'banner' })\n";
        let mut command = binary([&["repl", pack.arg(), "dummy", "--level", "99"], flags].concat());
        let said = Ran::of(&mut command, &(input + ask)).ok().stdout;
        assert!(said.contains("saw\tfalse\t0"), "{said}");
        let mut from_vahn = said.lines().skip_while(|line| !line.trim_start().starts_with("Vahn: "));
        (from_vahn.next().unwrap().to_owned(), from_vahn.next().unwrap().trim() == "* SUPER")
    };
    for (arrows, name, has_banner) in [
        ("UDUUUDU", "Tri-Somersault", true),
        ("RRR", "Jab + End", true),
        ("LL", "Poke", false),
        ("Vahn\\'s Craze", "Craze", false),
    ] {
        let (action, shown) = log(arrows, &[]);
        assert!(action.contains(name) && shown == has_banner, "{action}: {shown}");
    }
}
