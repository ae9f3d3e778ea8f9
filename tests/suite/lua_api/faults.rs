//! Mistakes that only a fight can find.

use super::{assert_fight_fails, assert_load_fails, assert_turn_fails, dummy, on_turn};
use crate::support::{DUMMY, Pack, of_kind, play};

#[test]
fn an_amount_that_is_no_finite_number_names_its_argument() {
    for (amount, called) in [("0 / 0", "NaN"), ("math.huge", "infinity"), ("'12'", "the text \"12\"")] {
        for method in ["heal", "damage"] {
            assert_turn_fails(
                &format!("self:{method}({amount})"),
                &format!("`amount` must be a finite number, not {called}"),
            );
        }
        assert_turn_fails(&format!("self:set {{ hp = {amount} }}"), "`hp`");
        assert_turn_fails(&format!("self:revive({amount})"), "`hp`");
        assert_turn_fails(&format!("battle:roll({amount})"), "`n`");
        assert_turn_fails(&format!("battle:give('Healing Leaf', {amount})"), "`count`");
        let returned = Pack::scripted(&format!("\nhooks {{ before_damage = function() return {amount} end }}"));
        assert_fight_fails(&returned, &["returned amount", called, "boss.lua:2:", "before_damage"]);
    }
}

#[test]
fn a_name_that_only_a_fight_reveals_gets_the_nearest() {
    for (body, nearest) in [
        ("local _ = self['h' .. 'pp']", "hp"),
        ("local _ = battle['rond']", "round"),
        ("self:add_status('sle' .. 'pe')", "sleep"),
        ("self:react { spell = 'Gim' .. 'ar' }", "Gimard"),
        ("self:damage(1, { sorce = self })", "source"),
        ("self:damage(1, { element = 'fier' })", "fire"),
        ("self:react { attack = 0, target = 'vhan' }", "vahn"),
        ("battle:finish('victry')", "victory"),
    ] {
        assert_turn_fails(body, &format!("did you mean `{nearest}`"));
    }
}

#[test]
fn common_slips_say_what_to_write() {
    for (body, advice) in [
        ("self['heal'](5)", "with a colon"),
        ("battle['roll'](5)", "with a colon"),
        ("self['hp'] = 5", "actor:set { hp"),
        ("self:react { attack = 0, target = 'self' }", "with no quotes"),
        ("hooks {}", "while a file loads"),
        ("error {}", "give it text"),
        ("self:act { wait = true }", "`timeline`"),
    ] {
        assert_turn_fails(body, advice);
    }
}

#[test]
fn a_fault_in_a_timeline_or_a_module_names_its_own_line() {
    let timeline =
        |body: &str| Pack::scripted(&format!("monster 'dummy' {{ timeline = function(self)\n{body}\nend }}"));
    for body in ["error('oops')", "self:heal('oops')", "self:act { spell = 'oo' .. 'ps' }"] {
        assert_fight_fails(&timeline(body), &["oops", "boss.lua:2:", "timeline of dummy"]);
    }
    let pack = Pack::scripted(&on_turn("require('lib/x')()"))
        .file("scripts/lib/x.lua", "return function()\n\nerror('oops') end");
    assert_fight_fails(&pack, &["oops", "scripts/lib/x.lua:3:"]);
}

#[test]
fn storage_and_dice_are_refused_at_file_level() {
    assert_load_fails(
        &Pack::scripted("\nlocal _ = storage.x"),
        &["`storage` cannot be used at file level", "boss.lua:2:"],
    );
    assert_load_fails(
        &Pack::scripted("\nmath.random()"),
        &["`math.random` cannot be used at file level", "boss.lua:2:"],
    );
}

#[test]
fn storage_takes_only_plain_data() {
    assert_fight_fails(&Pack::scripted(&on_turn("storage.a = { b = print }")), &["`storage.a.b` is a function"]);
    assert_fight_fails(&Pack::scripted(&on_turn("storage.who = self")), &["`storage.who`", "use its `id`"]);
}

#[test]
fn a_fault_in_compiled_toml_points_at_the_toml_with_the_whole_path() {
    let script = "[[monsters.dummy.script.phases]]\nmoves = [{ attack = 0 }]\n\n\
        [[monsters.dummy.script.phases]]\nwhen = { round = 2 }\nmoves = [\n{ attack = 0 },\n{ attack = 0, hits = 2 },\n]\n";
    let line = DUMMY.lines().count() + 8;
    let lacking = Pack::named("test").file("battle.toml", DUMMY.to_owned() + &script.replace("0, hits = 2", "7"));
    let warned = lacking.run("check", &[]).ok();
    super::assert_mentions(
        &warned.stderr,
        &[&format!("battle.toml:{line}:"), "monsters.dummy.script.phases[1].moves[1]"],
    );

    // The banner of a TOML phase is what passes the limit on output.
    let script = "[[monsters.dummy.script.phases]]\nmoves = [{ attack = 0 }]\nline = 'hi'\n";
    let talkative = Pack::scripted("hooks { on_battle_start = function() print(('x'):rep(2 ^ 20)) end }")
        .append("battle.toml", script)
        .file("dialog.toml", "lines.hi.text = 'Hi'");
    assert_fight_fails(&talkative, &["output limit", "battle.toml:", "monsters.dummy.script.phases[0].line"]);
}

#[test]
fn a_boss_felled_in_its_own_turn_pays_once_and_does_nothing_more() {
    let pack = Pack::scripted(
        "monster 'dummy' { on_turn = function(self) self:damage(self.hp) return { attack = 0, charge = true } end }
         hooks { on_spoils = function() print('paid') end }",
    );
    let events = play(&pack.game(), &dummy(), 1);
    let kinds: Vec<_> = events.iter().map(|event| &event["event"]).skip_while(|kind| *kind != "down").collect();
    assert_eq!(kinds, ["down", "print", "end"]);
    assert_eq!(of_kind(&events, "end")[0]["outcome"], "victory");
}
