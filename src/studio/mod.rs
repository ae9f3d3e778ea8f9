//! The studio's server: a page in the binary, and its requests as JSON over loopback HTTP. It holds no rule.
//!
//! ```text
//! POST { "seen": 4, "command": { "op": "order", "action": { "spirit": true } } }
//!   -> { "state": { "version": 5, "fight": ... }, "answer": null }
//! ```
//!
//! One thread owns the fight and the pack's files (`workbench`), and publishes a [`Snapshot`] after each change. Each
//! connection has a thread, which reads the snapshot and runs the long work (`jobs`), so nothing waits behind that.

mod choice;
mod edit;
mod http;
mod jobs;
mod party;
mod reports;
mod routes;
mod view;
mod watch;
mod workbench;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use self::choice::TriedGame;
use self::workbench::{Message, Workbench};
use crate::analysis::player::Expert;
use crate::analysis::runner::STACK_BYTES;
use crate::engine::{Error, Game, Loader, Setup};
use crate::pack::Diagnostic;
use crate::script::Cancel;
use crate::session::Recording;

const MAX_CONNECTIONS: usize = 64;
const TOKEN_BYTES: usize = 16;

pub(crate) struct Options {
    pub(crate) loader: Loader,
    /// The party, and the first fight unless that is empty.
    pub(crate) setup: Setup,
    pub(crate) seed: u64,
}

/// The studio as it stood after one change.
struct Snapshot {
    version: u64,
    /// What the page draws, as JSON.
    state: String,
    loader: Loader,
    /// The pack as it last loaded.
    game: Option<Game>,
    recording: Option<Arc<Recording>>,
}

/// What all threads share.
struct Shared {
    token: String,
    port: u16,
    /// What a choice of fight leaves out.
    defaults: Setup,
    /// Gives hints, and takes over the fight.
    playing_expert: Expert,
    /// Plays the reports. It is another one, so that a hint never waits for a slider's search.
    reporting_expert: Expert,
    tried_game: Mutex<Option<TriedGame>>,
    snapshot: Mutex<Arc<Snapshot>>,
    changed: Condvar,
    workbench: mpsc::Sender<Message>,
    /// The workbench's cancel flag, while it has a request in hand.
    stoppable: Mutex<Option<Cancel>>,
    connections: AtomicUsize,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn failure(what: &str, cause: impl std::fmt::Display) -> Error {
    Diagnostic::error(format!("cannot {what}: {cause}")).into()
}

pub(crate) struct Server {
    listener: TcpListener,
    shared: Arc<Shared>,
}

impl Server {
    /// Listens on loopback, and loads the pack. A pack folder with faults is no error: the page shows them.
    pub(crate) fn bind(port: u16, options: Options) -> Result<Server, Error> {
        let refusal = |error| {
            Diagnostic::error(format!("cannot listen on port {port}: {error}")).help("`--port 0` takes a free one")
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refusal)?;
        let mut secret = [0; TOKEN_BYTES];
        getrandom::fill(&mut secret).map_err(|error| failure("make a token", error))?;
        let (workbench, messages) = mpsc::channel();
        let loader = options.loader.clone();
        let shared = Arc::new(Shared {
            token: secret.iter().map(|byte| format!("{byte:02x}")).collect(),
            port: listener.local_addr().map_err(refusal)?.port(),
            defaults: options.setup.clone(),
            playing_expert: Expert::new(None),
            reporting_expert: Expert::new(None),
            tried_game: Mutex::default(),
            snapshot: Mutex::new(Arc::new(Snapshot {
                version: 0,
                state: String::new(),
                loader,
                game: None,
                recording: None,
            })),
            changed: Condvar::new(),
            workbench,
            stoppable: Mutex::default(),
            connections: AtomicUsize::new(0),
        });
        let (ready, opened) = mpsc::channel();
        let shared_with_workbench = Arc::clone(&shared);
        let run = move || match Workbench::open(shared_with_workbench, options) {
            Ok(workbench) => {
                _ = ready.send(Ok(()));
                workbench.run(&messages);
            }
            Err(error) => _ = ready.send(Err(error)),
        };
        thread::Builder::new().stack_size(STACK_BYTES).spawn(run).map_err(|error| failure("start a thread", error))?;
        opened.recv().map_err(|error| failure("open the pack", error))??;
        Ok(Server { listener, shared })
    }

    pub(crate) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.shared.port, self.shared.token)
    }

    /// Answers until the process ends.
    pub(crate) fn serve(self) {
        for stream in self.listener.incoming() {
            let Ok(stream) = stream else {
                // Out of file handles, most likely.
                thread::sleep(Duration::from_millis(50));
                continue;
            };
            let shared = Arc::clone(&self.shared);
            let answer = move || {
                let is_full = shared.connections.fetch_add(1, Ordering::Relaxed) >= MAX_CONNECTIONS;
                let response = if is_full {
                    http::Response::refusal(503, "too many requests")
                } else {
                    routes::answer(&shared, &stream)
                };
                _ = response.send(&stream);
                shared.connections.fetch_sub(1, Ordering::Relaxed);
            };
            _ = thread::Builder::new().spawn(answer);
        }
    }
}
