//! Who may ask, and what may be written.

use std::net::TcpListener;

use serde_json::json;
use tempfile::TempDir;

use super::{Studio, assert_done, assert_refused, read};
use crate::support::{DUMMY, Pack, run};

#[test]
fn each_run_has_its_own_token_on_loopback() {
    let pack = Pack::scripted("");
    let (first, second) = (Studio::of(&pack), Studio::of(&pack));
    assert!(first.host.starts_with("127.0.0.1:"));
    assert_eq!(first.token.len(), 32);
    assert_ne!(first.token, second.token);
}

#[test]
fn a_request_needs_the_token_the_host_and_the_origin() {
    let pack = Pack::scripted("");
    let studio = Studio::of(&pack);
    let (host, token, good) = (&studio.host, &studio.token, studio.request("state", "{}"));
    let (host_line, origin_line) = (format!("Host: {host}\r\n"), format!("Origin: http://{host}\r\n"));
    assert_eq!(studio.send(&good).0, 200);
    assert_eq!(studio.send(&good.replace("127.0.0.1", "localhost")).0, 200);
    let forwarded = good.replace(host, "localhost:9");
    assert_eq!(studio.send(&forwarded).0, 200);
    assert_eq!(studio.send(&format!("GET /{token}/?x=1 HTTP/1.1\r\n{host_line}\r\n")).0, 200);
    for request in [
        good.replace(&origin_line, "Origin: http://127.0.0.1:9\r\n"),
        good.replace(token, ""),
        good.replace(token, &token[1..]),
        good.replace(token, &"0".repeat(token.len())),
        good.replace(&host_line, ""),
        good.replace(&host_line, &host_line.repeat(2)),
        good.replace("127.0.0.1", "other.invalid"),
        good.replace(&origin_line, ""),
        good.replace(&origin_line, "Origin: null\r\n"),
        good.replace(&origin_line, "Origin: http://other.invalid\r\n"),
        format!("GET / HTTP/1.1\r\n{host_line}\r\n"),
        format!("GET /{token}/ HTTP/1.1\r\n{host_line}Origin: http://other.invalid\r\n\r\n"),
    ] {
        let (status, response) = studio.send(&request);
        assert_eq!(status, 403, "{request}");
        assert!(!response.contains(token));
    }
}

#[test]
fn only_the_page_is_served_and_under_a_strict_policy() {
    let pack = Pack::scripted("");
    let studio = Studio::of(&pack);
    let get = |path| studio.send(&format!("GET /{}/{path} HTTP/1.1\r\nHost: {}\r\n\r\n", studio.token, studio.host));
    let (status, page) = get("");
    assert_eq!(status, 200);
    assert!(page.contains("Content-Security-Policy: default-src 'none'; script-src 'self';"));
    assert!(!page.contains("unsafe-"));
    assert!(get("main.js").1.contains("Content-Type: text/javascript"));
    for path in ["battle.toml", "../mod.rs", "core/../../mod.rs", "core", "state"] {
        assert_eq!(get(path).0, 404, "{path}");
    }
}

#[test]
fn a_bad_request_is_refused_and_the_next_is_answered() {
    let pack = Pack::scripted("");
    let studio = Studio::of(&pack);
    let with_length = |line| studio.request("act", "").replace("Content-Length: 0\r\n", line);
    let names_a_file = json!({ "seen": 1, "command": { "op": "record", "file": "out.json" } });
    for (request, status) in [
        ("\u{1}\u{2}\r\n\r\n".to_owned(), 400),
        (format!("GET /{}", "a".repeat(70_000)), 431),
        (with_length(""), 411),
        (with_length("Content-Length: 99999999999\r\n"), 413),
        (studio.request("act", "{"), 400),
        (studio.request("job", &"[".repeat(5000)), 400),
        (studio.request("act", &names_a_file.to_string()), 400),
    ] {
        assert_eq!(studio.send(&request).0, status);
    }
    assert_refused(&studio.act(json!({ "op": "why", "event": 9999 })), "event 9999 is no");
    assert_refused(&studio.act(json!({ "op": "seek", "key": "" })), "no longer has that moment");
    assert_refused(&studio.act(json!({ "op": "order", "action": 3 })), "an order is a table");
    assert_refused(&studio.act(json!({ "op": "start", "choice": { "fight": "dummy", "seed": "-1" } })), "a seed is");
    assert_eq!(studio.state()["fight"]["awaiting"], "vahn");
}

#[test]
fn an_order_from_a_tab_that_is_behind_is_not_given() {
    let pack = Pack::scripted("");
    let studio = Studio::of(&pack);
    let order =
        json!({ "seen": studio.state()["version"], "command": { "op": "order", "action": { "spirit": true } } });
    assert_done(&studio.post("act", order.clone()));
    assert_refused(&studio.post("act", order), "another tab");
    assert_eq!(studio.state()["fight"]["awaiting"], "noa");
}

#[test]
fn no_name_leads_out_of_the_pack() {
    let pack = Pack::scripted("");
    let studio = Studio::of(&pack);
    assert_refused(&studio.edit("../battle.toml", json!(["xp_mul"]), json!(2)), "leads out of the pack");
    for file in ["pack.toml", "scripts/boss.lua"] {
        assert_refused(&studio.edit(file, json!(["xp_mul"]), json!(2)), "is not edited here");
    }
    for name in ["../out", "a/b", "", "."] {
        assert_refused(&studio.act(json!({ "op": "save_test", "name": name })), "a name is");
        assert_refused(&studio.act(json!({ "op": "copy_pack", "name": name })), "a name is");
    }
}

#[cfg(unix)]
#[test]
fn no_link_leads_out_of_the_pack() {
    let (pack, outside) = (Pack::scripted(""), Pack::named("outside").file("progression.toml", ""));
    let studio = Studio::of(&pack);
    std::os::unix::fs::symlink(outside.path(), pack.path().join("tests")).unwrap();
    std::os::unix::fs::symlink(outside.path().join("progression.toml"), pack.path().join("progression.toml")).unwrap();
    studio.state_once(|state| !state["problem"].is_null());
    assert_refused(&studio.edit("progression.toml", json!(["xp_mul"]), json!(2)), "leads out of the pack");
    assert_refused(&studio.act(json!({ "op": "save_test", "name": "out" })), "leads out of the pack");
    assert_eq!(read(&outside, "progression.toml"), "");
    assert!(!outside.path().join("out.lua").exists());
}

#[test]
fn a_bundle_is_read_only_until_it_is_copied() {
    let (pack, home) = (Pack::scripted(""), TempDir::new().unwrap());
    pack.run("bundle", &["--out", home.path().join("test.lxpack").to_str().unwrap()]).ok();
    let studio = Studio::start(home.path(), "test.lxpack");
    let edit = || studio.edit("battle.toml", json!(["monsters", "dummy", "hp"]), json!(5));
    assert_refused(&edit(), "read-only");
    assert_refused(&studio.act(json!({ "op": "save_test", "name": "mine" })), "read-only");
    assert_eq!(home.path().read_dir().unwrap().count(), 1);

    assert_done(&studio.act(json!({ "op": "copy_pack", "name": "copy" })));
    assert_done(&edit());
    assert_eq!(std::fs::read_to_string(home.path().join("copy/battle.toml")).unwrap(), DUMMY.replace("60000", "5"));
}

#[test]
fn a_taken_port_and_a_missing_pack_are_errors() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    run(&["studio", "ember", "--no-open", "--port", &port]).fails(1, &["cannot listen on port", "--port 0"]);
    run(&["studio", "no-such-pack", "--no-open"]).fails(1, &["no-such-pack"]);
    Pack::scripted("").run("studio", &["dumy", "--no-open"]).fails(2, &["dummy"]);
}
