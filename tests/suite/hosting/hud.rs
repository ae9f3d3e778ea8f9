use std::collections::{BTreeMap, BTreeSet};

use bosswright::{Game, Setup};
use serde_json::{Map, Value, json};

use super::Host;
use crate::support::{Pack, Ran, binary, of_kind, play, without_hud};

const SHIFTY: &str = "
status 'dazed' {}
monster 'dummy' { on_round = function(self, battle)
  if battle.round == 1 then battle.party[1]:add_status('dazed', 3) end
  self:set { element = battle.round % 2 == 0 and 'fire' or 'water', targetable = battle.round ~= 3 }
end }";

/// What a host that has only `events` would draw.
fn drawn(events: &[Value]) -> Value {
    let mut parts = BTreeMap::<Option<&str>, Map<String, Value>>::new();
    for event in of_kind(events, "hud") {
        let part = parts.entry(event["actor"].as_str()).or_default();
        part.extend(event.as_object().unwrap().clone());
        part.retain(|key, _| !["event", "round", "clock_ms"].contains(&key.as_str()));
    }
    let shared = &parts[&None];
    let actors = Value::from_iter(shared["seats"].as_array().unwrap().iter().map(|id| parts[&id.as_str()].clone()));
    json!({ "actors": actors, "bag": shared["bag"], "gold": shared["gold"] })
}

#[track_caller]
fn assert_drawn_right(host: &mut Host) {
    let mut status = host.status();
    for actor in status["actors"].as_array_mut().unwrap() {
        actor["actor"] = actor["id"].take();
        actor.as_object_mut().unwrap().retain(|key, _| key != "id" && key != "cooldowns");
    }
    assert_eq!(
        drawn(&host.events),
        json!({ "actors": status["actors"], "bag": status["bag"], "gold": status["gold"] })
    );
}

/// Gives all kinds of order, undoes some, and checks after each. Gives the fields that changed on the way.
fn follow(pack: &str, start: Value) -> BTreeSet<String> {
    let mut host = Host::of(pack);
    host.ask(start);
    let opening = host.events.len();
    for turn in 0..40 {
        let mut reply = host.op("state");
        if !reply["outcome"].is_null() {
            break;
        }
        reply = host.op("orders");
        let kind = ["spell", "item", "attack", "spirit"][turn % 4];
        let order = reply["orders"].as_array().unwrap().iter().find(|order| order["kind"] == kind);
        if order.is_none_or(|order| host.send(&json!({ "op": "order", "action": order }))["ok"] == false) {
            host.op("auto");
        }
        assert_drawn_right(&mut host);
        if turn % 7 == 6 {
            host.op("undo");
            assert_drawn_right(&mut host);
        }
    }
    host.send(&json!({ "op": "play" }));
    assert_drawn_right(&mut host);
    assert_eq!(host.events.last().unwrap()["event"], "end");
    assert_eq!(host.op("log")["log"], json!(host.events));
    of_kind(&host.events[opening..], "hud").iter().flat_map(|it| it.as_object().unwrap().keys().cloned()).collect()
}

#[test]
fn the_hud_can_be_rebuilt_from_events_alone() {
    let shifty = Pack::scripted(SHIFTY);
    let changed = follow(shifty.arg(), json!({ "op": "start", "fight": "dummy", "level": 20 }));
    for field in ["hp", "mp", "pools", "bag", "element", "targetable", "statuses", "order"] {
        assert!(changed.contains(field), "{field} is not among {changed:?}");
    }
    assert!(follow("ember", json!({ "op": "start", "fight": "kiln_tyrant", "level": 25 })).contains("charging"));
    assert!(follow("retail", json!({ "op": "start", "fight": "Gimard", "level": 5 })).contains("gold"));
    assert!(follow("realm", json!({ "op": "start", "fight": "hounds" })).contains("alive"));
    let jrpg = crate::support::checkout().join("templates/jrpg");
    let changed = follow(jrpg.to_str().unwrap(), json!({ "op": "start", "fight": "slime,slime", "level": 1 }));
    assert!(["level", "gold", "pools", "order"].iter().all(|key| changed.contains(*key)), "{changed:?}");
}

#[test]
fn state_and_status_count_a_status_down() {
    let pack = Pack::scripted(SHIFTY);
    let mut host = Host::of(pack.arg());
    host.ask(json!({ "op": "start", "fight": "dummy", "level": 30 }));
    host.op("round");
    let actors = host.op("state")["actors"].take();
    assert_eq!((&actors[0]["level"], &actors[0]["rounds_left"]), (&json!(30), &json!({ "dazed": 2 })));
    assert_eq!((&actors[0]["pools"][0][0], &actors[3]["element"]), (&json!("ap"), &json!("fire")));
    assert_eq!(host.status()["actors"][0]["statuses"], json!([{ "name": "dazed", "left": 2 }]));
}

#[test]
fn hud_events_are_no_part_of_the_fight_or_its_text() {
    let mut host = Host::of("ember");
    host.ask(json!({ "op": "start", "fight": "kiln_tyrant", "level": 25 }));
    host.op("play");
    assert_eq!(without_hud(&host.events), play(&Game::load("ember").unwrap(), &Setup::new("kiln_tyrant").level(25), 1));

    let last_hit = host.events.iter().rposition(|event| event["event"] == "damage").unwrap();
    assert_eq!(host.ask(json!({ "op": "why", "event": last_hit }))["why"][0]["hits"][0]["hit"], host.events[last_hit]);
    let hud = host.events.iter().position(|event| event["event"] == "hud").unwrap();
    host.is_refused(json!({ "op": "why", "event": hud }), "is no `action`");

    let told = Ran::of(&mut binary(["repl", "retail", "Gimard"]), ":run\n:log").ok().stdout;
    assert!(told.contains("Gimard") && !told.contains("hud"), "{told}");
}
