//! What a downloaded pack cannot reach.

use super::{assert_load_fails, assert_turn_fails, on_turn, printed};
use crate::support::Pack;

const WITHHELD: &str = "io, os, debug, package, load, loadstring, loadfile, dofile, getfenv, setfenv, \
    collectgarbage, gcinfo, newproxy, _G, buffer, vector";

#[test]
fn files_clocks_and_loaders_are_absent() {
    // A file that also assigns a name gets past `check`, and must still find nothing there.
    let pack = Pack::scripted(&on_turn(&format!("print(next {{ {WITHHELD}, string.dump }}) {WITHHELD} = nil")));
    assert_eq!(printed(&pack), ["nil"]);
    assert_load_fails(&Pack::scripted(&on_turn("print(os.time())")), &["`os` is not available", "boss.lua:2:"]);
}

#[test]
fn bytecode_is_not_a_script() {
    for bytes in [&b"\x1bLua\x51\x00\x01\x04"[..], b"\x06\x03\x01\x05print"] {
        assert_load_fails(&Pack::scripted("").file("scripts/boss.lua", bytes), &["boss.lua"]);
    }
}

#[test]
fn require_stays_inside_the_packs_scripts() {
    let outside = Pack::named("outside").file("secret.lua", "return 1");
    let absolute = format!("{}/secret", outside.arg());
    for name in ["../secret", "lib/../../secret", "..\\secret", &absolute] {
        assert_turn_fails(&format!("require([[{name}]] .. '')"), "only files under this pack's scripts/");
    }
    for name in ["host", "runtime/sandbox", "boss/phases"] {
        assert_turn_fails(&format!("require('{name}' .. '')"), "unknown module");
    }
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_pack_is_refused() {
    let outside = Pack::named("outside").file("lib/secret.lua", "return 1");
    for (link, target) in [("scripts/secret.lua", "lib/secret.lua"), ("scripts/lib", "lib")] {
        let pack = Pack::scripted("");
        std::os::unix::fs::symlink(outside.path().join(target), pack.path().join(link)).unwrap();
        assert_load_fails(&pack, &[link, "link"]);
    }
}

#[test]
fn the_standard_library_cannot_be_changed() {
    for body in [
        "math.floor = nil",
        "rawset(string, 'rep', print)",
        "setmetatable(table, {})",
        "table.clear(coroutine)",
        "getmetatable('').__index = {}",
        "getmetatable('').__index.upper = print",
    ] {
        assert_turn_fails(body, "readonly");
    }
    assert_eq!(printed(&Pack::scripted(&on_turn("print(getmetatable(self), getmetatable(battle))"))), ["false\tfalse"]);
}

#[test]
fn a_script_cannot_forge_the_events_that_the_fight_reports() {
    for kind in ["rename", "enrage", "label", "interrupt", "advantage", "spell_level"] {
        let emit = format!("battle:emit('{kind}', {{ actor = self }})");
        super::assert_turn_fails(&emit, &format!("the fight itself records `{kind}` events"));
    }
    assert_eq!(printed(&Pack::scripted(&on_turn("battle:emit('flash', {}) print('cue')"))), ["cue"]);
}
