//! What every command shares, and the README's claims.

use std::process::Stdio;

use crate::support::{Pack, Ran, binary, checkout, of_kind, run};

fn page(path: &str) -> String {
    std::fs::read_to_string(checkout().join(path)).unwrap()
}

fn commands() -> Vec<String> {
    let help = run(&["--help"]).ok().stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").map(str::to_owned).collect()
}

#[test]
fn the_readmes_command_plays_a_scripted_boss() {
    let readme = page("README.md");
    let line = readme.lines().find_map(|line| line.strip_prefix("cargo run -- ")).unwrap();
    let arguments: Vec<&str> = line.split('#').next().unwrap().split_whitespace().collect();
    let told = run(&arguments).ok().stdout;
    assert!(told.contains("reacts") && told.contains("Victory"), "{told}");
}

#[test]
fn the_readmes_boss_changes_phase_and_strikes_back() {
    let readme = page("README.md");
    let lua = readme.split("```lua").nth(1).unwrap().split("```").next().unwrap();
    let events = Pack::named("readme").file("scripts/boss.lua", lua).run("fight", &["Zeto", "--json"]).ok().json();
    assert_eq!(of_kind(&events, "phase").len(), 2);
    assert!(of_kind(&events, "action").iter().any(|action| action["reaction"] == true));
}

#[test]
fn the_readme_lists_every_page_and_no_link_is_broken() {
    let pages = std::fs::read_dir(checkout().join("docs")).unwrap();
    let pages = pages.map(|page| format!("docs/{}", page.unwrap().file_name().to_str().unwrap()));
    let pages: Vec<String> = pages.filter(|path| path.ends_with(".md")).collect();
    for path in &pages {
        assert!(page("README.md").contains(&format!("({path})")), "{path}");
    }
    for path in pages.iter().map(String::as_str).chain(["README.md"]) {
        let text = page(path);
        let links = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for link in links.filter(|link| !link.starts_with("http") && !link.contains(' ')) {
            assert!(checkout().join(path).with_file_name(link).exists(), "{path} links to {link}");
        }
    }
}

#[test]
fn every_command_has_an_example_and_a_row_in_the_manual() {
    assert!(commands().len() >= 14);
    for command in commands() {
        assert!(run(&[&command, "--help"]).ok().stdout.contains(&format!("bosswright {command} ")), "{command}");
        assert!(run(&[&command, "--help"]).stdout.contains("Example"), "{command}");
        assert!(page("docs/commands.md").contains(&format!("| `{command} ")), "{command}");
    }
}

#[test]
fn each_set_in_the_manual_is_accepted() {
    let manual = page("docs/commands.md");
    let sets: Vec<&str> = manual.lines().filter_map(|line| line.strip_prefix("--set ")).collect();
    assert_eq!(sets.len(), 5);
    for set in sets {
        run(&["check", "ember", "--with", "realm", "--set", set.trim_matches('\'')]).ok();
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_the_built_in_packs_and_the_players() {
    let script = run(&["completions", "bash"]).ok().stdout;
    let complete = |words: &str| {
        let ask = format!(
            "COMP_WORDS=(bosswright {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _bosswright bosswright ${{COMP_WORDS[COMP_CWORD]}} ${{COMP_WORDS[COMP_CWORD - 1]}}; echo ${{COMPREPLY[*]}}"
        );
        let folder = tempfile::TempDir::new().unwrap();
        std::fs::write(folder.path().join("ask.sh"), format!("{script}\n{ask}")).unwrap();
        String::from_utf8(std::process::Command::new("bash").arg(folder.path().join("ask.sh")).output().unwrap().stdout)
    };
    assert_eq!(complete("review emb").unwrap(), "ember\n");
    assert_eq!(complete("sim ember --player nov").unwrap(), "novice\n");
}

#[test]
fn completions_name_the_commands() {
    let script = run(&["completions", "fish"]).ok().stdout;
    assert!(commands().iter().all(|command| script.contains(command)));
}

#[test]
fn no_color_wins_over_forced_colour() {
    let fight = || binary(["fight", "ember", "kiln_tyrant"]);
    let forced = Ran::of(fight().env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"), "").ok();
    let plain = Ran::of(fight().env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1"), "").ok();
    assert!(forced.stdout.contains('\x1b') && forced.stderr.contains('\x1b'));
    assert!(!plain.stdout.contains('\x1b') && !plain.stderr.contains('\x1b'));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    for arguments in [&["fight", "ember", "gauntlet", "--json"][..], &["list", "retail"], &["completions", "bash"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = binary(arguments).stdout(writer).stderr(Stdio::null()).status().unwrap();
        assert_eq!(status.code(), Some(0), "{arguments:?}");
    }
}

#[test]
fn a_packs_text_stays_text_on_the_terminal_and_in_compiled_lua() {
    const NASTY: &str = r#""\u001b[2J\u009b ]] \" \\ \r\n--[[ é""#;
    let battle = format!(
        "[monsters.imp]\nbase = {{ kind = \"monster\", id = 10 }}\nname = {NASTY}\nhp = 900\n\
         [[monsters.imp.script.phases]]\nline = \"hiss\"\nsound = {{ kind = \"sound\", id = \"chime\" }}\n\
         moves = [{{ attack = 0, charge = true }}]\n[formations.den]\nlabel = {NASTY}\nmonsters = [\"imp\"]\n"
    );
    let pack =
        Pack::named("nasty").file("battle.toml", battle).file("dialog.toml", format!("lines.hiss.text = {NASTY}"));
    let runs: [(&str, &[&str]); 7] = [
        ("check", &[]),
        ("list", &[]),
        ("show", &["imp"]),
        ("fight", &["den"]),
        ("fight", &["den", "--json"]),
        ("sim", &["den", "--runs", "3"]),
        ("eject", &["imp"]),
    ];
    for (command, arguments) in runs {
        let ran = pack.run(command, arguments).ok();
        assert!(!(ran.stdout + &ran.stderr).contains(['\x1b', '\u{9b}', '\r']), "{command} {arguments:?}");
    }
    let events = pack.run("fight", &["den", "--json"]).json();
    assert!(of_kind(&events, "banner")[0]["text"].as_str().unwrap().contains("]] \" \\"));
    pack.write("scripts/imp.lua", pack.run("eject", &["imp"]).stdout);
    assert_eq!(pack.run("fight", &["den", "--json"]).ok().json(), events);
}

#[test]
fn a_folder_with_spaces_and_accents_plays_the_same_fight() {
    let parent = tempfile::tempdir().unwrap();
    let fights = ["plain", "mes modèles 竜"].map(|name| {
        let folder = parent.path().join(name).join("lair");
        run(&["new", folder.to_str().unwrap()]).ok();
        run(&["sim", folder.to_str().unwrap(), "--runs", "5", "--json"]).ok().json()[0]["actions"].clone()
    });
    assert!(fights[0].is_u64() && fights[0] == fights[1]);
}

#[test]
fn columns_line_up_after_wide_characters() {
    let monster =
        |key, name| format!("[monsters.{key}]\nbase = {{ kind = \"monster\", id = 10 }}\nname = \"{name}\"\nhp = 5\n");
    let pack = Pack::named("wide").file("battle.toml", &(monster("a", "竜王") + &monster("b", "Wyrm")));
    let listed = pack.run("list", &["monsters"]).ok().stdout;
    assert!(listed.contains("a  竜王  5 HP") && listed.contains("b  Wyrm  5 HP"), "{listed}");
}
