use std::process::Command;

use serde_json::{Value, json};

use super::Host;
use crate::support::{Ran, checkout, run};

/// Reads `[schema, [[definition, line]...]]`, and prints each line's first fault, or null. A reply is held to the
/// fields that the schema names, though a host must allow others.
const VALIDATE: &str = "
import json, sys
from jsonschema import Draft202012Validator as Validator
schema, lines = json.load(sys.stdin)
Validator.check_schema(schema)
schema['$defs']['Reply']['additionalProperties'] = False
for name, line in lines:
    faults = Validator({'$defs': schema['$defs'], '$ref': '#/$defs/' + name}).iter_errors(line)
    print(json.dumps(next((fault.message for fault in faults), None)))
";

fn published() -> Value {
    serde_json::from_slice(&std::fs::read(checkout().join("docs/protocol.schema.json")).unwrap()).unwrap()
}

#[test]
fn the_published_schema_is_that_of_the_types() {
    let current: Value = serde_json::from_str(&run(&["serve", "--schema"]).ok().stdout).unwrap();
    assert!(current == published(), "run `bosswright serve --schema > docs/protocol.schema.json`");
}

#[test]
#[ignore = "needs python3 and its jsonschema"]
fn real_exchanges_fit_the_schema_and_wrong_lines_do_not() {
    let mut host = Host::default();
    for (pack, fight) in [("ember", "kiln_tyrant"), ("realm", "hounds")] {
        host.ask(json!({ "op": "load", "pack": pack, "id": [1] }));
        host.ask(json!({ "op": "start", "fight": fight, "seed": 2, "id": "a" }));
        for name in
            ["fights", "orders", "menu", "auto", "state", "status", "history", "list", "suspend", "reload", "step"]
        {
            host.op(name);
        }
        host.ask(json!({ "op": "show", "key": fight }));
        host.ask(json!({ "op": "eval", "lua": "print(1) return 2" }));
        host.ask(json!({ "op": "odds", "futures": 2 }));
        host.ask(json!({ "op": "sim", "fight": fight, "runs": 2 }));
        host.is_refused(json!({ "op": "eval", "lua": "error('no')" }), "no");
        for name in ["break", "play", "why", "campaign"] {
            host.op(name);
        }
    }
    let wrong = [
        ("Request", json!({ "op": "start", "fihgt": "x" })),
        ("Request", json!({ "op": "load" })),
        ("Reply", json!({ "ok": true, "status": {} })),
        ("Event", json!({ "event": "damage", "round": 1, "amount": "3" })),
        ("Request", json!({ "op": "order", "action": { "wait": "yes" } })),
        ("Event", json!({ "event": "take", "round": 1, "count": "3" })),
        ("Event", json!({ "event": "hud", "round": 1, "bag": [["potion"]] })),
    ];
    let lines = [&host.lines[..], &wrong].concat();
    let input = json!([published(), lines]).to_string();
    let faults = Ran::of(Command::new("python3").args(["-c", VALIDATE]), &input).ok().json();
    assert_eq!(faults.len(), host.lines.len() + wrong.len());
    for ((_, line), fault) in host.lines.iter().zip(&faults) {
        assert!(fault.is_null(), "{fault} in {line}");
    }
    assert!(faults[host.lines.len()..].iter().all(Value::is_string));
}
