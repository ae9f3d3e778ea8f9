use serde_json::{Value, json};

use super::Host;
use crate::support::{Pack, Ran, binary, run};

const ECHO: &str = "local size = param('size', 1)
monster 'dummy' { on_arrive = function() print(size, storage.visits) end }";

#[test]
fn serve_waits_for_a_pack_and_keeps_it_when_another_fails_to_load() {
    let requests = [
        json!({ "op": "fights" }),
        json!({ "op": "load", "pack": "ember", "with": ["realm"], "set": ["monsters.kiln_tyrant.hp=77"] }),
        json!({ "op": "load", "pack": "ember", "catalog": "missing.toml" }),
        json!({ "op": "start", "fight": "kiln_tyrant" }),
        json!({ "op": "state" }),
        json!({ "op": "load", "pack": "retail" }),
        json!({ "op": "state" }),
    ];
    let lines =
        Ran::of(&mut binary(["serve", "--level", "9"]), &requests.map(|it| it.to_string()).join("\n")).ok().json();
    let replies = Vec::from_iter(lines.iter().filter(|line| line["event"].is_null()));
    assert_eq!(
        Value::from_iter(replies.iter().map(|it| it["ok"].clone())),
        json!([false, true, false, true, true, true, false])
    );
    let actors = &replies[4]["actors"];
    assert_eq!((&actors[0]["level"], &actors[3]["hp"]), (&json!(9), &json!(77)));
    run(&["serve", "--set", "params.x=1"]).fails(2, &["go with a PACK"]);
}

#[test]
fn every_listed_fight_starts() {
    for (pack, most) in [("ember", usize::MAX), ("realm", usize::MAX), ("retail", 5)] {
        let mut host = Host::of(pack);
        let fights = host.op("fights")["fights"].take();
        assert!(fights[0].is_object());
        for fight in fights.as_array().unwrap().iter().take(most) {
            host.ask(json!({ "op": "start", "fight": fight["key"], "hold": true }));
        }
    }
}

#[test]
fn params_and_storage_last_for_one_fight_and_its_retries() {
    let pack = Pack::scripted(ECHO);
    let mut host = Host::of(pack.arg());
    // As an engine with one kind of number writes it.
    host.ask(
        json!({ "op": "start", "fight": "dummy", "level": 3.0, "params": { "size": 2.5 }, "storage": { "visits": 4 } }),
    );
    for request in ["state", "reload", "start", "reload"] {
        host.op(request);
        assert_eq!(host.printed(), ["2.5\t4"], "{request}");
    }
    host.is_refused(json!({ "op": "start", "params": { "sise": 2 } }), "did you mean `size`");
    host.is_refused(json!({ "op": "start", "storage": { "visits": null } }), "holds a null");
    host.ask(json!({ "op": "start", "fight": "dummy" }));
    assert_eq!(host.printed(), ["1\tnil"]);
}
