use std::fs;

use tempfile::TempDir;

use super::{line, sole};
use crate::pack::limits::{MAX_FILE_BYTES, MAX_FILES};
use crate::pack::{Diagnostic, PackFiles, PackFormat, read_text};

static FORMAT: PackFormat =
    PackFormat { section_files: &["battle.toml"], unplayed_files: &["audio.toml"], sections: &[] };

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let dir = tempfile::Builder::new().prefix("mon pâck ").tempdir().unwrap();
    for (path, bytes) in files {
        let path = dir.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    dir
}

fn refused(dir: &TempDir) -> Vec<Diagnostic> {
    PackFiles::read(dir.path(), &FORMAT).unwrap_err()
}

#[test]
fn only_played_files_are_read() {
    let played = ["pack.toml", "scripts/deep/a.lua", "tests/b.lua"];
    let others =
        ["audio.toml", "assets/a.lua", "scripts/._a.lua", "scripts/.git/a.lua", "scripts/a.lua~", "party.toml"];
    let files: Vec<(&str, &[u8])> =
        played.map(|path| (path, &b""[..])).into_iter().chain(others.map(|path| (path, &b"\xff"[..]))).collect();
    let (pack, warnings) = PackFiles::read(folder(&files).path(), &FORMAT).unwrap();
    assert_eq!(pack.files.keys().collect::<Vec<_>>(), played);
    assert_eq!(pack.lua("scripts").collect::<Vec<_>>(), [("scripts/deep/a.lua", "")]);
    assert!(warnings.is_empty() && pack.unplayed.contains("audio.toml"));
    assert_eq!(serde_json::from_str::<PackFiles>(&serde_json::to_string(&pack).unwrap()).unwrap(), pack);
}

#[test]
fn every_way_of_saving_text_reads_the_same() {
    let saved = "\u{feff}a = 'é'\r\nb = '竜'\r\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| saved.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for bytes in [saved.as_bytes(), &utf16(u16::to_le_bytes), &utf16(u16::to_be_bytes)] {
        assert_eq!(read_text(&folder(&[("f", bytes)]).path().join("f")).unwrap(), "a = 'é'\nb = '竜'\n");
    }
}

#[test]
fn bytes_that_are_not_text_are_named_with_their_line() {
    assert_eq!(line(sole(&refused(&folder(&[("pack.toml", b"a\r\nb\r\ncaf\xe9")])), "not valid UTF-8")), 3);
    assert_eq!(line(sole(&refused(&folder(&[("pack.toml", b"a\0=\0")])), "UTF-16 with no byte-order mark")), 1);
}

#[test]
fn a_misnamed_file_is_never_passed_over_in_silence() {
    for (path, words) in [
        ("Battle.toml", "wrong case / rename it to `battle.toml`"),
        ("Scripts/a.lua", "wrong case / rename it to `scripts`"),
        ("scripts/Boss.LUA", "wrong case / rename it to `Boss.lua`"),
        ("battle.toml.txt", "wrong extension / rename it to `battle.toml`"),
        ("tests/a.lua.txt", "wrong extension / rename it to `a.lua`"),
    ] {
        sole(&refused(&folder(&[(path, b"")])), words);
    }
    for (path, words) in
        [("battles.toml", "`battle.toml`?"), ("script/a.lua", "`scripts`?"), ("a.lua", "into `scripts/`")]
    {
        sole(&PackFiles::read(folder(&[(path, b"")]).path(), &FORMAT).unwrap().1, words);
    }
}

#[test]
fn limits_are_stated_when_passed() {
    sole(&refused(&folder(&[("pack.toml", &vec![b' '; MAX_FILE_BYTES + 1])])), "limit of 4 MiB");
    sole(&refused(&folder(&[("scripts/1/2/3/4/5/6/7/8/a.lua", b"")])), "limit of 8 folders");
    let names: Vec<String> = (0..=MAX_FILES).map(|n| format!("scripts/{n}.lua")).collect();
    let files: Vec<(&str, &[u8])> = names.iter().map(|name| (name.as_str(), &b""[..])).collect();
    sole(&refused(&folder(&files)), "limit of 2000 TOML and Lua files");
}

#[cfg(unix)]
#[test]
fn links_stay_inside_the_pack_and_pipes_are_not_opened() {
    let outside = folder(&[("a.lua", b"")]);
    let linked = |target: &std::path::Path, name: &str| {
        let dir = folder(&[("scripts/a.lua", b"")]);
        std::os::unix::fs::symlink(target, dir.path().join(name)).unwrap();
        dir
    };
    sole(&refused(&linked(&outside.path().join("a.lua"), "battle.toml")), "leads outside the pack");
    sole(&refused(&linked(outside.path(), "scripts/more")), "leads outside the pack");
    sole(&refused(&linked(".".as_ref(), "scripts/loop")), "a folder that holds it");
    sole(&refused(&linked("gone".as_ref(), "scripts/b.lua")), "does not exist");
    for (target, name, count) in [("a.lua", "scripts/b.lua", 2), ("gone", "scripts/.#a.lua", 1)] {
        assert_eq!(PackFiles::read(linked(target.as_ref(), name).path(), &FORMAT).unwrap().0.files.len(), count);
    }
    let dir = folder(&[]);
    assert!(std::process::Command::new("mkfifo").arg(dir.path().join("pack.toml")).status().unwrap().success());
    sole(&refused(&dir), "a pipe");
}

#[test]
fn a_built_in_pack_is_named_from_its_own_folder() {
    use include_dir::{Dir, DirEntry, File};
    const SCRIPTS: Dir<'_> = Dir::new("bog/scripts", &[DirEntry::File(File::new("bog/scripts/a.lua", b"a\r\n"))]);
    const BOG: Dir<'_> = Dir::new("bog", &[DirEntry::Dir(SCRIPTS), DirEntry::File(File::new("bog/README.md", b""))]);
    assert_eq!(PackFiles::embedded("bog", &BOG, &FORMAT), PackFiles::new("bog", [("scripts/a.lua", "a\n")]));
}
