//! The thread that a session lives on.
//!
//! A Lua VM must stay on one thread, a host's thread may have a small stack, and a panic must not reach the host.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::{Builder, JoinHandle};

/// Twice what the command line has on Linux.
const STACK_BYTES: usize = 16 << 20;

/// Gives the reply to a request.
pub(crate) type Answerer = dyn FnMut(&[u8]) -> String;

/// Passes one message at a time. A `std` channel would leave a thread handle on the host's thread, which valgrind
/// reports as a leak.
#[derive(Default)]
struct Mailbox<T> {
    message: Mutex<Option<T>>,
    arrived: Condvar,
}

impl<T: Default> Mailbox<T> {
    fn send(&self, message: T) {
        *self.message.lock().unwrap_or_else(PoisonError::into_inner) = Some(message);
        self.arrived.notify_one();
    }

    fn receive(&self) -> T {
        let slot = self.message.lock().unwrap_or_else(PoisonError::into_inner);
        let mut slot = self.arrived.wait_while(slot, |slot| slot.is_none()).unwrap_or_else(PoisonError::into_inner);
        slot.take().unwrap_or_default()
    }
}

#[derive(Default)]
struct Mail {
    /// `None` tells the thread to end.
    request: Mailbox<Option<Vec<u8>>>,
    /// `None` says that the thread has panicked.
    reply: Mailbox<Option<String>>,
}

pub(crate) struct Worker {
    mail: Arc<Mail>,
    /// `None` once the thread has ended.
    thread: Option<JoinHandle<()>>,
}

/// The body of the worker's thread.
fn serve(mail: &Mail, make_answerer: fn() -> Box<Answerer>) {
    let answer_all = || {
        let mut answer = make_answerer();
        while let Some(request) = mail.request.receive() {
            mail.reply.send(Some(answer(&request)));
        }
    };
    if catch_unwind(AssertUnwindSafe(answer_all)).is_err() {
        mail.reply.send(None);
    }
}

impl Worker {
    pub(crate) fn spawn(make_answerer: fn() -> Box<Answerer>) -> Option<Worker> {
        let mail = Arc::<Mail>::default();
        let thread_mail = Arc::clone(&mail);
        let builder = Builder::new().name("bosswright".to_owned()).stack_size(STACK_BYTES);
        let thread = builder.spawn(move || serve(&thread_mail, make_answerer)).ok()?;
        Some(Worker { mail, thread: Some(thread) })
    }

    /// The reply to `request`, or `None` once the thread has panicked.
    pub(crate) fn ask(&mut self, request: Vec<u8>) -> Option<String> {
        if self.has_stopped() {
            return None;
        }
        self.mail.request.send(Some(request));
        let reply = self.mail.reply.receive();
        if reply.is_none() {
            self.stop();
        }
        reply
    }

    fn has_stopped(&self) -> bool {
        self.thread.is_none()
    }

    fn stop(&mut self) {
        self.mail.request.send(None);
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
    }
}
