//! One session, whichever front end drives it.

use bosswright::Loader;
use bosswright::session::{Answer, Reply, Request, Session, Sim, Start};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

use crate::repl::{BOSS, DUEL, DUMMY_FIGHT, Prompt, piped};
use crate::support::{DUMMY, Pack, Ran, binary, checkout, run};

const MANIFEST: &str = "id = 'held'\nname = 'Held'\nversion = '1.0.0'\n";

fn in_memory(lua: &str) -> Loader {
    Loader::from_files("held", [("pack.toml", MANIFEST), ("battle.toml", DUMMY), ("scripts/boss.lua", lua)])
}

fn ask(session: &mut Session, request: Value) -> Reply {
    session.request(serde_json::from_value(request).unwrap())
}

#[track_caller]
fn answer(session: &mut Session, request: Value) -> Value {
    let reply = ask(session, request).to_json(None);
    assert_eq!(reply["ok"], true, "{reply}");
    reply
}

fn started(lua: &str) -> Session {
    let mut session = Session::new(in_memory(lua)).unwrap();
    answer(&mut session, json!({ "op": "start", "fight": "dummy", "level": 20 }));
    session
}

/// What the REPL must say of a reply, in this order.
fn facts(reply: &Reply) -> Vec<String> {
    let told = |events: &[Value]| {
        let hits = events.iter().filter(|event| event["event"] == "damage");
        Vec::from_iter(hits.map(|hit| format!("takes {} ({} left)", hit["amount"], hit["hp"])))
    };
    let position = reply.position.as_ref().unwrap();
    let turn = if position.turn == 0 { String::new() } else { format!(", turn {}", position.turn) };
    let standing = format!("[round {}{turn};", position.round);
    match &reply.answer {
        Err(error) => vec![error.diagnostics()[0].message.clone()],
        Ok(Answer::Orders(orders)) => orders.iter().map(|order| order["name"].as_str().unwrap().to_owned()).collect(),
        Ok(Answer::Status(status)) => {
            let (party, monsters): (Vec<_>, Vec<_>) = status.actors.iter().partition(|actor| actor.side == "party");
            let bars = monsters.into_iter().chain(party).map(|actor| format!("{}/{}", actor.hp, actor.max_hp));
            bars.chain(status.lines.clone()).chain([standing]).collect()
        }
        Ok(Answer::Why(found)) => {
            let terms =
                found.iter().flat_map(|it| it.reasons.iter().chain(it.hits.iter().flat_map(|hit| &hit.reasons)));
            terms.cloned().collect()
        }
        Ok(Answer::Odds(odds)) => vec![format!("{:.1}% of {} futures", odds.win_rate * 100.0, odds.runs)],
        Ok(Answer::Log(events)) => told(events),
        Ok(Answer::History(lines) | Answer::Values(Some(lines))) if !lines.is_empty() => lines.clone(),
        Ok(Answer::List(rows)) => rows.iter().map(|row| row.key.clone()).collect(),
        Ok(Answer::Show(cards)) => cards.iter().map(|card| card.name.clone()).collect(),
        Ok(Answer::Written(written)) => vec![written.file.display().to_string()],
        Ok(_) => vec![standing],
    }
}

fn front_ends_agree(pack: &str, fight: &str, kind: &str) {
    let scratch = Pack::named("scratch");
    let file = scratch.path().join("fight.replay").display().to_string();
    let hurt = "_ = battle.monsters[1]:damage(3)";
    let script = [
        (json!({ "op": "start", "fight": fight, "seed": 4, "hold": true }), format!(":start {fight} --seed 4")),
        (json!({ "op": "step", "count": 2 }), ":step 2".into()),
        (json!({ "op": "next" }), ":next".into()),
        (json!({ "op": "orders" }), ":orders".into()),
        (json!({ "op": "order", "action": { "wait": true }, "hold": true }), ":order { wait = true }".into()),
        (json!({ "op": "round" }), ":round".into()),
        (json!({ "op": "eval", "lua": hurt }), hurt.into()),
        (json!({ "op": "eval", "lua": "battle.monsters[1].hp" }), "battle.monsters[1].hp".into()),
        (json!({ "op": "status" }), ":status".into()),
        (json!({ "op": "why" }), ":why".into()),
        (json!({ "op": "why", "hit": 2 }), ":why hit 2".into()),
        (json!({ "op": "odds", "futures": 4 }), ":odds 4".into()),
        (json!({ "op": "rewind", "round": 9 }), ":rewind 9".into()),
        (json!({ "op": "rewind", "round": 1 }), ":rewind 1".into()),
        (json!({ "op": "undo", "count": 2 }), ":undo 2".into()),
        (json!({ "op": "reload" }), ":reload".into()),
        (json!({ "op": "list", "kind": kind }), format!(":list {kind}")),
        (json!({ "op": "show", "key": fight }), format!(":show {fight}")),
        (json!({ "op": "play" }), ":run".into()),
        (json!({ "op": "log" }), ":log".into()),
        (json!({ "op": "history" }), ":history".into()),
        (json!({ "op": "record", "file": file }), format!(":record {file}")),
    ];
    let mut session = Session::new(Loader::new(pack)).unwrap();
    let replies = Vec::from_iter(script.iter().map(|(request, _)| ask(&mut session, request.clone())));
    assert_eq!(replies.iter().filter(|reply| reply.answer.is_err()).count(), 1, "{replies:?}");
    let recorded = std::fs::read(&file).unwrap();
    std::fs::remove_file(&file).unwrap();

    let input: String = script.iter().map(|(request, _)| format!("{request}\n")).collect();
    let lines = replies.iter().flat_map(|reply| reply.events.iter().cloned().chain([reply.to_json(None)]));
    assert_eq!(Ran::of(&mut binary(["serve", pack]), &input).ok().json(), Vec::from_iter(lines));
    assert!(std::fs::read(&file).unwrap() == recorded);

    let mut prompt = Prompt::run(binary(["repl", pack]));
    for ((_, line), reply) in script.iter().zip(&replies) {
        let said = prompt.say(line);
        let (mut rest, facts) = (&said[..], facts(reply));
        assert!(!facts.is_empty(), "{line}");
        for fact in facts {
            rest = rest.split_once(fact.trim()).unwrap_or_else(|| panic!("`{line}` lacks {fact:?}:\n{said}")).1;
        }
    }
    assert!(std::fs::read(&file).unwrap() == recorded);
}

#[test]
fn rust_serve_and_the_repl_agree_on_a_legaia_fight() {
    front_ends_agree("ember", "kiln_tyrant", "bosses");
}

#[test]
fn rust_serve_and_the_repl_agree_on_a_realm_fight() {
    front_ends_agree("realm", "malakor", "creatures");
}

#[test]
fn a_host_that_follows_the_replies_holds_the_fights_events() {
    let mut random = Pcg32::seed_from_u64(11);
    let (mut session, mut held, mut went_back) = (Session::new(in_memory(BOSS)).unwrap(), Vec::new(), 0);
    for turn in 0..200 {
        let number = 1 + random.next_u32() % 3;
        let request = match random.next_u32() % 8 {
            _ if turn % 50 == 0 => json!({ "op": "start", "fight": "dummy", "level": 20, "seed": turn }),
            0 | 1 => json!({ "op": "step", "count": number * 2 }),
            2 => json!({ "op": "order", "action": { "spirit": true } }),
            3 => json!({ "op": "eval", "lua": format!("noa:damage({number}) assert({number} > 1)") }),
            4 | 5 => json!({ "op": "rewind", "round": number }),
            6 => json!({ "op": "undo", "count": number }),
            _ => json!({ "op": "reload" }),
        };
        let reply = ask(&mut session, request);
        let kept = reply.position.unwrap().events - reply.events.len();
        went_back += usize::from(kept < held.len());
        held.truncate(kept);
        held.extend(reply.events);
        assert_eq!(ask(&mut session, json!({ "op": "log" })).answer.unwrap(), Answer::Log(held.clone()));
    }
    assert!(went_back > 20);
}

#[test]
fn a_pack_in_memory_plays_as_its_folder_does_however_it_was_saved() {
    let folder = Session::new(Loader::new(Pack::scripted(BOSS).path())).unwrap();
    let windows = format!("\u{feff}{}", BOSS.replace('\n', "\r\n"));
    let logs = [folder, Session::new(in_memory(&windows)).unwrap()].map(|mut session| {
        session.request(Request::Start(Start::new("dummy"))).answer.unwrap();
        session.request(Request::Round { count: Some(3) }).events
    });
    assert!(logs[0].iter().any(|event| event["event"] == "print") && logs[0] == logs[1]);
    let misnamed = Loader::from_files("held", [("pack.toml", MANIFEST), ("Scripts/boss.lua", "")]).load();
    assert!(misnamed.err().unwrap().to_string().contains("rename it to `scripts`"));
}

#[test]
fn an_errors_diagnostics_are_data() {
    let error = in_memory("\nmonster 'dumy' {}").load().err().unwrap();
    let fault = error.diagnostics().iter().find(|diagnostic| diagnostic.is_error()).unwrap();
    assert_eq!((fault.file(), fault.position().unwrap().0), (Some("held/scripts/boss.lua"), 2));
    assert!(fault.message.to_lowercase().contains("did you mean `dummy`"));
}

#[test]
fn a_hit_that_a_hook_deals_keeps_its_own_explanation() {
    let recoil = "monster 'dummy' { before_damage = function(self, _, hit) self:damage(5, { raw = true }) end }";
    let mut session = started(recoil);
    for action in [json!({ "arts": "L" }), json!({ "spirit": true }), json!({ "spirit": true })] {
        answer(&mut session, json!({ "op": "order", "action": action }));
    }
    let why = answer(&mut session, json!({ "op": "why", "actor": "vahn" }))["why"][0].take();
    assert_eq!(why["hits"][0]["reasons"], json!(["before_damage of dummy deals 5 (held/scripts/boss.lua:1)"]));
    assert!(why["hits"][1]["reasons"][0].as_str().unwrap().contains("attack"), "{why}");

    let events = answer(&mut session, json!({ "op": "log" }))["log"].take();
    let number = events.as_array().unwrap().iter().position(|event| *event == why["action"]).unwrap();
    assert_eq!(answer(&mut session, json!({ "op": "why", "event": number }))["why"][0], why);
}

#[test]
fn a_hit_between_actions_belongs_to_none() {
    let mut session = started("hooks { on_round_end = function(battle) battle.party[1]:damage(3) end }");
    answer(&mut session, json!({ "op": "round" }));
    let why = answer(&mut session, json!({ "op": "why", "hit": 1 }));
    assert_eq!((&why["why"][0]["action"], &why["why"][0]["hits"][0]["hit"]["amount"]), (&Value::Null, &json!(3)));
}

#[test]
fn a_session_carries_a_campaign_as_the_command_does() {
    let folder = Pack::named("scratch");
    let (own, commands) = (folder.path().join("own.json"), folder.path().join("commands.json"));
    let mut session = Session::new(Loader::new("retail")).unwrap();
    for _ in 0..2 {
        answer(&mut session, json!({ "op": "start", "fight": "Gimard", "level": 3, "save": own }));
        assert!(
            session.request(Request::Save { file: None }).answer.unwrap_err().to_string().contains("once it is over")
        );
        answer(&mut session, json!({ "op": "play" }));
        answer(&mut session, json!({ "op": "save" }));
        run(&["fight", "retail", "Gimard", "--level", "3", "--save", commands.to_str().unwrap()]).ok();
    }
    assert_eq!(std::fs::read_to_string(&own).unwrap(), std::fs::read_to_string(commands).unwrap());

    answer(&mut session, json!({ "op": "start", "fight": "Gimard", "save": own }));
    answer(&mut session, json!({ "op": "play" }));
    run(&["fight", "retail", "Gimard", "--save", own.to_str().unwrap()]).ok();
    assert!(
        session
            .request(Request::Save { file: None })
            .answer
            .unwrap_err()
            .to_string()
            .contains("something else changed it")
    );
}

#[test]
fn a_session_simulates_as_the_command_does() {
    let mut sim = Sim::new("kiln_tyrant");
    (sim.level, sim.runs) = (Some(18), Some(40));
    let answer = Session::new(Loader::new("ember")).unwrap().request(Request::Sim(sim)).answer;
    let Ok(Answer::Sim(simulation)) = answer else { panic!("{answer:?}") };
    let printed = run(&["sim", "ember", "kiln_tyrant", "--level", "18", "--runs", "40", "--json"]).ok().json();
    assert_eq!(
        (json!(simulation.odds.wins), &simulation.report["moves"]),
        (printed[0]["wins"].clone(), &printed[0]["moves"])
    );
}

#[test]
fn a_session_gives_the_stored_events_of_a_replay_of_other_rules() {
    let mut session = Session::new(Loader::new("retail")).unwrap();
    let opened =
        answer(&mut session, json!({ "op": "open", "file": checkout().join("tests/fixtures/version-1.replay") }));
    let recorded = &opened["replayed"]["recorded"];
    assert_eq!(recorded["rules"], 1);
    assert_eq!(recorded["events"].as_array().unwrap().last().unwrap()["outcome"], "victory");
}

#[test]
fn a_bare_start_begins_the_same_fight_afresh() {
    let pack = Pack::scripted(BOSS).file("scripts/duel.lua", DUEL);
    let mut prompt = Prompt::open(&pack, &[]);
    prompt.expect(":start", &["Fights: dummy, bout"]);
    prompt.say(":start dummy --level 7 --seed 9");
    let first = prompt.snapshot();
    prompt.say(":round 2\n:start");
    assert_eq!(prompt.snapshot(), first);
    prompt.say(":start --seed 2");
    assert_eq!(prompt.say("fight.seed, vahn.level"), "2\t7");
}

#[test]
fn a_test_is_never_exported_among_the_scripts() {
    let pack = Pack::scripted(BOSS).file("scripts/lib/empty.lua", "");
    for path in ["scripts/kept.lua", "scripts/lib/kept", "scripts/lib/../kept.lua"] {
        piped(&pack, &DUMMY_FIGHT, &format!(":export-test {path}\n")).fails(1, &["under scripts/"]);
    }
    piped(&pack, &DUMMY_FIGHT, ":export-test scripts/../kept.lua\n").ok();
    pack.run("check", &[]).ok();
}

#[test]
fn a_host_hands_over_reads_the_timeline_and_seeks() {
    let mut session = started("policy 'calm' { on_turn = function() return { spirit = true } end }");
    for _ in 0..2 {
        answer(&mut session, json!({ "op": "hand_over", "player": "policy:calm", "span": "round" }));
    }
    let timeline = answer(&mut session, json!({ "op": "timeline" }))["timeline"].take();
    assert_eq!(timeline["present"], 2);
    assert_eq!(timeline["points"][2]["monsters"], json!([60000, 60000]));
    assert_eq!(answer(&mut session, json!({ "op": "seek", "key": timeline["points"][1]["key"] }))["round"], 2);

    // The fight's own auto-play attacks.
    answer(&mut session, json!({ "op": "round" }));
    let replayed = answer(&mut session, json!({ "op": "timeline" }))["timeline"].take();
    assert!(replayed["points"][2]["monsters"][0].as_i64() < Some(60000));
}

#[test]
fn a_previewed_order_is_named_and_not_given() {
    let mut session = started("");
    let reply = answer(&mut session, json!({ "op": "preview_order", "action": { "arts": "UDU" } }));
    assert_eq!(reply["entry"]["order"]["name"], "Somersault");
    assert_eq!(reply["awaiting"], "vahn");
}
