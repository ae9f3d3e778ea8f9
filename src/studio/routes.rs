//! Checks that a request comes from the studio's own page, and routes it to a file, the workbench or a job.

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
const JOB_CHECK_PERIOD: Duration = Duration::from_millis(10);

#[derive(Deserialize)]
struct StateRequest {
    /// The version that the page has.
    after: Option<u64>,
}

/// Refuses a request that is not from the studio's own page. Otherwise gives the path that follows the token.
fn admit<'a>(shared: &Shared, head: &'a Head) -> Result<&'a str, Response> {
    let host = match head.values("host")[..] {
        [host] if is_loopback(host) => host,
        _ => return Err(Response::refusal(403, "the Host is not this studio's")),
    };
    let is_own_origin = match head.values("origin")[..] {
        // A browser names the origin of every POST, but not of a GET from the page itself.
        [] => head.method == "GET",
        [origin] => origin == format!("http://{host}"),
        _ => false,
    };
    if !is_own_origin {
        return Err(Response::refusal(403, "the Origin is not this studio's"));
    }
    let without_query = head.path.split('?').next().unwrap_or_default();
    match without_query.strip_prefix('/').and_then(|path| path.split_once('/')) {
        Some((token, rest)) if tokens_match(token, &shared.token) => Ok(rest),
        _ => Err(Response::refusal(403, "open the whole address that `bosswright studio` printed")),
    }
}

/// Any port will do, since a forwarded port has another number. A page of another site has another name.
fn is_loopback(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    ["127.0.0.1", "localhost", "[::1]"].contains(&name)
}

/// Compares every byte, so that the time taken does not show how much of a guess was right.
fn tokens_match(given: &str, expected: &str) -> bool {
    let mut differing_bits = 0;
    for (given_byte, expected_byte) in given.bytes().zip(expected.bytes()) {
        differing_bits |= given_byte ^ expected_byte;
    }
    given.len() == expected.len() && std::hint::black_box(differing_bits) == 0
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
        ("POST", "state") => Ok(wait_for_state(shared, parse(&head.body(stream)?)?)),
        ("POST", "act") => act(shared, &head.body(stream)?),
        ("POST", "job") => Ok(answer_job(shared, stream, parse(&head.body(stream)?)?)),
        ("POST", "stop") => {
            for cancel in lock(&shared.stoppable).iter() {
                cancel.store(true, Ordering::Relaxed);
            }
            Ok(Response::json("{}".to_owned()))
        }
        _ => Err(Response::refusal(404, "there is no such request")),
    }
}

/// The state, as soon as its version differs from the page's, or after `LONGEST_WAIT`.
fn wait_for_state(shared: &Shared, request: StateRequest) -> Response {
    let snapshot = lock(&shared.snapshot);
    let waited =
        shared.changed.wait_timeout_while(snapshot, LONGEST_WAIT, |snapshot| Some(snapshot.version) == request.after);
    let (snapshot, _) = waited.unwrap_or_else(PoisonError::into_inner);
    Response::json(snapshot.state.clone())
}

/// Hands the command in `body` to the workbench's thread, and waits for the reply.
fn act(shared: &Shared, body: &[u8]) -> Result<Response, Response> {
    let command = parse(body)?;
    let (reply_sender, reply_receiver) = mpsc::channel();
    // If the workbench has gone, `reply_sender` is dropped here and `recv` fails.
    _ = shared.workbench.send(Message::Command(Box::new(command), reply_sender));
    match reply_receiver.recv() {
        Ok(reply) => Ok(Response::json(reply)),
        Err(_) => Err(Response::refusal(500, "the studio has failed; start it again")),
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
    Ok(Response { status: 200, media_type, body: file.contents().into(), has_begun: false })
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Response> {
    serde_json::from_slice(body).map_err(|error| Response::refusal(400, &format!("bad request: {error}")))
}

/// `{answer}` or `{error}`.
pub(super) fn outcome(answer: Result<Value, Error>) -> Value {
    match answer {
        Ok(answer) => json!({ "answer": answer }),
        Err(error) => json!({ "error": view::fault(&error) }),
    }
}

/// What a job's thread has to say.
enum JobNews {
    Draft(Value),
    Ended(Result<Value, Error>),
}

/// A line of `{draft}` for each draft of the job, and then its [`outcome`].
fn answer_job(shared: &Arc<Shared>, stream: &TcpStream, job: Job) -> Response {
    let mut response = Response::json(String::new());
    let answer = run_job(shared, stream, job, &mut response);
    response.body = outcome(answer).to_string().into();
    response
}

/// Runs a job on a thread of its own. The job is cancelled if the page closes the connection.
fn run_job(shared: &Arc<Shared>, stream: &TcpStream, job: Job, response: &mut Response) -> Result<Value, Error> {
    let cancel = Cancel::default();
    let (news_sender, news_receiver) = mpsc::channel();
    let job_shared = Arc::clone(shared);
    let job_cancel = Arc::clone(&cancel);
    let run = move || {
        let answer = job.run(&job_shared, job_cancel, &|draft| _ = news_sender.send(JobNews::Draft(draft)));
        _ = news_sender.send(JobNews::Ended(answer));
    };
    thread::Builder::new().stack_size(STACK_BYTES).spawn(run).map_err(|error| failure("start a thread", error))?;
    loop {
        let has_page_left = match news_receiver.recv_timeout(JOB_CHECK_PERIOD) {
            // Whatever a cancelled job gives is only part of the answer.
            Ok(JobNews::Ended(_)) if cancel.load(Ordering::Relaxed) => return Err(Error::usage("interrupted")),
            Ok(JobNews::Ended(answer)) => return answer,
            Ok(JobNews::Draft(_)) if cancel.load(Ordering::Relaxed) => true,
            Ok(JobNews::Draft(draft)) => {
                response.send_line_ahead(stream, &json!({ "draft": draft }).to_string()).is_err()
            }
            Err(mpsc::RecvTimeoutError::Timeout) => is_abandoned(stream),
            Err(error) => return Err(failure("finish that work", error)),
        };
        if has_page_left {
            cancel.store(true, Ordering::Relaxed);
        }
    }
}
