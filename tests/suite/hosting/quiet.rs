use serde_json::json;

use super::Host;
use crate::support::without_hud;

#[test]
fn a_quiet_fight_tells_no_events_and_plays_the_same() {
    let [mut watched, mut quiet] = [false, true].map(|quiet| {
        let mut host = Host::of("ember");
        let start = json!({ "op": "start", "fight": "twins", "seed": 3, "quiet": quiet }).to_string();
        let lines =
            [start.as_str(), r#"{"op": "play"}"#].map(|line| host.server.request(line.as_bytes()).lines().count());
        assert_eq!(lines == [1, 1], quiet);
        host
    });
    let [watched_log, quiet_log] = [&mut watched, &mut quiet].map(|host| host.op("log")["log"].take());
    assert_eq!(without_hud(watched_log.as_array().unwrap()), *quiet_log.as_array().unwrap());
    assert_eq!(watched.op("campaign")["campaign"], quiet.op("campaign")["campaign"]);
    quiet.is_refused(json!({ "op": "why" }), "without `quiet`");
}
