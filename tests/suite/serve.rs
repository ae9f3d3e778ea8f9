//! Hosting a fight: `serve`, its example client, and the same from Rust.

use std::process::Command;

use bosswright::Setup;
use serde_json::{Value, json};

use crate::mutation::Mutator;
use crate::repl::{BOSS, DUEL};
use crate::support::{Pack, Ran, binary, checkout, of_kind, play, without_hud};

const FAULTY: &str = "monster 'dummy' { on_turn = function(_, battle) assert(battle.round < 2, 'boom') end }";

fn start() -> Value {
    json!({ "op": "start", "fight": "dummy", "level": 20, "seed": 3 })
}

fn op(name: &str) -> Value {
    json!({ "op": name })
}

/// The events as a host ends up holding them, and the replies.
fn serve(pack: &Pack, flags: &[&str], requests: &[impl ToString]) -> (Vec<Value>, Vec<Value>) {
    let input: String = requests.iter().map(|request| request.to_string() + "\n").collect();
    let (mut events, mut replies) = (Vec::new(), Vec::new());
    for message in Ran::of(&mut binary(["serve", pack.arg()].iter().chain(flags)), &input).ok().json() {
        if message["event"].is_string() {
            events.push(message);
        } else {
            events.truncate(message["events"].as_u64().unwrap_or_default() as usize);
            replies.push(message);
        }
    }
    assert_eq!(replies.len(), requests.len());
    (events, replies)
}

#[test]
fn a_served_fight_is_the_same_fight_whatever_is_undone() {
    let pack = Pack::scripted(BOSS);
    let spirit = json!({ "op": "order", "action": { "spirit": true }, "id": "mine" });
    let detour = [start(), spirit, op("auto"), op("auto"), op("undo"), op("undo"), op("undo"), op("play"), op("undo")];
    let (events, replies) = serve(&pack, &["--policy", "fickle"], &[&detour[..], &[op("auto"), op("play")]].concat());
    assert_eq!(without_hud(&events), play(&pack.game(), &Setup::new("dummy").level(20).policy("fickle"), 3));
    assert_eq!((&replies[1]["id"], &replies[1]["awaiting"]), (&json!("mine"), &json!("noa")));
    assert_eq!((&replies[3]["round"], &replies[4]["round"]), (&json!(2), &json!(1)));
    assert_eq!(replies[8], replies[0]);
}

#[test]
fn every_listed_order_is_accepted_under_either_kind_of_ruleset() {
    for (script, start) in [(BOSS, start()), (DUEL, json!({ "op": "start", "fight": "bout" }))] {
        let pack = Pack::scripted(script);
        let (_, replies) = serve(&pack, &[], &[start.clone(), op("orders"), op("state")]);
        assert_eq!(replies[2]["actors"][0]["id"], replies[0]["awaiting"]);
        let orders = replies[1]["orders"].as_array().unwrap().iter().flat_map(|listed| {
            let mut action = listed.clone();
            action["target"] = listed["targets"][0].clone();
            [json!({ "op": "order", "action": action }), op("undo")]
        });
        let (_, replies) = serve(&pack, &[], &[vec![start], orders.collect()].concat());
        assert!(replies.len() > 4 && replies.iter().all(|reply| reply["ok"] == true), "{replies:?}");
    }
}

#[test]
fn a_bad_request_gets_an_error_and_the_fight_goes_on() {
    let pack = Pack::scripted(BOSS);
    let (huge, deep) = (json!({ "op": "auto", "id": "x".repeat(3 << 20) }).to_string(), "[".repeat(9000));
    let bad = [
        ("auto", "one JSON object"),
        (&huge, "limit of 1 MiB"),
        (&format!("{{\"id\":{deep}"), "recursion"),
        (r#"{"op":"dance"}"#, "unknown variant `dance`"),
        (r#"{"op":"auto","hero":"noa"}"#, "unknown field `hero`"),
        (r#"{"op":"undo"}"#, "no order"),
        (r#"{"op":"order","action":{"spell":"Vera","target":"dummy"}}"#, "wrong side"),
        (r#"{"op":"start","fight":"dummy","level":0}"#, "no level 0"),
    ];
    let (early, first, last) = (op("state").to_string(), start().to_string(), op("play").to_string());
    let (events, replies) = serve(&pack, &[], &[&[&*early, &first], &bad.map(|(line, _)| line)[..], &[&last]].concat());
    assert!(replies[0]["error"].as_str().unwrap().contains("send `start` first"));
    for (reply, (_, cause)) in replies[2..].iter().zip(bad) {
        assert!(reply["ok"] == false && reply["error"].as_str().unwrap().contains(cause), "{reply}");
    }
    assert_eq!(without_hud(&events), play(&pack.game(), &Setup::new("dummy").level(20), 3));
}

#[test]
fn a_script_fault_is_an_error_unless_the_host_plays_on() {
    let pack = Pack::scripted(FAULTY);
    let (_, replies) = serve(&pack, &[], &[start(), op("play"), op("auto")]);
    assert!(replies[1]["error"].as_str().unwrap().contains("boss.lua:1: boom"), "{}", replies[1]);
    assert_eq!((&replies[1]["round"], &replies[2]["awaiting"]), (&json!(1), &json!("noa")));

    let policy = "policy 'p' { on_turn = function() error('boom') end }";
    let opening = "hooks { on_battle_start = function() error('boom') end }";
    for (script, policy) in [(FAULTY, "auto"), (policy, "p"), (opening, "auto")] {
        let (events, replies) =
            serve(&Pack::scripted(script), &["--play-on", "--policy", policy], &[start(), op("play")]);
        assert!(replies.iter().any(|reply| reply["fault"].as_str().is_some_and(|fault| fault.contains("boom"))));
        assert!(replies[1]["ok"] == true && of_kind(&events, "end").len() == 1, "{replies:?}");
    }
}

#[test]
fn a_rust_host_can_undo_a_fault_or_play_on() {
    let mut fight = Pack::scripted(FAULTY).game().arena(&Setup::new("dummy").level(20)).unwrap().start(1);
    fight.advance().unwrap();
    fight.auto_order().unwrap();
    assert!(fight.play().unwrap_err().to_string().contains("boom"));
    assert!(fight.undo());
    assert_eq!((fight.round(), fight.awaiting().as_deref()), (1, Some("vahn")));
    assert!(fight.play().is_err());
    fight.drop_scripts();
    assert_eq!(fight.round(), 2);
    fight.play().unwrap();
}

#[test]
fn mutated_requests_each_get_one_reply() {
    let party =
        json!({ "gold": 5, "bag": { "Healing Leaf": 2 }, "heroes": [{ "name": "noa", "stats": { "attack": 90 } }] });
    let models = [
        start(),
        json!({ "op": "start", "fight": "bout", "level": 2 }),
        json!({ "op": "start", "fight": "dummy,Gimard", "policy": "fickle", "party": party }),
        json!({ "op": "order", "actor": "noa", "action": { "arts": "UDU", "target": "dummy" } }),
        json!({ "op": "order", "action": { "spell": 153, "target": { "$actor": "noa" } } }),
        json!({ "op": "order", "action": { "item": 119, "charge": false } }),
        json!({ "op": "order", "action": { "poke": 1, "target": "rat" } }),
        json!({ "op": "orders", "actor": "dummy", "id": [1] }),
        op("auto"),
        op("auto"),
        op("undo"),
        op("state"),
    ];
    let mut mutator = Mutator::new(1);
    let mutate = |_| {
        let mut request = models[mutator.below(models.len())].clone();
        (0..mutator.below(3)).for_each(|_| mutator.damage(&mut request));
        let text = request.to_string();
        if mutator.below(20) == 0 { text.chars().take(1 + mutator.below(text.len())).collect() } else { text }
    };
    let requests: Vec<String> = (0..3000).map(mutate).collect();
    let (_, replies) = serve(&Pack::scripted(BOSS).file("scripts/duel.lua", DUEL), &[], &requests);
    let refused = replies.iter().filter(|reply| reply["ok"] == false && reply["error"].is_string()).count();
    assert!((500..2500).contains(&refused), "{refused} were refused");
}

#[test]
fn the_manuals_exchange_is_true() {
    let page = std::fs::read_to_string(checkout().join("docs/embedding.md")).unwrap();
    let exchange = page.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    let requests: Vec<&str> = exchange.lines().filter_map(|line| line.strip_prefix("> ")).collect();
    let output = Ran::of(&mut binary(["serve", "retail"]), &requests.join("\n")).ok().stdout;
    let mut said = output.lines();
    for written in exchange.lines().filter(|line| line.starts_with('{')) {
        assert!(said.any(|line| line.starts_with(written.trim_end_matches(" ..."))), "{written} is not in\n{output}");
    }
}

#[test]
#[ignore = "needs python3"]
fn the_python_client_plays_a_whole_fight() {
    let mut client = Command::new("python3");
    let told = Ran::of(client.arg(checkout().join("examples/client.py")).arg(env!("CARGO_BIN_EXE_bosswright")), "")
        .ok()
        .stdout;
    let ending = told.lines().last().unwrap();
    assert!(
        told.contains("kiln_tyrant takes") && (ending.starts_with("victory") || ending.starts_with("defeat")),
        "{told}"
    );
}
