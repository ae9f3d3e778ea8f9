//! The studio's server, without a browser. The page's own tests are in `tests/studio/`.

mod editing;
mod fights;
mod guards;
mod reports;
mod sliders;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Pack, binary, run};

/// A running `bosswright studio`.
struct Studio {
    process: Child,
    host: String,
    token: String,
}

impl Drop for Studio {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

impl Studio {
    fn of(pack: &Pack) -> Studio {
        Studio::start(pack.path(), ".")
    }

    fn start(folder: &Path, pack: &str) -> Studio {
        Studio::start_with(folder, &[pack])
    }

    fn start_with(folder: &Path, arguments: &[&str]) -> Studio {
        let mut command = binary([&["studio", "--port", "0", "--no-open"], arguments].concat());
        let mut process = command.current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, token) = url.strip_prefix("http://").unwrap().trim_end_matches('/').split_once('/').unwrap();
        Studio { process, host: host.to_owned(), token: token.to_owned() }
    }

    /// The status of the response to these very bytes, and all its text.
    fn send(&self, request: &str) -> (u16, String) {
        let (mut stream, mut response) = (TcpStream::connect(&self.host).unwrap(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        (response.split(' ').nth(1).unwrap().parse().unwrap(), response)
    }

    /// A POST as the page makes it.
    fn request(&self, path: &str, body: &str) -> String {
        let Studio { host, token, .. } = self;
        let length = body.len();
        format!(
            "POST /{token}/{path} HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\nContent-Length: {length}\r\n\r\n{body}"
        )
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let (status, response) = self.send(&self.request(path, &body.to_string()));
        assert_eq!(status, 200, "{response}");
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    fn state(&self) -> Value {
        self.post("state", json!({}))
    }

    /// Waits until the state is as wanted, as it will be after a save.
    fn state_once(&self, holds: impl Fn(&Value) -> bool) -> Value {
        let mut state = self.state();
        while !holds(&state) {
            let next = self.post("state", json!({ "after": state["version"] }));
            assert_ne!(next["version"], state["version"], "nothing changed");
            state = next;
        }
        state
    }

    fn act(&self, command: Value) -> Value {
        self.post("act", json!({ "seen": self.state()["version"], "command": command }))
    }

    fn job(&self, request: Value) -> Value {
        self.post("job", request)["answer"].take()
    }

    fn stamp(&self, file: &str) -> String {
        self.job(json!({ "op": "data" }))["stamps"][file].as_str().unwrap_or_default().to_owned()
    }

    fn edit(&self, file: &str, path: Value, value: Value) -> Value {
        self.edit_as_seen(file, &self.stamp(file), path, value)
    }

    fn edit_as_seen(&self, file: &str, stamp: &str, path: Value, value: Value) -> Value {
        self.act(json!({ "op": "edit", "file": file, "stamp": stamp, "changes": [{ "path": path, "value": value }] }))
    }

    fn apply(&self, path: &str, value: f64) -> Value {
        self.act(json!({ "op": "apply", "choice": self.state()["choice"], "path": path, "value": value }))
    }
}

/// A new pack for `game`.
fn starter(game: &str) -> TempDir {
    let home = TempDir::new().unwrap();
    run(&["new", home.path().to_str().unwrap(), "--game", game]).ok();
    home
}

#[track_caller]
fn assert_done(reply: &Value) {
    assert_eq!(reply["error"], Value::Null);
}

#[track_caller]
fn assert_refused(reply: &Value, words: &str) {
    assert!(reply["error"]["text"].as_str().is_some_and(|text| text.contains(words)), "{}", reply["error"]);
}

fn read(pack: &Pack, file: &str) -> String {
    std::fs::read_to_string(pack.path().join(file)).unwrap()
}
