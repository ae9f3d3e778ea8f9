//! Who may ask, and who answers.

use std::net::TcpStream;
use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::http::{Head, Response, is_abandoned};
use super::jobs::Job;
use super::workbench::Message;
use super::{Shared, failure, lock, view};
use crate::analysis::runner::STACK_BYTES;
use crate::engine::Error;
use crate::script::Cancel;

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/studio/page");

/// How long a request for the state waits for a change.
const LONGEST_WAIT: Duration = Duration::from_secs(20);
/// How often a job's connection is checked for having been closed.
const JOB_CHECK: Duration = Duration::from_millis(10);

#[derive(Deserialize)]
struct Wait {
    /// The version that the page has.
    after: Option<u64>,
}

/// The path after the token, if the request is the page's own.
fn admit<'a>(shared: &Shared, head: &'a Head) -> Result<&'a str, Response> {
    let is_ours =
        |host: &&str| ["127.0.0.1", "localhost"].iter().any(|name| *host == format!("{name}:{}", shared.port));
    let host = if let [host] = head.values("host")[..] { Some(host).filter(is_ours) } else { None };
    let host = host.ok_or_else(|| Response::refusal(403, "the Host is not this studio's"))?;
    // A browser names the origin of every POST, but not of a GET from the page itself.
    let origins = head.values("origin");
    if origins != [format!("http://{host}")] && !(origins.is_empty() && head.method == "GET") {
        return Err(Response::refusal(403, "the Origin is not this studio's"));
    }
    let (token, rest) = head.path.strip_prefix('/').and_then(|path| path.split_once('/')).unwrap_or_default();
    // It takes as long for a near miss as for a far one.
    let unlike = token.bytes().zip(shared.token.bytes()).fold(0, |unlike, (given, own)| unlike | (given ^ own));
    if token.len() != shared.token.len() || std::hint::black_box(unlike) != 0 {
        return Err(Response::refusal(403, "open the whole address that `bosswright studio` printed"));
    }
    Ok(rest)
}

pub(super) fn answer(shared: &Arc<Shared>, stream: &TcpStream) -> Response {
    route(shared, stream).unwrap_or_else(|refusal| refusal)
}

fn route(shared: &Arc<Shared>, stream: &TcpStream) -> Result<Response, Response> {
    let head = Head::read(stream)?;
    let path = admit(shared, &head)?.to_owned();
    match (head.method.as_str(), path.as_str()) {
        ("GET", "") => page_file("index.html"),
        ("GET", file) => page_file(file),
        ("POST", "state") => {
            let Wait { after } = parse(&head.body(stream)?)?;
            let waited =
                shared.changed.wait_timeout_while(lock(&shared.snapshot), LONGEST_WAIT, |it| Some(it.version) == after);
            Ok(Response::json(waited.unwrap_or_else(PoisonError::into_inner).0.state.clone()))
        }
        ("POST", "act") => {
            let (command, (reply, replied)) = (parse(&head.body(stream)?)?, mpsc::channel());
            _ = shared.workbench.send(Message::Command(Box::new(command), reply));
            replied
                .recv()
                .map(Response::json)
                .map_err(|_| Response::refusal(500, "the studio has failed; start it again"))
        }
        ("POST", "job") => {
            Ok(Response::json(outcome(run_job(shared, stream, parse(&head.body(stream)?)?)).to_string()))
        }
        ("POST", "stop") => {
            lock(&shared.stoppable).iter().for_each(|cancel| cancel.store(true, Ordering::Relaxed));
            Ok(Response::json("{}".to_owned()))
        }
        _ => Err(Response::refusal(404, "there is no such request")),
    }
}

fn page_file(name: &str) -> Result<Response, Response> {
    let file = PAGE.get_file(name).ok_or_else(|| Response::refusal(404, "there is no such file"))?;
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("svg") => "image/svg+xml",
        _ => "text/plain",
    };
    Ok(Response { status: 200, media_type, body: file.contents().into() })
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Response> {
    serde_json::from_slice(body).map_err(|error| Response::refusal(400, &format!("bad request: {error}")))
}

/// `{answer}` or `{error}`.
pub(super) fn outcome(answer: Result<Value, Error>) -> Value {
    answer.map_or_else(|error| json!({ "error": view::fault(&error) }), |answer| json!({ "answer": answer }))
}

/// Runs a job until it is done, or the page no longer wants it.
fn run_job(shared: &Arc<Shared>, stream: &TcpStream, job: Job) -> Result<Value, Error> {
    let (cancel, (done, finished)) = (Cancel::default(), mpsc::channel());
    let (shared, own_cancel) = (Arc::clone(shared), Arc::clone(&cancel));
    let run = move || _ = done.send(job.run(&shared, own_cancel));
    thread::Builder::new().stack_size(STACK_BYTES).spawn(run).map_err(|error| failure("start a thread", error))?;
    loop {
        match finished.recv_timeout(JOB_CHECK) {
            // Whatever a cancelled job gives is only part of the answer.
            Ok(_) if cancel.load(Ordering::Relaxed) => return Err(Error::usage("interrupted")),
            Ok(answer) => return answer,
            Err(mpsc::RecvTimeoutError::Timeout) => _ = cancel.fetch_or(is_abandoned(stream), Ordering::Relaxed),
            Err(error) => return Err(failure("finish that work", error)),
        }
    }
}
