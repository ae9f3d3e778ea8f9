//! Several files, several packs, parameters and set-up scripts.

use bosswright::Loader;

use super::{SEED, assert_load_fails, assert_mentions, dummy, on_turn, printed, texts};
use crate::support::{DUMMY, Pack, of_kind, play};

fn loader(main: &Pack, with: &[&Pack]) -> Loader {
    with.iter().fold(Loader::new(main.path()), |loader, pack| loader.with(pack.path()))
}

fn printed_with(main: &Pack, with: &[&Pack]) -> Vec<String> {
    texts(&play(&loader(main, with).load().unwrap(), &dummy(), SEED))
}

#[test]
fn handlers_run_in_load_order_whatever_the_order_of_the_flags() {
    let changing = |id, amount| {
        let script = format!("hooks {{ before_damage = function(self, battle, hit) return {amount} end }}");
        Pack::named(id).file("scripts/change.lua", script)
    };
    let (a, b) = (changing("a", "hit.amount + 5"), changing("b", "hit.amount * 2"));
    let main = Pack::scripted(&on_turn("print(self:damage(10))"));
    assert_eq!([printed_with(&main, &[&a, &b]), printed_with(&main, &[&b, &a])], [["30"], ["30"]]);
    let a = a.append("pack.toml", "requires = ['b']");
    assert_eq!([printed_with(&main, &[&a, &b]), printed_with(&main, &[&b, &a])], [["25"], ["25"]]);
}

#[test]
fn files_run_in_name_order_with_globals_of_their_own() {
    let file =
        |name| format!("mine = (mine or '') .. '{name}' hooks {{ on_battle_start = function() print(mine) end }}");
    let pack = Pack::scripted(&on_turn("")).file("scripts/z.lua", file("z")).file("scripts/a.lua", file("a"));
    assert_eq!(printed(&pack), ["a", "z"]);
}

#[test]
fn a_module_runs_once_a_fight_and_is_shared_by_the_packs_files() {
    let pack = Pack::scripted(&on_turn("print(require('lib.box').value)"))
        .file("scripts/a.lua", "hooks { on_battle_start = function() require('lib/box').value = 5 end }")
        .file("scripts/lib/box.lua", "print('loaded') return {}");
    assert_eq!(printed(&pack), ["loaded", "5"]);
}

#[test]
fn modules_that_require_each_other_are_an_error() {
    let pack = Pack::scripted("require 'lib/a'").file("scripts/lib/a.lua", "require 'lib/b'");
    assert_load_fails(&pack.file("scripts/lib/b.lua", "\nrequire 'lib/a'"), &["each other", "lib/b.lua:2:"]);
}

#[test]
fn a_fight_runs_only_the_scripts_in_it() {
    let pack =
        Pack::scripted(&on_turn("")).file("scripts/other.lua", "print('ran') monster 'Gimard' { on_down = print }");
    assert!(printed(&pack).is_empty());
}

#[test]
fn a_script_pack_lies_over_a_toml_pack() {
    let script = "[monsters.dummy.script]\nphases = [{ moves = [{ attack = 0, hits = 2 }] }]\n";
    let base =
        Pack::named("base").file("battle.toml", DUMMY.to_owned() + script).file("dialog.toml", "lines.hi.text = 'Hi'");
    let over = Pack::named("over").append("pack.toml", "requires = ['base@^1.0']").file(
        "scripts/over.lua",
        "monster 'base:dummy' { on_action = function(self, battle) battle:say('hi') battle:finish('escape') end }",
    );
    let events = over.run("fight", &["dummy", "--with", base.arg(), "--json"]).ok().json();
    assert_eq!([of_kind(&events, "phase").len(), of_kind(&events, "banner").len()], [1, 1]);
}

#[test]
fn requirements_and_conflicts_are_enforced() {
    let other = Pack::named("other");
    for (line, with, part) in [
        ("requires = ['other']", &[][..], "not loaded"),
        ("requires = ['other@>=2']", &[&other], "not 1.0.0"),
        ("conflicts = ['other@1']", &[&other], "conflicts with"),
    ] {
        let error = loader(&Pack::scripted("").append("pack.toml", line), with).load().err().unwrap();
        assert_mentions(&error.to_string(), &[part, "pack.toml:7:"]);
    }
    assert!(loader(&Pack::scripted("").append("pack.toml", "conflicts = ['other@2']"), &[&other]).load().is_ok());
}

#[test]
fn packs_share_no_globals_modules_or_storage() {
    let script = |id| {
        format!(
            "math = nil
             hooks {{ on_battle_start = function(battle)
               print(mark, storage.mark, require('lib/own'))
               mark, storage.mark = '{id}', '{id}'
             end }}"
        )
    };
    let pack =
        |id| Pack::named(id).file("scripts/x.lua", script(id)).file("scripts/lib/own.lua", format!("return '{id}'"));
    let main = Pack::scripted(&on_turn("print(math.floor(1.5))"));
    assert_eq!(printed_with(&main, &[&pack("a"), &pack("b")]), ["nil\tnil\ta", "nil\tnil\tb", "1"]);
}

#[test]
fn set_changes_a_param_at_file_level_or_in_a_hook() {
    let pack =
        Pack::scripted(&format!("local early = param('early', 1) {}", on_turn("print(early, param('late', 2))")));
    assert_eq!(printed(&pack), ["1\t2"]);
    let ran = pack.run("fight", &["dummy", "--json", "--set", "params.early=3", "--set", "params.late=0.5"]).ok();
    assert_eq!(texts(&ran.json()), ["3\t0.5"]);
    let misspelt = Loader::new(pack.path()).set("params.erly=3").load().err().unwrap();
    assert_mentions(&misspelt.to_string(), &["did you mean `early`"]);
}

#[test]
fn a_setup_script_edits_the_fight_before_it_starts() {
    let pack = Pack::scripted(&on_turn("print(self.state.mood, self.max_hp, battle:actor('noa').name)"));
    pack.write(
        "edit.lua",
        "dummy:set { max_hp = 9000, state = { mood = 'sour' } }\nfight:actor('noa'):set { name = 'Nona' }",
    );
    let fight = || pack.run("fight", &["dummy", "--level", "20", "--setup", "edit.lua", "--json"]);
    assert_eq!(texts(&fight().ok().json()), ["sour\t9000\tNona"]);
    pack.write("edit.lua", "\ndummy:set { hpp = 1 }");
    fight().fails(1, &["did you mean `hp`", "edit.lua:2:"]);
}

#[test]
fn test_filters_by_name_and_reports_a_failure_at_its_line() {
    let pack = Pack::scripted("")
        .file("tests/a.lua", "test('good', function() end)\ntest('bad', function() expect(1, 2) end)");
    assert!(pack.run("test", &["GOOD"]).ok().stdout.contains("1 passed, 0 failed"));
    pack.run("test", &[]).fails(1, &["expected 2, got 1", "tests/a.lua:2:"]);
    pack.run("test", &["ugly"]).fails(1, &["no test matches"]);
}

#[test]
fn powers_and_loops_are_rewritten_within_any_syntax() {
    let pack = Pack::scripted(&on_turn(
        r#"type Pair<T = number> = { first: T, map: <U>((T) -> U) -> (U, ...any) } | typeof({ 2 ^ 2 })?
        @native local function two<T...>(...: T...): (number, number) return 2, 5 end
        local type, keys = 3, ""
        for key: string in { b = 1, c = 2, a = 3 } --[==[ do ]] ]==] do
          if key == "c" then continue end
          keys ..= key
        end
        print(keys, -2 ^ 2, 2 ^ -1 * 4, 2 ^ type ^ 2, type :: number ^ two(), 2 ^ if type then 1 else 0 + 5)
        print(`\{^{ #{ 2 ^ 2 } }\u{41}{ `{ 1e+1 ^ 2 }` }`, [=[^]]{]=], '\'^{')"#,
    ));
    let words = printed(&pack).join(" ").replace('\t', " ");
    assert_eq!(words, "ab -4 2 512 9 2 {^1A100 ^]]{ '^{");
}
