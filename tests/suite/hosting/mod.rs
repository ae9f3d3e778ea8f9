//! What a game engine needs of a session.

mod campaigns;
mod hud;
mod loading;
mod menu;
mod patches;
mod quiet;
mod save_files;
mod schema;

use bosswright::session::Server;
use serde_json::{Value, json};

/// Keeps the events as the manual tells a host to, and every line of the exchange.
#[derive(Default)]
struct Host {
    server: Server,
    events: Vec<Value>,
    lines: Vec<(&'static str, Value)>,
}

impl Host {
    fn of(pack: &str) -> Host {
        let mut host = Host::default();
        host.ask(json!({ "op": "load", "pack": pack }));
        host
    }

    fn send(&mut self, request: &Value) -> Value {
        let lines = self.server.request(request.to_string().as_bytes());
        let mut events: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let reply = events.pop().unwrap();
        self.lines.extend(events.iter().map(|event| ("Event", event.clone())).chain([("Reply", reply.clone())]));
        self.events.truncate(reply["events"].as_u64().unwrap_or_default() as usize - events.len());
        self.events.extend(events);
        reply
    }

    #[track_caller]
    fn ask(&mut self, request: Value) -> Value {
        let reply = self.send(&request);
        assert_eq!(reply["ok"], true, "{reply}");
        self.lines.push(("Request", request));
        reply
    }

    #[track_caller]
    fn op(&mut self, name: &str) -> Value {
        self.ask(json!({ "op": name }))
    }

    #[track_caller]
    fn is_refused(&mut self, request: Value, why: &str) {
        let reply = self.send(&request);
        assert!(reply["error"].as_str().is_some_and(|error| error.contains(why)), "{reply}");
    }

    fn status(&mut self) -> Value {
        self.op("status")["status"].take()
    }

    fn printed(&self) -> Vec<&str> {
        self.events.iter().filter(|event| event["event"] == "print").map(|it| it["text"].as_str().unwrap()).collect()
    }
}
