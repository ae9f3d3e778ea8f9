//! The manual's examples.

use super::column;
use crate::support::{Pack, Ran, binary, checkout};

/// The fenced blocks of one language on a page.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let page = std::fs::read_to_string(checkout().join("docs").join(page)).unwrap();
    page.split("```").filter_map(|block| block.strip_prefix(&format!("{language}\n"))).map(str::to_owned).collect()
}

/// A folder with the files of a page: each TOML block is added to the file that its first line names.
fn files_of(page: &str) -> Pack {
    blocks(page, "toml").iter().fold(Pack::named("blank").file("pack.toml", ""), |pack, block| {
        pack.append(block.lines().next().unwrap().trim_start_matches("# "), block)
    })
}

#[test]
fn the_pack_references_examples_are_a_pack_that_plays() {
    let pack = files_of("packs.md");
    pack.game();
    assert!(pack.cli("check").ok().stdout.contains("0 errors, 0 warnings"), "{}", pack.cli("check").stderr);
    let events = pack.events("fight tollkeeper --level 35 --save save.json");
    assert!(column(&events, "learn", "name").iter().any(|name| name == "Undertow"));
    pack.cli("walk riverbank --save save.json").ok();
}

#[test]
fn the_commands_run_and_the_save_opens() {
    for page in ["party.md", "progression.md"] {
        let folder = files_of(page);
        blocks(page, "json").iter().for_each(|save| folder.write("solo.json", save));
        let commands = blocks(page, "sh").concat();
        assert!(!commands.is_empty());
        for command in commands.lines() {
            Ran::of(binary(command.split(' ').skip(1)).current_dir(folder.path()), "").ok();
        }
    }
}
