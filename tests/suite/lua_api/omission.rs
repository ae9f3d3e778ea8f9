//! A fight that runs a file again leaves out the constant tables of its declarations. No script can tell.

use super::{assert_fight_fails, dummy, on_turn, printed};
use crate::support::{Pack, of_kind, play};

#[test]
fn a_function_between_constant_tables_is_found_and_the_tables_still_count() {
    let script = "monster 'dummy' { phases = { { moves = {
          { wait = true, weight = 2 },
          { attack = 0, weight = function(self, battle) print('asked') return 0 end },
          { wait = true, cooldown = 1 },
        } } } }";
    let events = play(&Pack::scripted(script).game(), &dummy(), 1);
    let actions = of_kind(&events, "action");
    let kinds = Vec::from_iter(actions.iter().filter(|it| it["actor"] == "dummy").map(|it| &it["kind"]));
    assert!(!kinds.is_empty() && kinds.iter().all(|kind| *kind == "wait"), "{kinds:?}");
    assert_eq!(of_kind(&events, "print").len(), kinds.len());
}

#[test]
fn a_fault_after_a_table_of_several_lines_keeps_its_line() {
    let script = "monster 'dummy' {\n  immune = {\n    'venom', -- a comment\n  },\n  on_turn = function() error('planted') end }";
    assert_fight_fails(&Pack::scripted(script), &["planted", "boss.lua:5:"]);
}

#[test]
fn a_declaring_function_of_the_files_own_gets_its_data() {
    let keep = "kept = block.list[2]";
    for own in [format!("local function hooks(block) {keep} end"), format!("function hooks(block) {keep} end")] {
        let script = format!("local kept {own} hooks {{ list = {{ 1, 2 }} }} {}", on_turn("print(kept)"));
        assert_eq!(printed(&Pack::scripted(&script)), ["2"], "{own}");
    }
}

#[test]
fn a_table_that_the_file_keeps_is_whole() {
    let script = "local block = { immune = { 'venom' } }
        function block.on_turn(_, battle) print(block.immune[1]) battle:finish('escape') end
        monster 'dummy' (block)";
    assert_eq!(printed(&Pack::scripted(script)), ["venom"]);
}
