use serde_json::{Value, json};
use tempfile::TempDir;

use super::Host;
use crate::support::{Pack, Ran, binary, run};

const COUNTER: &str = "monster 'Gimard' { on_arrive = function()
  storage.visits = (storage.visits or 0) + 1
  print(storage.visits)
end }";

fn file(folder: &TempDir, name: &str) -> String {
    folder.path().join(name).to_str().unwrap().to_owned()
}

fn gimard(mut more: Value) -> Value {
    (more["op"], more["fight"]) = ("start".into(), "Gimard".into());
    more
}

fn after_one_fight(pack: &str) -> Host {
    let mut host = Host::of(pack);
    host.ask(gimard(json!({ "party": { "heroes": [{ "name": "vahn", "level": 3, "hp": 150 }], "gold": 7 } })));
    host.is_refused(json!({ "op": "campaign" }), "once it is over");
    assert_eq!(host.op("play")["outcome"], "victory");
    host
}

#[test]
fn a_campaign_is_the_same_carried_as_data_or_in_a_file() {
    let (pack, folder) = (Pack::scripted(COUNTER), TempDir::new().unwrap());
    let (mut host, save) = (after_one_fight(pack.arg()), file(&folder, "save.json"));
    let (campaign, end) = (host.op("campaign")["campaign"].take(), host.status());
    host.is_refused(json!({ "op": "save" }), "name the `file`");
    host.ask(json!({ "op": "save", "file": save }));
    assert_eq!(serde_json::from_slice::<Value>(&std::fs::read(&save).unwrap()).unwrap(), campaign);

    host.ask(gimard(json!({ "carry": true })));
    let next = host.status();
    assert_eq!((&next["gold"], &next["actors"][0]["hp"]), (&json!(22), &end["actors"][0]["hp"]));
    assert_eq!(host.printed(), ["2"]);
    for way in [json!({ "campaign": campaign }), json!({ "save": save })] {
        let mut other = Host::of(pack.arg());
        other.ask(gimard(way));
        assert_eq!(other.events, host.events);
    }
}

#[test]
fn a_wrong_campaign_is_refused_and_no_other_file_is_replaced() {
    let (mut host, folder) = (after_one_fight("retail"), TempDir::new().unwrap());
    let notes = file(&folder, "notes.txt");
    std::fs::write(&notes, "mine").unwrap();
    host.is_refused(json!({ "op": "save", "file": notes }), "notes.txt");
    host.is_refused(json!({ "op": "suspend", "file": notes }), "notes.txt");
    host.is_refused(json!({ "op": "resume", "file": notes }), "is not a suspended fight");
    assert_eq!(std::fs::read_to_string(&notes).unwrap(), "mine");
    host.is_refused(gimard(json!({ "campaign": { "party": null } })), "is damaged");
    host.is_refused(gimard(json!({ "carry": true, "party": {} })), "its own party");
    host.is_refused(gimard(json!({ "carry": true, "save": notes })), "only one of");
    Host::of("retail").is_refused(gimard(json!({ "carry": true })), "no fight to `carry`");
}

#[test]
fn a_suspended_fight_ends_as_it_would_have_and_loses_nothing_of_its_campaign() {
    let pack = Pack::scripted(COUNTER);
    let mut host = after_one_fight(pack.arg());
    let mut campaign = host.op("campaign")["campaign"].take();
    campaign["party"]["bag"]["other_pack:relic"] = 2.into();
    host.ask(gimard(json!({ "campaign": campaign, "rest": true, "player": "novice", "seed": u64::MAX })));
    host.op("auto");
    let text = host.op("suspend")["suspended"].as_str().unwrap().to_owned();
    host.op("play");
    let after = host.op("campaign")["campaign"].take();
    assert_eq!(after["party"]["bag"]["other_pack:relic"], 2);

    // The pack has been patched since.
    pack.write("scripts/patch.lua", "hooks { on_battle_start = function() print('patched') end }");
    let requests = [json!({ "op": "resume", "suspended": text }), json!({ "op": "play" }), json!({ "op": "campaign" })];
    let input = requests.iter().map(|it| it.to_string() + "\n").collect::<String>();
    let lines = Ran::of(&mut binary(["serve", pack.arg()]), &input).ok().json();
    let (events, replies): (Vec<_>, Vec<_>) = lines.into_iter().partition(|line| line["event"].is_string());
    assert_eq!((&events, &replies[2]["campaign"]), (&host.events, &after));

    let mut later = Host::of(pack.arg());
    later.is_refused(json!({ "op": "resume", "suspended": text[..500] }), "is damaged");
    let reseeded = text.replace(&u64::MAX.to_string(), "5");
    let difference = &later.ask(json!({ "op": "resume", "suspended": reseeded }))["replayed"]["difference"];
    assert!(difference.is_object(), "{difference}");
    requests.into_iter().for_each(|request| drop(later.ask(request)));
    later.ask(gimard(json!({ "carry": true })));
    assert_eq!(later.printed(), ["3", "patched"]);
}

#[test]
fn sim_and_the_repl_play_the_saved_party_and_only_save_writes_it() {
    let folder = TempDir::new().unwrap();
    let save = file(&folder, "my save.json");
    run(&["sim", "retail", "Gimard", "--save", &save]).fails(1, &["does not exist"]);
    after_one_fight("retail").ask(json!({ "op": "save", "file": save }));
    let read = || std::fs::read_to_string(&save).unwrap();
    let before = read();

    let report =
        run(&["sim", "retail", "Caruban", "--save", &save, "--rest", "--runs", "20", "--json"]).ok().json().remove(0);
    assert_eq!((&report["level"], &report["win_rate"]), (&json!(3), &json!(0.0)));
    let command = report["seeds"].as_object().unwrap().values().next().unwrap()["command"].as_str().unwrap();
    let words = shlex::split(command).unwrap();
    let told = Ran::of(&mut binary(&words[1..]), "#battle.party\n:start Gimard\n#battle.party\n:run").ok();
    assert_eq!(told.stdout.lines().filter(|line| *line == "1").count(), 2, "{}", told.stdout);
    assert!(!told.stderr.contains("not used"), "{}", told.stderr);
    assert_eq!(read(), before);

    Ran::of(&mut binary(["repl", "retail", "Gimard", "--save", &save, "--rest"]), ":run\n:start\n:run\n:save").ok();
    assert_eq!(serde_json::from_str::<Value>(&read()).unwrap()["party"]["gold"], 37);
}

#[test]
fn a_lua_rulesets_campaign_outlasts_a_suspension_and_a_hosts_edit() {
    let pack = crate::support::checkout().join("templates/jrpg");
    let mut host = Host::of(pack.to_str().unwrap());
    let party =
        json!({ "heroes": [{ "name": "mage", "level": 4, "hp": 399, "data": { "home": "coast" } }], "gold": 5 });
    host.ask(json!({ "op": "start", "fight": "slime", "party": party }));
    let suspended = host.op("suspend")["suspended"].take();

    let mut other = Host::of(pack.to_str().unwrap());
    other.ask(json!({ "op": "resume", "suspended": suspended }));
    assert_eq!(other.status()["actors"][0]["hp"], 399);
    other.op("play");
    let mut campaign = other.op("campaign")["campaign"].take();
    let party = &mut campaign["party"];
    assert_eq!((&party["gold"], &party["heroes"][0]["data"]), (&json!(15), &json!({ "home": "coast" })));
    party["bag"] = json!({ "feather": 7 });
    other.ask(json!({ "op": "start", "fight": "lair", "campaign": campaign }));
    assert_eq!((other.status()["bag"].take(), other.status()["level"].take()), (json!([["feather", 7]]), json!(4)));
}

/// A suspended fight of `pack`'s against the dummy, as a release with other rules would have stored it.
fn suspended_under_other_rules(pack: &Pack) -> Value {
    let mut host = Host::of(pack.arg());
    host.ask(gimard(json!({ "level": 20 })));
    host.op("play");
    host.ask(json!({ "op": "start", "fight": "dummy", "carry": true }));
    host.ask(json!({ "op": "round", "count": 3 }));
    let mut suspended: Value = serde_json::from_str(host.op("suspend")["suspended"].as_str().unwrap()).unwrap();
    suspended["replay"]["rules"] = json!(1);
    suspended
}

#[test]
fn a_suspended_fight_goes_on_from_its_last_legal_order() {
    let pack = Pack::scripted(COUNTER);
    let mut suspended = suspended_under_other_rules(&pack);
    let order = &mut suspended["replay"]["history"]["entries"][3]["command"]["order"];
    order["action"] = json!({ "item": "No Such Leaf" });

    let mut host = Host::of(pack.arg());
    let reply = host.ask(json!({ "op": "resume", "suspended": suspended.to_string() }));
    assert_eq!((&reply["round"], &reply["awaiting"]), (&json!(2), &json!("vahn")));
    assert!(reply["replayed"]["stopped"].as_str().unwrap().contains("the order for vahn is now illegal"), "{reply}");
    assert_eq!(reply["replayed"]["recorded"]["rules"], 1);
    host.ask(json!({ "op": "eval", "lua": "dummy:damage(99999)" }));
    assert_eq!(host.op("campaign")["campaign"]["storage"], json!({ "test": { "visits": 1 } }));
}

#[test]
fn a_suspended_fight_whose_packs_no_longer_load_takes_the_loaded_ones_or_hands_its_campaign_back() {
    let pack = Pack::scripted(COUNTER);
    let mut suspended = suspended_under_other_rules(&pack);
    suspended["replay"]["main"]["files"]["scripts/boss.lua"] = json!("no_longer_allowed()");
    let resume = json!({ "op": "resume", "suspended": suspended.to_string() });

    let reply = Host::of(pack.arg()).ask(resume.clone());
    assert_eq!(reply["round"], 4);
    assert!(reply["notes"][0].as_str().unwrap().contains("under the loaded packs"), "{reply}");

    let reply = Host::of("retail").ask(resume);
    assert!(reply["replayed"]["stopped"].as_str().unwrap().contains("no_longer_allowed"), "{reply}");
    assert_eq!(reply["replayed"]["campaign"], suspended["campaign"]);
}
