//! What survives being made plain data, and what is said of a value that would not.

use bosswright::session::Server;
use serde_json::{Value, json};

use super::{assert_mentions, on_turn, texts};
use crate::support::{Pack, Ran, binary, run};

/// The first fight puts one table under three keys. Each fight then prints what it finds.
const PETS: &str = r#"hooks { on_battle_start = function()
  if not storage.pets then
    local rex = { age = 0 }
    storage.pets = { {}, rex }
    storage.walking = rex
    storage.z_by_slot = { [7] = rex, [true] = storage.pets[1], ["$same"] = { "pets" } }
  end
  storage.walking.age += 1
  local slots = storage.z_by_slot
  print(storage.pets[2].age, slots[7].age, slots[true] == storage.pets[1], slots["$same"][1])
end }"#;

fn saved(pack: &Pack) -> Value {
    serde_json::from_str(&std::fs::read_to_string(pack.path().join("run.json")).unwrap()).unwrap()
}

fn pets_after_one_fight() -> Pack {
    let pack = Pack::scripted(&format!("{PETS} {}", on_turn("")));
    pack.run("fight", &["dummy", "--save", "run.json"]).ok();
    pack
}

#[test]
fn one_table_under_two_keys_comes_back_as_one_from_a_save_and_a_replay() {
    let pack = pets_after_one_fight();
    assert_eq!(saved(&pack)["storage"]["test"]["walking"], json!({ "$same": ["pets", 2] }));
    let second = pack.run("fight", &["dummy", "--save", "run.json", "--record", "fight.json", "--json"]).ok();
    assert_eq!(texts(&second.json()), ["2\t2\ttrue\tpets"]);
    let replayed = run(&["replay", pack.path().join("fight.json").to_str().unwrap(), "--json"]).ok();
    assert_eq!(texts(&replayed.json()), ["2\t2\ttrue\tpets"]);
}

#[test]
fn one_table_stays_one_through_reordered_keys_and_a_suspended_fight() {
    let pack = pets_after_one_fight();
    let mut storage = saved(&pack)["storage"]["test"].take();
    storage["walking"]["$same"][1] = json!(2.0);
    let reversed: serde_json::Map<String, Value> = storage.as_object().unwrap().clone().into_iter().rev().collect();
    let ask = |server: &mut Server, request: Value| -> Vec<Value> {
        let lines = server.request(request.to_string().as_bytes());
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };

    let mut first = Server::default();
    ask(&mut first, json!({ "op": "load", "pack": pack.arg() }));
    let mut lines = ask(&mut first, json!({ "op": "start", "fight": "dummy", "storage": reversed }));
    let suspended = ask(&mut first, json!({ "op": "suspend" })).pop().unwrap()["suspended"].take();
    lines.extend(ask(&mut first, json!({ "op": "play" })));
    assert_eq!(texts(&lines), ["2\t2\ttrue\tpets"]);

    let mut second = Server::default();
    ask(&mut second, json!({ "op": "load", "pack": pack.arg() }));
    let mut lines = ask(&mut second, json!({ "op": "resume", "suspended": suspended }));
    lines.extend(ask(&mut second, json!({ "op": "play" })));
    assert_eq!(texts(&lines), ["2\t2\ttrue\tpets"]);
}

#[test]
fn one_table_stays_one_in_a_test_and_in_an_exported_test() {
    let pack = pets_after_one_fight();
    let mut repl = binary(["repl", ".", "dummy", "--save", "run.json"]);
    Ran::of(repl.current_dir(pack.path()), ":step 1\n:export-test kept\n").ok();
    let exported = std::fs::read_to_string(pack.path().join("tests/kept.lua")).unwrap();
    assert_mentions(&exported, &["options.storage.walking = options.storage.pets[2]"]);
    let carrying = "test('carries', function()
      local second = start('dummy', { storage = start('dummy').storage })
      expect(second.storage.pets[2].age, 2)
    end)";
    pack.write("tests/carrying.lua", carrying);
    pack.run("test", &[]).ok();
}

#[test]
fn a_marker_that_leads_to_no_table_is_an_error_and_the_save_is_left_alone() {
    let pack = pets_after_one_fight();
    for path in [json!(["pets", 3]), json!(["pets", 2, "age"]), json!(["walking"]), json!([]), json!("pets")] {
        let mut save = saved(&pack);
        save["storage"]["test"]["walking"] = json!({ "$same": path });
        pack.write("run.json", save.to_string());
        pack.run("fight", &["dummy", "--save", "run.json"]).fails(1, &["`storage.walking` is saved as the same table"]);
        assert_eq!(saved(&pack), save);
    }
}

#[test]
fn a_metatable_in_storage_is_an_error_that_names_its_key() {
    let pack = Pack::scripted(&on_turn("storage.pets = { {}, setmetatable({ age = 1 }, {}) }"));
    pack.run("fight", &["dummy", "--save", "run.json"]).fails(1, &["`storage.pets[2]` has a metatable", "pack `test`"]);
    assert!(!pack.path().join("run.json").exists());
}

#[test]
fn the_prompt_names_an_argument_as_the_api_does() {
    let pack = Pack::scripted("");
    for (line, refusal) in [
        ("dummy:damage(0 / 0)", "`amount` is not a number"),
        ("dummy:heal(1, { source = print })", "`options.source` is a function"),
        ("dummy:set { hp = 1 / 0 }", "`changes.hp` is infinite"),
        ("battle:give('Healing Leaf', 1 / 0)", "`count` is infinite"),
        ("fight:order(vahn, { attack = 0 / 0 })", "`action.attack` is not a number"),
        ("start('dummy', { level = 0 / 0 })", "`options.level` is not a number"),
        ("dummy:flee(0 / 0)", "`argument` is not a number"),
    ] {
        let ran = Ran::of(&mut binary(["repl", pack.arg(), "dummy"]), line);
        assert_mentions(&(ran.stdout + &ran.stderr), &[refusal]);
    }
}
