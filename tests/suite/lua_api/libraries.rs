//! Modules that were written for ordinary Lua.

use std::path::Path;

use super::{assert_fight_fails, assert_load_fails, assert_mentions, on_turn, printed};
use crate::support::Pack;

/// A pack whose turn runs `body` with `tools`, the result of `library`.
fn using(library: &str, body: &str) -> Pack {
    Pack::scripted(&format!("local tools = require 'lib/tools' {}", on_turn(body)))
        .file("scripts/lib/tools.lua", library)
}

const UNREACHED: &str = "local tools = {}
function tools.twice(n) return 2 * n end
function tools.now() return os.time() + os.clock() end
function tools.compile(text) return load(text) end
function tools.bonus() return bonsu end
function tools.parser() return require 'lpeg' end
return tools";

#[test]
fn code_that_is_never_reached_gets_one_warning_a_name() {
    let pack = using(UNREACHED, "print(tools.twice(4))");
    assert_eq!(printed(&pack), ["8"]);
    let report = &pack.run("check", &["--json"]).ok().json()[0];
    assert_eq!([&report["errors"], &report["warnings"]], [0, 4]);
    assert_mentions(&report.to_string(), &["`os` is not available", "`load`", "`bonsu`", "unknown module `lpeg`"]);
}

#[test]
fn reaching_it_is_an_error_at_its_line() {
    for (function, line, cause) in [
        ("now", 3, "`os` is not available"),
        ("compile", 4, "`load` is not available"),
        ("bonus", 5, "`bonsu` is read but never set"),
        ("parser", 6, "unknown module `lpeg`"),
    ] {
        assert_fight_fails(&using(UNREACHED, &format!("tools.{function}()")), &[cause, &format!("tools.lua:{line}:")]);
    }
    assert_load_fails(&using("\nreturn os.time()", ""), &["`os` is not available", "tools.lua:2:"]);
}

#[test]
fn feature_tests_find_nothing() {
    let library = "local jit, clock, chunk = jit, os.clock, loadstring or load
        local found = { jit, clock, chunk, setfenv, io.stdout, rawget(_G, 'love'), _G.os, _G['__loop'] }
        table.insert(found, os and os.time())
        table.insert(found, debug.traceback and debug.traceback())
        if love then
          love.draw()
        end
        assert(not ngx and (vim) == nil and type(bit) == 'nil' and (if utf16 then false else true))
        assert(_G.pairs == pairs and package.config:sub(1, 1) == '/')
        return found";
    assert_eq!(printed(&using(library, "print(next(tools))")), ["nil"]);
}

#[test]
fn what_a_module_writes_to_a_stand_in_lasts_for_one_fight() {
    let pack = using("_G.runs = (_G.runs or 0) + 1\n_G.print = nil\nreturn _G.runs", "print(tools)");
    let arena = pack.game().arena(&super::dummy()).unwrap();
    for seed in 1..4 {
        let mut fight = arena.start(seed);
        fight.play().unwrap();
        assert_eq!(super::texts(&Vec::from_iter(fight.events(0))), ["1"]);
    }
}

#[test]
fn a_misspelt_global_in_a_hook_stops_the_load_in_a_module_too() {
    let hook = "function(self)\nif angyr then self:flee() end\nend";
    for (library, script) in [
        (format!("monster 'dummy' {{ on_turn = {hook} }}"), "require 'lib/boss'"),
        (format!("return {{ on_turn = {hook} }}"), "monster 'dummy' (require 'lib/boss')"),
        (format!("return function() return {hook} end"), "hooks { on_round = require 'lib/boss' () }"),
    ] {
        let pack = Pack::scripted(script).file("scripts/lib/boss.lua", library);
        assert_load_fails(&pack, &["`angyr` is read but never set", "lib/boss.lua:2:"]);
    }
}

#[test]
fn a_folder_is_required_by_its_init_file_unless_a_file_has_its_name() {
    let pack = Pack::scripted(&on_turn("print(require 'lib.brain', require 'lib/both')"))
        .file("scripts/lib/brain/init.lua", "return require(... .. '.lobe')")
        .file("scripts/lib/brain/lobe.lua", "return ...")
        .file("scripts/lib/both.lua", "return 'file'")
        .file("scripts/lib/both/init.lua", "return 'folder'");
    assert_eq!(printed(&pack), ["lib.brain.lobe\tfile"]);
}

#[test]
fn the_standard_libraries_can_be_required() {
    let body = "print(require 'math' == math, next(tools), pcall(require, 'os'))";
    assert_eq!(printed(&using("return require 'debug'", body)), ["true\tnil\tfalse\tunknown module `os`"]);
    assert_load_fails(&Pack::scripted(&on_turn("require 'os'")), &["unknown module `os`"]);
}

#[test]
fn a_module_has_the_same_name_in_a_fight_as_at_load() {
    let pack = Pack::scripted("require 'lib/boss'")
        .file("scripts/lib/boss.lua", format!("local name = ... {}", on_turn("print(name)")));
    assert_eq!(printed(&pack), ["lib/boss"]);
}

#[test]
#[ignore = "needs Debian's lua-inspect and lua-penlight"]
fn installed_libraries_run_unchanged() {
    let installed = Path::new("/usr/share/lua/5.1");
    let inspect = std::fs::read(installed.join("inspect.lua")).unwrap();
    let penlight = installed.join("pl").read_dir().unwrap();
    let pack = Pack::scripted(&on_turn(
        "print(require 'lib/inspect' ({ 1, b = { [{}] = 1, [{}] = 2 } }, { newline = '', indent = '' }))
         print(require 'pl.List' { 3, 1, 2 }:sort():map(function(n) return n * 2 end))
         print(require 'pl.stringx'.title('old king'), require 'pl.tablex'.deepcompare({ { 1 } }, { { 1 } }))
         local Imp = require 'pl.class' ()
         function Imp:_init(hp) self.hp = hp end
         print(Imp(5).hp, require 'pl.Set' { 'a', 'b' } ^ require 'pl.Set' { 'b' })",
    ));
    pack.write("scripts/lib/inspect.lua", inspect);
    for file in penlight.map(Result::unwrap) {
        pack.write(&format!("scripts/pl/{}", file.file_name().display()), std::fs::read(file.path()).unwrap());
    }
    assert_eq!(printed(&pack), ["{ 1,b = {[{}] = 1,[{}] = 2}}", "{2,4,6}", "Old King\ttrue", "5\t[a]"]);
}

#[test]
fn a_missing_global_that_is_only_passed_on_is_nil() {
    let pack = using("local tools = { six = 6, gone = gone }\ntools.lost = lost\nreturn tools", "print(tools.six)");
    assert_eq!(printed(&pack), ["6"]);
    assert_eq!(pack.run("check", &["--json"]).ok().json()[0]["warnings"], 2);
}

#[test]
fn calling_a_withheld_function_by_another_name_says_what_is_withheld() {
    for (library, cause) in [
        ("local compile = loadstring or load\nreturn function() compile('') end", "`loadstring` and `load` are not"),
        ("\nreturn function() (loadstring or load)('') end", "`loadstring` and `load` are not"),
        ("local setfenv = setfenv\nreturn function() setfenv(1, {}) end", "`setfenv` is not available"),
        ("local now = os.time\nreturn function() now() end", "`os.time` is not available"),
    ] {
        assert_fight_fails(&using(library, "tools()"), &[cause, "tools.lua:2:"]);
    }
    let tested_first = "local compile = loadstring or load\nreturn compile and compile('') or 'none'";
    assert_eq!(printed(&using(tested_first, "print(tools)")), ["none"]);
}
